"""The hot loops that look for a shattered set of a given size. See docs/trust/dimensions.md.

Both go through sets of points in increasing order. With k of `size` points chosen, each word of
a box or pseudocube must still have 2^(size − k) different continuations, which prunes the search.
They return the steps taken, and the points and one row for each word: none if there is no set.
The first two points lie in the ranges `window[0]` and `window[1]`, so that work can be shared out.
"""

import numpy as np

from verifier.kernel.fields import Ints
from verifier.kernel.jit import inner

BITS = 62  # of a mask, so that no shift reaches the sign
RARE, COMMON = 1, 2  # as labels; 0 is "undefined"
Found = tuple[int, Ints, Ints]


@inner
def _sort(items: Ints, key: Ints, bound: int, out: Ints, ends: Ints) -> None:
    """A stable counting sort, by keys below `bound`."""
    for k in range(bound + 1):
        ends[k] = 0
    for item in items:
        ends[key[item] + 1] += 1
    for k in range(bound):
        ends[k + 1] += ends[k]
    for item in items:
        out[ends[key[item]]] = item
        ends[key[item]] += 1


def atoms(codes: Ints, size: int, sides: int) -> tuple[Ints, Ints, Ints]:
    """The points that can take part, their columns, and where their atoms begin.

    An atom is a point with a label that occurs 2^(size − 1) times. At the i-th point, label
    COMMON + j is atom first[i] + j. As many rows must have some other label there.
    """
    height, width = codes.shape
    points, first = np.zeros(width, np.int64), np.zeros(width + 1, np.int64)
    label, count = np.zeros((width, height), np.int64), np.zeros(max(codes.max(), 0) + 1, np.int64)
    need, kept = 1 << size - 1, 0
    for x in range(width):
        count[:] = 0
        for h in range(height):
            if codes[h, x] >= 0:
                count[codes[h, x]] += 1
        defined, found = count.sum(), 0
        for y in range(len(count)):
            common = need <= count[y] <= defined - need and (size > 1 or found < 2)
            count[y] = COMMON + found if common else RARE
            found += int(common)
        if found * sides >= 2:
            for h in range(height):
                label[kept, h] = count[codes[h, x]] if codes[h, x] >= 0 else 0
            points[kept], first[kept + 1] = x, first[kept] + found
            kept += 1
    return points[:kept], label[:kept], first[: kept + 1]


