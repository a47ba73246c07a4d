"""Theorem 5.7 and Proposition 5.10: hard SRM learns where d_OD or d_SOD is finite."""

from functools import partial
from typing import Any

import numpy as np

from verifier.claims import Param, claim, whole
from verifier.classes.table import Table
from verifier.kernel.exact import Number
from verifier.kernel.fields import Ints
from verifier.kernel.question import UNKNOWN
from verifier.kernel.run import Run
from verifier.paper import constructions
from verifier.paper.constructions import STAR, join
from verifier.paper.section5 import cases, failure
from verifier.paper.section5.cases import Tally
from verifier.paper.section5.failure import Accuracy, Behaviour
from verifier.paper.section5.selection import (
    Disagreements,
    HardSrm,
    Masks,
    as_masks,
    on_masks,
    sauer,
    within_sauer,
)
from verifier.quantities.engine import equals, measure
from verifier.quantities.shattering import dimension


def lower_contour(psi: Ints, h: int) -> Masks:
    """5.6, under each regularizer."""
    return as_masks(psi <= psi[:, [h]])


def _check_disagreement(accuracy: Accuracy, psi: Ints, tally: Tally, cells: Ints) -> None:
    srm = HardSrm(cells, psi)
    d_od, d_sod = np.zeros((2, len(psi)), dtype=np.int64)
    in_contour = np.ones(len(psi), dtype=bool)
    for h, selected in enumerate(srm.selected):
        contour = lower_contour(psi, h)
        in_contour &= (selected & ~contour) == 0
        dimensions = on_masks(Disagreements(cells, cells[h]).vc, np.array([contour, selected]))
        d_od, d_sod = np.maximum([d_od, d_sod], dimensions)
    graph = dimension(cells, "graph") or 0
    check = partial(tally.check_each, cells=cells, psi=psi)
    check("in-contour", "every output is in the target's lower contour", in_contour)
    check("selected", "d_SOD ≤ d_OD", d_sod <= d_od)
    check("graph", "⌊graph/2⌋ ≤ d_OD ≤ graph", (graph // 2 <= d_od) & (d_od <= graph))
    check(
        "error-sets",
        "a wrong output errs on one of Φ_d(points) − 1 sets that the sample missed, for d = d_SOD",
        # The target is an output too, so the empty set takes one of the places.
        srm.is_consistent & within_sauer(srm.error_sets + 1, d_sod, cells.shape[1]),
    )
    tally.behaviours |= accuracy.behaviours(srm, d_od, d_sod)
    tally.totals["regularizers"] += len(psi)
    tally.totals["d_sod_smaller"] += int((d_sod < d_od).sum())
    tally.largest(max_graph=graph, max_d_od=d_od, max_d_sod=d_sod)


def last_one_shatters(rivals: Ints, n: int) -> bool:
    """Whichever of these is last, its disagreements with them shatter n of its * points."""
    for last in rivals:
        stars = np.flatnonzero(last == STAR)[:n]
        patterns = set(map(bytes, (rivals != last)[:, stars]))
        if len(patterns) < (1 << n):
            return False
    return len(rivals) > 0


def _under_order(accuracy: Accuracy, cells: Ints, order: Ints, d: int) -> set[Behaviour]:
    srm = HardSrm(cells, np.argsort(order)[None])
    return accuracy.behaviours(srm, np.array([d]))


def _on_all_subsets(run: Run, n: int, accuracy: Accuracy, delta: Number) -> None:
    """A class of graph dimension n, where d_OD can be as low as ⌊n/2⌋ and no lower."""
    table, half = join([constructions.subsets(n)]), n // 2
    halves = table.cells[(table.cells == STAR).sum(axis=1) == half]
    run.asserts(
        f"of the hypotheses with * on {half} of {n} points, the ψ-largest has those shattered",
        run.compute("halves", last_one_shatters, halves, half),
        id="halves",
    )
    graph = measure(run, table, "graph") or UNKNOWN
    least = measure(run, table, "d_od") or UNKNOWN
    run.asserts(
        f"a private label on each subset gives graph dimension {n}",
        equals(graph, n),
        id="subsets-graph",
    )
    run.asserts(
        f"there the least d_OD is {half}, so the bound is tight",
        equals(least, half),
        id="subsets-least",
    )
    if least.upper_witness is None:
        return
    behaviours = run.compute(
        "order", _under_order, accuracy, table.codes, least.upper_witness, half
    )
    run.asserts(
        f"under an order with that d_OD, a wrong output errs on one of {sauer(half, n)} sets",
        all(one.is_consistent and one.error_sets <= sauer(half, n) for one in behaviours),
        id="subsets-error-sets",
    )
    words = f"that order's failure is within the ε-net bound and δ for d = {half}"
    guarantee = partial(accuracy.for_dimension, delta)
    failure.assert_bound(run, accuracy, behaviours, guarantee, words, "subsets-failure")


def _under_any_regularizer(run: Run, table: Table) -> None:
    graph = measure(run, table, "graph") or UNKNOWN
    least = measure(run, table, "d_od") or UNKNOWN
    run.report(least_d_od=least)
    truth = least.at_least((graph.upper or 0) // 2) if graph.exact else None
    run.asserts("no regularizer at all has d_OD below ⌊graph/2⌋", truth, id="least")


@claim(
    "thm5-disagreement",
    *cases.CLASSES,
    cases.PSI,
    Param("shattered", whole(2, 10), "the points of the class of all subsets; 8 with a census"),
    *failure.PARAMS,
    paper=("5.7", "5.10"),
    infinitary="The ε-net theorem on infinite classes. That ⌊graph/2⌋ ≤ d_OD in every class is a "
    "written argument.",
    example="--class poisoned:n=1",
)
def disagreement(
    run: Run, shattered: int | None, epsilon: Number, delta: Number, grid: int, **classes: Any
) -> None:
    """Hard SRM learns at the rate of its disagreement dimension, and d_OD follows the graph's.

    Δ(g, h) is the set of points where g and h differ. d_OD(ψ) is the largest VC dimension, over
    targets h, of the sets Δ(g, h) with ψ(g) ≤ ψ(h). d_SOD(ψ) takes only those g that hard SRM can
    output on a sample labelled by h. Take any of the `classes` of the census, and any weak order ψ;
    these pairs are the `regularizers`. Let d be d_OD(ψ) or d_SOD(ψ).

    On m = ⌈6(d·log(12/ε) + log(2/δ))/ε⌉ examples, the loss is above ε with chance at most δ, and at
    most the ε-net bound 2·Φ_d(2m)·exp(−εm/2). Here Φ_d(n) counts the sets of at most d out of n
    points. That holds for every target, distribution and way to break ties. For d = d_SOD,
    `sample_size` is the largest such m, and `max_failure` bounds the largest such chance. Its lower
    end is the worst exact chance on the grid, whose distributions are on the first four points.

    Also d_SOD(ψ) ≤ d_OD(ψ), strictly in `d_sod_smaller` cases, and ⌊graph/2⌋ ≤ d_OD(ψ) ≤ graph. So
    d_OD is finite only where the graph dimension is, against the remark before Example 5.8. The
    largest of each are `max_graph`, `max_d_od` and `max_d_sod`. With a class, `least_d_od` is the
    least over all ψ. A census has small dimensions, so the bounds are also checked on `shattered`
    points with a private label on each subset. There the least d_OD is exactly ⌊graph/2⌋.
    """
    shattered = shattered or (None if classes["class_"] else 8)
    run.resolve(shattered=shattered)
    cases.leave_open(run, "classes", "regularizers", "d_sod_smaller", "max_graph")
    cases.leave_open(run, "max_d_od", "max_d_sod", "sample_size", "max_failure")
    accuracy = Accuracy(epsilon, grid)
    run.trusted_search = True  # for the dimensions
    tally = cases.for_all_regularizers(run, partial(_check_disagreement, accuracy), **classes)
    assert_bound = partial(failure.assert_bound, run, accuracy, tally.behaviours)
    words = f"{tally.scope}the failure is within the ε-net bound and δ for d ="
    assert_bound(lambda d, _: accuracy.for_dimension(delta, d), f"{words} d_OD", "failure-od")
    m, worst = assert_bound(
        lambda _, d: accuracy.for_dimension(delta, d), f"{words} d_SOD", "failure-sod"
    )
    run.report(sample_size=m, max_failure=worst)
    if shattered:
        _on_all_subsets(run, shattered, accuracy, delta)
    if classes["class_"]:
        _under_any_regularizer(run, classes["class_"])
