"""A class without its constant and repeated points. See docs/trust/quantities.md."""

from functools import cached_property
from typing import Any

import numpy as np

from verifier.classes.table import Table, first_occurrences
from verifier.kernel.fields import Ints


def narrowed(codes: Ints) -> Ints:
    """The same table in a byte for each cell, or four if need be, with each column in one piece."""
    if codes.dtype in (np.int8, np.int32) and codes.flags.f_contiguous:
        return codes
    narrow: Ints = codes.astype(np.int8 if codes.max() < 128 else np.int32)
    return np.asfortranarray(narrow)


def _nameless(columns: Ints) -> Ints:
    """Two of these rows are equal just if they differ only in the names of their labels.

    A constant one becomes zeros. An undefined cell stays −1.
    """
    if columns.min() >= 0 and columns.max() <= 1:
        flipped: Ints = columns ^ columns[:, :1]
        return flipped
    count, height = columns.shape
    slots = columns + (int(columns.max()) + 2) * np.arange(count)[:, None] + 1
    first = np.full(slots.max() + 1, height, np.int32)  # hypothesis with each label at each point
    np.minimum.at(first, slots.ravel(), np.tile(np.arange(height, dtype=np.int32), count))
    return np.where(columns < 0, -1, first[slots])


class Reduction:
    """`points` are those that are kept: the first of each kind that is not constant, or point 0.

    A point repeats another if they differ only in the names of their labels.
    """

    def __init__(self, whole: Ints) -> None:
        self._whole = whole
        self._columns = narrowed(whole).T
        self.unequal = first_occurrences(self._columns)  # the first of each set of equal columns
        nameless = _nameless(self._columns[self.unequal])
        kinds = first_occurrences(nameless)
        varied = kinds[nameless[kinds].any(axis=1)]
        self.points = self.unequal[varied if len(varied) else [0]]

    def narrow(self, points: Ints) -> Ints:
        return self._columns[points].T

    @cached_property
    def labelled(self) -> Ints:
        """The whole class, in which each point's labels are 0, 1, 2, ... even if it is partial."""
        has_gap = (self._columns < 0).any(axis=1)
        return Table.of(self._whole).codes - has_gap if has_gap.any() else self._whole

    @cached_property
    def codes(self) -> Ints:
        if len(self.points) == len(self._columns):
            return self.labelled
        return self.labelled.take(self.points, axis=1)

    @cached_property
    def copies(self) -> list[list[int]]:
        """For each kept point, itself and then the points that repeat it."""
        kinds: dict[bytes, list[int]] = {}
        for x, column in enumerate(_nameless(self._columns)):
            kinds.setdefault(column.tobytes(), []).append(x)
        by_first = {points[0]: points for points in kinds.values()}
        return [by_first[x] for x in self.points.tolist()]

    @cached_property
    def sources(self) -> Ints:
        """For each point, the number of the kept one that it repeats. It is 0 for a constant."""
        sources = np.zeros(len(self._columns), np.int64)
        for number, points in enumerate(self.copies):
            sources[points] = number
        return sources


def restored(witness: Any, points: Ints) -> Any:
    """A witness on these points, in the numbers that they have in the whole class.

    It is a named tuple, and has its points in a field `points`, `sets` or `shattered`.
    """
    match getattr(witness, "_fields", ()):
        case names if "points" in names:
            return witness._replace(points=points[witness.points])
        case names if "sets" in names:
            return witness._replace(sets=[points[one] for one in witness.sets])
        case names if "shattered" in names:
            return witness._replace(shattered=restored(witness.shattered, points))
    return witness
