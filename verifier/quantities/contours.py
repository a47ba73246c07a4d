"""The ordered disagreement dimensions d_OD (5.6) and d_SOD (5.9). See docs/trust/dimensions.md."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from itertools import combinations
from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from verifier.classes import version_spaces
from verifier.classes.regularizer import ranks
from verifier.classes.symmetries import automorphism
from verifier.classes.table import Table
from verifier.exhaustive import small_contours
from verifier.kernel import fields, orders
from verifier.kernel.cnf import Cnf
from verifier.kernel.errors import PastLimit, Stopped, require
from verifier.kernel.exact import Number
from verifier.kernel.fields import Ints, Json
from verifier.kernel.question import Answer, Question, at_least, at_most, fingerprint
from verifier.quantities.dimensions import refuse_if_long
from verifier.quantities.engine import Found, Measurement
from verifier.quantities.record import Methods
from verifier.quantities.shattering import Shattered, ShatteredSetSearch

_FEW = 100_000  # labels that numpy reads sooner than a search would end
_LARGE = 20_000  # cells, from which one search of the class may save one for each target


def rivals(codes: Ints, ranks: Ints, h: int, selected: bool) -> Ints:
    """The lower contour of h, or the hypotheses that are selected on some sample labelled by h."""
    below = np.flatnonzero(ranks <= ranks[h])
    if not selected:
        return below
    differences = version_spaces.differences(codes, h)[below]
    return np.array(below[version_spaces.unbeaten(differences, ranks[below])])


def unavoidable(codes: Ints, h: int, selected: bool) -> NDArray[np.bool_]:
    """Those g for which Δ(g, h) is in the family of h whenever g is ranked at or below h.

    For d_SOD they are the g whose Δ holds no smaller one but the empty set.
    """
    if not selected:
        return np.ones(len(codes), dtype=bool)
    return version_spaces.nearest(version_spaces.differences(codes, h), h)


def disagreements(codes: Ints, members: Ints, h: int) -> Ints:
    """The sets Δ(g, h), as a binary class."""
    differs: Ints = (codes[members] != codes[h]).view(np.int8)
    return differs


@lru_cache(maxsize=32)
def subsets(width: int, size: int) -> Ints:
    return np.array(list(combinations(range(width), size)), dtype=np.int64).reshape(-1, size)


def shattered(codes: Ints, members: Ints, h: int, size: int) -> Shattered | None:
    """Some `size` points that the members' disagreements with h shatter, if there are any."""
    if len(members) < 1 << size:
        return None
    binary, width = disagreements(codes, members, h), codes.shape[1]
    if comb(width, size) * size * len(members) > _FEW:
        found = ShatteredSetSearch(binary, "vc", size).find()
        return None if found is None else Shattered(found.points, members[found.rows])
    sets = subsets(width, size)
    patterns = binary[:, sets] @ (1 << np.arange(size))  # [member, set]
    rows = np.full((len(sets), 1 << size), -1)  # a member for each pattern on each set
    rows[np.arange(len(sets)), patterns] = members[:, None]
    full = np.flatnonzero(rows.min(axis=1) >= 0)
    return Shattered(sets[full[0]], rows[full[0]].copy()) if len(full) else None


def is_past_graph(codes: Ints, size: int) -> bool:
    """Whether a short search shows that no `size` points are graph-shattered.

    Then no target's disagreements shatter so many, and no search for one is needed.
    """
    if codes.size < _LARGE:
        return False
    try:
        return ShatteredSetSearch(codes, "graph", size).find(most=codes.size * len(codes)) is None
    except (Stopped, PastLimit):
        return False


class Contour(NamedTuple):
    target: int
    shattered: Shattered


