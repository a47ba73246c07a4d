"""A finite hypothesis class, as a table with the user's own names."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import log10
from typing import TYPE_CHECKING

import numpy as np

from verifier.kernel import fields
from verifier.kernel.bits import Marks
from verifier.kernel.errors import BadInput, PastLimit, require
from verifier.kernel.fields import Ints, Json

if TYPE_CHECKING:
    from verifier.classes.components import Part

MAX_SIDE = 1_000_000
MAX_CELLS = 30_000_000
_FEW_LABELS = 16  # a pass over the table for each is quicker than sorting it


class NoSuchSize(BadInput):
    """A construction has no class for this value of a parameter. A range leaves the value out."""


def refuse_if_huge(hypotheses: int, points: int) -> None:
    if max(hypotheses, points) > MAX_SIDE or hypotheses * points > MAX_CELLS:
        rows, columns = (
            f"{n:,}" if n < 10**24 else f"over 10^{int(log10(n))}" for n in (hypotheses, points)
        )
        raise PastLimit(
            f"{rows} hypotheses × {columns} points is too large to tabulate: "
            f"the limit is {MAX_SIDE:,} of each, and {MAX_CELLS:,} cells"
        )


def unique(numbers: Ints) -> Ints:
    """As `np.unique`, which without the counts loads `numpy.ma`: a tenth of a short command."""
    return np.unique(numbers, return_counts=True)[0]


def first_occurrences(cells: Ints) -> Ints:
    """The index of each row that repeats no earlier one."""
    rows = np.ascontiguousarray(cells).view(f"V{cells.itemsize * cells.shape[1]}").ravel()
    return np.sort(np.unique(rows, return_index=True)[1])


def _renumbered_by_label(cells: Ints) -> Ints:
    """Each cell as the number of smaller labels that its point has."""
    has = np.array([(cells == label).any(axis=0) for label in range(cells.max() + 1)])
    if (has[:-1] >= has[1:]).all():  # no point skips a label, so nothing need be copied
        return cells
    smaller: Ints = has.cumsum(axis=0) - 1
    return smaller[cells, np.arange(cells.shape[1])]


def _renumbered_by_sorting(cells: Ints) -> Ints:
    """The same, for any number of labels."""
    order = np.argsort(cells, axis=0)
    ranked = np.take_along_axis(cells, order, axis=0)
    steps = np.diff(ranked, axis=0, prepend=ranked[:1]) > 0
    codes = np.empty_like(cells)
    np.put_along_axis(codes, order, steps.cumsum(axis=0), axis=0)
    return codes


@dataclass(frozen=True, eq=False)
class Table:
    """Hypothesis h gives point x the label `labels[cells[h, x]]`. The rows are distinct.

    A constructed class has the text that builds it again, and its `parts`.

    A class that is partial by construction has `gaps`, which marks its undefined cells. They show
    the label *, which another part or factor may use as a label like any other.
    """

    cells: Ints
    labels: tuple[str, ...]
    points: tuple[str, ...]
    hypotheses: tuple[str, ...]
    construction: str | None = None
    parts: tuple["Part", ...] = field(default=(), kw_only=True, repr=False)
    gaps: Marks | None = field(default=None, kw_only=True, repr=False)
    source: str = field(default="", kw_only=True, repr=False)  # its file's name, for reports alone

    def __post_init__(self) -> None:
        self.cells.flags.writeable = False

    @classmethod
    def of(cls, rows: Ints | Sequence[Sequence[int]]) -> "Table":
        """Distinct rows of integers, with everything named by its number."""
        labels, cells = np.unique(rows, return_inverse=True)
        hypotheses, points = (tuple(map(str, range(n))) for n in cells.shape)
        return cls(cells, tuple(map(str, labels.tolist())), points, hypotheses)

    @cached_property
    def codes(self) -> Ints:
        """The cells with each point's labels renumbered 0, 1, 2, ... in the order of `labels`."""
        few = len(self.labels) <= _FEW_LABELS
        codes = _renumbered_by_label(self.cells) if few else _renumbered_by_sorting(self.cells)
        codes.flags.writeable = False
        return codes

    def total(self, use: str = "this command") -> "Table":
        """Itself, for a use that has no meaning on a partial class."""
        if self.gaps is not None:
            raise BadInput(f"{use} needs a total class, and this one is partial: * is undefined")
        return self

    def word(self, hypothesis: int, points: Sequence[int] | Ints) -> list[str]:
        """A hypothesis's labels on some points."""
        return [self.labels[self.cells[hypothesis, x]] for x in points]

    def dump(self) -> Json:
        stored = {name: getattr(self, name) for name in ("hypotheses", "points", "labels", "cells")}
        return stored if self.gaps is None else stored | {"gaps": self.gaps.astype(np.int64)}

    @classmethod
    def load(cls, stored: Json) -> "Table":
        labels, points, hypotheses = (
            fields.names(stored[key]) for key in ("labels", "points", "hypotheses")
        )
        require(points and hypotheses, "a class needs a point and a hypothesis")
        refuse_if_huge(len(hypotheses), len(points))
        cells = fields.integers(stored["cells"], 0, len(labels) - 1, (len(hypotheses), len(points)))
        require(len(first_occurrences(cells)) == len(cells), "a row is repeated")
        gaps = fields.integers(stored["gaps"], 0, 1, cells.shape) == 1 if "gaps" in stored else None
        return cls(cells, labels, points, hypotheses, gaps=gaps)
