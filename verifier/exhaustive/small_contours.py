"""The least fallback core, d_OD and d_SOD of many tiny classes at once, by exhaustion.

quantities/cores.py and contours.py have the same quantities with evidence, for one class of any
size. Here a set of hypotheses is a bit mask. docs/trust/census.md proves each step.
"""

from itertools import combinations

import numpy as np

from verifier.kernel import jit
from verifier.kernel.fields import Ints
from verifier.quantities.record import OPEN

MAX_HYPOTHESES = 62  # bits of a mask
EFFORT = 20_000  # branches on one question, before it is left to the provers
_FEW_POINTS = 8  # on more, provers come first
_ENDLESS = 1 << 62
_STEPS = 100  # of the interpreter, for each pair of hypotheses
_METER = jit.Meter()


def batch(tables: Ints, endless: bool, kind: str, regularizer: None = None) -> Ints:
    return settled(tables, kind, _ENDLESS if endless else EFFORT)


def settled(tables: Ints, kind: str, effort: int = 0) -> Ints:
    """`fallback_core`, `d_od` or `d_sod` of each table, or OPEN where this does not settle it."""
    count, hypotheses, points = tables.shape
    effort = effort or EFFORT
    if hypotheses > MAX_HYPOTHESES or (points > _FEW_POINTS and effort < _ENDLESS):
        return np.full(count, OPEN)
    bits = 1 << np.arange(hypotheses)
    everyone = (1 << hypotheses) - 1
    differ = tables[:, :, None] != tables[:, None]  # [table, h, g, x]
    agree = everyone - bits @ differ  # [table, h, x]: those that agree with h at x
    # [table, h, g]: those that agree with g and h wherever those two agree
    spaces = np.bitwise_and.reduce(np.where(differ, everyone, agree[:, :, None]), axis=3)
    if kind != "d_od":
        _METER.add(_STEPS * spaces.size)
    if kind == "fallback_core":
        loop = _METER.fastest(_least_hitting_set)
        ambiguous = spaces[:, np.tri(hypotheses, k=-1, dtype=bool)]
        return np.array([loop(sets.copy(), hypotheses, effort) for sets in ambiguous])
    values = np.zeros(count, dtype=np.int64)
    going = np.arange(count)  # the tables whose value is at least size − 1
    for size in range(1, min(points + 1, hypotheses.bit_length())):
        cells = _cells(agree[going], size)
        if kind == "d_od":
            reached = _stuck(cells, bits) != 0
        else:
            search = _METER.fastest(_is_unavoidable)
            pairs = zip(cells, spaces[going], strict=True)
            reached = np.array([search(*pair, effort) for pair in pairs], dtype=np.int64)
        values[going[reached == OPEN]] = OPEN
        going = going[reached == 1]
        values[going] = size
    return values


def _cells(agree: Ints, size: int) -> Ints:
    """[table, h, set of points, pattern]: those that disagree with h there in just that pattern.

    The empty pattern is left out, as h itself shows it.
    """
    _, hypotheses, points = agree.shape
    on_sets = agree[:, :, list(combinations(range(points), size)), None]
    cells = np.full((*on_sets.shape[:3], 1), (1 << hypotheses) - 1)
    for i in range(size):
        agreeing = on_sets[:, :, :, i]
        cells = np.concatenate([cells & agreeing, cells & ~agreeing], axis=3)
    return cells[..., 1:].copy()


def _stuck(cells: Ints, bits: Ints) -> Ints:
    """The largest set in which each member's disagreements with the others shatter some points."""
    left = np.full(len(cells), bits.sum())
    before = np.full(len(cells), -1)
    while (left != before).any():  # every stuck set lies within `left`
        before = left
        shatters = (cells & left[:, None, None, None]).all(axis=3).any(axis=2)
        left = left & (shatters @ bits)
    return left


