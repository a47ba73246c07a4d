"""Both ways of finding a flow, against the definition."""

from itertools import combinations

import numpy as np
import pytest

from verifier.provers.classes import orienting


def shortage(part, edge, vertex, needs, whole, seats):
    """How much more these vertices need than their edges can give them."""
    ends = np.bincount(edge[np.isin(vertex, part)])
    return needs[list(part)].sum() - whole * np.minimum(ends, seats).sum()


@pytest.mark.parametrize("limit", [{}, {"_SMALL": -1}, {"_STEPS": 3}])
def test_a_flow_meets_every_need_or_finds_the_least_part_that_lacks_most(monkeypatch, limit):
    for name, value in limit.items():
        monkeypatch.setattr(orienting, name, value)
    rng, outcomes = np.random.default_rng(5), set()
    for _ in range(200):
        edge, vertex = (rng.random((8, 5)) < 0.45).nonzero()
        whole, seats = rng.integers(1, 4).item(), rng.integers(1, 3).item()
        needs = rng.integers(-1, 2 * whole + 1, size=5)
        network = edge, vertex, needs, whole, seats
        parts = [part for size in range(6) for part in combinations(range(5), size)]
        worst = max(parts, key=lambda part: shortage(part, *network))
        shares, part = orienting.share_out(*network)
        assert tuple(part) == worst
        assert ((shares >= 0) & (shares <= whole)).all()
        assert (np.bincount(edge, shares) <= whole * seats).all()
        if not worst:
            assert (np.bincount(vertex, shares, 5) >= needs).all()
        outcomes.add(bool(worst))
    assert outcomes == {False, True}
