"""Section B.1: every sublinear number of training errors can be forced on a proper learner."""

from fractions import Fraction
from math import ceil, isqrt

from verifier.claims import Param, claim, fraction, whole
from verifier.kernel.errors import BadInput
from verifier.kernel.exact import Interval, Number, ceil_div
from verifier.kernel.reals import as_value, below, exp, log, outward, settled, times
from verifier.kernel.run import Run
from verifier.paper import chances
from verifier.paper.section3 import blocks, marker_learner
from verifier.paper.steps import from_smaller, proportion

_LOSS = Fraction(1, 7)
_PAC_LOSS = Fraction(1, 20)  # the proof's ε_0
_PAC_FAILURE = Fraction(1, 20)  # the proof's δ_0
_SELDOM_FROM = 10**20  # the sample size from which the learner for a_j = √j must seldom fail


def scale(a: Number, m: int) -> int:
    """r_m = max(⌈a_m⌉, ⌈log log(m + e^e)⌉)."""
    candidates = []
    for side in (0, 1):  # every function here rises, so each keeps a lower or an upper bound
        e_to_e = exp(exp(1)[side])[side]
        candidates.append(ceil(log(log(m + e_to_e)[side])[side]))
    return max(ceil(a), settled(candidates))


def marker_count(r: int, ratio: int) -> int:
    """N_m = max(1, ⌊min(e^(r/32), √(m/r))⌋), from ⌊m/r⌋."""
    return settled([max(1, min(int(bound), isqrt(ratio))) for bound in exp(Fraction(r, 32))])


def _may_have(markers: int, r: int, m: int) -> bool:
    """Whether this number of markers is at most both e^(r/32) and √(m/r)."""
    return markers**2 * r <= m and bool(settled([32 * bound <= r for bound in log(markers)]))


def _on_the_table(run: Run, n: int, k: int, m: int, cap: int | None) -> bool:
    mass = Fraction(1, 8 * n)  # so a fallback has a loss below 1/7, and missing k/5 of T has more
    r = mass * m  # as in the paper, a marker has the mass r/m
    if cap is None:
        cap = ceil(r / 2) - 1
        run.resolve(cap=cap)
    steps, capped, proper = run.compute("pairs", blocks.tabulated_gap, n, k, mass, m, cap, _LOSS)
    has_its_form = steps.record(run)
    _, scarce = chances.scarce(n, mass, m, cap + 1)
    hidden, _ = chances.hidden_halfset(k, n, m)
    bound = (1 - scarce) * hidden
    run.report(tabulated_failure=capped, tabulated_bound=bound, tabulated_proper_failure=proper)
    holds = run.asserts(
        f"on the block ({n}, {k}) with {m} draws and r = {r}, every proper learner, randomised or "
        f"not, whose mistakes are at most {cap} fails with chance at least `tabulated_bound`",
        capped >= bound and (has_its_form or None),
        id="tabulated",
    )
    words = "on those hard distributions, a proper learner with no cap never fails"
    run.asserts(words, proper == 0, id="gap")
    if bound == 0:
        run.qualify("on the tabulated block our bound is 0")
    return holds


