import json
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, permutations, product
from random import Random

import numpy as np
import pytest
from agreement import triangles as agreement
from oracle import triangles as oracle

import verifier
from verifier.exhaustive import orientations
from verifier.kernel.question import fingerprint
from verifier.paper import constructions
from verifier.paper.section4 import triangles, tripartite

CLAIMS = ["lemma4-triangles", "thm4-local"]


@pytest.mark.parametrize(
    ("n", "least", "bound"),
    [(1, Fraction(1, 48), Fraction(3, 256)), (None, Fraction(10239, 262144), Fraction(27, 2048))],
)
def test_the_exact_optimum(n, least, bound, certified, both_ways):
    result = certified(verifier.verify("thm4-local", n=n, m=2))
    assert result.verdict == "holds"
    assert result.values == {"min_error": least, "paper_bound": bound}


@pytest.mark.parametrize("m", [1, 3, 14])
def test_one_triangle_against_all_orders(m):
    edges = [(0, 1), (0, 2), (1, 2)]
    total = sum(oracle.least_over_orders(edges, heads, m) for heads in product(*edges))
    assert verifier.verify("thm4-local", n=1, m=m).values["min_error"] == total / 24


def test_the_search_against_all_orders_of_a_tetrahedron():
    edges = list(combinations(range(4), 2))
    for z in (0b000010, 0b010010):
        expected = oracle.least_over_orders(edges, agreement.heads_of(edges, z), 2)
        assert agreement.least(edges, z, 2) == expected > 0


def test_the_search_against_all_subsets(both_ways):
    for seed in range(60):
        agreement.trial(seed)


def test_the_search_on_fifteen_edges():
    edges = agreement.PAIRS
    for m in (1, 2, 3):
        z = Random(m).getrandbits(15)
        expected = oracle.least_over_subsets(edges, agreement.heads_of(edges, z), m)
        assert agreement.least(edges, z, m) == expected > 0


def test_orbits_are_those_of_the_graphs_own_symmetries(both_ways):
    edges = constructions.tripartite_edges(2)
    counted = orientations.orbits(edges, [*permutations(range(6)), [0, 0, 2, 2, 4, 4]])
    assert (len(counted), counted[:, 1].sum()) == (112, 4096)
    assert np.array_equal(counted, orientations.orbits(edges, triangles._renamings(2)))


@pytest.mark.parametrize("m", [3, 4, 6, 10])
def test_the_papers_own_size_gives_an_interval(m, certified):
    result = certified(verifier.verify("thm4-local", m=m))
    least, bound = result.values["min_error"], result.values["paper_bound"]
    assert result.verdict == "holds"
    assert bound == (1 - Fraction(1, 2**m)) ** 2**m / 24
    assert Fraction(1, 100) <= bound < least.lower < least.upper


@pytest.mark.parametrize(("m", "n", "papers"), [(1, 1, False), (2, 1, False), (2, 2, True)])
def test_one_hundredth_is_asserted_only_at_the_papers_size(m, n, papers):
    result = verifier.verify("thm4-local", m=m, n=n)
    assert any("1/100" in statement for statement, _ in result.statements) == papers
    assert bool(result.run.qualifications) != papers


@pytest.mark.parametrize(("n", "m"), [(1, 1), (1, 3), (2, 2), (2, 5)])
def test_the_argument_past_the_table_agrees_with_the_counts_on_it(n, m, monkeypatch):
    counted = verifier.verify("lemma4-triangles", n=n, m=m)
    for module in (triangles, tripartite):
        monkeypatch.setattr(module, "MAX_TABULATED", 0)
    for listed in (8, 0):
        monkeypatch.setattr(triangles, "MAX_STEPS", listed)
        argued = verifier.verify("lemma4-triangles", n=n, m=m)
        assert (argued.verdict, argued.values) == ("holds", counted.values)
        assert argued.run.statements[-1].basis == "argued"


