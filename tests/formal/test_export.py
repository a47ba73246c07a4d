"""`verify lean`: the project that it writes, what it refuses, and what Lean makes of it."""

import json
import re
import shutil
import subprocess
import sys
import threading
from random import Random

import lean_exports
import pytest
from oracle import dimensions as shattering
from oracle import littlestone, quantities

import verifier
from verifier import BadInput
from verifier.driver.checking import NotChecked
from verifier.formal import dimensions, subsets, toolchain
from verifier.formal.exports import project_of
from verifier.formal.project import Project, literal
from verifier.kernel.errors import Fault, PastLimit
from verifier.paper import exports

ALL = list(dimensions.DIMENSIONS)
HOSTILE = 'x -/ axiom broken : False /- "\n#exit'


def statement(result):
    return project_of(result.run).modules("")["Statement"]


def stated(project):
    return [one.name for one in project.stated]


def drawn(seed, hypotheses, points, labels):
    words = Random(seed).sample(range(labels**points), hypotheses)
    return [tuple(word // labels**x % labels for x in range(points)) for word in words]


@pytest.fixture
def hexagon(tmp_path):
    verifier.dim("hexagon", ALL).save(tmp_path / "hexagon.json")
    return tmp_path / "hexagon.json"


def test_the_project_stands_alone(lean, command, hexagon, tmp_path):
    done = command("lean", hexagon, "--out", tmp_path / "out", "--json")
    assert (done.code, done.json["verdict"]) == (0, "holds")
    assert done.json["values"]["axioms"] == list(toolchain.STANDARD_AXIOMS)
    assert len(done.json["values"]["declarations"]) == 10
    assert done.json["not_exported"] == ["vc, which is not defined for this class"]
    verifier.lean(verifier.dim("hexagon", "ds"), tmp_path / "small", no_build=True)
    lake = subprocess.run(["lake", "build"], cwd=tmp_path / "small", capture_output=True, text=True)
    assert lake.returncode == 0, lake.stdout
    assert "'Result.ds_upper' depends on axioms" in lake.stdout


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("[1, 2], [2, 2]", "[1, 2], [2, 1]"),
        ("[2, 0]]", "[2, 0], [0, 2]]"),
        ("Least (NatarajanShatters H) 1", "Least (NatarajanShatters H) 2"),
        ("Most (DSShatters H) 2", "Most (DSShatters H) 1"),
        ("Most (DSShatters H) 2", "Most (DSShatters H) 3"),
    ],
)
def test_a_changed_value_or_row_fails(lean, tmp_path, old, new):
    verifier.lean(verifier.dim("hexagon", "natarajan,ds"), tmp_path, no_build=True)
    text = (tmp_path / "Statement.lean").read_text()
    assert text.count(old) == 1
    (tmp_path / "Statement.lean").write_text(text.replace(old, new))
    theorem = toolchain.Theorem("Proof", "Result.ds_upper", "Result.Statement.ds_upper")
    with pytest.raises(toolchain.Rejected, match=r"rejects (Evidence|Proof)"):
        toolchain.axioms([theorem], project=tmp_path)


def test_leans_definitions_give_the_oracles_values(lean, monkeypatch):
    """Both bounds are proved, so a definition that differed from the oracle's would fail."""
    for module in (subsets, dimensions, exports):  # so that even these are cut into many lemmas
        monkeypatch.setattr(module, "STEPS_AT_ONCE", 150)
    oracles = {"littlestone": littlestone.littlestone, "rtd": quantities.rtd}
    thresholds = [tuple(int(x < t) for x in range(4)) for t in range(5)]
    singletons = [tuple(int(x == t) for x in range(7)) for t in range(8)]
    classes = [[(0, 1)], thresholds, singletons, drawn(1, 9, 4, 2), drawn(2, 9, 3, 3)]
    projects = [project_of(verifier.verify("lemma4-mixing", q=3).run)]
    for rows in classes:
        projects.append(project_of(verifier.dim(rows, ALL).run))
        text = projects[-1].modules("")["Statement"]
        for kind in ALL:
            value = oracles[kind](rows) if kind in oracles else shattering.dimension(rows, kind)
            bounds = re.findall(rf"Statement\.{kind}_(?:lower|upper) : Prop :=\n.* (\d+)\n", text)
            assert bounds == ([] if value is None else [str(value)] * 2)
    assert lean_exports.check(projects) == sum(len(project.stated) for project in projects)


