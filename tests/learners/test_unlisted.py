"""Bounds that come from a formula or a dimension, and the quicker ways to list queries."""

import random
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from oracle import learners, models, search

import verifier
from verifier import BadInput, Interval, Invalid
from verifier.classes.table import Table
from verifier.commands import pac
from verifier.learners import questions, unlisted
from verifier.learners import tasks as listing
from verifier.learners.families import ANY, FAMILIES, HARD
from verifier.learners.few_tasks import FewTasks
from verifier.learners.models import Model
from verifier.learners.near_targets import CERTAIN, NearTargets
from verifier.learners.questions import on_tasks
from verifier.provers.learners import nested
from verifier.provers.learners.randomized import orientations

SQUARE = [(0, 0), (0, 1), (1, 0), (1, 1)]


def random_class(rng, points, labels, most):
    words = list(product(range(labels), repeat=points))
    return sorted(rng.sample(words, rng.randint(2, min(most, len(words)))))


def random_pairs(rng, rows):
    weights = [[rng.randint(not x, 2) for x in range(len(rows[0]))] for _ in range(3)]
    return tuple(
        (rng.randrange(len(rows)), tuple(Fraction(w, sum(row)) for w in row)) for row in weights
    )


def near(rows, family=ANY, **model):
    model = Model(**{"pairs": "uniform"} | model)
    return NearTargets(Table.of(rows), model, model.learners(family))


def couples(*named):
    return {"by": "couples", "couples": list(named)}


@pytest.mark.parametrize("seed", range(60))
def test_near_targets_hold_the_best_mixture_and_the_worst_erm(seed):
    rng = random.Random(seed)
    rows, m, average = random_class(rng, 2, 2 + seed % 2, 4), rng.randint(0, 2), seed % 3 == 0
    pairs, epsilon = random_pairs(rng, rows), rng.choice([None, None, 0, Fraction(1, 3)])
    tasks = search.iid(rows, pairs, m, False)
    least = learners.least(rows, tasks, "any", epsilon, average=average, randomized=True)
    flat = [0] * len(rows)
    worst = [learners.tied_cost(rows, task, "hard", flat, 1, epsilon) for task in tasks]
    question = near(rows, m=m, pairs=pairs, average=average, epsilon=epsilon)
    anyhow = couples(*([rng.randrange(3), rng.randrange(3)] for _ in range(4)))
    assert question.check(anyhow).lower <= least
    assert nested.ask(question, None).answer.lower <= least
    erm = Fraction(sum(worst), 3) if average else max(worst)
    assert erm <= question.check({"by": "survivors"}).upper <= 1


def test_near_targets_are_tight_on_a_cube():
    question = near(SQUARE, m=3)
    every = couples([0, 1], [0, 2], [1, 3], [2, 3])
    assert question.check(every).lower == Fraction(1, 16)
    assert question.check({"by": "survivors"}).upper == Fraction(1, 8)
    assert near(SQUARE, m=3, epsilon=0).check({"by": "survivors"}).upper == Fraction(1, 4)
    assert near(SQUARE, m=3, epsilon=Fraction(1, 32)).check(every).lower == Fraction(1, 31)
    assert near(SQUARE, m=100).check({"by": "survivors"}).upper == Fraction(1, CERTAIN)


def test_a_pair_pays_once_at_each_point():
    question = near(SQUARE, m=1)
    assert question.check(couples([0, 1], [1, 0], [0, 1])).lower == Fraction(1, 8)
    assert question.check(couples([0, 0])).lower == 0
    assert near(SQUARE, m=1, average=True).check(couples([0, 1])).lower == Fraction(1, 16)


@pytest.mark.parametrize("forged", [[], [[0, 4]], [[-1, 0]], [[0]], [[0, 1, 2]]])
def test_a_couple_is_two_of_the_models_pairs(forged):
    with pytest.raises(Invalid):
        near(SQUARE, m=1).check(couples(*forged))


def test_a_list_is_not_confused():
    with pytest.raises(Invalid, match="a list can serve both"):
        near(SQUARE, m=1, list=2).check(couples([0, 1]))


