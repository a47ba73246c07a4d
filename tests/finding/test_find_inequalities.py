"""The known inequalities refute what they rule out, and lose no class."""

from random import Random

import pytest
from agreement.find import EXACT, condition
from oracle import find as oracle

import verifier
from verifier.kernel.errors import Invalid
from verifier.provers.quantities.unknown.regions import by_inequalities
from verifier.quantities.unknown.existence import Existence, Frame
from verifier.surveys import terms


def question(text, points, labels=None, hypotheses=None):
    frame = Frame(points, labels, hypotheses, False)
    return Existence(terms.condition(text, None).condition, frame)


def evidence(text, *frame):
    return by_inequalities(question(text, *frame))


@pytest.mark.parametrize(
    ("text", "points"),
    [
        ("vc > points", 20),
        ("littlestone < vc", 6),
        ("hypotheses < 2 ** ds", 64),
        ("density > rtd or star >= hypotheses", 12),
        ("nctd > td and any(n=2) > 0", 12),
        ("natarajan < ds and labels <= 2", 9),
        ("hypotheses % 2 == 0 and hypotheses % 2 == 1 and vc >= 0", 4),
    ],
)
def test_no_search_is_needed(text, points, certified):
    result = certified(verifier.find(text, points, jobs=1))
    assert result.verdict == "refuted" and "known inequalities" in " ".join(result.run.notes)


@pytest.mark.parametrize(
    "text",
    [
        "ds > natarajan",  # ds ≤ vc ≤ natarajan needs two labels
        "littlestone <= vc",
        "density > ds",  # that is a cited theorem
        "density > 0 and density < 1",
        "vc > points or labels == 3",
        "list_ds(k=1) > list_ds",
        "hypotheses > 10 ** 9",
        "2 ** (vc / 2) > 0",
    ],
)
def test_what_they_allow_is_not_refuted(text):
    assert evidence(text, 4) is None
    with pytest.raises(Invalid):
        question(text, 4).check({"by": "inequalities", "trees": [[], []]})


@pytest.mark.parametrize(("points", "labels"), [(3, 2), (2, 3)])
def test_no_class_is_lost(points, labels):
    random, refuted = Random(labels), 0
    measured = {tuple(values.items()) for _, values in oracle.measured(points, labels)}
    for _ in range(60):
        asked = condition(random, [*EXACT, "points", "td"])
        if found := evidence(oracle.text(asked), points, labels):
            refuted += 1
            assert question(oracle.text(asked), points, labels).check(found).truth is False
            assert not any(oracle.truth(asked, dict(values)) for values in measured), asked
    assert refuted >= 10


@pytest.mark.parametrize(
    ("text", "trees"),
    [
        ("littlestone < vc", []),
        ("littlestone < vc", [[], []]),
        ("littlestone < vc", [["vc", 0, []], []]),
        ("littlestone < vc", [["vc", 0, [], []], []]),
        ("ds > natarajan", [["ds", 0, [], ["ds", 1, [], []]]]),
        ("ds > natarajan", [["ds", 0, [], ["ds", 1, [], []]]] * 2),
        ("ds > natarajan", [["ds", 0, [], ["ds", 1, [], []]], ["vc", 0, [], []]]),
        ("density > 0 and density < 1", [["density", 0, [], []]] * 2),
        ("vc == 1", [["vc", "1/2", [], []], []]),
        ("vc == 1", [["vc", 10**9, [], []], []]),
    ],
)
def test_a_tree_must_cover_every_value(text, trees):
    with pytest.raises(Invalid):
        question(text, 2).check({"by": "inequalities", "trees": trees})
