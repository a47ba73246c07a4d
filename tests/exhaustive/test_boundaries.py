"""Sizes on each side of a word of bits, where one code path hands over to another."""

from itertools import combinations, product
from random import Random

import numpy as np
import pytest
from oracle import dimensions as oracle

import verifier
from verifier.classes.table import Table
from verifier.exhaustive.independent_sets import independent
from verifier.quantities import contours, shattering
from verifier.quantities.catalogue import QUANTITIES
from verifier.quantities.record import OPEN
from verifier.quantities.shattering import KINDS, ShatteredSetSearch

BATCHED = [name for name, record in QUANTITIES.items() if record.methods.batch]


def assert_batches_agree_with_evidence(rows, names):
    tables = Table.of(rows).codes[None]
    for name in names:
        record, value = QUANTITIES[name], verifier.dim(rows, name, jobs=1).values[name]
        if value is not None:
            (batched,) = record.methods.batch(tables, False, **record.completed({}))
            assert batched in (value, OPEN), name


@pytest.mark.parametrize("count", [62, 63, 64])
def test_a_mask_of_hypotheses_at_its_widest(count):
    assert_batches_agree_with_evidence([(label,) for label in range(count)], BATCHED)
    cube = Random(count).sample(list(product((0, 1), repeat=6)), count)
    quick = [name for name in BATCHED if name not in ("d_sod", "nctd", "fallback_core")]
    assert_batches_agree_with_evidence(cube, quick)


@pytest.mark.parametrize("points", [6, 7, 8, 9, 10, 11])
def test_constant_and_repeated_columns(points):
    random = Random(points)
    columns = [*np.array(oracle.random_class(random, 9, 4, 2)).T]
    columns += [0 * columns[0], 1 - columns[1], *random.choices(columns, k=points - 6)]
    random.shuffle(columns)
    assert_batches_agree_with_evidence(np.array(columns).T.tolist(), BATCHED)


@pytest.mark.parametrize("shape", [(2, 30), (2, 31), (2, 62), (3, 20), (3, 21), (31, 2), (32, 2)])
def test_partial_classes_whose_atoms_just_fill_a_word(shape, monkeypatch):
    monkeypatch.setattr(shattering, "_ONE_SHARD", 0)
    points, labels = shape
    for seed, kind in product(range(4), KINDS[1:]):
        cells = np.random.default_rng(seed).integers(-1, labels, ((2 + seed) * labels, points))
        rows = [[None if y < 0 else y for y in row] for row in cells.tolist()]
        projections = (oracle.projection(rows, pair) for pair in combinations(range(points), 2))
        search = ShatteredSetSearch(cells, kind, 2)
        found = [one.checked(cells, kind) for one in map(search.find, search.windows()) if one]
        assert bool(found) == any(map(oracle.SHATTERED[kind], projections)), (seed, kind)


@pytest.mark.parametrize("count", [61, 62, 63, 124, 125])
def test_an_independent_set_across_words(count):
    hidden = [0, count - 3, count - 2, count - 1]
    joined = ~np.eye(count, dtype=bool)
    joined[np.ix_(hidden, hidden)] = False
    space = np.isin(np.arange(count), hidden[1:])[None]
    found, ended = independent(joined, space[:0], 0, 10_000)
    assert ended and found.tolist() == hidden
    found, ended = independent(joined, space, 0, 10_000)
    assert ended and len(found) == 3 and 0 in found


@pytest.mark.parametrize("points", [63, 64, 65, 129])
def test_selected_hypotheses_across_words_of_points(points):
    random = Random(points)
    narrow = np.array(oracle.random_class(random, 100, 5, 3))
    codes = narrow[:, [0] * (points - 4) + [1, 2, 3, 4]]
    ranks = np.array([random.randrange(9) for _ in codes])
    for h in range(3):
        spaces = oracle.version_spaces(narrow.tolist(), narrow[h].tolist())
        selected = {g for space in spaces for g in space if ranks[g] == ranks[list(space)].min()}
        assert contours.rivals(codes, ranks, h, selected=True).tolist() == sorted(selected)
