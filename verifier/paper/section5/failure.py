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
from math import ceil
from typing import NamedTuple

import numpy as np

from verifier.claims import Param, fraction, whole
from verifier.classes.table import first_occurrences
from verifier.classes.version_spaces import members
from verifier.kernel.exact import Interval, Number, all_true
from verifier.kernel.fields import Ints
from verifier.kernel.reals import Enclosure, exp, log, outward, power, times
from verifier.kernel.run import Run
from verifier.paper.grid import worst_with_ties
from verifier.paper.section5 import selection
from verifier.paper.section5.selection import HardSrm, as_masks, on_masks, sauer
from verifier.paper.steps import proportion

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
DELTA = proportion("delta", "the chance δ of failing that the sample size allows", Fraction(1, 20))
GRID = Param(
    "grid",
    whole(0, 20),
    "failure is found exactly where masses are multiples of 1/grid; 0 for nowhere",
    DEFAULT_GRID,
    before=0,
)
PARAMS = EPSILON, DELTA, GRID


class Guarantee(NamedTuple):
    """The paper's word that on m examples the chance of failing is at most `chance`."""

    m: int
    chance: Number
    net_bound: Enclosure | None = None  # the ε-net bound at m, if that is what gives `chance`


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

    def net_bound(self, m: int, d: int) -> Enclosure:
        """5.5: exp(O(d·log(m + 1)) − εm/2), taken as the ε-net bound 2·Φ_d(2m)·exp(−εm/2)."""
        return times(2 * sauer(d, 2 * m), exp(-Fraction(self.epsilon) * m / 2))

    def at_sample_size(self, m: int, d: int) -> Guarantee:
        bound = self.net_bound(m, d)
        return Guarantee(m, bound[0], bound)

    def for_dimension(self, delta: Number, d: int) -> Guarantee:
        """5.7: that bound, which is at most δ once m ≥ 6(d·log(12/ε) + log(2/δ))/ε."""
        logs = d * log(12 / Fraction(self.epsilon))[1] + log(2 / Fraction(delta))[1]
        promise = self.at_sample_size(ceil(6 * logs / self.epsilon), d)
        return promise._replace(chance=min(delta, promise.chance))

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


def _worst_failure(accuracy: Accuracy, case: tuple[int, list[Behaviour]]) -> Interval:
    """Bounds on the chance of failing on m examples, for the worst of some behaviours."""
    m, behaviours = case
    lower: Number = 0
    upper: Number = 1
    if accuracy.grid:
        errors = {one.errors for one in behaviours}
        lower = worst_with_ties(errors, accuracy.epsilon, accuracy.grid, m)
    if all(one.is_consistent for one in behaviours):
        most = max(one.error_sets for one in behaviours)
        upper = min(upper, most * power(1 - Fraction(accuracy.epsilon), m)[1])
    return Interval(lower, upper)


def _assert_net_bound(
    run: Run, accuracy: Accuracy, groups: Mapping[Guarantee, list[Behaviour]], id: str
) -> None:
    """The two steps at which d enters a bound. The chance itself is far too small to show them."""
    covers, suffices = [], []
    for (m, chance, bound), group in groups.items():
        if bound is None:
            continue
        low, high = bound
        for_each_set = 2 * exp(-Fraction(accuracy.epsilon) * m / 2)[0]
        covers += [one.error_sets * for_each_set <= high for one in group if one.points <= 2 * m]
        suffices.append(low <= chance)
    if covers:
        words = (
            "the ε-net bound allows 2·exp(−εm/2) for each error set of a class of up to 2m points, "
            "and is within any δ that sets m"
        )
        run.asserts(words, all(covers) and all(suffices), id=f"{id}-patterns")


def assert_bound(
    run: Run,
    accuracy: Accuracy,
    behaviours: Collection[Behaviour],
    guarantee: Callable[..., Guarantee],
    words: str,
    id: str,
) -> tuple[int, Interval]:
    """Assert that each behaviour keeps the `guarantee` of its dimensions, as the `words` say.

    Gives the largest sample size among the guarantees, and the worst chance of failing.
    """
    promised, groups = cache(guarantee), defaultdict(list)
    for one in sorted(behaviours):
        groups[promised(*one.dimensions)].append(one)
    cases = [(promise.m, group) for promise, group in groups.items()]
    failures = list(run.map(id, partial(_worst_failure, accuracy), cases))
    truths = {
        failure.at_most(promise.chance) for failure, promise in zip(failures, groups, strict=True)
    }
    _assert_net_bound(run, accuracy, groups, id)
    if accuracy.grid:
        on_grid = f"{words}, on a grid of distributions"
        run.asserts(on_grid, False not in truths, id=f"{id}-on-grid")
    run.asserts(
        f"{words}, under every distribution, as the finite class has so few error sets",
        all_true(truths),
        id=id,
        argued="the union bound",
    )
    lower = max(Fraction(failure.lower or 0) for failure in failures)
    upper = max(Fraction(failure.upper or 0) for failure in failures)
    return max(promise.m for promise in groups), _shortened(lower, upper)


def _shortened(lower: Fraction, upper: Fraction) -> Interval:
    """Slightly wider bounds that are short to write."""
    low = outward(lower, lower)[0] if lower > _NEGLIGIBLE else 0
    high = outward(upper, upper)[1] if upper > _NEGLIGIBLE else _NEGLIGIBLE
    return Interval(low, high)
