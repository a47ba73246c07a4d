"""Forgeries that are right in all but one respect, so that just one guard stands in their way."""

from dataclasses import replace
from fractions import Fraction

import pytest

from verifier import Invalid
from verifier.classes.table import Table
from verifier.learners import counts
from verifier.learners.distributions import AllDistributions
from verifier.learners.envelopes import LeastEnvelope
from verifier.learners.families import FAMILIES
from verifier.learners.lenient import LenientError
from verifier.learners.models import Model
from verifier.learners.questions import on_tasks
from verifier.learners.symmetric import symmetry

TWO = [(0, 0), (1, 0)]
SQUARE = [(0, 0), (0, 1), (1, 0), (1, 1)]
# No loss is above 1, so any learner of TWO has this bound.
TRIVIAL = {"bound": 1, "trees": [[0], [0]], "worst": [0, [1, 1]]}


def finite(family, rows=TWO, **model):
    return on_tasks(Table.of(rows), Model(**model), [FAMILIES[family]])[family]


def everywhere(family, **model):
    return AllDistributions(Table.of(TWO), Model(m=2, pairs="all", **model), FAMILIES[family])


def learner(*parts, **subdivision):
    return {"by": "learner", "learner": list(parts), "subdivision": TRIVIAL | subdivision}


def test_no_ordering_of_a_sample_is_left_without_an_output():
    asked = everywhere("consistent")
    shares = asked.multisets.orderings.tolist()
    part = {"choices": [asked.multisets.labeller.tolist()], "shares": shares}
    assert asked.check(learner(part)).upper == 1
    for forged in ([*shares[:-1], 0], [0] * len(shares)):
        with pytest.raises(Invalid, match="do not add up"):
            asked.check(learner(part | {"shares": forged}))
    with pytest.raises(Invalid, match="no learner"):
        asked.check(learner())


def test_a_regularizer_answers_every_sample_in_its_own_share():
    """Two regularizers that divide the samples between them are no mixture of regularizers."""
    asked = everywhere("weighted")
    orderings = asked.multisets.orderings.tolist()
    first = {"share": 1, "psi": [[0, 1]], "divisors": [9], "uses": [orderings]}
    assert asked.check(learner(first)).upper == 1
    most = first | {"uses": [[*orderings[:-1], 0]]}
    last = first | {"psi": [[1, 0]], "uses": [[0] * (len(orderings) - 1) + orderings[-1:]]}
    with pytest.raises(Invalid, match="every ordering"):
        asked.check(learner(most, last))


@pytest.mark.parametrize(
    ("subdivision", "reason"),
    [
        ({"trees": [[[0, 0, 1, 1], 0, 0], [0]]}, "repeated"),
        ({"trees": [[0, 0], [0]]}, "a node too many"),
        ({"worst": [0, [0, 0]]}, "no mass"),
    ],
)
def test_a_subdivision_is_well_formed(subdivision, reason):
    order = {"share": 1, "psi": [[0, 1]]}
    assert everywhere("hard").check(learner(order, trees=[[[0, 1, 1, 1], 0, 0], [0]])).upper == 1
    with pytest.raises(Invalid, match=reason):
        everywhere("hard").check(learner(order, **subdivision))


def test_the_pairs_of_a_leaf(monkeypatch):
    leaf = {"pairs": [0, 1], "weights": [1, 1]}
    pairs = [[0, [1, 1]], [1, [1, 1]]]
    evidence = {"by": "counts", "bound": "1/16", "pairs": pairs, "tree": [leaf]}
    assert everywhere("any").check(evidence).lower == Fraction(1, 16)
    for change, reason in (
        ({"bound": "1000001/16000000"}, "does not prove"),
        ({"pairs": []}, "no pair"),
        ({"tree": [leaf | {"pairs": [0, 0]}]}, "repeated"),
    ):
        with pytest.raises(Invalid, match=reason):
            everywhere("any").check(evidence | change)
    monkeypatch.setattr(counts, "MAX_OPTIONS", 1)
    with pytest.raises(Invalid, match="options"):
        everywhere("any").check(evidence)


