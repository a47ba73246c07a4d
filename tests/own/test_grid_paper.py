"""The small paper in instances/grid.py holds, and each of its claims fails on a broken class."""

import pytest
from conftest import ROOT

import verifier

PAPER = ROOT / "instances" / "grid.py"
COLUMNS = "[int(j == f) for i, j in cells(n)]"
CUBE = "[[h >> x % 5 & 1 for x in range(n * n)] for h in range(32)]"


def test_the_theorem_holds_and_its_certificate_checks(tmp_path):
    result = verifier.theorem(1, claims=PAPER, cert=tmp_path / "t.json", jobs=1)
    assert result.verdict == "holds"
    assert [row["basis"] for row in result.values["steps"]][-3:] == ["checked", "none", "none"]
    assert verifier.check(tmp_path / "t.json", claims=PAPER, jobs=1).values == result.values


def test_its_grid_is_the_named_one():
    curve = verifier.verify("grid-curve", claims=PAPER).values["curve"]
    named = verifier.table("grid:side=3", "any,local", n="2..3", distinct=True).values["rows"]
    assert [(row["any"], row["local"]) for row in curve] == [(r["any"], r["local"]) for r in named]


@pytest.mark.parametrize(
    ("claim", "right", "wrong"),
    [
        ("grid-local", COLUMNS, COLUMNS.replace("==", "!=")),
        ("grid-learner", "2 * ones > len(sample)", "2 * ones < len(sample)"),
        (
            "grid-curve",
            "    return rows + columns\n\n\ndef lines",
            "    return rows\n\n\ndef lines",
        ),
        ("union-local", " ^ (i + j) % 2", ""),
        ("union-vc", "for h in grid(own)", f"for n in [own] for h in {CUBE}"),
    ],
)
def test_a_broken_construction_is_refuted(claim, right, wrong, tmp_path):
    text = PAPER.read_text("utf-8")
    assert text.count(right) == 1
    (broken := tmp_path / "grid.py").write_text(text.replace(right, wrong), "utf-8")
    assert verifier.verify(claim, claims=broken).verdict == "refuted"
