"""`constraints`: exact on the systems where floating point and other tools go wrong."""

from fractions import Fraction
from pathlib import Path
from random import Random

import networkx
import numpy as np
import pandas
import pytest
from oracle import preferences as oracle

import verifier
from verifier import BadInput, Invalid
from verifier.learners.constraints import Batch, System
from verifier.provers.learners.constraints import sparse_potentials
from verifier.readers import systems

INSTANCES = Path(__file__).parents[2] / "instances"
PRIMES = [p for p in range(2, 400) if all(p % d for d in range(2, p))]


def ring(relation, *bounds):
    return [(f"x{i}", f"x{(i + 1) % len(bounds)}", relation, b) for i, b in enumerate(bounds)]


def is_solved(result, rows):
    exact = [(str(a), str(b), sign, Fraction(str(w))) for a, b, sign, w in rows]
    return result.verdict == "holds" and oracle.satisfies(result.values["solution"], exact)


@pytest.mark.parametrize("method", ["bellman-ford", "ilp"])
@pytest.mark.parametrize(
    ("rows", "cycle"),
    [
        (ring("<", 0.1, 0.2, -0.3), 3),
        (ring("<=", 0.1, 0.7, -0.8), 0),
        (ring("<", 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0), 0),
        (ring("<", 0), 1),
        (ring("<=", 0), 0),
        (ring("<=", -1), 1),
        (ring("<=", 1, -1) + ring("<=", 5, 5), 0),
        (ring("<=", 1, -1) + ring("<", 1, 5), 2),
        ([("t", "x0", "<", -9), ("x1", "u", "<", -9), *ring("<=", 1, -2)], 2),
        ([("a", "b", "<", -9), ("b", "a", "<", 10), *ring("<=", 1, 1, -3)], 3),
        ([(i, i + 1, "<", 0) for i in range(50, 0, -1)], 0),
        (ring("<", 10**10 + 1, -(10**10)), 0),
        ([], 0),
    ],
)
def test_where_other_tools_fail(certified, method, rows, cycle):
    result = certified(verifier.constraints(rows, method=method))
    assert len(result.values["cycle"]) == cycle if cycle else is_solved(result, rows)


@pytest.mark.parametrize(
    "bounds",
    [
        [2**62 - 1] * 4 + [1 - 2**62] * 4,
        [-(2**63), 2**63],
        [10**5000, 1, -(10**5000) - 1],
        [*(Fraction(1, p) for p in PRIMES), *(Fraction(-1, p) for p in PRIMES)],
    ],
    ids=["sums", "edge", "long", "denominators"],
)
def test_beyond_64_bits(certified, both_ways, bounds):
    tiny = Fraction(1, 10**200)
    for rows in (ring("<=", *bounds), ring("<", *bounds, tiny)):
        assert is_solved(certified(verifier.constraints(rows)), rows)
    assert certified(verifier.constraints(ring("<", *bounds))).values["weight"] == 0
    assert certified(verifier.constraints(ring("<=", *bounds, -tiny))).values["weight"] == -tiny
    with pytest.raises(BadInput, match="past the range of method ilp"):
        verifier.constraints(ring("<", *bounds), method="ilp")


def test_sparse_systems_agree_with_networkx(both_ways):
    verdicts = set()
    for random in map(Random, range(150)):
        n, graph = random.randint(2, 60), networkx.MultiDiGraph()
        x = [random.randrange(1000) for _ in range(n)]
        for _ in range(random.randint(n, 4 * n)):
            u, v = random.sample(range(n), 2)
            graph.add_edge(u, v, weight=x[v] - x[u] + random.choice([0, random.randint(-3, 30)]))
        verdicts.add(verdict := verifier.constraints(graph).verdict)
        assert (verdict == "refuted") == networkx.negative_edge_cycle(graph, heuristic=False)
    assert verdicts == {"holds", "refuted"}


