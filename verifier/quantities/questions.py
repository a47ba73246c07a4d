"""What the questions about one class share."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from verifier.kernel import fields
from verifier.kernel.cnf import Cnf
from verifier.kernel.errors import refuse_above, require
from verifier.kernel.fields import Ints, Json
from verifier.kernel.question import UNKNOWN, Answer, Evidence, Question, at_most, fingerprint
from verifier.quantities.catalogue import QUANTITIES
from verifier.quantities.engine import Measurement
from verifier.quantities.record import Measure
from verifier.quantities.reduction import Reduction

MAX_COMPARISONS = 100_000_000_000


def admit(of: Measurement, name: str) -> Answer:
    """Refuse a class in which each hypothesis cannot be compared with each other one."""
    codes = of.reduction.codes if QUANTITIES[name].reduced else of.codes
    needed = len(of.codes) * codes.size
    refuse_above(MAX_COMPARISONS, needed, f"comparisons (hypotheses² × points) for {name}")
    return UNKNOWN


@dataclass(frozen=True, eq=False)
class OfClass(Question):
    """A question about a class and nothing else."""

    codes: Ints

    @property
    def about(self) -> str:
        return fingerprint(self.codes)

    @cached_property
    def everyone(self) -> Ints:
        return np.arange(len(self.codes))

    @cached_property
    def is_partial(self) -> bool:
        """Only a question of a quantity that takes partial classes ever has a −1."""
        return bool(self.codes.min() < 0)

    def pairs(self, field: Json) -> Ints:
        """Read pairs of two different hypotheses."""
        pairs = fields.integers(field, 0, len(self.codes) - 1, (None, 2))
        require((pairs[:, 0] != pairs[:, 1]).all(), "a hypothesis is paired with itself")
        return pairs

    @cached_property
    def kept(self) -> Ints:
        """The points that are neither constant nor repeated, which are all that a search needs.

        Evidence of formats 1 and 2 is about a class that may have many others.
        """
        return Reduction(self.codes).points


def least(question: type[OfClass]) -> Measure:
    """The measure of a minimum that is the answer to this question."""

    def measure(of: Measurement, name: str) -> Answer:
        return of.least(question, name)

    return measure


def greatest(question: type[OfClass]) -> Measure:
    """The measure of a maximum that is the answer to this question."""

    def measure(of: Measurement, name: str) -> Answer:
        return of.greatest(question, name)

    return measure


@dataclass(frozen=True, eq=False)
class Largest(OfClass):
    """The most points that carry some pattern. A search for a larger one bounds it from above."""

    searching = ("search",)
    # The sizes that `search` has ruled out, so that `by_search` need not search again.
    _too_large: set[int] = field(default_factory=set, init=False)

    def witnesses(self, size: int) -> Iterator[Evidence]:
        """Evidence on ever more `points`, from `size` ≥ 1 on. None has more than the last."""
        raise NotImplementedError

    def formula(self, size: int) -> Cnf:
        """Satisfiable if there is a witness with `size` points or more."""
        raise NotImplementedError

    def search(self, size: int) -> Iterator[Evidence]:
        for witness in self.witnesses(size):
            size = len(witness["points"]) + 1
            yield witness
        self._too_large.add(size)

    def by_search(self, size: Json) -> Answer:
        """There is no witness with `size` points or more."""
        size = fields.integer(size, 1, self.codes.shape[1] + 1)
        require(size in self._too_large or not self._has_witness(size), "there is a larger witness")
        self._too_large.add(size)
        return at_most(size - 1)

    def _has_witness(self, size: int) -> bool:
        """Whether there is one with `size` points or more. It may be sought on the `kept` ones."""
        reduced = replace(self, codes=self.codes[:, self.kept])
        return any(reduced.search(size))

    def by_refutation(self, size: Json, proof: Json) -> Answer:
        """The same, with a proof in place of the search."""
        size = fields.integer(size, 1, self.codes.shape[1] + 1)
        self.formula(size).refute(proof)
        return at_most(size - 1)
