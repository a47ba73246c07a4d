"""Section 4.2: directed triangles defeat every local regularizer."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import combinations, permutations, product
from typing import Any

import numpy as np

from verifier.classes import constructions
from verifier.exhaustive import orientations
from verifier.kernel.claim import Param, claim, whole
from verifier.kernel.errors import Stopped
from verifier.kernel.exact import Interval
from verifier.kernel.fields import Ints
from verifier.kernel.run import Run, Span, every, numbers

MAX_M = 14  # at the paper's n, the bound (10) then has 69,000 digits
MAX_N = 1 << MAX_M - 1
MAX_TABULATED = 2  # the largest n whose whole class is a table
MAX_STEPS = 8  # ... whose 2^2n orientations at each vertex are listed
MAX_GRAPH = 256  # ... whose graph is built
_ORBITS_PER_SHARD = 256


@dataclass(frozen=True)
class Graph:
    """What the counting argument needs to know of K(n,n,n)."""

    edges: int
    degrees: frozenset[int]
    triangles: int


def graph(n: int) -> Graph:
    if n > MAX_GRAPH:
        return Graph(3 * n**2, frozenset([2 * n]), n**3)
    edges, neighbours = constructions.tripartite_edges(n), [0] * (3 * n)
    for a, b in edges:
        neighbours[a] |= 1 << b
        neighbours[b] |= 1 << a
    corners = sum((neighbours[a] & neighbours[b]).bit_count() for a, b in edges)
    return Graph(len(edges), frozenset(map(int.bit_count, neighbours)), corners // 3)


class Tripartite:
    """The class of 4.5. Past a small n it is tabulated only a few edges at a time."""

    def __init__(self, n: int) -> None:
        self.edges, self.names = constructions.tripartite_edges(n), list(map(str, range(3 * n)))
        self.whole = constructions.tripartite(n).cells if n <= MAX_TABULATED else None

    def heads(self, chosen: Sequence[int]) -> Ints:
        """The vertex that each chosen hypothesis gives, at points that are all equally likely."""
        if self.whole is not None:
            return self.whole[list(chosen)] - constructions.OWN
        part = constructions.orientations(self.names, [self.edges[e] for e in chosen])
        return part.cells - constructions.OWN

    def triangles(self) -> Iterator[tuple[int, ...]]:
        number = {edge: e for e, edge in enumerate(self.edges)}
        for corners in combinations(range(len(self.names)), 3):
            if all(side in number for side in combinations(corners, 2)):
                yield tuple(number[side] for side in combinations(corners, 2))


def labels_identify_edges(n: int) -> bool:
    class_ = Tripartite(n)
    used = [frozenset(class_.heads([e])[0].tolist()) for e in range(len(class_.edges))]
    pairs = {labels for labels in used if len(labels) == 2}
    return used == list(map(frozenset, class_.edges)) and len(pairs) == len(used)


def edges_survive_independently(n: int) -> bool:
    """Whether, under each D(a,e), one draw keeps any k other edges at a with chance 2^−k.

    Then m draws keep them with chance p^k, which fixes the law of the version space.
    """
    class_ = Tripartite(n)
    for a in range(3 * n):
        at_a = [e for e, edge in enumerate(class_.edges) if a in edge]
        sets = np.arange(1 << len(at_a))
        version_spaces = (1 << np.arange(len(at_a))) @ (class_.heads(at_a) == a)
        keeping = np.bincount(version_spaces, minlength=len(sets))
        for i in range(len(at_a)):  # now: the points at which all of a set give the label a
            halves = keeping.reshape(-1, 2, 1 << i)
            halves[:, 0] += halves[:, 1]
        for target in 1 << np.arange(len(at_a)):
            support, kept = keeping[target], sets[sets & target > 0]
            if not support or (keeping[kept] << np.bitwise_count(kept ^ target) != support).any():
                return False
    return True


def witnesses(n: int) -> tuple[bool, Fraction]:
    """Whether each cyclic triangle has its own witness, whichever edge is earliest, and E[C]."""
    class_ = Tripartite(n)
    sound, expected, owners = True, Fraction(0), Counter[tuple[int, int, int]]()
    for triangle in class_.triangles():
        points = class_.heads(triangle).T.tolist()
        for labels, count in Counter(map(tuple, points)).items():
            if len(set(labels)) < 3:
                continue
            expected += Fraction(count, len(points))
            head = dict(zip(triangle, labels, strict=True))
            for f in triangle:
                tails = set(class_.edges[f]) - {head[f]}
                found = [(head[e], e, f) for e in triangle if head[e] in tails]
                sound &= len(found) == 1
                owners.update(found)
    return sound and set(owners.values()) <= {1}, expected


def _steps(run: Run, n: int, m: int) -> Fraction:
    """Assert the steps of the proof that speak of the class itself. Returns E[C]."""
    run.asserts(
        "each hypothesis uses the two ends of its edge as labels, and they identify it",
        run.compute("labels", labels_identify_edges, n),
    )
    run.asserts(
        f"under D(a,e) the other edges at a survive independently, with p = 1/{2**m}",
        run.compute("version-space", edges_survive_independently, n),
    )
    sound, cyclic = run.compute("witnesses", witnesses, n)
    run.asserts("each cyclic triangle gives its own error witness (a, e, f), in any order", sound)
    return cyclic


def _counting(run: Run, n: int, m: int) -> tuple[Graph, Fraction, Fraction]:
    """The graph, E[C], and the least chance of a witness's event, with all steps asserted."""
    counts, p = run.compute("graph", graph, n), Fraction(1, 2**m)
    if n <= MAX_GRAPH:  # beyond, the counts are these very formulas
        run.asserts(
            f"there are 3N² = {3 * n**2:,} edges, and each vertex has degree 2N = {2 * n:,}",
            counts.edges == 3 * n**2 and counts.degrees == {2 * n},
        )
    cyclic = _steps(run, n, m) if n <= MAX_STEPS else counts.triangles * witnesses(1)[1]
    run.asserts("E[C] = N³/4", cyclic == Fraction(n**3, 4))
    # Of the edges at a, neither f nor the target e precedes f.
    chance = p * (1 - p) ** max(max(counts.degrees) - 2, 0)
    run.asserts(
        "(9): a witness is the first survivor with chance at least p(1 − p)^2N",
        chance >= p * (1 - p) ** (2 * n),
    )
    return counts, cyclic, chance


