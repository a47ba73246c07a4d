"""The claims of Sections 5.1 and 5.2."""

import json
from dataclasses import replace
from fractions import Fraction
from itertools import combinations_with_replacement, product
from random import Random

import numpy as np
import pytest
from oracle import dimensions as oracle
from oracle import section5

import verifier
from verifier import BadInput, Interval
from verifier.paper import constructions
from verifier.paper.section5 import cases, completions, disagreement, examples, fallback, selection

SMALL = {"points": 3, "hypotheses": 4}


def test_weak_orders_are_counted_by_the_fubini_numbers():
    assert [len(cases.weak_orders(n)) for n in range(1, 6)] == [1, 3, 13, 75, 541]
    assert set(map(tuple, cases.weak_orders(4).tolist())) == oracle.weak_orders(4)


@pytest.mark.parametrize(
    ("claim", "values"),
    [
        ("ex5-completions", {"cantor_core": 1, "union_core": 3, "incidence_graph": 1}),
        ("thm5-fallback-core", {"classes": 308}),
        ("thm5-localization", {"regularizers": 307 * 541}),
        ("thm5-disagreement", {"regularizers": 308 * 541}),
        ("ex5-reveal", {"d_od": 3, "d_sod": 1}),
        ("ex5-blockers", {"d_sod": 4}),
    ],
)
def test_the_defaults_hold(claim, values):
    result = verifier.verify(claim)  # the tests of proofs/ check these certificates
    assert result.verdict == "holds"
    assert values.items() <= result.values.items()


@pytest.mark.parametrize("n", [1, 2])
def test_the_smallest_examples(n):
    assert verifier.verify("ex5-reveal", n=n).values["d_od"] == n
    assert verifier.verify("ex5-blockers", n=n).values["d_sod"] == n


@pytest.mark.parametrize("seed", range(10))
def test_one_class_agrees_with_the_definitions(seed):
    rows = oracle.random_class(Random(seed), 4, 3, 2 + seed % 2)
    orders, m = oracle.weak_orders(len(rows)), 1 + seed % 2
    cores = verifier.verify("thm5-fallback-core", class_=rows).values
    assert cores["max_least_core"] == oracle.fallback_core(rows)
    assert cores["cores"] == sum(oracle.is_core(rows, c) for c in oracle.subsets(range(len(rows))))

    pairs = [[oracle.ordered(rows, psi, kind) for kind in ("d_od", "d_sod")] for psi in orders]
    values = verifier.verify("thm5-disagreement", class_=rows).values
    assert values["d_sod_smaller"] == sum(d_sod < d_od for d_od, d_sod in pairs)
    assert values["least_d_od"] == min(pairs)[0]

    spaces = [
        [g for g, row in enumerate(rows) if all(row[x] == target[x] for x in sample)]
        for target in rows
        for sample in combinations_with_replacement(range(3), m)
    ]
    spaces, smaller = [space for space in spaces if len(space) > 1], 0
    for psi in orders:
        level = max(min(psi[g] for g in space) for space in spaces)
        sublevel = [row for row, value in zip(rows, psi, strict=True) if value <= level]
        smaller += oracle.dimension(sublevel, "graph") < oracle.dimension(rows, "graph")
    assert verifier.verify("thm5-localization", class_=rows, m=m).values["localized"] == smaller


def test_a_larger_class_says_which_regularizers_it_covers():
    result = verifier.verify("thm5-disagreement", class_="cantor:points=6")
    assert (result.verdict, result.values["regularizers"]) == ("holds", 3)
    assert "three regularizers only" in str(result).splitlines()[0]
    assert not any("every ψ" in words for words, _ in result.statements)
    given = verifier.verify("thm5-localization", class_="reveal:n=2", regularizer=[0] + [1] * 10)
    assert (given.values["regularizers"], given.values["max_graph"]) == (1, 0)


@pytest.mark.parametrize("n", [2, 3, 5])
def test_half_the_graph_dimension_is_reached(n):
    result = verifier.verify("thm5-disagreement", class_="hexagon", shattered=n)
    assert result.verdict == "holds"
    assert f"the least d_OD is {n // 2}, so" in str(result)


@pytest.mark.parametrize("claim", ["thm5-fallback-core", "thm5-localization", "thm5-disagreement"])
def test_a_time_limit_shows_every_value(claim, certified):
    stopped = certified(verifier.verify(claim, timeout=1e-9, **SMALL))
    assert stopped.verdict == "undecided"
    assert stopped.values == dict.fromkeys(verifier.verify(claim, **SMALL).values, Interval())


@pytest.mark.parametrize(
    ("claim", "shape", "cause"),
    [
        ("thm5-localization", (62, 4000), "version spaces"),
        ("thm5-fallback-core", (22, 12), "steps"),
    ],
)
def test_too_many_version_spaces_are_refused_early(claim, shape, cause):
    with pytest.raises(BadInput, match=cause):
        verifier.verify(claim, class_=np.random.default_rng(0).integers(0, 2, shape))


