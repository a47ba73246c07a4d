"""Many tiny classes at once. A value is right or open, whatever the effort and the batch."""

from itertools import product
from random import Random

import numpy as np
import pytest
from oracle import dimensions, quantities

from verifier.exhaustive import (
    orientations,
    small_classes,
    small_contours,
    small_graphs,
    small_learners,
)
from verifier.quantities.catalogue import QUANTITIES
from verifier.quantities.record import OPEN


def tables(count, hypotheses, points, labels):
    words = list(product(range(labels), repeat=points))
    return np.array([Random(seed).sample(words, hypotheses) for seed in range(count)])


def batch(name, some, endless=False):
    record = QUANTITIES[name]
    return list(record.methods.batch(some, endless, **record.completed({})))


@pytest.mark.parametrize("name", ["d_od", "d_sod", "fallback_core", "rtd", "star", "nctd"])
def test_a_value_does_not_depend_on_the_rest_of_the_batch(name, monkeypatch):
    monkeypatch.setattr(small_classes, "_CELLS", 1000)
    some = tables(40, 7, 3, 3)
    assert batch(name, some) == [batch(name, one[None])[0] for one in some]


@pytest.mark.parametrize("hypotheses", [2, 3, 4, 5])
def test_the_least_core(hypotheses):
    some = tables(30, hypotheses, 3, 2)
    expected = [dimensions.fallback_core(one.tolist()) for one in some]
    assert batch("fallback_core", some) == expected


def assert_right_or_open(found, expected):
    assert all(value in (right, OPEN) for value, right in zip(found, expected, strict=True))
    assert OPEN in list(found)


@pytest.mark.parametrize("kind", ["fallback_core", "d_sod"])
def test_contours_with_little_effort(kind):
    some = tables(20, 7, 3, 2)
    assert_right_or_open(small_contours.settled(some, kind, 1), batch(kind, some, endless=True))


@pytest.mark.parametrize("family", ["any", "proper", "hard"])
def test_learners_with_little_effort(family):
    some = tables(20, 5, 3, 2)
    found, expected = (small_learners.settled(some, 3, True, [family], e) for e in (1, 10**6))
    assert_right_or_open(found[family], expected[family])


def test_nctd_with_few_sets(monkeypatch):
    monkeypatch.setattr(small_graphs, "MAX_SETS", 4)
    some = tables(10, 16, 4, 2)[:1], tables(5, 4, 4, 2)
    assert batch("nctd", some[0]) == [OPEN]  # a cube needs pairs of points, and there are six
    assert batch("nctd", some[1]) == [quantities.nctd(list(map(tuple, t))) for t in some[1]]


@pytest.mark.parametrize(
    ("name", "most"), [("star", 63), ("d_od", 62), ("nctd", 128), ("density", 128)]
)
def test_the_most_hypotheses(name, most):
    line = np.arange(most + 1)[None, :, None]
    assert batch(name, line[:, :most]) != [OPEN] == batch(name, line)


@pytest.mark.parametrize(("name", "most"), [("star", 10), ("d_od", 8), ("nctd", 62)])
def test_the_most_points(name, most):
    pair = np.arange(2)[None, :, None].repeat(most + 1, axis=2)
    assert batch(name, pair[:, :, :most]) != [OPEN] == batch(name, pair)


def test_an_endless_search_takes_more_points():
    pair = np.arange(2)[None, :, None]
    assert batch("d_od", pair.repeat(9, axis=2), endless=True) == batch("d_od", pair)


def test_weights_that_could_overflow_are_refused():
    edges, counted = [(0, 1), (1, 2), (2, 0)], np.array([[0, 1]])
    assert orientations.excess(edges, [orientations.MAX_WEIGHT], counted) == 0
    with pytest.raises(AssertionError):
        orientations.excess(edges, [orientations.MAX_WEIGHT + 1, 1], counted)
