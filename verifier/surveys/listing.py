"""The classes that a census or a hunt visits: all of some shapes, or those that meet a condition.

docs/trust/census.md proves that none is missed.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial
from itertools import pairwise
from string import ascii_lowercase, digits
from typing import Any

import numpy as np

from verifier.classes import census, logic
from verifier.classes.census import Choice, Shape
from verifier.classes.logic import HYPOTHESES, POINTS, Condition, Term, Truth
from verifier.kernel.claim import TEXT, Param
from verifier.kernel.errors import BadInput, refuse_above
from verifier.kernel.exact import Interval
from verifier.kernel.fields import Ints, Json
from verifier.kernel.run import Keeping, Plan, Run, Span, Stocked, unkept
from verifier.quantities.catalogue import QUANTITIES
from verifier.surveys import terms as meaning
from verifier.surveys.renamings import Copy, Renamings, as_copy, refuse_if_many
from verifier.surveys.survey import Row, Survey

WHERE = Param("where", TEXT, "only the classes that meet this condition, such as 'vc == 2'")
MAX_GROWN = 3_000_000  # classes of one shape that a condition has not ruled out
_BEYOND = 1 << 62  # above any quantity of a class that a census can hold
_STEMS = 256  # classes that are grown at once
_WORST_FIRST = (Truth.FALSE, Truth.OPEN, Truth.UNDEFINED, Truth.TRUE)  # for a conjecture


@dataclass(frozen=True)
class Test:
    """A condition with the survey of its terms."""

    condition: Condition
    survey: Survey
    _truths: dict[Row, Truth] = field(default_factory=dict)  # few rows are distinct

    @classmethod
    def of(cls, text: str, options: Mapping[str, Any]) -> "Test":
        parsed = meaning.condition(text, options["define"])
        return cls(parsed.condition, Survey.of(parsed.terms, options))

    def truth(self, row: Row) -> Truth:
        if row not in self._truths:
            self._truths[row] = logic.truth(self.condition, self.survey.values(row))
        return self._truths[row]


def restricted(
    terms: Sequence[Term],
    where: str | None,
    options: Mapping[str, Any],
    parameters: Sequence[str] = (),
) -> tuple[Survey, Test | None]:
    """The survey of some terms, and the test of `where`, under the same options."""
    if where is None:
        return Survey.of(terms, options), None
    parsed = meaning.condition(where, options["define"], parameters)
    both = Survey.of([*terms, *parsed.terms], options)
    return both.only(terms), Test(parsed.condition, both.only(parsed.terms))


def with_where(survey: Survey, where: Test | None) -> Survey:
    return survey.joined(where.survey) if where else survey


@dataclass(frozen=True)
class Growth:
    """Classes on so many points and labels, grown a word at a time while they may meet `where`.

    Adding a word never lowers a monotone quantity. So if the condition is false for all values
    from those of a class upwards, then neither that class nor any that holds it meets it.
    """

    points: int
    labels: int
    key: str  # tells this condition, with its options, from any other
    where: Test = field(compare=False)

    @cached_property
    def monotone(self) -> Survey:
        """The quantities that never fall. One whose argument varies with the class might."""
        survey = self.where.survey
        return survey.only(
            term
            for term, given in survey.settings.items()
            if term.name in QUANTITIES and not meaning.varies(given)
            if "members" in QUANTITIES[term.name].monotone and QUANTITIES[term.name].methods.batch
        )

    def rules_out(self, hypotheses: int, row: Row) -> bool:
        """Whether no class meets the condition that holds one of this size, with these values."""
        values: dict[Term, Any] = dict.fromkeys(self.where.survey.terms, Interval())
        values |= {POINTS: self.points, HYPOTHESES: Interval(hypotheses, _BEYOND)}
        for term, value in self.monotone.values(row).items():
            if value is not None and not isinstance(value, Interval):
                values[term] = Interval(value, _BEYOND)
        return logic.truth(self.where.condition, values) is Truth.FALSE

    @property
    def is_useful(self) -> bool:
        """Whether the words' symmetries can be tabulated, and large values rule a class out."""
        count = len(self.monotone.terms)
        large, unknown = (1 << 30,) * count, (None,) * count
        prunes = any(
            self.rules_out(hypotheses, large) and not self.rules_out(hypotheses, unknown)
            for hypotheses in (1, census.MAX_HYPOTHESES)
        )
        return prunes and self.points > 1 and census.words_fit(self.points, self.labels)

    def tables(self, choices: Sequence[Choice], hypotheses: int) -> Ints:
        words = census.words(self.points, self.labels).items
        return np.asarray(words[np.array(choices, dtype=int).reshape(-1, hypotheses)])

    def level(self, hypotheses: int, keeping: Keeping = unkept) -> list[Choice]:
        """In order, the canonical choices of so many words of which no beginning is ruled out."""
        levels, name = _levels(self), repr([self.points, self.labels, self.key])
        while (size := len(levels)) <= hypotheses:
            stems, kept = levels[-1], list[Choice]()
            batches = [stems[at : at + _STEMS] for at in range(0, len(stems), _STEMS)]
            for grown in keeping(name, self._grown, batches):
                kept += map(tuple, grown)
                refuse_above(MAX_GROWN, len(kept), f"classes of {size} hypotheses in memory")
            levels.append(kept)
        return levels[hypotheses]

    def _grown(self, stems: Sequence[Choice]) -> list[Choice]:
        """The part of the next level that begins with these stems."""
        choices = census.words(self.points, self.labels).extensions(stems)
        if not choices:
            return []
        hypotheses = len(choices[0])
        rules_out = lru_cache(partial(self.rules_out, hypotheses))
        columns = self.monotone.exhausted(self.tables(choices, hypotheses), endless=False)
        rows = zip(*(columns[term] for term in self.monotone.terms), strict=True)
        return [one for one, row in zip(choices, rows, strict=True) if not rules_out(row)]

    def within(self, span: Span) -> Sequence[Choice]:
        """The part of a level that is in a span."""
        hypotheses, start, stop = census.within_one_shape(span)
        level = self.level(hypotheses)
        return level[bisect_left(level, start) : bisect_left(level, stop) if stop else None]


