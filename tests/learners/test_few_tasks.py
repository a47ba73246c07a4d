"""Bounds that need no list of all tasks, and cheap bounds before dear ones."""

import random
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, combinations_with_replacement

import numpy as np
import pytest
from oracle import search as oracle

import verifier
from verifier import BadInput, Invalid
from verifier.classes.constructions import build
from verifier.classes.table import Table
from verifier.kernel.bounds import Bounds
from verifier.kernel.hints import Hints
from verifier.kernel.question import Answer
from verifier.learners import few_tasks, unlisted
from verifier.learners.distributions import AllDistributions
from verifier.learners.families import FAMILIES
from verifier.learners.few_tasks import FewTasks, risky
from verifier.learners.models import Model
from verifier.learners.questions import on_tasks, relaxations
from verifier.provers import Job
from verifier.provers.learners import few_tasks as few_provers
from verifier.provers.learners import nested
from verifier.provers.rounds import improvements, take_timed_turns

SINGLETONS = [(1, 0, 0), (0, 1, 0), (0, 0, 1)]


def disguised(side, noise=0):
    """The grid with random rows and points added, and with its labels and its order mixed up."""
    rng = np.random.default_rng(side)
    rows = rng.integers(0, 2, (2 * side + noise, side * side + noise))
    rows[: 2 * side, : side * side] = build(f"grid:side={side}").cells
    rows ^= rng.integers(0, 2, rows.shape[1])
    return rng.permutation(rng.permutation(rows), axis=1).tolist()


def random_rows(rng, labels=2):
    points = rng.randint(2, 4)
    words = {tuple(rng.randrange(labels) for _ in range(points)) for _ in range(rng.randint(2, 5))}
    return sorted(words)


def asked(rows, family, **model):
    return FewTasks(Table.of(rows), Model(**model), FAMILIES[family])


def some(targets, points):
    return {"targets": targets, "points": points}


