"""The three learners of Section 4, and the union of Theorem 4.4."""

from dataclasses import replace
from fractions import Fraction
from itertools import combinations, product
from math import comb, exp
from random import Random

import numpy as np
import pytest
from oracle import section4 as oracle

from verifier import BadInput, verify
from verifier.paper import constructions
from verifier.paper.constructions import DOLLAR, OWN, STAR
from verifier.paper.section4 import validation
from verifier.paper.section4.edge_learner import Constant, EdgeLearner
from verifier.paper.section4.owners import OwnerLearner
from verifier.paper.section4.regions import Outcomes

UNION = {"min_loss": 1, "consistent": Fraction(1, 32)}
REFERENCE = [
    ("lemma4-owner-learner", {}, {"failure": Fraction(2**12 + 1, 3**12)}),
    ("lemma4-owner-learner", {"q": 3, "k": 1}, {"failure": 1, "paper_bound": 1}),
    ("lemma4-edge-learner", {}, {"targets": 15, "bound": Fraction(3, 4) ** 11}),
    ("lemma4-validation", {}, {"targets": 7 + 22 + 21 + 1}),
    # Only the marker is drawn with chance 1/16, and then a guess misses 3/4 in two cases of three.
    ("thm4-union", {"q": 2}, UNION | {"distributions": 3 + 21, "min_failure": Fraction(37, 64)}),
    ("thm4-union", {"n": 2, "q": 2}, {"min_loss": 1, "distributions": comb(18, 8) + 21}),
]


@pytest.mark.parametrize(("claim", "params", "values"), REFERENCE)
def test_reference_values(claim, params, values, certified):
    result = certified(verify(claim, **params))
    assert result.verdict == "holds"
    assert {name: result.values[name] for name in values} == values


def test_the_union_is_argued_only_past_the_table():
    for q, basis in ((2, "checked"), (5, "argued")):
        bases = {s.id: s.basis for s in verify("thm4-union", q=q).run.statements}
        assert (bases["consistent"], bases["weighted"]) == (basis, basis)


@pytest.mark.parametrize(("k", "grid"), [(2, 3), (4, 2)])
def test_lumping_points_into_regions_loses_nothing(k, grid):
    found = verify("lemma4-owner-learner", k=k, grid=grid).values["failure"]
    assert found == oracle.owner_failure_on_grid(k, grid, Fraction(1, 4))


def random_masses(random, points):
    weights = [random.randint(1, 20) ** 2 for _ in points]
    return [(x, Fraction(w, sum(weights))) for x, w in zip(points, weights, strict=True)]


def test_the_bound_for_all_distributions_against_random_ones():
    random, closest = Random(0), 0
    owner = oracle.g((1, 0))
    stars = [x for x in oracle.points_near((1, 0)) if owner(x) == "*"]
    orientations = list(product(*combinations(range(3), 2)))
    cases = [
        (owner, stars, oracle.owner_learner),
        (lambda z: z[0], orientations, oracle.edge_learner),
    ]
    for (target, points, learner), _ in product(cases, range(40)):
        masses = random_masses(random, random.sample(points, 3))
        k, epsilon = random.randint(2, 4), Fraction(random.randint(1, 9), 20)
        share = oracle.failure(target, masses, learner, k, epsilon) / (1 - epsilon) ** (k - 1)
        closest = max(closest, share)
    assert Fraction(3, 4) < closest <= 1


def test_the_argued_bound_for_the_union_against_the_exact_chance():
    """With masses a, b in two regions of wrong owners, and the rest outside the component."""
    k = 40
    for a, b in product([Fraction(i, 10) for i in range(6)], repeat=2):
        outside = 1 - a - b
        losses = [(a + b, outside**k)]
        losses += [(other, (own + outside) ** k - outside**k) for own, other in ((a, b), (b, a))]
        for epsilon, _ in losses:
            assert sum(p for loss, p in losses if loss >= epsilon) <= 3 * exp(-k * epsilon / 2)


@pytest.mark.parametrize(
    ("wrong", "accepted"),
    [
        ((0, 2, 1, 0), True),
        ((0, 3, 1, 0), False),  # wrong on the one region that it has seen
        ((0, 2, 1, 1), False),  # wrong after it has seen both
    ],
)
def test_the_premise_of_the_bound(wrong, accepted):
    outcomes = Outcomes(["a", "b"], dict.fromkeys([1, 2, 3]), wrong)
    assert outcomes.errs_only_outside_one_region() == accepted


def assign(index, label):
    """Wrap a construction so that one cell changes."""

    def wrap(make):
        def broken(*sizes, **named):
            made = make(*sizes, **named)
            cells = made.cells.copy()
            cells[index] = label
            return replace(made, cells=cells)

        return broken

    return wrap


