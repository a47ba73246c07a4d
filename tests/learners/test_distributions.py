"""All distributions and sample complexity: known values, and forgeries of each rule."""

import json
from fractions import Fraction
from itertools import permutations

import pytest
from agreement.learners import sides
from conftest import ROOT

import verifier
from verifier import BadInput, Invalid
from verifier.classes.table import Table
from verifier.kernel.bounds import Bounds
from verifier.kernel.hints import Hints
from verifier.kernel.question import at_least
from verifier.learners.distributions import AllDistributions
from verifier.learners.families import FAMILIES
from verifier.learners.models import Model
from verifier.provers.learners import nested
from verifier.provers.rounds import settle_here
from verifier.render.predictors import _rank

CASES = json.loads((ROOT / "tests/cases/learners.json").read_text())["cases"]
TWO = [(0, 0), (1, 0)]
HEXAGON = [(0, 0), (0, 1), (1, 1), (1, 2), (2, 2), (2, 0)]
SIX = CASES[0]["table"].split()
TOLERANCE = Fraction(1, 1000)


def question(family, rows=HEXAGON, m=2, **model):
    return AllDistributions(Table.of(rows), Model(m=m, pairs="all", **model), FAMILIES[family])


def solved(asked):
    result = nested.Found(at_least(0))
    bounds = Bounds({"error": result.answer})
    settle_here({"error": asked}, bounds, Hints(tolerance=TOLERANCE), None, result.keep)
    return result


@pytest.mark.parametrize("case", [case for case in CASES if "about" in case])
def test_the_reference_values(case, certified):
    rows = [list(word) for word in case["table"].split()]
    result = certified(verifier.search(rows, list(case["about"]), m=2, pairs="all"))
    assert result.verdict == "solved"
    for family, about in case["about"].items():
        lower, upper = sides(result.values[family])
        assert lower - 0.0002 <= about <= upper + 0.0002 and upper - lower <= TOLERANCE


@pytest.mark.parametrize("m", [0, 1, 3, 6])
def test_two_hypotheses(m):
    expected = verifier.search(TWO, "any", m=m, pairs="all").values["any"]
    assert sides(expected)[0] <= Fraction(m**m, (m + 1) ** (m + 1)) <= sides(expected)[1]
    chance = verifier.search(TWO, "hard", m=m, pairs="all", epsilon="1/10").values["hard"]
    lower, upper = sides(chance)
    # The supremum is not attained, so no distribution gives it as a lower bound.
    assert upper - TOLERANCE <= lower < Fraction(9, 10) ** m <= upper or lower == 1 == upper > m


def test_the_order_of_a_sample_is_a_coin():
    result = verifier.search(SIX, "any", m=2, pairs="all")
    predict = result.learners["any"].predict
    samples = [[(x, row[x]), (z, row[z])] for row in SIX for x, z in permutations(range(3), 2)]
    assert any(predict(s, x) != predict(s[::-1], x) for s in samples for x in range(3))
    assert "on 1 of 2 orderings" in str(result)


def test_the_orderings_of_a_sample_are_numbered_as_in_a_dictionary():
    orderings = sorted(set(permutations([0, 0, 1, 2, 2])))
    assert [_rank(list(points), 3) for points in orderings] == list(range(30))


@pytest.mark.parametrize("family", ["any", "hard"])
def test_below_is_decided_beyond_the_tolerance(family):
    def verdict(bound):
        return verifier.search(TWO, family, m=2, pairs="all", below=bound).verdict

    assert verdict(Fraction(4, 27)) == "refuted"
    assert verdict(Fraction(4, 27) + Fraction(1, 10**6)) == "holds"
    assert (verdict(0), verdict(2)) == ("refuted", "holds")


def test_a_users_regularizer_is_certified(certified):
    result = certified(verifier.score(HEXAGON, [0, 1, 2, 3, 4, 5], m=2, pairs="all", below="0.26"))
    assert result.verdict == "holds" and result.values == {"error": Fraction(1, 4)}
    assert result.witness["worst_task"]["distribution"] == "uniform on 0 1"


def test_the_sample_complexity_of_the_hexagon(certified):
    result = certified(verifier.pac("hexagon", "all", epsilon="1/4", delta="3/5"))
    assert (result.verdict, result.values["any"], result.values["hard"]) == ("solved", 2, 3)
    assert result.witness["hard"]["obstruction"]["m"] == 2
    assert result.learners["hard"].error <= Fraction(3, 5)


def test_a_supremum_of_just_delta_is_enough():
    def needed(delta, **options):
        return verifier.pac(TWO, "any,hard", epsilon="1/4", delta=delta, **options).values

    assert needed(Fraction(27, 64)) == {"any": 3, "hard": 3}
    assert needed(Fraction(27, 64) - Fraction(1, 10**5)) == {"any": 4, "hard": 4}
    assert needed(Fraction(27, 128), randomized=True) == {"any": 3, "hard": 3}


def test_pac_below(certified):
    given = {"epsilon": "1/4", "delta": "3/5", "below": 3}
    assert certified(verifier.pac("hexagon", "any", **given)).verdict == "holds"
    assert certified(verifier.pac("hexagon", "hard", **given)).verdict == "refuted"


