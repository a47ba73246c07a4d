"""Shattered sets: the definitions, and the VC, Natarajan, DS and graph dimensions.

A class is an array of `codes`: small labels from 0, and −1 where a hypothesis is undefined.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import combinations
from math import comb
from typing import Any, NamedTuple

import numpy as np

from verifier.classes.table import first_occurrences
from verifier.exhaustive import shattered_sets
from verifier.kernel.errors import BadInput, Stopped, require
from verifier.kernel.fields import Ints
from verifier.kernel.jit import fastest
from verifier.quantities.record import is_binary

KINDS = ("vc", "natarajan", "ds", "graph")
ENDLESS = 1 << 60
MAX_MASK_BITS = 1 << 32
_EVERYWHERE = np.array([[0, ENDLESS]] * 3)
_ONE_SHARD = 300_000_000  # hypotheses × sets of points: about a second, once compiled
_TRIAL = 300_000  # steps that a search may take before compiling it is considered
_steps = 0  # taken by this process: many small searches also pay for compiling


class Shattered(NamedTuple):
    """Points, and a hypothesis for each word on them. For `graph` the first is the reference."""

    points: Ints
    rows: Ints

    def checked(self, codes: Ints, kind: str) -> "Shattered":
        """Itself, once the definition has been evaluated on it."""
        words, size = codes[np.ix_(self.rows, self.points)], len(self.points)
        require(words.size and words.min() >= 0, "the words are missing or undefined")
        if kind == "graph":
            words = (words != words[0]).astype(np.int64)
        require(len(first_occurrences(words)) == len(words), "a word is repeated")
        if kind == "ds":
            for i in range(size):
                rest = np.where(np.arange(size) == i, 0, words)
                sizes = np.unique(rest.view(f"V{rest[0].nbytes}"), return_counts=True)[1]
                require(sizes.min() > 1, "a word lacks a neighbour")
        else:
            require(len(words) == 1 << size and is_binary(words), "a mixture is missing")
        return self


class Search:
    """The search for a shattered set of one size, from 1 on. `vc` is `natarajan` here."""

    def __init__(self, codes: Ints, kind: str, size: int) -> None:
        self.codes, self.kind, self.size = codes, kind, size

    @cached_property
    def _prepared(self) -> tuple[Any, tuple[Any, ...], Ints] | None:
        global _steps
        if self.size > ceiling(self.codes):
            return None
        # A tall table is worth compiling for at once.
        _steps += self.codes.size * (6 if len(self.codes) < 256 else len(self.codes)) + 100
        atoms, graph = fastest(shattered_sets.atoms, _steps), self.kind == "graph"
        columns = np.require(self.codes.T, np.int64, ["C", "W"])  # one type to compile for
        points, label, first = atoms(columns, self.size, graph)
        if len(points) >= self.size and not graph:
            if first[-1] > 2 * len(points):
                return shattered_sets.cubes, (first, label, self.kind != "ds"), points
            # With two labels at each point, the three kinds of shattering are one.
            columns = np.subtract(label, shattered_sets.COMMON, dtype=np.int64)
            kept, label, first = atoms(columns, self.size, True)
            points = points[kept]
        if len(points) < self.size:
            return None
        if (bits := 2 * int(first[-1]) * len(self.codes)) > MAX_MASK_BITS:
            raise BadInput(
                f"hypotheses × common labels is past the limit of {MAX_MASK_BITS // 2:,}"
            )
        _steps += 2 * bits
        return (
            shattered_sets.splits,
            (first, *fastest(shattered_sets.masks, _steps)(first, label)),
            points,
        )

    def find(self, window: Ints = _EVERYWHERE, most: int = ENDLESS) -> Shattered | None:
        """The first set in a window, if there is one. Raises Stopped after `most` steps."""
        global _steps
        if self._prepared is None:
            return None
        loop, data, names = self._prepared
        for allowed, expected in ((min(most, _TRIAL), 0), (most, most)):
            steps, points, rows = fastest(loop, _steps + expected)(
                *data, self.size, window, allowed
            )
            _steps += int(steps)
            if len(points) or steps <= allowed:
                return Shattered(names[points], rows) if len(points) else None
        raise Stopped

    def windows(self) -> Sequence[Ints]:
        """Shards that between them hold every choice of the first two points."""
        height, width = self.codes.shape
        if height * comb(width, self.size) < _ONE_SHARD:
            return [_EVERYWHERE]
        if self.size > 2 and width <= 64:
            spans = [(x, x + 1, y, y + 1) for x, y in combinations(range(width), 2)]
        else:
            step = width // 512 + 1
            spans = [(x, x + step, 0, width) for x in range(0, width, step)]
        return list(np.array([(*span, 0, width) for span in spans]).reshape(-1, 3, 2))


def ceiling(codes: Ints) -> int:
    """No dimension is larger: d shattered points take 2^d hypotheses."""
    return min(int(codes.shape[1]), len(codes).bit_length() - 1)


def dimension(codes: Ints, kind: str) -> int | None:
    """One of KINDS, by a search with no limit. None for `vc` where a point has three labels.

    >>> hexagon = np.array([[0, 0], [0, 1], [1, 1], [1, 2], [2, 2], [2, 0]])
    >>> [dimension(hexagon, kind) for kind in KINDS]
    [None, 1, 2, 2]
    """
    if kind not in KINDS:
        raise ValueError(f"{kind} is none of {', '.join(KINDS)}")
    if kind == "vc" and codes.max() > 1 and not is_binary(codes):
        return None
    size = 0
    while Search(codes, kind, size + 1).find():
        size += 1
    return size


def batch(tables: Ints, kind: str, endless: bool) -> list[int]:
    """One of KINDS on each of many tiny tables."""
    return [dimension(codes, kind) or 0 for codes in tables]