def test_past_the_limit_an_iid_search_has_both_bounds(tmp_path):
    given = {"m": 30, "pairs": "uniform", "cert": tmp_path / "c.json"}
    result = verifier.search("thresholds:points=40", "any,weighted", **given)
    assert result.values == verifier.check(tmp_path / "c.json").values
    assert 0 < result.values["weighted"].lower < result.values["weighted"].upper < Fraction(1, 2)
    assert "near targets" in result.witness["any"]["obstruction"]
    with pytest.raises(BadInput, match="the limit is"):
        verifier.search("thresholds:points=40", "any", m=30, pairs="uniform", method="sat")


def test_a_bound_with_no_learner_does_not_end_a_search_that_can_find_one(monkeypatch):
    monkeypatch.setattr(unlisted, "_MANY_QUERIES", 0)
    result = verifier.search(SQUARE, "hard", m=3, pairs="uniform", below=1)
    assert result.verdict == "holds" and result.learners["hard"].error == Fraction(1, 8)
    refuted = verifier.search(SQUARE, "hard", m=3, pairs="uniform", below="1/16")
    assert refuted.verdict == "refuted" and "tasks" not in refuted.run.recomputed


@pytest.mark.parametrize("seed", range(60))
def test_a_dimension_bounds_any(seed):
    rng = random.Random(seed)
    rows, length = random_class(rng, 3, 2 + seed % 2, 7), 1 + (seed % 4 == 1)
    n, distinct, is_partial = rng.randint(1, 3), seed % 3 > 0, seed % 8 == 3
    marked = [[None if is_partial and y == 2 else y for y in row] for row in rows]
    if tasks := models.leave_one_out(marked, n, distinct):
        model = Model(n=n, distinct=distinct, list=length, undefined="2" if is_partial else None)
        question = FewTasks(Table.of(rows), model, model.learners(ANY), "too many")
        found = nested.ask(question, None).answer
        assert found.lower <= models.least(marked, tasks, "any", length) <= found.upper


def test_the_dimensions_are_no_weaker_than_stated():
    ternary = Table.of(list(product(range(3), repeat=2)))
    for length, bound in (1, 2), (2, 2), (3, 0):
        question = FewTasks(ternary, Model(n=2), ANY.with_members(length))
        assert question.check({"by": "halving"}).upper == bound
    assert verifier.search("thresholds:points=40", "any", n=20).values == {"any": 1}
    assert verifier.search("grid:side=8", n=8, list=2).values == {"any": 0}


def test_a_dimension_bounds_nothing_else():
    square, unshattered = Table.of(SQUARE), {"by": "unshattered", "size": 3}
    assert FewTasks(square, Model(n=2), ANY).check(unshattered).upper == 2
    with pytest.raises(Invalid, match="some set is shattered"):
        FewTasks(square, Model(n=2), ANY).check(unshattered | {"size": 2})
    with pytest.raises(Invalid, match="two labels"):
        FewTasks(Table.of([(0,), (1,), (2,)]), Model(n=2), ANY).check(unshattered)
    for model, family in (Model(n=2), FAMILIES["proper"]), (Model(n=2, agnostic=True), ANY):
        for evidence in unshattered, {"by": "halving"}:
            with pytest.raises(Invalid, match="only for the family any"):
                FewTasks(square, model, family).check(evidence)


@pytest.mark.parametrize("seed", range(15))
def test_realizable_tasks_bound_an_agnostic_search_from_below_alone(seed):
    rng = random.Random(seed)
    rows, family = random_class(rng, 3, 2, 4), rng.choice(["any", "proper", "hard"])
    model = Model(n=2, distinct=True, agnostic=True)
    question = FewTasks(Table.of(rows), model, FAMILIES[family], "too many")
    found = nested.ask(question, None).answer
    assert found.lower <= models.least(rows, models.leave_one_out(rows, 2, True, True), family)
    assert found.upper is None


