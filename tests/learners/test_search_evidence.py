"""Each rule for a least error, on true evidence and on forgeries."""

import random
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from agreement.search import draw
from oracle import search as oracle

from verifier import BadInput, Invalid
from verifier.classes.constructions import build
from verifier.classes.table import Table
from verifier.kernel.cnf import Cnf
from verifier.learners import subsets, sums
from verifier.learners.encoding import Encoding
from verifier.learners.families import FAMILIES
from verifier.learners.game import Game
from verifier.learners.learner import minimisers
from verifier.learners.least_error import LeastError
from verifier.learners.models import PAIRS, Model, default_pairs
from verifier.learners.tasks import TooLarge
from verifier.provers import Job
from verifier.provers.kernel import ilp, sat

SQUARE = [(0, 0), (0, 1), (1, 0), (1, 1)]
ALL = [0, 1, 2, 3]


def question(family, rows=SQUARE, **model):
    if "pairs" in model:
        model["pairs"] = tuple((h, tuple(chances)) for h, chances in model["pairs"])
    model = Model(**(model or {"n": 2, "distinct": True}))
    table = Table(
        np.array(rows), ("0", "1", "2"), tuple("abcd"[: len(rows[0])]), tuple("pqrs"[: len(rows)])
    )
    return LeastError(model.tasks(table, model.detail(FAMILIES[family])), FAMILIES[family])


def encoding(asked):
    return Encoding(Game(asked.tasks, asked.family), asked.family)


def average(family):
    return question(family, m=1, pairs=[(h, [Fraction(1, 2)] * 2) for h in ALL], average=True)


@pytest.mark.parametrize(
    ("family", "evidence"),
    [
        ("hard", {"by": "choices", "choices": [0, 2, 0, 1]}),
        ("consistent", {"by": "choices", "choices": [0, 0, 0, 0]}),
        ("proper", {"by": "choices", "choices": [0, 0, 0]}),
        ("proper", {"by": "choices", "choices": [0, 0, 0, -1]}),
        ("any", {"by": "choices", "choices": []}),
        ("any", {"by": "regularizer", "psi": [ALL, ALL]}),
        ("hard", {"by": "regularizer", "psi": [ALL, ALL]}),
        ("hard", {"by": "regularizer", "psi": [ALL[:3]]}),
        ("hard", {"by": "regularizer", "psi": [ALL], "divisors": [1]}),
        ("local", {"by": "regularizer", "psi": [ALL]}),
        ("weighted", {"by": "regularizer", "psi": [ALL], "divisors": [-1]}),
        ("weighted", {"by": "regularizer", "psi": [ALL], "divisors": [1], "use": [0, 0, 0, -1]}),
        ("weighted", {"by": "regularizer", "psi": [ALL], "divisors": [1], "use": [0]}),
        ("weighted_fixed", {"by": "regularizer", "psi": [ALL], "divisors": [1, 2]}),
        ("weighted_fixed", {"by": "regularizer", "psi": [ALL], "divisors": [1], "use": [0] * 4}),
        ("any", {"by": "weights", "bound": 2, "tasks": ALL, "weights": [1] * 4}),
        ("any", {"by": "weights", "bound": 2, "tasks": ALL, "weights": [0] * 4}),
        ("any", {"by": "weights", "bound": 2, "tasks": ALL, "weights": [1 << 62] * 4}),
        ("any", {"by": "weights", "bound": 2, "tasks": ALL, "weights": [-1] * 4}),
        ("any", {"by": "weights", "bound": 1, "tasks": [0, 0], "weights": [1, 1]}),
        ("any", {"by": "weights", "bound": 1, "tasks": [0, -1], "weights": [1, 1]}),
        ("any", {"by": "weights", "bound": 1, "tasks": [0, 3], "weights": [1, 1]}),
        ("any", {"by": "weights", "bound": 1, "tasks": [], "weights": []}),
        ("local", {"by": "core", "tasks": ALL}),
        ("weighted", {"by": "core", "tasks": ALL}),
        ("local_soft", {"by": "core", "tasks": ALL}),
        ("hard", {"by": "core", "tasks": []}),
        ("hard", {"by": "subsets", "parts": [0] * 4}),
        ("hard", {"by": "refutation", "bound": 3, "tasks": ALL, "proof": b""}),
        ("hard", {"by": "branch-tree", "bound": 3, "tasks": ALL, "tree": []}),
    ],
)
def test_forgeries(family, evidence):
    with pytest.raises(Invalid):
        question(family).check(evidence)


def test_a_core_proves_only_its_least_degree():
    assert question("hard").check({"by": "core", "tasks": ALL}).lower == 2
    assert question("hard").check({"by": "core", "tasks": [0, 1, 2]}).lower == 1
    with pytest.raises(Invalid):
        average("hard").check({"by": "core", "tasks": [0]})


