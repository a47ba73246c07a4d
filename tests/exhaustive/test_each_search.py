"""Each search by itself, against its definition. In `dim` a quick bound often hides it."""

from itertools import combinations, groupby, product
from random import Random

import numpy as np
import pytest
from agreement import triangles
from oracle import dimensions, quantities
from oracle import triangles as orders

from verifier.classes.table import Table
from verifier.exhaustive import independent_sets, pseudocubes
from verifier.exhaustive.examples import Examples
from verifier.exhaustive.hitting_sets import Columns
from verifier.exhaustive.independent_sets import Cover, ever_larger, independent
from verifier.exhaustive.list_cubes import cores
from verifier.kernel.bits import as_sets
from verifier.quantities.shattering import ShatteredSetSearch
from verifier.quantities.stars import HollowStarNumber, StarNumber


def drawn(count, hypotheses, points, labels):
    for random in map(Random, range(count)):
        shape = (random.randint(*sizes) for sizes in (hypotheses, points, labels))
        yield Table.of(dimensions.random_class(random, *shape)).codes.astype(np.int64)


def rows_of(codes):
    return list(map(tuple, codes.tolist()))


def graph(seed, count, density):
    joined = np.triu(np.random.default_rng(seed).random((count, count)) < density, 1)
    return joined | joined.T


def all_independent(joined):
    found = [set()]
    for v, row in enumerate(joined.tolist()):
        found += [{*some, v} for some in found if not any(row[u] for u in some)]
    return found


def marks(sets, count):
    return np.array([[v in some for v in range(count)] for some in sets])


def test_independent_sets_that_hold_no_whole_space():
    for seed in range(60):
        joined = graph(seed, 8, 0.15)
        spaces = [set(Random(seed * 9 + s).sample(range(8), 3)) for s in range(6)]
        allowed = [one for one in all_independent(joined) if not any(s <= one for s in spaces)]
        size = max(map(len, allowed))
        found, ended = independent(joined, marks(spaces, 8), 0, 10**6)
        assert ended and len(found) == size and set(found) in allowed, seed
        assert not len(independent(joined, marks(spaces, 8), size, 10**6)[0]), seed


def test_independent_sets_that_meet_each_needed_set():
    for seed in range(60):
        joined = graph(seed, 9, 0.35)
        needed = [set(Random(seed * 9 + s).sample(range(9), 2)) for s in range(3)]
        allowed = [one for one in all_independent(joined) if all(s & one for s in needed)]
        so_far = (set(best) for _, best in ever_larger(joined, marks(needed, 9), 0))
        found = [best for best, _ in groupby(so_far) if best]
        sizes = list(map(len, found))
        assert all(one in allowed for one in found) and sizes == sorted(set(sizes)), seed
        assert max(sizes, default=0) == max(map(len, allowed), default=0), seed


def test_a_search_that_runs_out_of_nodes_has_not_ended():
    for seed in range(10):
        joined = graph(seed, 12, 0.4)
        size = max(map(len, all_independent(joined)))
        outcomes = [independent(joined, joined[:0], 0, nodes) for nodes in (0, 1, 2, 9, 999)]
        assert [ended for _, ended in outcomes if ended] and not any(e for _, e in outcomes[:3])
        assert all(len(found) == size for found, ended in outcomes if ended), seed


def test_what_is_set_aside_has_no_larger_independent_set():
    cover = Cover.empty(16, 1)  # it is used again, as in a search
    for seed, most in product(range(120), (3, 4)):
        joined = graph(seed, 16, 0.5)
        rest = np.array([(1 << 16) - 1])
        near = as_sets(joined | np.eye(16, dtype=bool))
        independent_sets._set_aside(near, rest, most, cover)
        aside = [v for v in range(16) if not rest[0] >> v & 1]
        assert max(map(len, all_independent(joined[np.ix_(aside, aside)]))) <= most, seed


