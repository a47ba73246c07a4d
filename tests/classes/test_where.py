"""Censuses and hunts among the classes that meet a condition, and hunts along a range."""

from contextlib import suppress

import pytest

import verifier
from verifier.classes import census
from verifier.surveys import listing


@pytest.mark.parametrize(
    ("shape", "where", "keeps", "is_grown"),
    [
        ((4, 2), "vc == 1", lambda c: c["vc"] == 1, True),
        ((4, 2), "2 * ds < points or hypotheses < 4", lambda c: c["ds"] < 2, True),
        ((4, 2, 6), "not graph > 2 and littlestone == 2", lambda c: c["graph"] < 3, True),
        ((2, 4), "ds == 1 implies vc == 1", lambda c: c["ds"] != 1 or c["vc"] == 1, False),
        ((2, 4), "vc <= 1", lambda c: c["vc"] in (0, 1), True),
        ((2, 4), "natarajan <= 1 < ds", lambda c: c["natarajan"] < 2 == c["ds"], True),
        ((3, 2), "ds >= 2", lambda c: c["ds"] >= 2, False),
    ],
)
def test_where_gives_the_filtered_census(shape, where, keeps, is_grown, certified, monkeypatch):
    names = "hypotheses,vc,natarajan,ds,graph,littlestone"
    everything = verifier.census(*shape, compute=names, jobs=1).values["distribution"]
    monkeypatch.setattr(census, "SHARD", 7)
    listing._levels.cache_clear()
    result = certified(verifier.census(*shape, compute=names, where=where, jobs=1))
    expected = [row for row in everything if keeps(row)]
    if "littlestone" in where:
        expected = [row for row in expected if row["littlestone"] == 2]
    assert expected and result.values["distribution"] == expected
    assert bool(listing._levels.cache_info().misses) == is_grown


@pytest.mark.parametrize("hypotheses", [None, 6])
@pytest.mark.parametrize("batches", [1, 4, 9])
def test_growth_is_resumed_from_the_ledger(batches, hypotheses, tmp_path, monkeypatch):
    monkeypatch.setattr(census, "SHARD", 3)
    monkeypatch.setattr(listing, "_STEMS", 2)
    grow = listing.Growth._grown

    def run(out, most=None):
        """The stems that a new process grows, if it dies after so many batches."""
        grown = []

        def watched(self, stems):
            if len(grown) == most:
                raise SystemExit
            grown.append(stems)
            return grow(self, stems)

        monkeypatch.setattr(listing.Growth, "_grown", watched)
        listing._levels.cache_clear()
        with suppress(SystemExit):
            verifier.census(4, 2, hypotheses, "ds", where="vc <= 2", out=tmp_path / out, jobs=1)
        return grown

    whole, before, after = run("whole"), run("cut", batches), run("cut")
    assert len(before) == batches and after and before + after == whole
    for name in "census.json", "census.csv":
        assert (tmp_path / "cut" / name).read_bytes() == (tmp_path / "whole" / name).read_bytes()
    assert run("cut") == []


def test_growth_goes_up_to_the_class_of_all_words():
    found = verifier.census(2, 2, compute="hypotheses", where="vc <= 2", jobs=1).values
    assert found["distribution"][-1] == {"hypotheses": 4, "classes": 1}


def test_growth_reaches_shapes_past_the_limit_of_a_census():
    with pytest.raises(verifier.BadInput, match="100,000,000 classes"):
        verifier.census(6, 2)
    result = verifier.census(6, 2, where="vc <= 1", compute="hypotheses")
    # Sauer's bound is met by trees with 6 edges, and there are 11 of those.
    assert result.values["distribution"][-1] == {"hypotheses": 7, "classes": 11}


def test_a_hunt_keeps_to_its_condition(certified):
    assert verifier.hunt("hypotheses <= points + 1", 3, labels=2).verdict == "refuted"
    result = certified(verifier.hunt("hypotheses <= points + 1", 3, labels=2, where="vc <= 1"))
    assert (result.verdict, result.values["none_up_to"]) == ("holds", 8)
    found = verifier.hunt("hypotheses < 5", 3, labels=2, where="vc == 2 and points == 3").values
    assert (found["hypotheses"], found["points"]) == (5, 3)


def test_a_hunt_among_no_classes_says_so():
    assert "no class meets" in str(verifier.hunt("ds == 9", 2, 2, where="ds == 5")).splitlines()[0]


def test_a_hunt_goes_on_past_a_shape_that_it_cannot_list(monkeypatch, certified):
    view = census.view

    def refusing(shape):
        if shape[:2] == (3, 2):
            raise verifier.BadInput("too many")
        return view(shape)

    monkeypatch.setattr(census, "view", refusing)
    result = certified(verifier.hunt("ds <= points", 2, 4, jobs=1))
    assert (result.verdict, result.values["none_up_to"]) == ("undecided", 2)
    assert "3 × 2" in str(result) and "up to 4 on 1 point; up to 2 on 2 points" in " ".join(
        result.notes
    )
    found = certified(verifier.hunt("ds <= 1", 2, 4, jobs=1))
    assert found.verdict == "refuted" and "perhaps not by the smallest" in str(found)


def test_a_hunt_along_a_range(certified):
    result = certified(verifier.hunt("vc == points", class_="cube:points=1..4"))
    assert (result.verdict, result.values["classes"]) == ("holds", 4)
    result = certified(verifier.hunt("littlestone <= 2", class_="thresholds:points=1..9"))
    assert (result.verdict, result.values["at"]) == ("refuted", {"points": 7})


def test_a_table_has_a_row_for_each_size(certified):
    result = verifier.verify(
        "table", class_="cube:points=1..3", compute="vc,any", n=2, distinct=True
    )
    assert certified(result).values["rows"] == [
        {"points": 1, "vc": 1, "any": None},
        {"points": 2, "vc": 2, "any": 1},
        {"points": 3, "vc": 3, "any": 1},
    ]


def test_a_table_that_runs_out_of_time_keeps_its_rows(certified):
    given = {"class_": "cube:points=2..3", "compute": "d_sod,hard", "n": 2, "timeout": 1e-9}
    result = certified(verifier.verify("table", **given))
    assert (result.verdict, len(result.values["rows"])) == ("undecided", 2)


def test_a_step_of_a_theorem_may_grow_its_classes(file_of, tmp_path):
    path = file_of('''
        @claim("trees")
        def trees(run):
            """There are 3 trees with 4 edges."""
            run.asserts("so", run.census(4, 2, 5, where="vc <= 1")["classes"] == 3)
        Theorem("Lemma", "L", "a", [Step("b", trees)], "c")
    ''')
    result = verifier.theorem("L", claims=path, jobs=1, cert=tmp_path / "t.json")
    assert result.verdict == verifier.check(tmp_path / "t.json", claims=path).verdict == "holds"
