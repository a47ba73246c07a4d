"""Evidence that would be right in the paper's model, or for another family, and is wrong here."""

import json
import random
from dataclasses import replace

import numpy as np
import pytest
from agreement.models import question as random_question
from oracle import models as oracle

import verifier
from verifier import BadInput, Invalid
from verifier.classes.constructions import build
from verifier.classes.table import Table
from verifier.learners.distributions import AllDistributions
from verifier.learners.families import ERM, FAMILIES
from verifier.learners.models import Model
from verifier.learners.questions import on_tasks
from verifier.learners.symmetric import symmetry

DIAGONAL = [(0, 0), (1, 1)]
THREE = [(0,), (1,), (2,)]


def asked(rows, family, **options):
    model, table = Model(**options), rows if isinstance(rows, Table) else Table.of(rows)
    return on_tasks(table, model, [model.learners(FAMILIES[family])])[family]


def weights(bound, tasks, rule="weights"):
    return {"by": rule, "bound": bound, "tasks": list(tasks), "weights": [1] * len(tasks)}


def test_what_a_task_forgives_counts_in_weights_vetoes_and_priors():
    question = asked(DIAGONAL, "consistent", n=2, distinct=True, agnostic=True)
    assert question.tasks.forgiven.tolist() == [0, 1, 1, 0]
    assert question.check(weights(1, [1])).lower == 1  # it errs twice, and one is forgiven
    for forged in weights(2, [1]), weights(2, range(4)):
        with pytest.raises(Invalid, match="do not prove"):
            question.check(forged)
    repeats = asked([(0,), (1,)], "any", n=4, agnostic=True, randomized=True)
    assert repeats.check({"by": "prior", "tasks": [2], "weights": [3]}).lower == -2


def test_a_core_is_no_bound_where_mistakes_are_forgiven():
    question = asked(DIAGONAL, "hard", n=2, distinct=True, agnostic=True)
    assert question.check({"by": "regularizer", "psi": [[0, 1]]}).upper == 1
    with pytest.raises(Invalid, match="a hypothesis fits"):  # the square of tasks would give 2
        question.check({"by": "core", "tasks": [0, 1, 2, 3]})


def test_an_agnostic_consistent_learner_must_minimise_the_loss():
    question = asked([(0, 0, 0), (1, 1, 0)], "consistent", n=3, distinct=True, agnostic=True)
    best = question.tasks.mistakes.argmin(axis=1)
    assert question.check({"by": "choices", "choices": best}).upper is not None
    with pytest.raises(Invalid, match="too many training mistakes"):
        question.check({"by": "choices", "choices": 1 - best})


def test_a_symmetry_must_keep_what_is_forgiven():
    question = asked([(0,), (1,)], "hard", n=1, agnostic=True)
    swap = {"hypotheses": [1, 0], "points": [0], "samples": [0], "tasks": [1, 0]}
    symmetry(question.tasks, question.family, swap)
    with pytest.raises(Invalid, match="what is forgiven"):
        symmetry(replace(question.tasks, forgiven=np.array([0, 1])), question.family, swap)


def test_a_list_has_no_more_labels_than_it_may_and_no_fewer_in_a_bound():
    question = asked(THREE, "any", n=1, list=2)
    assert question.check({"by": "choices", "choices": [[0, 1]]}).upper == 1
    assert question.check(weights(1, range(3))).lower == 1
    with pytest.raises(Invalid, match="shape"):
        question.check({"by": "choices", "choices": [[0, 1, 2]]})
    with pytest.raises(Invalid, match="do not prove"):
        question.check(weights(1, range(2)))


def test_a_tied_vote_is_a_mistake_and_each_voter_must_be_consistent():
    alone = asked(THREE, "proper", n=1, votes=2, chosen=((0, (0,)),))
    errors = [alone.check({"by": "choices", "choices": [[0, h]]}).upper for h in range(2)]
    assert errors == [0, 1]
    question = asked(DIAGONAL, "consistent", n=2, distinct=True, votes=3)
    panels = question.tasks.mistakes.argmin(axis=1)[:, None].repeat(3, axis=1)
    assert question.check({"by": "choices", "choices": panels}).upper == 0
    panels[0, 2] ^= 1
    with pytest.raises(Invalid, match="too many training mistakes"):
        question.check({"by": "choices", "choices": panels})


