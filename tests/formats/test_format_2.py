"""What lets a certificate outlive the code that wrote it."""

import json
import shutil
import sqlite3
import tracemalloc
from contextlib import closing
from random import Random

import pytest
import stored_files
from conftest import ROOT

import verifier
from verifier import Interval, Invalid, checker, driver, registry, saving
from verifier.formats import corrections, older
from verifier.kernel import certificate, fields
from verifier.kernel.claim import Param, claim, whole
from verifier.kernel.question import Question, at_least

FORMATS = ROOT / "tests/formats"


def stored(result):
    return json.loads(certificate.dumps(certificate.contents(result.run)))


WRONG = sorted(FORMATS.glob("wrong-*/*.json"))


@pytest.mark.parametrize("path", WRONG, ids=lambda p: p.stem)
def test_a_wrong_answer_of_an_earlier_release_is_invalid_and_says_why(path):
    with pytest.raises(Invalid, match=rf"Release 0\.{path.parent.name[-1]}\.0"):
        stored_files.check(path)


def test_every_correction_has_a_wrong_certificate():
    met = set()
    for path in WRONG:
        old = older.upgraded(certificate.load(path))
        met.update(corrections.since(old["release"], old["claim"], old["params"] | old["inputs"]))
    assert met == {one for one in corrections.CORRECTIONS if one.reason}


def test_a_migrated_certificate_can_be_saved_in_today_s_format(tmp_path):
    for name in ("search", "census-proofs", "claim-local"):
        old = verifier.check(FORMATS / f"certificates-1/{name}.json")
        old.save(tmp_path / "new.json")
        assert json.loads((tmp_path / "new.json").read_text())["format"] == 3
        assert verifier.check(tmp_path / "new.json").values == old.values


def test_a_half_finished_ledger_of_format_2_resumes(tmp_path):
    with closing(sqlite3.connect(tmp_path / "ledger.sqlite")) as db:
        db.executescript((FORMATS / "ledgers-2/census.sql").read_text())
    asked = {"points": 3, "labels": 2, "compute": "vc,hard", "n": 2, "proofs": True}
    resumed, afresh = verifier.census(**asked, out=tmp_path), verifier.census(**asked)
    assert (resumed.resumed_cases, resumed.values["classes"]) == (13, 21)
    assert verifier.check(tmp_path / "census.json").values == resumed.values == afresh.values


def test_evidence_is_filed_by_its_question_and_in_any_order():
    result = verifier.search("hexagon", n=2, distinct=True)
    fields_ = stored(result)
    assert fields_["params"]["family"] == list(result.values)
    assert {entry["question"] for entry in fields_["evidence"]} <= {*result.values, "symmetries"}
    Random(1).shuffle(fields_["evidence"])
    assert checker.check_fields(fields_).values == result.values


def test_an_entry_may_not_state_more_than_its_evidence_proves():
    fields_ = stored(verifier.verify("lemma4-mixing", q=3))
    entry = next(e for e in fields_["evidence"] if e["evidence"]["by"] == "squares")
    entry["proves"]["lower"] += 1
    with pytest.raises(Invalid, match="proves less"):
        checker.check_fields(fields_)


def test_a_certificate_may_state_less_than_the_checker_derives():
    fields_ = stored(verifier.verify("lemma4-mixing", q=3))
    fields_["values"] = {"min_edges": {"lower": 9, "upper": None}}
    fields_["statements"] = [fields_["statements"][0] | {"basis": "argued"}]
    assert checker.check_fields(fields_).values["min_edges"] == 10
    fields_["values"]["min_edges"]["lower"] = 11
    with pytest.raises(Invalid, match="min_edges"):
        checker.check_fields(fields_)


def never():
    raise AssertionError("this recomputation was cut off, and would take years")


@claim("grown", Param("new", whole(0, 9), "a later parameter", default=5, before=1))
def grown(run, new):
    run.report(new=new, first=Interval(), second=Interval())
    run.asserts("so it is written", True, id="written", argued="a written argument")
    run.report(first=run.compute("first", int, "7"))
    run.report(second=run.compute("second", never))


@pytest.fixture
def cut_off(monkeypatch):
    """The fields of a certificate of `grown` that stopped in its second recomputation."""
    monkeypatch.setattr(registry, "get", lambda *_: grown)
    run = driver.prove(grown, {"new": 5}, driver.Options(timeout=1e-9))
    found = json.loads(certificate.dumps(certificate.contents(run)))
    found["values"]["first"] = 7
    return found


def test_checking_stops_where_the_run_did(cut_off):
    assert checker.check_fields(cut_off).values == {"new": 5, "first": 7, "second": Interval()}


def test_an_argued_statement_cannot_pass_for_a_checked_one(cut_off):
    assert cut_off["statements"] == [{"id": "written", "true": True, "basis": "argued"}]
    cut_off["statements"][0]["basis"] = "checked"
    with pytest.raises(AssertionError, match="years"):  # it finds no way to derive that
        checker.check_fields(cut_off)


def test_a_certificate_older_than_a_parameter_keeps_its_meaning(cut_off):
    del cut_off["params"]["new"], cut_off["values"]["new"]
    assert checker.check_fields(cut_off).values["new"] == 1


@pytest.fixture
def split(tmp_path, monkeypatch):
    """A sweep's certificate, with nearly all of it in the file beside it."""
    monkeypatch.setattr(saving, "INLINE", 300)
    result = verifier.census(3, 2, compute="hard", n=2, proofs=True, cert=tmp_path / "c.json")
    return result, tmp_path / "c.json", tmp_path / "c.json.evidence"


def test_long_evidence_goes_beside_the_certificate(split, tmp_path):
    result, path, beside = split
    assert beside.stat().st_size > 300
    assert verifier.check(path).values == result.values
    for file in (path, beside):
        shutil.copy(file, tmp_path / file.name.replace("c.", "copy.", 1))
    assert checker.main([str(tmp_path)]) == 0


@pytest.mark.parametrize("damage", ["remove", "cut", "flip"])
def test_damaged_evidence_beside_a_certificate(split, damage):
    _, path, beside = split
    data = beside.read_bytes()
    if damage == "remove":
        beside.unlink()
    else:
        beside.write_bytes(data[:-9] if damage == "cut" else data[:-22] + b"?!" + data[-20:])
    with pytest.raises(Invalid, match="beside it" if damage == "remove" else "compressed"):
        verifier.check(path)


class Length(Question):
    name = "length"

    def by_bytes(self, proof):
        return at_least(sum(map(len, fields.chunks(proof))))


@claim("long")
def long(run):
    run.report(length=run.ask(Length()))


def test_evidence_beside_is_checked_piece_by_piece(tmp_path, monkeypatch):
    monkeypatch.setattr(registry, "get", lambda *_: long)
    monkeypatch.setattr(saving, "INLINE", 1000)
    proof = bytes(1 << 26)
    monkeypatch.setattr("verifier.provers.attempts", lambda *_: [{"by": "bytes", "proof": proof}])
    verifier.Result(driver.prove(long, {}, driver.Options())).save(tmp_path / "c.json")
    tracemalloc.start()
    run = checker.check(tmp_path / "c.json")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert run.values["length"].lower == len(proof) > 3 * peak
