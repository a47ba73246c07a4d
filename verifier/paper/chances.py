"""The probabilities of Section 3 and Appendix A, by counting: see docs/trust/claims.md."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache
from math import comb
from operator import sub

from verifier.kernel.exact import ceil_div
from verifier.kernel.reals import Bounds, exp, outward, power

EXACT_UP_TO = 4_000  # hidden points, and draws, for which a hidden-set chance is written out


def words(letters: int, length: int, count: int, *, fewer: bool = False) -> list[list[int]]:
    """Entry [j][s]: the words of s letters out of j, with each at least `count` times, or fewer."""
    sign = -1 if fewer else 1
    places = [sign * comb(s, count - 1) if count else 0 for s in range(length)]
    table = [[1] + [0] * length]
    for j in range(1, letters + 1):
        row = [int(fewer or not count)]
        for s, ways in enumerate(places):
            row.append(j * (row[s] + (ways and ways * table[-1][s - count + 1])))
        table.append(row)
    return table


def scarce(markers: int, mass: Fraction, m: int, count: int) -> Bounds:
    """The chance that in m draws some marker of this mass comes up fewer than `count` ≥ 1 times.

    Inclusion and exclusion. Where that is cut short, its last two partial sums are the bounds.
    """
    depth = min(markers, max(2, min(32, 1_000 // count)))
    longest = min(m, depth * (count - 1))
    table = words(depth, longest, count, fewer=True)
    low = high = Fraction()
    for j in range(1, depth + 1):
        rest, most = mass.denominator - j * mass.numerator, min(m, j * (count - 1))
        total, placed = 0, 1
        for s in range(most + 1):  # s of the draws land on the j markers
            total = total * rest + placed * table[j][s]
            placed = placed * (m - s) * mass.numerator // (s + 1)
        factor = Fraction((-1) ** (j + 1) * comb(markers, j) * total, mass.denominator**most)
        term = sorted(factor * bound for bound in power(1 - j * mass, m - most))
        before, low, high = (low, high), low + term[0], high + term[1]
    if depth < markers:
        low, high = min(low, before[0]), max(high, before[1])
    return max(low, Fraction()), min(high, Fraction(1))


def _missing_sets(core: int, k: int, size: int) -> list[int]:
    """Entry r: the k-sets T that hold r given points of a set B of this size, with |T∖B| ≥ k/5."""
    outside, enough, counts = core - size, ceil_div(k, 5), [0]
    one_short = comb(outside, enough - 1)
    for free in range(k):
        pool = core - k + free
        edge = one_short * comb(pool - outside, free - enough + 1) if free + 1 >= enough else 0
        counts.append((counts[-1] * (pool + 1) + edge * (outside - enough + 1)) // (free + 1))
    return counts[::-1]


def _missed(core: int, k: int, size: int, m: int, within: Callable[[int], int]) -> Fraction:
    """The weight of |T∖B| ≥ k/5, for a uniform k-set T and any B of this size that holds all seen.

    `within(s)` weighs the samples of m draws whose core points all lie in a given s-subset of T.
    """
    sets = _missing_sets(core, k, size)
    # The weight of seeing exactly a given r-set is the r-th difference of `within`. Expanding
    # Σ c_r·(x − 1)^r first keeps the long numbers out of the quadratic part.
    factors: list[int] = []
    for r in range(min(k, m), -1, -1):
        factors = list(map(sub, [comb(core, r) * sets[r], *factors], [*factors, 0]))
    return Fraction(sum(a * within(s) for s, a in enumerate(factors)), comb(core, k))


def covered(core: int, k: int, size: int, m: int) -> Fraction:
    """Hoeffding's bound on the chance of |T∖B| < k/5, whichever m points of T have been seen."""
    free = max(k - m, 0)
    gap = Fraction(free * (core - size), core - k + free) - Fraction(k, 5)
    return outward(*exp(-min(2 * gap * gap / free, Fraction(200))))[1] if gap > 0 else Fraction(1)


def hidden_halfset(k: int, n: int, m: int) -> Bounds:
    """A.2: the least chance of |T∖B| ≥ k/5, over all procedures that see m draws from T."""
    if max(k, m) > EXACT_UP_TO:
        return 1 - covered(2 * k + n, k, k + n, m), Fraction(1)
    chance = _missed(2 * k + n, k, k + n, m, lambda s: s**m) / k**m
    return chance, chance


def interpolation_fails(n: int, k: int, m: int) -> Bounds:
    """3.6: the chance that every marker is seen, and an interpolating learner has |T∖B| ≥ k/5."""
    if max(k, m) > EXACT_UP_TO:
        low, high = scarce(n, Fraction(1, 4 * n), m, 1)
        low, high = outward(low, high + covered(2 * k + n, k, k, m))
        return max(1 - high, Fraction()), 1 - low
    weight = cache(lambda units: units**m)  # in units of 1/4nk, a marker has k and a core point 3n

    def within(s: int) -> int:
        signs = ((-1) ** (n - i) * comb(n, i) for i in range(n + 1))
        return int(sum(sign * weight(i * k + 3 * n * s) for i, sign in enumerate(signs)))

    chance = _missed(2 * k + n, k, k, m, within) / (4 * n * k) ** m
    return chance, chance
