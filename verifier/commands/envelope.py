"""`verify envelope`: the simplest class that holds a user's own, and learns it properly."""

from typing import Any

from verifier.classes.table import Table
from verifier.kernel.claim import Param, claim, fraction, whole
from verifier.kernel.exact import Number
from verifier.kernel.question import at_least
from verifier.kernel.run import Run
from verifier.learners.asking import THE_CLASS, is_below
from verifier.learners.least_envelope import least_envelope
from verifier.learners.models import MODEL, Model


@claim(
    "envelope",
    THE_CLASS,
    *MODEL,
    Param("error", fraction(lambda x: x >= 0, "at least 0"), "the error that is allowed"),
    Param("below", whole(0, 64), "is there an envelope of a lower DS dimension than this?"),
    expected="solved",
    example="hexagon --n 2 --distinct",
)
def envelope(
    run: Run, class_: Table, error: Number | None, below: int | None, **given: Any
) -> None:
    """The least DS dimension of a proper envelope.

    An envelope is a class that contains this one, with a learner that outputs only its members.
    With the targets of this class, that learner's error must be at most `error`. By default that
    is the least error of any learner. A new member may use labels that no other member has. The
    error models are those of `verify search`.
    """
    model = Model(**given)
    run.report(ds=at_least(0))
    run.note(f"Model: {model}.")
    least, ds = least_envelope(run, class_, model, error, below)
    run.report(ds=ds & at_least(0), error=least if error is None else error)
    is_learnable = error is None or least.at_most(error)
    if not is_learnable:
        run.asserts(f"some learner errs at most {error}", is_learnable, id="learnable")
    if is_learnable is False:
        run.report(ds=None)
        run.note("No envelope errs so little, so there is no least dimension.")
    if ds.upper_witness is not None:
        run.report(table=_rows(class_, ds.upper_witness.cells.tolist()))
    run.show(ds)
    if below is not None:
        statement = f"some envelope has a DS dimension below {below}"
        run.asserts(statement, is_learnable and is_below(ds, below), id="below")


def _rows(table: Table, cells: list[list[int]]) -> list[list[str]]:
    """The members by their labels. The k-th new member's own label is ?k, if no label begins so."""
    mark = "?" * (1 + max(len(label) - len(label.lstrip("?")) for label in table.labels))
    labels = [*table.labels, *(f"{mark}{k + 1}" for k in range(len(cells)))]
    return [[labels[y] for y in row] for row in cells]
