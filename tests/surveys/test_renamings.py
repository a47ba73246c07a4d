"""A user's function is tried on every copy of a class, unless it is promised to be invariant."""

import json
from itertools import combinations, product
from random import Random

import pytest

import verifier
from verifier import BadInput, Invalid
from verifier.classes import census
from verifier.surveys import renamings
from verifier.surveys.renamings import Renamings

HAS_ONES = {"has_ones": lambda rows: [1] * 8 in rows}


def labelled(points, labels, hypotheses):
    return list(combinations(product(range(labels), repeat=points), hypotheses))


@pytest.mark.parametrize(
    ("points", "labels", "hypotheses"),
    [(1, 1, 1), (1, 4, 2), (2, 3, 3), (3, 2, 4), (4, 2, 2), (2, 4, 2), (3, 3, 2)],
)
def test_the_copies_of_a_census_are_each_labelled_class_once(points, labels, hypotheses):
    (shape,) = census.shapes(points, labels, hypotheses)
    copies = [copy for table in census.whole(shape) for copy in Renamings(labels).copies(table)]
    assert sorted(copies) == labelled(points, labels, hypotheses)
    assert Renamings(labels).count([(hypotheses, points)]) == len(copies)


@pytest.mark.parametrize("labels", [None, 2])
def test_a_hunt_finds_the_one_copy_that_refutes_it(labels, tmp_path):
    path = tmp_path / "c.json"
    result = verifier.hunt("has_ones == 0", 8, 1, labels, define=HAS_ONES, cert=path)
    assert (result.verdict, result.values["table"]) == ("refuted", [[1] * 8])
    assert verifier.check(path, define=HAS_ONES).verdict == "refuted"


@pytest.mark.parametrize("seed", range(12))
def test_a_hunt_agrees_with_trying_every_labelled_class(seed):
    random = Random(seed)
    every = [one for n in (1, 2, 3) for p in (1, 2) for one in labelled(p, 3, n)]
    bad, kept = set(random.sample(every, 4)), set(random.sample(every, 30))
    define = {
        "bad": lambda rows: tuple(map(tuple, rows)) in bad,
        "kept": lambda rows: tuple(map(tuple, rows)) in kept,
    }
    where = "kept" if seed % 3 else "hypotheses >= 3"
    result = verifier.hunt("not bad", 2, 3, 3, where=where, define=define, jobs=1)
    wrong = bad & kept if seed % 3 else {one for one in bad if len(one) >= 3}
    assert result.verdict == ("refuted" if wrong else "holds")
    if wrong:
        found = tuple(map(tuple, result.values["table"]))
        assert found in wrong
        assert (len(found), len(found[0])) == min((len(one), len(one[0])) for one in wrong)


def test_the_rows_come_sorted_and_the_result_says_what_was_tried():
    define = {"is_sorted": lambda rows: rows == sorted(rows)}
    result = verifier.hunt("is_sorted", 3, 3, define=define)
    assert result.verdict == "holds"
    assert "is_sorted on unsorted rows, or on labels other than 0 to 2" in result.unchecked


def test_a_copy_that_has_no_value_is_counted_as_skipped():
    define = {"f": lambda rows: None if rows == [[1, 1]] else 1}
    assert verifier.hunt("f == 1", 2, 1, define=define).values["skipped"] == 1


def test_a_function_sees_only_the_classes_that_meet_where():
    define = {"second": lambda rows: len(rows[1])}
    result = verifier.hunt("second == points", 2, 2, where="hypotheses > 1", define=define)
    assert result.verdict == "holds"


@pytest.mark.parametrize("asked", [{"compute": "has_ones"}, {"where": "has_ones"}])
def test_a_census_does_not_count_a_class_whose_copies_differ(asked):
    with pytest.raises(BadInput, match="the same class"):
        verifier.census(8, 2, 1, define=HAS_ONES, **asked)


@pytest.mark.parametrize(
    "ask",
    [
        lambda **given: verifier.hunt("f > 0", 12, 2, **given),
        lambda **given: verifier.census(12, 2, 2, "f", **given),
        lambda **given: verifier.census(12, 2, 2, where="f > 0", **given),
    ],
)
def test_too_many_copies_are_refused_at_once_unless_one_will_do(ask):
    with pytest.raises(BadInput, match=r"@verifier\.invariant"):
        ask(define={"f": lambda rows: 1 / 0})
    result = ask(define={"f": verifier.invariant(len)})
    assert result.verdict in ("holds", "solved")
    assert "taking f to be invariant" in str(result).splitlines()[0]


def test_copies_are_limited_under_where_too(monkeypatch):
    monkeypatch.setattr(renamings, "MAX_COPIES", 100)
    with pytest.raises(BadInput, match=r"@verifier\.invariant"):
        verifier.census(3, 2, compute="f", where="vc >= 0", define={"f": len}, jobs=1)


def test_a_certificate_cannot_make_the_promise_for_its_reader(tmp_path):
    path, lie = tmp_path / "c.json", {"has_ones": verifier.invariant(lambda rows: 0)}
    assert verifier.hunt("has_ones == 0", 8, 1, define=lie, cert=path).verdict == "holds"
    assert "invariant" not in json.dumps(json.loads(path.read_text())["inputs"])
    with pytest.raises(Invalid, match="verdict"):
        verifier.check(path, define=HAS_ONES)


def test_the_promise_is_read_from_a_file(tmp_path, command):
    source = "import verifier\n@verifier.invariant\ndef size(rows):\n    return len(rows)\n"
    (tmp_path / "f.py").write_text(source)
    words = ["--points", 12, "--hypotheses", 2, "--define", tmp_path / "f.py"]
    assert command("hunt", "size == hypotheses", *words).code == 0
