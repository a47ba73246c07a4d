"""Difference constraints: a solution, or a cycle whose sum is absurd (Theorem 5.14)."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from verifier.kernel import fields
from verifier.kernel.claim import Kind
from verifier.kernel.errors import require
from verifier.kernel.exact import Number, simplest
from verifier.kernel.fields import Ints, Json
from verifier.kernel.question import Answer, Question, no, yes

Whole = NDArray[Any]  # integers of any size: int64, or Python's own
SAFE = 1 << 62


def whole(field: Json, length: int | None = None) -> Whole:
    found = fields.items(field, length)
    require(set(map(type, found)) <= {int}, "expected integers")
    return np.array(found, np.int64 if max(map(abs, found), default=0) < SAFE else object)


def magnitude(numbers: Whole) -> int:
    return max(1, -int(numbers.min(initial=0)), int(numbers.max(initial=0)))


def times(a: Whole, b: Whole | int) -> Whole:
    """The exact product. It is int64 only below 2^62, so that two such can be added."""
    b = whole([b]) if isinstance(b, int) else b
    if magnitude(a) * magnitude(b) >= SAFE:
        return a.astype(object) * b.astype(object)  # type: ignore[no-any-return]
    return a if b.shape == (1,) and b[0] == 1 else a * b


def potential(values: Json, scale: Json, length: int) -> tuple[Whole, int]:
    """Non-negative numbers, as their numerators and one denominator."""
    numerators = whole(values, length)
    require(numerators.min(initial=0) >= 0, "a value is negative")
    return numerators, fields.integer(scale, 1)


@dataclass(frozen=True, eq=False)
class System(Question):
    """Are there numbers with x[left] − x[right] ≤ numerator/denominator, or < where strict?

    The five arrays are broadcast together, so that a matrix of bounds need not list its pairs.
    """

    name = "solution"
    names: tuple[str, ...]
    left: Ints
    right: Ints
    strict: NDArray[np.bool_]
    numerators: Whole
    denominators: Whole

    def columns(self) -> tuple[Whole, ...]:
        parts = self.left, self.right, self.strict, self.numerators, self.denominators
        return np.broadcast_arrays(*parts)

    def rows(self, chosen: Ints) -> list[list[Any]]:
        """The five columns of some constraints."""
        return [column.flat[chosen].tolist() for column in self.columns()]

    def total(self, chosen: Ints) -> tuple[Number, bool]:
        """The sum of some bounds, and whether `0 ≤ sum` (or `<`, if one is strict) is false."""
        sums, (_, _, strict, numerators, denominators) = Counter[int](), self.rows(chosen)
        for numerator, denominator in zip(numerators, denominators, strict=True):
            sums[denominator] += numerator
        weight = simplest(sum(Fraction(numerator, d) for d, numerator in sums.items()))
        return weight, weight < 0 or (weight == 0 and any(strict))

    def by_solution(self, values: Json, scale: Json) -> Answer:
        x, scale = potential(values, scale, len(self.names))
        gaps = times(x[self.left] - x[self.right], self.denominators)
        bounds = times(self.numerators, scale)
        met = (gaps < bounds) | ((gaps == bounds) & ~self.strict)
        require(met.all(), "a constraint is violated")
        return yes((x, scale))

    def by_cycle(self, steps: Json) -> Answer:
        cycle = fields.distinct(steps, self.columns()[0].size)
        left, right, *_ = self.rows(cycle)
        require(right == left[1:] + left[:1], "the constraints do not form a cycle")
        weight, absurd = self.total(cycle)
        require(absurd, "the cycle can be satisfied")
        return no((cycle, weight))

    def dump(self) -> Json:
        left, right, strict, *bounds = (column.ravel() for column in self.columns())
        parts = self.names, left, right, strict.view(np.int8), *bounds
        keys = "names", "left", "right", "strict", "numerators", "denominators"
        return dict(zip(keys, parts, strict=True))

    @classmethod
    def load(cls, field: Json) -> "System":
        names, strict = fields.names(field["names"]), fields.indices(field["strict"], 2) == 1
        left, right = (fields.indices(field[k], len(names), len(strict)) for k in ("left", "right"))
        above, below = (whole(field[k], len(strict)) for k in ("numerators", "denominators"))
        require((below > 0).all(), "a denominator is not positive")
        return cls(names, left, right, strict, above, below)


SYSTEM = Kind("systems", System.load, System.dump, "CSV with the columns left,right,relation,bound")


@dataclass(frozen=True, eq=False)
class Batch(Question):
    """How many of these systems have a solution? `route` is the method that provers must take."""

    name = "solutions"
    systems: list[System]
    route: str

    @property
    def about(self) -> str:
        return self.route

    def by_each(self, pieces: Json) -> Answer:
        given = zip(self.systems, fields.items(pieces), strict=True)
        truths = [system.check(piece).truth for system, piece in given]
        return Answer(truths.count(True), truths.count(True), truths, truths)
