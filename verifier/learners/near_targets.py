"""Bounds in the i.i.d. model that need no list of samples. See docs/trust/search.md.

Both depend only on the chance that one example fails to tell two hypotheses apart.
"""

from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property
from math import ceil, floor
from typing import NamedTuple

import numpy as np

from verifier.classes.table import Table
from verifier.kernel import fields
from verifier.kernel.errors import require
from verifier.kernel.exact import simplest
from verifier.kernel.fields import Ints, Json
from verifier.kernel.question import Answer, Question, at_least, at_most
from verifier.learners.families import Family
from verifier.learners.models import Model
from verifier.learners.tasks import common_denominator, in_parts, keep_within

MAX_MASSES = 30_000_000  # pairs × points, and couples × points
MAX_COMPARED = 1_000_000_000  # hypotheses × the points of all supports
CERTAIN = 10**12  # an upper bound counts chances in such parts. A million of them fit in 63 bits


class Confusion(NamedTuple):
    """No learner of `family` can serve both targets of each of so many couples."""

    family: str
    couples: int


class Masses(NamedTuple):
    """The pairs of a model. Each row of `mass` is a distribution, and adds up to `scale`."""

    targets: Ints
    mass: Ints
    scale: int


@dataclass(frozen=True, eq=False)
class NearTargets(Question):
    """A family's least error on finitely many pairs, whose samples are never listed."""

    table: Table
    model: Model
    family: Family
    refusal: str = ""  # why they cannot be listed, if that is known. Only the prover reads it

    @property
    def name(self) -> str:  # type: ignore[override]
        return f"{self.family.name}, by near targets"

    @property
    def about(self) -> str:
        return self.model.about(self.table) + self.family.about

    @property
    def m(self) -> int:
        assert self.model.m is not None
        return self.model.m

    @cached_property
    def cells(self) -> Ints:
        marked = self.model.marked(self.table)
        return marked.cells.astype(np.min_scalar_type(len(marked.labels)))

    @cached_property
    def masses(self) -> Masses:
        pairs = self.model.pairs_of(self.table)
        scale = common_denominator(pairs, self.m)
        keep_within(scale.bit_length(), 62)
        keep_within(len(pairs) * len(self.table.points), MAX_MASSES)
        mass = np.zeros((len(pairs), len(self.table.points)), dtype=np.int64)
        for row, (_, chances) in zip(mass, pairs, strict=True):
            row[list(chances)] = [in_parts(p, scale) for p in chances.values()]
        return Masses(np.array([target for target, _ in pairs]), mass, scale)

    def by_couples(self, couples: Json) -> Answer:
        """On a sample that fits both pairs of a couple, one of them suffers where they differ."""
        require(not self.family.unrestricted or self.family.members == 1, "a list can serve both")
        targets, mass, scale = self.masses
        named = fields.integers(couples, 0, len(targets) - 1, (None, 2))
        require(len(named), "there is no couple")
        keep_within(len(named) * mass.shape[1], MAX_MASSES)
        is_free, total = np.ones(mass.shape, dtype=bool), 0
        for t, u in named.tolist():
            shared = np.minimum(mass[t], mass[u])
            differs = self.cells[targets[t]] != self.cells[targets[u]]
            tested = differs & is_free[t] & is_free[u]
            is_free[t, tested] = is_free[u, tested] = False
            total += int(shared @ tested) * int(shared @ ~differs) ** self.m
        payers = len(targets) if self.model.average else len(np.unique(named))
        bound = Fraction(total, payers * scale ** (self.m + 1))
        if (epsilon := self.model.epsilon) is not None:
            bound = (bound - epsilon) / (1 - epsilon)
        return at_least(
            simplest(bound) if bound > 0 else 0, Confusion(self.family.name, len(named))
        )

    def by_survivors(self) -> Answer:
        """A consistent learner errs only if a wrong hypothesis fits the whole sample."""
        targets, mass, scale = self.masses
        keep_within(len(self.cells) * int(np.count_nonzero(mass)), MAX_COMPARED)

        @cache
        def chance_to_miss(amount: int) -> int:
            return ceil(CERTAIN * Fraction(scale - amount, scale) ** self.m)

        def chances_to_miss(amounts: Ints) -> Ints:
            distinct, which = np.unique(amounts, return_inverse=True)
            return np.array(list(map(chance_to_miss, distinct.tolist())))[which]

        costs = []
        for target, row in zip(targets, mass, strict=True):
            support = row.nonzero()[0]
            errs = (self.cells[:, support] != self.cells[target, support]).astype(np.int64)
            losses = errs @ row[support]
            survives = chances_to_miss(losses)
            if self.model.epsilon is None:
                at_risk = np.minimum(survives @ errs, chances_to_miss(row[support]))
                costs.append(ceil(Fraction(at_risk.astype(object) @ row[support], scale)))
            else:
                is_bad = losses > floor(self.model.epsilon * scale)
                costs.append(min(int(survives @ is_bad), CERTAIN))
        cost = Fraction(sum(costs), len(costs)) if self.model.average else max(costs)
        return at_most(simplest(Fraction(cost, CERTAIN)))
