"""Theorem A.4, and the polynomials that give it for all real values."""

from fractions import Fraction
from math import prod
from operator import add, mul, sub, truediv
from random import Random

import pytest

import verifier
from verifier import BadInput
from verifier.paper import constructions
from verifier.paper.appendix_a import weighted
from verifier.paper.polynomials import known, unknowns


@pytest.mark.parametrize(
    ("claim", "params", "values"),
    [
        ("thmA-weighted", {}, {"max_loss": Fraction(1, 2), "max_psi": 1}),
        ("thmA-weighted", {"points": 3, "labels": 2}, {"classes": 21}),
        ("thmA-learning", {}, {"eta": Fraction(1, 4), "graph": 3, "loss": Fraction(1, 2)}),
        ("thmA-learning", {"class_": ["0", "1"], "r": 1, "lambda_": "1/8"}, {"eta": 0}),
    ],
)
def test_values(claim, params, values, certified):
    result = certified(verifier.verify(claim, **params))
    assert result.verdict == "holds"
    assert values.items() <= result.values.items()
    assert "reaches 1" not in str(result)


def test_private_labels_leave_no_comparator_outside_the_sublevel():
    result = verifier.verify("thmA-learning", class_="cantor:points=4", m=4)
    assert result.values["eta"] == 1
    assert "reaches 1" in str(result).splitlines()[0]


def evaluate(polynomial, at):
    return sum(
        coefficient * prod(at[name] ** exponent for name, exponent in monomial)
        for monomial, coefficient in polynomial.terms.items()
    )


@pytest.mark.parametrize("seed", range(10))
def test_polynomials_agree_with_numbers(seed):
    random = Random(seed)
    at = {name: Fraction(random.randint(1, 10**9), 7) for name in "xyz"}
    pool = [*zip(unknowns(*at), at.values(), strict=True), (known(3), Fraction(3))]
    for _ in range(8):
        operation = random.choice([add, sub, mul, truediv])
        p, a = random.choice(pool)
        q, b = random.choice(pool[:4] if operation is truediv else pool)
        pool.append((operation(p, q), operation(a, b)))
    assert all(evaluate(p, at) == value for p, value in pool)
    assert all((p == q) == (a == b) for p, a in pool for q, b in pool)


@pytest.mark.parametrize(
    ("claim", "name", "broken", "false"),
    [
        ("thmA-weighted", "objective", lambda loss, psi, _: loss, {"sublevel", "grid-sublevel"}),
        ("thmA-weighted", "objective", lambda loss, psi, _: psi, {"loss", "grid-loss"}),
        ("thmA-weighted", "loss_bound", lambda _, eta, r: eta, {"loss", "grid-loss"}),
        ("thmA-weighted", "sublevel_bound", lambda _, eta, r: r, {"sublevel", "grid-sublevel"}),
        ("thmA-learning", "objective", lambda loss, psi, _: loss, {"confined"}),
        ("thmA-learning", "objective", lambda loss, psi, _: psi, {"confined"}),
    ],
)
def test_a_broken_learner_or_bound_is_refuted(claim, name, broken, false, monkeypatch):
    monkeypatch.setattr(weighted, name, broken)
    statements = verifier.verify(claim, m=8, jobs=1).run.statements
    assert false <= {one.id for one in statements if one.truth is False}


def test_nothing_is_proved_without_the_class(monkeypatch):
    monkeypatch.setattr(constructions, "build", lambda _: 1 // 0)
    with pytest.raises(ZeroDivisionError):
        verifier.verify("thmA-learning", jobs=1)


@pytest.mark.parametrize(
    ("claim", "params", "cause"),
    [
        ("thmA-weighted", {"class_": "incidence:q=2", "m": 4}, "in memory"),
        ("thmA-weighted", {"m": 15, "grid": 20}, "lower m or grid"),
        ("thmA-weighted", {"class_": "hexagon", "points": 2}, "not both"),
        ("thmA-weighted", {"points": 1, "labels": 2, "hypotheses": 3}, "hypotheses"),
        ("thmA-weighted", {"lambda_": 0}, "positive"),
        ("thmA-learning", {"m": 2000}, "lower m"),
        ("thmA-learning", {"class_": ["0", "1"], "regularizer": [1, 2]}, "no comparator"),
        ("thmA-learning", {"class_": ["0", "1"], "regularizer": [-1, 2]}, "negative"),
    ],
)
def test_bad_input_names_its_cause(claim, params, cause):
    with pytest.raises(BadInput, match=cause):
        verifier.verify(claim, **params)
