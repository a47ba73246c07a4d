"""The API where people call it. Each script has no main guard, and runs in a process of its own."""

import subprocess
import sys

import pytest

WORK = """
import verifier
def work(q):
    result = verifier.verify("lemma4-mixing", q=q, timeout=500, cert=f"{q}.json")
    assert verifier.check(f"{q}.json", timeout=500).values == result.values
    return result
def show(results):
    print([result.verdict for result in results])
"""
THREADS = """
from concurrent.futures import ThreadPoolExecutor
with ThreadPoolExecutor(2) as pool:
    show(pool.map(work, [2, 7]))
"""
LOCK_HELD = """
import sys, threading, time
# Another thread is for ever in the middle of importing a module that the prover needs.
held = threading.Event()
class Slow:
    def find_spec(self, name, *_):
        if name == "verifier.provers.classes.planes" and not held.is_set():
            import importlib.util
            return importlib.util.spec_from_loader(name, self)
    def create_module(self, spec):
        held.set()
        time.sleep(600)
    def exec_module(self, module): ...
sys.meta_path.insert(0, Slow())
threading.Thread(target=__import__, args=["verifier.provers.classes.planes"], daemon=True).start()
held.wait()
show(map(work, [2, 7]))
"""
DAEMONS = """
import multiprocessing
with multiprocessing.get_context("fork").Pool(2) as pool:
    show(pool.map(work, [2, 7]))
"""
# Dask's own workers import the script again, so this one has a guard.
DASK = """
if __name__ == "__main__":
    from distributed import Client, LocalCluster
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp://"}
    with LocalCluster(n_workers=1, threads_per_worker=2, **local) as cluster:
        with Client(cluster) as client:
            show(client.gather(client.map(work, [2, 7])))
"""


@pytest.mark.parametrize("caller", ["THREADS", "LOCK_HELD", "DAEMONS", "DASK"])
def test_a_call_with_a_time_limit_works_inside(caller, tmp_path):
    (tmp_path / "script.py").write_text(WORK + globals()[caller])
    words = [sys.executable, "script.py"]
    done = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True, timeout=300)
    assert (done.returncode, done.stdout) == (0, "['holds', 'holds']\n"), done.stderr
