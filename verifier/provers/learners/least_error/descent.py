"""Local search for a learner, with growing weights on the tasks that it fails.

One loop serves every family. A decision's pick is free (`any`, `proper`, `consistent`), or it is
the option of least ψ + slope × mistakes among those with at most `level` mistakes:

    hard, local       level 0                      weighted_fixed, local_soft    slope 1, no level
    weighted          a level for each sample, which can move

A move changes one pick or level, or takes one value of ψ to its best place. The weights are those
of the breakout method (Morris, 1993). The tasks that fail most are the ones in conflict.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from verifier.kernel import jit
from verifier.kernel.fields import Ints
from verifier.learners.families import Family, Lambdas
from verifier.learners.game import Game
from verifier.learners.tasks import numbered, starts

FREE, ORDER, LEVELS, SHIFTS = range(4)
_MODES = {Lambdas.NONE: ORDER, Lambdas.PER_SAMPLE: LEVELS, Lambdas.ONE: SHIFTS}
_WINDOW = 12  # decisions of a failing task that one step looks at
_CALL = 100_000_000  # work in one call of the loop
_LAP = 400  # the shortest run, in multiples of the size
_FIRST_CALL = 20_000
_LONG_LAP = 75  # where no one order decides everything, a lap is so many times longer
_PROMOTED = 0.3  # the share of the runs of each age that go on
_ELITE = 4  # new runs start from the best so many, and one in so many starts at random
_NOISE = 0.2  # added to such a start, in which ψ is from 0 to 1
_FORGETFUL = 8  # all runs but one in so many let their weights fade
_GOLDEN = 0.6180339887498949
_interpreted = 0  # work in this process so far: many tiny searches also pay for compiling


def _consistent(choices: Game) -> Ints:
    fits = (choices.mistakes == 0).nonzero()[0]
    return np.compress(starts(choices.decision[fits]), fits)


def _bounds(ordered: Ints, count: int) -> Ints:
    return ordered.searchsorted(np.arange(count + 1))


_STRIDE = 6  # between the seeds of one search's runs, so that rounds do not share any


class Descent:
    """`picks` and `psi` are the best learner so far, and `blame` counts each task's failures."""

    def __init__(self, choices: Game, family: Family, seed: int) -> None:
        tasks, self.mode = choices.tasks, _MODES[family.lambdas] if family.regularized else FREE
        hypotheses, points = tasks.table.cells.shape
        count, options = 1 if tasks.average else len(tasks.targets), len(choices.decision)
        decisions, nodes = len(choices.first), hypotheses * (points if family.per_point else 1)
        # Sums of whole floats are exact, so that costs never drift.
        self._shift = max(0, int(tasks.weight.sum()).bit_length() - 48)
        amount = (choices.amount >> self._shift).astype(np.float64)
        touched = choices.task * decisions + choices.decision[choices.option]
        task, touching = np.divmod(touched[numbered(touched)[0]], decisions)
        node = choices.point[choices.decision] * hypotheses + choices.hypothesis
        costly = np.bincount(touching, minlength=decisions)[choices.decision] * self.mode
        occurs = costly.nonzero()[0]
        occurs = occurs[node[occurs].argsort(kind="stable")]
        self._charges = _bounds(choices.option, options), choices.task, amount
        mistakes = choices.mistakes.astype(np.int64)
        self._options = _bounds(choices.decision, decisions), node, mistakes, choices.decision
        self._links = _bounds(task, count), touching, _bounds(node[occurs], nodes), occurs
        self.size = options + len(amount)
        self._lap = _LAP * self.size * (_LONG_LAP if family.per_point or self.mode == FREE else 1)
        self._m = tasks.samples.shape[1]
        self._start = (
            choices.cheapest(choices.totals) if self.mode == FREE else _consistent(choices)
        )
        self._random, self._seed = np.array([12345 + seed]), seed
        self.blame, self.picks, self.psi = np.zeros(count), self._start.copy(), np.zeros(nodes)
        self._records = defaultdict[int, list[float]](list)  # the ease of each run, by its age
        self._ended: list[tuple[float, Any]] = []  # the ease and the order of each finished run
        self._state = self._fresh()
        self._cap, self._age, self._left = -1, 0, self._lap
        # Most searches end early, so the first call is short, and may need no compiling.
        self._longest = _FIRST_CALL + 4 * self.size

    def improve(self, cap: int, goal: int, work: int) -> Iterator[None]:
        """Yield at each better learner, from one that costs at most `cap` down to `goal`.

        The first few of an order soon stop changing, and they decide whether a run can succeed.
        So runs race: one gets twice as long only if it fails fewer tasks than most did at its age.
        A later call takes up the run that this one leaves.
        """
        cap, goal = cap >> self._shift, goal >> self._shift
        while work > 0 and cap >= goal:
            if cap != self._cap:  # how runs did under another cap says nothing now
                self._cap, self._left = cap, self._lap << self._age
                self._records.clear()
                self._ended.clear()
            call = min(work, self._left, self._longest)
            self._longest = _CALL
            found, ease = self._call(self._state, cap, goal, call)
            work -= call
            self._left -= call
            if found <= cap:
                cap = int(found) - 1
                yield
            elif not self._left:
                self._judge(ease)

    def _judge(self, ease: float) -> None:
        """At the end of a lap, give the run a longer one or begin a new run."""
        rivals = self._records[self._age]
        rivals.append(ease)
        if sum(other >= ease for other in rivals) <= _PROMOTED * len(rivals):
            self._age += 1
        else:
            rank = self._state[0].argsort().argsort()
            self._ended.append((ease, np.sqrt(rank / len(rank))))
            self._state, self._age = self._fresh(), 0
        self._left = self._lap << self._age

    def _fresh(self) -> tuple[Any, ...]:
        self._seed += _STRIDE
        run = self._seed // _STRIDE
        psi = np.arange(1.0, len(self.psi) + 1) ** 2 * (self._seed * _GOLDEN % 1) % 1
        if self.mode == LEVELS and len(self._ended) >= _ELITE and run % _ELITE:
            # Good orders begin with much the same hypotheses, so most runs start between two.
            elite = sorted(self._ended, key=lambda ended: -ended[0])
            psi = _NOISE * psi + (elite[0][1] + elite[run % _ELITE][1]) / 2
        # Halving the weights now and then helps `weighted` on some classes, and hurts on others.
        forgets = self.mode == LEVELS and run % _FORGETFUL != 1
        moving = psi, self._start.copy(), np.ones(len(self.blame)), self.blame, self._random
        return (*moving, self.psi, self.picks, forgets)

    def _call(self, state: Any, cap: int, goal: int, work: int) -> tuple[float, float]:
        global _interpreted
        loop: Any = jit.fastest(_descend, _interpreted + 4 * work)
        arrays: Any = self._charges, self._options, self._links
        if loop is _descend:  # lists are quicker to index
            arrays = [tuple(array.tolist() for array in group) for group in arrays]
        found, ease, spent = loop(*arrays, state, self.mode, self._m, cap * 1.0, goal * 1.0, work)
        _interpreted += 4 * spent * (loop is _descend)
        return found, ease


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
) -> tuple[float, float, int]:
    """The least cost found up to `cap`, the mean gap between failing tasks, and the work done."""
    psi, pick, weight, blame, random, best_psi, best_pick, forgets = state
    first_charge, task, amount = charges
    mistakes, decision = options[2:]
    count, load = len(weight), np.zeros(len(weight))
    for d in range(len(pick)):
        if mode != FREE:
            pick[d] = _winner(d, m if mode == SHIFTS else mistakes[pick[d]], -1, options, psi, mode)
        for c in range(first_charge[pick[d]], first_charge[pick[d] + 1]):
            load[task[c]] += amount[c]
    scratch = np.zeros(len(pick)), pick.copy(), pick.copy(), pick.copy()
    ledger = first_charge, task, amount, load, weight
    # With few tasks the weights cannot lead out of a local minimum, so a random move has to.
    patience = work if count > 100 else 20 + (mode != FREE) * len(psi)
    found, t, spent, stalled, failures, gaps, scans = np.inf, 0, 0, 0, 0, 0, 0
    while spent < work and cap >= goal:
        looked, t = 0, (t + 1) % count
        while looked < count and load[t] <= cap:
            t, looked = (t + 1 if t + 1 < count else 0), looked + 1
        spent += 10 + looked // 4
        if looked == count:
            found = 0.0
            for t in range(count):  # plain loops compile much faster than array expressions
                found = max(found, load[t])
            for v in range(len(psi)):
                best_psi[v] = psi[v]
            for d in range(len(pick)):
                best_pick[d] = pick[d]
            cap, spent = found - 1, spent + (len(pick) + len(psi)) // 8
            continue
        kick, gaps, scans = stalled > patience, gaps + looked, scans + 1
        change, new, culprit, steps = _best_pick(t, options, links, state, ledger, cap, mode, m)
        spent += steps
        if new >= 0 and (change < 0 or kick or (change == 0 and _draw(random, 3) > 0)):
            _switch(pick[decision[new]], new, ledger, cap)
            pick[decision[new]] = new
        if mode != FREE and change >= 0 and (mode != LEVELS or kick or _draw(random, 3) == 0):
            change, steps = _move(
                culprit, options, links, state, ledger, scratch, cap, mode, m, kick
            )
            spent += steps
        stalled = 0 if change < 0 or kick else stalled + 1
        if change >= 0:
            weight[t], blame[t], failures = weight[t] + 1, blame[t] + 1, failures + 1
            if forgets and failures % count == 0 and count > 100:
                for other in range(count):
                    weight[other] = (weight[other] + 1) / 2
    return found, gaps / max(scans, 1), spent


