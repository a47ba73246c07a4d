"""`hunt --class` leaves out the terms that cannot change a verdict."""

import json
import random
import time
from itertools import product

import pytest

import verifier
from verifier import BadInput, Interval, provers
from verifier.learners import questions
from verifier.learners.least_error import LeastError
from verifier.provers.learners import least_error  # noqa: F401 (it registers the true provers)
from verifier.surveys import survey

SQUARE = [(0, 0), (0, 1), (1, 0), (1, 1)]


def endless(rows=None, job=None):
    time.sleep(600)


def hunted(tmp_path, conjecture, class_=SQUARE, **options):
    result = verifier.hunt(conjecture, class_=class_, cert=tmp_path / "c.json", **options)
    checked = verifier.check(tmp_path / "c.json", define=options.get("define"))
    assert checked.verdict == result.verdict
    return result


@pytest.mark.parametrize(
    ("conjecture", "verdict"),
    [
        ("vc == 2 or hard <= 1", "holds"),
        ("vc == 1 and hard <= 1", "refuted"),
        ("points == 2 or hard <= 1", "holds"),
        ("(vc == 2 or hard <= 1) and ds == 1", "refuted"),
        ("implies(vc == 1, hard <= 1)", "holds"),
    ],
)
def test_a_side_that_decides_spares_the_other(conjecture, verdict, tmp_path, monkeypatch):
    monkeypatch.setattr(survey, "_GLANCE", 0.01)
    monkeypatch.setitem(provers.PROVERS, (LeastError, "auto"), endless)
    result = hunted(tmp_path, conjecture, n=2)
    assert (result.verdict, result.run.stopped) == (verdict, None)
    assert result.values["hard"].upper is None


@pytest.mark.parametrize("conjecture", ["vc == 1 and hard < any", "any == 2 and hard < vc"])
def test_a_counterexample_still_has_its_quick_values(conjecture, tmp_path, monkeypatch):
    monkeypatch.setattr(survey, "_GLANCE", 60)
    values = hunted(tmp_path, conjecture, n=2).values
    assert (values["vc"], values["any"], values["hard"]) == (2, 1, 2)


def test_a_glance_that_is_cut_off_is_not_taken_for_a_later_one(tmp_path, monkeypatch):
    true = questions.fitting

    def stalls(table, model, families):
        return endless() if model.n == 3 else true(table, model, families)

    monkeypatch.setattr(survey, "_GLANCE", 1)
    monkeypatch.setattr(questions, "fitting", stalls)
    assert hunted(tmp_path, "points == 2 or any(n=3) < any(n=2)").verdict == "holds"


def test_a_class_that_is_not_shown_gets_no_glance(tmp_path, monkeypatch):
    monkeypatch.setattr(survey, "_GLANCE", 600)
    given = {"where": "points > 0 or endless == 1", "define": {"endless": endless}}
    result = hunted(tmp_path, "points < 9 or endless == 1", "cube:points=1..3", **given)
    assert (result.verdict, result.values["classes"]) == ("holds", 3)


def test_a_later_term_ends_one_that_was_cut_off(tmp_path, monkeypatch):
    monkeypatch.setattr(survey, "_GLANCE", 0.01)
    result = hunted(tmp_path, "endless == 1 or vc == 2", define={"endless": endless}, timeout=10)
    assert (result.verdict, result.run.stopped) == ("holds", None)
    assert result.values["endless"] == Interval()


def test_one_family_spares_another_of_its_model(tmp_path, monkeypatch):
    true = provers.PROVERS[LeastError, "auto"]

    def only_any(question, job):
        return true(question, job) if question.name == "any" else endless()

    monkeypatch.setattr(survey, "_GLANCE", 0.01)
    monkeypatch.setitem(provers.PROVERS, (LeastError, "auto"), only_any)
    assert hunted(tmp_path, "weighted <= 1 or any == 1", n=2).verdict == "holds"


def test_a_limit_counts_only_for_a_term_that_is_needed(tmp_path):
    result = hunted(tmp_path, "any(m=30) < 1 or hard(n=2) == 2")
    assert result.verdict == "holds" and "the limit is" in result.run.notes[-1]
    with pytest.raises(BadInput, match="the limit is"):
        verifier.hunt("any(m=30) < 1 or hard(n=2) == 1", class_=SQUARE)


def test_a_certificate_that_measured_every_term_is_checked_on_them_all(tmp_path):
    define, path = {"width": lambda rows: len(rows[0])}, tmp_path / "c.json"
    verifier.hunt("points == 2 or width == 2", class_=SQUARE, define=define, cert=path)
    stored = json.loads(path.read_text())
    del stored["recomputed"]
    stored["values"]["width"] = 2
    path.write_text(json.dumps(stored))
    assert verifier.check(path, define=define).values["width"] == 2


@pytest.mark.parametrize("seed", range(40))
def test_the_verdict_is_that_of_all_the_values(seed, tmp_path):
    rng, terms = random.Random(seed), ["ds", "star", "any", "hard", "proper"]
    rows = rng.sample(list(product(range(2), repeat=3)), rng.randint(2, 6))
    (values,) = verifier.table(rows, terms, n=2).values["rows"]

    def condition(depth):
        if not depth:
            return f"{rng.choice(terms)} {rng.choice(['<', '=='])} {rng.choice([*terms, 1, 2])}"
        joint = rng.choice(["and", "or", "and not"])
        return f"({condition(depth - 1)} {joint} {condition(depth - 1)})"

    text = condition(2)
    assert hunted(tmp_path, text, rows, n=2).verdict == ("refuted", "holds")[eval(text, values)]
