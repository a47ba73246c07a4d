"""The least fallback core (5.1). See docs/trust/dimensions.md."""

from functools import cache, cached_property, partial
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from verifier.classes import version_spaces
from verifier.exhaustive import small_contours
from verifier.exhaustive.independent_sets import independent
from verifier.kernel import fields
from verifier.kernel.errors import require
from verifier.kernel.fields import Ints, Json
from verifier.kernel.ilp import Program
from verifier.kernel.question import Answer, at_least, at_most
from verifier.quantities.engine import Found, Measurement
from verifier.quantities.questions import OfClass
from verifier.quantities.record import Methods


class FallbackCore(OfClass):
    """The size of a least non-empty set that meets the version space of every ambiguous sample."""

    name = "fallback-core"
    searching = ("exhaustion",)

    @cached_property
    def least_spaces(self) -> list[tuple[Ints, Ints]]:
        """For each h, the minimal ambiguous version spaces among those that have h."""
        cells = self.codes.astype(np.min_scalar_type(self.codes.max()))
        return [version_spaces.least_ambiguous(cells, h) for h in range(len(cells))]

    @cached_property
    def joined(self) -> NDArray[np.bool_]:
        """Whether {g, h} is a version space. A core leaves out at most one of such a pair."""
        joined = np.zeros((len(self.codes),) * 2, dtype=bool)
        for h, (others, space) in enumerate(self.least_spaces):
            joined[h, others] = np.bincount(space)[space] == 1
        return joined

    def is_core(self, members: Ints) -> bool:
        """5.1: the members are not none, and one is consistent with each ambiguous sample."""
        inside = np.isin(np.arange(len(self.codes)), members)
        for h in np.flatnonzero(~inside).tolist():
            others, space = self.least_spaces[h]
            if set(space[inside[others]].tolist()) != set(space.tolist()):
                return False
        return bool(inside.any())

    def by_core(self, members: Json) -> Answer:
        members = fields.distinct(members, len(self.codes))
        require(self.is_core(members), "this is no fallback core")
        return at_most(len(members), members)

    def by_exhaustion(self, order: Json, pairs: Json, size: Json, nodes: Json) -> Answer:
        """Search, for so many nodes, for more than `size` hypotheses that a core could leave out.

        They hold no joined pair, nor the whole version space of a listed one.
        """
        height = len(self.codes)
        order = fields.distinct(order, height, height)
        size = fields.integer(size, 0, height)
        pairs = fields.integers(pairs, 0, height - 1, (None, 2))
        require((pairs[:, 0] != pairs[:, 1]).all(), "a pair is not ambiguous")
        spaces = np.zeros((len(pairs), height), dtype=bool)
        for space, (g, h) in zip(spaces, pairs, strict=True):
            space[version_spaces.of_pair(self.codes, g, h)] = True
        joined = self.joined[np.ix_(order, order)]
        left_out, ended = independent(joined, spaces[:, order], size, fields.integer(nodes, 0))
        answer = at_least(height - max(size, len(left_out)) if ended else 0)
        core = np.sort(np.delete(order, left_out))
        if len(left_out) and self.is_core(core):
            return answer & at_most(len(core), core)
        return answer

    def by_branch_tree(self, groups: Json, bound: Json, tree: Json) -> Answer:
        return at_least(self.program(fields.items(groups)).lower_bound(bound, tree))

    def program(self, groups: list[Json]) -> Program:
        """A core meets the version space of each listed pair. Of a longer group, in which each pair
        is a version space by itself, it leaves out at most one.
        """
        program = Program("fallback-core")
        space = cache(lambda g, h: version_spaces.of_pair(self.codes, g, h).tolist())
        for h in range(len(self.codes)):
            program.var("in the core", h, cost=1)
        for listed in groups:
            group = fields.distinct(listed, len(self.codes)).tolist()
            spaces = [space(g, h) for g, h in combinations(group, 2)]
            require(len(group) == 2 or set(map(len, spaces)) == {2}, "not a group")
            members = set().union(*spaces)
            program.at_least([(h, 1) for h in sorted(members)], len(group) - 1)
        return program


def _measure(of: Measurement, name: str) -> Answer:
    # An ambiguous sample has two consistent hypotheses, so a core can leave out any one.
    return of.least(FallbackCore, name, 1) & at_most(max(1, len(of.codes) - 1))


def _worded(found: Found) -> Json:
    return found.hypotheses(core=found.answer.upper_witness)


FALLBACK_CORE = Methods(
    _measure, _worded, batch=partial(small_contours.batch, kind="fallback_core")
)
