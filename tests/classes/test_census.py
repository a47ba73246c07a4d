import csv
import json
import shutil
import subprocess
import zlib
from base64 import b64decode, b64encode
from os import environ
from pathlib import Path

import numpy as np
import pytest
from agreement import census as agreement
from oracle import census as oracle

import verifier
from verifier import BadInput, Fault, Invalid, provers
from verifier.classes import census as kernel
from verifier.commands import census as commands
from verifier.exhaustive import small_contours, small_learners
from verifier.surveys.survey import is_open

LADDER = json.loads((Path(__file__).parents[1] / "cases" / "ladder.json").read_text())["cases"]
GAP = {"n": 2, "distinct": True}
CONTOURS = "fallback_core,d_od,d_sod"
FAMILIES = "any,local,proper,consistent,hard"


@pytest.mark.parametrize(
    ("points", "labels", "hypotheses", "count"),
    [
        (2, 2, None, 5),
        (3, 2, None, 21),
        (4, 2, None, 401),
        (3, 3, None, 111_617),
        (4, None, 4, 223),
        (4, None, 5, 3_698),
        (4, None, 6, 115_274),
        (5, 2, 8, 3_779),
        (1, 30, None, 30),
        (9, 1, None, 1),
        (30, None, 2, 30),
        (2, 2, 5, 0),
    ],
)
def test_counts(points, labels, hypotheses, count):
    result = verifier.census(points, labels, hypotheses, jobs=1)
    assert (result.verdict, result.values["classes"]) == ("solved", count)
    assert sum(row["classes"] for row in result.values["distribution"]) == count


@pytest.fixture(params=[True, False], ids=["words", "columns"])
def either_view(request, monkeypatch):
    """Force one way of seeing a class, and cut even the smallest census into shards."""
    monkeypatch.setattr(kernel, "view", lambda shape: kernel.views(shape)[not request.param])
    monkeypatch.setattr(kernel, "SHARD", 2)
    kernel.space.cache_clear()
    yield
    kernel.space.cache_clear()


@pytest.mark.parametrize(
    "shape", [(2, 4, 2), (3, 2, 3), (3, 3, 3), (4, 2, 3), (4, 3, 2), (5, 2, 3)]
)
def test_both_views_list_what_brute_force_does(shape, either_view):
    listed = [oracle.form(table.tolist()) for table in kernel.whole(kernel.Shape(*shape))]
    assert sorted(listed) == sorted(oracle.classes(*shape))


def nauty_forms(tables, hypotheses, points, labels):
    """Each class as a graph in which a label touches its point and its hypotheses."""
    size, graphs = points + points * labels + hypotheses, []
    for table in tables:
        edges = {(x, points + x * labels + y) for x in range(points) for y in range(labels)}
        for h, row in enumerate(table):
            edges |= {(points + x * labels + y, size - 1 - h) for x, y in enumerate(row)}
        bits = "".join("01"[(i, j) in edges] for j in range(size) for i in range(j))
        groups = (bits[at : at + 6].ljust(6, "0") for at in range(0, len(bits), 6))
        graphs.append("".join(chr(63 + n) for n in (size, *(int(g, 2) for g in groups))) + "\n")
    colours = "a" * points + "b" * points * labels + "c" * hypotheses
    words = [shutil.which("labelg") or "nauty-labelg", "-q", f"-f{colours}"]
    return subprocess.check_output(words, input="".join(graphs), text=True).split()


@pytest.mark.skipif(
    not (shutil.which("labelg") or shutil.which("nauty-labelg") or environ.get("CI")),
    reason="nauty is absent",
)
@pytest.mark.parametrize("shape", [(6, 4, 2), (3, 3, 3), (5, 2, 4), (3, 5, 2)])
def test_nauty_finds_the_same_classes(shape):
    ours = nauty_forms((t.tolist() for t in kernel.whole(kernel.Shape(*shape))), *shape)
    assert sorted(ours) == sorted(set(nauty_forms(oracle.labelled(*shape), *shape)))


def lose(listed):
    return listed[1:]


def stand_in(listed):
    """A duplicate in place of a lost class with as many symmetries, so that the sum is right."""
    i = next(i for i in range(1, len(listed)) if listed[i, -1] == listed[i - 1, -1])
    listed[i] = listed[i - 1]
    return listed


@pytest.mark.parametrize(("spoil", "reason"), [(lose, "lost a class"), (stand_in, "twice")])
def test_a_faulty_generator_is_caught(spoil, reason, monkeypatch):
    walk = kernel.Space.walk

    def faulty(self, shard, stems, keys):
        found = walk(self, shard, stems, keys)
        return found if stems.size else [spoil(np.concatenate([*found]))]

    monkeypatch.setattr(kernel.Space, "walk", faulty)
    with pytest.raises(Fault, match=reason):
        verifier.census(4, 2, 6)
    with pytest.raises(Invalid, match=reason):
        kernel.whole(kernel.Shape(6, 4, 2))


def test_a_hunt_notices_a_missing_class(monkeypatch):
    tables = kernel.tables
    monkeypatch.setattr(kernel, "tables", lambda shard: (tables(shard)[0][1:], 0))
    with pytest.raises(Fault, match="lost a class"):
        verifier.hunt("points < 9", 2, 2, jobs=1)