@lru_cache(maxsize=16)  # each level is made from the one before, and serves many shards
def _levels(growth: Growth) -> list[list[Choice]]:
    """The levels that this process has grown so far."""
    return [[()]]


@dataclass(frozen=True)
class _ByLevels(Plan):
    """Each level is grown once for all workers, and is swept before the next is grown."""

    growth: Growth

    def stages(self, rest: Span, keeping: Keeping) -> Iterator[Sequence[Span]]:
        start = rest.start
        for hypotheses in range(rest.start[0], rest.stop[0]):
            inner = self.growth.level(hypotheses, keeping)[census.SHARD :: census.SHARD]
            cuts = [(hypotheses, *choice) for choice in inner]
            ends = [start, *(cut for cut in cuts if start < cut), (hypotheses + 1,)]
            spans = [Stocked(*pair) for pair in pairwise(ends)]
            for span in spans:
                span.cases = self.growth.within(span)
            yield spans
            start = ends[-1]


@dataclass(frozen=True)
class Listing:
    """The classes of some shapes with the same points, and what to measure on each.

    A sensitive function is tried on all the `renamings` of a class. If the classes are to be
    `counted`, the copies of each must agree. Otherwise its worst copy speaks for it.
    """

    shapes: Sequence[Shape]
    survey: Survey
    proofs: bool
    where: Test | None
    growth: Growth | None
    renamings: Renamings
    counted: bool = False

    @classmethod
    def of(
        cls,
        points: int,
        labels: int | None,
        hypotheses: int | None,
        survey: Survey,
        where: Test | None,
        proofs: bool,
        renamings: Renamings,
    ) -> "Listing":
        """Raises BadInput if a shape is past the limits."""
        growth = None
        if where and labels and not proofs:
            key = repr([where.condition, where.survey.settings])
            growth = Growth(points, labels, key, where)
        if labels and growth and growth.is_useful:
            sizes = [hypotheses] if hypotheses else range(1, labels**points + 1)
            refuse_above(census.MAX_HYPOTHESES, max(sizes), "hypotheses in a class")
            shapes = [Shape(n, points, labels) for n in sizes if n <= labels**points]
        else:
            growth, shapes = None, census.shapes(points, labels, hypotheses)
            for shape in shapes:
                census.view(shape)
        if needs_all_copies(survey, where):
            refuse_if_many(renamings.count(shape[:2] for shape in shapes))
        return cls(shapes, survey, proofs, where, growth, renamings)

    def sweep(
        self, run: Run, name: str, last: Test | None = None
    ) -> Iterator[tuple[str, Row] | None]:
        """Each class as words, with its values, and None for each that may or may not meet `where`.

        A shard ends early at a class on which `last` is false, and the caller must end there too.
        """
        labelled, copies, work = Counter[Shape](), 0, partial(self._part, last)
        cuts = _ByLevels(self.growth) if self.growth else partial(census.cuts, self.shapes)
        for span, part in run.cases(name, work, census.extent(self.shapes), cuts):
            copies += part.get("copies", 0)
            refuse_if_many(copies)
            if not self.growth:
                shape, _, stop = census.shard(self.shapes, span)
                labelled[shape] += part["labelled"]
                if not stop:
                    census.require_complete(shape, labelled[shape])
            yield from [None] * part.get("unplaced", 0)
            yield from zip(part["tables"], map(tuple, part["rows"]), strict=True)

    def _tables(self, run: Run, span: Span) -> tuple[Ints, int]:
        if not self.growth:
            return census.tables(census.shard(self.shapes, span))
        run.trusted_search = True
        choices = span.cases if isinstance(span, Stocked) else self.growth.within(span)
        return self.growth.tables(choices, span.start[0]), 0

    def _part(self, last: Test | None, run: Run, span: Span) -> dict[str, Json]:
        tables, labelled = self._tables(run, span)
        part: dict[str, Json] = {"labelled": labelled}
        if self.survey.own.names:
            return part | _Copying(self, last).part(run, tables)
        if self.where:
            truths = list(map(self.where.truth, self.where.survey.rows(run, tables, self.proofs)))
            tables = tables[[at for at, truth in enumerate(truths) if truth is Truth.TRUE]]
            part["unplaced"] = truths.count(Truth.OPEN)
        rows = []
        for row in self.survey.rows(run, tables, self.proofs):
            rows.append(row)
            if last and last.truth(row) is Truth.FALSE:
                break
        return part | {"tables": _as_words(tables[: len(rows)]), "rows": rows}


