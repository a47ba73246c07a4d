"""A formula on short samples alone. It has no variable for a word, so its size is polynomial.

Each class gives it a model, but a model need not come from a class.
"""

from collections.abc import Iterator
from itertools import combinations
from math import comb
from typing import NamedTuple

from verifier.kernel.errors import require
from verifier.quantities.unknown import needs
from verifier.quantities.unknown.formula import FREE, Clause, Sample, Unknown
from verifier.quantities.unknown.needs import NOTHING, AllOf, AtLeast, AtMost, Need, OneOf

# Their clauses speak only of short samples. Saved proofs depend on this list.
_SHORT = ("vc", "natarajan", "ds", "graph", "star", "labels", "td_min")


class Relaxation(NamedTuple):
    """What is kept of a class: which samples of up to `width` points it realises.

    With `halves`, the formula also says a little about samples of one more point.
    With `core`, it is about a subclass whose `td_min` is the class's `rtd`.
    """

    width: int
    halves: bool
    core: bool

    def need(self, need: Need) -> Need:
        """A need on short samples, which the class or its core meets if the class meets `need`."""
        if isinstance(need, AllOf):
            return needs.all_of(map(self.need, need.parts))
        if isinstance(need, OneOf):
            return needs.one_of(map(self.need, need.parts))
        bound = _of_core(need) if self.core else need
        if isinstance(bound, AtMost) and need.name == "rtd":
            bound = AtMost("td_min", bound.bound)
        if bound is None or bound.name not in _SHORT or reach(bound) > self.width:
            return NOTHING
        return bound

    def literals(self, points: int, labels: int) -> int:
        """How many the clauses have which say that the samples extend one another."""
        extensions = [
            comb(points, size) * labels**size * (points - size) for size in range(self.width + 1)
        ]
        ways = comb(self.width, self.width // 2) * (1 if labels == 2 else labels)
        last = extensions.pop() * ways * (labels + 1) if self.halves else 0
        return int(sum(extensions) * (3 * labels + 1) + last)


def _of_core(bound: AtLeast | AtMost) -> AtLeast | AtMost | None:
    if isinstance(bound, AtMost):
        return None if bound.name == "td_min" else bound
    return AtLeast("td_min", bound.bound) if needs.encoding(bound.name).teaching else None


def reach(bound: AtLeast | AtMost) -> int:
    """The most points of a sample in the clauses of a bound, if those are short."""
    if bound.name == "labels":
        return 1
    return bound.bound + isinstance(bound, AtMost)


class ShortSamples(Unknown):
    """An unknown class, with a variable for each short sample and with no `members`."""

    def __init__(self, points: int, labels: int, relaxation: Relaxation) -> None:
        self.relaxation = relaxation
        super().__init__(points, labels)

    def _declare(self) -> None:
        width, halves, _ = self.relaxation
        require(2 <= width <= self.points, "the width is not from 2 to the number of points")
        self.reserve(self.relaxation.literals(self.points, self.labels))
        for size in range(width + 1):
            self._seen |= {s: self.cnf.var("seen", *s) for s in self.samples(size)}
        extensions = {}  # of each shorter sample, at each free point
        for sample in (s for size in range(width) for s in self.samples(size)):
            free = [x for x, y in enumerate(sample) if y == FREE]
            extensions[sample] = {x: self.at(sample, x) for x in free}
            for longer in extensions[sample].values():
                self.cnf.add(-self._seen[sample], *longer)
                self.cnf.clauses += ([self._seen[sample], -literal] for literal in longer)
        if halves:
            for sample in self.samples(width):
                self.cnf.clauses += self._by_halves(sample, extensions)

    def _by_halves(
        self, sample: Sample, extensions: dict[Sample, dict[int, list[int]]]
    ) -> Iterator[Clause]:
        """A member that extends the sample has the label y at x, or another.

        So one half of the sample is realised with y, or the other half is with another label.
        """
        unseen = -self._seen[sample]
        fixed = [x for x, y in enumerate(sample) if y != FREE]
        free = [x for x, y in enumerate(sample) if y == FREE]
        labels = range(1 if self.labels == 2 else self.labels)
        for half in combinations(fixed, len(fixed) // 2):
            one, other = [FREE] * self.points, list(sample)
            for x in half:
                one[x], other[x] = sample[x], FREE
            of_one, of_other = extensions[tuple(one)], extensions[tuple(other)]
            for y in labels:
                for x in free:
                    yield [unseen, of_one[x][y], *of_other[x][:y], *of_other[x][y + 1 :]]

    def splits_somewhere(self, sample: Sample) -> Clause:
        """Each literal implies two labels at a point. A solver is quicker without the converse."""
        ways = []
        for x in (x for x, y in enumerate(sample) if y == FREE):
            for pair in combinations(self.at(sample, x), 2):
                ways.append(self.fresh())
                for literal in pair:
                    self.add([-ways[-1], literal])
        return ways

    def seen(self, sample: Sample) -> int:
        require(sample in self._seen, "a sample is wider than the relaxation")
        return self._seen[sample]