def masks(label: Ints, first: Ints, sides: int) -> tuple[Ints, Ints, Ints, Ints]:
    """For `boxes`: each row's atoms as bits (side 1: the atoms it contradicts), each atom's point,
    and the rows in an order with numbers tail[x, row] that are equal when all labels after x are.
    """
    width, height = label.shape
    mask = np.zeros((sides, first[width] // BITS + 1, height), np.int64)
    point, ends = np.zeros(first[width], np.int64), np.zeros(height + COMMON + 1, np.int64)
    order, spare = np.arange(height), np.arange(height)
    for x in range(width):
        _sort(order, label[x], COMMON + first[x + 1] - first[x], spare, ends)
        order, spare = spare, order
        for atom in range(first[x], first[x + 1]):
            point[atom] = x
            for h in range(height):
                if label[x, h] == COMMON + atom - first[x]:
                    mask[0, atom // BITS, h] |= 1 << atom % BITS
                elif sides == 2 and label[x, h]:
                    mask[1, atom // BITS, h] |= 1 << atom % BITS
    tail = np.zeros((width, height), np.int64)
    for x in range(width - 1, 0, -1):
        for j in range(1, height):
            g, h = order[j - 1], order[j]
            differ = tail[x, g] != tail[x, h] or label[x, g] != label[x, h]
            tail[x - 1, h] = tail[x - 1, g] + int(differ)
    return mask, point, order, tail


@inner
def _next(live: Ints, level: int, atom: int, end: int) -> int:
    """The first live atom from `atom` on, or at least `end`."""
    while atom < end and not live[level, atom // BITS] >> atom % BITS & 1:
        atom += 1 if live[level, atom // BITS] >> atom % BITS else BITS - atom % BITS
    return atom


def boxes(
    first: Ints,
    mask: Ints,
    point: Ints,
    order: Ints,
    tail: Ints,
    size: int,
    window: Ints,
    most: int,
) -> Found:
    """Split the rows in two at each of `size` points, so that none of the 2^size cells is empty.

    Move 2k takes the rows with one atom, and move 2k + 1 those with a later atom of that point
    (Natarajan) or, with two sides, those that contradict it (graph). Cell 0 has every first atom.
    """
    sides, words, height = mask.shape
    rows = np.empty((size + 1, height + 1), np.int64)  # cell c is rows[k, low[k, c] : high[k, c]]
    low, high = np.zeros((size + 1, 1 << size), np.int64), np.zeros((size + 1, 1 << size), np.int64)
    visit, cells, bulk = np.zeros_like(low), np.arange(1 << size), np.arange(1 << size)
    live = np.full((2 * size + 1, words), (1 << BITS) - 1)  # the atoms that each cell can split
    pick, used = np.full(2 * size + 1, -1), np.zeros(2 * size + 1, np.int64)
    points, ends = np.zeros(size, np.int64), np.zeros(33, np.int64)
    for j in range(height):
        rows[0, j] = order[j]
    high[0, 0], move, steps = height, 0, 0
    while 0 <= move < 2 * size and steps <= most:
        k, side = move >> 1, move & 1
        atom, left = pick[move] + 1, size - k - 1
        if side:
            end = pick[move - 1] + 1 if sides == 2 else first[points[k] + 1]
        else:
            end = first[min(len(first) - 1 - left, window[min(k, 2), 1])]
            atom = max(atom, first[min(len(first) - 1, window[min(k, 2), 0])])
        pick[move] = atom = _next(live, 2 * k, atom, end)
        if atom >= end:
            move -= 1
            continue
        points[k] = x = point[atom]
        later = first[x + 1]
        if sides == 1 and not side and _next(live, move, atom + 1, later) >= later:
            continue
        for w in range(later // BITS, words):
            live[move + 1, w] = live[move, w]
        live[move + 1, later // BITS] &= -1 << later % BITS
        layer, word, bit = side * (sides - 1), atom // BITS, atom % BITS
        out, viable = used[move] * side, True
        for c in range(1 << k):
            cell, begin, last = visit[k, c], out, -1
            for j in range(low[k, cell], high[k, cell]):
                rows[k + 1, out] = h = rows[k, j]
                keep = mask[layer, word, h] >> bit & (tail[x, h] != last)
                out, last = out + keep, tail[x, h] if keep else last
            low[k + 1, side << k | cell], high[k + 1, side << k | cell] = begin, out
            steps += 3 * (high[k, cell] - low[k, cell] + words)
            viable = out - begin >= 1 << left
            if viable and left:
                alive = 0
                for w in range(later // BITS, words):
                    wanted = live[move + 1, w]
                    for s in range(sides):
                        # Count to 2^(left − 1), but no further than 4, in every bit at once.
                        one = two = -1 if left < 3 else 0
                        three, four, j = -1 if left < 2 else 0, 0, begin
                        while j < out and wanted & ~four:
                            seen, j = mask[s, w, rows[k + 1, j]], j + 1
                            four, three = four | three & seen, three | two & seen
                            two, one = two | one & seen, one | seen
                        wanted &= four
                        steps += 3 * (j - begin)
                    live[move + 1, w] = wanted
                    while wanted:
                        wanted, alive = wanted & wanted - 1, alive + 1
                viable = alive * sides >= 2 * left
            if not viable:
                break
        if viable:
            move += 1
            used[move], pick[move] = out, later - 1 if side else atom + 1 - sides
            if side:  # small cells are the likeliest to fail, so they go first
                for c in range(2 << k):
                    bulk[c] = min(31, 2 * (high[k + 1, c] - low[k + 1, c]) >> left)
                _sort(cells[: 2 << k], bulk, 32, visit[k + 1], ends)
    if move < 2 * size:
        return steps, points[:0], cells[:0]
    for c in range(1 << size):
        cells[c] = rows[size, low[size, c]]
    return steps, points, cells


def pseudocubes(first: Ints, label: Ints, size: int, window: Ints, most: int) -> Found:
    """Add one point after another, and peel off the words that lack a neighbour or continuations.

    A word, and a line (the words that agree off one point), goes by the name of its first row.
    """
    width, height = label.shape
    rows, word = np.empty((size + 1, height), np.int64), np.zeros((size + 1, height), np.int64)
    line = np.empty((size + 1, size, height), np.int64)
    ranked, core, name = np.arange(height), np.arange(height), np.arange(height)
    count, ends = np.zeros(height, np.int64), np.zeros(height + COMMON + 1, np.int64)
    stamp, points, alive = np.full(height, -1), np.full(size + 1, -1), np.full(size + 1, height)
    for h in range(height):
        rows[0, h] = h
    k = steps = clock = words = 0
    while 0 <= k < size and steps <= most:
        points[k] = x = max(points[k] + 1, window[min(k, 2), 0])
        left, labels = size - k - 1, height + COMMON
        if x >= min(width - left, window[min(k, 2), 1]):
            k -= 1
            continue
        # In the order of their labels at x, rows split a word or a line in a single pass.
        _sort(rows[k, : alive[k]], label[x], COMMON + first[x + 1] - first[x], ranked, ends)
        words, clock, steps = 0, clock + labels, steps + 8 * alive[k] + 8
        for j in range(ends[RARE], alive[k]):
            h = ranked[j]
            old = word[k, h]
            new = stamp[old] != clock + label[x, h]
            stamp[old], name[old] = clock + label[x, h], h if new else name[old]
            word[k + 1, h], core[words], words = name[old], h, words + int(new)
            count[name[old]] += 1
        turn = calm = 0
        while True:
            # Turn 0 counts continuations, and each later one the words on the lines of one point.
            i, kept = (k + 1 - turn) % (k + 1), 0
            for j in range(words):
                core[kept] = h = core[j]
                kept += int(count[line[k + 1, i, h]] > 1 if turn else count[h] >> left > 0)
                ranked[j] = line[k + 1, i, h] if turn else h
            for j in range(words):
                count[ranked[j]] = 0
            calm = calm + 1 if kept == words and turn else int(turn > 0)
            words, turn, clock, steps = kept, turn + 1, clock + labels, steps + 6 * words
            if words < 2 << k or calm > k:
                break
            i = (k + 1 - turn) % (k + 1)
            for j in range(words):
                h = core[j]
                if turn == 1:
                    line[k + 1, k, h] = word[k, h]
                elif turn <= k + 1:
                    old = line[k, i, word[k, h]]
                    new = stamp[old] != clock + label[x, h]
                    stamp[old], name[old] = clock + label[x, h], h if new else name[old]
                    line[k + 1, i, h] = name[old]
                count[line[k + 1, i, h]] += 1
        if words >= 2 << k:
            for j in range(words):
                count[core[j]] = 1
            kept = 0
            for j in range(alive[k]):
                rows[k + 1, kept] = h = rows[k, j]
                kept += count[word[k + 1, h]] if label[x, h] >= COMMON else 0
            for j in range(words):
                count[core[j]] = 0
            k += 1
            alive[k], points[k] = kept, x
    return (steps, points[:size], core[:words]) if k == size else (steps, points[:0], core[:0])
