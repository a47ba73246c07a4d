"""Every form of input file: read as the clean one is, or refused with the place and the cause."""

import io
import json
from fractions import Fraction
from pathlib import Path
from random import Random

import numpy as np
import pandas
import pytest

import verifier
from verifier import BadInput
from verifier.kernel.certificate import dumps
from verifier.readers import choices, classes, regularizers, systems, text
from verifier.readers.labels import Names

CASES = Path(__file__).parents[1] / "cases" / "files"
INSTANCES = Path(__file__).parents[2] / "instances"
EXPECTED = json.loads((CASES / "expected.json").read_text())
WORDS = EXPECTED["class"].split()
ROWS = [list(map(int, word)) for word in WORDS]
CLEAN = (CASES / "clean.csv").read_text()


def read(source, header=None):
    return classes.read(source, {"header": header})


def words(table):
    return ["".join(table.word(h, range(len(table.points)))) for h in range(len(table.cells))]


@pytest.fixture
def saved(tmp_path):
    def save(content, name="given.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


def npy(array):
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


@pytest.mark.parametrize("name", EXPECTED["same_class"])
def test_same_class(name):
    assert [w.replace("⋆", "0").replace("λ", "1") for w in words(read(CASES / name))] == WORDS


@pytest.mark.parametrize(
    ("name", "cause"),
    {
        "short_row.csv": "line 4 has too few labels",
        "empty_cell.csv": "line 3: hypothesis h2 has no label at point x1",
        "no_rows.csv": "there is no hypothesis",
        "numbered_header.csv": "line 1: .* --header or --no-header",
    }.items(),
)
def test_refused_cases(command, name, cause):
    with pytest.raises(BadInput, match=f"{name}.*{cause}"):
        read(CASES / name)
    assert command("dim", CASES / name).code == 2


def test_the_header_option_settles_doubt():
    assert words(read(CASES / "numbered_header.csv", True)) == WORDS
    assert words(read(CASES / "numbered_header.csv", False)) == ["0123", *WORDS]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace(",", " ,\u00a0"),
        CLEAN.replace(",1", ",1.0").replace("h2", '"h2" '),
        CLEAN.replace(",", "   "),
        "sep=;\n" + CLEAN.replace(",", ";"),
        f"Exported,2026\n\n# a remark, with commas\n{CLEAN}",
        f"```csv\n{CLEAN}```\n",
        "".join(f",,{line}\n" for line in CLEAN.split()),
        "".join(f"{line.partition(',')[2]},{line.partition(',')[0]}\n" for line in CLEAN.split()),
        "".join(f"|{line}|\n" for line in CLEAN.replace(",", "|").split()).replace(
            "\n", "\n|---|---|\n", 1
        ),
        CLEAN.replace("hypothesis,", "").replace(",", " "),
    ],
)
def test_as_people_save_it(saved, content):
    table = read(saved(content))
    assert words(table) == WORDS
    assert (table.points[3], table.hypotheses[1]) == ("x4", "h2")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("x,y\na,b\nb,a\n", "line 1.*--header or --no-header"),
        ("0,1\n0,0\n1,1\n", "line 1.*--header or --no-header"),
        ("word\n0011\n0101\n", "line 1.*--header or --no-header"),
        ("h1,0,0\nh2,0,1\n", "first column could be"),
        ("id,x,y\n1,0,0\n2,0,1\n", "column id could be"),
        (",0,0\n0,0,1\n1,1,0\n", "line 1: a label is missing"),
        (CLEAN + "Total,2,2,2,2\n", "line 7: the row Total"),
        (CLEAN.replace("x4", "Notes"), "line 1: the column Notes"),
        (CLEAN.replace("x4", "x3"), "line 1: two points are named x3"),
        (CLEAN.replace("h4", "h1"), "line 5: two different hypotheses are named h1"),
        (CLEAN.replace("h2", "#2"), "line 3: this could be a comment or a row"),
        (CLEAN.replace("h2", '"h2'), "line 3: a quote"),
        ("0\n0,0,1\n0,1,0\n", "line 1 has too few"),
        ("001\n01\n011\n", "line 2 has too few"),
        (CLEAN.replace("h2", "hé").encode("latin-1"), "line 3: this is not UTF-8"),
        (CLEAN.encode("utf-16-le"), "line 1: this is not UTF-8"),
        ("", "no hypothesis"),
    ],
)
def test_doubt_is_refused(saved, content, cause):
    with pytest.raises(BadInput, match=f"given.csv.*{cause}"):
        read(saved(content))


