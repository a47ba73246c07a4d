import pytest

import verifier
from verifier import Interval, driver
from verifier.render import results, review
from verifier.render.markdown import markdown

RANGE = ("table", "cantor:points=2..4", "--compute", "vc,graph", "--jobs", 1)


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_csv_and_plot_are_written_and_replaced(command, tmp_path):
    for _ in range(2):
        assert command(*RANGE, "--out", "t.csv", "--plot", "t.png").code == 0
    assert (tmp_path / "t.csv").read_text().splitlines() == [
        "checked_class,points,vc,graph",
        "cantor:points=2,2,1,1",
        "cantor:points=4,4,undefined,2",
    ]
    assert (tmp_path / "t.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("suffix", "row"),
    [("md", "| 4 | undefined | 2 |"), ("tex", "4 & undefined & 2"), ("html", "<td>undefined</td>")],
)
def test_a_document_has_the_rows_and_then_what_was_not_checked(suffix, row, tmp_path):
    verifier.table("cantor:points=2..4", "vc,graph", out=f"t.{suffix}")
    assert "Not checked:" in (tmp_path / f"t.{suffix}").read_text().partition(row)[2]


def test_bounds_are_shown_as_bounds():
    result = verifier.table("cube:points=1..3", "vc")
    for row, cell in zip(
        result.values["rows"], [Interval(1, 2), Interval(2), Interval()], strict=True
    ):
        row["vc"] = cell
    cells = [line.rpartition(",")[2] for line in results.csv(result.run).splitlines()]
    assert cells == ["vc", "1..2", "2..", ".."]
    text = markdown(review.alone(result.entry, pictures=False))
    assert "| 1 | 1 to 2 |\n| 2 | at least 2 |\n| 3 | unknown |" in text
    assert "only bounds" in text.rpartition("Not checked:")[2]


def test_a_user_s_function_is_named_as_trusted_in_every_file(tmp_path):
    for name in ("t.csv", "t.md"):
        verifier.table("cube:points=1..2", "size", define={"size": len}, out=name)
        assert "trusting your function size" in (tmp_path / name).read_text()


def test_a_qualified_answer_does_not_say_that_nothing_is_unchecked():
    assert verifier.hunt("hypotheses < 1", class_="hexagon").unchecked.startswith("Nothing")
    qualified = verifier.hunt("size < 1", class_="hexagon", define={"size": len})
    assert "trusting your function size" in qualified.unchecked


def test_the_terminal_has_every_row():
    assert "in all" not in str(verifier.table("singletons:points=1..45", "hypotheses"))


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--out mine.csv", "would be replaced"),
        ("--plot mine.svg", "would be replaced"),
        ("--out t.xlsx", "a table is"),
        ("--plot t.jpg", "a plot is"),
        ("--out t.md --cert t.md", "also the place"),
    ],
)
def test_a_bad_place_is_refused_before_the_work(words, cause, command, tmp_path, monkeypatch):
    monkeypatch.setattr(driver, "prove", lambda *_: pytest.fail("the work began"))
    for name in ("mine.csv", "mine.svg"):
        (tmp_path / name).write_text("points,vc\n")
    outcome = command(*RANGE, *words.split())
    assert outcome.code == 2 and cause in outcome.err


def test_a_learning_curve_is_drawn_against_the_sample_size():
    result = verifier.table("cube:points=3", "any,hard", n="1..3", distinct=True)
    (axes,) = result.pictures()["range"].figure().axes
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("sample size n", "fewest mistakes")
    assert [line.get_xydata().tolist() for line in axes.lines] == [
        [[1, 1], [2, 1], [3, 2]],
        [[1, 1], [2, 2], [3, 3]],
    ]


def test_two_ranges_give_a_panel_for_each_term_and_a_row_for_each_pair(tmp_path):
    result = verifier.table("cube:points=1..2", "vc,any", m="0..1", out=tmp_path / "t.csv")
    panels = result.pictures()["range"].figure().axes
    assert [(axes.get_title(), len(axes.lines)) for axes in panels] == [("vc", 2), ("any", 2)]
    assert (tmp_path / "t.csv").read_text().splitlines() == [
        "checked_class,points,sample_size,vc,any",
        "cube:points=1,1,0,1,1",
        "cube:points=1,1,1,1,0",
        "cube:points=2,2,0,2,1",
        "cube:points=2,2,1,2,1/4",
    ]


def test_a_value_that_no_float_holds_is_left_out_of_the_plot(tmp_path):
    define = {"huge": lambda rows: 10 ** (100 * len(rows))}
    result = verifier.table("cube:points=1..2", "huge", define=define, plot=tmp_path / "t.svg")
    assert "too large" in result.pictures()["range"].caption