@pytest.mark.parametrize("seed", range(20))
def test_agreement(seed):
    agreement.trial(seed)


def test_the_csv_has_every_class_and_its_values(tmp_path, certified):
    result = certified(verifier.census(2, 3, compute=f"vc,ds,{FAMILIES}", out=tmp_path, **GAP))
    rows = list(csv.DictReader((tmp_path / "census.csv").read_text().splitlines()))
    assert len(rows) == result.values["classes"] == 25
    for row in rows:
        table = [list(word) for word in row["table"].split()]
        found = verifier.dim(table, kind="vc,ds").values
        found |= verifier.search(table, family=FAMILIES, **GAP).values
        found |= {"hypotheses": len(table), "points": 2, "table": row["table"]}
        assert row == {name: "" if v is None else str(v) for name, v in found.items()}


def test_the_smallest_gap_between_any_and_local(command, tmp_path):
    words = ["local == any", "--points", 4, "--hypotheses", 6, "--n", 2, "--distinct"]
    outcome = command("hunt", *words, "--json", "--cert", tmp_path / "gap.json")
    values = outcome.json["values"]
    assert (outcome.code, values["hypotheses"], values["points"]) == (1, 5, 4)
    assert verifier.search(values["table"], family="any,local", **GAP).values == {
        "any": 1,
        "local": 2,
    }
    assert verifier.check(tmp_path / "gap.json").values == values


def test_undefined_classes_are_skipped_and_counted(certified):
    result = certified(verifier.hunt("vc == ds", points=2, hypotheses=3))
    forms = [f for n in (1, 2, 3) for p in (1, 2) for f in oracle.classes(n, p, 3)]
    wide = sum(any(len(set(column)) > 2 for column in form) for form in forms)
    assert result.verdict == "holds"
    assert (result.values["classes"], result.values["skipped"]) == (len(forms), wide)
    assert verifier.hunt("any <= 2", points=2, hypotheses=1, **GAP).values["skipped"] == 1
    assert verifier.hunt("1 / ds > 0", points=1, hypotheses=2).values["skipped"] == 1


def test_one_undecided_case_leaves_a_sweep_undecided(monkeypatch, certified):
    monkeypatch.setattr(provers, "attempts", lambda question, job: iter(()))
    assert certified(verifier.hunt("hard < 2", 2, 3, jobs=1, m=1)).verdict == "undecided"
    assert certified(verifier.census(2, 2, compute="hard", jobs=1, m=1)).verdict == "undecided"


def test_a_hunt_past_the_limits_is_undecided(monkeypatch):
    monkeypatch.setattr(kernel, "MAX_CLASSES", 20)
    result = verifier.hunt("ds <= points", points=4, hypotheses=5)
    assert result.verdict == "undecided" and "past the limits" in str(result)


def change_shard(stored, change):
    packed = stored["sweeps"]["classes"][-2]["evidence"]
    text = json.dumps(change(json.loads(zlib.decompress(b64decode(packed["zlib"]))))).encode()
    packed.update(bytes=len(text), zlib=b64encode(zlib.compress(text)).decode())


@pytest.mark.parametrize(
    "forge",
    [
        lambda c: c["values"].update(classes=22),
        lambda c: c["values"]["distribution"][0].update(hard=2),
        lambda c: c["params"].update(points=4),
        lambda c: c["params"].update(distinct=False),
        lambda c: c["sweeps"]["classes"].pop(),
        lambda c: c["sweeps"]["classes"].reverse(),
        lambda c: c["sweeps"].update(classes=[]),
        lambda c: c["sweeps"].update(classes=[7] * 8),
        lambda c: c["sweeps"]["classes"].pop(3),
        lambda c: change_shard(c, lambda evidence: {}),
        lambda c: change_shard(c, lambda evidence: [evidence]),
    ],
)
def test_forged_certificates(forge, tmp_path):
    path = tmp_path / "c.json"
    verifier.census(3, 2, compute="hard", cert=path, proofs=True, **GAP)
    stored = json.loads(path.read_text())
    forge(stored)
    path.write_text(json.dumps(stored))
    with pytest.raises(Invalid):
        verifier.check(path)


def test_smallest_needs_the_smaller_censuses(tmp_path):
    path = tmp_path / "c.json"
    verifier.hunt("ds == natarajan", 2, 6, cert=path)
    stored = json.loads(path.read_text())
    del stored["sweeps"]["4x2"]
    path.write_text(json.dumps(stored))
    with pytest.raises(Invalid):
        verifier.check(path)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("census --points 3", "labels or hypotheses"),
        ("census --points 0 --labels 2", "points must be"),
        ("census --points 6 --labels 2", "over 100,000,000 classes"),
        ("census --points 64 --labels 36", "too many symmetries"),
        ("census --points 7 --labels 2", "without --hypotheses, a census of 7 points and 2 labels"),
        ("census --points 4 --hypotheses 12", "too many symmetries"),
        ("census --points 2 --labels 2 --compute vcc", "one or more of"),
        ("census --points 2 --labels 2 --compute hard", "--n"),
        ("census --points 1 --hypotheses 37", "36 labels"),
        ("hunt ds==1 --points 2 --class hexagon", "either a class"),
        ("hunt dss==1 --points 2 --hypotheses 2", "verify: there is no quantity dss"),
        ("hunt ds==1 --points 2", "needs points and hypotheses"),
    ],
)
def test_bad_input(words, cause, command):
    outcome = command(*words.split())
    assert outcome.code == 2 and cause in outcome.err


