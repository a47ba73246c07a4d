"""Released ledgers resume, and what a later release has corrected does not."""

import json
import sqlite3
import zlib
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest
from conftest import ROOT

import verifier
from verifier import naming, registry
from verifier.formats import corrections
from verifier.kernel import certificate
from verifier.kernel.claim import Param, whole
from verifier.ledgers import ledger, migration
from verifier.nights import plan

FORMATS = ROOT / "tests" / "formats"
TINY = {"points": 2, "labels": 2, "compute": "vc,hard", "n": 2}


def released(folder, dump, change=lambda outcome: outcome):
    """Put a ledger of format 1 in a folder, and give the outcomes that it holds."""
    with closing(sqlite3.connect(folder / "ledger.sqlite")) as db, db:
        db.executescript((FORMATS / dump).read_text())
        rows = db.execute("SELECT rowid, outcome FROM entries").fetchall()
        outcomes = [change(json.loads(zlib.decompress(packed))) for _, packed in rows]
        for (row, _), outcome in zip(rows, outcomes, strict=True):
            packed = zlib.compress(json.dumps(outcome).encode())
            db.execute("UPDATE entries SET outcome = ? WHERE rowid = ?", (packed, row))
    return outcomes


def classes(outcomes):
    return sum(len(part["rows"]) for part, *_ in outcomes)


def test_a_released_census_resumes_and_certifies(tmp_path):
    released(tmp_path, "ledger-1.sql")
    resumed = verifier.census(**TINY, out=tmp_path)
    assert resumed.resumed_cases == 4 and resumed.values == verifier.census(**TINY).values
    assert verifier.check(tmp_path / "census.json").values == resumed.values
    with closing(sqlite3.connect(tmp_path / "ledger.sqlite")) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (2,)
        versions = db.execute("SELECT version FROM entries ORDER BY key").fetchall()
    assert versions == [("0.1.0",)] * 3 + [(ledger.VERSION,)]


@pytest.mark.parametrize(
    ("claim", "params"),
    [
        ("census", {"points": 4, "hypotheses": 5, "compute": "ds", "proofs": True}),
        ("hunt", {"conjecture": "natarajan <= ds <= graph", "points": 5, "hypotheses": 5}),
    ],
)
def test_a_long_released_sweep_resumes_whole(claim, params, tmp_path):
    outcomes = released(tmp_path, f"ledgers-1/{claim}.sql")
    resumed = verifier.verify(claim, **params, out=tmp_path, timeout=1e-9)
    assert resumed.resumed_cases == classes(outcomes) > 2000
    shards = [shard for sweep in resumed.run.sweeps.values() for shard in sweep]
    kept = [certificate.plain(shard["evidence"]) for shard in shards]
    assert kept == [evidence for _, evidence, _ in outcomes]


def test_a_released_sweep_over_numbers_resumes(tmp_path):
    released(tmp_path, Path(__file__).with_name("cycles-ledger-1.sql"))
    size = {"vertices": 2, "weights": 2}
    resumed = verifier.verify("thm5-cycles", **size, out=tmp_path)
    assert resumed.run.resumed_cases == 1
    assert resumed.values == verifier.verify("thm5-cycles", **size).values
    assert verifier.check(tmp_path / "thm5-cycles.json").verdict == "holds"


def test_a_shard_whose_evidence_was_dropped_is_computed_again(tmp_path):
    released(tmp_path, "ledger-1.sql", lambda outcome: [outcome[0], None, []])
    assert verifier.census(**TINY, out=tmp_path).resumed_cases == 0


def test_a_migration_that_fails_leaves_the_released_ledger(tmp_path, monkeypatch):
    released(tmp_path, "ledger-1.sql")
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(migration, "_span", lambda _: 1 / 0)
        verifier.census(**TINY, out=tmp_path)
    assert verifier.census(**TINY, out=tmp_path).resumed_cases == 4


def test_a_corrected_value_is_computed_again_once(tmp_path, monkeypatch):
    def wrong(outcome):
        return [outcome[0] | {"rows": [[7, 7] for _ in outcome[0]["rows"]]}, *outcome[1:]]

    released(tmp_path, "ledger-1.sql", wrong)
    correction = corrections.Correction(ledger.VERSION, ("census",), "It was wrong.")
    monkeypatch.setattr(corrections, "CORRECTIONS", [correction])
    for resumed in (0, 5):
        result = verifier.census(**TINY, out=tmp_path)
        assert (result.resumed_cases, result.values) == (resumed, verifier.census(**TINY).values)


def test_a_released_hunt_redoes_the_shards_with_undefined_values():
    (correction,) = corrections.since("0.1.0", "hunt", {})
    assert correction.touches({"rows": [[1, 1], [1, None]]})
    assert not corrections.since("0.10.0", "hunt", {})


def test_a_released_night_goes_on(tmp_path):
    released(tmp_path, "ledgers-1/nightly.sql")
    only = "lemma4-support,census-weighted,hunt-chain"
    night = verifier.nightly(tmp_path, hours=1e-15, only=only)
    assert [standing["passed"] for standing in night.values.values()] == [3, 3, 0]
    assert "q=4 (by 0.1.0)" in str(night)
    support, census, _ = plan.chosen(only)
    assert night._remaining(support) == [*support.steps]  # the claim says more now
    assert night._remaining(census) == [*census.steps][3:]


def test_a_name_covers_inputs_and_survives_a_new_parameter():
    claim = registry.get("dim")
    name = naming.question(claim, {}, {"class": {"table": [[0], [1]]}})
    assert name != naming.question(claim, {}, {"class": {"table": [[0], [2]]}})
    for new, value, same in (
        (Param("new", whole(1, 9), "", 2), 2, True),
        (Param("new", whole(1, 9), "", 2), 3, False),
        (Param("new", whole(1, 9), "", 2, before=1), 2, False),
    ):
        later = replace(claim, params=(*claim.params, new))
        renamed = naming.question(later, {"new": value}, {"class": {"table": [[0], [1]]}})
        assert (renamed == name) == same


def test_an_outcome_may_be_longer_than_sqlite_allows(tmp_path):
    outcome = Random(0).randbytes(10_000)
    with ledger.opened(tmp_path) as book:
        book._connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, 2_000)
        book.put_bytes("sweep", "long", outcome)
        book.put_bytes("sweep", "shortened", outcome)
        book.put_bytes("sweep", "shortened", b"short")
    with ledger.opened(tmp_path) as book:
        assert book.get_bytes("sweep", "long") == outcome
        assert book.get_bytes("sweep", "shortened") == b"short"
        book._connection.execute("DELETE FROM entries WHERE key = 'long piece 3'")
        assert book.get_bytes("sweep", "long") is None
