"""On a class with many points, td has bounds from both sides before any search."""

from itertools import islice

import numpy as np
import pytest
from oracle import quantities as oracle

import verifier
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
def test_the_quick_bounds_lead_to_the_value(seed, certified):
    random = np.random.default_rng(seed)
    cells = random.integers(1, 3, (14, 12)) * (random.random((14, 12)) < 0.1 + seed / 100)
    rows = np.unique(cells, axis=0).tolist()
    result = verifier.dim(rows, "td")
    assert result.values["td"] == oracle.td(rows)
    certified(result)
