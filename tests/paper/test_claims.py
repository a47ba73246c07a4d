"""Sections 2 and 3, the owner learner and the appendices: values, limits and broken proofs."""

import re
from dataclasses import replace
from fractions import Fraction
from math import comb, exp, log
from random import Random

import numpy as np
import pytest
from agreement import claims as agreement
from oracle import claims as oracle

from verifier import BadInput, Interval, verify
from verifier.classes import constructions
from verifier.classes.constructions import DOLLAR, OWN, STAR, ZERO
from verifier.kernel.errors import Stopped
from verifier.paper import chances
from verifier.paper.appendix_a import markers, weighted
from verifier.paper.appendix_b import pathology
from verifier.paper.section3 import poisoned, sublinear, tree
from verifier.paper.section4 import owners

REFERENCE = [
    ("lemma2-range", {}, {"identifier": 3, "max_range": 22}),
    ("lemma2-range", {"class_": "tree:d=2,depth=1"}, {"min_range": 6}),
    ("lemma2-range", {"class_": "tree:d=2,depth=2"}, {"min_range": 38}),
    ("lemma2-range", {"class_": "tree:d=2,depth=3"}, {"min_range": 294, "identifier": 2}),
    ("lemma2-range", {"class_": "cantor:points=8"}, {"identifier": 4}),
    ("lemma2-range", {"class_": [["$", "*"]]}, {"identifier": 0}),
    ("lemma3-tree-learner", {}, {"failure": Fraction(5, 8) ** 4}),
    ("lemma3-dichotomy", {}, {"nodes": 85, "paths": 256}),
    ("lemma3-dichotomy", {"d": 1, "depth": 1}, {"nodes": 1, "paths": 2}),
    ("thm3-no-envelope", {}, {"min_error": Fraction(15, 16) ** 8 / 2}),
    ("thm3-no-envelope", {"d": 1}, {"min_error": 1}),
    ("cor3-disambiguation", {}, {"vc": 1, "disambiguation": 2}),
    ("cor3-disambiguation", {"depth": 1}, {"vc": 1, "disambiguation": 1}),
    ("thm3-poisoned", {"m": 90}, {"n": 1, "failure": Fraction(2, 3 * 4**90)}),
    ("thm3-poisoned", {"m": 10**9, "markers": 1, "hidden": 3}, {"n": 2_412_747}),
    ("thm3-sublinear", {}, {"max_mistakes": 33, "paper_bound": 40}),
    ("thm3-sublinear", {"class_": [[0, 0], [1, 1]]}, {"max_mistakes": 0}),
    ("thm3-error-scale", {}, {"r": 64, "n": 5, "paper_chain_suffices": True}),
    ("thm3-error-scale", {"a": 0, "m": 1602}, {"r": 2, "n": 1}),
    ("thm3-error-scale", {"a": 0, "m": 1604}, {"r": 3}),  # e^e^2 − e^e is 1603.02
    ("thm3-error-scale", {"a": 100, "m": 1000}, {"n": 3, "paper_chain_suffices": False}),
    ("lemma4-owner-learner", {}, {"failure": Fraction(2**12 + 1, 3**12)}),
    ("lemma4-owner-learner", {"q": 3, "k": 1}, {"failure": 1, "paper_bound": 1}),
    ("thm4-union", {}, {"min_loss": 1, "distributions": 3 + 39}),
    ("thm4-union", {"n": 2, "q": 2}, {"min_loss": 1, "distributions": comb(18, 8) + 21}),
    ("lemmaA-marker", {"eta": "9/10", "m": 1}, {"failure": Fraction(3, 32)}),
    ("lemmaA-halfset", {}, {"probability": Fraction(67, 70)}),
    ("lemmaA-halfset", {"k": 3}, {"probability": Fraction(2, 3)}),
    ("thmA-weighted", {}, {"max_loss": Fraction(1, 2), "max_psi": 1}),
    ("thmA-weighted", {"points": 3, "labels": 2}, {"classes": 21}),
    ("propB-pathology", {"m": 2}, {"probability": Fraction(1, 4), "min_failure": Fraction(8, 25)}),
    ("thm3-no-envelope", {"m": 1}, {"pac_error": Fraction(1, 16) + Fraction(15, 16) / 8}),
    ("thm3-poisoned", {"m": 215, "hidden": 1}, {"n": 2}),
    ("thm3-sublinear", {"m": 5, "r": 2}, {"rejection": Fraction(10, 64)}),
    ("thm3-sublinear", {"class_": [[0, 0], [1, 1], [0, 2], [3, 3]]}, {"max_mistakes": 33}),
    ("propB-pathology", {}, {"probability": Fraction(1, 5**5)}),
    ("propB-pathology", {"m": 12}, {"min_failure": Fraction(4, 5) ** 12 / 2}),
]


