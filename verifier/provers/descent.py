"""Local search for a learner, with growing weights on the tasks that it fails.

One loop serves every family. A decision's pick is free (`any`, `proper`, `consistent`), or it is
the option of least ψ + slope × mistakes among those with at most `level` mistakes:

    hard, local       level 0                      weighted_fixed    slope 1, no level
    weighted          a level for each sample, which can move

A move changes one pick or level, or takes one value of ψ to its best place. The weights are those
of the breakout method (Morris, 1993). At the end they point to the tasks that are in conflict.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from verifier.kernel import jit
from verifier.kernel.choices import Choices
from verifier.kernel.fields import Ints
from verifier.kernel.learners import Family
from verifier.kernel.tasks import numbered, totals

FREE, ORDER, LEVELS, SHIFTS = range(4)
_MODES = {"hard": ORDER, "local": ORDER, "weighted": LEVELS, "weighted_fixed": SHIFTS}
_WINDOW = 12  # decisions of a failing task that one step looks at
_CALL = 100_000_000  # work in one call of the loop
_interpreted = 0  # work in this process so far: many tiny searches also pay for compiling


def cheapest(choices: Choices) -> Ints:
    """For each decision, the option that costs least over all tasks."""
    cost = totals(choices.option, choices.amount, len(choices.decision))
    best = cost == np.minimum.reduceat(cost, choices.first)[choices.decision]
    return np.minimum.reduceat(np.where(best, np.arange(len(best)), len(best)), choices.first)


def _bounds(ordered: Ints, count: int) -> Ints:
    return ordered.searchsorted(np.arange(count + 1))


class Descent:
    """`picks` and `psi` are the best learner so far, and `weight` is each task's weight."""

    def __init__(self, choices: Choices, family: Family, seed: int) -> None:
        tasks, self.mode = choices.tasks, _MODES.get(family.name, FREE)
        hypotheses, points = tasks.table.cells.shape
        count, options = 1 if tasks.average else len(tasks.targets), len(choices.decision)
        decisions, nodes = len(choices.first), hypotheses * (points if family.per_point else 1)
        # Sums of whole floats are exact, so that costs never drift.
        self._shift = max(0, int(choices.amount.sum()).bit_length() - 48)
        amount = (choices.amount >> self._shift).astype(np.float64)
        touched = choices.task * decisions + choices.decision[choices.option]
        task, touching = np.divmod(touched[numbered(touched)[0]], decisions)
        node = choices.point[choices.decision] * hypotheses + choices.hypothesis
        costly = np.bincount(touching, minlength=decisions)[choices.decision] * self.mode
        occurs = costly.nonzero()[0]
        occurs = occurs[node[occurs].argsort(kind="stable")]
        self._charges = _bounds(choices.option, options), choices.task, amount
        self._options = (
            _bounds(choices.decision, decisions),
            node,
            choices.mistakes.astype(np.int64),
        )
        self._links = (
            *(_bounds(task, count), touching),
            *(_bounds(node[occurs], nodes), occurs, choices.decision),
        )
        self.size = options + len(amount)
        self._m = tasks.samples.shape[1]
        self._psi = (np.arange(1, nodes + 1) * (seed + 1) * 0.6180339887498949) % 1
        self._pick = cheapest(choices) if self.mode == FREE else choices.first.copy()
        self._random = np.array([12345 + seed])
        self.weight = np.ones(count)
        self.picks, self.psi = self._pick.copy(), self._psi.copy()

    def improve(self, cap: int, goal: int, work: int) -> Iterator[None]:
        """Yield at each better learner, from one that costs at most `cap` down to `goal`."""
        global _interpreted
        cap, goal, fresh = cap >> self._shift, goal >> self._shift, True
        while work > 0 and cap >= goal:
            # Most searches end early, so the first call is short, and may need no compiling.
            call = min(work, 20_000 + 4 * self.size if fresh else _CALL)
            loop = jit.fastest(_descend, _interpreted + 4 * call)
            arrays: Any = self._charges, self._options, self._links
            if loop is _descend:  # lists are quicker to index
                arrays = [tuple(array.tolist() for array in group) for group in arrays]
            state = self._psi, self._pick, self.weight, self._random, self.psi, self.picks
            found, spent = loop(*arrays, state, self.mode, self._m, float(cap), float(goal), call)
            _interpreted += 4 * spent * (loop is _descend)
            work, fresh = work - call, False
            if found <= cap:
                cap = int(found) - 1
                yield


