"""Least leave-one-out errors of many tiny classes at once, by trying every learner.

On such a class a proof takes longer to check than the search takes to repeat. The tasks are built
once, for all the words that occur, and each class has those that it realises. A set of hypotheses
is a bit mask. docs/trust/census.md proves each step.
"""

from collections.abc import Collection
from math import comb
from typing import NamedTuple

import numpy as np

from verifier.classes.census import MAX_POINTS
from verifier.classes.table import Table
from verifier.kernel import jit
from verifier.kernel.fields import Ints
from verifier.learners.families import ANY, FAMILIES, HARD, LOCAL, PROPER, Lambdas, in_asking_order
from verifier.learners.tasks import leave_one_out

MAX_BITS = 62  # hypotheses and labels, so that no shift reaches the sign
# These two only keep a search short. One that is given an effort of its own ignores both.
EFFORT = 2_000  # branches on one question, before it is left to the provers
SHORT_QUERIES = 30_000  # of all the words together

_FAMILIES = in_asking_order(family for family in FAMILIES.values() if not family.constant)
SEARCHED = tuple(family.name for family in _FAMILIES if family.lambdas is Lambdas.NONE)
_TRAITS = np.array([(f.per_point, f.consistent, f.regularized) for f in _FAMILIES])
_INCLUDES = np.array([[g is f or g.name in f.includes for g in _FAMILIES] for f in _FAMILIES])
_STEPS_PER_PAIR = 40  # interpreted steps for each query, hypothesis and family
_FIRST_PATIENCE = 16  # failures before the search first starts again
_NO, _YES, _UNKNOWN = 0, 1, -1
_METER = jit.Meter()


class _Tasks(NamedTuple):
    """The tasks of all the words. Entry [t, i] is about the query i of the task t."""

    sample: Ints
    asked: Ints
    point: Ints
    label: Ints
    group: Ints  # for each task. Those of one group have the same points, and are neighbours


class _Decisions(NamedTuple):
    """What one family has to decide on one class."""

    owner: Ints  # for each query of each realised task, the decision that answers it
    right: Ints  # for each such query, the hypotheses that get it right
    options: Ints  # for each decision, the hypotheses that it may take
    row: Ints  # for each decision, the row of ψ that makes it


def settled(
    tables: Ints, n: int, distinct: bool, families: Collection[str], effort: int = 0
) -> dict[str, Ints]:
    """Each family's least error on each table, or −1 where this search does not settle it."""
    count, hypotheses, points = tables.shape
    words, members = np.unique(tables.reshape(-1, points), axis=0, return_inverse=True)
    lower = np.zeros((count, len(_FAMILIES)), dtype=np.int64)
    upper = np.full_like(lower, n)
    queries = comb(points if distinct else points + n - 1, n) * n
    fits_masks = max(hypotheses, words.max()) < MAX_BITS and points <= MAX_POINTS
    if fits_masks and (effort or queries * len(words) <= SHORT_QUERIES):
        tasks = leave_one_out(Table.of(words), n, distinct)
        assert tasks.points is not None
        columns = np.stack([tasks.sample, tasks.asked, tasks.point, tasks.label]).reshape(4, -1, n)
        group = np.diff(tasks.points, axis=0, prepend=-1).any(axis=1).cumsum()
        order = _to_search(families)
        steps = _STEPS_PER_PAIR * count * queries * hypotheses * len(order)
        _METER.fastest(_narrow, steps)(
            members.reshape(count, -1),
            tasks.table.cells.copy(),
            tasks.mistakes == 0,
            columns,
            group,
            order,
            effort or EFFORT,
            lower,
            upper,
        )
    exact = np.where(lower == upper, lower, -1)
    by_name = {family.name: exact[:, at] for at, family in enumerate(_FAMILIES)}
    return {name: by_name.get(name, np.full(count, -1)) for name in families}


def _to_search(names: Collection[str]) -> Ints:
    """Places in `_FAMILIES`. A family with a λ is not searched, but often lies between equals."""
    wanted = {ANY}
    for family in map(FAMILIES.__getitem__, names):
        if family.name in SEARCHED:
            wanted.add(family)
        else:
            wanted |= {HARD, LOCAL if family.per_point else PROPER}
    return np.array([at for at, family in enumerate(_FAMILIES) if family in wanted])


