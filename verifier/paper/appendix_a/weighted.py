"""Theorem A.4: a comparator confines every minimiser of a weighted objective."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, product
from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

from verifier.kernel.claim import Param, claim, whole
from verifier.kernel.exact import Interval, Number
from verifier.kernel.fields import Ints
from verifier.kernel.run import Run
from verifier.paper.section5.selection import class_or_census, class_params
from verifier.paper.steps import limit, short

_AT_ONCE = 4  # hypotheses; a minimiser and its comparator lie in some subclass this small
_MAX_HYPOTHESES = 10_000
_SHARD = 200  # classes


def objective(loss: Number, psi: Number, lambda_: Number) -> Number:
    return loss + lambda_ * psi


def _mistakes(shard: tuple[Sequence[Ints], int]) -> set[tuple[int, ...]]:
    """The numbers of mistakes that a few hypotheses make together on a realizable sample."""
    tables, m = shard
    points, found = tables[0].shape[1], set[tuple[int, ...]]()
    samples = np.array(list(combinations_with_replacement(range(points), m)))
    for cells in tables:
        for target in cells:
            counts = np.sort((cells != target)[:, samples].sum(axis=2), axis=0).T
            found.update(map(tuple, counts.tolist()))
    trimmed = {
        tuple(c for i, c in enumerate(f) if i < _AT_ONCE or f[i - _AT_ONCE] < c) for f in found
    }
    return {some for f in trimmed for some in combinations(f, min(len(f), _AT_ONCE))}


def _minimisers(
    mistakes: Sequence[tuple[int, ...]],
    levels: Sequence[Number],
    m: int,
    lambda_: Number,
    eta: Number,
    r: Number,
) -> tuple[Fraction, Number, int]:
    """The largest loss and ψ of a minimiser where a comparator exists, and the number of cases."""
    exact = [[objective(Fraction(e, m), psi, lambda_) for psi in levels] for e in range(m + 1)]
    rank = np.unique(np.array(exact, dtype=object), return_inverse=True)[1]
    most, highest, cases = 0, 0, 0
    for size in sorted(set(map(len, mistakes))):
        regularizers = np.array(list(product(range(len(levels)), repeat=size)))
        for errors in (np.array(some) for some in mistakes if len(some) == size):
            comparator = (errors <= int(eta * m)) & (regularizers <= levels.index(r))
            psi = regularizers[comparator.any(axis=1)]
            values = rank[errors, psi]
            least: NDArray[np.bool_] = values == values.min(axis=1, keepdims=True)
            most = max(most, int((least * errors).max(initial=0)))
            highest, cases = max(highest, int((least * psi).max(initial=0))), cases + len(psi)
    return Fraction(most, m), levels[highest], cases


@claim(
    "thmA-weighted",
    *class_params(32),
    Param("m", whole(1, 40), "the sample size", 4),
    Param("lambda_", short(lambda x: x > 0, "positive"), "λ", Fraction(1, 2)),
    Param("eta", short(lambda x: 0 <= x <= 1, "from 0 to 1"), "η", Fraction(1, 4)),
    Param("r", short(lambda x: x >= 0, "at least 0"), "the comparator's ψ", Fraction(1, 2)),
    Param("grid", whole(1, 20), "ψ takes r and the multiples of R/grid, to one past R", 4),
    paper=("A.4",),
    infinitary="Uniform convergence on the sublevel class, and the limits in m.",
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

    For every class of the census, every realizable sample of size m and every ψ on the grid: if
    some hypothesis has loss at most η and ψ at most r, then every minimiser of loss + λψ has loss
    at most η + λr, and ψ at most R = r + η/λ. A larger class is run four hypotheses at a time,
    since a minimiser stays one in any subclass.
    """
    bound, sublevel = eta + lambda_ * r, r + Fraction(eta) / lambda_
    run.report(max_loss=Interval(), paper_bound=bound, max_psi=Interval(), sublevel=sublevel)
    limit(comb(m + 4, 4) * (grid + 2) ** 4, 2 * 10**8, "cases", "lower m or grid")
    tables = class_or_census(run, _MAX_HYPOTHESES, **classes)
    samples, largest = comb(tables[0].shape[1] + m - 1, m), max(map(len, tables))
    limit(samples * m * largest, 30_000_000, "labels in memory", "lower m")
    limit(samples * m * largest**2 * len(tables), 10**10, "steps", "lower m or the sizes")
    shards = [(tables[at : at + _SHARD], m) for at in range(0, len(tables), _SHARD)]
    mistakes = sorted(set().union(*run.map("samples", _mistakes, shards)))
    levels = sorted({r, *((sublevel or 1) * Fraction(j, grid) for j in range(grid + 2))})
    loss, psi, cases = run.compute("minimisers", _minimisers, mistakes, levels, m, lambda_, eta, r)
    run.asserts("every minimiser has loss at most η + λr", loss <= bound)
    run.asserts("every minimiser has ψ at most R = r + η/λ", psi <= sublevel)
    run.report(max_loss=loss, max_psi=psi, classes=len(tables), cases=cases)
