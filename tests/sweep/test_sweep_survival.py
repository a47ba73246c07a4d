"""Nothing is lost: kills, dead workers, full disks, damaged ledgers and clusters."""

import csv
import json
import os
import resource
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import ExitStack, closing, contextmanager

import pytest

import verifier
from verifier import BadInput, Fault
from verifier.classes import census as kernel
from verifier.ledgers import ledger

SMALL = {"points": 4, "labels": 2, "compute": "vc"}
MEDIUM = {"points": 4, "hypotheses": 5}
WORDS = ["census", "--points", "4", "--hypotheses", "5"]
# `verify`, where the shards after the first few wait until a file exists.
HELD = """
import pathlib, sys, time
from verifier import cli
from verifier.classes import census
tables, early = census.tables, census.shards(census.Shape(5, 4, 5))[:3]
def held(shard):
    while shard not in early and not pathlib.Path(sys.argv[1]).exists():
        time.sleep(0.02)
    return tables(shard)
census.tables = held
sys.exit(cli.main(sys.argv[2:]))
"""


def eventually(condition):
    for _ in range(3000):
        if found := condition():
            return found
        time.sleep(0.02)
    raise AssertionError("it never happened")


def entries(folder):
    try:
        with closing(sqlite3.connect(f"file:{folder}/ledger.sqlite?mode=ro", uri=True)) as db:
            return db.execute("SELECT count(*) FROM entries").fetchone()[0]
    except sqlite3.OperationalError:
        return 0


def outputs(folder):
    return [(folder / name).read_bytes() for name in ("census.csv", "census.json")]


@contextmanager
def started(*words, **options):
    words = [sys.executable, *map(str, words)]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True, **options) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("undisturbed")
    assert verifier.census(**MEDIUM, out=folder, jobs=1).resumed_cases == 0
    return outputs(folder)


@pytest.mark.parametrize(("blow", "status"), [(signal.SIGKILL, -9), (signal.SIGINT, 130)])
def test_a_killed_run_resumes_and_a_live_one_is_not_joined(
    blow, status, tmp_path, undisturbed, command
):
    with started("-c", HELD, tmp_path / "never", *WORDS, "--out", tmp_path) as process:
        eventually(lambda: entries(tmp_path) == 3)
        second = command(*WORDS, "--out", tmp_path)
        assert second.code == 2 and "in use" in second.err
        process.send_signal(blow)
        assert process.wait() == status
    assert not (tmp_path / "census.csv").exists()
    resumed = command(*WORDS, "--out", tmp_path, "--json").json
    assert 0 < resumed["resumed_cases"] < resumed["values"]["classes"] == 3698
    assert outputs(tmp_path) == undisturbed


def test_a_time_limit_gives_bounds_and_the_next_run_goes_on(tmp_path, undisturbed):
    stopped = verifier.census(**MEDIUM, out=tmp_path, timeout=1e-6)
    assert (stopped.verdict, stopped.values["classes"]) == ("undecided", verifier.Interval(0, None))
    verifier.census(**MEDIUM, out=tmp_path)
    assert verifier.census(**MEDIUM, out=tmp_path).resumed_cases == 3698
    assert outputs(tmp_path) == undisturbed


def test_a_dead_worker_is_replaced(tmp_path, monkeypatch, undisturbed):
    tables, fatal = kernel.tables, kernel.shards(kernel.Shape(5, 4, 5))[4]

    def dying(shard):
        if shard == fatal and not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return tables(shard)

    monkeypatch.setattr(kernel, "tables", dying)
    verifier.census(**MEDIUM, out=tmp_path, supervised=True)
    assert (tmp_path / "died").exists() and outputs(tmp_path) == undisturbed


def test_a_shard_that_kills_every_worker_is_a_fault(monkeypatch):
    monkeypatch.setattr(kernel, "tables", lambda _: os._exit(1))
    with pytest.raises(Fault, match="died"):
        verifier.census(**SMALL, supervised=True)


@pytest.mark.parametrize("room", [0, 14_000, 60_000])
def test_a_full_disk_loses_nothing(room, tmp_path, undisturbed):
    def fill():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    words = ["-B", "-m", "verifier", *WORDS, "--out", tmp_path]
    with started(*words, preexec_fn=fill, stderr=subprocess.PIPE) as process:
        assert "cannot be written" in process.communicate()[1] and process.returncode == 2
    verifier.census(**MEDIUM, out=tmp_path)
    assert outputs(tmp_path) == undisturbed


def test_a_damaged_entry_is_done_again(tmp_path, undisturbed):
    verifier.census(**MEDIUM, out=tmp_path)
    with closing(sqlite3.connect(tmp_path / "ledger.sqlite")) as db, db:
        db.execute("UPDATE entries SET outcome = substr(outcome, 1, 50) WHERE rowid = 3")
    assert 0 < verifier.census(**MEDIUM, out=tmp_path).resumed_cases < 3698
    assert outputs(tmp_path) == undisturbed


def test_sweeps_in_one_folder_do_not_mix(tmp_path):
    verifier.census(**SMALL, out=tmp_path)
    other = verifier.census(**SMALL | {"compute": "points"}, out=tmp_path)
    assert other.resumed_cases == 0
    assert other.values["distribution"] == [{"points": 4, "classes": 401}]


def test_an_unfinished_run_leaves_the_finished_results(tmp_path, undisturbed):
    verifier.census(**MEDIUM, out=tmp_path)
    stopped = verifier.census(**SMALL, out=tmp_path, timeout=1e-9)
    assert f"{tmp_path / 'census.csv'} is from an earlier run." in stopped.notes
    assert outputs(tmp_path) == undisturbed


