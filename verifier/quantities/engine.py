"""Measuring the quantities of the catalogue on one class."""

from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np

from verifier.classes.table import Table, unique
from verifier.kernel.bounds import Bounds
from verifier.kernel.errors import BadInput, Stopped
from verifier.kernel.fields import Ints, Json
from verifier.kernel.hints import NO_HINTS, Hints
from verifier.kernel.question import UNKNOWN, Answer, Question, at_least
from verifier.kernel.run import Chore, Run
from verifier.quantities.catalogue import INEQUALITIES, QUANTITIES, quantity
from verifier.quantities.record import Measure, is_binary
from verifier.quantities.reduction import Reduction, restored

Prepared = TypeVar("Prepared")
Pose = Callable[[Ints], Question]  # a question about the class with these codes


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
        """For each point, the user's label for each code. The mark of a gap comes last."""
        table, names = self.table, []
        for column, is_gap in zip(
            table.cells.T, codes_of(table, self.undefined).T < 0, strict=True
        ):
            labels = [*unique(column[~is_gap]), *column[is_gap][:1]]
            names.append([table.labels[y] for y in labels])
        return names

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
        self.reduction = Reduction(self.codes)
        hypotheses, width = self.codes.shape
        points = min(width, max(2, len(self.reduction.points)))  # two copies make a hollow star
        sizes = {"hypotheses": Answer(hypotheses, hypotheses), "points": Answer(points, points)}
        defined = {*sizes, *filter(self._is_defined, QUANTITIES)}
        rules = [rule for rule in INEQUALITIES if {rule.lesser, rule.greater} <= defined]
        units = {name: 1 for name, record in QUANTITIES.items() if record.whole}
        conditions = {name: Answer(0, 1) for name, one in QUANTITIES.items() if one.condition}
        self._bounds = Bounds(sizes | conditions, rules, units)

    def __getitem__(self, name: str) -> Answer:
        return self._own.get(name, UNKNOWN) & self._bounds[name] & at_least(0)

    def take(
        self, names: Collection[str], others: Iterable[Chore] = ()
    ) -> dict[str, Answer | None]:
        """Bounds on each of these quantities, or None where it is not defined.

        They share the time with each other, and with the `others`.
        """
        for record in map(quantity, names):
            if self._is_partial and not record.partial:
                raise BadInput(f"{record.name} is not defined for a partial class")
        self.wanted = [name for name in QUANTITIES if name in names and self._is_defined(name)]
        chores = [Chore(name, partial(self._opened, name)) for name in self.wanted]
        # `ds` often settles the Natarajan dimension, at less cost.
        for name in sorted(self.wanted, key=lambda name: name != "ds"):
            chores.append(Chore(name, partial(self.measured, name)))
        self.run.share([*(chores if len(self.wanted) > 1 else chores[1:]), *others])
        return {name: self[name] if name in self.wanted else None for name in names}

    def measured(self, name: str) -> Answer:
        """A quantity's bounds, once it has been measured. One measure may ask this of another."""
        self._opened(name)
        self._call(QUANTITIES[name].methods.measure, name)
        return self[name]

    def least(self, pose: Pose, name: str, lower: int = 0) -> Answer:
        """Ask for the minimum `name`. No upper bound is passed on, so the answer has a witness."""
        return self.ask(*self.posed(pose, name), at_least(lower))

    def greatest(self, pose: Pose, name: str) -> Answer:
        """Ask for the maximum `name`."""
        return self.ask(*self.posed(pose, name), self.witnessed(name))

    def witnessed(self, name: str) -> Answer:
        """The bounds on a maximum, less a lower bound that has no witness."""
        known = self[name]
        return Answer(0, known.upper) if known.lower_witness is None else known

    def posed(self, pose: Pose, name: str) -> tuple[Question, Ints]:
        """A quantity's question, and the points that it is about.

        A certificate of format 1 or 2 has its evidence about the whole class.
        """
        question = pose(self.codes)
        if not QUANTITIES[name].reduced or (self.is_reducible and self.run.has_stored(question)):
            return question, np.arange(self.codes.shape[1])
        return pose(self.reduction.codes), self.reduction.points

    @property
    def is_reducible(self) -> bool:
        return self.reduction.codes is not self.codes

    def ask(
        self, question: Question, points: Ints, known: Answer = UNKNOWN, hints: Hints = NO_HINTS
    ) -> Answer:
        """Ask about the class on some points. The witnesses are in the whole class's points."""
        found = self.run.ask(question, Answer(known.lower, known.upper), hints)
        witnesses = (restored(one, points) for one in (found.lower_witness, found.upper_witness))
        return known & Answer(found.lower, found.upper, *witnesses)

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

    def _opened(self, name: str) -> None:
        self._call(QUANTITIES[name].methods.opening, name)

    def _call(self, function: Measure | None, name: str) -> None:
        """Learn what one of a record's functions proves, unless it has come to its end before."""
        if function is None or (function, name) in self._called:
            return
        self._called.add((function, name))
        with suppress(Stopped):
            answer = function(self, name, **QUANTITIES[name].completed(self._arguments))
            self._own[name] = answer & self[name]
            self._bounds.learn(name, answer)
        if self.run.stopped:
            self._called.remove((function, name))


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
