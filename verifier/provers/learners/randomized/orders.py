"""Good orders of the hypotheses under a prior that keeps changing, by local search.

A move takes one hypothesis to its best place. Many orders make their moves at once.
"""

import numpy as np

from verifier.kernel.fields import Ints
from verifier.learners.families import Family
from verifier.learners.game import Game
from verifier.learners.tasks import Tasks
from verifier.provers.learners.minimax import Floats

_SWEEPS = 8


class Orders:
    """Decisions with one version space, and one row of ψ, are merged."""

    def __init__(self, tasks: Tasks, family: Family) -> None:
        self._game = game = Game(tasks, family)
        self._amount = (game.amount / tasks.weight.max()).astype(float)
        spaces = np.zeros((len(game.first), len(tasks.table.cells)), dtype=np.int64)
        spaces[game.decision, game.hypothesis] = 1
        kinds, kind = np.unique(np.c_[game.point, spaces], axis=0, return_inverse=True)
        self._row, self._spaces = kinds[:, 0], kinds[:, 1:] > 0
        self._cell = (kind[game.decision] * spaces.shape[1] + game.hypothesis)[game.option]

    def improved(self, ranks: Ints, prior: Floats) -> Ints:
        """Local optima under a prior. ranks[k, row, h] is the place of h in the k-th start."""
        charges = self._amount * prior[self._game.task]
        costs = np.bincount(self._cell, charges, self._spaces.size).reshape(self._spaces.shape)
        ranks = ranks.copy()
        for row in range(ranks.shape[1]):
            own = (self._row == row) & costs.any(axis=1)
            for _ in range(_SWEEPS * own.any()):
                if not _sweep(ranks[:, row], self._spaces[own], costs[own]):
                    break
        return ranks


def _sweep(ranks: Ints, spaces: Ints, costs: Floats) -> bool:
    """Move each hypothesis in turn, in place. Says whether any order got better."""
    starts, count = ranks.shape
    each, gained = np.arange(starts), False
    for h in range(count):
        holding = spaces[:, h].nonzero()[0]
        places = ranks - (ranks > ranks[:, h, None])  # among the others
        places[:, h] = count - 1
        inside = np.where(spaces[holding], places[:, None], count)
        rival, place = inside.argmin(axis=2), inside.min(axis=2)
        # h takes a version space from its rival if it comes at the rival's place, or before it.
        change = costs[holding, h] - costs[holding, rival]
        steps = np.bincount((each[:, None] * count + place).ravel(), change.ravel(), starts * count)
        total = steps.reshape(starts, count)[:, ::-1].cumsum(axis=1)[:, ::-1]
        best = total.argmin(axis=1)
        gained |= (total[each, best] < total[each, ranks[:, h]] - 1e-12).any()
        ranks[:] = places + (places >= best[:, None])
        ranks[:, h] = best
    return gained
