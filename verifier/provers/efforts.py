"""What a prover may spend in each round. None of this can decide what is valid."""

import sys
from typing import NamedTuple

_ANY = sys.maxsize  # a size that only the limits of the trusted part hold back


class Effort(NamedTuple):
    """The allowance of one round. None is no limit."""

    # The least error on finitely many tasks.
    sweeps: int = 12  # of local search, in multiples of the size of its problem
    most_work: float = 3e7  # of local search, whatever that size
    pairs: int = 2_000_000  # of an option and a query
    subset_steps: float = 3e7  # of the dynamic programme
    lenient_steps: float = 3e7  # the same, for the lenient bound
    lp_entries: int = 0
    clauses: int = 0
    sat_work: float | None = 0  # conflicts times clauses, on all tasks
    subset_work: float = 0  # the same, on a few of them
    ilp_rows: int = 0
    ilp_nodes: int | None = 0  # of a branch tree
    ilp_effort: float | None = 0  # in CP-SAT's own unit
    literals: int = 0  # of the formula of predictions
    conflicts: int | None = 0  # on that formula
    cube_conflicts: int = 0  # for each beginning of the order, at first
    shifted_cube_conflicts: int = 0  # the same with one λ, where SAT is the better bet
    symmetric_conflicts: int = 0  # for the learners that one symmetry keeps
    focused: bool = False  # the local search has been long enough to make a model unlikely
    # The least chance of failure.
    failure_conflicts: int | None = 300  # of each call
    # The best mixture of learners.
    replies: int = 0  # new learners
    reply_rounds: int | None = 1  # of the search for each of them
    lottery_queries: int = 0  # of the linear program, where there is no regularizer
    # The best learner against all distributions.
    count_nodes: int | None = 1  # of a branch tree, where there is no regularizer
    regularizers: int = 1  # that are tried
    regularizer_rounds: int | None = 2  # of the search for each of them
    sequences: int = 0  # that `weighted` may list for one pair


# Each round lists what it changes in the one before.
_GLANCE = Effort()
_QUICK = _GLANCE._replace(
    lenient_steps=2e10,
    failure_conflicts=3_000,
    lottery_queries=3_000,
    count_nodes=60,
    regularizers=15,
    regularizer_rounds=3,
    sequences=2_000,
)
_SHORT = _QUICK._replace(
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
    failure_conflicts=30_000,
    replies=60,
    reply_rounds=3,
    lottery_queries=100_000,
    count_nodes=1_000,
    regularizers=60,
    regularizer_rounds=4,
    sequences=20_000,
)
_LONG = _SHORT._replace(
    sweeps=15_000,
    most_work=2e9,
    pairs=_ANY,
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
    failure_conflicts=300_000,
    replies=2_000,
    reply_rounds=4,
    lottery_queries=_ANY,
    count_nodes=30_000,
    regularizers=200,
    regularizer_rounds=5,
    sequences=200_000,
)
_LONGER = _LONG._replace(
    sweeps=100_000,
    most_work=2e10,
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
    failure_conflicts=10_000_000,
    replies=60_000,
    reply_rounds=5,
    count_nodes=1_000_000,
    regularizers=6_000,
    sequences=2_000_000,
)
_UNLIMITED = _LONGER._replace(
    sweeps=300_000,
    most_work=6e10,
    subset_steps=1e13,
    clauses=_ANY,
    sat_work=None,
    subset_work=1e13 / 150,
    ilp_rows=_ANY,
    ilp_nodes=None,
    ilp_effort=None,
    literals=_ANY,
    conflicts=None,
    cube_conflicts=50_000,
    shifted_cube_conflicts=200_000,
    symmetric_conflicts=300_000,
    focused=False,
    failure_conflicts=None,
    replies=_ANY,
    reply_rounds=None,
    count_nodes=None,
    regularizers=_ANY,
    regularizer_rounds=None,
    sequences=_ANY,
)
EFFORTS = (_GLANCE, _QUICK, _SHORT, _LONG, _LONGER, _UNLIMITED)
