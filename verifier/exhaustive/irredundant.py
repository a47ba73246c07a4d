"""Irredundant sets of the rows of a table of marks. See docs/trust/quantities.md.

A row *hits* the columns that it marks. Its *rays* in a set are the columns that it alone hits. The
set is irredundant if each of its rows has a ray.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from verifier.exhaustive.independent_sets import METER
from verifier.kernel.bits import BITS, Marks, as_sets, first_of
from verifier.kernel.fields import Ints
from verifier.kernel.jit import inlined, inner, lean, ones

# How many columns a set must leave unhit.
NONE, SOME, ANY = range(3)
_UNSEEN = -1
_NEVER = 1 << 62
_PATIENCE = 2  # a node looks at its chains once it has cost so many times what that does

# A search gives these as it goes: the work since the one before, and what it has found, if any.
Steps = Iterator[tuple[int, Ints | None]]


@dataclass
class Goal:
    """The least size that is still sought. It may be raised while searches are under way."""

    size: int


class _Path(NamedTuple):
    """The state of the search. A set of rows is an array of words."""

    chosen: Ints  # [d]: the row that is being tried at depth d, or _UNSEEN
    free: Ints  # [d]: the rows that could join `chosen[:d]`
    untried: Ints  # [d]: each set that is sought below that node has one of these
    columns: Ints  # those that still matter at depth d are the first `kept[d]`
    kept: Ints
    owner: Ints  # [column]: the depth of the one row that hits it. At depth d, d or more is none
    sparing: Ints  # scratch. [i]: the rows that miss some column whose owner is i
    useful: Ints  # scratch: the rows that hit a column which can become their ray
    due: Ints  # [d]: the step from which that node looks at its chains
    chaining: Ints  # scratch: four sets of rows


def irredundant_sets(hits: Marks, groups: Ints, unhit: int, goal: Goal) -> Steps:
    """The irredundant sets that reach the goal, and leave NONE, SOME or ANY number `unhit`.

    With SOME, a set is passed over if a larger one that holds it comes. The rows are in rising
    `groups`, and only sets with at most one row of each group need come.
    """
    rows, width = hits.shape
    hitters = as_sets(hits.T)
    levels = min(rows, width) + 2
    free, untried, sparing = np.zeros((3, levels, hitters.shape[1]), np.int64)
    free[:1] = as_sets(np.ones((1, rows), bool))
    path = _Path(
        chosen=np.full(levels, _UNSEEN),
        free=free,
        untried=untried,
        columns=np.arange(width),
        kept=np.full(levels, width),
        owner=np.zeros(width, np.int64),
        sparing=sparing,
        useful=np.zeros_like(free[0]),
        due=np.zeros(levels, np.int64),
        chaining=np.zeros((4, hitters.shape[1]), np.int64),
    )
    depth = step = 0
    while depth >= 0:
        loop, start = METER.fastest(_extend), step
        until = start + METER.slice()
        depth, step, is_found = loop(hitters, groups, unhit, path, goal.size, depth, step, until)
        METER.add(step - start)
        yield step - start, path.chosen[:depth].copy() if is_found else None


@lean
def _extend(
    hitters: Ints,
    groups: Ints,
    unhit: int,
    path: _Path,
    size: int,
    depth: int,
    step: int,
    until: int,
) -> tuple[int, int, bool]:
    """Go on. Gives the depth (−1 at the end), the step, and whether `chosen[:depth]` counts.

    `chosen[:depth]` is irredundant, and stays so with any one free row.
    """
    chosen, free, untried = path.chosen, path.free, path.untried
    words = hitters.shape[1]
    while depth >= 0 and step < until:
        if chosen[depth] == _UNSEEN:
            chosen[depth] = 0
            step += 10 * words * (path.kept[depth] + depth)
            left = _narrow(hitters, unhit, path, size - depth, depth)
            _choose_branches(hitters, groups, unhit, path, size - depth, depth)
            path.due[depth] = step + _PATIENCE * _chain_steps(path, depth)
            is_maximal = first_of(free[depth]) < 0
            suits = unhit == ANY or (unhit == SOME and is_maximal) or (unhit == NONE and not left)
            if depth >= size and suits:
                return depth, step, True
        elif step > path.due[depth] and first_of(untried[depth]) >= 0:
            path.due[depth] = _NEVER
            step += _chain_steps(path, depth)
            _pass_over_chains(hitters, path, size - depth, depth)
        row = first_of(untried[depth])
        if row < 0:
            depth -= 1
            continue
        chosen[depth] = row
        untried[depth, row // BITS] ^= 1 << (row % BITS)
        free[depth, row // BITS] ^= 1 << (row % BITS)
        depth += 1
        chosen[depth] = _UNSEEN
        for w in range(words):
            free[depth, w] = free[depth - 1, w]
    return depth, step, False


@inlined
def _narrow(hitters: Ints, unhit: int, path: _Path, needed: int, depth: int) -> int:
    """At a new node, drop the columns and rows that cannot serve if `needed` more rows are to come.

    Gives the number of columns that are kept and not hit.
    """
    chosen, free, _, columns, kept, owner, sparing, useful, _, _ = path
    words = len(useful)
    for w in range(words):
        useful[w] = 0
        for i in range(depth + 1):
            sparing[i, w] = 0
    last = chosen[depth - 1] if depth else 0
    word, bit = last // BITS, int(depth > 0) << (last % BITS)
    count = left = rays = 0
    for at in range(kept[depth]):
        column = columns[at]
        is_hit = hitters[column, word] & bit != 0  # by the last row
        if owner[column] >= depth - 1:  # no earlier row hits it
            owner[column] = depth - is_hit
        elif is_hit:  # twice, so it is nobody's ray
            continue
        is_left = owner[column] == depth
        missing = 0  # the rows to come, but for its own, must all miss a ray
        for w in range(words):
            missing += ones(free[depth, w] & ~hitters[column, w])
        if missing >= needed - is_left:
            rays += is_left
            for w in range(words):
                sparing[owner[column], w] |= ~hitters[column, w]
                useful[w] |= hitters[column, w] if is_left else 0
        elif not (is_left and unhit == NONE):  # else it is no ray, but has yet to be hit
            continue
        left += is_left
        columns[at] = columns[count]
        columns[count] = column
        count += 1
    kept[depth + 1] = count
    # A column that must stay unhit counts as one more ray, whose owner is `depth`.
    for w in range(words):
        free[depth, w] &= useful[w] if rays >= needed + (unhit == SOME) else 0
        for i in range(depth + (unhit == SOME)):
            free[depth, w] &= sparing[i, w]
    return left


@inlined
def _choose_branches(
    hitters: Ints, groups: Ints, unhit: int, path: _Path, needed: int, depth: int
) -> None:
    """Branch on the free rows past `needed` − 1 groups, or if fewer, on those that hit a column."""
    free, untried = path.free, path.untried
    words = hitters.shape[1]
    branches, previous = 0, -1
    for w in range(words):
        rest = free[depth, w]
        untried[depth, w] = 0
        while rest:
            bit = rest & -rest
            rest ^= bit
            group = groups[w * BITS + ones(bit - 1)]
            needed -= group != previous
            previous = group
            if needed <= 0:
                untried[depth, w] |= bit
                branches += 1
    for at in range(path.kept[depth + 1] if unhit == NONE and branches else 0):
        column = path.columns[at]
        if path.owner[column] == depth:
            hitting = 0
            for w in range(words):
                hitting += ones(free[depth, w] & hitters[column, w])
            if hitting < branches:
                branches = hitting
                for w in range(words):
                    untried[depth, w] = free[depth, w] & hitters[column, w]


@inlined
def _chain_steps(path: _Path, depth: int) -> int:
    return int(3 * _count(path.free[depth]) * path.kept[depth + 1] * len(path.useful))


@inner
def _pass_over_chains(hitters: Ints, path: _Path, needed: int, depth: int) -> None:
    """Branch on the free rows outside `needed` − 1 chains, if they are fewer than the untried.

    Of two rows in a chain, one hits all the columns that the other does and no chosen row does.
    """
    rest, common = path.chaining[0], path.chaining[1]
    above, below = path.chaining[2], path.chaining[3]
    words = len(rest)
    for w in range(words):
        rest[w] = path.free[depth, w]
    for _ in range(needed - 1):
        for w in range(words):
            common[w] = rest[w]
        while first_of(common) >= 0:  # each of those is comparable with the whole chain so far
            row = first_of(common)
            word, bit = row // BITS, 1 << (row % BITS)
            rest[word] ^= bit
            for w in range(words):
                above[w] = below[w] = common[w] & rest[w]
            for at in range(path.kept[depth + 1]):
                column = path.columns[at]
                if path.owner[column] < depth:
                    continue
                if hitters[column, word] & bit:
                    for w in range(words):
                        above[w] &= hitters[column, w]
                else:
                    for w in range(words):
                        below[w] &= ~hitters[column, w]
            for w in range(words):
                common[w] = above[w] | below[w]
    if _count(rest) < _count(path.untried[depth]):
        for w in range(words):
            path.untried[depth, w] = rest[w]


@inner
def _count(rows: Ints) -> int:
    count = 0
    for word in rows:
        count += ones(word)
    return count
