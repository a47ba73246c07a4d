"""A vote has the lower bound of `any` before its own search begins."""

from collections import Counter
from itertools import product

import numpy as np
import pytest

import verifier
from verifier.learners import panels
from verifier.learners.asking import Findings
from verifier.learners.families import NOTHING, PROPER
from verifier.learners.game import Game
from verifier.learners.models import Model


def test_a_vote_is_refuted_by_the_bound_on_any(certified):
    least = verifier.search("hexagon", "any", n=2, distinct=True).values["any"]
    result = verifier.search("hexagon", "proper", n=2, distinct=True, votes=3, below=least)
    assert result.verdict == "refuted"
    [findings] = result.run.shown(Findings)
    assert [(aid.family.name, answer.lower) for aid, answer in findings.aids] == [("any", least)]
    certified(result)


def test_the_panels_are_listed_once(monkeypatch):
    calls, listed = [], panels._panels
    monkeypatch.setattr(panels, "_panels", lambda *given: calls.append(1) or listed(*given))
    table = verifier.dim("hexagon", "ds").run.arguments["class_"]
    tasks = Model(2, distinct=True).tasks(table, "multiset")
    first, count = Game(tasks, PROPER.with_members(3)), len(calls)
    again = Game(tasks, PROPER.with_members(3))
    assert len(calls) == count > 0
    assert np.array_equal(first.hypothesis, again.hypothesis)
    assert Game(tasks, PROPER.with_members(2)).hypothesis.shape[1] == 2


@pytest.mark.parametrize("members", range(1, 6))
def test_a_vote_goes_to_the_one_commonest_label(members):
    def winner(ballots):
        (first, most), *rest = Counter(ballots).most_common()
        return NOTHING if rest and rest[0][1] == most else first

    every = list(product(range(3), repeat=members))
    assert PROPER.predictions(np.array(every)).tolist() == [[winner(one)] for one in every]
    assert PROPER.predictions(np.array(every[-1])).tolist() == [2]
