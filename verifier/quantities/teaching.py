"""Teaching dimensions: td, td_min and rtd. See docs/trust/quantities.md.

A set of points *teaches* h within a subclass if no other member agrees with h on it.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from verifier.exhaustive.hitting_sets import Columns
from verifier.exhaustive.small_classes import batch_of
from verifier.kernel import fields
from verifier.kernel.cnf import Cnf
from verifier.kernel.errors import require
from verifier.kernel.fields import Ints, Json
from verifier.kernel.ilp import Program
from verifier.kernel.question import Answer, at_least, at_most
from verifier.quantities.dimensions import refuse_if_long
from verifier.quantities.engine import Found, Measurement
from verifier.quantities.questions import OfClass, admit
from verifier.quantities.record import Measure, Methods


class Lessons(NamedTuple):
    """Some hypotheses, and a set of points for each."""

    targets: Ints
    sets: list[Ints]

    @property
    def size(self) -> int:
        return max(map(len, self.sets))


class WithLessons(OfClass):
    """A question whose evidence gives hypotheses sets of points."""

    @cached_property
    def labels(self) -> NDArray[Any]:
        """The codes, with a row for each point."""
        return np.ascontiguousarray(self.codes.T, np.min_scalar_type(self.codes.max()))

    def agreeing(self, h: int, points: Ints) -> Ints:
        """The hypotheses that agree with h on these points. h is one of them."""
        labels = self.labels[points]
        return np.flatnonzero((labels == labels[:, h, None]).all(axis=0))

    def lessons(self, targets: Ints, sets: Json) -> Lessons:
        listed = fields.items(sets, len(targets))
        return Lessons(targets, [fields.distinct(points, self.codes.shape[1]) for points in listed])


@dataclass(frozen=True, eq=False)
class Teaching(WithLessons):
    """What the three dimensions share: the proofs that some hypotheses are hard to teach."""

    searching = ("search",)
    # What `teachable` has found to have no solution, so that `by_search` need not search again.
    _failed: set[tuple[bytes, bytes, int]] = field(default_factory=set, init=False)

    def subclass(self, hard: Ints) -> Ints:
        """The members within which `hard` must be hard to teach, if that is to be a lower bound."""
        return self.everyone

    def by_search(self, hard: Json, size: Json) -> Answer:
        """No `size` points teach any of the hypotheses `hard`."""
        hard, size = self._read(hard, size)
        require(self.teachable(hard, self.subclass(hard), size) is None, "one of them is taught")
        return at_least(size + 1, hard)

    def by_refutation(self, hard: Json, size: Json, proof: Json) -> Answer:
        hard, size = self._read(hard, size)
        self.formula(hard, size).refute(proof)
        return at_least(size + 1, hard)

    def _read(self, hard: Json, size: Json) -> tuple[Ints, int]:
        hard = fields.distinct(hard, len(self.codes))
        require(len(hard), "no hypothesis is named")
        return hard, fields.integer(size, 0, self.codes.shape[1])

    @cached_property
    def _columns(self) -> Columns:
        return Columns(self.codes[:, self.kept])

    def teachable(self, targets: Ints, members: Ints, size: int) -> tuple[int, Ints] | None:
        """The first target that at most `size` points teach within `members`, and those points."""
        problem = np.sort(targets).tobytes(), np.sort(members).tobytes(), size
        if problem in self._failed:
            return None
        for h in targets:
            points = self._columns.hitting_set(h, members[members != h], size)
            if points is not None:
                return int(h), self.kept[points]
        self._failed.clear()
        self._failed.add(problem)
        return None

    def formula(self, hard: Ints, size: int) -> Cnf:
        """Satisfiable if at most `size` points teach one of `hard`."""
        members, width = self.subclass(hard), self.codes.shape[1]
        refuse_if_long(width * (len(members) + 2 * len(hard) + 5 * size))
        cnf = Cnf(f"{self.name}-{size}")
        chosen = [cnf.var("point", x) for x in range(width)]
        target = {h: cnf.var("target", h) for h in hard.tolist()}
        cnf.at_most(chosen, size)
        cnf.at_most(list(target.values()), 1)
        cnf.add(*target.values())
        for x, top in enumerate(self.codes.max(axis=0).tolist()):
            for y in range(top + 1):  # x is chosen, and the target's label there is not y
                cnf.add(-cnf.var("rules out", x, y), chosen[x])
        for g in members.tolist():
            ruled_out = [cnf.var("rules out", x, y) for x, y in enumerate(self.codes[g].tolist())]
            if g in target:
                cnf.add(target[g], *ruled_out)
                for variable in ruled_out:
                    cnf.add(-target[g], -variable)
            else:
                cnf.add(*ruled_out)
        return cnf


class WorstTeaching(Teaching):
    """td: the fewest points that teach h within the class, for the worst h."""

    name = "teaching"

    def by_sets(self, sets: Json) -> Answer:
        lessons = self.lessons(self.everyone, sets)
        for h, points in zip(*lessons, strict=True):
            require(len(self.agreeing(h, points)) == 1, "a set does not teach its hypothesis")
        return at_most(lessons.size, lessons)

    def by_apart(self, target: Json, rivals: Json) -> Answer:
        """No point tells the target from two of these rivals, so each needs a point of its own."""
        h = fields.integer(target, 0, len(self.codes) - 1)
        differs = self.labels[:, fields.distinct(rivals, len(self.codes))] != self.labels[:, [h]]
        require(differs.any(axis=0).all(), "a rival agrees with the target")
        require((differs.sum(axis=1) <= 1).all(), "a point tells it from two of them")
        return at_least(differs.shape[1], np.array([h]))

    def by_branch_tree(self, target: Json, bound: Json, tree: Json) -> Answer:
        h = fields.integer(target, 0, len(self.codes) - 1)
        return at_least(self.program(h).lower_bound(bound, tree), np.array([h]))

    def program(self, h: int) -> Program:
        """The fewest points that hit every rival of h."""
        differs = np.delete(self.codes, h, axis=0) != self.codes[h]
        refuse_if_long(int(differs.sum()))
        program = Program(f"{self.name}-{h}")
        for x in range(self.codes.shape[1]):
            program.var("point", x, cost=1)
        for row in differs:
            program.at_least([(x, 1) for x in np.flatnonzero(row).tolist()], 1)
        return program


class BestTeaching(Teaching):
    """td_min: the fewest points that teach h within the class, for the best h."""

    name = "best-teaching"

    def subclass(self, hard: Ints) -> Ints:
        require(len(hard) == len(self.codes), "a hypothesis is left out")
        return hard

    def by_set(self, target: Json, points: Json) -> Answer:
        h = fields.integer(target, 0, len(self.codes) - 1)
        lessons = self.lessons(np.array([h]), [points])
        require(len(self.agreeing(h, lessons.sets[0])) == 1, "the set does not teach it")
        return at_most(lessons.size, lessons)


class RecursiveTeaching(Teaching):
    """rtd: the largest td_min of a non-empty subclass."""

    name = "recursive-teaching"

    def subclass(self, hard: Ints) -> Ints:
        return hard

    def by_order(self, order: Json, sets: Json) -> Answer:
        """Each set teaches its hypothesis within those from it on."""
        order = fields.distinct(order, len(self.codes), len(self.codes))
        lessons = self.lessons(order, sets)
        position = np.argsort(order)
        for h, points in zip(*lessons, strict=True):
            last = position[self.agreeing(h, points)].max()
            require(last == position[h], "a later hypothesis agrees on the set")
        return at_most(lessons.size, lessons)


def _measure(question: type[Teaching]) -> Measure:
    def measure(of: Measurement, name: str) -> Answer:
        """The empty set tells no two hypotheses apart."""
        return of.least(question, name) & at_least(min(1, len(of.codes) - 1))

    return measure


def worded_lessons(found: Found, lower: str, upper: str) -> Json:
    """The hypotheses that prove the lower bound, and each teaching set as a sample."""
    table = found.table
    shown: dict[str, Json] = found.hypotheses(**{lower: found.answer.lower_witness})
    if found.answer.upper_witness is not None:
        shown[upper] = [
            {
                "hypothesis": table.hypotheses[h],
                "points": found.points(points),
                "labels": table.word(h, points),
            }
            for h, points in zip(*found.answer.upper_witness, strict=True)
        ]
    return shown


def _easiest_lesson(found: Found) -> Json:
    lessons = worded_lessons(found, "everyone", "easiest").get("easiest")
    return lessons and lessons[0]


TD = Methods(
    _measure(WorstTeaching),
    lambda found: worded_lessons(found, "hardest", "sets"),
    opening=admit,
    batch=batch_of(lambda of: of.teaching(of.everyone).max(axis=1)),
)
TD_MIN = Methods(
    _measure(BestTeaching),
    _easiest_lesson,
    opening=admit,
    batch=batch_of(lambda of: of.teaching(of.everyone).min(axis=1)),
)
RTD = Methods(
    _measure(RecursiveTeaching),
    lambda found: worded_lessons(found, "stuck", "order"),
    opening=admit,
    batch=batch_of(lambda of: of.peeled(of.teaching)),
)
