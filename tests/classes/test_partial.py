"""A construction with gaps is partial wherever it goes, and files join unions."""

from itertools import combinations, count, product

import pytest

import verifier
from verifier import BadInput

TREE = "partial-tree:d=2,depth=2"
SMALL = "partial-tree:d=2,depth=1"


def natarajan(rows, gaps):  # noqa: RET503
    """By the definition, where a hypothesis gives a word only on points at which it has no gap."""
    for size in count(1):
        for points in combinations(range(len(rows[0])), size):
            defined = [row for row, gap in zip(rows, gaps, strict=True) if not gap[[*points]].any()]
            words = {tuple(row[x] for x in points) for row in defined}
            boxes = (set(product(*zip(*pair, strict=True))) for pair in combinations(words, 2))
            if any(len(box) == 2**size and box <= words for box in boxes):
                break
        else:
            return size - 1


@pytest.mark.parametrize("method", ["auto", "sat"])
def test_its_gaps_make_no_pseudocube(method, certified):
    values = certified(verifier.dim(TREE, method=method)).values
    assert values == {"vc": 1, "natarajan": 1, "ds": 1, "graph": 1}
    assert values == verifier.dim(TREE, undefined="*").values
    assert certified(verifier.pseudocube(TREE, dim=2, method=method)).verdict == "refuted"


@pytest.mark.parametrize(
    ("text", "gaps", "value"),
    [
        (f"{TREE}*cube:points=1", 2 * 292, 2),
        (f"{SMALL}+{SMALL}", 2 * 12, 1),
        (f"{SMALL}+hexagon:background=true", 12, 1),
        # Here * is also a label, of the Cantor class, and stays one.
        (f"{SMALL}*cantor:points=2", 8, 2),
        (f"{SMALL}*cantor:points=2+hexagon", 8, 2),
    ],
)
def test_products_and_unions_keep_the_gaps(text, gaps, value, certified):
    table = verifier.class_table(text)
    assert table.gaps.sum() == gaps
    assert natarajan(table, table.gaps) == value
    for given in (text, table):
        assert certified(verifier.dim(given, "natarajan")).values == {"natarajan": value}


def test_a_product_with_a_file_keeps_the_gaps(tmp_path, certified):
    (tmp_path / "two.txt").write_text("0\n1\n")
    for rest in ("", "+cube:points=1"):
        result = certified(verifier.dim(f"{TREE}*{tmp_path}/two.txt{rest}", "ds"))
        assert result.values == {"ds": 2}


def test_ranges_keep_the_gaps(certified):
    classes = "partial-tree:d=2,depth=1..2"
    rows = certified(verifier.table(classes, "ds,disambiguation")).values["rows"]
    assert [(row["ds"], row["disambiguation"]) for row in rows] == [(1, 1), (1, 2)]
    assert certified(verifier.hunt("ds == 1", class_=classes)).verdict == "holds"
    found = certified(verifier.hunt("disambiguation == 1", class_=classes)).values["table"]
    assert verifier.dim(found, "ds", undefined="*").values == {"ds": 1}


@pytest.mark.parametrize(
    "ask",
    [
        lambda: verifier.dim(TREE, "star"),
        lambda: verifier.dim(TREE, "vc,own", define={"own": lambda rows: 0}),
        lambda: verifier.verify("pac", class_=TREE, epsilon="1/4", delta="1/4"),
        lambda: verifier.table(TREE, "envelope", n=2),
        lambda: verifier.hunt("star > 0", class_=TREE),
        lambda: verifier.verify("lemma2-range", class_=TREE),
        lambda: verifier.represent({"table": TREE, "choices": []}),
        lambda: verifier.represent(lambda sample: 0, class_=TREE, size=1),
        lambda: verifier.one_inclusion_graph(TREE),
    ],
)
def test_what_needs_a_total_class_refuses_it(ask):
    with pytest.raises(BadInput, match="partial"):
        ask()


def test_a_changed_table_does_not_keep_the_old_gaps():
    table = verifier.class_table(SMALL)
    table[0] = ["2", "2"]
    with pytest.raises(BadInput, match="was changed"):
        verifier.dim(table)


def test_a_file_in_a_union_is_like_the_construction(tmp_path, monkeypatch, certified):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "two.txt").write_text("0\n1\n")
    (tmp_path / "my.py").write_text("def two(n=1):\n    return [[0], [1]]\n")
    for text in ("hexagon*{}+warmuth", "{}+hexagon:background=true", "hexagon + {}", "{0}+{0}"):
        expected = verifier.class_table(text.format("cube:points=1"))
        for file in ("two.txt", "my.py:two", "my.py:two:n=1"):
            assert verifier.class_table(text.format(file)) == expected
    assert certified(verifier.dim("hexagon*two.txt+warmuth", "ds")).values == {"ds": 3}
    (tmp_path / "marks.txt").write_text("0$\n1-\n")
    with pytest.raises(BadInput, match="keeps for itself"):
        verifier.dim("marks.txt+hexagon")
    (tmp_path / "marks.txt").write_text("00\n1?\n")
    with pytest.raises(BadInput, match=r"write \* for undefined"):
        verifier.dim("marks.txt+hexagon", undefined="?")
    with pytest.raises(BadInput, match="no such file"):
        verifier.dim("two.txt+three.txt")
