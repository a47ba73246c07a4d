"""Each construction against its definition, written out again with sets."""

from itertools import combinations, product

import pytest
from oracle import dimensions as oracle

import verifier
from verifier import BadInput
from verifier.classes.constructions import build


def rows(text):
    table = build(text)
    return [tuple(table.word(h, range(len(table.points)))) for h in range(len(table.hypotheses))]


def private_sets(text):
    """Where each hypothesis is not *, once it is seen to give a label of its own there."""
    own = [set(row) - {"*"} for row in rows(text)]
    assert all(len(labels) <= 1 for labels in own)
    assert all(a.isdisjoint(b) for a, b in combinations(own, 2))
    return sorted(tuple(x for x, y in enumerate(row) if y != "*") for row in rows(text))


@pytest.mark.parametrize(
    ("text", "shape", "values"),
    [
        ("tree:d=2,depth=2", (72, 10), (1, 1, 2)),
        ("tree:d=2,depth=3", (584, 42), (1, 1, 3)),
        ("cantor:points=6", (20, 6), (1, 1, 3, 6, 3)),
        ("poisoned:n=1", (7, 4), (1, 1, 2, 2, 2)),
        ("poisoned:n=2", (184_758, 20), (1, 1, 10)),
        ("incidence:q=2", (21, 168), (1, 1, 2, 14, 2)),
        ("incidence:q=3", (39, 624), (1, 1, 2)),
        ("tripartite:n=1", (3, 8), (1, 1, 1, 2, 1)),
        ("tripartite:n=2", (12, 4096), (2, 2, 2)),
        ("reveal:n=2", (11, 4), (1, 1, 2, 1, 2)),
        ("tournament:vertices=4", (6, 64), (2, 2, 2, 4, 2)),
        ("hexagon", (6, 2), (1, 2, 2, 3, 2)),
    ],
)
def test_sizes_and_values(text, shape, values):
    result = verifier.dim(
        text, ["natarajan", "ds", "graph", "fallback_core", "d_od"][: len(values)]
    )
    assert result.run.arguments["class_"].cells.shape == shape
    assert tuple(result.values.values()) == values


def test_the_smallest_classes_of_words():
    assert list(map("".join, rows("hexagon"))) == ["00", "01", "11", "12", "22", "20"]
    assert rows("tournament:vertices=2") == [("v0", "v1")]


def test_the_classes_of_private_labels():
    assert private_sets("cantor:points=6") == list(combinations(range(6), 3))
    assert private_sets("poisoned:n=1") == sorted([*combinations(range(4), 2), (3,)])
    assert private_sets("reveal:n=3") == sorted(a for a in oracle.subsets(range(6)) if len(a) <= 3)
    markers = [(x,) for x in range(2, 6)]
    assert private_sets("blockers:n=2") == sorted(oracle.subsets(range(2)) + markers)


@pytest.mark.parametrize(("d", "depth"), [(1, 3), (2, 2), (3, 1)])
def test_the_tree(d, depth):
    children = ["".join(bits) for bits in product("01", repeat=d)]
    expected = [
        {f"x[{'.'.join(b[:i])}]{u[i]}": b[i][u[i]] for i in range(length)}
        for length in range(1, depth + 1)
        for b in product(children, repeat=length)
        for u in product(range(d), repeat=length)
    ]
    text = f"tree:d={d},depth={depth}"
    points = build(text).points
    public = [{x: y for x, y in zip(points, r, strict=True) if y in "01"} for r in rows(text)]
    assert public == expected
    private = [label for row in rows(text) for label in set(row) - {"0", "1"}]
    assert len(private) == len(set(private)) <= len(expected)
    starred = {tuple(y if y in "01" else "*" for y in row) for row in rows(text)}
    assert sorted(rows(f"partial-{text}")) == sorted(starred)


@pytest.mark.parametrize("q", [2, 3])
def test_the_incidence_class(q):
    table, size, block = rows(f"incidence:q={q}"), q * q + q + 1, 2 ** (q + 1)
    private_sets(f"incidence:q={q}")
    lines = []
    for v in range(3 * size):
        stars = [tuple(y == "*" for y in row[v * block : (v + 1) * block]) for row in table]
        assert [u for u, row in enumerate(stars) if all(row)] == [v]
        out = [u for u, row in enumerate(stars) if any(row) and u != v]
        assert {u // size for u in out} == {(v // size + 1) % 3}
        assert len(set(zip(*(stars[u] for u in out), strict=True))) == 2 ** len(out) == block
        lines.append({u % size for u in out})
    assert lines == lines[:size] * 3
    assert all(len(a & b) == 1 for a, b in combinations(lines[:size], 2))


@pytest.mark.parametrize("text", ["tripartite:n=1", "tripartite:n=2", "tournament:vertices=4"])
def test_a_point_is_an_orientation_and_a_hypothesis_gives_its_head(text):
    table = rows(text)
    edges = [tuple(sorted(set(row))) for row in table]
    pairs = combinations(sorted(set().union(*edges)), 2)
    assert sorted(edges) == [(a, b) for a, b in pairs if a[0] != b[0] or "tournament" in text]
    assert sorted(zip(*table, strict=True)) == sorted(product(*edges))


def test_unions_and_the_background():
    table = rows("cantor:points=2+tripartite:n=1+tree:d=1,depth=2,background=true")
    cantor, edges, paths, background = table[:2], table[2:5], table[5:-1], table[-1]
    assert set(background) == {"$"} == {y for row in cantor for y in row[2:]}
    for row in edges:
        assert set(row[:2] + row[10:]) == {min(row[2:10])}
    for row in paths:
        assert set(row[:10]) == set(row) - {"0", "1"}
    assert len({row[0] for row in paths}) == len(paths) == 6
    twice = build("cantor:points=2+cantor:points=2")
    assert len(set(twice.labels)) == len(twice.labels)
    assert len({y for row in rows(twice.construction) for y in row} - {"*", "$"}) == 4


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("poisoned:n=3", "118,264,581,564,861,427 hypotheses × 60 points"),
        ("tripartite:n=3", "27 hypotheses × 134,217,728 points"),
        ("cantor:points=100", "over 10\\^29 hypotheses × 100 points"),
        ("incidence:q=4096", "50,343,939 hypotheses"),
        ("tree:d=100,depth=100", "too large"),
        ("poisoned:n=1000000", "too large"),
        ("cantor:points=16+tripartite:n=2", "too large"),
        ("cantor:points=5", "even"),
        ("incidence:q=6", "prime power"),
        ("incidence:q=1", "prime power"),
        ("tournament:vertices=1", "at least 2"),
        ("tree:d=2", "tree:d=N,depth=N"),
        ("reveal:n=0", "from 1"),
        ("square", "none of the constructions"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(BadInput, match=cause):
        build(text)
