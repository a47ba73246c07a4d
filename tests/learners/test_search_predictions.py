"""The rule `predictions` with its symmetries, on true evidence and on forgeries, and the race."""

import random
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from agreement.predictions import decide, draw, question
from baseline import random_class
from oracle import search as oracle

import verifier
from verifier import Invalid
from verifier.classes.constructions import build
from verifier.learners.families import FAMILIES, REGULARIZED
from verifier.learners.game import Game
from verifier.learners.models import Model
from verifier.learners.predictions import Beginnings, Predictions
from verifier.learners.symmetric import symmetry
from verifier.provers import Job
from verifier.provers.efforts import ROUNDS, Effort
from verifier.provers.kernel import sat
from verifier.provers.learners.least_error import (
    model_or_refutation,
    symmetric,
    task_weights,
    without_formulas,
)

SQUARE = [(0, 0), (0, 1), (1, 0), (1, 1)]
GAP = [tuple(map(int, word)) for word in ("0000", "0011", "0101", "1010", "1100")]
PAIR = {"n": 2, "distinct": True}
HALVES = (Fraction(1, 2), Fraction(1, 2))


def refutation(rows, family):
    asked = question(rows, family, **PAIR)
    evidence = decide(asked, 1, random.Random(0))
    assert asked.check(evidence).lower == 2
    return asked, evidence


def test_a_refutation_fits_only_its_own_question(both_ways):
    asked, evidence = refutation(SQUARE, "hard")
    assert evidence["proof"]["generators"]
    for other in ("consistent", "local"):
        with pytest.raises(Invalid):
            question(SQUARE, other, **PAIR).check(evidence)
    with pytest.raises(Invalid):
        question(SQUARE[:3], "hard", **PAIR).check(evidence)
    for change in ({"generators": [], "words": []}, {"parts": []}):
        with pytest.raises(Invalid, match="cover"):
            asked.check(evidence | {"proof": evidence["proof"] | change})
    with pytest.raises(Invalid):
        asked.check(evidence | {"proof": b""})


def test_beginnings_and_broken_symmetries_are_not_combined():
    asked, evidence = refutation(SQUARE, "hard")
    with pytest.raises(Invalid, match="only a local family"):
        asked.check(evidence | {"symmetries": evidence["proof"]["generators"]})
    asked, evidence = refutation(GAP, "local")
    assert evidence["symmetries"]
    with pytest.raises(Invalid, match="takes no symmetries"):
        asked.check(evidence | {"proof": evidence["proof"] | {"generators": [{}]}})


@pytest.mark.parametrize("part", ["hypotheses", "points", "samples", "tasks"])
def test_every_part_of_a_symmetry_is_tested(part):
    asked, evidence = refutation(GAP, "local")
    forged = dict(evidence["symmetries"][0])
    forged[part] = np.roll(forged[part], 1)
    with pytest.raises(Invalid, match="symmetry"):
        asked.check(evidence | {"symmetries": [forged]})


def test_a_symmetry_of_the_class_must_keep_the_weights():
    rows, third = [(0, 0), (1, 1)], Fraction(1, 3)
    even = question(rows, "weighted", m=1, pairs=((0, HALVES), (1, HALVES)))
    uneven = question(rows, "weighted", m=1, pairs=((0, HALVES), (1, (third, 2 * third))))
    (swap,) = symmetric.generators(even.tasks, even.family)
    with pytest.raises(Invalid, match="does not keep the tasks"):
        symmetry(uneven.tasks, uneven.family, swap)
    assert symmetric.generators(uneven.tasks, uneven.family) == []


@pytest.mark.parametrize("family", REGULARIZED)
def test_the_group_of_the_square_carries_over_to_each_model(family):
    pairs = tuple((h, HALVES) for h in range(4))
    for model in (PAIR, {"n": 3}, {"m": 2, "pairs": pairs}):
        asked = question(SQUARE, family, **model)
        generators = symmetric.generators(asked.tasks, asked.family)
        assert len(symmetric.products(generators, 100)) == 7


