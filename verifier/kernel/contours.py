"""Fallback cores (5.1), and the ordered disagreement dimensions d_OD (5.6) and d_SOD (5.9).

Two hypotheses stand for the sample of all the points where they agree. Every sample that is
consistent with both is part of it, so no other samples need to be looked at.
"""

from dataclasses import dataclass
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from verifier.kernel import fields
from verifier.kernel.cnf import Cnf
from verifier.kernel.dimensions import refuse_if_long
from verifier.kernel.errors import require
from verifier.kernel.fields import Ints, Json
from verifier.kernel.ilp import Program
from verifier.kernel.question import Answer, Question, at_least, at_most
from verifier.kernel.shattering import Shattered, largest
from verifier.kernel.table import first_occurrences

MAX_HYPOTHESES = 2_000


def version_space(codes: Ints, g: int, h: int) -> list[int]:
    """The hypotheses that agree with g and h wherever those two agree."""
    return list(map(int, np.flatnonzero(((codes == codes[h]) | (codes[g] != codes[h])).all(1))))


def version_spaces(codes: Ints, h: int) -> NDArray[np.uint8]:
    """Row g is `version_space(codes, g, h)`, as packed bits."""
    spaces = np.full((len(codes), (len(codes) + 7) // 8), 255, dtype=np.uint8)
    agree = np.ascontiguousarray((codes == codes[h]).T)
    if len(agree) > len(codes):  # a wide class repeats itself
        agree = agree[first_occurrences(agree)]
    for column, bits in zip(agree, np.packbits(agree, axis=1), strict=True):
        spaces[column] &= bits
    return spaces


def is_core(codes: Ints, members: Ints) -> bool:
    """5.1: the members are not none, and one is consistent with each ambiguous sample."""
    inside = np.isin(np.arange(len(codes)), members)
    return bool(inside.any()) and all(
        np.delete((version_spaces(codes, h) & np.packbits(inside)).any(axis=1), h).all()
        for h in np.flatnonzero(~inside).tolist()
    )


def rivals(codes: Ints, ranks: Ints, h: int, selected: bool) -> Ints:
    """The lower contour of h, or the hypotheses that are selected on some sample labelled by h."""
    below = np.flatnonzero(ranks <= ranks[h])
    if not selected:
        return below
    below = below[np.argsort(ranks[below], kind="stable")]
    spaces = version_spaces(codes[below], int((below == h).argmax()))
    byte = (spaces > 0).argmax(axis=1)
    first = 8 * byte + np.unpackbits(spaces[np.arange(len(below)), byte, None], axis=1).argmax(1)
    return np.array(below[ranks[below[first]] == ranks[below]])


def disagreements(codes: Ints, members: Ints, h: int) -> Ints:
    """The sets Δ(g, h), as a binary class."""
    return np.array(codes[members] != codes[h], dtype=np.int64)


class Contour(NamedTuple):
    target: int
    shattered: Shattered


def ordered_dimension(codes: Ints, ranks: Ints, selected: bool) -> tuple[int, Contour | None]:
    """d_SOD(ψ) if `selected` and else d_OD(ψ), where `ranks` is in the order of ψ."""
    size, witness = 0, None
    for h in np.argsort(-ranks, kind="stable").tolist():
        members = rivals(codes, ranks, h, selected)
        if found := largest(disagreements(codes, members, h), "vc", above=size):
            size, witness = len(found.points), Contour(h, found._replace(rows=members[found.rows]))
    return size, witness


@dataclass(frozen=True, eq=False)
class OrderedDimension(Question):
    """d_OD or d_SOD of one regularizer."""

    name = "ordered-dimension"
    codes: Ints
    ranks: Ints
    selected: bool

    def by_recomputation(self) -> Answer:
        size, witness = ordered_dimension(self.codes, self.ranks, self.selected)
        return Answer(size, size, witness)


@dataclass(frozen=True, eq=False)
class LeastOrderedDimension(Question):
    """The least d_OD or d_SOD of any regularizer."""

    name = "least-ordered-dimension"
    codes: Ints
    selected: bool

    def by_order(self, order: Json) -> Answer:
        order = fields.distinct(order, len(self.codes), len(self.codes))
        return at_most(ordered_dimension(self.codes, np.argsort(order), self.selected)[0], order)

    def by_stuck(self, members: Json, sets: Json) -> Answer:
        """Whichever member comes last, its disagreements with the others shatter its set."""
        members = fields.distinct(members, len(self.codes))
        require(len(members) and not self.selected, "a stuck set is not empty, and is for d_OD")
        sets = fields.integers(sets, 0, self.codes.shape[1] - 1, (len(members), None))
        for h, points in zip(members.tolist(), sets, strict=True):
            patterns = set(map(bytes, disagreements(self.codes[:, points], members, h)))
            require(len(patterns) == 1 << len(points), "a set is not shattered")
        return at_least(sets.shape[1], members)

    def by_refutation(self, size: Json, sets: Json, proof: Json) -> Answer:
        self.formula(fields.integer(size, 1, 20), fields.items(sets)).refute(proof)
        return at_least(size)

    def formula(self, size: int, sets: list[Json]) -> Cnf:
        """Satisfiable if, under some strict order, no listed [target, points] is shattered."""
        height, width = self.codes.shape
        refuse_if_long(height**3 + (2 * height + (1 << size)) * len(sets))
        cnf = Cnf(f"{'d_sod' if self.selected else 'd_od'}-{size}")

        def before(g: int, h: int) -> int:
            return cnf.var("before", g, h) if g < h else -cnf.var("before", h, g)

        for a, b, c in combinations(range(height), 3):
            cnf.add(before(a, b), before(b, c), before(c, a))
            cnf.add(before(b, a), before(c, b), before(a, c))

        @cache
        def out(h: int, g: int) -> int:
            others = version_space(self.codes, g, h) if self.selected else [h]
            cnf.add(-cnf.var("out", h, g), *(before(u, g) for u in others if u != g))
            return cnf.var("out", h, g)

        @cache
        def all_out(h: int, cell: tuple[int, ...]) -> int:
            missed = cnf.var("all out", h, cell)
            cnf.clauses += [[-missed, out(h, g)] for g in cell]
            return missed

        for target, listed in sets:
            h, points = fields.integer(target, 0, height - 1), fields.distinct(listed, width, size)
            cells: list[list[int]] = [[] for _ in range(1 << size)]
            patterns = (self.codes[:, points] != self.codes[h, points]) @ (1 << np.arange(size))
            for g, pattern in enumerate(patterns.tolist()):
                cells[pattern].append(g)
            cnf.add(*(all_out(h, tuple(cell)) for cell in cells[1:]))  # h itself is in cell 0
        return cnf


@dataclass(frozen=True, eq=False)
class FallbackCore(Question):
    """The size of a least non-empty set that meets the version space of every ambiguous sample."""

    name = "fallback-core"
    codes: Ints

    def by_core(self, members: Json) -> Answer:
        members = fields.distinct(members, len(self.codes))
        require(is_core(self.codes, members), "this is no fallback core")
        return at_most(len(members), members)

    def by_exhaustion(self, nodes: Json) -> Answer:
        """Branch and bound for the most hypotheses of which no two are a version space.

        What a core leaves out is such a set. Of a clique of such pairs it takes at most one.
        """
        nodes, height = fields.integer(nodes, 0), len(self.codes)
        rows = (np.unpackbits(version_spaces(self.codes, h), 1, height) for h in range(height))
        paired = np.array([spaces.sum(axis=1) == 2 for spaces in rows])
        order = np.argsort(paired.sum(axis=1), kind="stable")
        packed = np.packbits(paired[np.ix_(order, order)], axis=1, bitorder="little")
        near = [int.from_bytes(bytes(row), "little") for row in packed]
        best: list[int] = []
        stack = [(best, (1 << height) - 1, height)]
        while stack and nodes:
            out, free, most = stack.pop()
            if most > len(best):
                best, nodes, most, earlier = max(best, out, key=len), nodes - 1, len(out), 0
                while clique := free & ~earlier:
                    most += 1
                    while clique:
                        h = (clique & -clique).bit_length() - 1
                        if most > len(best):
                            stack.append(([*out, h], earlier & ~near[h], most))
                        clique, earlier = clique & near[h], earlier | 1 << h
        core = np.sort(np.delete(order, best))
        lower = at_least(height - max([len(best), *(most for *_, most in stack)]))
        return lower & at_most(len(core), core) if is_core(self.codes, core) else lower

    def by_branch_tree(self, groups: Json, bound: Json, tree: Json) -> Answer:
        return at_least(self.program(fields.items(groups)).lower_bound(bound, tree))

    def program(self, groups: list[Json]) -> Program:
        """A core meets the version space of each listed pair. Of a longer group, in which each pair
        is a version space by itself, it leaves out at most one.
        """
        program, spaces = Program("fallback-core"), dict[tuple[int, int], list[int]]()
        for h in range(len(self.codes)):
            program.var("in the core", h, cost=1)
        for listed in groups:
            group = fields.distinct(listed, len(self.codes)).tolist()
            pairs = list(combinations(group, 2))
            spaces |= {p: version_space(self.codes, *p) for p in pairs if p not in spaces}
            members = {h for pair in pairs for h in spaces[pair]}
            require(len(pairs) == 1 or {len(spaces[p]) for p in pairs} == {2}, "not a group")
            program.at_least([(h, 1) for h in sorted(members)], len(group) - 1)
        return program
