"""Inputs that are large enough for the searches to prune, and small enough to be interpreted."""

from functools import cache
from itertools import product
from random import Random

import numpy as np
import pytest
from agreement import large_searches

from verifier.exhaustive.independent_sets import independent
from verifier.quantities.shattering import ShatteredSetSearch


def independence_number(joined):
    near = [sum(1 << int(u) for u in np.flatnonzero(row)) for row in joined]

    @cache
    def largest(free):
        if not free:
            return 0
        v = free.bit_length() - 1
        rest = free ^ (1 << v)
        return max(largest(rest), 1 + largest(rest & ~near[v]))

    return largest((1 << len(joined)) - 1)


@pytest.mark.parametrize("density", [0.2, 0.35, 0.5])
def test_the_bound_by_cliques_never_cuts_off_a_largest_set(density, both_ways):
    """Asked for nothing smaller, the search prunes as hard as it can."""
    for seed in range(40):
        count = 16 + seed % 12
        joined = np.triu(np.random.default_rng(seed).random((count, count)) < density, 1)
        joined |= joined.T
        size = independence_number(joined)
        found, ended = independent(joined, joined[:0], size - 1, 10**6)
        assert ended and len(found) == size and not joined[np.ix_(found, found)].any(), seed


@pytest.mark.parametrize("kind", ["natarajan", "ds", "graph"])
def test_a_window_holds_just_the_sets_that_begin_in_it(kind, both_ways):
    """Three labels are common, and the only set of four points is 1, 2, 4, 5."""
    cube = np.array(list(product((0, 1), repeat=4)))
    table = np.zeros((32, 6), dtype=int)
    table[:16, [1, 2, 4, 5]] = cube
    table[16:] = 2
    table[24:, [0, 3]] = 1
    search = ShatteredSetSearch(table, kind, 4)
    for x, y in product(range(3), range(1, 4)):
        found = search.find(np.array([(x, x + 1), (y, y + 1), (0, 6)]))
        assert bool(found) == ((x, y) == (1, 2))


@pytest.mark.parametrize("kind", ["natarajan", "ds", "graph"])
def test_sat_agrees_on_sets_that_lack_one_word(kind):
    for seed in range(6):
        large_searches.shattering(Random(seed), kind, (12, 20), (5, 6), (3, 4))
