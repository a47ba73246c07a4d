"""The best local regularizer on a table, from Definition 2.3 and with no use of triangles.

At each point a local regularizer is an order of the hypotheses, and the learner predicts as the
first one in the version space does. A set of hypotheses is a bit mask.
"""

from fractions import Fraction
from math import lcm

import numpy as np

from verifier.classes.table import Table
from verifier.classes.version_spaces import members
from verifier.kernel.fields import Ints
from verifier.paper.section4.hard_pairs import hard_pairs


def _least_over_orders(costs: Ints) -> Ints:
    """For each point z, the cheapest order, if placing f after the set B costs `costs[f, B, z]`."""
    hypotheses = len(costs)
    sets = np.arange(1 << hypotheses)
    best = np.full(costs.shape[1:], costs.max() * hypotheses)
    best[0] = 0
    for size in range(hypotheses):  # best[B] is final for each set B of up to this size
        layer = sets[np.bitwise_count(sets) == size]
        for f in range(hypotheses):
            before = layer[((layer >> f) & 1) == 0]
            after = before | (1 << f)
            best[after] = np.minimum(best[after], best[before] + costs[f, before])
    return np.asarray(best[-1])


def least_local_error(table: Table, m: int, points: Ints, counts: list[int]) -> Fraction:
    """The least error on m draws, averaged over the hard pairs. Each point stands for so many."""
    pairs = hard_pairs(table, table.parts[0])
    laws = [pair.version_spaces(m) for pair in pairs]
    # Costs are whole multiples of 1/scale: the chance of a version space, times a point's mass.
    scale = lcm(*(chance.denominator for law in laws for chance in law.values()))
    scale *= lcm(*(len(pair.points) for pair in pairs))
    hypotheses = len(table.cells)
    assert scale * len(pairs) * hypotheses < 1 << 62
    sets = np.arange(1 << hypotheses)
    labels = table.cells[:, points]
    costs = np.zeros((hypotheses, len(sets), len(points)), dtype=np.int64)
    for pair, law in zip(pairs, laws, strict=True):
        errs = np.isin(points, pair.points) & (labels != labels[pair.target])
        # decides[f, B]: the chance that f survives and nothing in B does.
        decides = np.zeros((hypotheses, len(sets)), dtype=np.int64)
        for space, chance in law.items():
            weight = int(chance * scale / len(pair.points))
            decides[members(space)] += weight * ((sets & space) == 0)
        for f in np.flatnonzero(decides.any(axis=1)):
            costs[f] += np.outer(decides[f], errs[f])
    least = _least_over_orders(costs).tolist()
    total = sum(count * cost for count, cost in zip(counts, least, strict=True))
    return Fraction(total, scale * len(pairs))
