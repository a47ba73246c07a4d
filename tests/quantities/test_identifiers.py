"""Forged evidence for least identifiers and for a claim's own formula."""

import numpy as np
import pytest

from verifier import Invalid
from verifier.kernel.cnf import Cnf
from verifier.kernel.formulas import Satisfiable
from verifier.provers import Job
from verifier.provers.kernel import sat
from verifier.quantities.identifiers import LeastIdentifier

# Counting allows two points, and three are needed.
SINGLETONS = LeastIdentifier(np.eye(4, dtype=np.int64))
PAIRS = np.column_stack(np.triu_indices(4, 1))


def refutation():
    return sat.solve(SINGLETONS.formula(2, PAIRS), Job()).proof


def test_honest_evidence_on_both_sides_of_the_boundary():
    assert SINGLETONS.check({"by": "points", "points": [0, 1, 3]}).upper == 3
    assert SINGLETONS.check({"by": "counting", "size": 1}).lower == 2
    evidence = {"by": "pairs", "size": 2, "pairs": PAIRS, "proof": refutation()}
    assert SINGLETONS.check(evidence).lower == 3
    assert sat.solve(SINGLETONS.formula(3, PAIRS), Job()).model


@pytest.mark.parametrize(
    "evidence",
    [
        {"by": "points", "points": []},
        {"by": "points", "points": [0, 1]},
        {"by": "points", "points": [0, 1, 1]},
        {"by": "points", "points": [0, 1, -1]},
        {"by": "points", "points": [0, 1, 2, 2]},
        {"by": "counting", "size": 2},
        {"by": "counting", "size": -3},
        {"by": "pairs", "size": 3},
        {"by": "pairs", "size": -1},
        {"by": "pairs", "pairs": []},
        {"by": "pairs", "pairs": PAIRS[:3]},
        {"by": "pairs", "proof": b""},
        {"by": "pairs", "size": 4, "pairs": [[0, 0]], "proof": b"2 0 1 0\n"},
        {"by": "pairs", "size": 4, "pairs": [[3, -1]], "proof": b"2 0 1 0\n"},
    ],
)
def test_forged_identifiers(evidence, both_ways):
    honest = {"size": 2, "pairs": PAIRS, "proof": refutation()} if evidence["by"] == "pairs" else {}
    with pytest.raises(Invalid):
        SINGLETONS.check(honest | evidence)


def test_a_huge_formula_is_refused_before_it_is_built():
    wide = LeastIdentifier(np.eye(2, 1_000_000, dtype=np.int64))
    with pytest.raises(Invalid, match="too large"):
        wide.check({"by": "pairs", "size": 1, "pairs": [[0, 1]] * 30, "proof": b""})


def test_forged_models_and_refutations(both_ways):
    cnf = Cnf("exactly-one")
    a, b = cnf.var("a"), cnf.var("b")
    cnf.add(a, b)
    cnf.add(-a, -b)
    question = Satisfiable(cnf)
    assert question.check({"by": "model", "true": [b]}).lower_witness == [("b",)]
    for true in ([], [a, b], [-a], [a, 3]):
        with pytest.raises(Invalid):
            question.check({"by": "model", "true": true})
    with pytest.raises(Invalid):
        question.check({"by": "refutation", "proof": b"3 0 1 2 0\n"})
