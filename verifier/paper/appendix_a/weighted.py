"""Theorem A.4: a comparator confines every minimiser of a weighted objective."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, product
from math import comb
from typing import Any

import numpy as np

from verifier.claims import Param, claim, whole
from verifier.kernel.errors import refuse_above
from verifier.kernel.exact import Interval, Number
from verifier.kernel.fields import Ints
from verifier.kernel.run import Run
from verifier.paper.polynomials import unknowns
from verifier.paper.section5.cases import class_or_census, class_params
from verifier.paper.section5.weighted_graph import Real, objective
from verifier.paper.steps import short

POSITIVE = short(lambda x: x > 0, "positive")
NON_NEGATIVE = short(lambda x: x >= 0, "at least 0")
_AT_ONCE = 4  # hypotheses; a minimiser and its comparator lie in some subclass this small
_MAX_HYPOTHESES = 10_000
_SHARD = 200  # classes


def loss_bound(lambda_: Real, eta: Real, r: Real) -> Real:
    return eta + lambda_ * r


def sublevel_bound(lambda_: Real, eta: Real, r: Real) -> Real:
    """R."""
    return r + eta / lambda_


def objective_ranks(m: int, levels: Sequence[Number], lambda_: Number) -> Ints:
    """Entry [e, i] ranks the objective of a hypothesis with e mistakes in m, and ψ = levels[i]."""
    exact = [
        [objective(Fraction(mistakes, m), Fraction(psi), Fraction(lambda_)) for psi in levels]
        for mistakes in range(m + 1)
    ]
    return np.unique(np.array(exact, dtype=object), return_inverse=True)[1]


def assert_for_all_reals(run: Run) -> bool:
    """Each conclusion's slack is a sum of products of what the premises make non-negative."""
    loss, psi, loss_g, psi_g = unknowns("L(h)", "ψ(h)", "L(g)", "ψ(g)")
    lambda_, eta, r = unknowns("λ", "η", "r")
    is_minimiser = objective(loss_g, psi_g, lambda_) - objective(loss, psi, lambda_)
    premises = is_minimiser + (eta - loss_g) + lambda_ * (r - psi_g)
    has_small_loss = run.asserts(
        "for all real ψ ≥ 0, λ > 0, η and r, every minimiser has loss at most η + λr",
        loss_bound(lambda_, eta, r) - loss == premises + lambda_ * psi,
        id="loss",
    )
    has_small_psi = run.asserts(
        "for all real ψ ≥ 0, λ > 0, η and r, every minimiser has ψ at most R = r + η/λ",
        sublevel_bound(lambda_, eta, r) - psi == (premises + loss) / lambda_,
        id="sublevel",
    )
    return has_small_loss and has_small_psi


def _mistakes(shard: tuple[Sequence[Ints], int]) -> set[tuple[int, ...]]:
    """The numbers of mistakes that a few hypotheses make together on a realizable sample."""
    tables, m = shard
    samples = np.array(list(combinations_with_replacement(range(tables[0].shape[1]), m)))
    found = set[tuple[int, ...]]()
    for cells in tables:
        for target in cells:
            counts = (cells != target)[:, samples].sum(axis=2)
            found.update(map(tuple, np.sort(counts, axis=0).T.tolist()))
    trimmed = set(map(_without_long_repeats, found))
    return {some for counts in trimmed for some in combinations(counts, min(len(counts), _AT_ONCE))}


def _without_long_repeats(counts: tuple[int, ...]) -> tuple[int, ...]:
    """Sorted counts, with each kept at most `_AT_ONCE` times."""
    return tuple(c for i, c in enumerate(counts) if i < _AT_ONCE or counts[i - _AT_ONCE] < c)


