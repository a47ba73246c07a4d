"""Projective planes, the check that MMᵀ = qI + J, and the three-layer digraph of Definition 4.1."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import isqrt

import numpy as np

from verifier.classes.table import NoSuchSize
from verifier.kernel import fields
from verifier.kernel.claim import Kind
from verifier.kernel.errors import BadInput, require
from verifier.kernel.fields import Ints, Json
from verifier.kernel.question import Answer, Question, yes

MAX_ORDER = 1 << 16
MAX_LISTED_ORDER = 256
MAX_ENCODED_ORDER = 9
_SHARD = 1 << 21  # entries of MMᵀ that one shard looks at
_IMPERFECT = "the residues are not a perfect difference set"

Pair = tuple[int, int]


def prime_power(q: int) -> tuple[int, int] | None:
    """(p, k) with q = p^k, if there are such."""
    p = next((p for p in range(2, isqrt(q) + 1) if q % p == 0), q)
    return next(((p, k) for k in range(1, q.bit_length()) if p**k == q), None)


def require_prime_power(q: int) -> None:
    if not prime_power(q):
        below = next((r for r in range(q, 1, -1) if prime_power(r)), 2)
        above = next(r for r in range(max(q, 3), 2 * q + 2) if prime_power(r))
        raise NoSuchSize(f"q must be a prime power, and {q} is not: {below} and {above} would work")


@dataclass(frozen=True, eq=False)
class Plane(ABC):
    """N = q² + q + 1 lines over N points. It is a plane if no shard has an offending pair."""

    q: int

    @property
    def size(self) -> int:
        return self.q * self.q + self.q + 1

    @property
    def degree(self) -> int:
        return self.q + 1

    @abstractmethod
    def line(self, i: int) -> Ints:
        """The points of line i."""

    @abstractmethod
    def shards(self) -> Sequence[int]: ...

    @abstractmethod
    def offending_pair(self, shard: int) -> Pair | None:
        """Two lines, perhaps the same, at which MMᵀ differs from qI + J."""

    def out_neighbours(self, v: int) -> list[int]:
        """Γ+(v). Vertex rN + i is number i of layer r, and points at line i in the next layer."""
        layer, i = divmod(v, self.size)
        return [(layer + 1) % 3 * self.size + x for x in self.line(i).tolist()]

    def support(self, v: int) -> set[int]:
        return {v, *self.out_neighbours(v)}


@dataclass(frozen=True, eq=False)
class CyclicPlane(Plane):
    """Line i is i + D modulo N, for q + 1 sorted residues D. Nothing of size N is built."""

    differences: Ints

    def line(self, i: int) -> Ints:
        return (self.differences + i) % self.size

    def shards(self) -> Sequence[int]:
        # Lines i and i + t share one point for each way to write t as a difference of D. As −t has
        # as many ways as t, and N is odd, the first half of the residues is enough.
        return range(1, self.size // 2 + 1, _SHARD)

    def offending_pair(self, shard: int) -> None:
        """D is evidence, not an input: a fault in it refutes nothing, and is rejected."""
        width = min(_SHARD, self.size // 2 + 1 - shard)
        around = np.concatenate([self.differences, self.differences + self.size])
        start = self.differences + shard
        first, last = np.searchsorted(around, start), np.searchsorted(around, start + width)
        counts = last - first
        require(counts.sum() == width, _IMPERFECT)  # before up to q² of them are listed
        partners = np.repeat(last - counts.cumsum(), counts) + np.arange(counts.sum())
        seen = np.zeros(width, dtype=bool)
        seen[around[partners] - np.repeat(start, counts)] = True
        require(seen.all(), _IMPERFECT)


@dataclass(frozen=True, eq=False)
class ListedPlane(Plane):
    """The lines as a user listed them. Point x has the name x + first."""

    lines: tuple[Ints, ...]
    first: int = 0

    def line(self, i: int) -> Ints:
        return self.lines[i]

    def shards(self) -> Sequence[int]:
        return range(0, self.size, self._rows)

    @property
    def _rows(self) -> int:
        return 8 * _SHARD // self.size

    @cached_property
    def _through(self) -> list[Ints]:
        """The lines through each point."""
        points = np.concatenate(self.lines)
        owners = np.repeat(np.arange(self.size), [len(line) for line in self.lines])
        ends = np.bincount(points, minlength=self.size).cumsum()
        return np.split(owners[np.argsort(points, kind="stable")], ends[:-1])

    def offending_pair(self, shard: int) -> Pair | None:
        for i in range(shard, min(shard + self._rows, self.size)):
            if len(self.lines[i]) != self.degree:
                return i, i
            met = np.concatenate([self._through[x] for x in self.lines[i].tolist()])
            row = np.bincount(met, minlength=self.size)
            row[i] -= self.q
            if (row != 1).any():
                return i, int(row.argmax() if row.max() > 1 else row.argmin())
        return None

    def dump(self) -> Json:
        return {"first": self.first, "lines": self.lines}

    @classmethod
    def load(cls, field: Json) -> "ListedPlane":
        rows = fields.items(field["lines"])
        q = isqrt(len(rows))
        require(2 <= q <= MAX_LISTED_ORDER, f"the order must be from 2 to {MAX_LISTED_ORDER}")
        require(len(rows) == q * q + q + 1, "a plane has q² + q + 1 lines")
        lines = tuple(fields.distinct(row, len(rows)) for row in rows)
        return cls(q, lines, fields.integer(field["first"], 0, 1))


def encodable(q: int) -> range:
    """The vertices, for an encoding that lists them all."""
    if q > MAX_ENCODED_ORDER:
        raise BadInput(
            f"sat and ilp take q up to {MAX_ENCODED_ORDER}; the default method takes all"
        )
    return range(3 * (q * q + q + 1))


PLANE = Kind("planes", ListedPlane.load, ListedPlane.dump, "a file with one line per row")


@dataclass(frozen=True)
class Residues(Question):
    """A candidate for a difference set of order q. Its shards have still to show that it is one."""

    name = "difference-set"
    q: int

    def by_residues(self, residues: Json) -> Answer:
        found = fields.distinct(residues, self.q * self.q + self.q + 1, self.q + 1)
        return yes(CyclicPlane(self.q, np.sort(found)))


def first_difference_set(q: int) -> Ints:
    """The lexicographically first perfect difference set, which fixes the class `incidence:q`."""
    require_prime_power(q)
    size = q * q + q + 1
    stack = [([0, 1], {1, size - 1})]
    while len(stack[-1][0]) <= q:
        chosen, used = stack.pop()
        for x in range(size - 1, chosen[-1], -1):
            more = used.union(*((x - y, size - x + y) for y in chosen))
            if len(more) == len(used) + 2 * len(chosen):
                stack.append(([*chosen, x], more))
    return np.array(stack[-1][0])
