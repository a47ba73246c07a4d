"""Lemmas A.1 and A.2: a least-observed marker is light, and a hidden half stays hidden."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import combinations, product
from math import ceil, comb

import numpy as np

from verifier.kernel.claim import Param, claim, whole
from verifier.kernel.errors import BadInput
from verifier.kernel.exact import Interval
from verifier.kernel.reals import Bounds, below, between, exp, log
from verifier.kernel.run import Run
from verifier.paper import chances
from verifier.paper.steps import Steps, limit, short

_HEAVY = short(lambda eta: 1 <= 125 * eta < 125, "at least 1/125 and below 1")


def _heavy_is_least(n: int, m: int, eta: Fraction, grid: int) -> tuple[Fraction, int]:
    """The largest chance that a heavy marker is least observed, and the number of distributions."""
    heavies = range(1, ceil(1 / eta))
    # ways[h][s]: the samples with s draws on h heavy markers, one of which has the least count.
    ways = {h: [0] * (m + 1) for h in heavies}
    more = chances.words(n, m, 0)
    for least in range(m // n + 1):
        enough, more = more, chances.words(n, m, least + 1)
        for h, s in product(heavies, range(m + 1)):
            ways[h][s] += (enough[h][s] - more[h][s]) * enough[n - h][m - s]
    worst, places = Fraction(), [comb(m, s) for s in range(m + 1)]
    for h, step in product(heavies, range(1, grid + 1)):
        heavy = eta + (Fraction(1, h) - eta) * step / grid
        unit = heavy.denominator * (n - h)
        large, small = heavy.numerator * (n - h), heavy.denominator - h * heavy.numerator
        total, weight = 0, 1
        for count, placed in zip(ways[h], places, strict=True):
            total, weight = total * small + count * placed * weight, weight * large
        worst = max(worst, Fraction(total, unit**m))
    return worst, len(heavies) * grid


def _decay(factor: Fraction, mean: Fraction, share: int) -> Bounds:
    """`factor` times Chernoff's bound on a count of this mean staying at or below mean/share."""
    low, high = (factor * exp(-mean * (share - 1 - log(share)[i]) / share)[i] for i in (0, 1))
    return low, high


@claim(
    "lemmaA-marker",
    Param("n", whole(1, 1_000), "N, the number of markers; ⌈8/η⌉ if left out"),
    Param("m", whole(1, 1_000), "the sample size", 64),
    Param("eta", _HEAVY, "η, the mass above which a marker is heavy", Fraction(1, 4)),
    Param("grid", whole(1, 100), "masses tried for each number of heavy markers", 16),
    paper=("A.1",),
    infinitary="That one constant serves every η and δ. Chernoff's bound for every m, and that a "
    "heavier marker is scarce less often, are written arguments.",
    example="--n 16 --m 40 --eta 1/2",
)
def marker(run: Run, n: int | None, m: int, eta: Fraction, grid: int) -> None:
    """Among N ≥ 8/η markers, a least-observed one is seldom heavier than η.

    The grid has, for each h < 1/η, h heavy markers of one mass, in equal steps above η up to 1/h,
    and the other markers share the rest equally. `failure` is the largest chance on it that some
    least-observed marker is heavy. It is at most `pigeonhole_bound` = exp(−mη(7 − ln 8)/8)/η, and
    at most the proof's (1 + 1/η)·exp(−cmη) with Chernoff's constant c = (1 − ln 2)/2. Two more
    steps carry the first bound to every distribution: no sample has all counts above mη/8, and a
    marker of mass η stays that low with chance at most exp(−mη(7 − ln 8)/8).
    """
    n = n or ceil(8 / eta)
    if n * eta < 8:
        raise BadInput(f"n must be from 8/eta = {ceil(8 / eta):,} to 1,000, not {n:,}")
    limit(ceil(1 / eta) * grid * m * m, 5 * 10**8, "steps", "lower m or grid")
    run.resolve(n=n)
    printed, repaired = _decay(1 + 1 / eta, m * eta, 2), _decay(1 / eta, m * eta, 8)
    run.report(failure=Interval(), paper_bound=between(*printed))
    run.report(pigeonhole_bound=between(*repaired))
    count = m * eta // 8 + 1
    run.asserts("the least count is always at most mη/8", n * count > m)
    run.asserts(
        "a marker of mass η stays that low with chance at most exp(−mη(7 − ln 8)/8)",
        below(chances.scarce(1, eta, m, count), _decay(Fraction(1), m * eta, 8)),
    )
    worst, tried = run.compute("grid", _heavy_is_least, n, m, eta, grid)
    on_grid = f"on {tried:,} distributions, a heavy marker is least observed with chance at most"
    run.asserts(f"{on_grid} exp(−mη(7 − ln 8)/8)/η", below((worst, worst), repaired))
    run.asserts(f"{on_grid} the proof's (1 + 1/η)·exp(−cmη)", below((worst, worst), printed))
    run.report(failure=worst)
    if printed[0] >= 1:
        run.note("The proof's own estimate is above 1 here, and says nothing.")


