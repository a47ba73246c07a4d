"""What a prover may spend in each round. None of this can decide what is valid."""

import sys
from dataclasses import dataclass
from typing import Generic, TypeVar

ROUNDS = 6
_ANY = sys.maxsize  # a size that only the limits of the trusted part hold back

Amount = TypeVar("Amount")


class Budget(Generic[Amount]):
    """An amount for each round. Read from an `Effort`, it is the amount of that effort's round."""

    def __init__(self, *amounts: Amount) -> None:
        self.amounts = amounts

    def __get__(self, effort: "Effort", owner: object) -> Amount:
        return self.amounts[effort.round]


@dataclass(frozen=True)
class Effort:
    """The allowance of one round. None is no limit."""

    round: int

    # A chore under a time limit: its part of an even share of the time left, and its least seconds.
    time_share = Budget(1 / 16, 1 / 4, 1, 1, 1, 1)
    least_seconds = Budget(0.25, 1, 4, 16, 64, _ANY)

    # The least error on finitely many tasks. Its first two rounds share the least effort.
    pairs = Budget(2_000_000, 2_000_000, 5_000_000, _ANY, _ANY, _ANY)  # of an option and a query
    lp_entries = Budget(0, 0, 200_000, 1_000_000, 5_000_000, 5_000_000)
    # Its local search: in multiples of the problem's size, and whatever that size.
    sweeps = Budget(12, 12, 600, 15_000, 100_000, 300_000)
    most_work = Budget(3e7, 3e7, 2e8, 2e9, 2e10, 6e10)
    # Steps of its dynamic programme, and of the one for the lenient bound.
    subset_steps = Budget(3e7, 3e7, 6e9, 3e10, 2e11, 1e13)
    lenient_steps = Budget(3e7, 2e10, 2e10, 2e10, 2e10, 2e10)
    # Its formula of options. Work is conflicts times clauses: on all tasks, and on a few of them.
    clauses = Budget(0, 0, 30_000, 400_000, 3_000_000, _ANY)
    sat_work = Budget[float | None](0, 0, 2e8, 4e9, 1e11, None)
    subset_work = Budget(0, 0, 2e8 / 30, 4e9 / 30, 1e11 / 150, 1e13 / 150)
    # Whether its local search has been long enough to make a model unlikely.
    focused = Budget(False, False, False, True, True, False)
    # Its integer program.
    ilp_rows = Budget(0, 0, 1_500, 10_000, 100_000, _ANY)
    ilp_nodes = Budget[int | None](0, 0, 400, 4_000, 50_000, None)  # of a branch tree
    ilp_effort = Budget[float | None](0, 0, 0.05, 0.5, 5, None)  # in CP-SAT's own unit
    # Its formula of predictions. A cube is a beginning of the order. With one λ it gets more.
    literals = Budget(0, 0, 0, 4_000_000, 20_000_000, _ANY)
    conflicts = Budget[int | None](0, 0, 0, 60_000, 3_000_000, None)
    cube_conflicts = Budget(0, 0, 0, 1_000, 4_000, 50_000)
    shifted_cube_conflicts = Budget(0, 0, 0, 1_000, 25_000, 200_000)
    symmetric_conflicts = Budget(0, 0, 0, 2_000, 30_000, 300_000)  # under each symmetry

    # Without a list of all tasks. A pool of proposed ones: its queries, the work of finding it, and
    # the rounds of the search on it. Then the same for the risky tasks.
    few_queries = Budget(3_000, 3_000, 10_000, 10_000, 10_000, 10_000)
    few_work = Budget(2e8, 2e8, 2e9, 2e9, 2e9, 2e9)
    few_rounds = Budget(2, 3, 3, 3, 3, 3)
    risky_queries = Budget(50_000, 50_000, 500_000, 500_000, 500_000, 500_000)
    risky_steps = Budget(2 * 10**7, 2 * 10**7, 2 * 10**8, 2 * 10**8, 2 * 10**8, 2 * 10**8)
    risky_rounds = Budget(3, 3, 3, 4, 5, ROUNDS)

    # The least chance of failure: for each call of the solver.
    failure_conflicts = Budget[int | None](300, 3_000, 30_000, 300_000, 10_000_000, None)

    # The best mixture: new learners, and rounds of the search for each of them.
    replies = Budget(0, 0, 60, 2_000, 60_000, _ANY)
    reply_rounds = Budget(1, 1, 3, 4, 5, ROUNDS)
    lottery_queries = Budget(0, 3_000, 100_000, _ANY, _ANY, _ANY)  # with no regularizer

    # Against all distributions: regularizers that are tried, and rounds of the search for each.
    regularizers = Budget(1, 15, 60, 200, 6_000, _ANY)
    regularizer_rounds = Budget(2, 3, 4, 5, 5, ROUNDS)
    sequences = Budget(0, 2_000, 20_000, 200_000, 2_000_000, _ANY)  # of one pair, for `weighted`
    count_nodes = Budget[int | None](1, 60, 1_000, 30_000, 1_000_000, None)  # with no regularizer