def use(replacement):
    return lambda _: replacement


def one_block(choose):
    """An owner learner that reads only one of the blocks in which it saw *."""

    def broken(self, sample):
        starred = sorted(seen for seen in sample if seen.label == STAR)
        return choose(self, sample - set(starred[1:]))

    return broken


def deaf(choose):
    """One that drops the private labels."""
    return lambda self, sample: choose(self, frozenset(s for s in sample if s.label < OWN))


def put_off_by_dollars(choose):
    def broken(self, sample):
        outside = any(seen.label == DOLLAR for seen in sample)
        return self.background if outside else choose(self, sample)

    return broken


def some_edge(choose):
    """A proper edge learner: after one label, the first edge that has it."""
    return lambda self, labels: next(h for ends, h in self.edges.items() if labels <= ends)


def stars_outside(make):
    return lambda *sizes: replace(make(*sizes), outside=STAR)


def a_repeated_edge(edges):
    return lambda n: [*edges(n)[:-1], edges(n)[0]]


BROKEN = [
    ("lemma4-owner-learner", OwnerLearner, "choose", one_block, {"one-region", "grid"}),
    ("lemma4-owner-learner", OwnerLearner, "choose", deaf, {"one-region", "grid"}),
    ("lemma4-owner-learner", OwnerLearner, "choose", put_off_by_dollars, {"dollars"}),
    (
        "lemma4-owner-learner",
        constructions,
        "says_star",
        use(lambda a, b, _: a or b),
        {"block-losses"},
    ),
    ("lemma4-owner-learner", constructions, "build", assign((0, 21), OWN + 1), {"labels"}),
    ("lemma4-edge-learner", EdgeLearner, "choose", some_edge, {"one-region"}),
    (
        "lemma4-edge-learner",
        EdgeLearner,
        "choose",
        use(lambda _, ys: Constant(min(ys))),
        {"one-region"},
    ),
    ("lemma4-edge-learner", constructions, "build", assign((0, 0), STAR), {"two-labels"}),
    ("lemma4-edge-learner", constructions, "tripartite_edges", a_repeated_edge, {"two-labels"}),
    ("lemma4-validation", validation, "validate", use(lambda _: 0), {"validation"}),
    ("lemma4-validation", validation, "validate", lambda f: lambda e: 1 - f(e), {"validation"}),
    ("lemma4-validation", validation, "validate", lambda f: lambda e: f(e[:1]), {"validation"}),
    ("lemma4-validation", OwnerLearner, "choose", use(lambda *_: 7), {"other-learner"}),
    ("lemma4-validation", constructions, "join", assign((0, -1), STAR), {"no-worse"}),
    ("thm4-union", constructions, "poisoned", stars_outside, {"outsiders"}),
    ("thm4-union", constructions, "incidence", stars_outside, {"outsiders"}),
    ("thm4-union", constructions, "join", assign((0, -1), DOLLAR + 1), {"one-component"}),
]


@pytest.mark.parametrize(("claim", "home", "name", "breaking", "false"), BROKEN)
def test_a_broken_class_or_learner_is_refuted(claim, home, name, breaking, false, monkeypatch):
    monkeypatch.setattr(home, name, breaking(getattr(home, name)))
    result = verify(claim, jobs=1, **({"q": 2} if claim == "thm4-union" else {}))
    assert result.verdict == "refuted"
    assert false <= {s.id for s in result.run.statements if s.truth is False}


@pytest.mark.parametrize(
    ("cells", "label", "false"),
    [
        (np.s_[-1, :4], STAR, "consistent"),  # h_$ fits every hard pair of the poisoned block
        (np.s_[7:14, -56:], DOLLAR, "weighted-fails weighted"),  # some owners lose their rivals
    ],
)
def test_a_join_that_changes_a_least_error_is_refuted(cells, label, false, monkeypatch):
    build = constructions.build
    broken = assign(cells, label)(build)
    monkeypatch.setattr(
        constructions, "build", lambda text: (broken if "+" in text else build)(text)
    )
    statements = verify("thm4-union", q=2, jobs=1).run.statements
    assert [s.id for s in statements if s.truth is False] == false.split()


@pytest.mark.parametrize(
    ("claim", "params", "message"),
    [
        ("lemma4-owner-learner", {"q": 6}, "prime power"),
        ("lemma4-owner-learner", {"grid": 100}, "coarser grid"),
        ("lemma4-validation", {"q": 6}, "prime power"),
        ("lemma4-edge-learner", {"n": 3}, "from 1 to 2"),
        ("thm4-union", {"n": 2, "q": 5}, "keep q to 4"),
    ],
)
def test_parameters_out_of_range(claim, params, message):
    with pytest.raises(BadInput, match=message):
        verify(claim, **params)
