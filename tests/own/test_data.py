"""The data and the modules that a user's claim reads: whose they are, and when they change."""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import pytest

import verifier
from verifier import BadInput

SQUARE, LINE = "00\n01\n10\n11\n", "00\n01\n"
LADDER = '''
from pathlib import Path
{top}
@claim("mine", n=whole(1, 2, default=1))
def mine(run, n):
    """Only the second step needs the data."""
    run.asserts("it has 4 rows", n == 1 or {rows} == 4)
Theorem("Lemma", "L", "a", [Step("b", mine, sizes=[{{"n": 2}}])], "c")
@claim("outer", n=whole(1, 2, default=1))
def outer(run, n):
    """The second step calls a theorem."""
    run.asserts("it holds", n == 1 or run.theorem("L").holds)
ladder(mine, n=[1, 2])
ladder(outer, n=[1, 2])
'''


def test_two_claims_in_two_threads_leave_the_working_folder_alone(claim_of, tmp_path, monkeypatch):
    shared = SimpleNamespace(both=threading.Barrier(2, timeout=60), folders=[])
    monkeypatch.setitem(sys.modules, "shared", shared)
    monkeypatch.chdir(tmp_path)
    for name, rows in ("a", SQUARE), ("b", LINE):
        body = """
            import os, shared
            shared.both.wait()
            shared.folders.append(os.getcwd())
            sources = "class.txt", "rows.py:rows"
            run.report(vc=[run.dim(source, "vc")["vc"] for source in sources])
            run.report(size=run.dim("class.txt", "size", define="size.py")["size"])
            shared.both.wait()
            run.asserts("so", True)
        """
        claim_of(body, f"{name}/mine.py")
        Path(name, "class.txt").write_text(rows)
        Path(name, "rows.py").write_text(f"def rows():\n    return {rows.split()}\n")
        Path(name, "size.py").write_text("def size(rows):\n    return len(rows)\n")

    def values(name):
        return verifier.verify("mine", claims=f"{name}/mine.py", cert=f"{name}.json", jobs=1).values

    with ThreadPoolExecutor(2) as pool:
        found = list(pool.map(values, "ab"))
    assert found == [{"vc": [2, 2], "size": 4}, {"vc": [1, 1], "size": 2}]
    assert {Path.cwd(), *map(Path, shared.folders)} == {tmp_path}
    assert sorted(path.name for path in tmp_path.glob("*.json")) == ["a.json", "b.json"]


def test_in_a_thread_a_bare_path_never_opens_the_callers_file(claim_of, tmp_path, monkeypatch):
    path = claim_of('run.asserts("so", open("word.txt").read() == "a")', "a/mine.py")
    (tmp_path / "word.txt").write_text("b")
    (tmp_path / "a/word.txt").write_text("a")
    with ThreadPoolExecutor(1) as pool:
        monkeypatch.chdir(tmp_path)
        with pytest.raises(BadInput, match=r"line 6: word\.txt .* Path\(__file__\)"):
            pool.submit(verifier.verify, "mine", claims=path, jobs=1).result()
        monkeypatch.chdir(path.parent)
        assert pool.submit(verifier.verify, "mine", claims=path, jobs=1).result().verdict == "holds"


def test_each_file_imports_its_own_neighbour(file_of):
    text = LADDER.format(top="import my_rows", rows="my_rows.COUNT")
    paths = [file_of(text, f"{name}/mine.py") for name in "ab"]
    for path, count in zip(paths, (4, 2), strict=True):
        path.with_name("my_rows.py").write_text(f"COUNT = {count}")
    verdicts = [verifier.verify("mine", claims=path, n=2).verdict for path in paths * 2]
    assert verdicts == ["holds", "refuted"] * 2


@pytest.mark.parametrize(
    ("top", "rows", "name", "first", "second"),
    [
        ("", 'run.table("c.txt", "hypotheses")["rows"][0]["hypotheses"]', "c.txt", SQUARE, LINE),
        ("", 'len(Path("c.txt").read_text().split())', "c.txt", SQUARE, LINE),
        ('ROWS = Path("c.txt").read_text().split()', "len(ROWS)", "c.txt", SQUARE, LINE),
        ("import counted", "counted.ROWS", "counted.py", "ROWS = 4", "ROWS = 1 + 1"),
        ("", '__import__("counted").ROWS', "counted.py", "ROWS = 4", "ROWS = 1 + 1"),
    ],
    ids=["by a call", "by the claim", "at the top", "a module", "a late module"],
)
def test_a_pass_is_forgotten_when_its_data_changes(
    file_of, tmp_path, top, rows, name, first, second
):
    path = file_of(LADDER.format(top=top, rows=rows))

    def night():
        return verifier.nightly(tmp_path / "n", only="mine", claims=path, jobs=1)

    (tmp_path / name).write_text(first)
    assert night().values["mine"]["passed"] == 2
    (tmp_path / "other.txt").write_text("It reads nothing of this.")
    assert len(night().attempts) == 1  # the first step, which every night repeats
    (tmp_path / name).write_text(second)
    changed = night()
    assert changed.verdict == "refuted" and changed.values["mine"]["passed"] == 1


def test_a_new_file_in_a_listed_folder_is_a_change(file_of, tmp_path):
    path = file_of(LADDER.format(top="", rows='4 + len([*Path("data").glob("*.txt")])'))
    (tmp_path / "data").mkdir()
    assert verifier.nightly(tmp_path / "n", only="mine", claims=path, jobs=1).verdict == "holds"
    (tmp_path / "data/new.txt").touch()
    assert verifier.nightly(tmp_path / "n", only="mine", claims=path, jobs=1).verdict == "refuted"


def test_data_that_only_a_theorems_workers_read(file_of, tmp_path):
    path = file_of(LADDER.format(top="", rows='len(Path("c.txt").read_text().split())'))
    for rows, verdict in (SQUARE, "holds"), (LINE, "refuted"):
        (tmp_path / "c.txt").write_text(rows)
        night = verifier.nightly(tmp_path / "n", only="outer", claims=path, jobs=1)
        assert night.verdict == verdict


def test_a_file_of_functions_is_run_again_for_each_command(tmp_path):
    path, data = tmp_path / "mine.py", tmp_path / "label.txt"
    path.write_text(f"Y = int(open({str(data)!r}).read())\ndef y(*_):\n    return Y\n")
    for label in 0, 1:
        data.write_text(str(label))
        assert verifier.dim(["0", "1"], "y", define=path).values["y"] == label
        scored = verifier.score(["00", "01"], n=2, distinct=True, learner=f"{path}:y")
        assert scored.values["error"] == 1 + label
