"""Questions about a projective plane and its three-layer digraph.

The plane must have passed its check: the arguments here lean on MMᵀ = qI + J.
"""

from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from verifier.classes.planes import CyclicPlane, Plane, encodable
from verifier.kernel import fields
from verifier.kernel.cnf import Cnf
from verifier.kernel.errors import require
from verifier.kernel.exact import ceil_div
from verifier.kernel.fields import Ints, Json
from verifier.kernel.ilp import Program
from verifier.kernel.question import Answer, Question, at_least, at_most

MAX_BUILT_ORDER = 128  # the digraph then has six million arcs


class Argument(NamedTuple):
    """The witness of a bound that a rule takes from a written argument, and not from the graph."""

    name: str


def argument_behind(witness: object) -> str:
    """The name of the written argument that a bound rests on, or "" if it rests on none."""
    return witness.name if isinstance(witness, Argument) else ""


def digraph(plane: Plane) -> Ints:
    """Row v lists Γ+(v), for all vertices of the three layers."""
    require(plane.q <= MAX_BUILT_ORDER, f"the digraph is built only up to q = {MAX_BUILT_ORDER}")
    return np.array([plane.out_neighbours(v) for v in range(3 * plane.size)])


def _least_squares(total: int, parts: int) -> int:
    """The least sum of squares of so many integers with this total: as even as can be."""
    each, extra = divmod(total, parts)
    return parts * each * each + extra * (2 * each + 1)


@dataclass(frozen=True)
class MinEdges(Question):
    """The least number of incidences between ⌈N/2⌉ points A and ⌈N/2⌉ lines B."""

    name = "min-edges"
    plane: Plane

    @property
    def half(self) -> int:
        return ceil_div(self.plane.size, 2)

    def by_sets(self, points: Json, lines: Json) -> Answer:
        points = fields.distinct(points, self.plane.size, self.half)
        lines = fields.distinct(lines, self.plane.size, self.half)
        inside = np.zeros(self.plane.size, dtype=bool)
        inside[points] = True
        edges = sum(int(inside[self.plane.line(i)].sum()) for i in lines.tolist())
        return at_most(edges, (np.sort(points), np.sort(lines)))

    def by_arcs(self, shift: Json) -> Answer:
        """In a cyclic plane, the points from 0 and the lines from `shift`, counted per residue."""
        size = self.plane.size
        require(isinstance(self.plane, CyclicPlane), "arcs need a cyclic plane")
        shift = fields.integer(shift, 0, size - 1)
        # Two arcs whose starts are t apart overlap at one end, the other, or both.
        apart = self.plane.line(shift)
        overlaps = np.maximum(self.half - apart, 0) + np.maximum(self.half - (size - apart), 0)
        return at_most(int(overlaps.sum()), (range(self.half), range(shift, shift + self.half)))

    @property
    def squares(self) -> int:
        """Σ |A ∩ line|² over all lines, which is 1_Aᵀ(qI + J)1_A."""
        return self.half * (self.half + self.plane.q)

    def least_squares(self, edges: int) -> int:
        """The least that this sum could be if B had so many incidences. Convex in `edges`."""
        rest = self.half * self.plane.degree - edges
        others = self.plane.size - self.half
        return _least_squares(edges, self.half) + _least_squares(rest, others)

    def by_squares(self, bound: Json) -> Answer:
        bound = fields.integer(bound, 1)
        fewer = self.least_squares(bound - 1)
        require(fewer > self.squares, f"{bound - 1} incidences are not ruled out")
        require(fewer >= self.least_squares(bound), "fewer incidences are not ruled out")
        return at_least(bound, Argument("the sum of squares"))

    def program(self) -> Program:
        """A relaxation: how many lines of B, and how many others, meet A in j points."""
        encodable(self.plane.q)
        program = Program("profile")
        size = self.plane.size
        sizes = range(self.plane.degree + 1)
        chosen = [(program.var("in B", j, high=size, cost=j), j) for j in sizes]
        lines = chosen + [(program.var("not in B", j, high=size), j) for j in sizes]
        program.equal([(x, 1) for x, _ in chosen], self.half)
        program.equal([(x, 1) for x, _ in lines], size)
        program.equal(lines, self.half * self.plane.degree)
        program.equal([(x, j * j) for x, j in lines], self.squares)
        return program

    def by_profile(self, bound: Json, tree: Json) -> Answer:
        return at_least(self.program().lower_bound(bound, tree))


def _holders(supports: list[set[int]]) -> list[list[int]]:
    """For each vertex, those whose support holds it."""
    holders: list[list[int]] = [[] for _ in supports]
    for v, support in enumerate(supports):
        for u in support:
            holders[u].append(v)
    return holders


