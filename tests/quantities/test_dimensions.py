import json
from itertools import combinations, product
from pathlib import Path
from random import Random

import baseline
import numpy as np
import pytest
from oracle import dimensions as oracle

import verifier
from verifier import BadInput, Interval, Invalid, provers
from verifier.exhaustive import independent_sets, pseudocubes
from verifier.kernel import bits
from verifier.kernel.cnf import Cnf
from verifier.kernel.question import Answer
from verifier.provers.kernel import sat
from verifier.provers.quantities import contours as ordering
from verifier.provers.quantities import dimensions as prover
from verifier.quantities import contours, shattering
from verifier.quantities.contours import LeastOrderedDimension, OrderedDimension
from verifier.quantities.cores import FallbackCore
from verifier.quantities.dimensions import AnyPseudocube, Dimension, Disambiguation

ROOT = Path(__file__).parents[2]
LADDER = json.loads((ROOT / "tests/cases/ladder.json").read_text())["cases"]
FOUR = ("vc", "natarajan", "ds", "graph")
SEVEN = (*FOUR, "fallback_core", "d_od", "d_sod")
HEXAGON = np.array([(0, 0), (0, 1), (1, 1), (1, 2), (2, 2), (2, 0)])
SQUARE = np.array([(0, 0), (0, 1), (1, 0), (1, 1)])


@pytest.mark.parametrize("case", LADDER, ids=lambda case: case["name"])
def test_the_ladder_by_every_method(case, certified):
    by_sat = (*FOUR, "d_od", "d_sod")
    for method, kinds in {"auto": SEVEN, "sat": by_sat, "ilp": ["fallback_core"]}.items():
        result = certified(verifier.dim(case["table"], kinds, method=method))
        assert (result.verdict, result.values) == ("solved", {kind: case[kind] for kind in kinds})


@pytest.mark.parametrize("seed", range(12))
def test_values_do_not_depend_on_the_order_of_rows_points_or_labels(seed):
    random = Random(seed)
    rows = oracle.random_class(random, 12, 5, 2 + seed % 3)
    names = [random.sample("abcd", 4) for _ in range(5)]
    points = random.sample(range(5), 5)
    moved = [[names[x][row[x]] for x in points] for row in random.sample(rows, len(rows))]
    assert verifier.dim(moved, SEVEN).values == verifier.dim(rows, SEVEN).values
    assert verifier.dim(rows, SEVEN).values == baseline.parameters(rows)


@pytest.mark.parametrize("seed", range(8))
def test_witnesses_satisfy_the_definitions_in_the_users_names(seed):
    rows = oracle.random_class(Random(seed), 10, 4, 3)
    rows = [("same", *("xyz"[y] for y in row[:1] + row)) for row in rows]
    named = {f"h{h}": row for h, row in enumerate(rows)}
    given = {"table": rows, "points": list("abcdef"), "hypotheses": list(named)}
    result = verifier.dim(given, SEVEN)
    for kind, key in {"natarajan": "natarajan", "ds": "pseudocube", "graph": "graph"}.items():
        shown = result.witness[key]
        words = [
            [named[h]["abcdef".index(x)] for x in shown["points"]] for h in shown["hypotheses"]
        ]
        assert words == shown["words"]
        assert len(shown["points"]) == result.values[kind]
        assert oracle.SHATTERED[kind](set(map(tuple, words)))
    graph = result.witness["graph"]
    assert len(oracle.patterns(graph["words"], graph["reference"])) == 2 ** result.values["graph"]
    core = [list(named).index(h) for h in result.witness["fallback_core"]["core"]]
    assert oracle.is_core(rows, core)
    assert len(core) == result.values["fallback_core"]
    for kind in ("d_od", "d_sod"):
        psi = [result.witness[kind]["order"].index(h) for h in named]
        assert oracle.ordered(rows, psi, kind) == result.values[kind]


def test_a_given_regularizer_keeps_its_ties(certified):
    for psi, d_sod in [([0, 1, 1, 2], 2), ([0, 1, 2, 1], 1), ([0, 0, 0, 0], 2), ([0, 2, 2, 1], 1)]:
        result = certified(verifier.dim(SQUARE, regularizer=psi))
        assert result.values["d_sod"] == oracle.ordered(SQUARE.tolist(), psi, "d_sod") == d_sod
        assert result.values["d_od"] == 2


