"""Cube and conquer (Heule, Kullmann, Wieringa, Biere, 2011), for any formula.

The work goes in rounds. A round cuts the open cubes into batches, and each batch goes to one
incremental solver with a budget of conflicts. The cubes that stay open are split for the next
round. Nothing depends on time or on the number of workers, so the evidence is always the same.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from hashlib import sha256

import numpy as np

from verifier.kernel import cubes, lrat
from verifier.kernel.cubes import Cube
from verifier.kernel.fields import Ints, Json
from verifier.provers import Job
from verifier.provers.kernel import sat
from verifier.provers.kernel.sat import Outcome
from verifier.provers.kernel.splitting import Splitter

BUDGET = 10_000  # conflicts for each cube of the first rounds
WIDTH = 24  # the most cubes that share a solver


@dataclass(frozen=True)
class Batch:
    """Work for one solver. Its repr names all that the result depends on."""

    formula: str  # a hash of the clauses
    variables: int
    conjunctions: list[list[int]]
    budget: int  # conflicts for each conjunction. What one leaves unused goes to the others
    turn: int  # conflicts after which the solver turns to the next conjunction
    phases: list[int]
    options: dict[str, int]


def solve(splitter: Splitter, job: Job, budget: int = BUDGET) -> Outcome:
    """Decide the splitter's formula, however long that takes."""
    return next(outcome for outcome in search(splitter, job, budget) if outcome.decided)


def search(
    splitter: Splitter,
    job: Job,
    budget: int = BUDGET,
    *,
    whole_first: bool = True,
    width: int = WIDTH,
    turn: int | None = None,
    phases: Iterable[int] = (),
    options: Mapping[str, int] | None = None,
) -> Iterator[Outcome]:
    """An outcome after each batch, so that the caller may do other work between them, or give up.

    Only the last is decided. With `whole_first` the formula gets one budget before it is split.
    A short `turn` makes a solver go round its cubes, so that what it learns on the easy ones helps
    with the others. By default each cube has its budget at one go.
    A proof is for `cnf.refute(proof, cases)`, with the splitter's formula and cases.
    """
    cnf, cases = splitter.cnf, splitter.cases
    phases = [int(literal) for literal in phases]
    options = dict(options or {})
    sat.export(cnf, job)
    if whole_first or [] in cnf.clauses:
        outcome = sat.solve(cnf, Job(), budget, phases=phases, options=options)
        sat.export_proof(cnf, job, outcome.proof)
        yield outcome
        if outcome.decided:
            return

    formula = lrat.flatten(cnf.clauses)
    batch = partial(Batch, sha256(formula.tobytes()).hexdigest(), cnf.last_variable(formula))
    parts: list[Json] = []
    left = [Cube()]
    while left:  # the cubes of `parts` and those `left` cover everything, up to symmetry
        groups = splitter.groups(splitter.split(left), width)
        batches = [
            batch(conjunctions, budget, turn or budget, phases, options)
            for conjunctions in ([cubes.assumed(cube, cases) for cube in group] for group in groups)
        ]
        left = []
        results = job.map(partial(_conquer, formula), batches)
        for group, (model, refuted, proof, conflicts) in zip(groups, results, strict=True):
            if model is not None:
                yield Outcome(model=set(model))
                return
            if refuted:
                parts.append(
                    {"cubes": [list(map(list, group[i])) for i in refuted], "proof": proof}
                )
            left += [cube for i, cube in enumerate(group) if i not in refuted]
            if left or group is not groups[-1]:
                yield Outcome(conflicts=conflicts, stuck=not refuted)
        budget *= splitter.growth()

    evidence = {"parts": parts, "generators": splitter.generators, "words": splitter.words}
    sat.export_proof(cnf, job, evidence, cases)
    yield Outcome(proof=evidence)


def _conquer(formula: Ints, batch: Batch) -> tuple[list[int] | None, list[int], bytes | None, int]:
    """A model if one is found, or else which conjunctions were refuted, and their one proof.

    Last comes the number of conflicts that it took.
    """
    from verifier.provers.kernel import cadical

    *implications, selectors = cubes.one_of(batch.conjunctions, batch.variables)
    with cadical.started(selectors[-1], {"lucky": 0, **batch.options}) as solver:
        solver.add(formula)
        solver.add(lrat.flatten(implications))
        solver.prefer(batch.phases)
        left = list(selectors)
        total = batch.budget * len(selectors)
        while left and solver.conflicts < total:
            for selector in list(left):
                satisfiable = solver.solve(batch.turn, [selector])
                if satisfiable:
                    return sorted(solver.model(batch.variables)), [], None, solver.conflicts
                if satisfiable is not None:
                    left.remove(selector)
        refuted = [i for i, selector in enumerate(selectors) if selector not in left]
        if not refuted:
            return None, [], None, solver.conflicts
        # The solver has learned that each of these selectors is false.
        solver.add(np.array([*(selectors[i] for i in refuted), 0]))
        solver.solve(None)

        # The checker knows only the refuted cubes. Their proof needs no other selector's clauses.
        kept = [True] * np.count_nonzero(formula == 0)
        kept += [-selector not in left for selector, _ in implications]
        renamed = np.arange(selectors[-1] + 1)
        renamed[np.array(selectors)[refuted]] = selectors[: len(refuted)]
        proof = solver.refutation(np.cumsum([*kept, True]), renamed)
        return None, refuted, proof, solver.conflicts
