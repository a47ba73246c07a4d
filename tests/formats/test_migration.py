"""What a forger could try on the reading of format 1."""

import json

import pytest
from conftest import ROOT

from verifier import Invalid, checker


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
    with pytest.raises(Invalid, match="not used"):
        checker.check_fields(stored)


def test_format_1_has_no_count_of_recomputations():
    with pytest.raises(Invalid, match="exactly the fields"):
        checker.check_fields(released("search") | {"recomputed": {}})
