import faulthandler
import os
import pty
import resource
import select
import signal
import subprocess
import sys
import threading
import time
from contextlib import nullcontext, suppress
from functools import partial
from itertools import count

import numpy as np
import psutil
import pytest
from timing import time_is_up_after

import verifier
from verifier import BadInput, Interval, provers
from verifier.classes.planes import Residues
from verifier.driver import checking
from verifier.driver.limits import Options
from verifier.driver.pool import Pool, WorkerDied
from verifier.kernel import jit
from verifier.learners.asking import Findings
from verifier.learners.least_error import LeastError
from verifier.paper.provers.section4 import plane_questions  # noqa: F401
from verifier.paper.section4.plane_questions import MinEdges
from verifier.provers.classes import planes  # noqa: F401 (it registers the true provers)
from verifier.provers.kernel import cadical

ENDLESS = [sys.executable, "-m", "verifier", "lemma4-mixing", "--q", "11", "--effort", "1000000"]


def replace_prover(monkeypatch, prover, question=MinEdges, method="auto"):
    monkeypatch.setitem(provers.PROVERS, (question, method), prover)


def stalls(flag, question, job):
    yield {"by": "squares", "bound": 70}
    flag.touch()
    time.sleep(600)


def test_a_time_limit_reports_the_checked_bounds(monkeypatch, command, tmp_path):
    before = set(psutil.Process().children())
    replace_prover(monkeypatch, partial(stalls, time_is_up_after(monkeypatch, tmp_path / "flag")))
    outcome = command("lemma4-mixing", "--timeout", 1.5, "--json", "--cert", tmp_path / "c.json")
    assert outcome.json["values"]["min_edges"] == {"lower": 70, "upper": None}
    assert outcome.json["verdict"] == "holds"  # 70 is enough for the lemma
    assert set(psutil.Process().children()) <= before
    assert verifier.check(tmp_path / "c.json").values["min_edges"] == Interval(70, None)


def test_no_time_is_undecided(command, tmp_path):
    outcome = command("lemma4-mixing", "--timeout", 1e-9, "--cert", tmp_path / "c.json")
    assert outcome.code == 3
    assert verifier.check(tmp_path / "c.json").verdict == "undecided"


def test_a_recomputation_cut_short_is_undecided(monkeypatch, certified, tmp_path):
    flag = time_is_up_after(monkeypatch, tmp_path / "flag")
    monkeypatch.setattr("verifier.classes.planes._SHARD", 1)
    true = verifier.classes.planes.CyclicPlane.offending_pair

    def offending_pair(plane, shard):
        if shard == 20:
            flag.touch()
            time.sleep(600)
        return true(plane, shard)

    monkeypatch.setattr("verifier.classes.planes.CyclicPlane.offending_pair", offending_pair)
    result = certified(verifier.verify("lemma4-mixing", timeout=1.5))
    assert (result.verdict, result.values["min_edges"]) == ("undecided", Interval())
    assert flag.exists() and result.run.stopped == "time limit"


@pytest.mark.parametrize("words", [["dim"], ["hunt", "ds == graph", "--class"]])
def test_a_time_limit_stops_slow_reading(words, command, tmp_path):
    (tmp_path / "slow.py").write_text("import time\ndef rows():\n    time.sleep(600)\n")
    outcome = command(*words, f"{tmp_path}/slow.py:rows", "--timeout", 0.01, "--json")
    assert (outcome.code, outcome.json["verdict"], outcome.json["values"]) == (3, "undecided", {})


def test_a_time_limit_stops_a_claim_s_own_preparation(monkeypatch, command, tmp_path):
    with monkeypatch.context() as patch:
        patch.setattr(
            "verifier.classes.table.Table.codes", property(lambda _: sum(1 for _ in count()))
        )
        patch.setattr("verifier.api.claims.driver.alarm", lambda *_: nullcontext())  # of reading
        outcome = command("dim", "hexagon", "--timeout", 0.01, "--cert", tmp_path / "c.json")
    assert outcome.code == 3 and "time limit" in outcome.out
    assert verifier.check(tmp_path / "c.json").claim == "dim"


def starved(then):
    """Leave this process 20 MB more than it has."""
    room = psutil.Process().memory_info().vms + 20_000_000
    resource.setrlimit(resource.RLIMIT_AS, (room, room))
    then()


def aborts(work):
    faulthandler.disable()
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    work()


def huge_solver():
    with cadical.started(10**9, {}):
        pass


def huge_thread():
    threading.stack_size(1 << 27)
    threading.Thread(target=int).start()


