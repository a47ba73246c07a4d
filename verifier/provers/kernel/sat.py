"""CaDiCaL 3.0, through PySAT's C module: a model, or an LRAT refutation."""

import re
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import IO, Any

from verifier.kernel.cnf import Cnf
from verifier.provers import Job

# Python sees Ctrl-C only between two calls of the solver, so each gets at most about a second of
# work: so many conflicts, and fewer where each must propagate through a large formula.
_ROUND, _SHORTEST_ROUND, _CONFLICTS_TIMES_CLAUSES = 10_000, 1_000, 500_000_000
_NO_SIGNAL_HANDLER = 0  # PySAT's own jumps out of the solver, and leaves SIGINT blocked
_SATISFIABLE, _UNSATISFIABLE = 1, -1
_FIRST_HINTS = re.compile(rb" 0 \d+ \d+ ")


@dataclass(frozen=True)
class Outcome:
    """The true variables of a model, or a refutation, or neither if the conflicts ran out."""

    model: set[int] | None = None
    proof: bytes | None = None


def solve(
    cnf: Cnf,
    job: Job,
    conflicts: int | None = None,
    *,
    phases: Iterable[int] = (),
    options: Mapping[str, int] | None = None,
) -> Outcome:
    """Decide a formula. `phases` are literals to try first, and `options` are CaDiCaL's own."""
    if job.export:
        job.export(f"{cnf.name}.cnf", dimacs(cnf))
    outcome = _decide(cnf.clauses, conflicts, list(map(int, phases)), options or {})
    if job.export and outcome.proof is not None:
        job.export(f"{cnf.name}.lrat", outcome.proof)
    return outcome


def dimacs(cnf: Cnf) -> bytes:
    """The formula for other tools, with the name of each variable in a comment."""
    lines = [f"c {cnf.name}"]
    lines += (
        " ".join(["c", str(variable), *" ".join(map(str, name)).split()])
        for name, variable in cnf.variables.items()
    )
    lines.append(f"p cnf {max(len(cnf.variables), _last_variable(cnf.clauses))} {len(cnf.clauses)}")
    lines += (" ".join(map(str, [*clause, 0])) for clause in cnf.clauses)
    return "\n".join([*lines, ""]).encode()


def _last_variable(clauses: Sequence[Sequence[int]]) -> int:
    return int(max(map(abs, chain.from_iterable(clauses)), default=0))


def _decide(
    clauses: list[list[int]], conflicts: int | None, phases: list[int], options: Mapping[str, int]
) -> Outcome:
    if [] in clauses:
        return Outcome(proof=b"%d 0 %d 0\n" % (len(clauses) + 1, clauses.index([]) + 1))
    import pysolvers

    last = _last_variable(clauses)
    with tempfile.TemporaryFile() as file:
        solver = pysolvers.cadical300_new()
        defaults = {"factor": 0, "lucky": int(not phases)}  # lucky guesses come before phases
        for option, value in {**defaults, **options, "lrat": 1, "binary": 0}.items():
            pysolvers.cadical300_set(solver, option, value)
        stream = pysolvers.cadical300_tracepr(solver, file)
        try:
            head = _load(solver, clauses, last + 1, file, stream)
            loaded = file.tell()
            if phases:
                pysolvers.cadical300_setphases(solver, [p for p in phases if abs(p) <= last])
            status = _search(solver, len(clauses), conflicts)
            if status == _SATISFIABLE:
                return Outcome({v for v in pysolvers.cadical300_model(solver) if 0 < v <= last})
            if status != _UNSATISFIABLE:
                return Outcome()
            pysolvers.flushpr(stream)
            file.seek(loaded)
            return Outcome(proof=head + file.read())
        finally:
            pysolvers.cadical300_del(solver, file)


def _load(solver: Any, clauses: list[list[int]], guard: int, file: IO[bytes], stream: Any) -> bytes:
    """Add the clauses so that the k-th has the id k. Returns the proof so far.

    CaDiCaL gives ids to what it derives while clauses arrive, which would shift those of later
    clauses and mean renumbering the whole proof. It derives nothing without a repeated literal or
    a unit. So each unit u goes in as (u or not guard), and the guard comes last. Only the steps
    that follow at once cite the guard, and they are valid for the real units without that hint.
    """
    import pysolvers

    add = pysolvers.cadical300_add_cl
    pysolvers.cadical300_dec_vars(solver, guard)
    for clause in clauses:
        literals = list(dict.fromkeys(map(int, clause)))
        add(solver, literals if len(literals) > 1 else [*literals, -guard])
    add(solver, [guard])
    pysolvers.flushpr(stream)
    file.seek(0)
    cited = b"%d" % (len(clauses) + 1)
    return _FIRST_HINTS.sub(
        lambda found: b" ".join(hint for hint in found[0].split(b" ") if hint != cited), file.read()
    )


def _search(solver: Any, clauses: int, conflicts: int | None) -> int:
    import pysolvers

    most = min(_ROUND, _SHORTEST_ROUND + _CONFLICTS_TIMES_CLAUSES // (clauses + 1))
    status = spent = 0
    while not status and (conflicts is None or spent < conflicts):
        budget = most if conflicts is None else min(most, conflicts - spent)
        pysolvers.cadical300_cbudget(solver, budget)
        status = pysolvers.cadical300_solve_lim(solver, [], _NO_SIGNAL_HANDLER)
        spent += budget
    return status
