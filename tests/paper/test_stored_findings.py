"""The certificates in proofs/findings are valid, and prove what docs/findings.md cites them for."""

from fractions import Fraction
from pathlib import Path

import pytest

import verifier

FOLDER = Path(__file__).parents[2] / "proofs" / "findings"
PROVED = {
    "envelope-larger": ("solved", {"ds": 2, "error": 1}),
    "envelope-none-on-four": ("holds", {"none_up_to": 4, "undecided": 0}),
    "envelope-smallest": ("refuted", {"hypotheses": 5, "points": 3}),
    "soft-beats-hard": ("solved", {"local_soft": 1, "local": 2}),
    "soft-none-on-five-points": ("holds", {"none_up_to": 5, "undecided": 0}),
    "soft-none-on-four-hypotheses": ("holds", {"none_up_to": 4, "undecided": 0}),
    "soft-on-four-points": ("refuted", {"hypotheses": 6, "points": 4}),
    "tripartite-soft-lower": ("refuted", {}),
    "tripartite-soft-upper": ("holds", {"error": Fraction(8733, 262144)}),
}


def test_none_is_left_out():
    assert {path.stem for path in FOLDER.iterdir()} == set(PROVED)


@pytest.mark.parametrize("name", PROVED)
def test_a_finding_checks(name):
    verdict, values = PROVED[name]
    result = verifier.check(FOLDER / f"{name}.json", jobs=1)
    assert (result.verdict, {key: result.values[key] for key in values}) == (verdict, values)