def test_a_bound_for_one_hypothesis_is_none_for_a_vote():
    rows, tasks = [(1, 0, 0), (0, 1, 0), (0, 0, 1)], ((1, (0,)), (2, (1,)), (0, (2,)))
    assert asked(rows, "proper", n=1, chosen=tasks).check(weights(1, range(3))).lower == 1
    with pytest.raises(Invalid, match="do not prove"):
        asked(rows, "proper", n=1, chosen=tasks, votes=3).check(weights(1, range(3)))


def test_an_undefined_cell_is_wrong_even_where_its_mark_is_also_a_label():
    table = replace(Table.of([(0, 0), (0, 1)]), gaps=np.array([[True, False], [False, False]]))
    question = asked(table, "proper", n=1, chosen=((1, (0,)),))
    assert [question.check({"by": "choices", "choices": [h]}).upper for h in range(2)] == [1, 0]


def test_a_count_merges_only_samples_that_the_family_cannot_tell_apart():
    grid = build("grid:side=4")
    cells = np.arange(16).reshape(4, 4)
    lines = [("r", cells), ("c", cells.T)]
    tasks = tuple(
        (grid.hypotheses.index(f"{letter}{i}"), tuple(points[i].tolist()))
        for letter, points in lines
        for i in range(4)
    )
    count = weights(2, range(8), "count")
    assert asked(grid, "local", n=4, chosen=tasks).check(count).lower == 2
    core = {"by": "merged-core", "tasks": list(range(8))}
    for family, bound in ("hard", 4), ("weighted_fixed", 0):
        assert asked(grid, family, n=4, chosen=tasks).check(core).lower == bound
    forgeries = [
        ("local", core),
        ("local", count | {"bound": 3}),
        ("local", count | {"by": "weights"}),
    ]
    others = "any", "proper", "consistent", "weighted", "local_soft"
    for family, forged in forgeries + [(family, count) for family in others]:
        with pytest.raises(Invalid):
            asked(grid, family, n=4, chosen=tasks).check(forged)


def test_erm_has_only_the_constant_regularizer():
    with pytest.raises(Invalid, match="not constant"):
        asked(DIAGONAL, "erm", n=1).check({"by": "regularizer", "psi": [[0, 1]]})
    with pytest.raises(Invalid, match="not constant"):
        everywhere = AllDistributions(Table.of(DIAGONAL), Model(m=1, pairs="all"), ERM)
        everywhere.learner([{"share": 1, "psi": [[0, 1]]}])


@pytest.mark.parametrize("main", ["tasks", "undefined", "agnostic", "list", "votes", "erm"])
def test_no_weights_count_or_core_proves_more_than_the_oracle_finds(main):
    rng, accepted = random.Random(main), 0
    for _ in range(40):
        rows, tasks, (family, _), given = random_question(rng, main)
        if given.pop("randomized") or "m" in given or given.pop("mistakes", None) is not None:
            continue
        least = oracle.least(rows, tasks, family, given.get("list") or given.get("votes") or 1)
        run = verifier.search(
            [["*" if y is None else y for y in r] for r in rows], family, **given
        ).run
        options = {name: run.arguments[name] for name in given if name != "tasks"}
        model = Model.of(run.arguments["tasks"], **{"n": None} | options)
        question = on_tasks(run.arguments["class_"], model, [model.learners(FAMILIES[family])])[
            family
        ]
        count = len(question.tasks.targets)
        for _ in range(20):
            some = rng.sample(range(count), rng.randint(1, count))
            forged = weights(rng.randint(1, least + 1), some, rng.choice(["weights", "count"]))
            forged["weights"] = rng.choices([0, 1, 1, 2], k=len(some))
            core = rng.choice(["core", "merged-core"])
            try:
                proved = question.check(rng.choice([forged, {"by": core, "tasks": some}]))
            except Invalid:
                continue
            accepted += proved.lower > 0
            assert proved.lower <= least
    assert accepted


@pytest.mark.parametrize(
    ("options", "dropped"),
    [({"list": 3}, "list"), ({"agnostic": True}, "agnostic"), ({"tasks": [(0, [0, 1])]}, "tasks")],
)
def test_a_certificate_is_invalid_without_the_option_of_its_model(options, dropped, tmp_path):
    rows, path = ["00", "11", "22"] if dropped == "agnostic" else ["00", "01", "02"], tmp_path / "c"
    verifier.search(rows, "any", n=2, distinct=True, cert=path, **options)
    stored = json.loads(path.read_text())
    (stored["inputs"] if dropped == "tasks" else stored["params"]).pop(dropped)
    path.write_text(json.dumps(stored))
    with pytest.raises((Invalid, BadInput)):
        verifier.check(path)