def test_one_hypothesis_needs_no_example():
    assert set(verifier.pac([[0, 1]], epsilon="0.1", delta="0.1").values.values()) == {0}


def test_past_the_largest_sample_only_bounds_are_given(monkeypatch, certified):
    monkeypatch.setattr("verifier.learners.multisets.MAX_MULTISETS", 3)
    result = certified(verifier.pac(TWO, "hard", epsilon="0.1", delta="0.1"))
    assert result.verdict == "undecided" and result.values == {"hard": verifier.Interval(3, 28)}


@pytest.mark.parametrize(("points", "m"), [(9, 1), (4, 40)])
def test_a_question_past_the_limits_is_refused(points, m):
    with pytest.raises(BadInput, match="the limit is"):
        verifier.search([[0] * points, [1] * points], m=m, pairs="all")


def changed(evidence, **fields):
    """The evidence for a learner, with other fields in its first part or in its subdivision."""
    part = {name: fields.pop(name) for name in list(fields) if name not in evidence["subdivision"]}
    learner = [evidence["learner"][0] | part, *evidence["learner"][1:]]
    return evidence | {"learner": learner, "subdivision": evidence["subdivision"] | fields}


@pytest.mark.parametrize("epsilon", [None, Fraction(1, 4)])
def test_forged_subdivisions_are_rejected(epsilon):
    asked = question("hard", epsilon=epsilon)
    found = solved(asked)
    trees = found.upper["subdivision"]["trees"]
    for fields in (
        {"bound": found.answer.lower - Fraction(1, 10**9)},
        {"trees": []},
        {"trees": trees[:-1]},
        {"trees": [[]] * 6},
        {"trees": [[0]] * 6},
        {"trees": [tree[:-1] for tree in trees]},
        {"trees": [[*tree, 0] for tree in trees]},
        {"trees": [[[0, 0, 1, 1], 0, 0]] * 6},
        {"trees": [[[0, 1, 0, 1], 0, 0]] * 6},
        {"trees": [[[0, 1, -1, 1], 0, 0]] * 6},
        {"trees": [[[0, 2, 1, 1], 0, 0]] * 6},
        {"worst": [0, [0, 0]]},
        {"worst": [6, [1, 1]]},
        {"worst": [0, [2, -1]]},
        {"share": 0},
        {"share": 2},
        {"psi": [[0] * 5]},
        {"divisors": [1]},
    ):
        with pytest.raises(Invalid):
            asked.check(changed(found.upper, **fields))
    with pytest.raises(Invalid):
        question("hard", m=1, epsilon=epsilon).check(found.upper)


def test_a_learner_of_another_family_is_rejected():
    mixed = solved(question("hard", TWO, randomized=True)).upper
    lottery = solved(question("proper", TWO, randomized=True)).upper
    choices = solved(question("consistent")).upper
    shares = choices["learner"][0]["shares"]
    uses = {"divisors": [100], "uses": [question("hard").multisets.orderings.tolist()]}
    order = changed(solved(question("hard")).upper, **uses)
    assert question("weighted").check(order).upper == Fraction(1, 4)
    for asked, evidence in (
        (question("hard", TWO), mixed),
        (question("proper", TWO), lottery),
        (question("hard"), choices),
        (question("any"), choices),
        (question("consistent"), choices | {"learner": []}),
        (question("consistent"), changed(choices, shares=[0] * len(shares))),
        (question("consistent"), changed(choices, shares=[shares[0], 9, *shares[2:]])),
        (question("consistent"), changed(choices, choices=[[0] * len(shares)], bound=1)),
        (question("weighted_fixed"), order),
        (question("weighted"), changed(order, uses=[[1] * len(shares)])),
    ):
        with pytest.raises(Invalid):
            asked.check(evidence)


def test_forged_branch_trees_are_rejected():
    asked = question("any", TWO)
    found = solved(asked)
    tree = found.lower["tree"]
    assert len(tree) > 1
    for fields in (
        {"bound": found.answer.upper + Fraction(1, 10**9)},
        {"tree": []},
        {"tree": tree[:-1]},
        {"tree": tree[-1:]},
        {"tree": [{"pairs": [], "weights": []}]},
        {"tree": [{"pairs": [0], "weights": [0]}]},
        {"tree": [{"pairs": [0, 1], "weights": [-1, 0]}]},
        {"pairs": []},
        {"pairs": [[target, [1, 0]] for target, _ in found.lower["pairs"]]},
    ):
        with pytest.raises(Invalid):
            asked.check(found.lower | fields)
    for other in (
        question("any", TWO, randomized=True),
        question("any", TWO, 3),
        question("hard", TWO),
    ):
        with pytest.raises(Invalid):
            other.check(found.lower)


def test_forged_hard_pairs_are_rejected():
    lower = solved(question("hard")).lower
    order = {"by": "regularizer", "psi": [list(range(6))]}
    for family, evidence in (
        ("hard", lower | {"pairs": []}),
        ("hard", lower | {"bound": Fraction(251, 1000)}),
        ("hard", lower | {"pairs": lower["pairs"][:1]}),
        ("hard", lower | {"evidence": order}),
        ("hard", lower | {"evidence": {}}),
        ("local", lower),
    ):
        with pytest.raises(Invalid):
            question(family).check(evidence)