@jit.inner
def _best_pick(
    t: int, options: Any, links: Any, state: Any, ledger: Any, cap: float, mode: int, m: int
) -> tuple[float, int, int, int]:
    """Of some decisions that cost task t: the best change, its option, one decision, the work."""
    first_option, (first_touching, touching) = options[0], links[:2]
    psi, pick, random, first_charge, task = state[0], state[1], state[4], ledger[0], ledger[1]
    size = first_touching[t + 1] - first_touching[t]
    offset, blamed, culprit = _draw(random, size), 0, -1
    least, best, ties, spent = np.inf, -1, 0, 0
    for i in range(size):
        d = touching[first_touching[t] + (offset + i) % size]
        old, guilty = pick[d], False
        for c in range(first_charge[old], first_charge[old + 1]):
            guilty = guilty or task[c] == t
        spent += 1 + first_charge[old + 1] - first_charge[old]
        if not guilty:
            continue
        blamed, culprit, width = blamed + 1, d, first_option[d + 1] - first_option[d]
        if mode in (ORDER, SHIFTS):
            break
        for k in range(width if mode == FREE else m + 1):
            new = first_option[d] + k if mode == FREE else _winner(d, k, -1, options, psi, mode)
            spent += 1 if mode == FREE else width
            if new != old:
                change = _switch(old, new, ledger, cap)
                _switch(new, old, ledger, cap)
                spent += 4 * (first_charge[new + 1] - first_charge[new] + 1)
                ties = 1 if change < least else ties + (change == least)
                if change <= least and _draw(random, ties) == 0:
                    least, best = change, new
        if blamed == _WINDOW:
            break
    return least, best, culprit, spent


