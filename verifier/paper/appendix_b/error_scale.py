"""Section B.1: every sublinear number of training errors can be forced on a proper learner."""

from fractions import Fraction
from math import ceil, isqrt

from verifier.kernel.claim import Param, claim, fraction, whole
from verifier.kernel.errors import BadInput
from verifier.kernel.exact import Interval, Number, ceil_div
from verifier.kernel.reals import below, between, exp, log
from verifier.kernel.run import Run
from verifier.paper import chances
from verifier.paper.section3.poisoned import SMALL_BLOCK, hard_targets, settled, tabulated
from verifier.paper.steps import Steps


def _hard_pairs(n: int, k: int) -> Steps:
    (table, _, block), steps = tabulated(n, k), Steps()
    hard_targets(table, block, k, steps)
    return steps


@claim(
    "thm3-error-scale",
    Param("a", fraction(lambda a: 0 <= a <= 5_000, "from 0 to 5,000"), "the scale a_m at m", 64),
    Param("m", whole(2, 10**9), "the sample size", 2_000),
    *SMALL_BLOCK,
    paper=("3.9", "B.1", "(11)"),
    infinitary="The limits in (11), Lemma B.1's learnability and closedness, and the PAC "
    "guarantee that makes a learner choose a fallback.",
    example="--a 1000 --m 1000000",
)
def error_scale(run: Run, a: Number, m: int, markers: int, hidden: int) -> None:
    """Markers can be tuned so that every fallback makes Ω(a) training errors.

    With r = max(⌈a⌉, ⌈log log(m + e^e)⌉), N = max(1, ⌊min(e^(r/32), √(m/r))⌋) and K = m³:
    Nr/m ≤ √(r/m) and N·e^(−r/8) ≤ e^(−3r/32), the inequalities behind (11). `marker_tail`, the
    chance that some marker comes up fewer than r/2 times, is at most N·e^(−r/8). `hidden_tail`
    is the most that any procedure can make the chance of |T∖B| < K/5. On a tabulated block, a
    fallback errs at its marker alone and a Cantor hypothesis off a half. `paper_chain_suffices`
    says whether m is already large enough for the proof to end with a chance of ½.
    """
    e_to_e = exp(exp(1)[0])[0], exp(exp(1)[1])[1]
    r = max(ceil(a), settled([ceil(log(log(m + e_to_e[i])[i])[i]) for i in (0, 1)]))
    if r > m:
        raise BadInput(f"a must be from 0 to m = {m:,}, so that a marker's mass is at most 1")
    n = settled([max(1, min(int(e), isqrt(m // r))) for e in exp(Fraction(r, 32))])
    mass, (low, high) = Fraction(n * r, m), exp(Fraction(-r, 8))
    chernoff = n * low, n * high
    run.report(marker_tail=Interval(), paper_bound=between(*chernoff), hidden_tail=Interval())
    run.report(r=r, n=n, k=m**3, marker_mass=mass)
    run.asserts("the markers' mass Nr/m is at most √(r/m)", mass * mass <= Fraction(r, m))
    run.asserts("N·e^(−r/8) ≤ e^(−3r/32)", below(chernoff, exp(Fraction(-3 * r, 32))))
    run.compute("pairs", _hard_pairs, markers, hidden).record(run)
    tail = run.compute("markers", chances.scarce, n, Fraction(r, m), m, ceil_div(r, 2))
    run.asserts(
        "some marker comes up fewer than r/2 times with chance at most N·e^(−r/8)",
        below(tail, chernoff),
    )
    run.report(marker_tail=between(*tail))
    missed = run.compute("hidden", chances.hidden_halfset, m**3, n, m)
    covered = 1 - missed[1], 1 - missed[0]
    # The proof needs a loss of 1/7, a fallback with chance 3/4, and ½ left once markers are scarce.
    room = (1 - mass) / 5 >= Fraction(1, 7) and covered[1] <= Fraction(1, 5)
    run.report(hidden_tail=between(*covered), paper_chain_suffices=room and 4 * tail[1] <= 1)
