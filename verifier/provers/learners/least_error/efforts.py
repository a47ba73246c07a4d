"""What the search for a least error may spend. None of this can decide what is valid."""

from typing import NamedTuple

from verifier.learners.choices import MAX_PAIRS
from verifier.learners.encoding import MAX_CLAUSES
from verifier.learners.predictions import MAX_LITERALS


class Effort(NamedTuple):
    """The allowance of one round. None is no limit."""

    sweeps: int  # of local search, in multiples of the size of its problem
    most_work: float  # of local search, whatever that size
    pairs: int  # of an option and a query
    subset_steps: float  # of the dynamic programme
    lp_entries: int = 0
    clauses: int = 0
    sat_work: float | None = 0  # conflicts times clauses, on all tasks
    subset_work: float = 0  # the same, on a few of them
    ilp_rows: int = 0
    ilp_nodes: int | None = 0  # of a branch tree
    ilp_effort: float | None = 0  # in CP-SAT's own unit
    literals: int = 0  # of the formula for a race
    conflicts: int | None = 0  # of a race
    cube_conflicts: int = 0  # for each beginning of the order, at first
    shifted_cube_conflicts: int = 0  # the same with one λ, where SAT is the better bet
    symmetric_conflicts: int = 0  # for the learners that one symmetry keeps
    focused: bool = False  # the local search has been long enough to make a model unlikely


EFFORTS = (
    Effort(sweeps=12, most_work=3e7, pairs=2_000_000, subset_steps=3e7),
    Effort(
        sweeps=600,
        most_work=2e8,
        pairs=5_000_000,
        subset_steps=6e9,
        lp_entries=200_000,
        clauses=30_000,
        sat_work=2e8,
        subset_work=2e8 / 30,
        ilp_rows=1_500,
        ilp_nodes=400,
        ilp_effort=0.05,
    ),
    Effort(
        sweeps=15_000,
        most_work=2e9,
        pairs=MAX_PAIRS,
        subset_steps=3e10,
        lp_entries=1_000_000,
        clauses=400_000,
        sat_work=4e9,
        subset_work=4e9 / 30,
        ilp_rows=10_000,
        ilp_nodes=4_000,
        ilp_effort=0.5,
        literals=4_000_000,
        conflicts=60_000,
        cube_conflicts=1_000,
        shifted_cube_conflicts=1_000,
        symmetric_conflicts=2_000,
        focused=True,
    ),
    Effort(
        sweeps=100_000,
        most_work=2e10,
        pairs=MAX_PAIRS,
        subset_steps=2e11,
        lp_entries=5_000_000,
        clauses=3_000_000,
        sat_work=1e11,
        subset_work=1e11 / 150,
        ilp_rows=100_000,
        ilp_nodes=50_000,
        ilp_effort=5,
        literals=20_000_000,
        conflicts=3_000_000,
        cube_conflicts=4_000,
        shifted_cube_conflicts=25_000,
        symmetric_conflicts=30_000,
        focused=True,
    ),
    Effort(
        sweeps=300_000,
        most_work=6e10,
        pairs=MAX_PAIRS,
        subset_steps=1e13,
        lp_entries=5_000_000,
        clauses=MAX_CLAUSES,
        sat_work=None,
        subset_work=1e13 / 150,
        ilp_rows=MAX_CLAUSES,
        ilp_nodes=None,
        ilp_effort=None,
        literals=MAX_LITERALS,
        conflicts=None,
        cube_conflicts=50_000,
        shifted_cube_conflicts=200_000,
        symmetric_conflicts=300_000,
    ),
)
