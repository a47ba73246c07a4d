"""Files with damaged bytes and tokens. Each is refused, or else read as it now stands.

What is read is compared with a plain reading of the same file, wherever it has one.
"""

import io
import json
import re
import unicodedata
import zipfile
from contextlib import suppress
from fractions import Fraction
from random import Random

import openpyxl
import pytest

import verifier
from verifier import BadInput, class_table
from verifier.readers import classes, targets

pytestmark = pytest.mark.filterwarnings("ignore::SyntaxWarning", "ignore::DeprecationWarning")

TOKEN = re.compile(rb"\w+|\s|.")
SCRAPS = [
    *"\"',;\t |#[](){}:/.-*=0123\n\r\0é²∅\ufeff\xa0\u2028",
    *("1e999999999", "9" * 5000, "-1", "0.5", "1.0", "null", "true", "NaN", "None", "True"),
    *("[]", "{}", "()", '""', '"\\ud800"', "..", "# "),
]
ROWS = [[0, 0, 1], [1, 1, 1], [1, 2, 0]]  # no two differ in only one cell
TABLE = classes.read({"table": ROWS, "points": [*"abc"], "hypotheses": [*"fgh"]}, {})


def damaged(data, random):
    for _ in range(random.choice([1, 1, 1, 2, 3])):
        if random.random() < 0.25:
            at = random.randrange(len(data) + 1)
            data = data[:at] + random.randbytes(random.randint(0, 1)) + data[at + 1 :]
            continue
        tokens = TOKEN.findall(data) or [b""]
        at, start = random.randrange(len(tokens)), random.randrange(len(tokens))
        scrap, copied = random.choice(SCRAPS).encode(), tokens[start : start + 9]
        new = random.choice([[], [scrap], [scrap], copied[:1], copied[:1], copied])
        tokens[at : at + random.choice([0, 1, 1, 1, 3, 9])] = new
        data = b"".join(tokens)
    return data


@pytest.fixture
def fuzz(tmp_path):
    """Gives the content and the result of each damaged file that `read` does not refuse."""

    def accepted(name, samples, read, seeds, damage=damaged):
        found = []
        for seed in seeds:
            random = Random(seed)
            data = damage(random.choice(samples), random)
            (tmp_path / name).unlink(missing_ok=True)  # overwriting would wait for the disk
            (tmp_path / name).write_bytes(data)
            try:
                found.append((data, read(tmp_path / name)))
            except BadInput as refusal:
                assert len(str(refusal)) < 1000, data
            except Exception as error:
                raise AssertionError(f"seed {seed}: {data!r:.2000}") from error
        assert 0 < len(found) < len(seeds)
        return found

    return accepted


def sets_of(table):
    return {frozenset(x for x, y in zip(table.points, row, strict=True) if y) for row in table}


SYSTEMS = [b"1 2\n{}\n10\n2 10 3\n", b"a,b\nc\nb,c,d\n", b'"a b";c\nc\n', b"x\ty\r\ny\tz\r\n"]


def test_a_set_on_each_line(fuzz, seeds=range(1500)):
    compared = 0
    for data, table in fuzz("s.txt", SYSTEMS, lambda path: class_table(path, sets=True), seeds):
        text = unicodedata.normalize("NFC", data.decode("utf-8-sig"))
        lines = [line for line in re.split("\r\n|\r|\n", text) if line.strip(" \t,;")]
        if all(re.fullmatch(r"[\w \t,;]+|\{\}", line) for line in lines):
            assert sets_of(table) == {frozenset(re.findall(r"\w+", one)) for one in lines}, data
            compared += 1
        elif not re.search(r"[#.=%>]|set", text):  # no comment, decimal or line of a session
            kept = "".join(table.points)
            assert set(re.findall(r"\w", text)) == set(re.findall(r"\w", kept)), data
    assert compared > len(seeds) // 10


def test_a_printed_list_of_sets(fuzz, seeds=range(1000)):
    samples = [b"[[1, 2], [], [10], [2, 10]]", b'{"f": ["a", "b"], "g": []}', b"{{1, 2}, {}, {3}}"]
    for data, table in fuzz("s.txt", samples, lambda path: class_table(path, sets=True), seeds):
        with suppress(ValueError):
            plain = json.loads(data)
            sets = plain.values() if isinstance(plain, dict) else plain
            if all(type(x) is int or x in [*"abfg"] for one in sets for x in one):
                assert sets_of(table) == {frozenset(map(str, s)) for s in sets}, data


def place(reference, names):
    name = str(reference).strip().strip("\ufeff")
    return names.index(name) if name in [*names] else int(float(name))


