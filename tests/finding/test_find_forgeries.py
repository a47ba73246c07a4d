"""Evidence that is empty, partial or made for another question proves nothing."""

import json

import pytest

import verifier
from verifier.kernel.errors import Invalid
from verifier.provers import Job
from verifier.provers.quantities.unknown.solving import Refuter
from verifier.quantities.unknown.existence import Descent, Existence, Frame
from verifier.quantities.unknown.needs import ENCODED
from verifier.surveys.terms import condition

GAP = "vc <= 2 and td_min >= 3"
SAME, FLIP = [0, 1], [1, 0]


def question(text=GAP, points=4, labels=2, hypotheses=None, cyclic=False):
    return Existence(condition(text, None).condition, Frame(points, labels, hypotheses, cyclic))


def refutation(asked, by_descent):
    descent = Descent.of(asked.need(2, ENCODED), 2) if by_descent else None
    evidence = Refuter(asked, 2, descent).attempt(Job(), 10**6)
    assert asked.check(evidence).truth is False
    return evidence


@pytest.mark.parametrize("by_descent", [False, True])
def test_a_refutation_fits_only_its_own_question(by_descent):
    evidence = refutation(question(), by_descent)
    others = [
        question(points=5),
        question("vc <= 3 and td_min >= 3"),
        question("vc <= 2 and td_min >= 2"),
        question("vc <= 2 or td_min >= 3"),
        question("ds <= 2 and td_min >= 3", labels=3),
        question(labels=None),
    ]
    for other in others:
        with pytest.raises(Invalid):
            other.check(evidence)
    for encoded in ([], ["td_min"], ["vc", "td_min", "td"]):
        with pytest.raises(Invalid):
            question().check(evidence | {"encoded": encoded})


def test_a_refutation_of_the_cyclic_classes_says_nothing_of_the_rest():
    text = "hypotheses == 3"
    evidence = refutation(question(text, 5, cyclic=True), by_descent=False)
    with pytest.raises(Invalid):
        question(text, 5).check(evidence)


def test_a_descent_needs_every_step():
    evidence = refutation(question(), by_descent=True)
    first, last = evidence["refutations"]
    for steps in ([], [first], [last], [first, first], [first, last | {"proof": b""}], [{}, {}]):
        with pytest.raises(Invalid):
            question().check(evidence | {"refutations": steps})


def test_a_refutation_has_no_other_field():
    evidence = refutation(question(), by_descent=False)
    evidence["refutation"]["pins"] = []
    with pytest.raises(Invalid, match="expected a refutation"):
        question().check(evidence)


def test_the_last_step_of_a_descent_is_no_proof_alone():
    """No class with td_min ≥ 1 has two points as its fewest, yet there are such classes."""
    asked = question("td_min >= 1 and hypotheses <= 2", points=2)
    refuter = Refuter(asked, 2, Descent.of(asked.need(2, ENCODED), 2))
    refuter._sizes = [2]
    evidence = refuter.attempt(Job(), 10**6)
    for steps in (evidence["refutations"], evidence["refutations"] * 2):
        with pytest.raises(Invalid):
            asked.check(evidence | {"refutations": steps})


@pytest.mark.parametrize(
    ("cyclic", "by_descent", "renaming", "reason"),
    [
        (False, False, [[0, 0, 2, 3], [SAME] * 4], "repeated"),
        (False, False, [[0, 1, 2, 3], [[0, 0]] * 4], "repeated"),
        (False, False, [[0, 1, 2, 3], [SAME] * 3], "4 entries"),
        (True, False, [[1, 0, 2, 3], [SAME] * 4], "breaks the symmetry"),
        (True, False, [[0, 1, 2, 3], [FLIP, SAME, SAME, SAME]], "breaks the symmetry"),
        (False, True, [[0, 1, 3, 2], [SAME] * 4], "has been fixed"),
        (False, True, [[0, 1, 2, 3], [FLIP, SAME, SAME, SAME]], "has been fixed"),
    ],
)
def test_a_renaming_must_be_a_symmetry(cyclic, by_descent, renaming, reason):
    asked = question(cyclic=cyclic)
    evidence = refutation(asked, by_descent)
    last = evidence["refutations"][-1] if by_descent else evidence["refutation"]
    last["breaking"]["renamings"].append(renaming)
    with pytest.raises(Invalid, match=reason):
        asked.check(evidence)


@pytest.mark.parametrize(
    "table",
    [[], [[0, 0, 0]], [[0, 0], [0, 0]], [[2, 2]], [[-1, -1]], [[0, 1]], [[0, 0], [0, 1], [1, 0]]],
)
def test_a_candidate_must_lie_in_the_frame(table):
    asked = question(points=2, hypotheses=2, cyclic=True)
    assert asked.check({"by": "candidate", "table": [[0, 1], [1, 0]]}).truth is None
    with pytest.raises(Invalid):
        asked.check({"by": "candidate", "table": table})


@pytest.mark.parametrize(
    "change",
    [
        lambda stored: stored["params"].update(condition="vc >= 3"),
        lambda stored: stored["params"].update(hypotheses=3),
        lambda stored: stored["params"].update(points=4),
        lambda stored: stored["values"]["table"].pop(),
        lambda stored: stored.update(verdict="refuted"),
        lambda stored: stored.update(evidence=[]),
    ],
)
def test_a_changed_certificate_is_invalid(change, tmp_path):
    path = tmp_path / "c.json"
    verifier.find("vc == 2", 3, cert=path, jobs=1)
    stored = json.loads(path.read_text())
    change(stored)
    path.write_text(json.dumps(stored))
    with pytest.raises(Invalid):
        verifier.check(path)


def test_a_census_with_a_size_missing_is_invalid(tmp_path):
    path = tmp_path / "c.json"
    assert verifier.find("td > td_min + 1", 2, 2, cert=path, jobs=1).verdict == "refuted"
    stored = json.loads(path.read_text())
    del stored["sweeps"]["4x2"]
    path.write_text(json.dumps(stored))
    with pytest.raises(Invalid):
        verifier.check(path)
