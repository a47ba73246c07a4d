"""No run loses a file: neither somebody else's, nor a better one of our own."""

import errno
import os
import subprocess
import sys
from itertools import count

import pytest

import verifier
from verifier import BadInput, driver, files, saving

SAT = {"q": 2, "method": "sat"}
CENSUS = "census --points 2 --labels 2"


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("words", "name"),
    [
        ("dim hexagon --cert mine.csv", "mine.csv"),
        ("dim hexagon --cert mine.json", "mine.json"),
        ("dim hexagon --cert c.json", "c.json.evidence"),
        ("dim hexagon --out .", "dim.json"),
        (f"{CENSUS} --out .", "census.csv"),
        (f"{CENSUS} --out .", "census.json"),
        ("hunt vc<9 --points 1 --hypotheses 1 --out .", "hunt.csv"),
        ("all --out .", "ex5-reveal.json"),
        ("all --export .", "lemma4-inversion/a.b.cnf"),
        ("dim hexagon --export .", "a.b.lrat"),
        ("dim hexagon --export .", "a.b.lp"),
        *((f"report . --out paper.{end}", f"paper.{end}") for end in ("tex", "md", "html")),
        *(("nightly --out .", name) for name in ("summary.md", "summary.json", "junit.xml")),
        ("nightly --out .", "report.html"),
        ("nightly --out .", "certificates/lemma4-support-q-2.json"),
    ],
)
def test_somebody_s_file_is_refused_before_the_work(words, name, command, tmp_path, monkeypatch):
    monkeypatch.setattr(driver, "prove", lambda *_: pytest.fail("the work began"))
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text('{"mine": 1}')
    outcome = command(*words.split())
    assert outcome.code == 2 and f"{name} would be replaced" in outcome.err
    assert (tmp_path / name).read_text() == '{"mine": 1}'


def test_saving_from_python_refuses_it_too(tmp_path):
    result = verifier.verify("lemma4-mixing", q=2)
    for name, save in (("a.json", result.save), ("a.svg", result.pictures()["incidence"].save)):
        (tmp_path / name).write_text("mine")
        with pytest.raises(BadInput, match="would be replaced"):
            save(name)


def test_our_own_files_are_replaced_and_keep_their_mode(command, tmp_path):
    def write_everything():
        for words in (
            "lemma4-inversion --q 2 --method sat --export . --cert proof.any",
            "lemma4-inversion --q 2 --method ilp --export .",
            f"{CENSUS} --out .",
            "nightly --out . --only prop5-menus-as-printed",
            *(f"report proof.any --out r.{suffix}" for suffix in ("tex", "md")),
        ):
            assert command(*words.split(), "--jobs", 1).code == 0, words
        picture = verifier.verify("lemma4-mixing", q=2).pictures()["incidence"]
        for suffix in ("svg", "pdf", "png"):
            picture.save(f"picture.{suffix}")

    write_everything()
    written = [path for path in tmp_path.rglob("*") if path.is_file()]
    for path in written:
        path.chmod(0o640)
    write_everything()
    assert {path.stat().st_mode & 0o777 for path in written} == {0o640}


@pytest.mark.parametrize("source", ["f.py:rows", "f.py:rows:n=5"])
def test_an_input_is_never_replaced(source, command, tmp_path):
    (tmp_path / "f.py").write_text("def rows(n=1): return [[0], [n]]")
    assert "is an input" in command("dim", source, "--cert", "f.py").err


def test_an_unfinished_run_keeps_the_better_certificate(command, tmp_path):
    command("dim", "hexagon", "--cert", "c.json")
    solved = (tmp_path / "c.json").read_text()
    outcome = command("dim", "hexagon", "--cert", "c.json", "--timeout", 1e-9)
    assert outcome.code == 3 and "c.json was not replaced" in outcome.out
    with pytest.raises(BadInput, match="older certificate"):
        verifier.dim("hexagon", timeout=1e-9).save("c.json")
    assert (tmp_path / "c.json").read_text() == solved
    verifier.dim("cube:points=2", timeout=1e-9, cert="c.json")  # another question
    assert verifier.check("c.json").verdict == "undecided"


def test_all_keeps_the_better_certificates(command):
    verifier.verify("lemma4-mixing", cert="lemma4-mixing.json")
    assert "lemma4-mixing.json was not" in command("all", "--out", ".", "--timeout", 1e-9).out
    assert verifier.check("lemma4-mixing.json").verdict == "holds"


def test_a_run_that_writes_none_says_that_the_file_is_older(command, tmp_path):
    older = "No certificate was written: c.json is an older one."
    command("dim", "hexagon", "--cert", "c.json")
    assert older in command("dim", "missing.csv", "--cert", "c.json").err
    (tmp_path / "slow.py").write_text("import time\ndef rows():\n    time.sleep(600)\n")
    assert older in command("dim", "slow.py:rows", "--cert", "c.json", "--timeout", 0.01).out


def test_a_crash_at_any_step_leaves_a_valid_pair(tmp_path, monkeypatch):
    monkeypatch.setattr(saving, "INLINE", 40)
    old = verifier.verify("lemma4-inversion", **SAT)
    new = verifier.verify("lemma4-support", **SAT)
    new.save("calm.json")
    seen = set()
    for allowed in count():
        old.save("c.json")
        assert (tmp_path / "c.json.evidence").exists()
        syncs = count()

        def sync(_, allowed=allowed, syncs=syncs):
            if next(syncs) == allowed:
                raise OSError(errno.ENOSPC, "No space left on device")

        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", sync)
            try:
                new.save("c.json")
                break
            except BadInput as error:
                assert "No space" in str(error)
        seen.add(verifier.check("c.json").claim)
    assert seen == {old.claim, new.claim} and not list(tmp_path.glob(".*"))
    for name in ("c.json", "c.json.evidence"):
        assert (tmp_path / name).read_bytes() == (tmp_path / f"calm{name[1:]}").read_bytes()


@pytest.mark.parametrize("timeout", [None, 500])
def test_a_checked_result_can_be_saved(timeout, tmp_path, monkeypatch):
    monkeypatch.setattr(saving, "INLINE", 40)
    verifier.verify("lemma4-inversion", **SAT, cert="c.json")
    for name in ("copy.json", "c.json"):
        verifier.check("c.json", timeout=timeout).save(name)
        assert verifier.check(name).verdict == "holds"
    assert files.is_ours("copy.json.evidence")


@pytest.mark.parametrize(
    ("redirection", "message"), [(">&-", "is closed"), (">/dev/full", "cannot be written")]
)
def test_lost_output_is_reported_as_that(redirection, message):
    line = f'"{sys.executable}" -m verifier dim hexagon {redirection}'
    done = subprocess.run(line, shell=True, capture_output=True, text=True)
    assert done.returncode == 2 and done.stderr.startswith(f"verify: standard output {message}")


def test_a_full_temporary_folder_is_reported_as_that(command, monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("tempfile.TemporaryFile", full)
    outcome = command("lemma4-inversion", "--q", 2, "--method", "sat")
    assert outcome.code == 2 and "temporary folder" in outcome.err and "fault" not in outcome.err
