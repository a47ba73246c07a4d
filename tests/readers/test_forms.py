"""What other programs print and save: read as the clean form is, or refused with the cause."""

import json
import re
from fractions import Fraction
from itertools import product
from random import Random

import networkx
import numpy as np
import openpyxl
import pandas
import pytest
from conftest import ROOT

import verifier
from verifier import BadInput
from verifier.api.classes import class_table
from verifier.readers import choices, classes, planes, regularizers, systems, targets

FORMS = ROOT / "tests" / "cases" / "forms"
EXPECTED = json.loads((FORMS / "expected.json").read_text())
WORDS = EXPECTED["class"].split()
ROWS = [list(map(int, word)) for word in WORDS]
ARRAY, TUPLES = np.array(ROWS), list(map(tuple, ROWS))
FRAME = pandas.DataFrame(ROWS, index=["h1", "h2", "h3", "h4"], columns=["a", "b", "c"])
PLAIN = FRAME.reset_index(drop=True)
WIDE = np.random.default_rng(0).integers(0, 12, (6, 50))
FANO = [[0, 1, 2], [0, 3, 4], [0, 5, 6], [1, 3, 5], [1, 4, 6], [2, 3, 6], [2, 4, 5]]


def lines(rows, between=" ", start="", end=""):
    return "".join(start + between.join(map(str, row)) + end + "\n" for row in rows)


@pytest.mark.parametrize(
    "name", [*EXPECTED["same_class"], "words_with_commas.txt", "named_words.csv", "gap.g"]
)
def test_cases_that_are_read(name):
    assert class_table(FORMS / name) == ROWS


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        *((name, "is a missing value") for name in EXPECTED["refused_as_missing_values"]),
        ("words_on_one_line.txt", "one word to a line"),
        ("saved_twice.csv", "column Unnamed: 0 could be names"),
    ],
)
def test_cases_that_are_refused(name, cause):
    with pytest.raises(BadInput, match=f"{name}, line .*{cause}"):
        class_table(FORMS / name)


def test_other_cases():
    assert class_table(FORMS / "comment_inside_quotes.csv") == [["one\n# two"], ["one\n# three"]]
    assert verifier.constraints(FORMS / "infinite_bound.csv").verdict == "holds"
    fano = verifier.verify("lemma4-mixing", plane=FORMS / "wrapped_fano.txt")
    assert (fano.verdict, fano.values["min_edges"]) == ("holds", 5)
    for command, name, cause in [
        (verifier.constraints, "decimal_comma_beside_note.csv", "line 2: 0,5 could be one number"),
        (verifier.represent, "two_subjects.csv", "names 2 subjects"),
        (verifier.represent, "no_choice.csv", "line 3 has no choice"),
    ]:
        with pytest.raises(BadInput, match=cause):
            command(FORMS / name)