def test_samples_with_the_same_mistakes_are_told_apart():
    table, family = build("tournament:vertices=4"), FAMILIES["local_soft"]
    tasks = Model(m=2, average=True).tasks(table, family.detail(True))
    assert len(symmetric.products(symmetric.generators(tasks, family), 100)) == 23


@pytest.mark.parametrize("seed", range(40))
def test_every_regularizer_meets_the_formula_at_its_own_cost(seed):
    """Best learners rarely leave the version space, so a random ψ fixes the comparisons."""
    rng, family = random.Random(seed), FAMILIES[REGULARIZED[seed % len(REGULARIZED)]]
    rows = rng.sample([*product(range(3), repeat=3)], 6)
    tasks, asked = (
        oracle.leave_one_out(rows, 3, True),
        question(rows, family.name, n=3, distinct=True),
    )
    psi = []
    for _ in range(3 if family.per_point else 1):
        values = [rng.randrange(3) + Fraction(rank, 6) for rank in rng.sample(range(6), 6)]
        psi.append([value - min(values) for value in values])
    cost = oracle.score(
        rows, tasks, family.name, psi if family.per_point else psi[0], Fraction(1, 2)
    )
    for cap in (cost, cost - 1) if cost and family.with_one_lambda is family else (cost,):
        predictions = Predictions(asked.tasks, family, cap)
        for (kind, *about), variable in predictions.cnf.variables.items():
            if kind == "before":
                x, a, b, c = about
                predictions.cnf.add(variable if psi[x][a] < psi[x][b] + c else -variable)
        if not family.per_point:
            order = sorted(range(6), key=psi[0].__getitem__)
            predictions.cnf.clauses += [[x] for x in Beginnings(predictions).literals(order[:3])]
        assert (sat.solve(predictions.cnf, Job()).model is not None) == (cap == cost)


@pytest.fixture
def only_the_race(monkeypatch):
    """No local search, and no other way to a bound than counting and the race's solvers."""
    monkeypatch.setattr(without_formulas.LocalSearch, "improve", lambda self, work: iter(()))
    monkeypatch.setattr(without_formulas, "weights", lambda search: iter(()))
    for budget, amount in {"clauses": 0, "cube_conflicts": 1, "shifted_cube_conflicts": 1}.items():
        monkeypatch.setattr(vars(Effort)[budget], "amounts", [amount] * ROUNDS)
    monkeypatch.setattr(model_or_refutation, "_SLICE", 1)


@pytest.mark.parametrize("seed", range(20))
def test_the_race_agrees_with_the_oracle(seed, only_the_race, certified):
    family = REGULARIZED[seed % len(REGULARIZED)]
    rows, _, _ = draw(random.Random(seed), 3 if FAMILIES[family].shifted else 4)
    expected = oracle.least_error(rows, oracle.leave_one_out(rows, 2, False), family)
    assert certified(verifier.search(rows, family, n=2, jobs=1)).values == {family: expected}


@pytest.mark.parametrize(
    ("rows", "family"),
    [(GAP, "local"), ("cube:points=4", "weighted"), (random_class(9, 5, 2, 3), "weighted_fixed")],
)
def test_the_race_agrees_with_the_other_formula(rows, family, request, certified):
    model = {"n": 2 if rows is GAP else 3, "distinct": True, "jobs": 1}
    expected = verifier.search(rows, family, method="sat", **model).values
    request.getfixturevalue("only_the_race")
    assert certified(verifier.search(rows, family, **model)).values == expected


@pytest.mark.parametrize("name", ["cantor:points=6", "cube:points=4", "paley:q=7"])
def test_a_folded_linear_program_proves_as_much(name, monkeypatch):
    asked = question(build(name).cells, "consistent", n=3, distinct=True)
    choices, sizes = Game(asked.tasks, asked.family), range(10**6)
    whole = task_weights.best_weights(choices, 3, sizes)
    monkeypatch.setattr(task_weights, "_FOLDED", 0)
    folded = task_weights.best_weights(choices, 3, range(100))
    assert asked.check(folded).lower == asked.check(whole).lower > 0
