"""`search` and `score`: reference values, the oracle, learners, options and bad input."""

import json
import random
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from agreement.search import FAMILIES, draw
from baseline import any_by_flow, random_class
from oracle import search as oracle

import verifier
from verifier import BadInput, Interval
from verifier.kernel.question import Answer
from verifier.learners import questions
from verifier.learners import tasks as kernel_tasks
from verifier.learners.families import FAMILIES as KERNEL_FAMILIES
from verifier.provers.efforts import Effort
from verifier.provers.learners.least_error import evidence
from verifier.render.learners import gaps

LADDER = json.loads((Path(__file__).parents[1] / "cases" / "ladder.json").read_text())["cases"]
SQUARE = [(0, 0), (0, 1), (1, 0), (1, 1)]
COIN = [(0, 0, label) for label in range(4)]


def uniform(rows):
    return [(h, [Fraction(1, len(rows[0]))] * len(rows[0])) for h in range(len(rows))]


def references(case):
    for kind in ("distinct", "repeats"):
        for n, values in case[kind].items():
            yield {"n": int(n), "distinct": kind == "distinct"}, values
    for size, by_goal in case.get("iid", {}).items():
        for goal, values in by_goal.items() if size != "pairs" else ():
            model = {"m": int(size[2:]), "pairs": case["iid"]["pairs"]}
            yield model | {"average": goal == "average"}, values


@pytest.mark.parametrize("case", LADDER, ids=lambda case: case["name"])
def test_reference_values(case, certified):
    for model, values in references(case):
        result = certified(verifier.search(case["table"], **model))
        assert result.verdict == "solved"
        assert result.values == {name: Fraction(value) for name, value in values.items()}


@pytest.mark.parametrize("method", ["auto", "sat", "ilp"])
@pytest.mark.parametrize("name", ["square", "singletons4", "only_oig", "tournament3"])
def test_each_family_alone_on_both_sides_of_its_value(name, method):
    case = next(case for case in LADDER if case["name"] == name)
    for model, values in references(case):
        if model.get("n") == 2 or model.get("m") == 1:
            for family, value in values.items():
                for extra, verdict in ((0, "refuted"), (Fraction(1, 1000), "holds")):
                    below = Fraction(value) + extra
                    found = verifier.search(
                        case["table"], family, below=below, method=method, **model
                    )
                    assert found.verdict == verdict, (family, model, below)


@pytest.mark.parametrize("seed", range(25))
def test_all_families_together_and_their_learners(seed):
    rows, model, tasks = draw(random.Random(seed), 3)
    result = verifier.search(rows, **model)
    for family in FAMILIES:
        assert result.values[family] == oracle.least_error(rows, tasks, family)
        predict = result.learners[family].predict
        costs = oracle.costs(tasks, lambda s, x, predict=predict: {int(predict(s, x))})
        assert max(costs) == result.values[family]


@pytest.mark.parametrize("seed", range(6))
def test_families_found_apart_keep_their_inequalities(seed):
    rows = random_class(7, 4, 2 + seed % 2, seed)
    model = {"n": 3, "distinct": seed < 4}
    least = {f: verifier.search(rows, f, **model).values[f] for f in FAMILIES}
    assert least["any"] <= least["local"] <= least["hard"]
    assert least["any"] <= least["proper"] <= least["consistent"] <= least["hard"]
    assert least["proper"] <= least["weighted"] <= least["weighted_fixed"] <= least["hard"]
    assert verifier.search(rows, **model).values == least


def test_no_other_families_are_ordered():
    values = [v for case in LADDER for _, v in references(case)]
    for wide in FAMILIES:
        for narrow in set(KERNEL_FAMILIES[wide].includes) & set(FAMILIES):
            assert all(Fraction(v[wide]) <= Fraction(v[narrow]) for v in values)


def test_the_order_of_a_sample_is_a_coin():
    values = verifier.search(COIN, m=2, pairs=uniform(COIN)).values
    assert (values["any"], values["local"]) == (Fraction(1, 9), Fraction(4, 27))


def test_the_papers_own_pairs():
    assert verifier.search("tripartite:n=1", "local", m=2, average=True).values == {
        "local": Fraction(1, 48)
    }
    assert verifier.search("tournament:vertices=3,background=true", "any", m=1).values == {"any": 0}
    assert verifier.search("incidence:q=2", "proper,hard", m=1).values == {
        "proper": 0,
        "hard": Fraction(7, 16),
    }


