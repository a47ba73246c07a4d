"""For pseudocubes.py: the bits of atoms, and the boxes among some words.

A *box* is the set of all mixtures of two words that differ everywhere.
"""

from typing import NamedTuple

import numpy as np

from verifier.exhaustive.atoms import Ints, Row
from verifier.kernel.jit import inner

BITS = 61  # atoms with a bit of their own
OTHER = 1 << BITS  # the bit for all the points whose atoms have none


@inner
def paired(bits: int, link: int) -> int:
    """Drop each atom that is alone at its point. `link` has bit i if i and i + 1 share a point."""
    # `above` has the places that are up to `reach` above one of the bits, and at its point.
    # `below` likewise. `link` has bit i if i and i + reach share a point.
    above = (bits & link) << 1
    below = (bits >> 1) & link
    reach = 1
    while link & (link >> 1):
        above |= (above & link) << reach
        below |= (below >> reach) & link
        link &= link >> reach
        reach *= 2
    return bits & (above | below | OTHER)


class Boxes(NamedTuple):
    """Scratch. An *item* of level j is a word on the first j points, with a box on the others.

    Two labels at the j-th point pair up items of level j into those of level j − 1. The items of
    a level are in runs, one for each label at that point.
    """

    row: Ints  # [j, item]: a row that has its word
    bits: Ints  # [j, item]: the bits that all its words have
    marked: Ints  # [j, item]: the bits of the whole boxes through it that have been found
    twin: Ints  # [j, item]: its half with the first label, an item of level j + 1
    mate: Ints  # its half with the second label
    slot: Ints  # [j, word on j − 1 points]: its item with the first label, unless that is stale
    items: Ints  # [j]: how many there are
    begin: Ints  # [j]: the run of the first label is from `begin` up to `end`
    end: Ints
    second: Ints  # [j]: where the next run to pair it with begins

    @classmethod
    def empty(cls, levels: int, height: int) -> "Boxes":
        row, twin, mate, slot = np.zeros((4, levels, height), Row)
        bits, marked = np.empty((2, levels, height), np.int64)
        items, begin, end, second = np.zeros((4, levels), np.int64)
        return cls(row, bits, marked, twin, mate, slot, items, begin, end, second)


@inner
def mark_boxes(
    b: Boxes, k: int, core: Ints, live: Ints, word: Ints, label: Ints, link: int, enough: int
) -> tuple[int, bool]:
    """Give `marked[k, i]` the bits that all words of some box through `core[i]` have.

    It stops after `enough` boxes. Gives the steps, and whether it saw all. At each level from j
    up, every pair of runs before `begin` and `second` has been followed.
    """
    for i in range(len(core)):
        b.row[k, i] = core[i]
        b.bits[k, i] = live[core[i]]
        b.marked[k, i] = 0
    _enter(b, k, len(core))
    j, steps = k, 0
    while j <= k:
        if j == 0:  # the one item is a whole box
            b.marked[0, 0] = b.bits[0, 0]
            enough -= 1
        elif b.second[j] == b.items[j] and b.end[j] < b.items[j]:
            _next_first_label(b, j, word[j - 1], label[j])
        if j == 0 or b.second[j] == b.items[j] or enough <= 0:
            if j < k:
                for i in range(b.items[j]):
                    b.marked[j + 1, b.twin[j, i]] |= b.marked[j, i]
                    b.marked[j + 1, b.mate[j, i]] |= b.marked[j, i]
            j += 1
            continue
        before = b.second[j]
        pairs = _pair_up(b, j, word[j - 1], label[j], link)
        steps += 12 * (b.second[j] - before)
        if pairs >= 1 << (j - 1):
            j -= 1
            _enter(b, j, pairs)
    return steps, enough > 0


@inner
def _enter(b: Boxes, j: int, items: int) -> None:
    """Begin a level as if an empty first run had been paired with all the others."""
    b.items[j] = b.second[j] = items
    b.begin[j] = b.end[j] = 0


@inner
def _next_first_label(b: Boxes, j: int, shorter: Ints, label: Ints) -> None:
    row, slot, items = b.row[j], b.slot[j], b.items[j]
    begin = end = b.end[j]
    while end < items and label[row[end]] == label[row[begin]]:
        slot[shorter[row[end]]] = end
        end += 1
    b.begin[j] = begin
    b.end[j] = b.second[j] = end


@inner
def _pair_up(b: Boxes, j: int, shorter: Ints, label: Ints, link: int) -> int:
    """Make level j − 1 from the first run and the next second one. Gives its number of items."""
    row, bits, slot = b.row[j], b.bits[j], b.slot[j]
    begin = b.begin[j]
    end = b.end[j]
    items = b.items[j]
    mate = b.second[j]
    second_label = label[row[mate]]
    pairs = 0
    while mate < items and label[row[mate]] == second_label:
        h = row[mate]
        twin = slot[shorter[h]]
        if begin <= twin < end and shorter[row[twin]] == shorter[h]:
            shared = paired(bits[twin] & bits[mate], link)
            b.row[j - 1, pairs] = h
            b.bits[j - 1, pairs] = shared
            b.marked[j - 1, pairs] = 0
            b.twin[j - 1, pairs] = twin
            b.mate[j - 1, pairs] = mate
            pairs += int(shared != 0)
        mate += 1
    b.second[j] = mate
    return pairs
