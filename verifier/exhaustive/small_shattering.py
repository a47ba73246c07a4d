"""The Natarajan, DS and graph dimensions of many tiny total classes, by their definitions.

A set of hypotheses is a bit mask, and `agree[h, x]` has those that agree with h at x.
"""

import numpy as np

from verifier.kernel.fields import Ints
from verifier.kernel.jit import Meter, inner

MAX_HYPOTHESES = 62  # bits of a mask
FEW_POINTS = 6  # on more, it is quicker to search than to try every set of them
_NATARAJAN, _DS, _GRAPH = range(3)
_SENSES = {"vc": _NATARAJAN, "natarajan": _NATARAJAN, "ds": _DS, "graph": _GRAPH}
_METER = Meter()


def dimensions(tables: Ints, kind: str) -> Ints:
    _, height, width = tables.shape
    loop = _METER.fastest(_dimensions, tables.size * (4 * height + (8 << width) // width))
    return loop(np.array(tables, np.int64, order="C"), _SENSES[kind])


def _dimensions(tables: Ints, sense: int) -> Ints:
    count, height, width = tables.shape
    largest = np.zeros(count, np.int64)
    agree = np.zeros((height, width), np.int64)
    points = np.zeros(width, np.int64)
    cells = np.zeros(1 << width, np.int64)
    for t in range(count):
        for h in range(height):
            for x in range(width):
                agree[h, x] = 0
                for g in range(height):
                    agree[h, x] |= int(tables[t, g, x] == tables[t, h, x]) << g
        # The subsets of a shattered set are shattered, and come before it. So a set that beats
        # all earlier ones does so by one point.
        for subset in range(1, 1 << width):
            size = 0
            for x in range(width):
                if (subset >> x) & 1:
                    points[size] = x
                    size += 1
            if size == largest[t] + 1 and height >= 1 << size:
                if sense == _DS:
                    largest[t] += _has_pseudocube(agree, points[:size])
                else:
                    largest[t] += _has_patterns(agree, points[:size], sense == _GRAPH, cells)
    return largest


@inner
def _has_patterns(agree: Ints, points: Ints, graph: bool, cells: Ints) -> bool:
    """Whether some h has every pattern of agreeing with it, or else with some g: a box.

    For `graph`, disagreeing with h takes the place of agreeing with g.
    """
    height = len(agree)
    for h in range(height):
        for g in range(1 if graph else h):
            cells[0] = (1 << height) - 1
            count, is_full = 1, True
            for x in points:  # cells[:count] has the patterns on the earlier points
                other = ~agree[h, x] & (-1 if graph else agree[g, x])
                for c in range(count):
                    cells[count + c] = cells[c] & other
                    cells[c] &= agree[h, x]
                    is_full = is_full and cells[c] != 0 and cells[count + c] != 0
                count *= 2
                if not is_full:
                    break
            if is_full:
                return True
    return False


@inner
def _has_pseudocube(agree: Ints, points: Ints) -> bool:
    """Peel off those that lack a neighbour. None that gives a word of a pseudocube ever does."""
    left, before = (1 << len(agree)) - 1, 0
    while left != before:
        before = left
        for h in range(len(agree)):
            for x in points:
                neighbours = left & ~agree[h, x]
                for z in points:
                    if z != x:
                        neighbours &= agree[h, z]
                if not neighbours:
                    left &= ~(1 << h)
                    break
    return left != 0
