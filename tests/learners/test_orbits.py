"""A class's symmetries, the orbits of an obstruction's tasks, and counts in words."""

import random
from itertools import permutations, product

import pytest

import verifier
from verifier import Invalid
from verifier.classes.constructions import build
from verifier.classes.symmetries import Symmetries
from verifier.classes.table import Table
from verifier.provers import Job, attempts

DISTINCT = {"distinct": True}
SWAP = {"hypotheses": [1, 0, 2], "points": [1, 0, 2]}
SINGLETONS = Table.of([(1, 0, 0), (0, 1, 0), (0, 0, 1)])


def every_symmetry(rows):
    """Each pair of permutations that keeps which hypotheses agree where."""
    height, width = range(len(rows)), range(len(rows[0]))
    for g, p in product(permutations(height), permutations(width)):
        cells = product(height, height, width)
        if all(
            (rows[a][x] == rows[b][x]) == (rows[g[a]][p[x]] == rows[g[b]][p[x]])
            for a, b, x in cells
        ):
            yield g, p


@pytest.mark.parametrize("seed", range(30))
def test_the_order_is_bounded_whatever_the_evidence(seed):
    rng = random.Random(seed)
    rows = rng.sample([*product(range(2 + seed % 2), repeat=3)], rng.randint(2, 5))
    every = [{"hypotheses": g, "points": p} for g, p in every_symmetry(rows)]
    order, question = len({one["hypotheses"] for one in every}), Symmetries(Table.of(rows))
    for size in range(len(rows) + 1):
        some, base = (
            rng.sample(every, rng.randint(0, len(every))),
            rng.sample(range(len(rows)), size),
        )
        answer = question.by_chain(some, base)
        assert answer.lower <= order <= (answer.upper or order)
    found = [question.check(evidence).value for evidence in attempts(question, Job())]
    assert found == [order] * (order > 1)


@pytest.mark.parametrize(("name", "order"), [("hexagon", 12), ("grid:side=5", 2 * 120**2)])
def test_the_whole_group_is_proved(name, order):
    question = Symmetries(build(name))
    assert question.check(*attempts(question, Job())).value == order


def test_a_subgroup_is_not_called_whole():
    assert not Symmetries(SINGLETONS).by_chain([SWAP], [0, 1]).exact
    assert Symmetries(SINGLETONS).by_chain([SWAP], [0]).upper is None
    shown = verifier.search("singletons:points=90", "any", n=1).witness["symmetries"]
    assert shown["order"].endswith("there may be further generators")


@pytest.mark.parametrize(
    ("generator", "base"),
    [(SWAP | {"points": [0, 1, 2]}, [0]), (SWAP, [0, 0]), (SWAP, [3]), (SWAP, [-1])],
)
def test_forged_evidence(generator, base):
    with pytest.raises(Invalid):
        Symmetries(SINGLETONS).check({"by": "chain", "generators": [generator], "base": base})


def test_a_gap_is_not_renamed_as_a_label():
    rows = [("0", "0"), ("0", "1"), ("0", "u")]
    whole = verifier.search(rows, "any", n=1).witness["symmetries"]
    partial = verifier.search(rows, "any", n=1, undefined="u")
    assert whole["order"] == "6, the whole group"
    assert not partial.witness.get("symmetries", {"order": "2"})["order"].startswith("6")
    marked = partial.learners["any"].checked.on.table
    with pytest.raises(Invalid, match="gap"):
        Symmetries(marked).by_chain([{"hypotheses": [2, 1, 0], "points": [0, 1]}], [0])


@pytest.mark.parametrize("given", [False, True])
def test_the_grid_is_explained_by_a_count_and_checking_shows_the_same(given, tmp_path):
    rows = [{"target": f"r{i}", "points": [f"x{i}.{j}" for j in range(3)]} for i in range(3)]
    columns = [{"target": f"c{j}", "points": [f"x{i}.{j}" for i in range(3)]} for j in range(3)]
    model = {"tasks": rows + columns} if given else {"n": 3, **DISTINCT}
    result = verifier.search("grid:side=3", "any,local", **model, cert=tmp_path / "c.json")
    why = result.witness["local"]["obstruction"]
    (groups,), (mistakes,) = why["count"]
    assert groups.startswith("18 queries fall into 9 groups, each with one version space")
    assert mistakes == "The best outputs make 9 mistakes. As 9 / 6 > 1, some task has 2."
    assert [(one["tasks_here"], one["in_the_orbit"]) for one in why["orbits"]] == [(6, 6)]
    assert result.witness["symmetries"]["order"] == "72, the whole group"
    assert str(verifier.check(tmp_path / "c.json")) == str(result)


def test_orbits_against_every_symmetry():
    rows = [word for word in product("01", repeat=3) if word != ("1", "1", "1")]
    why = verifier.search(rows, "any", n=3, **DISTINCT).witness["any"]["obstruction"]
    word = {f"({0},{a}) ({1},{b}) ({2},{c})": h for h, (a, b, c) in enumerate(rows)}
    orbit = {h: frozenset(g[h] for g, _ in every_symmetry(rows)) for h in range(len(rows))}
    met = [orbit[word[task.replace("x", "")]] for (task,) in why["tasks"]]
    shown = {orbit[word[one["such_as"].replace("x", "")]]: one for one in why["orbits"]}
    assert len(why["orbits"]) == len(set(met)) > 1
    for members, one in shown.items():
        assert (one["tasks_here"], one["in_the_orbit"]) == (met.count(members), len(members))


def test_nothing_is_said_of_a_class_without_symmetries():
    rows = list(map(list, ["000", "100", "110", "112", "122", "201"]))
    assert len(list(every_symmetry(rows))) == 1
    assert "symmetries" not in verifier.search(rows, "any", n=1).witness
