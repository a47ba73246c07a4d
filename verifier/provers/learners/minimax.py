"""Zero-sum games as linear programs: solved in floating point, and then made exact.

The learner gives each column a share, so that the shares of each decision add up to 1. A row costs
its base plus its entries times the shares, and the value is the least cost of the worst row. The
duals of the rows are a prior on them.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import gcd
from typing import Any

import numpy as np
from numpy.typing import NDArray

from verifier.kernel.fields import Ints
from verifier.learners.tasks import Exact, starts, totals

Floats = NDArray[np.float64]
Coefficient = tuple[int, int, int]  # row, column, value

_FINE = 1 << 40
_LIFT = 24  # bits that each solve in floating point adds to an exact solution
# OR-Tools' solvers with their parameters. The last is quick on a large program but has no basis.
PRESOLVED = "GLOP", ""  # for a program that is solved only once
PRIMAL_SIMPLEX = "GLOP", "use_preprocessing:false"
DUAL_SIMPLEX = "GLOP", "use_preprocessing:false use_dual_simplex:true"
FIRST_ORDER = (
    "PDLP",
    "num_threads:1 termination_criteria { iteration_limit:100000 simple_optimality_criteria "
    "{ eps_optimal_absolute:1e-5 eps_optimal_relative:1e-5 } }",
)


def _solver(method: tuple[str, str]) -> Any:
    from ortools.linear_solver import pywraplp

    solver = pywraplp.Solver.CreateSolver(method[0])
    solver.SetSolverSpecificParametersAsString(method[1])
    return solver


class Minimax:
    """The solver sees the entries divided by `unit`. For `exact` they must be whole numbers."""

    def __init__(
        self, decisions: int, unit: int = 1, method: tuple[str, str] = PRIMAL_SIMPLEX
    ) -> None:
        self._solver, self._unit = _solver(method), unit
        self._value = self._solver.NumVar(-np.inf, np.inf, "")
        self._solver.Objective().SetCoefficient(self._value, 1)
        self._sums = [self._solver.Constraint(1, 1) for _ in range(decisions)]
        self._rows: list[Any] = []
        self._columns: list[Any] = []
        self._bases: list[Any] = []
        self._decision: list[int] = []
        self._entries: list[Any] = []

    def add_row(self, base: Any = 0, entries: Iterable[tuple[int, Any]] = ()) -> None:
        row = self._solver.Constraint(base / self._unit, np.inf)
        row.SetCoefficient(self._value, 1)
        self._rows.append(row)
        self._bases.append(base)
        for column, value in entries:
            self.set(len(self._rows) - 1, column, value)

    def add_column(self, decision: int, entries: Iterable[tuple[int, Any]] = ()) -> None:
        self._columns.append(self._solver.NumVar(0, np.inf, ""))
        self._sums[decision].SetCoefficient(self._columns[-1], 1)
        self._decision.append(decision)
        for row, value in entries:
            self.set(row, len(self._columns) - 1, value)

    def set(self, row: int, column: int, value: Any) -> None:
        if value:
            self._rows[row].SetCoefficient(self._columns[column], -value / self._unit)
            self._entries.append((row, column, value))

    def restrict(self, column: int, low: float, high: float) -> None:
        self._columns[column].SetBounds(low, high)

    def solve(self) -> float | None:
        """The value over `unit`, or None if the solver lost its way."""
        solver = self._solver
        if solver.Solve() != solver.OPTIMAL:
            return None
        self.shares: Floats = np.array([share.solution_value() for share in self._columns]).clip(0)
        self.prior: Floats = np.array([row.dual_value() for row in self._rows]).clip(0)
        return float(self._value.solution_value())

    def exact(self) -> tuple[Exact, Exact]:
        """The shares and the prior of the last solution's basis, each up to a common factor.

        Where rounding has misled the solver, they are only near to optimal.
        """
        shares, prior = self._of_basis()
        return (
            rounded(self.shares, _FINE) if shares is None else shares,
            rounded(self.prior, _FINE) if prior is None else prior,
        )

    def _of_basis(self) -> tuple[Exact | None, Exact | None]:
        basic = self._solver.BASIC
        columns = [j for j, column in enumerate(self._columns) if column.basis_status() == basic]
        rows = [t for t, row in enumerate(self._rows) if row.basis_status() != basic]
        sums = [d for d, row in enumerate(self._sums) if row.basis_status() != basic]
        if len(rows) + len(sums) != len(columns) + 1:
            return None, None
        # The unknowns are the basic shares and then the value. The equations are the tight rows
        # and then the sums.
        unknown = {j: place for place, j in enumerate(columns)}
        tight = {t: place for place, t in enumerate(rows)}
        summed = {d: place for place, d in enumerate(sums, len(rows))}
        entries = [(place, len(columns), self._unit) for place in range(len(rows))]
        entries += [
            (tight[t], unknown[j], -value)
            for t, j, value in self._entries
            if t in tight and j in unknown
        ]
        entries += [
            (summed[self._decision[j]], unknown[j], self._unit)
            for j in columns
            if self._decision[j] in summed
        ]
        primal = solve_exactly(entries, [self._bases[t] for t in rows] + [self._unit] * len(sums))
        transposed = [(j, i, value) for i, j, value in entries]
        dual = solve_exactly(transposed, [0] * len(columns) + [self._unit])
        return _spread(primal, columns, len(self._columns)), _spread(dual, rows, len(self._rows))


def _spread(solution: Exact | None, places: list[int], length: int) -> Exact | None:
    if solution is None or min(solution[: len(places)]) < 0:
        return None
    return lowest_terms(totals(np.array(places), solution[: len(places)], length))


def lowest_terms(numbers: Exact) -> Exact:
    return numbers // (gcd(*numbers.ravel().tolist()) or 1)


def rounded(chances: Floats, scale: int) -> Exact:
    """Whole numbers nearly in proportion to some chances."""
    return lowest_terms(np.array([round(p * scale) for p in chances.tolist()], dtype=object))


def apportion(chances: Any, total: int) -> list[int]:
    """Whole numbers with a given sum, as nearly as may be in proportion to some chances."""
    exact = [Fraction(chance) for chance in chances]
    whole = sum(exact)
    quotas = [chance * total / whole for chance in exact]
    counts = [int(quota) for quota in quotas]
    by_remainder = sorted(range(len(counts)), key=lambda i: counts[i] - quotas[i])
    for i in by_remainder[: total - sum(counts)]:
        counts[i] += 1
    return counts


def apportion_each(shares: Floats, decision: Ints, sums: Exact) -> Exact:
    """`apportion` for the shares of each decision, which are side by side."""
    first = starts(decision).nonzero()[0]
    if max(sums, default=0) > _FINE:
        parts = zip(np.split(shares, first[1:]), sums, strict=True)
        return np.array([n for own, total in parts for n in apportion(own, total)], dtype=object)
    quotas = shares * (sums.astype(float) / np.add.reduceat(shares, first))[decision]
    counts = np.floor(quotas).astype(np.int64)
    spare = sums.astype(np.int64) - np.add.reduceat(counts, first)
    by_remainder = np.lexsort((counts - quotas, decision))
    counts[by_remainder] += np.arange(len(counts)) - first[decision] < spare[decision]
    return np.array(counts, dtype=object)


def solve_exactly(entries: Sequence[Coefficient], right: Sequence[int]) -> Exact | None:
    """The solution of a sparse square system, times a positive number. None if it is ill-posed.

    This is Wan's iterative refinement: solve for the exact residual in floating point, keep the
    leading bits, and repeat until continued fractions give a solution that checks.
    """
    size, unit = len(right), max(abs(value) for _, _, value in entries)
    solver = _solver(PRIMAL_SIMPLEX)
    unknowns = [solver.NumVar(-np.inf, np.inf, "") for _ in range(size)]
    equations = [solver.Constraint(0, 0) for _ in range(size)]
    for i, j, value in entries:
        equations[i].SetCoefficient(unknowns[j], value / unit)
    matrix = np.array(entries, dtype=object).T
    row, column = matrix[:2].astype(np.int64)

    def image(vector: Exact) -> Exact:
        return totals(row, matrix[2] * vector[column], size)

    wanted = np.array(right, dtype=object)
    residual, scaled = wanted, np.zeros(size, dtype=object)
    enough = 2 * size * (unit.bit_length() + size.bit_length()) // _LIFT + 4  # by Hadamard's bound
    attempt = 1
    for lifts in range(1, 2 * enough):  # image(scaled) + residual = wanted · 2^bits
        for equation, value in zip(equations, (residual / unit).tolist(), strict=True):
            equation.SetBounds(value, value)
        if solver.Solve() != solver.OPTIMAL:
            return None
        step = np.array([round(x.solution_value() * (1 << _LIFT)) for x in unknowns], dtype=object)
        residual = residual * (1 << _LIFT) - image(step)
        scaled = scaled * (1 << _LIFT) + step
        if abs(residual).max() > unit * size << 8:
            return None
        if lifts == attempt:
            attempt += 1 + attempt // 3
            numerators, denominator = _fractions(scaled, lifts * _LIFT)
            if denominator and (image(numerators) == wanted * denominator).all():
                return numerators
    return None


def _fractions(scaled: Exact, bits: int) -> tuple[Exact, int]:
    """Fractions near scaled/2^bits with a small common denominator, which is 0 if there is none."""
    one = 1 << bits
    largest = 1 << (bits // 2 - 4)
    denominator = 1
    for number in scaled.tolist():
        rest = number * denominator % one
        if min(rest, one - rest) > largest << 4:
            if denominator * 2 > largest:
                return scaled, 0
            near = Fraction(rest, one).limit_denominator(largest // denominator)
            denominator *= near.denominator
    return (scaled * denominator + one // 2) // one, denominator


def solve_matrix(costs: Exact) -> tuple[Exact, Exact]:
    """Optimal shares of the columns and a prior on the rows, by the simplex method in integers.

    It is slow, but no tolerance limits it. With all costs made positive, the shares over the value
    maximise Σ z subject to costs·z ≤ 1.
    """
    rows, columns = costs.shape
    tableau = np.ones((rows + 1, columns + 1), dtype=object)
    tableau[:rows, :columns] += costs - min(costs.min(), 0)
    tableau[rows] = [-1] * columns + [0]
    free = list(range(columns))
    basic = list(range(columns, columns + rows))
    divisor = 1
    # The true entries are these over `divisor`. Bland's rule picks the pivots, so none repeats.
    while entering := [j for j in range(columns) if tableau[rows, j] < 0]:
        j = min(entering, key=free.__getitem__)
        limiting = [i for i in range(rows) if tableau[i, j] > 0]
        _, _, i = min((Fraction(tableau[i, -1], tableau[i, j]), basic[i], i) for i in limiting)
        pivot, along, down = tableau[i, j], tableau[i].copy(), tableau[:, j].copy()
        tableau = (tableau * pivot - np.outer(down, along)) // divisor
        tableau[i], tableau[:, j] = along, -down
        tableau[i, j], divisor = divisor, pivot
        free[j], basic[i] = basic[i], free[j]
    primal = totals(np.array(basic), tableau[:rows, -1], columns + rows)
    dual = totals(np.array(free), tableau[rows, :columns], columns + rows)
    return lowest_terms(primal[:columns]), lowest_terms(dual[columns:])
