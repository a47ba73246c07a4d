"""A learner, and its error by the paper's definitions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from math import lcm
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from verifier.classes.regularizer import ranks
from verifier.kernel.exact import Number
from verifier.kernel.fields import Ints
from verifier.learners.families import Family, Marks
from verifier.learners.tasks import Exact, Tasks, numbered, totals

Rows = Sequence[Sequence[Number]]
Samples = TypeVar("Samples")  # the `Tasks` of a model, or all `Multisets` of one size
_WHOLE = np.ones(1, dtype=object)


class Layer(NamedTuple):
    """One way to decide, which has `choices`, or `psi` and perhaps `lambdas`, or `labels`."""

    choices: Ints | None = None  # for each decision a hypothesis, or a row of its members
    psi: Rows = ()  # one row, or one for each point
    lambdas: Sequence[Number] = ()  # one, or one for each sample
    labels: Ints | None = None  # a user's own: for each decision, a row of predicted labels
    shares: Exact = _WHOLE  # how often it is followed: one number, or one for each decision


class Attack(NamedTuple):
    """A target and a distribution, and what they cost one learner."""

    target: int
    masses: tuple[int, ...]
    cost: Number


@dataclass(frozen=True, eq=False)
class Learner(Generic[Samples]):
    """It follows each of its layers in proportion to that layer's share.

    The shares add up to `scale` on each sequence of examples, so it is deterministic if that is 1.
    """

    family: Family
    on: Samples
    layers: Sequence[Layer]
    scale: int = 1
    error: Number = 1  # on all distributions an upper bound, which no loss exceeds at first
    costs: Exact = field(default_factory=_WHOLE.copy)  # on tasks: the cost of each, times `scale`
    worst: Attack | None = None  # on all distributions: the worst pair that was found


def scored(
    tasks: Tasks, family: Family, layers: Sequence[Layer], costs: Exact, scale: int = 1
) -> Learner[Tasks]:
    """The learner that has these costs."""
    cost = int(costs.sum() if tasks.average else costs.max())
    error = tasks.error(cost if scale == 1 else Fraction(cost, scale))
    return Learner(family, tasks, layers, scale, error, costs)


def wrong(tasks: Tasks, family: Family, outputs: Ints | int, queries: Ints) -> Marks:
    """Whether each of these outputs answers its query wrongly."""
    cells, point, label = tasks.table.cells, tasks.point[queries], tasks.label[queries]
    if family.members == 1:
        return np.asarray(cells[outputs, point] != label)
    predicted = family.predictions(cells[outputs, point[:, None]])
    return np.asarray((predicted != label[:, None]).all(axis=1))


def score_choices(tasks: Tasks, family: Family, choices: Ints) -> Learner[Tasks]:
    costs = _costs(tasks, family, choices[family.decisions(tasks)])
    return scored(tasks, family, [Layer(choices)], costs)


def score_regularizer(
    tasks: Tasks, family: Family, psi: Rows, lambdas: Sequence[Number] = ()
) -> Learner[Tasks]:
    """Definitions 2.1 to 2.3, for the worst learner that outputs one minimiser at each decision.

    In an average that is one learner. Otherwise each task gets the learner that is worst for it.
    """
    outputs = np.empty(len(tasks.task), dtype=np.int64)
    for queries, row in _by_row(tasks, family, psi):
        first, decision = numbered(tasks.sample[queries])
        samples = tasks.sample[queries[first]]
        own = lambdas if len(lambdas) <= 1 else [lambdas[s] for s in samples]
        best = selected(family, tasks.mistakes[samples], tasks.m, row, own)
        outputs[queries] = best.argmax(axis=1)[decision]
        tied = (np.count_nonzero(best, axis=1) > 1)[decision]
        if tied.any():
            outputs[queries[tied]] = _worst(tasks, family, queries[tied], decision[tied], best)
    return scored(tasks, family, [Layer(psi=psi, lambdas=lambdas)], _costs(tasks, family, outputs))


def _costs(tasks: Tasks, family: Family, outputs: Ints) -> Exact:
    """The cost of each task, given the output that answers each query."""
    return tasks.costs(wrong(tasks, family, outputs, np.arange(len(outputs))))


def _by_row(tasks: Tasks, family: Family, psi: Rows) -> Iterator[tuple[Ints, Sequence[Number]]]:
    """Each row of ψ that answers some queries, with those queries."""
    if not family.per_point:
        yield np.arange(len(tasks.task)), psi[0]
        return
    by_point = tasks.point.argsort(kind="stable")
    ends = np.bincount(tasks.point).cumsum()
    for x, queries in enumerate(np.split(by_point, ends[:-1])):
        if len(queries):
            yield queries, psi[x]


def _worst(tasks: Tasks, family: Family, queries: Ints, decision: Ints, best: Marks) -> Ints:
    """For each query, the minimiser at its decision that costs most.

    The cost is that to the query's task or, in an average, that to all tasks together.
    """
    payer = 0 if tasks.average else tasks.task[queries]
    first, group = numbered(decision * len(tasks.targets) + payer)
    weight = tasks.weight[queries]
    worst = best.argmax(axis=1)[decision[first]]
    most = np.zeros(len(first), dtype=weight.dtype)
    # No minimiser before h costs a group more than `most`, and its `worst` costs at least that.
    for h in np.flatnonzero(best.any(axis=0)).tolist():
        errs = best[decision, h] & wrong(tasks, family, h, queries)
        cost = totals(group[errs], weight[errs], len(first))
        worst[cost > most] = h
        most = np.maximum(most, cost)
    found: Ints = worst[group]
    return found


def selected(
    family: Family,
    mistakes: NDArray[np.int8],
    m: int,
    psi: Sequence[Number],
    lambdas: Sequence[Number] = (),
) -> Marks:
    """On each sample of m examples, all the minimisers under one row of ψ."""
    if not family.ordered:
        return minimisers(mistakes, m, psi, lambdas)
    value = np.where(mistakes == 0, ranks(psi).astype(np.int32), len(psi))
    found: Marks = value == value.min(axis=1, keepdims=True)
    return found


def minimisers(
    mistakes: NDArray[np.int8], m: int, psi: Sequence[Number], lambdas: Sequence[Number]
) -> Marks:
    """On each sample, the hypotheses that minimise mistakes/m + λψ, for λ ≥ 0.

    Among those with k mistakes only the ones of least ψ can, unless λ = 0.
    """
    scale = lcm(*(value.denominator for value in psi))
    values = np.array([int(value * scale) for value in sorted(set(psi))] + [0], dtype=object)
    absent = len(values) - 1  # the rank that stands for no hypothesis
    rank = ranks(psi).astype(np.int32)
    # least[s, k] is the least rank of a hypothesis with k mistakes on the sample s.
    least = np.stack([np.where(mistakes == k, rank, absent).min(axis=1) for k in range(m + 1)], 1)
    top = np.array([[value.numerator] for value in lambdas], dtype=object)
    bottom = np.array([[value.denominator] for value in lambdas], dtype=object)
    # The objective times m, the scale of ψ and the denominator of λ, which makes it whole.
    objective = np.arange(m + 1, dtype=object) * scale * bottom + max(m, 1) * top * values[least]
    objective[least == absent] = objective.max() + 1
    best_count = objective == objective.min(axis=1, keepdims=True)
    rows = np.arange(len(mistakes))[:, None]
    best_rank = (least[rows, mistakes] == rank) | (top == 0)
    found: Marks = best_count[rows, mistakes] & best_rank
    return found