@pytest.mark.parametrize(("depth", "least"), [(1, 1), (2, 2)])
def test_the_partial_tree_and_its_completion(depth, least, certified):
    text = f"partial-tree:d=2,depth={depth}"
    result = certified(verifier.dim(text, "vc,disambiguation", undefined="*"))
    assert result.values == {"vc": 1, "disambiguation": least}
    total = list(result.witness["disambiguation"].values())
    assert oracle.dimension(total, "vc") == least


def test_a_completion_uses_the_labels_of_each_point():
    rows = [["yes", "?", "a"], ["no", "up", "?"], ["?", "up", "b"]]
    result = verifier.dim(rows, "disambiguation", undefined="?")
    total = list(result.witness["disambiguation"].values())
    assert [set(column) for column in zip(*total, strict=True)] == [
        {"yes", "no"},
        {"up"},
        {"a", "b"},
    ]
    pairs = zip(np.ravel(rows), np.ravel(total), strict=True)
    assert all(before in ("?", after) for before, after in pairs)


def test_a_completion_keeps_the_first_label():
    result = verifier.dim([[0, 1], [1, 0], [1, 9]], "disambiguation", undefined=9)
    assert list(result.witness["disambiguation"].values())[:2] == [["0", "1"], ["1", "0"]]
    assert not result.notes


def test_the_undefined_label_is_read_like_a_cell():
    rows = [[0, -1], [1, 1], [-1, 0]]
    assert verifier.dim(rows, "vc", undefined=-1.0).values == {"vc": 1}
    missed = verifier.dim(rows, "vc,disambiguation", undefined="*")
    assert missed.values == {"vc": None, "disambiguation": None}
    assert "No cell has the label '*'" in missed.notes[0]


@pytest.mark.parametrize("labels", [2, 3])
def test_the_shared_search_alone_finds_and_refutes(labels, monkeypatch, certified):
    monkeypatch.setattr(prover, "_QUICK", -1)
    monkeypatch.setattr(shattering, "_ONE_SHARD", 0)
    rows = baseline.random_class(40, 6, labels, seed=3)
    result = certified(verifier.dim(rows, jobs=1))
    assert result.values == {kind: getattr(baseline, kind)(rows) for kind in FOUR}


def test_a_value_below_what_the_search_finds_is_invalid(tmp_path):
    verifier.dim("cantor:points=6", "graph", cert=tmp_path / "c.json")
    stored = json.loads((tmp_path / "c.json").read_text())
    stored |= {"values": {"graph": 2}, "evidence": []}
    (tmp_path / "c.json").write_text(json.dumps(stored))
    with pytest.raises(Invalid, match="checking gives 3"):
        verifier.check(tmp_path / "c.json")


def test_a_time_limit_leaves_bounds_on_every_value(certified):
    result = certified(verifier.dim("cantor:points=6", SEVEN[1:], timeout=1e-9))
    assert result.verdict == "undecided"
    assert all(isinstance(value, Interval) for value in result.values.values())
    assert result.values["graph"] == Interval(1, 4)  # as 1 ≤ d_od ≤ graph
    stopped = certified(verifier.pseudocube("hexagon", dim=2, timeout=1e-9))
    assert (stopped.verdict, stopped.values) == ("undecided", {"size": Interval()})


def test_past_the_limit_on_pairs_there_are_bounds_and_a_stuck_cube(monkeypatch, certified):
    monkeypatch.setattr("verifier.provers.quantities.cores.MAX_HYPOTHESES", 10)
    monkeypatch.setattr(ordering, "MAX_HYPOTHESES", 10)
    result = certified(verifier.dim("cantor:points=6", SEVEN[4:]))
    assert result.verdict == "undecided"
    assert list(result.values.values()) == [Interval(1, 19), 3, Interval(1, 3)]
    assert [note.split()[0] for note in result.notes] == ["fallback_core", "d_sod"]
    assert len(result.witness["d_od"]["stuck"]) == 8
    assert verifier.dim(baseline.random_class(10, 4, 2, 0), SEVEN[4:]).verdict == "solved"


