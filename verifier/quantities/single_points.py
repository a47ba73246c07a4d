"""Case splits that show nctd > 1: with one point each, two clash. See docs/trust/quantities.md."""

from typing import NamedTuple, Self

import numpy as np

from verifier.kernel.bits import BITS, Marks, as_sets, first_of, words_for
from verifier.kernel.errors import refuse_above, require
from verifier.kernel.fields import Ints
from verifier.kernel.jit import Meter, inlined, lean

MAX_WORDS = 30_000_000
ALIVE, _EVERYONE = -1, -1
METER = Meter()  # also for the provers of nctd


def words_needed(codes: Ints) -> int:
    return len(codes) ** 2 * words_for(codes.shape[1], BITS)


class Cases(NamedTuple):
    """A stack of cases. A set of points is an array of words."""

    differ: Ints  # [g, h]: the points at which they differ
    left: Ints  # [d, h]: the points that h may still have in the case at depth d
    changed: Ints  # [d]: the hypothesis that has lost some since that case was narrowed
    queue: Ints  # scratch: the hypotheses whose losses have yet to be passed on
    is_queued: Marks

    @classmethod
    def start(cls, codes: Ints, allowed: Marks) -> Self:
        refuse_above(MAX_WORDS, words_needed(codes), "words for the splits of nctd")
        height = len(codes)
        differ = np.array([as_sets(codes != word) for word in codes])
        left = np.zeros((height + 1, *differ.shape[1:]), np.int64)
        left[0] = as_sets(allowed)
        changed = np.full(height + 1, _EVERYONE)
        return cls(differ, left, changed, np.zeros(height, np.int64), np.zeros(height, bool))


def check_splits(cases: Cases, splits: Ints) -> None:
    """Split each case that survives narrowing on the next of these hypotheses. None may be left."""
    depth = done = 0
    while depth >= 0:
        allowed = METER.slice()
        depth, done, steps, is_stuck = METER.fastest(_follow)(cases, splits, depth, done, allowed)
        METER.add(steps)
        require(not is_stuck, "a case is left open")


@lean
def _follow(
    cases: Cases, splits: Ints, depth: int, done: int, allowed: int
) -> tuple[int, int, int, bool]:
    """Go on. Gives the depth (−1 at the end), the splits done, the steps, and whether it is stuck.

    Any solution lies in a case up to `depth`.
    """
    steps = 0
    while depth >= 0 and steps < allowed:
        work, emptied, _ = narrow(cases, depth)
        steps += work
        if emptied != ALIVE:
            depth -= 1
        elif (
            done < len(splits) and depth + 1 < len(cases.left) and split(cases, depth, splits[done])
        ):
            depth += 1
            done += 1
        else:
            return depth, done, steps, True
    return depth, done, steps, False


@inlined
def split(cases: Cases, depth: int, h: int) -> bool:
    """Give h its first point at the next depth, and its others at this one. Says if it had any."""
    left = cases.left
    height, words = left.shape[1:]
    x = first_of(left[depth, h])
    if x < 0:
        return False
    for g in range(height):
        for w in range(words):
            left[depth + 1, g, w] = left[depth, g, w] if g != h else 0
    left[depth + 1, h, x // BITS] = 1 << (x % BITS)
    left[depth, h, x // BITS] ^= 1 << (x % BITS)
    cases.changed[depth] = cases.changed[depth + 1] = h
    return True


@inlined
def narrow(cases: Cases, depth: int) -> tuple[int, int, int]:
    """While no point left to some h hits some g, leave g only the points that hit h.

    Gives the steps, and then a g that has no point left and its h, or else ALIVE twice.
    """
    differ, left, changed, queue, is_queued = cases
    height, words = left.shape[1:]
    waiting, steps = 0, 4 * height * words
    for h in range(height):
        is_queued[h] = changed[depth] in (h, _EVERYONE)
        if is_queued[h]:
            queue[waiting] = h
            waiting += 1
    while waiting:
        waiting -= 1
        steps += 4 * height * words
        h = queue[waiting]
        is_queued[h] = False
        for g in range(height):
            hitting = 0
            for w in range(words):
                hitting |= left[depth, h, w] & differ[h, g, w]
            if hitting or g == h:
                continue
            lost = kept = 0
            for w in range(words):
                lost |= left[depth, g, w] & ~differ[h, g, w]
                left[depth, g, w] &= differ[h, g, w]
                kept |= left[depth, g, w]
            if not kept:
                return steps, g, h
            if lost and not is_queued[g]:
                is_queued[g] = True
                queue[waiting] = g
                waiting += 1
    return steps, ALIVE, ALIVE