def test_an_agnostic_search_has_no_risky_tasks():
    assert verifier.search("grid:side=6", "local", n=6, agnostic=True, below=3).verdict == "refuted"
    tasks = {"targets": [0], "points": [[0, 1]]}
    evidence = {"by": "risky", "bound": 2, "tasks": tasks, "psi": [[0, 1, 2, 3]]}
    with pytest.raises(Invalid, match="only for one regularizer"):
        FewTasks(Table.of(SQUARE), Model(n=2, agnostic=True), HARD).check(evidence)


def first(rows, family, **model):
    question = on_tasks(Table.of(rows), Model(**model), [FAMILIES[family]])[family]
    return question.check({"by": "first"}).lower


@pytest.mark.parametrize("seed", range(30))
def test_the_first_hypothesis_costs_no_more_than_the_best_regularizer(seed):
    rng = random.Random(seed)
    rows, agnostic = random_class(rng, 2 + seed % 2, 2, 3), seed % 4 == 0
    family = rng.choice(["weighted", "weighted_fixed", "hard"])
    value = models.least(rows, models.leave_one_out(rows, 2, True, agnostic), family)
    assert first(rows, family, n=2, distinct=True, agnostic=agnostic) <= value


def test_only_one_order_for_all_points_has_a_first_hypothesis():
    assert first(SQUARE, "weighted", n=2, distinct=True) == 1
    for family in "local", "local_soft", "proper", "any":
        with pytest.raises(Invalid, match="no first hypothesis"):
            first(SQUARE, family, n=2)
    with pytest.raises(Invalid, match="worst task"):
        first(SQUARE, "hard", m=1, pairs="uniform", average=True)


@pytest.mark.parametrize("seed", range(60))
def test_flows_alone_solve_randomised_any(seed):
    rng = random.Random(seed)
    rows, seats = random_class(rng, 3, 2 + seed % 3, 30), rng.randint(1, 3)
    agnostic = seed % 4 == 0
    given = {"distinct": agnostic or seed % 2 == 0, "agnostic": agnostic, "list": seats}
    model = Model(n=rng.randint(1, 3), randomized=True, **given)
    question = on_tasks(Table.of(rows), model, [model.learners(ANY)])["any"]
    prior, lotteries = map(question.check, orientations.solution(question.tasks, seats))
    assert prior.lower == lotteries.upper


@pytest.mark.parametrize("seed", range(20))
def test_a_tall_class_has_the_same_tasks_however_they_are_listed(seed, monkeypatch):
    rng = random.Random(seed)
    table = Model(n=1, undefined=rng.choice([None, "2"])).marked(
        Table.of(rng.sample(list(product(range(3), repeat=4)), 40))
    )
    given = table, rng.randint(1, 3), seed % 2 == 0
    sorted_out = listing.leave_one_out(*given)
    monkeypatch.setattr(listing, "_CHUNK", 100)
    numbered = listing.leave_one_out(*given)
    assert numbered.has_queries_of(sorted_out)
    assert np.array_equal(numbered.targets, sorted_out.targets)


def test_the_limit_counts_labellings_and_not_hypotheses():
    result = verifier.search("intervals:points=22", "any", n=3, randomized=True)
    assert result.values == {"any": Fraction(9, 7)}


@pytest.mark.parametrize("hypotheses", [1, 2, 3, 9, 1000])
def test_so_many_examples_are_enough_for_every_family(hypotheses):
    chances = Fraction(1, 50), Fraction(1, 4), Fraction(1, 2), Fraction(9, 10)
    for epsilon, delta in product(chances, repeat=2):
        m = pac._enough_for_all(hypotheses, epsilon, delta)
        assert (hypotheses - 1) * (1 - epsilon) ** m <= delta


def test_pac_has_an_upper_bound_before_it_finds_a_learner():
    result = verifier.pac("hexagon", "hard", epsilon="1/4", delta="3/5", below=1)
    assert (result.verdict, result.values["hard"]) == ("refuted", Interval(1, 12))


def test_a_row_of_a_table_past_the_limit_has_bounds(tmp_path):
    given = {"compute": "any,local", "n": 8, "distinct": True, "cert": tmp_path / "c.json"}
    result = verifier.table("grid:side=8..8", **given)
    assert result.values == verifier.check(tmp_path / "c.json").values
    (row,) = result.values["rows"]
    assert (row["any"], row["local"].lower) == (Interval(1, 3), 4)
    assert "the limit is 20,000,000" in result.run.notes[-1]


