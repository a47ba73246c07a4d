"""What the search on counts does in floating point: a grid of pairs, and a local search."""

from collections.abc import Iterator

import numpy as np

from verifier.kernel.fields import Ints
from verifier.learners.counts import SILENT, Masses, Words
from verifier.provers.learners.distributions.adversary import grid, lowest
from verifier.provers.learners.minimax import Floats

_DENOMINATORS = (30, 20, 12, 6, 4, 2, 1)
_GRID_ENTRIES = 1_000_000
_MOST_CHANGES = 300_000  # moves × pairs, in one step of the local search
_SHARPNESS = 60  # of the soft maximum, relative to the greatest cost
_TABU = 5


class CoarsePairs:
    """Every target with every distribution of a small denominator, as rows over the options."""

    def __init__(self, options: Words) -> None:
        multisets, cells = options.multisets, options.multisets.table.cells
        room = _GRID_ENTRIES // (len(cells) * len(options.words) + 1)
        masses, chances = grid(multisets.shapes, _DENOMINATORS, room)
        self._masses, total = masses, int(masses[0].sum())
        chances = chances[:, multisets.shape[options.sample]] * options.orderings.astype(float)
        rows = []
        for target, labels in enumerate(cells):
            losses = masses @ ((options.words != SILENT) & (options.words != labels)).T
            if options.epsilon is not None:
                losses = (losses > int(options.epsilon * total)) * total
            rows.append(
                chances * losses / total * (multisets.mistakes[options.sample, target] == 0)
            )
        self._rows = np.array(rows, dtype=np.float32)

    def above(self, shares: Floats, cost: float) -> Iterator[Masses]:
        """For each target, the pair that some shares cost most, if that is above a cost."""
        costs = self._rows @ shares.astype(np.float32)
        for target in (costs.max(axis=1) > cost).nonzero()[0].tolist():
            yield target, lowest(self._masses[costs[target].argmax()].tolist())


def improved(counts: Ints, rows: Floats, decision: Ints, steps: int) -> Ints:
    """The best counts on a tabu search, in which a move gives one ordering to another option.

    rows[pair, option] is the cost of one ordering.
    """
    sizes = np.bincount(decision)
    if (sizes**2).sum() * len(rows) > _MOST_CHANGES * 4:
        return counts
    source, sink = ((decision[:, None] == decision) & ~np.eye(len(decision), dtype=bool)).nonzero()
    changes = (rows.T[sink] - rows.T[source]).astype(np.float32)
    costs, counts = (rows @ counts).astype(np.float32), counts.copy()
    best = counts.copy()
    least = costs.max()
    free_at = np.zeros(len(sizes), dtype=np.int64)
    for step in range(steps):
        moves = ((counts[source] > 0) & (free_at[decision[source]] <= step)).nonzero()[0]
        if not len(moves) or least <= 0:
            break
        relative = np.minimum((costs + changes[moves]) / costs.max(), 2) - 1
        move = moves[np.exp(_SHARPNESS * relative).sum(axis=1).argmin()]
        counts[source[move]] -= 1
        counts[sink[move]] += 1
        costs += changes[move]
        free_at[decision[source[move]]] = step + _TABU + step % 3
        if costs.max() < least:
            best, least = counts.copy(), costs.max()
    return best
