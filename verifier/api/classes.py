"""Any class, back in Python as rows with names."""

from typing import Any

from verifier.readers import classes
from verifier.render.class_table import ClassTable


def class_table(class_: Any, /, *, header: bool | None = None, sets: bool = False) -> ClassTable:
    """A construction, a file or any other form of a class, as rows with names.

    >>> table = class_table("thresholds:points=2")
    >>> table, table.points, table.hypotheses
    ([[1, 1], [0, 1], [0, 0]], ['x0', 'x1'], ['h0', 'h1', 'h2'])
    """
    return ClassTable.of(classes.read(class_, {"header": header, "sets": sets}))
