"""Release 0.2.0 gave a user's function one copy of each class, where there are too many to try."""

import json

import pytest
from stored_files import HERE, check

import verifier
from verifier import Invalid, checker
from verifier.kernel import certificate
from verifier.readers import definitions
from verifier.surveys import renamings

ASSUMED = "taking diameter to be invariant"


@pytest.mark.parametrize("name", ["census", "find", "hunt", "refuted"])
def test_it_opens_whole_and_states_its_assumption(name, tmp_path):
    path, define = HERE / f"copies-2/{name}.json", HERE / "own_functions.py"
    stated, result = json.loads(path.read_text()), verifier.check(path, define=define)
    assert (result.verdict, json.loads(result.to_json())["values"]) == (
        stated["verdict"],
        stated["values"],
    )
    assert ASSUMED in repr(result)
    result.save(tmp_path / "new.json")
    assert ASSUMED in repr(verifier.check(tmp_path / "new.json", define=define))


def test_nothing_is_assumed_where_every_copy_can_be_tried():
    assert ASSUMED not in check(HERE / "certificates-2-large/own-functions.json").qualifications


def test_a_limit_that_is_met_during_the_run(monkeypatch):
    define = {"size": verifier.invariant(len)}
    run = verifier.hunt("size > 0", points=3, hypotheses=2, where="vc == 1", define=define, jobs=1)
    stored = json.loads(certificate.dumps(certificate.contents(run.run)))
    monkeypatch.setattr(renamings, "MAX_COPIES", 10)
    checked = checker.check_fields(stored, define=definitions.read({"size": len}, {}))
    assert checked.verdict == "holds" and "taking size to be invariant" in checked.qualifications


@pytest.mark.parametrize(("name", "key"), [("census", "classes"), ("refuted", "diameter")])
def test_a_wrong_value_is_invalid_all_the_same(name, key, tmp_path):
    stored = json.loads((HERE / f"copies-2/{name}.json").read_text())
    stored["values"][key] += 1
    (tmp_path / "c.json").write_text(json.dumps(stored))
    with pytest.raises(Invalid, match=f"values.{key}"):
        check(tmp_path / "c.json")


def test_a_counterexample_among_the_copies_within_reach_stands(monkeypatch):
    monkeypatch.setattr(renamings, "MAX_COPIES", 300)
    path = HERE / "wrong-2/hunt-one-copy.json"
    stored = json.loads(path.read_text())
    stored["params"]["points"] = 9  # a shape that is past the limit
    stored["sweeps"]["1x9"], stored["values"]["classes"] = stored["sweeps"]["1x8"], 9
    with pytest.raises(Invalid, match='checking gives "refuted"'):
        checker.check_fields(stored, define=definitions.read(path.with_suffix(".py"), {}))
