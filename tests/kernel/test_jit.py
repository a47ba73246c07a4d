import os
import resource
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from types import ModuleType
from unittest.mock import patch

import numpy as np
import pytest

from verifier.kernel import code_cache, jit

SOURCE = """
STEP = 1
def twice(x):
    return 2 * x
def loop(x, extra=0):
    return twice(x) + STEP
"""


def module(source, **names):
    made = ModuleType("verifier.kernel.jit")  # numba imports the module that a kept loop names
    vars(made).update(names)
    exec(source, vars(made))
    return made


def run(source=SOURCE):
    """What a new process would get from the loop, and whether it had to compile."""
    made, events = module(source), []
    jit.inner(made.twice)
    with patch.object(jit, "watchers", [*jit.watchers, events.append]):
        return jit.fastest(made.loop, 0)(10, 0), False in events


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("VERIFY_COMPILE", "always")
    monkeypatch.setenv("VERIFY_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_code_is_kept_and_a_damaged_file_is_replaced(folder, monkeypatch):
    events = []
    monkeypatch.setattr(jit, "watchers", [events.append])
    assert [run(), run()] == [(21, True), (21, False)]
    assert events == [True, False]
    (path,) = folder.iterdir()
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)
    assert [run(), run()] == [(21, True), (21, False)]


def test_a_failed_write_leaves_nothing_and_stale_code_never_runs(folder):
    assert run() == (21, True)
    corrected = SOURCE.replace("2 * x", "3 * x")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        on_a_full_disk = run(corrected)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    assert on_a_full_disk == (31, True)
    assert len(list(folder.iterdir())) == 1
    assert run(corrected) == (31, True)


def test_code_made_with_a_patched_constant_is_not_kept_for_the_real_one(folder):
    source = "STEP = 1\ndef twice(x): return x + STEP\ndef loop(x, y): return twice(x)"
    made = module(source + "\ndef other(x): return twice(x)")
    jit.inner(made.twice)
    made.STEP = 5
    assert jit.fastest(made.other, 0)(10) == 15
    made.STEP = 1
    jit.fastest(made.loop, 0)(10, 0)
    assert run(source) == (11, True)


def test_kept_code_links_in_a_new_process(folder, tmp_path):
    (tmp_path / "loops.py").write_text(
        "import numpy as np\nfrom verifier.kernel import jit\n"
        "def loop(n): return np.zeros(n).size + (hash('a') == hash('b'))\n"
    )
    code = (
        "from loops import *; events = []; jit.watchers.append(events.append); "
        "print(jit.fastest(loop, 0)(3), False in events)"
    )
    outputs = [subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path) for _ in "12"]
    assert outputs == [b"3 True\n", b"3 False\n"]


def test_threads_work_where_no_folder_can_be_made(folder):
    folder.write_text("a file is in the way")
    with ThreadPoolExecutor(2) as pool:
        assert [value for value, _ in pool.map(run, [SOURCE] * 2)] == [21, 21]


def test_the_key_follows_what_a_loop_uses_and_nothing_else():
    def key(source):
        return code_cache.fingerprint(module(source).loop)

    edits = [("STEP = 1", "STEP = 1.0"), ("2 * x", "2 + x"), ("2 * x", "3 * x"), ("=0", "=1")]
    assert len({key(SOURCE), *(key(SOURCE.replace(*edit)) for edit in edits)}) == len(edits) + 1
    assert key("UNUSED = 5\n# a comment\n" + SOURCE) == key(SOURCE)


def test_the_key_reaches_other_modules_and_whole_arrays():
    def key(source=SOURCE, last=0):
        table = np.append(np.zeros(5000), last)
        caller = "def loop(x): return [other.loop(y) + TABLE[y] for y in x]"
        return code_cache.fingerprint(module(caller, other=module(source), TABLE=table).loop)

    assert key() == key()
    assert len({key(), key(last=1), key(SOURCE.replace("STEP = 1", "STEP = 2"))}) == 3


def test_a_file_under_another_name_is_not_loaded(tmp_path):
    code_cache.store(tmp_path, "a", b"code")
    (tmp_path / "a.loop").rename(tmp_path / "b.loop")
    assert code_cache.load(tmp_path, "b") is None


def test_the_files_used_longest_ago_make_room(tmp_path, monkeypatch):
    monkeypatch.setattr(code_cache, "MAX_BYTES", 2500)
    (tmp_path / "notes.txt").write_bytes(bytes(5000))
    for age, key in enumerate("ab"):
        code_cache.store(tmp_path, key, bytes(1000))
        os.utime(tmp_path / f"{key}.loop", (age, age))
    assert code_cache.load(tmp_path, "a") == bytes(1000)
    code_cache.store(tmp_path, "c", bytes(1000))
    assert sorted(path.stem for path in tmp_path.iterdir()) == ["a", "c", "notes"]