def test_the_best_order_does_not_bound_a_given_one(monkeypatch):
    monkeypatch.setitem(provers.PROVERS, (OrderedDimension, "auto"), lambda *_: iter([]))
    rows = [(0, 0), (0, 1), (2, 0), (3, 3)]
    assert baseline.d_od(rows) == 1
    assert verifier.dim(rows, "d_od", regularizer=[0] * 4).values["d_od"] == Interval(1, 2)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("dim hexagon --kind size", "one or more of"),
        ("dim hexagon --kind d_od --undefined 2", "not defined for a partial class"),
        ("dim hexagon --kind ds --method ilp", "no method ilp"),
        ("dim hexagon --kind fallback_core --method sat", "no method sat"),
        ("pseudocube --dim 2", "either a class or --labels"),
        ("pseudocube hexagon --dim 2 --labels 3", "either a class or --labels"),
        ("pseudocube hexagon --dim 2 --natarajan 1", "goes with --labels"),
        ("pseudocube hexagon --dim 0", "from 1"),
        ("pseudocube --dim 17 --labels 2", "words"),
        ("pseudocube --dim 9 --labels 9 --natarajan 1", "limit"),
        ("pseudocube tripartite:n=2 --dim 3 --method sat", "limit"),
        ("thm5-disagreement --regularizer instances/dinners-psi.json", "needs a class"),
    ],
)
def test_bad_input_names_its_cause(words, cause, command):
    outcome = command(*words.split())
    assert outcome.code == 2
    assert cause in outcome.err


def test_a_regularizer_must_be_used_and_must_not_be_local():
    with pytest.raises(BadInput, match="only to the kinds"):
        verifier.dim(SQUARE, "vc", regularizer=[0, 1, 2, 3])
    with pytest.raises(BadInput, match="local"):
        verifier.dim(SQUARE, "d_od", regularizer=[[0, 1, 2, 3]] * 2)


def test_formulas_and_programs_are_exported(tmp_path):
    verifier.dim("hexagon", "natarajan", method="sat", export=tmp_path)
    verifier.dim("hexagon", "fallback_core", export=tmp_path)
    assert {path.suffix for path in tmp_path.iterdir()} == {".cnf", ".lrat", ".lp"}


@pytest.mark.parametrize("method", ["auto", "sat"])
def test_pseudocubes_in_a_class(method, certified):
    found = certified(verifier.pseudocube("hexagon", dim=2, method=method))
    assert (found.verdict, found.values) == ("holds", {"size": 6})
    assert oracle.is_pseudocube(found.witness["pseudocube"]["words"])
    for class_, size in [(HEXAGON[:5], 2), ("hexagon", 3), ("cantor:points=4", 2)]:
        absent = certified(verifier.pseudocube(class_, dim=size, method=method))
        assert (absent.verdict, absent.values) == ("refuted", {"size": None})


@pytest.mark.parametrize(
    ("size", "labels", "cap", "exists"),
    [
        (1, 1, None, False),
        (1, 2, 0, False),
        (2, 2, 1, False),
        (2, 3, 1, True),
        (3, 2, 2, False),
        (3, 3, 2, True),
        (3, 6, 1, False),
        (3, 7, 1, True),
        (5, 2, None, True),
    ],
)
def test_pseudocubes_over_all_classes(size, labels, cap, exists, certified):
    result = certified(verifier.pseudocube(dim=size, labels=labels, natarajan=cap))
    assert result.verdict == ("holds" if exists else "refuted")
    if exists:
        words = list(map(tuple, result.values["table"]))
        assert oracle.is_pseudocube(words)
        assert len(words) == result.values["size"]
        assert oracle.dimension(words, "natarajan") <= (cap or size)


@pytest.mark.parametrize(("size", "labels"), [(2, 3), (3, 2)])
def test_the_symmetry_clauses_keep_the_largest_of_each_orbit(size, labels):
    from pysat.solvers import Solver

    cnf, words = (
        AnyPseudocube(size, labels, size).formula(),
        list(product(range(labels), repeat=size)),
    )
    renamings = list(product(oracle.permutations(range(labels)), repeat=size))
    cubes = list(filter(oracle.is_pseudocube, oracle.subsets(words)))
    assert cubes
    with Solver(bootstrap_with=cnf.clauses) as solver:
        for cube in cubes:
            orbit = [{tuple(map(tuple.__getitem__, r, w)) for w in cube} for r in renamings]
            best = max([w in image for w in words] for image in orbit)
            signs = zip(words, best, strict=True)
            assert solver.solve([cnf.var("word", w) * (1 if s else -1) for w, s in signs])


