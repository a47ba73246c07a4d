"""Weights on tasks that prove a lower bound, from a linear program."""

import numpy as np

from verifier.kernel.fields import Ints
from verifier.kernel.question import Evidence
from verifier.learners.choices import Choices
from verifier.learners.tasks import numbered, starts, totals
from verifier.provers.classes.automorphisms import mixed
from verifier.provers.learners.densities import weights


def best_weights(choices: Choices, cap: int, sizes: range) -> Evidence | None:
    """The best bound up to cap + 1 that weights on tasks give, with small whole weights.

    They are the duals of the linear program in which a learner may mix its options, once those
    that alone cost some task more than `cap` are gone. None if its size is not in `sizes`.
    """
    from ortools.linear_solver import pywraplp

    options, count = len(choices.decision), len(choices.tasks.targets)
    allowed = np.ones(options, dtype=bool)
    allowed[choices.option[choices.amount > cap]] = False
    if not np.logical_or.reduceat(allowed, choices.first).all():
        return _with_vetoes(choices, cap + 1, np.zeros(count, dtype=np.int64))
    # Hashes find the options, and then the decisions, that are alike.
    hashed = mixed(mixed(choices.task) + (choices.amount % (1 << 61)).astype(np.int64))
    kind = totals(choices.option, hashed, options)
    free = np.logical_or.reduceat(
        np.bincount(choices.option, minlength=options) == 0, choices.first
    )
    kept = (allowed & ~free[choices.decision]).nonzero()[0]
    kept = kept[np.sort(numbered(kind[kept] + mixed(choices.decision[kept]))[0])]
    menu = totals(choices.decision[kept], mixed(kind[kept]), len(free))
    first, alike = numbered(menu)
    copies = np.zeros(len(free), dtype=np.int64)
    copies[first] = np.bincount(alike)
    kept = kept[copies[choices.decision[kept]] > 0]
    charged = np.bincount(kept, minlength=options)[choices.option] > 0
    if not len(kept) or int(charged.sum()) not in sizes:
        return None

    solver = pywraplp.Solver.CreateSolver("GLOP")
    worst, infinity = solver.NumVar(0, solver.infinity(), ""), solver.infinity()
    solver.Objective().SetCoefficient(worst, 1)
    share, whole, rows = {}, {}, {}
    for o, d in zip(kept.tolist(), choices.decision[kept].tolist(), strict=True):
        if d not in whole:
            whole[d] = solver.Constraint(1, 1)
        share[o] = solver.NumVar(0, infinity, "")
        whole[d].SetCoefficient(share[o], 1)
    option, task = choices.option[charged], choices.task[charged]
    amount = choices.amount[charged] * copies[choices.decision[option]] / (cap + 1)
    for t in np.unique(task).tolist():
        rows[t] = solver.Constraint(0, infinity)
        rows[t].SetCoefficient(worst, 1)
    for o, t, a in zip(option.tolist(), task.tolist(), amount.tolist(), strict=True):
        rows[t].SetCoefficient(share[o], -a)
    if solver.Solve() != solver.OPTIMAL:
        return None
    duals = np.zeros(count)
    duals[list(rows)] = [max(row.dual_value(), 0) for row in rows.values()]
    if not duals.any():
        return None

    def proved(scale: float) -> tuple[int, Ints]:
        rounded = np.rint(duals * (scale / duals.max())).astype(np.int64)
        total = choices.least_total(rounded, cap)
        return min(cap + 1, -(-total // int(rounded.sum()))), rounded

    best = proved(1e9)
    scales = [*range(1, 7 if len(choices.amount) < 1_000_000 else 2), 12, 60, 1e3, 1e6]
    bound, given = next((found for found in map(proved, scales) if found[0] >= best[0]), best)
    return _with_vetoes(choices, bound, given) if bound else None


def _with_vetoes(choices: Choices, bound: int, given: Ints) -> Evidence:
    """The weighted tasks, and those of weight 0 that are needed to rule out cheap options."""
    never = int(choices.tasks.weight.sum()) * int(given.max(initial=1)) + 1
    exact = np.int64 if never < 1 << 62 else object
    charges = choices.amount.astype(exact) * given.astype(exact)[choices.task]
    cost = totals(choices.option, charges, len(choices.decision))
    dear, left = choices.amount >= bound, cost.copy()
    left[choices.option[dear]] = never
    least = np.minimum.reduceat(left, choices.first)
    needed = cost < least[choices.decision]
    if least.max() == never:  # one decision has no option left
        given, needed = given * 0, choices.decision == least.argmax()
    needed[choices.option[dear & (given[choices.task] > 0)]] = False
    vetoes = (dear & needed[choices.option]).nonzero()[0]
    vetoes = choices.task[vetoes[starts(choices.option[vetoes])]]
    tasks = np.union1d(given.nonzero()[0], vetoes)
    return weights(bound, tasks, given[tasks])
