"""What the proof of Theorem 4.6 needs of K(N,N,N) and of its class, found by counting."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations

import numpy as np

from verifier.classes.table import first_occurrences
from verifier.kernel.fields import Ints
from verifier.paper import constructions
from verifier.paper.constructions import OWN
from verifier.paper.section4.hard_pairs import hard_pairs

MAX_TABULATED = 2  # the largest N whose whole class is a table


@dataclass(frozen=True)
class GraphCounts:
    """What the counting argument needs to know of K(N,N,N)."""

    edges: int
    degrees: frozenset[int]
    triangles: int


def count_graph(n: int) -> GraphCounts:
    edges = constructions.tripartite_edges(n)
    neighbours = [0] * (3 * n)  # bit masks
    for a, b in edges:
        neighbours[a] |= 1 << b
        neighbours[b] |= 1 << a
    # Each triangle is counted at each of its three edges.
    corners = sum((neighbours[a] & neighbours[b]).bit_count() for a, b in edges)
    return GraphCounts(len(edges), frozenset(map(int.bit_count, neighbours)), corners // 3)


def counts_of_tripartite(n: int) -> GraphCounts:
    """What the paper says of K(N,N,N)."""
    return GraphCounts(3 * n**2, frozenset([2 * n]), n**3)


class Tripartite:
    """The class of 4.5. Past MAX_TABULATED, it is tabulated only a few edges at a time."""

    def __init__(self, n: int) -> None:
        self.edges = constructions.tripartite_edges(n)
        self.vertices = range(3 * n)
        self.whole = constructions.tripartite(n).cells if n <= MAX_TABULATED else None

    def heads(self, chosen: Sequence[int]) -> Ints:
        """The vertex that each chosen hypothesis gives, at points that are all equally likely."""
        if self.whole is not None:
            return self.whole[list(chosen)] - OWN
        names = [str(v) for v in self.vertices]
        return constructions.orientations(names, [self.edges[e] for e in chosen]).cells - OWN

    def triangles(self) -> Iterator[tuple[int, ...]]:
        """The three edges of each triangle."""
        number = {edge: e for e, edge in enumerate(self.edges)}
        for corners in combinations(self.vertices, 3):
            sides = list(combinations(corners, 2))
            if all(side in number for side in sides):
                yield tuple(number[side] for side in sides)


def labels_identify_edges(n: int) -> bool:
    class_ = Tripartite(n)
    used = [frozenset(class_.heads([e])[0].tolist()) for e in range(len(class_.edges))]
    pairs = {labels for labels in used if len(labels) == 2}
    return used == list(map(frozenset, class_.edges)) and len(pairs) == len(used)


def points_are_orientations(n: int) -> bool:
    """Whether the table has 2^|E| different columns: with two labels a row, every orientation."""
    cells = constructions.tripartite(n).cells
    edges, points = cells.shape
    return bool(len(first_occurrences(cells.T)) == points == 2**edges)


def edges_survive_independently(n: int) -> bool:
    """Whether, under each D(a,e), one draw keeps any k other edges at a with chance 2^−k.

    Then m draws keep them with chance p^k, which fixes the law of the version space.
    """
    class_ = Tripartite(n)
    for a in class_.vertices:
        at_a = [e for e, edge in enumerate(class_.edges) if a in edge]
        singletons = 1 << np.arange(len(at_a))
        sets = np.arange(1 << len(at_a))
        # keeping[F] counts the points at which just the edges F give the label a. The loop adds
        # the larger sets, one edge at a time, so that it counts those at which at least F do.
        keeping = np.bincount(singletons @ (class_.heads(at_a) == a), minlength=len(sets))
        for edge in singletons:
            halves = keeping.reshape(-1, 2, edge)
            halves[:, 0] += halves[:, 1]
        for target in singletons:
            with_target = sets[(sets & target) > 0]
            others = np.bitwise_count(with_target ^ target)
            support = keeping[target]
            if not support or ((keeping[with_target] << others) != support).any():
                return False
    return True


def witnesses(n: int) -> tuple[bool, Fraction]:
    """Whether each cyclic triangle has its own witness, whichever edge is earliest, and E[C]."""
    class_ = Tripartite(n)
    each_has_one = True
    expected_cyclic = Fraction()
    uses = Counter[tuple[int, int, int]]()  # of each witness (a, e, f)
    for triangle in class_.triangles():
        points = class_.heads(triangle).T.tolist()
        for heads, count in Counter(map(tuple, points)).items():
            if len(set(heads)) < 3:  # it is not cyclic
                continue
            expected_cyclic += Fraction(count, len(points))
            head = dict(zip(triangle, heads, strict=True))
            for f in triangle:
                tails = set(class_.edges[f]) - {head[f]}
                found = [(head[e], e, f) for e in triangle if head[e] in tails]
                each_has_one &= len(found) == 1
                uses.update(found)
    return each_has_one and set(uses.values()) <= {1}, expected_cyclic


def least_witness_chance(n: int, m: int) -> Fraction:
    """(9) on the table: the least chance, in any order, that f is the first survivor before e.

    The least is over the pairs (h_e, D(a,e)) and the other edges f at a. The worst order puts all
    other hypotheses before f. So the event is that m draws leave the version space {e, f}.
    """
    table = constructions.build(f"tripartite:n={n}")
    chances = []
    for pair in hard_pairs(table, table.parts[0]):
        a = table.cells[pair.target, pair.points[0]]
        law = pair.version_spaces(m)
        for f in np.flatnonzero((table.cells == a).any(axis=1)).tolist():
            if f != pair.target:
                chances.append(law.get((1 << pair.target) | (1 << f), Fraction()))
    return min(chances, default=Fraction())
