"""Terms with arguments, and the options that they take from the command."""

import sqlite3
from contextlib import closing
from fractions import Fraction

import pytest
from conftest import ROOT

import verifier
from verifier import BadInput, Interval

TWO = [[0, 0], [0, 1]]


def searched(class_, family, **model):
    if "m" in model:
        model["pairs"] = "uniform"
    return verifier.search(class_, family=family, **model).values[family]


@pytest.mark.parametrize(
    ("term", "options", "model"),
    [
        ("hard(m=0)", {"n": 1, "randomized": True}, {"m": 0, "randomized": True}),
        ("hard(n=1)", {"m": 0, "randomized": True}, {"n": 1, "randomized": True}),
        ("hard(m=0)", {"n": 1, "average": True}, {"m": 0, "average": True}),
        ("hard(m=0)", {"n": 1, "epsilon": "1/4"}, {"m": 0, "epsilon": "1/4"}),
        ("hard(m=0)", {"n": 1, "distinct": True}, {"m": 0}),
        ("hard(n=1)", {"m": 0, "average": True, "epsilon": "1/4"}, {"n": 1}),
        ("hard(m=0, randomized=false)", {"n": 1, "randomized": True}, {"m": 0}),
    ],
)
def test_a_term_of_the_other_kind_keeps_the_options_that_fit_it(term, options, model):
    expected = searched(TWO, "hard", **model)
    assert verifier.hunt(f"{term} == {expected}", class_=TWO, **options).verdict == "holds"
    assert verifier.table(TWO, term, **options).values["rows"] == [{term: expected}]


def test_the_randomised_error_of_two_rows_is_a_quarter():
    result = verifier.hunt("hard(m=0) == 1/4", class_=TWO, randomized=True, n=1)
    assert (result.verdict, result.values["hard(m=0)"]) == ("holds", Fraction(1, 4))
    assert verifier.table(TWO, "any(n=3)", m=1, distinct=True).values["rows"] == [
        {"any(n=3)": None}
    ]


def test_a_ledger_that_lost_an_option_is_computed_again(tmp_path):
    with closing(sqlite3.connect(tmp_path / "ledger.sqlite")) as ledger:
        ledger.executescript((ROOT / "tests/formats/ledgers-2/lost-option.sql").read_text())
    asked = {"where": "hard(m=0) == 1/4", "randomized": True, "n": 1, "out": tmp_path}
    assert verifier.census(2, 2, **asked).values["classes"] == 1
    assert verifier.census(2, 2, **asked).resumed_cases == 1


def test_arguments_follow_the_parameter_of_a_range(certified):
    result = verifier.table("grid:side=3..4", "any(n=side),local(n=side)", distinct=True)
    assert certified(result).values["rows"] == [
        {"side": side, "any(n=side)": 1, "local(n=side)": 2} for side in (3, 4)
    ]
    assert "task of (side) distinct points" in str(result)
    found = verifier.hunt("local(n=side) < side - 1", class_="grid:side=3..4", distinct=True)
    assert (found.verdict, found.values["at"]) == ("refuted", {"side": 3})


def test_a_key_is_the_term_as_typed():
    terms = ["hard(n=min(points,2),distinct=true)", "hard( distinct=True, n=2 )", "list_ds(k=1)"]
    (row,) = verifier.table("hexagon", ", ".join(terms)).values["rows"]
    error = searched("hexagon", "hard", n=2, distinct=True)
    assert row == dict(zip(terms, [error, error, 2], strict=True))


@pytest.mark.parametrize("proofs", [False, True])
def test_a_census_takes_each_class_at_its_own_size(proofs, tmp_path, certified):
    term = "hard(n=hypotheses - 1, distinct=true)"
    result = verifier.census(2, 2, compute=[term], proofs=proofs, out=tmp_path)
    certified(result)
    head, *lines = (tmp_path / "census.csv").read_text().splitlines()
    assert head == f'hypotheses,points,table,"{term}"' and len(lines) == 5
    for size, _, words, cell in (line.split(",") for line in lines):
        rows, n = [list(map(int, word)) for word in words.split()], int(size) - 1
        assert cell == (str(searched(rows, "hard", n=n, distinct=True)) if 1 <= n <= 2 else "")


