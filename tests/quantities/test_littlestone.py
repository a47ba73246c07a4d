from random import Random

import numpy as np
import pytest
from oracle.dimensions import random_class
from oracle.littlestone import littlestone

import verifier
from verifier import Invalid, provers
from verifier.classes.constructions import build
from verifier.quantities.littlestone import Littlestone, batch

SQUARE = Littlestone(np.array([(0, 0), (0, 1), (1, 0), (1, 1)]))
CUBE = Littlestone(build("cube:points=3").codes)


@pytest.mark.parametrize(
    ("class_", "depth"),
    [("thresholds:points=7", 3), ("singletons:points=9", 1), ("warmuth", 3), ([[0, 1]], 0)],
)
def test_known_values(class_, depth, certified):
    assert certified(verifier.dim(class_, "littlestone")).values == {"littlestone": depth}


@pytest.mark.parametrize("seed", range(8))
def test_many_labels_agree_with_the_definition(seed):
    rows = random_class(Random(seed), 6 + seed, 2, 3 + seed % 3)
    assert verifier.dim(rows, "littlestone").values == {"littlestone": littlestone(rows)}
    assert batch(np.array([rows]), True).tolist() == [littlestone(rows)]


def test_a_part_has_one_label_and_not_all_the_others():
    line = [(0,), (1,), (2,), (3,)]
    assert Littlestone(np.array(line)).part(np.arange(4), 0, 2).tolist() == [2]
    assert batch(np.array([line]), True).tolist() == [1]


def test_each_path_of_the_tree_shown_is_consistent_with_its_hypothesis():
    rows = {"a": "xp", "b": "xq", "c": "yp", "d": "yr"}
    given = {"table": [*map(list, rows.values())], "hypotheses": [*rows], "points": ["s", "t"]}
    paths = verifier.dim(given, "littlestone").witness["littlestone"]
    assert sorted(path["hypothesis"] for path in paths) == [*rows]
    for path in paths:
        assert (path["points"], path["labels"]) == (["s", "t"], [*rows[path["hypothesis"]]])


def test_a_census_and_a_hunt(certified):
    quick = certified(verifier.census(3, 2, compute="littlestone,vc", jobs=1))
    assert quick.values == verifier.census(3, 2, compute="littlestone,vc", proofs=True).values
    found = verifier.hunt("littlestone == ds", points=3, hypotheses=4, labels=2, jobs=1).values
    assert (found["littlestone"], found["ds"]) == (littlestone(found["table"]), 1) == (2, 1)


@pytest.mark.parametrize(
    ("question", "evidence"),
    [
        (SQUARE, {"by": "tree", "points": [], "rows": []}),
        (SQUARE, {"by": "tree", "points": [0, 1], "rows": [0, 1, 2]}),
        (SQUARE, {"by": "tree", "points": [0, 1], "rows": [0, 1, 2, 3]}),
        (SQUARE, {"by": "tree", "points": [0, 1, 0], "rows": [0, 1, 2, 3]}),
        (SQUARE, {"by": "tree", "points": [0, 1, 1], "rows": [0, 3, 2, 1]}),
        (SQUARE, {"by": "tree", "points": [0, 1, -1], "rows": [0, 1, 2, 3]}),
        (SQUARE, {"by": "samples", "depth": 2, "samples": []}),
        (SQUARE, {"by": "samples", "depth": 2, "samples": [[]]}),
        (SQUARE, {"by": "samples", "depth": 1, "samples": [[]]}),
        (SQUARE, {"by": "samples", "depth": 2, "samples": [[], [[0, 0]], [[1, 0]]]}),
        (CUBE, {"by": "samples", "depth": 3, "samples": [[], [[0, 0]], [[1, 0]], [[2, 0]]]}),
        (CUBE, {"by": "samples", "depth": 3, "samples": [[], [[0, 2]], [[1, 2]], [[2, 2]]]}),
    ],
)
def test_forged_evidence_is_rejected(question, evidence):
    with pytest.raises(Invalid):
        question.check(evidence)


def test_every_sample_of_an_upper_bound_is_needed_and_it_fits_only_its_class():
    question = Littlestone(build("ball:points=7,radius=2").codes)
    *_, evidence = provers.attempts(question, provers.Job())
    samples = evidence["samples"]
    assert (question.check(evidence).upper, len(samples)) == (2, 8)
    for at in range(len(samples)):
        with pytest.raises(Invalid):
            question.check(evidence | {"samples": samples[:at] + samples[at + 1 :]})
    with pytest.raises(Invalid):
        Littlestone(build("ball:points=7,radius=3").codes).check(evidence)
