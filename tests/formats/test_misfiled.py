"""Evidence that was made for one model or family proves nothing false of another."""

from contextlib import suppress

import pytest

import verifier
from verifier import Invalid
from verifier.learners.asking import Findings

EVERY = "any,local,proper,consistent,weighted,weighted_fixed,hard,erm"
MODELS = [
    {"family": EVERY},
    {"family": EVERY, "agnostic": True},
    {"family": EVERY, "undefined": "2"},
    {"family": EVERY, "tasks": [{"target": h, "points": [0, 1]} for h in range(3)]},
    {"family": "any,hard", "randomized": True},
    {"family": "any,hard", "randomized": True, "agnostic": True},
    {"list": 2},
    {"list": 2, "agnostic": True},
    {"votes": 2},
    {"votes": 3},
]


@pytest.mark.parametrize("rows", [["00", "01", "11", "12", "22", "20"], ["110", "212", "021"]])
def test_each_piece_is_rejected_or_right(rows):
    runs = [verifier.search(rows, n=2, distinct=True, jobs=1, **model).run for model in MODELS]
    pieces = [entry.evidence for run in runs for entry in run.evidence]
    accepted = 0
    for run in runs:
        (findings,) = run.shown(Findings)
        for name, question in findings.questions.items():
            assert findings.found[name].exact
            for piece in pieces:
                with suppress(Invalid):
                    proved = question.check(piece)
                    assert findings.found[name].within(proved), (name, run.arguments, piece)
                    accepted += 1
    assert accepted > len(pieces)
