"""Stars, seen as sets of examples that each have a ray. See docs/trust/quantities.md.

An example *hits* the hypotheses that contradict it. Its ray is hit by no other one of the set.
"""

from collections.abc import Iterator
from functools import cached_property, reduce
from itertools import product
from operator import or_
from typing import Any

import numpy as np
from numpy.typing import NDArray

from verifier.classes.table import first_occurrences, unique
from verifier.exhaustive.independent_sets import ever_larger, sparsest_first
from verifier.exhaustive.irredundant import ANY, NONE, SOME, Goal, Steps, irredundant_sets
from verifier.kernel.bits import Marks, as_marks, as_numbers, as_sets
from verifier.kernel.fields import Ints

_CELLS = 100_000_000  # examples × hypotheses, past which they are not all laid out at once
_CHAINS = 64  # the latest ones, which an example may join
_PAIRS = 6_000  # of an example and a ray: the most in a graph
_EDGES = 300_000  # past which no vertex is tested for being replaceable
_SPARSE = 4  # a graph pays if an example hits one hypothesis in so many, or fewer
_LABELS = 6  # examples for each point, past which it pays to fix a star's centre first
_WIDE = 3  # examples for each hypothesis, from which it pays to choose the rays first
_TALL = 16  # hypotheses for each example, past which a graph for each centre does not pay
# Work, in the steps of `irredundant_sets`. It only decides whose turn it is.
_HEAD_START = 50_000  # of the first search
_SETTING_UP = 400_000  # a search
_PER_PAIR = 30  # of the rows or vertices that are compared in Python
_FAVOUR = 4  # the graph of a sparse class gets so many times its share
_GRAPH_STEPS = 16  # of the search for independent sets, which take as long as one


