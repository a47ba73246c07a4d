"""Two regularizers that learn: one with unbounded d_OD, and one with unbounded d_SOD."""

from functools import partial

import numpy as np

from verifier.claims import Param, claim, whole
from verifier.classes.table import Table
from verifier.classes.version_spaces import members
from verifier.kernel.exact import Number
from verifier.kernel.fields import Ints
from verifier.kernel.question import UNKNOWN
from verifier.kernel.run import Run
from verifier.paper import constructions
from verifier.paper.constructions import DOLLAR, OWN, STAR, join
from verifier.paper.section5 import failure, selection
from verifier.paper.section5.cases import leave_open
from verifier.paper.section5.disagreement import last_one_shatters
from verifier.paper.section5.failure import Accuracy, Behaviour
from verifier.paper.section5.selection import HardSrm, as_masks
from verifier.paper.steps import from_smaller
from verifier.quantities.engine import equals, measure

_WRONG_OUTPUTS = 2  # in Example 5.8: h$, and the fallback of the target's block
_EVERY_SAMPLE = 3  # the largest block of blockers on all of whose samples hard SRM is run


def fallbacks_first(table: Table) -> list[int]:
    """5.8: h$, then the fallbacks, then the revealing hypotheses."""
    has_block = (table.cells != DOLLAR).any(axis=1)
    reveals = (table.cells >= OWN).any(axis=1)
    return list(map(int, has_block.astype(int) + reveals))


def _behaviours(accuracy: Accuracy, cells: Ints, psi: list[int]) -> set[Behaviour]:
    return accuracy.behaviours(HardSrm(cells, np.array([psi])))


@claim(
    "ex5-reveal",
    Param("n", whole(1, 5), "the class has the blocks 1 to n", 3),
    *failure.PARAMS,
    paper=("5.8",),
    infinitary="The union of all blocks, where d_OD is infinite and the same bound holds.",
    example="--n 4",
)
def reveal(run: Run, n: int, epsilon: Number, delta: Number, grid: int) -> None:
    """Example 5.8 has d_OD at least n under every ψ, yet hard SRM learns it at a rate free of n.

    The class is h$ with the first n blocks of Example 5.8, and has so many `hypotheses`. The least
    d_OD over all regularizers, `d_od`, is exactly n. The paper's ψ puts h$ first, then the
    fallbacks, and then the revealing hypotheses. Its d_SOD, `d_sod`, is 1.

    Under that ψ, on m = ⌈log(2/δ)/ε⌉ examples (`sample_size`), the loss is above ε with chance at
    most 2(1 − ε)^m, which is at most δ. That holds for every target, distribution and way to break
    ties. `max_failure` bounds the largest such chance. Its lower end is the worst exact chance on
    the grid, whose distributions are on the first four points.
    """
    leave_open(run, "d_od", "d_sod", "sample_size", "max_failure")
    blocks = [constructions.reveal(size) for size in range(1, n + 1)]
    table = join(blocks, background=True)
    psi = fallbacks_first(table)
    revealing = blocks[-1].cells[(blocks[-1].cells != STAR).any(axis=1)]
    run.asserts(
        f"any revealing hypothesis, if last, has {n} * points shattered below it",
        run.compute("last", last_one_shatters, revealing, n),
        id="shattered",
    )
    d_od = measure(run, table, "d_od") or UNKNOWN
    run.asserts(f"the least d_OD of any regularizer is {n}", equals(d_od, n), id="d-od")
    d_sod = measure(run, table, "d_sod", regularizer=psi) or UNKNOWN
    run.asserts("the paper's order has d_SOD 1", equals(d_sod, 1), id="d-sod")
    run.report(d_od=d_od, d_sod=d_sod, hypotheses=len(table.hypotheses))

    accuracy = Accuracy(epsilon, grid)
    behaviours = run.compute("learner", _behaviours, accuracy, table.codes, psi)
    run.asserts(
        "for each target, a wrong output errs on one of two sets that the sample missed",
        all(one.is_consistent and one.error_sets <= _WRONG_OUTPUTS for one in behaviours),
        id="error-sets",
    )
    words = "on ⌈log(2/δ)/ε⌉ examples the failure is at most 2(1 − ε)^m ≤ δ"
    guarantee = partial(accuracy.for_core, delta, _WRONG_OUTPUTS)
    m, worst = failure.assert_bound(run, accuracy, behaviours, guarantee, words, "failure")
    run.report(sample_size=m, max_failure=worst)


