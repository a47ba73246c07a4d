"""Theorem 4.6: a local regularizer's ties may be refined, so that strict orders suffice."""

import numpy as np

from verifier.claims import Param, claim, whole
from verifier.kernel.exact import Interval
from verifier.kernel.fields import Ints
from verifier.kernel.run import Run
from verifier.paper.section5.cases import weak_orders
from verifier.paper.section5.selection import minimisers


def refined(psi: Ints) -> Ints:
    """Each row of ranks, with its ties broken by the enumeration of the hypotheses."""
    hypotheses = psi.shape[1]
    return np.array(psi * hypotheses + np.arange(hypotheses))


def _refine_all(hypotheses: int) -> tuple[int, bool, bool]:
    """The number of ψ, whether each refinement is strict, and whether ψ allows all its choices."""
    psi = weak_orders(hypotheses)
    strict = refined(psi)
    is_strict = is_induced = True
    for space in range(1, 1 << hypotheses):
        chosen = minimisers(strict, space)
        is_strict &= bool((np.bitwise_count(chosen) == 1).all())
        is_induced &= not (chosen & ~minimisers(psi, space)).any()
    return len(psi), is_strict, is_induced


@claim(
    "lemma4-ties",
    Param("hypotheses", whole(2, 7), "the hypotheses that are ranked at the test point", 4),
    paper=("4.6",),
    infinitary="More hypotheses, and countably many.",
    example="--hypotheses 6",
)
def ties(run: Run, hypotheses: int) -> None:
    """Breaking ties by a fixed enumeration gives a strict order, and a learner that ψ induces.

    At one test point, a local regularizer is a ranking of the hypotheses with ties. Each of these
    `regularizers` is refined by the enumeration, and tried on every version space. The refined
    order has just one least member there, and that is a minimiser of ψ. So a lower bound for strict
    orders holds for some learner that ψ induces.

    On a hard pair of Theorem 4.6, a version space lies among the 2N edges at one vertex. The
    default is that number for the paper's G_2.
    """
    run.report(regularizers=Interval())
    count, is_strict, is_induced = run.compute("orders", _refine_all, hypotheses)
    run.report(regularizers=count)
    scope = f"for every ψ on {hypotheses} hypotheses and every version space"
    run.asserts(f"{scope}, the refined order has one least member", is_strict, id="strict")
    run.asserts(f"{scope}, that member is a minimiser of ψ", is_induced, id="induced")
