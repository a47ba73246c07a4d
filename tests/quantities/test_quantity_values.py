"""Teaching, compression and the one-inclusion graph: values, witnesses, sweeps and limits."""

import json
from fractions import Fraction
from itertools import combinations, product
from math import ceil
from random import Random

import baseline_quantities
import numpy as np
import pytest
from conftest import ROOT
from oracle import quantities as oracle
from oracle.dimensions import dimension, random_class

import verifier
from verifier import BadInput, Interval, provers
from verifier.api.graphs import one_inclusion_graph
from verifier.exhaustive import small_graphs
from verifier.kernel.errors import Stopped
from verifier.provers.quantities import compression, no_clash, refuting
from verifier.quantities import catalogue
from verifier.quantities.catalogue import CITED, INEQUALITIES, QUANTITIES
from verifier.quantities.dimensions import Dimension
from verifier.quantities.record import OPEN

CASES = json.loads((ROOT / "tests/cases/quantities.json").read_text())["cases"]
SEARCHED = ["td", "td_min", "rtd", "star", "hollow_star", "list_ds"]


def assert_values(case):
    for name, value in case["values"].items():
        assert verifier.dim(case["table"], name).values == {name: Fraction(value)}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_reference_values(case, certified):
    assert_values(case)
    together = certified(verifier.dim(case["table"], list(case["values"])))
    assert together.values == {name: Fraction(v) for name, v in case["values"].items()}
    assert json.loads(together.to_json())["verdict"] == "solved"


def test_published_classes(public):
    for case in json.loads((public / "classes.json").read_text())["cases"]:
        assert_values(case)


@pytest.mark.parametrize("shape", [(63, 6, 2), (65, 4, 3), (130, 4, 4)])
def test_searches_across_word_boundaries(shape, both_ways, monkeypatch):
    monkeypatch.setattr(refuting, "_LITERALS", 0)
    count, points, labels = shape
    rows = Random(count).sample(list(product(range(labels), repeat=points)), count)
    for name in ["td", "td_min", "star", "hollow_star", "list_ds"]:
        assert verifier.dim(rows, name).values[name] == getattr(oracle, name)(rows), name


def test_batches_agree_with_evidence_on_many_tables_at_once(both_ways):
    words = list(product(range(3), repeat=3))
    for count in (6, 13, 22):
        tables = np.array([Random(seed).sample(words, count) for seed in range(4)])
        for name in [*SEARCHED, "labels", "density", "degeneracy", "nctd"]:
            record = QUANTITIES[name]
            values = record.methods.batch(tables, True, **record.completed({}))
            assert values == [verifier.dim(table, name).values[name] for table in tables], name


def test_a_batch_leaves_open_what_is_past_its_reach(monkeypatch):
    assert QUANTITIES["td"].methods.batch(np.eye(11, dtype=int)[None], True) == [OPEN]
    monkeypatch.setattr(small_graphs, "_EFFORT", 3)
    cube = np.array([list(product((0, 1), repeat=3))])
    assert small_graphs.nctd(cube, False) == [OPEN]
    assert small_graphs.nctd(cube, True) == [2]


def test_samples_and_pairs_that_join_late_change_no_value(monkeypatch):
    monkeypatch.setattr(compression, "_FIRST", 3)
    monkeypatch.setattr(compression, "_AT_ONCE", 0)
    monkeypatch.setattr(no_clash, "_ALL_PAIRS", 0)
    for name in ["nctd", "compression", "unlabeled_compression", "order_compression"]:
        assert verifier.dim(CASES[0]["table"], name).values[name] == CASES[0]["values"][name]


def test_past_the_longest_formula_there_are_only_bounds(monkeypatch, certified):
    monkeypatch.setattr(compression, "_LITERALS", 0)
    result = certified(verifier.dim("warmuth", "unlabeled_compression"))
    assert result.verdict == "undecided"
    assert result.values == {"unlabeled_compression": Interval(2, 5)}


@pytest.mark.parametrize("name", SEARCHED)
def test_a_search_is_reported_as_trusted_and_a_refutation_is_not(name, monkeypatch, tmp_path):
    monkeypatch.setattr(refuting, "_LITERALS", 0)
    rows = random_class(Random(3), 12, 6, 3)
    for method, is_trusted in [("auto", True), ("sat", False)]:
        verifier.dim(rows, name, method=method).save(tmp_path / "c.json")
        assert verifier.check(tmp_path / "c.json").run.trusted_search == is_trusted


def test_each_inequality_holds_between_the_oracles():
    def value(rows, name):
        sizes = {"hypotheses": len(rows), "points": len(rows[0]), "ds": dimension(rows, "ds")}
        return sizes[name] if name in sizes else getattr(oracle, name)(rows)

    rules = [
        rule
        for rule in (*INEQUALITIES, *CITED)
        if {rule.lesser, rule.greater} <= {*dir(oracle), "ds", "points", "hypotheses"}
    ]
    names = {name for rule in rules for name in (rule.lesser, rule.greater)}
    for seed in range(20):
        rows = random_class(Random(seed), 1 + seed % 5, 3, 2 + seed % 2)
        values = {name: value(rows, name) for name in names}
        assert (values["unlabeled_compression"] is None) == (oracle.labels(rows) > 2)
        for rule in rules:
            lesser, greater = values[rule.lesser], values[rule.greater]
            if None not in (lesser, greater):
                assert rule.upwards(lesser) <= greater and lesser <= rule.downwards(greater), rule


