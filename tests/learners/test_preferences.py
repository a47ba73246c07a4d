"""`represent`: menus, learner files, learner functions and graphs."""

from fractions import Fraction
from itertools import combinations, product
from pathlib import Path
from random import Random

import networkx
import numpy as np
import pytest
from oracle import preferences as oracle

import verifier
from verifier import BadInput, Invalid
from verifier.provers import Job, attempts
from verifier.readers import choices

INSTANCES = Path(__file__).parents[2] / "instances"
TABLE = [[0, 0], [0, 1], [1, 0]]
METHODS = ["auto", "sat", "ilp", "bellman-ford"]


def learner(*given):
    keys = "sample", "output", "lambda"
    return {"table": TABLE, "choices": [dict(zip(keys, c, strict=False)) for c in given]}


@pytest.mark.parametrize("method", METHODS)
def test_menus(certified, method):
    result = certified(verifier.represent(INSTANCES / "menus.csv", method=method))
    assert result.values["psi"] == {"coffee": 0, "tea": 1, "juice": 2, "water": 3}
    result = certified(verifier.represent(INSTANCES / "menus-cyclic.csv", method=method))
    assert [step["chosen"] for step in result.values["cycle"]] == ["rock", "scissors", "paper"]
    assert certified(verifier.represent([], method=method)).values == {"psi": {}}


def test_exit_codes_and_export(command, tmp_path):
    assert command("represent", INSTANCES / "learner.json", "--model", "weighted").code == 0
    cyclic = INSTANCES / "learner-cyclic.json"
    done = command("represent", cyclic, "--json", "--method", "sat", "--export", tmp_path)
    assert [step["sample"] for step in done.json["values"]["cycle"]] == [[], [["x", "0"]]]
    assert (done.code, {path.suffix for path in tmp_path.iterdir()}) == (1, {".cnf", ".lrat"})
    assert command("represent", cyclic, "--model", "weighted", "--method", "sat").code == 2
    assert command("represent", INSTANCES / "menus.csv", "--model", "weighted").code == 2


@pytest.mark.parametrize(("items", "acyclic"), [(3, 25), (4, 543), (5, 29_281)])
def test_acyclic_relations_are_counted_as_in_the_oeis(items, acyclic):
    count, pairs = 0, list(combinations(range(items), 2))
    for ways in product((0, 1, -1), repeat=len(pairs)):
        menus = np.array([p[::way] for p, way in zip(pairs, ways, strict=True) if way], int)
        flat, names = menus.ravel(), tuple("abcde"[:items])
        question = choices.Menus(names, flat, np.full(len(menus), 2), flat[::2])
        count += question.check(next(attempts(question, Job()))).truth
    assert count == acyclic


@pytest.mark.parametrize("method", METHODS)
def test_a_choice_outside_the_version_space_refutes(certified, method):
    result = certified(verifier.represent(learner(([], 0), ([[0, 1]], 1)), method=method))
    assert result.verdict == "refuted"
    assert result.values == {"outside": {"chosen": "1", "sample": [["0", "1"]]}}


def test_only_the_weighted_model_looks_at_unrealizable_samples():
    given = learner(([], 0), ([[0, 1], [1, 1]], 1), ([[1, 1], [0, 1]], 2))
    hard = verifier.represent(given)
    assert hard.verdict == "holds" and "fits 2 of the samples" in hard.notes[0]
    assert verifier.represent(given, model="weighted").verdict == "refuted"


@pytest.mark.parametrize("method", ["auto", "ilp"])
def test_weighted_on_both_sides_of_a_tie(certified, method):
    """1/λ > ψ(1) − ψ(0) from the first sample, and ψ(1) − ψ(0) > 1/3 from the second."""

    def result(weight):
        given = learner(([[1, 1]], 1, weight), ([[1, 1], [1, 1], [1, 0]], 0))
        return certified(verifier.represent(given, model="weighted", method=method))

    psi = result("2.999").values["psi"]
    assert Fraction(1, 3) < psi["1"] - psi["0"] < Fraction(1000, 2999)
    assert [step["weight"] for step in result(3).values["cycle"]] == [
        Fraction(n, 3) for n in (1, -1)
    ]


@pytest.mark.parametrize(("items", "size"), [(300, 10), (5000, 2)])
def test_a_flipped_choice_gives_a_short_cycle(both_ways, items, size):
    random = Random(0)
    menus = [random.sample(range(items), size) for _ in range(20_000)]
    chosen = list(map(min, menus))
    psi = verifier.represent(np.array(menus), np.array(chosen)).values["psi"]
    assert oracle.explains({int(h): v for h, v in psi.items()}, zip(menus, chosen, strict=True))
    graph = networkx.DiGraph((min(menu), g) for menu in menus for g in menu)
    *_, (far, distance) = networkx.single_source_shortest_path_length(graph, 0).items()
    cycle = verifier.represent([*menus, [0, far]], [*chosen, far]).values["cycle"]
    assert len(cycle) == distance + 1


