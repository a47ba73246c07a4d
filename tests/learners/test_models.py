"""Chosen tasks, partial classes, agnostic tasks, lists, votes and `erm`."""

import json
import random
from fractions import Fraction
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from agreement.models import trial_of
from oracle import learners as by_words
from oracle import models as oracle
from oracle.search import iid

import verifier
from verifier import BadInput
from verifier.classes.constructions import build

CASES = json.loads((Path(__file__).parents[1] / "cases/models.json").read_text())["cases"]
TRIANGLE = ["00", "01", "11"]
GAPS = ["0*", "*1", "10"]


def lines_of_grid(side):
    rows = [(f"r{e}", [f"x{e}.{f}" for f in range(side)]) for e in range(side)]
    return rows + [(f"c{f}", [f"x{e}.{f}" for e in range(side)]) for f in range(side)]


def keywords(options):
    words = (option.split() for option in options.split("--")[1:])
    return {name: value[0] if value else True for name, *value in words}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_reference_values_together_alone_and_checked_again(case, tmp_path):
    table, values, given = case["table"], case["values"], keywords(case["options"])
    verifier.search(table, list(values), cert=tmp_path / "c.json", **given)
    assert verifier.check(tmp_path / "c.json").values == values
    for (family, value), method in product(values.items(), ["auto", "sat"]):
        if method == "auto" or len(table) < 10:
            assert verifier.search(table, family, method=method, **given).values == {family: value}


@pytest.mark.parametrize("main", ["tasks", "undefined", "agnostic", "list", "votes", "erm"])
def test_each_model_agrees_with_the_oracle(main):
    for seed in range(60):
        trial_of(main, seed)


@pytest.mark.parametrize(("side", "local"), [(3, 2), (4, 2), (5, 3), (14, 7)])
def test_a_count_bounds_the_local_rule_on_the_rows_and_columns_of_a_grid(side, local):
    result = verifier.search(f"grid:side={side}", "any,local,hard", tasks=lines_of_grid(side))
    assert result.values == {"any": 0, "local": local, "hard": side}
    assert result.witness["local"]["obstruction"]["reason"].startswith("a count")


def test_a_coin_halves_the_side_of_the_grid():
    result = verifier.search("grid:side=3", "local", tasks=lines_of_grid(3), randomized=True)
    assert result.values == {"local": Fraction(3, 2)}


def test_every_result_says_that_it_is_about_the_given_tasks_alone(tmp_path):
    tasks = [{"target": 0, "points": [0, 1]}, {"target": 1, "points": [1, 0]}]
    (path := tmp_path / "tasks.json").write_text(json.dumps(tasks))
    results = [
        verifier.search(TRIANGLE, tasks=path, cert=tmp_path / "c.json"),
        verifier.check(tmp_path / "c.json"),
        verifier.search(TRIANGLE, "any", tasks=tasks, below=1),
        verifier.score(TRIANGLE, [0, 1, 2], tasks=tasks),
        verifier.score(TRIANGLE, learner=lambda sample, x: 0, tasks=tasks),
    ]
    assert all("on the 2 given tasks alone" in repr(result) for result in results)


