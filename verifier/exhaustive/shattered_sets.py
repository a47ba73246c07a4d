"""The hot loops that look for a shattered set of a given size. See docs/trust/dimensions.md.

Both searches add points in increasing order, and prune by what the points to come will need.
They return the steps taken, the points, and one row for each word: none if there is no such set.
The k-th point lies in the range `window[min(k, 2)]`, so that the work can be shared out.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from verifier.kernel.jit import inner

BITS = 61  # atoms in a mask
OTHER = 1 << BITS  # the bit for all the points whose atoms have none
RARE, COMMON = 1, 2  # as labels; 0 is "undefined"
Row = np.uint32  # compiled code indexes faster with no sign
Ints = NDArray[Any]
Found = tuple[int, Ints, Ints]


@inner
def _sort(items: Ints, key: Ints, bound: int, out: Ints, ends: Ints) -> None:
    """A stable counting sort, by keys below `bound`."""
    ends[: bound + 1] = 0
    for item in items:
        ends[key[item] + 1] += 1
    for k in range(bound):
        ends[k + 1] += ends[k]
    for item in items:
        out[ends[key[item]]] = item
        ends[key[item]] += 1


def atoms(columns: Ints, size: int, graph: bool) -> tuple[Ints, Ints, Ints]:
    """The points that can take part, their columns, and where their atoms begin.

    An atom is a point with a label that 2^(size − 1) rows have, and as many contradict. At the
    i-th point, label COMMON + j is atom first[i] + j. Only `graph` has a use for other labels.
    """
    width, height = columns.shape
    points, first = np.zeros(width, np.int64), np.zeros(width + 1, np.int64)
    label, count = np.zeros((width, height), Row), np.zeros(max(columns.max(), 0) + 1, np.int64)
    need, kept = 1 << size - 1, 0
    for x in range(width):
        count[:] = 0
        for h in range(height):
            if columns[x, h] >= 0:
                count[columns[x, h]] += 1
        defined, found, last = count.sum(), 0, 0
        for y in range(len(count)):
            # Of a point's only two labels, either one makes the same split as the other.
            mirror = graph and found == 1 and count[y] + last == defined
            if need <= min(count[y], defined - count[y]) and not mirror and (size > 1 or found < 2):
                last, count[y], found = count[y], COMMON + found, found + 1
            else:
                count[y] = RARE if graph else 0
        if found >= (1 if graph else 2):
            for h in range(height):
                label[kept, h] = count[columns[x, h]] if columns[x, h] >= 0 else 0
            points[kept], first[kept + 1] = x, first[kept] + found
            kept += 1
    return points[:kept], label[:kept], first[: kept + 1]


def masks(first: Ints, label: Ints) -> tuple[Ints, Ints, Ints, Ints]:
    """For `splits`: the atoms that each row has (side 0) and contradicts (side 1), each atom's
    point, and the rows in an order with numbers tail[x] that are equal when all labels after x are.
    """
    width, height = label.shape
    mask = np.zeros((2, first[width] // BITS + 1, height), np.int64)
    point, ends = np.zeros(first[width], np.int64), np.zeros(height + COMMON + 1, np.int64)
    order, spare = np.arange(height), np.arange(height)
    for x in range(width):
        _sort(order, label[x], COMMON + first[x + 1] - first[x], spare, ends)
        order, spare = spare, order
        for atom in range(first[x], first[x + 1]):
            point[atom] = x
            for h in range(height):
                side = int(label[x, h] != COMMON + atom - first[x])
                mask[side, atom // BITS, h] |= int(label[x, h] > 0) << atom % BITS
    tail = np.zeros((width, height), np.int64)
    for x in range(width - 1, 0, -1):
        for j in range(1, height):
            g, h = order[j - 1], order[j]
            differ = tail[x, g] != tail[x, h] or label[x, g] != label[x, h]
            tail[x - 1, h] = tail[x - 1, g] + int(differ)
    return mask, point, order, tail


def splits(
    first: Ints,
    mask: Ints,
    point: Ints,
    order: Ints,
    tail: Ints,
    size: int,
    window: Ints,
    most: int,
) -> Found:
    """Graph: split the rows by `size` atoms, so that no cell is empty. Cell 0 has every atom."""
    _, chunks, height = mask.shape
    rows = np.empty((size + 1, height + 1), Row)  # cell c is rows[k, low[k, c] : high[k, c]]
    low, high = np.zeros((size + 1, 1 << size), np.int64), np.zeros((size + 1, 1 << size), np.int64)
    visit, cells, bulk = np.zeros_like(low), np.arange(1 << size), np.arange(1 << size)
    live = np.full((size + 1, chunks), OTHER - 1)  # the atoms that can still split every cell
    pick, points, ends = np.full(size + 1, -1), np.zeros(size, np.int64), np.zeros(33, np.int64)
    for j in range(height):
        rows[0, j] = order[j]
    high[0, 0], k, steps = height, 0, 0
    while 0 <= k < size and steps <= most:
        left = size - k - 1
        atom = max(pick[k] + 1, first[min(len(first) - 1, window[min(k, 2), 0])])
        end = first[min(len(first) - 1 - left, window[min(k, 2), 1])]
        while atom < end and not live[k, atom // BITS] >> atom % BITS & 1:
            atom += 1 if live[k, atom // BITS] >> atom % BITS else BITS - atom % BITS
        if atom >= end:
            k -= 1
            continue
        pick[k], points[k] = atom, point[atom]
        x, later = point[atom], first[point[atom] + 1]
        for w in range(later // BITS, chunks):
            live[k + 1, w] = live[k, w] & -1 << max(0, later - w * BITS)
        chunk, bit, out = atom // BITS, atom % BITS, 0
        for c in range(2 << k):
            cell, side, begin, last = visit[k, c >> 1], c & 1, out, -1
            for h in rows[k, low[k, cell] : high[k, cell]]:
                rows[k + 1, out] = h
                keep = mask[side, chunk, h] >> bit & (tail[x, h] != last)
                out, last = out + keep, tail[x, h] if keep else last
            low[k + 1, side << k | cell], high[k + 1, side << k | cell] = begin, out
            steps += 3 * (high[k, cell] - low[k, cell] + 3 * (chunks - later // BITS))
            if out - begin < 1 << left:
                break
            alive = 0
            for w in range(later // BITS, chunks if left else 0):
                wanted = live[k + 1, w]
                for s in range(2):
                    # Count to 2^(left − 1), but no further than 4, in every bit at once.
                    one = two = -1 if left < 3 else 0
                    three, four = -1 if left < 2 else 0, 0
                    for h in rows[k + 1, begin:out]:
                        if not wanted & ~four:
                            break
                        seen = mask[s, w, h]
                        four, three = four | three & seen, three | two & seen
                        two, one = two | one & seen, one | seen
                    wanted &= four
                live[k + 1, w] = wanted
                while wanted:
                    wanted, alive = wanted & wanted - 1, alive + 1
            if alive < left:
                break
        else:
            k += 1
            pick[k] = later - 1
            for c in range(1 << k):  # small cells are the likeliest to fail, so they go first
                bulk[c] = min(31, 2 * (high[k, c] - low[k, c]) >> left)
            _sort(cells[: 1 << k], bulk, 32, visit[k], ends)
    if k < size:
        return steps, points[:0], cells[:0]
    for c in range(1 << size):
        cells[c] = rows[size, low[size, c]]
    return steps, points, cells


@inner
def _paired(mask: int, link: int) -> int:
    """Drop each atom that is alone at its point. `link` has bit i if i and i + 1 share a point."""
    up, down, reach = (mask & link) << 1, mask >> 1 & link, 1
    while link & link >> 1:
        up, down = up | (up & link) << reach, down | down >> reach & link
        link, reach = link & link >> reach, 2 * reach
    return mask & (up | down | OTHER)


@inner
def _peel(k: int, core: Ints, live: Ints, line: Ints, link: int, once: Ints, twice: Ints) -> int:
    """Take from each word the atoms that no neighbour has, at some point. Returns the steps."""
    i = calm = steps = 0
    words = len(core)
    while calm < k and words >= 1 << k:
        for h in core[:words]:
            once[line[i, h]] = twice[line[i, h]] = 0
        for h in core[:words]:
            twice[line[i, h]] |= once[line[i, h]] & live[h]
            once[line[i, h]] |= live[h]
        kept = lost = 0
        for h in core[:words]:
            lost |= live[h] & ~twice[line[i, h]]
            core[kept], live[h] = h, _paired(live[h] & twice[line[i, h]], link)
            kept += int(live[h] != 0)
        i, calm, words, steps = (i + 1) % k, 0 if lost else calm + 1, kept, steps + 9 * words
    for h in core[: words if words < 1 << k else 0]:
        live[h] = 0
    return steps


@inner
def _boxes(
    k: int,
    core: Ints,
    live: Ints,
    word: Ints,
    at: Ints,
    link: int,
    enough: int,
    work: Ints,
    marks: Ints,
    state: Ints,
) -> tuple[int, bool]:
    """Mark in marks[1, k] the atoms that a box's words all have. Stops after `enough` boxes.

    An item of level j is a word on the first j points, with a box on the others. Two labels at
    the j-th point pair up its items into those of level j − 1. Equal labels are side by side.
    """
    row, slot, twin, mate, bits, mark = work[0], work[1], work[2], work[3], marks[0], marks[1]
    for n, h in enumerate(core):
        row[k, n], bits[k, n], mark[k, n] = h, live[h], 0
    j, steps = k, 0
    state[k, 0], state[k, 1], state[k, 2], state[k, 3] = len(core), 0, 0, len(core)
    while j <= k:
        items, a, end, b = state[j, 0], state[j, 1], state[j, 2], state[j, 3]
        if j == 0:
            mark[0, 0], enough = bits[0, 0], enough - 1
        elif b == items and end < items:  # the next first label has the items from a to end
            a = end
            while end < items and at[j, row[j, end]] == at[j, row[j, a]]:
                slot[j, word[j - 1, row[j, end]]], end = end, end + 1
            b = end
        if j == 0 or b == items or enough <= 0:
            for n in range(items if j < k else 0):
                mark[j + 1, twin[j, n]] |= mark[j, n]
                mark[j + 1, mate[j, n]] |= mark[j, n]
            j += 1
            continue
        n, second = 0, at[j, row[j, b]]
        while b < items and at[j, row[j, b]] == second:
            h = row[j, b]
            other = slot[j, word[j - 1, h]]
            if a <= other < end and word[j - 1, row[j, other]] == word[j - 1, h]:
                row[j - 1, n], twin[j - 1, n], mate[j - 1, n], mark[j - 1, n] = h, other, b, 0
                bits[j - 1, n] = _paired(bits[j, other] & bits[j, b], link)
                n += int(bits[j - 1, n] != 0)
            b, steps = b + 1, steps + 12
        state[j, 1], state[j, 2], state[j, 3] = a, end, b
        if n >= 1 << j - 1:
            j -= 1
            state[j, 0], state[j, 1], state[j, 2], state[j, 3] = n, 0, 0, n
    return steps, enough > 0


def cubes(first: Ints, label: Ints, box: bool, size: int, window: Ints, most: int) -> Found:
    """DS, or with `box` Natarajan: keep the rows whose words lie in a pseudocube, or a box.

    A word, and a line (the words that agree off one point), goes by the name of its first row.
    The last points have a bit for each atom, so that one pass tries them all as the next point.
    """
    width, height = label.shape
    rows, word = np.empty((size + 1, height), Row), np.zeros((size + 1, height), Row)
    at, keep = np.empty((size + 1, height), Row), np.empty((size + 1, height), np.int64)
    line = np.empty((size + 1, size, 0 if box else height), Row)
    work = np.zeros((4, size + 1, height if box else 0), Row)
    marks, state = (
        np.empty((2, size + 1, work.shape[2]), np.int64),
        np.zeros((size + 1, 4), np.int64),
    )
    chosen, core, name = np.zeros(height, Row), np.zeros(height, Row), np.zeros(height, Row)
    once, twice, live, count = np.zeros((4, height), np.int64)
    ends, stamp = np.zeros(height + COMMON + 1, np.int64), np.full(height, -1)
    points, alive, union = np.full(size + 1, -1), np.full(size + 1, height), np.full(size + 1, -1)
    field, after, link = np.full(width, OTHER), np.zeros(width + 1, np.int64), 0
    for h in range(height):
        rows[0, h], keep[0, h] = h, OTHER
    for x in range(width - 1, -1, -1):
        shift = first[width] - first[x + 1]
        if first[width] - first[x] <= BITS:
            field[x] = (1 << first[x + 1] - first[x]) - 1 << shift
            link |= field[x] & field[x] >> 1
            for h in range(height):
                keep[0, h] |= 1 << shift + int(label[x, h]) - COMMON if label[x, h] else 0
        after[x] = after[x + 1] | field[x]
    k = steps = clock = 0
    while 0 <= k < size and steps <= most:
        points[k] = x = max(points[k] + 1, window[min(k, 2), 0])
        left = size - k - 1
        if x >= min(width - left, window[min(k, 2), 1]):
            k -= 1
            continue
        if not union[k] & field[x]:
            continue
        n = words = 0
        for h in rows[k, : alive[k]]:
            chosen[n] = h
            n += int(keep[k, h] & field[x] != 0) & int(label[x, h] != 0)
        # In the order of their labels at x, rows split a word or a line in a single pass.
        _sort(chosen[:n], label[x], COMMON + first[x + 1] - first[x], rows[k + 1], ends)
        clock, steps = clock + height + COMMON, steps + 3 * alive[k] + 12 * n + 8
        for h in rows[k + 1, :n]:
            old, at[k + 1, h] = word[k, h], label[x, h]
            if stamp[old] != clock + int(label[x, h]):
                stamp[old], name[old], core[words] = clock + int(label[x, h]), h, h
                once[h] = twice[h] = count[h] = live[h] = 0
                words += 1
            word[k + 1, h] = new = name[old]
            twice[new] |= once[new] & keep[k, h]
            once[new] |= keep[k, h]
            count[new] += 1
        kept = 0
        for h in core[:words]:
            if count[h] >> left:
                seen = (twice[h] if left > 1 else once[h]) & after[x + 1]
                core[kept], live[h] = h, _paired(seen, link) if left else OTHER
                kept += int(live[h] != 0)
        if kept < 2 << k:
            continue
        if box:
            enough = 32 if left else 1
            taken, all_seen = _boxes(
                k + 1, core[:kept], live, word, at, link, enough, work, marks, state
            )
            for j in range(kept if all_seen or not left else 0):
                live[core[j]] = marks[1, k + 1, j]
        else:
            for i in range(k + 1):
                clock += height + COMMON
                for h in core[:kept]:
                    old = line[k, i, word[k, h]] if i < k else word[k, h]
                    now = clock + int(label[x, h]) * (i < k)
                    line[k + 1, i, h] = name[old] = name[old] if stamp[old] == now else h
                    stamp[old] = now
            taken = _peel(k + 1, core[:kept], live, line[k + 1], link, once, twice)
        steps, kept, seen = steps + taken, 0, 0
        for h in rows[k + 1, :n]:
            rows[k + 1, kept] = h
            keep[k + 1, h] = mine = live[word[k + 1, h]] & (keep[k, h] if left else OTHER)
            kept, seen = kept + int(mine != 0 and (left > 0 or word[k + 1, h] == h)), seen | mine
        if kept >= 1 << size:
            k += 1
            alive[k], points[k], union[k] = kept, x, seen
    found = np.zeros(alive[size] if k == size else 0, np.int64)
    for j in range(len(found)):
        found[j] = rows[size, j]
    return steps, points[: size if k == size else 0], found
