"""Censuses of all classes of a shape, and hunts for the smallest counterexample among them."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache, partial
from itertools import product
from string import ascii_lowercase, digits
from typing import Any

import numpy as np

from verifier.classes import census as kernel
from verifier.classes.census import Shape
from verifier.classes.conjecture import Conjecture
from verifier.classes.constructions import CLASS
from verifier.classes.table import Table
from verifier.commands.survey import NAMES, OPTIONS, Row, Survey, decoded
from verifier.kernel.claim import TEXT, Param, claim, some_of, whole
from verifier.kernel.errors import BadInput
from verifier.kernel.exact import Interval
from verifier.kernel.fields import Ints, Json
from verifier.kernel.run import Run, Span

MAX_LISTED = 2_000_000  # classes that a claim holds in memory
POINTS, HYPOTHESES = whole(1, kernel.MAX_POINTS), whole(1, kernel.MAX_HYPOTHESES)
LABELS = Param("labels", whole(1, kernel.MAX_LABELS), "at most so many labels at each point")


def classes(
    run: Run, points: int, labels: int | None = None, hypotheses: int | None = None
) -> Sequence[Ints]:
    """One table for each class with exactly these points and hypotheses, proved complete."""
    shapes = kernel.shapes(points, labels, hypotheses)
    if sum(v.labelled // v.order for v in map(kernel.view, shapes)) > MAX_LISTED:
        raise BadInput(f"this census has over {MAX_LISTED:,} classes, too many to run a claim on")
    return [table for part in run.map("classes", kernel.whole, shapes) for table in part]


def _part(
    survey: Survey, last: Callable[[Row], bool] | None, shapes: list[Shape], run: Run, span: Span
) -> dict[str, Json]:
    """The values on a shard's classes, up to the first on which `last` is true."""
    tables, labelled = kernel.tables(kernel.shard(shapes, span))
    rows = []
    for row in survey.rows(run, tables):
        rows.append(row)
        if last and last(row):
            break
    letters = np.array([*digits, *ascii_lowercase, " "])
    spaced = np.pad(tables[: len(rows)], [(0, 0), (0, 0), (0, 1)], constant_values=-1)
    width = spaced.shape[1] * spaced.shape[2]
    texts = letters[spaced].reshape(-1, width)[:, :-1].copy().view(f"U{width - 1}")
    return {"tables": texts.ravel().tolist(), "rows": rows, "labelled": labelled}


def _sweep(
    run: Run, name: str, shapes: list[Shape], work: Callable[..., dict[str, Json]]
) -> Iterator[tuple[str, Row]]:
    """Each class as words, with its values. A shape ends only once it is proved complete."""
    labelled, cuts = Counter[Shape](), partial(kernel.cuts, shapes)
    for span, part in run.cases(name, partial(work, shapes), kernel.extent(shapes), cuts):
        shape, _, stop = kernel.shard(shapes, span)
        labelled[shape] += part["labelled"]
        if not stop:
            kernel.require_complete(shape, labelled[shape])
        yield from zip(part["tables"], map(tuple, part["rows"]), strict=True)


def _rank(row: Row) -> list[tuple[int, Any]]:
    values = map(decoded, row)
    return [
        (1, str(v)) if isinstance(v, Interval) else (2, 0) if v is None else (0, v) for v in values
    ]


@claim(
    "census",
    Param("points", POINTS, "exactly so many points", required=True),
    LABELS,
    Param("hypotheses", HYPOTHESES, "exactly so many hypotheses"),
    Param("compute", some_of(*NAMES), "the quantities to tabulate", ("hypotheses",)),
    *OPTIONS,
    expected="solved",
    methods=("sat", "ilp"),
)
def census(
    run: Run,
    points: int,
    labels: int | None,
    hypotheses: int | None,
    compute: tuple[str, ...],
    **options: Any,
) -> None:
    """Every class of a shape, and the joint distribution of some quantities on them.

    Two classes are the same if permuting the points, and the labels of each point, turns one into
    the other. Constant and repeated columns count. Labels or hypotheses may be left out.
    """
    shapes, survey = kernel.shapes(points, labels, hypotheses), Survey.of(run, compute, **options)
    for shape in shapes:
        kernel.view(shape)
    counts, complete = Counter[Row](), False
    try:
        counts.update(
            row for _, row in _sweep(run, "classes", shapes, partial(_part, survey, None))
        )
        complete = True
    finally:
        run.report(
            classes=Interval(counts.total(), counts.total() if complete else None),
            distribution=[
                {**dict(zip(compute, map(decoded, row), strict=True)), "classes": counts[row]}
                for row in sorted(counts, key=_rank)
            ],
        )
    if unsettled := sum(count for row, count in counts.items() if _is_open(row)):
        run.asserts(f"The values are exact on the last {unsettled:,} classes", None)


