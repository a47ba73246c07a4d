"""Section 1.2: the incidence class defeats weighted SRM, but not a local regularizer."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from verifier.claims import Param, claim, whole
from verifier.classes.planes import require_prime_power
from verifier.classes.table import Table
from verifier.kernel.fields import Ints
from verifier.kernel.run import Run
from verifier.paper import constructions
from verifier.paper.constructions import STAR
from verifier.paper.grid import GRID, limit_grid
from verifier.paper.section4.hard_pairs import hard_pairs
from verifier.paper.section4.regions import assert_bound, run_on_all_samples
from verifier.paper.steps import Steps

_PRIVATE = -1  # the region of the points at which the target gives its private label


def owner_first(owner: Ints, hypotheses: int) -> Ints:
    """ψ(h, x) is 0 if h owns the block of x, and 1 otherwise."""
    return np.array(np.arange(hypotheses)[:, None] != owner, dtype=np.int64)


def _errors(cells: Ints, psi: Ints, owner: Ints, target: Ints) -> tuple[bool, tuple[int, ...]]:
    """Whether the one-region lemma applies to this target, and the regions on which it errs."""
    region = np.where(target == STAR, owner, _PRIVATE)
    is_right = cells == target
    by_region = {one: is_right[:, region == one] for one in set(region.tolist())}

    def worst_predictions(met: frozenset[int]) -> Ints:
        """Wrong wherever some sample in just these regions, and some tie, may give a mistake."""
        may_fit = np.all([by_region[one].any(axis=1) for one in met], axis=0)
        must_fit = np.all([by_region[one].all(axis=1) for one in met], axis=0)
        may_win = psi[may_fit] <= psi[must_fit].min(axis=0)
        return np.array(target + (may_win & ~is_right[may_fit]).any(axis=0))

    outcomes = run_on_all_samples(target, region.tolist(), lambda met: met, worst_predictions)
    return outcomes.errs_only_outside_one_region(), outcomes.wrong


def _owners(table: Table) -> Ints:
    owner = np.empty(len(table.points), dtype=np.int64)
    for pair in hard_pairs(table, table.parts[0]):
        owner[pair.points] = pair.target
    return owner


def _learn(q: int) -> tuple[Steps, Sequence[tuple[int, ...]]]:
    """The step, and each kind of target's wrong regions."""
    table = constructions.build(f"incidence:q={q}")
    owner = _owners(table)
    psi = owner_first(owner, len(table.cells))
    steps = Steps()
    wrong_regions = set()
    for name, target in zip(table.hypotheses, table.cells, strict=True):
        applies, wrong = _errors(table.cells, psi, owner, target)
        steps.check(
            "however ties are broken, a wrong prediction needs a sample in one region A_{u,v}, and "
            "is at a point outside it",
            applies,
            name,
            id="one-region",
        )
        wrong_regions.add(wrong)
    return steps, sorted(wrong_regions)


@claim(
    "thm4-owner-first",
    Param("q", whole(2, 5), "the plane's order, a prime power", 2),
    Param("k", whole(1, 1_000), "the sample size", 12),
    replace(GRID, default=4),
    paper=("4.2",),
    infinitary="Planes of every order, and the union of infinitely many components.",
    example="--q 3 --k 4",
)
def local_regularizer(run: Run, q: int, k: int, grid: int) -> None:
    """A local regularizer that ranks each block's owner first learns an incidence component.

    This is the remark of Section 1.2 on why Theorem 4.6 needs another class than Theorem 4.2. At a
    point of the block Z_v, ψ ranks g_v first and ties all the others. The hard local rule is run
    for each of the `targets` g_u, on every set of labels and blocks that a sample can show. Any
    hypothesis that such a sample may leave in first place counts as chosen.

    It errs only after a sample within one set A_{u,v}, the points of Z_v at which g_u gives *, and
    then only outside that set. So it never errs on a hard pair of Theorem 4.2. Under every
    distribution on the component, k draws give a loss above ε with chance at most (1 − ε)^(k − 1).
    The paper states no bound for it. Ours is argued, and compared with an exact count on a grid.
    """
    require_prime_power(q)
    limit_grid(q + 3, grid)
    steps, wrong_regions = run.compute("learner", _learn, q)
    premises = steps.record(run)
    assert_bound(run, "for every distribution on the component", premises, wrong_regions, grid, k)
    run.report(targets=sum(steps.cases.values()))
