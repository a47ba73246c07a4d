"""The least fallback core, d_OD and d_SOD of many tiny classes at once, by exhaustion.

quantities/contours.py has the same quantities with evidence, for one class of any size. Here a
set of hypotheses is a bit mask. docs/trust/census.md proves each step.
"""

from itertools import combinations

import numpy as np

from verifier.kernel import jit
from verifier.kernel.fields import Ints

MAX_HYPOTHESES = 62  # bits of a mask
_FEW_POINTS = 8  # on more, provers come first
_ENDLESS = 1 << 62
EFFORT = 20_000  # branches on one question, before it is left to the provers
_work = 0  # of this process: many small shards also pay for compiling


def batch(tables: Ints, kind: str, endless: bool, regularizer: None = None) -> Ints:
    return settled(tables, kind, _ENDLESS if endless else EFFORT)


def settled(tables: Ints, kind: str, effort: int = 0) -> Ints:
    """`fallback_core`, `d_od` or `d_sod` of each table, or −1 where this does not settle it."""
    global _work
    count, hypotheses, points = tables.shape
    if hypotheses > MAX_HYPOTHESES or (points > _FEW_POINTS and effort < _ENDLESS):
        return np.full(count, -1)
    bits, everyone = 1 << np.arange(hypotheses), (1 << hypotheses) - 1
    differ = tables[:, :, None] != tables[:, None]
    agree = everyone - bits @ differ  # [class, h, x]: those that agree with h at x
    # [class, h, g]: those that agree with g and h wherever those two agree
    spaces = np.bitwise_and.reduce(np.where(differ, everyone, agree[:, :, None]), axis=3)
    _work += 100 * spaces.size * (kind != "d_od")
    if kind == "fallback_core":
        loop = jit.fastest(_least_hitting_set, _work)
        pairs = spaces[:, np.tri(hypotheses, k=-1, dtype=bool)]
        return np.array([loop(sets.copy(), hypotheses, effort or EFFORT) for sets in pairs])
    values, going = np.zeros(count, dtype=np.int64), np.arange(count)
    for size in range(1, min(points + 1, hypotheses.bit_length())):
        # [class, h, set of points, pattern]: those that disagree with h in just that pattern
        sets = agree[going][:, :, list(combinations(range(points), size)), None]
        cells = np.full((*sets.shape[:3], 1), everyone)
        for at in range(size):
            cells = np.concatenate([cells & sets[:, :, :, at], cells & ~sets[:, :, :, at]], axis=3)
        cells = cells[..., 1:].copy()  # h itself agrees everywhere
        if kind == "d_od":
            reached = _stuck(cells, bits) != 0
        else:
            search = jit.fastest(_unavoidable, _work)
            pairs = zip(cells, spaces[going], strict=True)
            reached = np.array([search(*pair, effort or EFFORT) for pair in pairs], dtype=np.int64)
        values[going[reached == -1]] = -1
        values[going := going[reached == 1]] = size
    return values


def _stuck(cells: Ints, bits: Ints) -> Ints:
    """The largest set in which each member's disagreements with the others shatter some points."""
    left, before = np.full(len(cells), bits.sum()), np.full(len(cells), -1)
    while (left != before).any():
        shatters = (cells & left[:, None, None, None]).all(axis=3).any(axis=2)
        left, before = left & shatters @ bits, left
    return left


def _least_hitting_set(sets: Ints, count: int, effort: int) -> int:
    """The fewest of `count` things, and at least one, that meet every set. −1 if not known."""
    best, stack = count, [(0, 0, 0)]  # what is chosen, what is banned, and the size so far
    while stack and effort > 0:
        (chosen, banned, size), effort = stack.pop(), effort - 1
        bound, used, smallest, fewest = size, 0, -1, count + 1
        for members in sets:
            if not members & chosen:
                options, many = members & ~banned, 0
                if not options & used:  # sets with nothing in common need one each
                    bound, used = bound + 1, used | options
                rest = options
                while rest and many < fewest:
                    rest, many = rest & rest - 1, many + 1
                if many < fewest:
                    smallest, fewest = int(options), many
        if smallest < 0:
            best = min(best, size)
        elif smallest and bound < best:
            one = smallest & -smallest
            if fewest > 1:
                stack.append((chosen, banned | one, size))
            stack.append((chosen | one, banned, size + 1))
    return -1 if stack else max(best, 1)


def _unavoidable(cells: Ints, spaces: Ints, effort: int) -> int:
    """1 if under every order some target's selected hypotheses meet all cells of some set of
    points, 0 if under some order none do, and −1 if not known.

    g is selected for h when it is the first of spaces[h, g]. Each branch bans one whole cell.
    """
    count, sets, patterns = cells.shape
    stack = [np.zeros(count, np.int64)]  # for each h, those that it must not select
    while stack and effort > 0:
        banned, effort = stack.pop(), effort - 1
        # Waiting never helps a hypothesis that no ban holds back, so greed finds an order if any.
        selected, placed, before, rank = np.zeros(count, np.int64), 0, -1, 0
        order = np.zeros(count, np.int64)
        while placed != before:
            before = placed
            for g in range(count):
                free = not placed >> g & 1
                for h in range(count * free):
                    free = free and (not banned[h] >> g & 1 or spaces[h, g] & placed != 0)
                if free:
                    for h in range(count):
                        selected[h] |= int(not spaces[h, g] & placed) << g
                    placed, order[rank], rank = placed | 1 << g, g, rank + 1
        if rank < count:
            continue
        worst, score = -1, -1
        for at in range(count):
            h = int(order[at])
            for t in range(sets):
                met = near = 0
                while met < patterns and cells[h, t, met] & selected[h]:
                    met += 1
                if met < patterns:
                    continue
                for cell in cells[h, t]:  # branch where earlier bans are likeliest to conflict
                    for g in range(count):
                        if cell >> g & 1 and banned[g] & selected[h]:
                            near += 1 + 8 * (banned[g] >> h & 1)
                if near >= score:
                    worst, score = h * sets + t, near
        if worst < 0:
            return 0
        for cell in cells[worst // sets, worst % sets]:
            stack.append(banned.copy())
            stack[-1][worst // sets] |= cell
    return -1 if stack else 1
