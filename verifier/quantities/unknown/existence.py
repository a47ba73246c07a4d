"""Whether some class of a frame meets a condition: candidates, and proofs that there is none."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from verifier.classes.logic import Condition
from verifier.classes.table import Table, first_occurrences, refuse_if_huge
from verifier.kernel import fields
from verifier.kernel.errors import require
from verifier.kernel.fields import Json
from verifier.kernel.question import Answer, Question, at_least, no
from verifier.quantities.catalogue import QUANTITIES
from verifier.quantities.unknown import needs
from verifier.quantities.unknown.formula import (
    FREE,
    MAX_WORDS,
    Renaming,
    Sample,
    Unknown,
    given,
    rotation,
)
from verifier.quantities.unknown.needs import AtLeast, AtMost, Need, Reading
from verifier.quantities.unknown.regions import Region
from verifier.quantities.unknown.relaxation import Relaxation, ShortSamples

BY_INEQUALITIES = "inequalities"  # the obstruction, if the known inequalities alone leave no class


class Frame(NamedTuple):
    """The classes on exactly these points, with at most so many labels and hypotheses.

    The labels are 0, 1, 2, ... If it is `cyclic`, each rotation of a member is a member.
    """

    points: int
    labels: int | None
    hypotheses: int | None
    cyclic: bool


class Formula:
    """The classes that meet a need, and agree with the `pins`.

    A pin says of a sample whether it is realised.
    """

    def __init__(
        self, need: Need, unknown: Unknown, pins: Mapping[Sample, bool] | None = None
    ) -> None:
        self.unknown = unknown
        self.pins = pins or {}
        self.unknown.add(self.unknown.inhabited())
        for clause in needs.clauses(need, self.unknown):
            self.unknown.add(clause)
        for sample, is_realised in self.pins.items():
            literal = self.unknown.seen(sample)
            self.unknown.add([literal if is_realised else -literal])

    def break_symmetries(self, renamings: Json, samples: Json, depth: Json) -> None:
        """Keep only classes that no renaming makes greater, by which of the samples they realise.

        Each comparison looks at the first `depth` samples that it can tell from their images.
        """
        unknown = self.unknown
        rows = fields.integers(samples, FREE, unknown.labels - 1, (None, unknown.points))
        order = [tuple(row) for row in rows.tolist()]
        most = fields.integer(depth, 0)
        for rename in map(self._symmetry, fields.items(renamings)):
            every = (s for s in order if unknown.least(rename(s)) != unknown.least(s))
            moved = list(islice(every, min(most, len(order))))
            unknown.reserve(9 * len(moved))
            unknown.cnf.not_below([(unknown.seen(s), unknown.seen(rename(s))) for s in moved])

    def _symmetry(self, field: Json) -> Renaming:
        """A renaming that takes each of these classes to another."""
        points, labels = self.unknown.points, self.unknown.labels
        of_points, of_labels = fields.items(field, 2)
        rename = Renaming(
            fields.distinct(of_points, points, points).tolist(),
            [
                fields.distinct(of, labels, labels).tolist()
                for of in fields.items(of_labels, points)
            ],
        )
        moved_pins = {rename(sample): is_realised for sample, is_realised in self.pins.items()}
        require(moved_pins == self.pins, "a renaming moves what has been fixed")
        if self.unknown.closed_under:
            require(_respects_rotation(rename, points, labels), "a renaming breaks the symmetry")
        return rename

    def refute(self, refutation: Json) -> None:
        """Raise Invalid unless there is no such class."""
        require(set(refutation) == {"breaking", "proof"}, "expected a refutation")
        self.break_symmetries(**refutation["breaking"])
        self.unknown.cnf.refute(refutation["proof"])


def _respects_rotation(rename: Renaming, points: int, labels: int) -> bool:
    """Whether rotating by one and then renaming is renaming and then rotating by some steps."""
    steps = rename.points[1 % points] - rename.points[0]
    by_one, by_steps = rotation(points, labels), rotation(points, labels, steps)
    examples = [given((FREE,) * points, x, y) for x in range(points) for y in range(labels)]
    return all(rename(by_one(example)) == by_steps(rename(example)) for example in examples)


class Descent(NamedTuple):
    """Classes with td_min ≥ `teaching`, under ceilings that outlast the loss of members and points.

    One with the fewest points has, in each direction, a sample of `teaching` − 1 points that leaves
    nothing open but that direction.
    """

    teaching: int
    ceilings: tuple[AtMost, ...]
    labels: int

    @classmethod
    def of(cls, need: Need, labels: int) -> "Descent | None":
        """One that has a class if the need has. None if the need does not bound teaching."""
        parts = needs.conjuncts(need)
        floors = [p for p in parts if isinstance(p, AtLeast) and needs.encoding(p.name).teaching]
        ceilings = [p for p in parts if isinstance(p, AtMost) and _never_rises(p.name)]
        if not floors or labels < 2:
            return None
        return cls(max(floor.bound for floor in floors), tuple(ceilings), labels)

    def sizes(self, points: int) -> range:
        """The numbers of points, up to this one, that such a class may have."""
        return range(self.teaching, points + 1)

    def formula(self, points: int) -> Formula:
        """It has a model if there is such a class on these points, and none on one point fewer."""
        taught, last = self.teaching - 1, points - 1
        zeros = (0,) * taught + (FREE,) * (points - taught)
        pins = {
            given(zeros, x, y): False for x in range(taught, last) for y in range(1, self.labels)
        }
        pins |= {(0,) * last + (y,): True for y in (0, 1)}
        need = needs.all_of([*self.ceilings, AtLeast("td_min", self.teaching)])
        formula = Formula(need, Unknown(points, self.labels), pins)
        unknown = formula.unknown
        splits = [unknown.splits(sample) for sample in unknown.samples(taught)]
        for x in range(last):
            unknown.add(
                unknown.every(literal if z == x else -literal for z, literal in split.items())
                for split in splits
                if x in split
            )
        return formula


def relaxed(need: Need, points: int, labels: int, relaxation: Relaxation) -> Formula:
    """It has a model if some class meets the need, cyclic or not."""
    return Formula(relaxation.need(need), ShortSamples(points, labels, relaxation))


def _never_rises(name: str) -> bool:
    return name == "hypotheses" or {"members", "points"} <= set(QUANTITIES[name].monotone)


@dataclass(frozen=True, eq=False)
class Existence(Question):
    """1 if a class of the frame meets the condition, and else 0.

    No rule proves a 1. A candidate proves just the bound 0, and whoever asks must measure it.
    """

    condition: Condition
    frame: Frame
    name = "class"

    @property
    def about(self) -> str:
        return f"{self.frame.hypotheses or 'any'} hypotheses"

    def need(self, labels: int, encoded: Collection[str]) -> Need:
        need = Reading(self.frame.points, labels, encoded).need(self.condition)
        if self.frame.hypotheses is None:
            return need
        return needs.all_of([need, AtMost("hypotheses", self.frame.hypotheses)])

    def formula(self, need: Need, labels: int) -> Formula:
        closed_under = [rotation(self.frame.points, labels)] if self.frame.cyclic else []
        return Formula(need, Unknown(self.frame.points, labels, closed_under))

    def by_candidate(self, table: Json) -> Answer:
        points, labels, hypotheses, cyclic = self.frame
        rows = fields.integers(table, 0, (labels or MAX_WORDS) - 1, (None, points))
        refuse_if_huge(len(rows), points)
        require(0 < len(rows) <= (hypotheses or len(rows)), "it has no rows, or too many")
        require(len(first_occurrences(rows)) == len(rows), "a row is repeated")
        if cyclic:
            words = set(map(tuple, rows.tolist()))
            require({(*word[1:], word[0]) for word in words} == words, "a rotation is missing")
        return at_least(0, Table.of(rows))

    def by_refutation(self, encoded: Json, refutation: Json) -> Answer:
        self.formula(*self._read(encoded)).refute(refutation)
        return no()

    def by_descent(self, encoded: Json, refutations: Json) -> Answer:
        descent = Descent.of(*self._read(encoded))
        require(descent, "the condition does not bound a teaching dimension from below")
        assert descent is not None
        sizes = descent.sizes(self.frame.points)
        for points, refutation in zip(sizes, fields.items(refutations, len(sizes)), strict=True):
            descent.formula(points).refute(refutation)  # so far, none has fewer points
        return no()

    def by_relaxation(
        self, encoded: Json, width: Json, halves: Json, core: Json, refutation: Json
    ) -> Answer:
        need, labels = self._read(encoded)
        require(isinstance(halves, bool) and isinstance(core, bool), "expected true or false")
        relaxation = Relaxation(fields.integer(width), halves, core)
        relaxed(need, self.frame.points, labels, relaxation).refute(refutation)
        return no()

    def by_inequalities(self, trees: Json) -> Answer:
        regions = self.regions()
        for region, tree in zip(regions, fields.items(trees, len(regions)), strict=True):
            region.refute(self.condition, tree)
        return no(BY_INEQUALITIES)

    def regions(self) -> list[Region]:
        """The values of every class of the frame lie in one of these."""
        return Region.covering(self.frame.points, self.frame.labels, self.frame.hypotheses)

    def _read(self, encoded: Json) -> tuple[Need, int]:
        """The need and the labels. Evidence names the encodings, so that later ones change none."""
        names = fields.names(encoded)
        require(set(names) <= set(needs.ENCODED), "a quantity has no encoding")
        require(self.frame.labels, "no formula covers every number of labels")
        assert self.frame.labels is not None
        return self.need(self.frame.labels, names), self.frame.labels