@pytest.mark.parametrize("rows", [TABLE, ["00", "01", "10"], np.array(TABLE)])
def test_learner_functions(certified, rows):
    seen = []

    def first(sample):
        seen.append(sample)
        return rows[oracle.version_space(rows, sample)[0]]

    def fickle(sample):
        return oracle.version_space(rows, sample)[-(len(sample) % 2)]

    assert certified(verifier.represent(first, class_=rows, size=2)).verdict == "holds"
    assert len(seen) == len(set(seen)) == 1 + 4 + 10
    assert certified(verifier.represent(fickle, class_=rows, size=1)).verdict == "refuted"
    weighted = {"model": "weighted", "lambda_": lambda sample: 0.1 + len(sample)}
    assert verifier.represent(first, class_=rows, size=2, **weighted).verdict == "holds"
    with pytest.raises(BadInput, match=r"on the sample \(\): there is no hypothesis 7"):
        verifier.represent(lambda sample: 7, class_=rows, size=1)
    with pytest.raises(BadInput, match="2,000,000 samples"):
        verifier.represent(first, class_=rows, size=30)


def test_graphs_in_and_out(certified):
    given = networkx.DiGraph([(0, (1, 2)), ((1, 2), "c")])
    given.add_node("alone")
    graph = certified(verifier.represent(given)).graph()
    assert set(graph) == set(given) and set(graph.edges()) == set(given.edges)
    assert all(graph.nodes[h]["psi"] < graph.nodes[g]["psi"] for h, g in given.edges)
    given.add_edges_from([("c", 0), ("c", "alone")])
    marked = verifier.represent(given).graph().edges(data="in_cycle")
    assert [g for _, g, on in marked if not on] == ["alone"]
    for name, verdict in (("learner.json", "holds"), ("learner-cyclic.json", "refuted")):
        graph = verifier.represent(INSTANCES / name, model="weighted").graph()
        assert any(on for *_, on in graph.edges(data="in_cycle")) == (verdict == "refuted")
        assert certified(verifier.represent(graph, model="weighted")).verdict == verdict


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (learner(([], 0), ([], 0, 0)), r"choices\[1\]: lambda must be positive"),
        (learner(([], 0, "-1/2")), "lambda must be positive"),
        (learner(([], 0, "1/0")), "lambda: '1/0' is not a number"),
        (learner(([], -1)), "no hypothesis -1"),
        (learner(([["z", 0]], 0)), "no point z"),
        (learner(([[0, 5]], 0)), "the label '5'"),
        (learner(([0, 0], 0)), r"expected \[point, label\]"),
        ([("a,b", "a"), ("a,b", "c")], "menu 1: the choice c is not on its menu a,b"),
        ([([1, 2], 1.5)], "the choice 1.5 is not on"),
        ([([], 1)], "menu 0: the menu is empty"),
        (networkx.Graph([(0, 1)]), "must be directed"),
    ],
)
def test_bad_input(given, cause):
    with pytest.raises(BadInput, match=cause):
        verifier.represent(given)


@pytest.mark.parametrize(
    ("row", "cause"), [('"a,b",c', ": the choice c is not on"), ("a,b,a", " has too many cells")]
)
def test_bad_menus_name_the_line(command, tmp_path, row, cause):
    (path := tmp_path / "m.csv").write_text(f'menu,choice\n\n"a,b",a\n{row}\n')
    done = command("represent", path)
    assert done.code == 2 and f"m.csv, line 4{cause}" in done.err


def test_sat_refuses_too_many_items():
    with pytest.raises(BadInput, match="limit is 150"):
        verifier.represent([(range(151), 0)], method="sat")


@pytest.mark.parametrize(
    "evidence",
    [
        *({"by": "order", "psi": psi} for psi in ([], [0, 0, 0], [0, 1], [1, 0, 2], [-1, 0, 1])),
        *({"by": "cycle", "menus": m} for m in ([], [0], [0, 0], [0, 1], [0, 2], [-3, 2])),
        *({"by": "outside", "menu": m} for m in (0, -1, 3)),
        {"by": "refutation", "proof": b"", "menus": [0, 1]},
    ],
)
def test_forged_orders_and_cycles(evidence):
    question = choices.read([("a,b", "a"), ("b,c", "b"), ("a,c", "a")], {})
    assert question.check({"by": "order", "psi": [0, 1, 2]}).truth
    with pytest.raises(Invalid):
        question.check(evidence)


def test_a_true_cycle_does_not_excuse_a_false_refutation():
    question = choices.read(INSTANCES / "menus-cyclic.csv", {})
    with pytest.raises(Invalid):
        question.check({"by": "refutation", "proof": b"", "menus": [0, 1, 2]})


@pytest.mark.parametrize(
    "evidence",
    [
        *(
            {"by": "solution", "values": values, "scale": scale}
            for values, scale in [
                ([0, 0, 0], 1),
                ([0, 2, 2], 2),
                ([-1, 0, 0], 2),
                ([0, 1, 1], 0),
                ([0, 2**62 - 1, 1], 2),
                ([0, 1], 2),
            ]
        ),
        *({"by": "cycle", "steps": steps} for steps in ([], [0], [1], [1, 3], [1, 6])),
    ],
)
def test_forged_weighted_evidence(evidence):
    question = choices.read(learner(([], 0), ([[1, 1]] * 4, 1)), {})
    assert question.check({"by": "solution", "values": [0, 1, 1], "scale": 2}).truth
    with pytest.raises(Invalid):
        question.check(evidence)