@pytest.mark.filterwarnings("error")
def test_long_tasks_that_differ_only_at_their_first_point_are_both_kept():
    rows = [[0] * 64, [1] + [0] * 63]
    tasks = [(0, range(64)), (1, range(64))]
    assert verifier.search(rows, "any", tasks=tasks).values == {"any": 1}


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"tasks": []}, "there is no task"),
        ({"tasks": [(0, [])]}, "task 0: a task has from 1 to 100 points"),
        ({"tasks": [(0, [0]), (7, [1])]}, "task 1: there is no hypothesis 7"),
        ({"tasks": [(0, ["z"])]}, "task 0: there is no point z"),
        ({"tasks": [{"target": 0}]}, "points"),
        ({"tasks": [(0, [0]), (1, [0, 1])]}, "all tasks must have one size"),
        ({"tasks": [(0, [0])], "n": 2}, "all tasks must have 2 points"),
        ({"tasks": [(0, [0, 0])], "distinct": True}, "repeats a point"),
        ({"tasks": [(0, [1])], "undefined": "*"}, "the target 0 is undefined at 1"),
        ({"m": 1, "pairs": [(0, [0, 1])], "undefined": "*"}, "the target 0 is undefined at 1"),
        ({"tasks": [(0, [0])], "m": 1}, "--tasks is not supported with --m"),
        ({"tasks": [(0, [0])], "agnostic": True}, "--agnostic is not supported with --tasks"),
        ({"m": 0, "pairs": "uniform", "agnostic": True}, "--agnostic is not supported with --m"),
        ({"n": 2, "agnostic": True, "undefined": "*"}, "not supported with --undefined"),
        ({"m": 1, "pairs": "all", "undefined": "*"}, "not supported with --pairs all"),
        ({"m": 1, "pairs": "all", "list": 2}, "--list is not supported with --pairs all"),
        ({"m": 1, "pairs": "all", "votes": 3}, "--votes is not supported with --pairs all"),
        ({"m": 1, "pairs": "uniform", "epsilon": 0, "list": 2}, "not supported with --epsilon"),
        ({"m": 1, "pairs": "uniform", "epsilon": 0, "votes": 3}, "not supported with --epsilon"),
        ({"n": 2, "list": 2, "votes": 3}, "--list is not supported with --votes"),
        ({"n": 2, "list": 2, "family": "any,hard"}, "--list is not supported with hard"),
        ({"n": 2, "votes": 3, "family": "any"}, "--votes is not supported with any"),
        ({"n": 2, "votes": 3, "family": "erm"}, "--votes is not supported with erm"),
        ({"n": 2, "randomized": True, "method": "sat"}, "has no method sat"),
        ({"m": 1, "pairs": "all", "method": "ilp"}, "has no method ilp"),
        (
            {"m": 1, "pairs": "uniform", "epsilon": 0, "family": "local", "method": "ilp"},
            "has no method ilp",
        ),
    ],
)
def test_what_cannot_be_done_is_refused_by_name(given, message):
    with pytest.raises(BadInput, match=message):
        verifier.search(GAPS, **given)


def test_a_partial_class_may_have_no_task():
    with pytest.raises(BadInput, match="no hypothesis is defined on enough points"):
        verifier.search(GAPS[:2], n=2, distinct=True, undefined="*")


def test_too_many_lists_are_not_listed():
    rows = [[y] for y in range(40)]
    result = verifier.search(rows, n=1, list=20)
    assert (result.verdict, result.values["any"].upper) == ("undecided", 1)
    assert "to list every output of 20 members" in result.run.notes[-1]
    with pytest.raises(BadInput, match="to list every output of 20 members"):
        verifier.search(rows, tasks=[(h, [0]) for h in range(40)], list=20)


@pytest.mark.parametrize(
    ("words", "given", "option"),
    [
        ("pac hexagon --epsilon 1/4 --delta 1/2 --list 2", {"list": 2}, "list"),
        ("score --randomized hexagon --n 2", {"randomized": True}, "randomized"),
        ("envelope hexagon --n 2 --agnostic", {"agnostic": True}, "agnostic"),
    ],
)
def test_an_option_of_search_alone_is_refused_by_name(words, given, option, command):
    name, outcome = words.split()[0], command(*words.split())
    message = f"--{option} is not supported with {name}: "
    assert outcome.code == 2 and message in outcome.err
    with pytest.raises(BadInput, match=message):
        verifier.verify(name, class_="hexagon", **given)


def test_a_class_that_is_built_partial_is_searched_as_partial():
    source = "partial-tree:d=1,depth=2"
    table = build(source)
    rows = [tuple(row) for row in np.where(table.gaps, None, table.cells).tolist()]
    tasks = oracle.leave_one_out(rows, 2, True)
    expected = {family: oracle.least(rows, tasks, family) for family in ("any", "proper", "erm")}
    assert verifier.search(source, list(expected), n=2, distinct=True).values == expected
    for refused in {"n": 2, "agnostic": True}, {"m": 1, "pairs": "all"}:
        with pytest.raises(BadInput, match="needs a total class"):
            verifier.search(source, "any", **refused)