def test_a_component_too_large_for_subsets_is_cut(monkeypatch, certified):
    rows = random_class(9, 4, 2, 1)
    model = {"m": 1, "pairs": uniform(rows), "average": True}
    whole = verifier.search(rows, "hard,local", **model).values
    steps = (1, 1, 2_000, 20_000, 10**9, 10**9)
    monkeypatch.setattr(vars(Effort)["subset_steps"], "amounts", steps)
    assert certified(verifier.search(rows, "hard,local", **model)).values == whole


def test_probabilities_beyond_machine_integers(certified):
    tiny = Fraction(1, 10**12 + 39)
    rows = [(0, 0), (0, 1), (1, 0)]
    pairs = [(0, [tiny, 1 - tiny]), (1, [Fraction(1, 3), Fraction(2, 3)]), (2, [1 - tiny, tiny])]
    for average in (False, True):
        result = certified(verifier.search(rows, m=2, pairs=pairs, average=average))
        tasks = oracle.iid(rows, pairs, 2, average)
        assert result.values == {f: oracle.least_error(rows, tasks, f) for f in FAMILIES}
    with pytest.raises(BadInput, match="range of ilp"):
        verifier.search(rows, "hard", m=2, pairs=pairs, average=True, method="ilp")


def test_a_long_sample_needs_only_its_version_space():
    result = verifier.search(SQUARE, "hard", m=60, pairs=uniform(SQUARE))
    assert result.values == {"hard": Fraction(1, 2**60)}
    every = verifier.search(SQUARE, m=60, pairs=uniform(SQUARE))
    assert every.verdict == "undecided"
    assert every.values["hard"] == 2 * every.values["local"] == Fraction(1, 2**60)
    assert "for consistent, proper, weighted: this needs" in every.run.notes[-1]


def test_flows_agree_with_the_baseline(certified):
    rows = random_class(90, 7, 3, 1)
    result = certified(verifier.search(rows, "any", n=5, distinct=True))
    assert result.values == {"any": any_by_flow(rows, 5)}
    assert "dense part" in str(result)


def test_weights_on_tasks_settle_the_cantor_class(certified):
    result = certified(verifier.search("cantor:points=8", "consistent", n=4, distinct=True))
    assert result.values == {"consistent": 4}
    assert certified(verifier.search("cantor:points=6", "proper", n=3)).values == {"proper": 2}


def test_a_cycle_is_shown_with_its_tasks():
    result = verifier.search("hexagon", "hard", n=2, distinct=True, below=2)
    obstruction = result.witness["hard"]["obstruction"]
    assert obstruction["reason"].startswith("a cycle of 6 tasks")
    assert ["(x0,2) (x1,0)"] in obstruction["tasks"]


@pytest.mark.parametrize("family", ["hard", "local", "weighted_fixed"])
def test_a_shown_regularizer_scores_what_was_found(family):
    rows, model = random_class(9, 5, 2, 3), {"n": 3, "distinct": True}
    result = verifier.search(rows, family, **model)
    shown = json.loads(result.to_json())["witness"][family]["learner"]
    scored = verifier.score(rows, shown["psi"], family, lambda_=shown.get("lambda"), **model)
    assert scored.values["error"] == result.values[family]
    learner, tasks = result.learners[family], oracle.leave_one_out(rows, **model)
    assert oracle.score(rows, tasks, family, learner.psi, learner.lambda_) == learner.error


def test_a_checked_certificate_has_its_learners(tmp_path):
    verifier.search("hexagon", "any", n=2, distinct=True, cert=tmp_path / "c.json")
    learner = verifier.check(tmp_path / "c.json").learners["any"]
    assert learner.predict([("x0", "0")], "x1") in ("0", "1")
    for sample, point in ([("x0", "7")], "x1"), ([], "x1"), ([("x0", "0")], "y"):
        with pytest.raises(BadInput):
            learner.predict(sample, point)


def test_ties_count_against_a_regularizer(certified):
    rows, model = [(0, 0), (0, 1), (1, 1)], {"n": 2, "distinct": True}
    assert verifier.score(rows, [1, 0, 1], **model).values == {"error": 1}
    tied = certified(verifier.score(rows, [0, 0, 0], **model))
    assert tied.values == {"error": 2}
    assert tied.witness["worst_task"] == {"points": "(0,0) (1,1)", "target": "1", "mistakes": 2}


