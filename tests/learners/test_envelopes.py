"""Proper envelopes: a class that needs a larger one, and forgeries of each rule."""

from fractions import Fraction

import pytest
from oracle import learners as oracle

import verifier
from verifier import BadInput, Invalid
from verifier.classes.table import Table
from verifier.learners.envelopes import LeastEnvelope
from verifier.learners.tasks import leave_one_out
from verifier.provers.learners import nested

FIVE = [(0, 0, 0), (0, 1, 2), (1, 1, 1), (1, 2, 0), (2, 2, 2)]
MODEL = {"n": 2, "distinct": True}


def question(error=1, rows=FIVE):
    return LeastEnvelope(leave_one_out(Table.of(rows), **MODEL), error)


def test_every_best_envelope_of_five_hypotheses_has_a_larger_dimension(certified):
    result = certified(verifier.envelope(FIVE, **MODEL))
    table = list(map(tuple, result.values["table"]))
    assert (result.verdict, result.values["ds"], result.values["error"]) == ("solved", 2, 1)
    assert table[:5] == [tuple(map(str, row)) for row in FIVE]
    assert (oracle.ds(FIVE), oracle.ds(table)) == (1, 2)


def test_a_larger_error_needs_no_new_member(certified):
    values = certified(verifier.envelope(FIVE, error=2, **MODEL)).values
    assert (values["ds"], len(values["table"])) == (1, 5)


def test_an_error_that_no_learner_has_is_refuted(certified):
    result = certified(verifier.envelope(FIVE, error=Fraction(1, 2), **MODEL))
    assert result.verdict == "refuted" and "table" not in result.values
    assert result.values["ds"] is None


def test_with_no_envelope_none_is_below(certified):
    result = certified(verifier.envelope(FIVE, error=0, below=9, **MODEL))
    assert [one.truth for one in result.run.statements] == [False, False]


@pytest.mark.parametrize(("below", "verdict"), list(enumerate(["refuted"] * 3 + ["holds"])))
def test_below(below, verdict, certified):
    assert certified(verifier.envelope(FIVE, below=below, **MODEL)).verdict == verdict


def test_an_own_label_is_none_of_the_users():
    rows = [[("?1", "?2", "??")[y] for y in row] for row in FIVE]
    table = verifier.envelope(rows, **MODEL).values["table"]
    assert all(y in ("?1", "?2", "??") or y.startswith("???") for row in table for y in row)
    assert oracle.ds(list(map(tuple, table))) == 2


def test_what_has_no_envelope_to_find_is_refused():
    with pytest.raises(BadInput, match="finitely many tasks"):
        verifier.envelope(FIVE, m=2, pairs="all")
    with pytest.raises(BadInput, match="the limit is 200,000"):
        verifier.envelope(FIVE, m=9, pairs="uniform")


def test_forgeries_are_rejected():
    found = nested.ask(question(), None)
    lower, upper = found.lower, found.upper
    cubes, (points, words) = lower["pseudocubes"], lower["pseudocubes"][0]
    for evidence in (
        upper | {"members": []},
        upper | {"members": [*upper["members"].tolist(), FIVE[0]]},
        upper | {"members": upper["members"] + 9},
        upper | {"choices": []},
        upper | {"choices": upper["choices"] * 0},
        lower | {"pseudocubes": []},
        lower | {"pseudocubes": cubes[1:]},
        lower | {"pseudocubes": [*cubes, [points, []]]},
        lower | {"pseudocubes": [*cubes, [points, words[1:]]]},
        lower | {"pseudocubes": [*cubes, [[0, 0], words]]},
        lower | {"size": 3},
        lower | {"proof": b""},
        {"by": "words", "points": [0, 1], "rows": [0, 1, 2, 3]},
        {"by": "words", "points": [], "rows": []},
    ):
        with pytest.raises(Invalid):
            question().check(evidence)
    with pytest.raises(Invalid):
        question(error=2).check(lower)
    with pytest.raises(Invalid):
        question(error=0).check(upper)