def draws(hidden: Sequence[int], m: int) -> Iterable[tuple[int, ...]]:
    """The equally likely sequences that a procedure may observe."""
    return product(hidden, repeat=m)


def _mean_bound(k: int, n: int, seen: int) -> Fraction:
    return Fraction((k - seen) * (k + n), 2 * k + n - seen)


def _every_procedure(k: int, n: int, m: int) -> Steps:
    """Try every T, every sequence of draws, and every output B. Sets are bit masks."""
    core, steps, case = range(2 * k + n), Steps(), f"at (K, N, m) = ({k}, {n}, {m}),"
    posteriors = defaultdict[tuple[int, ...], Counter[int]](Counter)
    for hidden in combinations(core, k):
        for sequence in draws(hidden, m):
            posteriors[sequence][sum(1 << x for x in hidden)] += 1
    sets = np.arange(1 << len(core))
    outputs, missed, total = sets[np.bitwise_count(sets) == k + n], 0, 0
    for sequence, posterior in posteriors.items():
        seen, weights = sum({1 << x for x in sequence}), np.array(list(posterior.values()))
        r = seen.bit_count()
        steps.check(
            f"{case} the posterior is uniform over the sets T that hold the points seen",
            len(set(weights)) == 1 and len(weights) == comb(len(core) - r, k - r),
            sequence,
        )
        common = outputs[:, None] & np.array(list(posterior))
        overlap = int((np.bitwise_count(common & ~seen) @ weights).max())
        steps.check(
            f"{case} every B has a mean overlap with T∖R of at most (K − r)(K + N)/(2K + N − r)",
            overlap <= _mean_bound(k, n, r) * posterior.total(),
            sequence,
        )
        missed += int(((5 * (k - np.bitwise_count(common)) >= k) @ weights).min())
        total += posterior.total()
    steps.check(
        f"{case} the formula for `probability` matches the best of all procedures",
        chances.hidden_halfset(k, n, m) == (Fraction(missed, total),) * 2,
        Fraction(missed, total),
    )
    return steps


@claim(
    "lemmaA-halfset",
    Param("k", whole(1, 10**30), "K, the size of the hidden set", 5),
    Param("n", whole(0, 10**9), "N, the slack", 1),
    Param("m", whole(0, 10**9), "the number of draws", 2),
    paper=("A.2",),
    infinitary="That the chance tends to 1 when N and m are o(K).",
    example="--k 200 --n 10 --m 20",
)
def halfset(run: Run, k: int, n: int, m: int) -> None:
    """A few draws from a hidden half of a set do not help to cover it.

    T is a uniform K-subset of 2K + N points; a procedure sees m draws from T and outputs at most
    K + N points B. Every T, sequence and B is tried, with K, N and m cut down to 5, 2 and 3:
    all sets T that fit the draws are equally likely, and no B covers more of T on average than the
    proof says. `probability` is the least chance of |T∖B| ≥ K/5 over all procedures, at the sizes
    given. It is exact for K and m up to 4,000, and an interval beyond.
    """
    if k <= chances.EXACT_UP_TO < n:
        raise BadInput(f"n must be at most {chances.EXACT_UP_TO:,} when k is")
    run.report(probability=Interval())
    run.compute("procedures", _every_procedure, min(k, 5), min(n, 2), min(m, 3)).record(run)
    low, high = run.compute("chance", chances.hidden_halfset, k, n, m)
    hoeffding = 1 - chances.covered(2 * k + n, k, k + n, m)
    if low == high and hoeffding > 0:
        run.asserts("the exact chance is at least what Hoeffding's bound gives", low >= hoeffding)
    run.report(probability=Interval(low, high))
