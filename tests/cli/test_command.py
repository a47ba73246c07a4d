import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import verifier
from verifier import cli, registry

PROOFS = Path(__file__).parents[2] / "proofs"


def test_all_has_the_expected_verdicts_and_proofs_holds_them(command, tmp_path):
    outcome = command("all", "--out", tmp_path)
    assert outcome.code == 0
    assert f"{len(registry.CLAIMS)} of {len(registry.CLAIMS)} claims" in outcome.out
    for id in registry.CLAIMS:
        fresh, stored = (json.loads((d / f"{id}.json").read_text()) for d in (tmp_path, PROOFS))
        assert [stored[k] for k in ("claim", "params")] == [fresh[k] for k in ("claim", "params")]
        assert stored["verdict"] == fresh["verdict"] == registry.get(id).expected
    assert sum(path.stat().st_size for path in PROOFS.rglob("*")) < 5_000_000


def test_all_fails_on_a_surprise_and_is_undecided_without_time(command, monkeypatch):
    monkeypatch.setattr(registry, "CLAIMS", ("lemma4-support", "thm4-weighted-srm"))
    assert command("all", "--timeout", 1e-9).code == 3
    monkeypatch.setattr("verifier.paper.constructions.says_star", lambda *_: True)
    outcome = command("all", "--json")
    assert (outcome.code, [r["verdict"] for r in outcome.json["results"]]) == (
        1,
        ["holds", "refuted"],
    )


def test_a_class_of_one_point_is_named_in_the_singular(command):
    assert command("dim", "0 1").out.startswith("dim (2 hypotheses × 1 point): solved")


def test_each_command_that_is_no_claim_is_a_reserved_name():
    assert {*cli.COMMANDS} - {"CLAIM"} <= {*registry.COMMANDS, *registry.OTHER_COMMANDS}


def test_list_and_explain(command):
    entries = command("list", "--json").json
    assert [entry["id"] for entry in entries] == list(registry.CLAIMS)
    for entry in entries:
        assert entry["paper"]
        assert entry["expected"] in ("holds", "refuted")
        assert "What stays infinitary" in command("explain", entry["id"]).out


@pytest.mark.parametrize("name", ["A.3", "a.3", "Lemma A.3"])
def test_the_papers_number_names_a_claim(name):
    assert verifier.verify(name, q=2).claim == "lemma4-mixing"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["5.12"], "prop5-menus, prop5-menus-as-printed"),
        (["lemma4-mixng"], "Did you mean lemma4-mixing"),
        (["chekc"], "Did you mean check"),
        (["--q", "7"], "a command comes before"),
        (["lemma4-mixing", "--timeout", "0"], "positive"),
        (["lemma4-mixing", "--timeout", "nan"], "positive"),
        (["lemma4-mixing", "--method", "sat"], "invalid choice"),
        (["lemma4-mixing", "--plane", "absent.txt"], "absent.txt"),
    ],
)
def test_bad_input_names_its_cause(words, message, command):
    outcome = command(*words)
    assert (outcome.code, outcome.out) == (2, "")
    assert message in outcome.err


def test_the_papers_capitals_are_options_too(command):
    outcome = command("lemmaA-halfset", "--K", 3, "--N", 1, "--m", 2, "--json")
    assert outcome.json["params"] == {"k": 3, "n": 1, "m": 2}


def test_a_misspelt_keyword_is_bad_input():
    with pytest.raises(verifier.BadInput, match="no parameter order"):
        verifier.verify("lemma4-mixing", order=7)


def test_every_command_has_help_with_an_example_and_a_function(command):
    commands = [name for name in cli.COMMANDS if name != "CLAIM"]
    for name in [*commands, *registry.CLAIMS]:
        assert f"verify {name}" in command(name, "--help").out.partition("Example")[2]
    assert all(callable(getattr(verifier, name)) for name in commands)


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("verify lemma4-mi", "lemma4-mixing"),
        ("verify lemma4-mixing --pl", "--plane"),
        ("verify dim hexa", "hexagon"),
        ("verify dim hexagon --kind ds,g", "ds,graph"),
    ],
)
def test_completion(typed, offered, tmp_path, command):
    asked = {"_ARGCOMPLETE": "1", "COMP_LINE": typed, "COMP_POINT": str(len(typed))}
    asked["_ARGCOMPLETE_STDOUT_FILENAME"] = str(tmp_path / "offers")
    subprocess.run([sys.executable, "-m", "verifier"], env=os.environ | asked, check=True)
    assert (tmp_path / "offers").read_text().strip() == offered
    assert "complete" in command("--completion", "bash").out


def test_names_cannot_steer_the_terminal():
    result = verifier.dim({"table": [[0], [1]], "points": ["\x1b[2Jx"], "hypotheses": ["a", "b"]})
    assert "\\x1b[2Jx" in str(result)