def test_dimension_three_needs_more_than_four_labels_without_symmetry_too(monkeypatch):
    monkeypatch.setattr(Cnf, "not_below", lambda *_: None)
    assert verifier.pseudocube(dim=3, labels=4, natarajan=1).verdict == "refuted"


@pytest.mark.parametrize("shape", [(12, 3, 4), (25, 6, 2), (30, 8, 3), (30, 3, 6)])
def test_exhaustion_brackets_the_least_core_wherever_it_stops(shape):
    rows = baseline.random_class(*shape, seed=2)
    least = verifier.dim(rows, "fallback_core", method="ilp").values["fallback_core"]
    assert verifier.dim(rows, "fallback_core").values["fallback_core"] == least
    question, height = FallbackCore(np.array(rows)), len(rows)
    for pairs in ([], list(combinations(range(height), 2))):
        given = {"by": "exhaustion", "order": list(range(height))[::-1], "pairs": pairs}
        for size, nodes in product([height - least + 1, height - least, 0], [0, 1, 7, 10**9]):
            answer = question.check(given | {"size": size, "nodes": nodes})
            assert answer.lower <= min(least, height - size)
            assert (answer.upper or least) >= least
            assert nodes or answer.lower == 0
    assert answer.exact


def most_independent(near, free):
    if not free:
        return 0
    v = min(free, key=lambda v: len(near[v] & free))
    return 1 + max(most_independent(near, free - near[u]) for u in near[v] & free)


@pytest.mark.parametrize("seed", range(4))
def test_the_search_for_independent_sets_misses_none(seed, monkeypatch):
    """With a size just below the largest, every unsound bound has its chance to hide the set."""
    monkeypatch.setenv("VERIFY_COMPILE", "never")
    for module in (bits, independent_sets):
        monkeypatch.setattr(module, "BITS", [62, 5][seed % 2])
    random = np.random.default_rng(seed)
    for _ in range(40):
        count = random.integers(1, 24)
        joined = np.triu(random.random((count, count)) < random.uniform(0.15, 0.45), 1)
        joined |= joined.T
        near = [{v, *np.flatnonzero(row)} for v, row in enumerate(joined)]
        most = most_independent(near, set(range(count)))
        found, ended = independent_sets.independent(joined, joined[:0], most - 1, 10**9)
        assert (len(found), ended) == (most, True)
        assert not joined[np.ix_(found, found)].any()


def test_what_a_node_sets_aside_has_few_independent_vertices():
    random, count, beyond_cliques = np.random.default_rng(0), 26, 0
    for most in [4, 5, 6, 7, 8] * 30:
        joined = np.triu(random.random((count, count)) < random.uniform(0.15, 0.4), 1)
        joined |= joined.T | np.eye(count, dtype=bool)
        rest, cover = np.array([(1 << count) - 1]), independent_sets.Cover.empty(count, 1)
        near = joined @ (1 << np.arange(count))
        independent_sets._set_aside(near[:, None], rest, most, cover)
        aside = {v for v in range(count) if not rest[0] >> v & 1}
        assert most_independent([set(np.flatnonzero(row)) for row in joined], aside) <= most
        beyond_cliques += len(aside) - int(cover.cliques.sum()).bit_count()
    assert beyond_cliques > 100


def test_a_core_by_local_search_and_descending_bounds(monkeypatch, certified):
    rows = baseline.random_class(70, 8, 2, seed=1)
    least = verifier.dim(rows, "fallback_core").values
    monkeypatch.setattr("verifier.provers.quantities.cores._QUICK", 0)
    assert certified(verifier.dim(rows, "fallback_core")).values == least
    assert least == {"fallback_core": baseline.fallback_core(rows)}


@pytest.mark.parametrize("shape", [(22, 6, 3, 1), (20, 7, 2, 2), (12, 9, 3, 0), (9, 66, 2, 0)])
def test_d_sod_by_local_search_and_by_lazy_formulas(shape, monkeypatch, certified):
    rows = baseline.random_class(*shape)
    least = verifier.dim(rows, "d_sod", method="sat").values
    monkeypatch.setattr(ordering, "_SMALL", 0)
    monkeypatch.setattr(ordering, "_EAGER", 0)
    monkeypatch.setattr(contours, "_FEW", 0)
    assert certified(verifier.dim(rows, "d_sod")).values == least


