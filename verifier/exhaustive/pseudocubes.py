"""The search for `size` points on which there is a pseudocube or, with `box`, a box.

With k points chosen, a *word* is what a row gives on them, and a *line* is a set of words that
agree off one of them. Each goes by the name of its first row. The last atoms have a bit each, so
that one pass tries them all as the next. See docs/trust/dimensions.md.
"""

from typing import NamedTuple

import numpy as np

from verifier.exhaustive.atoms import Ints, Row, sort
from verifier.exhaustive.boxes import BITS, OTHER, Boxes, mark_boxes, paired
from verifier.kernel.jit import fastest, inner, lean

_ENOUGH_BOXES = 32  # with so many, little would be pruned by listing them all


class Cubes(NamedTuple):
    """The input of the search. Points are numbered by their place among those with atoms."""

    box: bool
    first: Ints  # [x]: the first atom of point x. One more entry ends the last point's
    label: Ints  # [x, row]: 1 + the place of its atom among those of x, or 0 if it has none
    bits: Ints  # [row]: the bits of its atoms, and OTHER
    field: Ints  # [x]: the bits of x's atoms, or OTHER if they have none
    onwards: Ints  # [x]: the fields of x and of all later points
    link: int  # it has bit i if the bits i and i + 1 belong to one point


class Scratch(NamedTuple):
    """The state of the search. An index k is the number of points that have been chosen."""

    chosen: Ints  # [k]: the point that was tried last after those k
    alive: Ints  # [k]: how many rows are kept
    rows: Ints  # [k, i]: those rows, in the order of their labels at the last point
    bits: Ints  # [k, row]: the bits that it has left
    union: Ints  # [k]: the bits that any row has left
    word: Ints  # [k, row]: its word
    label: Ints  # [k, row]: its label at the last point
    line: Ints  # [k, i, word]: its line off the i-th point
    # The rest describe only the level that is being made.
    core: Ints  # the words that have bits left
    live: Ints  # [word]: those bits
    tally: Ints  # [word]: its rows
    once: Ints  # [word or line]: the bits that one of its members has
    twice: Ints  # the bits that two have
    part: Ints  # [old word or line]: the name of its newest part
    stamp: Ints  # the pass and the label for which that part was made
    unsorted: Ints  # for `sort`, as is `starts`
    starts: Ints


def prepare(columns: Ints, points: Ints, first: Ints, labels: Ints, box: bool, steps: int) -> Cubes:
    """`steps` says how much work there is, so that the loop is compiled if that pays."""
    return Cubes(box, first, *fastest(_numbered, steps)(columns, points, first, labels))


def _numbered(
    columns: Ints, points: Ints, first: Ints, labels: Ints
) -> tuple[Ints, Ints, Ints, Ints, int]:
    width, height = len(points), columns.shape[1]
    label = np.zeros((width, height), Row)
    bits = np.full(height, OTHER)
    field = np.full(width, OTHER)
    onwards = np.zeros(width + 1, np.int64)
    link = 0
    number = np.zeros(int(columns.max()) + 2, Row)  # the last entry is for the label −1
    for x in range(width - 1, -1, -1):
        atoms = int(first[x + 1] - first[x])
        number[:] = 0
        for j in range(atoms):
            number[labels[first[x] + j]] = 1 + j
        for h in range(height):
            label[x, h] = number[columns[points[x], h]]
        shift = int(first[width] - first[x + 1])  # the bits that later points have taken
        if shift + atoms <= BITS:
            field[x] = ((1 << atoms) - 1) << shift
            link |= field[x] & (field[x] >> 1)
            for h in range(height):
                if label[x, h]:
                    bits[h] |= 1 << (shift + int(label[x, h]) - 1)
        onwards[x] = onwards[x + 1] | field[x]
    return label, bits, field, onwards, link


