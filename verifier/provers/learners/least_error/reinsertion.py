"""Local search for a `local` rule in leave-one-out, where each test point has its own order.

A task has at most one decision at a point. So while the other orders stand still, the decisions of
one point are independent, and one pass over a hypothesis's decisions prices all its places.
A *round* visits each point, and there puts some hypotheses back at a best place, chosen evenly.
Tasks whose load is over the cap *fail*. They then gain weight, and all weights fade.
The *excess* is the sum of what the loads are over the cap. Numba compiles the loop when that pays.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from verifier.classes.table import unique
from verifier.kernel import jit
from verifier.learners.families import Family
from verifier.learners.game import UNWANTED, Game
from verifier.learners.tasks import Tasks, numbered
from verifier.provers.learners.least_error.descent import firsts
from verifier.provers.learners.least_error.moves import draw

_MOVES = 50  # at one point, in one round
_LEAST_WEIGHT = 1024
_GAIN = 300  # of weight, in a round at whose end the task fails
_MEMORY = 200  # in a round, a weight loses one part in so many of what it has gained
_PATIENCE = 50_000_000  # work without a new low of the excess, before one order is shuffled
_CALL = 100_000_000  # work in one call of the loop
_METER = jit.Meter()


class Contests(NamedTuple):
    """The decisions that can cost anything. The x of i are from first_x[i] to first_x[i + 1].

    A *node* is a hypothesis at a point. An option *spares* the task for which its label is right,
    or else the last task, which is a dummy.
    """

    hypotheses: int
    first_decision: Any  # of each point
    first_asker: Any  # of each point
    asker: Any  # the tasks that have a decision there
    first_option: Any  # of each decision
    node: Any  # of each option
    spares: Any  # of each option
    first_use: Any  # of each node
    use_decision: Any  # of each option that has this node
    use_spares: Any  # of each such option


class Orders(NamedTuple):
    """What the search changes. The places of a point have the same numbers as its nodes."""

    order: Any  # the node at each place
    place: Any  # of each node
    winner: Any  # of each decision: its first node
    spared: Any  # by each decision's winner
    load: Any  # of each task: its mistakes
    weight: Any  # of each task
    blame: Any  # of each task: the rounds at whose end it failed
    progress: Any  # the rounds so far, the work since the last low, and that low
    random: Any  # the generator's state, as one entry
    worth: Any  # scratch: what it is worth to spare each task
    lead: Any  # scratch: what it is worth to come before each node
    best: Any  # scratch: the best places


class Reinsertion:
    """`psi` is the best learner so far, and `blame` counts each task's failures."""

    @staticmethod
    def suits(tasks: Tasks, family: Family) -> bool:
        is_local = family.per_point and family.ordered and family.members == 1
        return is_local and tasks.points is not None and tasks.realizable

    def __init__(self, game: Game, seed: int) -> None:
        self._contests = contests = _contests(game)
        self.size = len(game.decision) + len(game.amount)
        self.picks = game.first  # any options do, as ψ decides
        nodes, decisions = len(contests.first_use) - 1, len(contests.first_option) - 1
        tasks = game.count + 1
        self._orders = Orders(
            order=np.arange(nodes, dtype=np.int32),
            place=np.arange(nodes, dtype=np.int32),
            winner=np.zeros(decisions, dtype=np.int32),
            spared=np.full(decisions, game.count, dtype=np.int32),
            load=np.bincount(contests.asker, minlength=tasks),
            weight=np.full(tasks, _LEAST_WEIGHT),
            blame=np.zeros(tasks),
            progress=np.zeros(3, dtype=np.int64),
            random=np.array([12345 + seed]),
            worth=np.zeros(tasks, dtype=np.int64),
            lead=np.zeros(nodes, dtype=np.int64),
            best=np.zeros(contests.hypotheses, dtype=np.int64),
        )
        self.psi = self._orders.place.copy()
        self.blame = self._orders.blame[:-1]

    def improve(self, cap: int, goal: int, work: int) -> Iterator[None]:
        """Yield at each better learner, from one that costs at most `cap` down to `goal`."""
        while work > 0 and cap >= goal:
            call = min(work, _CALL)
            cost, spent = _METER.fastest(rounds, call)(self._contests, self._orders, cap, call)
            work -= spent
            if cost <= cap:
                self.psi = self._orders.place.copy()
                cap = cost - 1
                yield


def _contests(game: Game) -> Contests:
    hypotheses, points = game.tasks.table.cells.shape
    is_contested = np.bincount(game.decision[game.option], minlength=len(game.first)) > 0
    (options,) = is_contested[game.decision].nonzero()
    options = options[game.point[game.decision[options]].argsort(kind="stable")]
    point = game.point[game.decision[options]]
    begins, decision = numbered(point * len(game.first) + game.decision[options])
    node = point * hypotheses + game.hypothesis[options]

    first_query, _ = game.answers
    answer = next(game.given())[options]
    spares = np.where(answer == UNWANTED, game.count, game.payer[first_query[answer]])
    asks = unique((point * game.count + spares)[answer != UNWANTED])
    asked_at, asker = np.divmod(asks, game.count)
    uses = node.argsort(kind="stable")
    lists = {
        "first_decision": firsts(point[begins], points),
        "first_asker": firsts(asked_at, points),
        "asker": asker,
        "first_option": firsts(decision, len(begins)),
        "node": node,
        "spares": spares,
        "first_use": firsts(node[uses], hypotheses * points),
        "use_decision": decision[uses],
        "use_spares": spares[uses],
    }
    return Contests(hypotheses, **{name: own.astype(np.uint32) for name, own in lists.items()})


