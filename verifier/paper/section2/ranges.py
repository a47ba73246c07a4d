"""Section 2.2: ranges, identifiers, and the finite step of each proof of closedness."""

from dataclasses import replace
from math import prod

import numpy as np

from verifier.classes import constructions
from verifier.classes.constructions import CLASS, DOLLAR, OWN, Component
from verifier.classes.table import Table
from verifier.kernel.claim import Param, claim
from verifier.kernel.exact import Interval
from verifier.kernel.fields import Ints
from verifier.kernel.question import at_least
from verifier.kernel.run import Run
from verifier.paper.steps import Steps
from verifier.quantities.identifiers import LeastIdentifier

_DEFAULT = "poisoned:n=1+incidence:q=2,background=true"


def _ranges(cells: Ints) -> Ints:
    counts: Ints = 1 + (np.diff(np.sort(cells, axis=0), axis=0) > 0).sum(axis=0)
    return counts


def _joined(table: Table) -> tuple[Steps, bool]:
    """The steps on the union with $, and whether the class's own definition joins in that way."""
    if table.construction:
        parts = constructions.components_of(table.construction)[0]
    else:
        parts = [Component(OWN + table.cells, table.labels, table.points, table.hypotheses)]
    by_dollar = all(np.all(part.outside == DOLLAR) for part in parts)
    parts = [replace(part, outside=DOLLAR) for part in parts]
    if len(parts) == 1:
        parts.append(constructions.cantor(2))
    union, steps = constructions.join(parts, background=True), Steps()
    blocks = np.split(union.cells, np.cumsum([len(part.points) for part in parts[:-1]]), axis=1)
    active = np.sum([(block != DOLLAR).any(axis=1) for block in blocks], axis=0)
    joined = f"in the union of {len(parts)} components with $,"
    steps.check(
        f"{joined} no hypothesis is active on two",
        active.max() <= 1,
        union.hypotheses[active.argmax()],
    )
    for number, (part, block) in enumerate(zip(parts, blocks, strict=True), 1):
        steps.check(
            f"{joined} each point takes its own component's labels and $, and no other",
            (_ranges(block) == _ranges(part.cells) + 1).all(),
            f"component {number}",
        )
    return steps, by_dollar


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
    """Joining components with $ keeps each hypothesis within its own.

    The components of the class are joined with $ and the all-$ hypothesis; a single component is
    joined to a Cantor block of two points. Then no hypothesis gives labels other than $ on two
    components, which is the finite step of each proof of closedness, and a point gains no label
    but $. The values are those of the class as given: the number of labels at each point, and
    the size of a least identifier, a set of points on which all hypotheses differ.
    """
    table = class_ or constructions.build(_DEFAULT)
    run.resolve(class_=table)
    run.report(identifier=Interval(), min_range=Interval(), max_range=Interval())
    counts = run.compute("ranges", _ranges, table.cells).tolist()
    run.report(min_range=min(counts), max_range=max(counts), labels_per_point=counts)
    steps, by_dollar = run.compute("union", _joined, table)
    steps.record(run)
    if not by_dollar:
        run.note("The paper itself extends this class by other labels than $ outside a component.")
    least = run.ask(LeastIdentifier(table.codes), at_least(0))
    run.report(identifier=least)
    statement = "the ranges on an identifier multiply to at least the number of hypotheses"
    if least.upper_witness is None:
        run.asserts(statement, None)
    else:
        most = prod(counts[x] for x in least.upper_witness)
        run.asserts(statement, most >= len(table.hypotheses))
        run.show(identifying_points=[table.points[x] for x in least.upper_witness])
