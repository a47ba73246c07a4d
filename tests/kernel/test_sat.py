import ctypes
import os
import shutil
import signal
import subprocess
import sys
from itertools import combinations, product
from random import Random

import dratify
import numpy as np
import pytest
from agreement import sat as agreement
from conftest import ROOT
from oracle import sat as oracle

import verifier
from verifier.kernel.cnf import Cnf
from verifier.provers import Job
from verifier.provers.kernel import cadical, sat
from verifier.provers.kernel.trim import as_text, trim


def pigeons(count, holes):
    cnf = Cnf("pigeons")
    for pigeon in range(count):
        cnf.add(*(cnf.var("in", pigeon, hole) for hole in range(holes)))
    for hole, pair in product(range(holes), combinations(range(count), 2)):
        cnf.add(*(-cnf.var("in", pigeon, hole) for pigeon in pair))
    return cnf


def test_canary_pysat_writes_lrat_with_our_ids():
    """The route to LRAT is private to PySAT. If this fails, its pinned version has changed."""
    cnf = pigeons(5, 4)
    cnf.clauses[:0] = [[1], [-1, 21, 21], [2, -2], [-21, 22]]
    proof = sat.solve(cnf, Job()).proof
    assert oracle.first_fault(cnf.clauses, proof) is None
    assert sat.solve(cnf, Job()).proof == proof


@pytest.mark.parametrize("clauses", [[[1], [], [2]], [[1], [-1]], [[1], [-1, 2], [-2, -2], [3]]])
def test_a_formula_that_fails_while_it_is_loaded(clauses):
    cnf = Cnf("trivial")
    cnf.clauses = clauses
    proof = sat.solve(cnf, Job()).proof
    assert proof and oracle.first_fault(clauses, proof) is None


def test_a_spent_budget_is_no_answer():
    assert sat.solve(pigeons(9, 8), Job(), conflicts=50) == sat.Outcome(None, None)
    assert sat.solve(Cnf("empty"), Job(), conflicts=50) == sat.Outcome(set(), None)


def test_a_proof_over_many_rounds_is_valid(monkeypatch):
    monkeypatch.setattr(cadical, "_ROUND", 20)
    cnf = pigeons(7, 6)
    cnf.refute(sat.solve(cnf, Job()).proof)


def test_new_variables_in_a_proof_are_accepted():
    cnf = pigeons(9, 8)
    proof = sat.solve(cnf, Job(), options={"factor": 1}).proof
    added = [line.partition(b" 0 ")[0].split()[1:] for line in as_text(proof).splitlines()]
    assert any(abs(int(x)) > 73 for clause in added if b"d" not in clause for x in clause)
    cnf.refute(proof)


def test_trimming_keeps_only_what_is_needed_and_renumbers(both_ways):
    # The solver derived 2 while the clauses arrived, so they have the ids 1, 3, 4 and 5.
    raw = oracle.as_binary(b"2 1 2 0 1 0\n6 2 0 1 4 0\n7 1 0 2 3 0\n7 d 2 0\n9 0 7 4 5 0\n")
    ids, same = np.arange(1, 5), np.arange(0)
    trimmed = trim(memoryview(raw), ids, same)
    assert as_text(trimmed) == b"5 1 2 0 1 0\n6 1 0 5 2 0\n7 0 6 3 4 0\n"
    assert all(trim(memoryview(raw[:end]), ids, same) is None for end in range(len(raw)))


def test_a_full_temporary_folder_is_reported_as_that():
    code = (
        "import resource, signal; from kernel.test_sat import *; sat.solve(pigeons(3, 2), Job());"
        "signal.signal(signal.SIGXFSZ, signal.SIG_IGN);"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500)); sat.solve(pigeons(6, 5), Job())"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, cwd=ROOT / "tests")
    assert b"No space left on device" in done.stderr


def test_no_piece_of_a_proof_is_left_to_be_written_to_another_file(tmp_path):
    for cnf, conflicts in ((pigeons(5, 4), None), (pigeons(9, 8), 5), (pigeons(9, 8), 50)):
        sat.solve(cnf, Job(), conflicts)
        with open(tmp_path / "next", "wb"):  # it gets the descriptor that the proof had
            ctypes.CDLL(None).fflush(None)  # as at exit
        assert (tmp_path / "next").read_bytes() == b""


