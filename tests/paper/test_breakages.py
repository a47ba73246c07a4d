"""Broken constructions and bounds that a check with slack, or at one small size, would pass."""

from dataclasses import replace
from fractions import Fraction

import pytest

import verifier
from verifier.classes.planes import Plane
from verifier.paper import chances, constructions
from verifier.paper.appendix_a import weighted_learning
from verifier.paper.appendix_b import error_scale, pathology
from verifier.paper.section3 import envelope, marker_learner, sublinear
from verifier.paper.section4 import triangles
from verifier.paper.section5.failure import Accuracy


def use(replacement):
    return lambda _: replacement


def one_marker(blockers):
    def broken(n):
        block = blockers(n)
        kept = [0, *range(n * n, len(block.cells))]
        names = [block.hypotheses[h] for h in kept]
        cells = block.cells[kept][:, : n + 1]
        return replace(block, cells=cells, points=block.points[: n + 1], hypotheses=names)

    return broken


def nine_tenths_past_two(bound):
    return lambda d, m: Fraction(9, 10) if m > 2 else bound(d, m)


def net_bound_without_d(bound):
    return lambda self, m, d: bound(self, m, 0)


def sample_size_without_d(for_dimension):
    def broken(self, delta, d):
        promise = self.at_sample_size(for_dimension(self, delta, 0).m, d)
        return promise._replace(chance=min(delta, promise.chance))

    return broken


def without_d(bound):
    return lambda d, *others: bound(0, *others)


def no_arcs_from(layer):
    def wrap(arcs):
        return lambda plane, v: [] if plane.q > 32 and v // plane.size == layer else arcs(plane, v)

    return wrap


def zero_bits_from(d):
    def wrap(bits):
        return lambda b, u: dict.fromkeys(bits(b, u), 0) if len(b[0]) >= d else bits(b, u)

    return wrap


def without_triangles(edges):
    return lambda n: [(a, b) for a, b in edges(n) if (a // n, b // n) != (0, 2)]


SMALL = {"points": 2, "hypotheses": 4, "grid": 0}
ONE_MARKER = error_scale, "marker_count", use(lambda *_: 1)
NINE_TENTHS = envelope, "paper_bound", nine_tenths_past_two
NO_D = Accuracy, "net_bound", net_bound_without_d
BREAKAGES = [
    ("ex5-blockers", {}, constructions, "blockers", one_marker, "markers"),
    ("lemmaB-learnable", {}, *ONE_MARKER, "seldom"),
    ("thm3-error-scale", {}, *ONE_MARKER, "markers"),
    ("thm3-marker-learner", {}, marker_learner, "cutoff", use(lambda m: m), "cutoff"),
    ("thm3-marker-learner", {}, marker_learner, "cutoff", use(lambda m: 1), "seldom"),
    ("thm3-no-envelope", {"d": 8, "m": 20}, *NINE_TENTHS, "lower-bound"),
    ("thm5-localization", SMALL, *NO_D, "failure-patterns"),
    ("thm5-disagreement", SMALL | {"shattered": 2}, *NO_D, "failure-od-patterns"),
    (
        "thm5-disagreement",
        SMALL | {"shattered": 2},
        *(Accuracy, "for_dimension", sample_size_without_d),
        "failure-od-patterns",
    ),
    ("thmA-learning", {"m": 8}, weighted_learning, "failure_bound", without_d, "failure-patterns"),
    *(
        (claim, {"q": 37}, Plane, "out_neighbours", no_arcs_from(layer), "arcs")
        for claim in ("lemma4-mixing", "lemma4-support", "lemma4-inversion", "thm4-weighted-srm")
        for layer in range(3)
    ),
    *(
        ("thm3-no-envelope", {"d": 8, "m": 20}, constructions, "public_bits", zero_bits_from(d), id)
        for d, id in [(3, "targets"), (8, "root")]
    ),
    ("thm4-finite-range", {}, constructions, "tripartite_edges", without_triangles, "triangles"),
]


@pytest.mark.parametrize(("claim", "size", "place", "name", "breaking", "false"), BREAKAGES)
def test_the_claim_is_refuted(claim, size, place, name, breaking, false, monkeypatch):
    monkeypatch.setattr(place, name, breaking(getattr(place, name)))
    result = verifier.verify(claim, jobs=1, **size)
    assert false in {s.id for s in result.run.statements if s.truth is False}


@pytest.mark.parametrize(
    ("number", "place", "name", "breaking"),
    [
        ("3.9", *ONE_MARKER),
        ("3.1", *NINE_TENTHS),
        ("3.1", constructions, "public_bits", zero_bits_from(3)),
    ],
)
def test_the_theorem_is_refuted(number, place, name, breaking, monkeypatch):
    monkeypatch.setattr(place, name, breaking(getattr(place, name)))
    assert verifier.theorem(number, jobs=1).verdict == "refuted"


@pytest.mark.parametrize(("d", "m"), [(2, 1), (2, 2), (3, 1), (1, 2)])
def test_the_count_of_unseen_depths_is_the_least_loss_on_the_table(d, m):
    assert envelope._by_argument(d, m) == envelope._on_the_tree(d, m)[1]


def tenfold(bound):
    return lambda *given: 10 * bound(*given)


def a_tenth(bound):
    return lambda *given: bound(*given) / 10


# The steps that are arithmetic, or that a sound table always passes, can fail too.
@pytest.mark.parametrize(
    ("claim", "size", "place", "name", "breaking", "id"),
    [
        ("thm3-no-envelope", {"m": 1}, envelope, "paper_bound", a_tenth, "contradiction"),
        ("thm3-sublinear", {"m": 4}, chances, "scarce", use(lambda *_: (1, 1)), "rejection"),
        ("thm3-error-scale", {}, error_scale, "marker_count", use(lambda *_: 30), "mass"),
        ("thm3-error-scale", {}, error_scale, "marker_count", use(lambda *_: 30), "decay"),
        (
            "thm3-sample-complexity",
            {},
            *(sublinear, "base_complexity", use(lambda *_: 1)),
            "base-guarantee",
        ),
        ("thm4-local", {"n": 1}, triangles, "papers_bound", tenfold, "average-error"),
        ("thm4-local", {"m": 3}, triangles, "papers_bound", a_tenth, "one-hundredth"),
        ("propB-pathology", {"m": 3}, pathology, "peak", a_tenth, "am-gm"),
    ],
)
def test_no_step_holds_whatever_its_input(claim, size, place, name, breaking, id, monkeypatch):
    monkeypatch.setattr(place, name, breaking(getattr(place, name)))
    statements = verifier.verify(claim, jobs=1, **size).run.statements
    assert [s.truth for s in statements if s.id == id] in ([False], [None])