@jit.inner
def _move(
    culprit: int,
    options: Any,
    links: Any,
    state: Any,
    ledger: Any,
    scratch: Any,
    cap: float,
    mode: int,
    m: int,
    kick: bool,
) -> tuple[float, int]:
    """Give the culprit's pick, or a promising rival, its best value of ψ. The change, the work."""
    first_option, node, mistakes, decision = options
    first_occurrence, occurs = links[2:]
    psi, pick, random, first_charge = state[0], state[1], state[4], ledger[0]
    threshold, mover, rival, order = scratch
    o, least, slope = pick[culprit], np.inf, 1.0 if mode == SHIFTS else 0.0
    for _ in range(0 if _draw(random, 2) == 0 else 1 if mode == ORDER else 6):
        new = first_option[culprit] + _draw(
            random, first_option[culprit + 1] - first_option[culprit]
        )
        change = _switch(pick[culprit], new, ledger, cap)
        _switch(new, pick[culprit], ledger, cap)
        if change < least and new != pick[culprit]:
            o, least = new, change
    # Take it to the end, and then forwards past the threshold at which it wins each decision.
    v, n, change, spent = node[o], 0, 0.0, 0
    for i in range(first_occurrence[v], first_occurrence[v + 1]):
        o = occurs[i]
        d = decision[o]
        old = against = pick[d]
        level, spent = m if mode == SHIFTS else mistakes[old], spent + 1
        if old == o or mistakes[o] > level:
            if old != o and d != culprit:
                continue
            against = _winner(d, max(level, mistakes[o]), o, options, psi, mode)
            spent += first_option[d + 1] - first_option[d]
            if against < 0:
                continue
            if old == o:
                change, old = change + _switch(o, against, ledger, cap), against
        threshold[n] = psi[node[against]] + slope * (mistakes[against] - mistakes[o])
        mover[n], rival[n], n = o, old, n + 1
        spent += 10 + 4 * (first_charge[o + 1] - first_charge[o])
    _sort_falling(threshold, order, n)
    least, place, ties = change, 0, 1
    for i in range(n):
        change += _switch(rival[order[i]], mover[order[i]], ledger, cap)
        if i + 1 == n or threshold[order[i + 1]] < threshold[order[i]] - 1e-12:
            ties = ties + 1 if kick or change == least else 1 if change < least else ties
            if (kick or change <= least) and _draw(random, ties) == 0:
                least, place = change, i + 1
    for i in range(n):
        j = order[i]
        pick[decision[mover[j]]] = mover[j] if i < place else rival[j]
        if i >= place:
            _switch(mover[j], rival[j], ledger, cap)
    if n:
        high = threshold[order[place - 1]] if place else threshold[order[0]] + 1
        low = threshold[order[place]] if place < n else high - 1
        psi[v] = low + (high - low) * (300 + _draw(random, 401)) / 1000
        if high - low < 1e-7:
            _spread(psi, slope)
            spent += 20 * len(psi)
    return least, spent


