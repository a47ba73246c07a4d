"""How a class is written in Lean: as `rows`, and the class `H` on the points `Fin p`."""

import re
from functools import cached_property
from itertools import count

import numpy as np

from verifier.classes.table import Table
from verifier.formal.project import KERNEL, Project, literal
from verifier.kernel.errors import BadInput, refuse_above
from verifier.kernel.fields import Ints

MAX_CELLS = 50_000
MAX_POINTS = 2_000  # Lean's time and memory grow with the square of a row's length
_NATURAL = re.compile(r"0|[1-9][0-9]{0,8}")


def mask(members: Ints) -> int:
    """The number that has a bit for each of these rows."""
    return sum(1 << h for h in members.tolist())


class LeanTable:
    """A class that has been written into a project. Rows and points keep their order.

    Labels that are all natural numbers stay as they are, and others are numbered. Label y of the
    table is `numbers[y]` in Lean, and `rows` is the table in those numbers.
    """

    def __init__(self, project: Project, table: Table, undefined: str | None = None) -> None:
        if table.gaps is not None or undefined in table.labels:
            raise BadInput("a partial class has no Lean form")
        self.project, self.table = project, table
        self.height, self.width = table.cells.shape
        size = f"a class of {self.height:,} hypotheses × {self.width:,} points"
        refuse_above(MAX_CELLS, table.cells.size, "cells in Lean", f"{size} is too large")
        refuse_above(MAX_POINTS, self.width, "points in Lean", f"{size} is too large")
        project.spend(30 * table.cells.size, size)
        self.numbers = _numbers(table)
        self.rows: Ints = np.array(self.numbers)[table.cells]
        self.points = f"Fin {self.width}"  # the type of a point
        project.names |= {
            "point": dict(enumerate(table.points)),
            "label": dict(zip(self.numbers, table.labels, strict=True)),
            "row": dict(enumerate(table.hypotheses)),
        }
        project.imports(["Learning.Tables"])
        project.define(
            "The table: a row for each hypothesis, with its label at each point.",
            "noncomputable def rows : List (List Nat)",
            literal(self.rows),
        )
        project.define(
            "The class.", f"def H : Class ({self.points}) Nat", f"ofRows {self.width} rows"
        )

    @cached_property
    def columns(self) -> list[dict[int, int]]:
        """For each point, the mask of the rows that give it each label."""
        return [
            {y: mask(np.flatnonzero(column == y)) for y in np.unique(column).tolist()}
            for column in self.rows.T
        ]

    @cached_property
    def masks(self) -> str:
        """The name of those masks as a `Masks H`. Lean compares them with every cell."""
        project, count = self.project, sum(map(len, self.columns))
        what = f"a table of {self.height:,} hypotheses, with {count:,} labels over all its points,"
        project.spend(2 * count * self.height, what, at_once=2 * count * self.height)
        project.imports(checkers=["Learning.Finite.Masks"])
        listed = [list(column) for column in self.columns]
        masks = [list(column.values()) for column in self.columns]
        labels = project.datum("labels", "List (List Nat)", literal(listed))
        columns = project.datum("columns", "List (List Nat)", literal(masks))
        arguments = f"{self.width} {self.height} rows {labels} {columns}"
        agree = project.lemma(f"Masks.agree {arguments} = true", KERNEL)
        return project.datum("masks", "Masks H", f"Masks.ofRows {arguments} {agree}")

    @cached_property
    def numbering(self) -> str:
        """The name of a proof that no two rows are equal, so that each has its own `rowNumber`."""
        project, steps = self.project, 4 * self.height * sum(map(len, self.columns))
        project.spend(steps, f"a comparison of {self.height:,} rows", at_once=steps)
        project.imports(checkers=["Learning.Finite.Samples"])
        return project.lemma(
            f"{self.masks}.Numbers (rowNumber {self.width} rows)",
            f"{self.masks}.numbers_rowNumber rfl (List.finRange {self.width}) {KERNEL}",
        )


def _numbers(table: Table) -> list[int]:
    """A number for each label: its own, if every label that occurs is a natural number."""
    occurring = {table.labels[cell] for cell in np.unique(table.cells)}
    if not all(map(_NATURAL.fullmatch, occurring)):
        return list(range(len(table.labels)))
    spare = count(max(map(int, occurring)) + 1)
    return [int(label) if label in occurring else next(spare) for label in table.labels]
