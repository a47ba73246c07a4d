"""Section 2.2: ranges, identifiers, and the finite step of each proof of closedness."""

from math import prod

import numpy as np

from verifier.classes import constructions
from verifier.classes.constructions import CLASS, DOLLAR
from verifier.classes.table import Table
from verifier.kernel.claim import Param, claim
from verifier.kernel.exact import Interval
from verifier.kernel.fields import Ints
from verifier.kernel.question import at_least
from verifier.kernel.run import Run
from verifier.quantities.identifiers import LeastIdentifier

_DEFAULT = "poisoned:n=1+incidence:q=2,background=true"

Cell = tuple[int, int]  # a hypothesis and a point


def range_sizes(cells: Ints) -> list[int]:
    """|H(x)| for each point x."""
    changes = np.diff(np.sort(cells, axis=0), axis=0) > 0
    return [1 + count for count in changes.sum(axis=0).tolist()]


def active_outside(table: Table) -> Cell | None:
    """A hypothesis, and a point outside its own component at which it does not give $."""
    stray = table.cells != DOLLAR
    for part in table.parts:
        rows, columns = part.hypotheses, part.points
        stray[rows.start : rows.stop, columns.start : columns.stop] = False
    hypothesis, point = divmod(int(stray.argmax()), len(table.points))
    return (hypothesis, point) if stray[hypothesis, point] else None


def _check_union(run: Run, table: Table) -> None:
    stray = run.compute("union", active_outside, table)
    run.asserts(
        f"in the union of {len(table.parts)} components, each hypothesis gives $ outside its own, "
        "so none is active on two",
        stray is None,
        id="dollar-outside",
    )
    if stray is not None:
        hypothesis, point = stray
        (label,) = table.word(hypothesis, [point])
        run.note(
            f"The hypothesis {table.hypotheses[hypothesis]} gives the label {label} at "
            f"{table.points[point]}, which is outside its component."
        )


@claim(
    "lemma2-range",
    Param("class_", CLASS, f"the class; {_DEFAULT} if left out"),
    paper=("2.4", "2.5", "2.6"),
    methods=("sat",),
    infinitary="Every finite class is closed and has finite range. The passage to a countable "
    "union, Lemma 2.5, and the compactness in Lemma 2.6 are topology, and stay written arguments.",
    example="--class tree:d=2,depth=2",
)
def ranges(run: Run, class_: Table | None) -> None:
    """In a union, each hypothesis gives $ outside its own component.

    The components are the constructions that + joins. The statement is the finite step of the
    paper's proofs that a countable union is closed and has pointwise finite range. It is false of
    unions of the tree class or the tripartite class, whose hypotheses keep other labels outside.
    Of a single component, or a class from a file, it says nothing.

    `labels_per_point` lists how many labels each point takes, from `min_range` to `max_range`.
    An identifier is a set of points on which all hypotheses differ, and `identifier` is the size
    of a smallest. The numbers of labels at its points multiply to at least the size of the class.
    """
    table = class_ or constructions.build(_DEFAULT)
    run.resolve(class_=table)
    run.report(identifier=Interval(), min_range=Interval(), max_range=Interval())
    sizes = run.compute("ranges", range_sizes, table.cells)
    run.report(min_range=min(sizes), max_range=max(sizes), labels_per_point=sizes)
    if len(table.parts) > 1:
        _check_union(run, table)
    else:
        run.qualify("one component, so no union is checked")

    least = run.ask(LeastIdentifier(table.codes), at_least(0))
    run.report(identifier=least)
    enough_words = None
    if least.upper_witness is not None:
        enough_words = prod(sizes[x] for x in least.upper_witness) >= len(table.hypotheses)
        run.show(identifying_points=[table.points[x] for x in least.upper_witness])
    run.asserts(
        "the ranges on an identifier multiply to at least the number of hypotheses",
        enough_words,
        id="identifier-bound",
        argued="counting words",  # it is true of every class, so it tests nothing of this one
    )
