"""The least error of a randomised learner. See docs/trust/randomized.md.

A randomised learner is a distribution over a family's learners, and pays its expected cost on the
worst task. A mixture bounds that from above, and a prior on the tasks from below. Both are given as
whole numbers, which are divided by their sum.
"""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from verifier.kernel import fields
from verifier.kernel.errors import require
from verifier.kernel.exact import simplest
from verifier.kernel.fields import Json
from verifier.kernel.question import Answer, Question, at_least, at_most
from verifier.learners.failures import LeastFailure
from verifier.learners.families import Family
from verifier.learners.game import UNLISTED, Game
from verifier.learners.learner import Learner, scored, wrong
from verifier.learners.least_error import LeastError
from verifier.learners.tasks import Exact, Tasks, totals

Deterministic = LeastError | LeastFailure


class Prior(NamedTuple):
    """Weights on the tasks, under which no learner of `family` has a lower mean cost."""

    family: str
    weights: Exact


def amounts(field: Json, length: int | None = None) -> Exact:
    """A list of whole numbers, none negative, of any size."""
    return np.array([fields.integer(n, 0) for n in fields.items(field, length)], dtype=object)


@dataclass(frozen=True, eq=False)
class RandomizedError(Question):
    """The least expected cost, on the worst task, of a mixture of the learners of a question."""

    deterministic: Deterministic

    def __post_init__(self) -> None:
        assert not self.tasks.average

    @property
    def tasks(self) -> Tasks:
        return self.deterministic.tasks

    @property
    def family(self) -> Family:
        return self.deterministic.family

    @property
    def name(self) -> str:  # type: ignore[override]
        return f"randomized {self.family.name}"

    @property
    def about(self) -> str:
        return self.deterministic.about

    def under(self, prior: Exact) -> Deterministic:
        """The question of the least mean cost of a deterministic learner, under a prior."""
        return replace(self.deterministic, tasks=self.tasks.weighed(prior))

    def by_mixture(self, learners: Json, shares: Json) -> Answer:
        """Deterministic learners, each as the evidence for it, and a share for each."""
        found = self._learners(learners)
        given = amounts(shares, len(found))
        require(given.any(), "no learner has a share")
        costs = given @ np.array([learner.costs for learner in found], dtype=object)
        return self._mixed(found, given[:, None], costs)

    def by_lotteries(self, learners: Json, shares: Json) -> Answer:
        """At the decision d, follow the learner k with a chance in proportion to shares[k][d]."""
        require(not self.family.regularized, "a regularizer ties the decisions together")
        tasks, decision = self.tasks, self.family.decisions(self.tasks)
        found = self._learners(learners)
        rows = [amounts(row, decision.max() + 1) for row in fields.items(shares, len(found))]
        require(rows, "there is no learner")
        sums = set(np.sum(rows, axis=0).tolist())
        require(len(sums) == 1 and 0 not in sums, "the decisions' shares have no common sum")
        costs = np.full(len(tasks.targets), -tasks.forgiven).astype(object) * sums.pop()
        for learner, row in zip(found, rows, strict=True):
            choices = learner.layers[0].choices
            assert choices is not None
            drawn = (row > 0)[decision].nonzero()[0]
            errs = drawn[wrong(tasks, self.family, choices[decision[drawn]], drawn)]
            charges = row[decision[errs]] * tasks.weight[errs].astype(object)
            costs += totals(tasks.task[errs], charges, len(costs))
        return self._mixed(found, np.array(rows), costs)

    def by_prior(self, tasks: Json, weights: Json, evidence: Json = None) -> Answer:
        """Weights on some tasks. For a regularizer, `evidence` bounds the least mean under them."""
        among = fields.distinct(tasks, len(self.tasks.targets))
        prior = totals(among, amounts(weights, len(among)), len(self.tasks.targets))
        require(prior.any(), "no task has a weight")
        if self.family.regularized:
            least = self.under(prior).check(evidence).lower
            require(least is not None, "the evidence is no lower bound")
            assert least is not None
            least = simplest(least - self.tasks.forgiven_under(prior))
        else:  # each decision takes its cheapest option, whatever the others do
            require(evidence is None, "the least mean is recomputed, and takes no evidence")
            total = Game(self.tasks, self.family, among, UNLISTED).least_total(prior)
            least = self.tasks.error(Fraction(total, prior.sum()))
        return at_least(least, Prior(self.family.name, prior))

    def _learners(self, evidence: Json) -> list[Learner[Tasks]]:
        found = [self.deterministic.check(one).upper_witness for one in fields.items(evidence)]
        require(None not in found, "the evidence is no learner")
        return found

    def _mixed(self, learners: list[Learner[Tasks]], shares: Exact, costs: Exact) -> Answer:
        """The learner that follows each of these by its row of `shares`."""
        rows = zip(learners, shares, strict=True)
        layers = [learner.layers[0]._replace(shares=row) for learner, row in rows]
        mixture = scored(self.tasks, self.family, layers, costs, shares[:, 0].sum())
        return at_most(mixture.error, mixture)