@pytest.mark.parametrize("seed", range(6))
def test_a_search_of_the_whole_class_changes_no_ordered_dimension(seed, monkeypatch):
    monkeypatch.setattr(contours, "_LARGE", 0)
    rows = oracle.random_class(Random(seed), 6, 3, 2 + seed % 2)
    psi = [Random(seed + h).randrange(4) for h in range(len(rows))]
    assert verifier.dim(rows, "d_od").values["d_od"] == baseline.d_od(rows)
    for kind in ("d_od", "d_sod"):
        given = verifier.dim(rows, kind, regularizer=psi).values[kind]
        assert given == oracle.ordered(rows, psi, kind)


def test_a_search_that_a_prover_has_ended_is_not_repeated(monkeypatch):
    find, sizes = pseudocubes.find, []
    monkeypatch.setattr(pseudocubes, "find", lambda *a: sizes.append(a[1]) or find(*a))
    assert verifier.dim("hexagon", "natarajan", jobs=1).values == {"natarajan": 1}
    assert sizes == [2]


def test_exhaustion_stops_when_its_nodes_are_spent(both_ways):
    question = FallbackCore(np.array(baseline.random_class(40, 8, 2, 0)))
    given = {"by": "exhaustion", "order": list(range(40)), "pairs": [], "size": 0}
    assert question.check(given | {"nodes": 10}).lower == 0


def test_a_large_class_has_half_its_graph_dimension_without_evidence(monkeypatch):
    monkeypatch.setitem(provers.PROVERS, (LeastOrderedDimension, "auto"), lambda *_: iter([]))
    cube = list(product((0, 1), repeat=5))
    assert verifier.dim(cube, "d_od").values == {"d_od": Interval(2, 5)}


def test_an_unknown_kind_is_not_searched_for():
    with pytest.raises(ValueError, match="none of"):
        shattering.dimension(SQUARE, "DS")


def test_a_wide_formula_is_refused_before_it_is_built():
    with pytest.raises(BadInput, match="limit"):
        Dimension(np.zeros((4, 7000), dtype=int), "natarajan").formula(2)


def refutation(cnf):
    return sat.solve(cnf, provers.Job()).proof


