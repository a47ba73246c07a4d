"""The rules `splits` and `widening` of nctd, against the definition."""

from itertools import product
from random import Random

import baseline_quantities
import numpy as np
import pytest
from benchmarks.quantities import shaped
from oracle import quantities as oracle
from oracle.dimensions import random_class

import verifier
from verifier import Invalid
from verifier.classes.table import Table
from verifier.provers.quantities.single_points import SinglePoints
from verifier.quantities.no_clash import NoClashTeaching


def small_classes():
    for seed in range(40):
        yield random_class(Random(seed), 4 + seed % 5, 3 + seed % 2, 2 + (seed % 5 == 0))


def split(rows):
    question = NoClashTeaching(Table.of(rows).codes)
    (evidence,) = SinglePoints(question).go_on(10**9)
    return question, evidence


def test_splitting_changes_sides_at_the_value(both_ways):
    truths = []
    for rows in small_classes():
        question, evidence = split(rows)
        truths.append(oracle.nctd(rows) <= 1)
        assert question.check(evidence).at_most(1) == truths[-1]
    assert len(set(truths)) == 2


def test_no_splits_refute_a_class_that_single_points_teach(both_ways):
    random = np.random.default_rng(0)
    for rows in (rows for rows in small_classes() if oracle.nctd(rows) <= 1):
        question = NoClashTeaching(Table.of(rows).codes)
        for splits in [[0] * 50, *random.integers(len(rows), size=(5, 200))]:
            with pytest.raises(Invalid, match="left open"):
                question.by_splits(splits)


def test_splits_that_stop_short_prove_nothing(both_ways):
    question, evidence = split(shaped("wide", 17, 13, 0))
    splits = evidence["hypotheses"]
    assert len(splits) > 5
    assert question.by_splits(splits).lower == 2
    with pytest.raises(Invalid, match="left open"):
        question.by_splits(splits[:-1])


@pytest.mark.parametrize("seed", range(6))
def test_splitting_agrees_with_sat_on_points_past_the_first_word(seed):
    rows = shaped("wide", 15, 14, seed)
    question, evidence = split([(0,) * 55 + row for row in rows])
    assert question.check(evidence).at_most(1) == (baseline_quantities.nctd(rows) <= 1)


def test_a_dense_class_is_settled_by_splits(certified):
    result = certified(verifier.dim(shaped("wide", 24, 24, 0), "nctd"))
    assert result.values == {"nctd": 2}


def test_widening_never_passes_the_value():
    box = list(product(range(4), range(2)))
    for rows in [*small_classes(), *(box[:count] for count in range(2, 9))]:
        question, value = NoClashTeaching(Table.of(rows).codes), oracle.nctd(rows)
        for width in range(len(rows[0]) + 1):
            for size in range(width + 1):
                if question.lacks_samples(size, width):
                    assert question.by_widening(size, width).lower == size + 1 <= value


def test_widening_gives_the_value_of_a_cube_where_counting_does_not():
    for points in range(2, 8):  # its nctd is half its points, rounded up
        question = NoClashTeaching(np.array(list(product((0, 1), repeat=points))))
        half = -(-points // 2)
        assert not any(question.lacks_samples(half, w) for w in range(half, points + 1))
    assert not question.lacks_samples(3, 3)
    assert question.by_widening(3, 5).lower == half


@pytest.mark.parametrize(
    "evidence",
    [
        {"by": "scores"},
        {"by": "splits", "hypotheses": [0] * 3},
        {"by": "widening", "size": 0, "width": 1},
    ],
)
def test_one_hypothesis_has_just_enough_examples(evidence):
    with pytest.raises(Invalid, match=r"enough|left open"):
        NoClashTeaching(np.zeros((1, 2), np.int64)).check(evidence)
