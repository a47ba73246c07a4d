"""Lemma A.1: among many markers, a least-observed one is light."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, pairwise, product
from math import ceil, comb

from verifier.claims import Param, claim, whole
from verifier.kernel.errors import BadInput, refuse_above
from verifier.kernel.exact import Interval
from verifier.kernel.reals import Enclosure, as_value, exp, log, outward
from verifier.kernel.run import Run
from verifier.paper import chances
from verifier.paper.steps import from_smaller, short

_HEAVY = short(lambda eta: 1 <= 125 * eta < 125, "at least 1/125 and below 1")
# The most lists of counts that are run. Certificates state which were: never lower it.
_IN_FULL = 200_000
_SMALL = 9, 9  # the N and m that are run in place of larger ones; no η allows a smaller N


def least_observed(counts: Sequence[int]) -> list[int]:
    """The markers that the rule may choose."""
    least = min(counts)
    return [i for i, count in enumerate(counts) if count == least]


def lists_of_counts(n: int, m: int) -> Iterator[list[int]]:
    """Every list of n counts whose sum is at most m: the gaps before n bars among m draws."""
    for bars in combinations(range(m + n), n):
        yield [bar - before - 1 for before, bar in pairwise((-1, *bars))]


def _chooses_a_rare_marker(n: int, m: int) -> bool:
    """Whether the rule always has a choice, and never one that came up more than m/N times."""
    for counts in lists_of_counts(n, m):
        chosen = least_observed(counts)
        if not chosen or any(n * counts[i] > m for i in chosen):
            return False
    return True


def _worst_on_grid(n: int, m: int, eta: Fraction, grid: int) -> Fraction:
    """The largest chance that a heavy marker is least observed."""
    heavies = range(1, ceil(1 / eta))
    # ways[h][s]: the samples with s draws on h heavy markers, one of which has the least count.
    ways = {h: [0] * (m + 1) for h in heavies}
    more = chances.words(n, m, 0)
    for least in range(m // n + 1):
        enough = more
        more = chances.words(n, m, least + 1)
        for h, s in product(heavies, range(m + 1)):
            ways[h][s] += (enough[h][s] - more[h][s]) * enough[n - h][m - s]
    places = [comb(m, s) for s in range(m + 1)]
    worst = Fraction()
    for h, step in product(heavies, range(1, grid + 1)):
        mass = eta + (Fraction(1, h) - eta) * step / grid
        unit = mass.denominator * (n - h)  # masses are whole multiples of 1/unit
        heavy = mass.numerator * (n - h)
        light = mass.denominator - h * mass.numerator
        total = 0  # by Horner's rule, the sum over s of the samples times heavy^s·light^(m − s)
        heavy_power = 1
        for count, placed in zip(ways[h], places, strict=True):
            total = total * light + count * placed * heavy_power
            heavy_power *= heavy
        worst = max(worst, Fraction(total, unit**m))
    return worst


def _chernoff(factor: Fraction, mean: Fraction, share: int) -> Enclosure:
    """`factor` times Chernoff's bound on a count of this mean staying at or below mean/share."""
    low, high = (mean * (1 + bound - share) / share for bound in log(share))
    return factor * exp(low)[0], factor * exp(high)[1]


@claim(
    "lemmaA-marker",
    Param("n", whole(1, 1_000), "N, the number of markers; ⌈8/η⌉ if left out"),
    Param("m", whole(1, 1_000), "the sample size", 64),
    Param("eta", _HEAVY, "η, the mass above which a marker is heavy", Fraction(1, 4)),
    Param("grid", whole(1, 100), "masses tried for each number of heavy markers", 16),
    paper=("A.1",),
    infinitary="That one constant serves every η, δ and m.",
    example="--n 10 --m 10 --eta 4/5",
)
def marker(run: Run, n: int | None, m: int, eta: Fraction, grid: int) -> None:
    """Among N ≥ 8/η markers, a least-observed one is seldom heavier than η.

    The rule is run on every list of the markers' counts, in every order. Where there are over
    200,000 such lists, it is run on those of 9 markers and 9 draws. It never chooses a marker that
    came up more than m/N times. Fewer than 1/η markers are heavy, and each is that rare no more
    often than one of mass η. That step to all distributions is argued.

    `worst_failure` bounds the greatest chance, over all distributions, that some least-observed
    marker is heavy. It is at most `pigeonhole_bound` = exp(−mη(7 − ln 8)/8)/η, which is the lemma
    with C = 8/(7 − ln 8). That is below `paper_bound`, the proof's (1 + 1/η)·exp(−cmη). The paper
    names no c. Ours is Chernoff's constant (1 − ln 2)/2.

    `failure` is the exact largest chance on a grid only. For each h < 1/η, the grid has h heavy
    markers of one mass, in equal steps above η up to 1/h. The other markers share the rest equally.
    """
    n = n or ceil(8 / eta)
    if n * eta < 8:
        raise BadInput(f"n must be from 8/eta = {ceil(8 / eta):,} to 1,000, not {n:,}")
    refuse_above(5 * 10**8, ceil(1 / eta) * grid * m * m, "steps", "lower m or grid")
    run.resolve(n=n)
    printed = _chernoff(1 + 1 / eta, m * eta, 2)
    repaired = _chernoff(1 / eta, m * eta, 8)
    run.report(worst_failure=Interval(), failure=Interval())
    run.report(paper_bound=as_value(*printed), pigeonhole_bound=as_value(*repaired))
    in_full = comb(n + m, n) <= _IN_FULL
    markers, draws = (n, m) if in_full else _SMALL
    is_rare = run.asserts(
        f"on every list of counts of {markers} markers in {draws} draws, in every order, a chosen "
        "marker's count is at most m/N",
        run.compute("counts", _chooses_a_rare_marker, markers, draws),
        id="pigeonhole",
    )
    bound = chances.heavy_marker(eta, m, m // n)
    argued = "the pigeonhole argument"
    is_bounded = run.asserts(
        "for every distribution, a heavy marker is least observed with chance at most "
        "exp(−mη(7 − ln 8)/8)/η, and at most the proof's (1 + 1/η)·exp(−cmη) with our c",
        (is_rare and bound <= min(repaired[0], printed[0])) or None,
        id="all-distributions",
        argued=argued if in_full else from_smaller(argued, f"at n = {markers}, m = {draws}"),
    )
    worst = run.compute("grid", _worst_on_grid, n, m, eta, grid)
    words = "an exact count of the samples agrees on the grid"
    run.report(failure=worst)
    if run.asserts(words, worst <= bound, id="grid") and is_bounded:
        run.report(worst_failure=Interval(*outward(worst, min(bound, Fraction(1)))))
    run.note("`failure` is of the grid only. `worst_failure` is of all distributions.")
    if repaired[0] >= 1:
        run.qualify("mη is too small for the lemma to say anything")
    elif printed[0] >= 1:
        run.qualify("with our c, the proof's estimate is above 1 here, and says nothing")
