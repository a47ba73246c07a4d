"""Local search for an order under which no target's selected hypotheses shatter a listed set.

Each hypothesis in turn slides towards one end, and settles where the shattered sets weigh least.
A set that is still shattered after a sweep grows heavier.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from verifier.kernel.bits import packed
from verifier.kernel.jit import WORTH_COMPILING, fastest, inner

Array = NDArray[Any]
MAX_ENTRIES = 100_000_000  # of any one table
_CALL = 300_000_000  # steps between two chances for Ctrl-C


class _Tables(NamedTuple):
    """What no move changes."""

    differ: Array  # [g, h]: the points where they differ, as words
    family: Array  # [g, h]: a number for that set of points
    patterns: Array  # [that number, t]: its trace on the t-th set


class _Counts(NamedTuple):
    """What the present order gives."""

    ahead: Array  # [g, h]: how many keep h from selecting g
    shown: Array  # [h, t, pattern]: the rivals of h with that pattern on the t-th set
    missing: Array  # [h, t]: the patterns that none shows
    weight: Array  # [h, t]: the cost if that set is shattered


@inner
def _toggle(step: int, patterns: Array, shown: Array, missing: Array, weight: Array) -> int:
    """A target gains or loses a rival. Returns the change in the weight of its shattered sets."""
    change = 0
    for t in range(len(patterns)):
        before = shown[t, patterns[t]]
        shown[t, patterns[t]] = before + step
        edge = 2 * before + step == 1
        change += weight[t] * (edge & (2 * missing[t] - step == 1))
        missing[t] -= edge * step
    return step * change


@inner
def _within(differ: Array, u: int, g: int, h: int) -> bool:
    """Whether u is in the version space of g and h."""
    outside = 0
    for w in range(differ.shape[2]):
        outside |= differ[u, h, w] & ~differ[g, h, w]
    return not outside


def _enter(places: Array, order: Array, tables: _Tables, state: _Counts) -> None:
    """Count the hypotheses at these places as rivals of the targets that select them."""
    differ, family, patterns = tables
    ahead, shown, missing, weight = state
    for at in places:
        g = order[at]
        for h in range(len(order)):
            for u in order[:at]:
                ahead[g, h] += _within(differ, u, g, h)
            if not ahead[g, h]:
                _toggle(1, patterns[family[g, h]], shown[h], missing[h], weight[h])


def _slide(moves: Array, luck: Array, order: Array, tables: _Tables, state: _Counts) -> None:
    """Move each hypothesis to its best place on the way to its goal. `luck` breaks ties."""
    differ, family, patterns = tables
    ahead, shown, missing, weight = state
    for mover, goal in moves:
        at = best = int(np.argmax(order == mover))
        cost = least = 0
        for leg in range(2):
            while at != goal:
                i = at if goal > at else at - 1
                a, b = order[i], order[i + 1]
                order[i], order[i + 1] = b, a
                at += 1 if goal > at else -1
                for g, u, step in ((a, b, -1), (b, a, 1)):
                    for h in range(len(order)):
                        if _within(differ, u, g, h):
                            ahead[g, h] -= step
                            if 2 * ahead[g, h] + step == 1:
                                cost += _toggle(
                                    step, patterns[family[g, h]], shown[h], missing[h], weight[h]
                                )
                if leg == 0 and (cost, luck[at]) < (least, luck[best]):
                    best, least = at, cost
            goal = best


def sweeps(codes: Array, order: Array, sets: Array) -> Iterator[int]:
    """Improve `order` in place for ever, and say how many sets are shattered after each sweep.

    It yields nothing if its tables would be too large.
    """
    (height, width), (count, size) = codes.shape, sets.shape
    if max(height * height * (width + 64), height * count << size) > MAX_ENTRIES:
        return
    differs = (codes[:, None] != codes).reshape(-1, width)
    differ = packed(differs).view(np.int64).reshape(height, height, -1)
    kinds, family = np.unique(differ.view(f"V{differ[0, 0].nbytes}"), return_inverse=True)
    if len(kinds) * count > MAX_ENTRIES:
        return
    columns = np.unpackbits(kinds[:, None].view(np.uint8), axis=1, bitorder="little").astype(
        np.uint16
    )
    patterns = np.zeros((len(kinds), count), np.uint16)
    for i in range(size):
        patterns |= columns[:, sets[:, i]] << i
    tables = _Tables(differ, family.reshape(height, height), patterns)
    ahead = np.zeros((height, height), np.int16)
    shown = np.zeros((height, count, 1 << size), np.int16)
    missing = np.full((height, count), 1 << size, np.int16)
    weight = np.ones((height, count), np.int32)
    state = _Counts(ahead, shown, missing, weight)
    random = np.random.default_rng(size)
    calls = 1 + height * height * (8 * count + 4 * differ[0].size) // _CALL
    enter = fastest(_enter, WORTH_COMPILING)
    slide = fastest(_slide, WORTH_COMPILING)
    for places in np.array_split(np.arange(height), calls):
        enter(places, order, tables, state)
    while True:
        moves = np.stack([random.permutation(height), random.choice([0, height - 1], height)], 1)
        for some in np.array_split(moves, calls):
            slide(some, random.permutation(height), order, tables, state)
        weight += missing == 0
        yield int((missing == 0).sum())
