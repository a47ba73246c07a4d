from itertools import product
from random import Random

import numpy as np
import pytest
from oracle import dimensions as oracle

from verifier import BadInput
from verifier.classes import version_spaces


@pytest.mark.parametrize("seed", range(10))
def test_all_version_spaces_and_the_least_ambiguous_ones(seed, monkeypatch):
    monkeypatch.setattr(version_spaces, "_FIRST_PAIRS", 0)
    rows = oracle.random_class(Random(seed), 14, 4, 2 + seed % 2)
    cells = np.repeat(rows, 40 if seed < 5 else 1, axis=1)  # several words, or one
    through = [set(map(frozenset, oracle.version_spaces(rows, row))) for row in rows]
    masks = version_spaces.of_all_samples(cells)
    assert {frozenset(version_spaces.members(mask)) for mask in masks} == set().union(*through)
    for h, spaces in enumerate(through):
        least = {s for s in spaces if len(s) > 1 and not any({h} < t < s for t in spaces)}
        others, number = version_spaces.least_ambiguous(cells, h)
        assert {frozenset([h, *others[number == n]]) for n in number} == least
        for g in range(len(rows)):
            smallest = min((space for space in spaces if g in space), key=len)
            assert set(version_spaces.of_pair(cells, g, h)) == smallest


def test_samples_of_one_size_may_repeat_an_example_but_are_not_empty():
    cube = np.array(list(product((0, 1), repeat=3)))
    assert [len(version_spaces.of_all_samples(cube, m)) for m in (1, 2, 3, 4)] == [6, 18, 26, 26]


def test_too_many_are_refused(monkeypatch):
    monkeypatch.setattr(version_spaces, "MAX_SPACES", 3)
    with pytest.raises(BadInput, match="limit"):
        version_spaces.of_all_samples(np.eye(4, dtype=int))
