"""The ILP route: OR-Tools finds an optimum, and branch and bound finds a tree that proves it.

The solvers work in floating point, so what they say is only a proposal. Every point and every leaf
that leaves this module has been tried in integers.
"""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from math import floor
from typing import Any

from verifier.kernel.fields import Json
from verifier.kernel.ilp import Box, Program
from verifier.provers import Job

_TOLERANCE = 1e-6
_SCALES = (1, 720, 1 << 24, 1 << 48)  # denominators to try: small ones make short certificates
# One worker repeats itself. By default a variable's range would be cut off at 10^7.
_CP_SAT = (
    "num_workers:1 linearization_level:2 catch_sigint_signal:false relative_gap_limit:0 "
    "mip_max_bound:1e15"
)
# Large whole numbers must reach CP-SAT as they are, and not through a presolve in floats.
_AS_GIVEN = "mip_presolve_level:0 mip_automatically_scale_variables:false absolute_gap_limit:0"


def _load(program: Program, engine: str) -> tuple[Any, list[Any], list[Any]]:
    from ortools.linear_solver import pywraplp

    solver = pywraplp.Solver.CreateSolver(engine)
    variables = [solver.Var(low, high, engine != "GLOP", "") for low, high in program.ranges]
    rows = []
    for terms, bound in program.rows:
        rows.append(solver.Constraint(bound, solver.infinity()))
        for x, a in _merged(terms).items():
            rows[-1].SetCoefficient(variables[x], a)
    for variable, cost in zip(variables, program.costs, strict=True):
        solver.Objective().SetCoefficient(variable, cost)
    return solver, variables, rows


def _merged(terms: Iterable[tuple[int, int]]) -> dict[int, int]:
    merged: dict[int, int] = {}
    for x, a in terms:
        merged[x] = merged.get(x, 0) + a
    return merged


def _is_small(program: Program) -> bool:
    """Whether a difference of 1 stands out from the tolerance in all of its constants."""
    constants = [*program.costs, *(bound for _, bound in program.rows)]
    return max(map(abs, constants), default=0) <= 1 / _TOLERANCE


def _solution(program: Program, variables: list[Any]) -> list[int] | None:
    """The solver's point, rounded, if that meets every range and row exactly."""
    point = [round(variable.solution_value()) for variable in variables]
    in_range = all(low <= x <= high for x, (low, high) in zip(point, program.ranges, strict=True))
    meets_rows = all(sum(a * point[x] for x, a in terms) >= bound for terms, bound in program.rows)
    return point if in_range and meets_rows else None


def optimum(program: Program, job: Job, effort: float | None = None) -> list[int] | None:
    """A solution, of least cost on the solver's word. None if it found none.

    With `effort`, in CP-SAT's units of work of about a second, it is the best found by then.
    """
    if job.export:
        job.export(f"{program.name}.lp", lp_text(program).encode())
    solver, variables, _ = _load(program, "CP_SAT")  # cp_model takes four times as long to import
    parameters = [_CP_SAT]
    if effort:
        parameters.append(f"max_deterministic_time:{effort}")
    if not _is_small(program):
        parameters.append(_AS_GIVEN)
    solver.SetSolverSpecificParametersAsString(" ".join(parameters))
    with ThreadPoolExecutor(1) as thread:  # leaves this thread free to take Ctrl-C
        try:
            status = thread.submit(solver.Solve).result()
        finally:
            solver.InterruptSolve()
    if status not in (solver.OPTIMAL, solver.FEASIBLE):
        return None
    return _solution(program, variables)


def unimodular_optimum(program: Program, job: Job) -> list[int] | None:
    """`optimum` where every vertex of the relaxation is whole: the simplex method will do."""
    if _is_small(program):
        solver, variables, _ = _load(program, "GLOP")
        if solver.Solve() == solver.OPTIMAL and (point := _solution(program, variables)):
            if job.export:
                job.export(f"{program.name}.lp", lp_text(program).encode())
            return point
    return optimum(program, job)


def branch_tree(
    program: Program, bound: int, first: Sequence[int] = (), nodes: int | None = None
) -> list[Json] | None:
    """A tree for `program.lower_bound(bound, tree)`, or None if `bound` is not proved.

    It branches on the variables in `first` before any other, and gives up after `nodes` nodes.
    """
    solver, variables, rows = _load(program, "GLOP")
    solver.SetSolverSpecificParametersAsString("use_preprocessing:false use_dual_simplex:true")
    # One dear slack keeps every node feasible, so that every node has multipliers.
    slack = solver.NumVar(0, solver.infinity(), "")
    spread = sum(
        abs(c) * (h - lo) for c, (lo, h) in zip(program.costs, program.ranges, strict=True)
    )
    solver.Objective().SetCoefficient(slack, 100 * (spread + abs(bound) + 1))
    for row in rows:
        row.SetCoefficient(slack, 1)

    tree: list[Json] = []
    boxes: list[Box] = [{}]
    box: Box = {}
    while boxes:  # `tree` and the subtrees of `boxes`, last first, make up the whole tree
        previous, box = box, boxes.pop()
        for x in sorted(previous.keys() | box.keys()):
            variables[x].SetBounds(*box.get(x, program.ranges[x]))
        if len(tree) == nodes or solver.Solve() != solver.OPTIMAL:
            return None
        if solver.Objective().Value() > bound - 1 + _TOLERANCE:
            leaf = _leaf(program, bound, box, [row.dual_value() for row in rows])
            if leaf:
                tree.append(leaf)
                continue
        point = [variable.solution_value() for variable in variables]
        off = [abs(value - round(value)) for value in point]
        if max(off, default=0) <= _TOLERANCE:
            return None  # an integer point that is too cheap
        x = next((x for x in first if off[x] > _TOLERANCE), off.index(max(off)))
        low, high = box.get(x, program.ranges[x])
        split = floor(point[x])
        if not low <= split < high:  # rounding has put the point outside its box
            return None
        tree.append([x, split])
        boxes += [box | {x: (split + 1, high)}, box | {x: (low, split)}]
    return tree


def _leaf(program: Program, bound: int, box: Box, duals: list[float]) -> Json:
    used = [(row, dual) for row, dual in enumerate(duals) if dual > 0]
    for scale in _SCALES:
        weights = {row: weight for row, dual in used if (weight := round(dual * scale))}
        leaf = {"scale": scale, "rows": list(weights), "weights": list(weights.values())}
        if program.leaf_proves(bound, box, leaf):
            return leaf
    return None


def lp_text(program: Program) -> str:
    """The program in CPLEX LP format, with the variables' meanings in comments."""

    def linear(terms: Iterable[tuple[int, int]]) -> str:
        parts = [f"{a:+} x{x}" for x, a in _merged(terms).items() if a] or ["0 x0"]
        return "\n  ".join(" ".join(parts[at : at + 10]) for at in range(0, len(parts), 10))

    lines = [f"\\ x{x} = {name!a}" for x, name in enumerate(program.names)]
    lines += ["Minimize", f" cost: {linear(enumerate(program.costs))}", "Subject To"]
    lines += [f" r{i}: {linear(terms)} >= {b}" for i, (terms, b) in enumerate(program.rows)]
    lines += ["Bounds", *(f" {lo} <= x{x} <= {hi}" for x, (lo, hi) in enumerate(program.ranges))]
    lines += ["General", *(f" x{x}" for x in range(len(program.names))), "End", ""]
    return "\n".join(lines)
