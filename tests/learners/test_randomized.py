"""Randomised learners and chances of failure: values, forgeries and the exact linear algebra."""

import json
import random
from fractions import Fraction
from itertools import islice, permutations

import numpy as np
import pytest
from agreement.learners import paid, rows_of
from conftest import ROOT
from oracle import learners as oracle
from oracle.search import iid, leave_one_out

import verifier
from verifier import BadInput, Invalid
from verifier.classes.constructions import build
from verifier.classes.table import Table
from verifier.learners.families import FAMILIES
from verifier.learners.lenient import LenientError
from verifier.learners.models import Model
from verifier.learners.questions import on_tasks
from verifier.provers.learners import minimax, nested
from verifier.provers.learners.randomized import lotteries

CASES = json.loads((ROOT / "tests/cases/learners.json").read_text())["cases"]
SIX = [tuple(map(int, word)) for word in CASES[0]["table"].split()]
HEXAGON = [(0, 0), (0, 1), (1, 1), (1, 2), (2, 2), (2, 0)]
HALF = Fraction(1, 2)


def question(family, rows=SIX, **model):
    model = Model(**(model or {"n": 2, "distinct": True, "randomized": True}))
    return on_tasks(Table.of(rows), model, [FAMILIES[family]])[family]


@pytest.mark.parametrize("case", [case for case in CASES if "randomized" in case])
def test_the_reference_values(case, certified):
    rows = [list(word) for word in case["table"].split()]
    model = {"n": int(case["model"][1]), "distinct": "--distinct" in case["model"]}
    result = certified(verifier.search(rows, list(case["randomized"]), randomized=True, **model))
    assert result.values == {name: Fraction(value) for name, value in case["randomized"].items()}
    for cap, value in enumerate(case["proper_with_mistakes"]):
        assert verifier.search(rows, mistakes=cap, **model).values == {"proper": value}


def test_the_mixture_and_the_prior_are_exact_fractions():
    result = verifier.search(SIX, "hard", n=2, distinct=True, randomized=True)
    shown = result.witness["hard"]
    assert sum(row["chance"] for row in shown["learner"]["mixture"]) == 1
    assert sum(row["chance"] for row in shown["obstruction"]["prior"]) == 1
    costs = [paid(result.learners["hard"], task, 3, None) for task in leave_one_out(SIX, 2, True)]
    assert max(costs) == Fraction(7, 6) == result.learners["hard"].worst_task()["mistakes"]


def test_a_mixture_is_not_rounded_to_a_whole_mistake():
    assert verifier.search(["0", "1"], "hard", n=1, randomized=True).values == {"hard": HALF}


@pytest.mark.parametrize("family", ["proper", "consistent"])
def test_a_refined_solution_is_that_of_the_simplex_method(family, monkeypatch):
    asked = question(family, rows_of(random.Random(3), 14, 4), n=3, randomized=True)
    whole = nested.ask(asked, 3).answer
    monkeypatch.setattr(lotteries, "_AT_ONCE", 0)
    program = lotteries.Lotteries(asked)
    rough, (shares, prior) = islice(program.solutions(), 2)
    assert asked.check(program.evidence(rough[0])).upper < whole.upper + Fraction(1, 1000)
    assert asked.check(program.evidence(shares)).upper == whole.lower == whole.upper
    assert asked.by_prior(np.arange(len(prior)), prior).lower == whole.lower


def test_chances_too_small_for_floating_point_are_still_exact():
    tiny = Fraction(1, 10**12)
    pairs = [(0, [tiny, 1 - tiny]), (1, [2 * tiny, 1 - 2 * tiny]), (5, [HALF, HALF])]
    least = oracle.least(HEXAGON, iid(HEXAGON, pairs, 2, False), "proper", randomized=True)
    result = verifier.search(HEXAGON, "proper", m=2, pairs=pairs, randomized=True)
    assert result.values == {"proper": least}


def test_a_system_is_solved_exactly():
    rng = random.Random(1)
    matrix = np.array([[rng.randint(-9, 9) for _ in range(30)] for _ in range(30)], dtype=object)
    entries = [(i, j, value) for (i, j), value in np.ndenumerate(matrix) if value]
    image = matrix @ minimax.solve_exactly(entries, list(range(1, 31)))
    assert image[0] > 10**20 and image.tolist() == [k * image[0] for k in range(1, 31)]
    assert minimax.solve_exactly([(0, 0, 1), (0, 1, 1), (1, 0, 1), (1, 1, 1)], [1, 2]) is None