def _least_hitting_set(sets: Ints, count: int, effort: int) -> int:
    """The fewest of `count` things, and at least one, that meet every set. OPEN if not known.

    Any hitting set below `best` has all that some entry of the stack has chosen, and none banned.
    """
    best = count
    stack = [(0, 0, 0)]
    while stack and effort > 0:
        chosen, banned, size = stack.pop()
        effort -= 1
        bound, used = size, 0
        narrowest, fewest = -1, count + 1  # the options of the unmet set that has the fewest
        for members in sets:
            if members & chosen:
                continue
            options = int(members & ~banned)
            if not options & used:  # sets with nothing in common need one each
                bound += 1
                used |= options
            many = _count(options, fewest)
            if many < fewest:
                narrowest, fewest = options, many
        if narrowest < 0:  # every set is met
            best = min(best, size)
        elif narrowest and bound < best:
            one = narrowest & -narrowest
            if fewest > 1:
                stack.append((chosen, banned | one, size))
            stack.append((chosen | one, banned, size + 1))
    return OPEN if stack else max(best, 1)


@jit.inner
def _count(mask: int, most: int) -> int:
    """The members of a mask, counted no further than `most`."""
    count = 0
    while mask and count < most:
        mask &= mask - 1
        count += 1
    return count


def _is_unavoidable(cells: Ints, spaces: Ints, effort: int) -> int:
    """1 if every order lets some target shatter some set of points, 0 if not, OPEN if not known.

    An entry of the stack has, for each h, those that it must not select. Any order under which
    nothing is shattered obeys some entry, since it leaves out a whole cell of each set.
    """
    count = len(cells)
    order = np.zeros(count, np.int64)
    selected = np.zeros(count, np.int64)
    stack = [np.zeros(count, np.int64)]
    while stack and effort > 0:
        banned = stack.pop()
        effort -= 1
        if not _arrange(spaces, banned, order, selected):
            continue
        h, points = _shattered(cells, banned, order, selected)
        if h < 0:
            return 0
        for cell in cells[h, points]:
            branch = banned.copy()
            branch[h] |= cell
            stack.append(branch)
    return OPEN if stack else 1


@jit.inner
def _arrange(spaces: Ints, banned: Ints, order: Ints, selected: Ints) -> bool:
    """Whether some order obeys the bans. If so, it fills in one, and what each h selects under it.

    g is selected for h when it is the first of spaces[h, g]. Waiting never helps a hypothesis that
    no ban holds back, so the part of the order that is made can be completed if any order can.
    """
    count = len(order)
    selected[:] = 0
    placed, before, rank = 0, -1, 0
    while placed != before:
        before = placed
        for g in range(count):
            bit = 1 << g
            if placed & bit:
                continue
            is_held = False
            for h in range(count):
                is_held |= ((banned[h] & bit) != 0) & ((spaces[h, g] & placed) == 0)
            if is_held:
                continue
            for h in range(count):
                selected[h] |= 0 if spaces[h, g] & placed else bit
            placed |= bit
            order[rank] = g
            rank += 1
    return rank == count


@jit.inner
def _shattered(cells: Ints, banned: Ints, order: Ints, selected: Ints) -> tuple[int, int]:
    """A target and a set of points in whose every cell it selects some hypothesis, or (−1, −1).

    Any would do. It takes one on which earlier bans are the likeliest to conflict.
    """
    count, sets, patterns = cells.shape
    found, most = (-1, -1), -1
    for h in order:
        near = mutual = 0  # the targets that ban some choice of h, and those that ban h itself too
        for g in range(count):
            bans_some = int((banned[g] & selected[h]) != 0)
            near |= bans_some << g
            mutual |= (bans_some & (banned[g] >> h)) << g
        for points in range(sets):
            met = union = 0
            while met < patterns and cells[h, points, met] & selected[h]:
                union |= cells[h, points, met]
                met += 1
            if met == patterns:
                conflicts = _count(union & near, count) + 8 * _count(union & mutual, count)
                if conflicts >= most:
                    found, most = (int(h), points), conflicts
    return found