def test_labels_are_text_except_for_whole_decimals(saved):
    assert read(saved("name,x\na,1\nb,01\nc,1.0\nd,1e0\ne,0.50\n")).hypotheses == tuple("abde")
    assert read(saved("(0,1) (0,1)\n(1,0) (0,1)\n")).labels == ("(0,1)", "(1,0)")
    assert words(read(saved("0.0\n1.0\n"))) == ["0", "1"]


@pytest.mark.parametrize(
    "data",
    [
        ROWS,
        WORDS,
        set(WORDS),
        " ".join(WORDS),
        [" ".join(word) for word in WORDS],
        {"table": WORDS},
        *(np.array(ROWS, dtype) for dtype in (np.uint8, bool, np.float32, str, object)),
        np.array(WORDS),
        list(np.array(ROWS)),
        pandas.DataFrame(ROWS),
        pandas.read_csv(CASES / "clean.csv"),
        pandas.read_csv(CASES / "data_frame_with_index.csv"),
    ],
)
def test_in_memory(data):
    assert words(table := read(data)) == WORDS
    assert read(table) is table


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ([[0, 1], [0]], "row 1 has 1 labels"),
        (np.array([[0, np.nan]]), "no label at point 1"),
        (np.ma.masked_equal([[0, 9]], 9), "no label at point 1"),
        (pandas.DataFrame([[0, None]], dtype="Int64"), "no label at point 1"),
        (np.zeros((2, 2, 2)), "cannot be a label"),
        (np.broadcast_to(0, (10**5, 10**5)), "too large"),
        (iter(lambda: "01", None), "the limit is 1,000,000"),
        ([0, 1], "expected a row"),
        ({"table": ROWS, "point": []}, "'point' is none of"),
        ({"table": ROWS, "points": ["x"]}, "1 point names"),
        ("cantr:points=4", "Did you mean cantor"),
        ("missing.csv", "no such file$"),
    ],
)
def test_refused_in_memory(data, cause):
    with pytest.raises(BadInput, match=cause):
        read(data)


def test_npy_without_pickles(saved):
    assert words(read(saved(npy(ROWS), "c.npy"))) == WORDS
    with pytest.raises(BadInput, match="array of numbers or text"):
        read(saved(npy(np.array(ROWS, dtype=object)), "c.npy"))


def test_python_function(saved, command):
    path = saved(f"def rows():\n print(1)\n yield from {ROWS}\ndef bad():\n 1 / 0\n", "c.py")
    assert command("dim", f"{path}:rows", "--json").json["values"] == EXPECTED["values"]
    for name, cause in ((":bad", "line 5 raised Zero"), (":no", "no function"), ("", "name the")):
        with pytest.raises(BadInput, match=cause):
            read(f"{path}{name}")


def test_a_file_past_the_limit_is_not_read(saved, monkeypatch):
    monkeypatch.setattr(text, "MAX_FILE_BYTES", 10)
    with pytest.raises(BadInput, match="past the limit"):
        read(saved(CLEAN))


def test_an_index_counts_rows_as_the_user_wrote_them():
    find = Names.of_hypotheses(read({"table": ["0", "0", "1"], "hypotheses": ["a", "b", "c"]}))
    assert [find(name) for name in (0, 1, 2, "b", "c")] == [0, 0, 1, 0, 1]
    find = Names.of_points(read({"table": ["01"], "points": [1, 2]}))
    assert (find("1"), find(2), find(0)) == (0, 1, 0)
    with pytest.raises(BadInput, match="name of one point and the index of another"):
        find(1)


