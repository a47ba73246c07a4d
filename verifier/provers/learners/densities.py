"""Lower bounds that a person can read: dense parts and cores of the one-inclusion graph, and
weights on tasks.

In leave-one-out the tasks are the vertices of that graph, and an edge joins the tasks that give
different labels to one sample and test point. A learner gets all but one of each edge wrong.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from verifier.kernel.fields import Ints
from verifier.kernel.question import Evidence
from verifier.learners.choices import Choices
from verifier.learners.tasks import Tasks, numbered, starts, totals

Marks = NDArray[np.bool_]
_READABLE = 300  # tasks in an obstruction that is still worth making smaller


def weights(bound: int, tasks: Ints, given: Ints | None = None) -> Evidence:
    given = np.ones_like(tasks) if given is None else given
    return {"by": "weights", "bound": bound, "tasks": tasks, "weights": given}


def components(left: Ints, right: Ints, count: int) -> Ints:
    """For each of `count` things on the right, the least one that links join it to."""
    least = np.arange(count)
    while True:
        across = np.full(left.max(initial=0) + 1, count)
        np.minimum.at(across, left, least[right])
        if (across[left] == least[right]).all():
            return least
        np.minimum.at(least, least[right], across[left])
        while (least[least] != least).any():
            least = least[least]


class Graph:
    """Vertex `task[i]` lies on `edge[i]`. No edge leaves a `group`, which shares its points."""

    def __init__(self, tasks: Tasks) -> None:
        assert tasks.points is not None
        self.tasks, self.count = tasks, len(tasks.targets)
        ends = numbered(tasks.asked * self.count + tasks.task)[0]
        ends = ends[np.bincount(tasks.asked[ends])[tasks.asked[ends]] > 1]
        self.edge, self.task = tasks.asked[ends], tasks.task[ends]
        self.group = np.zeros(self.count, dtype=np.int64)
        self.group[1:] = (tasks.points[1:] != tasks.points[:-1]).any(axis=1).cumsum()
        self.degree = np.bincount(self.task, minlength=self.count)

    def _within(self, inside: Marks) -> tuple[Ints, Ints]:
        kept = inside[self.task]
        edge, task = self.edge[kept], self.task[kept]
        shared = np.bincount(edge)[edge] > 1
        return edge[shared], task[shared]

    def dense_part(self, inside: Marks, known: int, readable: bool) -> Iterator[Evidence]:
        """The densest group within these tasks, if it proves more than is known."""
        edge, task = self._within(inside)
        if not len(edge):
            return
        group = self.group[task]
        size = np.bincount(self.group[np.bincount(task).nonzero()[0]])
        mistakes = np.bincount(group) - np.bincount(group[starts(edge)])
        density = -(-mistakes // np.maximum(size, 1))
        bound = int(density.max())
        if bound > known:
            mine = group == np.where(density == bound, size, self.count + 1).argmin()
            edge, task = edge[mine], task[mine]
            part = task[:2] if bound == 1 else _thinned(edge, task, bound, readable)
            yield weights(bound, part)

    def core(self, known: int, readable: bool) -> Iterator[Evidence]:
        """The tasks of a group in which each lies on as many edges as can be."""
        edge, task, bound = self.edge, self.task, known
        while len((smaller := _peeled(edge, task, bound + 1))[0]):
            (edge, task), bound = smaller, bound + 1
        if bound == known:
            return
        group = self.group[task]
        mine = group == group[np.bincount(group)[group].argmin()]
        edge, task = edge[mine], task[mine]
        if readable and len(task) <= 4 * _READABLE:
            for vertex in np.unique(task):
                rest = _peeled(edge[task != vertex], task[task != vertex], bound)
                edge, task = rest if len(rest[0]) else (edge, task)
        yield {"by": "core", "tasks": np.bincount(task).nonzero()[0]}

    def orient(self, cap: int) -> tuple[Ints | None, Marks]:
        """A learner with at most `cap` mistakes on each task, or else tasks that are too dense.

        Each task must win all but `cap` of its edges, and an edge has one winner: a maximum flow.
        """
        from ortools.graph.python.max_flow import SimpleMaxFlow

        needs = np.maximum(self.degree - cap, 0)
        needy, ends = needs.nonzero()[0], needs[self.task] > 0
        edge, task = self.edge[ends], self.task[ends]
        edges = edge[starts(edge)] + self.count
        source = self.count + len(self.tasks.asked)
        flow = SimpleMaxFlow()
        for tails, heads, capacities in (
            (task, edge + self.count, 1),
            (source, needy, needs[needy]),
            (edges, source + 1, 1),
            ([source], source + 1, 0),
        ):
            flow.add_arcs_with_capacity(
                *map(np.array, np.broadcast_arrays(tails, heads, capacities))
            )
        flow.solve(source, source + 1)
        reached = np.zeros(source + 2, dtype=bool)
        if flow.optimal_flow() < needs.sum():
            reached[flow.get_source_side_min_cut()] = True
            return None, reached[: self.count]
        choices = np.zeros(self.tasks.asked.max() + 1, dtype=np.int64)
        choices[self.tasks.asked] = self.tasks.targets[self.tasks.task]
        won = flow.flows(np.arange(len(edge))) > 0
        choices[edge[won]] = self.tasks.targets[task[won]]
        return choices, reached[: self.count]


def _peeled(edge: Ints, task: Ints, degree: int) -> tuple[Ints, Ints]:
    """What is left once every task on fewer edges has gone."""
    while not (kept := (np.bincount(edge)[edge] > 1) & (np.bincount(task)[task] >= degree)).all():
        edge, task = edge[kept], task[kept]
    return edge, task


def _thinned(edge: Ints, task: Ints, bound: int, readable: bool) -> Ints:
    """Drop tasks of least degree for as long as the rest have over bound − 1 mistakes each."""
    part = np.unique(task)
    rest, (_, edge), (_, task) = part, numbered(edge), numbered(task)
    names = part
    while readable and len(rest) <= _READABLE and len(task):
        degree = np.bincount(task)
        rest = degree.nonzero()[0]
        if len(edge) - np.count_nonzero(starts(edge)) > (bound - 1) * len(rest):
            part = names[rest]
        kept = task != rest[degree[rest].argmin()]
        edge, task = _peeled(edge[kept], task[kept], 1)
    return part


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
    mixed = _mixed(_mixed(choices.task) + (choices.amount % (1 << 61)).astype(np.int64))
    kind = totals(choices.option, mixed, options)
    free = np.logical_or.reduceat(
        np.bincount(choices.option, minlength=options) == 0, choices.first
    )
    kept = (allowed & ~free[choices.decision]).nonzero()[0]
    kept = kept[np.sort(numbered(kind[kept] + _mixed(choices.decision[kept]))[0])]
    menu = totals(choices.decision[kept], _mixed(kind[kept]), len(free))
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


def _mixed(values: Ints) -> Ints:
    """A hash of each value, after SplitMix64."""
    values = (values + 1) * -7046029254386353131
    values = (values ^ values >> 30) * -4658895280553007687
    return values ^ values >> 27
