"""Each of the searches for stars, and the short cuts of nctd, against the definitions."""

from itertools import combinations, product
from random import Random

import baseline_quantities
import numpy as np
import pytest
from benchmarks.quantities import shaped
from oracle import quantities as oracle
from oracle.dimensions import random_class

import verifier
from verifier import Invalid
from verifier.classes.table import Table
from verifier.exhaustive import examples, irredundant
from verifier.exhaustive.examples import Examples
from verifier.exhaustive.irredundant import ANY, NONE, SOME, Goal
from verifier.provers import Job
from verifier.provers.kernel import sat
from verifier.provers.quantities import no_clash
from verifier.quantities.no_clash import NoClashTeaching
from verifier.quantities.stars import HollowStarNumber, StarNumber

QUESTIONS = [(StarNumber, oracle.star), (HollowStarNumber, oracle.hollow_star)]


def classes():
    for seed, (height, width) in enumerate(product((2, 3, 5, 7, 12), (2, 4, 6))):
        yield random_class(Random(seed), height, width, 2 + seed % 2)
    yield from (shaped(kind, 8, 6, seed) for kind in ("sparse", "chains") for seed in range(4))
    yield from (random_class(Random(seed), 4, 8, 2) for seed in range(2))


def alone(search):
    """In place of `Examples._searches`."""
    if search is Examples.by_centres:
        return lambda listed, goal, _: [search(listed, goal)]
    return lambda *arguments: [search(*arguments)]


SEARCHES = [
    *product(QUESTIONS, [Examples.by_examples, Examples.by_rays, Examples.by_graph]),
    *product(QUESTIONS, [Examples.by_hypotheses]),
    (QUESTIONS[0], Examples.by_centres),
]


@pytest.mark.parametrize(("asking", "search"), SEARCHES)
def test_each_search_ends_just_at_the_value(asking, search, monkeypatch, both_ways):
    question, truth = asking
    monkeypatch.setattr(Examples, "_searches", alone(search))
    for rows in classes():
        codes, value = Table.of(rows).codes, truth(rows)
        asked = question(codes)
        sizes = [asked.check(evidence).lower for evidence in asked.witnesses(1)]
        assert max(sizes, default=0) == value
        assert question(codes).by_search(value + 1).upper == value
        with pytest.raises(Invalid):
            question(codes).by_search(value)


@pytest.mark.parametrize(("question", "truth"), QUESTIONS)
def test_a_class_that_is_too_large_to_lay_out_is_searched_in_pieces(question, truth, monkeypatch):
    monkeypatch.setattr(Examples, "hits", property(lambda _: pytest.fail("it was laid out")))
    monkeypatch.setattr(examples, "_CELLS", 30)
    for seed in range(6):
        rows = random_class(Random(seed), 12, 5, 3)
        *_, last = question(Table.of(rows).codes).witnesses(1)
        assert len(last["points"]) == truth(rows)


@pytest.mark.parametrize("seed", range(12))
def test_the_searches_agree_on_classes_that_take_several_words(seed, monkeypatch):
    monkeypatch.setenv("VERIFY_COMPILE", "always")
    monkeypatch.setattr(examples, "_PAIRS", [6_000, 60][seed % 2])
    shape = [("sparse", 24, 40), ("wide", 9, 80), ("chains", 70, 36)][seed % 3]
    codes = Table.of(shaped(*shape, seed)).codes
    found = set()
    for (question, _), search in SEARCHES:
        if search is not Examples.by_graph or shape[0] == "sparse":
            monkeypatch.setattr(Examples, "_searches", alone(search))
            *_, last = question(codes).witnesses(1)
            found.add((question, question(codes).check(last).lower))
    assert len(found) == len(QUESTIONS)


