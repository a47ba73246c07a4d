"""Every report shows the class, says where it came from, and gives the command that checks it."""

import html
import re
import shlex
from pathlib import Path

import pytest

import verifier


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("pets.csv").write_text("hypothesis,fur,wings\ncat,yes,no\nowl,no,yes\nbat,yes,yes\n")


def read(path):
    return re.sub(r"[{}]", "", html.unescape(Path(path).read_text()))


@pytest.mark.parametrize("suffix", ["html", "tex", "md"])
def test_a_report_and_a_table(suffix, tmp_path):
    verifier.table(tmp_path / "pets.csv", "vc", cert=tmp_path / "c.json", out=f"t.{suffix}")
    verifier.report(tmp_path / "c.json", out=f"r.{suffix}")
    for path, origin in (("t", "read from pets.csv"), ("r", "given by the author")):
        text = read(f"{path}.{suffix}")
        assert f"{origin}, and is stored in c.json" in text
        assert all(name in text for name in ("fur", "wings", "owl", "verify check c.json"))
        assert tmp_path.name not in text


def test_the_command_works_whatever_the_name(command, claim_of):
    claims = claim_of('run.asserts("so", run.dim("pets.csv")["vc"] == 1)')
    verifier.verify("mine", claims=claims, cert="-a `b'.json")
    verifier.report("-a `b'.json", out="r.md", claims=claims)
    text = Path("r.md").read_text()
    assert "The claim reads it from pets.csv" in text and "| owl | no | yes |" in text
    (words,) = re.findall(r"To check it:\*\* `` (.*) ``", text)
    assert command(*shlex.split(words)[1:]).code == 0


def test_a_result_with_no_certificate_says_so():
    verifier.report(verifier.dim("hexagon"), out="r.md")
    assert "No certificate was saved" in read("r.md")
    assert "It is the construction hexagon" in read("r.md")


def test_a_large_class_is_a_corner_with_a_pointer():
    verifier.dim(verifier.class_table("thresholds:points=70"), kind="vc", cert="c.json")
    verifier.report("c.json", out="r.md")
    text = read("r.md")
    assert "71 hypotheses on 70 points, of which this is a corner" in text
    assert "under “inputs” in the certificate" in text
    shown = text.partition("The class:")[2]
    assert "| h15 |" in shown and "| h16 |" not in shown
    assert "| x9 |" in shown and "| x16 |" not in shown


def test_the_classes_of_a_range_and_of_a_learner():
    Path("my.py").write_text("def some(n):\n    return [[0] * n, [1] * n]\n")
    verifier.table("my.py:some:n=1..8", "vc", out="t.md")
    assert "The class at n = 2:** 2 hypotheses on 2 points" in read("t.md")
    assert "read from my.py:some:n=2." in read("t.md") and "first of 8 classes" in read("t.md")
    learner = {"table": [[0], [1]], "points": ["fur"], "choices": [{"sample": [], "output": 0}]}
    verifier.report(verifier.represent(learner, model="weighted", cert="c.json"), out="r.md")
    assert "| hypothesis | fur |" in read("r.md") and "verify check c.json" in read("r.md")