def test_a_tie_is_broken_once_for_each_sample():
    assert verifier.score("incidence:q=2", [0] * 21, m=2).values == {"error": Fraction(37, 128)}
    rows = [(0, 0, 0, 0), (1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 0), (0, 0, 0, 1)]
    model = {"m": 1, "pairs": uniform(rows)[:1]}
    assert verifier.score(rows, [0] * 5, **model).values == {"error": Fraction(1, 4)}
    assert verifier.score(rows, [0] * 5, "local", **model).values == {"error": Fraction(3, 4)}


@pytest.mark.parametrize("family", ["hard", "local"])
def test_in_an_average_one_choice_serves_all_pairs(family):
    """The first two points leave the same version space, and each favours another target."""
    rows, half = [(0, 0, 0), (0, 0, 1)], Fraction(1, 2)
    for pairs, error in (
        (uniform(rows), Fraction(1, 9)),
        ([(0, [half, 0, half]), (1, [0, half, half])], Fraction(1, 4)),
    ):
        scored = verifier.score(rows, [0, 0], family, m=1, pairs=pairs, average=True)
        assert scored.values == {"error": error}


def test_the_worst_pair_of_an_average():
    rows = [(0, 0), (0, 1)]
    result = verifier.score(rows, [0, 1], m=1, pairs=uniform(rows), average=True)
    assert result.values == {"error": Fraction(1, 8)}
    assert result.witness["worst_task"] == {
        "pair": 1,
        "target": "1",
        "distribution": "uniform on 0 1",
        "error": Fraction(1, 4),
    }


def test_a_broken_learner_is_a_fault(monkeypatch):
    def inconsistent(family, choices, picks, psi=None):
        return {"by": "choices", "choices": np.zeros_like(picks)}

    monkeypatch.setattr(evidence, "learner", inconsistent)
    with pytest.raises(verifier.Fault, match="training mistakes"):
        verifier.search(SQUARE, "consistent", n=2)


def test_a_time_limit_leaves_a_proved_interval_in_every_row(certified):
    result = certified(verifier.search("cantor:points=8", n=4, distinct=True, timeout=4))
    assert result.verdict == "undecided" and result.values["any"] == 1
    bounds = result.values["weighted_fixed"]
    assert isinstance(bounds, Interval) and 1 <= bounds.lower < bounds.upper <= 4


def test_compiling_changes_no_byte(monkeypatch, tmp_path):
    for setting in ("never", "always"):
        monkeypatch.setenv("VERIFY_COMPILE", setting)
        verifier.search(random_class(7, 4, 2, 5), n=3, cert=tmp_path / setting)
    assert (tmp_path / "never").read_bytes() == (tmp_path / "always").read_bytes()


def test_export(tmp_path, command):
    words = (
        "search",
        "hexagon",
        "--n",
        2,
        "--distinct",
        "--family",
        "weighted",
        "--export",
        tmp_path,
    )
    assert command(*words, "--method", "sat").code == command(*words, "--method", "ilp").code == 0
    proof = sorted(tmp_path.glob("*at-most-1.lrat"))[0]
    assert command("lrat", proof.with_suffix(".cnf"), proof).code == 0
    assert "Minimize" in next(tmp_path.glob("*.lp")).read_text()


def test_the_table_names_the_model_and_the_gaps(command):
    out = " ".join(command("search", "hexagon", "--n", 2, "--distinct").out.split())
    assert "leave-one-out mistakes on the worst task of 2 distinct points" in out
    assert "any = local = proper = consistent < weighted = weighted_fixed = hard" in out


def test_pairs_by_name_from_a_file(tmp_path):
    pairs = [
        {"target": "h00", "distribution": [0.1, 0.9]},
        {"target": 1, "distribution": {"x0": "1/3", "x1": "2/3"}},
    ]
    (tmp_path / "pairs.json").write_text(json.dumps(pairs))
    result = verifier.search("hexagon", "any", m=1, pairs=tmp_path / "pairs.json", average=True)
    assert result.values == {"any": Fraction(9, 200)}


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({}, "one error model"),
        ({"n": 1, "m": 1}, "one error model"),
        ({"n": 0}, "from 1"),
        ({"n": 3, "distinct": True}, "more than the class's 2"),
        ({"n": 2, "average": True}, "not to leave-one-out"),
        ({"m": 1, "distinct": True}, "not to i.i.d."),
        ({"m": 1}, "needs --pairs"),
        ({"m": 1, "pairs": []}, "no pair"),
        ({"m": 1, "pairs": [(0, [0.5, 0.4])]}, "pair 0: the distribution sums to 9/10"),
        ({"m": 1, "pairs": [(0, [2, -1])]}, "negative"),
        ({"m": 1, "pairs": [(0, [1])]}, "1 probabilities for 2 points"),
        ({"m": 1, "pairs": [(4, [1, 0])]}, "no hypothesis 4"),
        ({"m": 1, "pairs": [{"target": 0}]}, "distribution"),
        ({"n": 2, "below": 1}, "exactly one family"),
        ({"n": 2, "family": "soft"}, "one or more of"),
    ],
)
def test_bad_models(given, message):
    with pytest.raises(BadInput, match=message):
        verifier.search(SQUARE, **given)


