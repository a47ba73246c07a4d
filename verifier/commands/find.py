"""`verify find`: a class that meets a condition, or a proof that there is none."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import groupby, product
from typing import Any

import numpy as np

from verifier.classes.logic import Truth
from verifier.classes.table import Table
from verifier.commands.census import LABELS, POINTS
from verifier.kernel.claim import TEXT, Param, claim, one_of, whole
from verifier.kernel.errors import BadInput, PastLimit, Stopped, refuse_above
from verifier.kernel.exact import counted
from verifier.kernel.fields import Json
from verifier.kernel.hints import Hints
from verifier.kernel.run import Run, Span, every, numbers
from verifier.quantities.unknown.existence import BY_INEQUALITIES, Existence, Frame
from verifier.quantities.unknown.formula import MAX_WORDS, Sample, orbit, rotation
from verifier.quantities.unknown.needs import needs_two_labels
from verifier.surveys.listing import Listing, Test, declare_copies, from_words
from verifier.surveys.renamings import Renamings, refuse_if_many
from verifier.surveys.survey import Row
from verifier.surveys.terms import OPTIONS

MAX_ORBITS = 20  # of words, in a census of cyclic classes
_SHARD = 500  # cyclic classes
_TRIED = (
    "Neither a find nor a refutation came from the named classes, from local search, or from "
    "the formula for the quantities that have an encoding."
)
_BY_INEQUALITIES = (
    "No values of the quantities meet both the condition and the known inequalities. "
    "Those rest on the written proofs in docs/trust/."
)

Rows = list[list[int]]


@dataclass(frozen=True, kw_only=True)
class FindHints(Hints):
    test: Test  # how to try the condition on one class
    has_census: bool = False  # a census will follow, so the search need not go on for long
    larger: Rows | None = None  # a class that meets the condition, and is only to be shrunk


class Census:
    """Every class of a frame. Raises BadInput if they are past the limits."""

    def __init__(self, frame: Frame, test: Test, renamings: Renamings) -> None:
        points, labels, hypotheses, cyclic = self._frame = frame
        self._test = test
        if labels is None:
            raise BadInput("neither --labels nor --hypotheses is given")
        if cyclic:  # every labelled class is listed, so none need be renamed
            labels = renamings.labels if test.survey.sensitive else labels
            refuse_above(MAX_ORBITS * points, labels**points, "possible words")
            turn = [rotation(points, labels)]
            words = product(range(labels), repeat=points)
            self._orbits = [orbit(word, turn) for word in words if word == min(orbit(word, turn))]
            refuse_above(MAX_ORBITS, len(self._orbits), "orbits of words")
        else:
            sizes = range(1, min(hypotheses or labels**points, labels**points) + 1)
            nothing = test.survey.only(())
            self._listings = [
                Listing.of(points, min(labels, n), n, nothing, test, False, renamings)
                for n in sizes
            ]
            if test.survey.sensitive:
                refuse_if_many(renamings.count((n, points) for n in sizes))

    def meeting(self, run: Run) -> Iterator[Rows | None]:
        """Classes that meet the condition, if any does, and None for each that may or may not."""
        if self._frame.cyclic:
            count = 1 << len(self._orbits)
            cuts = partial(every, _SHARD, count)
            for _, part in run.cases("cyclic", self._unions, Span((0,), (count,)), cuts):
                yield from part["found"]
            return
        for n, listing in enumerate(self._listings, 1):
            for found in listing.sweep(run, f"{n}x{self._frame.points}"):
                yield None if found is None else from_words(found[0])

    def _unions(self, run: Run, span: Span) -> dict[str, Json]:
        """The same for some unions of orbits. A number has a bit for each orbit."""
        survey, unions = self._test.survey, sorted(map(self._union, numbers(span)), key=len)
        found: list[Rows | None] = []
        for size, alike in groupby(unions, len):
            if 0 < size <= (self._frame.hypotheses or size):
                tables = np.array(list(alike))
                for table, row in zip(
                    tables.tolist(), survey.rows(run, tables, False), strict=True
                ):
                    rows = sorted(table) if survey.own.names else table
                    truth = self._test.truth(survey.on_copy(row, rows))
                    if truth in (Truth.TRUE, Truth.OPEN):
                        found.append(rows if truth is Truth.TRUE else None)
        return {"found": found}

    def _union(self, number: int) -> Sequence[Sample]:
        return [
            word for at, words in enumerate(self._orbits) if (number >> at) & 1 for word in words
        ]


class Finder:
    """`best` is the smallest class so far on which checked values make the condition true."""

    def __init__(self, run: Run, test: Test, frame: Frame, effort: int) -> None:
        self.run, self.test, self.frame, self.effort = run, test, frame, effort
        self.renamings = Renamings.within(run.arguments["labels"], frame.hypotheses)
        self.best: tuple[Rows, Row] | None = None

    def exists(self) -> bool | None:
        try:
            census, obstacle = Census(self.frame, self.test, self.renamings), ""
        except BadInput as limit:
            census, obstacle = None, str(limit)
        if self._ask(self.frame, has_census=census is not None) is False:
            return False
        if self.best is None and census is not None:
            try:
                if self._has_none(census):
                    return False
            except PastLimit as limit:
                obstacle = str(limit)
        if self.best is None:
            self.run.note(_TRIED)
            if obstacle:
                self.run.note(f"No census can settle it: {obstacle}.")
            return None
        self._shrink(self.best[0])
        return True

    def _ask(
        self, frame: Frame, has_census: bool = False, larger: Rows | None = None
    ) -> bool | None:
        """False if the frame has no such class. A candidate is measured."""
        question = Existence(self.test.condition, frame)
        hints = FindHints(test=self.test, effort=self.effort, has_census=has_census, larger=larger)
        answer = self.run.ask(question, hints=hints)
        if answer.truth is False:
            if answer.upper_witness == BY_INEQUALITIES and larger is None:
                self.run.note(_BY_INEQUALITIES)
            return False
        if answer.lower_witness is not None:
            self._measure(answer.lower_witness)
        return None

    def _measure(self, table: Table) -> None:
        rows = np.array(table.labels, dtype=int)[table.cells].tolist()
        row = self.test.survey.row(self.run, table)
        if self.test.truth(row) is Truth.TRUE:
            self.best = rows, row
        elif self.best is None:
            self.run.note("The candidate below is no find: its values have not been settled.")
            self.run.show(candidate=rows)

    def _has_none(self, census: Census) -> bool:
        """Whether the condition is settled, and not true, on every class. Stops at a candidate."""
        unsettled = 0
        with suppress(Stopped):
            for rows in census.meeting(self.run):
                if rows is not None:
                    self._measure(Table.of(rows))
                    return False
                unsettled += 1
            if not unsettled:
                self.run.note("A census has tried every class up to renaming.")
                declare_copies(self.run, self.test.survey, self.renamings)
                return True
            self.run.note(f"A census left the condition open on {unsettled:,} classes.")
        return False

    def _shrink(self, rows: Rows) -> None:
        if len(rows) > 1:
            self._ask(self.frame._replace(hypotheses=len(rows) - 1), larger=rows)


def _described(points: int, labels: int | None, hypotheses: int | None, cyclic: bool) -> str:
    limits = (labels, "label", "labels"), (hypotheses, "hypothesis", "hypotheses")
    most = [counted(limit, noun, plural) for limit, noun, plural in limits if limit]
    return (
        f"Some {'cyclic ' * cyclic}class on {counted(points, 'point')}"
        f"{', with at most ' + ' and '.join(most) + ',' if most else ''}"
    )


@claim(
    "find",
    Param("condition", TEXT, "such as 'vc <= 2 and rtd >= 3'", required=True, positional=True),
    Param("points", POINTS, "exactly so many points", required=True),
    LABELS,
    Param("hypotheses", whole(1, MAX_WORDS), "at most so many hypotheses"),
    Param("symmetry", one_of("cyclic"), "only classes that hold every rotation of each member"),
    *OPTIONS,
    Param("effort", whole(1, 1_000_000), "try so many times as hard before giving up"),
    example='"rtd > vc" --points 5',
)
def find(
    run: Run,
    condition: str,
    points: int,
    labels: int | None,
    hypotheses: int | None,
    symmetry: str | None,
    effort: int | None,
    **options: Any,
) -> None:
    """A class that meets a condition, or a proof that there is none.

    The condition is written as for `hunt`. A class meets it if it is true there, and so not if it
    needs a value that the class does not have. The verdict is `holds` with such a class, which
    need not be the smallest, and `refuted` if there is none.
    """
    test, cyclic = Test.of(condition, options), symmetry is not None
    test.survey.declare(run)
    if cyclic:
        run.qualify("among cyclic classes only")
    # A class has no more labels at a point than it has hypotheses.
    ceilings = [labels, hypotheses, 2 if needs_two_labels(test.condition, points) else None]
    frame = Frame(points, min(filter(None, ceilings), default=None), hypotheses, cyclic)
    finder = Finder(run, test, frame, effort or 1)
    words = f"{_described(points, labels, hypotheses, cyclic)} has {condition}"
    run.asserts(words, finder.exists(), id="exists")
    if finder.best is not None:
        rows, row = finder.best
        run.report(hypotheses=len(rows), points=points)
        run.report(**test.survey.named(row) | {"table": rows})
