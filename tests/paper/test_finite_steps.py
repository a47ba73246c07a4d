"""The medians, ties, three-cycles, gluing and the owner-first rule: by brute force, and broken."""

from dataclasses import replace
from itertools import combinations, permutations, product

import numpy as np
import pytest

import verifier
from verifier import registry
from verifier.classes.planes import CyclicPlane, Plane, first_difference_set
from verifier.paper import constructions
from verifier.paper.section4 import incidence, medians, owner_first, ties
from verifier.paper.section5 import integrability

FANO = CyclicPlane(2, first_difference_set(2))


def values(claim, **size):
    result = verifier.verify(claim, jobs=1, **size)
    assert result.verdict == "holds"
    return result.values


def test_the_best_vertex_is_that_of_every_pair_of_large_sets():
    large = [set(some) for size in range(4, 8) for some in combinations(range(7), size)]
    lines = [set(FANO.line(v).tolist()) for v in range(7)]
    least = min(max(len(lines[v] & w) for v in u) for u in large for w in large)
    assert values("lemma4-medians", q=2)["min_out_neighbours"] == least


def test_every_ranking_with_ties_is_refined():
    rankings = {tuple(a < b for a in psi for b in psi) for psi in product(range(4), repeat=4)}
    assert values("lemma4-ties")["regularizers"] == len(rankings)


def test_every_contraction_consistent_choice_is_tried():
    menus = [menu for size in (1, 2, 3) for menu in combinations(range(3), size)]
    consistent = [
        choices
        for choices in product(*menus)
        if all(
            small_choice == choice
            for (small, small_choice), (menu, choice) in permutations(
                zip(menus, choices, strict=True), 2
            )
            if choice in small and set(small) <= set(menu)
        )
    ]
    assert values("prop5-three-cycles", hypotheses=3)["choice_functions"] == len(consistent)


def test_the_owner_first_rule_errs_on_no_sample_where_the_claim_says_it_cannot():
    table = constructions.build("incidence:q=2")
    cells, owner = table.cells, owner_first._owners(table)
    psi = owner_first.owner_first(owner, len(cells))
    target = cells[0]
    region = np.where(target == constructions.STAR, owner, -1).tolist()
    bit = {one: 1 << i for i, one in enumerate(dict.fromkeys(region))}
    _, wrong = owner_first._errors(cells, psi, owner, target)
    stars = np.flatnonzero(target == constructions.STAR).tolist()
    found = [0] * len(wrong)
    for sample in product([*stars, region.index(-1)], repeat=2):
        space = (cells[:, sample] == target[list(sample)]).all(axis=1)
        errs = (psi[space] == psi[space].min(axis=0)) & (cells[space] != target)
        met = sum({bit[region[x]] for x in sample})
        found[met] |= sum({bit[region[x]] for x in np.flatnonzero(errs.any(axis=0))})
    assert any(found)
    assert all(found[met] == wrong[met] for met in range(len(wrong)) if met.bit_count() <= 2)


def use(replacement):
    return lambda _: replacement


def rises_only(_):
    return lambda three: next((r for r in range(3) if three[(r + 1) % 3] < three[r]), None)


def without_a_layer(arcs):
    return lambda plane, v: arcs(plane, v) if v >= plane.size else []


def with_a_cycle(functions):
    return lambda n: [choice | {(0, 1): 0, (1, 2): 1, (0, 2): 2} for choice in functions(n)]


BREAKAGES = [
    ("lemma4-medians", medians, "falling_layer", rises_only, "falls"),
    ("lemma4-medians", medians, "median", use(lambda psi: psi[:, :1]), "halves"),
    ("lemma4-medians", Plane, "out_neighbours", without_a_layer, "vertex"),
    ("lemma4-ties", ties, "refined", use(lambda psi: psi), "strict"),
    ("lemma4-ties", ties, "refined", use(lambda psi: 0 * psi + np.arange(4)), "induced"),
    ("prop5-three-cycles", integrability, "choice_functions", with_a_cycle, "no-cycle"),
    ("prop5-three-cycles", integrability, "choice_functions", with_a_cycle, "order"),
    ("thm4-owner-first", owner_first, "owner_first", lambda f: lambda *a: 0 * f(*a), "one-region"),
    ("thm4-owner-first", constructions, "says_star", use(lambda _, n, z: n > z), "one-region"),
]


@pytest.mark.parametrize(("claim", "home", "name", "breaking", "false"), BREAKAGES)
def test_a_broken_step_is_refuted(claim, home, name, breaking, false, monkeypatch):
    monkeypatch.setattr(home, name, breaking(getattr(home, name)))
    statements = verifier.verify(claim, jobs=1).run.statements
    assert false in {s.id for s in statements if s.truth is False}


def test_lines_that_are_no_plane_do_not_mix():
    assert incidence.mixes(FANO)
    assert not incidence.mixes(CyclicPlane(3, np.arange(4)))


@pytest.mark.parametrize("number", ["3.6", "B.1"])
def test_the_gluing_step_needs_the_dollars(number, monkeypatch):
    (step,) = (one for one in registry.theorems()[number].steps if one.claim == "lemma2-range")
    (size,) = step.sizes
    assert values("lemma2-range", class_=size["class"])["max_range"] > 2
    block = constructions.poisoned_block

    def starry(n, k):
        return replace(block(n, k), outside=constructions.STAR)

    monkeypatch.setattr(constructions, "poisoned_block", starry)
    assert verifier.verify("lemma2-range", class_=size["class"], jobs=1).verdict == "refuted"
