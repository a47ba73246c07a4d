from fractions import Fraction
from itertools import combinations
from random import Random

import numpy as np
from oracle import triangles as oracle

from verifier.exhaustive import orientations

PAIRS = list(combinations(range(6), 2))
REGULAR = [
    [(a, b) for a, b in PAIRS if b < 5],
    [(a, b) for a, b in PAIRS if a // 2 != b // 2],
    [(a, b) for a, b in PAIRS if a // 3 != b // 3],
    [(a, b) for a, b in PAIRS if a // 3 == b // 3 or b == a + 3],
]


def heads_of(edges, z):
    return [edge[z >> e & 1] for e, edge in enumerate(edges)]


def least(edges, z, m):
    """The product's least error at one orientation, summed over the targets."""
    last = sum(0 in edge for edge in edges) - 2
    weights = [(2**m - 1) ** k * 2 ** (m * (last - k)) for k in range(last + 1)]
    arcs = {(sum(edge) - b, b) for edge, b in zip(edges, heads_of(edges, z), strict=True)}
    cyclic = sum((c, a) in arcs for a, b in arcs for middle, c in arcs if middle == b) // 3
    excess = orientations.excess(edges, weights, np.array([[z, 1]]))
    return Fraction(excess + cyclic * weights[-1], 2 ** (m * (last + 1)))


def trial(seed):
    random = Random(seed)
    edges, m = random.choice(REGULAR), random.randint(1, 6)
    z = random.getrandbits(len(edges))
    assert least(edges, z, m) == oracle.least_over_subsets(edges, heads_of(edges, z), m)
