"""A finite hypothesis class, as a table with the user's own names."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import log10

import numpy as np

from verifier.kernel import fields
from verifier.kernel.errors import BadInput, PastLimit, require
from verifier.kernel.fields import Ints, Json

MAX_SIDE = 1_000_000
MAX_CELLS = 30_000_000
_FEW_LABELS = 16  # a pass over the table for each is quicker than sorting it

STAR, DOLLAR = 0, 1
COMMON = ("*", "$", "0", "1", "2")  # every component's first labels; the rest are its own
ZERO, OWN = COMMON.index("0"), len(COMMON)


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


@dataclass(frozen=True)
class Component:
    """One construction by itself. Its cells are positions in `COMMON`, and then in `own_labels`."""

    cells: Ints
    own_labels: Sequence[str]
    points: Sequence[str]
    hypotheses: Sequence[str]
    outside: Ints | int = DOLLAR  # each hypothesis's label on the other components
    name: str = ""  # the construction's, or * for a product
    parameters: Mapping[str, int] = field(default_factory=dict)
    places: Sequence[tuple[tuple[str, ...], int]] = ()  # in a tree: each point's node, coordinate
    pairs: Sequence[tuple[int, Ints]] = ()  # the paper's targets, each with a uniform's support


@dataclass(frozen=True)
class Part:
    """A component of a union, and the rows and columns that it has there."""

    component: Component
    hypotheses: range
    points: range


@dataclass(frozen=True, eq=False)
class Table:
    """Hypothesis h gives point x the label `labels[cells[h, x]]`. The rows are distinct.

    A constructed class has the text that builds it again, and its `parts`. A row past those of the
    last part is the background, which is $ everywhere.
    """

    cells: Ints
    labels: tuple[str, ...]
    points: tuple[str, ...]
    hypotheses: tuple[str, ...]
    construction: str | None = None
    parts: tuple[Part, ...] = field(default=(), kw_only=True, repr=False)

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

    @property
    def default_pairs(self) -> Sequence[tuple[int, Ints]]:
        """The paper's targets for this class, each with the support of its uniform distribution.

        They are the (h_e, D_{a,e}) of Theorem 4.6, or the (g_v, Z_v) of Theorem 4.2. Any other
        class has none, and nor has a union.
        """
        return self.parts[0].component.pairs if len(self.parts) == 1 else ()

    def word(self, hypothesis: int, points: Sequence[int] | Ints) -> list[str]:
        """A hypothesis's labels on some points."""
        return [self.labels[self.cells[hypothesis, x]] for x in points]

    def dump(self) -> Json:
        return {name: getattr(self, name) for name in ("hypotheses", "points", "labels", "cells")}

    @classmethod
    def load(cls, stored: Json) -> "Table":
        labels, points, hypotheses = (
            fields.names(stored[key]) for key in ("labels", "points", "hypotheses")
        )
        require(points and hypotheses, "a class needs a point and a hypothesis")
        refuse_if_huge(len(hypotheses), len(points))
        cells = fields.integers(stored["cells"], 0, len(labels) - 1, (len(hypotheses), len(points)))
        require(len(first_occurrences(cells)) == len(cells), "a row is repeated")
        return cls(cells, labels, points, hypotheses)
