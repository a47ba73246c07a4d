"""The search for `size` tests that split the rows into 2^size cells, none of them empty.

A *test* looks at one point, and puts a row on side 0, on side 1 or on neither. This decides graph
shattering, and every kind of shattering on two labels. See docs/trust/dimensions.md.

Word w of a row's mask has two bits for each of the tests from TESTS · w on: one for each side.
"""

from typing import NamedTuple

import numpy as np

from verifier.exhaustive.atoms import Ints, Row, sort
from verifier.kernel.jit import fastest, inner, lean

TESTS = 31  # in a word
ANY_OTHER = -1  # in place of a test's second label
_ALL = (1 << (2 * TESTS)) - 1
_SIDE_0 = _ALL // 3  # every other bit
_RANKS = 128  # more than any cell's


class Splits(NamedTuple):
    """The input of the search. Rows are numbered by their place in `order`."""

    first: Ints  # [i]: the first test of the i-th point. One more entry ends the last point's
    point: Ints  # [test]: that i
    rarer: Ints  # [test]: the side with fewer rows, which is the likelier to fail
    mask: Ints  # [word, row]
    gap: Ints  # [row]: from this test on, it has the sides of the row before it
    order: Ints  # [row]: its row in the table


class Scratch(NamedTuple):
    """The state of the search. Its first index k is the number of tests that have been chosen.

    Cell c has the rows whose side of the j-th test is bit j of c.
    """

    chosen: Ints  # [k]: the test that was tried last after those k
    rows: Ints  # [k, place]: cell c has the places from low[k, c] up to high[k, c]
    gap: Ints  # [k, place]: as in `Splits`, among the tests of later points
    low: Ints
    high: Ints
    live: Ints  # [k, word]: both bits of each test that may still be chosen
    visit: Ints  # [k, i]: the cells, in the order in which to split them
    cells: Ints  # 0, 1, 2, ...
    rank: Ints  # [cell]: its key in that order
    starts: Ints  # for `sort`


def prepare(
    columns: Ints, points: Ints, first: Ints, labels: Ints, against: Ints, steps: int
) -> Splits:
    """Side 0 of each test has its entry of `labels`, and side 1 its entry of `against`.

    `steps` says how much work there is, so that the loops are compiled if that pays.
    """
    point = np.repeat(np.arange(len(points)), first[1:] - first[:-1])
    # Most of the work is on the last tests. So the numbers begin where those get a word together.
    unused = (-1 - len(point)) % TESTS
    mask, rarer = fastest(_masks, steps)(columns, points[point], labels, against, unused)
    first = unused + first
    point = np.concatenate([np.zeros(unused, np.int64), point])
    order = np.lexsort(mask)  # any order is right, and this one makes the gaps small
    mask = mask.take(order, axis=1)
    return Splits(first, point, rarer, mask, fastest(_gaps, steps)(mask), order)


