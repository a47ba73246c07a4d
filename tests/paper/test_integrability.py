"""The claims of Section 5.3."""

from itertools import permutations, product
from math import factorial

import numpy as np
import pytest
from oracle import preferences as oracle

import verifier
from verifier import BadInput
from verifier.paper.section5 import integrability

EQUIVALENCES = ["thm5-acyclicity", "prop5-menus"]


@pytest.mark.parametrize("claim", EQUIVALENCES)
@pytest.mark.parametrize("words", ["0", "0 1 2", "00 01 10", "00 01 10 11", "000 011 101 120"])
def test_counts_agree_with_the_oracle(certified, claim, words):
    result = certified(verifier.verify(claim, class_=words.split()))
    learners, representable = oracle.count_learners(words.split())
    assert result.verdict == "holds"
    assert list(result.values.values()) == [1, learners, representable, representable]


@pytest.mark.parametrize("claim", EQUIVALENCES)
def test_a_census(certified, claim):
    result = certified(verifier.verify(claim, points=2, labels=2))
    assert (result.verdict, result.values["classes"]) == ("holds", 5)


def test_choice_functions_are_as_many_as_orders():
    assert all(len(integrability.choice_functions(n)) == factorial(n) for n in range(1, 6))


@pytest.mark.parametrize("claim", EQUIVALENCES)
def test_a_regularizer_with_ties_breaks_them(monkeypatch, claim):
    monkeypatch.setattr(integrability, "injectively_represented", integrability.represented)
    assert verifier.verify(claim, points=2, hypotheses=3).verdict == "refuted"


def test_as_printed(certified):
    result = certified(verifier.verify("prop5-menus-as-printed"))
    assert (result.verdict, result.values["representable"]) == ("refuted", 12)
    shown = {"table": list(result.witness["table"].values()), "choices": result.witness["learner"]}
    assert "cycle" in verifier.represent(shown).values
    assert verifier.verify("prop5-menus-as-printed", class_=["0", "1"]).verdict == "holds"


@pytest.mark.parametrize(("vertices", "weights"), [(2, 3), (3, 0), (3, 1)])
def test_potentials_on_the_grid_agree_with_the_oracle(vertices, weights):
    arcs = list(permutations(range(vertices), 2))
    graphs = list(product(range(2 * weights + 2), repeat=len(arcs)))
    edges = ([(u, v, d - weights) for (u, v), d in zip(arcs, g, strict=True)] for g in graphs)
    expected = [oracle.feasible([(v, u, "<", w) for u, v, w in e if w <= weights]) for e in edges]
    assert integrability.has_potential(vertices, weights, np.array(graphs)).tolist() == expected


def test_cycles_count_unlabelled_digraphs(certified):
    """OEIS A000273 and, for the acyclic ones, A003087."""
    result = certified(verifier.verify("thm5-cycles", vertices=4, weights=0))
    assert result.verdict == "holds"
    assert (result.values["graphs"], result.values["with_potential"]) == (218, 31)


@pytest.mark.parametrize(("side", "false"), [("cycles_positive", 1), ("has_potential", 3)])
def test_a_broken_side_refutes(monkeypatch, side, false):
    monkeypatch.setattr(integrability, side, lambda n, w, graphs: np.ones(len(graphs), bool))
    result = verifier.verify("thm5-cycles", vertices=2)
    assert [truth for _, truth in result.statements].count(False) == false


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("thm5-cycles", {"vertices": 5, "weights": 1}),
        ("thm5-acyclicity", {"class_": "cantor:points=6"}),
        ("thm5-acyclicity", {"class_": "hexagon", "points": 2}),
        ("prop5-menus", {"points": 3, "labels": 3}),
    ],
)
def test_out_of_range(claim, given):
    with pytest.raises(BadInput):
        verifier.verify(claim, **given)