@pytest.mark.parametrize("model", [{"n": 1}, {"n": 2}, GAP, {"n": 3, "distinct": True}])
def test_exhaustion_gives_what_proofs_do(model, both_ways, tmp_path):
    names = f"{FAMILIES},weighted" + f",vc,natarajan,ds,graph,{CONTOURS}" * (model == GAP)
    for shape in ({"points": 3, "labels": 2}, {"points": 3, "labels": 3, "hypotheses": 4}):
        tables = []
        for proofs in (False, True):
            verifier.census(**shape, compute=names, out=tmp_path, proofs=proofs, jobs=1, **model)
            tables.append((tmp_path / "census.csv").read_text())
        assert tables[0] == tables[1]


@pytest.mark.parametrize("case", LADDER, ids=lambda case: case["name"])
def test_exhaustion_on_the_reference_classes(case):
    for kind in CONTOURS.split(","):
        assert small_contours.settled(np.array([case["table"]]), kind).tolist() == [case[kind]]
    for model in ("distinct", "repeats"):
        for n, errors in case[model].items():
            tables = np.array([case["table"]])
            found = small_learners.settled(tables, int(n), model == "distinct", errors)
            for name, (error,) in found.items():
                assert error == errors[name] or (error == -1 and name.startswith("weighted"))


def test_what_exhaustion_leaves_open_goes_to_the_provers(monkeypatch, certified):
    names = f"{FAMILIES},{CONTOURS}"
    expected = verifier.census(3, 2, compute=names, **GAP).values
    monkeypatch.setattr(small_contours, "EFFORT", 1)
    monkeypatch.setattr(small_learners, "EFFORT", 1)
    cube = np.array([kernel.whole(kernel.Shape(7, 3, 2))[0]])
    assert small_learners.settled(cube, 2, True, ["any"])["any"].tolist() == [-1]
    assert [small_contours.settled(cube, k)[0] for k in ("fallback_core", "d_sod")] == [-1, -1]
    assert certified(verifier.census(3, 2, compute=names, jobs=1, **GAP)).values == expected


def test_the_iid_model_pairs_each_target_with_the_uniform_distribution(certified):
    result = certified(verifier.census(2, 2, 4, compute="any,hard", m=1))
    pairs = [{"target": h, "distribution": ["1/2", "1/2"]} for h in range(4)]
    square = verifier.search([[0, 0], [0, 1], [1, 0], [1, 1]], family="any,hard", m=1, pairs=pairs)
    assert result.values["distribution"] == [square.values | {"classes": 1}]


def test_a_method_is_used_and_exported(tmp_path, certified):
    result = verifier.census(2, 2, compute="hard", method="sat", export=tmp_path, **GAP)
    assert certified(result).values == verifier.census(2, 2, compute="hard", **GAP).values
    assert list(tmp_path.rglob("*.lrat"))


def test_the_tasks_of_one_class_are_built_under_the_time_limit(certified):
    late = certified(verifier.hunt("any == hard", class_="hexagon", n=2, timeout=1e-9))
    assert late.verdict == "undecided"
    result = certified(verifier.hunt("any == hard", class_="hexagon", n=2))
    assert result.verdict == "refuted"


def test_a_class_outside_its_shard_is_caught(monkeypatch):
    """Two shards could otherwise list one class twice, in place of another."""
    monkeypatch.setattr(kernel.Space, "walk", lambda *_: [np.array([[0, 1, 1], [0, 2, 1]])])
    shape = kernel.Shape(3, 2, 2)
    kernel.tables(kernel.Shard(shape, (0, 1), (0, 3)))
    for shard in kernel.Shard(shape, (0, 2), ()), kernel.Shard(shape, (0, 0), (0, 2)):
        with pytest.raises(Invalid, match="outside its shard"):
            kernel.tables(shard)


def test_a_claim_holds_only_so_many_classes():
    with pytest.raises(BadInput, match="too many to run a claim on"):
        commands.classes(None, 6, 2, 10)


def test_one_open_value_leaves_its_class_open():
    assert is_open((2, "1..2")) and not is_open((2, "1/2", None))


def test_an_undefined_dimension_with_proofs():
    found = verifier.census(1, 3, 3, compute="vc,ds", proofs=True).values["distribution"]
    assert found == [{"vc": None, "ds": 1, "classes": 1}]


@pytest.mark.parametrize("table", [[[y] for y in range(62)], [[0], [70]]])
def test_exhaustion_leaves_what_a_mask_cannot_hold(table):
    assert small_learners.settled(np.array([table]), 1, True, ["any"])["any"].tolist() == [-1]
