"""Stars, seen as sets of examples that each have a ray. See docs/trust/quantities.md.

An example *hits* the hypotheses that contradict it. Its ray is hit by no other one of the set.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from verifier.exhaustive.independent_sets import ever_larger, sparsest_first
from verifier.kernel.bits import Marks, as_numbers
from verifier.kernel.fields import Ints

_CELLS = 100_000_000  # examples × hypotheses, past which chains are not looked for
_CHAINS = 64  # the latest ones, which an example may join
_PAIRS = 6_000  # of an example and a ray: the most in a graph
_EDGES = 300_000  # past which no vertex is tested for being replaceable
_SPARSE = 4  # a graph pays if an example hits one hypothesis in so many, or fewer


class Examples:
    """Those examples (`points[a]`, `labels[a]`) that at least `least` hypotheses extend."""

    def __init__(self, codes: Ints, least: int) -> None:
        self._codes = codes
        counts = codes.max(axis=0) + 1
        starts = counts.cumsum() - counts
        sizes = np.bincount((codes + starts).ravel())
        self._numbers = np.flatnonzero(sizes >= least)
        self._starts, self._sizes = starts, sizes
        self.points = np.repeat(np.arange(len(counts)), counts)[self._numbers]
        self.labels = self._numbers - starts[self.points]
        self.pairs = int((len(codes) - sizes[self._numbers]).sum())

    @cached_property
    def hits(self) -> Marks:
        narrow = np.min_scalar_type(self._codes.max())
        hits: Marks = self._codes.astype(narrow).T[self.points] != self.labels[:, None]
        return hits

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

    def stars(self, size: int, is_hollow: bool, rays: Marks | None = None) -> Iterator[Ints]:
        """Ever larger stars of these examples, from `size` on, as independent sets of a graph.

        A vertex is an example with a ray for it, which is one that `rays` marks. A star's centre is
        a further vertex: the ray of an example that hits nothing.
        """
        height = len(self._codes)
        example, ray = np.nonzero(self.hits if rays is None else rays)
        points, hits = self.points[example], self.hits[example]
        if not is_hollow:
            ray = np.concatenate([ray, np.arange(height)])
            points = np.concatenate([points, np.full(height, -1)])
            hits = np.vstack([hits, np.zeros((height, height), bool)])
        joined = hits[:, ray] | hits[:, ray].T | (points == points[:, None])
        needed = hits if is_hollow else hits[:, :0]
        kept = _undominated(joined, needed)
        kept = kept[sparsest_first(joined[np.ix_(kept, kept)])]
        floor = size - is_hollow
        for found in ever_larger(joined[np.ix_(kept, kept)], needed[kept].T, floor):
            # Centres come last. If there is none, the last example's ray serves as one.
            yield example[np.sort(kept[found])[: len(found) - (not is_hollow)]]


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
