"""Users' own quantities."""

import json
from fractions import Fraction

import pytest

import verifier
from verifier import BadInput, Invalid, checker
from verifier.readers import definitions

SOURCE = """
from functools import cache
from math import comb

@cache
def _distance(g, h):
    return sum(a != b for a, b in zip(g, h))

def diameter(rows):
    print("chatter")
    return max(_distance(tuple(g), tuple(h)) for g in rows for h in rows)

def ones(rows):
    return sum(map(sum, rows))

def broken(rows):
    return rows[99]
"""


@pytest.fixture
def file(tmp_path):
    (tmp_path / "mine.py").write_text(SOURCE)
    return tmp_path / "mine.py"


def check(path, source):
    return checker.check(path, define=source and definitions.read(source, {}))


def test_a_function_of_a_file_works_in_workers(file, command):
    words = ["hunt", "diameter <= 2 * ds", "--points", 3, "--hypotheses", 3, "--define", file]
    outcome = command(*words, "--json")
    assert (outcome.code, outcome.json["values"]["diameter"]) == (1, 3)
    assert "trusting your function diameter" in command(*words).out.splitlines()[0]
    assert definitions.read(file, {}).names == ("diameter", "ones", "broken")


def test_a_certificate_is_checked_only_with_the_same_file(file, tmp_path):
    path = tmp_path / "c.json"
    result = verifier.census(2, 2, compute="diameter", define=file, cert=path)
    assert "_distance" not in path.read_text() and "mine.py" not in path.read_text()
    assert check(path, file).values == result.values
    with pytest.raises(BadInput, match="--define"):
        check(path, None)
    assert checker.main([str(path)]) == 3
    file.write_text(SOURCE + "# changed\n")
    with pytest.raises(BadInput, match="another file"):
        check(path, file)


def test_a_function_given_in_python(tmp_path):
    path, half = tmp_path / "c.json", {"half": lambda rows: Fraction(len(rows), 2)}
    result = verifier.census(2, 2, compute="half", where="half > 1", define=half, timeout=60)
    assert [row["half"] for row in result.values["distribution"]] == [Fraction(3, 2), 2]
    result.save(path)
    assert check(path, half).values == result.values
    with pytest.raises(Invalid):
        check(path, {"half": len})
    stored = json.loads(path.read_text())
    del stored["inputs"]["define"]
    with pytest.raises(Invalid, match="half"):
        checker.check_fields(stored)


def test_a_ledger_does_not_keep_what_a_function_once_read(tmp_path):
    source, data = tmp_path / "own.py", tmp_path / "factor.txt"
    source.write_text(
        f"import pathlib\ndef size(rows): return int(pathlib.Path({str(data)!r}).read_text())\n"
    )
    for factor in (1, 2):
        data.write_text(str(factor))
        result = verifier.census(1, 2, compute="size", define=source, out=tmp_path / "out")
        assert result.values["distribution"] == [{"size": factor, "classes": 2}]


def test_a_ledger_does_not_mix_up_two_functions(tmp_path):
    for factor in (1, 2):
        define = {"size": lambda rows, factor=factor: factor * len(rows)}
        result = verifier.census(1, 2, compute="size", define=define, out=tmp_path)
        assert [row["size"] for row in result.values["distribution"]] == [factor, 2 * factor]


@pytest.mark.parametrize(
    "function",
    [
        lambda rows: sum(map(sum, rows)),
        lambda rows: len({row[0] for row in rows}),
        lambda rows: sum(a != b for a, b in zip(rows[0], rows[len(rows) // 2], strict=True)),
    ],
    ids=["labels", "points", "rows"],
)
def test_a_census_refuses_a_function_that_sees_the_order(function):
    with pytest.raises(BadInput, match="the same class"):
        verifier.census(2, 2, compute="mine", define={"mine": function})
    with pytest.raises(BadInput, match="marked as invariant"):
        verifier.census(2, 2, compute="mine", define={"mine": verifier.invariant(function)})


def test_one_class_is_given_with_its_own_labels(file):
    result = verifier.hunt("ones == 17", class_=[[5, 0], [7, 5]], define=file)
    assert result.verdict == "holds"


@pytest.mark.parametrize(
    ("define", "cause"),
    [
        ({"mine": lambda rows: 0.5}, "an integer, a Fraction"),
        ({"mine": lambda rows: 1 / 0}, "mine, on the class .* ZeroDivisionError"),
        ({"mine": len, "vc": len}, "name of a built-in"),
        ({"mine": 3}, "names to functions"),
        ({"other": len}, "no quantity mine"),
        ("absent.py", "absent.py"),
    ],
)
def test_bad_definitions(define, cause):
    with pytest.raises(BadInput, match=cause):
        verifier.hunt("mine > 0", 1, 1, define=define)


def test_an_error_names_its_line(file):
    with pytest.raises(BadInput, match=r"broken, on the class .* line 17 raised IndexError"):
        verifier.hunt("broken > 0", 1, 1, define=file)
