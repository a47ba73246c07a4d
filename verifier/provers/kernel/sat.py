"""Deciding a formula with one solver, and exporting formulas and proofs."""

from collections.abc import Generator, Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any

import numpy as np

from verifier.kernel import cubes, lrat
from verifier.kernel.cnf import Cnf
from verifier.kernel.fields import Ints, Json
from verifier.provers import Job
from verifier.provers.kernel.trim import as_text


@dataclass(frozen=True)
class Outcome:
    """The true variables of a model, or what `Cnf.refute` takes, or neither for want of effort."""

    model: set[int] | None = None
    proof: Json = None
    # Of the work since the outcome before, if it has not decided:
    conflicts: int = field(default=0, compare=False)
    stuck: bool = field(default=False, compare=False)  # it has refuted none of its cubes

    @property
    def decided(self) -> bool:
        return self.model is not None or self.proof is not None


def solve(
    cnf: Cnf,
    job: Job,
    conflicts: int | None = None,
    *,
    phases: Iterable[int] = (),
    options: Mapping[str, int] | None = None,
) -> Outcome:
    """Decide a formula. `phases` are literals to try first, and `options` are CaDiCaL's own."""
    export(cnf, job)
    with closing(stepwise(cnf, conflicts, list(phases), options or {})) as outcomes:
        outcome = next(outcomes)
    export_proof(cnf, job, outcome.proof)
    return outcome


def stepwise(
    cnf: Cnf, conflicts: int | None, phases: list[int], options: Mapping[str, int]
) -> Generator[Outcome, None, None]:
    """One solver, with an outcome after every so many conflicts. Only the last is decided."""
    count = len(cnf.clauses)
    if [] in cnf.clauses:
        yield Outcome(proof=b"%d 0 %d 0\n" % (count + 1, cnf.clauses.index([]) + 1))
        return
    from verifier.provers.kernel import cadical

    formula = lrat.flatten(cnf.clauses)
    last = int(abs(formula).max(initial=0))
    # Lucky guesses would come before the phases.
    with cadical.started(last, {"lucky": int(not phases), **options}) as solver:
        solver.add(formula)
        solver.prefer(phases)
        while (satisfiable := solver.solve(conflicts)) is None:
            yield Outcome(conflicts=conflicts or 0)
        if satisfiable:
            outcome = Outcome(model=solver.model(last))
        else:
            outcome = Outcome(proof=solver.refutation(np.arange(1, count + 1), np.arange(0)))
    yield outcome


def true_names(cnf: Cnf, model: set[int], tag: str) -> list[Any]:
    """The true variables whose names begin with `tag`, less the tag."""
    return [name[1:] for name, v in cnf.variables.items() if name[0] == tag and v in model]


def places(cnf: Cnf, model: set[int], count: int, tag: str = "before") -> Ints:
    """How many come before each of `count` items, by a model's `orders.comparisons`."""
    pairs = combinations(range(count), 2)
    later = [b if cnf.variables[tag, a, b] in model else a for a, b in pairs]
    return np.bincount(np.array(later, dtype=np.int64), minlength=count)


def export(cnf: Cnf, job: Job) -> None:
    """Write the formula, if the user asked for that."""
    if job.export:
        job.export(f"{cnf.name}.cnf", dimacs(cnf))


def export_proof(cnf: Cnf, job: Job, proof: Json, cases: cubes.Cases = cubes.NO_CASES) -> None:
    """Write a refutation as text, if there is one and the user asked for that.

    Each part of a refutation in cubes is written with a formula of its own.
    """
    if not job.export or proof is None:
        return
    if isinstance(proof, bytes):
        job.export(f"{cnf.name}.lrat", as_text(proof))
        return
    last = cnf.last_variable(lrat.flatten(cnf.clauses))
    for number, part in enumerate(proof["parts"], 1):
        conjunctions = [cubes.assumed(cubes.Cube(*cube), cases) for cube in part["cubes"]]
        restricted = Cnf(f"{cnf.name}-part-{number}")
        restricted.variables = cnf.variables
        restricted.clauses = cnf.clauses + cubes.one_of(conjunctions, last)
        export(restricted, job)
        export_proof(restricted, job, part["proof"])


def dimacs(cnf: Cnf) -> bytes:
    """The formula for other tools, with the name of each variable in a comment."""
    lines = [f"c {cnf.name}"]
    for name, variable in cnf.variables.items():
        words = " ".join(map(str, name)).split()
        lines.append(" ".join(["c", str(variable), *words]))
    lines.append(f"p cnf {cnf.last_variable(lrat.flatten(cnf.clauses))} {len(cnf.clauses)}")
    lines += (" ".join(map(str, [*clause, 0])) for clause in cnf.clauses)
    return "\n".join([*lines, ""]).encode()