def test_phases_choose_among_models():
    cnf = pigeons(3, 3)
    for wanted in ({1, 5, 9}, {3, 4, 8}):
        phases = [v if v in wanted else -v for v in range(1, 10)]
        assert sat.solve(cnf, Job(), phases=phases).model == wanted


def test_ctrl_c_stops_the_solver_and_works_again():
    cnf = pigeons(14, 13)
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    alarm = signal.signal(signal.SIGVTALRM, lambda *_: os.kill(os.getpid(), signal.SIGINT))
    try:
        for _ in range(2):
            with pytest.raises(KeyboardInterrupt):
                signal.setitimer(signal.ITIMER_VIRTUAL, 0.05)
                sat.solve(cnf, Job(), conflicts=500_000)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, alarm)
        signal.signal(signal.SIGINT, previous)


@pytest.mark.parametrize("weights", [[], [1, 1, 1, 1], [3, 0, 2, 2], [5, 1, 7]])
def test_counters_on_both_sides_of_every_bound(weights):
    for bound, bits in product(range(-1, sum(weights) + 2), product([0, 1], repeat=len(weights))):
        total = sum(weight * bit for weight, bit in zip(weights, bits, strict=True))
        for upper in (True, False):
            cnf = Cnf("counter")
            literals = [(-1) ** i * cnf.var("x", i) for i in range(len(weights))]
            for literal, bit in zip(literals, bits, strict=True):
                cnf.add(literal if bit else -literal)
            if upper:
                cnf.at_most(literals, bound, weights)
            else:
                cnf.at_least(literals, bound)
            expected = total <= bound if upper else sum(bits) >= bound
            assert (sat.solve(cnf, Job()).model is not None) == expected


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    """Formulas of a claim and random ones. Those with no `.lrat` were found satisfiable."""
    folder = tmp_path_factory.mktemp("exported")
    verifier.verify("lemma4-support", q=3, method="sat", export=folder)
    assert list(folder.glob("*.lrat"))
    job = Job(export=lambda name, content: (folder / name).write_bytes(content))
    for number, cnf in enumerate([pigeons(5, 4), *map(agreement.formula, map(Random, range(8)))]):
        cnf.name += str(number)
        sat.solve(cnf, job)
    return folder


def test_an_export_names_its_variables_and_is_checked_by_verify_lrat(exported):
    text = (exported / "pigeons0.cnf").read_text()
    assert "\nc 6 in 1 1\n" in text and oracle.read_dimacs(text) == pigeons(5, 4).clauses
    assert all(verifier.lrat(proof.with_suffix(".cnf"), proof) for proof in exported.glob("*.lrat"))


def test_cadical_agrees_on_exported_formulas(exported):
    if not (shutil.which("cadical") or os.environ.get("CI")):
        pytest.skip("cadical is not installed")
    for formula in exported.glob("*.cnf"):
        answer = "UNSATISFIABLE" if formula.with_suffix(".lrat").exists() else "SATISFIABLE"
        found = subprocess.run(["cadical", "-q", formula], capture_output=True, text=True)
        assert f"s {answer}" in found.stdout.splitlines()


def test_dratify_accepts_exported_proofs(exported):
    for proof in exported.glob("*.lrat"):
        formula = proof.with_suffix(".cnf").read_text()
        clauses, drat = dict(enumerate(oracle.read_dimacs(formula), 1)), []
        for key, *words in map(str.split, proof.read_text().splitlines()):
            if words[0] == "d":
                drat += [["d", *clauses[int(gone)], 0] for gone in words[1:-1]]
            else:
                clauses[int(key)] = words[: words.index("0")]
                drat.append([*clauses[int(key)], 0])
        text = "\n".join(" ".join(map(str, step)) for step in drat)
        assert dratify.check_proof(dratify.parse_dimacs(formula), text).ok
        if proof.stem == "pigeons0":
            assert not dratify.check_proof(dratify.parse_dimacs(formula), "0").ok