@pytest.mark.parametrize("shape", ["random", "chain"])
@pytest.mark.parametrize("slack", [0, -1])
def test_a_matrix_is_the_same_as_its_rows(certified, shape, slack):
    rng, n = np.random.default_rng(0), 110
    x, order = 10 * np.arange(n), rng.permutation(n)
    extra = rng.integers(1, 9, (n, n)) * (1 if shape == "random" else 10**6)
    extra[np.arange(n), np.arange(n) - 1] = 0
    extra[5, 4] = slack
    matrix = (x[:, None] - x + extra)[np.ix_(order, order)]
    rows = [(i, j, "<=", int(bound)) for (i, j), bound in np.ndenumerate(matrix)]
    for given in (matrix, rows + rows[:9]):
        result = certified(verifier.constraints(given))
        assert result.values["weight"] == -1 if slack else is_solved(result, rows)


def test_other_forms_in_memory():
    gaps = np.array([[0, 0.1, np.inf], [np.inf, 0, 0.2], [-0.3, np.inf, 0]])
    masked = np.ma.masked_equal([[0, 1, -9], [-9, 0, 2], [-3, -9, 0]], -9)
    for matrix in (gaps, gaps.astype(np.float32), masked, np.array([[0, 1], [-1, 0]], np.int8)):
        assert verifier.constraints(matrix).verdict == "holds"
        assert len(verifier.constraints(matrix, relation="<").values["cycle"]) == len(matrix)
    frame = pandas.read_csv(INSTANCES / "system-cyclic.csv")
    for given in (frame, frame.to_numpy(), frame.to_dict("records"), frame.to_dict("list")):
        assert verifier.constraints(given).values["weight"] == 0


def test_graphs_come_back_with_the_answer():
    graph = verifier.constraints(INSTANCES / "system.csv").graph()
    x = dict(graph.nodes(data="solution"))
    rows = [(v, u, data["relation"], data["weight"]) for u, v, data in graph.edges(data=True)]
    assert ("a", "b", "<", Fraction(1, 2)) in rows and oracle.satisfies(x, rows)
    graph.add_edge("a", "b", weight="-1/2")
    marked = verifier.constraints(graph).graph().edges(data="in_cycle")
    assert {(u, v) for u, v, on in marked if on} == {("a", "b"), ("b", "a")}


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("a;b;<;1/0", "'1/0' is not a number"),
        ("a;b;<;1,250", "'1,250' is not a number"),
        ("a;b;<;1.250", "1.250 is ambiguous"),
        ("a;b;<;1e999999999", "digits"),
        ("a;b;>;1", "swap the two names"),
        ("a;;<;1", "a name is missing"),
        ("a;b;<", "too few cells"),
    ],
)
def test_bad_input_names_the_line(command, tmp_path, row, cause):
    (path := tmp_path / "s.csv").write_text(f"left;right;relation;bound\na;b;<;0,5\n{row}\n")
    done = command("constraints", path)
    assert done.code == 2 and "s.csv, line 3" in done.err and cause in done.err


SYSTEM = systems.read([("a", "b", "<", 1), ("b", "a", "<=", -0.5), ("c", "a", "<", -1)], {})
GOOD = {"by": "solution", "values": [3, 2, 0], "scale": 2}


@pytest.mark.parametrize(
    "evidence",
    [
        *(GOOD | {"values": v} for v in ([], [3, 2], [4, 2, 0], [3, 3, 0], [3.0, 2, 0])),
        *(GOOD | {"scale": scale} for scale in (0, -2, 1, "2")),
        GOOD | {"values": [2**62 - 1, 2**62 - 2, 2**62 - 1]},
        *(
            {"by": "cycle", "steps": s}
            for s in ([], [1], [2], [0, 1], [1, 2], [1, 1], [-2, 0], [3])
        ),
    ],
)
def test_forged_evidence(evidence):
    assert SYSTEM.check(GOOD).truth
    with pytest.raises(Invalid):
        SYSTEM.check(evidence)
    with pytest.raises(Invalid):
        Batch([SYSTEM, SYSTEM], "ilp").check({"by": "each", "pieces": [GOOD, evidence]})


