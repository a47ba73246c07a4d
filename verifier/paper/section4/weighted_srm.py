"""Theorem 4.2 and (8): the incidence class defeats every weighted objective."""

from fractions import Fraction
from typing import NamedTuple

from verifier.claims import Param, claim, whole
from verifier.classes.planes import MAX_ORDER, CyclicPlane, ListedPlane, Plane, first_difference_set
from verifier.kernel.errors import BadInput
from verifier.kernel.exact import Interval, ceil_div
from verifier.kernel.reals import exp
from verifier.kernel.run import Run
from verifier.paper import constructions
from verifier.paper.section4.hard_pairs import hard_pairs, independent_survival
from verifier.paper.section4.incidence import LISTED, ORDER, checked_plane
from verifier.paper.section4.least_failure import LeastWeightedFailure
from verifier.paper.section4.plane_questions import MinMaxInversions
from verifier.paper.steps import from_smaller

MAX_TABULATED = 4  # the largest order at which the samples of every block are counted
_MAX_BITS = 600_000  # in the denominator of the exact answer
_ARGUMENT = "the inversion (7) and independent coordinates"


class Blocks(NamedTuple):
    """What the table says of the pairs (g_v, uniform on Z_v)."""

    others_are_bad: bool
    neighbours_are_independent: bool
    question: LeastWeightedFailure


def examine_blocks(plane: Plane, m: int) -> Blocks:
    """Build the class with h_$, which also stands for the other components, and count samples."""
    table = constructions.join([constructions.incidence(plane.q, plane)], background=True)
    pairs = hard_pairs(table, table.parts[0])
    hypotheses = range(len(table.hypotheses))
    bad = all(
        pair.loss(h) >= Fraction(1, 2) for pair in pairs for h in hypotheses if h != pair.target
    )
    laws = {pair.target: pair.version_spaces(m) for pair in pairs}
    expected = {
        v: independent_survival(v, plane.out_neighbours(v), Fraction(1, 2**m))
        for v in range(3 * plane.size)
    }
    return Blocks(bad, laws == expected, LeastWeightedFailure(len(hypotheses), laws))


def some_interpolates(neighbours: int, m: int) -> Fraction:
    """(8): the chance that at least one of so many out-neighbours fits m draws from a block."""
    return 1 - (1 - Fraction(1, 2**m)) ** neighbours


def _on_the_table(run: Run, plane: Plane, m: int) -> tuple[bool, Interval]:
    """Whether the premises of (8) hold on this plane's table, and bounds on the least failure."""
    blocks = run.compute("blocks", examine_blocks, plane, m)
    where = f"in the table for q = {plane.q}"
    run.asserts(
        f"{where}, every hypothesis but the owner has loss at least ½ on a block",
        blocks.others_are_bad,
        id="others-are-bad",
    )
    run.asserts(
        f"{where}, the out-neighbours interpolate independently, each with chance 2^−{m}, and no "
        "other hypothesis but the owner does",
        blocks.neighbours_are_independent,
        id="independence",
    )
    least = run.ask(blocks.question)
    premises = blocks.others_are_bad and blocks.neighbours_are_independent
    predicted = some_interpolates(plane.degree, m)
    statement = f"{where}, the least failure over all ψ and λ is 1 − (1 − 2^−{m})^{plane.degree}"
    if least.exact:
        run.asserts(statement, least.lower == predicted, id="least-failure")
    else:
        run.asserts(statement, premises or None, id="least-failure", argued=_ARGUMENT)
    return premises, least


@claim(
    "thm4-weighted-srm",
    Param("m", whole(1, 1024), "the sample size", 2),
    Param("q", ORDER.kind, "the plane's order, a prime power; by default the paper's 2^(m+10)"),
    LISTED,
    paper=("4.2", "(8)"),
    infinitary="That the failure recurs for every m, in the union of all the components, so that "
    "no weighted objective learns the class.",
    example="--m 2 --q 2",
)
def weighted_srm(run: Run, m: int, q: int | None, plane: ListedPlane | None) -> None:
    """Every weighted objective often has a wrong minimiser on the incidence class.

    Take the target g_v, and m uniform draws from its block Z_v. The objective L̂ + λψ fails on that
    sample if some hypothesis other than g_v minimises it. Such a hypothesis has loss at least ½.
    For each ψ and λ take the target with the greatest chance of failure. `min_failure` is the least
    that this chance can be. It is at least `paper_bound`, which is 1 − (1 − 2^−m)^⌈d/8⌉ for
    d = q + 1. From the paper's q = 2^(m+10) on, it is at least 1 − e^−128.

    Up to q = 4 the class is built, all samples are counted, and a SAT solver refutes every ψ and λ
    that would do better. At a larger q the bound is argued, and that full check runs at q = 2.
    """
    papers_q = 1 << (m + 10)
    order = plane.q if plane else q or papers_q
    if order > MAX_ORDER:
        raise BadInput(f"the paper's q = 2^(m+10) is over {MAX_ORDER:,}: take m up to 6, or give q")
    if m * (order + 1) > _MAX_BITS:
        raise BadInput(f"m(q + 1) must be at most {_MAX_BITS:,}, or the exact answer is too long")
    run.report(min_failure=Interval())
    checked = checked_plane(run, q or order, plane)
    if checked is None:
        return

    inversions = run.ask(MinMaxInversions(checked))
    is_tabulated = order <= MAX_TABULATED
    tabulated = checked if is_tabulated else CyclicPlane(2, first_difference_set(2))
    premises, least = _on_the_table(run, tabulated, m)
    if is_tabulated and least.exact:
        failure, argued = least, ""
    elif premises:
        # Some owner has so many rivals at or below it. Under a constant ψ, each has just d.
        lower = some_interpolates(int(inversions.lower or 0), m)
        failure = Interval(lower, some_interpolates(checked.degree, m))
        argued = _ARGUMENT if is_tabulated else from_smaller(_ARGUMENT, f"at q = {tabulated.q}")
    else:
        return

    eighth = ceil_div(checked.degree, 8)
    bound = some_interpolates(eighth, m)
    run.asserts(
        f"under every ψ and λ some target fails with chance at least 1 − (1 − 2^−{m})^{eighth}",
        failure.at_least(bound),
        id="failure",
        argued=argued,
    )
    if order >= papers_q:
        run.asserts(
            "that chance is at least 1 − e^−128",
            failure.at_least(1 - exp(-128)[0]),
            id="almost-surely",
            argued=argued,
        )
    else:
        run.qualify("below the paper's q, so 1 − e^−128 is not claimed")
    run.report(min_failure=failure, paper_bound=bound)