def test_no_class_is_pruned_by_a_quantity_whose_argument_varies():
    """With lists of 1 the square has list_ds 2. It is within the whole class, whose k is 5."""
    where = "list_ds(k=max(1, hypotheses - 4)) <= 0"
    pruned, whole = (verifier.census(2, 3, where=where, proofs=p).values for p in (False, True))
    assert pruned == whole and {"hypotheses": 9, "classes": 1} in whole["distribution"]


def test_a_find_takes_a_varying_argument(certified):
    found = certified(verifier.find("hard(n=points) > any(n=points)", 2, 2, distinct=True))
    errors = verifier.search(found.values["table"], n=2, distinct=True).values
    assert errors["hard"] > errors["any"]


@pytest.mark.parametrize("name", ["n", "m"])
def test_a_learning_curve(name, certified):
    result = certified(verifier.table("hexagon", "ds,hard", **{name: "1..3"}))
    assert result.params[name] == "1..3"
    assert result.values["rows"] == [
        {"sample_size": size, "ds": 2, "hard": searched("hexagon", "hard", **{name: size})}
        for size in (1, 2, 3)
    ]
    assert verifier.table("hexagon", "ds,hard", **{name: range(1, 4)}).values == result.values


def test_both_ranges_at_once():
    rows = verifier.table("cube:points=1..2", "any", n="1..2", distinct=True).values["rows"]
    assert [list(row.values()) for row in rows] == [[1, 1, 1], [1, 2, None], [2, 1, 1], [2, 2, 1]]
    assert list(rows[0]) == ["points", "sample_size", "any"]


def test_a_sample_past_the_limit_leaves_its_row_open():
    result = verifier.table("cube:points=1..2", "any(n=points**40)")
    assert [row["any(n=points**40)"] for row in result.values["rows"]] == [1, Interval()]
    assert result.verdict == "undecided"


@pytest.mark.parametrize(
    ("compute", "options", "cause"),
    [
        ("any(n=side)", {}, "cannot use side"),
        ("any(n=vc)", {}, "cannot use vc"),
        ("any(n=points(k=1))", {}, "takes no argument"),
        ("any(n=2", {}, "cannot be read"),
        ("any(n=2) + 1", {}, "more than one term"),
        ("any(k=2)", {}, "no argument k"),
        ("any(n=0)", {}, "from 1"),
        ("any(n=1/0)", {}, "not an exact number"),
        ("any(n=log2(hypotheses))", {}, "irrational"),
        ("any(n=2, distinct=points)", {}, "true or false"),
        ("anny(n=2)", {}, "Did you mean any"),
        ("any", {"n": "3..2"}, "empty"),
        ("any", {"n": "0..2"}, "from 1"),
        ("any", {"n": "1..x"}, "whole number, or a range such as 2..8, not x"),
        ("any", {"n": "1.5"}, "whole number"),
        ("any", {"n": "1-3"}, "or a range such as 2..8"),
        ("any", {"n": [1, 2, 4]}, "or a range such as 2..8"),
        ("any", {"n": range(1, 9, 2)}, "n"),
        ("any", {"n": "1..2", "m": "1..2"}, "one range"),
        ("any", {"n": "1..2", "m": 1}, "one error model"),
    ],
)
def test_bad_terms_and_ranges(compute, options, cause):
    with pytest.raises(BadInput, match=cause):
        verifier.table("hexagon", compute, **options)


@pytest.mark.parametrize("sizes", ["1..2", range(1, 3)])
def test_a_range_of_sizes_elsewhere_points_to_table(sizes):
    with pytest.raises(BadInput, match="A range is for `table`"):
        verifier.search(TWO, n=sizes)


def test_a_range_for_a_claim_points_to_its_ladder():
    with pytest.raises(BadInput, match=r"ladder .* `verify nightly --only lemma4-mixing "):
        verifier.verify("lemma4-mixing", q="5..8")