class Examples:
    """Those examples (`points[a]`, `labels[a]`) that at least `least` hypotheses extend."""

    def __init__(self, codes: Ints, least: int) -> None:
        self._codes = codes
        # Among all examples, (x, y) has the number `starts[x] + y`, and `sizes` counts who has it.
        counts = codes.max(axis=0) + 1
        starts = counts.cumsum() - counts
        sizes = np.bincount((codes + starts).ravel())
        self._numbers = np.flatnonzero(sizes >= least)
        self._starts, self._sizes = starts, sizes
        self.points = np.repeat(np.arange(len(counts)), counts)[self._numbers]
        self.labels = self._numbers - starts[self.points]
        # The pairs of an example and a hypothesis that it hits.
        self.pairs = int((len(codes) - sizes[self._numbers]).sum())

    @cached_property
    def hits(self) -> Marks:
        return self._hits_of(np.arange(len(self.points)))

    def _hits_of(self, some: Ints) -> Marks:
        labels = self.labels[some, None].astype(self._columns.dtype)
        hits: Marks = self._columns[self.points[some]] != labels
        return hits

    @cached_property
    def _columns(self) -> NDArray[Any]:
        return np.ascontiguousarray(self._codes.T, np.min_scalar_type(self._codes.max()))

    def _own(self, h: int) -> Ints:
        """The examples that h extends."""
        return np.flatnonzero(self.labels == self._codes[h, self.points])

    @cached_property
    def _chain_of(self) -> Ints:
        """A chain for each example, or −1. In a chain, each hits all that the one before does."""
        chain_of = np.full(len(self._sizes), -1)
        if len(self.points) * len(self._codes) > _CELLS:
            chain_of[self._numbers] = np.arange(len(self._numbers))
            return chain_of
        hits, ends = as_numbers(self.hits), list[int]()
        for a in np.argsort(-self._sizes[self._numbers], kind="stable").tolist():
            latest = range(len(ends) - 1, max(-1, len(ends) - 1 - _CHAINS), -1)
            chain = next((c for c in latest if ends[c] & hits[a] == ends[c]), len(ends))
            ends[chain : chain + 1] = [hits[a]]
            chain_of[self._numbers[a]] = chain
        return chain_of

    def chains(self, h: int | None = None) -> int:
        """No star has more examples than there are chains, nor one that h extends than it meets."""
        met = self._chain_of if h is None else self._chain_of[self._starts + self._codes[h]]
        return len(set(met.tolist()) - {-1})

    @property
    def is_sparse(self) -> bool:
        return self.pairs <= min(_PAIRS, len(self.points) * len(self._codes) // _SPARSE)

    def stars(self, size: int, is_hollow: bool) -> Iterator[Ints]:
        """Ever larger stars of these examples, from `size` on, ending with a largest one.

        No search suits every class. So several take turns by their work, until one has ended.
        """
        goal = Goal(size)
        searches = self._searches(goal, is_hollow)
        spent = [0] + [_HEAD_START] * (len(searches) - 1)
        while True:
            turn = spent.index(min(spent))
            step = next(searches[turn], None)
            if step is None:
                return
            work, found = step
            spent[turn] += work
            # A graph may give a set that is too small by now. Two labels at one point hit everyone,
            # but are no sample.
            if found is not None and len(set(self.points[found].tolist())) >= goal.size:
                goal.size = len(found) + 1
                yield found

    def _searches(self, goal: Goal, is_hollow: bool) -> list[Steps]:
        """Each is complete by itself. The first is the likeliest to end with nothing compiled."""
        if len(self.points) * len(self._codes) > _CELLS:
            return [self.by_hypotheses(goal, is_hollow)]
        searches = [self.by_examples(goal, is_hollow)]
        if self.is_sparse:
            searches.insert(1 if is_hollow else 0, self.by_graph(goal, is_hollow))
        elif not is_hollow and len(self.points) > _LABELS * self._codes.shape[1]:
            searches.append(self.by_hypotheses(goal, is_hollow))
        elif not is_hollow and len(self._codes) <= _TALL * len(self.points):
            searches.append(self.by_centres(goal))
        if _WIDE * len(self._codes) <= len(self.points):
            searches.append(self.by_rays(goal, is_hollow))
        return searches

    def by_examples(self, goal: Goal, is_hollow: bool) -> Steps:
        """Add one example after another. A star has at most one at each point, or in each chain."""
        chains = self._chain_of[self._numbers]
        groups = chains if self.chains() < len(set(self.points.tolist())) else self.points
        return self._among(np.arange(len(groups)), groups, goal, is_hollow)

    def by_hypotheses(self, goal: Goal, is_hollow: bool) -> Steps:
        """The same for the examples of each hypothesis. A hollow star needs one other."""
        height = len(self._codes)
        pieces = 1 + len(self.points) * height // _CELLS
        others = np.array_split(np.arange(len(self.points)), pieces)
        for h, more in product(range(height), others if is_hollow else [np.arange(0)]):
            if self.chains(h) + is_hollow >= goal.size:
                some = unique(np.concatenate([self._own(h), more]))
                yield _SETTING_UP + len(some) * height, None
                yield from self._among(some, self.points[some], goal, is_hollow)

    def _among(self, some: Ints, groups: Ints, goal: Goal, is_hollow: bool) -> Steps:
        """Stars of some of the examples, with at most one of each group."""
        extending = self._sizes[self._numbers[some]]
        most = np.zeros(groups.max(initial=0) + 1, np.int64)
        np.maximum.at(most, groups, extending)
        order = np.lexsort((-extending, groups, -most[groups]))  # those that hit fewest come first
        some, unhit = some[order], NONE if is_hollow else SOME
        for steps, found in irredundant_sets(self._hits_of(some), groups[order], unhit, goal):
            yield steps, None if found is None else some[found]

    def by_rays(self, goal: Goal, is_hollow: bool) -> Steps:
        """Add one ray after another. Then choose among the examples that hit just one of them."""
        order = np.argsort(self.hits.sum(axis=0), kind="stable")
        hit_by = self.hits.T[order]
        for steps, rays in irredundant_sets(hit_by, order, ANY, goal):
            yield steps, None
            if rays is not None:
                own = np.flatnonzero(hit_by[rays].sum(axis=0) == 1)
                yield _SETTING_UP + hit_by.size, None
                yield from self._among(own, hit_by[rays][:, own].argmax(axis=0), goal, is_hollow)

    def by_graph(self, goal: Goal, is_hollow: bool) -> Steps:
        """One graph for all. A centre is a further vertex: the ray of an example with no hits."""
        # One hypothesis stands for all that the same examples hit, so `pairs` bounds the graph.
        table = self.hits[:, first_occurrences(as_sets(self.hits.T))]
        example, ray = np.nonzero(table)
        points, hits = self.points[example], table[example]
        if is_hollow:
            for steps, found in _independent(points, hits, ray, goal.size, must_hit_all=True):
                yield steps // _FAVOUR, example[found]
            return
        centres = table.shape[1]
        points = np.concatenate([points, np.full(centres, -1)])
        hits = np.vstack([hits, np.zeros((centres, centres), bool)])
        ray = np.concatenate([ray, np.arange(centres)])
        for steps, found in _independent(points, hits, ray, goal.size + 1):
            # Centres come last. If there is none, the last example's ray serves as one.
            yield steps // _FAVOUR, example[found[:-1]]

    def by_centres(self, goal: Goal) -> Steps:
        """A graph for each centre, without the vertices whose example or ray can be replaced."""
        for centre in np.argsort(self.hits.sum(axis=0), kind="stable").tolist():
            if self.chains(centre) < goal.size:
                continue
            own = self._own(centre)
            hits = self.hits[own]
            yield _SETTING_UP + _PER_PAIR * sum(hits.shape) ** 2, None
            example, ray = np.nonzero(_least_marks(hits) & _least_marks(hits.T).T)
            if len(ray) > _PAIRS:
                yield from self._among(own, own, goal, is_hollow=False)
                continue
            yield _PER_PAIR * len(ray) ** 2, None
            for steps, found in _independent(example, hits[example], ray, goal.size):
                yield steps, own[example[found]]


def _least_marks(marks: Marks) -> Marks:
    """Take each row as a set. Keep a mark if no subset has it, but for equal rows further down."""
    rows, least = as_numbers(marks), [0] * len(marks)
    kept: list[int] = []  # each other row so far is a union of these
    for at in np.argsort(marks.sum(axis=1), kind="stable").tolist():
        row = rows[at]
        least[at] = row & ~reduce(or_, [other for other in kept if other & row == other], 0)
        if least[at]:
            kept.append(row)
    return as_marks(least, marks.shape[1])


def _independent(
    points: Ints, hits: Marks, ray: Ints, size: int, must_hit_all: bool = False
) -> Iterator[tuple[int, Ints]]:
    """Sets of at least `size` vertices. A vertex is an example, with its point, hits and a ray."""
    needed = hits if must_hit_all else hits[:, :0]
    joined = hits[:, ray] | hits[:, ray].T | (points == points[:, None])
    kept = _undominated(joined, needed)
    kept = kept[sparsest_first(joined[np.ix_(kept, kept)])]
    for steps, found in ever_larger(joined[np.ix_(kept, kept)], needed[kept].T, size - 1):
        yield steps // _GRAPH_STEPS, np.sort(kept[found])


def _undominated(joined: Marks, meets: Marks) -> Ints:
    """The vertices that are left once each is dropped that a neighbour can replace.

    That neighbour has no other neighbours, and `meets` all that the vertex does.
    """
    if np.count_nonzero(joined) > _EDGES:
        return np.arange(len(joined))
    near, met = as_numbers(joined), as_numbers(meets)
    neighbours = [np.flatnonzero(row).tolist() for row in joined]
    left, before = (1 << len(joined)) - 1, 0
    while left != before:
        before = left
        for v, others in enumerate(neighbours):
            own = near[v] & left
            for u in others if (left >> v) & 1 else ():
                if u != v and own & near[u] == own and met[v] & met[u] == met[u]:
                    left &= ~(1 << u)
                    own &= left
    return np.array([v for v in range(len(joined)) if (left >> v) & 1], np.int64)
