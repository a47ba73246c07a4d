"""Lean cannot catch a wrong definition. So each is evaluated, and compared with Python's."""

import re
from fractions import Fraction
from itertools import product
from random import Random

import numpy as np
import pytest
from formal.evaluating import evaluated
from oracle import dimensions, search, section4

from verifier.classes.components import DOLLAR, OWN, STAR, join
from verifier.formal.project import literal
from verifier.paper import constructions
from verifier.paper.constructions import build
from verifier.paper.section3.tree import TreeLearner
from verifier.paper.section4.edge_learner import EdgeLearner

pytestmark = pytest.mark.usefixtures("lean")


def numbered(rows):
    """Labels numbered as they first come. Tables that differ by a renaming become equal."""
    numbers = {}
    return [[numbers.setdefault(y, len(numbers)) for y in row] for row in rows]


def rows_of(table):
    return table.cells.tolist()


def private_sets(rows):
    """The rows in order, once each label other than * and $ is seen to be private to one row."""
    rows = set(map(tuple, rows))  # in Lean, the block with no points gives h_$ a second time
    private = [set(row) - {STAR, DOLLAR} for row in rows]
    assert max(map(len, private)) == 1
    assert len(set().union(*private)) == sum(map(len, private))
    return sorted([min(y, 2) for y in row] for row in rows)


def pattern(word):
    return int(word[::-1], 2)


def tree_terms(table):
    """Lean's targets and points, from the names of Python's."""
    targets, points = [], []
    for part in table.parts:
        d = 1 + max(j for _, j in part.component.places)
        points += [(d, list(map(pattern, node)), j) for node, j in part.component.places]
        for name in part.component.hypotheses:
            b, u = (words.split(".") for words in re.fullmatch(r"h\[(.*)\](.*)", name).groups())
            targets.append((d, list(zip(map(pattern, b), map(int, u), strict=True))))
    return f"(treeTargets {literal(targets)})", f"(treePoints {literal(points)})"


def tree_class(table, function="hypothesis"):
    targets, points = tree_terms(table)
    return f"({targets}.map Paper.Tree.{function}) {points}"


def tree_learner(table):
    learner = TreeLearner(table)

    def learn(sample):
        if not sample:
            return [table.labels.index("0")] * len(table.points)
        x, y = max(sample, key=lambda example: (example[1] >= OWN, learner.depths[example[0]]))
        return (learner.from_label(y) if y >= OWN else learner.from_public(x, y)).tolist()

    return learn


FANO_POINTS = list(product(section4.FANO, product((0, 1), repeat=3)))
FANO_ROWS = [list(map(section4.g(u), FANO_POINTS)) for u in section4.FANO]


def owner_learner(sample):
    if not sample:
        return ["$"] * len(FANO_POINTS)
    return list(map(section4.owner_learner([(FANO_POINTS[x], y) for x, y in sample]), FANO_POINTS))


def edge_learner(rows):
    learner = EdgeLearner(np.array(rows), {frozenset(row): h for h, row in enumerate(rows)})

    def learn(sample):
        labels = frozenset(y for _, y in sample) or frozenset([rows[0][0]])
        return learner.predictions(learner.choose(labels)).tolist()

    return learn


def first_label(sample):
    return [sample[0][1] if sample else 1] * 9


def raised(n, orientations):
    """For each orientation, the edges that point at their higher end."""
    edges = constructions.tripartite_edges(n)
    words = [f"{z:0{len(edges)}b}" for z in orientations]
    chosen = [[list(e) for e, bit in zip(edges, word, strict=True) if bit == "1"] for word in words]
    return literal(chosen)


def cases_for(rows):
    """Targets with one to four points. Most lie where the target has a label that others share."""
    random, cases = Random(0), []
    for _ in range(40):
        target = random.randrange(len(rows))
        row, others = rows[target], rows[:target] + rows[target + 1 :]
        shared = [x for x, y in enumerate(row) if any(other[x] == y for other in others)]
        pools = random.choices([shared, range(len(row))], [4, 1], k=random.randint(1, 4))
        cases.append((target, list(map(random.choice, pools))))
    return cases


TREE, TREES = build("tree:d=2,depth=2"), build("tree:d=1,depth=3+tree:d=3,depth=1+tree:d=2,depth=2")
ORIENTATIONS = [0, 4095, *Random(0).sample(range(4096), 60)]
EDGE_ROWS = build("tripartite:n=2").cells[:, ORIENTATIONS].tolist()
EDGE_POINTS = f"(orientations 0 {raised(2, ORIENTATIONS)})"
GRID = build("grid:side=3")
GRID_ROWS = [[int(GRID.labels[y]) for y in row] for row in rows_of(GRID)]
UNEVEN = "⟨fun j => j, fun j => 3 - j⟩"

