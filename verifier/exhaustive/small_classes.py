"""Many tiny classes at once, laid out so that a quantity is computed straight from its definition.

A set of points is a number, with bit x for the point x, and so is a set of hypotheses. No such
definition uses an inequality between quantities, so a sweep can put any of those to the test.
"""

from collections.abc import Callable, Iterator
from typing import Concatenate, ParamSpec

import numpy as np

from verifier.kernel.bits import Marks
from verifier.kernel.fields import Ints
from verifier.quantities.record import OPEN, Batch

MAX_HYPOTHESES = 63
MAX_POINTS = 10
_CELLS = 1 << 17  # tables × sets of points × hypotheses, at a time

Arguments = ParamSpec("Arguments")


class Classes:
    """Tables of one shape. An array's axes are the table, the set of points, the hypothesis."""

    def __init__(self, tables: Ints) -> None:
        count, height, self.width = tables.shape
        self.tables = tables
        self.sets = np.arange(1 << self.width)
        self.sizes = np.bitwise_count(self.sets).astype(np.int64)
        self.own = 1 << np.arange(height)
        self.everyone = np.full(count, self.own.sum())
        # The hypotheses that agree with h on the set.
        self.agreeing = self.everyone[:, None, None].repeat(height, axis=2)
        for x in range(self.width):  # so far, the sets are those of the points before x
            at_x = self.as_set(tables[:, :, None, x] == tables[:, None, :, x])
            self.agreeing = np.hstack([self.agreeing, self.agreeing & at_x[:, None]])

    def as_set(self, marks: Marks) -> Ints:
        """The hypotheses that are marked, along the last axis."""
        members: Ints = marks @ self.own
        return members

    def directions(self) -> Iterator[tuple[Ints, Marks]]:
        """For each point: who agrees with h on the set without it, and which sets lack it."""
        for x in range(self.width):
            lacks = (self.sets & (1 << x)) == 0
            yield self.agreeing[:, self.sets & ~(1 << x)], lacks[:, None]

    def largest(self, good: Marks) -> Ints:
        """The size of a largest set that is good for some hypothesis, or else 0."""
        sizes: Ints = (good.any(axis=2) * self.sizes).max(axis=1)
        return sizes

    def words(self) -> Marks:
        """Marks the first hypothesis with each word on each set."""
        firsts: Marks = (self.agreeing & (self.own - 1)) == 0
        return firsts

    def shattered(self) -> Marks:
        """With two labels: the sets that carry every word."""
        is_shattered: Marks = self.words().sum(axis=2) == 1 << self.sizes
        return is_shattered

    def teaching(self, members: Ints) -> Ints:
        """For each hypothesis, the fewest points on which no other member agrees with it."""
        is_taught = (self.agreeing & members[:, None, None] & ~self.own) == 0
        fewest: Ints = np.where(is_taught, self.sizes[:, None], self.width).min(axis=1)
        return fewest

    def degrees(self, members: Ints) -> Ints:
        """For each hypothesis, the directions in which another member is its neighbour."""
        lines = self.agreeing[:, self.sets[-1] ^ (1 << np.arange(self.width))]
        counts: Ints = np.count_nonzero(lines & members[:, None, None] & ~self.own, axis=1)
        return counts

    def peeled(self, cost: Callable[[Ints], Ints]) -> Ints:
        """The maximum over subclasses of the least cost. No removal may raise a member's cost."""
        members, value = self.everyone, np.zeros_like(self.everyone)
        while members.any():  # no subclass with a removed hypothesis has more than `value`
            is_member = (members[:, None] & self.own) != 0
            costs = cost(members)
            least = np.where(is_member, costs, self.width).min(axis=1)
            value = np.where(members != 0, np.maximum(value, least), value)
            members = self.as_set(is_member & (costs > value[:, None]))
        return value


def batch_of(definition: Callable[Concatenate[Classes, Arguments], Ints | Marks]) -> Batch:
    """The batch of a quantity, from its definition on `Classes`."""

    def batch(
        tables: Ints, endless: bool, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> list[int]:
        count, height, width = tables.shape
        if height > MAX_HYPOTHESES or width > MAX_POINTS:
            return [OPEN] * count
        step = _CELLS // (height << width)
        parts = (Classes(tables[start : start + step]) for start in range(0, count, step))
        return [int(value) for part in parts for value in definition(part, *args, **kwargs)]

    return batch
