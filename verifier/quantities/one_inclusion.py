"""The density and the degeneracy of the one-inclusion graph. See docs/trust/quantities.md.

Its vertices are the hypotheses. A *line* in direction x is a maximal set of them that agree away
from x. Lines with one member play no part here.
"""

from fractions import Fraction
from functools import cached_property
from math import ceil
from typing import NamedTuple

import numpy as np

from verifier.classes.table import unique
from verifier.exhaustive import small_graphs
from verifier.exhaustive.small_classes import batch_of
from verifier.kernel import fields
from verifier.kernel.errors import require
from verifier.kernel.fields import Ints, Json
from verifier.kernel.question import Answer, at_least, at_most
from verifier.quantities.engine import Found
from verifier.quantities.questions import OfClass, least
from verifier.quantities.record import Methods


class Lines(NamedTuple):
    """For each i, `member[i]` lies on `line[i]`. They are sorted by line, and then by member."""

    line: Ints
    member: Ints
    direction: Ints  # of each line

    def within(self, members: Ints) -> tuple[Ints, Ints]:
        """`line` and `member` for a subclass, on the lines where it has two members or more."""
        kept = np.isin(self.member, members)
        line, member = self.line[kept], self.member[kept]
        shared = np.bincount(line)[line] > 1
        return line[shared], member[shared]


def lines_of(codes: Ints) -> Lines:
    """The lines, in order of their direction and then of their first member."""
    height, width = codes.shape
    base = max(height, int(codes.max()) + 1)

    def names(first: Ints, second: Ints) -> Ints:
        """For each hypothesis, the first one that has the same pair of numbers below `base`."""
        pairs = first * base + second
        _, earliest, which = np.unique(pairs, return_index=True, return_inverse=True)
        return earliest[which]

    # Two hypotheses agree on the points after x just if they have the same `after[x]`.
    after = np.zeros((width, height), np.int64)
    for x in reversed(range(1, width)):
        after[x - 1] = names(after[x], codes[:, x])
    before = np.zeros(height, np.int64)  # likewise, for the points before x
    keys, members = [], []
    for x in range(width):
        first = names(before, after[x])
        shared = np.flatnonzero(np.bincount(first)[first] > 1)
        members.append(shared[np.argsort(first[shared], kind="stable")])
        keys.append(x * height + first[members[-1]])
        before = names(before, codes[:, x])
    distinct, line = np.unique(np.concatenate(keys), return_inverse=True)
    return Lines(line, np.concatenate(members), distinct // height)


class Orientation(NamedTuple):
    """Each line points to one of its members, its head."""

    lines: Lines
    heads: Ints


class _OfInclusionGraph(OfClass):
    @cached_property
    def lines(self) -> Lines:
        return lines_of(self.codes)

    def _part(self, members: Json) -> Ints:
        part = fields.distinct(members, len(self.codes))
        require(len(part), "the part is empty")
        return part


class Density(_OfInclusionGraph):
    name = "density"

    def by_part(self, members: Json) -> Answer:
        part = self._part(members)
        line, _ = self.lines.within(part)
        return at_least(Fraction(len(line) - len(unique(line)), len(part)), part)

    def by_shares(self, whole: Json, shares: Json, heads: Json) -> Answer:
        """A fractional orientation: each line shares out at most `whole` among its members.

        `heads` is a plain orientation that is as good, once the bound is rounded up.
        """
        line, member, direction = self.lines
        whole = fields.integer(whole, 1, len(self.codes))
        shares = fields.integers(shares, 0, whole, (len(line),))
        require((totals(line, shares) <= whole).all(), "a line gives away too much")
        bound = Fraction(int(totals(member, whole - shares).max(initial=0)), whole)
        heads = fields.indices(heads, len(self.codes), len(direction))
        is_head = heads[line] == member
        require(is_head.sum() == len(heads), "a head is not on its line")
        out_degree = np.bincount(member[~is_head]).max(initial=0)
        require(out_degree <= ceil(bound), "the orientation is worse than the shares")
        return at_most(bound, Orientation(self.lines, heads))


class Degeneracy(_OfInclusionGraph):
    name = "degeneracy"

    def by_part(self, members: Json) -> Answer:
        part = self._part(members)
        _, member = self.lines.within(part)
        return at_least(int(np.bincount(member, minlength=len(self.codes))[part].min()), part)

    def by_order(self, order: Json) -> Answer:
        """The most directions in which a hypothesis has a later neighbour."""
        order = fields.distinct(order, len(self.codes), len(self.codes))
        line, member, direction = self.lines
        position = np.argsort(order)[member]
        last = np.zeros(len(direction), np.int64)
        np.maximum.at(last, line, position)
        return at_most(int(np.bincount(member[position < last[line]]).max(initial=0)), order)


def totals(groups: Ints, amounts: Ints) -> Ints:
    """The sum of the amounts in each group."""
    sums = np.zeros(groups.max(initial=-1) + 1, np.int64)
    np.add.at(sums, groups, amounts)
    return sums


def _worded_orientation(found: Found) -> Json:
    table, orientation = found.table, found.answer.upper_witness
    shown: dict[str, Json] = found.hypotheses(dense=found.answer.lower_witness)
    if orientation is not None:
        (line, member, direction), heads = orientation
        is_tail = member != heads[line]
        tails = np.split(member[is_tail], np.bincount(line[is_tail]).cumsum())
        shown["orientation"] = [
            {
                "point": table.points[x],
                "from": [table.hypotheses[h] for h in others],
                "to": table.hypotheses[head],
            }
            for x, others, head in zip(direction, tails, heads, strict=False)
        ]
    return shown


_density = least(Density)  # quick enough to be its own opening
DENSITY = Methods(_density, _worded_orientation, opening=_density, batch=small_graphs.density)
DEGENERACY = Methods(
    least(Degeneracy), Found.order_and_stuck, batch=batch_of(lambda of: of.peeled(of.degrees))
)