# For each learner: its class, the learner in Python, and the three in Lean.
LEARNERS = {
    "tree": (rows_of(TREE), tree_learner(TREE), f"Paper.Tree.learner {tree_class(TREE)}"),
    "owner": (
        FANO_ROWS,
        owner_learner,
        "Paper.Incidence.learner ((vertices 0).map Paper.Incidence.hypothesis) (incidencePoints 0)",
    ),
    "edge": (
        EDGE_ROWS,
        edge_learner(EDGE_ROWS),
        f"(Paper.Tripartite.learner lower) (edgeHypotheses 0) {EDGE_POINTS}",
    ),
    "grid": (GRID_ROWS, first_label, "firstLabel (lines 3) (cells 3)"),
}
# Classes with a private label for each hypothesis.
BLOCKS = {
    "poisoned": (build("poisoned:n=1,background=true"), "poisoned Paper.Poisoned.cubic [0, 1]"),
    "tuned": (
        join([constructions.poisoned_block(1, 2), constructions.poisoned_block(2, 1)], True),
        f"poisoned {UNEVEN} [1, 2]",
    ),
    "reveal": (build("reveal:n=1+reveal:n=2,background=true"), "blocks (2 * ·) reveals [1, 2]"),
    "blockers": (
        build("blockers:n=1+blockers:n=2,background=true"),
        "blocks Paper.Blocks.blockerSize blocking [1, 2]",
    ),
    "half": (build("cantor:points=4"), "firstCantor 2"),
    "cantor": (
        build("cantor:points=2+cantor:points=4,background=true"),
        "blocks (2 * ·) halves [1, 2]",
    ),
}
CLASSES = {
    "trees": f"table {tree_class(TREES)}",
    "partial": f"table {tree_class(TREE, 'publicBit')} [none, some false, some true]",
    "incidence": "table (([0, 1].flatMap vertices).map Paper.Incidence.hypothesis"
    " ++ [fun _ => Paper.Incidence.Label.dollar]) ([0, 1].flatMap incidencePoints)",
    "tripartite": f"table (edgeHypotheses 0 ++ edgeHypotheses 1) {EDGE_POINTS}",
    "cubic": "[Paper.Poisoned.cubic.markers 2, Paper.Poisoned.cubic.hidden 2]",
    "total": "Paper.Grid.totalMistakes (N := 3) fun S x => S.any (·.1.1 < x.1)",
}


@pytest.fixture(scope="module")
def in_lean(tmp_path_factory):
    asked = CLASSES | {name: term for name, (_, term) in BLOCKS.items()}
    for name, (rows, _, term) in LEARNERS.items():
        asked[name] = f"learning {term} {literal(cases_for(rows))}"
    asked = {name: f"open Classes in {term}" for name, term in asked.items()}
    return evaluated(tmp_path_factory.mktemp("classes"), ["Classes"], asked)


def test_the_trees(in_lean):
    assert in_lean["trees"] == numbered(rows_of(TREES))


def test_the_partial_tree(in_lean):
    table = build("partial-tree:d=2,depth=2")
    expected = {tuple("*01".index(table.labels[y]) for y in row) for row in rows_of(table)}
    assert set(map(tuple, in_lean["partial"])) == expected


def test_the_incidence_class(in_lean):
    table = build("incidence:q=2+incidence:q=2,background=true")
    assert in_lean["incidence"] == numbered(rows_of(table))


def test_the_tripartite_class(in_lean):
    """The next graph has 48 edges, and off it each gives its distinguished end."""
    outside = [[("next", a)] * len(ORIENTATIONS) for a, _ in constructions.tripartite_edges(4)]
    assert in_lean["tripartite"] == numbered(EDGE_ROWS + outside)


@pytest.mark.parametrize("name", BLOCKS)
def test_the_classes_of_blocks(name, in_lean):
    assert private_sets(in_lean[name]) == private_sets(rows_of(BLOCKS[name][0]))


def test_the_sizes_of_the_second_poisoned_block(in_lean):
    markers, hidden = in_lean["cubic"]
    assert constructions.poisoned_block(markers, hidden).points == constructions.poisoned(2).points


