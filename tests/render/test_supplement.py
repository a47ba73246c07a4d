"""A supplement, as its reader gets it: unpacked elsewhere, with numpy and nothing else."""

import ast
import csv
import json
import os
import random
import shlex
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT

import verifier
from verifier import registry, saving
from verifier.readers import classes
from verifier.supplement import archives, sheets

DINNERS = ROOT / "instances/dinners.csv"


@pytest.fixture(scope="module")
def bare(tmp_path_factory):
    """Run Python in a folder, with no library but numpy."""
    libraries = tmp_path_factory.mktemp("libraries")
    for part in Path(np.__file__).parents[1].glob("numpy*"):
        (libraries / part.name).symlink_to(part)

    def run(folder, *words):
        environment = os.environ | {"PYTHONPATH": str(libraries)}
        words = [sys.executable, "-S", *map(str, words)]
        return subprocess.run(words, cwd=folder, env=environment, capture_output=True, text=True)

    for absent in ("verifier", "numba"):
        assert "No module named" in run(libraries, "-c", f"import {absent}").stderr
    return run


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def unpacked(path="s.zip"):
    with zipfile.ZipFile(path) as archive:
        archive.extractall("unpacked")
    return Path("unpacked").resolve()


def names(path="s.zip"):
    with zipfile.ZipFile(path) as archive:
        return archive.namelist()


def instructed(bare, folder):
    """Run the last command for the checker that the instructions give."""
    lines = (folder / "README.txt").read_text().splitlines()
    words = [shlex.split(line) for line in lines if line.startswith("    python -P check")][-1]
    return bare(folder, *words[1:])


def test_every_command_is_checked_with_numpy_alone(bare, command):
    Path("instances").symlink_to(ROOT / "instances")
    for id in registry.COMMANDS:
        example = "3.3" if id == "theorem" else registry.get(id).example
        assert command(id, *shlex.split(example), "--cert", f"c/{id}.json").code in (0, 1)
    assert command("report", "c", ROOT / "proofs/lemma4-mixing.json", "--out", "s.zip").code == 0
    done = instructed(bare, folder := unpacked())
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.count(": valid") == len(registry.COMMANDS) + 1
    page = (folder / "report.html").read_text()
    for id in registry.COMMANDS:
        assert f"python -P check.pyz certificates/{id}.json" in page
    assert {"classes/dim.csv", "classes/find-found.csv", "classes/table-points4.csv"} < {*names()}


def test_a_forgery_is_caught_and_the_values_are_shown(bare):
    verifier.report(verifier.dim(DINNERS, kind="vc"), out="s.zip")
    folder = unpacked()
    shown = bare(folder, "-P", "check.pyz", ".", "--values")
    assert shown.returncode == 0 and 'values: {"vc": ' in shown.stdout
    path = folder / "certificates/dim.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"values": {"vc": 9}}))
    done = bare(folder.parent, "-P", folder / "check.pyz", folder, "--values")
    assert done.returncode == 1 and "INVALID" in done.stdout and "values: {" not in done.stdout
    without = subprocess.run([sys.executable, "-IS", folder / "check.pyz"], capture_output=True)
    assert without.returncode == 2 and b"numpy" in without.stderr


def test_the_values_say_which_statements_are_argued(bare):
    verifier.report(verifier.verify("ex5-blockers", n=2), out="s.zip")
    shown = bare(unpacked(), "-P", "check.pyz", ".", "--values").stdout
    assert '{"id": "learns", "true": true, "basis": "argued"}' in shown


def test_second_files_and_certificates_of_one_name(bare, monkeypatch):
    monkeypatch.setattr(saving, "INLINE", 0)
    paths = ["a/c.json", "b/C.json", "b/-odd name$.cert"]
    for path, points in zip(paths, (4, 5, 6), strict=True):
        verifier.dim(verifier.class_table(f"cube:points={points}"), kind="vc", cert=path)
    results = verifier.report(paths, "a/../a/c.json", out="s.zip")
    assert [one.values["vc"] for one in results] == [4, 5, 6]
    stems = [f"certificates/{stem}.json" for stem in ("c", "C-2", "odd-name")]
    assert {*stems, *(f"{stem}.evidence" for stem in stems)} < {*names()}
    assert instructed(bare, unpacked()).stdout.count(": valid") == 3


