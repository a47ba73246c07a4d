"""Least leave-one-out errors of many tiny classes at once, by trying every learner.

On such a class a proof takes longer to check than the search takes to repeat. The tasks are built
once, for all the words that occur, and each class has those that it realises. A set of hypotheses
is a bit mask. docs/trust/census.md proves each step.
"""

from collections.abc import Collection
from math import comb

import numpy as np

from verifier.classes.census import MAX_POINTS
from verifier.classes.table import Table
from verifier.kernel import jit
from verifier.kernel.fields import Ints
from verifier.learners.families import FAMILIES
from verifier.learners.tasks import leave_one_out

MAX_BITS = 62  # hypotheses and labels, so that no shift reaches the sign
MAX_QUERIES = 30_000  # of all the words together
EFFORT = 2_000  # branches on one question, before it is left to the provers
SEARCHED = ("any", "hard", "consistent", "local", "proper")
_NAMES = (*SEARCHED, *(name for name in FAMILIES if name not in SEARCHED))
_TRAITS = np.array(
    [(f.per_point, f.consistent, f.regularized) for f in map(FAMILIES.__getitem__, _NAMES)]
)
_INCLUDES = np.array([[g in (f, *FAMILIES[f].includes) for g in _NAMES] for f in _NAMES])
_work = 0  # of this process: many small shards also pay for compiling


def settled(
    tables: Ints, n: int, distinct: bool, families: Collection[str], effort: int = 0
) -> dict[str, Ints]:
    """Each family's least error on each table, or −1 where this search does not settle it."""
    global _work
    count, hypotheses, points = tables.shape
    words, members = np.unique(tables.reshape(-1, points), axis=0, return_inverse=True)
    bounds = np.tile([0, n], (count, len(_NAMES), 1))
    size = comb(points if distinct else points + n - 1, n) * n
    small = max(hypotheses, words.max()) < MAX_BITS and points <= MAX_POINTS
    if small and size * len(words) <= MAX_QUERIES:
        tasks = leave_one_out(Table.of(words), n, distinct)
        assert tasks.points is not None
        queries = np.stack([tasks.sample, tasks.asked, tasks.point, tasks.label]).reshape(4, -1, n)
        group = np.diff(tasks.points, axis=0, prepend=-1).any(axis=1).cumsum()
        # The weighted families are not searched, but often lie between two that are equal.
        wanted = {"any", *families, *(() if set(families) <= set(SEARCHED) else ("hard", "proper"))}
        order = np.array([at for at, name in enumerate(SEARCHED) if name in wanted])
        _work += 40 * count * size * hypotheses * len(order)
        data = members.reshape(count, -1), tasks.table.cells.copy(), tasks.mistakes == 0, queries
        jit.fastest(_narrow, _work)(
            *data, group, order, _TRAITS, _INCLUDES, effort or EFFORT, bounds
        )
    exact = np.where(bounds[..., 0] == bounds[..., 1], bounds[..., 0], -1)
    return {name: exact[:, _NAMES.index(name)] for name in families}


def _narrow(
    members: Ints,
    cells: Ints,
    fits: Ints,
    queries: Ints,
    group: Ints,
    order: Ints,
    traits: Ints,
    includes: Ints,
    effort: int,
    bounds: Ints,
) -> None:
    """Raise each lower bound until a learner meets it. A `group` of tasks has the same points."""
    (sample, asked, point, label), (total, n) = queries, queries.shape[1:]
    space, agree = np.zeros(len(fits), np.int64), np.zeros((cells.shape[1], MAX_BITS), np.int64)
    right, owner = np.zeros((total, n), np.int64), np.zeros((total, n), np.int64)
    realised, decisions = np.zeros(total, np.int64), np.zeros((2, total * n), np.int64)
    everyone = (1 << members.shape[1]) - 1
    for c in range(len(members)):
        space[:], agree[:], size = 0, 0, 0
        for h, word in enumerate(members[c]):
            for s in range(len(fits)):
                space[s] |= int(fits[s, word]) << h
            for x in range(cells.shape[1]):
                agree[x, cells[word, x]] |= 1 << h
        for t in range(total):
            if space[sample[t, 0]] & agree[point[t, 0], label[t, 0]]:
                realised[size], size = t, size + 1
        for f in order:
            per_point, consistent, ordered = traits[f]
            for k in range(size):
                for i in range(n):
                    t = realised[k]
                    owner[k, i] = d = asked[t, i] if per_point else sample[t, i]
                    right[k, i] = agree[point[t, i], label[t, i]]
                    decisions[0, d] = space[sample[t, i]] if consistent else everyone
                    decisions[1, d] = point[t, i] * per_point
            (low, high), begin, done = bounds[c, f], 0, True
            free, hard = per_point and not ordered, ordered and not per_point
            while hard and low < high and _core(asked, label, realised[:size], low):
                low += 1
            while begin < size and low < high:
                end = begin + 1  # in `any`, tasks on different points share no decision
                while end < size and (not free or group[realised[end]] == group[realised[begin]]):
                    end += 1
                found = _search(owner[begin:end], right[begin:end], decisions, ordered, low, effort)
                low, begin, done = low + (found == 0), end if found else begin, done and found >= 0
            for g in range(len(traits)):
                if includes[f, g]:
                    bounds[c, g, 0] = max(bounds[c, g, 0], low)
                if includes[g, f] and done:
                    bounds[c, g, 1] = min(bounds[c, g, 1], low)


