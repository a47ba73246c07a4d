from dataclasses import replace

import numpy as np
import pytest
from conftest import ROOT

import verifier
from verifier import verify
from verifier.classes import constructions
from verifier.paper.constructions import OWN, STAR, ZERO
from verifier.paper.section2 import ranges


@pytest.mark.parametrize(
    ("class_", "values"),
    [
        (None, {"identifier": 3, "max_range": 22}),
        ("tree:d=2,depth=1", {"min_range": 6}),
        ("tree:d=2,depth=2", {"min_range": 38}),
        ("tree:d=2,depth=3", {"min_range": 294, "identifier": 2}),
        ("cantor:points=8", {"identifier": 4}),
        ("hexagon+hexagon", {"min_range": 4}),
        ([["$", "*"]], {"identifier": 0}),
    ],
)
def test_values(class_, values, certified):
    result = certified(verify("lemma2-range", class_=class_))
    assert result.verdict == "holds"
    assert {name: result.values[name] for name in values} == values


@pytest.mark.parametrize(
    "class_",
    ["tripartite:n=1+tripartite:n=1", "hexagon+tripartite:n=1", "tree:d=2,depth=1+hexagon"],
)
def test_a_union_that_keeps_labels_outside_is_refuted(class_, certified):
    result = certified(verify("lemma2-range", class_=class_))
    assert result.verdict == "refuted"
    assert "outside its component" in result.notes[0]
    assert result.values["identifier"] > 0


def test_the_released_certificate_of_an_altered_class_is_invalid():
    with pytest.raises(verifier.Invalid, match="altered a union"):
        verifier.check(ROOT / "tests/formats/wrong-1/range-altered-class.json")


def test_nothing_is_said_of_a_union_that_is_not_there():
    run = verify("lemma2-range", class_="tripartite:n=1").run
    assert [statement.id for statement in run.statements] == ["identifier-bound"]
    assert run.qualifications == ["one component, so no union is checked"]


@pytest.mark.parametrize(("cell", "label"), [((0, -1), STAR), ((-2, 0), STAR), ((-1, -1), ZERO)])
def test_a_broken_join_is_refuted(cell, label, monkeypatch):
    join = constructions.join

    def broken(*components):
        table = join(*components)
        cells = table.cells.copy()
        cells[cell] = label
        return replace(table, cells=cells)

    monkeypatch.setattr(constructions, "join", broken)
    assert verify("lemma2-range", jobs=1).verdict == "refuted"


@pytest.mark.parametrize("background", ["true", "false"])
def test_three_components_are_closed_only_with_the_all_dollar_hypothesis(background):
    table = constructions.build(f"hexagon+hexagon+hexagon:background={background}")
    assert ranges.gluings_are_members(table) == (background == "true")


def test_a_join_that_merges_labels_is_refuted(monkeypatch):
    join = constructions.join

    def broken(*components):
        table = join(*components)
        return replace(table, cells=np.where(table.cells == OWN + 1, OWN, table.cells))

    monkeypatch.setattr(constructions, "join", broken)
    statements = verify("lemma2-range", jobs=1).run.statements
    assert [s.id for s in statements if s.truth is False] == ["finite-range"]


def test_a_huge_parameter_is_refused():
    with pytest.raises(verifier.BadInput, match="too large"):
        verify("lemma2-range", class_="cantor:points=" + "2" * 300_000)