ORDER = {"by": "regularizer", "psi": [[0, 1, 2, 3, 4, 5]]}


def consistent_choices():
    tasks = question("consistent").tasks
    return {"by": "choices", "choices": tasks.mistakes.argmin(axis=1).tolist()}


@pytest.mark.parametrize(
    ("family", "evidence"),
    [
        ("hard", {"by": "mixture", "learners": [], "shares": []}),
        ("hard", {"by": "mixture", "learners": [ORDER], "shares": [0]}),
        ("hard", {"by": "mixture", "learners": [ORDER, ORDER], "shares": [2, -1]}),
        ("hard", {"by": "mixture", "learners": [ORDER, ORDER], "shares": [1]}),
        ("hard", {"by": "mixture", "learners": [consistent_choices()], "shares": [1]}),
        ("hard", {"by": "mixture", "learners": [{"by": "core", "tasks": [0]}], "shares": [1]}),
        ("hard", {"by": "lotteries", "learners": [ORDER], "shares": [[1] * 8]}),
        ("hard", {"by": "prior", "tasks": [0], "weights": [1]}),
        ("hard", {"by": "prior", "tasks": [0], "weights": [1], "evidence": ORDER}),
        ("consistent", {"by": "lotteries", "learners": [], "shares": []}),
        (
            "consistent",
            {"by": "lotteries", "learners": [consistent_choices()], "shares": [[0] * 8]},
        ),
        (
            "consistent",
            {"by": "lotteries", "learners": [consistent_choices()], "shares": [[1] * 7 + [0]]},
        ),
        (
            "consistent",
            {"by": "lotteries", "learners": [consistent_choices()], "shares": [[1] * 7]},
        ),
        (
            "consistent",
            {
                "by": "lotteries",
                "learners": [{"by": "choices", "choices": [0] * 8}],
                "shares": [[1] * 8],
            },
        ),
        ("any", {"by": "prior", "tasks": [], "weights": []}),
        ("any", {"by": "prior", "tasks": [0, 1], "weights": [0, 0]}),
        ("any", {"by": "prior", "tasks": [0, 1], "weights": [2, -1]}),
        ("any", {"by": "prior", "tasks": [0, 0], "weights": [1, 1]}),
        ("any", {"by": "prior", "tasks": [99], "weights": [1]}),
    ],
)
def test_forged_evidence_is_rejected(family, evidence):
    with pytest.raises(Invalid):
        question(family).check(evidence)


def test_the_forgeries_differ_from_true_evidence_only_by_their_fault():
    lottery = {"by": "lotteries", "learners": [consistent_choices()], "shares": [[3] * 8]}
    assert question("consistent").check(lottery).upper == 2
    assert question("hard").check({"by": "mixture", "learners": [ORDER], "shares": [3]}).upper == 2


@pytest.mark.parametrize("family", ["any", "proper", "consistent"])
def test_any_prior_proves_just_its_least_mean(family):
    rng, rows = random.Random(0), SIX[:5]
    asked, tasks = question(family, rows), leave_one_out(rows, 2, True)
    # The oracle sorts the labellings of each set of points, and so does this class's order.
    own = asked.tasks
    keys = [
        (tuple(x), tuple(own.table.cells[h, x]))
        for x, h in zip(own.points, own.targets, strict=True)
    ]
    place = sorted(range(len(keys)), key=keys.__getitem__)
    for _ in range(5):
        named = rng.sample(range(len(tasks)), 4)
        weights = [rng.randint(1, 5) for _ in named]
        vectors = oracle.cost_vectors(rows, [tasks[t] for t in named], family)
        least = Fraction(min(np.dot(weights, vector) for vector in vectors)) / sum(weights)
        assert asked.by_prior([place[t] for t in named], weights).lower == least


def test_a_refutation_of_failures_proves_only_its_own_bound():
    asked = question("local", HEXAGON, m=2, pairs="uniform", epsilon=Fraction(1, 4))
    found = nested.ask(asked, None)
    assert found.answer.value == Fraction(1, 4)
    for forged in ({"bound": found.lower["bound"] * 3}, {"proof": b""}):
        with pytest.raises(Invalid):
            asked.check(found.lower | forged)
    with pytest.raises(Invalid):
        question("local", HEXAGON, m=2, pairs="uniform", epsilon=HALF).check(found.lower)