@jit.inner
def _core(asked: Ints, label: Ints, tasks: Ints, cap: int) -> bool:
    """Whether each of some tasks has more than `cap` queries that another of them answers
    differently. Under any order, the one that is realised last errs on all of those.
    """
    left, size, before = tasks.copy(), len(tasks), -1
    while size != before:
        labels, before, size = np.zeros(asked.size, np.int64), size, 0
        for t in left[:before]:
            for i in range(asked.shape[1]):
                labels[asked[t, i]] |= 1 << label[t, i]
        for t in left[:before]:
            contested = 0
            for i in range(asked.shape[1]):
                contested += int(labels[asked[t, i]] != 1 << label[t, i])
            left[size], size = t, size + int(contested > cap)
    return size > 0


@jit.inner
def _search(owner: Ints, right: Ints, decisions: Ints, ordered: bool, cap: int, effort: int) -> int:
    """1 if some learner errs at most `cap` times on each task, 0 if none does, −1 if not known.

    Query i of task t is right if decision owner[t, i] takes a hypothesis in right[t, i]. A step
    narrows what a decision is `allowed` to those, and leaves the rest to try on the way back.
    """
    (tasks, n), allowed = owner.shape, decisions[0].copy()
    trail = np.empty((owner.size + 1, 3), np.int64)  # each step settles a query
    blame, top, branched, failures, patience = np.ones(tasks, np.int64), 0, 0, 0, 16
    while effort > 0:
        failed, before, best, score = -1, top, -1, -1
        for t in range(tasks):
            wrong = unsure = last = 0
            for i in range(n):
                options = allowed[owner[t, i]]
                if not options & right[t, i]:
                    wrong += 1
                elif options & ~right[t, i]:
                    unsure, last = unsure + 1, i
            if wrong > cap:
                failed = t
                break
            if wrong == cap and unsure:  # this query has to be right
                d = owner[t, last]
                trail[top, 0], trail[top, 1], trail[top, 2] = d, allowed[d], 0
                allowed[d], top = allowed[d] & right[t, last], top + 1
            elif wrong + unsure > cap and blame[t] * n // (cap - wrong) > score:
                best, score = t * n + last, blame[t] * n // (cap - wrong)
        if failed < 0 and top > before:
            continue
        if failed < 0 and (not ordered or _orderable(trail[:top, 0], allowed, decisions)):
            if best < 0:
                return 1
            d, good = owner[best // n, best % n], right[best // n, best % n]
            trail[top, 0], trail[top, 1], trail[top, 2] = d, allowed[d], allowed[d] & ~good
            allowed[d], top, effort, branched = allowed[d] & good, top + 1, effort - 1, best // n
            continue
        while top and not trail[top - 1, 2]:
            top -= 1
            allowed[trail[top, 0]] = trail[top, 1]
        if not top:
            return 0
        allowed[trail[top - 1, 0]], trail[top - 1, 2] = trail[top - 1, 2], 0
        blame[failed if failed >= 0 else branched] += 1
        failures += 1
        if failures > patience:  # start again, from the tasks that have failed most
            allowed, top, failures, patience = decisions[0].copy(), 0, 0, patience * 3 // 2
    return -1


@jit.inner
def _orderable(narrowed: Ints, allowed: Ints, decisions: Ints) -> bool:
    """Whether orders, one for each point, put an allowed hypothesis first in each version space.

    A hypothesis can come next unless it would be the first of a version space that forbids it.
    """
    blocked = np.full(MAX_POINTS, -1)
    while True:
        still = np.zeros_like(blocked)
        for d in narrowed:
            space, x = decisions[0, d], decisions[1, d]
            if not space & ~blocked[x]:
                still[x] |= space & ~allowed[d]
        if (still == blocked).all():
            return not still.any()
        blocked = still
