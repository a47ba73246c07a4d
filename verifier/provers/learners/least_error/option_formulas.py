"""Deciding a cap by SAT or by an integer program, with a variable for each option."""

import numpy as np

from verifier.kernel.cnf import Cnf
from verifier.kernel.errors import BadInput
from verifier.kernel.fields import Ints
from verifier.kernel.question import Evidence
from verifier.learners.encoding import MAX_CLAUSES, Encoding
from verifier.learners.game import Game
from verifier.provers import Job
from verifier.provers.kernel import sat
from verifier.provers.learners.least_error.evidence import decoded
from verifier.provers.learners.least_error.state import ErrorSearch, Steps

_CONFLICT_OVERHEAD = 10_000  # what a conflict costs in any formula, counted in clauses
_FIRST_SUBSET = 16  # tasks
_SUBSET_SHARE, _READABLE_SUBSET_SHARE = 8, 2  # a subset is so many times fewer than all tasks
_FEW_CAPS = 8  # with fewer left to decide, going down one by one beats halving
# A refutation is shrunk to tasks from which none can go, if it is within all of these.
SHRINK_TASKS, _SHRINK_CLAUSES, _SHRINK_BYTES, _SHRINK_WORK = 64, 10_000, 100_000, 1e7
_CLAUSES_PER_ROW = 10  # an encoding may have so many times the rows of its program
_ILP_RANGE = 10**9  # a unit of cost must stand out from the solver's tolerances


def _encoding(search: ErrorSearch, limit: int, among: Ints | None = None) -> Encoding:
    game = search.game() if among is None else Game(search.tasks, search.family, among)
    return Encoding(game, search.family, min(limit, MAX_CLAUSES))


def _solve(search: ErrorSearch, cnf: Cnf, work: float | None) -> sat.Outcome:
    conflicts = None if work is None else int(work / (len(cnf.clauses) + _CONFLICT_OVERHEAD))
    # CaDiCaL's stable mode is for finding models.
    focused = search.effort.focused and search.blame is not None and search.tasks.points is not None
    return sat.solve(cnf, Job(), conflicts, options={"stabilize": int(not focused)})


def _refutation(search: ErrorSearch, cap: int, among: Ints, cnf: Cnf, proof: bytes) -> Evidence:
    """The evidence, on a set of tasks from which none can go if that is quick to find."""
    quick = (
        len(among) <= SHRINK_TASKS
        and len(cnf.clauses) < _SHRINK_CLAUSES
        and len(proof) < _SHRINK_BYTES
    )
    step = (
        len(among) // 4 + 1 if quick and search.readable and search.tasks.points is not None else 0
    )
    while step:
        for at in range(len(among) - step, -step, -step):
            rest = np.delete(among, slice(max(at, 0), at + step))
            if len(rest):
                smaller = _encoding(search, MAX_CLAUSES, rest).formula(cap)
                if (shorter := _solve(search, smaller, _SHRINK_WORK).proof) is not None:
                    among, cnf, proof = rest, smaller, shorter
        step //= 2
    sat.export(cnf, search.job)
    sat.export_proof(cnf, search.job, proof)
    return {"by": "refutation", "bound": cap + 1, "tasks": np.sort(among), "proof": proof}


def few_tasks(search: ErrorSearch) -> Steps:
    """Refute on the tasks that the local search failed most often."""
    if search.blame is None or search.tasks.average:
        return
    share = _READABLE_SUBSET_SHARE if search.readable else _SUBSET_SHARE
    size = _FIRST_SUBSET
    while size * share <= search.count:
        among = search.by_blame[:size]
        encoding = _encoding(search, search.effort.clauses // 2, among)
        for cap in sorted(set(search.caps), reverse=True):
            cnf = encoding.formula(cap)
            outcome = _solve(search, cnf, search.effort.subset_work)
            if outcome.proof is not None:
                yield _refutation(search, cap, among, cnf, outcome.proof)
                break
        if not outcome.decided:
            return
        size *= 2


def satisfiability(search: ErrorSearch) -> Steps:
    """Downwards from the best learner, or by halves where there are many costs between."""
    encoding = _encoding(search, search.effort.clauses)
    cap = ceiling = search.caps[1]  # the caps above the ceiling have been too hard
    while True:
        cnf = encoding.formula(cap)
        outcome = _solve(search, cnf, search.effort.sat_work)
        if outcome.proof is not None:
            yield _refutation(search, cap, search.by_blame, cnf, outcome.proof)
        elif outcome.model is not None:
            sat.export(cnf, search.job)
            true = {name: 1 for name, v in cnf.variables.items() if v in outcome.model}
            yield decoded(search.family, search.game(), encoding, true)
        else:
            ceiling = cap - 1
        low, high = search.caps
        stuck = ceiling < high
        high = min(high, ceiling)
        middle = (low + high) // 2
        if low > high or (stuck and outcome.proof is None and cap <= middle):
            return
        if stuck:
            cap, ceiling = low + (high - low) // 4, middle
        else:
            cap = high if high - low < _FEW_CAPS or outcome.proof is not None else middle


def integer_program(search: ErrorSearch) -> Steps:
    from verifier.provers.kernel import ilp

    effort = search.effort
    encoding = _encoding(search, _CLAUSES_PER_ROW * effort.ilp_rows)
    while True:  # where tasks differ in unit, one solution need not be the best
        cap = search.caps[1]
        program, kept = encoding.program(cap)
        too_fine = program.ranges[-1][1] > _ILP_RANGE
        if too_fine and search.job.method == "ilp":
            raise BadInput(f"costs are whole numbers over {_ILP_RANGE:,}, past the range of ilp")
        if too_fine or len(program.rows) > effort.ilp_rows:
            return
        solution = ilp.optimum(program, search.job, effort.ilp_effort)
        if not solution or solution[-1] > kept:
            break
        values = dict(zip(program.names, solution, strict=True))
        yield decoded(search.family, search.game(), encoding, values)
    comparisons = range(len(encoding.cnf.variables))
    if tree := ilp.branch_tree(program, kept + 1, comparisons, effort.ilp_nodes):
        yield {
            "by": "branch-tree",
            "bound": cap + 1,
            "tasks": np.arange(search.count),
            "tree": tree,
        }
