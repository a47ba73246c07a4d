"""Trying a condition on many classes, as cheaply as may be. Nothing here is believed."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import groupby
from typing import Any

import numpy as np

from verifier.classes import logic
from verifier.classes.logic import Condition, Less, Not, Term, Truth
from verifier.classes.table import Table
from verifier.commands.find import find
from verifier.kernel.bounds import Bounds
from verifier.kernel.errors import PastLimit
from verifier.kernel.exact import Interval
from verifier.kernel.hints import Hints
from verifier.kernel.question import Question
from verifier.kernel.run import Part, Run, Shard
from verifier.learners.families import FAMILIES
from verifier.provers.rounds import settle_here
from verifier.quantities.catalogue import QUANTITIES
from verifier.quantities.unknown.formula import Sample
from verifier.surveys.listing import Growth, Test
from verifier.surveys.survey import (
    UNKNOWN,
    Cell,
    Row,
    Survey,
    encoded,
    is_open,
)
from verifier.surveys.terms import ENVELOPE

Words = frozenset[Sample]

MEASUREMENT = 40  # the work of asking the provers, where exhausting a tiny class is 1
_QUICK_ROUNDS = 2  # of each prover. In these, no prover of a least error starts a solver
_TINY = 30  # cells of a table on which the next round is quick too
_FAR = 100.0  # the distance of a comparison that is undefined


class Trial(Run):
    """A run that keeps no evidence, and gives each prover only its first rounds."""

    def __init__(self, rounds: int) -> None:
        super().__init__(find, {})
        self._rounds = rounds

    def settle(self, questions: Mapping[str, Question], bounds: Bounds, hints: Hints) -> None:
        settle_here(questions, bounds, hints, self._rounds)

    def _parts(
        self, name: str, work: Callable[[Shard], Part], shards: Sequence[Shard]
    ) -> Iterator[Part]:
        return map(work, shards)

    def _cases(self, *unused: Any) -> Iterator[Any]:
        raise NotImplementedError("no measurement of one class is a sweep")


class Judge:
    """Remembers the values of each class that it has seen. `work` counts what they have cost."""

    def __init__(self, test: Test) -> None:
        self.test, self.work = test, 0
        self.needed_provers: set[Words] = set()
        self._cells: dict[Words, dict[Term, Cell]] = {}
        self._distances: dict[Row, float] = {}
        self._parts = _parts(test.survey)

    def glance(self, classes: Sequence[Words]) -> None:
        """Note what exhaustion and the user's functions say, which is quicker for many at once."""
        survey = self.test.survey
        self.work += 1 + len(classes)
        new = sorted(dict.fromkeys(words for words in classes if words not in self._cells), key=len)
        for size, group in groupby(new, len):
            alike = list(group)
            tables = np.array([sorted(words) for words in alike])
            self.work += len(alike) * (size * tables.shape[2]) ** 2 // 20_000
            columns = survey.exhausted(tables, endless=False)
            for at, words in enumerate(alike):
                cells: dict[Term, Cell] = dict.fromkeys(survey.terms, UNKNOWN)
                cells |= {term: column[at] for term, column in columns.items()}
                for name in survey.functions:
                    cells[Term(name)] = encoded(survey.own.value(name, tables[at].tolist()))
                self._cells[words] = cells

    def row(self, words: Words) -> Row:
        return tuple(self._cells[words][term] for term in self.test.survey.terms)

    def meets(self, words: Words) -> bool:
        """Solvers are spent only on a class that is tiny, or promising."""
        self.glance([words])
        if self._truth(words) is Truth.OPEN and words not in self.needed_provers:
            self.needed_provers.add(words)
            size = len(words) * len(min(words))
            self._ask_provers(words, _QUICK_ROUNDS + (size <= _TINY), MEASUREMENT)
            if size > _TINY and self._truth(words) is Truth.OPEN and self._is_promising(words):
                self._ask_provers(words, _QUICK_ROUNDS + 1, MEASUREMENT * (size // _TINY) ** 2)
        return self._truth(words) is Truth.TRUE

    def _truth(self, words: Words) -> Truth:
        return self.test.truth(self.row(words))

    def _ask_provers(self, words: Words, rounds: int, cost: int) -> None:
        """One value after another, until the condition is settled."""
        cells, table = self._cells[words], Table.of(sorted(words))
        for part in self._parts:
            if self._truth(words) is Truth.OPEN and is_open(tuple(map(cells.get, part.terms))):
                self.work += cost
                with suppress(PastLimit):
                    cells.update(zip(part.terms, part.row(Trial(rounds), table), strict=True))

    def _is_promising(self, words: Words) -> bool:
        """Whether it meets the condition if the best learners so far are the best there are."""
        values = self.test.survey.values(self.row(words))
        for term, value in values.items():
            if isinstance(value, Interval) and value.upper is not None:
                values[term] = value.upper
        return logic.truth(self.test.condition, values) is Truth.TRUE

    def distance(self, words: Words) -> float:
        """How far a class that has been tried is from meeting the condition."""
        row = self.row(words)
        if row not in self._distances:
            values = self.test.survey.values(row)
            self._distances[row] = _distance(self.test.condition, True, values)
        return self._distances[row]

    def is_hopeless(self, words: Words) -> bool:
        """Whether no class that holds these words meets the condition."""
        self.glance([words])
        growth = Growth(len(min(words)), 0, "", self.test)
        row = tuple(self._cells[words][term] for term in growth.monotone.terms)
        return growth.rules_out(len(words), row)


def _parts(survey: Survey) -> list[Survey]:
    """Each quantity, then each model, then each envelope, as a survey of its own."""
    models: dict[object, list[Term]] = {}
    for term, settings in survey.settings.items():
        if term.name in FAMILIES:
            models.setdefault(tuple(settings.items()), []).append(term)
    quantities = [[term] for term in survey.terms if term.name in QUANTITIES]
    envelopes = [[term] for term in survey.terms if term.name == ENVELOPE]
    return [survey.only(terms) for terms in [*quantities, *models.values(), *envelopes]]


def _distance(condition: Condition, wanted: bool, values: logic.Values) -> float:
    """Each comparison that is not as wanted counts 1, and the gap between its sides."""
    if isinstance(condition, Not):
        return _distance(condition.part, not wanted, values)
    if not isinstance(condition, Less):
        distances = [_distance(part, wanted, values) for part in condition.parts]
        return sum(distances) if wanted else min(distances)
    truth = logic.truth(condition, values)
    if truth is (Truth.TRUE if wanted else Truth.FALSE):
        return 0
    left, right = logic.bounds(condition.left, values), logic.bounds(condition.right, values)
    if left is None or right is None:
        return _FAR
    if left.lower is None or right.lower is None:
        return 1
    gap = max(left.lower - right.lower, right.lower - left.lower)
    return 1 + float(min(gap, 10**9))
