"""The chance that hard SRM has a loss above ε, under the worst target, distribution and ties.

An output errs only on a set that the sample has missed. So with at most N such error sets for each
target, the chance is at most N(1 − ε)^m under every distribution. From below it is bounded by its
exact value on a grid of distributions. docs/trust/section5.md has the proofs.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, partial
from itertools import combinations_with_replacement
from math import ceil
from typing import NamedTuple

import numpy as np

from verifier.claims import Param, fraction, whole
from verifier.classes.table import first_occurrences
from verifier.classes.version_spaces import members
from verifier.kernel.exact import Interval, Number
from verifier.kernel.fields import Ints
from verifier.kernel.reals import Bounds, exp, log, outward, power
from verifier.kernel.run import Run
from verifier.paper.section5 import selection
from verifier.paper.section5.selection import HardSrm, as_masks, on_masks, sauer
from verifier.paper.steps import short

SUPPORT = 4  # the distributions of the grid are on the first so many points
DEFAULT_GRID = 9
_NEGLIGIBLE = Fraction(1, 1 << 2000)  # a smaller chance is reported as from 0 to this

EPSILON = Param(
    "epsilon",
    fraction(
        lambda x: 0 < x < 1 and x.denominator <= 100,
        "strictly between 0 and 1, with a denominator up to 100",
    ),
    "the learner fails if its loss is above this ε",
    Fraction(1, 10),
)
DELTA = Param(
    "delta",
    short(lambda x: 0 < x < 1, "strictly between 0 and 1"),
    "the chance δ of failing that the sample size allows",
    Fraction(1, 20),
)
GRID = Param(
    "grid",
    whole(0, 20),
    "failure is found exactly where masses are multiples of 1/grid; 0 for nowhere",
    DEFAULT_GRID,
    before=0,
)


class Guarantee(NamedTuple):
    """The paper's word that on m examples the chance of failing is at most `chance`."""

    m: int
    chance: Number
    patterns: int | None = None  # Φ_d(2m), where the bound allows so many error sets on 2m points


class Behaviour(NamedTuple):
    """All that matters of hard SRM for one regularizer and one target.

    A set of points of the support is a bit mask. Bit E of `errors[T]` says that on a sample with
    just the points T, some output errs on just the points E of the support.
    """

    dimensions: tuple[int, ...]  # those in which the paper states its bound, such as K or d_OD
    is_consistent: bool
    error_sets: int
    errors: tuple[int, ...]
    points: int  # of the class


@dataclass(frozen=True)
class Accuracy:
    """The parameters `epsilon` and `grid` of a claim, with the paper's bounds at that ε."""

    epsilon: Number
    grid: int

    def for_core(self, delta: Number, size: int) -> Guarantee:
        """5.3: K(1 − ε)^m, which is at most δ once m ≥ (log K + log(1/δ))/ε."""
        m = ceil(log(size / Fraction(delta))[1] / self.epsilon)
        return Guarantee(m, min(delta, size * (1 - self.epsilon) ** m))

    def net_bound(self, m: int, d: int) -> Bounds:
        """5.5: exp(O(d·log(m + 1)) − εm/2), taken as the ε-net bound 2·Φ_d(2m)·exp(−εm/2)."""
        low, high = exp(-Fraction(self.epsilon) * m / 2)
        return 2 * sauer(d, 2 * m) * low, 2 * sauer(d, 2 * m) * high

    def at_sample_size(self, m: int, d: int) -> Guarantee:
        return Guarantee(m, self.net_bound(m, d)[0], sauer(d, 2 * m))

    def for_dimension(self, delta: Number, d: int) -> Guarantee:
        """5.7: that bound, which is at most δ once m ≥ 6(d·log(12/ε) + log(2/δ))/ε."""
        logs = d * log(12 / Fraction(self.epsilon))[1] + log(2 / Fraction(delta))[1]
        m, chance, patterns = self.at_sample_size(ceil(6 * logs / self.epsilon), d)
        return Guarantee(m, min(delta, chance), patterns)

    def behaviours(self, srm: HardSrm, *dimensions: Ints) -> set[Behaviour]:
        """Those of every target and every ψ. Each of the `dimensions` has an entry for each ψ."""
        common = [*dimensions, srm.is_consistent.astype(np.int64), srm.error_sets]
        if self.grid:
            by_target = ([*common, *_errors(srm, target)] for target in srm.cells)
            rows = set().union(*map(_distinct_rows, by_target))
        else:
            rows = _distinct_rows(common)
        k, points = len(dimensions), srm.cells.shape[1]
        return {Behaviour(row[:k], bool(row[k]), row[k + 1], row[k + 2 :], points) for row in rows}