@jit.lean
def rounds(contests: Contests, orders: Orders, cap: int, work: int) -> tuple[int, int]:
    """Go on until no task fails, or the work is spent. Gives the learner's cost, and the work."""
    points = len(contests.first_decision) - 1
    done, stalled, low = orders.progress[0], orders.progress[1], orders.progress[2]
    spent = 0
    while True:
        unlucky = draw(orders, points) if stalled > _PATIENCE else -1
        effort = len(orders.load)
        for x in range(points):
            _charge(contests, orders, x, 1)
            if done == 0 or x == unlucky:
                _shuffle(contests, orders, x)
            effort += _visit(contests, orders, x, cap, done)
            _charge(contests, orders, x, -1)
        cost, excess = _reweigh(orders, cap)
        spent += effort
        stalled += effort
        if low == 0 or unlucky >= 0 or excess < low:  # 0 is the low of an earlier cap
            stalled, low = 0, excess
        done += 1
        if cost <= cap or spent >= work:
            orders.progress[0], orders.progress[1], orders.progress[2] = done, stalled, low
            return cost, spent


@jit.inlined
def _charge(contests: Contests, orders: Orders, x: int, amount: int) -> None:
    """Add to the load of each task that is spared at a point."""
    for d in range(contests.first_decision[x], contests.first_decision[x + 1]):
        orders.load[orders.spared[d]] += amount


@jit.inlined
def _shuffle(contests: Contests, orders: Orders, x: int) -> None:
    """Draw a point's order afresh. Its first few hypotheses would otherwise never change."""
    order, top = orders.order, x * contests.hypotheses
    for i in range(top + contests.hypotheses - 1, top - 1, -1):
        other = top + draw(orders, i - top + 1)
        order[i], order[other] = order[other], order[i]
        orders.place[order[i]] = i
    for d in range(contests.first_decision[x], contests.first_decision[x + 1]):
        _elect(contests, orders, d, -1)


@jit.inlined
def _elect(contests: Contests, orders: Orders, d: int, without: int) -> int:
    """Make the first node but for one a decision's winner. Gives the number of its options."""
    begin, end = contests.first_option[d], contests.first_option[d + 1]
    least, best = len(orders.place), begin
    for option in range(begin, end):
        node = contests.node[option]
        if orders.place[node] < least and node != without:
            least, best = orders.place[node], option
    orders.winner[d] = contests.node[best]
    orders.spared[d] = contests.spares[best]
    return int(end - begin)


@jit.inlined
def _visit(contests: Contests, orders: Orders, x: int, cap: int, done: int) -> int:
    """Move the point's next few nodes, with its decisions counted as mistakes. Gives the work."""
    begin, end = contests.first_asker[x], contests.first_asker[x + 1]
    if begin == end:
        return 1
    for i in range(begin, end):
        task = contests.asker[i]
        orders.worth[task] = orders.weight[task] * min(max(orders.load[task] - cap, 0), 2)
    spent = int(end - begin)
    hypotheses = contests.hypotheses
    for move in range(min(_MOVES, hypotheses)):
        node = x * hypotheses + (done * _MOVES + move) % hypotheses
        spent += _withdraw(contests, orders, node)
        _insert(contests, orders, node, _best_place(contests, orders, x))
        spent += hypotheses // 2
    return spent


@jit.inlined
def _withdraw(contests: Contests, orders: Orders, node: int) -> int:
    """Move a node to the end of its order, and note the `lead` of each rival. Gives the work."""
    begin, end = contests.first_use[node], contests.first_use[node + 1]
    spent = int(end - begin)
    for use in range(begin, end):
        d = contests.use_decision[use]
        if orders.winner[d] == node:
            spent += _elect(contests, orders, d, node) // 2
        change = orders.worth[contests.use_spares[use]] - orders.worth[orders.spared[d]]
        orders.lead[orders.winner[d]] += change
    last = (node // contests.hypotheses + 1) * contests.hypotheses - 1
    for i in range(orders.place[node], last):
        orders.order[i] = orders.order[i + 1]
        orders.place[orders.order[i]] = i
    return spent


@jit.inlined
def _best_place(contests: Contests, orders: Orders, x: int) -> int:
    """One of the places where the withdrawn node is worth most. Each `lead` is 0 afterwards."""
    top = x * contests.hypotheses
    worth = most = 0
    orders.best[0] = top + contests.hypotheses - 1
    ties = 1
    for i in range(top + contests.hypotheses - 2, top - 1, -1):
        worth += orders.lead[orders.order[i]]
        orders.lead[orders.order[i]] = 0
        if worth > most:
            most, ties = worth, 0
        if worth == most:
            orders.best[ties] = i
            ties += 1
    return int(orders.best[draw(orders, ties)])


@jit.inlined
def _insert(contests: Contests, orders: Orders, node: int, place: int) -> None:
    """Put the withdrawn node at a place, where it wins from each later winner."""
    last = (node // contests.hypotheses + 1) * contests.hypotheses - 1
    for i in range(last, place, -1):
        orders.order[i] = orders.order[i - 1]
        orders.place[orders.order[i]] = i
    orders.order[place] = node
    orders.place[node] = place
    for use in range(contests.first_use[node], contests.first_use[node + 1]):
        d = contests.use_decision[use]
        if place < orders.place[orders.winner[d]]:
            orders.winner[d] = node
            orders.spared[d] = contests.use_spares[use]


@jit.inlined
def _reweigh(orders: Orders, cap: int) -> tuple[int, int]:
    """End a round. Gives the greatest load, and the excess."""
    cost = excess = 0
    for task in range(len(orders.load) - 1):
        load = orders.load[task]
        cost = max(cost, load)
        orders.weight[task] -= (orders.weight[task] - _LEAST_WEIGHT) // _MEMORY
        if load > cap:
            excess += load - cap
            orders.weight[task] += _GAIN
            orders.blame[task] += 1
    return cost, excess