@pytest.mark.parametrize("seed", range(30))
def test_with_one_lambda_the_task_of_greatest_score_loses_all_its_edges(seed):
    """The argument for cores, on the oracle's own tasks and predictions."""
    rng = random.Random(seed)
    rows = rng.sample([*product(range(2 + seed % 2), repeat=3)], 6)
    psi = [rng.randrange(4) + Fraction(rank, 6) for rank in rng.sample(range(6), 6)]
    tasks = oracle.leave_one_out(rows, 3, seed % 3 == 0)

    def score(sample, x, y):
        whole = (*sample, (x, y))
        return min(3 * oracle.loss(row, whole) + psi[h] for h, row in enumerate(rows))

    queries = {query for task in tasks for query in task}
    for (sample, x, y), (other, z, rival) in product(queries, queries):
        if (
            (sample, x) == (other, z)
            and y != rival
            and score(sample, x, y) >= score(sample, x, rival)
        ):
            (output,) = oracle.weighted(rows, psi, Fraction(1, 2), sample)
            assert output[x] != y


def test_proofs_fit_only_their_own_question(both_ways):
    proof = sat.solve(encoding(question("hard")).formula(1), Job()).proof
    program, kept = encoding(question("hard")).program(1)
    tree = ilp.branch_tree(program, kept + 1)
    for rule in ({"by": "refutation", "proof": proof}, {"by": "branch-tree", "tree": tree}):
        evidence = rule | {"bound": 2, "tasks": ALL}
        assert question("hard").check(evidence).lower == 2
        for family, change in (
            ("consistent", {}),
            ("hard", {"bound": 3}),
            ("hard", {"tasks": [0, 1]}),
        ):
            with pytest.raises(Invalid):
                question(family).check(evidence | change)


def test_any_split_into_parts_is_a_lower_bound(both_ways):
    asked = average("hard")
    assert asked.check({"by": "subsets", "parts": [0] * 4}).exact
    best = asked.check({"by": "subsets", "parts": [0] * 4}).lower
    for parts in product((-1, 0, 1), repeat=4):
        answer = asked.check({"by": "subsets", "parts": parts})
        assert answer.lower <= best <= answer.upper
    for family, parts in ("hard", [0]), ("hard", [-2] * 4), ("local", [0] * 8), ("proper", [0] * 4):
        with pytest.raises(Invalid):
            average(family).check({"by": "subsets", "parts": parts})


@pytest.mark.parametrize("seed", range(70))
def test_nothing_proves_more_than_the_oracle(seed):
    """Both encodings at the boundary, and random weights and cores."""
    rng, family = random.Random(seed), list(FAMILIES)[seed % 8]
    rows, model, tasks = draw(rng, 3 if FAMILIES[family].shifted else 4)
    least, asked = oracle.least_error(rows, tasks, family), question(family, rows, **model)
    cost = int(least / asked.tasks.unit)
    assert asked.tasks.error(cost) == least
    for cap in range(max(cost - 1, 0), cost + 1):
        program, kept = encoding(asked).program(cap)
        assert (ilp.optimum(program, Job())[-1] <= kept) == (cap == cost)
        assert (sat.solve(encoding(asked).formula(cap), Job()).proof is None) == (cap == cost)
    for _ in range(20):
        some = rng.sample(range(len(tasks)), rng.randint(1, len(tasks)))
        weights = [rng.randint(0, 3) for _ in some]
        with pytest.raises(Invalid):
            asked.check({"by": "weights", "bound": cost + 1, "tasks": some, "weights": weights})
        if family in ("hard", "weighted_fixed") and "n" in model:
            assert asked.check({"by": "core", "tasks": some}).lower <= least


@pytest.mark.parametrize("seed", range(12))
def test_the_adder_at_its_boundary(seed):
    rng = random.Random(seed)
    weights = {v: 6 * rng.randint(1, 10 ** rng.randint(1, 12)) for v in range(1, 14)}
    true = {v for v in weights if rng.random() < 0.5}
    total = sum(weights[v] for v in true)
    for cap in (total - 1, total, total + rng.randint(1, 10**6)):
        cnf = Cnf("adder")
        for v in weights:
            cnf.add(cnf.var(v) * (1 if v in true else -1))
        sums.at_most(cnf, weights, cap)
        assert any(name[0] == "adder" for name in cnf.variables)
        assert (sat.solve(cnf, Job()).model is not None) == (cap >= total)