def test_the_bytes_depend_on_the_results_alone(tmp_path):
    result = verifier.search(DINNERS, n=2, distinct=True, family="any", cert="a/search.json")
    verifier.report(result, out="s.zip")
    os.utime("a/search.json", (0, 0))
    verifier.report(tmp_path / "a", out="t.zip")
    assert Path("s.zip").read_bytes() == Path("t.zip").read_bytes()
    for path in filter(Path.is_file, unpacked().rglob("*")):
        for place in (tmp_path, ROOT, "/tmp/"):
            assert os.fsencode(place) not in path.read_bytes(), path


def test_only_an_untouched_supplement_is_replaced(command):
    verifier.dim("hexagon", cert="c.json")
    for _ in range(2):
        assert command("report", "c.json", "--out", "s.zip").code == 0
    for path in ("s.zip", "theirs.zip"):
        with zipfile.ZipFile(path, "a") as archive:
            archive.writestr("paper.pdf", "years of work")
        refused = command("report", "c.json", "--out", path)
        assert refused.code == 2 and "would be replaced" in refused.err
        assert "paper.pdf" in names(path)


def test_nothing_is_written_unless_all_are_valid(command):
    verifier.dim("hexagon", kind="vc", cert="c.json")
    verifier.report("c.json", out="s.zip")
    before = Path("s.zip").read_bytes()
    stored = json.loads(Path("c.json").read_text())
    Path("forged.json").write_text(json.dumps(stored | {"verdict": "holds"}))
    Path("later.json").write_text(json.dumps(stored | {"claim": "later"}))
    for words, code in (["forged.json"], 1), (["later.json"], 2), (["--timeout", "1e-9"], 3):
        done = command("report", "c.json", *words, "--out", "s.zip")
        assert done.code == code and "s.zip was not written" in done.err
        assert Path("s.zip").read_bytes() == before


@pytest.mark.parametrize("own", [False, True])
def test_what_the_checker_holds(own):
    archives.write_checker(Path("check.pyz"), claims=own)
    modules = {name.removesuffix(".py").replace("/", ".") for name in names("check.pyz")}
    modules = {name.removesuffix(".__init__") for name in modules}
    assert not any(name.startswith(("verifier.provers.kernel", "verifier.cli")) for name in modules)
    if own:
        return
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text())
    trusted = settings["tool"]["importlinter"]["contracts"][0]["source_modules"]
    tops = {".".join(name.split(".")[:2]) for name in modules}
    assert tops == {*trusted, "verifier", "verifier.version", "__main__"}
    with zipfile.ZipFile("check.pyz") as archive:
        tops = [node for name in archive.namelist() for node in ast.parse(archive.read(name)).body]
    imported = {node.module for node in tops if isinstance(node, ast.ImportFrom)}
    assert {name for name in imported if name.startswith("verifier")} <= modules


def test_claims_go_in_with_what_they_read_and_run_only_when_asked(bare, claim_of, command):
    body = """
        import helper
        open("ran", "w").close()
        run.asserts("it is so", run.dim("../data/rows.json", kind="vc")["vc"] == helper.VC)
    """
    claims = claim_of(body, "code/mine.py")
    Path("code/helper.py").write_text("VC = 1\n")
    Path("code/private.txt").write_text("not for referees")
    Path("data").mkdir()
    Path("data/rows.json").write_text("[[0, 0], [0, 1]]")
    result = verifier.verify("mine", claims=claims)
    del sys.modules["helper"]
    verifier.report(result, out="s.zip")
    sys.modules.pop("helper", None)
    own = {"author/code/mine.py", "author/code/helper.py", "author/data/rows.json"}
    assert {name for name in names() if name.startswith("author")} == own
    assert "classes/mine-rows.json.csv" in names()
    folder = unpacked()
    unasked = bare(folder, "-P", "check.pyz", ".")
    assert unasked.returncode == 3 and unasked.stdout.count("\n") == 1
    assert "--claims" in unasked.stdout and not (folder / "author/code/ran").exists()
    done = instructed(bare, folder)
    assert done.returncode == 0 and "trusting your file mine.py" in done.stdout, done.stderr


