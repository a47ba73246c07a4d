"""Classes to try without a formula: the named ones, and those that a local search comes to."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import product
from math import gcd
from random import Random

from verifier.classes.census import MAX_LABELS
from verifier.classes.constructions import components_of, known
from verifier.classes.table import Table
from verifier.kernel.errors import BadInput
from verifier.provers.quantities.unknown.judge import Judge, Words
from verifier.quantities.unknown.existence import Frame
from verifier.quantities.unknown.formula import Renaming, Sample, given, orbit, rotation

Group = Sequence[Renaming]  # its generators

MOST_LABELS = 8  # that are tried where the frame allows any number
_MOST_NAMED = 300  # hypotheses of a named class
# Sizes after which even one table is slow to build.
_LARGEST = {"poisoned": 1, "tripartite": 1, "partial-tree": 4}
_NEIGHBOURS = 24  # tried at each step
_PATIENCE = 8  # steps without progress, before the search starts afresh


def fits(words: Words, frame: Frame) -> bool:
    if not 0 < len(words) <= (frame.hypotheses or len(words)):
        return False
    if frame.labels and max(map(max, words)) >= frame.labels:
        return False
    return not frame.cyclic or all((*word[1:], word[0]) in words for word in words)


def padded(rows: Sequence[Sequence[int]], points: int) -> Words:
    """A class on more points, at which all its members have the label 0."""
    return frozenset((*row, *[0] * (points - len(row))) for row in rows)


def named(frame: Frame) -> list[Words]:
    """The small constructions that fit the frame, with the fewest hypotheses first."""
    return [words for words in _constructions(frame.points) if fits(words, frame)]


@cache
def _constructions(points: int) -> list[Words]:
    found = [padded([[0]], points)]
    for name, (_, keys, _) in known().items():
        for later in product((1, 2, 3), repeat=max(0, len(keys) - 1)):
            for first in range(1, _LARGEST.get(name, points) + 1) if keys else [0]:
                settings = ",".join(map("{}={}".format, keys, (first, *later)))
                with suppress(BadInput):
                    (component,), _ = components_of(f"{name}:{settings}")
                    height, width = component.cells.shape
                    if width > points or height > _MOST_NAMED:
                        break
                    found.append(padded(Table.of(component.cells).codes.tolist(), points))
    return sorted(dict.fromkeys(found), key=len)


def own_group(frame: Frame, labels: int) -> list[Renaming]:
    return [rotation(frame.points, labels)] if frame.cyclic else []


def multipliers(points: int) -> list[list[int]]:
    """The permutations x ↦ ax of the points. The identity is the first."""
    factors = [a for a in range(1, points + 1) if gcd(a, points) == 1]
    return [[a * x % points for x in range(points)] for a in factors]


def larger_groups(frame: Frame, labels: int) -> Iterator[Group]:
    """Groups above the frame's own. Classes with much symmetry are few, and often extremal."""
    points = frame.points
    turn, same = rotation(points, labels), [range(labels)] * points
    shifted = [[(y + 1) % labels for y in range(labels)]] * points
    for stretch in multipliers(points)[1:]:
        yield [turn, Renaming(stretch, same)]
    for stretch in multipliers(points):
        yield [turn, Renaming(stretch, shifted)]
    if not frame.cyclic:
        yield [turn]
        yield [Renaming(range(points), shifted)]


def orbits(words: Words, group: Group) -> list[Words]:
    return list(dict.fromkeys(frozenset(orbit(word, group)) for word in sorted(words)))


class Walk:
    """Local search: add and remove orbits of words, and keep what is nearest to the condition."""

    def __init__(self, frame: Frame, judge: Judge, seed: int) -> None:
        self._frame = frame
        self._judge = judge
        self._random = Random(seed)
        self._labels = 2
        self._group: Group = []

    def search(self, work: int) -> Words | None:
        judge = self._judge
        until = judge.work + work
        current = Words()
        least = float("inf")
        patience = 0
        while judge.work < until:
            if patience:
                tried = [self._neighbour(current) for _ in range(_NEIGHBOURS)]
            else:
                tried, least = self._fresh(), float("inf")
            tried = [words for words in tried if words != current and fits(words, self._frame)]
            judge.glance(tried)
            for words in tried:
                if judge.meets(words):
                    return words
                if judge.work >= until:
                    return None
            patience = max(0, patience - 1)
            if tried:
                # Classes that exhaustion cannot settle lie near the rare ones.
                current = min(
                    tried, key=lambda w: (judge.distance(w), w not in judge.needed_provers)
                )
                if judge.distance(current) < least:
                    least, patience = judge.distance(current), _PATIENCE
        return None

    def _fresh(self) -> list[Words]:
        """Random classes of about one size, with new labels and a new group."""
        random, frame = self._random, self._frame
        most = min(frame.labels or MOST_LABELS, MAX_LABELS)
        self._labels = min(most, random.choice([2, 3, random.randint(2, max(2, most))]))
        self._group = own_group(frame, self._labels)
        if random.random() < 1 / 4:
            self._group = random.choice(list(larger_groups(frame, self._labels)))
        largest = min(frame.hypotheses or 48, self._labels**frame.points, 6 * frame.points)
        size = random.randint(1, random.randint((largest + 2) // 3, largest))  # mostly small
        classes = []
        for _ in range(_NEIGHBOURS):
            words = Words()
            while len(words) < size:
                words |= self._next_to(words)
            classes.append(words)
        return classes

    def _neighbour(self, words: Words) -> Words:
        move = self._random.choice(["add", "remove", "replace"])
        changed = words if move == "remove" else words | self._next_to(words)
        if move == "add":
            return changed
        return changed - frozenset(orbit(self._random.choice(sorted(words)), self._group))

    def _next_to(self, words: Words) -> Words:
        """The orbit of a word that differs from a member at one point, or of any word."""
        random, points = self._random, self._frame.points
        word: Sample = tuple(random.randrange(self._labels) for _ in range(points))
        if words and random.random() < 2 / 3:
            word = given(random.choice(sorted(words)), random.randrange(points), word[0])
        return frozenset(orbit(word, self._group))


def thinned(words: Words, frame: Frame, judge: Judge, work: int) -> Words:
    """A subclass that still meets the condition: runs of orbits are dropped, long ones first."""
    until = judge.work + work
    parts = orbits(words, own_group(frame, 1 + max(map(max, words))))
    length = len(parts) // 2
    while length:
        count, start = len(parts), 0
        while start < len(parts) and judge.work < until:
            rest = parts[:start] + parts[start + length :]
            if rest and judge.meets(Words().union(*rest)):
                parts = rest
            else:
                start += length
        if length > 1 or len(parts) == count:
            length //= 2
    return Words().union(*parts)