@dataclass(frozen=True)
class MaxIntersection(Question):
    """The most vertices that the supports of two distinct vertices share."""

    name = "max-intersection"
    plane: Plane

    def by_pair(self, vertices: Json) -> Answer:
        v, w = fields.distinct(vertices, 3 * self.plane.size, 2).tolist()
        shared = sorted(self.plane.support(v) & self.plane.support(w))
        return at_least(len(shared), (v, w, shared))

    def by_axioms(self) -> Answer:
        """In one layer, two lines share one point. Across layers, only one of the two vertices
        can lie in both supports, as the rest of its support is in the third layer."""
        return at_most(1, Argument("the axioms of a plane"))

    def by_all_pairs(self) -> Answer:
        """Intersect each support with every other."""
        arcs = digraph(self.plane).tolist()
        supports = [{v, *neighbours} for v, neighbours in enumerate(arcs)]
        holders = [np.array(some) for some in _holders(supports)]
        most = 0
        for v, support in enumerate(supports):
            # w is listed once for each vertex that its support shares with that of v.
            shared = np.bincount(np.concatenate([holders[u] for u in support]))
            shared[v] = 0
            most = max(most, int(shared.max()))
        return at_most(most)

    def _encodable_holders(self) -> list[list[int]]:
        return _holders([self.plane.support(v) for v in encodable(self.plane.q)])

    def formula(self, bound: int) -> Cnf:
        """Satisfiable if two supports share more than `bound` vertices."""
        cnf = Cnf(f"share-over-{bound}")
        holders = self._encodable_holders()
        vertices = range(len(holders))
        for side in ("v", "w"):
            cnf.at_most([cnf.var(side, v) for v in vertices], 1)
            for u in vertices:
                cnf.add(-cnf.var("shared", u), *(cnf.var(side, v) for v in holders[u]))
        for v in vertices:
            cnf.add(-cnf.var("v", v), -cnf.var("w", v))
        cnf.at_least([cnf.var("shared", u) for u in vertices], bound + 1)
        return cnf

    def by_refutation(self, bound: Json, proof: Json) -> Answer:
        self.formula(fields.integer(bound, 0)).refute(proof)
        return at_most(bound)

    def program(self) -> Program:
        """The same choice of v and w, with the cost −1 for each vertex that they share."""
        program = Program("shared")
        holders = self._encodable_holders()
        sides = [[program.var(side, v) for v in range(len(holders))] for side in ("v", "w")]
        shared = [program.var("shared", u, cost=-1) for u in range(len(holders))]
        for chosen in sides:
            program.equal([(x, 1) for x in chosen], 1)
            for x, some in zip(shared, holders, strict=True):
                program.at_least([(x, -1), *((chosen[v], 1) for v in some)], 0)
        for v, w in zip(*sides, strict=True):
            program.at_most([(v, 1), (w, 1)], 1)
        return program

    def by_branching(self, bound: Json, tree: Json) -> Answer:
        return at_most(-self.program().lower_bound(-fields.integer(bound), tree))


@dataclass(frozen=True)
class MinMaxInversions(Question):
    """The least, over all ψ, of the most out-neighbours that a vertex has at or below itself."""

    name = "min-max-inversions"
    plane: Plane

    def by_degree(self) -> Answer:
        """A vertex with the largest ψ has all d out-neighbours at or below it; none has more."""
        argument = Argument("taking a vertex with the largest ψ")
        return Answer(self.plane.degree, self.plane.degree, argument, argument)

    def by_dense_set(self, vertices: Json) -> Answer:
        """Each of these vertices has k out-neighbours among them, so the ψ-largest has k below."""
        arcs = digraph(self.plane)
        chosen = fields.distinct(vertices, len(arcs))
        require(len(chosen), "no vertex is named")
        inside = np.isin(arcs[chosen], chosen)
        return at_least(int(inside.sum(axis=1).min()))

    def by_regularizer(self, psi: Json) -> Answer:
        arcs = digraph(self.plane)
        ranks = fields.indices(psi, len(arcs), len(arcs))
        at_or_below = ranks[arcs] <= ranks[:, None]
        return at_most(int(at_or_below.sum(axis=1).max()), ranks)

    def formula(self, bound: int) -> Cnf:
        """Satisfiable if under some ψ, with ranks as values, each vertex has fewer than `bound`.

        That is: if ψ(v) ≥ t, then of any `bound` out-neighbours one has ψ ≥ t + 1.
        """
        cnf = Cnf(f"fewer-than-{bound}")
        vertices = encodable(self.plane.q)
        for v in vertices:
            cnf.add(cnf.var("ψ ≥", v, 0))
            cnf.add(-cnf.var("ψ ≥", v, len(vertices)))
            groups = list(combinations(self.plane.out_neighbours(v), bound))
            for t in vertices:
                cnf.add(cnf.var("ψ ≥", v, t), -cnf.var("ψ ≥", v, t + 1))
                for group in groups:
                    cnf.add(-cnf.var("ψ ≥", v, t), *(cnf.var("ψ ≥", w, t + 1) for w in group))
        return cnf

    def by_refutation(self, bound: Json, proof: Json) -> Answer:
        # A smaller bound is of no use, and its formula can have hundreds of times the clauses.
        self.formula(fields.integer(bound, self.plane.degree, self.plane.degree + 1)).refute(proof)
        return at_least(bound)

    def program(self) -> Program:
        """Ranks ψ, a flag on each arc that rises, and one on a top vertex, from which none do."""
        program = Program("inversions")
        vertices = encodable(self.plane.q)
        n = len(vertices)
        psi = [program.var("ψ", v, high=n - 1) for v in vertices]
        top = [program.var("top", v) for v in vertices]
        most = program.var("most", high=n, cost=1)
        program.at_least([(x, 1) for x in top], 1)
        for v in vertices:
            rises = {w: program.var("rises", v, w) for w in self.plane.out_neighbours(v)}
            program.at_least([(most, 1), *((x, 1) for x in rises.values())], len(rises))
            for w, x in rises.items():
                program.at_least([(psi[w], 1), (psi[v], -1), (x, -n)], 1 - n)
                program.at_most([(x, 1), (top[v], 1)], 1)
        return program

    def by_branching(self, bound: Json, tree: Json) -> Answer:
        return at_least(self.program().lower_bound(bound, tree))
