"""What is said about the paper is what its authors would agree that it says."""

import re
from pathlib import Path

import galois
import pytest

import verifier
from verifier.provers.classes import finite_fields
from verifier.registry import theorems

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "findings.md").read_text(encoding="utf-8")


def finding(number):
    (text,) = re.findall(rf"^## {number}\. .*?(?=^## )", PAGE, re.M | re.S)
    return " ".join(text.split())


def said_of(number):
    return " ".join(theorems()[number].findings)


def test_the_table_lists_each_finding_once():
    rows = re.findall(r"^\| (\d+) \|", PAGE, re.M)
    assert rows == re.findall(r"^## (\d+)\. ", PAGE, re.M) == [str(n + 1) for n in range(len(rows))]


def test_open_problem_1_is_never_said_to_be_about_the_soft_rule():
    assert "names no rule in Open Problem 1" in finding(17)
    for path in [*(ROOT / "docs").rglob("*.md"), *(ROOT / "verifier").rglob("*.py")]:
        for line in path.read_text(encoding="utf-8").splitlines():
            assert not ("Open Problem 1" in line and "soft" in line), path


def test_the_word_injective_is_not_put_into_proposition_5_12():
    assert "injective" not in theorems()["5.12"].says
    assert 'omits the word "injective", which its proof' in said_of("5.12")


@pytest.mark.parametrize("number", ["3.4", "5.12", "5.14"])
def test_a_result_that_holds_is_not_called_false_or_unproved(number):
    assert not re.search(r"false|gap|wrong", said_of(number))


def test_the_false_remark_is_in_the_review_of_theorem_5_7():
    assert re.search(r"remark .* is false", said_of("5.7"))


def test_one_remark_counts_once():
    assert len(re.findall(r"^\| \d+ \| Section 2\.2 \|", PAGE, re.M)) == 1


def test_a_finding_cites_nothing_that_it_does_not_name():
    assert "elsewhere without" not in finding(7)


def test_a_light_marker_is_seen_and_a_heavy_one_defeats_a_lone_fallback():
    light = verifier.verify("thm3-error-scale", a=8, m=2000, jobs=1).values
    assert light["n"] == 1 and 250 * light["marker_mass"] == 1
    assert light["marker_tail"] * 20 < 1
    heavy = verifier.verify("thm3-poisoned", markers=1, jobs=1).values
    assert 2 * heavy["tabulated_proper_failure"] > 1


def test_a_plane_leaves_the_caller_s_own_field_alone():
    field = galois.GF(2)
    before = field.ufunc_mode
    assert verifier.verify("lemma4-mixing", q=4, jobs=1).verdict == "holds"
    assert field.ufunc_mode == before != "python-calculate"
    conway = [int(c) for c in galois.conway_poly(2, 12).coeffs[:0:-1]]
    assert finite_fields._primitive_polynomial(2, 12) == conway