def _narrow(
    members: Ints,
    cells: Ints,
    fits: Ints,
    columns: Ints,
    group: Ints,
    order: Ints,
    effort: int,
    lower: Ints,
    upper: Ints,
) -> None:
    """Narrow the bounds [c, f] on the least error of the family f on the class c.

    The class is the rows `members[c]` of `cells`. fits[s, w] says whether the word w is consistent
    with the sample s.
    """
    tasks = _Tasks(columns[0], columns[1], columns[2], columns[3], group)
    total, n = tasks.sample.shape
    space = np.zeros(len(fits), np.int64)  # the version space of each sample
    giving = np.zeros((cells.shape[1], MAX_BITS), np.int64)  # who gives each point each label
    realised = np.zeros(total, np.int64)
    decisions = _Decisions(
        np.zeros((total, n), np.int64),
        np.zeros((total, n), np.int64),
        np.zeros(total * n, np.int64),
        np.zeros(total * n, np.int64),
    )
    everyone = (1 << members.shape[1]) - 1
    for c in range(len(members)):
        space[:] = 0
        giving[:] = 0
        for h, word in enumerate(members[c]):
            for s in range(len(fits)):
                space[s] |= int(fits[s, word]) << h
            for x in range(cells.shape[1]):
                giving[x, cells[word, x]] |= 1 << h
        size = 0
        for t in range(total):
            if space[tasks.sample[t, 0]] & giving[tasks.point[t, 0], tasks.label[t, 0]]:
                realised[size] = t
                size += 1
        for f in order:
            per_point, consistent, ordered = _TRAITS[f]
            for k in range(size):
                t = realised[k]
                for i in range(n):
                    d = tasks.asked[t, i] if per_point else tasks.sample[t, i]
                    decisions.owner[k, i] = d
                    decisions.right[k, i] = giving[tasks.point[t, i], tasks.label[t, i]]
                    decisions.options[d] = space[tasks.sample[t, i]] if consistent else everyone
                    decisions.row[d] = tasks.point[t, i] if per_point else 0
            least, met = _least_error(
                tasks,
                realised[:size],
                decisions,
                per_point,
                ordered,
                lower[c, f],
                upper[c, f],
                effort,
            )
            for g in range(len(_TRAITS)):
                if _INCLUDES[f, g]:
                    lower[c, g] = max(lower[c, g], least)
                if _INCLUDES[g, f] and met:
                    upper[c, g] = min(upper[c, g], least)


@jit.inner
def _least_error(
    tasks: _Tasks,
    realised: Ints,
    decisions: _Decisions,
    per_point: bool,
    ordered: bool,
    low: int,
    high: int,
    effort: int,
) -> tuple[int, bool]:
    """A lower bound from `low` to `high`, and whether some learner meets it. One meets `high`."""
    if ordered and not per_point:
        while low < high and _has_core(tasks, realised, low):
            low += 1
    splits = per_point and not ordered  # in `any`, the groups of tasks share no decision
    begin = 0
    met = True
    # No learner errs less than `low`. If `met`, one keeps to it on the tasks before `begin`.
    while begin < len(realised) and low < high:
        end = begin + 1 if splits else len(realised)
        while end < len(realised) and tasks.group[realised[end]] == tasks.group[realised[begin]]:
            end += 1
        found = _search(decisions, begin, end, ordered, low, effort)
        if found == _NO:
            low += 1
        else:
            begin = end
            met = met and found == _YES
    return low, met


@jit.inner
def _has_core(tasks: _Tasks, realised: Ints, cap: int) -> bool:
    """Whether each of some tasks has more than `cap` queries that another of them contests.

    Under any order, the one that is realised last errs on all of those.
    """
    n = tasks.asked.shape[1]
    left = realised.copy()
    size = len(left)
    before = -1
    while size != before:  # every such set of tasks lies within left[:size]
        before = size
        labels = np.zeros(tasks.asked.size, np.int64)  # that they give after a sample, at a point
        for t in left[:before]:
            for i in range(n):
                labels[tasks.asked[t, i]] |= 1 << tasks.label[t, i]
        size = 0
        for t in left[:before]:
            contested = 0
            for i in range(n):
                if labels[tasks.asked[t, i]] != (1 << tasks.label[t, i]):
                    contested += 1
            if contested > cap:
                left[size] = t
                size += 1
    return size > 0