def test_regularizers(saved):
    table = read({"table": ["00", "01", "00"], "hypotheses": ["a", "b", "c"]})
    psi = (Fraction(1, 10), Fraction(1, 3))

    def given(source):
        return regularizers.read(source, {"class_": table})

    named = {"b": "1/3", "a": 0.1}
    for source in (saved('[0.1, "1/3"]'), [0.1, "1/3", "1e-1"], named, pandas.Series(named)):
        assert given(source).psi(table) == psi
    assert given(np.array([[1, 2], [4, 3]])).by_point(table) == ((1, 2), (4, 3))
    for source, cause in [
        ([1], "there are 1 numbers"),
        ([1, 2, 3], "hypothesis a: its row is repeated"),
        ([[1, 2], [1, "x"]], "point 1: hypothesis b: 'x' is not a number"),
        ({"a": 1}, "hypothesis b is missing"),
        (saved('{"a": 1, "a": 2}'), "'a' is repeated"),
    ]:
        with pytest.raises(BadInput, match=cause):
            given(source)


def test_a_regularizer_found_can_be_given_back(saved):
    found = saved(verifier.represent(INSTANCES / "learner.json").to_json())
    table = read({"table": ["10", "01", "00"], "hypotheses": ["first", "second", "zero"]})
    assert regularizers.read(found, {"class_": table}).psi(table) == (2, 1, 0)


@pytest.mark.parametrize(
    "content",
    [
        "a,b,<,1/2\nb,a,<=,-0.25\n",
        "My system\n\nBound; Relation ;left;right;why\n0,5;<;a;b;first\n−1 / 4;≤;b; a\n",
        "left right relation bound\na b < 5e-1\nb a <= -.25",
    ],
)
def test_constraints_as_people_save_them(saved, content):
    left, right, strict, above, below = systems.read(saved(content), {}).rows(np.arange(2))
    assert (left, right, strict) == ([0, 1], [1, 0], [True, False])
    assert list(map(Fraction, above, below)) == [0.5, -0.25]


READERS = {
    "class": (read, sorted(CASES.iterdir())),
    "system": (lambda source: systems.read(source, {}), [INSTANCES / "system.csv"]),
    "choices": (
        lambda source: choices.read(source, {}),
        [INSTANCES / "menus.csv", INSTANCES / "learner.json"],
    ),
    "regularizer": (lambda source: regularizers.read(source, {"c": read("00 01")}), []),
}
SCRAPS = [*'",;\t |#[]{}:/.-0 1x\n\r\0é²', "1e999999999", "null", "true", '"\\ud800"', "hypothesis"]


def is_read(reader, source):
    """What is read must also pass the checker's own reader."""
    try:
        found = reader(source)
    except BadInput:
        return False
    type(found).load(json.loads(dumps(found.dump())))
    return True


@pytest.mark.parametrize("kind", READERS)
def test_damaged_files_are_read_or_refused(saved, kind, seeds=range(400)):
    reader, paths = READERS[kind]
    samples = [(p.read_bytes(), p.suffix) for p in paths] or [(b'[[1, "1/2"], [0.5, 2]]', "")]
    samples += [(npy(ROWS), ".npy")] * (kind == "class")
    outcomes = set()
    for random in map(Random, seeds):
        data, suffix = random.choice(samples)
        for _ in range(random.randint(1, 4)):
            at, cut = random.randrange(len(data) + 1), random.choice([0, 0, 1, 1, 5, 999])
            data = data[:at] + random.choice(SCRAPS).encode() + data[at + cut :]
        outcomes.add(is_read(reader, saved(data, f"fuzz{suffix}")))
    assert outcomes == {True, False}


def junk(random, depth=3):
    leaves = [0, 1, 1, -1, 2**70, 0.5, float("nan"), None, True, "", "a", "0", "<", "a,b", b"x", 1j]
    size = random.choice([0, 1, 2, 2, 2, 4])
    if not depth or random.random() < 0.2:
        return random.choice([*leaves, np.zeros((size, size), int), np.zeros(size), np.array(1)])
    if random.random() < 0.3:
        keys = [
            "table choices",
            "table points",
            "sample output",
            "menu choice",
            " ".join(systems.KEYS),
        ]
        return {key: junk(random, depth - 1) for key in random.choice(keys).split()}
    return random.choice([list, tuple])(junk(random, depth - 1) for _ in range(size))


@pytest.mark.parametrize("kind", READERS)
def test_junk_in_memory_is_read_or_refused(kind, seeds=range(2000)):
    reader = READERS[kind][0]
    assert {is_read(reader, junk(Random(s), 1 + s % 3)) for s in seeds} == {True, False}
