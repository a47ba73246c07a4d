"""Sets of points that tell a hypothesis from its rivals. See docs/trust/quantities.md.

A point *hits* a rival if the rival and the target differ there. A set of rivals is a row of 64-bit
words. The search keeps its state in arrays and runs in short slices, so that Ctrl-C is seen.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from verifier.kernel.bits import Marks, Words, packed, words_for
from verifier.kernel.fields import Ints
from verifier.kernel.jit import Meter, inner, lean

_ONE = np.uint64(1)
_NEVER = 1 << 62  # a depth that no search reaches
_METER = Meter()


@inner
def _misses_some(hits: Words, x: int, rivals: Words, depth: int) -> bool:
    """Whether some rival in `rivals[depth]` is not hit by x."""
    for w in range(hits.shape[1]):  # noqa: SIM110 (numba compiles no generator)
        if rivals[depth, w] & ~hits[x, w]:
            return True
    return False


@lean
def _hit_all(
    hits: Words, unhit: Words, chosen: Ints, tried: Ints, depth: int, steps: int
) -> tuple[int, int, bool]:
    """Go on looking for at most `len(chosen)` − 1 points that hit every rival.

    `unhit[d]` is what `chosen[:d]` leaves. Some point must hit the first of those rivals, and such
    points are tried in turn. If `tried[x]` is d, then x is `chosen[d]`, or else no solution holds
    both x and `chosen[:d]`. Gives the depth (−1 at the end), the steps left, and whether it found.
    """
    points, words = hits.shape
    size = len(chosen) - 1
    while depth >= 0 and steps > 0:
        steps -= points + words
        w = 0
        while w < words and not unhit[depth, w]:
            w += 1
        if w == words:
            return depth, steps, True
        first_rival = unhit[depth, w] & ~(unhit[depth, w] - _ONE)
        x = chosen[depth] + 1 if depth < size else points
        while x < points:
            if tried[x] == _NEVER and hits[x, w] & first_rival:
                is_last = depth + 1 == size
                if not (is_last and _misses_some(hits, x, unhit, depth)):
                    break
            x += 1
        if x == points:
            for z in range(points):
                if tried[z] == depth:
                    tried[z] = _NEVER
            depth -= 1
            continue
        chosen[depth] = x
        tried[x] = depth
        for w in range(words):
            unhit[depth + 1, w] = unhit[depth, w] & ~hits[x, w]
        depth += 1
        chosen[depth] = -1
    return depth, steps, False


class Columns:
    """A class, laid out for this search."""

    def __init__(self, codes: Ints) -> None:
        self._labels: NDArray[Any] = np.ascontiguousarray(codes.T, np.min_scalar_type(codes.max()))

    def hits(self, target: int, rivals: Ints) -> Marks:
        """Which points hit each rival, from the nearest rival on."""
        differs = self._labels != self._labels[:, target, None]
        distances = differs.sum(axis=0, dtype=np.min_scalar_type(len(differs)))[rivals]
        hits: Marks = differs.take(rivals[np.argsort(distances, kind="stable")], axis=1)
        return hits

    def hitting_set(self, target: int, rivals: Ints, size: int) -> Ints | None:
        """At most `size` points that hit every rival, if there are any."""
        differs = self.hits(target, rivals)
        hits = packed(differs)
        size = min(size, *differs.shape)
        unhit = _everyone(len(rivals), size + 1)
        chosen = np.full(size + 1, -1)
        tried = np.full(len(hits), _NEVER)
        depth = 0
        while depth >= 0:
            allowed = _METER.slice()
            loop = _METER.fastest(_hit_all)
            depth, left, found = loop(hits, unhit, chosen, tried, depth, allowed)
            _METER.add(allowed - left)
            if found:
                return np.sort(chosen[:depth])
        return None


def _everyone(count: int, levels: int) -> Words:
    """A set of rivals for each level. The first has all `count` of them."""
    sets = np.zeros((levels, words_for(count)), np.uint64)
    sets[:1] = packed(np.ones((1, count), dtype=bool))
    return sets
