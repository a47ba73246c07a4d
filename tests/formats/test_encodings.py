"""A released encoding keeps its clauses and their order, since stored proofs cite them by number.

The hashes in encodings-1.json come from release 0.1.0. A better encoding is a new rule.
"""

import json
from pathlib import Path

import pytest
import released_encodings

HERE = Path(__file__).parent
PINNED = json.loads((HERE / "encodings-1.json").read_text())


@pytest.mark.parametrize("name", PINNED["certificates"])
def test_a_stored_proof_meets_the_encoding_that_it_was_made_for(name):
    assert released_encodings.of_certificate(HERE / name) == PINNED["certificates"][name]


@pytest.mark.parametrize("name", PINNED["search"])
def test_search_encodes_each_family_as_it_was_released(name, tmp_path):
    model, found = PINNED["search"][name], {}
    for case in model["hashes"]:
        family, rule, bound = case.split()
        found[case] = released_encodings.of_probe(model, family, rule, int(bound), tmp_path)
    assert found == model["hashes"]
