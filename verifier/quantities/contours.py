"""Version spaces, and the ordered disagreement dimensions d_OD (5.6) and d_SOD (5.9).

Two hypotheses stand for the sample of all the points where they agree. Every sample that is
consistent with both is part of it, so no other samples need to be looked at.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import combinations
from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from verifier.classes.regularizer import ranks
from verifier.classes.table import first_occurrences
from verifier.kernel import fields
from verifier.kernel.cnf import Cnf
from verifier.kernel.errors import require
from verifier.kernel.exact import Number
from verifier.kernel.fields import Ints, Json
from verifier.kernel.question import Answer, Question, at_least, at_most, fingerprint
from verifier.quantities.dimensions import refuse_if_long
from verifier.quantities.engine import Measurement
from verifier.quantities.shattering import Search, Shattered

_FEW = 100_000  # labels that numpy reads sooner than a search would end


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


def unavoidable(codes: Ints, h: int, selected: bool) -> NDArray[np.bool_]:
    """Those g for which Δ(g, h) is in the family of h whenever g is ranked at or below h.

    For d_SOD they are the g whose Δ holds no smaller one but the empty set.
    """
    if not selected:
        return np.ones(len(codes), dtype=bool)
    sizes = (codes != codes[h]).sum(axis=1)
    occurring, at = np.unique(sizes, return_inverse=True)
    smaller = np.packbits((sizes > 0) & (sizes < occurring[:, None]), axis=1)
    return np.array(~(version_spaces(codes, h) & smaller[at]).any(axis=1))


def disagreements(codes: Ints, members: Ints, h: int) -> Ints:
    """The sets Δ(g, h), as a binary class."""
    return np.array(codes[members] != codes[h], dtype=np.int64)


@lru_cache(maxsize=32)
def subsets(width: int, size: int) -> Ints:
    return np.array(list(combinations(range(width), size)), dtype=np.int64).reshape(-1, size)


def shattered(codes: Ints, members: Ints, h: int, size: int) -> Shattered | None:
    """Some `size` points that the members' disagreements with h shatter, if there are any."""
    if len(members) < 1 << size:
        return None
    binary, width = disagreements(codes, members, h), codes.shape[1]
    if comb(width, size) * size * len(members) > _FEW:
        found = Search(binary, "vc", size).find()
        return found and found._replace(rows=members[found.rows])
    sets = subsets(width, size)
    rows = np.full((len(sets), 1 << size), -1)  # a member for each pattern on each set
    rows[np.arange(len(sets)), binary[:, sets] @ (1 << np.arange(size))] = members[:, None]
    full = np.flatnonzero(rows.min(axis=1) >= 0)
    return Shattered(sets[full[0]], rows[full[0]].copy()) if len(full) else None


class Contour(NamedTuple):
    target: int
    shattered: Shattered


def ordered_dimension(codes: Ints, ranks: Ints, selected: bool) -> tuple[int, Contour | None]:
    """d_SOD(ψ) if `selected` and else d_OD(ψ), where `ranks` is in the order of ψ."""
    size, witness = 0, None
    for h in np.argsort(-ranks, kind="stable").tolist():
        members = rivals(codes, ranks, h, selected)
        while found := shattered(codes, members, h, size + 1):
            size, witness = size + 1, Contour(h, found)
    return size, witness


@dataclass(frozen=True, eq=False)
class OrderedDimension(Question):
    """d_OD or d_SOD of one regularizer."""

    name = "ordered-dimension"
    codes: Ints
    ranks: Ints
    selected: bool
    searching = ("recomputation",)

    @property
    def about(self) -> str:
        return f"{'d_sod' if self.selected else 'd_od'} of {fingerprint(self.codes, self.ranks)}"

    def by_recomputation(self) -> Answer:
        size, witness = ordered_dimension(self.codes, self.ranks, self.selected)
        return Answer(size, size, witness)


