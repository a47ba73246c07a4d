"""`verify lean` on errors of learners, preferences and constraints."""

import re
from dataclasses import replace
from pathlib import Path
from random import Random

import lean_exports
import pytest
from oracle import search as oracle

import verifier
from verifier import BadInput
from verifier.formal import packing, refutations, toolchain
from verifier.formal.exports import project_of
from verifier.formal.games import Game
from verifier.formal.least_errors import FORMS, LeastErrors, found_again
from verifier.formal.leave_one_out import LeanModel, model_of
from verifier.formal.project import Project
from verifier.formal.tables import LeanTable
from verifier.kernel.errors import Fault, PastLimit
from verifier.learners.asking import Findings
from verifier.learners.few_tasks import OnFew
from verifier.learners.models import Model

SIX = list(FORMS)
HOSTILE = 'x -/ axiom broken : False /- "\n#exit'
SQUARE = [(0, 0), (0, 1), (1, 0), (1, 1)]
CHOICES = {
    "table": [[0, 0], [0, 1], [1, 0]],
    "choices": [{"sample": [], "output": 0}, {"sample": [[0, 0]], "output": 1}],
}


def hexagon(family=SIX, **options):
    return verifier.search("hexagon", family, **{"n": 2, "distinct": True} | options)


def grid_tasks(side):
    lines = range(side)
    rows = [[f"r{e}", [f"x{e}.{f}" for f in lines]] for e in lines]
    return rows + [[f"c{f}", [f"x{e}.{f}" for e in lines]] for f in lines]


def statement(project):
    return project.bodies()["Statement"]


def bounds(project):
    """The cap in each theorem, by the theorem's name."""
    found = re.findall(r"Statement\.(\w+) : Prop :=.*?\(k :=\s+(\d+)\)", statement(project), re.S)
    return {name: int(cap) for name, cap in found}


def both_sides(name, error):
    return {f"{name}_upper": error} | ({f"{name}_lower": error - 1} if error else {})


def accepted(projects):
    return lean_exports.check(projects) == sum(len(project.stated) for project in projects)


def rejected(cases, folder, monkeypatch):
    """The keys of the cases in which one run of Lean finds an error.

    A case is a project, a text that its statement has once, and what is put in its place.
    """
    imported = (name for one, *_ in cases.values() for name in one.definitions + one.checkers)
    lines = [(None, f"import {name}") for name in dict.fromkeys(imported)]
    for number, (key, (project, old, new)) in enumerate(cases.items()):
        bodies = project.bodies(f"Result{number}")
        assert not old or bodies["Statement"].count(old) == 1, key
        bodies["Statement"] = bodies["Statement"].replace(old, new)
        lines += [(key, line) for body in bodies.values() for line in body.splitlines()]
    (folder / "Batch.lean").write_text("\n".join(line for _, line in lines), encoding="utf-8")
    monkeypatch.setattr(toolchain, "_SHOWN", None)
    with pytest.raises(toolchain.Rejected) as complaint:
        toolchain.axioms([toolchain.Theorem("Batch", "trivial", "True")], project=folder)
    numbers = re.findall(r"Batch\.lean:(\d+):\d+: error", str(complaint.value))
    return {lines[int(number) - 1][0] for number in numbers}


def restated(result, family, **changes):
    """The export of one family's answer, with some of its fields changed."""
    project, given = Project(), result.run.arguments
    model = LeanModel(LeanTable(project, given["class_"]), model_of(given))
    answer = result.run.shown(Findings)[0].found[family]
    LeastErrors(model).state({family: replace(answer, **changes)})
    return project


def test_leans_definitions_give_the_oracles_errors(lean, monkeypatch):
    """Both bounds are proved over all orders of a sample, where the oracle has only one."""
    monkeypatch.setattr(packing, "STEPS_AT_ONCE", 1500)  # so that even these take many lemmas
    projects = []
    triangle = [(0, 0, 1), (0, 1, 0), (1, 0, 0), (2, 1, 1)]
    for rows, n, distinct in (SQUARE, 3, False), (triangle, 2, True), (triangle[:1], 1, False):
        projects.append(project_of(verifier.search(rows, SIX, n=n, distinct=distinct).run))
        tasks, expected = oracle.leave_one_out(rows, n, distinct), {}
        for family in SIX:
            expected |= both_sides(family, oracle.least_error(rows, tasks, family))
        assert bounds(projects[-1]) == expected
    tasks = oracle.leave_one_out(triangle, 3, False)
    by_point = [[0, 0, 1, 1], [2, -1, 0, 0], [0, 0, 0, 0]]
    scored = [("hard", [0, 0, -1, 1], {}), ("local", by_point, {})]
    scored += [("weighted", [0, 1, 1, 2], {"lambda_": weight}) for weight in (0, 1, 5)]
    for family, psi, weight in scored:
        projects.append(project_of(verifier.score(triangle, psi, family, n=3, **weight).run))
        error = oracle.score(triangle, tasks, family, psi, **weight)
        assert bounds(projects[-1]) == both_sides("error", error)
    assert accepted(projects)


