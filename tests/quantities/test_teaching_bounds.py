"""On a class with many points, td has bounds from both sides before any search."""

from itertools import islice

import numpy as np
import pytest
from oracle import quantities as oracle

import verifier
from verifier import Invalid
from verifier.provers import Job
from verifier.provers.quantities import teaching
from verifier.quantities.teaching import WorstTeaching


def test_a_sparse_class_has_close_bounds_with_no_search(monkeypatch):
    monkeypatch.setattr(WorstTeaching, "teachable", lambda *_: pytest.fail("it searched"))
    rows = np.unique(np.random.default_rng(1).random((300, 300)) < 2 / 300, axis=0)
    question = WorstTeaching(rows.astype(np.int64))
    upper, lower = map(question.check, islice(teaching.worst(question, Job()), 2))
    assert 100 < lower.lower <= upper.upper < 1.2 * lower.lower


@pytest.mark.parametrize("seed", range(30))
@pytest.mark.parametrize("searched", [0, 12])
def test_the_quick_bounds_lead_to_the_value(seed, searched, certified, monkeypatch):
    monkeypatch.setattr(teaching, "_SEARCHED", searched)
    random = np.random.default_rng(seed)
    cells = random.integers(1, 3, (14, 12)) * (random.random((14, 12)) < 0.1 + seed / 100)
    rows = np.unique(cells, axis=0).tolist()
    result = verifier.dim(rows, "td")
    assert result.values["td"] == oracle.td(rows)
    certified(result)


def test_a_sparse_class_is_settled_by_its_program(monkeypatch):
    monkeypatch.setattr(WorstTeaching, "teachable", lambda *_: pytest.fail("it searched"))
    cycles = np.kron(np.eye(4), np.eye(7) + np.roll(np.eye(7), 1, axis=1))  # each needs 4 points
    question = WorstTeaching(np.vstack([np.zeros(28), cycles]).astype(np.int64))
    *_, evidence, last = teaching.worst(question, Job())
    assert evidence["by"] == "branch-tree"
    assert question.check(evidence).lower == question.check(last).upper == 16
    for forged in ({"bound": 17}, {"target": 1}, {"target": 29}, {"tree": []}):
        with pytest.raises(Invalid):
            question.check(evidence | forged)