@pytest.mark.parametrize("seed", range(30))
def test_every_regularizer_satisfies_both_encodings_at_its_own_cost(seed):
    """Best learners rarely leave the version space, so the comparisons are fixed by a random ψ."""
    rng, family = random.Random(seed), ("weighted_fixed", "weighted", "weighted_fixed")[seed % 3]
    rows = rng.sample([*product(range(2), repeat=3)], 4)
    model = {"n": 3, "distinct": seed % 4 == 0}
    tasks = oracle.leave_one_out(rows, **model)
    if seed % 2:
        chances = [Fraction(1, 2), Fraction(1, 3), Fraction(1, 6)]
        model = {"m": 2, "pairs": [(h, chances) for h in ALL], "average": seed % 4 == 1}
        tasks = oracle.iid(rows, **model)
    psi = [rng.randrange(3) + Fraction(rank, 4) for rank in rng.sample(ALL, 4)]
    asked = question(family, rows, **model)
    cap = int(oracle.score(rows, tasks, family, psi, Fraction(1, 2)) / asked.tasks.unit)
    encoded = encoding(asked)
    for (_, _, a, b, c), variable in encoded.cnf.variables.items():
        encoded.cnf.add(variable if psi[a] < psi[b] + c else -variable)
    assert sat.solve(encoded.formula(cap), Job()).model is not None
    program, kept = encoded.program(cap)
    assert ilp.optimum(program, Job())[-1] <= kept
    if family == "weighted_fixed":
        assert sat.solve(encoded.formula(cap - 1), Job()).model is None


def test_subsets_are_only_for_averages_and_small_parts(monkeypatch):
    """On the worst task the parts' costs do not add up."""
    worst = question("hard", m=1, pairs=[(h, [Fraction(1, 2)] * 2) for h in ALL])
    with pytest.raises(Invalid, match="only for an average"):
        worst.check({"by": "subsets", "parts": [0] * 4})
    monkeypatch.setattr(subsets, "MAX_ORDERED", 4)
    assert average("hard").check({"by": "subsets", "parts": [0] * 4}).exact
    monkeypatch.setattr(subsets, "MAX_ORDERED", 3)
    with pytest.raises(Invalid, match="too many"):
        average("hard").check({"by": "subsets", "parts": [0] * 4})


@pytest.mark.parametrize(("tasks", "reason"), [([], "no task"), ([0, 0], "repeated")])
def test_the_tasks_of_a_lower_bound_are_a_set(tasks, reason):
    with pytest.raises(Invalid, match=reason):
        question("hard").check({"by": "core", "tasks": tasks})


def test_an_encoding_past_its_limit_is_not_built():
    asked = question("hard")
    with pytest.raises(TooLarge):
        Game(asked.tasks, asked.family, limit=1)


@pytest.mark.parametrize(
    "pairs",
    [
        {"targets": [-1], "distributions": [[1, 0]]},
        {"targets": [4], "distributions": [[1, 0]]},
        {"targets": [], "distributions": []},
        {"targets": [0], "distributions": [[1, 0]], "weights": [1]},
    ],
)
def test_pairs_in_a_certificate_are_validated(pairs):
    with pytest.raises((BadInput, Invalid), match=r"no hypothesis|no pair"):
        Model(m=1, pairs=PAIRS.load(pairs)).tasks(Table.of(SQUARE), "sequence")


@pytest.mark.parametrize(("weight", "cap"), [(1 << 62, 2), (1 << 60, 2), (1, 1 << 70), (1, 0)])
def test_weighted_totals_do_not_overflow(weight, cap):
    asked = question("any")
    total = Game(asked.tasks, asked.family).least_total(np.full(4, weight), cap)
    assert total == 4 * weight


def test_the_loss_of_a_weighted_learner_is_a_mean():
    """With m = 2 and λ = 1, one mistake ties with 1/2 of ψ."""
    mistakes = np.array([[0, 1]], dtype=np.int8)
    for psi, best in (Fraction(1, 3), [1, 0]), (Fraction(1, 2), [1, 1]), (Fraction(2, 3), [0, 1]):
        assert minimisers(mistakes, 2, [psi, 0], [1]).tolist() == [best]


def test_an_average_merges_examples_only_if_no_pair_tells_them_apart():
    rows, half, quarter = [(0, 0, 0), (1, 1, 0)], Fraction(1, 2), Fraction(1, 4)
    for chances, samples in ([quarter, quarter, half], 2), ([half, quarter, quarter], 3):
        tasks = question("proper", rows, m=1, pairs=[(0, chances)], average=True).tasks
        assert len(tasks.samples) == samples
    assert question("proper", rows, m=1, pairs=[(0, chances)]).tasks.stand_in is None


def test_default_pairs_leave_out_the_background_and_refuse_a_join():
    assert len(default_pairs(build("tripartite:n=1,background=true"))) == 6
    for name in ("hexagon", "tripartite:n=1+tripartite:n=1"):
        with pytest.raises(BadInput, match=r"all .*, uniform .* or a file"):
            default_pairs(build(name))