@claim(
    "thm3-error-scale",
    Param("a", fraction(lambda a: 0 <= a <= 5_000, "from 0 to 5,000"), "the scale a_m at m", 64),
    Param("m", whole(2, 10**9), "the sample size", 2_000),
    *blocks.block_params(1, 8),
    blocks.draws_param(24),
    Param("cap", whole(0, 16), "the mistakes allowed on that block; by default under r/2"),
    paper=("3.9", "B.1", "(11)"),
    infinitary="The limits in (11), and that every large m behaves as this one does.",
    example="--a 1000 --m 1000000",
)
def error_scale(
    run: Run, a: Number, m: int, markers: int, hidden: int, draws: int, cap: int | None
) -> None:
    """A proper learner that succeeds makes a/2 training mistakes, with chance at least 1/2.

    This is the lower bound of Section B.1. It checks nothing of Lemma B.1: see `lemmaB-learnable`.

    A block has N markers P and 2K + N core points. The hidden set T is a uniformly random set of K
    core points, and the target is * on P ∪ T. To fail is to have a loss of 1/7 or more. All chances
    are means over T, so randomising cannot lower them.

    One block is tabulated, by default the paper's X_2, and its markers share a mass of 1/8. As in
    the paper, each is expected r times among the `draws` examples, and `cap` is by default the
    largest number below r/2. `tabulated_failure` is the least chance of failure there, over all
    proper learners that make at most `cap` mistakes. `tabulated_bound` is our bound on it, by the
    proof's steps: the chance that every marker comes up more than `cap` times, times that of A.2.
    `tabulated_proper_failure` is the least with no cap.

    For m examples the paper takes `r` = max(⌈a⌉, ⌈log log(m + e^e)⌉), `k` = m³ hidden points, and
    `n` = max(1, ⌊min(e^(r/32), √(m/r))⌋) markers of mass r/m, which share `marker_mass`. That block
    is too large to tabulate, so its bound is argued. `marker_tail` is the chance that some marker
    comes up fewer than r/2 times, and `paper_bound` is N·e^(−r/8). `hidden_tail` is the greatest
    chance that any procedure leaves out less than a fifth of T.

    Take a proper learner whose loss is above 1/20 with chance at most 1/20. For some T it makes
    r/2 mistakes or more with chance `mistakes_chance`, which must be at least 1/2. That needs m and
    a to be large enough. `paper_chain_suffices` says whether they are, and so does the headline.
    The headline also says if r/m is above 1/20, where no fallback is good enough for the premise.
    """
    r = scale(a, m)
    if r > m:
        raise BadInput(f"a must be from 0 to m = {m:,}, so that a marker's mass is at most 1")
    n = marker_count(r, m // r)
    mass = Fraction(n * r, m)
    chernoff = times(n, exp(Fraction(-r, 8)))
    run.report(mistakes_chance=Interval(0, 1), marker_tail=Interval())
    run.report(paper_bound=as_value(*chernoff), hidden_tail=Interval())
    run.report(r=r, n=n, k=m**3, marker_mass=mass)
    run.report(tabulated_failure=Interval(), tabulated_bound=Interval())
    run.report(tabulated_proper_failure=Interval())
    table_agrees = _on_the_table(run, markers, hidden, draws, cap)

    run.asserts(
        f"for r = {r:,} and m = {m:,}, the most markers within e^(r/32) and √(m/r) are N = {n:,}",
        _may_have(n, r, m) and not _may_have(n + 1, r, m),
        id="markers",
    )
    run.asserts("the markers' mass Nr/m is at most √(r/m)", mass**2 <= Fraction(r, m), id="mass")
    decays = below(chernoff, exp(Fraction(-3 * r, 32)))
    run.asserts("N·e^(−r/8) ≤ e^(−3r/32)", decays, id="decay")
    scarce = run.compute("markers", chances.scarce, n, Fraction(r, m), m, ceil_div(r, 2))
    run.asserts(
        "some marker comes up fewer than r/2 times with chance at most N·e^(−r/8)",
        below(scarce, chernoff),
        id="markers-seen",
    )
    run.report(marker_tail=as_value(*scarce))
    missed_low, missed_high = run.compute("hidden", chances.hidden_halfset, m**3, n, m)
    run.report(hidden_tail=as_value(1 - missed_high, 1 - missed_low))
    # The proof needs a loss of 1/7, a fallback with chance 3/4, and 1/2 left if markers are scarce.
    suffices = (1 - mass) / 5 >= _LOSS and 5 * missed_low >= 4 and 4 * scarce[1] <= 1
    run.report(paper_chain_suffices=suffices)
    if not suffices:
        run.qualify("the proof does not yet give its lower bound at this a and m")
        return

    if Fraction(r, m) > _PAC_LOSS:
        run.qualify("but every fallback has a loss above 1/20, so the lower bound may be vacuous")
    chance = (1 - scarce[1]) * missed_low - _PAC_FAILURE
    if run.asserts(
        f"on X_{m}, every proper learner, randomised or not, with P[loss > 1/20] ≤ 1/20 makes "
        f"{ceil_div(r, 2):,} training mistakes or more with chance at least 1/2 for some T",
        (table_agrees and 2 * chance >= 1) or None,
        id="lower-bound",
        argued=from_smaller("the capped-mistakes argument", blocks.in_words(markers, hidden)),
    ):
        run.report(mistakes_chance=Interval(outward(chance, chance)[0], 1))


@claim(
    "lemmaB-learnable",
    Param("m", whole(1, 10**40), "the sample size", _SELDOM_FROM),
    proportion("epsilon", "the loss that counts as a failure", Fraction(1, 4)),
    *blocks.block_params(2, 1, most_hidden=3),
    paper=("B.1",),
    infinitary="Scales other than a_j = √j, that `failure` tends to 0 for every ε, and that the "
    "class is closed.",
    example="--epsilon 1/2",
)
def learnable(run: Run, m: int, epsilon: Number, markers: int, hidden: int) -> None:
    """The class that forces √m training mistakes is properly learnable.

    Its blocks have the form of the poisoned class's, and its learner is the same. The learner is
    run as in `thm3-marker-learner`: in full on the block (markers, hidden), and on this class's own
    first two blocks up to the order of the core points.

    The scale is a_j = √j. On m examples, the blocks up to `cutoff` = ⌊m^(1/5)⌋ are small, and every
    later one has at least `least_markers` markers. `failure` bounds the chance of a loss of ε or
    more on the whole infinite class, for every target and distribution. That bound is argued.
    For ε ≥ 1/4 and m ≥ 10²⁰ it must be at most 1/20.
    """
    cutoff = marker_learner.cutoff(m)
    root = isqrt(cutoff)
    least = marker_count(root, root - 1)  # past the cutoff, r_j ≥ √j and j/r_j ≥ √j − 1
    run.report(failure=Interval(0, 1), cutoff=cutoff, least_markers=least)
    r = scale(2, 2)  # r_2, as ⌈√2⌉ is 2
    ran = marker_learner.assert_steps(run, markers, hidden, (marker_count(r, 2 // r), 2**3))
    marker_learner.assert_learns(
        run, "the class for a_j = √j", least, m, epsilon, ran, _SELDOM_FROM
    )