def markers_first(cells: Ints, n: int) -> list[int]:
    """The marker hypotheses, then those of larger subsets of the core before smaller ones."""
    private = cells != STAR
    return [0 if row[n:].any() else 1 + n - int(row.sum()) for row in private]


def _markers_block(cells: Ints, psi: list[int], n: int) -> bool:
    """Whether each marker has a hypothesis that is * everywhere else, and such ones are lowest."""
    private, ranks = cells != STAR, np.array(psi)
    is_marker = private[:, n:].any(axis=1)
    at_one_point = private[private.sum(axis=1) == 1]
    each_marker_has_one = at_one_point[:, n:].any(axis=0).all()
    return bool(each_marker_has_one and ranks[is_marker].max() < ranks[~is_marker].min())


def _selects_unseen_markers(n: int) -> bool:
    """Whether hard SRM, on each all-* sample that misses a marker, outputs one such marker's."""
    cells = constructions.blockers(n).cells
    psi = np.array([markers_first(cells, n)])
    private = as_masks(cells != STAR)  # for each hypothesis, a set of points
    markers = [1 << x for x in range(n, cells.shape[1])]
    for seen in range(1, 1 << cells.shape[1]):
        unseen = {marker for marker in markers if not marker & seen}
        space = int(as_masks((private & seen) == 0))
        if unseen and space:
            outputs = members(int(selection.minimisers(psi, space)[0]))
            if not outputs or not unseen.issuperset(private[outputs].tolist()):
                return False
    return True


@claim(
    "ex5-blockers",
    Param("n", whole(1, 10), "core points of the block, which has n² markers", 4),
    paper=("5.9",),
    infinitary="The union of all blocks, on which d_SOD is infinite.",
    example="--n 6",
)
def blockers(run: Run, n: int) -> None:
    """Marker hypotheses block the selections that make d_SOD equal to n.

    The points are n² markers and a core of n. Each single marker, and each subset of the core, is
    where one of the `hypotheses` shows its private label. ψ puts the markers' hypotheses lowest,
    and the others in order of falling size. Then d_SOD(ψ), `d_sod`, is n: the errors of the outputs
    for the `target` shatter the `points`. Yet a subset's hypothesis is selected for another target
    only by a sample that holds all n² markers. Hard SRM is run on every all-* sample of the block,
    or of block 3 if n is larger. From these steps it is argued that ψ learns the union of all
    blocks, where d_SOD(ψ) is infinite.
    """
    leave_open(run, "d_sod")
    table = join([constructions.blockers(n)])
    psi = markers_first(table.cells, n)
    owners = [label for row in table.cells.tolist() for label in set(row) - {STAR}]
    tried = min(n, _EVERY_SAMPLE)
    premises = [
        run.asserts(
            f"the block has n² = {n * n} markers, beside its {n} core points",
            len(table.points) == n * n + n,
            id="markers",
        ),
        run.asserts(
            "any label but * identifies the target", len(owners) == len(set(owners)), id="private"
        ),
        run.asserts(
            "each marker has a hypothesis that is * everywhere else, and ψ puts the markers' "
            "hypotheses below all others",
            _markers_block(table.cells, psi, n),
            id="blocked",
        ),
        run.asserts(
            f"in block {tried}, on every all-* sample that misses a marker, hard SRM outputs the "
            "hypothesis of an unseen marker",
            run.compute("learner", _selects_unseen_markers, tried),
            id="learner",
        ),
    ]
    run.asserts(
        "on the union of all blocks, for every target and distribution, m examples give a loss "
        "above 2ε with chance at most (2^√m + m + 2 + 1/ε)·exp(−εm), so this ψ learns",
        all(premises) or None,
        id="learns",
        argued=from_smaller("the blockers' argument", f"on block {n}"),
    )
    d_sod = measure(run, table, "d_sod", regularizer=psi) or UNKNOWN
    run.asserts(f"d_SOD of this order is {n}", equals(d_sod, n), id="d-sod")
    run.report(d_sod=d_sod, hypotheses=len(table.hypotheses))
    if d_sod.lower_witness is not None:
        target, shattered = d_sod.lower_witness
        points = [table.points[x] for x in shattered.points]
        run.show(target=table.hypotheses[target], points=points)