def _minimisers(
    mistakes: Sequence[tuple[int, ...]],
    levels: Sequence[Number],
    m: int,
    lambda_: Number,
    eta: Number,
    r: Number,
) -> tuple[Fraction, Number, int]:
    """The largest loss and ψ of a minimiser where a comparator exists, and the number of cases."""
    ranks = objective_ranks(m, levels, lambda_)
    most_mistakes = highest_level = cases = 0
    for size in sorted(set(map(len, mistakes))):
        regularizers = np.array(list(product(range(len(levels)), repeat=size)))
        for counts in (np.array(some) for some in mistakes if len(some) == size):
            is_comparator = (counts <= int(eta * m)) & (regularizers <= levels.index(r))
            psi = regularizers[is_comparator.any(axis=1)]
            values = ranks[counts, psi]
            is_minimiser = values == values.min(axis=1, keepdims=True)
            most_mistakes = max(most_mistakes, int((is_minimiser * counts).max(initial=0)))
            highest_level = max(highest_level, int((is_minimiser * psi).max(initial=0)))
            cases += len(psi)
    return Fraction(most_mistakes, m), levels[highest_level], cases


@claim(
    "thmA-weighted",
    *class_params(32),
    Param("m", whole(1, 40), "the sample size", 4),
    Param("lambda_", POSITIVE, "λ", Fraction(1, 2)),
    Param("eta", short(lambda x: 0 <= x <= 1, "from 0 to 1"), "η", Fraction(1, 4)),
    Param("r", NON_NEGATIVE, "the comparator's ψ", Fraction(1, 2)),
    Param("grid", whole(1, 20), "ψ takes r and the multiples of R/grid, to one past R", 4),
    paper=("A.4",),
    infinitary="The limits in m. thmA-learning bounds the chance of failing on one class.",
    example="--class hexagon --m 6 --lambda 1/3 --eta 1/6 --r 1",
)
def weighted(
    run: Run,
    m: int,
    lambda_: Number,
    eta: Number,
    r: Number,
    grid: int,
    **classes: Any,
) -> None:
    """Where a comparator exists, every minimiser has a small loss and a small ψ.

    A comparator is a hypothesis with loss at most η on the sample, and ψ at most r. If there is
    one, then every minimiser of loss + λψ has loss at most η + λr (`paper_bound`), and ψ at most
    R = r + η/λ (`sublevel`). This holds for every class and all real ψ ≥ 0, λ > 0, η and r: each
    bound is a non-negative combination of the premises, as an identity of polynomials.

    Weighted SRM is also run at the given λ, η and r: on all the `classes` of the census, every
    realizable sample of size m, and every ψ with values on the grid. `max_loss` and `max_psi` are
    the largest loss and ψ of a minimiser in those `cases`, so they are of the grid alone.
    """
    numbers = Fraction(lambda_), Fraction(eta), Fraction(r)
    bound, sublevel = loss_bound(*numbers), sublevel_bound(*numbers)
    run.report(max_loss=Interval(), paper_bound=bound, max_psi=Interval(), sublevel=sublevel)
    most_cases = comb(m + _AT_ONCE, _AT_ONCE) * (grid + 2) ** _AT_ONCE
    refuse_above(2 * 10**8, most_cases, "cases", "lower m or grid")
    tables = class_or_census(run, _MAX_HYPOTHESES, **classes)
    largest = max(map(len, tables))
    labels = comb(tables[0].shape[1] + m - 1, m) * m * largest
    refuse_above(30_000_000, labels, "labels in memory", "lower m")
    refuse_above(10**10, labels * largest * len(tables), "steps", "lower m or the sizes")
    assert_for_all_reals(run)
    shards = [(tables[at : at + _SHARD], m) for at in range(0, len(tables), _SHARD)]
    mistakes = sorted(set().union(*run.map("samples", _mistakes, shards)))
    levels = sorted({r, *((sublevel or 1) * Fraction(j, grid) for j in range(grid + 2))})
    loss, psi, cases = run.compute("minimisers", _minimisers, mistakes, levels, m, lambda_, eta, r)
    run.asserts(
        "on the grid, every minimiser has loss at most η + λr", loss <= bound, id="grid-loss"
    )
    run.asserts("on the grid, every minimiser has ψ at most R", psi <= sublevel, id="grid-sublevel")
    run.report(max_loss=loss, max_psi=psi, classes=len(tables), cases=cases)
    run.note("max_loss and max_psi are the largest on the grid of ψ, and not over all ψ.")