PRINTED = [
    *(show(x) for show in (str, repr) for x in (ARRAY, ARRAY.astype("u1"), ARRAY * 1.0)),
    *(show(x) for show in (str, repr) for x in (ARRAY == 1, ARRAY.astype(str), np.array(WORDS))),
    *map(repr, [TUPLES, tuple(TUPLES), WORDS, list(ARRAY), [list(row) for row in ARRAY]]),
    repr(ARRAY.view(np.matrix)),
    repr({"table": TUPLES}),
    "{" + str(TUPLES)[1:-1] + "}",
    "\n".join(map(str, ROWS)),
    "\n".join(map(str, TUPLES)),
    ",\n".join(map(str, ROWS)) + ",",
    "\n".join(map(repr, WORDS)),
    lines(ROWS, ",", "(", ")"),
    lines(ROWS, ",", '"', '"'),
    lines(ROWS, " ", "", ";"),
    f">>> H\n{ARRAY!r}\n",
    f"In [1]: H\nOut[1]: {ROWS}",
    f"H = np.array({ROWS})  # the class",
    "H = [\n" + lines(ROWS, ", ", "    [", "],  # a row") + "]\n",
    f"tensor({ROWS}, device='cuda:0')",
    f"Matrix({ROWS})",
    f"matrix(GF(2), {ROWS})",
    "sage: M\n" + lines(ROWS, " ", "[", "]"),
    "gap> H;\n[ [ 0, 0, 0 ], [ 0, 1, \n      1 ], [ 1, 0, 1 ], [ 1, 1, 0 ] ]",
    "H = [0 0 0; 0 1 1; 1 0 1; 1 1 0];",
    "% my class\nH = [0,0,0\n0,1,1\n1,0,1\n1,1,0]",
    "H = [\n" + lines(ROWS, " ", "  ", ";") + "];",
    "['000';'011';'101';'110']",
    ">> H\n\nH =\n\n  4×3 logical array\n\n" + lines(ROWS, "   ", "   "),
    "ans =\n\n Columns 1 and 2:\n\n"
    + lines(ARRAY[:, :2], "   ", "   ")
    + "\n Column 3:\n\n"
    + lines(ARRAY[:, 2:], "   ", "   "),
    "4×3 Matrix{Int64}:\n" + lines(ROWS, "  ", " "),
    "Out[2]= {{0, 0, 0}, {0, 1, 1}, {1, 0,\n  1}, {1, 1, 0}}",
    "(* mine *)\nH = {{0,0,0},{0,1,1},{1,0,1},{1,1,0}} // MatrixForm",
    "Out[2]//MatrixForm=\n" + lines(ROWS, "\t"),
    lines(ROWS, ", ", "{", "}"),
    "     [,1] [,2] [,3]\n" + lines([[f"[{r},]", *row] for r, row in enumerate(ROWS, 1)], "    "),
    *map(str, [FRAME, PLAIN, pandas.DataFrame(ROWS), FRAME.rename_axis("guest")]),
    "> m\n  V1 V2 V3\n" + lines([r, *row] for r, row in enumerate(ROWS, 1)),
    "{000, 011, 101, 110}",
    "⎡0 0 0⎤\n⎢     ⎥\n⎢0 1 1⎥\n⎢1 0 1⎥\n⎣1 1 0⎦",
    PLAIN.to_string(index=False),
    FRAME.to_csv(),
    pandas.DataFrame(ROWS).to_csv(),
    FRAME.reset_index(names="hypothesis").to_csv(),
    pandas.DataFrame({"word": WORDS}).to_csv(),
    pandas.DataFrame({"word": ROWS}).to_csv(),
]


@pytest.mark.parametrize("content", PRINTED)
def test_printed_classes(saved, content):
    assert class_table(saved(content)) == ROWS


@pytest.mark.parametrize(
    "content",
    [
        str(WIDE),
        repr(WIDE),
        pandas.DataFrame(WIDE).to_string(line_width=70),
        pandas.DataFrame(WIDE).add_prefix("x").rename_axis("h").to_string(line_width=70),
    ],
)
def test_wrapped_rows(saved, content):
    assert class_table(saved(content)) == WIDE.tolist()


@pytest.mark.parametrize(
    "content", ["(0,0) (0,1)\n(1,0) (0,1)\n(0,0) (1,1)", "0,0\n1,0\n2,1", "10 11\n11 10"]
)
def test_small_classes_are_not_doubted(saved, content):
    assert len(class_table(saved(content)).points) == 2


def test_a_file_as_a_factor():
    found = class_table(f"{FORMS / 'gap.g'}*cube:points=1")
    assert found == [[*row, y] for row in ROWS for y in (0, 1)]


