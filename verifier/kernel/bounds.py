"""Bounds on several related values, passed along the inequalities that are known between them."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from verifier.kernel.exact import Number, simplest
from verifier.kernel.question import UNKNOWN, Answer, at_least, at_most


def _same(bound: Number) -> Number:
    return bound


class Inequality(NamedTuple):
    """The value `lesser` is at most the value `greater`, or at most a rising function of it."""

    lesser: str
    greater: str
    # Whether the object that proves a bound on one of them proves it on the other too.
    shares_witnesses: bool = False
    # What a lower bound on `lesser` gives for `greater`, and an upper bound on that for `lesser`.
    upwards: Callable[[Number], Number] = _same
    downwards: Callable[[Number], Number] = _same


class Bounds:
    """What is proved of each named value. One with a unit is a whole multiple of that unit.

    Provers take no more turns for a value that is not `wanted`. No check depends on that.
    """

    def __init__(
        self,
        known: Mapping[str, Answer],
        inequalities: Iterable[Inequality] = (),
        units: Mapping[str, Number] | None = None,
    ) -> None:
        self.wanted: Callable[[str], bool] = lambda _: True
        self._answers: dict[str, Answer] = {}
        self._inequalities = tuple(inequalities)
        self._units = dict(units or {})
        for name, answer in known.items():
            self.learn(name, answer)

    def __getitem__(self, name: str) -> Answer:
        return self._answers.get(name, UNKNOWN)

    def counts_in(self, name: str, unit: Number) -> None:
        """From now on, use that a value is a whole multiple of `unit`."""
        self._units[name] = unit
        self.learn(name, self[name])

    def learn(self, name: str, answer: Answer) -> None:
        """Take in proved bounds on one value, and all that follows for the others."""
        answer = self._rounded(name, answer)
        raises_lower, drops_upper = answer.improves(self[name])
        self._answers[name] = self[name] & answer
        for rule in self._inequalities:
            if raises_lower and answer.lower is not None and rule.lesser == name:
                witness = answer.lower_witness if rule.shares_witnesses else None
                self.learn(rule.greater, at_least(rule.upwards(answer.lower), witness))
            if drops_upper and answer.upper is not None and rule.greater == name:
                witness = answer.upper_witness if rule.shares_witnesses else None
                self.learn(rule.lesser, at_most(rule.downwards(answer.upper), witness))

    def _rounded(self, name: str, answer: Answer) -> Answer:
        """The bounds, moved inwards to multiples of the unit."""
        unit = self._units.get(name)
        if unit is None:
            return answer
        lower = None if answer.lower is None else simplest(-(-answer.lower // unit) * unit)
        upper = None if answer.upper is None else simplest((answer.upper // unit) * unit)
        return replace(answer, lower=lower, upper=upper)
