"""The density and the nctd of many tiny classes. See docs/trust/quantities.md.

Neither uses an inequality between quantities, so a sweep can put any of those to the test.
"""

from fractions import Fraction
from itertools import combinations
from math import comb

import numpy as np

from verifier.kernel.exact import Number
from verifier.kernel.fields import Ints
from verifier.kernel.jit import Meter, inner
from verifier.quantities.record import OPEN

MAX_HYPOTHESES = 128
MAX_SETS = 62  # sets of one size, from which each hypothesis chooses
_EFFORT = 20_000  # choices for one class and size, unless the search is endless
_NONE = -1
_METER = Meter()


@inner
def _feed(h: int, need: int, line: Ints, spare: Ints, share: Ints, reached: Ints) -> int:
    """Move up to `need` units to h along one augmenting path, and give their number.

    If it is 0, the lines through the hypotheses that have `reached` ≥ 0 have given all to those.
    """
    height, width = line.shape
    # reached[g] = u * width + x: g can pass on to u what it has from their line in direction x.
    reached[:] = _NONE
    reached[h] = h * width
    queue = [h]
    for u in queue:
        for x in range(width):
            if spare[line[u, x]] > 0:
                amount = min(need, spare[line[u, x]])
                g = u
                while g != h:
                    amount = min(amount, share[g, reached[g] % width])
                    g = reached[g] // width
                spare[line[u, x]] -= amount
                share[u, x] += amount
                g = u
                while g != h:
                    taker, direction = divmod(reached[g], width)
                    share[g, direction] -= amount
                    share[taker, direction] += amount
                    g = taker
                return int(amount)
        for x in range(width):
            for g in range(height):
                if reached[g] == _NONE and line[g, x] == line[u, x] and share[g, x] > 0:
                    reached[g] = u * width + x
                    queue.append(g)
    return 0


def _sparsest(lines: Ints, ratios: Ints) -> None:
    """For each class, the least ratio of the lines that a subclass meets to its members.

    A ratio a/b is least if each line can hand out b units so that each hypothesis gets a.
    Where that fails, the hypotheses that were reached have a smaller ratio.
    """
    _, height, width = lines.shape
    for at, line in enumerate(lines):
        reached = np.zeros(height, np.int64)
        is_least = False
        while not is_least:
            is_met = np.zeros(height * width, np.int64)
            members = 0
            for h in range(height):
                if reached[h] != _NONE:
                    members += 1
                    for x in range(width):
                        is_met[line[h, x]] = 1
            ratios[at, 0], ratios[at, 1] = is_met.sum(), members
            spare = np.full(height * width, members)
            share = np.zeros((height, width), np.int64)
            is_least = True
            for h in range(height):
                need = ratios[at, 0]
                while need and is_least:
                    amount = _feed(h, need, line, spare, share, reached)
                    is_least = amount > 0
                    need -= amount


def density(tables: Ints, endless: bool) -> list[Number]:
    """Counting lines with one member too, the density is the points less that least ratio."""
    count, height, width = tables.shape
    if height > MAX_HYPOTHESES:
        return [OPEN] * count
    lines = np.zeros(tables.shape, np.int64)
    for at in range(0, count, 256):
        part = tables[at : at + 256]
        differs = part[:, :, None] != part[:, None]
        agrees_elsewhere = differs.sum(axis=3, keepdims=True) == differs
        # A line is numbered by its direction and its first member.
        lines[at : at + 256] = agrees_elsewhere.argmax(axis=2) + height * np.arange(width)
    ratios = np.zeros((count, 2), np.int64)
    _METER.fastest(_sparsest, 5 * tables.size * height)(lines, ratios)
    return [Fraction(width * members - met, members) for met, members in ratios.tolist()]


@inner
def _can_avoid_clashes(telling: Ints, choices: int, effort: int) -> int:
    """1 if each hypothesis can take one of so many sets so that no two clash, else 0, or OPEN.

    `telling[g, h]` has a bit for each set on which g and h differ. At each depth, `left[depth, h]`
    has the sets that clash with no choice made so far, less those that have failed for h.
    """
    height = len(telling)
    left = np.full((height + 1, height), (1 << choices) - 1)
    order = np.arange(height)  # those before `depth` have chosen
    depth = 0
    while 0 <= depth < height:
        effort -= 1
        if effort < 0:
            return OPEN
        fewest, best = choices + 1, depth
        for i in range(depth, height):  # any rule would do here: take who has the fewest sets
            count, rest = 0, left[depth, order[i]]
            while rest:
                count += 1
                rest &= rest - 1
            if count < fewest:
                fewest, best = count, i
        if fewest == 0:
            depth -= 1
            continue
        order[depth], order[best] = order[best], order[depth]
        h = order[depth]
        taken = left[depth, h] & -left[depth, h]
        left[depth, h] ^= taken
        for g in order[depth + 1 :]:
            left[depth + 1, g] = left[depth, g]
            if not telling[g, h] & taken:
                left[depth + 1, g] &= telling[g, h]
        depth += 1
    return int(depth == height)


def _avoid_clashes(tables: Ints, sets: Ints, effort: int, outcomes: Ints) -> None:
    _, height, width = tables.shape
    telling = np.zeros((height, height), np.int64)
    for at, table in enumerate(tables):
        for g in range(height):
            for h in range(height):
                differences = 0
                for x in range(width):
                    differences |= int(table[g, x] != table[h, x]) << x
                telling[g, h] = 0
                for i in range(len(sets)):
                    telling[g, h] |= int((sets[i] & differences) != 0) << i
        outcomes[at] = _can_avoid_clashes(telling, len(sets), effort)


def nctd(tables: Ints, endless: bool) -> list[int]:
    count, height, width = tables.shape
    values = np.full(count, OPEN)
    if height > MAX_HYPOTHESES or width > MAX_SETS:
        return [OPEN] * count
    waiting = np.arange(count)  # no smaller size will do for these
    for size in range(width + 1):
        if comb(width, size) > MAX_SETS or not len(waiting):
            break
        sets = np.array(
            [sum(1 << x for x in points) for points in combinations(range(width), size)]
        )
        outcomes = np.zeros(len(waiting), np.int64)
        steps = len(waiting) * height**2 * (height + width + len(sets))
        effort = 1 << 62 if endless else _EFFORT
        part = np.ascontiguousarray(tables[waiting], np.int64)
        _METER.fastest(_avoid_clashes, steps)(part, sets, effort, outcomes)
        values[waiting[outcomes == 1]] = size
        waiting = waiting[outcomes == 0]
    return [int(value) for value in values]