@pytest.mark.parametrize(("side", "noise"), [(6, 0), (8, 0), (8, 3)])
def test_a_class_past_the_limit_gets_a_lower_bound(side, noise, tmp_path):
    given = {"n": side, "distinct": True, "below": side // 2, "cert": tmp_path / "c.json"}
    result = verifier.search(disguised(side, noise), "local", **given)
    assert result.verdict == verifier.check(tmp_path / "c.json").verdict == "refuted"
    assert f"on {2 * side} tasks" in result.witness["local"]["obstruction"]["reason"]


def test_a_part_that_is_too_small_is_padded_with_repeats():
    assert verifier.search(disguised(6), "local", n=7, below=3).verdict == "refuted"


def test_the_risky_tasks_give_the_learner(tmp_path):
    result = verifier.search(disguised(5), "local", n=5, distinct=True, cert=tmp_path / "c.json")
    assert result.values == verifier.check(tmp_path / "c.json").values == {"local": 3}
    assert result.learners["local"].worst_task()["mistakes"] == 3
    assert "tasks" not in result.run.recomputed


@pytest.mark.parametrize("seed", range(40))
def test_the_bounds_hold_the_oracles_value(seed):
    rng = random.Random(seed)
    rows, distinct = random_rows(rng, 2 + seed % 2), seed % 3 > 0
    n = rng.randint(1, min(3, len(rows[0])))
    family = rng.choice(["any", "proper", "hard", "local", "local"])
    value = oracle.least_error(rows, oracle.leave_one_out(rows, n, distinct), family)
    question = replace(asked(rows, family, n=n, distinct=distinct), refusal="too many")
    found = nested.ask(question, None).answer
    assert found.lower == value
    has_learner = question.is_ordered and 0 < value < n
    if family == "any":
        assert value <= found.upper < len(rows).bit_length()
    else:
        assert found.upper == value or (found.upper is None and not has_learner)


@pytest.mark.parametrize("seed", range(40))
def test_the_risky_tasks_are_those_with_many_rivalled_queries(seed):
    rng = random.Random(seed)
    rows = sorted({tuple(rng.randrange(3) for _ in range(5)) for _ in range(12)})
    n, distinct, is_partial = rng.randint(1, 4), seed % 2 == 0, seed % 3 == 0
    bound = rng.randrange(n)
    table = Model(n=n, undefined="2" if is_partial else None).marked(Table.of(rows))
    expected = set()
    for h, row in enumerate(rows):
        for points in (combinations if distinct else combinations_with_replacement)(range(5), n):
            wrong = [[i for i, x in enumerate(points) if other[x] != row[x]] for other in rows]
            is_defined = not is_partial or all(row[x] != 2 for x in points)
            if is_defined and len({places[0] for places in wrong if len(places) == 1}) > bound:
                expected.add((h, *points))
    found = np.column_stack(risky(table, n, distinct, bound, 10**9))
    assert set(map(tuple, found.tolist())) == expected


@pytest.mark.parametrize(
    ("forged", "reason"),
    [
        (some([0], [[0, 1, 2]]), "must have 2 points"),
        (some([0], [[1, 1]]), "repeats a point"),
        (some([3], [[0, 1]]), "no hypothesis 3"),
        (some([-1], [[0, 1]]), "no hypothesis -1"),
        (some([0], [[0, 3]]), "does not have"),
        (some([0], [[-1, 1]]), "does not have"),
        (some([], []), "no task"),
    ],
)
def test_only_the_models_own_tasks_count(forged, reason):
    question = asked(SINGLETONS, "hard", n=2, distinct=True)
    lower = {"by": "tasks", "tasks": forged, "evidence": {"by": "core", "tasks": [0]}}
    for evidence in lower, {"by": "risky", "bound": 2, "tasks": forged, "psi": [[0, 1, 2]]}:
        with pytest.raises(Invalid, match=reason):
            question.check(evidence)


def test_a_task_may_not_use_a_gap():
    evidence = {"by": "tasks", "tasks": some([0], [[0]]), "evidence": {"by": "core", "tasks": [0]}}
    with pytest.raises(Invalid, match="undefined"):
        asked(SINGLETONS, "hard", n=1, undefined="1").check(evidence)


def test_a_learner_on_some_tasks_bounds_nothing_above():
    easy = some([0], [[0, 1]])
    learner = {"by": "regularizer", "psi": [[0, 0, 0]]}
    evidence = {"by": "tasks", "tasks": easy, "evidence": learner}
    with pytest.raises(Invalid, match="no lower bound"):
        asked(SINGLETONS, "hard", n=2).check(evidence)
    assert asked(SINGLETONS, "erm", n=2).check(evidence).upper is None


def test_a_regularizer_pays_for_the_risky_tasks_and_for_those_left_out(monkeypatch):
    evidence = {"by": "risky", "tasks": some([0], [[0, 1]]), "psi": [[0, 1, 2]]}
    question = asked(SINGLETONS, "hard", n=2)
    assert [question.check(evidence | {"bound": b}).upper for b in range(3)] == [2, 2, 2]
    for other in (
        asked(SINGLETONS, "weighted", n=2),
        asked(SINGLETONS, "hard", n=2, randomized=True),
    ):
        with pytest.raises(Invalid, match="only for one regularizer"):
            other.check(evidence | {"bound": 1})
    with pytest.raises(Invalid):
        question.check(evidence | {"bound": -1})
    monkeypatch.setattr(few_tasks, "MAX_RISKY_QUERIES", 1)
    with pytest.raises(Invalid, match="the limit is"):
        question.check(evidence | {"bound": 1})


def test_past_the_limit_a_note_says_so_and_a_method_is_refused():
    result = verifier.search("singletons:points=30", "proper", n=9, distinct=True)
    assert result.verdict == "undecided"
    assert (result.values["proper"].lower, result.values["proper"].upper) == (1, 9)
    assert any("the limit is 20,000,000" in note for note in result.run.notes)
    with pytest.raises(BadInput, match="the limit is 20,000,000"):
        verifier.search("singletons:points=30", "any", n=9, distinct=True, method="sat")


def test_a_few_tasks_and_all_tasks_serve_one_search(monkeypatch, tmp_path):
    expected = verifier.search("grid:side=3", "any,local,hard", n=3, distinct=True).values
    with monkeypatch.context() as patched:
        patched.setattr(unlisted, "_MANY_QUERIES", 0)
        patched.setattr(few_provers, "_SLOW_QUERIES", 0)
        result = verifier.search(
            "grid:side=3", "any,local,hard", n=3, distinct=True, cert=tmp_path / "c.json"
        )
    checked = verifier.check(tmp_path / "c.json")
    assert result.values == checked.values == expected
    assert {"any", "local, by a few tasks"} <= {entry.question for entry in checked.run.evidence}
    assert checked.witness["local"]["obstruction"]["reason"].startswith("a count")


def test_all_distributions_begin_with_the_uniform_one_and_a_rough_learner():
    model = Model(m=1, pairs="all")
    question = AllDistributions(build("thresholds:points=8"), model, FAMILIES["hard"])
    steps = improvements(question, Job(hints=Hints(tolerance=Fraction(1, 1000))))
    assert next(steps)[1].lower == Fraction(3, 16)
    assert next(steps)[1].upper < 1
    passed_on = Job(answer=Answer(lower=Fraction(3, 16)), hints=Hints(tolerance=Fraction(1, 1000)))
    assert next(improvements(question, passed_on))[1].upper < 1


def test_randomised_any_is_an_aid_to_a_mixture_of_regularizers():
    model, family = Model(n=3, distinct=True, randomized=True), FAMILIES["local_soft"]
    (aid,) = relaxations(on_tasks(build("grid:side=3"), model, [family])[family.name])
    assert nested.ask(aid, None).answer.value == 1


def test_a_long_turn_waits_until_the_other_questions_are_done():
    bounds, turns = Bounds({}), []

    def turn(key, round, seconds):
        turns.append((key, round, seconds))
        if key == "hard" and round == 1 and seconds < 50:
            return None
        if round == 2:
            bounds.learn(key, Answer(1, 1))
        return True

    take_timed_turns(["hard", "easy"], bounds, Hints(), lambda: 60, turn)
    early = [("hard", 0), ("easy", 0), ("hard", 1), ("easy", 1), ("easy", 2)]
    assert turns == [*((*one, 10) for one in early), ("hard", 1, np.inf), ("hard", 2, np.inf)]
