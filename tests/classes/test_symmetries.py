"""The checker's test of a symmetry, and the search for generators."""

import random
from itertools import combinations, permutations, product

import numpy as np
import pytest

from verifier import Invalid
from verifier.classes.constructions import build
from verifier.classes.symmetries import automorphism
from verifier.classes.table import Table
from verifier.provers.classes.automorphisms import Weighted, generators


def group(table, *given):
    """All that the generators do to the hypotheses. The checker has accepted each generator."""
    moves = [automorphism(table, field).hypotheses for field in generators(table, *given)]
    found = [tuple(range(len(table.cells)))]
    seen = set(found)
    for element in found:
        new = {tuple(move[list(element)].tolist()) for move in moves} - seen
        seen |= new
        found += new
    return seen


def keeps(rows, hypotheses, points):
    return all(
        (rows[g][x] == rows[h][x]) == (rows[hypotheses[g]][y] == rows[hypotheses[h]][y])
        for g, h in combinations(range(len(rows)), 2)
        for x, y in enumerate(points)
    )


@pytest.mark.parametrize("seed", range(20))
def test_small_classes_against_every_permutation(seed):
    rng = random.Random(seed)
    rows = rng.sample([*product(range(2 + seed % 2), repeat=3)], rng.randint(1, 4))
    table, expected = Table.of(rows), set()
    for hypotheses, points in product(permutations(range(len(rows))), permutations(range(3))):
        field = {"hypotheses": hypotheses, "points": points}
        if keeps(rows, hypotheses, points):
            automorphism(table, field)
            expected.add(hypotheses)
        else:
            with pytest.raises(Invalid, match="not a symmetry"):
                automorphism(table, field)
    assert group(table) == expected


@pytest.mark.parametrize(
    ("name", "order"),
    [
        ("hexagon", 12),
        ("boxes:d=2,side=3", 8),
        ("cantor:points=6", 720),
        ("cube:points=4", 384),
        ("tripartite:n=2", 48),
        ("thresholds:points=30", 2),
    ],
)
def test_the_whole_group_is_found(name, order):
    assert len(group(build(name))) == order


def test_weights_on_examples_are_kept():
    table = build("singletons:points=4")
    example = np.arange(3) * len(table.labels) + table.cells[3, :3]
    kept = Weighted(np.zeros(3, dtype=np.int64), example, np.array([1, 1, 2]))
    assert group(table, kept) == {(0, 1, 2, 3), (1, 0, 2, 3)}


def test_too_little_work_gives_a_subgroup():
    table = build("cantor:points=6")
    assert len(group(table, None, 10)) == 1
    assert 1 < len(group(table, None, 100_000)) < 720


@pytest.mark.parametrize(
    "field",
    [
        {"hypotheses": [], "points": []},
        {"hypotheses": [0, 0], "points": [0, 1]},
        {"hypotheses": [0, 1], "points": [0, 0]},
        {"hypotheses": [0, -1], "points": [0, 1]},
        {"hypotheses": [0, 1], "points": [0]},
    ],
)
def test_a_symmetry_is_a_pair_of_permutations(field):
    with pytest.raises(Invalid):
        automorphism(Table.of([(0, 0), (1, 1)]), field)