def test_no_decision_of_a_lottery_is_left_out():
    asked = finite("consistent", n=2, distinct=True, randomized=True)
    choices = {"by": "choices", "choices": asked.tasks.mistakes.argmin(axis=1).tolist()}
    lottery = {"by": "lotteries", "learners": [choices]}
    assert asked.check(lottery | {"shares": [[2, 2, 2]]}).upper == 1
    for shares in ([2, 2, 1], [0, 0, 0]):
        with pytest.raises(Invalid, match="no common sum"):
            asked.check(lottery | {"shares": [shares]})
    with pytest.raises(Invalid, match="no learner"):
        asked.check(lottery | {"learners": [], "shares": []})


def test_a_prior_has_weight_and_no_stray_evidence():
    asked = finite("any", n=1, randomized=True)
    prior = {"by": "prior", "tasks": [0, 1], "weights": [1, 1]}
    assert asked.check(prior).lower == Fraction(1, 2)
    for change, reason in (({"weights": [0, 0]}, "no task"), ({"evidence": {}}, "no evidence")):
        with pytest.raises(Invalid, match=reason):
            asked.check(prior | change)


def test_a_family_without_a_regularizer_takes_none():
    """With λ = 1 this ψ makes training mistakes, which `consistent` may not."""
    evidence = {"by": "regularizer", "psi": [[0, 9]], "divisors": [1]}
    assert finite("weighted_fixed", n=2).check(evidence).upper == 2
    with pytest.raises(Invalid, match="no regularizer"):
        finite("consistent", n=2).check(evidence)


def test_a_test_point_outside_every_support_has_no_question():
    asked = finite("local_soft", m=1, pairs=((0, (1, 0)),), average=True)
    with pytest.raises(Invalid, match="no query"):
        asked.check({"by": "points", "points": [1], "evidence": [{}]})


def test_the_lenient_bound_refuses_a_class_past_its_limit():
    asked = finite("weighted", [(y,) for y in range(70)], m=0, pairs="uniform", average=True)
    with pytest.raises(Invalid, match="there are too many hypotheses"):
        LenientError(asked.tasks, asked.family).check({"by": "subsets"})


def test_a_pseudocube_repeats_no_point_and_no_row():
    asked = LeastEnvelope(finite("proper", SQUARE, n=1).tasks, 1)
    assert asked.check({"by": "words", "points": [0, 1], "rows": [0, 1, 2, 3]}).lower == 2
    for evidence in (
        {"by": "words", "points": [0, 0], "rows": [0, 2]},
        {"by": "words", "points": [0], "rows": [0, 0]},
        {"by": "refutation", "size": 2, "pseudocubes": [[[0, 0], SQUARE]], "proof": b""},
    ):
        with pytest.raises(Invalid, match="an entry is repeated"):
            asked.check(evidence)


@pytest.mark.parametrize("family", ["hard", "weighted_fixed"])
@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"samples": [1, 0]}, "does not keep the mistakes"),  # though it keeps every query
        ({"points": [1, 0]}, "not a symmetry of the class"),
        *(({part: [0, 0]}, "repeated") for part in ("hypotheses", "points", "samples", "tasks")),
    ],
)
def test_a_symmetry_with_one_fault(family, change, reason):
    asked = finite(family, m=1, pairs=((0, (Fraction(1, 2),) * 2),) * 2)
    identity = {part: [0, 1] for part in ("hypotheses", "points", "samples", "tasks")}
    assert symmetry(asked.tasks, asked.family, identity).queries.tolist() == list(range(8))
    with pytest.raises(Invalid, match=reason):
        symmetry(asked.tasks, asked.family, identity | change)
    with pytest.raises(Invalid, match="a target errs"):
        symmetry(replace(asked.tasks, targets=asked.tasks.targets + 1), asked.family, identity)