def test_a_claim_can_call_any_command_there(bare, claim_of):
    body = """
        [getattr(__import__("verifier"), name) for name in %r]
        run.asserts("it is so", run.search("hexagon", n=2, family="any")["any"] == 1)
    """
    result = verifier.verify("mine", claims=claim_of(body % (registry.COMMANDS,)))
    verifier.report(result, out="s.zip")
    done = instructed(bare, unpacked())
    assert done.returncode == 0, done.stdout + done.stderr


def test_data_that_a_reader_will_not_have_is_refused(claim_of, tmp_path):
    Path("rows.txt").write_text("00\n01\n")
    claims = claim_of(f'run.asserts("so", run.dim("{tmp_path}/rows.txt")["vc"] == 1)')
    with pytest.raises(verifier.BadInput, match=r"rows\.txt, which a reader will not have"):
        verifier.report(verifier.verify("mine", claims=claims), out="s.zip")
    assert not Path("s.zip").exists()


def test_quantities_go_in_only_from_a_file_and_only_if_needed(bare):
    Path("q.py").write_text("def size(rows):\n    return len(rows)\n")
    verifier.report(verifier.dim("hexagon", kind="size", define="q.py"), out="s.zip")
    folder = unpacked()
    assert bare(folder, "-P", "check.pyz", ".").returncode == 3
    assert "trusting your function size" in instructed(bare, folder).stdout
    verifier.report(verifier.dim("hexagon"), out="s.zip", define="q.py")
    assert "author/q.py" not in names()
    refused = bare(unpacked(), "-P", "check.pyz", ".", "--define", "../q.py")
    assert refused.returncode == 2 and "need no such file" in refused.stderr
    functions = {"size": lambda rows: len(rows)}
    result = verifier.dim("hexagon", kind="size", define=functions)
    with pytest.raises(verifier.BadInput, match="put them in a file"):
        verifier.report(result, out="s.zip", define=functions)


ODD = [
    *("=1+1", "@x", "+a", "-b", "-1", "NA", "?", "TRUE", "1", "0", "01", "a,b", "a;b", "a|b", '"'),
    *("# c", "#", "[0", "(0,1)", "猫", "a b", "id", "word", "hypothesis", "...", "*"),
]


def test_a_sheet_reads_back_as_the_class_and_holds_no_formula():
    chance, path = random.Random(1), Path("class.csv")
    for _ in range(300):
        points, labels = chance.sample(ODD, chance.randint(1, 4)), chance.sample(ODD, 3)
        rows = [chance.choices(labels, k=len(points)) for _ in range(5)]
        if points in rows:  # the reader takes that for a second heading
            continue
        given = {"table": rows, "points": points, "labels": labels}
        given |= {"hypotheses": chance.sample(ODD, 5)} if chance.random() < 0.7 else {}
        assert sheets.write(path, classes.read(given, {})), given
        read, table = verifier.class_table(path), verifier.class_table(given)
        assert (read, read.points, read.hypotheses) == (table, table.points, table.hypotheses)
        cells = [cell for row in csv.reader(path.read_text().splitlines(True)) for cell in row]
        assert all(cell == "-1" or not cell.startswith(tuple("=+-@")) for cell in cells)


def test_partial_classes_and_those_that_fit_in_no_sheet():
    partial = verifier.dim("partial-tree:d=2,depth=1*cantor:points=2", kind="natarajan")
    total = verifier.dim({"table": ["00", "01"], "hypotheses": ["a", "Total"]})
    verifier.report(partial, total, out="s.zip")
    text = (unpacked() / "README.txt").read_text()
    assert "In classes/dim.csv, ** means undefined" in text
    again = verifier.dim("unpacked/classes/dim.csv", kind="natarajan", undefined="**")
    assert again.values == partial.values
    assert "has no CSV file" in text and "classes/dim-2.csv" not in names()


def test_a_supplement_that_is_still_packed_is_not_called_invalid(command):
    verifier.dim("hexagon", kind="ds", cert="c.json")
    verifier.report("c.json", out="s.zip")
    done = command("check", "s.zip")
    assert done.code == 2 and "s.zip is a zip: unpack it" in done.err


def test_a_reader_who_stops_reading_is_not_told_that_a_certificate_is_invalid():
    verifier.report(verifier.dim("hexagon"), out="s.zip")
    reading, writing = os.pipe()
    os.close(reading)
    words = [sys.executable, "-P", "check.pyz", "."]
    done = subprocess.run(words, cwd=unpacked(), stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")
