"""`job.map`: on all cores, lazy, killed on time, and resumed from a ledger."""

import os
import pickle
import time
from fractions import Fraction
from functools import partial
from itertools import count, islice

import numpy as np
import psutil
import pytest
from timing import time_is_up_after

import verifier
from verifier import provers
from verifier.driver import recording
from verifier.paper.provers.section4 import plane_questions
from verifier.paper.section4.plane_questions import MinEdges

both = pytest.mark.parametrize("supervised", [False, True])


@pytest.fixture
def prove(monkeypatch):
    """Run a claim whose prover does `body(job)`, and then proves the lemma."""

    def run(body, **options):
        def prover(question, job):
            body(job)
            yield {"by": "squares", "bound": 70}

        monkeypatch.setitem(provers.PROVERS, (MinEdges, "auto"), prover)
        return verifier.verify("lemma4-mixing", **{"jobs": 2} | options)

    return run


def meet(folder, item):
    """It ends only if two items run at once."""
    (folder / str(item)).touch()
    while len(list(folder.iterdir())) < 2:
        time.sleep(0.01)
    return item, os.getpid()


@both
def test_items_run_side_by_side_and_come_in_order(supervised, prove, tmp_path):
    def body(job):
        items, workers = zip(*job.map(partial(meet, tmp_path), range(40)), strict=True)
        assert items == tuple(range(40)) and len({*workers, os.getpid()}) == 3

    assert prove(body, supervised=supervised).verdict == "holds"


def test_one_job_is_plain_map(prove):
    seen = []
    prove(lambda job: seen.append(job.map), jobs=1)
    assert seen == [map]


@both
def test_two_maps_take_turns_and_may_be_endless(supervised, prove):
    def body(job):
        pairs = zip(job.map(abs, count(0, -1)), job.map(str, count()), strict=True)
        assert list(islice(pairs, 70)) == [(n, str(n)) for n in range(70)]

    assert prove(body, supervised=supervised).verdict == "holds"


@both
def test_what_the_consumer_leaves_is_dropped(supervised, prove):
    def body(job):
        results = job.map(time.sleep, [0, 600, 600, 600])
        next(results)
        results.close()
        assert list(job.map(abs, [-1, -2])) == [1, 2]

    assert prove(body, supervised=supervised).verdict == "holds"


def test_an_item_s_error_reaches_the_prover(prove):
    def body(job):
        with pytest.raises(ValueError, match="nine"):
            list(job.map(int, ["1", "nine"]))

    assert prove(body, supervised=True).verdict == "holds"


def logged(folder, item):
    with (folder / "log").open("a") as log:
        log.write(str(item))
    if item == 3 and not (folder / "flag").exists():
        while not (folder / "received 2").exists():  # items run ahead of their consumer
            time.sleep(0.01)
        (folder / "flag").touch()
        time.sleep(600)
    return [item], b"proof", np.arange(item), Fraction(item, 7)


def test_a_time_limit_kills_the_items_and_a_ledger_resumes_them(prove, tmp_path, monkeypatch):
    def body(job):
        for item, result in enumerate(job.map(partial(logged, tmp_path), range(5))):
            assert (result[:2], len(result[2])) == (([item], b"proof"), item)
            (tmp_path / f"received {item}").touch()

    before = set(psutil.Process().children())
    time_is_up_after(monkeypatch, tmp_path / "flag")
    assert prove(body, jobs=1, timeout=1, out=tmp_path).verdict == "undecided"
    assert set(psutil.Process().children()) <= before
    monkeypatch.setattr("verifier.driver.proving.monotonic", time.monotonic)
    resumed = prove(body, jobs=1, out=tmp_path)
    assert resumed.verdict == "holds" and "3 parts of the search came from" in str(resumed)
    assert (tmp_path / "log").read_text() == "0123" + "34"


@pytest.mark.parametrize("code", [print, provers.attempts, plane_questions.np.load])
def test_a_ledger_cannot_name_code(code):
    assert not recording._is_data(pickle.dumps([code]))
