"""Section 3, Lemmas A.1 and A.2, and Appendix B: values, limits, and the written arguments."""

import re
from fractions import Fraction
from itertools import product
from math import comb, exp, log
from random import Random

import pytest
from agreement import section3 as agreement
from oracle import section3 as oracle

from verifier import BadInput, Interval, registry, verify
from verifier.kernel.errors import Stopped
from verifier.kernel.reals import exp_minus, settled
from verifier.paper import chances, constructions
from verifier.paper.appendix_a import markers
from verifier.paper.appendix_b import pathology
from verifier.paper.section3 import blocks, envelope, marker_learner, poisoned, sublinear
from verifier.paper.section3.steps_of_theorems import THEOREMS

SMALL = {"hidden": 2, "draws": 4}
REFERENCE = [
    (
        "lemma3-tree-learner",
        {},
        {"failure": Fraction(5, 8) ** 4, "worst_failure": Fraction(81, 256)},
    ),
    ("lemma3-tree-learner", {"d": 1, "depth": 1}, {"worst_failure": 0}),
    ("thm3-no-envelope", {}, {"min_error": Fraction(9, 32)}),
    ("thm3-finite-range", {"d": 3}, {"min_error": Fraction(1, 6)}),
    ("thm4-finite-range", {}, {}),
    ("cor3-disambiguation", {"d": 3, "depth": 1}, {"sufficient_depth": 19}),
    ("thm3-marker-learner", {"m": 3**5 - 1, "hidden": 1}, {"cutoff": 2}),
    ("thm3-marker-learner", {"m": 3**5, "hidden": 1}, {"cutoff": 3}),
    ("lemmaB-learnable", {"hidden": 1}, {"cutoff": 10**4, "least_markers": 9}),
    ("thm3-sample-complexity", {}, {"samples": 4 * 54, "r": 4, "k": 54}),  # 16·log 28 is 53.3
    ("thm3-sample-complexity", {"m": 445}, {"r": 5, "k": 89}),
    ("thm3-sample-complexity", {"epsilon": "1/17"}, {"samples": 445}),
    ("lemma3-dichotomy", {}, {"nodes": 85, "paths": 256}),
    ("lemma3-dichotomy", {"d": 1, "depth": 1}, {"nodes": 1, "paths": 2}),
    ("thm3-no-envelope", {"m": 8}, {"min_error": Fraction(15, 16) ** 8 / 2}),
    ("thm3-no-envelope", {"d": 1}, {"min_error": 1}),
    ("cor3-disambiguation", {}, {"vc": 1, "disambiguation": 2}),
    ("cor3-disambiguation", {"depth": 1}, {"vc": 1, "disambiguation": 1}),
    ("thm3-poisoned", {"m": 90, **SMALL}, {"n": 1, "failure": Fraction(2, 3 * 4**90)}),
    ("thm3-poisoned", {"m": 10**9, "markers": 1, "hidden": 3}, {"n": 2_412_747}),
    ("thm3-sublinear", {}, {"max_mistakes": 2, "paper_bound": Fraction(10, 3)}),
    ("thm3-sublinear", {"m": 60}, {"max_mistakes": 33, "paper_bound": 40}),
    ("thm3-sublinear", {"class_": [[0, 0], [1, 1]]}, {"max_mistakes": 0}),
    ("thm3-error-scale", {}, {"r": 64, "n": 5, "paper_chain_suffices": True}),
    ("thm3-error-scale", {"a": 0, "m": 1602, **SMALL}, {"r": 2, "n": 1}),
    ("thm3-error-scale", {"a": 0, "m": 1604, **SMALL}, {"r": 3}),  # e^e^2 − e^e is 1603.02
    ("thm3-error-scale", {"a": 100, "m": 1000, **SMALL}, {"n": 3, "paper_chain_suffices": False}),
    ("lemmaA-marker", {"eta": "9/10", "m": 1}, {"failure": Fraction(3, 32)}),
    ("lemmaA-halfset", {}, {"probability": Fraction(67, 70)}),
    ("lemmaA-halfset", {"k": 3}, {"probability": Fraction(2, 3)}),
    (
        "propB-pathology",
        {"m": 2, "epsilon": "1/10"},
        {"probability": Fraction(1, 4), "min_failure": Fraction(8, 25)},
    ),
    ("thm3-no-envelope", {"m": 1}, {"pac_error": Fraction(1, 16) + Fraction(15, 16) / 8}),
    ("thm3-poisoned", {"m": 215, "hidden": 1}, {"n": 2}),
    ("thm3-sublinear", {"m": 5, "r": 2}, {"rejection": Fraction(10, 64)}),
    ("thm3-sublinear", {"class_": [[0, 0], [1, 1], [0, 2], [3, 3]], "m": 60}, {"max_mistakes": 33}),
    ("propB-pathology", {}, {"probability": Fraction(1, 5**5)}),
    ("propB-pathology", {"m": 12}, {"min_failure": Fraction(1, 5) ** 12 / 2}),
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
        ("propB-pathology", {"m": 3}, (2 + 3) * 5**3),
        # N is cut down to 2. Two steps for each point drawn, and the formula.
        ("lemmaA-halfset", {"k": 2, "n": 3, "m": 1}, 2 * 6 + 1),
        ("lemma3-tree-learner", {"depth": 1}, 2 * 8),
        # Two steps for each output, target and sequence of points.
        ("thm3-sublinear", {"m": 3}, 2 * 7 * 7 * 4**3),
    ],
)
def test_the_steps_are_run_on_every_case(claim, params, cases):
    counts = re.findall(
        r"\(([\d,]+) cases\)|(matches the best)", " ".join(str(verify(claim, **params)).split())
    )
    assert sum(int(count.replace(",", "") or 1) for count, _ in counts) == cases