@pytest.mark.parametrize("family", ["any", "local", "proper", "hard"])
def test_a_loss_of_just_epsilon_is_no_failure(family):
    rows, model = ["00", "01"], {"m": 1, "pairs": "uniform"}
    assert verifier.search(rows, family, epsilon="1/2", **model).values == {family: 0}
    assert verifier.search(rows, family, epsilon="0.499", **model).values == {family: HALF}


def test_an_obstruction_shows_its_distributions():
    pairs = [(0, ["1/3", "2/3"]), (1, ["1/2", "1/2"])]
    text = str(verifier.search(["00", "01"], "any", m=1, pairs=pairs))
    assert "0: 1/3, 1: 2/3" in text and "uniform on 0 1" in text and "pair 0" not in text


def test_the_average_bounds_the_worst_pair(certified, monkeypatch):
    from verifier.provers import PROVERS
    from verifier.provers.learners.least_error import schedule

    def only_averages(asked, job):
        job.again = job.round < 3
        return schedule._auto(asked, job) if asked.tasks.average else iter(())

    monkeypatch.setitem(PROVERS, (schedule.LeastError, "auto"), only_averages)
    result = certified(verifier.search("tripartite:n=1", "local", m=2, jobs=1))
    assert result.values["local"].lower >= Fraction(1, 48)
    assert set(result.witness["local"]["obstruction"]) <= {"local on average", "randomized local"}


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"m": 2}, "all .*uniform .*or a file"),
        ({"n": 2, "epsilon": "1/2"}, "has no distribution"),
        ({"m": 2, "pairs": "uniform", "epsilon": 1}, "below 1"),
        ({"m": 2, "pairs": "all", "average": True}, "no average"),
        ({"m": 2, "pairs": "uniform", "tolerance": "1/10"}, "belongs to pairs all"),
        ({"m": 2, "pairs": "all", "tolerance": 0}, "from 1/1000000"),
        ({"n": 2, "family": "hard", "mistakes": 1}, "a cap for the family proper"),
        ({"n": 2, "randomized": True, "below": 1}, "exactly one family"),
    ],
)
def test_a_combination_with_no_meaning_is_refused(options, reason):
    with pytest.raises(BadInput, match=reason):
        verifier.search("hexagon", **options)


def test_a_local_score_with_ties_has_no_average_chance_of_failure():
    model = {"m": 1, "pairs": "uniform", "average": True, "epsilon": "1/4"}
    with pytest.raises(BadInput, match="has ties"):
        verifier.score(["00", "01"], [0, 0], "local", **model)
    assert verifier.score(["00", "01"], [0, 1], "local", **model).values == {"error": HALF / 2}


@pytest.mark.parametrize("family", ["weighted", "weighted_fixed", "local_soft"])
def test_the_lenient_bound_is_its_definition_and_no_more_than_the_least_error(family):
    rng, positive = random.Random(5), 0
    for _ in range(6):
        rows = rows_of(rng, 4, 2)
        pairs = tuple((h, (HALF, HALF)) for h in range(len(rows)))
        (task,) = iid(rows, pairs, 1, True)

        def charged(order, point, task=task):
            return sum(
                weight
                for (((z, seen),), x, y), weight in task.items()
                if point in (None, x)
                and next(h for h in order if h[z] == seen or h[x] == y)[x] != y
            )

        points = [0, 1] if family == "local_soft" else [None]
        expected = sum(min(charged(order, x) for order in permutations(rows)) for x in points)
        asked = question(family, rows, m=1, pairs=pairs, average=True)
        bound = LenientError(asked.tasks, asked.family).check({"by": "subsets"}).lower
        assert bound == expected <= nested.ask(asked, None).answer.value
        positive += bound > 0
    assert positive or family == "local_soft"


def test_the_lenient_bound_sees_the_cyclic_triangles():
    asked = on_tasks(build("tripartite:n=1"), Model(m=2, average=True), [FAMILIES["local_soft"]])
    lenient = LenientError(asked["local_soft"].tasks, FAMILIES["local_soft"])
    assert lenient.check({"by": "subsets"}).lower == Fraction(1, 48)
    with pytest.raises(Invalid):
        lenient.check({"by": "subsets", "bound": 1})