def test_a_wrapped_list_of_words(saved):
    words = ["".join(word) for word in product("01", repeat=5)]
    assert class_table(saved(str(np.array(words)))) == class_table(words)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (str(np.eye(40, dtype=int)), "left out"),
        (repr(np.zeros((2, 900), int)), "left out"),
        (str(pandas.DataFrame(np.eye(70, 3, dtype=int))), "left out"),
        (repr(pandas.DataFrame(np.eye(3, 70, dtype=int))), "left out"),
        ("{{0, 0}, <<12>>, {1, 1}}", "left out"),
        ("000\n...\n111\n", "left out"),
        ("000\nnan\n111\n", "missing value"),
        (str(np.array([[0, np.nan], [1, 0]])), "missing value"),
        (str(np.ma.masked_equal(ROWS, 1)), "no label"),
        (str(ROWS)[:-5], "ends before"),
        ("[[0,,1],[0,,0]]", "entry is missing"),
        ("[0 0 1; 0 1 1]'", "out of place"),
        (f"{ROWS}.T", "brackets"),
        (f"{ROWS}\n{ROWS}", "cannot be a label"),
        ("[{0, 1}, {1, 2}]", "a set, which has no order"),
        ("cbind(c(0, 0), c(0, 1))\n", "only row"),
        ("Class\n" + "\n".join(map(str, ROWS)), "piece of a printed list"),
        ("0 0 0; 0 1 1; 1 0 1", "only row"),
        ("0,0\n0,1 # second\n1,1\n", "line 2.* looks like a comment"),
        ("0 0 # h1\n0 1 # h2\n", "comment"),
        (PLAIN.to_csv(index=False) * 2, "repeats the heading"),
        (FRAME.to_csv() * 2, "repeats the heading|has no name"),
        ("1,0\n2,1\n3,2\n4,0\n", "first column could be"),
        (PLAIN.to_csv(header=False), "first column could be"),
        (lines([*row, f"h{r}"] for r, row in enumerate(ROWS)), "column 4 could be"),
        (str(pandas.Series(WORDS)), "could be"),
        (pandas.Series(WORDS).to_csv(), "whole words"),
        ("hypothesis,labels\nh1,0 0 1\nh2,0 1 1\n", "whole words"),
        ("hypothesis,bits\nh1,0\nh2,11\nh3,101\n", "whole words"),
        ("hypothesis,signs\nh1,++-\nh2,+-+\n", "whole words"),
        ("k,x,y\n1,0,0\n2,0,1\n3,1,0\n", "column k could be names"),
        ("0 & 0 \\\\\n0 & 1 \\\\\n", "LaTeX"),
        ("000 3\n011 5\n101 3\n", "words"),
        ("subject,x,y\ns1,0,0\ns1,0,1\ns2,1,1\n", "column subject"),
        (FRAME.reset_index(names="guest").to_csv(), "column guest could be names"),
        (PLAIN.assign(id=[7, 3, 5, 9]).to_csv(index=False), "column id could be names"),
    ],
)
def test_what_would_be_misread_is_refused(saved, content, cause):
    with pytest.raises(BadInput, match=cause):
        class_table(saved(content))


@pytest.mark.parametrize("heads", [["0", "1", "2", "3"], ["k", "a", "b", "c"], None])
@pytest.mark.parametrize("names", [[0, 1, 2, 3], ["p", "q", "r", "s"]])
@pytest.mark.parametrize("alphabet", ["01", "ny"])
def test_advice_never_makes_names_a_point(saved, heads, names, alphabet):
    rows = [[name, *(alphabet[y] for y in row)] for name, row in zip(names, ROWS, strict=True)]
    content = lines([heads] * bool(heads) + rows, ",")
    with pytest.raises(BadInput, match="write `hypothesis` at its top") as refusal:
        class_table(saved(content))
    assert "header" not in str(refusal.value).rpartition("given.txt")[2]
    declared = re.search("add the line `(.*)`", str(refusal.value))[1]
    table = class_table(saved(f"{declared}\n{content}"), header=bool(heads))
    assert (len(table), len(table.points)) == (4, 4)


def test_the_header_option_does_not_hide_an_index(saved):
    for content in (PLAIN.reset_index().to_csv(index=False), "0,1\n0,0\n1,0\n2,1\n3,1\n"):
        with pytest.raises(BadInput, match="could be names or a point"):
            class_table(saved(content), header=True)


def test_a_missing_value_can_be_meant(saved):
    content, rows = "hypothesis,x\na,NA\nb,EU\n", [["NA"], ["EU"]]
    assert class_table(meant := class_table(saved(f"# labels: NA\n{content}"))) == meant == rows
    assert class_table({"table": rows, "labels": ["NA"]}) == rows
    assert class_table(saved(f"# labels: NA\n{json.dumps(rows)}", "c.json")) == rows
    assert verifier.dim(saved(content), "vc", undefined="NA").values == {"vc": 0}
    with pytest.raises(BadInput, match=r'"labels": \[\'NA\'\]'):
        class_table(rows)
    with pytest.raises(BadInput, match="line 2: NA is a missing value"):
        verifier.constraints(saved("a,b,<,1\nNA,b,<,1\n"))
    assert verifier.constraints(saved("# labels: NA\nNA,b,<,1\n")).verdict == "holds"


