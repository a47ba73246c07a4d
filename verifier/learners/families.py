"""The families of learners, and the inequalities between their least errors."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import Enum

import numpy as np
from numpy.typing import NDArray

from verifier.kernel.bounds import Inequality
from verifier.kernel.fields import Ints
from verifier.learners.tasks import MAX_SAMPLE, Detail, Tasks

Marks = NDArray[np.bool_]
NOTHING = -1  # in place of a label: it is right for no query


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
    constant: bool = False  # its only ψ is constant, so that every choice is a tie
    members: int = 1  # of an output. They make a list of labels in `any`, and else they vote
    about: str = ""  # what tells it from another family of its name

    @property
    def consistent(self) -> bool:
        """It outputs only from the version space."""
        return self.max_mistakes == 0

    @property
    def unrestricted(self) -> bool:
        """It may predict any label anywhere, by following any hypothesis that gives it."""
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

    def with_members(self, members: int) -> "Family":
        """The family whose outputs have so many members. Each keeps to any cap on mistakes."""
        assert not self.regularized
        return replace(self, members=members, about=f"{self.about}, {members} members")

    def predictions(self, labels: Ints) -> Ints:
        """The labels that outputs predict, given those of their members along the last axis.

        A list has them all. A vote has the label of the most members, or NOTHING if there is a tie.
        """
        if self.unrestricted:
            return labels
        # numpy is slow along a short last axis, so the members go first.
        members = np.ascontiguousarray(np.moveaxis(labels, -1, 0))
        votes = (members[:, None] == members).sum(axis=0, dtype=np.int16)
        most = votes.max(axis=0)
        leads = votes == most
        alone = leads.sum(axis=0, dtype=np.int16) == most
        leader = members.max(axis=0, where=leads, initial=NOTHING)
        return np.where(alone, leader, NOTHING)[..., None]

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
        if self.ordered and not (self.constant and average):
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
HARD = Family("hard", 1, ("erm",), regularized=True, max_mistakes=0)
CONSISTENT = Family("consistent", 3, ("hard",), max_mistakes=0)
LOCAL = Family("local", 4, ("hard",), per_point=True, regularized=True, max_mistakes=0)
PROPER = Family("proper", 5, _GLOBAL)
WEIGHTED = Family(
    "weighted", 6, ("weighted_fixed", "hard"), regularized=True, lambdas=Lambdas.PER_SAMPLE
)
WEIGHTED_FIXED = Family("weighted_fixed", 7, ("hard",), regularized=True, lambdas=Lambdas.ONE)
LOCAL_SOFT = Family(
    "local_soft",
    8,
    ("local", "weighted_fixed", "hard"),
    per_point=True,
    regularized=True,
    lambdas=Lambdas.ONE,
)
ERM = Family("erm", 2, regularized=True, max_mistakes=0, constant=True)

FAMILIES = {
    family.name: family
    for family in (ANY, LOCAL_SOFT, LOCAL, PROPER, CONSISTENT, WEIGHTED, WEIGHTED_FIXED, HARD, ERM)
}
DEFAULT = tuple(name for name, family in FAMILIES.items() if family not in (LOCAL_SOFT, ERM))
REGULARIZED = tuple(
    name for name, family in FAMILIES.items() if family.regularized and not family.constant
)


def in_asking_order(families: Iterable[Family]) -> list[Family]:
    return sorted(families, key=lambda family: family.turn)


def inclusions(families: Iterable[Family] = FAMILIES.values()) -> list[Inequality]:
    """A family's least error is at most that of each family within it."""
    return [
        Inequality(family.name, within, shares_witnesses=True)
        for family in families
        for within in family.includes
    ]