@pytest.mark.parametrize("shape", [(4, 2, 8), (3, 3, 5)])
def test_graph_and_rtd_are_within_their_bounds_on_a_census(shape):
    sizes = dict(zip(("points", "labels", "hypotheses"), shape, strict=True))
    both = "graph <= star and rtd <= littlestone"
    assert verifier.hunt(both, **sizes, jobs=1).verdict == "holds"


def test_degeneracy_and_density_are_least_errors():
    for seed in range(5):
        rows = random_class(Random(seed), 9, 3, 2 + seed % 2)
        values = verifier.dim(rows, ["degeneracy", "density"]).values
        errors = verifier.search(rows, n=3, distinct=True, family=["any", "hard"]).values
        assert (errors["hard"], errors["any"]) == (values["degeneracy"], ceil(values["density"]))


@pytest.mark.parametrize("proofs", [False, True])
def test_a_hunt_is_not_misled_by_a_false_cited_theorem(monkeypatch, proofs):
    shape = {"points": 2, "hypotheses": 4, "labels": 2, "proofs": proofs}
    assert verifier.hunt("density <= ds", **shape).verdict == "holds"
    monkeypatch.setitem(CITED, catalogue.Inequality("ds", "density"), "a mistake")
    found = verifier.hunt("ds <= density", **shape)
    assert (found.verdict, found.values["density"]) == ("refuted", Fraction(1, 2))


def test_a_bound_from_a_cited_theorem_says_so(monkeypatch):
    assert not verifier.dim("cube:points=3", ["ds", "density"]).run.qualifications

    def stop(*_):
        raise Stopped

    monkeypatch.setitem(provers.PROVERS, (Dimension, "auto"), lambda *_: iter(()))
    monkeypatch.setattr("verifier.quantities.dimensions._searched", stop)
    result = verifier.dim("cube:points=3", ["ds", "density"])
    assert result.values == {"ds": Interval(2, 3), "density": Fraction(3, 2)}
    assert "Pabbaraju" in result.run.qualifications[0]


def test_a_census_has_the_same_values_with_evidence():
    names = [*SEARCHED, "density", "degeneracy", "nctd", "maximum", "ample", "compression"]
    quick, slow = (
        verifier.census(points=3, labels=2, compute=names, proofs=proofs).values
        for proofs in (False, True)
    )
    assert quick == slow


def test_witnesses_are_in_the_users_names(tmp_path):
    rows = {"a": "xpu", "b": "ypu", "c": "zpu", "d": "xqu", "e": "yqv"}
    path = tmp_path / "class.csv"
    path.write_text("name,P,Q,R\n" + "".join(f"{h},{','.join(w)}\n" for h, w in rows.items()))
    word = {h: dict(zip("PQR", w, strict=True)) for h, w in rows.items()}
    shown = verifier.dim(path, ["rtd", "hollow_star", "compression", "density"]).witness

    def agreeing(entry):
        sample = dict(zip(entry["points"], entry["labels"], strict=True))
        return {h for h in rows if sample.items() <= word[h].items()}

    left = set(rows)
    for lesson in shown["rtd"]["order"]:
        assert agreeing(lesson) & left == {lesson["hypothesis"]}
        left.remove(lesson["hypothesis"])
    assert not left
    sample = {example["point"]: example["label"] for example in shown["hollow_star"]["sample"]}
    for example in shown["hollow_star"]["sample"]:
        assert [x for x in sample if word[example["ray"]][x] != sample[x]] == [example["point"]]
    for h in rows:
        assert any(h in agreeing(e) and e["output"] == list(rows[h]) for e in shown["compression"])
    assert shown["density"]["dense"] == ["a", "b", "c", "d"]


def test_the_graph_has_every_line_and_the_least_out_degree():
    rows = random_class(Random(1), 10, 3, 3)
    graph = one_inclusion_graph(rows)
    words = dict(graph.nodes(data="word"))
    assert sorted(words.values()) == sorted(rows)
    assert graph.graph["density"] == oracle.density(rows)
    assert graph.number_of_edges() == oracle.edges(rows)
    assert max(degree for _, degree in graph.out_degree) == ceil(oracle.density(rows))
    joined = {frozenset(p) for *_, line in graph.edges(data="line") for p in combinations(line, 2)}
    for g, h in combinations(words, 2):
        distance = sum(a != b for a, b in zip(words[g], words[h], strict=True))
        assert (frozenset((g, h)) in joined) == (distance == 1)
    assert one_inclusion_graph([[0, 1]]).number_of_nodes() == 1


def test_the_list_size(command):
    values = [verifier.dim("cube:points=2,labels=3", "list_ds", list=k).values for k in (1, 2, 3)]
    assert [value["list_ds"] for value in values] == [2, 2, 0]
    assert command("dim", "hexagon", "--kind", "list_ds", "--list", 0).code == 2


@pytest.mark.parametrize(
    ("class_", "name"),
    [
        ("thresholds:points=18", "compression"),
        ("cube:points=8", "order_compression"),
        ("cube:points=17", "rtd"),
    ],
)
def test_a_class_past_a_limit_is_refused(class_, name):
    with pytest.raises(BadInput, match=f"for {name}, and the limit is"):
        verifier.dim(class_, name)


@pytest.mark.parametrize("case", [CASES[1], CASES[3], CASES[7]], ids=lambda case: case["name"])
def test_the_speed_baseline_computes_the_same(case):
    rows = list(map(tuple, case["table"]))
    for name, value in case["values"].items():
        assert getattr(baseline_quantities, name)(rows) == Fraction(value), name


def test_the_baseline_finds_a_dense_part_among_sparse_members():
    rows = random_class(Random(2), 40, 7, 2)
    assert baseline_quantities.density(rows) == verifier.dim(rows, "density").values["density"]
