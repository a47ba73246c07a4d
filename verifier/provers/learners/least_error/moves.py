"""The inner loop of the local search for a learner. Numba compiles it when that pays.

A decision's *pick* is the option that the learner takes there. A task's *load* is what the picks
cost it, and the task *fails* if that is over the cap. The loop lowers the *excess*: the sum over
the failing tasks of weight × (load − cap). A task that no move helps gains weight, as in the
breakout method (Morris, 1993).

Between two moves each load is right and, unless picks are free, each pick is the `_winner` under ψ.
Functions count their *work*, about one for each entry that they read, so that no clock is needed.
"""

from typing import Any, NamedTuple

import numpy as np

from verifier.kernel import jit

# What ties the picks together. An option's score is ψ + slope × its mistakes on the sample.
FREE = 0  # nothing
ORDER = 1  # the least ψ among the options with no mistake
LEVELS = 2  # the least ψ among those with no more mistakes than the pick: the decision's level
SHIFTS = 3  # the least score, with slope 1

_NONE = -1  # in place of an option or a decision
_WINDOW = 12  # decisions of a failing task that one step looks at
_RIVALS = 6  # options that are tried for the most promising one, where their mistakes differ
_FEW_TASKS = 100  # with no more, weights cannot lead out of a local minimum, so a kick has to
_PATIENCE = 20  # steps that gain nothing before a kick, and one more for each value of ψ
_SAME = 1e-12  # thresholds that are closer than this have no place between them
_CRAMPED = 1e-7  # a value in a narrower gap than this is a reason to spread all values out


class Problem(NamedTuple):
    """Arrays or, for the interpreter, lists. The x of i are from first_x[i] to first_x[i + 1]."""

    mode: int
    slope: float
    sample_size: int
    first_option: Any  # of each decision
    decision: Any  # of each option
    node: Any  # of each option: the index of its value of ψ
    mistakes: Any  # of each option
    first_charge: Any  # of each option
    task: Any  # of each charge
    amount: Any  # of each charge
    forgiven: Any  # to each task
    first_concern: Any  # of each task
    concern: Any  # the decisions that can charge it
    first_use: Any  # of each node
    use: Any  # the options that have this node, at the decisions that can charge anything


class Walk(NamedTuple):
    """What a run changes. The last four outlive it, and are shared with the other runs."""

    forgets: bool  # whether the weights fade
    psi: Any
    pick: Any
    load: Any
    weight: Any
    blame: Any  # how often each task has gained weight
    best_psi: Any
    best_pick: Any
    random: Any  # the generator's state, as one entry


class Scratch(NamedTuple):
    """The first three have an entry for each decision that the node on the move could win."""

    threshold: Any  # the value of ψ below which it wins
    mover: Any  # its option there
    rival: Any  # the pick if it does not win
    order: Any  # indices, sorted by `_sort_falling`
    fraction: Any  # of each value of ψ, while they are spread out


@jit.lean
def descend(
    problem: Problem, walk: Walk, scratch: Scratch, cap: float, goal: float, work: int
) -> tuple[float, float, int]:
    """Look for learners within `cap`, lowering it past each one found, until it is below `goal`.

    Gives the least cost found, the mean gap between failing tasks, and the work done.
    """
    _restart(problem, walk)
    load, weight = walk.load, walk.weight
    tasks = len(load)
    patience = _PATIENCE if problem.mode == FREE else _PATIENCE + len(walk.psi)
    found = np.inf
    task = spent = stalled = failures = gaps = steps = 0
    while spent < work and cap >= goal:
        task, gap = _next_failing(load, task, cap)
        spent += 10 + gap // 4
        if gap == tasks:
            found = _keep_as_best(walk)
            cap = found - 1
            task = tasks - 1  # so that the next round of the circle begins with the first
            spent += (len(walk.pick) + len(walk.psi)) // 8
            continue
        gaps += gap
        steps += 1
        kick = tasks <= _FEW_TASKS and stalled > patience
        change, effort = _step(problem, walk, scratch, task, cap, kick)
        spent += effort
        stalled = 0 if change < 0 or kick else stalled + 1
        if change >= 0:
            weight[task] += 1
            walk.blame[task] += 1
            failures += 1
            if walk.forgets and failures % tasks == 0 and tasks > _FEW_TASKS:
                for other in range(tasks):
                    weight[other] = (weight[other] + 1) / 2
    return found, gaps / max(steps, 1), spent


@jit.inlined
def _restart(problem: Problem, walk: Walk) -> None:
    """Work out the picks from ψ, and the loads from the picks."""
    pick, load = walk.pick, walk.load
    for task in range(len(load)):  # plain loops compile much faster than array expressions
        load[task] = -problem.forgiven[task]
    for d in range(len(pick)):
        if problem.mode != FREE:
            pick[d] = _winner(problem, walk.psi, d, _level(problem, pick[d]), _NONE)
        for charge in range(problem.first_charge[pick[d]], problem.first_charge[pick[d] + 1]):
            load[problem.task[charge]] += problem.amount[charge]