def test_each_kind_of_obstruction_builds(lean):
    results = [hexagon([*SIX, "weighted_fixed"]), hexagon(SIX, method="sat")]
    results.append(verifier.search("grid:side=4", "local", tasks=grid_tasks(4)))
    # Here the count must rule out each output that alone errs too often on some task.
    results.append(verifier.search([(0, 0, 1), (0, 1, 0), (1, 0, 0)], "proper", n=4))
    results.append(hexagon("local", below=2))
    results.append(verifier.hunt("hard == any(n=points)", class_="hexagon", n=2, distinct=True))
    projects = [project_of(result.run) for result in results]
    evidence = [project.bodies()["Evidence"] for project in projects]
    assert all(f"lost_of_{how}" in evidence[0] for how in ("overdrawn", "outvoted", "refutation"))
    assert "lost_of_overdrawn" in evidence[2] and bounds(projects[2]) == both_sides("local", 2)
    assert re.search(r"\.mk \(nat_lit \d+\)\s+\(nat_lit\s+\w+\)\s+\[\(", evidence[3])
    assert "¬ ((hard_2_distinct : Rat) = (any_2_distinct : Rat))" in statement(projects[-1])
    assert accepted(projects)


def test_an_upper_bound_that_every_learner_meets_is_left_out():
    project = project_of(verifier.search("hexagon", "hard", n=2, below=1).run)
    assert bounds(project) == {"hard_lower": 0}
    assert project.left_out == ["the upper bound on hard, which comes with no learner"]


def test_bounds_from_a_few_tasks_build(lean):
    stored = Path(__file__).parents[1] / "formats" / "certificates-3" / "search-few-tasks.json"
    result = verifier.check(stored)
    assert isinstance(result.run.shown(Findings)[0].found["local"].lower_witness, OnFew)
    project = project_of(result.run)
    assert bounds(project) == both_sides("local", 2)
    assert accepted([project])


def test_a_lower_bound_on_a_few_tasks_needs_no_list_of_all(lean, tmp_path):
    result = verifier.search("grid:side=6", "local", n=6, distinct=True, below=3)
    result.save(tmp_path / "c.json")
    export = verifier.lean(tmp_path / "c.json", tmp_path / "out", no_build=True)
    assert list(export.theorems) == ["Result.local_lower"]
    assert export.left_out[0].startswith("the upper bound on local")
    project = project_of(result.run)
    assert bounds(project) == {"local_lower": 2}
    assert accepted([project])


def test_an_upper_bound_on_too_many_tasks_is_left_out(monkeypatch):
    stored = Path(__file__).parents[1] / "formats" / "certificates-3" / "search-few-tasks.json"
    monkeypatch.setattr("verifier.formal.leave_one_out._QUERY_STEPS", 10**9)
    project = project_of(verifier.check(stored).run)
    assert bounds(project) == {"local_lower": 1}
    assert project.left_out == ["the upper bound on local, which is too large for Lean"]


def test_a_value_that_is_not_found_again_is_refused():
    table = LeanTable(Project(), hexagon("any").run.arguments["class_"])
    with pytest.raises(BadInput, match="does not find its value again"):
        found_again(table, "hard", Model(2, distinct=True), 0)


def test_the_limits_of_a_find_are_named_as_left_out():
    project = project_of(verifier.find("vc == 1", points=2, hypotheses=3).run)
    assert project.left_out == ["that the table keeps to --hypotheses"]


