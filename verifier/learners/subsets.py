"""The least total cost of an order, by a dynamic programme over the subsets of hypotheses."""

from itertools import pairwise

import numpy as np

from verifier.kernel import jit
from verifier.kernel.errors import require
from verifier.kernel.fields import Ints
from verifier.learners.game import Game
from verifier.learners.tasks import Exact, starts

MAX_ORDERED = 21  # hypotheses in one part, whose table then takes 350 MB


def best_orders(game: Game, parts: Ints, rows: int) -> tuple[int, Ints]:
    """The sum over parts of the decisions of what each part's best order costs.

    Part −1 is left out. The orders are also put together as so many rows of ψ, with no ties.
    """
    part = parts[game.decision]
    cost = game.totals
    counted = np.argsort(part, kind="stable")[np.count_nonzero(part < 0) :]
    ends = [*starts(part[counted]).nonzero()[0], len(counted)]
    psi = np.zeros((rows, len(game.tasks.table.cells)), dtype=np.int64)
    total = 0
    for begin, end in pairwise(ends):
        options = counted[begin:end]
        decision = game.decision[options]
        x = game.point[decision]
        require(x.min() == x.max(), "a part has two test points")
        members, member = np.unique(game.hypothesis[options], return_inverse=True)
        require(len(members) <= MAX_ORDERED, "a part has too many hypotheses")
        begins = starts(decision)
        spaces = np.add.reduceat(1 << member, begins.nonzero()[0])  # a mask for each decision
        table = np.zeros((len(members), 1 << len(members)), dtype=cost.dtype)
        np.add.at(table, (member, spaces[begins.cumsum() - 1]), cost[options])
        least = np.zeros_like(table[0])
        rank = np.zeros_like(members)
        steps = table.size * len(members) * (len(ends) - 1)
        loop = _best_order if cost.dtype == object else jit.fastest(_best_order, steps)
        loop(table, least, rank)
        psi[x[0], members] = rank
        total += int(least[-1])
    return total, psi.argsort(kind="stable").argsort()


def _best_order(cost: Exact, least: Exact, rank: Ints) -> None:
    """cost[h, V] is what h costs on the version space V, a mask.

    least[U] becomes the least cost, over orders of U, of the version spaces within U, and `rank` a
    best order of all. No sum exceeds the total weight, which fits the type of the arrays.
    """
    count, sets = cost.shape
    # Make cost[h, U] the sum over all V within U. That is what h pays if it is the first of U.
    for h in range(count):
        row = cost[h]
        for g in range(count):  # row[U] has the V within U that equal U from bit g up
            bit = 1 << g
            for block in range(0, sets, 2 * bit):
                for u in range(block, block + bit):
                    row[u + bit] += row[u]
    for u in range(1, sets):  # `least` is right for all smaller masks
        best = -1
        for h in range(count):
            if (u >> h) & 1:
                total = cost[h, u] + least[u ^ (1 << h)]
                if best < 0 or total < best:
                    best = total
        least[u] = best
    unplaced = sets - 1
    for place in range(count):  # the ranks so far begin a best order
        for h in range(count):
            rest = unplaced ^ (1 << h)
            if (unplaced >> h) & 1 and least[unplaced] == cost[h, unplaced] + least[rest]:
                rank[h] = place
                unplaced = rest
                break
