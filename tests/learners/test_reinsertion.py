"""The local search for a `local` rule, against the checker's score and the exact least error."""

import random

import pytest

import verifier
from verifier.classes.table import Table
from verifier.learners.families import FAMILIES, LOCAL
from verifier.learners.game import Game
from verifier.learners.learner import score_regularizer
from verifier.learners.models import Model
from verifier.provers.learners.least_error import reinsertion
from verifier.provers.learners.least_error.reinsertion import Reinsertion


def drawn(seed):
    """A class, and a model with distinct points, repeated points or chosen tasks."""
    rng = random.Random(seed)
    labels = rng.choice([2, 3])
    rows = sorted({tuple(rng.randrange(labels) for _ in range(4)) for _ in range(10)})
    model = Model(n=rng.choice([2, 3]), distinct=seed % 3 == 0)
    if seed % 3 == 2:
        tasks = [(rng.randrange(len(rows)), tuple(sorted(rng.sample(range(4), 3)))) for _ in rows]
        model = Model(n=3, chosen=tuple(tasks))
    return rows, model, model.tasks(Table.of(rows), model.detail(LOCAL))


def learners(tasks, work=30_000):
    search = Reinsertion(Game(tasks, LOCAL), 0)
    return [search.psi.reshape(4, -1).tolist() for _ in search.improve(3, 0, work)]


@pytest.mark.parametrize("seed", range(18))
def test_each_learner_is_better_than_the_last_and_the_last_is_best(seed):
    rows, model, tasks = drawn(seed)
    errors = [score_regularizer(tasks, LOCAL, psi, []).error for psi in learners(tasks)]
    assert errors == sorted(set(errors), reverse=True)
    if model.chosen is None:
        least = verifier.search(rows, "local", n=model.n, distinct=model.distinct)
        assert errors[-1] == least.values["local"]
    assert errors


def test_compiled_and_interpreted_runs_agree(monkeypatch):
    _, _, tasks = drawn(0)
    runs = []
    for setting in ("never", "always"):
        monkeypatch.setenv("VERIFY_COMPILE", setting)
        runs.append(learners(tasks))
    assert runs[0] == runs[1]


def test_loads_stay_right_when_orders_are_shuffled(monkeypatch):
    monkeypatch.setenv("VERIFY_COMPILE", "never")
    monkeypatch.setattr(reinsertion, "_PATIENCE", 0)
    _, _, tasks = drawn(3)
    search = Reinsertion(Game(tasks, LOCAL), 0)
    assert not list(search.improve(0, 0, 10_000))
    orders = search._orders
    scored = score_regularizer(tasks, LOCAL, orders.place.reshape(4, -1).tolist(), [])
    assert orders.load[:-1].tolist() == scored.costs.tolist()


def test_it_suits_only_local_orders_in_leave_one_out():
    rows, _, tasks = drawn(0)
    suited = [name for name, family in FAMILIES.items() if Reinsertion.suits(tasks, family)]
    assert suited == ["local"]
    model = Model(m=1, pairs="uniform")
    assert not Reinsertion.suits(model.tasks(Table.of(rows), model.detail(LOCAL)), LOCAL)
