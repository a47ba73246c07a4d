"""A certificate is judged on what it states, so the product can grow around it."""

import json
from dataclasses import replace

import pytest
import stored_files
from agreement.cut_off import stored
from stored_files import HERE

import verifier
from verifier import Invalid, builtin, checker
from verifier.claims import Step
from verifier.kernel.errors import Unchecked
from verifier.quantities.engine import Measurement
from verifier.version import VERSION

GAINED = Step("A further true step.", "lemma4-support", sizes=({"q": 2},))


@pytest.fixture
def mixing():
    return stored(verifier.verify("lemma4-mixing", q=2).run)


def test_a_certificate_names_its_release(mixing):
    assert (mixing["format"], mixing["release"]) == (3, VERSION)
    assert checker.check_fields(mixing | {"release": "9.0.0"}).verdict == "holds"


@pytest.mark.parametrize("release", [None, 3, "", "0.3", "a.b.c", "0.3.0\n"])
def test_a_malformed_release(mixing, release):
    with pytest.raises(Invalid, match="release"):
        checker.check_fields(mixing | {"release": release})


def test_format_2_has_no_release(mixing):
    with pytest.raises(Invalid, match="exactly the fields"):
        checker.check_fields(mixing | {"format": 2})


@pytest.mark.parametrize("claim", ["a-later-claim", "os.system"])
def test_an_unknown_claim_is_not_checked(mixing, claim, command, tmp_path):
    path = tmp_path / "c.json"
    path.write_text(json.dumps(mixing | {"claim": claim}))
    outcome = command("check", path, "--json")
    assert (outcome.code, outcome.json["valid"]) == (2, None)
    assert claim in outcome.json["reason"]
    assert checker.main([str(path)]) == 3


def test_unused_evidence_is_passed_over_and_proves_nothing(mixing):
    whole = checker.check_fields(mixing)
    mixing["evidence"].append(mixing["evidence"][0] | {"question": "other"})
    mixing["sweeps"]["more"] = []
    run = checker.check_fields(mixing)
    assert run.values == whole.values and "'other, more' was not needed" in run.notes[-1]
    assert stored(run) == stored(whole)
    del mixing["evidence"][0]
    with pytest.raises(Invalid):
        checker.check_fields(mixing)


def change_steps(monkeypatch, change):
    theorems = builtin.paper().theorems
    for number, one in theorems.items():
        monkeypatch.setitem(theorems, number, replace(one, steps=change(one.steps)))


def test_every_released_theorem_can_gain_a_step(monkeypatch):
    change_steps(monkeypatch, lambda steps: (GAINED, *steps))
    run = checker.check(HERE / "certificates-2-large/theorems.json")
    assert run.verdict == "holds" and any("without" in text for text in run.qualifications)
    assert {row["true"] for row in run.values["steps"] if row["place"] == 1} == {None}


def test_a_theorem_can_gain_a_step_and_lose_it(monkeypatch):
    before = stored(verifier.theorem("3.3", jobs=1).run)
    with monkeypatch.context() as patch:
        change_steps(patch, lambda steps: (GAINED, *steps))
        after = stored(verifier.theorem("3.3", jobs=1).run)
        checked = checker.check_fields(before)
        assert checked.verdict == "holds" and "without 1 of the" in checked.qualifications[-1]
        assert stored(checked) == before
    assert stored(checker.check_fields(after)) == after
    after["sweeps"]["steps"][0]["evidence"] = None  # a former step is checked all the same
    with pytest.raises(Invalid):
        checker.check_fields(after)


def test_a_false_claim_from_elsewhere_does_not_refute_a_theorem(monkeypatch):
    with monkeypatch.context() as patch:
        change_steps(patch, lambda steps: (*steps, Step("False.", "prop5-menus-as-printed")))
        forged = stored(verifier.theorem("3.3", jobs=1).run)
    assert forged["verdict"] == "refuted"
    with pytest.raises(Invalid, match="no step of these theorems"):
        checker.check_fields(forged)


def test_a_true_claim_from_elsewhere_does_not_prove_a_theorem_that_has_no_step():
    forged = stored(verifier.theorem("3.3", jobs=1).run)
    forged["params"]["numbers"] = ["2.5"]
    with pytest.raises(Invalid, match="no step of these theorems"):
        checker.check_fields(forged)


def test_a_step_of_a_later_release_is_not_checked():
    fields = stored(verifier.theorem("3.3", jobs=1).run)
    fields["statements"].append({"id": "later {}", "true": True, "basis": "checked"})
    with pytest.raises(Unchecked, match="later"):
        checker.check_fields(fields)


def test_a_measure_can_drop_a_question(monkeypatch):
    asking = Measurement.greatest

    def only_if_open(self, question, name, *hints, **named):
        return self[name] if self[name].exact else asking(self, question, name, *hints, **named)

    monkeypatch.setattr(Measurement, "greatest", only_if_open)
    paths = sorted(HERE.glob("certificates-*/dim*.json"))
    notes = [note for path in paths for note in stored_files.check(path).notes]
    assert any("was not needed" in note for note in notes)