def test_random_results_build(lean):
    random = Random(1)
    results = [lean_exports.hunted(random) for _ in range(5)]
    results += [lean_exports.found(random), lean_exports.dimensions(random)]
    results.append(verifier.hunt("ds == graph", points=2, hypotheses=4))
    results.append(verifier.hunt("vc < points or points < 2", class_="cube:points=1..3"))
    projects = [project_of(result.run) for result in results]
    assert sum("condition" in stated(project) for project in projects) == 8
    assert lean_exports.check(projects) > 40


def test_a_parameter_does_not_stand_in_for_the_quantity_of_its_name(tmp_path):
    (tmp_path / "family.py").write_text("def pair(ds):\n    return [[0], [ds]]\n")
    result = verifier.hunt("ds > 1", class_=f"{tmp_path / 'family.py'}:pair:ds=2..3")
    assert (result.values["at"], result.values["ds"]) == ({"ds": 2}, 1)
    assert "abbrev ds : Nat :=\n  1\n" in statement(result)
    assert "¬ ((1 : Rat) < (ds : Rat))" in statement(result)
    project = project_of(verifier.hunt("vc + labels < 3", class_="cube:points=1,labels=2..3").run)
    assert "condition" not in stated(project)
    assert "labels, which has no definition in Lean" in project.left_out


def test_any_other_parameter_is_written_as_its_value():
    result = verifier.hunt("vc > side", class_="grid:side=3..4")
    assert "¬ ((3 : Rat) < (vc : Rat))" in statement(result)


def test_a_counterexample_is_exported_without_its_minimality():
    result = verifier.hunt("ds == graph", points=2, hypotheses=4)
    assert "* that no counterexample is smaller" in statement(result)
    assert "¬ ((ds : Rat) = (graph : Rat))" in statement(result)


@pytest.mark.parametrize(
    ("condition", "missing"),
    [("ds > td", "td, which has no definition"), ("ds > log2(hypotheses)", "it uses log2")],
)
def test_a_condition_that_lean_cannot_state_is_named(condition, missing):
    project = project_of(verifier.hunt(condition, class_="hexagon").run)
    assert "ds_lower" in stated(project)
    assert "condition" not in stated(project)
    assert missing in " ".join(project.left_out)


def test_mixing_is_stated_for_every_plane():
    text = statement(verifier.verify("lemma4-mixing", q=7))
    assert "IncidencesAtLeast 7 29 83" in text
    assert "IncidencesAttained 7 29 83 lines" in text


def test_a_large_plane_has_only_its_lower_bound(monkeypatch):
    monkeypatch.setattr(exports, "MAX_LISTED_ORDER", 2)
    project = project_of(verifier.verify("lemma4-mixing", q=3).run)
    assert stated(project) == ["mixing", "min_edges_lower", "halves"]
    assert project.left_out[0].startswith("the upper bound")


@pytest.mark.parametrize(
    ("result", "reason"),
    [
        (lambda: verifier.verify("lemma4-support", q=2), "lemma4-support has no Lean form"),
        (lambda: verifier.dim("hexagon", "td"), "td, which has no definition in Lean"),
        (lambda: verifier.dim([["0", "?"], ["1", "1"]], undefined="?"), "a partial class"),
        (lambda: verifier.hunt("ds > 0", class_=[["0"], ["?"]], undefined="?"), "a partial class"),
        (lambda: verifier.find("vc > 2", points=2), "only where it gives a class"),
    ],
)
def test_what_has_no_lean_form_is_refused_by_name(command, tmp_path, result, reason):
    result().save(tmp_path / "c.json")
    done = command("lean", tmp_path / "c.json", "--out", tmp_path / "out")
    assert (done.code, done.out) == (2, "")
    assert reason in done.err
    assert not (tmp_path / "out").exists()


