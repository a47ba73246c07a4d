"""The worst case over every target and every distribution. See docs/trust/distributions.md.

A lower bound needs only finitely many distributions. An upper bound is a learner for all samples,
with a subdivision of the simplex of distributions for each target.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from math import ceil
from typing import NamedTuple

import numpy as np

from verifier.classes.table import Table
from verifier.kernel import fields
from verifier.kernel.errors import BadInput, Invalid, require
from verifier.kernel.exact import Number
from verifier.kernel.fields import Json
from verifier.kernel.question import Answer, Question, at_least, at_most, fingerprint
from verifier.learners.counts import Counts, Masses, Words
from verifier.learners.families import Family, Lambdas
from verifier.learners.learner import Attack, Layer, Learner
from verifier.learners.models import Model
from verifier.learners.multisets import Multisets
from verifier.learners.questions import Finite, on_tasks
from verifier.learners.randomized import amounts
from verifier.learners.simplex import Risk
from verifier.learners.tasks import Exact


class HardPairs(NamedTuple):
    """On these pairs alone, no learner of `family` does better."""

    family: str
    pairs: list[Masses]
    weights: Sequence[int] = ()  # a prior on them, if that is the whole reason


def _masses(field: Json, table: Table) -> Masses:
    target, given = fields.items(field, 2)
    masses = amounts(given, len(table.points))
    require(masses.any(), "a distribution has no mass")
    return fields.integer(target, 0, len(table.cells) - 1), tuple(masses)


@dataclass(frozen=True, eq=False)
class WorstCase(Question):
    """The supremum, over all targets and distributions, of what one learner pays."""

    name = "worst case"
    learner: Learner[Multisets]
    epsilon: Number | None

    @cached_property
    def _layers(self) -> list[tuple[Exact, Exact]]:
        multisets, family = self.learner.on, self.learner.family
        return [(one.shares, multisets.outputs(family, one)) for one in self.learner.layers]

    def risk(self, target: int) -> Risk:
        return self.learner.on.risk(self._layers, target, self.epsilon)

    def by_subdivision(self, bound: Json, trees: Json, worst: Json) -> Answer:
        """A tree for each target proves the upper bound, and the `worst` pair the lower one."""
        table, most = self.learner.on.table, fields.rational(bound)
        for target, tree in enumerate(fields.items(trees, len(table.cells))):
            self.risk(target).require_at_most(most, tree)
        target, masses = _masses(worst, table)
        attack = Attack(target, masses, self.risk(target).at(masses))
        return Answer(attack.cost, most, attack, replace(self.learner, error=most, worst=attack))


@dataclass(frozen=True, eq=False)
class AllDistributions(Question):
    """The least worst case of any learner of a family. The model's own pairs are not used."""

    table: Table
    model: Model
    family: Family

    @property
    def name(self) -> str:  # type: ignore[override]
        return f"randomized {self.family.name}" if self.model.randomized else self.family.name

    @property
    def about(self) -> str:
        about = f"{fingerprint(self.table.cells)}, all distributions, {self.model.m} examples"
        if self.model.epsilon is not None:
            about += f", a loss above {self.model.epsilon}"
        if self.family.max_mistakes:
            about += f", at most {self.family.max_mistakes} mistakes"
        return about

    @cached_property
    def multisets(self) -> Multisets:
        assert self.model.m is not None
        return Multisets(self.table, self.model.m)

    def options(self) -> Words:
        return Words(self.multisets, self.family, self.model.epsilon)

    def on_pairs(self, pairs: Sequence[Masses]) -> Finite:
        """The same question, about these pairs alone."""
        given = tuple(
            (target, tuple(Fraction(mass, sum(masses)) for mass in masses))
            for target, masses in pairs
        )
        model = replace(self.model, pairs=given)
        return on_tasks(self.table, model, [self.family])[self.family.name]

    def by_learner(self, learner: Json, subdivision: Json) -> Answer:
        worst_case = WorstCase(self.learner(learner), self.model.epsilon)
        bounded = worst_case.by_subdivision(**subdivision).upper_witness
        return at_most(bounded.error, bounded)

    def by_pairs(self, bound: Json, pairs: Json, evidence: Json) -> Answer:
        """Evidence for a lower bound on the worst of finitely many pairs."""
        given, least = self._pairs(pairs), fields.rational(bound)
        try:
            proved = self.on_pairs(given).check(evidence)
        except BadInput as reason:
            raise Invalid(str(reason)) from None
        require(proved.at_least(least), "the evidence does not prove the bound")
        return at_least(least, HardPairs(self.family.name, given))

    def by_counts(self, bound: Json, pairs: Json, tree: Json) -> Answer:
        """A branch tree on how many orderings of a sample get each output. Leaves are priors."""
        require(not self.family.regularized, "a regularizer is not a choice for each sample")
        given, least, nodes = self._pairs(pairs), fields.rational(bound), fields.items(tree)
        require(len(nodes) == 1 or not self.model.randomized, "a mixture's counts are not whole")
        counts = Counts(self.options(), given, least.denominator)
        counts.lower_bound(ceil(least * counts.scale), nodes)
        if len(nodes) > 1:
            return at_least(least, HardPairs(self.family.name, given))
        named = [given[pair] for pair in nodes[0]["pairs"]]
        return at_least(least, HardPairs(self.family.name, named, nodes[0]["weights"]))

    def _pairs(self, field: Json) -> list[Masses]:
        pairs = [_masses(pair, self.table) for pair in fields.items(field)]
        require(pairs, "no pair is named")
        return pairs

    def learner(self, parts: Json) -> Learner[Multisets]:
        """The learner that some evidence describes, provided that it belongs to the family."""
        read = self._regularizer if self.family.regularized else self._choices
        layers = [layer for part in fields.items(parts) for layer in read(**part)]
        require(layers, "there is no learner")
        shares, orderings = sum(layer.shares for layer in layers), self.multisets.orderings
        scale = np.asarray(shares)[0] // orderings[0]
        require(scale > 0 and (shares == scale * orderings).all(), "the shares do not add up")
        require(scale == 1 or self.model.randomized, "the learner is randomised")
        return Learner(self.family, self.multisets, layers, scale)

    def _choices(self, choices: Json, shares: Json) -> list[Layer]:
        """A row with a hypothesis for each sample, or in `any` such a row for each test point."""
        multisets, (hypotheses, points) = self.multisets, self.table.cells.shape
        shape = points if self.family.per_point else 1, len(multisets.shape)
        chosen = fields.integers(choices, 0, hypotheses - 1, shape)
        allowed = self.family.allowed(multisets.mistakes[np.arange(shape[1]), chosen])
        require(allowed.all(), "a choice makes too many training mistakes")
        return [Layer(chosen, shares=amounts(shares, shape[1]))]

    def _regularizer(
        self, share: Json, psi: Json, divisors: Json = (), uses: Json = None
    ) -> list[Layer]:
        """λ is 1/divisor. In `weighted`, uses[k][s] of the orderings of s have the k-th λ."""
        multisets, family = self.multisets, self.family
        hypotheses, points = self.table.cells.shape
        weight = fields.integer(share, 1)
        rows = fields.items(psi, points if family.per_point else 1)
        rows = [list(map(fields.integer, fields.items(row, hypotheses))) for row in rows]
        require(not family.constant or len(set(rows[0])) == 1, "ψ is not constant")
        count = 0 if family.ordered else 1 if uses is None else None
        lambdas = [Fraction(1, fields.integer(d, 1)) for d in fields.items(divisors, count)]
        if uses is None:
            return [Layer(psi=rows, lambdas=lambdas, shares=weight * multisets.orderings)]
        require(family.lambdas is Lambdas.PER_SAMPLE, "λ may not depend on the sample")
        used = [amounts(row, len(multisets.shape)) for row in fields.items(uses, len(lambdas))]
        require(np.array_equal(sum(used), multisets.orderings), "not every ordering has one λ")
        return [
            Layer(psi=rows, lambdas=[lambda_], shares=weight * row)
            for row, lambda_ in zip(used, lambdas, strict=True)
        ]
