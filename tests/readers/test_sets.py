"""Set systems: each set is the hypothesis that is 1 on it."""

from pathlib import Path
from random import Random

import openpyxl
import pytest

import verifier
from verifier import BadInput, class_table

SETS = Path(__file__).parents[1] / "cases" / "faults" / "sets.txt"
ROWS = [[1, 1, 0], [0, 0, 0], [0, 0, 1], [0, 1, 1]]


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        (tmp_path / "sets.txt").write_text(content)
        return class_table(tmp_path / "sets.txt", sets=True, **options)

    return read


def test_in_every_kind_of_command(command, certified):
    outcome = command("dim", SETS, "--sets", "--kind", "vc")
    assert outcome.code == 0
    assert "4 hypotheses × 4 points" in outcome.out
    assert certified(verifier.dim(SETS, "vc", sets=True)).values == {"vc": 2}
    rows = class_table(SETS, sets=True)
    assert verifier.search(SETS, n=2, sets=True).values == verifier.search(rows, n=2).values
    assert verifier.table(SETS, "vc", sets=True).values["rows"] == [{"vc": 2}]
    assert verifier.hunt("points == 4", class_=SETS, sets=True).verdict == "holds"
    assert verifier.dim(f"{SETS}*cube:points=1", "vc", sets=True).values == {"vc": 3}
    assert verifier.dim(f"{SETS}+cube:points=1", "ds", sets=True).values == {"ds": 2}
    assert verifier.represent(lambda sample: 0, class_=SETS, size=0, sets=True).verdict == "holds"


@pytest.mark.parametrize(
    "content",
    [
        "1 2\n{}\n10\n10 2\n",
        "1, 2\n∅\n10\n2, 10",
        "# four sets\n1;2\n{};\n\n10;\n2.0;10\n\n",
        '"1"\t2\n"{}"\n10\t\n2\t10\n',
        "{1, 2}\nset()\n{10}\n{2, 10}\n",
        "[ [ 1, 2 ], [ ], [ 10 ], [ 2, 10 ] ]",
        "{{1, 2}, {}, {10}, {2, 10}}",
        "[\n[1, 2],\n[],\n[10],\n[2, 10]\n]",
    ],
)
def test_forms_of_one_system(content, read):
    table = read(content)
    assert (table, table.points) == (ROWS, ["1", "2", "10"])


def test_in_memory_in_a_workbook_and_from_a_function(tmp_path):
    sets = [{1, 2}, set(), {10}, (2, 10)]
    named = class_table(dict(zip("abcd", sets, strict=True)), sets=True)
    assert (named, named.hypotheses) == (ROWS, list("abcd"))
    (tmp_path / "my.py").write_text(f"def sets():\n    yield from {sets}\n")
    book = openpyxl.Workbook()
    for one in sets:
        book.active.append(list(one) or ["{}"])
    book.save(tmp_path / "sets.xlsx")
    for given in (sets, f"{tmp_path}/my.py:sets", tmp_path / "sets.xlsx"):
        assert class_table(given, sets=True) == ROWS


def test_names_and_a_first_row_of_all_points(read):
    assert read('{}\nOslo\nRome\nBern\n"New York",Oslo\n').points[-1] == "New York"
    table = read("c b a\na\nb a\n", header=True)
    assert (table, table.points) == ([[0, 0, 1], [0, 1, 1]], ["c", "b", "a"])
    with pytest.raises(BadInput, match="line 2: c is not among the points"):
        read("a b\nc\n", header=True)


@pytest.mark.parametrize("seed", range(10))
def test_a_random_system_comes_back(seed, read):
    random = Random(seed)
    sets = {frozenset(random.sample("abcdef", random.randrange(5))) for _ in range(8)}
    table = read("\n".join(" ,\t;"[seed % 4].join(one) or "{}" for one in sets))
    found = [{x for x, bit in zip(table.points, row, strict=True) if bit} for row in table]
    assert found == list(sets)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("1 2\n\n2\n", "line 2: a blank line could be the empty set"),
        ("1 2\n2\n\n", "line 3: a blank line"),
        ("a,b\nNew York,b\n", "line 2: a space could separate"),
        ("0 1\n1 1\n", "line 2: the point 1 is there twice"),
        ("1 2\n1..3\n", "line 2: 1..3 is a range"),
        ("[ [ 1..3 ] ]", "1..3 is a range"),
        ("1,2\n3,NA\n", "line 2: NA is a missing value"),
        ("1 2 # first\n", "line 1: # is out of place"),
        ("#sets\n1 2\n", "line 1: #sets is out of place"),
        ("A: 1 2\n", "line 1: A: is out of place"),
        ("1 2\n{2 3}\n", "line 2"),
        ("1 2\n{3}\n", "line 2"),
        ("{}\n", "there is no point"),
        ("", "there is no point"),
        ("[1, 2]", "expected a set of points"),
    ],
)
def test_what_is_ambiguous_is_refused(content, cause, read):
    with pytest.raises(BadInput, match=cause):
        read(content)


def test_what_is_no_set_system_is_refused():
    for given in ("hexagon", "00 01", ["00", "01"], class_table("hexagon").to_frame()):
        with pytest.raises(BadInput, match="set"):
            verifier.table(given, "vc", sets=True)
    with pytest.raises(BadInput, match="too large"):
        class_table([[x] for x in range(6000)], sets=True)


def test_in_a_claim_of_one_s_own(tmp_path):
    (tmp_path / "mine.py").write_text(
        "from verifier.claims import claim\n"
        "@claim('mine')\n"
        "def mine(run):\n"
        "    'Two singletons.'\n"
        "    run.asserts('vc is 1', run.dim([{1}, {2}], sets=True)['vc'] == 1)\n"
    )
    assert verifier.verify("mine", claims=tmp_path / "mine.py").verdict == "holds"