def test_uniform_pairs_keep_to_where_the_target_is_defined():
    half = Fraction(1, 2)
    pairs = [(0, [1, 0]), (1, [0, 1]), (2, [half, half])]
    for epsilon in None, Fraction(1, 3):
        given = {"family": "all", "m": 1, "undefined": "*", "epsilon": epsilon}
        uniform = verifier.search([*GAPS, "**"], pairs="uniform", **given)
        assert uniform.values == verifier.search([*GAPS, "**"], pairs=pairs, **given).values


@pytest.mark.parametrize("family", ["any", "local", "proper", "weighted_fixed", "hard"])
def test_the_chance_of_a_large_loss_on_a_partial_class(family):
    rng, epsilon = random.Random(family), Fraction(1, 3)
    for _ in range(12):
        rows = sorted({(rng.choice("01"), *rng.choices("01*", k=2)) for _ in range(3)})
        masses = [[rng.randint(1, 2) * (y != "*") for y in row] for row in rows]
        pairs = [(h, [Fraction(n, sum(own)) for n in own]) for h, own in enumerate(masses)]
        least = by_words.least(rows, iid(rows, pairs, 1, False), family, epsilon)
        given = {"m": 1, "pairs": pairs, "epsilon": epsilon, "undefined": "*"}
        assert verifier.search(rows, family, **given).values == {family: least}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_a_table_has_the_reference_values_too(case, tmp_path):
    (path := tmp_path / "class.json").write_text(json.dumps(case["table"]))
    (row,) = verifier.table(path, list(case["values"]), **keywords(case["options"])).values["rows"]
    assert {family: row[family] for family in case["values"]} == case["values"]


def test_lists_and_votes_choose_their_own_default_families_and_can_be_called():
    rows = ["00", "01", "02", "10"]
    lists = verifier.search(rows, n=2, distinct=True, list=3)
    assert lists.values == {"any": 0}
    assert lists.learners["any"].predict([(0, 0)], 1) == ["0", "1", "2"]
    assert list(verifier.search(rows, n=2, votes=3).values) == ["proper", "consistent"]


@pytest.mark.parametrize("epsilon", [None, Fraction(1, 3)])
def test_erm_is_the_constant_regularizer_in_every_model(epsilon):
    rng = random.Random(5)
    for _ in range(6):
        rows = list({tuple(rng.choices(range(3), k=2)) for _ in range(4)})
        for model in {"pairs": "uniform"}, {"pairs": "uniform", "average": True}, {"pairs": "all"}:
            given = model | {"m": 1, "epsilon": epsilon}
            error = verifier.score(rows, [0] * len(rows), **given).values["error"]
            assert verifier.score(rows, family="erm", **given).values["error"] == error
            for randomized in False, True:
                result = verifier.search(rows, "hard,erm", randomized=randomized, **given)
                assert result.verdict == "solved"
                found, expected = (getattr(v, "upper", v) for v in (result.values["erm"], error))
                assert abs(found - expected) <= Fraction(model["pairs"] == "all", 1000)


def test_the_worst_consistent_learner_needs_no_fewer_examples_than_the_best_order():
    values = verifier.pac(TRIANGLE, "hard,erm", epsilon="1/4", delta="1/3").values
    assert values["hard"] <= values["erm"]
    given = {"family": "erm", "pairs": "all", "epsilon": "1/4", "below": "1/3"}
    verdicts = [verifier.score(TRIANGLE, m=values["erm"] + k, **given).verdict for k in (-1, 0)]
    assert verdicts == ["refuted", "holds"]


@pytest.mark.parametrize("epsilon", [Fraction(1, 10**19), Fraction(1, 10**400)])
def test_a_tiny_epsilon_is_a_number_like_any_other(epsilon):
    value = verifier.search(TRIANGLE, "hard", m=1, pairs="all", epsilon=epsilon).values["hard"]
    assert value == 1 or value.lower > Fraction(998, 1000)
    assert (
        verifier.pac(TRIANGLE, "hard", epsilon="1/3", delta=epsilon, below=2).verdict == "refuted"
    )
