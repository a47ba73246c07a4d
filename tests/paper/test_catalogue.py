"""Every numbered item of the paper leads somewhere, and docs/claims.md says where."""

import re

import claims_page
import pytest

import verifier
from verifier.api.claims import find
from verifier.paper.items import ITEMS
from verifier.registry import item as lookup


def test_the_page_has_not_drifted():
    written = claims_page.PAGE.read_text(encoding="utf-8")
    assert written == claims_page.page(), "run python scripts/claims_page.py"


def test_an_item_has_a_claim_or_a_reason_and_never_both():
    claimed = {number for claim in verifier.list() for number in claim.paper}
    assert claimed == {item.number for item in ITEMS if not item.reason}


def test_the_numbers_have_no_gap():
    last = {"2": 6, "3": 9, "4": 6, "5": 14, "A": 4, "B": 3}
    numbers = [f"{section}.{i + 1}" for section, count in last.items() for i in range(count)]
    numbers += [f"({i})" for i in range(1, 12)] + ["1", "2", "3"]
    assert sorted(item.number for item in ITEMS) == sorted(numbers)


def test_a_reason_points_to_commands_that_exist():
    for item in ITEMS:
        for name in re.findall(r"`verify ([\w-]+)", item.reason):
            assert find(name).id == name


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("a.3", "Lemma A.3"),
        ("Lemma A.3", "Lemma A.3"),
        ("lemmaA.3", "Lemma A.3"),
        ("Thm. 3.6", "Theorem 3.6"),
        ("5.10", "Proposition 5.10"),
        ("1", "Equation (1)"),
        ("eq. (11)", "Equation (11)"),
        ("Open Problem 1", "Open Problem 1"),
        ("open-problem-2", "Open Problem 2"),
    ],
)
def test_numbers_as_readers_type_them(typed, name):
    assert lookup(typed).name == name


@pytest.mark.parametrize("typed", ["", "6.1", "problem 4", "lemma2-range", "thm4-union"])
def test_other_names_are_no_item(typed):
    assert lookup(typed) is None


def test_a_definition_gives_its_reason(command):
    refused, explained = command("2.1"), command("explain", "2.1")
    assert (refused.code, explained.code) == (2, 0)
    assert "--family hard" in refused.err
    assert explained.out.strip() in refused.err


@pytest.mark.parametrize(
    ("number", "id"),
    [("3.1", "thm3-no-envelope"), ("4.4", "thm4-union"), ("4.6", "thm4-local")],
)
def test_a_number_runs_its_main_claim(number, id):
    assert find(number).id == id
