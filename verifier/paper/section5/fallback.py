"""Theorems 5.3 to 5.5: fallback cores, and localization in a sublevel of the regularizer."""

from collections.abc import Collection
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

import numpy as np

from verifier.claims import Param, claim, whole
from verifier.classes.version_spaces import members, of_all_samples
from verifier.kernel.errors import refuse_above
from verifier.kernel.exact import Number
from verifier.kernel.fields import Ints
from verifier.kernel.reals import as_value
from verifier.kernel.run import Run
from verifier.paper.section5 import cases, failure
from verifier.paper.section5.cases import Tally
from verifier.paper.section5.failure import Accuracy
from verifier.paper.section5.selection import (
    Disagreements,
    HardSrm,
    Masks,
    as_masks,
    on_masks,
    union,
    within_sauer,
)
from verifier.quantities.shattering import dimension

MAX_HYPOTHESES = 22  # whose subsets are all tried as cores
MAX_STEPS = 1 << 29  # version spaces × subsets
MAX_EXACT_M = 10_000  # for a grid
_EVERY_CORE = 10  # hypotheses; past that, the 0/1 regularizer is run on the least cores alone


def fallback_cores(hypotheses: int, ambiguous: Collection[int]) -> Masks:
    """5.1: the non-empty sets that meet each of these version spaces."""
    cores = np.arange(1, 1 << hypotheses)
    for space in ambiguous:
        cores = cores[(cores & space) > 0]
    return cores


def ranges(hypotheses: int, spaces: Collection[int]) -> Masks:
    """The ranges of the consistent learners that choose once from each of these version spaces."""
    is_range = np.arange(1 << hypotheses) == 0
    for space in spaces:  # `is_range` marks the ranges on the version spaces before this one
        before, is_range = is_range, np.zeros_like(is_range)
        for h in members(space):
            by_bit_h = (-1, 2, 1 << h)  # the middle axis says whether a set holds h
            is_range.reshape(by_bit_h)[:, 1] |= before.reshape(by_bit_h).any(axis=1)
    return np.flatnonzero(is_range)


def zero_on(cores: Masks, hypotheses: int) -> Ints:
    """5.3: ψ is 0 on the core and 1 elsewhere."""
    is_member = (cores[:, None] >> np.arange(hypotheses)) & 1
    return np.array(1 - is_member)


def _check_cores(accuracy: Accuracy, tally: Tally, cells: Ints) -> None:
    hypotheses = len(cells)
    ambiguous = [space for space in of_all_samples(cells) if space.bit_count() > 1]
    if not ambiguous:
        return
    refuse_above(MAX_STEPS, len(ambiguous) << hypotheses, "steps", "try a smaller class")
    cores = fallback_cores(hypotheses, ambiguous)
    least = int(np.bitwise_count(cores).min())
    narrowest = np.bitwise_count(ranges(hypotheses, ambiguous)).min()
    tally.check(
        "the fewest outputs of a consistent learner on ambiguous samples is a least core's size",
        least == narrowest,
        f"the class {cells.tolist()}",
        id="least-range",
    )
    which = "a core's"
    if hypotheses > _EVERY_CORE:
        cores, which = cores[np.bitwise_count(cores) == least], "a least core's"
    sizes = np.bitwise_count(cores).astype(np.int64)
    srm = HardSrm(cells, zero_on(cores, hypotheses))
    tally.check_each(
        "in-core",
        f"on every ambiguous sample, {which} 0/1 regularizer selects in that core",
        (union(srm.ambiguous.values()) & ~cores) == 0,
        cells,
        srm.psi,
    )
    tally.check_each(
        "error-sets",
        "for each target, a wrong output errs on one of K sets that the sample missed",
        srm.is_consistent & (srm.error_sets <= sizes),
        cells,
        srm.psi,
    )
    tally.behaviours |= accuracy.behaviours(srm, sizes)
    tally.totals["cores"] += len(cores)
    tally.largest(max_least_core=least)


@claim(
    "thm5-fallback-core",
    *cases.CLASSES,
    *failure.PARAMS,
    paper=("5.3", "5.4"),
    infinitary="Larger classes, and infinite ones.",
    example="--class cantor:points=6",
)
def fallback_core(run: Run, epsilon: Number, delta: Number, grid: int, **classes: Any) -> None:
    """Hard SRM learns a class with a fallback core, and the least core is the least range.

    A sample is ambiguous if two hypotheses are consistent with it. A fallback core is a set of K
    hypotheses that has one consistent with each ambiguous sample. Take any of the `classes` of the
    census and any of its `cores` (past 10 hypotheses, any least one). Let ψ be 0 on the core and 1
    elsewhere. Then every minimiser on an ambiguous sample is in the core.

    On m = ⌈(log K + log(1/δ))/ε⌉ examples, the loss is above ε with chance at most K(1 − ε)^m,
    which is at most δ. That holds for every target, distribution and way to break ties.
    `sample_size` is the largest such m, and `max_failure` bounds the largest such chance. Its lower
    end is the worst exact chance on the grid, whose distributions are on the first four points.

    The least size of a core, at most `max_least_core`, equals the least number of hypotheses that a
    consistent proper learner outputs on ambiguous samples.
    """
    cases.leave_open(run, "classes", "cores", "max_least_core", "sample_size", "max_failure")
    accuracy = Accuracy(epsilon, grid)
    tally = cases.for_all_classes(run, partial(_check_cores, accuracy), MAX_HYPOTHESES, **classes)
    words = "on ⌈(log K + log(1/δ))/ε⌉ examples the failure is at most K(1 − ε)^m ≤ δ"
    guarantee = partial(accuracy.for_core, delta)
    m, worst = failure.assert_bound(run, accuracy, tally.behaviours, guarantee, words, "failure")
    run.report(sample_size=m, max_failure=worst)