def find(
    given: Cubes, size: int, window: Ints, most: int, steps: int
) -> tuple[int, Ints | None, Ints]:
    """The steps taken, the points or None, and a row of each word. It stops after `most` steps."""
    levels, height = size + 1, len(given.bits)
    scratch = Scratch(
        chosen=np.full(levels, -1),
        alive=np.full(levels, height),
        rows=np.empty((levels, height), Row),
        bits=np.empty((levels, height), np.int64),
        union=np.full(levels, -1),
        word=np.zeros((levels, height), Row),
        label=np.empty((levels, height), Row),
        line=np.empty((levels, size, 0 if given.box else height), Row),
        core=np.zeros(height, Row),
        live=np.zeros(height, np.int64),
        tally=np.zeros(height, np.int64),
        once=np.zeros(height, np.int64),
        twice=np.zeros(height, np.int64),
        part=np.zeros(height, Row),
        stamp=np.full(height, -1),
        unsorted=np.zeros(height, Row),
        starts=np.zeros(height + 2, np.int64),
    )
    scratch.rows[0] = np.arange(height)
    scratch.bits[0] = given.bits
    boxes = Boxes.empty(levels, height if given.box else 0)
    taken, found = fastest(_search, steps)(given, scratch, boxes, size, window, most)
    rows = scratch.rows[size, : scratch.alive[size] if found else 0]
    return taken, scratch.chosen[:size] if found else None, rows.astype(np.int64)


@lean
def _search(
    given: Cubes, s: Scratch, boxes: Boxes, size: int, window: Ints, most: int
) -> tuple[int, bool]:
    """Depth first. Every solution in the window that comes before `chosen[: k + 1]` is ruled out.

    Take a solution whose points begin with `chosen[:k]`. Each row that gives one of its words is
    kept at level k, with the bit of its own atom at each of the solution's other points.
    """
    width, height = given.label.shape
    k = steps = 0
    clock = 0  # it moves on by more than any label for each pass, so that no old stamp recurs
    while 0 <= k < size and steps <= most:
        left = size - k - 1  # points to come after this one
        x = max(s.chosen[k] + 1, window[min(k, 2), 0])
        s.chosen[k] = x
        if x >= min(width - left, window[min(k, 2), 1]):
            k -= 1
            continue
        if not s.union[k] & given.field[x]:
            continue
        rows = s.rows[k + 1, : _sort_rows(given, s, k, x)]
        steps += 3 * s.alive[k] + 12 * len(rows) + 8
        clock += height + 1
        words = _name_words(s, k, rows, given.label[x], clock)
        core = s.core[: _continued(s, words, given.onwards[x + 1], given.link, left)]
        if len(core) < 2 << k:
            continue
        if given.box:
            enough = _ENOUGH_BOXES if left else 1
            taken, saw_all = mark_boxes(
                boxes, k + 1, core, s.live, s.word, s.label, given.link, enough
            )
            if saw_all or not left:  # at the last point, one box is all that is wanted
                for i in range(len(core)):
                    s.live[core[i]] = boxes.marked[k + 1, i]
        else:
            for i in range(k + 1):
                clock += height + 1
                _name_lines(s, k, i, core, clock)
            taken = _peel(s, k + 1, core, given.link)
        steps += taken
        if _keep_rows(s, k, rows, left) >= 1 << size:
            k += 1
            s.chosen[k] = x
    return steps, k == size


@inner
def _sort_rows(given: Cubes, s: Scratch, k: int, x: int) -> int:
    """Put on level k + 1 the rows that have a bit left at x, in the order of their labels there."""
    label = given.label[x]
    field = given.field[x]
    bits = s.bits[k]
    unsorted = s.unsorted
    count = 0
    for h in s.rows[k, : s.alive[k]]:
        unsorted[count] = h  # writing in any case saves a branch
        count += int((bits[h] & field) != 0) & int(label[h] != 0)
    atoms = given.first[x + 1] - given.first[x]
    sort(unsorted[:count], label, atoms + 1, s.rows[k + 1], s.starts)
    return count


