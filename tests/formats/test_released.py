"""Every right certificate that release 0.1.0 wrote stays valid, and proves no less than it did."""

import json
from fractions import Fraction

import pytest
from stored_files import HERE, name

import verifier

FOLDERS = ("certificates-1-large", "claims-1", "proofs-1")
RIGHT = [path for folder in FOLDERS for path in sorted((HERE / folder).glob("*.json"))]


def bounds(value):
    """A stored number or interval as (lower, upper), with None for an open end."""
    ends = (value["lower"], value["upper"]) if isinstance(value, dict) else (value, value)
    return [None if end is None else Fraction(end) for end in ends]


def is_as_good(proved, stated):
    """Whether a value is the stated one, or lies within the stated interval."""
    if not (isinstance(stated, dict) and stated.keys() == {"lower", "upper"}):
        return proved == stated
    (low, high), (stated_low, stated_high) = bounds(proved), bounds(stated)
    keeps_lower = stated_low is None or (low is not None and low >= stated_low)
    keeps_upper = stated_high is None or (high is not None and high <= stated_high)
    return keeps_lower and keeps_upper


@pytest.mark.parametrize("path", RIGHT, ids=name)
def test_a_released_certificate_proves_what_it_states(path):
    stated = json.loads(path.read_text())
    proved = json.loads(verifier.check(path).to_json())
    assert proved["claim"] == stated["claim"]
    assert stated["verdict"] in (proved["verdict"], "undecided")
    for key, value in stated["values"].items():
        if key == "skipped":  # a class that was skipped may since have been decided
            assert proved["values"][key] <= value
        else:
            assert is_as_good(proved["values"][key], value), key


def test_the_index_lists_exactly_the_stored_files():
    folders = ("certificates-1-large", "certificates-[23]*", "claims-1", "wrong-*", "ledgers-*")
    files = [path for folder in folders for path in HERE.glob(f"{folder}/*")]
    stored = {name(path) for path in files if path.suffix not in (".evidence", ".py")}
    assert stored == json.loads((HERE / "index.json").read_text()).keys()
