"""What a short command loads, and how its process ends."""

import json
import random
import subprocess
import sys

import pytest

HEAVY = {"numba", "llvmlite", "ortools", "scipy", "pandas", "sqlite3", "distributed", "openpyxl"}


def python(*words, cwd):
    return subprocess.run([sys.executable, *words], cwd=cwd, capture_output=True, text=True)


def imported(command, folder):
    """The modules that a command imports, in its workers too."""
    done = python("-X", "importtime", "-m", "verifier", *command.split(), cwd=folder)
    assert done.returncode == 0, done.stderr
    return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


@pytest.mark.parametrize(
    "command",
    [
        "lemma3-tree-learner",
        "dim hexagon",
        "dim hexagon --kind density",
        "search class.json --family any --n 4 --distinct",
        "search class.json --family any --n 4 --distinct --agnostic",
    ],
)
def test_a_short_command_loads_no_heavy_library(command, tmp_path):
    rng = random.Random(1)
    rows = [[rng.randrange(3) for _ in range(8)] for _ in range(200)]
    (tmp_path / "class.json").write_text(json.dumps(rows))
    modules = imported(command, tmp_path)
    assert "numpy" in modules
    assert not modules & {*HEAVY, "numpy.ma"}


def test_the_overview_does_not_load_numpy(tmp_path):
    assert "numpy" not in imported("--help", tmp_path)


def test_each_handler_at_exit_runs_once_and_the_exit_code_is_kept(tmp_path):
    script = "import atexit; atexit.register(print, 'last'); import verifier.__main__"
    done = python("-c", script, "dim", "no-such-class", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "last\n")


def test_a_file_that_a_users_code_left_open_is_written(tmp_path):
    (tmp_path / "diary.py").write_text("log = open('log.txt', 'w')\n")
    code = "import diary\ndef rows():\n    diary.log.write('called')\n    return [[0], [1]]\n"
    (tmp_path / "own.py").write_text(code)
    assert python("-m", "verifier", "dim", "own.py:rows", cwd=tmp_path).returncode == 0
    assert (tmp_path / "log.txt").read_text() == "called"


def test_a_function_loads_no_workers_and_no_readers_that_it_does_not_use(tmp_path):
    script = "import sys, verifier; verifier.dim([[0, 1], [1, 0]]); print(*sys.modules)"
    modules = set(python("-c", script, cwd=tmp_path).stdout.split())
    assert "verifier.readers.classes" in modules
    readers = {f"verifier.readers.{name}" for name in ("grids", "headings", "programs", "sets")}
    assert not modules & {*HEAVY, *readers, "multiprocessing", "verifier.classes.logic"}