@jit.inlined
def _next_failing(load: Any, task: int, cap: float) -> tuple[int, int]:
    """The next task round the circle that fails, and how many were passed: all, if none fails."""
    tasks = len(load)
    task = (task + 1) % tasks
    passed = 0
    while passed < tasks and load[task] <= cap:
        task = task + 1 if task + 1 < tasks else 0
        passed += 1
    return task, passed


@jit.inlined
def _keep_as_best(walk: Walk) -> float:
    """Copy the learner, and give its cost."""
    for node in range(len(walk.psi)):
        walk.best_psi[node] = walk.psi[node]
    for d in range(len(walk.pick)):
        walk.best_pick[d] = walk.pick[d]
    cost = -np.inf
    for task in range(len(walk.load)):
        cost = max(cost, walk.load[task])
    return cost


@jit.inlined
def _step(
    problem: Problem, walk: Walk, scratch: Scratch, task: int, cap: float, kick: bool
) -> tuple[float, int]:
    """Help a failing task by a new pick, or else through ψ. The change in excess, and the work.

    A `kick` makes a move even if that raises the excess.
    """
    change, option, culprit, spent = _best_pick(problem, walk, task, cap)
    if option != _NONE and (change < 0 or kick or (change == 0 and draw(walk, 3) > 0)):
        d = problem.decision[option]
        _switch(problem, walk, walk.pick[d], option, cap)
        walk.pick[d] = option
    if problem.mode == FREE or change < 0:
        return change, spent
    if problem.mode == LEVELS and not kick and draw(walk, 3) > 0:  # levels are cheaper to move
        return change, spent
    change, effort = _move_node(problem, walk, scratch, culprit, cap, kick)
    return change, spent + effort


@jit.inlined
def _best_pick(problem: Problem, walk: Walk, task: int, cap: float) -> tuple[float, int, int, int]:
    """Try the other picks, or levels, at some *culprits*: decisions whose pick charges the task.

    Gives the least change in excess, its option, the last culprit, and the work. Where ψ alone
    decides the picks, it only finds a culprit.
    """
    first = problem.first_concern[task]
    concerns = problem.first_concern[task + 1] - first
    offset = draw(walk, concerns)
    least = np.inf
    best = culprit = _NONE
    culprits = ties = spent = 0
    for i in range(concerns):
        d = problem.concern[first + (offset + i) % concerns]
        old = walk.pick[d]
        spent += 1 + _charge_count(problem, old)
        if not _charges(problem, old, task):
            continue
        culprit = d
        if problem.mode in (ORDER, SHIFTS):
            break
        options = problem.first_option[d + 1] - problem.first_option[d]
        for k in range(options if problem.mode == FREE else problem.sample_size + 1):
            if problem.mode == FREE:
                new = problem.first_option[d] + k
                spent += 1
            else:
                new = _winner(problem, walk.psi, d, k, _NONE)
                spent += options
            if new == old:
                continue
            change = _trial(problem, walk, old, new, cap)
            spent += 4 * (1 + _charge_count(problem, new))
            if change <= least:
                ties = 1 if change < least else ties + 1
                if draw(walk, ties) == 0:  # each of the tied options has the same chance
                    least, best = change, new
        culprits += 1
        if culprits == _WINDOW:
            break
    return least, best, culprit, spent


@jit.inlined
def _move_node(
    problem: Problem, walk: Walk, scratch: Scratch, culprit: int, cap: float, kick: bool
) -> tuple[float, int]:
    """Give one node at the culprit its best value of ψ. The change in excess, and the work.

    The value is first raised until it wins nothing. It then falls past each threshold in turn.
    """
    node = problem.node[_promising(problem, walk, culprit, cap)]
    contests, change, spent = _withdraw(problem, walk, scratch, node, culprit, cap)
    threshold, mover, rival, order = scratch.threshold, scratch.mover, scratch.rival, scratch.order
    _sort_falling(threshold, order, contests)

    least = change
    wins = 0  # in the best place so far
    ties = 1
    for i in range(contests):
        change += _switch(problem, walk, rival[order[i]], mover[order[i]], cap)
        is_place = i + 1 == contests or threshold[order[i + 1]] < threshold[order[i]] - _SAME
        if is_place and (kick or change <= least):
            ties = 1 if change < least and not kick else ties + 1
            if draw(walk, ties) == 0:
                least, wins = change, i + 1

    for i in range(contests):  # it has won them all by now, so it gives back those past its place
        j = order[i]
        walk.pick[problem.decision[mover[j]]] = mover[j] if i < wins else rival[j]
        if i >= wins:
            _switch(problem, walk, mover[j], rival[j], cap)
    if contests:
        high = threshold[order[wins - 1]] if wins else threshold[order[0]] + 1
        low = threshold[order[wins]] if wins < contests else high - 1
        thousandths = 300 + draw(walk, 401)  # somewhere near the middle
        walk.psi[node] = low + (high - low) * thousandths / 1000
        if high - low < _CRAMPED:
            _spread(walk.psi, problem.slope, scratch)
            spent += 20 * len(walk.psi)
    return least, spent