PARTIAL = np.array([(0, 0), (0, 1), (1, 0), (1, -1)])
LEAF = {"scale": 1, "rows": [0], "weights": [1]}
SEARCH = {"order": range(6), "pairs": [], "size": 0, "nodes": 99}
FORGED = [
    (Dimension(HEXAGON, "ds", 1), "words", {"points": [0, 1], "rows": range(6)}),
    (LeastOrderedDimension(SQUARE, False), "stuck", {"members": [0], "sets": [[0] * 64]}),
    (Dimension(HEXAGON, "natarajan"), "words", {"points": [0, 1], "rows": [0, 1, 2, 3]}),
    (Dimension(HEXAGON, "natarajan"), "words", {"points": [0, 1], "rows": list(range(6))}),
    (Dimension(HEXAGON, "natarajan"), "words", {"points": [0], "rows": [0, 1]}),
    (Dimension(HEXAGON, "ds"), "words", {"points": [0, 1], "rows": [0, 1, 2, 3, 4]}),
    (Dimension(HEXAGON, "ds"), "words", {"points": [0, 1], "rows": []}),
    (Dimension(HEXAGON, "ds"), "words", {"points": [], "rows": [0]}),
    (Dimension(HEXAGON, "ds"), "words", {"points": [0], "rows": [0, 1]}),
    (Dimension(HEXAGON, "ds"), "words", {"points": [0, 0], "rows": [0, 2, 4]}),
    (Dimension(HEXAGON, "ds"), "words", {"points": [0, -1], "rows": list(range(6))}),
    (Dimension(HEXAGON, "graph"), "words", {"points": [0, 1], "rows": [0, 1, 2, 3]}),
    (Dimension(PARTIAL, "graph"), "words", {"points": [0, 1], "rows": [0, 1, 2, 3]}),
    (Dimension(HEXAGON, "ds"), "exhaustion", {"size": 2}),
    (Dimension(HEXAGON, "natarajan"), "exhaustion", {"size": 1}),
    (Dimension(HEXAGON, "graph"), "exhaustion", {"size": 0}),
    (Dimension(HEXAGON, "graph"), "exhaustion", {}),
    (Dimension(HEXAGON, "ds"), "refutation", {"size": 2, "proof": b""}),
    (Dimension(HEXAGON, "ds"), "refutation", {"size": 0, "proof": b"1 0 0\n"}),
    (AnyPseudocube(2, 3, 1), "words", {"words": SQUARE}),
    (AnyPseudocube(2, 2, 1), "words", {"words": HEXAGON}),
    (AnyPseudocube(2, 3, 1), "words", {"words": HEXAGON[:5]}),
    (AnyPseudocube(2, 3, 1), "words", {"words": [[0, 0], [0, 0]]}),
    (AnyPseudocube(2, 3, 1), "words", {"words": []}),
    (AnyPseudocube(3, 3, 1), "words", {"words": HEXAGON}),
    (Disambiguation(PARTIAL), "completion", {"table": [[0, 0]] * 4}),
    (Disambiguation(PARTIAL), "completion", {"table": [[1, 1]] * 2 + [[1, 0]] * 2}),
    (Disambiguation(PARTIAL), "completion", {"table": PARTIAL}),
    (Disambiguation(PARTIAL), "completion", {"table": PARTIAL[:3]}),
    (Disambiguation(PARTIAL), "refutation", {"size": 2, "sets": [[0]], "proof": b""}),
    (Disambiguation(PARTIAL), "refutation", {"size": 2, "sets": [], "proof": b"1 0 0\n"}),
    (FallbackCore(HEXAGON), "core", {"members": [0, 2]}),
    (FallbackCore(HEXAGON), "core", {"members": [0, 2, 4, 4]}),
    (FallbackCore(HEXAGON), "core", {"members": [0, 1, 2]}),
    (FallbackCore(HEXAGON), "exhaustion", SEARCH | {"nodes": -1}),
    (FallbackCore(HEXAGON), "exhaustion", SEARCH | {"size": -1}),
    (FallbackCore(HEXAGON), "exhaustion", SEARCH | {"size": 7}),
    (FallbackCore(HEXAGON), "exhaustion", SEARCH | {"order": [0, 1]}),
    (FallbackCore(HEXAGON), "exhaustion", SEARCH | {"order": [0] * 6}),
    (FallbackCore(HEXAGON), "exhaustion", SEARCH | {"pairs": [[0, 2], [1, 1]]}),
    (FallbackCore(HEXAGON), "exhaustion", SEARCH | {"pairs": [[5, -1]]}),
    (FallbackCore(HEXAGON[:1]), "core", {"members": []}),
    (FallbackCore(HEXAGON), "branch-tree", {"groups": [[0, 1]], "bound": 2, "tree": [LEAF]}),
    (FallbackCore(HEXAGON), "branch-tree", {"groups": [[0, 1, 2]], "bound": 2, "tree": [LEAF]}),
    (FallbackCore(HEXAGON), "branch-tree", {"groups": [[0, 0]], "bound": 1, "tree": [LEAF]}),
    (FallbackCore(HEXAGON), "branch-tree", {"groups": [[]], "bound": 1, "tree": [LEAF]}),
    (FallbackCore(HEXAGON), "branch-tree", {"groups": [[0, 1]], "bound": 1, "tree": []}),
    (LeastOrderedDimension(SQUARE, False), "order", {"order": [0, 1, 2]}),
    (LeastOrderedDimension(SQUARE, False), "order", {"order": [0, 1, 2, 2]}),
    (LeastOrderedDimension(SQUARE, False), "stuck", {"members": [], "sets": []}),
    (LeastOrderedDimension(SQUARE, False), "stuck", {"members": [0, 1, 2], "sets": [[0, 1]] * 3}),
    (LeastOrderedDimension(SQUARE, False), "stuck", {"members": [0, 1, 2, 3], "sets": [[0, 1]]}),
    (LeastOrderedDimension(SQUARE, False), "stuck", {"members": [0, 3], "sets": [[0, 0]] * 2}),
    (LeastOrderedDimension(SQUARE, True), "stuck", {"members": range(4), "sets": [[0, 1]] * 4}),
    (OrderedDimension(SQUARE, np.arange(4), True), "recomputation", {"value": 0}),
]