def test_an_accent_is_the_same_however_it_is_encoded():
    rows = [("Zo\u00eb", "b", "<", 0), ("b", "Zoe\u0308", "<", 0)]
    assert verifier.constraints(rows).verdict == "refuted"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("constraints", "left,right,relation,bound\n"),
        ("represent", "menu,choice\n,\n"),
        ("represent", "[]"),
        ("represent", '{"table": [[0], [1]], "choices": []}'),
    ],
)
def test_a_file_with_nothing_in_it_does_not_hold(name, content, command, tmp_path):
    (tmp_path / "given").write_text(content)
    outcome = command(name, tmp_path / "given")
    assert outcome.code == 2
    assert "there is no" in outcome.err


def test_forged_inputs_and_short_batches():
    for forged in ({"denominators": [1, -2, 1]}, {"left": [0, 1, -1]}, {"numerators": [1]}):
        with pytest.raises(Invalid):
            System.load(SYSTEM.dump() | forged)
    with pytest.raises(Invalid):
        Batch([SYSTEM, SYSTEM], "ilp").check({"by": "each", "pieces": [GOOD]})


def test_a_hub_that_falls_again_and_again_is_followed_only_a_few_times(monkeypatch):
    """Slack edges hide the chain's order, so its values arrive one pass at a time."""
    monkeypatch.setenv("VERIFY_COMPILE", "never")
    n, sort, looked = 300, sparse_potentials._sort, []
    monkeypatch.setattr(
        sparse_potentials, "_sort", lambda *a: looked.append(sort(*a)) or looked[-1]
    )
    slack = np.random.default_rng(0).permutation(n).tolist()
    rows = [(f"c{j}", f"c{i}", "<=", 100 * n) for i, j in enumerate(slack)]
    rows += [(f"c{i}", f"c{i - 1}", "<=", 1 if i > 1 else -10 * n) for i in range(1, n)]
    rows += [("hub", f"c{i}", "<=", -2 * i) for i in range(n)]
    rows += [(f"leaf{i}", "hub", "<=", -1) for i in range(n)]
    assert verifier.constraints(rows, jobs=1).verdict == "holds"
    assert len(looked) > n // 4
    assert sum(edges for _, edges in looked) < 20 * len(rows)
    assert verifier.constraints([*rows, ("c0", "leaf7", "<=", 11 * n - 1)]).verdict == "refuted"


def test_ilp_is_exact_with_bounds_near_ten_billion():
    random = Random(0)
    cases = [
        [
            ("b", "a", "<=", -2999999999),
            ("c", "b", "<", -3000000001),
            ("d", "a", "<=", -5999999999),
        ],
        [("f", "c", "<", 10**10), ("d", "f", "<", -(10**10) - 2), ("e", "c", "<", -2)],
        ring("<=", 10**10, -(10**10) - 1),
    ]
    for _ in range(60):
        near = [random.randint(-1, 1) * 3 * 10**9 for _ in range(4)]
        pairs = [random.sample(range(4), 2) for _ in range(4)]
        bounds = [(a, b, near[a] - near[b] + random.randint(-2, 2)) for a, b in pairs]
        cases.append([(a, b, random.choice(["<", "<="]), bound) for a, b, bound in bounds])
    for rows in cases:
        result = verifier.constraints(rows, method="ilp")
        assert result.verdict == verifier.constraints(rows).verdict
        assert result.verdict == "refuted" or is_solved(result, rows)


@pytest.mark.parametrize(
    "ask",
    [
        lambda: verifier.constraints(ring("<=", -1, 2), method="ilp"),
        lambda: verifier.verify("lemma4-mixing", q=2, method="ilp"),
        lambda: verifier.verify("lemma4-support", q=2, method="ilp"),
        lambda: verifier.verify("lemma4-inversion", q=2, method="ilp"),
        lambda: verifier.dim("hexagon", "fallback_core", method="ilp"),
        lambda: verifier.search("hexagon", "hard", n=2, method="ilp"),
    ],
)
def test_a_wrong_point_from_a_float_solver_is_no_fault(ask, monkeypatch):
    truth = ask().verdict
    monkeypatch.setattr("ortools.linear_solver.pywraplp.Variable.solution_value", lambda _: -1.5)
    assert ask().verdict in (truth, "undecided")
