"""What is checked and what is argued in Section 4, and forged evidence for its rules."""

from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from oracle import planes
from oracle import section4 as oracle

from verifier import Invalid, registry, verify
from verifier.classes.planes import CyclicPlane, ListedPlane
from verifier.paper import constructions, section4
from verifier.paper.section4 import incidence, soft_local, weighted_srm
from verifier.paper.section4.edge_learner import with_another_component
from verifier.paper.section4.least_failure import LeastWeightedFailure
from verifier.paper.section4.plane_questions import MaxIntersection, MinMaxInversions
from verifier.provers import Job
from verifier.provers.kernel import sat

FANO = CyclicPlane(2, np.array([0, 1, 3]))
NO_PLANE = ListedPlane.load({"lines": [[0, 1, 2]] * 7, "first": 0})


@pytest.mark.parametrize(
    ("claim", "params", "id", "basis"),
    [
        ("lemma4-mixing", {"q": 3}, "mixing", "checked"),
        ("lemma4-mixing", {"q": 5}, "mixing", "argued"),
        ("lemma4-support", {}, "supports", "checked"),
        ("lemma4-support", {"q": 37}, "supports", "argued"),
        ("lemma4-inversion", {"q": 3}, "inversion", "checked"),
        ("lemma4-inversion", {"q": 11}, "inversion", "checked"),
        ("lemma4-inversion", {"q": 37}, "inversion", "argued"),
        ("thm4-weighted-srm", {"q": 3}, "failure", "checked"),
        ("thm4-weighted-srm", {"plane": planes.desarguesian(2)}, "failure", "checked"),
        ("thm4-weighted-srm", {"q": 11}, "failure", "argued"),
        ("lemma4-triangles", {"n": 2}, "first-survivor", "checked"),
        ("lemma4-triangles", {"n": 3}, "first-survivor", "argued"),
        ("thm4-local", {"n": 2}, "average-error", "checked"),
        ("thm4-local", {"m": 6}, "average-error", "argued"),
        ("thm4-local", {"m": 6}, "cyclic", "argued"),
        ("thm4-local", {"n": 256}, "graph", "checked"),
        ("thm4-local", {"n": 257}, "graph", "argued"),
        ("thm4-local-soft", {}, "soft-rule", "argued"),
    ],
)
def test_the_basis(claim, params, id, basis, certified):
    result = certified(verify(claim, **params))
    assert result.verdict == "holds"
    assert {s.id: s.basis for s in result.run.statements}[id] == basis


WITHOUT_A_CLASS = ("lemma4-medians", "lemma4-ties")  # they are about a plane, and about orders
ON_A_CLASS = [
    id
    for id, home in section4.HOMES.items()
    if not home.endswith("incidence") and id not in WITHOUT_A_CLASS
]


@pytest.mark.parametrize("claim", ON_A_CLASS)
def test_nothing_holds_if_the_class_cannot_be_built(claim, monkeypatch):
    def refuse(*_):
        raise NotImplementedError

    monkeypatch.setattr(constructions, "says_star", refuse)
    monkeypatch.setattr(constructions, "orientations", refuse)
    with pytest.raises(NotImplementedError):
        verify(claim, jobs=1)


def test_every_statement_has_an_id_of_its_own():
    for claim in section4.HOMES:
        names = {p.name for p in registry.get(claim).params}
        small = {"q": 2} if "q" in names else {"n": 1} if "n" in names else {}
        ids = [statement.id for statement in verify(claim, **small).run.statements]
        assert len(ids) == len(set(ids))
        assert not any(" " in id for id in ids)


@pytest.mark.parametrize(("q", "m"), [(2, 1), (2, 5), (3, 2), (4, 2)])
def test_the_argument_for_large_planes_agrees_with_the_full_check(q, m, monkeypatch):
    checked = verify("thm4-weighted-srm", q=q, m=m)
    monkeypatch.setattr(weighted_srm, "MAX_TABULATED", 0)
    argued = verify("thm4-weighted-srm", q=q, m=m)
    assert checked.values == argued.values
    assert [r.run.statements[-1].basis for r in (checked, argued)] == ["checked", "argued"]
    assert "not claimed" in checked.run.qualifications[0]


