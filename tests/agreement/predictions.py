"""The formula of predictions on both sides of the oracle's value, with cubes and symmetries."""

import random
from fractions import Fraction
from itertools import product

import numpy as np
from oracle import search as oracle

from verifier.classes.table import Table
from verifier.kernel.errors import Invalid
from verifier.learners.families import FAMILIES, REGULARIZED
from verifier.learners.least_error import LeastError
from verifier.learners.models import Model
from verifier.learners.predictions import Beginnings, Predictions
from verifier.learners.symmetric import symmetry
from verifier.provers import Job
from verifier.provers.kernel import conquer
from verifier.provers.kernel.splitting import Splitter
from verifier.provers.learners.least_error import evidence, symmetric


def draw(rng, hypotheses):
    """A class and a model, which mostly have symmetries, and the oracle's tasks."""
    width = rng.randint(2, 3)
    rows = rng.sample([*product(range(rng.randint(2, 3)), repeat=width)], hypotheses)
    if rng.random() < 0.6:
        model = {"n": rng.randint(1, width), "distinct": rng.random() < 0.6}
        return rows, model, oracle.leave_one_out(rows, **model)
    shares = [rng.choice([1, 1, 2]) for _ in range(width)]
    chances = tuple(Fraction(share, sum(shares)) for share in shares)
    targets = rng.sample(range(len(rows)), rng.choice([2, len(rows), len(rows)]))
    pairs = tuple((h, chances) for h in targets)
    model = {"m": rng.randint(0, 4 - width), "pairs": pairs, "average": rng.random() < 0.3}
    return rows, model, oracle.iid(rows, **model)


def question(rows, family, **model):
    model, family = Model(**model), FAMILIES[family]
    return LeastError(model.tasks(Table.of(rows), model.detail(family)), family)


def decide(asked, cap, rng):
    """Evidence for one side of the cap, which uses every symmetry that is found."""
    tasks, family = asked.tasks, asked.family
    predictions = Predictions(tasks, family, cap)
    generators, fields = symmetric.generators(tasks, family), {}
    if family.per_point:
        group = symmetric.products(generators, 50)
        leading = np.array(rng.sample(range(len(tasks.task)), min(8, len(tasks.task))))
        predictions.prefer_greatest([symmetry(tasks, family, g).queries for g in group], leading)
        splitter, fields = Splitter(predictions.cnf), {"symmetries": group, "leading": leading}
    else:
        splitter = Splitter(predictions.cnf, Beginnings(predictions), generators)
    *_, outcome = conquer.search(splitter, Job(), rng.choice([1, 100]), whole_first=False)
    if outcome.model is not None:
        return evidence.predicted(predictions, outcome.model)
    return {"by": "predictions", "bound": cap + 1, "proof": outcome.proof, **fields}


def trial(seed: int) -> None:
    rng = random.Random(seed)
    family = REGULARIZED[seed % len(REGULARIZED)]
    rows, model, tasks = draw(rng, 3 if FAMILIES[family].shifted else 4)
    least, asked = oracle.least_error(rows, tasks, family), question(rows, family, **model)
    cost = int(least / asked.tasks.unit)
    assert asked.check(decide(asked, cost, rng)).upper == least, (rows, model, family)
    if cost:
        refutation = decide(asked, cost - 1, rng)
        assert asked.check(refutation).lower == least, (rows, model, family)
        try:
            asked.check(refutation | {"bound": cost + 1})
        except Invalid:
            return
        raise AssertionError(f"a refutation proves too much: {rows, model, family}")