def needs_all_copies(survey: Survey, where: Test | None) -> bool:
    """Whether a sensitive function will see every class, so that the work is known beforehand."""
    return bool((where.survey if where else survey).sensitive)


def declare_copies(run: Run, survey: Survey, renamings: Renamings) -> None:
    """Have the result of a sweep say which copies of a class the user's functions have seen."""
    if promised := [name for name in survey.functions if name not in survey.sensitive]:
        run.qualify(f"taking {', '.join(promised)} to be invariant")
    if survey.sensitive:
        names, labels = ", ".join(survey.sensitive), f"0 to {renamings.labels - 1}"
        run.note(f"Each class went to {names} under every renaming, with its rows sorted.")
        run.unchecked.append(f"{names} on unsorted rows, or on labels other than {labels}.")


class _Copying:
    """One shard of a listing with users' functions. It reports copies, with sorted rows."""

    def __init__(self, listing: Listing, last: Test | None) -> None:
        self._listing, self._last = listing, last
        self._made = self._unplaced = 0

    def part(self, run: Run, tables: Ints) -> dict[str, Json]:
        listing, meeting = self._listing, list[list[Copy]]()
        if where := listing.where:
            rows = where.survey.rows(run, tables, listing.proofs)
            meeting = [self._meeting(where, *both) for both in zip(tables, rows, strict=True)]
            tables = tables[[at for at, copies in enumerate(meeting) if copies]]
            meeting = [copies for copies in meeting if copies]
        found: list[tuple[Row, Copy]] = []
        for at, row in enumerate(listing.survey.rows(run, tables, listing.proofs)):
            is_chosen = where and where.survey.sensitive
            copies = meeting[at] if is_chosen else self._copies(listing.survey, tables[at])
            found.append(self._speaking(row, copies if listing.survey.sensitive else copies[:1]))
            if self._last and self._last.truth(found[-1][0]) is Truth.FALSE:
                break
        shown = np.array([copy for _, copy in found], dtype=int).reshape(-1, *tables.shape[1:])
        return {
            "tables": _as_words(shown),
            "rows": [row for row, _ in found],
            "unplaced": self._unplaced,
            "copies": self._made,
        }

    def _copies(self, survey: Survey, table: Ints) -> list[Copy]:
        """The copies of a class that a survey has to see."""
        if not survey.sensitive:
            return [as_copy(table)]
        copies = self._listing.renamings.copies(table)
        self._made += len(copies)
        refuse_if_many(self._made)
        return copies

    def _meeting(self, where: Test, table: Ints, row: Row) -> list[Copy]:
        """The copies of a class that meet the condition."""
        by_truth = defaultdict[Truth, list[Copy]](list)
        for copy in self._copies(where.survey, table):
            truth = where.truth(where.survey.on_copy(row, copy))
            by_truth[Truth.FALSE if truth is Truth.UNDEFINED else truth].append(copy)
        if self._listing.counted and len(by_truth) > 1:
            _refuse_to_count("the condition", *(copies[0] for copies in by_truth.values()))
        self._unplaced += Truth.OPEN in by_truth
        return by_truth[Truth.TRUE]

    def _speaking(self, row: Row, copies: Sequence[Copy]) -> tuple[Row, Copy]:
        """The copy that speaks for a class, after its values."""
        survey, last = self._listing.survey, self._last
        first: dict[Row, Copy] = {}
        for copy in copies:
            first.setdefault(survey.on_copy(row, copy), copy)
        if self._listing.counted and len(first) > 1:
            _refuse_to_count(" or ".join(survey.sensitive), *first.values())
        worst = min(first, key=lambda one: _WORST_FIRST.index(last.truth(one)) if last else 0)
        return worst, first[worst]


def _refuse_to_count(what: str, *copies: Copy) -> None:
    one, other = (list(map(list, copy)) for copy in copies[:2])
    raise BadInput(
        f"{what} tells {one} from {other}, which is the same class with its points and labels "
        "renamed. A census counts the two as one, so it cannot take such a function"
    )


def _as_words(tables: Ints) -> list[str]:
    """Each table as its words, with a letter for each label and spaces between."""
    letters = np.array([*digits, *ascii_lowercase, " "])
    spaced = np.pad(tables, [(0, 0), (0, 0), (0, 1)], constant_values=-1)
    width = spaced.shape[1] * spaced.shape[2]
    texts = letters[spaced].reshape(-1, width)[:, :-1].copy().view(f"U{width - 1}")
    return list(texts.ravel().tolist())


def from_words(words: str) -> list[list[int]]:
    return [[int(letter, 36) for letter in word] for word in words.split()]