def test_a_large_job_is_refused_with_its_size():
    singletons = [[int(x == h) + (h == 0) * 2 for x in range(200)] for h in range(200)]
    rows = [[*row, h % 2, h // 2 % 2, h // 4 % 2] for h, row in enumerate(singletons)]
    with pytest.raises(PastLimit, match=r"steps of Lean's kernel.* of 200 × 203, with [\d,]+ sets"):
        project_of(verifier.dim(rows, "natarajan").run)


@pytest.mark.parametrize(
    ("result", "reason"),
    [
        (lambda: verifier.verify("lemma4-support", q=2), "lemma4-support has no Lean form"),
        (lambda: verifier.dim("thresholds:points=230", "vc"), "231 hypotheses × 230 points"),
        (lambda: verifier.dim([[0] * 2001, [1] * 2001], "vc"), "2,001 points in Lean"),
        (lambda: verifier.dim("ball:points=40,radius=2", "graph"), "821 × 40, with 9,880 sets"),
        (lambda: verifier.constraints([(0, i, "<", 1) for i in range(1, 11_001)]), "55,000 num"),
        (lambda: verifier.search("hexagon", "any", m=1, pairs="uniform"), "with --m has no"),
        (lambda: verifier.score("cube:points=8", list(range(256)), n=6), "256 × 8, with .* tasks"),
    ],
)
def test_a_refusal_does_not_wait_for_the_check(tmp_path, monkeypatch, result, reason):
    monkeypatch.setattr("verifier.formal.project.MAX_STEPS", 1_200_000)
    result().save(tmp_path / "c.json")
    monkeypatch.setattr("verifier.checker.check", lambda *_: pytest.fail("it was checked"))
    with pytest.raises(BadInput, match=reason):
        verifier.lean(tmp_path / "c.json", tmp_path / "out", no_build=True)


def _endless(run):
    threading.Event().wait()


def test_the_time_limit_ends_the_search_for_evidence(tmp_path, monkeypatch):
    result = verifier.dim("hexagon", "ds")
    assert verifier.lean(result, tmp_path / "in time", no_build=True, timeout=600).theorems
    with pytest.raises(PastLimit, match="cells in Lean"):
        verifier.lean(verifier.dim("thresholds:points=230", "vc"), tmp_path / "out", timeout=600)
    monkeypatch.setattr("verifier.api.lean.project_of", _endless)
    with pytest.raises(NotChecked, match="the time limit came first"):
        verifier.lean(result, tmp_path / "out", no_build=True, timeout=0.05)
    assert not (tmp_path / "out").exists()


def test_an_invalid_certificate_is_not_exported(command, hexagon, tmp_path):
    stored = json.loads(hexagon.read_text())
    stored["values"]["ds"] = 1
    hexagon.write_text(json.dumps(stored))
    done = command("lean", hexagon, "--out", tmp_path / "out")
    assert done.code == 1
    assert "INVALID" in done.err
    assert not (tmp_path / "out").exists()


def test_an_export_is_checked_under_a_cap_on_memory(lean, hexagon, tmp_path):
    capped = ["sh", "-c", 'ulimit -v 4000000 && exec "$@"', "sh", sys.executable, "-m", "verifier"]
    words = ["lean", hexagon, "--out", tmp_path / "out"]
    done = subprocess.run([*capped, *words], capture_output=True, text=True, check=False)
    assert done.returncode == 0 and "Lean has checked" in done.stdout, done.stderr


def test_only_building_needs_lean(command, hexagon, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    done = command("lean", hexagon, "--out", tmp_path / "out")
    assert done.code == 2
    assert "elan" in done.err
    done = command("lean", hexagon, "--out", tmp_path / "out", "--no-build", "--json")
    assert (done.code, done.json["verdict"], done.json["values"]["axioms"]) == (0, "written", None)


def test_names_stay_out_of_lean(tmp_path):
    class_ = verifier.class_table([[HOSTILE, "b"], ["b", "b"]])
    class_.points[0] = class_.hypotheses[0] = HOSTILE
    verifier.lean(verifier.dim(class_), tmp_path, no_build=True)
    assert not any("broken" in path.read_text() for path in tmp_path.rglob("*.lean"))
    assert (tmp_path / "names.txt").read_text().count("axiom broken") == 3
    with pytest.raises(TypeError):
        literal([HOSTILE])
    with pytest.raises(Fault):
        Project().leave_out(HOSTILE)


def test_an_export_replaces_only_an_export(hexagon, tmp_path):
    out = tmp_path / "out"
    verifier.lean(hexagon, out, no_build=True)
    verifier.lean(verifier.dim("cube:points=2"), out, no_build=True)
    assert "vc_lower" in (out / "Statement.lean").read_text()
    for name in ("Proof.lean", "lakefile.lean", "lean-toolchain", "Learning/Tables.lean"):
        shutil.rmtree(out)
        (out / name).parent.mkdir(parents=True)
        (out / name).write_text("mine")
        with pytest.raises(BadInput, match="choose another"):
            verifier.lean(hexagon, out, no_build=True)
        assert [path.read_text() for path in out.rglob("*") if path.is_file()] == ["mine"]


def test_a_named_class_keeps_its_own_numerals():
    assert "[[0, 0, 1, 1]," in statement(verifier.dim("grid:side=2", "vc"))
