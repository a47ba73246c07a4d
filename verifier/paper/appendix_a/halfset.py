"""Lemma A.2: a few draws from a hidden half of a set do not help to cover it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import combinations, product
from math import comb

import numpy as np

from verifier.claims import Param, claim, whole
from verifier.kernel.errors import BadInput
from verifier.kernel.exact import Interval
from verifier.kernel.reals import below, exp
from verifier.kernel.run import Run
from verifier.paper import chances
from verifier.paper.steps import Steps, from_smaller

# The largest K, N and m at which all procedures are tried. Certificates state it: never lower it.
_IN_FULL = 5, 2, 3
_RATE = Fraction(1, 100)  # our constant c in 1 − exp(−cK); the paper names none


def draws(hidden: Sequence[int], m: int) -> Iterable[tuple[int, ...]]:
    """The equally likely sequences that a procedure may observe."""
    return product(hidden, repeat=m)


def outputs(core: int, size: int) -> list[int]:
    """The sets B that a procedure may output, as bit masks."""
    return [mask for mask in range(1 << core) if mask.bit_count() <= size]


def mean_bound(k: int, n: int, seen: int) -> Fraction:
    return Fraction((k - seen) * (k + n), 2 * k + n - seen)


def _every_procedure(k: int, n: int, m: int) -> tuple[Steps, Fraction]:
    """The least chance of |T∖B| ≥ k/5, from every T, sequence of draws and output B."""
    core = 2 * k + n
    posteriors = defaultdict[tuple[int, ...], Counter[int]](Counter)
    for hidden in combinations(range(core), k):
        mask = sum(1 << x for x in hidden)
        for sequence in draws(hidden, m):
            posteriors[sequence][mask] += 1
    allowed = np.array(outputs(core, k + n))
    steps = Steps()
    size = f"at (K, N, m) = ({k}, {n}, {m}),"
    best: dict[tuple[object, ...], tuple[int, int]] = {}  # many sequences share a posterior
    missed = total = 0
    for sequence, posterior in posteriors.items():
        seen = sum({1 << x for x in sequence})
        r = seen.bit_count()
        steps.check(
            f"{size} the posterior is uniform over the sets T that hold the points seen",
            len(set(posterior.values())) == 1 and len(posterior) == comb(core - r, k - r),
            sequence,
            id="posterior",
        )
        key = seen, *posterior.items()
        if key not in best:
            weights = np.array(list(posterior.values()))
            common = allowed[:, None] & np.array(list(posterior))  # B ∩ T, by B and by T
            overlaps = np.bitwise_count(common & ~seen) @ weights
            misses = (5 * (k - np.bitwise_count(common)) >= k) @ weights
            best[key] = int(overlaps.max()), int(misses.min())
        overlap, fewest_misses = best[key]
        steps.check(
            f"{size} every B has a mean overlap with T∖R of at most (K − r)(K + N)/(2K + N − r)",
            overlap <= mean_bound(k, n, r) * posterior.total(),
            sequence,
            id="overlap",
        )
        missed += fewest_misses
        total += posterior.total()
    least = Fraction(missed, total)
    steps.check(
        f"{size} the formula for `probability` matches the best of all procedures",
        chances.hidden_halfset(k, n, m) == (least, least),
        least,
        id="formula",
    )
    return steps, least


@claim(
    "lemmaA-halfset",
    Param("k", whole(1, 10**30), "K, the size of the hidden set", 5),
    Param("n", whole(0, 10**9), "N, the slack", 1),
    Param("m", whole(0, 10**9), "the number of draws", 2),
    paper=("A.2",),
    infinitary="That one constant serves every K, so that the chance tends to 1.",
    example="--k 200 --n 10 --m 20",
)
def halfset(run: Run, k: int, n: int, m: int) -> None:
    """A few draws from a hidden half of a set do not help to cover it.

    T is a uniformly random set of K out of 2K + N points. A procedure sees m draws from T, and
    outputs a set B of at most K + N points. `probability` is the least chance of |T∖B| ≥ K/5 over
    all procedures. It is a mean over T, so randomising cannot lower it. If N and m are at most K/2,
    it must be at least 1 − exp(−K/100). If they are not, the result says so. That constant is ours,
    as the paper says only 1 − o(1). Where `probability` is exact, it is also compared with
    Hoeffding's bound on the proof's hypergeometric tail, which is sharper.

    Every T, sequence and B is tried, with K, N and m cut down to 5, 2 and 3. Let R be the set of
    the r points seen. All sets T that hold R are equally likely, and no B covers more of T∖R on
    average than the proof says. At larger sizes `probability` is argued, from a formula that is
    compared with that count. It is exact for K and m up to 4,000, and an interval beyond.
    """
    if k <= chances.EXACT_UP_TO < n:
        raise BadInput(f"n must be at most {chances.EXACT_UP_TO:,} when k is")
    run.report(probability=Interval())
    tried = tuple(map(min, (k, n, m), _IN_FULL))
    in_full = tried == (k, n, m)
    steps, least = run.compute("procedures", _every_procedure, *tried)
    agrees = steps.record(run)
    low, high = (
        (least, least) if in_full else run.compute("chance", chances.hidden_halfset, k, n, m)
    )
    run.report(probability=Interval(low, high))
    if 2 * max(n, m) > k:
        run.qualify("N or m is above K/2, where the bound does not apply")
        return
    exponent = chances.hoeffding_exponent(2 * k + n, k, k + n, m)
    size = "at k = {}, n = {}, m = {}".format(*tried)
    argued = "" if in_full else from_smaller("the hidden-set argument", size)
    if low == high:
        truth = below((1 - low, 1 - low), exp(-_RATE * k))
        run.asserts(
            f"by the hypergeometric tail bound, |T∖B| < K/5 has chance at most exp(−{exponent})",
            below((1 - low, 1 - low), exp(-exponent)) if in_full or agrees else None,
            id="tail",
            argued=argued,
        )
    else:
        truth = exponent >= _RATE * k or None
    run.asserts(
        "every procedure, randomised or not, has |T∖B| ≥ K/5 with chance at least 1 − exp(−K/100)",
        truth if in_full or agrees else None,
        id="lower-bound",
        argued=argued,
    )
