"""Files that could pass for another class: each is read as it is meant, or refused by its cause."""

import re
import zipfile
from pathlib import Path

import networkx
import openpyxl
import pandas
import pytest

import verifier
from verifier import BadInput, class_table

CASES = Path(__file__).parents[1] / "cases" / "faults"
SQUARE = [[0, 0], [0, 1], [1, 0], [1, 1]]


@pytest.mark.parametrize(
    ("name", "cause"),
    {
        "formula_without_value.xlsx": r"formula in cell A\d was saved without its result",
        "formula_placeholder.xlsx": "saved without its result",
        "merged.xlsx": "merged cells .* hide a value",
        "strict.xlsx": "Strict Open XML",
        "repeated_name.data": "the first column could be the hypotheses' names",
        "hypergraph.hgr": "hMETIS .* --sets",
        "gap_ranges.txt": "1..3 is a range",
    }.items(),
)
def test_refused_by_its_cause(name, cause):
    with pytest.raises(BadInput, match=cause):
        class_table(CASES / name)


@pytest.mark.parametrize("name", ["booleans.xlsx", "filter.xlsx"])
def test_read_as_it_is_meant(name):
    assert sorted(class_table(CASES / name)) == SQUARE


def workbook(path, rows, *edits):
    """A workbook as openpyxl saves it, with some of its XML replaced."""
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(path)
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    for old, new in edits:
        assert any(re.search(old, part) for part in parts.values())
        parts = {name: re.sub(old, new, part) for name, part in parts.items()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return path


def test_a_formula_counts_only_with_its_result(tmp_path):
    path, rows = tmp_path / "book.xlsx", [*SQUARE[:3], [1, "=A4"]]
    result, calculated = ("<v ?/>|<v></v>", "<v>1</v>"), (' fullCalcOnLoad="1"', "")
    assert class_table(workbook(path, rows, result, calculated)) == SQUARE
    unfinished = ('fullCalcOnLoad="1"', 'calcCompleted="0"')
    for edits in ([calculated], [result], [result, unfinished]):
        with pytest.raises(BadInput, match="cell B4 was saved without"):
            class_table(workbook(path, rows, *edits))
    empty_text = ('<c r="A5"', '<c r="A5" t="str"')
    assert class_table(workbook(path, [*SQUARE, ['=""']], calculated, empty_text)) == SQUARE


def test_a_sheet_of_formulas_is_not_passed_over(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["=1", "=0"])
    book.create_sheet("Old").append([0, 1])
    book.save(path := tmp_path / "book.xlsx")
    with pytest.raises(BadInput, match="name one of the sheets"):
        class_table(path)
    assert class_table(f"{path}:Old") == [[0, 1]]


def test_a_constraint_made_of_formulas_does_not_vanish(tmp_path):
    rows = [["a", "b", "<", 0], ["=B1", "=A1", "=C1", "=D1"]]
    with pytest.raises(BadInput, match="without its result"):
        verifier.constraints(workbook(tmp_path / "book.xlsx", rows))


def test_merged_cells_that_hide_nothing_are_read(tmp_path):
    merges = '<mergeCells><mergeCell ref="A1:B1"/><mergeCell ref="A2:B2"/></mergeCells>'
    edit = ("</sheetData>", "</sheetData>" + merges)
    assert class_table(workbook(tmp_path / "book.xlsx", [["A title"], *SQUARE], edit)) == SQUARE


def test_true_in_text_is_no_heading_and_no_third_label(saved):
    with pytest.raises(BadInput, match="line 1: point 1 has both FALSE and 0"):
        class_table(saved("TRUE,FALSE\n0,0\n0,1\n1,1\n"))
    assert class_table(saved("True,0\nFalse,1\nTrue,1\n"), header=False)[1] == ["False", "1"]
    assert len(class_table(saved("# labels: true\ntrue,0\n1,0\ntrue,1\n"))) == 3


def test_a_question_mark_is_a_missing_value(saved):
    path = CASES / "question_mark.data"
    for given in (path, saved("01\n?0\n"), [[0, 1], ["?", 0]]):
        with pytest.raises(BadInput, match=r"\? is a missing value"):
            verifier.dim(given, header=False)
    assert verifier.dim(path, "vc", undefined="?", header=False).values == {"vc": 1}
    assert class_table(saved("# labels: ?\n01\n?0\n"))[1] == ["?", "0"]


@pytest.mark.parametrize(
    "content",
    [
        "animal,x,y\nant,0,0\nbee,0,1\ncat,1,0\ndog,1,1\ndog,0,0\n",
        "0,0,ant\n0,1,bee\n1,0,cat\n1,1,dog\n0,0,dog\n",
        "1,0,0\n2,0,1\n3,1,0\n4,1,1\n4,0,0\n",
        "id,x,y\n7,0,0\n3,0,1\n9,1,0\n3,1,1\n",
    ],
)
def test_a_repeated_name_does_not_make_a_point(content, saved):
    with pytest.raises(BadInput, match=r"could be .*names or a point"):
        class_table(saved(content))


def test_a_frame_with_a_repeated_name():
    with pytest.raises(BadInput, match="set_index"):
        class_table(pandas.read_csv(CASES / "repeated_name.data", names=["animal", "x", "y"]))


def test_labels_that_repeat_are_still_a_point(saved):
    assert len(class_table(saved("0,0\n1,0\n2,0\n2,1\n"))) == 4
    assert len(class_table(saved("red,0\nred,1\nblue,0\nblue,1\ngreen,0\ngreen,1\n"))) == 6


CYCLE = networkx.cycle_graph(7)


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        ("Bw\nBg\n", "graphs.g6", "graph6"),
        (networkx.to_graph6_bytes(CYCLE).decode(), "given.txt", "graph6"),
        (networkx.to_graph6_bytes(CYCLE, header=False).decode() * 2, "given.txt", "graph6"),
        (networkx.to_sparse6_bytes(CYCLE, header=False).decode(), "given.txt", "sparse6"),
        ("c two sets\np hs 3 2\n1 2\n2 3\n", "given.txt", "PACE"),
        ("p edge 3 1\ne 1 2\n", "given.txt", "DIMACS"),
        ("0 1\n1 2\n", "graph.edgelist", "list of edges"),
        ("%%MatrixMarket matrix array integer general\n1 1\n1\n", "given.txt", "Matrix Market"),
        ("% data\n@RELATION r\n@data\n0,1\n", "given.txt", "ARFF"),
        ("1 1:1\n0 2:1\n", "data.libsvm", "LIBSVM"),
    ],
)
@pytest.mark.parametrize("sets", [False, True])
def test_other_formats_are_refused_by_name(content, name, cause, sets, saved):
    with pytest.raises(BadInput, match=cause):
        class_table(saved(content, name), sets=sets)


def test_words_are_not_taken_for_graphs(saved):
    assert len(class_table(saved("CA\nCC\nAC\n"))) == 3
    assert len(class_table(saved("CA\nCC\n"), header=False)) == 2


@pytest.mark.parametrize("content", ["[[1,3..9],[1,2]]", "[[1..n]]", "[ [ 1 .. 3 ] ]", "[[1.. 3]]"])
def test_a_range_is_no_label(content, saved):
    with pytest.raises(BadInput, match=r"range|left out"):
        class_table(saved(content))


def test_a_heading_in_a_list_is_never_taken_for_a_hypothesis(tmp_path):
    rows = [["a", "b"], [0, 1], [1, 1]]
    (tmp_path / "rows.json").write_text(str(rows).replace("'", '"'))
    for source in rows, tmp_path / "rows.json":
        with pytest.raises(BadInput, match="--header is for a sheet"):
            class_table(source, header=True)
        assert len(class_table(source, header=False)) == 3
