"""The searches for shattered sets, which are trusted: no proof stands behind a "none"."""

from itertools import combinations, product
from random import Random

import baseline
import numpy as np
import pytest
from oracle import dimensions as oracle

from verifier.exhaustive import boxes, small_shattering, splits
from verifier.kernel.errors import BadInput, Stopped
from verifier.quantities import shattering
from verifier.quantities.shattering import KINDS, ShatteredSetSearch, dimension

HEXAGON = [(0, 0), (0, 1), (1, 1), (1, 2), (2, 2), (2, 0)]


def codes(rows):
    return np.array([[-1 if y is None else y for y in row] for row in rows])


def checked_dimension(table, kind):
    size = dimension(table, kind)
    found = ShatteredSetSearch(table, kind, size).find() if size else None
    return len(found.checked(table, kind).points) if found else 0


def planted(random, words, points, labels, noise):
    """The words on random points under random labels, among random rows."""
    where = random.sample(range(points), len(words[0]))
    names = [random.sample(range(labels), labels) for _ in where]
    rows = [[random.randrange(labels) for _ in range(points)] for _ in range(len(words) + noise)]
    for row, word in zip(rows, words, strict=False):
        for x, y, name in zip(where, word, names, strict=True):
            row[x] = name[y]
    return np.array(random.sample(rows, len(rows)))


@pytest.mark.parametrize("few_points", [0, 6], ids=["search", "every set"])
def test_small_classes_agree_with_the_definitions(few_points, both_ways, monkeypatch):
    monkeypatch.setattr(small_shattering, "FEW_POINTS", few_points)
    for seed in range(120):
        random = Random(seed)
        shape = random.randint(1, 30), random.randint(1, 4), random.randint(2, 5)
        rows = oracle.random_class(random, *shape)
        if seed % 3 == 0:
            rows = [tuple(None if random.random() < 0.1 else y for y in row) for row in rows]
        for kind in KINDS:
            assert dimension(codes(rows), kind) == oracle.dimension(rows, kind), (seed, kind)


@pytest.mark.parametrize(
    "shape",
    [(90, 7, 2), (130, 6, 3), (30, 22, 3), (150, 5, 4), (200, 8, 9), (300, 4, 20), (400, 3, 90)],
)
def test_larger_classes_agree_with_the_baseline(shape, monkeypatch):
    monkeypatch.setenv("VERIFY_COMPILE", "always")
    rows = baseline.random_class(*shape, seed=1)
    for kind in KINDS[1:]:
        assert checked_dimension(np.array(rows), kind) == getattr(baseline, kind)(rows)


@pytest.mark.parametrize(("points", "labels"), [(5, 3), (6, 4), (30, 6), (12, 17), (4, 70)])
def test_a_planted_set_is_never_pruned(points, labels, monkeypatch):
    monkeypatch.setenv("VERIFY_COMPILE", "always")
    cube = list(product((0, 1), repeat=3))
    prism = [(*word, bit) for word in HEXAGON for bit in (0, 1)]
    for seed, (words, kinds) in product(range(40), [(cube, KINDS[1:]), (prism, KINDS[2:])]):
        table = planted(Random(seed), words, points, labels, noise=seed * labels // 6)
        for kind in kinds:
            assert ShatteredSetSearch(table, kind, 3).find().checked(table, kind)


def test_an_atom_survives_exactly_when_another_shares_its_point():
    fields = [range(1), range(1, 3), range(3, 7), range(7, 16), range(16, 61)]
    link = sum(1 << i for field in fields for i in field[:-1])
    for i, j in combinations(range(61), 2):
        together = any(i in field and j in field for field in fields)
        assert boxes.paired(1 << i | 1 << j, link) == together * (1 << i | 1 << j)


@pytest.mark.parametrize("points", [6, 70, 600])
def test_the_shards_hold_every_set(points, monkeypatch):
    monkeypatch.setenv("VERIFY_COMPILE", "always")
    monkeypatch.setattr(shattering, "_ONE_SHARD", 0)
    cube = np.array(list(product((0, 1), repeat=3)) * 3)
    for where in ([0, 1, 2], [0, points - 2, points - 1], list(range(points - 3, points))):
        # The other points have common labels, but are all alike.
        table = np.repeat(np.arange(24)[:, None] // 8 + 2, points, axis=1)
        table[:, where] = cube
        table[8:, where] = 5
        for kind in KINDS[1:]:
            search = ShatteredSetSearch(table, kind, 3)
            found = [set(f.points.tolist()) for f in map(search.find, search.windows()) if f]
            assert set(where) in found if kind != "graph" else found


def test_a_search_that_runs_out_of_steps_says_so(both_ways):
    table = np.array(baseline.random_class(60, 10, 3, seed=0))
    for kind in KINDS[1:]:
        with pytest.raises(Stopped):
            ShatteredSetSearch(table, kind, 5).find(most=10)


def test_masks_past_the_limit_are_refused(monkeypatch):
    monkeypatch.setattr(shattering, "MAX_COMPARISONS", 5)
    with pytest.raises(BadInput, match="limit"):
        ShatteredSetSearch(np.array(HEXAGON), "graph", 2).find()


def test_a_gap_is_just_past_the_last_test_that_tells_two_rows_apart():
    columns = np.random.default_rng(0).choice([-1, 0, 1], (70, 40), p=[0.01, 0.01, 0.98])
    tests = np.arange(70)
    given = splits.prepare(columns, tests, np.arange(71), 0 * tests, 0 * tests + 1, steps=0)
    differ = np.diff(columns[:, given.order], axis=1) != 0
    assert given.gap[1:].tolist() == (differ * (given.first[1:, None])).max(axis=0).tolist()


@pytest.mark.parametrize("seed", range(6))
def test_wide_sparse_classes_agree_with_the_baseline(seed, monkeypatch):
    monkeypatch.setenv("VERIFY_COMPILE", "always")
    cells = np.random.default_rng(seed).random((40, 33 + seed)) < 0.04 + 0.02 * seed
    rows = sorted(set(map(tuple, cells.astype(int).tolist())))
    assert checked_dimension(np.array(rows), "vc") == baseline.vc(rows)


@pytest.mark.parametrize("places", [(6, 7), (7, 38), (37, 68), (69, 129), (99, 100)])
def test_a_set_is_found_across_the_words_of_a_mask(places, both_ways):
    cube = np.array(list(product((0, 1), repeat=3)))
    table = cube[:, [0] * 130]
    table[:, places[0] :] = cube[:, 1:2]
    table[:, places[1] :] = cube[:, 2:]
    assert ShatteredSetSearch(table, "vc", 3).find().points.tolist() == [0, *places]