@pytest.mark.parametrize(
    "failure",
    [
        lambda: bytes(1 << 62),
        lambda: np.zeros(1 << 58),
        lambda: signal.raise_signal(signal.SIGKILL),
        lambda: aborts(partial(starved, huge_solver)),
        lambda: starved(huge_thread),
    ],
    ids=["python", "numpy", "killed", "bad_alloc", "thread"],
)
def test_running_out_of_memory_gives_the_bounds_so_far(failure, monkeypatch, command, tmp_path):
    def prover(question, job):
        yield {"by": "squares", "bound": 50}
        failure()

    replace_prover(monkeypatch, prover)
    outcome = command("lemma4-mixing", "--cert", tmp_path / "c.json")
    assert outcome.code == 3 and "Stopped early" in outcome.out and "memory" in outcome.out
    assert verifier.check(tmp_path / "c.json").values["min_edges"] == Interval(50, None)


def test_a_shard_that_is_always_killed_leaves_a_census_undecided(monkeypatch):
    monkeypatch.setattr(
        "verifier.classes.census.tables", lambda _: signal.raise_signal(signal.SIGKILL)
    )
    result = verifier.census(points=3, labels=2, supervised=True)
    assert result.verdict == "undecided" and "memory" in str(result)


def test_a_library_that_fails_with_memory_to_spare_is_a_fault(monkeypatch, command):
    replace_prover(monkeypatch, lambda *_: __import__("no_such_solver"))
    assert command("lemma4-mixing").code == 70


def test_a_prover_that_gives_up_leaves_it_undecided(monkeypatch):
    replace_prover(monkeypatch, lambda question, job: iter([{"by": "squares", "bound": 56}]))
    assert verifier.verify("lemma4-mixing").verdict == "undecided"


@pytest.mark.parametrize(
    ("question", "method", "lie"),
    [
        (MinEdges, "auto", {"by": "squares", "bound": 84}),
        (MinEdges, "auto", {"by": "sets", "points": [0] * 29, "lines": list(range(29))}),
        (Residues, "*", {"by": "residues", "residues": list(range(8))}),
    ],
)
def test_a_prover_that_lies_is_a_fault(question, method, lie, monkeypatch, command, tmp_path):
    replace_prover(monkeypatch, lambda *_: iter([lie]), question, method)
    outcome = command("lemma4-mixing", "--json", "--cert", tmp_path / "c.json")
    assert (outcome.code, outcome.out) == (70, "")
    assert "rejected" in outcome.err
    assert not list(tmp_path.iterdir())


def test_a_killed_prover_is_replaced_and_the_certificate_is_the_same(monkeypatch, tmp_path):
    verifier.verify("lemma4-mixing", cert=tmp_path / "calm.json")
    true = provers.PROVERS[MinEdges, "auto"]

    def dies_once(question, job):
        for evidence in true(question, job):
            yield evidence
            if not (tmp_path / "died").exists():
                (tmp_path / "died").touch()
                os.kill(os.getpid(), signal.SIGKILL)

    replace_prover(monkeypatch, dies_once)
    verifier.verify("lemma4-mixing", supervised=True, cert=tmp_path / "c.json")
    assert (tmp_path / "died").exists()
    assert (tmp_path / "c.json").read_text() == (tmp_path / "calm.json").read_text()


def test_a_time_limit_says_what_compiling_took(monkeypatch, tmp_path):
    flag = time_is_up_after(monkeypatch, tmp_path / "flag")

    def compiles(question, job):
        jit.watchers[0](True)
        time.sleep(0.05)
        yield from stalls(flag, question, job)

    replace_prover(monkeypatch, compiles)
    assert "Compiling took" in str(verifier.verify("lemma4-mixing", timeout=1))


def test_work_that_kills_every_worker_is_a_fault(monkeypatch, command):
    replace_prover(monkeypatch, lambda *_: os._exit(9))
    assert command("lemma4-mixing").code == 70
    with Pool() as pool, pytest.raises(WorkerDied):
        list(pool.map(os._exit, [1]))


