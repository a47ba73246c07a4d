"""A released encoding keeps its clauses and their order, since stored proofs cite them by number.

The hashes in encodings-1.json come from release 0.1.0, and those in encodings-2.json from 0.2.0.
A better encoding is a new rule.
"""

import json

import pytest
import released_encodings
from stored_files import HERE, LARGE, SMALL, name, watched

PINNED = json.loads((HERE / "encodings-1.json").read_text())


@pytest.mark.parametrize("file", PINNED["certificates"])
def test_a_stored_proof_meets_the_encoding_that_it_was_made_for(file):
    assert watched(HERE / file).encodings == PINNED["certificates"][file]


def test_the_samples_of_format_2_meet_the_encodings_that_they_were_made_for():
    paths = [path for path in SMALL + LARGE if path.parent.name.startswith("certificates-2")]
    found = {name(path): watched(path).encodings for path in paths if watched(path).encodings}
    assert found == json.loads((HERE / "encodings-2.json").read_text())


@pytest.mark.parametrize("probe", PINNED["search"])
def test_search_encodes_each_family_as_it_was_released(probe, tmp_path):
    model, found = PINNED["search"][probe], {}
    for case in model["hashes"]:
        family, rule, bound = case.split()
        found[case] = released_encodings.of_probe(model, family, rule, int(bound), tmp_path)
    assert found == model["hashes"]
