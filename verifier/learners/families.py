"""The families of learners, and the error of a learner by the paper's definitions."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from math import lcm

import numpy as np
from numpy.typing import NDArray

from verifier.classes.regularizer import ranks
from verifier.kernel.bounds import Inequality
from verifier.kernel.exact import Number
from verifier.kernel.fields import Ints
from verifier.learners.tasks import MAX_SAMPLE, Detail, Exact, Tasks, numbered, totals

Marks = NDArray[np.bool_]


class Lambdas(Enum):
    """How many values of λ weigh a regularizer against the loss on the sample."""

    NONE = "none"
    ONE = "one for all samples"
    PER_SAMPLE = "one for each sample"


@dataclass(frozen=True)
class Family:
    """A kind of learner. At each decision it outputs a hypothesis, and predicts with that."""

    name: str
    turn: int  # families are asked in this order, so that cheap bounds come first
    includes: tuple[str, ...] = ()  # the families whose learners all belong to this one
    per_point: bool = False  # it decides anew at each test point, and not once for each sample
    regularized: bool = False
    lambdas: Lambdas = Lambdas.NONE
    max_mistakes: int | None = None  # of an output, on its sample
    about: str = ""  # what tells it from another family of its name

    @property
    def consistent(self) -> bool:
        """It outputs only from the version space."""
        return self.max_mistakes == 0

    @property
    def unrestricted(self) -> bool:
        """It may predict any label anywhere. It loses nothing by keeping to the version space."""
        return self.per_point and not self.regularized

    @property
    def ordered(self) -> bool:
        """It outputs the first hypothesis of the version space, in the order of ψ."""
        return self.regularized and self.lambdas is Lambdas.NONE

    @property
    def shifted(self) -> bool:
        """Each mistake moves a hypothesis up the scale of ψ by the same amount."""
        return self.lambdas is Lambdas.ONE

    @property
    def ranks_tasks(self) -> bool:
        """In leave-one-out it scores each task, and sides with the task of least score."""
        return (self.ordered or self.shifted) and not self.per_point

    @property
    def takes_cap(self) -> bool:
        """Nothing but a cap would keep it from making training mistakes."""
        return not self.regularized and self.max_mistakes is None

    def capped(self, mistakes: int) -> "Family":
        """The learners of this family whose outputs make at most so many training mistakes."""
        assert self.takes_cap
        within = tuple(name for name in self.includes if FAMILIES[name].consistent)
        about = f", at most {mistakes} mistakes"
        return replace(self, includes=within, max_mistakes=mistakes, about=about)

    @property
    def with_one_lambda(self) -> "Family":
        """The family of those of its learners that have at most one λ."""
        return WEIGHTED_FIXED if self.lambdas is Lambdas.PER_SAMPLE else self

    @property
    def in_version_space(self) -> "Family":
        """Those of its learners that make no training mistake."""
        return replace(self, lambdas=Lambdas.NONE, max_mistakes=0)

    def detail(self, average: bool) -> Detail:
        """How much of an i.i.d. sample can matter to the family's best learner."""
        if self.ordered:
            return "version space"
        return "multiset" if average or self.shifted else "sequence"

    def scoring_detail(self, average: bool) -> Detail:
        """How much of it can matter to the worst way to break a regularizer's ties."""
        return "multiset" if average else self.detail(average)

    def allowed(self, mistakes: NDArray[np.int8]) -> Marks:
        """Which hypotheses it may output, given the mistakes of each."""
        return mistakes <= (MAX_SAMPLE if self.max_mistakes is None else self.max_mistakes)

    def rows(self, tasks: Tasks) -> int:
        """How many rows its ψ has."""
        return len(tasks.table.points) if self.per_point else 1

    def decisions(self, tasks: Tasks) -> Ints:
        """For each query, the number of the decision that answers it."""
        return tasks.asked if self.per_point else tasks.sample