@jit.inner
def _draw(random: Any, count: int) -> int:
    state = int(random[0]) * 48271 % 2147483647
    random[0] = state
    return state % count


@jit.inner
def _switch(old: int, new: int, ledger: Any, cap: float) -> float:
    """Replace one option by another, and give the change in the weighted excess over `cap`."""
    first, task, amount, load, weight = ledger
    change = 0.0
    for c in range(first[old], first[old + 1]):
        t = task[c]
        change -= weight[t] * min(max(load[t] - cap, 0.0), amount[c])
        load[t] -= amount[c]
    for c in range(first[new], first[new + 1]):
        t = task[c]
        load[t] += amount[c]
        change += weight[t] * min(max(load[t] - cap, 0.0), amount[c])
    return change


@jit.inner
def _winner(d: int, level: int, without: int, options: Any, psi: Any, mode: int) -> int:
    first, node, mistakes, _ = options
    best, least, slope = -1, np.inf, 1.0 if mode == SHIFTS else 0.0
    for o in range(first[d], first[d + 1]):
        if mistakes[o] <= level and o != without and psi[node[o]] + slope * mistakes[o] < least:
            best, least = o, psi[node[o]] + slope * mistakes[o]
    return best


@jit.inner
def _sort_falling(values: Any, order: Any, count: int) -> None:
    """Shell sort of the first indices, the same compiled or not."""
    for i in range(count):
        order[i] = i
    gap = count
    while gap > 1:
        gap = gap // 3 + 1
        for i in range(gap, count):
            index, j = order[i], i
            while j >= gap and values[order[j - gap]] < values[index]:
                order[j], j = order[j - gap], j - gap
            order[j] = index


@jit.inner
def _spread(psi: Any, slope: float) -> None:
    """Make the gaps between values even, and keep every comparison as it is."""
    rest, order = psi.copy(), np.zeros(len(psi), dtype=np.int64)
    for v in range(len(psi)):
        psi[v] = psi[v] // 1 * slope
        rest[v] -= psi[v]
    _sort_falling(rest, order, len(psi))
    for rank in range(len(psi)):
        psi[order[rank]] += 1 - (rank + 0.5) / len(psi)
