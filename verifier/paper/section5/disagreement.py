"""Section 5.2: ordered disagreement, and two classes that show what it does not capture."""

from functools import lru_cache, partial
from typing import Any

import numpy as np

from verifier.classes import constructions
from verifier.classes.constructions import DOLLAR, OWN, STAR, join
from verifier.classes.table import Table
from verifier.commands.dimensions import equals, measure, witness
from verifier.kernel.claim import Param, claim, whole
from verifier.kernel.exact import Interval
from verifier.kernel.fields import Ints
from verifier.kernel.question import UNKNOWN
from verifier.kernel.run import Run
from verifier.paper.section5 import selection
from verifier.paper.section5.selection import Tally, as_masks, members, minimisers, version_spaces
from verifier.quantities.shattering import dimension


def lower_contour(psi: Ints, h: int) -> Ints:
    """5.6, under each regularizer."""
    return as_masks(psi <= psi[:, [h]])


@lru_cache(maxsize=1 << 16)
def _vc(family: frozenset[tuple[bool, ...]]) -> int:
    return dimension(np.array(sorted(family), dtype=np.int64), "vc") or 0


def _family_vc(delta: list[tuple[bool, ...]], mask: int) -> int:
    return _vc(frozenset(delta[g] for g in members(mask)))


def _check_disagreement(psi: Ints, tally: Tally, cells: Ints) -> None:
    outputs = {space: minimisers(psi, space) for space in version_spaces(cells)}
    dimensions, inside = np.zeros((2, len(psi)), dtype=np.int64), np.ones(len(psi), dtype=bool)
    for h, target in enumerate(cells):
        contour = lower_contour(psi, h)
        selected = np.bitwise_or.reduce([out for space, out in outputs.items() if space >> h & 1])
        inside &= selected & ~contour == 0
        vc = partial(_family_vc, list(map(tuple, (cells != target).tolist())))
        dimensions = np.maximum(dimensions, selection.on_masks(vc, np.array([contour, selected])))
    (d_od, d_sod), graph = dimensions, dimension(cells, "graph") or 0
    for statement, truths in {
        "every output is in the target's lower contour, so its Δ is in the family": inside,
        "d_SOD ≤ d_OD": d_sod <= d_od,
        "⌊graph/2⌋ ≤ d_OD ≤ graph": (graph // 2 <= d_od) & (d_od <= graph),
    }.items():
        tally.check_each(statement, truths, cells, psi)
    tally.totals["regularizers"] += len(psi)
    tally.totals["d_sod_smaller"] += int((d_sod < d_od).sum())
    tally.largest(max_graph=graph, max_d_od=d_od, max_d_sod=d_sod)


def _last_one_shatters(rivals: Ints, n: int) -> bool:
    """Whichever of these is last, its disagreements with them shatter n of its * points."""
    return len(rivals) > 0 and all(
        len(set(map(bytes, (rivals != c)[:, np.flatnonzero(c == STAR)[:n]]))) == 1 << n
        for c in rivals
    )


def _halve(run: Run, n: int) -> None:
    """The argument for ⌊graph/2⌋ ≤ d_OD, on a class that has every pattern of agreement with *."""
    table = join([constructions.subsets(n)])
    halves = table.cells[(table.cells == STAR).sum(axis=1) == n // 2]
    run.asserts(
        f"of the hypotheses with * on {n // 2} of {n} points, the ψ-largest has those shattered",
        run.compute("halves", _last_one_shatters, halves, n // 2),
    )
    graph, least = (measure(run, table, kind) or UNKNOWN for kind in ("graph", "d_od"))
    run.asserts(f"a private label on each subset gives graph dimension {n}", equals(graph, n))
    run.asserts(f"there the least d_OD is {n // 2}, so the bound is tight", equals(least, n // 2))


@claim(
    "thm5-disagreement",
    *selection.CLASSES,
    selection.PSI,
    Param("shattered", whole(2, 10), "a graph dimension at which to test ⌊graph/2⌋; 8 in a census"),
    paper=("5.7", "5.10"),
    infinitary="The ε-net theorem. That ⌊graph/2⌋ ≤ d_OD in every class is a written argument.",
    example="--class poisoned:n=1",
)
def disagreement(run: Run, shattered: int | None, **classes: Any) -> None:
    """Hard SRM errs on a set of the disagreement family, whose dimension follows the graph's.

    For every class of the census, every weak order ψ, every target and every sample, the empty one
    included: each minimiser is in the lower contour of the target. Also d_SOD(ψ) ≤ d_OD(ψ), and
    ⌊graph/2⌋ ≤ d_OD(ψ) ≤ graph. So d_OD is finite only where the graph dimension is, against the
    remark before Example 5.8. `d_sod_smaller` counts the cases with d_SOD(ψ) < d_OD(ψ).
    A census has graph dimension 2 at most, so the lower bound is also run on `shattered` points
    with a private label on each subset, where the least d_OD over all ψ is exactly ⌊graph/2⌋.
    """
    shattered = shattered or (None if classes["class_"] else 8)
    run.resolve(shattered=shattered)
    values = "regularizers d_sod_smaller max_graph max_d_od max_d_sod"
    selection.for_all_regularizers(run, _check_disagreement, values, **classes)
    if shattered:
        _halve(run, shattered)
    if table := classes["class_"]:
        graph, least = (measure(run, table, kind) or UNKNOWN for kind in ("graph", "d_od"))
        run.report(least_d_od=least)
        half = least.at_least((graph.upper or 0) // 2) if graph.exact else None
        run.asserts("no regularizer at all has d_OD below ⌊graph/2⌋", half)


def fallbacks_first(table: Table) -> list[int]:
    """5.8: h$, then the fallbacks, then the revealing hypotheses."""
    return [int((row != DOLLAR).any()) + int((row >= OWN).any()) for row in table.cells]


@claim(
    "ex5-reveal",
    Param("n", whole(1, 5), "the class has the blocks 1 to n", 3),
    paper=("5.8",),
    infinitary="That the rule learns the union of all blocks, where d_OD is infinite.",
    example="--n 4",
)
def reveal(run: Run, n: int) -> None:
    """Example 5.8 has d_OD at least n under every ψ, and d_SOD 1 under its own.

    The class is h$ with the first n blocks of Example 5.8. The least d_OD over all regularizers is
    exactly n. With h$ first, then the fallbacks, and then the revealing hypotheses, d_SOD is 1.
    """
    run.report(d_od=Interval(), d_sod=Interval())
    blocks = [constructions.reveal(size) for size in range(1, n + 1)]
    table = join(blocks, background=True)
    revealing = blocks[-1].cells[(blocks[-1].cells != STAR).any(axis=1)]
    shattered = run.compute("last", _last_one_shatters, revealing, n)
    run.asserts(
        f"any revealing hypothesis, if last, has {n} * points shattered below it", shattered
    )
    d_od = measure(run, table, "d_od") or UNKNOWN
    run.asserts(f"the least d_OD of any regularizer is {n}", equals(d_od, n))
    d_sod = measure(run, table, "d_sod", fallbacks_first(table)) or UNKNOWN
    run.asserts("the paper's order has d_SOD 1", equals(d_sod, 1))
    run.report(d_od=d_od, d_sod=d_sod, hypotheses=len(table.hypotheses))


def markers_first(cells: Ints, n: int) -> list[int]:
    """The marker hypotheses, then those of larger subsets of the core before smaller ones."""
    private = cells != STAR
    return [0 if row[n:].any() else 1 + n - int(row.sum()) for row in private]


def _markers_block(cells: Ints, psi: list[int], n: int) -> bool:
    """Whether, short of a private label, a sample that misses a marker gets a marker hypothesis."""
    private, rank = cells != STAR, np.array(psi)
    marker = private[:, n:].any(axis=1)
    alone = private[marker][private[marker].sum(axis=1) == 1]
    return bool(alone[:, n:].any(axis=0).all() and rank[marker].max() < rank[~marker].min())


@claim(
    "ex5-blockers",
    Param("n", whole(1, 10), "core points of the block, which has n² markers", 4),
    paper=("5.9",),
    infinitary="That this ψ learns the union of all blocks is a written argument.",
    example="--n 6",
)
def blockers(run: Run, n: int) -> None:
    """Marker hypotheses block the selections that make d_SOD equal to n.

    The points are n² markers and a core of n. Each single marker, and each subset of the core, is
    where one hypothesis shows its private label. ψ puts the markers' hypotheses lowest, and the
    others in order of falling size. Then d_SOD(ψ) = n. Yet a subset's hypothesis is selected for
    another target only by a sample that holds all n² markers. These are the finite steps of the
    argument that ψ can learn while d_SOD(ψ) is infinite.
    """
    run.report(d_sod=Interval())
    table = join([constructions.blockers(n)])
    psi = markers_first(table.cells, n)
    owners = [label for row in table.cells.tolist() for label in set(row) - {STAR}]
    run.asserts("any label but * identifies the target", len(owners) == len(set(owners)))
    statement = f"an all-* sample selects a marker's hypothesis unless it holds all {n * n} markers"
    run.asserts(statement, _markers_block(table.cells, psi, n))
    d_sod = measure(run, table, "d_sod", psi) or UNKNOWN
    run.asserts(f"d_SOD of this order is {n}", equals(d_sod, n))
    run.report(d_sod=d_sod, hypotheses=len(table.hypotheses))
    run.show(**witness(table, "d_sod", d_sod))
