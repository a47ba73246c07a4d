"""The proper learner of Theorem 3.6 and Lemma B.1, which falls back on a least-observed marker."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import combinations, product
from math import comb

import numpy as np

from verifier.claims import Param, claim, whole
from verifier.classes.table import Table
from verifier.kernel.errors import refuse_above
from verifier.kernel.exact import Interval, Number
from verifier.kernel.fields import Ints
from verifier.kernel.reals import exp_minus, outward
from verifier.kernel.run import Run
from verifier.paper import chances
from verifier.paper.appendix_a.markers import least_observed
from verifier.paper.constructions import DOLLAR, OWN, STAR
from verifier.paper.section3.blocks import Block, block_params, tabulated
from verifier.paper.steps import Steps, from_smaller, proportion

Sample = list[tuple[int, int]]  # (point, label)

ARGUMENT = "the marker-learner argument"
_SELDOM = Fraction(1, 20)
_SELDOM_EPSILON = Fraction(1, 4)  # from this ε on, a large sample must fail that seldom
_SELDOM_FROM = 10**6  # the sample size that is large for the poisoned class
_HEAVY_SHARE = Fraction(14, 15)  # of ε goes to the marker, and the rest to the private region


def marker_learner(rows: Ints, small: Block, large: Block, sample: Sample) -> list[int]:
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
        return [h for h in candidates if all(rows[h, x] == y for x, y in sample)]
    counts = [active.count(p) for p in large.markers]
    return [large.fallbacks[i] for i in least_observed(counts)]


def every_subset(points: Sequence[int]) -> list[tuple[int, ...]]:
    return [some for size in range(len(points) + 1) for some in combinations(points, size)]


def samples(block: Block, cores: Iterable[Sequence[int]], other: Block) -> Iterator[list[int]]:
    """Each of these sets of core points, with each of the n markers 0 to n times.

    That gives the counts every order. Each sample also comes with the other block's points.
    """
    n = len(block.markers)
    for core, counts in product(cores, product(range(n + 1), repeat=n)):
        marked = [p for p, count in zip(block.markers, counts, strict=True) for _ in range(count)]
        if core or marked:
            yield [*core, *marked]
        yield [*other.points, *core, *marked]


def _samples_in_words(n: int) -> str:
    return f"every target and set of points of its block, with marker counts up to {n}"


class _Trial:
    """The steps of the proof on one table. `scope` begins each statement, and `prefix` its id."""

    def __init__(self, table: Table, small: Block, large: Block, scope: str, prefix: str) -> None:
        self.table, self.small, self.large = table, small, large
        self.scope, self.prefix = scope, prefix
        self.steps = Steps()

    def run(self, t: int, tried: Iterable[list[int]]) -> None:
        """Try one target on these samples, with every output allowed."""
        cells, small, large = self.table.cells, self.small, self.large
        target = cells[t].tolist()
        private = {x for x, y in enumerate(target) if y >= OWN}
        active = {x for x, y in enumerate(target) if y != DOLLAR}

        @cache
        def errors(h: int) -> set[int]:
            return set(np.flatnonzero(cells[h] != cells[t]).tolist())

        for points in tried:
            outputs = marker_learner(cells, small, large, [(x, target[x]) for x in points])
            if not private.isdisjoint(points):
                id, words = "reveal", "a private or poison label reveals the target"
                truth = all(h == t for h in outputs)
            elif active.isdisjoint(points):
                id, words = "outside", "on $ alone the output errs only in the target's block"
                truth = all(errors(h) <= active for h in outputs)
            elif t in small.hypotheses:
                id, words = "small", "in the small block the output is consistent and of that block"
                truth = all(h in small.hypotheses and errors(h).isdisjoint(points) for h in outputs)
            else:
                id, words = "large", "it errs only on private points and a least-observed marker"
                least = min(map(points.count, large.markers))
                allowed = [private | {p} for p in large.markers if points.count(p) == least]
                truth = all(any(errors(h) <= some for some in allowed) for h in outputs)
            case = self.table.hypotheses[t], points
            self.steps.check(
                f"{self.scope}, {words}", outputs and truth, *case, id=self.prefix + id
            )


def run_learner(n: int, k: int) -> Steps:
    """Try every target, on every set of points of its block and every order of the counts."""
    table, small, large = tabulated(n, k)
    scope = f"on X_1 and the block ({n}, {k}), for {_samples_in_words(n)}"
    trial = _Trial(table, small, large, scope, "")
    for t in range(len(table.cells)):
        own, other = (small, large) if t in small.hypotheses else (large, small)
        trial.run(t, samples(own, every_subset(own.core), other))
    return trial.steps


def run_on_second_block(n: int, k: int) -> Steps:
    """The same on the paper's X_2, with one target and one sample for each orbit of its core."""
    table, small, large = tabulated(n, k)
    scope = f"on X_2 = ({n}, {k}), for {_samples_in_words(n)}, up to the order of the core"
    trial = _Trial(table, small, large, scope, "second-")
    own = table.cells[large.hypotheses.start : large.hypotheses.stop]
    is_star = own[:, large.points] == STAR
    trial.steps.check(
        f"on X_2, each of the {len(own):,} hypotheses gives only * and a label that names it",
        (is_star | (own[:, large.points] == OWN + np.c_[large.hypotheses])).all(),
        "X_2",
        id="second-labels",
    )
    orbit = is_star.sum(axis=1) + (is_star[:, -n:] @ ((len(large.points) + 1) << np.arange(n)))
    for row in np.unique(orbit, return_index=True)[1].tolist():
        stars = [x for x in large.core if own[row, x] == STAR]
        others = [x for x in large.core if own[row, x] != STAR]
        sizes = product(range(len(stars) + 1), range(len(others) + 1))
        cores = [stars[:some] + others[:more] for some, more in sizes]
        trial.run(large.hypotheses[row], samples(large, cores, small))
    return trial.steps