@pytest.mark.parametrize(("question", "rule", "fields"), FORGED)
def test_forged_evidence_is_rejected(question, rule, fields, both_ways):
    fields = {name: list(f) if isinstance(f, range) else f for name, f in fields.items()}
    with pytest.raises(Invalid):
        question.check({"by": rule, **fields})


def test_a_refutation_fits_only_the_question_it_was_made_for(both_ways):
    everywhere = {"size": 2, "sets": [[h, 0, 1] for h in range(4)]}
    for made_for, other, fields in [
        (Dimension(HEXAGON, "natarajan"), Dimension(HEXAGON, "graph"), {"size": 2}),
        (Dimension(HEXAGON[:5], "ds"), Dimension(HEXAGON, "ds"), {"size": 2}),
        (AnyPseudocube(2, 2, 1), AnyPseudocube(2, 3, 1), {}),
        (Disambiguation(SQUARE), Disambiguation(PARTIAL), {"size": 2, "sets": [[0, 1]]}),
        (LeastOrderedDimension(SQUARE, False), LeastOrderedDimension(SQUARE, True), everywhere),
    ]:
        evidence = {"by": "refutation", **fields, "proof": refutation(made_for.formula(**fields))}
        assert isinstance(made_for.check(evidence), Answer)
        with pytest.raises(Invalid):
            other.check(evidence)


@pytest.fixture
def in_cubes(monkeypatch):
    """No formula is decided whole."""
    monkeypatch.setattr(sat, "solve", lambda *_, **__: sat.Outcome())


def cubes_of(result):
    (evidence,) = [e.evidence for e in result.run.evidence if e.evidence["by"] == "refutation"]
    assert evidence["proof"]["parts"]
    return evidence


def test_pseudocubes_and_completions_in_cubes(in_cubes, certified):
    assert verifier.pseudocube(dim=2, labels=3, natarajan=1, jobs=1).verdict == "holds"
    absent = certified(verifier.pseudocube(dim=3, labels=4, natarajan=1, jobs=1))
    assert absent.verdict == "refuted"
    tree = verifier.dim("partial-tree:d=2,depth=2", "disambiguation", undefined="*", jobs=1)
    assert certified(tree).values == {"disambiguation": 2}
    assert cubes_of(absent) and cubes_of(tree)


def test_d_sod_in_cubes_needs_true_symmetries_and_every_orbit(in_cubes, certified):
    cube = np.array(list(product((0, 1), repeat=4)))
    result = certified(verifier.dim(cube, "d_sod", jobs=1))
    assert result.values == {"d_sod": 2}
    evidence, question = cubes_of(result), LeastOrderedDimension(cube, True)
    assert question.check(evidence).lower == 2
    rotation = {"hypotheses": [*range(1, 16), 0], "points": [0, 1, 2, 3]}
    for generators in ([], [rotation]):
        forged = evidence["proof"] | {"generators": generators, "words": []}
        with pytest.raises(Invalid):
            question.check(evidence | {"proof": forged})


def test_a_users_own_quantity_is_believed_and_named(tmp_path):
    define = {"ones": lambda rows: sum(map(sum, rows))}
    result = verifier.dim(SQUARE, "ones,vc", define=define, cert=tmp_path / "c.json")
    assert (result.verdict, result.values) == ("solved", {"ones": 4, "vc": 2})
    assert "trusting your function ones" in str(result)
    assert verifier.check(tmp_path / "c.json", define=define).values == result.values
    with pytest.raises(Invalid):
        verifier.check(tmp_path / "c.json", define={"ones": lambda rows: 5})
    assert list(verifier.dim(SQUARE, define=define).values) == [*FOUR, "ones"]
    with pytest.raises(BadInput, match="partial"):
        verifier.dim(SQUARE, "ones", define=define, undefined=1)
    with pytest.raises(BadInput, match="built-in"):
        verifier.dim(SQUARE, "vc", define={"vc": len})


@pytest.mark.parametrize(
    "rows", ["00 11 22 33", "000 111 222 333 444 555 666 777", "000 110 221 331"]
)
def test_sat_on_repeated_columns(rows, certified):
    assert certified(verifier.dim(rows, method="sat")).values == verifier.dim(rows).values
    for size in (2, 3):
        found = certified(verifier.pseudocube(rows, dim=size, method="sat"))
        assert found.verdict == "refuted"