_GLOBAL = ("consistent", "weighted", "weighted_fixed", "hard")
ANY = Family("any", 0, ("local_soft", "local", "proper", *_GLOBAL), per_point=True, max_mistakes=0)
HARD = Family("hard", 1, regularized=True, max_mistakes=0)
CONSISTENT = Family("consistent", 2, ("hard",), max_mistakes=0)
LOCAL = Family("local", 3, ("hard",), per_point=True, regularized=True, max_mistakes=0)
PROPER = Family("proper", 4, _GLOBAL)
WEIGHTED = Family(
    "weighted", 5, ("weighted_fixed", "hard"), regularized=True, lambdas=Lambdas.PER_SAMPLE
)
WEIGHTED_FIXED = Family("weighted_fixed", 6, ("hard",), regularized=True, lambdas=Lambdas.ONE)
LOCAL_SOFT = Family(
    "local_soft",
    7,
    ("local", "weighted_fixed", "hard"),
    per_point=True,
    regularized=True,
    lambdas=Lambdas.ONE,
)

FAMILIES = {
    family.name: family
    for family in (ANY, LOCAL_SOFT, LOCAL, PROPER, CONSISTENT, WEIGHTED, WEIGHTED_FIXED, HARD)
}
DEFAULT = tuple(name for name, family in FAMILIES.items() if family is not LOCAL_SOFT)
REGULARIZED = tuple(name for name, family in FAMILIES.items() if family.regularized)


def in_asking_order(families: Iterable[Family]) -> list[Family]:
    return sorted(families, key=lambda family: family.turn)


def inclusions(families: Iterable[Family] = FAMILIES.values()) -> list[Inequality]:
    """A family's least error is at most that of each family within it."""
    return [
        Inequality(family.name, within, shares_witnesses=True)
        for family in families
        for within in family.includes
    ]


@dataclass(frozen=True, eq=False)
class Scored:
    """A learner with its cost on each task. It has `choices`, or `psi` and perhaps `lambdas`."""

    family: str
    costs: Exact
    choices: Ints | None = None  # a hypothesis for each of the family's decisions
    psi: Sequence[Sequence[Number]] = ()  # one row, or one for each point
    lambdas: Sequence[Number] = ()  # one, or one for each sample

    def error(self, tasks: Tasks) -> Number:
        return tasks.error(int(self.costs.sum() if tasks.average else self.costs.max()))


def wrong(tasks: Tasks, hypotheses: Ints | int, queries: Ints) -> Marks:
    """Whether each of these hypotheses answers its query wrongly."""
    found: Marks = tasks.table.cells[hypotheses, tasks.point[queries]] != tasks.label[queries]
    return found


def score_choices(tasks: Tasks, family: Family, choices: Ints) -> Scored:
    return Scored(family.name, _costs(tasks, choices[family.decisions(tasks)]), choices)


def score_regularizer(
    tasks: Tasks, family: Family, psi: Sequence[Sequence[Number]], lambdas: Sequence[Number] = ()
) -> Scored:
    """Definitions 2.1 to 2.3, for the worst learner that outputs one minimiser at each decision.

    In an average that is one learner. Otherwise each task gets the learner that is worst for it.
    """
    outputs = np.empty(len(tasks.task), dtype=np.int64)
    for queries, row in _by_row(tasks, family, psi):
        first, decision = numbered(tasks.sample[queries])
        samples = tasks.sample[queries[first]]
        own = lambdas if len(lambdas) <= 1 else [lambdas[s] for s in samples]
        best = selected(family, tasks.mistakes[samples], tasks.samples.shape[1], row, own)
        outputs[queries] = best.argmax(axis=1)[decision]
        tied = (np.count_nonzero(best, axis=1) > 1)[decision]
        if tied.any():
            outputs[queries[tied]] = _worst(tasks, queries[tied], decision[tied], best)
    return Scored(family.name, _costs(tasks, outputs), None, psi, lambdas)


def _costs(tasks: Tasks, outputs: Ints) -> Exact:
    """The cost of each task, given the hypothesis that answers each query."""
    return tasks.costs(wrong(tasks, outputs, np.arange(len(outputs))))


def _by_row(
    tasks: Tasks, family: Family, psi: Sequence[Sequence[Number]]
) -> Iterator[tuple[Ints, Sequence[Number]]]:
    """Each row of ψ that answers some queries, with those queries."""
    if not family.per_point:
        yield np.arange(len(tasks.task)), psi[0]
        return
    by_point = tasks.point.argsort(kind="stable")
    ends = np.bincount(tasks.point).cumsum()
    for x, queries in enumerate(np.split(by_point, ends[:-1])):
        if len(queries):
            yield queries, psi[x]


def _worst(tasks: Tasks, queries: Ints, decision: Ints, best: Marks) -> Ints:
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
        errs = best[decision, h] & wrong(tasks, h, queries)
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
