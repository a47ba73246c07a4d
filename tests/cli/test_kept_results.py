"""No result is lost to an unfinished run, a link, another run, or a kill."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import pytest
from agreement.cut_off import CutOff

import verifier
from verifier import BadInput, driver, files, readers, registry, saving
from verifier.api import tables, theorems

TABLE = {"class_": "cube:points=1..3", "compute": "vc,hard", "n": 1}
HUNT = {"conjecture": "vc < 2", "points": 2, "hypotheses": 4, "labels": 2}


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def cut_off(id, given, last):
    """The result of a run whose time ends at this step. It never does at step 0."""
    claim, kind = registry.get(id), partial(CutOff, last)
    run = driver.prove(claim, readers.arguments(claim, given), driver.Options(jobs=1), kind=kind)
    return verifier.Result(run)


def halfway(id, given):
    return cut_off(id, given, cut_off(id, given, 0).run.steps // 2)


@pytest.mark.parametrize("name", ["t.csv", "t.tex", "t.md", "t.html", "t.svg", "t.pdf", "t.png"])
def test_a_finished_table_or_plot_stays(name, monkeypatch):
    place = {"plot" if name[2:] in ("svg", "pdf", "png") else "out": name}

    def write(result):
        monkeypatch.setattr(tables, "verify", lambda *_, **__: result)
        return verifier.table(**TABLE, **place).run.notes[-1]

    assert write(cut_off("table", TABLE, 1)) == write(halfway("table", TABLE)) == f"Wrote {name}."
    assert write(cut_off("table", TABLE, 0)) == f"Wrote {name}."
    finished = Path(name).read_bytes()
    assert "was not replaced" in write(halfway("table", TABLE))
    assert Path(name).read_bytes() == finished


def test_a_finished_review_stays(monkeypatch):
    verifier.theorem("3.3", out="r.md", jobs=1)
    finished, result = Path("r.md").read_text(), halfway("theorem", {"numbers": "3.3"})
    monkeypatch.setattr(theorems.claims, "verify", lambda *_, **__: result)
    assert "was not replaced" in str(verifier.theorem("3.3", out="r.md"))
    assert Path("r.md").read_text() == finished


def test_a_finished_report_stays():
    verifier.dim("hexagon", cert="c.json")
    verifier.report("c.json", out="r.md")
    finished = Path("r.md").read_text()
    with pytest.raises(verifier.NotChecked, match=r"r\.md was not replaced"):
        verifier.report("c.json", out="r.md", timeout=1e-9)
    assert Path("r.md").read_text() == finished


@pytest.mark.parametrize(
    ("id", "given"),
    [("hunt", HUNT), ("table", TABLE), ("theorem", {"numbers": "3.3,3.4,5.11,5.12,A.3"})],
)
def test_a_later_certificate_replaces_an_earlier_one_and_never_the_reverse(id, given):
    whole = cut_off(id, given, 0)
    steps = whole.run.steps
    results = [cut_off(id, given, steps // 3), cut_off(id, given, 2 * steps // 3), whole]
    for at, result in enumerate(results):
        result.save("c.json")
        for earlier in results[:at]:
            with pytest.raises(BadInput, match="states more"):
                earlier.save("c.json")


@pytest.fixture
def pair(monkeypatch):
    """Two results, each of which needs a second file."""
    monkeypatch.setattr(saving, "INLINE", 40)
    return [verifier.verify(id, q=2, method="sat") for id in ("lemma4-inversion", "lemma4-support")]


def test_a_copy_by_hard_links_outlives_the_original(pair):
    pair[0].save("c.json")
    for suffix in ("json", "json.evidence"):
        os.link(f"c.{suffix}", f"copy.{suffix}")
    pair[1].save("c.json")
    assert [verifier.check(f"{name}.json").claim for name in ("copy", "c")] == [
        result.claim for result in pair
    ]


def test_evidence_is_beside_a_link_s_target(pair):
    pair[0].save("real/c.json")
    Path("link.json").symlink_to("real/c.json")
    assert verifier.check("link.json").claim == pair[0].claim
    pair[1].save("link.json")
    assert {verifier.check(path).claim for path in ("link.json", "real/c.json")} == {pair[1].claim}


def test_two_files_that_are_linked_apart(pair):
    pair[0].save("c.json")
    for name, stored in (("c.json", "1"), ("c.json.evidence", "2")):
        Path(name).rename(stored)
        Path(name).symlink_to(stored)
    assert verifier.check("c.json").claim == pair[0].claim


def test_runs_that_save_at_once_leave_a_valid_pair(pair):
    for _ in range(10):
        with ThreadPoolExecutor(4) as threads:
            list(threads.map(lambda result: result.save("c.json"), pair * 2))
        assert verifier.check("c.json").verdict == "holds"


@pytest.mark.parametrize("has_unnamed_files", [True, False])
def test_a_killed_write_leaves_nothing_behind(has_unnamed_files):
    program = f"""
import os
from verifier import files
if not {has_unnamed_files}:
    vars(os).pop("O_TMPFILE", None)
files.write("census.csv", (os.kill(os.getpid(), 9) for _ in "1"))
"""
    assert subprocess.run([sys.executable, "-c", program]).returncode == -signal.SIGKILL
    if has_unnamed_files and sys.platform == "linux":
        assert not os.listdir()
    files.write("census.csv", "text")
    assert os.listdir() == ["census.csv"]
