"""The claims of Section 5.3."""

from fractions import Fraction
from itertools import permutations, product
from math import factorial
from random import Random

import numpy as np
import pytest
from oracle import preferences as oracle

import verifier
from verifier import BadInput
from verifier.paper.section5 import cycles, integrability, weighted_graph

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


@pytest.mark.parametrize(
    ("claim", "side"), [("thm5-acyclicity", "acyclic"), ("prop5-menus", "extendable")]
)
def test_a_condition_that_overlooks_the_empty_sample_is_refuted(monkeypatch, claim, side):
    right = getattr(integrability, side)

    def broken(hypotheses, spaces):
        return np.tile(right(hypotheses, spaces[1:]), hypotheses)

    monkeypatch.setattr(integrability, side, broken)
    assert verifier.verify(claim, class_=["00", "01", "10"], jobs=1).verdict == "refuted"


def test_as_printed(certified):
    result = certified(verifier.verify("prop5-menus-as-printed"))
    assert (result.verdict, result.values["representable"]) == ("refuted", 8)
    assert all(choice["sample"] for choice in result.witness["learner"])
    learner = result.witness["learner"]
    assert [choice["output"] for choice in learner] == ["h1", "h2", "h0"]
    shown = {"table": "singletons:points=3", "choices": learner}
    assert "cycle" in verifier.represent(shown).values
    corner = {"class_": ["00", "01", "10"]}  # its only cycles use the empty sample
    assert verifier.verify("prop5-menus-as-printed", **corner).verdict == "holds"
    assert verifier.verify("prop5-menus-as-printed", **corner, empty=True).verdict == "refuted"


@pytest.mark.parametrize(("vertices", "weights"), [(2, 3), (3, 0), (3, 1)])
def test_potentials_on_the_grid_agree_with_the_oracle(vertices, weights):
    arcs = list(permutations(range(vertices), 2))
    graphs = list(product(range(2 * weights + 2), repeat=len(arcs)))
    edges = ([(u, v, d - weights) for (u, v), d in zip(arcs, g, strict=True)] for g in graphs)
    expected = [oracle.feasible([(v, u, "<", w) for u, v, w in e if w <= weights]) for e in edges]
    assert cycles.has_potential(vertices, weights, np.array(graphs)).tolist() == expected


def test_cycles_count_unlabelled_digraphs(certified):
    """OEIS A000273 and, for the acyclic ones, A003087."""
    result = certified(verifier.verify("thm5-cycles", vertices=4, weights=0))
    assert result.verdict == "holds"
    assert (result.values["graphs"], result.values["with_potential"]) == (218, 31)


@pytest.mark.parametrize("vertices", [2, 3, 4, 5])
def test_elimination_decides_real_weights_as_the_oracle_does(vertices):
    random, arcs, seen = Random(vertices), weighted_graph.arcs(vertices), set()
    conditions = weighted_graph.conditions(vertices)
    for _ in range(40):
        weights = [random.randint(-2, 3 * vertices) for _ in arcs]
        system = [(v, u, "<", w) for (u, v), w in zip(arcs, weights, strict=True)]
        seen.add(oracle.feasible(system))
        assert (conditions @ weights > 0).all() == oracle.feasible(system)
    assert seen == {True, False}


def always(vertices, weights, graphs):
    return np.ones(len(graphs), bool)


def short_cycles(vertices, every=weighted_graph.simple_cycles):
    return [cycle for cycle in every(vertices) if len(cycle) == 2]


def without_one_sign(vertices, signed=weighted_graph.left_sides):
    return abs(signed(vertices))


BREAKAGES = [
    (cycles, "cycles_positive", always, {"integer-weights"}),
    (cycles, "has_potential", always, {"integer-weights", "bellman-ford", "ilp"}),
    (weighted_graph, "weight", lambda g, output, _: g - output, {"edges", "learners"}),
    (weighted_graph, "weight", lambda g, output, by: (output - g) / by, {"edges", "learners"}),
    (weighted_graph, "objective", lambda loss, psi, _: loss + psi, {"edges", "learners"}),
    (weighted_graph, "simple_cycles", short_cycles, {"sufficient", "learners"}),
    (weighted_graph, "left_sides", without_one_sign, {"necessary"}),
    (weighted_graph, "potential", lambda n, _: [Fraction(0)] * n, {"learners"}),
]


@pytest.mark.parametrize(("module", "name", "broken", "false"), BREAKAGES)
def test_a_broken_graph_or_learner_refutes(monkeypatch, module, name, broken, false):
    monkeypatch.setattr(module, name, broken)
    statements = verifier.verify("thm5-cycles", vertices=2, jobs=1).run.statements
    assert {one.id for one in statements if one.truth is False} == false


def test_the_infinite_family(certified):
    result = certified(verifier.verify("thm5-cycles-infinite"))
    assert result.verdict == "holds"
    assert [one.basis for one in result.run.statements] == ["checked", "checked", "argued"]


@pytest.mark.parametrize(
    ("name", "broken"),
    [
        ("prefers_u", lambda _: cycles.V),
        ("prefers_u", lambda _: cycles.U),
        ("TWO_HYPOTHESES", np.array([[1, 0], [0, 1]])),
    ],
)
def test_another_learner_gives_another_family(monkeypatch, name, broken):
    monkeypatch.setattr(cycles, name, broken)
    assert verifier.verify("thm5-cycles-infinite", jobs=1).verdict == "refuted"


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("thm5-cycles", {"vertices": 5, "weights": 1}),
        ("thm5-cycles", {"class_": "hexagon", "m": 2}),
        ("thm5-acyclicity", {"class_": "cantor:points=6"}),
        ("thm5-acyclicity", {"class_": "hexagon", "points": 2}),
        ("prop5-menus", {"points": 3, "labels": 3}),
    ],
)
def test_out_of_range(claim, given):
    with pytest.raises(BadInput):
        verifier.verify(claim, **given)