def ordered_dimension(codes: Ints, ranks: Ints, selected: bool) -> tuple[int, Contour | None]:
    """d_SOD(ψ) if `selected` and else d_OD(ψ), where `ranks` is in the order of ψ."""
    size, witness = 0, None
    for h in np.argsort(-ranks, kind="stable").tolist():  # no earlier target shatters more points
        members = rivals(codes, ranks, h, selected)
        while found := shattered(codes, members, h, size + 1):
            size += 1
            witness = Contour(h, found)
            if is_past_graph(codes, size + 1):
                return size, witness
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
        size, _ = ordered_dimension(self.codes, np.argsort(order), self.selected)
        return at_most(size, order)

    def by_stuck(self, members: Json, sets: Json) -> Answer:
        """Whichever member comes last, the other members give it a family that shatters its set."""
        members = fields.distinct(members, len(self.codes))
        sets = fields.integers(sets, 0, self.codes.shape[1] - 1, (len(members), None))
        size = sets.shape[1]
        require(1 << size <= len(members), "the members are too few")
        for h, points in zip(members.tolist(), sets, strict=True):
            sure = members[unavoidable(self.codes, h, self.selected)[members]]
            differs = self.codes[np.ix_(sure, points)] != self.codes[h, points]
            patterns = differs @ (1 << np.arange(size))
            require(np.bincount(patterns, minlength=1 << size).all(), "a set is not shattered")
        return at_least(size, members)

    def by_refutation(self, size: Json, sets: Json, proof: Json) -> Answer:
        cnf = self.formula(fields.integer(size, 1, 20), fields.items(sets))
        cnf.refute(proof, self.cases(cnf))
        return at_least(size)

    def cases(self, cnf: Cnf) -> orders.Prefixes:
        """A solution is an order under which no target shatters `size` points, listed or not.

        A symmetry of the class takes such an order to another.
        """
        height, table = len(self.codes), Table.of(self.codes)
        before = orders.comparisons(cnf, height)
        return orders.Prefixes(height, before, lambda g: automorphism(table, g).hypotheses)

    def formula(self, size: int, sets: list[Json]) -> Cnf:
        """Satisfiable if, under some strict order, no listed [target, *points] is shattered."""
        codes, (height, width) = self.codes, self.codes.shape
        refuse_if_long(height**3 + (2 * height + (1 << size)) * len(sets))
        listed = fields.integers(sets, 0, max(height, width) - 1, (None, size + 1))
        cnf = Cnf(f"{'d_sod' if self.selected else 'd_od'}-{size}")
        before = orders.comparisons(cnf, height)
        orders.make_transitive(cnf, before, height)

        @cache
        def out(h: int, g: int) -> int:
            """It implies that g is no rival of h."""
            others = version_spaces.of_pair(codes, g, h).tolist() if self.selected else [h]
            ahead = [before[u, g] for u in others if u != g]
            if len(ahead) == 1:
                return ahead[0]
            cnf.add(-cnf.var("out", h, g), *ahead)
            return cnf.var("out", h, g)

        @cache
        def all_out(h: int, cell: tuple[int, ...]) -> int:
            """It implies that no member of the cell is a rival of h."""
            missed = cnf.var("all out", h, cell)
            cnf.clauses += [[-missed, out(h, g)] for g in cell]
            return missed

        targets, points = listed[:, 0], listed[:, 1:]
        # [g, set]: bit i says whether g and the set's target differ at its i-th point.
        patterns = np.zeros((height, len(listed)), np.int64)
        for i in range(size):
            differs = codes[:, points[:, i]] != codes[targets, points[:, i]]
            patterns += differs << i
        for h, column in zip(targets.tolist(), patterns.T.tolist(), strict=True):
            if len(set(column)) < 1 << size:
                continue  # no order shatters these points
            cells: list[list[int]] = [[] for _ in range(1 << size)]
            for g, pattern in enumerate(column):
                cells[pattern].append(g)
            cnf.add(*[all_out(h, tuple(cell)) for cell in cells[1:]])  # h itself is in cell 0
        return cnf


def _measure(
    of: Measurement, name: str, regularizer: Sequence[Number] | None, selected: bool
) -> Answer:
    def small(codes: Ints) -> Ints:
        return codes.astype(np.min_scalar_type(codes.max()))

    def best(codes: Ints) -> Question:
        return LeastOrderedDimension(small(codes), selected)

    # With two hypotheses, one that is not the first has both itself and the first as rivals.
    lower = min(1, len(of.codes) - 1)
    if regularizer is None:
        answer = of.least(best, name, lower)
    else:
        psi = ranks(regularizer)
        answer = of.ask(
            *of.posed(lambda codes: OrderedDimension(small(codes), psi, selected), name)
        )
    if answer.exact:
        return answer
    graph = of.measured("graph")  # which bounds both, under any ψ
    if regularizer is None:  # so any order is a witness
        answer &= Answer(upper=graph.upper, upper_witness=np.arange(len(of.codes)))
    elif not selected:  # the least value of any ψ is a lower bound for this one
        least = of.least(best, name, lower)
        answer &= Answer(least.lower, lower_witness=least.lower_witness)
    return answer & at_least(lower)


def _worded(found: Found) -> Json:
    """The best order and a stuck set or, under a given regularizer, the worst target."""
    table, lower = found.table, found.answer.lower_witness
    if isinstance(lower, tuple):
        target, shattered = lower
        return {"target": table.hypotheses[target]} | found.words(*shattered)
    return found.hypotheses(order=found.answer.upper_witness, stuck=lower)


D_OD = Methods(
    partial(_measure, selected=False), _worded, batch=partial(small_contours.batch, kind="d_od")
)
D_SOD = Methods(
    partial(_measure, selected=True), _worded, batch=partial(small_contours.batch, kind="d_sod")
)
