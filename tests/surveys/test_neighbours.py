"""The neighbouring models in tables and conditions. No shortcut of a census may apply to them."""

import sqlite3
from contextlib import closing

import pytest
from conftest import ROOT

import verifier
from verifier import BadInput
from verifier.surveys.listing import from_words

PARTIAL = [[0, 0, "*"], [0, 1, 0], [1, "*", 1], ["*", 1, 1], [1, 0, 0]]
MODELS = [
    ((2, 2, 4), "any", {"list": 2}),
    ((3, 2, 3), "any,hard,proper", {"agnostic": True}),
    ((4, 2, 4), "proper,consistent", {"votes": 3, "n": 2, "distinct": True}),
    ((3, 2, 3), "hard,erm", {}),
    ((3, 2, 3), "any,erm", {"agnostic": True, "distinct": True}),
]


@pytest.mark.parametrize(("shape", "families", "model"), MODELS, ids=str)
def test_a_census_gives_each_class_the_errors_that_search_gives(
    shape, families, model, tmp_path, certified
):
    model = {"n": 3, "distinct": False} | model
    result = certified(verifier.census(*shape, families, out=tmp_path, jobs=1, **model))
    assert str(result).count("Model:") == 1
    differs = False
    for line in (tmp_path / "census.csv").read_text().splitlines()[1:]:
        _, _, words, *cells = line.split(",")
        found = verifier.search(from_words(words), family=families, jobs=1, **model).values
        assert cells == [str(found[name]) for name in families.split(",")]
        plain = families.replace(",erm", "")
        errors = verifier.search(
            from_words(words), family=plain, n=model["n"], distinct=model["distinct"]
        ).values
        differs |= set(found.values()) != set(errors.values())
    assert differs, "these classes would not show a value from the plain model"


def test_each_option_is_an_argument_too(certified):
    terms = ["any", "any(list=2)", "any(agnostic=true)", "proper(votes=points)", "erm"]
    models = [{}, {"list": 2}, {"agnostic": True}, {"votes": 2}, {}]
    (row,) = certified(verifier.table("hexagon", terms, n=2)).values["rows"]
    for term, model in zip(terms, models, strict=True):
        family = term.partition("(")[0]
        assert row[term] == verifier.search("hexagon", family=family, n=2, **model).values[family]


def test_a_hunt_and_a_find_tell_the_models_apart(certified):
    assert verifier.hunt("hard <= erm", 2, 3, n=2).verdict == "holds"
    for condition in ("erm > hard", "any > any(list=2)", "any(agnostic=true) > any"):
        assert certified(verifier.hunt(f"not {condition}", 2, 4, n=2)).verdict == "refuted"
        assert certified(verifier.find(condition, 2, 3, n=2)).verdict == "holds"


def test_a_partial_class(certified):
    result = certified(
        verifier.table(PARTIAL, "vc,any,hard", n="2..4", distinct=True, undefined="*")
    )
    errors = [
        verifier.search(PARTIAL, n=n, distinct=True, undefined="*", family="any,hard").values
        for n in (2, 3)
    ]
    vc = verifier.dim(PARTIAL, "vc", undefined="*").values
    assert result.values["rows"] == [
        {"sample_size": n, **vc, **found}
        for n, found in enumerate([*errors, {"any": None, "hard": None}], 2)
    ]
    found = certified(verifier.hunt("vc < 0", class_=PARTIAL, undefined="*"))
    assert found.values["vc"] == vc["vc"] and found.values["table"][0][2] == "*"


def test_a_construction_that_is_partial_needs_no_mark(certified):
    (row,) = certified(verifier.table("partial-tree:d=2,depth=1", "any", n=2)).values["rows"]
    assert row == verifier.search("partial-tree:d=2,depth=1", family="any", n=2).values


def test_list_stays_the_option_of_list_ds(certified):
    result = certified(verifier.table("hexagon", "any,any(list=2),list_ds", n=2, list=1))
    assert result.values["rows"] == [{"any": 1, "any(list=2)": 0, "list_ds": 2}]
    assert "--list is not applied to the learners" in str(result)
    result = certified(verifier.census(2, 2, compute="any", where="list_ds >= 0", n=2))
    assert result.values == verifier.census(2, 2, compute="any", n=2).values


def test_a_ledger_in_which_list_meant_nothing_is_not_resumed(tmp_path):
    with closing(sqlite3.connect(tmp_path / "ledger.sqlite")) as ledger:
        ledger.executescript((ROOT / "tests/formats/ledgers-2/ignored-list.sql").read_text())
    result = verifier.census(2, 2, compute="any", n=2, list=3, out=tmp_path)
    assert result.values["distribution"] == [{"any": 0, "classes": 5}]


@pytest.mark.parametrize(
    ("compute", "options", "cause"),
    [
        ("hard", {"list": 2}, "--list is not supported with hard"),
        ("any(votes=2)", {}, "--votes is not supported with any"),
        ("any(m=1)", {"agnostic": True}, "--agnostic is not supported with --m"),
        ("envelope", {"agnostic": True}, "--agnostic is not supported with envelope"),
        ("envelope", {"undefined": "2"}, "--undefined is not supported with envelope"),
        ("any", {"list": 10**6}, "list: must be from 1"),
        ("star", {"undefined": "2"}, "partial class"),
        ("f", {"undefined": "2", "define": {"f": len}}, "partial class"),
    ],
)
def test_what_is_not_built_is_refused_by_name(compute, options, cause):
    with pytest.raises(BadInput, match=cause):
        verifier.table("hexagon", compute, n=2, **options)


def test_no_sweep_takes_a_mark():
    with pytest.raises(BadInput, match="only with --class"):
        verifier.hunt("vc < 2", 2, 3, undefined="2")
    with pytest.raises(BadInput, match="no parameter undefined"):
        verifier.census(2, 2, undefined="1")
    with pytest.raises(BadInput, match="no argument undefined"):
        verifier.find("any(n=2, undefined=1) > 0", 2)
