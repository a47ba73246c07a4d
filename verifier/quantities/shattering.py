"""Shattered sets: the definitions, and the VC, Natarajan, DS and graph dimensions.

A class is an array of `codes`: small labels from 0, and −1 where a hypothesis is undefined.
"""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from itertools import combinations
from math import comb
from typing import NamedTuple

import numpy as np

from verifier.classes.table import first_occurrences
from verifier.exhaustive import atoms, pseudocubes, small_shattering, splits
from verifier.kernel.errors import Stopped, refuse_above, require
from verifier.kernel.fields import Ints
from verifier.kernel.jit import Meter
from verifier.quantities.record import is_binary
from verifier.quantities.reduction import narrowed

KINDS = ("vc", "natarajan", "ds", "graph")
ENDLESS = 1 << 60
MAX_COMPARISONS = 1 << 31  # hypotheses × common labels: each takes two bits
_EVERYWHERE = np.array([[0, ENDLESS]] * 3)
_ONE_SHARD = 300_000_000  # hypotheses × sets of points: about a second, once compiled
_FEW_POINTS, _SHARDS = 64, 512  # on more points, so many shards divide only the first one
_TRIAL = 300_000  # steps that a search may take before compiling it is considered
_METER = Meter()


class Shattered(NamedTuple):
    """Points, and a hypothesis for each word on them. For `graph` the first is the reference."""

    points: Ints
    rows: Ints

    def checked(self, codes: Ints, kind: str) -> "Shattered":
        """Itself, once the definition has been evaluated on it."""
        words = codes[np.ix_(self.rows, self.points)].astype(np.int64, order="C")
        size = len(self.points)
        require(words.size and words.min() >= 0, "the words are missing or undefined")
        if kind == "graph":
            words = (words != words[0]).astype(np.int64)
        require(len(first_occurrences(words)) == len(words), "a word is repeated")
        if kind == "ds":
            for i in range(size):
                rest = np.where(np.arange(size) == i, 0, words)  # equal for neighbours at i
                _, sizes = np.unique(rest.view(f"V{rest[0].nbytes}"), return_counts=True)
                require(sizes.min() > 1, "a word lacks a neighbour")
        else:
            require(len(words) == 1 << size and is_binary(words), "a mixture is missing")
        return self


class ShatteredSetSearch:
    """The search for a shattered set of one size, from 1 on. `vc` is `natarajan` here."""

    def __init__(self, codes: Ints, kind: str, size: int) -> None:
        self.codes = narrowed(codes)
        self.kind = kind
        self.size = size
        self._is_empty = False  # a search everywhere has ended, and found nothing

    @cached_property
    def _prepared(self) -> tuple[Callable[..., tuple[int, Ints | None, Ints]], Ints] | None:
        """The loop with its input, and the points that it numbers. None if they are too few."""
        height, is_graph = len(self.codes), self.kind == "graph"
        if self.size > ceiling(self.codes):
            return None
        # A tall table is worth compiling for at once.
        _METER.add(self.codes.size * (6 if height < 256 else height) + 100)
        columns = np.require(self.codes.T, requirements=["C", "W"])  # few types to compile for
        points, first, labels = _METER.fastest(atoms.common)(columns, self.size, is_graph)
        if len(points) < self.size:
            return None
        if is_graph:
            against = np.full_like(labels, splits.ANY_OTHER)
        elif len(labels) == 2 * len(points):  # on two labels, a pseudocube is a box
            first, labels, against = first // 2, labels[::2].copy(), labels[1::2].copy()
        else:
            is_box = self.kind != "ds"
            cubes = pseudocubes.prepare(columns, points, first, labels, is_box, _METER.steps)
            return partial(pseudocubes.find, cubes), points
        refuse_above(MAX_COMPARISONS, len(labels) * height, "hypotheses × common labels")
        _METER.add(4 * len(labels) * height)
        tests = splits.prepare(columns, points, first, labels, against, _METER.steps)
        return partial(splits.find, tests), points

    def find(self, window: Ints = _EVERYWHERE, most: int = ENDLESS) -> Shattered | None:
        """The first set in a window, if there is one. Raises Stopped after `most` steps."""
        if self._is_empty or self._prepared is None:
            return None
        loop, names = self._prepared
        for allowed, expected in ((min(most, _TRIAL), 0), (most, most)):
            steps, points, rows = loop(self.size, window, allowed, _METER.steps + expected)
            _METER.add(steps)
            if points is not None:
                return Shattered(names[points], rows)
            if steps <= allowed:
                self._is_empty = window is _EVERYWHERE
                return None
        raise Stopped

    def windows(self) -> Sequence[Ints]:
        """Shards that between them hold every choice of the first two points."""
        height, width = self.codes.shape
        if height * comb(width, self.size) < _ONE_SHARD:
            return [_EVERYWHERE]
        anywhere = (0, width)
        if self.size > 2 and width <= _FEW_POINTS:
            pairs = combinations(range(width), 2)
            return [np.array([(x, x + 1), (y, y + 1), anywhere]) for x, y in pairs]
        step = width // _SHARDS + 1
        return [np.array([(x, x + step), anywhere, anywhere]) for x in range(0, width, step)]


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
    if _is_tiny(codes) and codes.min() >= 0:
        return int(small_shattering.dimensions(codes[None], kind)[0])
    codes, size = narrowed(codes), 0
    while ShatteredSetSearch(codes, kind, size + 1).find():
        size += 1
    return size


def batch(tables: Ints, endless: bool, kind: str) -> Ints:
    """One of KINDS on each of many tiny tables."""
    if _is_tiny(tables[0]):
        return small_shattering.dimensions(tables, kind)
    return np.array([dimension(codes, kind) for codes in tables])


def _is_tiny(codes: Ints) -> bool:
    height, width = codes.shape
    return bool(height <= small_shattering.MAX_HYPOTHESES and width <= small_shattering.FEW_POINTS)
