"""Slips and shortcuts of everyday use: each works, or is refused with its cause."""

import sys
from pathlib import Path

import numpy as np
import pandas
import pytest

import verifier
from verifier import BadInput
from verifier.readers import regularizers
from verifier.render import pictures, terminal
from verifier.render.pictures import canvas

INSTANCES = Path(__file__).parents[2] / "instances"
DINNERS = INSTANCES / "dinners.csv"
MODEL = {"n": 2, "distinct": True}


@pytest.mark.parametrize("words", [["dim"], ["hunt", "ds == graph", "--class"]])
def test_a_certificate_never_replaces_its_input(command, tmp_path, words):
    (given := tmp_path / "class.csv").write_text(DINNERS.read_text())
    (link := tmp_path / "link.csv").symlink_to(given)
    outcome = command(*words, given, "--cert", link)
    assert (outcome.code, given.read_text()) == (2, DINNERS.read_text())
    assert "is an input" in outcome.err


@pytest.mark.parametrize("family", ["hard", "local"])
def test_what_search_finds_can_be_scored(tmp_path, family):
    found = verifier.search(DINNERS, **MODEL, cert=tmp_path / "cert.json")
    (tmp_path / "out.json").write_text(found.to_json())
    for given in (found, found.learners[family], tmp_path / "cert.json", tmp_path / "out.json"):
        error = verifier.score(DINNERS, given, family, **MODEL).values["error"]
        assert error == found.values[family]


def test_a_result_is_not_scored_as_another_learner():
    with pytest.raises(BadInput, match="family hard: it has one for local"):
        verifier.score(DINNERS, verifier.search(DINNERS, "local", **MODEL), **MODEL)
    with pytest.raises(BadInput, match="result of dim holds no regularizer"):
        verifier.score(DINNERS, verifier.dim(DINNERS), **MODEL)
    witness = {"weighted_fixed": {"learner": {"psi": [0, 1], "lambda": "1/3"}}}
    found = {"claim": "search", "values": {}, "witness": witness}
    with pytest.raises(BadInput, match="λ = 1/3"):
        verifier.score("0 1", found, "weighted_fixed", n=1)
    assert verifier.score("0 1", found, "weighted_fixed", lambda_="1/3", n=1).verdict == "solved"


def test_a_regularizer_as_numpy_and_pandas_save_it(tmp_path):
    table, path = verifier.dim(DINNERS).run.arguments["class_"], tmp_path / "psi.csv"
    np.savetxt(path, np.arange(6))
    assert regularizers.read(path, {"class_": table}).psi(table) == tuple(range(6))
    pandas.Series(range(6), table.hypotheses)[::-1].to_csv(path)
    assert regularizers.read(path, {"class_": table}).psi(table) == tuple(range(6))
    for content, cause in [("0,1\n1,0\n", "headed hypothesis,psi"), (",0\na,1\na,2", "two rows")]:
        path.write_text(content)
        with pytest.raises(BadInput, match=cause):
            regularizers.read(path, {"class_": table})


def test_a_column_of_names_does_not_become_a_point(tmp_path):
    (path := tmp_path / "guests.csv").write_text(DINNERS.read_text().replace("hypothesis", "Guest"))
    with pytest.raises(BadInput, match="write `hypothesis` at its top"):
        verifier.dim(path)
    with pytest.raises(BadInput, match=r"set_index\('Guest'\)"):
        verifier.dim(frame := pandas.read_csv(path))
    assert "3 points" in repr(verifier.dim(frame.set_index("Guest")))
    assert "4 points" in repr(verifier.dim(frame, header=True))


def test_columns_of_a_data_frame_in_any_case():
    frame = pandas.DataFrame({"Menu": ["a,b"], "Choice": ["b"]})
    assert verifier.represent(frame).values == {"psi": {"a": 1, "b": 0}}


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("search hexagon --n 2 --famly hard", "Did you mean --family?"),
        ("lemma4-mixing q=7", "Did you mean --q?"),
        ("dim hexagon --kind ds,natarjan", "Did you mean natarajan?"),
        ("dim hexagon --kind DS", "Did you mean ds?"),
        ("check", "required: PATH"),
    ],
)
def test_a_typo_gets_one_line(command, typed, said):
    outcome = command(*typed.split())
    assert (outcome.code, outcome.err.count("\n")) == (2, 1)
    assert said in outcome.err


def test_help_before_a_command(command):
    assert command("help", "dim") == command("dim", "--help")


def test_lists_of_paths_and_results(tmp_path):
    result = verifier.dim("hexagon", cert=tmp_path / "c.json")
    assert [r.values for r in verifier.check(tmp_path.glob("*.json"))] == [result.values]
    assert len(verifier.report(result, [tmp_path / "c.json"], out=tmp_path / "r.md")) == 2
    assert verifier.report(result, out=tmp_path / "r.md") == [result]
    with pytest.raises(BadInput, match="checked already"):
        verifier.check(result)


def test_a_terminal_gets_folded_lines_and_the_answer_last(command, monkeypatch):
    piped = command("search", DINNERS, "--n", 2).out
    monkeypatch.setenv("COLUMNS", "60")
    monkeypatch.setenv("LINES", "24")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    shown = command("search", DINNERS, "--n", 2).out
    assert max(map(len, shown.splitlines())) <= 60 < max(map(len, piped.splitlines()))
    above, _, last = shown.rpartition("\n\n")
    assert above.split() == piped.partition("Not checked:")[0].split()
    assert "Not checked:" in last
    assert "solved\n  any: 1" in last


def test_real_names_stay_apart():
    assert terminal.table([["猫", "a"], ["abc", "b"]]) == ["猫   a", "abc  b"]
    wide = verifier.dim({"table": ["0", "1"], "hypotheses": ["猫" * 9, "犬" * 9]}, kind="vc")
    assert f"猫,\n{' ' * 16}犬" in terminal.describe(wide.run, 44)
    assert terminal.inline(["Doe, Jr.", "Roe"]) == '"Doe, Jr.", Roe'
    assert canvas.word(["thé vert", "peut-être"]) == "thé vert\npeut-être"
    assert canvas.label("a long category 1") != canvas.label("a long category 2")


def test_growth_is_drawn_to_scale():
    runs = [verifier.verify("lemma4-mixing", q=q).run for q in (2, 3, 5)]
    axes = pictures.charts.growth(runs).figure().axes[0]
    assert list(axes.lines[0].get_xdata()) == [2, 3, 5]
