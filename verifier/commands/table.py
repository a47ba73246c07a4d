"""`verify table`: some quantities along a range of classes."""

from dataclasses import replace
from typing import Any

from verifier.classes.ranges import CLASS_RANGE, ClassRange
from verifier.commands.census import COMPUTE, computed
from verifier.kernel.claim import Param, claim
from verifier.kernel.errors import PastLimit
from verifier.kernel.run import Run
from verifier.surveys.survey import OPTIONS, UNKNOWN, Row, is_open


@claim(
    "table",
    Param("class_", CLASS_RANGE, "the classes", required=True, positional=True),
    replace(COMPUTE, default=None, required=True),
    *OPTIONS,
    expected="solved",
    methods=("sat", "ilp"),
    example="cube:points=1..4 --compute vc,any --n 2",
)
def table(run: Run, class_: ClassRange, compute: tuple[str, ...], **options: Any) -> None:
    """Quantities and least errors along a range of classes, with a row for each.

    Each value is proved as `dim` or `search` would prove it. A class that is past the limits of
    one of them keeps its row, with those values left open.
    """
    survey, rows, open_rows = computed(compute, options), [], 0
    survey.declare(run)
    for value, member in class_.members:
        size = {class_.parameter: value} if class_.parameter else {}
        try:
            row: Row = survey.row(run, member)
        except PastLimit as limit:
            if not size:
                raise
            row = (UNKNOWN,) * len(compute)
            run.note(f"At {class_.parameter} = {value}, {limit}.")
        named = survey.named(row)
        if class_.parameter in named and named[class_.parameter] != value:
            size = {"parameter": value}  # such as the `points` of a construction that has more
        rows.append(size | named)
        open_rows += is_open(row)
    run.report(rows=rows)
    if open_rows:
        run.asserts(f"The values are exact in the last {open_rows:,} rows", None, id="exact")
