"""Sets of points that tell a hypothesis from its rivals. See docs/trust/quantities.md.

A point *hits* a rival if the rival and the target differ there. A set of rivals is a row of 64-bit
words. Both searches keep their state in arrays and run in short slices, so that Ctrl-C is seen.
"""

from collections.abc import Iterator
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


@inner
def _each_is_needed(hits: Words, once: Words, chosen: Ints, count: int) -> bool:
    """Whether each of the first `count` chosen points hits a rival in `once[count]`."""
    for i in range(count - 1, -1, -1):
        w = 0
        while w < once.shape[1] and not once[count, w] & hits[chosen[i], w]:
            w += 1
        if w == once.shape[1]:
            return False
    return True


@lean
def _extend(
    hits: Words,
    later: Words,
    unhit: Words,
    once: Words,
    chosen: Ints,
    best: Ints,
    hitting: bool,
    size: int,
    depth: int,
    steps: int,
) -> tuple[int, int, int]:
    """Go on looking for irredundant sets of at least `size` points, in lexicographic order.

    `chosen[:d]` is irredundant. It leaves `unhit[d]`, and hits `once[d]` just once. `once` covers
    only the nearest rivals. With `hitting`, a set counts only if it hits every rival. Each set that
    counts is put in `best`, and `size` moves past it. `later[x]` is what the points from x on hit.
    Gives the size, the depth and the steps left.
    """
    points = len(hits)
    near = once.shape[1]
    words = unhit.shape[1]
    while depth >= 0 and steps > 0:
        steps -= 1 + words + depth
        x = chosen[depth] + 1
        is_short = x == points or depth + (points - x) < size
        if is_short or (hitting and _misses_some(later, x, unhit, depth)):
            depth -= 1
            continue
        chosen[depth] = x
        for w in range(near):
            still_once = once[depth, w] & ~hits[x, w]
            once[depth + 1, w] = still_once | (unhit[depth, w] & hits[x, w])
        if not _each_is_needed(hits, once, chosen, depth + 1):
            continue
        for w in range(words):
            unhit[depth + 1, w] = unhit[depth, w] & ~hits[x, w]
        if depth + 1 >= size and not (hitting and _misses_some(hits, x, unhit, depth)):
            for i in range(depth + 1):
                best[i] = chosen[i]
            size = depth + 2
        depth += 1
        chosen[depth] = x
    return size, depth, steps


class Columns:
    """A class, laid out for these searches."""

    def __init__(self, codes: Ints) -> None:
        self._labels: NDArray[Any] = np.ascontiguousarray(codes.T, np.min_scalar_type(codes.max()))

    def hits(self, target: int, rivals: Ints, below: int | None = None) -> Marks:
        """Which of the points `below` the given one hit each rival, from the nearest rival on."""
        differs = self._labels[:below] != self._labels[:below, target, None]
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


def irredundant_sets(differs: Marks, size: int, hitting: bool = False) -> Iterator[Ints]:
    """Ever larger irredundant sets of at least `size` ≥ 1 points, ending with a largest one.

    `differs` has a row for each point, and marks the rivals that it hits. In such a set, each point
    hits some rival that no other one hits. With `hitting`, the set must also hit every rival.
    """
    if min(differs.shape) < size or (hitting and not differs.any(axis=0).all()):
        return
    # A rival that just one point of the set hits is missed by all the others, and the reverse.
    is_near = differs.sum(axis=0, dtype=np.uint32) <= len(differs) - (size - 1)
    near = int(np.flatnonzero(is_near).max(initial=-1)) + 1
    counts = differs[:, :near].sum(axis=1, dtype=np.uint32)
    # Any order will do. The points that are soonest needed, or soonest fail, come first.
    order = np.argsort(differs.argmax(axis=1) if hitting else counts, kind="stable")
    order = order[(counts[order] > 0) & (counts[order] <= near - (size - 1))]
    if min(len(order), near) < size:
        return
    if not hitting and 2 * near < len(order):  # the same search, on the shorter side
        for rays in irredundant_sets(differs[order, :near].T, size):
            among = differs[:, rays]
            yield np.sort((among & (among.sum(axis=1) == 1)[:, None]).argmax(axis=0))
        return
    levels = min(len(order), differs.shape[1]) + 2
    once = np.zeros((levels, words_for(near)), np.uint64)
    hits = packed(differs[order])
    later = np.bitwise_or.accumulate(hits[::-1])[::-1].copy()
    unhit = _everyone(differs.shape[1] if hitting else near, levels)
    chosen = np.full(levels, -1)
    best = np.zeros(levels, np.int64)
    depth = 0
    while depth >= 0:
        allowed = _METER.slice()
        sought = size
        loop = _METER.fastest(_extend)
        size, depth, left = loop(
            hits, later, unhit, once, chosen, best, hitting, size, depth, allowed
        )
        _METER.add(allowed - left)
        if size > sought:
            yield np.sort(order[best[: size - 1]])


def _everyone(count: int, levels: int) -> Words:
    """A set of rivals for each level. The first has all `count` of them."""
    sets = np.zeros((levels, words_for(count)), np.uint64)
    sets[:1] = packed(np.ones((1, count), dtype=bool))
    return sets
