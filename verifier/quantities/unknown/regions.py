"""Refuting a condition by the known inequalities alone, without looking at any class."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from verifier.classes import logic
from verifier.classes.logic import Condition, Less, Not, Term, Truth
from verifier.kernel import fields
from verifier.kernel.bounds import Bounds
from verifier.kernel.errors import BadInput, Invalid, require
from verifier.kernel.exact import Interval
from verifier.kernel.fields import Json
from verifier.kernel.question import Answer, at_least, at_most
from verifier.quantities.catalogue import INEQUALITIES, QUANTITIES
from verifier.quantities.unknown.needs import terms_of

WHOLE = ("points", "hypotheses", *(name for name, record in QUANTITIES.items() if record.whole))
MOST_CUT = 1 << 12  # so that an inequality with a power of two stays short


@dataclass(frozen=True)
class Region:
    """The classes whose values meet some bounds: the binary ones, or else all the others."""

    is_binary: bool
    known: tuple[tuple[str, Answer], ...]

    @classmethod
    def covering(cls, points: int, labels: int | None, hypotheses: int | None) -> list["Region"]:
        def region(least: int, most: int | None) -> Region:
            known = [
                ("points", Answer(points, points)),
                ("labels", Answer(least, most)),
                ("hypotheses", Answer(least, most and most**points)),
                ("hypotheses", Answer(upper=hypotheses)),
                *((name, at_least(0)) for name in QUANTITIES),
            ]
            return cls(least < 3, tuple(known))

        if labels is not None and labels <= 2:
            return [region(1, labels)]
        return [region(1, 2), region(3, labels)]

    @cached_property
    def values(self) -> Mapping[str, Answer] | None:
        """All that follows for the values that are defined. None if the bounds contradict."""
        names = {"points", "hypotheses"}
        names |= {name for name, of in QUANTITIES.items() if self.is_binary or not of.binary_only}
        rules = [rule for rule in INEQUALITIES if {rule.lesser, rule.greater} <= names]
        bounds = Bounds({}, rules, dict.fromkeys(WHOLE, 1))
        try:
            for name, answer in self.known:
                bounds.learn(name, answer)
        except Invalid:  # a lower bound is above an upper bound
            return None
        return {name: bounds[name] for name in names}

    def may_have(self, condition: Condition, wanted: bool = True) -> bool:
        """False only if on no class here the condition is true or, if not `wanted`, false."""
        if self.values is None:
            return False
        if isinstance(condition, Not):
            return self.may_have(condition.part, not wanted)
        if not isinstance(condition, Less):
            parts = (self.may_have(part, wanted) for part in condition.parts)
            return all(parts) if wanted else any(parts)
        values: dict[Term, Any] = {term: self._value(term) for term in terms_of(condition)}
        try:
            truth = logic.truth(condition, values)
        except BadInput:  # a number is too long, or an exponent is not whole
            return True
        return truth in (Truth.TRUE if wanted else Truth.FALSE, Truth.OPEN)

    def _value(self, term: Term) -> Interval | None:
        assert self.values is not None
        if term.name in QUANTITIES and term.name not in self.values:
            return None
        return Interval() if term.arguments else self.values.get(term.name, Interval())

    def halves(self, name: str, cut: int) -> tuple["Region", "Region"]:
        """Where a whole number is at most `cut`, and where it is more."""
        below, above = (name, at_most(cut)), (name, at_least(cut + 1))
        return replace(self, known=(*self.known, below)), replace(self, known=(*self.known, above))

    def refute(self, condition: Condition, tree: Json) -> None:
        """Raise Invalid unless no class here meets the condition.

        A tree is empty, or else it is [NAME, CUT, TREE, TREE], with a tree for each half.
        """
        if tree == []:
            require(not self.may_have(condition), "the inequalities leave the condition open")
            return
        name, cut, *trees = fields.items(tree, 4)
        require(name in WHOLE, "only a whole number can be cut")
        halves = self.halves(name, fields.integer(cut, 0, MOST_CUT))
        for half, below in zip(halves, trees, strict=True):
            half.refute(condition, below)