def test_workbooks(tmp_path):
    FRAME.to_excel(path := tmp_path / "c.xlsx", startrow=2, startcol=1)
    assert (class_table(path), class_table(path).hypotheses) == (ROWS, list(FRAME.index))
    book = openpyxl.load_workbook(path)
    for row in [["menu", "choice"], ["tea,milk", "milk"]]:
        (book["menus"] if "menus" in book else book.create_sheet("menus")).append(row)
    book["Sheet1"].append([None, "h5", "#REF!", "#REF!", "#REF!"])
    book.save(path)
    assert verifier.represent(f"{path}:menus").values == {"psi": {"tea": 1, "milk": 0}}
    for sheet, cause in [("", "Sheet1, menus"), (":no", "one of"), (":Sheet1", "line 8.*#REF!")]:
        with pytest.raises(BadInput, match=cause):
            class_table(f"{path}{sheet}")
    path.write_bytes(path.read_bytes()[:900])
    with pytest.raises(BadInput, match=r"not an \.xlsx workbook"):
        class_table(path)


def test_each_column_of_a_frame_keeps_its_type():
    frame = pandas.DataFrame({"x": [2**53, 2**53 + 1], "y": [0.5, 0.5]})
    assert class_table(frame) == [[str(2**53), "0.5"], [str(2**53 + 1), "0.5"]]
    frame = pandas.DataFrame({"x": np.float32([0.1, 0.2]), "y": [0.1, 0.1]})
    assert class_table(frame) == [["0.1", "0.1"], ["0.2", "0.1"]]


def test_float32_is_the_decimal_that_it_prints_as():
    bounds = np.float32([0.1, 0.2, -0.3])
    ring = {"left": [0, 1, 2], "right": [1, 2, 0], "relation": "<=", "bound": bounds}
    frame = pandas.DataFrame(ring)
    for given in (ring, frame, frame.convert_dtypes(), frame.to_records(index=False)):
        found = systems.read(given, {})
        assert found.total(np.arange(3)) == (0, False)
    context, tenths = {"class_": classes.read("00 01", {})}, (Fraction(1, 10), Fraction(9, 10))
    for given in (array := np.float32([0.1, 0.9]), pandas.Series(array)[::-1]):
        assert regularizers.read(given, context).rows == (tenths,)
        assert targets.read_pairs([(0, given)], context) == ((0, tenths),)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (networkx.DiGraph([("00", "01")]), "a graph is not a class"),
        ({"table": networkx.Graph([((0, 0), (0, 1))])}, "a graph is not a class"),
        ([{0, 1}, {1, 2}], "no order"),
        ({"table": ROWS, "points": {"a", "b", "c"}}, "no order"),
        ([["hypothesis", "x"], ["a", "0"]], "looks like a heading"),
        (pandas.DataFrame(WORDS), "whole words"),
        (PLAIN.reset_index(), "column index"),
        (list(PLAIN.itertuples()), "starts with the index"),
        (PLAIN.to_records(), "starts with the index"),
        (pandas.read_csv(FORMS / "saved_twice.csv"), "column Unnamed"),
        (pandas.read_csv(FORMS / "named_words.csv"), "has 2 labels"),
        (pandas.read_csv(FORMS / "spreadsheet_error.csv"), "missing value"),
        (np.array([[0, np.nan]]).astype(str), "missing value"),
    ],
)
def test_refused_objects(given, cause):
    with pytest.raises(BadInput, match=cause):
        class_table(given)


def test_regularizers_in_other_forms(saved):
    context = {"class_": classes.read({"table": ["00", "01"], "hypotheses": ["a", "b"]}, {})}
    series = pandas.Series({"b": 2, "a": 0.5})
    texts = ["[0.5 2. ]", "[Fraction(1, 2), 2]", "{1/2, 2}", "[0.5;2]", "psi\n0.5\n2", str(series)]
    texts += ["0.5 2", "Ranks\npsi;hypothesis;why\n2;b;\n0,5;a;short"]
    for given in (*texts, str(series.to_dict()), series.to_frame(), [0.5, 2]):
        source = saved(given) if isinstance(given, str) else given
        assert regularizers.read(source, context).rows == ((0.5, 2),)
    for given in ({2, 1}, pandas.DataFrame([[5, 6], [7, 8]]), networkx.path_graph(2)):
        with pytest.raises(BadInput):
            regularizers.read(given, context)