@claim(
    "lemma4-triangles",
    Param("n", whole(1, MAX_STEPS), "the size N of each part of the graph", default=2),
    Param("m", whole(1, MAX_M), "the sample size", default=2),
    paper=("4.5", "(9)"),
    infinitary="The union over all m, and that the improper learner learns it.",
    example="--n 4 --m 3",
)
def triangles(run: Run, n: int, m: int) -> None:
    """Every directed triangle creates an error witness.

    In the class of the edges of K(N,N,N), two labels identify a hypothesis. Under the pair
    (h_e, D(a,e)), the version space of m draws holds e, and each other edge at a independently
    with chance p = 2^−m. In a cyclic triangle, the earliest edge f, its tail a and the edge e into
    a are a witness that no other triangle has: f errs on e, and is the first survivor with chance
    at least p(1 − p)^2N. A random orientation has N³/4 cyclic triangles on average.
    """
    counts, cyclic, chance = _counting(run, n, m)
    run.report(
        edges=counts.edges,
        triangles=counts.triangles,
        expected_cyclic=cyclic,
        witness_probability=chance,
    )


def _renamings(n: int) -> list[list[int]]:
    """Every way to permute the three parts, and the vertices within each."""
    return [
        [part * n + v for part, within in zip(parts, withins, strict=True) for v in within]
        for parts in permutations(range(3))
        for withins in product(permutations(range(n)), repeat=3)
    ]


