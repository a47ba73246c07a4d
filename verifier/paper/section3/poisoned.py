"""Theorem 3.6 and Corollary 3.7: no interpolating proper learner learns the poisoned class."""

from fractions import Fraction

from verifier.claims import Param, claim, whole
from verifier.kernel.exact import Interval
from verifier.kernel.reals import as_value, below, exp, log, settled, times
from verifier.kernel.run import Run
from verifier.paper import chances
from verifier.paper.section3 import blocks, marker_learner
from verifier.paper.steps import from_smaller

_LOSS = Fraction(3, 20)
_HALF = Fraction(1, 2)
FAILS_FROM = 1_457  # the first m with ten markers


def _on_the_table(run: Run, n: int, k: int, m: int) -> bool:
    mass, cap = Fraction(1, 4 * n), 0
    steps, interpolating, proper = run.compute(
        "interpolation", blocks.tabulated_gap, n, k, mass, m, cap, _LOSS
    )
    has_its_form = steps.record(run)
    run.report(tabulated_failure=interpolating, tabulated_proper_failure=proper)
    counted, _ = chances.interpolation_fails(n, k, m)
    holds = run.asserts(
        f"on the tabulated block with {m} draws, every interpolating proper learner, randomised or "
        "not, fails at least as often as every marker is seen and |T∖B| ≥ k/5",
        interpolating >= counted and (has_its_form or None),
        id="tabulated",
    )
    if n > 1:  # a single marker has mass 1/4, so that its fallback fails too
        words = "on those hard distributions, a proper learner that may err never fails"
        run.asserts(words, proper == 0, id="gap")
    return holds


@claim(
    "thm3-poisoned",
    Param("m", whole(90, 10**9), "the sample size; below 90 there is no marker", FAILS_FROM),
    *blocks.block_params(2, 8),
    blocks.draws_param(11),
    paper=("3.5", "3.6", "3.7"),
    infinitary="That `failure` stays above 1/2 for every larger m, and that the class is closed.",
    example="--m 10000",
)
def poisoned(run: Run, m: int, markers: int, hidden: int, draws: int) -> None:
    """Once every marker is seen, an interpolating proper learner has to guess the hidden set.

    A block has n markers P and 2k + n core points. The hidden set T is a uniformly random set of k
    core points. The target is * on P ∪ T, and the distribution gives 1/4 to P and 3/4 to T. To fail
    is to have a loss of 3/20 or more. All chances are means over T, so randomising cannot lower
    them. Hard SRM interpolates, so it is covered too.

    One block is tabulated, by default the paper's X_2. `tabulated_failure` is the least chance of
    failure there on `draws` examples, over all interpolating proper learners.
    `tabulated_proper_failure` is the least over all proper learners.

    For m examples the paper takes `n` = ⌊m/(20 log m)⌋ and `k` = n³. That block is too large to
    tabulate, so its bounds are argued. `marker_missed` is the chance that some marker is not seen.
    `failure` is the chance that all are seen, and that the output's * points B have |T∖B| ≥ k/5.
    It is the same for every interpolating proper learner, and exact for n up to 15. From m = 1,457
    on it must be at least 1/2, while the marker learner fails with chance `learner_failure` ≤ 1/20
    for every target in the block and every distribution. At a smaller m where `failure` is below
    1/2, the result says so.
    """
    n = settled([m // (20 * bound) for bound in log(m)])
    k = n**3
    run.report(failure=Interval(), learner_failure=Interval(), marker_missed=Interval(), n=n, k=k)
    run.report(tabulated_failure=Interval(), tabulated_proper_failure=Interval())
    table_agrees = _on_the_table(run, markers, hidden, draws)

    missed = run.compute("markers", chances.scarce, n, Fraction(1, 4 * n), m, 1)
    run.asserts(
        f"with n = {n:,}, some marker is missed with chance at most n·exp(−m/(4n))",
        below(missed, times(n, exp(Fraction(-m, 4 * n)))),
        id="markers-seen",
    )
    run.report(marker_missed=as_value(*missed))
    failure = Interval(*run.compute("failure", chances.interpolation_fails, n, k, m))
    run.report(failure=failure)
    if m < FAILS_FROM and not failure.at_least(_HALF):
        run.qualify(f"m is too small for the lower bound, which starts at {FAILS_FROM:,}")
        run.report(learner_failure=None)
        return

    run.asserts(
        f"on X_{n} with {m:,} draws, every interpolating proper learner, randomised or not, has a "
        "loss of 3/20 or more with chance at least 1/2 for some T",
        failure.at_least(_HALF) if table_agrees else None,
        id="lower-bound",
        argued=from_smaller("the hidden-set argument", blocks.in_words(markers, hidden)),
    )
    learner_ran = run.compute("learner", marker_learner.run_learner, 2, 1).record(run)
    bound = marker_learner.large_block_failure(n, m, _LOSS)
    is_large = n > marker_learner.cutoff(m)
    if run.asserts(
        "there, the marker learner has such a loss with chance at most 1/20 for every distribution",
        (learner_ran and is_large and bound <= Fraction(1, 20)) or None,
        id="upper-bound",
        argued=from_smaller(marker_learner.ARGUMENT, blocks.in_words(2, 1)),
    ):
        run.report(learner_failure=Interval(0, bound))