@pytest.mark.parametrize(("claim", "params", "values"), REFERENCE)
def test_reference_values(claim, params, values, certified):
    result = certified(verify(claim, **params))
    assert result.verdict == "holds"
    assert {name: result.values[name] for name in values} == values


@pytest.mark.parametrize(
    ("claim", "params", "cases"),
    [
        # Each target, with the sample 1, 2, 3 and with every other one.
        ("propB-pathology", {"m": 3}, (2 + 3) * 4**3),
        # N is cut down to 2. Two steps for each point drawn, and the formula.
        ("lemmaA-halfset", {"k": 2, "n": 3, "m": 1}, 2 * 6 + 1),
        ("lemma3-tree-learner", {"depth": 1}, 2 * 8),
    ],
)
def test_the_steps_are_run_on_every_case(claim, params, cases):
    counts = re.findall(r"\((\d+) cases\)|(matches the best)", str(verify(claim, **params)))
    assert sum(int(count or 1) for count, _ in counts) == cases


def test_the_marker_learner_meets_every_target_and_sample():
    steps = poisoned._learn(2, 1)
    hypotheses, points = (6 + 1) + (20 + 2) + 1, 4 + 6
    assert (steps.cases.total(), len(steps.cases)) == (hypotheses * comb(points + 2, 3), 4)
    assert not steps.failures
    # Samples of $ alone: those of h_$, and those outside the target's block.
    dollars = comb(12, 3) + 7 * comb(8, 3) + 22 * comb(6, 3)
    assert [n for step, n in steps.cases.items() if "$ alone" in step] == [dollars]


def test_the_samples_near_the_exceptional_one():
    assert sorted(pathology._nearby(2, 1)) == [[0, 2], [1, 0], [1, 1], [2, 2]]


@pytest.mark.parametrize(("m", "useless"), [(8, True), (64, False)])
def test_the_bounds_of_the_marker_lemma(m, useless):
    result = verify("lemmaA-marker", m=m, grid=1)
    printed, repaired = 5 * exp(-m * (1 - log(2)) / 8), 4 * exp(-m * (7 - log(8)) / 32)
    assert float(result.values["paper_bound"].lower) == pytest.approx(printed)
    assert float(result.values["pigeonhole_bound"].upper) == pytest.approx(repaired)
    assert bool(result.notes) == useless


@pytest.mark.parametrize(("class_", "notes"), [("hexagon", 0), ("hexagon+tripartite:n=1", 1)])
def test_a_class_that_the_paper_joins_otherwise_gets_a_note(class_, notes):
    assert len(verify("lemma2-range", class_=class_).notes) == notes


def test_an_integer_that_the_bounds_leave_open_stops_the_claim():
    with pytest.raises(Stopped):
        poisoned.settled([8, 9])


def test_hoeffdings_bound_at_the_claims_own_sizes():
    def hoeffding(unseen, outside, k):
        """Of the unseen points of T, on average a share outside/pool lies outside B."""
        return exp(-2 * (unseen * outside / (k + 100 + unseen) - k / 5) ** 2 / unseen)

    low, _ = chances.hidden_halfset(5_000, 100, 3_500)
    assert float(1 - low) == pytest.approx(hoeffding(1_500, 5_000, 5_000), rel=1e-9, abs=0)
    low, high = chances.interpolation_fails(100, 5_000, 3_500)
    assert float(high - low) == pytest.approx(hoeffding(1_500, 5_100, 5_000), rel=1e-6, abs=0)
    assert "Hoeffding" in str(verify("lemmaA-halfset", k=100, n=10, m=20))