def orbits(n: int) -> Ints:
    """One orientation of K(N,N,N) from each orbit, with the size of the orbit."""
    return orientations.orbits(constructions.tripartite_edges(n), _renamings(n))


def _excess(edges: Any, weights: list[int], counted: Ints, run: Run, span: Span) -> int:
    run.trusted_search = True
    return orientations.excess(edges, weights, counted[numbers(span)])


def _optimum(run: Run, n: int, m: int, known: Interval) -> Iterator[Interval]:
    """Ever better bounds on the least error. `known.lower` is the share of the triangles."""
    edges, last = constructions.tripartite_edges(n), 2 * n - 2
    weights = [(2**m - 1) ** k << m * (last - k) for k in range(last + 1)]
    counted = run.compute("orbits", orbits, n)
    whole, cuts = Span((0,), (len(counted),)), partial(every, _ORBITS_PER_SHARD, len(counted))
    lower, unit = known.lower or 0, Fraction(1, len(edges) << len(edges) + m * (last + 1))
    for _, excess in run.cases("orders", partial(_excess, edges, weights, counted), whole, cuts):
        lower += excess * unit
        yield Interval(lower, known.upper)
    run.note(f"Exact over all 2^{len(edges)} orientations, in {len(counted):,} orbits.")
    yield Interval(lower, lower)


@claim(
    "thm4-local",
    Param("m", whole(1, MAX_M), "the sample size", default=2),
    Param("n", whole(1, MAX_N), "the size N of each part; by default the paper's 2^(m−1)"),
    paper=("4.6", "(10)"),
    infinitary="That the bound holds for every m at once, so that no local regularizer learns the "
    "union of the components.",
    example="--n 2 --m 3",
)
def local(run: Run, m: int, n: int | None) -> None:
    """No local regularizer learns the tripartite class.

    On the edges of K(N,N,N) with samples of size m, the error of every local regularizer, averaged
    over the pairs (h_e, D(a,e)), is at least the bound (10): Np/12 · (1 − p)^2N, with p = 2^−m.
    For the paper's N = 2^(m−1) and m ≥ 2, that is at least 1/100. The least error is exact up to
    N = 3, which takes minutes, and an interval beyond.
    """
    n = 2 ** (m - 1) if n is None else n
    run.resolve(n=n)
    p = Fraction(1, 2**m)
    bound = n * p / 12 * (1 - p) ** (2 * n)
    run.report(min_error=Interval(0, 1), paper_bound=bound)
    counts, cyclic, chance = _counting(run, n, m)
    # One fixed order: the target is j-th at its vertex, and an earlier survivor errs half the time.
    fixed_order = (1 - (1 - (1 - p) ** (2 * n)) / (2 * n * p)) / 2
    least = Interval(cyclic * chance / counts.edges, fixed_order)
    sound = all(step.truth for step in run.statements)  # both bounds rest on those steps
    if sound:
        run.report(min_error=least)
    run.asserts(
        "(10): every local regularizer has average error at least Np/12 · (1 − p)^2N",
        least.at_least(bound) if sound else None,
    )
    if m >= 2 and n == 2 ** (m - 1):
        run.asserts("at the paper's N, the bound (10) is at least 1/100", bound >= Fraction(1, 100))
    if n > MAX_STEPS:
        counted = "counted in the graph" if n <= MAX_GRAPH else "counted by formula"
        run.note(f"At this N the steps of lemma4-triangles are not replayed; edges are {counted}.")
    small = counts.edges <= orientations.MAX_EDGES
    if sound and small and 2 ** (m * (2 * n - 2)) <= orientations.MAX_WEIGHT:
        with suppress(Stopped):  # the statements stand without the exact value
            for better in _optimum(run, n, m, least):
                run.report(min_error=better)
    else:
        run.note("The lower bound counts cyclic triangles. The upper bound is one fixed order's.")
