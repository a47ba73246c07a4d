"""`local_soft`, and `proper` under a cap on training mistakes."""

import json
import random
from fractions import Fraction
from pathlib import Path

import pytest
from agreement.predictions import question
from agreement.search import FAMILIES, draw
from baseline import random_class
from oracle import search as oracle

import verifier
from verifier import Invalid
from verifier.classes.table import Table
from verifier.learners.families import PROPER
from verifier.learners.least_error import LeastError
from verifier.learners.models import Model
from verifier.provers.learners import nested
from verifier.provers.learners.least_error import symmetric

CASES = json.loads((Path(__file__).parents[1] / "cases" / "learners.json").read_text())["cases"]
LEAVE_ONE_OUT = [case for case in CASES if "local_soft" in case]


def parsed(case):
    rows = [tuple(map(int, word)) for word in case["table"].split()]
    return rows, {"n": int(case["model"][1]), "distinct": "--distinct" in case["model"]}


def capped(rows, model, mistakes):
    if "pairs" in model:
        model = model | {"pairs": tuple((h, tuple(chances)) for h, chances in model["pairs"])}
    model, family = Model(**model), PROPER.capped(mistakes)
    return LeastError(model.tasks(Table.of(rows), model.detail(family)), family)


def least(question):
    return nested.ask(question, None).answer.value


@pytest.mark.parametrize("case", LEAVE_ONE_OUT)
def test_reference_values_of_the_further_families(case, certified):
    rows, model = parsed(case)
    for family in ("local", "local_soft"):
        assert certified(verifier.search(rows, family, **model)).values == {family: case[family]}
    for mistakes, error in enumerate(case["proper_with_mistakes"]):
        assert least(capped(rows, model, mistakes)) == error


@pytest.mark.parametrize("seed", range(15))
def test_a_cap_on_mistakes_against_the_oracle(seed):
    rows, model, tasks = draw(random.Random(seed), 4)
    for mistakes in (0, 1):
        expected = oracle.least_error(rows, tasks, "proper", mistakes)
        assert least(capped(rows, model, mistakes)) == expected


def test_a_choice_past_the_cap_is_rejected():
    rows, model = [(0, 0), (1, 1)], {"n": 3}
    first = {"by": "choices", "choices": [0] * 6}
    assert capped(rows, model, 2).check(first).upper == 3
    with pytest.raises(Invalid, match="too many training mistakes"):
        capped(rows, model, 1).check(first)
    assert capped(rows, model, 1).about != capped(rows, model, 2).about


def test_the_soft_rule_is_asked_only_on_request():
    assert tuple(verifier.search("hexagon", n=2).values) == FAMILIES
    assert set(verifier.search("hexagon", "all", n=2).values) == {*FAMILIES, "local_soft", "erm"}


def test_the_soft_rule_that_was_found_scores_its_error():
    rows, model = parsed(LEAVE_ONE_OUT[2])
    learner = verifier.search(rows, "local_soft", **model).learners["local_soft"]
    scored = verifier.score(rows, learner.psi, "local_soft", lambda_=learner.lambda_, **model)
    tasks = oracle.leave_one_out(rows, **model)
    assert scored.values["error"] == 1
    assert oracle.score(rows, tasks, "local_soft", learner.psi, learner.lambda_) == 1


def test_the_soft_rule_is_read_from_a_search(tmp_path):
    (rows, model), cert = parsed(LEAVE_ONE_OUT[2]), tmp_path / "found.json"
    lambda_ = verifier.search(rows, "local_soft", cert=cert, **model).learners["local_soft"].lambda_
    assert verifier.score(rows, cert, "local_soft", lambda_=lambda_, **model).values["error"] == 1
    with pytest.raises(verifier.BadInput, match="has one for local_soft"):
        verifier.score(rows, cert, "local", **model)


def test_an_average_of_the_soft_rule_is_a_sum_over_test_points():
    rows, half = [(0, 0), (0, 1), (1, 0), (1, 1)], (Fraction(1, 2),) * 2
    model = {"m": 1, "pairs": tuple((h, half) for h in range(4))}
    asked = question(rows, "local_soft", **model, average=True)
    pieces = [nested.ask(asked.at_point(x), None).lower for x in (0, 1)]
    evidence = {"by": "points", "points": [0, 1], "evidence": pieces}
    assert asked.check(evidence).lower == Fraction(1, 4)
    assert asked.check(evidence | {"points": [1], "evidence": pieces[1:]}).lower == Fraction(1, 8)
    assert asked.check(evidence | {"points": [], "evidence": []}).lower == 0
    symmetries = symmetric.generators(asked.tasks, asked.family)
    one = {"by": "points", "points": [0], "evidence": pieces[:1], "symmetries": symmetries}
    assert asked.check(one).lower == Fraction(1, 4)
    with pytest.raises(Invalid, match="counted twice"):
        asked.check(evidence | {"symmetries": symmetries})
    with pytest.raises(Invalid, match="symmetry"):
        asked.check(one | {"symmetries": [g | {"tasks": [0, 1, 2, 3]} for g in symmetries]})
    raised = [piece | {"bound": piece["bound"] + 1} for piece in pieces]
    for change in (
        {"points": [0, 0]},
        {"points": [0]},
        {"evidence": raised},
        {"evidence": [{}] * 2},
    ):
        with pytest.raises(Invalid):
            asked.check(evidence | change)
    for other in (
        question(rows, "local_soft", **model),
        question(rows, "any", **model, average=True),
    ):
        with pytest.raises(Invalid, match="only for an average"):
            other.check(evidence)


@pytest.mark.parametrize("seed", range(6))
def test_point_by_point_agrees_with_the_whole_program(seed, certified):
    rows = random_class(5, 3, 2 + seed % 2, seed)
    model = {"m": 2, "pairs": "uniform", "average": True}
    whole = verifier.search(rows, "local_soft", method="ilp", **model).values
    assert certified(verifier.search(rows, "local_soft", **model)).values == whole


@pytest.mark.parametrize("name", ["tripartite:n=1", "ball:points=3,radius=1", "hexagon"])
def test_one_point_of_each_orbit_is_enough(name):
    model = {"m": 2, "average": True, "pairs": None if name.startswith("tri") else "uniform"}
    whole = verifier.search(name, "local_soft", method="ilp", **model).values
    assert verifier.search(name, "local_soft", **model).values == whole


def test_a_hunt_takes_the_soft_rule():
    size = {"points": 3, "hypotheses": 4, "n": 2, "distinct": True}
    assert verifier.hunt("any <= local_soft <= local", **size).verdict == "holds"