@pytest.mark.parametrize("kind", ["natarajan", "ds"])
@pytest.mark.parametrize("bits", [0, 4, 61])
def test_cubes_with_few_bits_and_few_boxes(kind, bits, monkeypatch):
    """That is how a large class is searched: most atoms have no bit, and most boxes go unlisted."""
    monkeypatch.setenv("VERIFY_COMPILE", "never")
    monkeypatch.setattr(pseudocubes, "BITS", bits)
    monkeypatch.setattr(pseudocubes, "_ENOUGH_BOXES", 1)
    for codes in drawn(20, (10, 24), (3, 3), (3, 3)):
        size = dimensions.dimension(rows_of(codes), kind)
        assert ShatteredSetSearch(codes, kind, size).find().checked(codes, kind)
        assert ShatteredSetSearch(codes, kind, size + 1).find() is None


def test_the_last_atoms_have_a_bit_each():
    first = np.array([0, 3, 56, 59, 61, 64])
    labels = np.concatenate([np.arange(count) for count in np.diff(first)])
    given = pseudocubes.prepare(np.full((5, 1), 60), np.arange(5), first, labels, True, 0)
    assert given.field.tolist() == [1 << 61, (1 << 61) - (1 << 8), 0b111_00_000, 0b11_000, 0b111]
    assert given.link == (1 << 60) - (1 << 8) + 0b011_01_011


@pytest.mark.parametrize("question", [StarNumber, HollowStarNumber])
def test_stars_as_independent_sets(question, monkeypatch):
    monkeypatch.setattr(Examples, "_searches", lambda *given: [Examples.by_graph(*given)])
    oracle = quantities.hollow_star if question.is_hollow else quantities.star
    for codes in drawn(40, (3, 8), (3, 4), (2, 3)):
        examples, sizes = Examples(codes, 1), [1]
        for star in examples.stars(2, question.is_hollow):
            sample = examples.points[star].tolist(), examples.labels[star].tolist()
            sizes.append(question(codes).by_sample(*sample).lower)
        assert max(sizes) == max(1, oracle(rows_of(codes))) <= examples.chains()


def test_labels_past_one_byte_stay_apart():
    codes = np.arange(257)[:, None]
    assert Columns(codes).hits(0, np.array([256])).all()
    assert (Examples(codes, 1).hits == ~np.eye(257, dtype=bool)).all()


def test_a_least_hitting_set():
    for seed in range(150):
        hits = np.random.default_rng(seed).random((12, 9)) < 0.3
        hits[~hits.any(axis=1), seed % 9] = True
        hitting = (
            size
            for size in range(10)
            for some in combinations(range(9), size)
            if hits[:, some].any(axis=1).all()
        )
        columns, size = Columns(np.vstack([hits, np.zeros(9)]).astype(int)), next(hitting)
        found = columns.hitting_set(12, np.arange(12), size)
        assert found is not None and hits[:, found].any(axis=1).all(), seed
        assert columns.hitting_set(12, np.arange(12), size - 1) is None, seed


def core(words, neighbours):
    def is_kept(word):
        return all(
            len(quantities.neighbours(words, word, i)) >= neighbours for i in range(len(word))
        )

    kept = set(filter(is_kept, words))
    return kept if kept == words else core(kept, neighbours)


@pytest.mark.parametrize("neighbours", [1, 2])
def test_the_core_of_each_projection(neighbours):
    for codes in drawn(60, (4, 24), (2, 3), (3, 4)):
        every = (x for size in (1, 2, 3) for x in combinations(range(codes.shape[1]), size))
        expected = {x: core(set(rows_of(codes[:, x])), neighbours) for x in every}
        found = {tuple(x): set(rows_of(codes[h][:, x])) for x, h in cores(codes, neighbours, 1)}
        assert found == {x: words for x, words in expected.items() if words}


def test_one_dropped_word_can_take_another_with_it():
    codes = np.array([[1, 0], [1, 2], [2, 2], [0, 0], [0, 1], [2, 0]])
    ((_, rows),) = cores(codes, 1, 2)
    assert rows.tolist() == [0, 1, 2, 5]


def test_edges_in_any_order():
    for random in map(Random, range(12)):
        edges, z = random.sample(triangles.REGULAR[0], 10), random.getrandbits(10)
        expected = orders.least_over_subsets(edges, triangles.heads_of(edges, z), 2)
        assert triangles.least(edges, z, 2) == expected