def test_ctrl_c_in_python_carries_the_bounds(monkeypatch):
    def interrupted(question, job):
        yield {"by": "squares", "bound": 50}
        raise KeyboardInterrupt

    replace_prover(monkeypatch, interrupted)
    with pytest.raises(KeyboardInterrupt) as caught:
        verifier.verify("lemma4-mixing")
    assert caught.value.result.values["min_edges"] == Interval(50, None)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_leaves_no_process_behind(how):
    ours, theirs = pty.openpty()
    process = psutil.Popen(ENDLESS, stdout=subprocess.PIPE, stderr=theirs, text=True)
    try:
        progress = b""
        while b"min edges: 300 to" not in progress:
            assert select.select([ours], [], [], 60)[0]
            progress += os.read(ours, 1000)
        workers = process.children()
        assert workers
        process.send_signal(how)
        output = process.communicate(timeout=60)[0]
        for worker in workers:  # the pipe has closed, so each has exited or is about to
            with suppress(psutil.NoSuchProcess):
                while worker.status() != psutil.STATUS_ZOMBIE:
                    time.sleep(0.01)
        if how == signal.SIGINT:
            assert process.returncode == 130
            assert "300 to" in output
    finally:
        with suppress(psutil.NoSuchProcess):
            process.kill()


def test_a_pool_keeps_order_and_survives_an_early_stop():
    with Pool(3) as pool:
        assert next(pool.map(time.sleep, [0, 600, 600])) is None
        assert list(pool.map(abs, range(-99, 0))) == list(range(99, 0, -1))


def test_calls_between_two_results_do_not_mix_with_them():
    with Pool(2) as pool:
        outer = pool.map(abs, range(0, -9, -1))
        both = [(n, next(pool.map(str, [n, "x", "y", "z"]))) for n in outer]
    assert both == [(n, str(n)) for n in range(9)]


def test_a_prover_cannot_write_over_what_was_checked(monkeypatch, certified):
    def reuses_its_array(question, job):
        points = np.arange(4)
        yield {"by": "sets", "points": points, "lines": [0, 1, 2, 3]}
        points[:] = 0

    replace_prover(monkeypatch, reuses_its_array)
    certified(verifier.verify("lemma4-mixing", q=2))


def test_export(tmp_path, command):
    for method, suffixes in (("sat", {".cnf", ".lrat"}), ("ilp", {".lp"})):
        command("lemma4-inversion", "--q", 2, "--method", method, "--export", tmp_path / method)
        assert {path.suffix for path in (tmp_path / method).iterdir()} == suffixes
    assert "Nothing was exported" in command("lemma4-inversion", "--export", tmp_path).out


def test_an_unwritable_certificate_is_refused_before_the_work(tmp_path, monkeypatch):
    replace_prover(monkeypatch, lambda *_: pytest.fail("the work began"))
    (tmp_path / "file").touch()
    for path in (tmp_path, tmp_path / "file/c.json"):
        with pytest.raises(BadInput, match="cannot be written"):
            verifier.verify("lemma4-mixing", cert=path)


def test_large_arrays_cross_to_a_worker_and_back():
    arrays = [np.arange(300_000).reshape(-1, 3) + k for k in range(3)]
    with Pool(1) as pool:
        for array in arrays[0], arrays[1].T, arrays[2][::2]:
            assert np.array_equal(pool.result(pool.submit(np.negative, array)), -array)


def test_a_long_check_does_not_starve_a_short_one(monkeypatch, tmp_path):
    paths = [tmp_path / "long.json", tmp_path / "short.json"]
    for path in paths:
        verifier.verify("lemma4-mixing", q=2, cert=path)
    tries, true = tmp_path / "tries", checking._check
    tries.touch()

    def check(path, *rest):
        if path == paths[0]:
            tries.write_text(tries.read_text() + "x")
            time.sleep(600)
        return true(path, *rest)

    monkeypatch.setattr(checking, "_check", check)
    monkeypatch.setattr(checking, "monotonic", lambda: 60 * len(tries.read_text()))
    (first, long), (second, short) = checking.outcomes(paths, Options(timeout=100))
    assert [first, second] == paths and tries.read_text() == "xx"
    assert isinstance(long, checking.NotChecked) and short.verdict == "holds"


def counts_its_turns(question, job):
    turns = question.tasks.derived.setdefault("turns", [])
    turns.append(job.round)
    job.again = job.round < 2
    if turns == [0, 1, 2]:
        yield {"by": "regularizer", "psi": [list(range(6))]}


@pytest.mark.parametrize("forks", [True, False])
def test_a_worker_keeps_the_tasks_from_turn_to_turn(forks, monkeypatch):
    if forks:
        provers.import_provers(LeastError.__module__)
        replace_prover(monkeypatch, counts_its_turns, LeastError)
    else:
        monkeypatch.setattr("verifier.driver.worker.can_fork", lambda: False)
    result = verifier.search("hexagon", "hard", n=2, timeout=60)
    (findings,) = result.run.shown(Findings)
    assert result.learners["hard"].checked.on is findings.questions["hard"].tasks