def test_the_table_quotes_names_and_holds_only_the_classes_that_count(tmp_path):
    result = verifier.census(2, 2, compute="ds", where="vc == 1", out=tmp_path)
    rows = (tmp_path / "census.csv").read_text().splitlines()[1:]
    assert len(rows) == result.to_frame()["classes"].sum() == 3
    verifier.hunt("any(distinct=True, n=2) < 9", 2, 2, out=tmp_path)
    header, *rows = csv.reader((tmp_path / "hunt.csv").read_text().splitlines())
    assert header[3:] == ["any(distinct=True, n=2)"] and {*map(len, rows)} == {4}


def test_a_hunt_on_one_class_has_no_table(tmp_path):
    found = verifier.hunt("ds == natarajan", class_="hexagon", out=tmp_path)
    assert len(found.table) == 6 and not (tmp_path / "hunt.csv").exists()
    assert verifier.check(tmp_path / "hunt.json").verdict == "refuted"


def test_another_database_s_error_is_not_blamed_on_the_ledger(tmp_path, monkeypatch, command):
    def broken(_):
        raise sqlite3.DatabaseError("file is not a database")

    monkeypatch.setattr(kernel, "tables", broken)
    outcome = command(*WORDS, "--out", tmp_path)
    assert outcome.code == 70 and "ledger" not in outcome.err


@pytest.mark.parametrize(
    ("script", "message"),
    [("PRAGMA user_version = 3", "has format 3"), ("PRAGMA application_id = 7", "other program")],
)
def test_another_format_is_refused(script, message, tmp_path):
    with ledger.opened(tmp_path):
        pass
    with closing(sqlite3.connect(tmp_path / "ledger.sqlite")) as db:
        db.executescript(script)
    with pytest.raises(BadInput, match=message):
        verifier.census(**SMALL, out=tmp_path)


def test_a_file_that_is_no_ledger_is_refused(tmp_path):
    (tmp_path / "ledger.sqlite").write_text("not a database, but long enough to look at" * 9)
    with pytest.raises(BadInput, match="damaged"):
        verifier.census(**SMALL, out=tmp_path)


def test_by_default_no_socket_is_bound():
    spy = "import sys; sys.addaudithook(lambda e, _: e == 'socket.bind' and os._exit(9))"
    script = f"import os; {spy}; from verifier import cli; sys.exit(cli.main({WORDS}))"
    with started("-c", script) as process:
        assert "3,698" in process.communicate()[0].replace("3698", "3,698")
        assert process.returncode == 0


# A worker of the cluster. It says when it has a shard, and the doomed one never finishes it.
WORKER = """
import asyncio, pathlib, sys, time
from distributed import Worker
from verifier.classes import census
tables, (address, name, folder) = census.tables, sys.argv[1:]
def held(shard):
    pathlib.Path(folder, name).touch()
    while name == "doomed" or not pathlib.Path(folder, "killed").exists():
        time.sleep(0.02)
    return tables(shard)
census.tables = held
async def serve():
    local = dict(host="127.0.0.1", dashboard_address="127.0.0.1:0", local_directory=folder)
    async with Worker(address, nthreads=1, **local) as worker:
        await worker.finished()
asyncio.run(serve())
"""


# A prover whose items say where they ran.
PROVER = """
import sys, verifier
from verifier import provers
from verifier.paper.provers.section4.plane_questions import MinEdges
def prover(question, job):
    assert set(job.map(eval, ["__import__('sys').argv[2]"] * 3)) == {"spared"}
    yield {"by": "squares", "bound": 70}
provers.PROVERS[MinEdges, "auto"] = prover
print(verifier.verify("lemma4-mixing", scheduler=sys.argv[1], jobs=1).verdict)
"""
SCHEDULER = """
import sys, time
from distributed import LocalCluster
local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp://"}
with LocalCluster(n_workers=0, **local) as cluster:
    print(cluster.scheduler_address, flush=True)
    while len(cluster.scheduler.workers) < 2:
        time.sleep(0.02)
    print("ready", flush=True)
    sys.stdin.read()
"""


def test_a_cluster_loses_a_worker_and_gives_the_same_bytes(tmp_path, undisturbed):
    """Dask stays out of this process, whose workers would not be forked once it had threads."""
    with ExitStack() as stack:
        scheduler = stack.enter_context(started("-c", SCHEDULER, stdin=subprocess.PIPE))
        address = scheduler.stdout.readline().strip()
        doomed, _ = (
            stack.enter_context(started("-c", WORKER, address, name, tmp_path))
            for name in ("doomed", "spared")
        )
        assert scheduler.stdout.readline() == "ready\n"
        words = [*WORDS, "--out", tmp_path / "out", "--scheduler", address, "--json"]
        run = stack.enter_context(started("-m", "verifier", *words))
        eventually(lambda: (tmp_path / "doomed").exists() and (tmp_path / "spared").exists())
        doomed.kill()
        (tmp_path / "killed").touch()
        assert json.loads(run.communicate()[0])["verdict"] == "solved"
        assert stack.enter_context(started("-c", PROVER, address)).communicate()[0] == "holds\n"
    assert outputs(tmp_path / "out") == undisturbed


@pytest.mark.parametrize("address", ["", "nonsense://127.0.0.1"])
def test_a_scheduler_that_is_no_address_is_bad_input(address):
    with started("-m", "verifier", "dim", "hexagon", "--scheduler", address) as process:
        assert process.wait() == 2
