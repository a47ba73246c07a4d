"""Checking certificates that somebody else made."""

import json
import os
import pty
import select
import subprocess
import sys

import pytest
from conftest import ROOT

import verifier
from verifier.kernel.question import Question
from verifier.kernel.run import Run

FORGERY = "x\nforged.json: valid\x1b[2J\u202e\u2028\ud800"


@pytest.fixture
def cert(tmp_path):
    verifier.verify("lemma4-mixing", q=2, cert=tmp_path / "c.json")
    return tmp_path / "c.json"


def is_inert(text):
    return "\nforged" not in text and not set(text) & set("\x1b\u202e\u2028\ud800")


def test_names_stay_on_their_line_in_every_output(tmp_path, command):
    verifier.constraints([("NAME", "b", "<", 0), ("b", "NAME", "<", 0)], cert=tmp_path / "c.json")
    text = (tmp_path / "c.json").read_text()
    (tmp_path / "c.json").write_text(text.replace("NAME", json.dumps(FORGERY)[1:-1]))
    (tmp_path / f"{FORGERY[:-1]}.json").write_text(text.replace('"refuted"', json.dumps(FORGERY)))
    (tmp_path / "d.json").write_text(text.replace('"constraints"', json.dumps(FORGERY), 1))
    alone = command("check", tmp_path / "c.json")
    assert alone.code == 0 and "forged" in alone.out and is_inert(alone.out)
    assert is_inert(out := command("check", tmp_path).out) and out.count("\n") == 3
    for suffix in ("html", "tex", "md"):
        out = tmp_path / f"r.{suffix}"
        outcome = command("report", tmp_path, "--out", out, "--pictures", tmp_path / "pictures")
        assert outcome.code == 1 and is_inert(outcome.err) and is_inert(out.read_text())


@pytest.mark.parametrize("options", [[], ["--timeout", 500]])
def test_an_author_s_own_quantities_need_their_file(options, tmp_path, command):
    mine, cert = tmp_path / "mine.py", tmp_path / "c.json"
    mine.write_text("def size(rows): return len(rows)")
    verifier.census(2, 2, compute="size", define=mine, cert=cert)
    for words in (["check", cert], ["report", cert, "--out", tmp_path / "r.md"]):
        without = command(*words, *options)
        assert without.code == 2 and "not checked" in without.out + without.err
        assert command(*words, *options, "--define", mine).code == 0


def test_expect(cert, command):
    assert command("check", cert, "--expect", "holds").code == 0
    other = command("check", cert, "--expect", "refuted")
    assert other.code == 1 and "but refuted was expected" in other.out


@pytest.mark.parametrize("place", [(Question, "check"), (Run, "asserts")])
def test_a_time_limit_stops_a_rule_or_a_claim_anywhere(place, cert, command, monkeypatch):
    monkeypatch.setattr(*place, lambda *_, **__: 9**9**9)  # which no signal interrupts
    outcome = command("check", cert, "--timeout", 0.2, "--json")
    assert (outcome.code, outcome.json["valid"]) == (3, None)
    page = cert.with_suffix(".md")
    assert command("report", cert, "--timeout", 0.2, "--out", page).code == 3
    assert "not checked" in page.read_text() and "holds" not in page.read_text()
    with pytest.raises(verifier.NotChecked):
        verifier.check(cert, timeout=0.01)


@pytest.mark.parametrize("options", [[], ["--timeout", 500]])
def test_too_little_memory_is_no_verdict(options, cert, command, monkeypatch):
    monkeypatch.setattr(Question, "check", lambda *_: bytes(1 << 62))
    outcome = command("check", cert, *options)
    assert outcome.code == 3 and "not checked: it needs more memory" in outcome.out


def test_a_check_in_a_worker_spreads_and_gives_the_same(tmp_path, monkeypatch):
    monkeypatch.setattr("verifier.driver.executor._WORTH_SPREADING", -1)
    made = verifier.census(4, None, 5, "vc", cert=tmp_path / "c.json", jobs=1)
    assert verifier.check(tmp_path / "c.json", timeout=500, jobs=2).values == made.values


def test_every_proof_comes_back_from_a_worker():
    for path in ROOT.glob("tests/formats/certificates-1/*.json"):
        assert str(verifier.check(path, timeout=500, jobs=1)) == str(verifier.check(path))


def test_progress_is_shown_while_a_rule_is_busy(cert):
    script = "import sys, time; from verifier import cli; from verifier.kernel import question; "
    script += "question.Question.check = lambda *_: time.sleep(600); cli.main(sys.argv[1:])"
    ours, theirs = pty.openpty()
    with subprocess.Popen([sys.executable, "-c", script, "check", cert], stderr=theirs) as process:
        try:
            assert select.select([ours], [], [], 120)[0]
            assert b"checking c.json" in os.read(ours, 1000)
        finally:
            process.kill()


def test_a_night_s_folder_is_accepted(tmp_path, command):
    verifier.nightly(tmp_path, only="prop5-menus-as-printed")
    assert command("check", tmp_path).code == 0