def test_the_ranges_of_learners_that_choose_from_two_version_spaces():
    assert fallback.ranges(3, [0b011, 0b110]).tolist() == [0b010, 0b011, 0b101, 0b110]


def test_the_order_of_example_5_8():
    table = constructions.build("reveal:n=1,background=true")
    assert examples.fallbacks_first(table) == [1, 2, 2, 0]


def test_the_maxima_are_over_every_regularizer():
    rows = [[0, 0], [2, 0], [0, 3], [4, 4]]  # d_OD is 2 if the first is last, and can be 1
    values = verifier.verify("thm5-disagreement", class_=rows).values
    assert (values["max_graph"], values["max_d_od"], values["least_d_od"]) == (2, 2, 1)


def everything(psi, space):
    """A learner that may output any consistent hypothesis."""
    return np.array([space] * len(psi), dtype=object if space >> 62 else np.int64)


MINIMISERS = selection.minimisers


def ignoring_the_sample(psi, space):
    return MINIMISERS(psi, (1 << psi.shape[1]) - 1)


def maximisers(psi, space):
    return MINIMISERS(-psi, space)


def edited(construction, row, column, label):
    def broken(size):
        component = construction(size)
        cells = component.cells.copy()
        cells[row, column] = label
        return replace(component, cells=cells)

    return broken


OWN, STAR = constructions.OWN, constructions.STAR
BREAKAGES = [
    (
        "ex5-completions",
        constructions,
        "cantor",
        edited(constructions.cantor, 0, -1, OWN + 1),
        "cantor",
    ),
    ("ex5-completions", completions, "constants", completions.star_on_each_component, "tripartite"),
    ("ex5-completions", completions, "star_on_each_component", completions.all_star, "incidence"),
    ("ex5-completions", selection, "minimisers", everything, "cantor-error-sets"),
    ("ex5-completions", selection, "minimisers", ignoring_the_sample, "unions-failure"),
    (
        "ex5-completions",
        completions,
        "family_first",
        lambda t, _: np.arange(len(t.cells)),
        "cantor-error-sets",
    ),
    ("thm5-fallback-core", selection, "minimisers", everything, "error-sets"),
    ("thm5-fallback-core", selection, "minimisers", maximisers, "failure-on-grid"),
    ("thm5-fallback-core", selection, "minimisers", ignoring_the_sample, "failure"),
    (
        "thm5-fallback-core",
        fallback,
        "zero_on",
        lambda cores, n: np.zeros((len(cores), n)),
        "in-core",
    ),
    (
        "thm5-fallback-core",
        fallback,
        "ranges",
        lambda n, _: np.array([(1 << n) - 1]),
        "least-range",
    ),
    ("thm5-localization", selection, "minimisers", everything, "error-sets"),
    ("thm5-localization", selection, "minimisers", ignoring_the_sample, "failure"),
    (
        "thm5-localization",
        fallback,
        "least_sublevel",
        lambda psi, _: everything(psi, 1),
        "in-sublevel",
    ),
    ("thm5-disagreement", selection, "minimisers", everything, "in-contour"),
    ("thm5-disagreement", selection, "minimisers", ignoring_the_sample, "subsets-failure"),
    ("thm5-disagreement", selection, "minimisers", ignoring_the_sample, "failure-od"),
    ("thm5-disagreement", selection, "minimisers", ignoring_the_sample, "failure-sod"),
    (
        "thm5-disagreement",
        disagreement,
        "lower_contour",
        lambda psi, h: everything(psi, 1 << h),
        "graph",
    ),
    ("thm5-disagreement", constructions, "subsets", constructions.cantor, "subsets-graph"),
    (
        "thm5-disagreement",
        constructions,
        "subsets",
        edited(constructions.subsets, 8, 0, STAR),
        "halves",
    ),
    ("ex5-reveal", examples, "fallbacks_first", lambda table: [0] * len(table.cells), "error-sets"),
    ("ex5-reveal", selection, "minimisers", ignoring_the_sample, "failure"),
    ("ex5-reveal", constructions, "reveal", lambda n: constructions.cantor(2), "d-od"),
    ("ex5-reveal", constructions, "reveal", lambda n: constructions.cantor(2 * n), "error-sets"),
    ("ex5-blockers", examples, "markers_first", lambda cells, _: [0] * len(cells), "blocked"),
    (
        "ex5-blockers",
        examples,
        "markers_first",
        lambda cells, _: (cells > 0).sum(1).tolist(),
        "blocked",
    ),
    (
        "ex5-blockers",
        examples,
        "markers_first",
        lambda cells, _: [0] * 17 + [*range(1, 16)],
        "blocked",
    ),
    (
        "ex5-blockers",
        constructions,
        "blockers",
        edited(constructions.blockers, 0, 0, OWN),
        "blocked",
    ),
]
SIZES = {
    "thm5-fallback-core": SMALL,
    "thm5-localization": SMALL,
    "thm5-disagreement": {"points": 2, "hypotheses": 4, "shattered": 4},
}