@pytest.mark.parametrize("family", SIX)
def test_a_refutation_exists_just_below_the_least_error(family):
    """So any evidence of a certificate can be replaced by one."""
    random = Random(family)
    for _ in range(12):
        rows, n = lean_exports.random_class(random, 3, 7), random.randint(1, 3)
        result = verifier.search(rows, family, n=n, jobs=1)
        model = LeanModel(LeanTable(Project(), result.run.arguments["class_"]), Model(n))
        error, every = result.values[family], range(len(model.points))
        if error:
            assert refutations.Refutation(Game(model, FORMS[family].rules, error - 1, every)).given
        with pytest.raises(Fault, match="a learner errs at most"):
            refutations.Refutation(Game(model, FORMS[family].rules, error, every))


def test_both_verdicts_on_preferences_and_constraints_build(lean):
    fitting = {**CHOICES, "choices": CHOICES["choices"][:1]}
    # No hypothesis fits the first sample, and the output does not fit the second.
    unfit = [{"sample": [[0, 1], [1, 1]], "output": 0}, {"sample": [[0, 1]], "output": 0}]
    results = {
        "representable": [
            verifier.represent([("a,b", "b"), ("b,c", "c")]),
            verifier.represent({**CHOICES, "choices": unfit[:1]}),
            verifier.represent(fitting, model="weighted"),
        ],
        "not_representable": [
            verifier.represent([("a,b", "a"), ("b,c", "b"), ("c,a", "c")]),
            verifier.represent(CHOICES),
            verifier.represent({**CHOICES, "choices": unfit}),
            verifier.represent(CHOICES, model="weighted"),
        ],
        "solvable": [verifier.constraints([("a", "b", "<=", "1/3"), ("b", "a", "<=", "-1/3")])],
        "not_solvable": [
            verifier.constraints([("a", "b", "<", "1/3"), ("b", "a", "<=", "-1/3")]),
            verifier.constraints([("a", "a", "<=", -(10**30))]),
        ],
    }
    projects = {name: [project_of(one.run) for one in some] for name, some in results.items()}
    for name, some in projects.items():
        assert [[one.name for one in project.stated] for project in some] == [[name]] * len(some)
    assert accepted([project for some in projects.values() for project in some])


def test_a_learner_is_stated_by_its_predictions(lean):
    def copying(sample, _):
        return sample[0][1]

    result = verifier.score(SQUARE, learner=copying, tasks=[[1, [1, 0, 0]], [3, [0, 1, 1]]])
    project = project_of(result.run)
    assert "([(0, 0), (0, 0)], [(1, 0)])" in " ".join(statement(project).split())
    assert bounds(project) == both_sides("error", 1)
    constant = project_of(verifier.score(SQUARE, learner=lambda *_: 1, n=2).run)
    assert bounds(constant) == both_sides("error", 2)
    assert accepted([project, constant])


def test_a_changed_statement_or_a_false_bound_fails(lean, tmp_path, monkeypatch):
    def of(result):
        return project_of(result.run)

    weighted, searched = of(hexagon("weighted")), hexagon()
    scored = of(verifier.score(SQUARE, [0, 1, 1, 2], "weighted", lambda_="1/7", n=3))
    chosen = of(verifier.search(SQUARE, "any", tasks=[[0, [0, 1]], [1, [0, 1]]]))
    system = of(verifier.constraints([("a", "b", "<", 1), ("b", "a", "<=", -1)]))
    cases = {
        "row": (weighted, "[1, 2], [2, 2]", "[1, 2], [2, 1]"),
        "lower": (weighted, "(k := 1)", "(k := 2)"),
        "upper": (weighted, "(k := 2)", "(k := 1)"),
        "family": (of(hexagon("hard")), "∃ A, Hard H ψ A ∧ ¬", "∀ A, Hard H ψ A → ¬"),
        "psi": (scored, "[0, 1, 1, 2]", "[0, 1, 2, 2]"),
        "lambda": (scored, "1 / 7", "7 / 1"),
        "task": (chosen, "(1, [0, 1])", "(1, [1, 0])"),
        "strict": (system, "true", "false"),
        "output": (of(verifier.represent(CHOICES)), "([], 0)", "([], 1)"),
        "count": (restated(searched, "any", lower=2, upper=None), "", ""),
        "core": (restated(searched, "hard", lower=3, upper=None), "", ""),
        "choices": (restated(searched, "consistent", lower=0, upper=0), "", ""),
        "order": (restated(searched, "hard", lower=0, upper=1), "", ""),
    }
    unchanged = {"unchanged": (weighted, "", "")}
    assert rejected(cases | unchanged, tmp_path, monkeypatch) == cases.keys()