def entries(data, key):
    """The target and the other value of each entry, if the file is JSON."""
    try:
        plain = json.loads(data, parse_float=str)
    except ValueError:
        return None
    plain = [plain] if isinstance(plain, dict) else plain
    return [(one["target"], one[key]) if isinstance(one, dict) else one for one in plain]


def test_tasks(fuzz, seeds=range(1500)):
    samples = [b'[{"target": "g", "points": ["a", 2]}, [0, [1, 0]]]', b"[[0, [1, 2]], [2, [0, 1]]]"]
    for data, tasks in fuzz("t", samples, lambda t: targets.read_tasks(t, {"c": TABLE}), seeds):
        if plain := entries(data, "points"):
            meant = [(place(h, "fgh"), sorted(place(x, "abc") for x in xs)) for h, xs in plain]
            assert [(h, list(xs)) for h, xs in tasks] == meant, data


def test_pairs(fuzz, seeds=range(1500)):
    samples = [b'[{"target": "g", "distribution": ["1/2", 0.5, 0]}, [2, [0, 1, 0]]]']
    for data, pairs in fuzz("p", samples, lambda p: targets.read_pairs(p, {"c": TABLE}), seeds):
        if plain := entries(data, "distribution"):
            meant = [
                (place(h, "fgh"), tuple(Fraction("".join(str(p).split())) for p in chances))
                for h, chances in plain
            ]
            assert list(pairs) == meant, data


def workbook():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in [["hypothesis", *"abc"], *([h, *row] for h, row in zip("fgh", ROWS, strict=True))]:
        book.active.append(row)
    book.active.merge_cells("F1:G1")
    book.save(saved)
    with zipfile.ZipFile(saved) as archive:  # without the time of day, so that seeds repeat
        parts = {name: archive.read(name) for name in archive.namelist()}
    return parts | {
        "docProps/core.xml": re.sub(rb"\d{4}-[\d:T-]+Z", b"", parts["docProps/core.xml"])
    }


def zipped(parts):
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        for name, content in parts.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return saved.getvalue()


def test_a_damaged_archive_never_gives_another_class(fuzz, seeds=range(150)):
    for _, table in fuzz("b.xlsx", [zipped(workbook())], class_table, seeds):
        assert (table, table.points, table.hypotheses) == (ROWS, [*"abc"], [*"fgh"])


def test_a_damaged_sheet_loses_no_row(fuzz, seeds=range(300)):
    sheet, parts = "xl/worksheets/sheet1.xml", workbook()

    def damage(xml, random):
        """One number or address of the sheet gives way to another."""
        old = random.choice(list(re.finditer(rb'(?<= r=")\w+|(?<=<v>)\d', xml)))
        new = random.choice([b"1", b"2", b"3", b"4", b"7", b"B2", b"C3", b"D4", b"", b"-1"])
        return zipped(parts | {sheet: xml[: old.start()] + new + xml[old.end() :]})

    for data, table in fuzz("b.xlsx", [parts[sheet]], class_table, seeds, damage):
        xml = zipfile.ZipFile(io.BytesIO(data)).read(sheet)
        assert (table.points, table.hypotheses) == ([*"abc"], [*"fgh"]), xml
        assert sorted(y for row in table for y in row) == sorted(
            map(int, re.findall(rb"<v>(.*?)<", xml))
        )


LEARNER = b"""def f(sample, point):
    labels = [y for x, y in sample if x <= point]
    return labels[-1] if labels else 0
"""


def test_a_learner(fuzz, seeds=range(600)):
    def error(path):
        return verifier.score(ROWS, learner=f"{path}:f", n=2, distinct=True, jobs=1).values["error"]

    for data, found in fuzz("l.py", [LEARNER], error, seeds):
        exec(data, defined := {})
        mistakes = [
            sum(float(defined["f"](((z, h[z]),), x)) != h[x] for x, z in (pair, pair[::-1]))
            for h in ROWS
            for pair in [(0, 1), (0, 2), (1, 2)]
        ]
        assert found == max(mistakes), data


CLAIMS = b"""from verifier.claims import *
@claim("mine", n=whole(1, 3, default=2), p=between(0, 1, default=1), k=FLAG)
def mine(run, n, p, k):
    "It is so."
    vc = run.dim([[0, 1], [1, 1]], kind="vc")["vc"]
    run.asserts("small", vc <= n, id="s")
    run.report(vc=vc)
steps = [Step("First.", mine, ["s"], sizes=[{"n": 1}], value="vc"), Step("Then.")]
Theorem("Lemma", "1", "So.", steps, "The rest.")
ladder(mine, n=[1, 2])
"""


def test_a_file_of_claims(fuzz, certified, seeds=range(600)):
    def proved(path):
        result = verifier.theorem("1", claims=path, jobs=1)
        return str(certified(result, claims=path, jobs=1))

    fuzz("c.py", [CLAIMS], proved, seeds)