def test_a_mixture_of_local_rules_bounds_one_of_hard_rules(tmp_path):
    given = {"n": 8, "distinct": True, "randomized": True, "below": 4, "cert": tmp_path / "c.json"}
    result = verifier.search("grid:side=8", "hard", **given)
    assert result.verdict == verifier.check(tmp_path / "c.json").verdict == "refuted"
    assert len(result.witness["hard"]["obstruction"]["prior"]) == 16


def test_a_family_that_fits_is_solved_beside_one_that_does_not(tmp_path):
    given = {"m": 30, "pairs": "uniform", "cert": tmp_path / "c.json"}
    result = verifier.search(SQUARE, "any,erm", **given)
    assert result.values == verifier.check(tmp_path / "c.json").values
    assert result.values["erm"] == result.learners["erm"].error == Fraction(1, 2**30)
    assert result.values["any"] == Interval(Fraction(1, 2**31), Fraction(1, 2**30))
    assert "To list them for any: " in result.run.notes[-1]


def test_a_few_tasks_take_turns_with_a_family_that_fits(monkeypatch):
    monkeypatch.setattr(questions, "MAX_MISTAKES", 100)
    result = verifier.search("thresholds:points=5", "any,proper", n=3)
    assert result.values == {"any": 1, "proper": Interval(1, 3)} and "any" in result.learners


@pytest.mark.parametrize("method", ["auto", "sat"])
def test_a_row_has_each_family_that_fits(method):
    (row,) = verifier.table("cube:points=2..2", "any,hard", m=30, method=method).values["rows"]
    assert row["hard"] == row["any"].upper == Fraction(1, 2**30)


@pytest.mark.parametrize(
    "terms",
    [
        "any(m=30),any(m=30,epsilon=1/2),any(m=30,epsilon=1/3)",
        "any(m=2),any(m=2,average=True)",
        "any(n=2),any(n=2,agnostic=True),any(n=2,distinct=True),any(n=2,randomized=True)",
    ],
)
def test_the_models_of_one_row_keep_their_evidence_apart(terms, tmp_path, monkeypatch):
    monkeypatch.setattr(listing, "MAX_QUERIES", 16)
    monkeypatch.setattr(questions, "MAX_MIXED_QUERIES", 16)
    result = verifier.table("singletons:points=4..4", terms, cert=tmp_path / "c.json")
    assert result.values == verifier.check(tmp_path / "c.json").values
    assert len({entry.about for entry in result.run.evidence}) > 1


def test_a_glance_does_not_let_agnostic_tasks_be_partial(monkeypatch):
    monkeypatch.setattr(unlisted, "_MANY_QUERIES", 0)
    with pytest.raises(BadInput, match="needs a total class"):
        verifier.search("partial-tree:d=2,depth=2", "local", n=2, agnostic=True, below=0)


def test_too_many_test_points_are_refused_before_any_is_weighed(monkeypatch):
    monkeypatch.setattr(listing, "MAX_QUERIES", 7)
    monkeypatch.delattr(listing, "in_parts")
    with pytest.raises(BadInput, match="needs 8 queries"):
        Model(m=1, pairs="uniform").tasks(Table.of(SQUARE), "version space")


def test_an_upper_bound_by_near_targets_reaches_its_limit(monkeypatch):
    monkeypatch.setattr("verifier.provers.learners.near_targets._GLANCE", 1)
    result = verifier.search(SQUARE, "any", m=40, pairs="uniform")
    assert result.values["any"].upper < Fraction(1, 10**6)


def test_too_many_version_spaces_of_one_example_are_refused_before_they_are_listed(monkeypatch):
    monkeypatch.setattr(listing, "MAX_DRAWS", 7)
    monkeypatch.delattr(listing, "_Laws")
    with pytest.raises(BadInput, match="needs 8 samples"):
        Model(m=5, pairs="uniform").tasks(Table.of(SQUARE), "version space")