@jit.inner
def _search(
    decisions: _Decisions, begin: int, end: int, ordered: bool, cap: int, effort: int
) -> int:
    """Whether some learner errs at most `cap` times on each of the tasks from `begin` to `end`.

    A step narrows what a decision is `allowed` to the hypotheses that get one query right. If that
    was a guess, the others are left `untried`. Each step settles a query, so the steps fit.
    """
    owner = decisions.owner[begin:end]
    right = decisions.right[begin:end]
    count, n = owner.shape
    allowed = decisions.options.copy()
    narrowed = np.empty(owner.size + 1, np.int64)  # the decision of each step
    earlier = np.empty(owner.size + 1, np.int64)  # what it was allowed before
    untried = np.empty(owner.size + 1, np.int64)
    steps = 0
    blame = np.ones(count, np.int64)  # it only chooses the guesses
    guessed = 0  # the task of the last guess
    failures = 0
    patience = _FIRST_PATIENCE
    # Each learner that keeps to the cap takes allowed hypotheses only, or else agrees with the
    # steps up to one at which it takes an untried hypothesis.
    while effort > 0:
        failed = -1  # a task that is over the cap
        steps_before = steps
        task = query = urgency = -1  # of the next guess
        for t in range(count):
            wrong = unsure = last_unsure = 0
            for i in range(n):
                options = allowed[owner[t, i]]
                if not options & right[t, i]:
                    wrong += 1
                elif options & ~right[t, i]:
                    unsure += 1
                    last_unsure = i
            if wrong > cap:
                failed = t
                break
            if wrong == cap and unsure:  # this query has to be right
                d = owner[t, last_unsure]
                narrowed[steps] = d
                earlier[steps] = allowed[d]
                untried[steps] = 0
                allowed[d] &= right[t, last_unsure]
                steps += 1
            elif wrong + unsure > cap and blame[t] * n // (cap - wrong) > urgency:
                task = t
                query = last_unsure
                urgency = blame[t] * n // (cap - wrong)
        if failed < 0 and steps > steps_before:
            continue

        if failed < 0 and (not ordered or _orderable(narrowed[:steps], allowed, decisions)):
            if task < 0:  # no task can pass the cap
                return _YES
            d = owner[task, query]
            narrowed[steps] = d
            earlier[steps] = allowed[d]
            untried[steps] = allowed[d] & ~right[task, query]
            allowed[d] &= right[task, query]
            steps += 1
            effort -= 1
            guessed = task
            continue

        while steps and not untried[steps - 1]:  # back to the last guess
            steps -= 1
            allowed[narrowed[steps]] = earlier[steps]
        if not steps:
            return _NO
        allowed[narrowed[steps - 1]] = untried[steps - 1]
        untried[steps - 1] = 0
        blame[failed if failed >= 0 else guessed] += 1
        failures += 1
        if failures > patience:  # start again, from the tasks that have failed most
            allowed = decisions.options.copy()
            steps = 0
            failures = 0
            patience = patience * 3 // 2
    return _UNKNOWN


@jit.inner
def _orderable(narrowed: Ints, allowed: Ints, decisions: _Decisions) -> bool:
    """Whether orders, one for each row, put an allowed hypothesis first in each version space.

    A hypothesis can come next unless it would be the first of a version space that forbids it.
    """
    blocked = np.full(MAX_POINTS, -1)
    while True:  # in each row, the hypotheses that are not blocked have been placed without harm
        still = np.zeros_like(blocked)
        for d in narrowed:
            space = decisions.options[d]
            row = decisions.row[d]
            if not space & ~blocked[row]:
                still[row] |= space & ~allowed[d]
        if (still == blocked).all():
            return not still.any()
        blocked = still