@pytest.mark.parametrize("patience", [0, 10**6])
@pytest.mark.parametrize("unhit", [NONE, SOME, ANY])
def test_no_irredundant_set_is_missed(unhit, patience, monkeypatch):
    monkeypatch.setenv("VERIFY_COMPILE", "never")
    monkeypatch.setattr(irredundant, "_PATIENCE", patience)
    for seed in range(40):
        hits, size = np.random.default_rng(seed).random((7, 8)) < 0.2 + seed / 100, 1 + seed % 4
        expected = set()
        for rows in (rows for k in range(size, 8) for rows in combinations(range(7), k)):
            counts = hits[rows,].sum(axis=0)
            suits = {NONE: counts.all(), SOME: not counts.all(), ANY: True}[unhit]
            if suits and (hits[rows,] & (counts == 1)).any(axis=1).all():
                expected.add(frozenset(rows))
        steps = irredundant.irredundant_sets(hits, np.arange(7), unhit, Goal(size))
        found = {frozenset(rows.tolist()) for _, rows in steps if rows is not None}
        assert found <= expected
        for missed in expected - found:
            assert unhit == SOME
            assert any(missed < larger for larger in found)


@pytest.mark.parametrize(("question", "truth"), QUESTIONS)
def test_members_that_no_example_tells_apart_add_nothing_to_the_graph(question, truth, monkeypatch):
    """Or its memory grows with their square. Here only the first point tells them apart."""
    monkeypatch.setattr(Examples, "_searches", alone(Examples.by_graph))
    shapes, undominated = [], examples._undominated
    monkeypatch.setattr(
        examples,
        "_undominated",
        lambda joined, meets: shapes.append(meets.shape) or undominated(joined, meets),
    )
    rows = [(h, *(int(h in (x, (x + 1) % 5)) for x in range(5))) for h in range(300)]
    found = Examples(np.array(rows), 3).stars(3, question.is_hollow)
    assert max(map(len, found), default=0) == (0 if question.is_hollow else truth(rows[:9]))
    assert shapes == [(10, 6) if question.is_hollow else (16, 0)]


def test_chains_bound_a_star_with_no_search(certified):
    assert Examples(np.tri(201, 200, -1, dtype=np.int64), 1).chains() == 2
    result = certified(verifier.dim("thresholds:points=200", "star,hollow_star"))
    assert result.values == {"star": 2, "hollow_star": 2}


@pytest.mark.parametrize("shape", [("sparse", 16, 14), ("wide", 6, 24), ("chains", 20, 15)])
def test_a_plain_model_gives_the_same(shape):
    rows = shaped(*shape, seed=1)
    for name in ("star", "hollow_star", "nctd"):
        expected = getattr(baseline_quantities, f"{name}_cp_sat")(rows)
        assert verifier.dim(rows, name).values == {name: expected}


def test_scores_rule_out_single_examples_only_where_the_definition_does():
    ball = [row for row in product((0, 1), repeat=9) if sum(row) <= 2]
    classes = [Random(count).sample(ball, count) for count in range(9, 20)]
    weak = [rows for rows in classes if NoClashTeaching(Table.of(rows).codes).has_weak_examples()]
    assert 0 < len(weak) < len(classes)
    assert all(baseline_quantities.nctd_cp_sat(rows) >= 2 for rows in weak)
    for points in range(1, 9):  # singletons have nctd 1
        assert not NoClashTeaching(np.eye(points + 1, points, dtype=np.int64)).has_weak_examples()


def test_local_search_gives_sets_that_do_not_clash(both_ways):
    question = NoClashTeaching(Table.of(shaped("wide", 20, 7, 0)).codes)
    assert question.by_sets(no_clash._local_search(question.codes, 2, 10)).upper == 2
    assert not no_clash._local_search(question.codes, 1, 5)


def test_the_formula_of_tellers_changes_sides_at_the_value():
    truths = []
    for seed in range(30):
        rows = random_class(Random(seed), 4 + seed % 5, 3 + seed % 2, 2 + (seed % 5 == 0))
        pairs = np.column_stack(np.triu_indices(len(rows), 1))
        cnf = NoClashTeaching(Table.of(rows).codes).tellers(pairs)
        truths.append(oracle.nctd(rows) <= 1)
        assert (sat.solve(cnf, Job()).model is not None) == truths[-1]
    assert len(set(truths)) == 2