def _distinct_rows(columns: list[Ints]) -> set[tuple[int, ...]]:
    rows = np.column_stack(columns)
    return set(map(tuple, rows[first_occurrences(rows)].tolist()))


def _errors(srm: HardSrm, target: Ints) -> Ints:
    """`Behaviour.errors` for one target, with a column for each ψ."""
    differs = (srm.cells != target)[:, :SUPPORT]
    error_set = as_masks(differs).tolist()
    samples = np.arange(1 << differs.shape[1])
    spaces = as_masks((samples[:, None] & error_set) == 0)
    outputs = [selection.minimisers(srm.psi, space) for space in spaces.tolist()]
    return on_masks(lambda mask: sum({1 << error_set[g] for g in members(mask)}), np.array(outputs))


def exact_failure(
    errors: Collection[tuple[int, ...]], epsilon: Number, grid: int, m: int
) -> Number:
    """The largest chance of failing, over these `Behaviour.errors` and over the grid."""
    by_sample = np.array(sorted(errors))
    sets = np.arange(by_sample.shape[1])
    points = [1 << x for x in range(len(sets).bit_length() - 1)]
    powers = np.array([mass**m for mass in range(grid + 1)], dtype=object)
    worst = 0
    for atoms in combinations_with_replacement(points, grid):  # each has mass 1/grid
        mass = ((sets[:, None] & atoms) > 0).sum(axis=1)
        # Count the sequences of m atoms that stay within a set, and then those that meet all of it.
        sequences = powers[mass]
        for point in points:
            holding = sets[(sets & point) > 0]
            sequences[holding] -= sequences[holding - point]
        heavy = as_masks(mass > int(epsilon * grid))
        fails = (by_sample & heavy) > 0
        worst = max(worst, (fails[first_occurrences(fails)] @ sequences).max())
    return Fraction(worst, powers[grid])


def _worst_failure(accuracy: Accuracy, case: tuple[int, list[Behaviour]]) -> Interval:
    """Bounds on the chance of failing on m examples, for the worst of some behaviours."""
    m, behaviours = case
    lower: Number = 0
    upper: Number = 1
    if accuracy.grid:
        errors = {one.errors for one in behaviours}
        lower = exact_failure(errors, accuracy.epsilon, accuracy.grid, m)
    if all(one.is_consistent for one in behaviours):
        most = max(one.error_sets for one in behaviours)
        upper = min(upper, most * power(1 - Fraction(accuracy.epsilon), m)[1])
    return Interval(lower, upper)


class Outcome(NamedTuple):
    """The largest sample size among the guarantees, and the worst chance of failing."""

    sample_size: int
    max_failure: Interval


def _assert_patterns(run: Run, groups: Mapping[Guarantee, list[Behaviour]], id: str) -> None:
    """The step at which d enters a bound, on the classes whose points all fit among 2m."""
    truths = [
        one.error_sets <= patterns
        for (m, _, patterns), group in groups.items()
        for one in group
        if patterns is not None and one.points <= 2 * m
    ]
    if truths:
        words = "the next bound's Φ_d(2m) covers the error sets of each class of up to 2m points"
        run.asserts(words, all(truths), id=f"{id}-patterns")


def assert_bound(
    run: Run,
    accuracy: Accuracy,
    behaviours: Collection[Behaviour],
    guarantee: Callable[..., Guarantee],
    words: str,
    id: str,
) -> Outcome:
    """Assert that each behaviour keeps the `guarantee` of its dimensions, as the `words` say."""
    promised, groups = cache(guarantee), defaultdict(list)
    for one in sorted(behaviours):
        groups[promised(*one.dimensions)].append(one)
    cases = [(promise.m, group) for promise, group in groups.items()]
    failures = list(run.map(id, partial(_worst_failure, accuracy), cases))
    truths = {
        failure.at_most(promise.chance) for failure, promise in zip(failures, groups, strict=True)
    }
    _assert_patterns(run, groups, id)
    if accuracy.grid:
        on_grid = f"{words}, on a grid of distributions"
        run.asserts(on_grid, False not in truths, id=f"{id}-on-grid")
    truth = False if False in truths else None if None in truths else True
    run.asserts(
        f"{words}, under every distribution, as the finite class has so few error sets",
        truth,
        id=id,
        argued="the union bound",
    )
    lower = max(Fraction(failure.lower or 0) for failure in failures)
    upper = max(Fraction(failure.upper or 0) for failure in failures)
    return Outcome(max(promise.m for promise in groups), _shortened(lower, upper))


def _shortened(lower: Fraction, upper: Fraction) -> Interval:
    """Slightly wider bounds that are short to write."""
    low = outward(lower, lower)[0] if lower > _NEGLIGIBLE else 0
    high = outward(upper, upper)[1] if upper > _NEGLIGIBLE else _NEGLIGIBLE
    return Interval(low, high)
