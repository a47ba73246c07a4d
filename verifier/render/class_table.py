"""A class as Python users get it."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from verifier.classes.table import Table
from verifier.kernel.bits import Marks
from verifier.kernel.run import Run

_WHOLE = re.compile(r"0|-?[1-9][0-9]{0,17}")


class ClassTable(list[list[Any]]):
    """A class as a list of rows, with the names of its `points` and `hypotheses`.

    The labels are integers if they all are, and texts otherwise. Any function that takes a class
    takes this, with its names. `gaps` marks the undefined cells of a partial construction.
    """

    def __init__(
        self,
        rows: Iterable[list[Any]],
        points: Iterable[str],
        hypotheses: Iterable[str],
        gaps: Marks | None = None,
    ) -> None:
        super().__init__(rows)
        self.points, self.hypotheses = list(points), list(hypotheses)
        self.gaps = gaps

    @classmethod
    def of(cls, table: Table) -> "ClassTable":
        used = np.flatnonzero(np.bincount(table.cells.ravel())).tolist()
        labels = np.array(table.labels, dtype=object)
        if all(_WHOLE.fullmatch(labels[y]) for y in used):
            labels[used] = [int(labels[y]) for y in used]
        return cls(labels[table.cells].tolist(), table.points, table.hypotheses, table.gaps)

    def to_numpy(self) -> Any:
        """An array with a row for each hypothesis."""
        return np.array(self)

    def to_frame(self) -> Any:
        """A pandas data frame, whose index names the hypotheses and whose columns are points."""
        import pandas  # type: ignore[import-untyped]

        index = pandas.Index(self.hypotheses, name="hypothesis")
        return pandas.DataFrame(list(self), index=index, columns=self.points)


def found_class(run: Run) -> Table | None:
    """The class that a run gives as its value `table`, under the user's names if it has some."""
    rows, given = run.values.get("table"), run.arguments.get("class_")
    if not isinstance(rows, list) or not rows:
        return None
    table = Table.of(rows)
    points = given.points if isinstance(given, Table) else [f"x{x}" for x in table.points]
    return replace(table, points=tuple(points), hypotheses=tuple(f"h{h}" for h in table.hypotheses))
