"""The proper learner of Theorem 3.6 and Lemma B.1, which falls back on a least-observed marker."""

from fractions import Fraction
from itertools import combinations_with_replacement

import numpy as np

from verifier.classes.constructions import DOLLAR, OWN
from verifier.kernel.claim import Param, claim, whole
from verifier.kernel.exact import Interval, Number
from verifier.kernel.reals import exp_minus, outward
from verifier.kernel.run import Run
from verifier.paper import chances
from verifier.paper.appendix_a.markers import least_observed
from verifier.paper.section3.blocks import Block, block_params, tabulated
from verifier.paper.steps import Steps, proportion

Sample = list[tuple[int, int]]  # (point, label)

ARGUMENT = "the marker-learner argument"
_HEAVY_SHARE = Fraction(14, 15)  # of ε goes to the marker, and the rest to the private region


def marker_learner(rows: list[list[int]], small: Block, large: Block, sample: Sample) -> list[int]:
    """Every output that the paper allows, with its cutoff between the two blocks.

    The last row is h_$. Hypotheses are numbered as their private or poison labels are.
    """
    background = len(rows) - 1
    active = [x for x, y in sample if y != DOLLAR]
    if not active:
        return [background]
    if revealed := [y - OWN for _, y in sample if y >= OWN]:
        return revealed
    if active[0] in small.points:
        candidates = [*small.hypotheses, background]
        return [h for h in candidates if all(rows[h][x] == y for x, y in sample)]
    counts = [active.count(p) for p in large.markers]
    return [large.fallbacks[i] for i in least_observed(counts)]


def run_learner(n: int, k: int) -> Steps:
    """Try every target, every sample of n + 1 points, and every output allowed."""
    table, small, large = tabulated(n, k)
    rows = table.cells.tolist()
    steps = Steps()
    for t, (name, target) in enumerate(zip(table.hypotheses, rows, strict=True)):
        private = {x for x, y in enumerate(target) if y >= OWN}
        active = {x for x, y in enumerate(target) if y != DOLLAR}
        errors = [set(np.flatnonzero(row).tolist()) for row in table.cells != table.cells[t]]
        for points in combinations_with_replacement(range(len(target)), n + 1):
            outputs = marker_learner(rows, small, large, [(x, target[x]) for x in points])
            if not private.isdisjoint(points):
                id, words = "reveal", "a private or poison label reveals the target"
                truth = all(h == t for h in outputs)
            elif active.isdisjoint(points):
                id, words = "outside", "on $ alone, the output errs only in the target's block"
                truth = all(errors[h] <= active for h in outputs)
            elif t in small.hypotheses:
                id, words = "small", "on a small block, the output is consistent and of that block"
                truth = all(h in small.hypotheses and errors[h].isdisjoint(points) for h in outputs)
            else:
                id = "large"
                words = (
                    "on a large block, it errs only on private points and a least-observed marker"
                )
                least = min(map(points.count, large.markers))
                allowed = [private | {p} for p in large.markers if points.count(p) == least]
                truth = all(any(errors[h] <= some for some in allowed) for h in outputs)
            steps.check(words, outputs and truth, name, points, id=id)
    return steps


def large_block_failure(markers: int, m: int, epsilon: Number) -> Fraction:
    """A bound on P[loss ≥ ε], for a target in a large block with at least so many markers."""
    eta = _HEAVY_SHARE * epsilon
    block_missed = exp_minus(m * epsilon)
    private_region_missed = exp_minus(m * (epsilon - eta))
    total = block_missed + private_region_missed + chances.heavy_marker(eta, m, m // markers)
    return outward(total, total)[1]


def cutoff(m: int) -> int:
    """K_m = ⌊m^(1/5)⌋."""
    root = 0
    for bit in reversed(range(m.bit_length())):
        if (root + (1 << bit)) ** 5 <= m:
            root += 1 << bit
    return root


def assert_learns(run: Run, class_: str, markers: int, m: int, epsilon: Number, ran: bool) -> None:
    """The bound on a whole class whose blocks past the cutoff have at least so many markers."""
    last = cutoff(m)
    # Block j has at most 2j³ + 2j points, and with h_$ at most 2 to that power hypotheses.
    log_of_small_class = 2 * last**3 + 3 * last
    small = exp_minus(m * epsilon - log_of_small_class)
    large = large_block_failure(markers, m, epsilon)
    bound = min(max(small, large), Fraction(1))
    run.asserts(
        f"on all of {class_}, for every target and distribution, P[loss ≥ {epsilon}] is at most "
        "the upper end of `failure`",
        ran or None,
        id="all-distributions",
        argued=ARGUMENT,
    )
    if ran:
        run.report(failure=Interval(0, bound))
    if bound == 1:
        run.qualify("m is too small for the bound to say anything")


@claim(
    "thm3-marker-learner",
    Param("m", whole(1, 10**40), "the sample size", 10**6),
    proportion("epsilon", "the loss that counts as a failure", Fraction(1, 4)),
    *block_params(2, 2, most_hidden=3),
    paper=("3.6",),
    infinitary="That `failure` tends to 0 for every ε.",
    example="--m 100000 --epsilon 1/2",
)
def learnable(run: Run, m: int, epsilon: Number, markers: int, hidden: int) -> None:
    """The poisoned class has a proper learner, which falls back on a least-observed marker.

    The tabulated class is h_$, the small block X_1, and one large block. The learner is run on it
    for every target, every sample of markers + 1 points, and every way to break its ties. A private
    label reveals the target. On a small block it is consistent. On a large block it errs only on
    the target's private points and on one least-observed marker.

    On m examples, the blocks up to X_n with n = `cutoff` = ⌊m^(1/5)⌋ are small. `failure` bounds
    the chance of a loss of ε or more on the whole infinite class, for every target and
    distribution. That bound is argued from the steps above and Lemma A.1.
    """
    run.report(failure=Interval(0, 1), cutoff=cutoff(m))
    ran = run.compute("learner", run_learner, markers, hidden).record(run)
    assert_learns(run, "the poisoned class", cutoff(m) + 1, m, epsilon, ran)
