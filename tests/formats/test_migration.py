"""What a forger could try on the reading of format 1."""

import json

import pytest
from conftest import ROOT

from verifier import Invalid, checker, registry
from verifier.kernel.claim import claim
from verifier.kernel.errors import require
from verifier.kernel.question import Question, at_least, at_most


def released(name):
    return json.loads((ROOT / f"tests/formats/certificates-1/{name}.json").read_text())


def test_a_sweep_with_a_shard_too_many():
    stored = released("census-proofs")
    shards = stored["evidence"]["classes"]
    shards.append(shards[-1])
    with pytest.raises(Invalid, match="too many shards"):
        checker.check_fields(stored)


def test_an_empty_entry():
    stored = released("search")
    stored["evidence"]["more"] = []
    with pytest.raises(Invalid, match="is empty"):
        checker.check_fields(stored)


def test_a_piece_that_no_question_asks_for():
    stored = released("search")
    stored["evidence"]["more"] = [{"by": "nothing"}]
    assert "'more' was not needed" in checker.check_fields(stored).notes[-1]


def test_format_1_has_no_count_of_recomputations():
    with pytest.raises(Invalid, match="exactly the fields"):
        checker.check_fields(released("search") | {"recomputed": {}})


class Below(Question):
    """Each piece bounds only the question that it names."""

    name = "below"

    def __init__(self, number):
        self.number = number

    def by_naming(self, number, bound):
        require(number == self.number, "it names another question")
        return at_most(bound)


def never():
    raise AssertionError("this recomputation was cut off, and would take years")


@claim("old")
def old(run):
    run.report(first=run.ask(Below(1), at_least(0)), second=run.ask(Below(2), at_least(0)))
    run.report(third=run.ask(Below(2), at_least(0)))
    run.compute("long", never)


@pytest.fixture
def cut_off(monkeypatch):
    """Format 1 of `old`, whose second piece adds nothing and whose third serves twice."""
    monkeypatch.setattr(registry, "get", lambda *_: old)
    pieces = [{"by": "naming", "number": n, "bound": b} for n, b in [(1, 0), (1, 7), (2, 0)]]
    stated = {"verdict": "undecided", "values": {"first": 0, "second": 0, "third": 0}}
    given = {"format": 1, "claim": "old", "params": {}, "inputs": {}}
    return given | stated | {"evidence": {"below": pieces}}


def test_each_piece_is_tried_on_each_question_and_the_check_stops_with_the_run(cut_off):
    assert checker.check_fields(cut_off).values == cut_off["values"]


def test_a_piece_that_proves_nothing_gives_its_reason():
    stored = released("search")
    next(entry for entry in stored["evidence"].values() if isinstance(entry, list))[0]["by"] = "x"
    with pytest.raises(Invalid, match="the rule 'x' is unknown"):
        checker.check_fields(stored)
