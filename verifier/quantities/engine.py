"""Measuring the quantities of the catalogue on one class."""

from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np

from verifier.classes.table import Table
from verifier.kernel.bounds import Bounds
from verifier.kernel.errors import BadInput, Stopped
from verifier.kernel.fields import Ints, Json
from verifier.kernel.hints import Hints
from verifier.kernel.question import UNKNOWN, Answer, Question, at_least
from verifier.kernel.run import Run
from verifier.quantities.catalogue import INEQUALITIES, QUANTITIES, quantity
from verifier.quantities.record import Measure, is_binary

Prepared = TypeVar("Prepared")


class Found(NamedTuple):
    """A measured quantity. Give it to `run.show`, and its witnesses appear in the user's names."""

    table: Table
    name: str
    answer: Answer
    undefined: str | None = None

    def worded(self) -> Json:
        return QUANTITIES[self.name].methods.witness(self)

    def points(self, points: Iterable[int]) -> list[str]:
        return [self.table.points[x] for x in points]

    def labels(self) -> list[list[str]]:
        """For each point, the user's label for each code."""
        return [[self.table.labels[y] for y in np.unique(column)] for column in self.table.cells.T]

    def hypotheses(self, **lists: Ints | None) -> dict[str, list[str]]:
        """The names of the hypotheses in each of these lists that there is."""
        return {
            key: [self.table.hypotheses[h] for h in members]
            for key, members in lists.items()
            if members is not None
        }

    def words(self, points: Ints, rows: Ints) -> dict[str, Json]:
        """The words of some rows on some points, in order, and a hypothesis for each."""
        ordered = sorted(rows.tolist(), key=lambda h: self.table.word(h, points))
        return {
            "points": self.points(points),
            "words": [self.table.word(h, points) for h in ordered],
            "hypotheses": [self.table.hypotheses[h] for h in ordered],
        }

    def order_and_stuck(self) -> Json:
        """The witnesses of a peeling: an order for the upper bound, and a set for the lower."""
        return self.hypotheses(stuck=self.answer.lower_witness, order=self.answer.upper_witness)


def codes_of(table: Table, undefined: str | None) -> Ints:
    """The table's codes, with −1 in its own gaps, and for the label that means "undefined"."""
    codes = table.codes if table.gaps is None else np.where(table.gaps, -1, table.codes)
    if undefined is None or undefined not in table.labels:
        return codes
    return np.where(table.cells == table.labels.index(undefined), -1, codes)


class Measurement:
    """What is proved so far of one class. `measurement[name]` gives a quantity's bounds.

    Bounds pass along the known inequalities. So to test one of those, take each side from a
    measurement of its own, as `measure` does.
    """

    def __init__(
        self, run: Run, table: Table, undefined: str | None = None, **arguments: Any
    ) -> None:
        self.run = run
        self.codes = codes_of(table, undefined)
        self.wanted: list[str] = []
        self._is_partial = undefined is not None or table.gaps is not None
        self._arguments = arguments
        self._own: dict[str, Answer] = {}  # with the witnesses that a passed bound lacks
        self._called: set[tuple[Measure, str]] = set()
        self._prepared: dict[Callable[[Ints], Any], Any] = {}
        hypotheses, points = self.codes.shape
        sizes = {"hypotheses": Answer(hypotheses, hypotheses), "points": Answer(points, points)}
        defined = {*sizes, *filter(self._is_defined, QUANTITIES)}
        rules = [rule for rule in INEQUALITIES if {rule.lesser, rule.greater} <= defined]
        units = {name: 1 for name, record in QUANTITIES.items() if record.whole}
        self._bounds = Bounds(sizes, rules, units)

    def __getitem__(self, name: str) -> Answer:
        return self._own.get(name, UNKNOWN) & self._bounds[name] & at_least(0)

    def take(self, names: Collection[str]) -> dict[str, Answer | None]:
        """Bounds on each of these quantities, or None where it is not defined."""
        for record in map(quantity, names):
            if self._is_partial and not record.partial:
                raise BadInput(f"{record.name} is not defined for a partial class")
        self.wanted = [name for name in QUANTITIES if name in names and self._is_defined(name)]
        for name in self.wanted:
            self._call(QUANTITIES[name].methods.opening, name)
        for name in self.wanted:
            self.measured(name)
        return {name: self[name] if name in self.wanted else None for name in names}

    def measured(self, name: str) -> Answer:
        """A quantity's bounds, once it has been measured. One measure may ask this of another."""
        self._call(QUANTITIES[name].methods.opening, name)
        self._call(QUANTITIES[name].methods.measure, name)
        return self[name]

    def least(self, question: Question, lower: int = 0) -> Answer:
        """Ask for a minimum. No upper bound is passed on, so that the answer has a witness."""
        return self.run.ask(question, at_least(lower))

    def greatest(self, question: Question, name: str, is_repeat: bool = False) -> Answer:
        """Ask for the maximum `name`. A lower bound is passed on only if it has a witness."""
        known = self[name]
        if known.lower_witness is None:
            known = Answer(0, known.upper)
        return self.run.ask(question, known, Hints(is_repeat=is_repeat))

    def prepared(self, prepare: Callable[[Ints], Prepared]) -> Prepared:
        """`prepare(codes)`, worked out once for all the quantities that need it."""
        if prepare not in self._prepared:
            self._prepared[prepare] = prepare(self.codes)
        return cast(Prepared, self._prepared[prepare])

    def _is_defined(self, name: str) -> bool:
        record = QUANTITIES[name]
        if self._is_partial and not record.partial:
            return False
        return not record.binary_only or self.prepared(is_binary)

    def _call(self, function: Measure | None, name: str) -> None:
        """Learn what one of a record's functions proves, unless it has been called before."""
        if function is None or (function, name) in self._called:
            return
        self._called.add((function, name))
        with suppress(Stopped):
            answer = function(self, name, **QUANTITIES[name].completed(self._arguments))
            self._own[name] = answer & self[name]
            self._bounds.learn(name, answer)


def measure(
    run: Run, table: Table, name: str, undefined: str | None = None, **arguments: Any
) -> Answer | None:
    """Bounds on one quantity with their witnesses, or None where it is not defined."""
    if unknown := arguments.keys() - quantity(name).arguments.keys():
        raise BadInput(f"{name} has no argument {min(unknown)}")
    return Measurement(run, table, undefined, **arguments).take([name])[name]


def equals(answer: Answer, value: int) -> bool | None:
    """Whether the bounds prove that value, rule it out, or (None) leave it open."""
    if False in (answer.at_least(value), answer.at_most(value)):
        return False
    return answer.exact or None
