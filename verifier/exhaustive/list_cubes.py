"""The projections that hold a k-pseudocube. See docs/trust/quantities.md.

A k-pseudocube is a non-empty set of words, each with k neighbours in the set in each direction. The
*core* of a projection is the union of its k-pseudocubes.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from verifier.kernel.fields import Ints
from verifier.kernel.jit import Meter, fastest, inner, lean

Numbers = NDArray[np.int32]
_METER = Meter()


class _Walk(NamedTuple):
    """The state at each depth d, for the projection on the points `chosen[:d]`."""

    chosen: Ints
    in_core: NDArray[np.bool_]  # [d, h]: the word of h is in the core
    # [d, i, h]: for h in the core, a number for its word without the point i. With i = d, that is
    # its whole word. Equal numbers mean equal words.
    names: Numbers


class _Scratch(NamedTuple):
    rows: Numbers  # the hypotheses still in question, sorted by their label at the new point
    labels: Numbers  # those labels
    words: Numbers  # one hypothesis for each word that is left
    latest: Numbers  # for each old number, the last label that it was seen with
    renamed: Numbers  # and the new number of that pair
    tally: Numbers


@inner
def _refine(old: Numbers, new: Numbers, count: int, scratch: _Scratch) -> None:
    """Give two rows the same new number just if they have the same old one and the same label."""
    rows, labels, _, latest, renamed, _ = scratch
    latest[:] = -1
    for i in range(count):  # the rows of one label are consecutive
        name = old[rows[i]]
        # A pair is named after the first row that has it.
        renamed[name] = renamed[name] if latest[name] == labels[i] else rows[i]
        latest[name] = labels[i]
        new[rows[i]] = renamed[name]


@inner
def _thin(line: Numbers, count: int, neighbours: int, scratch: _Scratch) -> int:
    """Drop the words that have too few neighbours on their line. Gives the number left."""
    words, tally = scratch.words, scratch.tally
    tally[:] = 0
    for i in range(count):
        tally[line[words[i]]] += 1
    kept = 0
    for i in range(count):
        words[kept] = words[i]
        kept += int(tally[line[words[i]]] > neighbours)
    return kept


@inner
def _descend(walk: _Walk, depth: int, count: int, neighbours: int, scratch: _Scratch) -> int:
    """Fill in the next depth from `count` rows. Gives the number of words in its core."""
    old, new = walk.names[depth], walk.names[depth + 1]
    rows, words = scratch.rows, scratch.words
    word = new[depth + 1]
    _refine(old[depth], word, count, scratch)
    left = 0
    for i in range(count):
        new[depth, rows[i]] = old[depth, rows[i]]
        words[left] = rows[i]
        left += int(word[rows[i]] == rows[i])
    left = _thin(new[depth], left, neighbours, scratch)
    for i in range(depth):
        if left:
            _refine(old[i], new[i], count, scratch)
            left = _thin(new[i], left, neighbours, scratch)
    before = count + 1
    while 0 < left < before:  # no word of the core is ever dropped
        before = left
        for i in range(depth + 1):
            left = _thin(new[i], left, neighbours, scratch)
    in_core = walk.in_core[depth + 1]
    in_core[:] = False
    for i in range(left):
        in_core[words[i]] = True
    for i in range(count if left else 0):
        in_core[rows[i]] = in_core[word[rows[i]]]
    return left


@lean
def _advance(
    by_label: Numbers,
    labels: Numbers,
    walk: _Walk,
    scratch: _Scratch,
    neighbours: int,
    size: int,
    depth: int,
    steps: int,
) -> tuple[int, int, bool]:
    """Go on, in lexicographic order, to the next set of at least `size` points that has a core.

    Gives the depth (−1 at the end), the steps left, and whether `chosen[:depth]` is such a set.
    """
    points, height = labels.shape
    chosen = walk.chosen
    while depth >= 0 and steps > 0:
        x = chosen[depth] + 1
        if x == points or depth + (points - x) < size or depth + 1 == len(chosen):
            depth -= 1
            continue
        chosen[depth] = x
        steps -= 8 * height * (depth + 1)
        count = 0
        for i in range(height):  # a word of the new core extends one of the old core
            scratch.rows[count] = by_label[x, i]
            scratch.labels[count] = labels[x, i]
            count += int(walk.in_core[depth, by_label[x, i]])
        if _descend(walk, depth, count, neighbours, scratch):
            depth += 1
            chosen[depth] = x
            if depth >= size:
                return depth, steps, True
    return depth, steps, False


def cores(codes: Ints, neighbours: int, size: int) -> Iterator[tuple[Ints, Ints]]:
    """Each set of at least `size` ≥ 1 points that has a core, and a hypothesis for each word."""
    height = len(codes)
    levels = height.bit_length()  # a pseudocube on d points has at least 2^d words
    by_label = np.ascontiguousarray(np.argsort(codes.T, axis=1, kind="stable"), np.int32)
    labels = np.ascontiguousarray(np.sort(codes.T, axis=1), np.int32)
    walk = _Walk(
        chosen=np.full(levels, -1),
        in_core=np.ones((levels, height), bool),
        names=np.zeros((levels, levels, height), np.int32),
    )
    scratch = _Scratch(*np.zeros((6, height), np.int32))
    depth = 0
    while depth >= 0:
        allowed = _METER.slice()
        loop = fastest(_advance, _METER.steps + 8 * height * levels)
        depth, left, found = loop(by_label, labels, walk, scratch, neighbours, size, depth, allowed)
        _METER.add(allowed - left)
        if found:
            is_first = walk.names[depth, depth] == np.arange(height)
            yield walk.chosen[:depth].copy(), np.flatnonzero(walk.in_core[depth] & is_first)