@pytest.mark.parametrize(("claim", "module", "name", "broken", "false"), BREAKAGES)
def test_a_broken_construction_or_learner_is_refuted(
    claim, module, name, broken, false, monkeypatch
):
    monkeypatch.setattr(module, name, broken)
    result = verifier.verify(claim, jobs=1, **SIZES.get(claim, {}))
    assert result.verdict == "refuted"
    assert false in {one.id for one in result.run.statements if one.truth is False}


@pytest.mark.parametrize(
    ("claim", "builder"),
    [("ex5-completions", "incidence"), ("ex5-reveal", "reveal"), ("ex5-blockers", "blockers")],
)
def test_nothing_is_proved_without_the_class(claim, builder, monkeypatch):
    monkeypatch.setattr(constructions, builder, lambda _: 1 // 0)
    with pytest.raises(ZeroDivisionError):
        verifier.verify(claim, jobs=1)


@pytest.mark.parametrize("seed", range(5))
def test_the_bound_of_example_5_8_against_every_sample(seed):
    table = constructions.build("reveal:n=1+reveal:n=2,background=true")
    learner = section5.hard_srm(examples.fallbacks_first(table))
    masses, epsilon = section5.random_distribution(Random(seed), 6), Fraction(1, 2)
    values = verifier.verify("ex5-reveal", n=2, epsilon=epsilon, delta="3/4").values
    exact = section5.failure(table.cells.tolist(), learner, masses, values["sample_size"], epsilon)
    assert 0 < exact <= values["max_failure"].upper


def test_markers_block_on_every_sample():
    rows = constructions.blockers(2).cells.tolist()
    learner = section5.hard_srm(examples.markers_first(np.array(rows), 2))
    markers = set(range(2, 6))
    for (h, target), drawn in product(enumerate(rows), oracle.subsets(range(6))[1:]):
        outputs = learner(section5.sample_losses(rows, target, drawn))
        assert markers <= set(drawn) or all(g == h or g < len(markers) for g in outputs)


def test_the_union_bound_is_nearly_reached():
    """With a core of one, mass just above ε on the error set gives nearly (1 − ε)^m."""
    values = verifier.verify("thm5-fallback-core", class_=["00", "01"], grid=19).values
    assert values["sample_size"] == 37  # K = 2: the whole class is a core too
    assert abs(values["max_failure"].lower - Fraction(17, 19) ** 30) < Fraction(1, 10**30)
    assert abs(values["max_failure"].upper - Fraction(9, 10) ** 30) < Fraction(1, 10**30)


def test_a_bound_that_says_nothing_is_in_the_headline():
    headlines = [str(verifier.verify("thm5-localization", m=m, **SMALL)) for m in (2, 500)]
    assert ["reaches 1" in text.splitlines()[0] for text in headlines] == [True, False]


def test_a_long_sample_needs_no_grid(certified):
    result = verifier.verify("thm5-localization", class_=["00", "01", "10"], m=20_000)
    assert certified(result).verdict == "holds"
    assert not any("grid" in words for words, _ in result.statements)


def test_more_hypotheses_than_bits_of_a_word():
    result = verifier.verify("thm5-disagreement", class_="cube:points=6")
    assert (result.verdict, result.values["max_d_sod"]) == ("holds", 6)


@pytest.mark.parametrize(
    ("claim", "params", "cause"),
    [
        ("thm5-fallback-core", {"class_": "hexagon", "points": 2}, "not both"),
        ("thm5-fallback-core", {"class_": "cantor:points=8"}, "limit is 22"),
        ("thm5-fallback-core", {"hypotheses": 1}, "nothing to check"),
        ("thm5-disagreement", {"labels": 2}, "limit is 7"),
        ("thm5-disagreement", {"epsilon": "1/1000"}, "denominator"),
        ("thm5-localization", {"m": 20_000, "grid": 2}, "set grid to 0"),
        ("thm5-disagreement", {"regularizer": [0, 1]}, "needs a class"),
        ("ex5-completions", {"points": 5}, "even"),
        ("ex5-reveal", {"n": 6}, "from 1 to 5"),
    ],
)
def test_bad_input_names_its_cause(claim, params, cause):
    with pytest.raises(BadInput, match=cause):
        verifier.verify(claim, **params)


def test_a_certificate_with_a_regularizer_needs_its_class(tmp_path):
    path = tmp_path / "certificate.json"
    verifier.verify("thm5-localization", class_="hexagon", regularizer=[0] * 6).save(path)
    stored = json.loads(path.read_text())
    del stored["params"]["class"]
    path.write_text(json.dumps(stored))
    with pytest.raises(verifier.Invalid, match="needs a class"):
        verifier.check(path)
