"""Faults that show only on some samples, orders or sizes still refute their claims."""

from fractions import Fraction

import numpy as np
import pytest

from verifier import verify
from verifier.classes.planes import CyclicPlane, first_difference_set
from verifier.exhaustive import orientations
from verifier.paper import chances, constructions
from verifier.paper.appendix_a import markers, weighted_learning
from verifier.paper.appendix_b import pathology
from verifier.paper.section3 import marker_learner, sublinear
from verifier.paper.section4 import incidence
from verifier.paper.section4.plane_questions import MinEdges
from verifier.paper.section5 import completions, selection
from verifier.paper.section5.failure import Accuracy


def use(replacement):
    return lambda _: replacement


def worst_on_three_points(rule):
    def broken(cells, h, r, k, points, labels):
        if len(set(points.tolist())) < 3:
            return rule(cells, h, r, k, points, labels)
        return int((cells[:, points] != labels).sum(axis=1).argmax())

    return broken


def gives_up_from(size):
    """The marker learner, but with the output h_$ on so many examples or more."""

    def wrap(learner):
        def broken(rows, small, large, sample):
            return learner(rows, small, large, sample) if len(sample) < size else [len(rows) - 1]

        return broken

    return wrap


def wrong_past_m(learner):
    def broken(hypotheses, sample):
        is_past = any(x > len(sample) for x, _ in sample)
        return hypotheses[0] if is_past else learner(hypotheses, sample)

    return broken


def last_in_the_unions(family_first):
    def broken(table, family):
        psi = family_first(table, family)
        return psi if len(family.hypotheses) == 1 else 1 - psi

    return broken


def dimension_zero(bound):
    return lambda self, size, d: bound(self, size, 0)


def maximisers(minimisers):
    return lambda psi, space: minimisers(-psi, space)


THREE_POINTS = sublinear, "train_then_validate", worst_on_three_points
LEARNER = marker_learner, "marker_learner"
FAULTS = [
    ("lemmaA-marker", markers, "least_observed", use(lambda c: [len(c) - 1]), "pigeonhole"),
    ("lemmaA-marker", markers, "least_observed", use(lambda _: []), "pigeonhole"),
    ("thm3-sublinear", *THREE_POINTS, "mistakes"),
    ("thm3-sample-complexity", *THREE_POINTS, "small-mistakes"),
    ("thm3-marker-learner", *LEARNER, gives_up_from(4), "large"),
    ("thm3-marker-learner", *LEARNER, gives_up_from(14), "second-large"),
    ("lemmaB-learnable", *LEARNER, gives_up_from(4), "large"),
    ("lemmaB-learnable", *LEARNER, gives_up_from(14), "second-large"),
    ("lemma4-validation", *LEARNER, use(lambda *_: [0]), "other-learner"),
    ("thm3-poisoned", chances, "interpolation_fails", use(lambda *_: (0, 0)), "lower-bound"),
    ("propB-pathology", pathology, "pathological", wrong_past_m, "B.2-otherwise"),
    ("thm4-local", orientations, "excess", use(lambda *_: 0), "search"),
    ("thm4-union", constructions, "says_star", use(lambda owner, *_: owner), "weighted-fails"),
    ("ex5-completions", completions, "family_first", last_in_the_unions, "incidence-in-family"),
    ("thm5-localization", Accuracy, "at_sample_size", dimension_zero, "failure-patterns"),
    ("thm5-disagreement", Accuracy, "for_dimension", dimension_zero, "failure-od-patterns"),
    ("ex5-blockers", selection, "minimisers", maximisers, "learner"),
    ("thmA-learning", weighted_learning, "dimension", use(lambda *_: 1), "every-sublevel"),
]
SIZES = {
    "thm3-sublinear": {"m": 4},
    "thm3-poisoned": {"hidden": 2, "draws": 4},
    "propB-pathology": {"m": 3},
    "thm4-union": {"q": 2},
    "thm5-localization": {"points": 2, "hypotheses": 4},
    "thm5-disagreement": {"points": 2, "hypotheses": 4, "shattered": 4},
    "thmA-learning": {"m": 4},
}


@pytest.mark.parametrize(("claim", "home", "name", "breaking", "false"), FAULTS)
def test_the_claim_is_refuted(claim, home, name, breaking, false, monkeypatch):
    monkeypatch.setattr(home, name, breaking(getattr(home, name)))
    result = verify(claim, jobs=1, **SIZES.get(claim, {}))
    assert result.verdict == "refuted"
    assert false in {s.id for s in result.run.statements if s.truth is False}


def test_a_wrong_search_does_not_change_the_least_local_error(monkeypatch):
    monkeypatch.setattr(orientations, "excess", lambda *_: 0)
    assert verify("thm4-local", jobs=1).values["min_error"] == Fraction(10239, 262144)


@pytest.mark.parametrize(
    ("claim", "params", "ids"),
    [
        ("lemma3-tree-learner", {"depth": 1}, "all-distributions"),
        ("thm3-finite-range", {}, "all-distributions"),
        ("thm4-finite-range", {"n": 1}, "all-distributions"),
        ("lemma4-edge-learner", {}, "failure"),
        ("lemma4-owner-learner", {"grid": 2}, "failure failure-in-union"),
        ("lemma4-validation", {}, "failure"),
        ("lemma4-mixing", {"q": 256}, "halves"),
        ("lemmaA-marker", {"n": 9, "m": 9, "eta": "9/10"}, "all-distributions"),
        ("propB-pathology", {"m": 3}, "B.2-upper-bound B.3-upper-bound"),
        ("ex5-blockers", {"n": 2}, "learns"),
    ],
)
def test_a_step_that_rests_on_a_written_lemma_is_argued(claim, params, ids):
    statements = verify(claim, jobs=1, **params).run.statements
    assert set(ids.split()) <= {s.id for s in statements if s.truth and s.basis == "argued"}


def test_the_count_on_the_matrix_rules_out_no_more_than_is_true():
    fano = MinEdges(CyclicPlane(2, first_difference_set(2)))
    assert [incidence.rules_out_fewer(fano, required) for required in (5, 6)] == [True, False]
    assert not incidence.rules_out_fewer(MinEdges(CyclicPlane(2, np.array([0, 1, 2]))), 1)