def _masks(
    columns: Ints, points: Ints, labels: Ints, against: Ints, unused: int
) -> tuple[Ints, Ints]:
    height = columns.shape[1]
    mask = np.zeros(((unused + len(points)) // TESTS + 1, height), np.int64)
    rarer = np.zeros(unused + len(points), np.int64)
    for i in range(len(points)):
        column, zero, one = columns[points[i]], labels[i], against[i]
        word = mask[(unused + i) // TESTS]
        shift = 2 * ((unused + i) % TESTS)
        excess = 0  # of side 0 over side 1
        for h in range(height):
            label = column[h]
            is_other = (one == ANY_OTHER) | (label == one)
            sides = 0  # a bit for each side that has h
            if label == zero:
                sides = 1
            elif (label >= 0) & is_other:
                sides = 2
            word[h] |= sides << shift
            excess += (sides & 1) - (sides >> 1)
        rarer[unused + i] = excess > 0
    return mask, rarer


def _gaps(mask: Ints) -> Ints:
    words, height = mask.shape
    gap = np.zeros(height, np.int32)
    for h in range(1, height):
        w = words - 1
        while w > 0 and mask[w, h] == mask[w, h - 1]:
            w -= 1
        differing = mask[w, h] ^ mask[w, h - 1]
        gap[h] = w * TESTS
        while differing:
            differing >>= 2
            gap[h] += 1
    return gap


def find(
    given: Splits, size: int, window: Ints, most: int, steps: int
) -> tuple[int, Ints | None, Ints]:
    """The steps taken, the points or None, and a row of each cell. It stops after `most` steps."""
    words, height = given.mask.shape
    levels, cells = size + 1, 1 << size
    scratch = Scratch(
        chosen=np.full(levels, -1),
        rows=np.empty((levels, height + 1), Row),
        gap=np.empty((levels, height + 1), np.int32),
        low=np.zeros((levels, cells), np.int64),
        high=np.zeros((levels, cells), np.int64),
        live=np.full((levels, words), _ALL),
        visit=np.zeros((levels, cells), np.int64),
        cells=np.arange(cells),
        rank=np.zeros(cells, np.int64),
        starts=np.zeros(_RANKS + 1, np.int64),
    )
    scratch.rows[0, :height] = np.arange(height)
    scratch.gap[0, :height] = given.gap
    scratch.high[0, 0] = height
    taken, found = fastest(_search, steps)(given, scratch, size, window, most)
    if not found:
        return taken, None, given.order[:0]
    rows = scratch.rows[size, scratch.low[size]]
    return taken, given.point[scratch.chosen[:size]], given.order[rows]


@lean
def _search(given: Splits, s: Scratch, size: int, window: Ints, most: int) -> tuple[int, bool]:
    """Depth first. Every solution in the window that comes before `chosen[: k + 1]` is ruled out.

    If a solution begins with `chosen[:k]`, all its other tests are live at level k.
    """
    first, width = given.first, len(given.first) - 1
    k = steps = 0
    while 0 <= k < size and steps <= most:
        left = size - k - 1  # tests to come after this one
        start = first[min(window[min(k, 2), 0], width)]
        end = first[min(window[min(k, 2), 1], width - left)]
        test = _next_live(s.live[k], max(s.chosen[k] + 1, start), end)
        if test >= end:
            k -= 1
            continue
        s.chosen[k] = test
        later = first[given.point[test] + 1]  # the first test of the next point
        taken, is_promising = _descend(given, s, k, later, left)
        steps += taken
        if is_promising:
            k += 1
            s.chosen[k] = later - 1
            _order_cells(s, k, left)
    return steps, k == size


@inner
def _order_cells(s: Scratch, k: int, left: int) -> None:
    """Small cells are the likeliest to fail, so they go first. Any order would be right."""
    top = 0
    for c in range(1 << k):
        # The rank grows as the logarithm of the cell's size, by 4 for each doubling.
        bulk, rank = (2 * (s.high[k, c] - s.low[k, c])) >> left, 0
        while bulk >= 8:
            bulk >>= 1
            rank += 4
        s.rank[c] = rank + bulk
        top = max(top, s.rank[c])
    sort(s.cells[: 1 << k], s.rank, top + 1, s.visit[k], s.starts)


@inner
def _next_live(live: Ints, test: int, end: int) -> int:
    """The first live test from `test` on, or one that is not below `end`."""
    while test < end:
        remaining = live[test // TESTS] >> (2 * (test % TESTS))
        if remaining & 1:
            break
        test += 1 if remaining else TESTS - test % TESTS
    return test


@inner
def _descend(given: Splits, s: Scratch, k: int, later: int, left: int) -> tuple[int, bool]:
    """Make level k + 1 by `chosen[k]`. Gives the steps, and whether `left` tests may follow."""
    mask, rarer = given.mask, given.rarer[s.chosen[k]]
    live, words = s.live[k + 1], len(mask)
    begin = later // TESTS  # no earlier word is read again
    for w in range(begin, words):
        live[w] = s.live[k, w]
    live[begin] &= -1 << (2 * (later % TESTS))
    steps = high = 0
    for i in range(2 << k):
        parent = s.visit[k, i >> 1]
        side = (i & 1) ^ rarer
        low = high
        high = _fill(mask, s, k, parent, side, later, low)
        cell = (side << k) | parent
        s.low[k + 1, cell] = low
        s.high[k + 1, cell] = high
        steps += 3 * (s.high[k, parent] - s.low[k, parent]) + 5 * (words - begin)
        if high - low < 1 << left:
            return steps, False
        if left and _narrow(mask, s.rows[k + 1, low:high], live, begin, left) < left:
            return steps, False
    return steps, True


@inner
def _fill(mask: Ints, s: Scratch, k: int, parent: int, side: int, later: int, out: int) -> int:
    """Write a cell's rows on one side of `chosen[k]` to level k + 1, from `out` on. Gives the end.

    A row is left out if no test from `later` on tells it from the row that was written last.
    """
    word = mask[s.chosen[k] // TESTS]
    bit = 2 * (s.chosen[k] % TESTS) + side
    rows, gaps = s.rows[k], s.gap[k]
    new_rows, new_gaps = s.rows[k + 1], s.gap[k + 1]
    place = np.uint64(out)
    gap = len(mask) * TESTS  # past every test, as no row has been written
    # On the tests from both `gap` and `later` on, rows[i] has the sides of the last row written.
    for i in range(np.uint64(s.low[k, parent]), np.uint64(s.high[k, parent])):
        gap = max(gap, gaps[i])
        is_on_side = (word[rows[i]] >> bit) & 1
        # Writing in any case, and moving on only if the row is kept, saves a branch.
        new_rows[place] = rows[i]
        new_gaps[place] = gap
        place += np.uint64(is_on_side & (gap > later))
        gap &= is_on_side - 1  # 0 after a row that was written, or that repeats the last
    return int(place)


@inner
def _narrow(mask: Ints, rows: Ints, live: Ints, begin: int, left: int) -> int:
    """Keep live, and count, the tests with min(2^(left − 1), 4) of a cell's rows on each side."""
    count = 0
    for w in range(begin, len(mask)):
        # A bit of `four` is set once four rows have had it. Where fewer do, the count starts ahead.
        one = two = -1 if left < 3 else 0
        three = -1 if left < 2 else 0
        four = 0
        wanted, word = live[w], mask[w]
        for h in rows:
            if not wanted & ~four:
                break
            sides = word[h]
            four |= three & sides
            three |= two & sides
            two |= one & sides
            one |= sides
        tests = wanted & four & (four >> 1) & _SIDE_0
        live[w] = tests | (tests << 1)
        while tests and count < left:  # more than `left` need not be counted
            tests &= tests - 1
            count += 1
    return count