def test_the_samples_near_the_exceptional_one():
    assert sorted(pathology.nearby(2, 1)) == [[0, 2], [1, 0], [1, 1], [1, 3], [2, 2], [3, 2]]


@pytest.mark.parametrize(("m", "useless"), [(32, True), (64, False)])
def test_the_bounds_of_the_marker_lemma(m, useless):
    result = verify("lemmaA-marker", m=m, grid=1)
    printed, repaired = 5 * exp(-m * (1 - log(2)) / 8), 4 * exp(-m * (7 - log(8)) / 32)
    assert float(result.values["paper_bound"].lower) == pytest.approx(printed)
    assert float(result.values["pigeonhole_bound"].upper) == pytest.approx(repaired)
    assert ("says nothing" in " ".join(result.run.qualifications)) == useless


def test_an_integer_that_the_bounds_leave_open_stops_the_claim():
    with pytest.raises(Stopped):
        settled([8, 9])


def test_hoeffdings_bound_at_the_claims_own_sizes():
    def hoeffding(unseen, outside, k):
        """Of the unseen points of T, on average a share outside/pool lies outside B."""
        return exp(-2 * (unseen * outside / (k + 100 + unseen) - k / 5) ** 2 / unseen)

    low, _ = chances.hidden_halfset(5_000, 100, 3_500)
    assert float(1 - low) == pytest.approx(hoeffding(1_500, 5_000, 5_000), rel=1e-9, abs=0)
    low, high = chances.interpolation_fails(100, 5_000, 3_500)
    assert float(high - low) == pytest.approx(hoeffding(1_500, 5_100, 5_000), rel=1e-6, abs=0)


@pytest.mark.parametrize("kind", agreement.KINDS)
def test_agreement_with_brute_force(kind):
    for seed in range(8):
        kind(Random(seed))


def test_lumping_points_into_regions_loses_nothing():
    sizes = {"grid": 2, "epsilon": Fraction(1, 3)}
    found = verify("lemma3-tree-learner", d=2, depth=2, m=3, **sizes).values["failure"]
    assert found == oracle.tree_failure(2, 2, 3, **sizes)


@pytest.mark.parametrize("sizes", [(1, 0, 0), (2, 1, 3), (3, 0, 1), (3, 2, 2), (4, 0, 2)])
def test_no_procedure_beats_the_formula(sizes):
    assert chances.hidden_halfset(*sizes)[0] == oracle.hidden_halfset(*sizes)


