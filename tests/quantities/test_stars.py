"""Each of the searches for stars, and the short cuts of nctd, against the definitions."""

from itertools import product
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
from verifier.exhaustive.examples import Examples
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


@pytest.mark.parametrize("as_graph", [False, True])
@pytest.mark.parametrize(("question", "truth"), QUESTIONS)
def test_the_search_ends_just_at_the_value(question, truth, as_graph, monkeypatch, both_ways):
    monkeypatch.setattr(Examples, "is_sparse", as_graph)
    for rows in classes():
        codes, value = Table.of(rows).codes, truth(rows)
        asked = question(codes)
        sizes = [asked.check(evidence).lower for evidence in asked.witnesses(1)]
        assert max(sizes, default=0) == value
        assert question(codes).by_search(value + 1).upper == value
        with pytest.raises(Invalid):
            question(codes).by_search(value)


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