@pytest.mark.parametrize("kind", agreement.KINDS)
def test_agreement_with_brute_force(kind):
    for seed in range(12):
        kind(Random(seed))


def test_lumping_points_into_regions_loses_nothing():
    sizes = {"grid": 2, "epsilon": Fraction(1, 3)}
    found = verify("lemma3-tree-learner", d=2, depth=2, m=3, **sizes).values["failure"]
    assert found == oracle.tree_failure(2, 2, 3, **sizes)
    for k, grid in ((2, 3), (4, 2)):
        found = verify("lemma4-owner-learner", k=k, grid=grid).values["failure"]
        assert found == oracle.owner_failure(k, grid, Fraction(1, 4))


@pytest.mark.parametrize("sizes", [(1, 0, 0), (2, 1, 3), (3, 0, 1), (3, 2, 2), (4, 0, 2)])
def test_no_procedure_beats_the_formula(sizes):
    assert chances.hidden_halfset(*sizes)[0] == oracle.hidden_halfset(*sizes)


def test_the_chance_of_failure_passes_a_half_at_1290_and_falls_again():
    before, at, after = (verify("thm3-poisoned", m=m).values for m in (1289, 1290, 1400))
    assert (before["n"], at["n"], after["n"]) == (8, 9, 9)
    assert round(at["failure"], 4) == Fraction("0.8335")
    assert max(before["failure"], after["failure"]) < Fraction(1, 2)


def test_intervals_hold_the_exact_chance(monkeypatch):
    jobs = [
        (chances.hidden_halfset, 200, 10, 20),
        (chances.hidden_halfset, 30, 0, 40),
        (chances.interpolation_fails, 4, 300, 100),
        (chances.interpolation_fails, 2, 8, 30),
    ]
    exact = [work(*sizes)[0] for work, *sizes in jobs]
    monkeypatch.setattr(chances, "EXACT_UP_TO", 0)
    bounds = [work(*sizes) for work, *sizes in jobs]
    assert all(low <= x <= high for x, (low, high) in zip(exact, bounds, strict=True))
    assert bounds[0][0] > Fraction(99, 100)
    assert bounds[2][1] - bounds[2][0] < Fraction(1, 100)


@pytest.mark.parametrize(("markers", "m"), [(33, 300), (40, 400), (3, 40_000)])
def test_a_shortened_sum_or_power_holds_the_exact_chance(markers, m):
    mass = Fraction(1, 64)
    low, high = chances.scarce(markers, mass, m, 1)
    exact = 1 - sum((-1) ** j * comb(markers, j) * (1 - j * mass) ** m for j in range(markers + 1))
    assert low <= exact <= high < low * Fraction(1001, 1000)
    assert low < high


@pytest.mark.parametrize(
    ("claim", "params", "message"),
    [
        ("thm3-poisoned", {"m": 89}, "from 90 to"),
        ("thm3-sublinear", {"m": 10, "r": 3, "k": 4}, "r·k must be at most m = 10"),
        ("thm3-sublinear", {"class_": "cantor:points=18"}, "lower m or the class"),
        ("thm3-error-scale", {"a": 11, "m": 10}, "from 0 to m = 10"),
        ("lemma3-tree-learner", {"d": 3, "depth": 9}, "lower d or depth"),
        ("lemma3-tree-learner", {"depth": 4, "grid": 92}, "coarser grid"),
        ("thmA-weighted", {"class_": "incidence:q=2", "m": 4}, "in memory"),
        ("lemma3-tree-learner", {"epsilon": 1}, "strictly between 0 and 1"),
        ("lemma3-dichotomy", {"d": 6, "depth": 3}, "keep d × depth to 16"),
        ("cor3-disambiguation", {"d": 12, "depth": 16}, "too large to tabulate"),
        ("lemma4-owner-learner", {"q": 6}, "prime power"),
        ("lemma4-owner-learner", {"grid": 100}, "coarser grid"),
        ("thm4-union", {"n": 2, "q": 5}, "keep q to 4"),
        ("lemmaA-marker", {"n": 31}, "from 8/eta = 32"),
        ("lemmaA-marker", {"eta": "1/126"}, "at least 1/125"),
        ("lemmaA-marker", {"eta": "1/125", "m": 1000}, "lower m or grid"),
        ("thmA-weighted", {"m": 15, "grid": 20}, "lower m or grid"),
        ("lemma2-range", {"class_": "cantor:points=" + "2" * 300_000}, "too large"),
        ("lemmaA-halfset", {"n": 10**6}, "at most 4,000"),
        ("thmA-weighted", {"class_": "hexagon", "points": 2}, "not both"),
        ("thmA-weighted", {"points": 1, "labels": 2, "hypotheses": 3}, "hypotheses"),
        ("thmA-weighted", {"lambda_": 0}, "positive"),
        ("propB-pathology", {"epsilon": "1/2"}, "between 0 and 1/2"),
    ],
)
def test_parameters_out_of_range(claim, params, message):
    with pytest.raises(BadInput, match=message):
        verify(claim, **params)


