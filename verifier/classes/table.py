"""A finite hypothesis class, as a table with the user's own names."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from verifier.kernel import fields
from verifier.kernel.errors import BadInput, require
from verifier.kernel.fields import Ints, Json

MAX_SIDE = 1_000_000
MAX_CELLS = 30_000_000


def refuse_if_huge(hypotheses: int, points: int) -> None:
    if max(hypotheses, points) > MAX_SIDE or hypotheses * points > MAX_CELLS:
        rows, columns = (
            f"{n:,}" if n < 10**24 else f"over 10^{len(str(n)) - 1}" for n in (hypotheses, points)
        )
        raise BadInput(
            f"{rows} hypotheses × {columns} points is too large to tabulate: "
            f"the limit is {MAX_SIDE:,} of each, and {MAX_CELLS:,} cells"
        )


def first_occurrences(cells: Ints) -> Ints:
    """The index of each row that repeats no earlier one."""
    rows = np.ascontiguousarray(cells).view(f"V{cells.itemsize * cells.shape[1]}").ravel()
    return np.sort(np.unique(rows, return_index=True)[1])


@dataclass(frozen=True, eq=False)
class Table:
    """Hypothesis h gives point x the label `labels[cells[h, x]]`. The rows are distinct."""

    cells: Ints
    labels: tuple[str, ...]
    points: tuple[str, ...]
    hypotheses: tuple[str, ...]
    construction: str | None = None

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
        order = np.argsort(self.cells, axis=0)
        ranked = np.take_along_axis(self.cells, order, axis=0)
        steps = np.diff(ranked, axis=0, prepend=ranked[:1]) > 0
        codes = np.empty_like(self.cells)
        np.put_along_axis(codes, order, steps.cumsum(axis=0), axis=0)
        codes.flags.writeable = False
        return codes

    def word(self, hypothesis: int, points: Sequence[int] | Ints) -> list[str]:
        """A hypothesis's labels on some points."""
        return [self.labels[self.cells[hypothesis, x]] for x in points]

    def dump(self) -> Json:
        return {name: getattr(self, name) for name in ("hypotheses", "points", "labels", "cells")}

    @classmethod
    def load(cls, field: Json) -> "Table":
        labels, points, hypotheses = (
            fields.names(field[key]) for key in ("labels", "points", "hypotheses")
        )
        require(points and hypotheses, "a class needs a point and a hypothesis")
        refuse_if_huge(len(hypotheses), len(points))
        cells = fields.integers(field["cells"], 0, len(labels) - 1, (len(hypotheses), len(points)))
        require(len(first_occurrences(cells)) == len(cells), "a row is repeated")
        return cls(cells, labels, points, hypotheses)