def test_a_ring_that_is_cut_open_lets_a_regularizer_win(monkeypatch):
    """With no arcs out of the last layer, ψ can rise from each layer to the next."""
    incidence = constructions.incidence

    def cut(q, plane):
        part = incidence(q, plane)
        part.cells[:7, 14 * 8 :] = constructions.OWN + np.arange(7)[:, None]
        return part

    monkeypatch.setattr(constructions, "incidence", cut)
    result = verify("thm4-weighted-srm", q=2, jobs=1)
    assert (result.verdict, result.values["min_failure"]) == ("refuted", 0)
    assert result.run.statements[-1][::2] == ("failure", False)


def test_a_refutation_proves_only_its_own_bound_on_its_own_class():
    question = weighted_srm.examine_blocks(FANO, 2).question
    least = Fraction(37, 64)
    proof = sat.solve(question.formula(least), Job()).proof
    evidence = {"by": "refutation", "bound": least, "proof": proof}
    assert question.check(evidence).lower == least
    assert sat.solve(question.formula(least + Fraction(1, 1000)), Job()).model
    easier = LeastWeightedFailure(22, {v: law for v, law in question.laws.items() if v < 14})
    for other, forged in [
        (question, evidence | {"bound": Fraction(38, 64)}),
        (question, evidence | {"proof": b""}),
        (weighted_srm.examine_blocks(FANO, 3).question, evidence),
        (easier, evidence),
        (question, {"by": "regularizer", "psi": []}),
        (question, {"by": "regularizer", "psi": [0] * 21}),
    ]:
        with pytest.raises(Invalid):
            other.check(forged)


def test_all_pairs_are_really_intersected():
    assert MaxIntersection(FANO).by_all_pairs().upper == 1
    assert MaxIntersection(NO_PLANE).by_all_pairs().upper == 3


def test_a_dense_set_proves_what_it_holds():
    question = MinMaxInversions(FANO)
    assert question.by_dense_set(list(range(21))).lower == 3
    assert question.by_dense_set(list(range(20))).lower == 2
    assert question.by_dense_set(list(range(14))).lower == 0
    for vertices in ([], [0, 0], [21], [-1]):
        with pytest.raises(Invalid):
            question.check({"by": "dense-set", "vertices": vertices})


def test_a_digraph_too_large_to_build_is_refused_at_once():
    with pytest.raises(Invalid, match="only up to"):
        MaxIntersection(CyclicPlane(65536, np.arange(65537))).check({"by": "all-pairs"})


def test_a_structure_that_does_not_mix_is_seen():
    assert incidence.mixes(FANO)
    assert not incidence.mixes(NO_PLANE)


def test_the_tied_error_is_that_of_one_fixed_order():
    assert verify("thm4-local-soft").values["tied_error"] == Fraction(81, 512)


def test_a_soft_regularizer_that_is_not_constant_at_a_point_errs_there():
    """The written argument on one triangle: a small mass on z, and the rest on some point w."""
    rows = constructions.build("tripartite:n=1").cells.tolist()
    small = Fraction(1, 100)
    for z, psi in product(range(8), product([0, Fraction(1, 10), 5], repeat=3)):
        errs = [
            all(rows[h][z] != rows[e][z] for h in oracle.soft_minimisers(rows, psi, e, masses))
            for e, w in product(range(3), range(8))
            for masses in [[(z, small), (w, 1 - small)]]
        ]
        assert any(errs) == (len(set(psi)) > 1)


def test_a_path_of_edges_is_not_linked_at_every_point():
    path = constructions.orientations(list("abc"), [(0, 1), (1, 2)])
    assert soft_local.connected_points(constructions.join([path])).sum() == 3
    assert soft_local.connected_points(with_another_component(1)).all()


@pytest.mark.parametrize(
    ("edges", "false"),
    [([(0, 1), (1, 2)], "connected"), ([(0, 1)], "ties")],
)
def test_a_class_that_a_soft_rule_learns_is_refuted(edges, false, monkeypatch):
    monkeypatch.setattr(constructions, "tripartite_edges", lambda _: edges)
    statements = verify("thm4-local-soft", n=1, jobs=1).run.statements
    assert false in {s.id for s in statements if s.truth is False}