def test_the_chance_of_failure_passes_a_half_at_1290_and_falls_again():
    before, at, after = (verify("thm3-poisoned", m=m, **SMALL).values for m in (1289, 1290, 1400))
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
        ("thm3-marker-learner", {"markers": 3, "hidden": 3}, "lower markers or hidden"),
        ("thm3-sample-complexity", {"class_": "cantor:points=12"}, "take a smaller class"),
        ("thm3-error-scale", {"a": 11, "m": 10}, "from 0 to m = 10"),
        ("lemma3-tree-learner", {"d": 3, "depth": 9}, "lower d or depth"),
        ("lemma3-tree-learner", {"depth": 4, "grid": 92}, "coarser grid"),
        ("lemma3-tree-learner", {"epsilon": 1}, "strictly between 0 and 1"),
        ("lemma3-dichotomy", {"d": 6, "depth": 3}, "keep d × depth to 16"),
        ("cor3-disambiguation", {"d": 12, "depth": 16}, "too large to tabulate"),
        ("lemmaA-marker", {"n": 31}, "from 8/eta = 32"),
        ("lemmaA-marker", {"eta": "1/126"}, "at least 1/125"),
        ("lemmaA-marker", {"eta": "1/125", "m": 1000}, "lower m or grid"),
        ("lemmaA-halfset", {"n": 10**6}, "at most 4,000"),
        ("thm3-finite-range", {"d": 3, "m": 2}, "m must be at most 1 when d is 3"),
        ("thm3-sample-complexity", {"m": 215}, "the theorem's bound of 216"),
        ("thm3-sample-complexity", {"delta": "1/1000"}, "raise epsilon or delta"),
        ("propB-pathology", {"epsilon": "1/2"}, "between 0 and 1/2"),
    ],
)
def test_parameters_out_of_range(claim, params, message):
    with pytest.raises(BadInput, match=message):
        verify(claim, **params)


def test_a_time_limit_gives_no_verdict(certified):
    result = certified(verify("thm3-poisoned", markers=3, timeout=0.01))
    assert (result.verdict, result.values["failure"]) == ("undecided", Interval())


def test_nothing_is_asserted_of_private_labels_where_there_are_none():
    assert "reveals" not in str(verify("lemma3-tree-learner", d=1, depth=1))


def bases(result):
    return {statement.id: statement.basis for statement in result.run.statements}


@pytest.mark.parametrize(
    ("claim", "id", "in_full", "beyond"),
    [
        ("thm3-no-envelope", "lower-bound", {"d": 4, "m": 1}, {"d": 5, "m": 1}),
        ("cor3-disambiguation", "reaches-d", {"depth": 2}, {"depth": 1}),
        ("thm3-sublinear", "mistakes", {"m": 4}, {"m": 6}),
        ("lemmaA-halfset", "lower-bound", {"k": 5}, {"k": 6}),
    ],
)
def test_a_bound_is_argued_past_the_sizes_that_are_checked_in_full(claim, id, in_full, beyond):
    assert bases(verify(claim, **in_full))[id] == "checked"
    assert bases(verify(claim, **beyond))[id] == "argued"


@pytest.mark.parametrize(
    ("claim", "params", "words"),
    [
        ("thm3-poisoned", {"m": 1289, **SMALL}, "too small for the lower bound"),
        ("thm3-error-scale", {"a": 100, "m": 1000, **SMALL}, "does not yet give"),
        ("thm3-marker-learner", {"m": 100, "hidden": 1}, "too small"),
        ("lemmaB-learnable", {"m": 10**9, "hidden": 1}, "too small"),
        ("cor3-disambiguation", {"depth": 1}, "only from depth 2"),
        ("lemmaA-marker", {"m": 8}, "too small"),
        ("lemmaA-halfset", {"m": 1000}, "does not apply"),
        ("propB-pathology", {"m": 5, "epsilon": "1/10"}, "says nothing"),
        ("thm3-sublinear", {"r": 2}, "says nothing"),
        ("thm3-error-scale", {"a": 150, **SMALL}, "may be vacuous"),
        ("thm3-error-scale", {"hidden": 3, "draws": 8, "cap": 8}, "bound is 0"),
    ],
)
def test_the_headline_says_where_the_papers_bound_does_not_apply(claim, params, words):
    result = verify(claim, **params)
    assert result.verdict == "holds"
    assert words in " ".join(result.run.qualifications)


def test_the_unseen_depth_argument_agrees_with_every_table():
    for d, most in envelope.IN_FULL.items():
        for m in range(1, most + 1):
            assert envelope._on_the_tree(d, m)[1] == envelope._by_argument(d, m)


def test_the_hidden_set_argument_agrees_with_the_papers_second_block():
    found = verify("thm3-poisoned", m=90).values["tabulated_failure"]
    assert (found, found) == chances.interpolation_fails(2, 8, 11)


@pytest.mark.parametrize(("n", "k", "draws"), list(product((1, 2, 3), (1, 3), (1, 6))))
def test_the_arguments_hold_on_every_small_block(n, k, draws):
    block = {"markers": n, "hidden": k, "draws": draws}
    assert verify("thm3-poisoned", m=90, **block).verdict == "holds"
    for cap in (0, 2, 16):
        assert verify("thm3-error-scale", a=0, m=2, cap=cap, **block).verdict == "holds"