def test_the_optimum_is_that_of_the_general_search_on_the_table():
    found = verifier.search("tripartite:n=1", m=3, average=True, family="local")
    assert found.values["local"] == verifier.verify("thm4-local", n=1, m=3).values["min_error"]


def test_the_order_of_the_orbits_is_the_released_one():
    assert fingerprint(triangles.orbits(2)) == "d41c0ec952bd1e1f"


def test_weights_too_long_for_the_search_leave_an_explained_interval():
    result = verifier.verify("thm4-local", n=3, m=14)
    assert not result.values["min_error"].exact
    assert "one fixed order" in result.notes[-1]


def test_the_interval_is_the_triangles_and_a_fixed_order(monkeypatch):
    monkeypatch.setattr(orientations, "MAX_EDGES", 0)
    edges = constructions.tripartite_edges(1)
    fixed = sum(oracle.error_at(edges, heads, 3, [0, 1, 2]) for heads in product(*edges)) / 24
    assert verifier.verify("thm4-local", n=1, m=3).values["min_error"].upper == fixed
    least = verifier.verify("thm4-local", n=2, m=2).values["min_error"]
    assert least.lower == Fraction(2, 12) * Fraction(9, 64)
    assert least.upper == Fraction(81, 512)


def test_a_certificate_with_a_shard_missing_proves_no_optimum(tmp_path, monkeypatch):
    monkeypatch.setattr(triangles, "_ORBITS_PER_SHARD", 50)
    verifier.verify("thm4-local", cert=(path := tmp_path / "c.json"))
    stored = json.loads(path.read_text())
    stored["sweeps"]["orders"].pop()
    path.write_text(json.dumps(stored))
    with pytest.raises(verifier.Invalid, match="min_error"):
        verifier.check(path)


@pytest.mark.parametrize(("n", "m"), [(1, 1), (2, 2), (3, 2), (4, 3)])
def test_the_steps_hold(n, m, certified):
    result = certified(verifier.verify("lemma4-triangles", n=n, m=m))
    assert result.verdict == "holds"
    assert result.values["expected_cyclic"] == Fraction(n**3, 4)


def a_third_label(cells):
    cells[0, 0] = cells.max() + 1


def a_biased_edge(cells):
    cells[0, 0] = cells[0, -1]


def two_edges_that_turn_together(cells):
    cells[1] = np.where(cells[0] == cells[0].min(), cells[1].min(), cells[1].max())


@pytest.mark.parametrize("claim", CLAIMS)
@pytest.mark.parametrize("n", [2, 4])
@pytest.mark.parametrize("damage", [a_third_label, a_biased_edge, two_edges_that_turn_together])
def test_a_broken_class_is_refuted(claim, n, damage, monkeypatch):
    real = constructions.orientations

    def broken(vertices, edges):
        part = real(vertices, edges)
        cells = part.cells.copy()
        if len(edges) > 1:
            damage(cells)
        return replace(part, cells=cells)

    monkeypatch.setattr(constructions, "orientations", broken)
    assert verifier.verify(claim, n=n).verdict == "refuted"


@pytest.mark.parametrize(("claim", "n"), [*product(CLAIMS, [2, 4]), ("thm4-local", 16)])
def test_a_graph_without_triangles_is_refuted(claim, n, monkeypatch):
    pairs = combinations(range(3 * n), 2)
    edges = [(a, b) for a, b in pairs if (a + b) % 2]
    real = constructions.tripartite_edges
    monkeypatch.setattr(constructions, "tripartite_edges", lambda k: edges if k == n else real(k))
    result = verifier.verify(claim, n=n)
    assert result.verdict == "refuted"
    assert ("E[C] = N³/4", False) in result.statements


@pytest.mark.parametrize(
    "words",
    ["thm4-local --m 0", "thm4-local --m 99", "thm4-local --n 8193", "lemma4-triangles --n 9"],
)
def test_sizes_past_the_limits_are_bad_input(words, command):
    assert command(*words.split()).code == 2