def test_a_time_limit_gives_no_verdict(certified):
    result = certified(verify("thm3-poisoned", markers=3, hidden=3, timeout=0.01))
    assert (result.verdict, result.values["failure"]) == ("undecided", Interval())


def test_a_comparison_that_the_bounds_leave_open_is_no_verdict(monkeypatch):
    monkeypatch.setattr(owners, "exp", lambda _: (Fraction(0), Fraction(1)))
    assert verify("lemma4-owner-learner", grid=2, jobs=1).verdict == "undecided"


def test_nothing_is_asserted_of_private_labels_where_there_are_none():
    assert "reveals" not in str(verify("lemma3-tree-learner", d=1, depth=1))


def altered(change):
    """Wrap a construction so that `change` edits its cells."""

    def wrap(make):
        def broken(*sizes, **named):
            made = make(*sizes, **named)
            cells = made.cells.copy()
            change(cells)
            return replace(made, cells=cells)

        return broken

    return wrap


def assign(index, label):
    return altered(lambda cells: cells.__setitem__(index, label))


def use(replacement):
    return lambda _: replacement


def shallowest(choose):
    return lambda self, sample: choose(self, sample[:1] if sample[-1][1] < OWN else sample)


def most_observed(learner):
    def broken(cells, small, large, sample):
        h = learner(cells, small, large, sample)
        return large.fallbacks[1 - large.fallbacks.index(h)] if _unrevealed(h, large, sample) else h

    return broken


def _unrevealed(h, large, sample):
    return h in large.fallbacks and all(y < OWN for _, y in sample)


def deaf(choose):
    """A learner that drops the private examples, unless there are no others."""
    return lambda self, sample: choose(self, [e for e in sample if e[1] < OWN] or sample)


def unfitting(learner):
    def broken(cells, small, large, sample):
        h = learner(cells, small, large, sample)
        return 0 if h < small.fallbacks.stop and all(y < OWN for _, y in sample) else h

    return broken


def first_block(learner):
    return lambda supports, block, sample: learner(supports, block, sample[:1])


def leaking(bits):
    return lambda b, u: {x: bit ^ (u[0] & bool(x[0])) for x, bit in bits(b, u).items()}


def stars_outside(make):
    return lambda *sizes: replace(make(*sizes), outside=STAR)


def two_public_points(cells):
    cells[:, :2] = ZERO + np.array([[h & 1, h >> 1 & 1] for h in range(len(cells))])


