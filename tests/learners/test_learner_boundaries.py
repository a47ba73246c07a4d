"""Cases that lie exactly on a comparison in the learners' code."""

from fractions import Fraction
from hashlib import sha256

import pytest
from agreement.predictions import question
from pysat.solvers import Solver

from verifier.classes.table import Table
from verifier.kernel.cnf import Cnf
from verifier.learners import sums
from verifier.learners.distributions import AllDistributions, WorstCase
from verifier.learners.failures import with_all_words
from verifier.learners.families import HARD
from verifier.learners.models import Model
from verifier.learners.predictions import Predictions


def test_any_may_output_every_word_on_the_support():
    table = Table.of([(0, 0, 0), (1, 1, 1)])
    assert with_all_words(table, {0, 1}).cells[2:].tolist() == [[0, 1, 0], [1, 0, 0], [1, 1, 0]]


def test_under_one_distribution_a_loss_of_just_epsilon_is_no_failure():
    model = Model(m=0, pairs="all", epsilon=Fraction(1, 3))
    asked = AllDistributions(Table.of([(0, 0), (1, 0)]), model, HARD)
    risk = WorstCase(asked.learner([{"share": 1, "psi": [[0, 1]]}]), model.epsilon).risk(1)
    assert (risk.at([1000, 2000]), risk.at([1001, 2000])) == (0, 1)


@pytest.mark.parametrize("family", ["weighted", "hard"])
def test_a_sample_that_settles_the_target_costs_nothing(family):
    asked = question([(0, 0), (1, 1)], family, n=2, distinct=True)
    clauses = Predictions(asked.tasks, asked.family, 0).cnf.clauses
    with Solver(name="minisat22", bootstrap_with=clauses) as solver:
        assert solver.solve()


def test_saved_proofs_keep_their_clauses_at_each_threshold():
    """A sum changes its encoding above 6 terms and above 10, and has none if it cannot pass."""
    formulas = []
    for terms, spare in ((10, 5000), (11, 5000), (3, 0)):
        cnf = Cnf("sum")
        weights = {cnf.var(i): 2000 + i % 2 for i in range(terms)}
        sums.at_most(cnf, weights, sum(weights.values()) - spare)
        formulas.append(cnf.clauses)
    for family, n in (("hard", 6), ("hard", 7), ("weighted", 2), ("weighted_fixed", 2)):
        rows = [(0,) * 7, (0,) * 6 + (1,), (1,) * 7, (1, 2) + (0,) * 5]
        asked = question(rows, family, n=n, distinct=True)
        formulas.append(Predictions(asked.tasks, asked.family, 1).cnf.clauses)
    assert sha256(repr(formulas).encode()).hexdigest()[:16] == "e1545fc2ae0bd6fc"