@inner
def _name_words(s: Scratch, k: int, rows: Ints, label: Ints, clock: int) -> int:
    """Split each word by the new point's label, and list the parts in `core`. Gives their number.

    Equal labels are side by side, so a row belongs to its old word's newest part or begins one.
    """
    old_word = s.word[k]
    new_word = s.word[k + 1]
    bits = s.bits[k]
    last_label = s.label[k + 1]
    stamp = s.stamp
    part = s.part
    once = s.once
    twice = s.twice
    tally = s.tally
    words = 0
    for h in rows:
        old, now = old_word[h], clock + int(label[h])
        if stamp[old] != now:
            stamp[old] = now
            part[old] = h
            s.core[words] = h
            words += 1
            once[h] = twice[h] = tally[h] = s.live[h] = 0
        new = part[old]
        new_word[h] = new
        last_label[h] = label[h]
        twice[new] |= once[new] & bits[h]
        once[new] |= bits[h]
        tally[new] += 1
    return words


@inner
def _continued(s: Scratch, words: int, later: int, link: int, left: int) -> int:
    """Give each word the bits among `later` by which it can go on, and keep those with any."""
    core, live = s.core, s.live
    shown = s.twice if left > 1 else s.once
    kept = 0
    for word in core[:words]:
        if s.tally[word] >= 1 << left:
            live[word] = paired(shown[word] & later, link) if left else OTHER
            core[kept] = word
            kept += int(live[word] != 0)
    return kept


@inner
def _name_lines(s: Scratch, k: int, i: int, core: Ints, clock: int) -> None:
    """Name the lines off the i-th point. The words are in the order of their newest labels."""
    old_word = s.word[k]
    line = s.line[k + 1, i]
    stamp = s.stamp
    part = s.part
    for word in core:
        if i < k:  # an old line is split by the new label
            old, now = s.line[k, i, old_word[word]], clock + int(s.label[k + 1, word])
        else:  # an old word is a line off the new point
            old, now = old_word[word], clock
        name = part[old] if stamp[old] == now else word
        stamp[old] = now
        part[old] = name
        line[word] = name


@inner
def _peel(s: Scratch, k: int, core: Ints, link: int) -> int:
    """Take from each word the bits that, on some line, no neighbour has. Gives the steps.

    The words in `core[:words]` are those with bits left. The last `calm` passes took nothing.
    """
    live, once, twice = s.live, s.once, s.twice
    words = len(core)
    i = calm = steps = 0
    while calm < k and words >= 1 << k:
        line = s.line[k, i]
        for word in core[:words]:
            once[line[word]] = twice[line[word]] = 0
        for word in core[:words]:
            twice[line[word]] |= once[line[word]] & live[word]
            once[line[word]] |= live[word]
        kept = lost = 0
        for word in core[:words]:
            shared = twice[line[word]]
            lost |= live[word] & ~shared
            live[word] = paired(live[word] & shared, link)
            core[kept] = word
            kept += int(live[word] != 0)
        steps += 9 * words
        words = kept
        calm = 0 if lost else calm + 1
        i = (i + 1) % k
    if words < 1 << k:  # too few for a pseudocube
        for word in core[:words]:
            live[word] = 0
    return steps


@inner
def _keep_rows(s: Scratch, k: int, rows: Ints, left: int) -> int:
    """Finish level k + 1 with the rows that have bits left: at the end, one for each word."""
    word = s.word[k + 1]
    old_bits = s.bits[k]
    new_bits = s.bits[k + 1]
    kept = union = 0
    for h in rows:
        bits = s.live[word[h]] & (old_bits[h] if left else OTHER)
        new_bits[h] = bits
        union |= bits
        is_needed = left > 0 or word[h] == h
        rows[kept] = h
        kept += int(bits != 0 and is_needed)
    s.alive[k + 1] = kept
    s.union[k + 1] = union
    return kept