def least_sublevel(psi: Ints, spaces: Collection[int]) -> Masks:
    """5.5: for each ψ, the least sublevel H_r that meets each of these version spaces."""
    levels = np.arange(psi.shape[1])
    sublevels = as_masks(psi[:, None, :] <= levels[:, None])
    meets_all = np.all([(sublevels & space) > 0 for space in spaces], axis=0)
    return np.array(sublevels[np.arange(len(psi)), meets_all.argmax(axis=1)])


@lru_cache(maxsize=1 << 16)
def _graph(rows: tuple[tuple[int, ...], ...]) -> int:
    return dimension(np.array(rows), "graph") or 0


def _error_dimension(srm: HardSrm) -> Ints:
    """The largest VC dimension of the sets on which one target's ambiguous outputs err."""
    largest = np.zeros(len(srm.psi), dtype=np.int64)
    for h, target in enumerate(srm.cells):
        if outputs := [out for space, out in srm.ambiguous.items() if (space >> h) & 1]:
            dimensions = on_masks(Disagreements(srm.cells, target).vc, union(outputs))
            largest = np.maximum(largest, dimensions)
    return largest


def _check_sublevels(accuracy: Accuracy, m: int, psi: Ints, tally: Tally, cells: Ints) -> None:
    srm = HardSrm(cells, psi, m)
    if not srm.ambiguous:
        return
    rows = list(map(tuple, cells.tolist()))
    sublevel = least_sublevel(psi, srm.ambiguous)
    d_m = on_masks(lambda mask: _graph(tuple(rows[h] for h in members(mask))), sublevel)
    tally.check_each(
        "in-sublevel",
        f"every minimiser on an ambiguous sample of size {m:,} has ψ at most r_m",
        (union(srm.ambiguous.values()) & ~sublevel) == 0,
        cells,
        psi,
    )
    tally.check_each(
        "error-sets",
        "a wrong output errs on one of Φ_d(points) sets that the sample missed, for d = d_m",
        srm.is_consistent & within_sauer(srm.error_sets, d_m, cells.shape[1]),
        cells,
        psi,
    )
    tally.check_each(
        "error-dimension",
        "for each target, the error sets of those minimisers have VC dimension at most d_m",
        _error_dimension(srm) <= d_m,
        cells,
        psi,
    )
    tally.behaviours |= accuracy.behaviours(srm, d_m)
    tally.totals["regularizers"] += len(psi)
    tally.totals["localized"] += int((d_m < _graph(tuple(rows))).sum())
    tally.largest(max_graph=d_m)


@claim(
    "thm5-localization",
    *cases.CLASSES,
    cases.PSI,
    Param("m", whole(1, 1_000_000), "the sample size", 500),
    failure.EPSILON,
    replace(
        failure.GRID,
        help=f"{failure.GRID.help}; {failure.DEFAULT_GRID} up to m = {MAX_EXACT_M:,}, and then 0",
        default=None,
    ),
    paper=("5.5",),
    infinitary="Infinite classes, and the limit in which d_m·log(m + 1) is small beside m.",
    example="--class poisoned:n=1 --m 600",
)
def localization(run: Run, m: int, epsilon: Number, grid: int | None, **classes: Any) -> None:
    """Hard SRM fails no more often than the dimension of a sublevel of ψ allows.

    A sample is ambiguous if two hypotheses are consistent with it. Take any of the `classes` of the
    census, and any weak order ψ; these pairs are the `regularizers`. Let r_m be least such that
    each ambiguous sample of size m has a consistent hypothesis with ψ at most r_m. Let d_m be the
    graph dimension of the hypotheses with ψ at most r_m. Then every minimiser on such a sample is
    among them. `max_graph` is the largest d_m, and `localized` counts the cases in which d_m is
    below the graph dimension of the class.

    The loss is above ε with chance at most 2·Φ_d(2m)·exp(−εm/2) for d = d_m, where Φ_d(n) counts
    the sets of at most d out of n points. The paper has O(d·log(m + 1)) in the exponent, and
    log 2Φ_d(2m) is our choice for it. The bound is argued from the number of sets on which outputs
    err, for every target, distribution and way to break ties.

    `paper_bound` is the largest such bound, and `max_failure` bounds the largest such chance. Its
    lower end is the worst exact chance on the grid, whose distributions are on the first four
    points.
    """
    if grid is None:
        grid = failure.DEFAULT_GRID if m <= MAX_EXACT_M else 0
        run.resolve(grid=grid)
    if grid:
        refuse_above(MAX_EXACT_M, m, "examples on a grid", "set grid to 0")
    cases.leave_open(run, "classes", "regularizers", "localized", "max_graph")
    cases.leave_open(run, "max_failure", "paper_bound")
    accuracy = Accuracy(epsilon, grid)
    run.trusted_search = True  # for the dimensions
    tally = cases.for_all_regularizers(run, partial(_check_sublevels, accuracy, m), **classes)
    words = f"{tally.scope}the failure is at most 2·Φ_d(2m)·exp(−εm/2)"
    guarantee = partial(accuracy.at_sample_size, m)
    _, worst = failure.assert_bound(run, accuracy, tally.behaviours, guarantee, words, "failure")
    low, high = accuracy.net_bound(m, tally.maxima["max_graph"])
    run.report(max_failure=worst, paper_bound=as_value(low, high))
    if high >= 1:
        run.qualify("but at this m the bound reaches 1")