def assert_steps(run: Run, n: int, k: int, second_block: tuple[int, int]) -> bool:
    """Run the learner in full on the block (n, k), and then on X_2. Says if every step holds."""
    cases = comb(2 * (k + n), k + n) * (n + 1) ** n << (2 * k + n + 1)
    refuse_above(2_000_000, cases, "samples", "lower markers or hidden")
    in_full = run.compute("learner", run_learner, n, k).record(run)
    return run.compute("second block", run_on_second_block, *second_block).record(run) and in_full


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


def assert_learns(
    run: Run, class_: str, markers: int, m: int, epsilon: Number, ran: bool, seldom_from: int
) -> None:
    """The bound on a whole class whose blocks past the cutoff have at least so many markers.

    Any bound is a true one, even 1. So from the sample size `seldom_from` on, it must be small.
    """
    last = cutoff(m)
    # Block j has at most 2j³ + 2j points, and with h_$ at most 2 to that power hypotheses.
    log_of_small_class = 2 * last**3 + 3 * last
    run.asserts(
        f"for the cutoff K = {last:,}, the bound 2K³ + 3K on the logarithm of the small class is "
        "at most 5·m^(3/5)",
        log_of_small_class**5 <= 5**5 * m**3,
        id="cutoff",
    )
    small = exp_minus(m * epsilon - log_of_small_class)
    large = large_block_failure(markers, m, epsilon)
    bound = min(max(small, large), Fraction(1))
    run.asserts(
        f"on all of {class_}, for every target and distribution, P[loss ≥ {epsilon}] is at most "
        "the upper end of `failure`",
        ran or None,
        id="all-distributions",
        argued=from_smaller(ARGUMENT, "on X_1, X_2 and one more small block"),
    )
    if m >= seldom_from and epsilon >= _SELDOM_EPSILON:
        words = f"with {m:,} examples, that upper end is at most {_SELDOM}"
        run.asserts(words, bound <= _SELDOM, id="seldom")
    if ran:
        run.report(failure=Interval(0, bound))
    if bound == 1:
        run.qualify("m is too small for the bound to say anything")


@claim(
    "thm3-marker-learner",
    Param("m", whole(1, 10**40), "the sample size", _SELDOM_FROM),
    proportion("epsilon", "the loss that counts as a failure", Fraction(1, 4)),
    *block_params(2, 1, most_hidden=3),
    paper=("3.6",),
    infinitary="That `failure` tends to 0 for every ε.",
    example="--m 100000 --epsilon 1/2",
)
def learnable(run: Run, m: int, epsilon: Number, markers: int, hidden: int) -> None:
    """The poisoned class has a proper learner, which falls back on a least-observed marker.

    The block (n, k) has n markers and 2k + n core points. The tabulated class is h_$, the small
    block X_1, and the large block (markers, hidden). The learner is run on it for every target,
    every set of points of the target's block, and every way to break its ties. Each marker comes up
    from 0 to n times, which gives the counts every order. Each sample is run with and without the
    other block's points. The same is done on the paper's X_2, up to the order of its core points.

    A private label reveals the target. On a small block the learner is consistent. On a large block
    it errs only on the target's private points and on one least-observed marker.

    On m examples, the blocks up to X_n with n = `cutoff` = ⌊m^(1/5)⌋ are small. `failure` bounds
    the chance of a loss of ε or more on the whole infinite class, for every target and
    distribution. That bound is argued from the steps above and Lemma A.1. For ε ≥ 1/4 and
    m ≥ 10⁶ it must be at most 1/20.
    """
    run.report(failure=Interval(0, 1), cutoff=cutoff(m))
    ran = assert_steps(run, markers, hidden, second_block=(2, 2**3))
    assert_learns(run, "the poisoned class", cutoff(m) + 1, m, epsilon, ran, _SELDOM_FROM)
