"""Bounds on quantities, as clauses about an unknown class.

A side takes the unknown class and a bound, and gives clauses. If a class meets the bound, then its
model extends to one of those clauses. Any clause that a side adds by itself asks for nothing.
`at_least` gets a bound from 1 to the `largest` value, and `at_most` one from 0 to below that.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations, product
from math import comb
from typing import NamedTuple

from verifier.kernel import orders
from verifier.kernel.errors import refuse_above
from verifier.quantities import catalogue
from verifier.quantities.record import Quantity
from verifier.quantities.unknown.formula import FREE, MAX_LITERALS, Clause, Sample, Unknown, given

Side = Callable[[Unknown, int], Iterable[Clause]]
Witnesses = Callable[[Unknown, int], Iterator[list[int]]]

MAX_ORDERED = 64  # words in a peeling order. Saved proofs depend on this number


class Encoding(NamedTuple):
    """A side that is None is not encoded. `largest` takes the numbers of points and labels."""

    at_least: Side | None
    at_most: Side | None
    largest: Callable[[int, int], int] = lambda points, labels: points
    teaching: bool = False  # a value of k or more means that some subclass has td_min ≥ k


def _by_witnesses(witnesses: Witnesses) -> Encoding:
    """For a quantity that is at least k exactly if all literals of some witness of size k hold."""

    def at_least(unknown: Unknown, bound: int) -> Iterator[Clause]:
        yield [unknown.every(witness) for witness in witnesses(unknown, bound)]

    def at_most(unknown: Unknown, bound: int) -> Iterator[Clause]:
        for witness in witnesses(unknown, bound + 1):
            yield [-literal for literal in witness]

    return Encoding(at_least, at_most)


def _boxes(unknown: Unknown, size: int) -> Iterator[list[int]]:
    """Two labels at each of some points, with all their mixtures."""
    pairs = list(combinations(range(unknown.labels), 2))
    count = comb(unknown.points, size) * len(pairs) ** size
    refuse_above(MAX_LITERALS, count << size, "literals or more in a formula")
    for points in unknown.sets(size):
        for sides in product(pairs, repeat=size):
            yield [unknown.seen(sample) for sample in unknown.on(points, sides)]


def _patterns(unknown: Unknown, size: int) -> Iterator[list[int]]:
    """A sample, with every pattern of agreeing and disagreeing with it."""
    if unknown.labels == 2:
        yield from _boxes(unknown, size)
        return
    for reference in unknown.samples(size):
        points = [x for x, y in enumerate(reference) if y != FREE]
        ways = [
            ([reference[x]], [y for y in range(unknown.labels) if y != reference[x]])
            for x in points
        ]
        yield [
            unknown.either(map(unknown.seen, unknown.on(points, pattern)))
            for pattern in product(*ways)
        ]


def _stars(unknown: Unknown, size: int) -> Iterator[list[int]]:
    for centre in unknown.samples(size):
        rays = [unknown.ray(centre, x) for x, y in enumerate(centre) if y != FREE]
        yield [unknown.seen(centre), *rays]


def _label_sets(unknown: Unknown, size: int) -> Iterator[list[int]]:
    for x in range(unknown.points):
        yield from map(list, combinations(unknown.at((FREE,) * unknown.points, x), size))


def _neighbours(unknown: Unknown, sample: Sample, points: Iterable[int]) -> list[Sample]:
    """The samples that differ from this one at one of these points, and nowhere else."""
    return [given(sample, x, y) for x in points for y in range(unknown.labels) if y != sample[x]]


def _peeled(
    unknown: Unknown, items: Sequence[Sample], ways: Callable[[Sample], Iterable[list[Sample]]]
) -> Iterator[Clause]:
    """The realised items have an order in which each has a way with no later rival.

    A way is a list of rivals. Of more than MAX_ORDERED items, only a first one is asked for.
    """
    seen = {item: unknown.seen(item) for item in items}
    if len(items) > MAX_ORDERED:
        yield [
            unknown.every([seen[item], *(-seen[rival] for rival in way)])
            for item in items
            for way in ways(item)
        ]
        return
    number = {item: at for at, item in enumerate(items)}
    unknown.reserve(len(items) ** 3)
    before = orders.comparisons(unknown.cnf, len(items), f"before-{unknown.fresh()}")
    orders.make_transitive(unknown.cnf, before, len(items))
    for item in items:
        taken = []
        for way in ways(item):
            taken.append(unknown.fresh())
            for rival in way:
                yield [-taken[-1], -seen[rival], before[number[rival], number[item]]]
        yield [-seen[item], *taken]


def _ds_at_least(unknown: Unknown, bound: int) -> Iterator[Clause]:
    """`inside` marks the words of the largest pseudocube on each set of points."""
    inside = {sample: unknown.fresh() for sample in unknown.samples(bound)}
    yield list(inside.values())
    for sample, literal in inside.items():
        yield [-literal, unknown.seen(sample)]
        for x in (x for x, y in enumerate(sample) if y != FREE):
            neighbours = _neighbours(unknown, sample, [x])
            yield [-literal, *(inside[unknown.least(other)] for other in neighbours)]


def _ds_at_most(unknown: Unknown, bound: int) -> Iterator[Clause]:
    for box in _boxes(unknown, bound + 1):
        yield [-literal for literal in box]
    if unknown.labels == 2:  # every pseudocube is a box
        return

    def lines(word: Sample) -> list[list[Sample]]:
        return [_neighbours(unknown, word, [x]) for x, y in enumerate(word) if y != FREE]

    for points in unknown.sets(bound + 1):
        yield from _peeled(unknown, list(unknown.on(points)), lines)


def _td_min_at_least(unknown: Unknown, bound: int) -> Iterator[Clause]:
    for sample in unknown.samples(bound - 1):
        yield [-unknown.seen(sample), *unknown.splits_somewhere(sample)]


def _td_min_at_most(unknown: Unknown, bound: int) -> Iterator[Clause]:
    yield [
        unknown.every([unknown.seen(sample), *(-x for x in unknown.splits(sample).values())])
        for sample in unknown.samples(bound)
    ]


def _rtd_at_least(unknown: Unknown, bound: int) -> Iterator[Clause]:
    part = unknown.subclass()
    yield part.inhabited()
    yield from _td_min_at_least(part, bound)


def _rtd_at_most(unknown: Unknown, bound: int) -> Iterator[Clause]:
    if len(unknown.members) > MAX_ORDERED:  # the first step, in far fewer clauses
        yield from _td_min_at_most(unknown, bound)
        return

    def rivals(word: Sample) -> Iterator[list[Sample]]:
        for points in unknown.sets(bound):
            agreeing = (g for g in unknown.members if all(g[x] == word[x] for x in points))
            yield [other for other in agreeing if other != word]

    yield from _peeled(unknown, list(unknown.members), rivals)


def _degeneracy_at_least(unknown: Unknown, bound: int) -> Iterator[Clause]:
    """A member has neighbours in k of p directions if it has one among any p − k + 1."""
    part = unknown.subclass()
    yield part.inhabited()
    for word in part.samples(part.points):
        rays = [part.ray(word, x) for x in range(part.points)]
        for some in combinations(rays, part.points - bound + 1):
            yield [-part.members[word], *some]


def _degeneracy_at_most(unknown: Unknown, bound: int) -> Iterator[Clause]:
    def rivals(word: Sample) -> Iterator[list[Sample]]:
        for points in unknown.sets(unknown.points - bound):
            yield _neighbours(unknown, word, points)

    return _peeled(unknown, list(unknown.members), rivals)


def _few(unknown: Unknown, sign: int, most: int) -> list[Clause]:
    """At most so many words are members, or with the sign −1 are not. This is a counter."""
    weights = dict.fromkeys(unknown.members.values(), 0)
    for literal in unknown.members.values():
        weights[literal] += 1
    unknown.reserve(5 * len(weights) * min(most, len(unknown.members) - most))
    clauses, start = unknown.cnf.clauses, len(unknown.cnf.clauses)
    unknown.cnf.at_most([sign * literal for literal in weights], most, list(weights.values()))
    counter = clauses[start:]
    del clauses[start:]
    return counter


ENCODINGS: dict[Quantity, Encoding] = {
    catalogue.vc: _by_witnesses(_boxes),  # it equals natarajan wherever it is defined
    catalogue.natarajan: _by_witnesses(_boxes),
    catalogue.ds: Encoding(_ds_at_least, _ds_at_most),
    catalogue.graph: _by_witnesses(_patterns),
    catalogue.labels: _by_witnesses(_label_sets)._replace(largest=lambda points, labels: labels),
    catalogue.degeneracy: Encoding(_degeneracy_at_least, _degeneracy_at_most),
    catalogue.td_min: Encoding(_td_min_at_least, _td_min_at_most, teaching=True),
    catalogue.rtd: Encoding(_rtd_at_least, _rtd_at_most, teaching=True),
    catalogue.star: _by_witnesses(_stars),
    catalogue.nctd: Encoding(_rtd_at_least, None, teaching=True),  # as nctd ≤ rtd
}
HYPOTHESES = Encoding(
    at_least=lambda unknown, bound: _few(unknown, -1, len(unknown.members) - bound),
    at_most=lambda unknown, bound: _few(unknown, 1, bound),
    largest=lambda points, labels: int(labels**points),
)