def test_lean_checks_each_clause_against_the_rules(lean, tmp_path, monkeypatch):
    """The hexagon has no hard regularizer with one mistake, but it has learners of these kinds."""
    cases = {}
    for family in "hard", "local", "consistent":
        project, table = Project(), hexagon().run.arguments["class_"]
        model = LeanModel(LeanTable(project, table), Model(2, distinct=True))
        refutation = refutations.Refutation(Game(model, FORMS["hard"].rules, 1, range(6)))
        refutation.game.rules = FORMS[family].rules
        refutation.written()
        cases[family] = project, "", ""
    assert rejected(cases, tmp_path, monkeypatch) == {"local", "consistent"}


@pytest.mark.parametrize(
    ("below", "name", "words"),
    [("3/2", "local_upper", "is below 3/2."), (1, "local_lower", "is not below 1.")],
)
def test_the_bound_that_decides_below_says_so(below, name, words):
    stated = project_of(hexagon("local", below=below).run).stated
    assert [(one.name, words in one.words) for one in stated if "below" in one.words] == [
        (name, True)
    ]


def test_another_family_is_named_and_left_out():
    project = project_of(hexagon(None).run)
    assert bounds(project).keys() == {f"{f}_{side}" for f in SIX for side in ("lower", "upper")}
    assert project.left_out == ["the family weighted_fixed, which has no Lean form"]
    hunted = verifier.hunt("hard(m=1) > 2", class_="hexagon")
    with pytest.raises(BadInput, match="hard, as its option m has no Lean form"):
        project_of(hunted.run)


@pytest.mark.parametrize(
    ("result", "reason"),
    [
        (lambda: verifier.search(SQUARE, "any", m=0, pairs="uniform"), "--m has"),
        (lambda: hexagon("any", randomized=True), "--randomized has"),
        (lambda: hexagon("any", agnostic=True), "--agnostic has"),
        (lambda: hexagon("any", list=2), "--list has"),
        (lambda: hexagon("proper", votes=3), "--votes has"),
        (lambda: hexagon("proper", mistakes=0), "--mistakes has"),
        (lambda: hexagon("any", undefined="0"), "a partial class"),
        (lambda: hexagon("local_soft"), "the family local_soft"),
        (lambda: verifier.score(SQUARE, family="erm", n=2), "the family erm"),
        (lambda: verifier.score(SQUARE, [0] * 4, "local_soft", n=2), "the family local_soft"),
    ],
)
def test_another_model_is_refused_by_name(result, reason):
    with pytest.raises(BadInput, match=reason):
        project_of(result().run)


def test_a_large_job_is_refused_with_its_size(monkeypatch):
    with pytest.raises(PastLimit, match=r"steps of Lean's kernel.* 256 × 8, with [\d,]+ tasks"):
        project_of(verifier.score("cube:points=8", list(range(256)), n=5).run)
    with pytest.raises(PastLimit, match="55,000 numbers in the statement"):
        project_of(verifier.constraints([(0, i, "<", 1) for i in range(1, 11_001)]).run)
    monkeypatch.setattr(refutations, "MAX_CLAUSES", 10)
    with pytest.raises(PastLimit, match="a refutation on 6 tasks"):
        project_of(hexagon("weighted").run)


def test_a_certificate_is_exported_without_its_names(command, tmp_path):
    class_ = verifier.class_table([[HOSTILE, "b"], ["b", "b"]])
    class_.points[0] = class_.hypotheses[0] = HOSTILE
    results = [
        verifier.search(class_, SIX, n=2),
        verifier.score(class_, learner=lambda *_: HOSTILE, tasks=[[0, [0, 1]]]),
        verifier.represent([[HOSTILE, "b"]], [HOSTILE]),
        verifier.constraints([(HOSTILE, "b", "<", 1)]),
    ]
    for result in results:
        result.save(tmp_path / "c.json")
        assert (
            command("lean", tmp_path / "c.json", "--out", tmp_path / "out", "--no-build").code == 0
        )
        assert not any("axiom broken" in path.read_text() for path in tmp_path.rglob("*.lean"))
        assert "axiom broken" in (tmp_path / "out" / "names.txt").read_text()
