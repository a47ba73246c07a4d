"""What release 0.3.0 wrote: every kind of certificate opens, and every kind of ledger resumes."""

import json
import shlex
import sqlite3
import zlib
from contextlib import closing

import pytest
from stored_files import HERE, LARGE, SMALL

import verifier
from verifier import registry

SAMPLES = [path for path in SMALL + LARGE if path.parent.name.startswith("certificates-3")]
INDEX = json.loads((HERE / "index.json").read_text())


def test_the_samples_have_every_part_of_format_3():
    stored = {path.stem: json.loads(path.read_text()) for path in SAMPLES}
    assert {one["format"] for one in stored.values()} == {3}
    assert {one["claim"] for one in stored.values()} >= set(registry.COMMANDS)
    assert {one["verdict"] for one in stored.values()} == {
        "holds",
        "refuted",
        "solved",
        "undecided",
    }
    assert "claims" in stored["own-claim"]["inputs"] and "claims" in stored["own-theorem"]["inputs"]
    assert "define" in stored["own-quantity"]["inputs"]
    assert stored["cut-dim"]["stopped"]
    assert "$beside" in json.dumps(stored["pair"])


def restored(kind, folder):
    """Put a stored ledger in a folder. Gives the words of its command, and its entries by key."""
    with closing(sqlite3.connect(folder / "ledger.sqlite")) as db:
        db.executescript((HERE / f"ledgers-3/{kind}.sql").read_text())
        entries = dict(db.execute("SELECT key, outcome FROM entries"))
    return shlex.split(INDEX[f"ledgers-3/{kind}.sql"])[1:-2], entries


@pytest.mark.parametrize("kind", ["census", "hunt", "grown"])
def test_an_unfinished_sweep_resumes(kind, command, tmp_path):
    words, entries = restored(kind, tmp_path)
    shards = [json.loads(zlib.decompress(entries[key])) for key in entries if "plan" not in key]
    resumed = command(*words, "--jobs", 1, "--json", "--out", tmp_path).json
    afresh = command(*words, "--jobs", 1, "--json").json
    assert (resumed["verdict"], resumed["values"]) == (afresh["verdict"], afresh["values"])
    stored = sum(len(part["rows"]) for part, *_ in shards)
    assert 0 < resumed["resumed_cases"] == stored < resumed["values"]["classes"]
    assert (len(shards) < len(entries)) == (kind == "grown")
    assert verifier.check(tmp_path / f"{words[0]}.json").verdict == afresh["verdict"]


def test_the_parts_of_an_unfinished_search_do_no_harm(command, tmp_path):
    """Only the release that made them reuses them."""
    words, entries = restored("parts", tmp_path)
    assert entries and all(key.startswith("part 0.3.0 ") for key in entries)
    resumed, afresh = (command(*words, "--jobs", 1, *out) for out in (["--out", tmp_path], []))
    assert resumed.code == afresh.code == 3 and not resumed.err


def test_a_night_goes_on_from_its_last_step(tmp_path):
    _, entries = restored("nightly", tmp_path)
    night = verifier.nightly(tmp_path, hours=1e-15, only="lemma4-support")
    (standing,) = night.values.values()
    steps = [json.loads(zlib.decompress(entries[key])) for key in entries if "q=" in key]
    assert 0 < standing["passed"] == sum(step["ending"] == "passed" for step in steps)