def _is_open(row: Row) -> bool:
    return any(isinstance(decoded(value), Interval) for value in row)


@cache
def _parsed(conjecture: str) -> Conjecture:
    return Conjecture(conjecture, NAMES)


@lru_cache(maxsize=4096)  # few rows are distinct
def _outcome(conjecture: str, row: Row) -> str:
    if None in row:
        return "skipped"
    if _is_open(row):
        return "undecided"
    parsed = _parsed(conjecture)
    values: dict[str, Any] = dict(zip(parsed.names, map(decoded, row), strict=True))
    return {True: "true", False: "false", None: "skipped"}[parsed.holds(values)]


def _refutes(conjecture: str, row: Row) -> bool:
    return _outcome(conjecture, row) == "false"


@claim(
    "hunt",
    Param("conjecture", TEXT, "such as 'local == any'", required=True, positional=True),
    Param("points", POINTS, "at most so many points"),
    Param("hypotheses", HYPOTHESES, "at most so many hypotheses"),
    LABELS,
    Param("class_", CLASS, "try this one class instead"),
    *OPTIONS,
    methods=("sat", "ilp"),
)
def hunt(
    run: Run,
    conjecture: str,
    points: int | None,
    hypotheses: int | None,
    labels: int | None,
    class_: Table | None,
    **options: Any,
) -> None:
    """The smallest counterexample to a conjecture: fewest hypotheses, then fewest points.

    Write it as a Python condition, such as `ds <= graph and not hard > points`, whose variables are
    a class's quantities and size. Classes that leave it undefined are passed over, and counted.
    """
    survey = Survey.of(run, _parsed(conjecture).names, **options)
    if class_ is not None:
        if points or hypotheses or labels:
            raise BadInput("give either a class, or points and hypotheses")
        _try(run, conjecture, replace(survey, proofs=True), class_.codes)
        return
    if not (points and hypotheses):
        raise BadInput("hunt needs points and hypotheses: the most of each that a class may have")
    seen, work = Counter[str](), partial(_part, survey, partial(_refutes, conjecture))
    statement = f"{conjecture} on every class of at most {Shape(hypotheses, points, 0)}"
    statement += f" and {labels} labels" if labels else ""
    try:
        for n, p in product(range(1, hypotheses + 1), range(1, points + 1)):
            shapes = kernel.shapes(p, labels, n)
            try:
                [*map(kernel.view, shapes)]
            except BadInput as limit:
                run.asserts(statement, None)
                run.note(f"The hunt ends here: {limit}.")
                return
            for words, row in _sweep(run, f"{n}x{p}", shapes, work) if shapes else ():
                seen[outcome := _outcome(conjecture, row)] += 1
                if outcome == "false":
                    table = [[int(letter, 36) for letter in word] for word in words.split()]
                    _found(run, survey, table, row)
                    run.asserts(statement, None if seen["undecided"] else False)
                    run.asserts("No counterexample is smaller", None if seen["undecided"] else True)
                    return
        if seen["skipped"] == seen.total():
            raise BadInput(f"the conjecture is undefined on all {seen.total():,} classes")
        run.asserts(
            f"{statement} where it is defined" if seen["skipped"] else statement,
            None if seen["undecided"] else True,
        )
    finally:
        run.report(classes=seen.total(), skipped=seen["skipped"], undecided=seen["undecided"])


def _try(run: Run, conjecture: str, survey: Survey, codes: Ints) -> None:
    (row,) = survey.rows(run, codes[None])
    if (outcome := _outcome(conjecture, row)) == "skipped":
        raise BadInput("the conjecture is undefined on this class")
    _found(run, survey, codes.tolist(), row)
    run.asserts(f"{conjecture} on this class", {"true": True, "false": False}.get(outcome))


def _found(run: Run, survey: Survey, table: list[list[int]], row: Row) -> None:
    run.report(hypotheses=len(table), points=len(table[0]), table=table)
    run.report(**dict(zip(survey.names, map(decoded, row), strict=True)))