@jit.inner
def _draw(random: Any, count: int) -> int:
    state = int(random[0]) * 48271 % 2147483647
    random[0] = state
    return state % count


@jit.inner
def _switch(old: int, new: int, charges: Any, load: Any, weight: Any, cap: float) -> float:
    """Replace one option by another, and give the change in the weighted excess over `cap`."""
    first, task, amount = charges
    change = 0.0
    for c in range(first[old], first[old + 1]):
        t = task[c]
        if load[t] > cap:
            change -= weight[t] * min(load[t] - cap, amount[c])
        load[t] -= amount[c]
    for c in range(first[new], first[new + 1]):
        t = task[c]
        load[t] += amount[c]
        if load[t] > cap:
            change += weight[t] * min(load[t] - cap, amount[c])
    return change


@jit.inner
def _winner(d: int, level: int, without: int, options: Any, psi: Any, slope: float) -> int:
    first, node, mistakes = options
    best, least = -1, np.inf
    for o in range(first[d], first[d + 1]):
        if mistakes[o] <= level and o != without and psi[node[o]] + slope * mistakes[o] < least:
            best, least = o, psi[node[o]] + slope * mistakes[o]
    return best


def _descend(
    charges: Any,
    options: Any,
    links: Any,
    state: Any,
    mode: int,
    m: int,
    cap: float,
    goal: float,
    work: int,
) -> tuple[float, int]:
    """The least worst cost found, if that is at most `cap`, and the work done."""
    psi, pick, weight, random, best_psi, best_pick = state
    first_charge, task, amount = charges
    first_option, node, mistakes = options
    first_touching, touching, first_occurrence, occurs, decision = links
    slope, count = 1.0 if mode == SHIFTS else 0.0, len(weight)
    load, t = np.zeros(count), 0
    for d in range(len(pick)):
        if mode != FREE:
            level = m if mode == SHIFTS else mistakes[pick[d]]
            pick[d] = _winner(d, level, -1, options, psi, slope)
        for c in range(first_charge[pick[d]], first_charge[pick[d] + 1]):
            load[task[c]] += amount[c]
    threshold = np.empty(len(pick))
    mover, rival = np.empty_like(pick), np.empty_like(pick)
    found, spent, stalled = np.inf, 0, 0
    while spent < work and cap >= goal:
        looked = 0
        t = (t + 1) % count
        while looked < count and load[t] <= cap:
            t, looked = (t + 1 if t + 1 < count else 0), looked + 1
        spent += 10 + looked // 4
        if looked == count:
            found = load.max()
            best_psi[:], best_pick[:], cap = psi, pick, found - 1
            spent += (len(pick) + len(psi)) // 8
            continue

        # The best change of one pick, among some decisions that now cost the failing task t.
        size = first_touching[t + 1] - first_touching[t]
        offset, blamed, culprit = _draw(random, size), 0, -1
        gain, change_to, ties = np.inf, -1, 0
        for i in range(size):
            d = touching[first_touching[t] + (offset + i) % size]
            old, guilty = pick[d], False
            for c in range(first_charge[old], first_charge[old + 1]):
                guilty = guilty or task[c] == t
            spent += 1 + first_charge[old + 1] - first_charge[old]
            if not guilty:
                continue
            blamed, culprit = blamed + 1, d
            if mode in (ORDER, SHIFTS):
                break
            width = first_option[d + 1] - first_option[d]
            for k in range(width if mode == FREE else m + 1):
                new = first_option[d] + k if mode == FREE else _winner(d, k, -1, options, psi, 0.0)
                spent += 1 if mode == FREE else width
                if new not in (old, -1):
                    change = _switch(old, new, charges, load, weight, cap)
                    _switch(new, old, charges, load, weight, cap)
                    spent += 4 * (first_charge[new + 1] - first_charge[new] + 1)
                    ties = 1 if change < gain else ties + (change == gain)
                    if change <= gain and _draw(random, ties) == 0:
                        gain, change_to = change, new
            if blamed == _WINDOW:
                break
        kick = stalled > 20 + 2 * len(best_psi) // (1 + (mode == FREE) * len(best_psi))
        kick = kick and count < 100
        if change_to >= 0 and (gain < 0 or (gain == 0 and _draw(random, 3) == 0) or kick):
            d = decision[change_to]
            _switch(pick[d], change_to, charges, load, weight, cap)
            pick[d] = change_to
        if mode != FREE and gain >= 0:
            # Take the culprit's pick, or a rival of it, to the end, and then forwards past the
            # threshold at which it wins each of its decisions.
            o = first_option[culprit] + _draw(
                random, first_option[culprit + 1] - first_option[culprit]
            )
            if _draw(random, 2) == 0:
                o = pick[culprit]
            elif mode != ORDER:
                o = _winner(culprit, mistakes[o], pick[culprit], options, psi, slope)
            v, n, change = node[o if o >= 0 else pick[culprit]], 0, 0.0
            for i in range(first_occurrence[v], first_occurrence[v + 1]):
                o = occurs[i]
                d = decision[o]
                other = pick[d]
                level = m if mode == SHIFTS else mistakes[other]
                spent += 1
                if other == o:
                    other = _winner(d, level, o, options, psi, slope)
                    spent += first_option[d + 1] - first_option[d]
                    if other >= 0:
                        change += _switch(o, other, charges, load, weight, cap)
                if other >= 0 and mistakes[o] <= level:
                    threshold[n] = psi[node[other]] + slope * (mistakes[other] - mistakes[o])
                    mover[n], rival[n], n = o, other, n + 1
                    spent += 10 + 4 * (first_charge[o + 1] - first_charge[o])
            order = np.argsort(-threshold[:n], kind="mergesort")
            gain, place, ties = change, 0, 1
            for i in range(n):
                change += _switch(rival[order[i]], mover[order[i]], charges, load, weight, cap)
                if i + 1 == n or threshold[order[i + 1]] < threshold[order[i]] - 1e-12:
                    ties = ties + 1 if kick or change == gain else 1 if change < gain else ties
                    if (kick or change <= gain) and _draw(random, ties) == 0:
                        gain, place = change, i + 1
            for i in range(n):
                j = order[i]
                pick[decision[mover[j]]] = mover[j] if i < place else rival[j]
                if i >= place:
                    _switch(mover[j], rival[j], charges, load, weight, cap)
            if n:
                high = threshold[order[place - 1]] if place else threshold[order[0]] + 1
                low = threshold[order[place]] if place < n else high - 1
                psi[v] = low + (high - low) * (300 + _draw(random, 401)) / 1000
                if high - low < 1e-7:
                    _spread(psi, mode)
                    spent += 20 * len(psi)
        if gain >= 0:
            weight[t] += 1
        stalled = 0 if gain < 0 or kick else stalled + 1
    return found, spent


@jit.inner
def _spread(psi: Any, mode: int) -> None:
    """Make the gaps between values even, and keep every comparison as it is."""
    whole = np.floor(psi) * (mode == SHIFTS)
    order = np.argsort(psi - whole, kind="mergesort")
    for rank in range(len(psi)):
        psi[order[rank]] = whole[order[rank]] + (rank + 0.5) / len(psi)