@jit.inlined
def _promising(problem: Problem, walk: Walk, d: int, cap: float) -> int:
    """Half of the time the pick itself, and otherwise the best of a few random rivals."""
    best = pick = int(walk.pick[d])
    if draw(walk, 2) == 0:
        return pick
    first = problem.first_option[d]
    least = np.inf
    for _ in range(1 if problem.mode == ORDER else _RIVALS):
        rival = first + draw(walk, problem.first_option[d + 1] - first)
        change = _trial(problem, walk, pick, rival, cap)
        if change < least and rival != pick:
            least, best = change, rival
    return best


@jit.inlined
def _withdraw(
    problem: Problem, walk: Walk, scratch: Scratch, node: int, culprit: int, cap: float
) -> tuple[int, float, int]:
    """Charge the loads as if a node won nothing, and list in `scratch` what it could win.

    Gives the number of those decisions, the change in excess, and the work. Only at the culprit
    may the level rise to let it in.
    """
    mistakes = problem.mistakes
    change = 0.0
    contests = spent = 0
    for i in range(problem.first_use[node], problem.first_use[node + 1]):
        mover = problem.use[i]
        d = problem.decision[mover]
        rival = runner_up = walk.pick[d]
        level = _level(problem, rival)
        spent += 1
        is_pick, is_barred = rival == mover, mistakes[mover] > level
        if is_barred and d != culprit:
            continue
        if is_pick or is_barred:
            runner_up = _winner(problem, walk.psi, d, max(level, mistakes[mover]), mover)
            spent += problem.first_option[d + 1] - problem.first_option[d]
            if runner_up == _NONE:
                continue
        if is_pick:
            rival = runner_up
            change += _switch(problem, walk, mover, rival, cap)
        lead = problem.slope * (mistakes[runner_up] - mistakes[mover])
        scratch.threshold[contests] = walk.psi[problem.node[runner_up]] + lead
        scratch.mover[contests] = mover
        scratch.rival[contests] = rival
        contests += 1
        spent += 10 + 4 * _charge_count(problem, mover)
    return contests, change, spent


@jit.inlined
def _switch(problem: Problem, walk: Walk, old: int, new: int, cap: float) -> float:
    """Charge the loads for one option in place of another, and give the change in excess."""
    first, payer, amount = problem.first_charge, problem.task, problem.amount
    load, weight = walk.load, walk.weight
    change = 0.0
    for charge in range(first[old], first[old + 1]):
        task = payer[charge]
        change -= weight[task] * min(max(load[task] - cap, 0.0), amount[charge])
        load[task] -= amount[charge]
    for charge in range(first[new], first[new + 1]):
        task = payer[charge]
        load[task] += amount[charge]
        change += weight[task] * min(max(load[task] - cap, 0.0), amount[charge])
    return change


@jit.inlined
def _trial(problem: Problem, walk: Walk, old: int, new: int, cap: float) -> float:
    """The change that `_switch` would make."""
    change = _switch(problem, walk, old, new, cap)
    _switch(problem, walk, new, old, cap)
    return change


@jit.inlined
def _winner(problem: Problem, psi: Any, d: int, level: int, without: int) -> int:
    """The option of least score among those with at most `level` mistakes, but for one."""
    mistakes, node, slope = problem.mistakes, problem.node, problem.slope
    least, best = np.inf, _NONE
    for option in range(problem.first_option[d], problem.first_option[d + 1]):
        if mistakes[option] <= level and option != without:
            score = psi[node[option]] + slope * mistakes[option]
            if score < least:
                least, best = score, option
    return best


@jit.inlined
def _level(problem: Problem, pick: int) -> int:
    """The most mistakes that an option may have, to compete with a pick."""
    level: int = problem.sample_size if problem.mode == SHIFTS else problem.mistakes[pick]
    return level


@jit.inlined
def _charge_count(problem: Problem, option: int) -> int:
    count: int = problem.first_charge[option + 1] - problem.first_charge[option]
    return count


@jit.inlined
def _charges(problem: Problem, option: int, task: int) -> bool:
    first, payer = problem.first_charge, problem.task
    for charge in range(first[option], first[option + 1]):  # noqa: SIM110 (numba has no `any`)
        if payer[charge] == task:
            return True
    return False


@jit.inlined
def draw(walk: Any, count: int) -> int:
    """A number below `count`, from Park and Miller's generator: the same compiled or not."""
    state = int(walk.random[0]) * 48271 % 2147483647
    walk.random[0] = state
    return state % count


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
                order[j] = order[j - gap]
                j -= gap
            order[j] = index


@jit.inner
def _spread(psi: Any, slope: float, scratch: Scratch) -> None:
    """Make the gaps between values even, and keep every comparison of scores as it is."""
    for node in range(len(psi)):
        whole = psi[node] // 1 * slope
        scratch.fraction[node] = psi[node] - whole
        psi[node] = whole
    _sort_falling(scratch.fraction, scratch.order, len(psi))
    for rank in range(len(psi)):
        psi[scratch.order[rank]] += 1 - (rank + 0.5) / len(psi)
