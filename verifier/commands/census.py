"""`verify census`: every class of a shape."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from verifier.classes import census as kernel
from verifier.kernel.claim import Param, claim, names_like, whole
from verifier.kernel.errors import BadInput
from verifier.kernel.exact import Interval, counted
from verifier.kernel.fields import Ints
from verifier.kernel.run import Run
from verifier.surveys import terms
from verifier.surveys.listing import WHERE, Listing, declare_copies, restricted, with_where
from verifier.surveys.renamings import Renamings
from verifier.surveys.survey import Row, decoded, is_open
from verifier.surveys.terms import NAMES, OPTIONS, PROOFS

MAX_LISTED = 2_000_000  # classes that a claim holds in memory
POINTS, HYPOTHESES = whole(1, kernel.MAX_POINTS), whole(1, kernel.MAX_HYPOTHESES)
LABELS = Param("labels", whole(1, kernel.MAX_LABELS), "at most so many labels at each point")
COMPUTE = Param(
    "compute", names_like(*NAMES), "the terms to tabulate, such as vc or any(n=3)", ("hypotheses",)
)


def classes(
    run: Run, points: int, labels: int | None = None, hypotheses: int | None = None
) -> Sequence[Ints]:
    """One table for each class with exactly these points and hypotheses, proved complete."""
    shapes = kernel.shapes(points, labels, hypotheses)
    if sum(v.labelled // v.order for v in map(kernel.view, shapes)) > MAX_LISTED:
        raise BadInput(f"this census has over {MAX_LISTED:,} classes, too many to run a claim on")
    return [table for part in run.map("classes", kernel.whole, shapes) for table in part]


def _rank(row: Row) -> list[tuple[int, Any]]:
    """Numbers come first, then bounds, and last what is undefined."""
    ranks: list[tuple[int, Any]] = []
    for value in map(decoded, row):
        if value is None:
            ranks.append((2, 0))
        else:
            ranks.append((1, str(value)) if isinstance(value, Interval) else (0, value))
    return ranks


@claim(
    "census",
    Param("points", POINTS, "exactly so many points", required=True),
    LABELS,
    Param("hypotheses", HYPOTHESES, "exactly so many hypotheses"),
    COMPUTE,
    WHERE,
    *OPTIONS,
    PROOFS,
    expected="solved",
    methods=("sat", "ilp"),
    example="--points 3 --labels 2 --compute vc",
)
def census(
    run: Run,
    points: int,
    labels: int | None,
    hypotheses: int | None,
    compute: tuple[str, ...],
    where: str | None,
    proofs: bool,
    **options: Any,
) -> None:
    """Every class of one size, and how many of them have each value of some quantities.

    Two classes are the same if permuting the points, and the labels of each point, turns one into
    the other. A class may have constant or repeated columns. Give --points, and at least one of
    --labels and --hypotheses.
    """
    survey, test = restricted(terms.listed(compute, options["define"]), where, options)
    renamings = Renamings.within(labels, hypotheses)
    listing = Listing.of(points, labels, hypotheses, survey, test, proofs, renamings)
    listing = replace(listing, counted=True)
    with_where(survey, test).declare(run)
    run.show(with_where(survey, test))
    declare_copies(run, with_where(survey, test), renamings)
    counts, unplaced, complete = Counter[Row](), 0, False
    try:
        for found in listing.sweep(run, "classes"):
            if found is None:
                unplaced += 1
            else:
                counts[found[1]] += 1
        complete = True
    finally:
        run.report(
            classes=Interval(counts.total(), counts.total() + unplaced if complete else None),
            distribution=[
                dict(zip(compute, map(decoded, row), strict=True), classes=counts[row])
                for row in sorted(counts, key=_rank)
            ],
        )
    if unsettled := sum(count for row, count in counts.items() if is_open(row)):
        words = f"The exact values on {counted(unsettled, 'class', 'classes')}"
        run.asserts(words, None, id="exact")
