"""The standard classes against their definitions; products, parts and ranges."""

import json
from itertools import combinations, product

import pytest

from verifier import BadInput, Invalid
from verifier.api.classes import class_table
from verifier.classes.components import hard_pairs
from verifier.classes.constructions import CLASS, build
from verifier.classes.ranges import CLASS_RANGE
from verifier.classes.table import Table
from verifier.kernel.certificate import dumps
from verifier.readers import class_ranges, classes

STUMPS = "def stumps(n, top=1):\n return [[top * (x >= t) for x in range(n)] for t in range(n)]\n"


def sets(text):
    table = class_table(text)
    assert {y for row in table for y in row} <= {0, 1}
    return sorted(tuple(x for x, y in enumerate(row) if y) for row in table)


def subsets(points, keep):
    every = (s for k in range(points + 1) for s in combinations(range(points), k))
    return sorted(filter(keep, every))


def is_box(members, d, side):
    places = [list(product(range(side), repeat=d))[x] for x in members]
    sides = [range(min(axis), max(axis) + 1) for axis in zip(*places, strict=True)]
    return not places or places == list(product(*sides))


@pytest.mark.parametrize(
    ("text", "points", "keep"),
    [
        ("cube:points=4", 4, lambda s: True),
        ("ball:points=5,radius=2", 5, lambda s: len(s) <= 2),
        ("ball:points=3,radius=0", 3, lambda s: not s),
        ("ball:points=3,radius=9", 3, lambda s: True),
        ("singletons:points=4", 4, lambda s: len(s) == 1),
        ("thresholds:points=5", 5, lambda s: s == tuple(range(5 - len(s), 5))),
        ("intervals:points=5", 5, lambda s: is_box(s, 1, 5)),
        ("boxes:d=2,side=3", 9, lambda s: is_box(s, 2, 3)),
        ("boxes:d=3,side=2", 8, lambda s: is_box(s, 3, 2)),
        ("paley:q=7", 7, lambda s: any({(x - v) % 7 for x in s} == {1, 2, 4} for v in range(7))),
        ("cube:points=1*singletons:points=2", 3, lambda s: (1 in s) != (2 in s)),
    ],
)
def test_sets(text, points, keep):
    assert sets(text) == subsets(points, keep)
    Table.load(build(text).dump())  # the names are distinct


def test_the_grid_has_a_hypothesis_for_each_row_and_column():
    grid = class_table("grid:side=2")
    assert grid.points == ["x0.0", "x0.1", "x1.0", "x1.1"]
    rows = {"r0": [0, 0, 1, 1], "r1": [1, 1, 0, 0], "c0": [1, 0, 1, 0], "c1": [0, 1, 0, 1]}
    assert dict(zip(grid.hypotheses, grid, strict=True)) == rows
    assert Table.load(build("grid:side=12").dump()).cells.shape == (24, 144)


def test_warmuth_and_larger_cubes():
    words = {"".join(map(str, row)) for row in class_table("warmuth")}
    assert len(words) == 10
    assert all(word in "0001100011" or word in "0101101011" for word in words)
    assert class_table("cube:points=2,labels=12") == list(map(list, product(range(12), repeat=2)))


def test_a_product_binds_more_tightly_than_a_union():
    a, b = class_table("cantor:points=2"), class_table("tournament:vertices=3")
    assert class_table("cantor:points=2*tournament:vertices=3") == [g + h for g in a for h in b]
    table = build("hexagon*hexagon+cube:points=1,background=true")
    assert [(p.hypotheses, p.points) for p in table.parts] == [
        (range(36), range(4)),
        (range(36, 38), range(4, 5)),
    ]
    assert table.parts[1].component.cells.shape == (2, 1)
    Table.load(table.dump())


def test_the_papers_pairs():
    table = build("tripartite:n=1,background=true")
    assert [(h, set(table.word(h, x)), len(x)) for h, x in hard_pairs(table)[:2]] == [
        (0, {"a0"}, 4),
        (0, {"b0"}, 4),
    ]
    assert len(hard_pairs(table)) == 6
    assert hard_pairs(build("incidence:q=2"))[1][1].tolist() == list(range(8, 16))
    assert not hard_pairs(build("tripartite:n=1+hexagon"))
    assert not hard_pairs(build("tripartite:n=1*hexagon"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("cube:points=10000,labels=10000", "too large"),
        ("ball:points=10000,radius=10000", "too large"),
        ("boxes:d=10000,side=10000", "too large"),
        ("cube:points=10*cube:points=10", "too large"),
        ("paley:q=15", "prime"),
        ("cube:points=2,points=3", "labels and background may be left out"),
        ("cube:points=1..3", "takes one class"),
    ],
)
def test_refused_classes(text, cause):
    with pytest.raises(BadInput, match=cause):
        class_table(text)


def stored(found):
    return json.loads(dumps(CLASS_RANGE.dump(found)))


def sizes(found):
    return found.parameter, [(value, len(table.hypotheses)) for value, table in found.members]


def test_a_range_of_constructions_is_stored_as_text():
    found = class_ranges.read("cantor:points=1..6", {})
    assert stored(found) == "cantor:points=1..6"
    assert sizes(found) == ("points", [(2, 2), (4, 6), (6, 20)])
    assert sizes(CLASS_RANGE.load(stored(found))) == sizes(found)
    assert found.members[1][1].construction == "cantor:points=4"


def test_a_range_of_users_code_is_stored_as_tables(tmp_path):
    (path := tmp_path / "my.py").write_text(STUMPS)
    assert class_table(f"{path}:stumps:n=2,top=7") == [[7, 7], [0, 7]]
    found = class_ranges.read(f"{path}:stumps:top=2,n=2..3", {})
    assert sizes(CLASS_RANGE.load(stored(found))) == ("n", [(2, 2), (3, 3)])
    assert "stumps" not in str(stored(found))
    with pytest.raises(BadInput, match="none of the constructions"):
        CLASS_RANGE.load(f"{path}:stumps:n=2..3")
    for values in ([], [2], [3, 2], [2, 2]):
        with pytest.raises(Invalid):
            CLASS_RANGE.load(stored(found) | {"values": values})


@pytest.mark.parametrize("source", ["hexagon", ["00", "01"]])
def test_a_single_class_is_stored_as_a_class(source):
    found = class_ranges.read(source, {})
    assert dumps(CLASS_RANGE.dump(found)) == dumps(CLASS.dump(classes.read(source, {})))
    assert sizes(CLASS_RANGE.load(stored(found))) == sizes(found)
    assert found.parameter is None


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("cube:points=4..2", "smaller number first"),
        ("cube:points=1..99999", "limit is 1,000"),
        ("ball:points=1..3,radius=1..2", "one range"),
        ("paley:q=4..6", "holds no class"),
        ("cube:points=20..21", "at points = 20: .* too large"),
    ],
)
def test_refused_ranges(text, cause):
    with pytest.raises(BadInput, match=cause):
        class_ranges.read(text, {})


def test_a_class_comes_back_with_its_names():
    table = class_table("cantor:points=2")
    assert table.to_numpy().tolist() == [["*", "λ(c01)"], ["λ(c10)", "*"]]
    for form in (table, table.to_frame()):
        again = class_table(form)
        assert (again, again.points, again.hypotheses) == (table, ["x0", "x1"], ["c01", "c10"])
    assert class_table("cube:points=2").to_numpy().sum() == 4