def test_a_model_past_the_limit_is_refused():
    with pytest.raises(BadInput, match="the limit is"):
        verifier.search("incidence:q=2", n=9, agnostic=True, method="sat")
    tiny = Fraction(1, 10**3000)
    with pytest.raises(BadInput, match="100,000 bits"):
        verifier.search(SQUARE, "hard", m=100, pairs=[(0, [tiny, 1 - tiny])])


@pytest.mark.parametrize(
    ("limit", "family", "model", "size"),
    [
        ("MAX_QUERIES", "any", {"n": 2}, 24),
        ("MAX_EXAMPLES", "any", {"n": 2}, 48),
        ("MAX_DRAWS", "any", {"m": 2}, 16),
        ("MAX_DRAWS", "weighted_fixed", {"m": 2}, 12),
        ("MAX_DRAWS", "hard", {"m": 3}, 12),
        ("MAX_QUERIES", "any", {"m": 2}, 32),
        ("MAX_QUERIES", "hard", {"m": 3}, 24),
    ],
)
def test_the_limits_of_a_model_are_exact(limit, family, model, size, monkeypatch):
    model = model | ({"pairs": uniform(SQUARE)} if "m" in model else {})
    monkeypatch.setattr(kernel_tasks, limit, size)
    assert verifier.search(SQUARE, family, **model).verdict == "solved"
    monkeypatch.setattr(kernel_tasks, limit, size - 1)
    with pytest.raises(BadInput, match="the limit is"):  # `auto` would go on with a few tasks
        verifier.search(SQUARE, family, method="sat", **model)


def test_a_refusal_names_only_the_families_that_fit(monkeypatch):
    monkeypatch.setattr(questions, "MAX_MISTAKES", 15)
    with pytest.raises(BadInput, match=r"hard: .* It does fit any: "):
        verifier.search(SQUARE, n=2, method="sat")


def test_gaps_between_intervals():
    found = {"any": Answer(1, 1), "local": Answer(1, 2), "hard": Answer(2, 3), "proper": Answer(0)}
    assert list(gaps(found)) == ["Gap: any is better than hard."]
    equal = dict.fromkeys(["any", "hard"], Answer(1, 1))
    assert list(gaps(equal)) == ["No gap between families."]


@pytest.mark.parametrize("average", [False, True])
def test_repeated_columns_with_equal_and_unequal_chances(average):
    """Examples that the same hypotheses fit may stand in for each other only in some models."""
    rows, third, sixth = [(0, 0, 0), (0, 0, 1), (1, 1, 1)], Fraction(1, 3), Fraction(1, 6)
    for last in ([third] * 3, [sixth, 3 * sixth, third], [0, 2 * third, third]):
        pairs = [(0, [third] * 3), (2, [third] * 3), (1, last)]
        tasks = oracle.iid(rows, pairs, 2, average)
        for family in FAMILIES:
            found = verifier.search(rows, family, m=2, pairs=pairs, average=average).values
            assert found == {family: oracle.least_error(rows, tasks, family)}


@pytest.mark.parametrize(
    ("psi", "given", "message"),
    [
        ([0, 1, 2], {}, "3 numbers"),
        ([[0, 1, 2, 3]] * 2, {}, "needs the family local"),
        ([[0, 1, 2, 3]] * 3, {"family": "local"}, "3 lists"),
        ([0, 1, 2, 3], {"lambda_": 1}, "not to hard"),
        ([0, 1, 2, 3], {"family": "weighted", "lambda_": -1}, "at least 0"),
        ([0, 1, 2, 3], {"family": "any"}, "one of"),
    ],
)
def test_bad_regularizers(psi, given, message):
    with pytest.raises(BadInput, match=message):
        verifier.score(SQUARE, psi, n=2, **given)
