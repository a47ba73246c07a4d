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
from verifier.kernel.exact import Number, simplest
from verifier.kernel.fields import Json
from verifier.kernel.question import Answer, Question, at_least, at_most
from verifier.learners.failures import LeastFailure
from verifier.learners.families import Family, Scored, wrong
from verifier.learners.least_error import LeastError
from verifier.learners.tasks import Exact, Tasks, numbered, totals

Deterministic = LeastError | LeastFailure


class Mixture(NamedTuple):
    """Learners that are drawn by their `shares`. The costs are those of all shares together.

    `shares` has a number for each learner. If each decision draws for itself, it has a row for
    each learner, with a number for each decision.
    """

    family: str
    learners: list[Scored]
    shares: Exact
    scale: int  # the sum of the shares
    costs: Exact

    def error(self, tasks: Tasks) -> Number:
        return simplest(Fraction(int(self.costs.max()), self.scale) * tasks.unit)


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
        scored = [self._scored(learner) for learner in fields.items(learners)]
        given = amounts(shares, len(scored))
        require(given.any(), "no learner has a share")
        costs = given @ np.array([learner.costs for learner in scored], dtype=object)
        return self._above(Mixture(self.family.name, scored, given, given.sum(), costs))

    def by_lotteries(self, learners: Json, shares: Json) -> Answer:
        """At the decision d, follow the learner k with a chance in proportion to shares[k][d]."""
        require(not self.family.regularized, "a regularizer ties the decisions together")
        tasks, decision = self.tasks, self.family.decisions(self.tasks)
        scored = [self._scored(learner) for learner in fields.items(learners)]
        rows = [amounts(row, decision.max() + 1) for row in fields.items(shares, len(scored))]
        require(rows, "there is no learner")
        sums = set(np.sum(rows, axis=0).tolist())
        require(len(sums) == 1 and 0 not in sums, "the decisions' shares have no common sum")
        costs = np.zeros(len(tasks.targets), dtype=object)
        for learner, row in zip(scored, rows, strict=True):
            assert learner.choices is not None
            drawn = (row > 0)[decision].nonzero()[0]
            errs = drawn[wrong(tasks, learner.choices[decision[drawn]], drawn)]
            charges = row[decision[errs]] * tasks.weight[errs].astype(object)
            costs += totals(tasks.task[errs], charges, len(costs))
        return self._above(Mixture(self.family.name, scored, np.array(rows), sums.pop(), costs))

    def by_prior(self, tasks: Json, weights: Json, evidence: Json = None) -> Answer:
        """Weights on some tasks. For a regularizer, `evidence` bounds the least mean under them."""
        among = fields.distinct(tasks, len(self.tasks.targets))
        prior = totals(among, amounts(weights, len(among)), len(self.tasks.targets))
        require(prior.any(), "no task has a weight")
        if self.family.regularized:
            least = self.under(prior).check(evidence).lower
            require(least is not None, "the evidence is no lower bound")
        else:
            require(evidence is None, "the least mean is recomputed, and takes no evidence")
            least = self._least_mean(self.tasks.weighed(prior))
        assert least is not None
        return at_least(least, Prior(self.family.name, prior))

    def _least_mean(self, mean: Tasks) -> Number:
        """Without a regularizer, each decision takes its cheapest output whatever the others do."""
        first, decision = numbered(self.family.decisions(mean))
        allowed, sample = self.family.allowed(mean.mistakes), mean.sample[first]
        least = totals(decision, mean.weight, len(first))  # no output costs more than this
        for h in np.flatnonzero(allowed.any(axis=0)).tolist():
            open_to_h = allowed[sample, h]
            queries = open_to_h[decision].nonzero()[0]
            errs = queries[wrong(mean, h, queries)]
            cost = totals(decision[errs], mean.weight[errs], len(first))
            least[open_to_h] = np.minimum(least[open_to_h], cost[open_to_h])
        return mean.error(int(least.sum()))

    def _scored(self, evidence: Json) -> Scored:
        learner: Scored | None = self.deterministic.check(evidence).upper_witness
        require(learner is not None, "the evidence is no learner")
        assert learner is not None
        return learner

    def _above(self, mixture: Mixture) -> Answer:
        return at_most(mixture.error(self.tasks), mixture)
