"""Section 2.2: ranges, identifiers, and the finite step of each proof of closedness."""

from functools import reduce
from math import prod
from operator import and_

import numpy as np

from verifier.claims import Param, claim
from verifier.classes.table import Table, first_occurrences
from verifier.classes.version_spaces import as_mask
from verifier.kernel.exact import Interval
from verifier.kernel.fields import Ints
from verifier.kernel.question import at_least
from verifier.kernel.run import Run
from verifier.paper import constructions
from verifier.paper.constructions import CLASS, DOLLAR
from verifier.quantities.identifiers import LeastIdentifier

_DEFAULT = "poisoned:n=1+incidence:q=2,background=true"
_MAX_GLUED = 300, 2_000  # hypotheses and points of a union whose gluings are all tried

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


def gluings_are_members(table: Table) -> bool:
    """Whether each function is in the class that fits it on each component and each two points.

    A function is given by a mask for each point: the hypotheses that agree with it there.
    """
    functions = [set[int]()]  # those that fit the class on the components so far
    for part in table.parts:
        block = table.cells[:, part.points]
        pieces = [set(map(as_mask, (block == row).T)) for row in block[first_occurrences(block)]]
        functions = [
            function | piece
            for function in functions
            for piece in pieces
            if all(here & there for here in function for there in piece)
        ]
    return all(reduce(and_, function) for function in functions)


def ranges_stay(table: Table) -> bool:
    """Whether each point takes as many labels as in its component alone, and $."""
    alone = []
    for part in table.parts:
        cells = part.component.cells
        alone += range_sizes(np.vstack([cells, np.full(cells.shape[1], DOLLAR)]))
    return alone == range_sizes(table.cells)


def _check_closed(run: Run, table: Table) -> None:
    """The two facts that pass to an infinite union: neither speaks of the number of components."""
    run.asserts(
        "joining the other components adds only $ to the range of each point",
        run.compute("ranges alone", ranges_stay, table),
        id="finite-range",
    )
    has_background = len(table.cells) > table.parts[-1].hypotheses.stop
    is_small = (np.array(table.cells.shape) <= _MAX_GLUED).all()
    if is_small and not has_background and not run.compute("gluings", gluings_are_members, table):
        run.qualify("of the ranges only: a function that fits this union locally is not in it")
        return
    if not (is_small and has_background):
        run.qualify("the step of Lemma 2.5 is run only on a small union with the all-$ hypothesis")
        return
    run.asserts(
        "every function that agrees with some hypothesis on each component, and with some on each "
        "two points, is in the class",
        run.compute("gluings", gluings_are_members, table),
        id="closed",
    )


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
        return
    _check_closed(run, table)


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
    """A union with $ keeps its ranges, and holds each function that fits it locally.

    The components are the constructions that + joins, and each hypothesis gives $ outside its own.
    That is false of unions of the tree class or the tripartite class, which keep other labels.

    Where it is true, the finite steps of the paper's proofs are run. Joining adds only $ to a
    point's range, which gives pointwise finite range. And a function is in the class if it agrees
    with some hypothesis on each component and on each two points, which gives closedness by Lemma
    2.5. Every such function is tried, on a union with the all-$ hypothesis of up to 300 hypotheses
    and 2,000 points. Of a single component, or a class from a file, these steps say nothing.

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