@dataclass(frozen=True, eq=False)
class LeastOrderedDimension(Question):
    """The least d_OD or d_SOD of any regularizer."""

    name = "least-ordered-dimension"
    searching = ("order",)
    codes: Ints
    selected: bool

    @property
    def about(self) -> str:
        return f"{'d_sod' if self.selected else 'd_od'} of {fingerprint(self.codes)}"

    def by_order(self, order: Json) -> Answer:
        order = fields.distinct(order, len(self.codes), len(self.codes))
        return at_most(ordered_dimension(self.codes, np.argsort(order), self.selected)[0], order)

    def by_stuck(self, members: Json, sets: Json) -> Answer:
        """Whichever member comes last, the other members give it a family that shatters its set."""
        members = fields.distinct(members, len(self.codes))
        sets = fields.integers(sets, 0, self.codes.shape[1] - 1, (len(members), None))
        require(1 << sets.shape[1] <= len(members), "the members are too few")
        powers = 1 << np.arange(sets.shape[1])
        for h, points in zip(members.tolist(), sets, strict=True):
            sure = members[unavoidable(self.codes, h, self.selected)[members]]
            patterns = (self.codes[np.ix_(sure, points)] != self.codes[h, points]) @ powers
            require(len(set(patterns.tolist())) == 1 << len(points), "a set is not shattered")
        return at_least(sets.shape[1], members)

    def by_refutation(self, size: Json, sets: Json, proof: Json) -> Answer:
        self.formula(fields.integer(size, 1, 20), fields.items(sets)).refute(proof)
        return at_least(size)

    def formula(self, size: int, sets: list[Json]) -> Cnf:
        """Satisfiable if, under some strict order, no listed [target, *points] is shattered."""
        codes, (height, width) = self.codes, self.codes.shape
        refuse_if_long(height**3 + (2 * height + (1 << size)) * len(sets))
        listed = fields.integers(sets, 0, max(height, width) - 1, (None, size + 1))
        cnf = Cnf(f"{'d_sod' if self.selected else 'd_od'}-{size}")
        before = [[0] * height for _ in range(height)]
        for g, h in combinations(range(height), 2):
            before[g][h], before[h][g] = cnf.var("before", g, h), -cnf.var("before", g, h)
        for a, b, c in combinations(range(height), 3):
            x, y, z = before[a][b], before[b][c], before[c][a]
            cnf.clauses += [x, y, z], [-x, -y, -z]

        @cache
        def out(h: int, g: int) -> int:
            """It implies that g is no rival of h."""
            others = version_space(codes, g, h) if self.selected else [h]
            ahead = [before[u][g] for u in others if u != g]
            if len(ahead) == 1:
                return ahead[0]
            cnf.add(-cnf.var("out", h, g), *ahead)
            return cnf.var("out", h, g)

        @cache
        def all_out(h: int, cell: tuple[int, ...]) -> int:
            missed = cnf.var("all out", h, cell)
            cnf.clauses += [[-missed, out(h, g)] for g in cell]
            return missed

        targets, points = listed[:, 0], listed[:, 1:]
        patterns = np.zeros((height, len(listed)), np.int64)
        for i in range(size):
            patterns += (codes[:, points[:, i]] != codes[targets, points[:, i]]) << i
        for h, column in zip(targets.tolist(), patterns.T.tolist(), strict=True):
            if len(set(column)) == 1 << size:  # or else no order shatters these points
                cells: list[list[int]] = [[] for _ in range(1 << size)]
                for g, pattern in enumerate(column):
                    cells[pattern].append(g)
                cnf.add(*[all_out(h, tuple(cell)) for cell in cells[1:]])  # h itself is in cell 0
        return cnf


def measure(of: Measurement, name: str, regularizer: Sequence[Number] | None) -> Answer:
    codes, selected = of.codes, name == "d_sod"
    # With two hypotheses, one that is not the first has both itself and the first as rivals.
    lower = min(1, len(codes) - 1)
    if regularizer is None:
        answer = of.least(LeastOrderedDimension(codes, selected), lower)
    else:
        answer = of.run.ask(OrderedDimension(codes, ranks(regularizer), selected))
    if answer.exact:
        return answer
    of.measured("graph")  # which bounds both, through the inequalities
    if regularizer is not None and not selected:
        least = of.least(LeastOrderedDimension(codes, selected), lower)
        answer &= Answer(least.lower, lower_witness=least.lower_witness)
    return answer & at_least(lower)
