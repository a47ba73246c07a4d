"""Calling a user's function: its output, its ways of ending, and its journey to a worker."""

import os
import pickle
import signal
import subprocess
import sys
import threading
from importlib import import_module

import pytest

import verifier
from verifier import BadInput
from verifier.readers import programs

HELPER = """
from functools import cache
FACTOR = 1

@cache
def times(n):
    return n and FACTOR + times(n - 1)
"""
MINE = """
import distant_helper

def size(rows):
    return distant_helper.times(len(rows))
"""
WORKER = "import pickle, sys; print(pickle.load(sys.stdin.buffer)([[0], [1]]))"


def test_two_threads_leave_the_output_as_it_was(capsys):
    """The first to begin is the first to end, which two nested redirections do not survive."""
    before, began, may_end = (sys.stdout, os._exit), threading.Semaphore(0), {}

    def chatty(name):
        print(name)
        began.release()
        may_end[name].wait(60)

    threads = {}
    for name in "ab":
        may_end[name] = threading.Event()
        threads[name] = threading.Thread(target=programs.function(chatty), args=[name])
        threads[name].start()
        began.acquire(timeout=60)
    print("during")
    for name in "ab":
        may_end[name].set()
        threads[name].join()
    assert (sys.stdout, os._exit) == before
    assert capsys.readouterr() == ("during\n", "a\nb\n")


def test_what_a_function_s_own_thread_prints_is_no_part_of_the_result(capsys):
    def with_helper():
        helper = threading.Thread(target=print, args=["chatter"])
        helper.start()
        helper.join()

    programs.function(with_helper)()
    assert capsys.readouterr() == ("", "chatter\n")


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("sys.exit(0)", "line 3 raised SystemExit"),
        ("os._exit(0)", "line 3 raised SystemExit"),
        ("return 10**300000", "bits|digits|class"),
        ("return [[10**300000]]", "type list|digits|label"),
        ("raise ValueError(10**300000)", "line 3 raised ValueError"),
    ],
)
def test_a_function_that_ends_badly_is_bad_input(body, cause, tmp_path, command):
    (tmp_path / "f.py").write_text(f"import os, sys\ndef f(rows=None):\n    {body}\n")
    with pytest.raises(BadInput, match=cause):
        verifier.dim("hexagon", "f", define=tmp_path / "f.py")
    hunt = ["hunt", "f > 0", "--points", 1, "--labels", 2, "--define", tmp_path / "f.py"]
    assert command(*hunt).code == 2
    assert command("dim", f"{tmp_path}/f.py:f").code == 2


def test_a_function_that_ends_its_worker_is_bad_input():
    define = {"f": lambda rows: os.kill(os.getpid(), signal.SIGTERM)}
    with pytest.raises(BadInput, match="your own code"):
        verifier.dim("hexagon", "f", define=define, timeout=600)


@pytest.mark.parametrize("is_file", [False, True])
def test_a_function_reaches_a_worker_that_lacks_the_users_files(is_file, tmp_path, monkeypatch):
    files = {tmp_path / "distant_helper.py": HELPER, tmp_path / "distant.py": MINE}
    for path, source in files.items():
        path.write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    try:
        source = f"{tmp_path}/distant.py:size" if is_file else import_module("distant").size
        function = programs.function(source)
        sys.modules["distant_helper"].FACTOR = 7
        sent = pickle.dumps(function)
    finally:
        for path in files:
            sys.modules.pop(path.stem, None)
            path.unlink()
    done = subprocess.run([sys.executable, "-c", WORKER], input=sent, capture_output=True)
    assert done.stdout == b"14\n", done.stderr


def test_a_file_that_holds_a_lock_goes_as_its_text(tmp_path):
    source = "import threading\n_lock = threading.Lock()\ndef f(n):\n    with _lock: return n + 1\n"
    (tmp_path / "f.py").write_text(source)
    assert pickle.loads(pickle.dumps(programs.function(f"{tmp_path}/f.py:f")))(1) == 2


@pytest.mark.parametrize("source", ["f.py", "f.py:", "f.py:absent", "none.py:f", 3])
def test_a_function_that_is_not_there(source, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "f.py").write_text("def f(): pass")
    with pytest.raises(BadInput, match=r"FILE\.py:function|no function absent|none\.py"):
        programs.function(source)
