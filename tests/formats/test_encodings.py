"""A released encoding keeps its clauses and their order, since stored proofs cite them by number.

The hashes in encodings-1.json come from release 0.1.0, those in encodings-2.json from 0.2.0, and
those in encodings-3.json from 0.3.0. A better encoding is a new rule.
"""

import json

import pytest
import released_encodings
from stored_files import HERE, LARGE, SMALL, name, watched

PINNED = json.loads((HERE / "encodings-1.json").read_text())
PINNED_3 = json.loads((HERE / "encodings-3.json").read_text())
MODELS = PINNED["search"] | PINNED_3["search"]


@pytest.mark.parametrize("file", PINNED["certificates"])
def test_a_stored_proof_meets_the_encoding_that_it_was_made_for(file):
    assert watched(HERE / file).encodings == PINNED["certificates"][file]


@pytest.mark.parametrize(
    ("folder", "pinned"),
    [
        ("certificates-2", json.loads((HERE / "encodings-2.json").read_text())),
        ("certificates-3", PINNED_3["certificates"]),
    ],
    ids=["2", "3"],
)
def test_later_samples_meet_the_encodings_that_they_were_made_for(folder, pinned):
    paths = [path for path in SMALL + LARGE if path.parent.name.startswith(folder)]
    found = {name(path): watched(path).encodings for path in paths if watched(path).encodings}
    assert found == pinned


@pytest.mark.parametrize("probe", MODELS)
def test_search_encodes_each_family_as_it_was_released(probe, tmp_path):
    model, found = MODELS[probe], {}
    for case in model["hashes"]:
        family, rule, bound = case.split()
        found[case] = released_encodings.of_probe(model, family, rule, int(bound), tmp_path)
    assert found == model["hashes"]


@pytest.mark.parametrize("probe", PINNED_3["probes"])
def test_each_variant_of_a_rule_is_encoded_as_it_was_released(probe, tmp_path):
    """Each change is made to the evidence of a certificate whose proof is empty."""
    pinned = PINNED_3["probes"][probe]
    (entry,) = pinned["certificate"]["evidence"]
    for change, expected in pinned["hashes"]:
        changed = {"evidence": [entry | {"evidence": entry["evidence"] | change}]}
        assert released_encodings.of_fields(pinned["certificate"] | changed, tmp_path) == expected