SMALL = {"thm3-poisoned": {"m": 215, "hidden": 1}, "propB-pathology": {"m": 3}}
BROKEN = [
    ("lemma2-range", constructions, "join", assign((0, -1), STAR), "active on two"),
    ("lemma2-range", constructions, "join", assign((-1, -1), ZERO), "and no other"),
    ("lemma3-tree-learner", tree.TreeLearner, "choose", shallowest, "down to the deepest"),
    ("lemma3-tree-learner", tree.TreeLearner, "choose", shallowest, "P[loss > ε]"),
    ("lemma3-tree-learner", constructions, "build", assign((0, 5), OWN + 1), "reveals"),
    ("lemma3-tree-learner", constructions, "build", assign((-1, 1), ZERO), "deepest"),
    ("lemma3-tree-learner", tree.TreeLearner, "choose", deaf, "reveals"),
    ("lemma3-dichotomy", tree, "children", lambda f: lambda v, d: f(v, d)[1:], "misses a path"),
    ("lemma3-dichotomy", tree, "patterns", lambda f: lambda d: f(d)[1:], "pseudocube"),
    ("thm3-no-envelope", tree, "outputs", use(lambda _: np.indices((2, 2)).T.reshape(4, 2)), "2m"),
    ("thm3-no-envelope", tree, "outputs", lambda f: lambda _: f("00"), "errs somewhere"),
    ("thm3-poisoned", poisoned, "marker_learner", unfitting, "consistent small-block"),
    ("lemmaA-halfset", markers, "_mean_bound", lambda f: lambda *x: f(*x) * 9 / 10, "overlap"),
    ("thm3-no-envelope", constructions, "public_bits", leaking, "changes no other"),
    ("cor3-disambiguation", constructions, "build", altered(two_public_points), "VC dimension"),
    ("thm3-poisoned", poisoned, "marker_learner", most_observed, "least-observed"),
    ("thm3-poisoned", constructions, "poisoned_block", assign((-1, -1), STAR), "only Cantor"),
    ("thm3-poisoned", chances, "ceil_div", use(lambda a, b: a // b + 2), "formula"),
    ("thm3-poisoned", chances, "scarce", lambda f: lambda n, p, *m: f(n, p / 2, *m), "missed"),
    ("thm3-sublinear", sublinear, "train_then_validate", use(lambda _, h, *rest: h), "2m/r"),
    ("thm3-error-scale", constructions, "poisoned_block", assign((-1, -1), STAR), "own marker"),
    ("thm3-error-scale", chances, "scarce", lambda f: lambda n, p, *m: f(n, p / 2, *m), "r/2"),
    ("lemma4-owner-learner", owners, "owner_learner", first_block, "wrong owner"),
    ("lemma4-owner-learner", owners, "owner_learner", first_block, "(1 − ε)^11"),
    ("lemma4-owner-learner", constructions, "says_star", use(lambda a, b, _: a or b), "½"),
    ("lemma4-owner-learner", constructions, "build", assign((0, 21), OWN + 1), "private label"),
    ("thm4-union", constructions, "poisoned", stars_outside, "loss 1"),
    ("thm4-union", constructions, "incidence", stars_outside, "loss 1"),
    ("thm4-union", constructions, "join", assign((0, -1), DOLLAR + 1), "active on both"),
    ("lemmaA-marker", chances, "words", lambda f: lambda n, m, c, **k: f(n, m, m * c, **k), "η"),
    ("lemmaA-marker", chances, "scarce", lambda f: lambda n, p, *m: f(n, p / 8, *m), "that low"),
    ("lemmaA-halfset", markers, "draws", use(lambda hidden, m: [hidden[:m]]), "uniform"),
    ("thmA-weighted", weighted, "objective", use(lambda loss, psi, _: loss), "ψ at most"),
    ("thmA-weighted", weighted, "objective", use(lambda loss, psi, _: psi), "loss at most"),
    ("propB-pathology", pathology, "pathological", use(lambda hs, _: hs[0]), "has loss 1"),
    ("propB-pathology", pathology, "pathological", lambda f: lambda h, s: f(h, s[:2]), "loss 0"),
    (
        "propB-pathology",
        pathology,
        "three_hypotheses",
        lambda f: lambda m: [f(m)[0], f(m)[2], f(m)[2]],
        "every learner",
    ),
]


@pytest.mark.parametrize(("claim", "home", "name", "breaking", "step"), BROKEN)
def test_a_broken_proof_is_refuted(claim, home, name, breaking, step, monkeypatch):
    monkeypatch.setattr(home, name, breaking(getattr(home, name)))
    result = verify(claim, jobs=1, **SMALL.get(claim, {}))
    assert result.verdict == "refuted"
    assert any(line.split()[:1] == ["false"] and step in line for line in str(result).splitlines())