@pytest.mark.parametrize("m", [poisoned.FAILS_FROM, 1626, 2686, 4000, 4001, 10**6])
def test_both_bounds_on_the_poisoned_block(m):
    result = verify("thm3-poisoned", m=m, **SMALL)
    assert result.verdict == "holds"
    assert bases(result)["lower-bound"] == bases(result)["upper-bound"] == "argued"


def test_the_range_of_the_poisoned_lower_bound_starts_as_early_as_it_can():
    assert verify("thm3-poisoned", m=poisoned.FAILS_FROM - 1, **SMALL).run.qualifications


@pytest.mark.parametrize("k", [1, 2, 7, 50, 401, 4002, 10**30])
def test_the_halfset_bound_at_the_edge_of_its_range(k):
    edge = min(k // 2, 10**9)
    result = verify("lemmaA-halfset", k=k, n=edge, m=edge)
    assert (result.verdict, "lower-bound" in bases(result)) == ("holds", True)


def test_chernoffs_bound_on_a_heavy_marker_is_above_the_exact_one(monkeypatch):
    sizes = [(Fraction(1, 4), 200, 20), (Fraction(7, 50), 1457, 145), (Fraction(1, 2), 10, 7)]
    exact = [chances.heavy_marker(*size) for size in sizes]
    monkeypatch.setattr(chances, "EXACT_UP_TO", 0)
    assert all(chances.heavy_marker(*size) > x for size, x in zip(sizes, exact, strict=True))
    assert float(chances.heavy_marker(*sizes[0])) == pytest.approx(3 * exp(-9))


def test_the_bound_on_the_whole_poisoned_class():
    """At m = 243 the cutoff is 3, and 4 markers leave a least count of 60."""
    found = verify("thm3-marker-learner", m=243, epsilon="1/2", hidden=1).values["failure"].upper
    eta = 7 / 15
    tail = sum(comb(243, c) * eta**c * (1 - eta) ** (243 - c) for c in range(61))
    assert float(found) == pytest.approx(exp(-243 / 30) + 2 * tail, rel=1e-9)
    assert marker_learner.cutoff(10**40) == 10**8


def test_a_short_bound_on_a_decay():
    assert exp_minus(-3) == 1
    assert exp(-5) * 0.999 < exp_minus(5) < exp(-5) * 1.001
    assert exp_minus(10**40) == exp_minus(200) > 0


def test_every_list_of_counts_is_run():
    every = [list(counts) for counts in product(range(7), repeat=4) if sum(counts) <= 6]
    assert sorted(markers.lists_of_counts(4, 6)) == every


def test_the_marker_learner_meets_every_set_of_points_and_every_order_of_counts():
    _, small, large = blocks.tabulated(2, 1)
    tried = list(marker_learner.samples(large, marker_learner.every_subset(large.core), small))
    assert len({frozenset(points) for points in tried}) == 2 * 2 ** len(large.points) - 1
    counts = {tuple(map(points.count, large.markers)) for points in tried}
    assert counts == set(product(range(3), repeat=2))


def test_two_points_give_the_rule_as_many_mistakes_as_every_sample_does():
    cells = constructions.build("poisoned:n=1").cells
    for sizes in [(3, 3, 1), (4, 2, 2), (4, 2, 1)]:
        _, most = sublinear._on_every_sample(cells, *sizes)
        assert sublinear._on_two_points(cells, *sizes)[1] == most


@pytest.mark.parametrize("j", [2, 3, 10])
def test_the_certificate_for_am_gm_accepts_no_lower_peak(j):
    assert pathology.is_above_curve(pathology.peak(j), j)
    assert not pathology.is_above_curve(pathology.peak(j) * Fraction(999, 1000), j)


def test_every_step_of_a_theorem_names_statements_that_its_claim_makes():
    results = {}
    for step in (step for theorem in THEOREMS for step in theorem.steps if step.claim):
        assert step.claim in registry.CLAIMS
        for size in step.sizes:
            key = step.claim, str(size)
            if key not in results:
                keywords = {name.replace("class", "class_"): size[name] for name in size}
                results[key] = verify(step.claim, **keywords)
            assert results[key].verdict == "holds"
            assert set(step.statements) <= set(bases(results[key]))
            assert {step.value, step.bound} <= {None, *results[key].values}