def test_the_total_over_the_grid_s_tasks(in_lean):
    tasks = [(e, [3 * e + f for f in range(3)]) for e in range(3)]
    tasks += [(3 + f, [3 * e + f for e in range(3)]) for f in range(3)]
    assert in_lean["total"] == sum(
        any(z // 3 < x // 3 for z in points if z != x) != GRID_ROWS[target][x]
        for target, points in tasks
        for x in points
    )


@pytest.mark.parametrize("name", LEARNERS)
def test_the_learners_give_the_same_outputs(name, in_lean):
    rows, learn, _ = LEARNERS[name]
    outputs = [learn([(x, rows[t][x]) for x in points]) for t, points in cases_for(rows)]
    assert any(output not in rows for output in outputs) == (name != "owner")
    assert in_lean[name][0] == numbered(rows + outputs)


def errors(rows, learn, target, points):
    """Leave-one-out on the points, and the mean loss and chance of failure of two draws."""
    row = rows[target]
    sample = [(x, row[x]) for x in points]
    left_out = sum(learn(sample[:i] + sample[i + 1 :])[x] != y for i, (x, y) in enumerate(sample))
    chances = [Fraction(points.count(x), len(points)) for x in range(max(points) + 1)]
    masses = [(x, chance) for x, chance in enumerate(chances) if chance]
    mean = sum(
        a * b * c * (learn([(x, row[x]), (y, row[y])])[z] != row[z])
        for (x, a), (y, b), (z, c) in product(masses, repeat=3)
    )
    failure = section4.failure(
        row.__getitem__, masses, lambda sample: learn(sample).__getitem__, 2, Fraction(1, 4)
    )
    return [left_out, mean, failure]


@pytest.mark.parametrize("name", LEARNERS)
def test_the_learners_have_the_same_errors(name, in_lean):
    rows, learn, _ = LEARNERS[name]
    expected = [errors(rows, learn, *case) for case in cases_for(rows)]
    assert all(len(set(column)) > 1 for column in zip(*expected, strict=True))
    assert [list(map(Fraction, row[::2], row[1::2])) for row in in_lean[name][1]] == expected


def random_question(seed):
    """Points, labels, a class, a local ψ in quarters, λ, and samples, realizable or not."""
    random = Random(seed)
    n, k = (3, 2) if seed % 2 else (2, 3)
    rows = dimensions.random_class(random, random.randint(2, 9), n, k)
    psi = [[random.randrange(4) for _ in rows] for _ in range(n)]
    examples = list(product(range(n), range(k)))
    samples = [random.choices(examples, k=size) for size in (0, 1, 1, 2, 2, 3)]
    return n, k, rows, psi, random.randrange(3), samples


HEXAGON = [(0, 0), (0, 1), (1, 1), (1, 2), (2, 2), (2, 0)]
PRIVATE = [(0, 0), (1, 0), (0, 2), (2, 1)]  # its graph dimension is above its d_OD
QUESTIONS = [
    *map(random_question, range(16)),
    *((2, 3, rows, [list(range(len(rows)))] * 2, 1, [[]]) for rows in (HEXAGON, PRIVATE)),
]


@pytest.fixture(scope="module")
def decided(tmp_path_factory):
    outputs, measured = [], []
    for n, k, rows, psi, weight, samples in QUESTIONS:
        given = f"{n} {k} {literal(list(map(list, rows)))} {literal(psi)}"
        outputs.append(f"Rules.outputs {given} {weight} {literal(samples)}")
        measured.append(f"Rules.dimensions {given}")
    asked = {"outputs": f"[{', '.join(outputs)}]", "dimensions": f"[{', '.join(measured)}]"}
    return evaluated(tmp_path_factory.mktemp("rules"), ["Rules"], asked)


def allowed(n, k, rows, quarters, weight, sample):
    """The outputs of the hard, local, weighted, soft local and consistent learners."""
    psi = [[Fraction(value, 4) for value in values] for values in quarters]
    weighted = search.weighted(rows, psi[0], weight, sample)
    fitting = {row for row in rows if not search.loss(row, sample)}
    if not fitting:
        anything = set(product(range(k), repeat=n))
        return [anything, anything, weighted, anything, anything]
    local = [{row[x] for row in search.hard(rows, psi[x], sample)} for x in range(n)]
    soft = [{row[x] for row in search.weighted(rows, psi[x], 1, sample)} for x in range(n)]
    hard = search.hard(rows, psi[0], sample)
    return [hard, set(product(*local)), weighted, set(product(*soft)), fitting]


def test_each_family_allows_the_same_outputs(decided):
    expected = [allowed(*question, S) for *question, samples in QUESTIONS for S in samples]
    found = [by_family for question in decided["outputs"] for by_family in question]
    assert [[set(map(tuple, outputs)) for outputs in families] for families in found] == expected
    assert len({tuple(map(frozenset, family)) for family in zip(*expected, strict=True)}) == 5


def test_the_dimensions(decided):
    expected = [
        [
            *(dimensions.dimension(rows, kind) for kind in ("natarajan", "graph", "ds")),
            dimensions.ordered(rows, psi[0], "d_od"),
        ]
        for _, _, rows, psi, _, _ in QUESTIONS
    ]
    assert decided["dimensions"] == expected
    assert len(set(zip(*expected, strict=True))) == 4