def test_infinite_bounds_say_nothing(saved):
    graph = networkx.DiGraph()
    graph.add_weighted_edges_from([("0", "1", np.inf), ("1", "0", -5)])
    rows = [("1", "0", "<", float("inf")), ("0", "1", "<=", -5)]
    texts = ["1,0,<,Inf\n0,1,<=,-5", str(rows), "[Inf -5; Inf Inf]"]
    for given in (graph, rows, *texts):
        system = systems.read(saved(given) if isinstance(given, str) else given, {})
        (left,), (right,), _, above, _ = (column.tolist() for column in system.columns())
        assert (system.names[left], system.names[right], above) == ("0", "1", [-5])
    assert verifier.constraints(rows[:1]).values == {"solution": {"0": 0, "1": 0}}
    with pytest.raises(BadInput, match="-inf"):
        verifier.constraints([("a", "b", "<", -np.inf)])


def test_subjects_and_bracketed_menus(saved):
    frame = pandas.read_csv(FORMS / "two_subjects.csv")
    for given in (frame, frame.set_index("subject"), frame.to_dict("records")):
        with pytest.raises(BadInput, match="2 subjects"):
            choices.read(given, {})
    assert choices.read(frame[:1], {}).names == ("tea", "milk")
    for menu in ("{a,b,c}", "['a', 'b', 'c']"):
        assert choices.read(saved(f'menu,choice\n"{menu}",b'), {}).names == ("a", "b", "c")


@pytest.mark.parametrize(
    "content",
    [
        *map(str, [FANO, np.array(FANO), list(map(set, FANO)), pandas.DataFrame(FANO)]),
        pandas.DataFrame(FANO).to_csv(),
        "L := " + str((np.array(FANO) + 1).tolist()).replace("4, ", "4,\n  ") + ";",
        lines(FANO, "  ", " "),
        lines(FANO, "\n "),
        lines(FANO, ", ", "{", "},"),
    ],
)
def test_printed_planes(saved, content):
    assert [sorted(line.tolist()) for line in planes.read(saved(content), {}).lines] == FANO


def test_planes_with_an_index_or_wrapped(saved, public):
    with pytest.raises(BadInput, match="numbers the rows"):
        planes.read(saved(pandas.DataFrame(FANO).to_csv(header=False)), {})
    plane = planes.read(public / "planes-wrapped" / "pg217.txt", {})
    assert (plane.q, set(map(len, plane.lines))) == (17, {18})


def test_any_character_in_a_name_or_a_label():
    odd = ["a\x00b", "\x1b[2Jm]", "\ud800", "\u202ex", "a\nb"]
    table = class_table({"table": [[y, 0] for y in odd], "hypotheses": odd, "points": odd[:2]})
    assert len(table) == len(class_table(table.to_frame())) == 5
    assert len(class_table(["\ud8000", "0\x1b"])) == 2


SCRAPS = [*"'\",;:\t |#%[]{}()\\.-01x\n", "...", "nan", "array(", " = ", "Columns 1 and 2\n", "  "]


def test_damaged_printouts_are_read_or_refused(saved, seeds=range(500)):
    context = {"class_": classes.read(ROWS, {})}
    samples = [*PRINTED, str(FANO), lines(FANO), "[(0, [1, 0, 0])]", "[('a,b', 'a')]", "[1 2 3 4]"]
    samples += ["[('a', 'b', '<', inf)]", "[0 1; 1 0]", "left,right,relation,bound,id\na,b,<,1,2"]
    outcomes = set()
    for random in map(Random, seeds):
        content = random.choice(samples)
        for _ in range(random.randint(1, 3)):
            at, cut = random.randrange(len(content) + 1), random.choice([0, 0, 1, 1, 5, 999])
            content = content[:at] + random.choice(SCRAPS) + content[at + cut :]
        path = saved(content)
        readers = [one.read for one in (classes, planes, regularizers, systems, choices)]
        for read in (*readers, targets.read_pairs):
            try:
                read(path, context | {"header": random.choice([None, None, True, False])})
                outcomes.add(True)
            except BadInput:
                outcomes.add(False)
    assert outcomes == {True, False}
