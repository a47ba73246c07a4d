import json
import subprocess
import sys
from pathlib import Path

import pytest

import verifier
from verifier import Invalid, checker
from verifier.kernel import certificate

ROOT = Path(__file__).parents[2]
FORGED = sorted((ROOT / "tests/forged/certificates").iterdir())


@pytest.mark.parametrize("path", FORGED, ids=lambda path: path.stem)
def test_forgeries_are_rejected_with_a_reason(path, command, both_ways):
    outcome = command("check", path)
    assert (outcome.code, outcome.err) == (1, "")
    assert len(outcome.out.partition("INVALID: ")[2]) > 10
    assert checker.main([str(path)]) == 1


def test_check_gives_the_certificates_values(tmp_path, command):
    assert command("lemma4-mixing", "--q", 7, "--cert", tmp_path / "c.json").code == 0
    outcome = command("check", tmp_path / "c.json", "--json")
    assert (outcome.code, outcome.json["valid"], outcome.json["values"]["min_edges"]) == (
        0,
        True,
        83,
    )
    assert list(json.loads((tmp_path / "c.json").read_text())) == list(certificate.FIELDS)


def test_one_bad_certificate_fails_a_folder(tmp_path, command):
    verifier.verify("lemma4-support", q=2, cert=tmp_path / "deep/good.json")
    assert command("check", tmp_path).code == 0
    assert [result.verdict for result in verifier.check(tmp_path)] == ["holds"]
    (tmp_path / "bad.json").write_text("{}")
    outcome = command("check", tmp_path, "--json")
    assert (outcome.code, [c["valid"] for c in outcome.json["certificates"]]) == (1, [False, True])
    with pytest.raises(Invalid, match=r"bad\.json"):
        verifier.check(tmp_path)


def test_nothing_to_check(tmp_path, command):
    assert command("check", tmp_path).code == command("check", tmp_path / "absent").code == 2
    assert checker.main([]) == 2


def test_a_certificate_resaved_by_another_program_is_still_valid(tmp_path):
    path = tmp_path / "c.json"
    verifier.verify("lemma4-mixing", q=3, cert=path)
    resaved = json.dumps(json.loads(path.read_text()), indent=4, sort_keys=True)
    path.write_bytes(resaved.replace("\n", "\r\n").encode("utf-8-sig"))
    assert verifier.check(path).values["min_edges"] == 10


def test_a_file_past_the_limit_is_not_read(tmp_path, monkeypatch):
    verifier.verify("lemma4-mixing", q=3, cert=tmp_path / "c.json")
    monkeypatch.setattr(certificate, "MAX_BYTES", 100)
    with pytest.raises(Invalid, match="is over"):
        verifier.check(tmp_path / "c.json")


@pytest.mark.parametrize("method", ["auto", "sat", "ilp"])
def test_the_same_command_writes_the_same_bytes(method, tmp_path):
    words = [sys.executable, "-m", "verifier", "lemma4-support", "--q", "2", "--method", method]
    subprocess.run([*words, "--cert", tmp_path / "a"], check=True, capture_output=True)
    verifier.verify("lemma4-support", q=2, method=method, cert=tmp_path / "b")
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
