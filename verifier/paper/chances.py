"""The probabilities of Section 3 and Appendix A, by counting: see docs/trust/section3.md."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache
from math import ceil, comb
from operator import sub

from verifier.kernel.exact import ceil_div
from verifier.kernel.reals import Enclosure, exp_minus, outward, power, times

EXACT_UP_TO = 4_000  # hidden points, and draws, for which a chance is written out


def words(letters: int, length: int, count: int, *, fewer: bool = False) -> list[list[int]]:
    """Entry [j][s]: the words of s letters out of j, with each at least `count` times, or fewer."""
    sign = -1 if fewer else 1
    places = [sign * comb(s, count - 1) if count else 0 for s in range(length)]
    table = [[1] + [0] * length]
    for j in range(1, letters + 1):
        row = [1 if fewer or count == 0 else 0]
        for s, ways in enumerate(places):
            # The words in which the last letter comes up for exactly the `count`-th time.
            reaching = ways * table[-1][s - count + 1] if ways else 0
            row.append(j * (row[s] + reaching))
        table.append(row)
    return table


def _all_scarce(ways: list[int], j: int, mass: Fraction, m: int, count: int) -> Enclosure:
    """The chance that j given markers are all scarce. `ways[s]` counts such words of s of them."""
    most = min(m, j * (count - 1))
    rest = mass.denominator - j * mass.numerator
    total = 0  # by Horner's rule, a sum over the number s of draws that land on those markers
    placed = 1  # C(m, s)·numerator^s
    for s in range(most + 1):
        total = total * rest + placed * ways[s]
        placed = placed * (m - s) * mass.numerator // (s + 1)
    return times(Fraction(total, mass.denominator**most), power(1 - j * mass, m - most))


def scarce(markers: int, mass: Fraction, m: int, count: int) -> Enclosure:
    """The chance that in m draws some marker of this mass comes up fewer than `count` ≥ 1 times.

    Inclusion and exclusion. Where that is cut short, its last two partial sums are the bounds.
    """
    terms = min(markers, max(2, min(32, 1_000 // count)))
    table = words(terms, min(m, terms * (count - 1)), count, fewer=True)
    low = high = Fraction()
    for j in range(1, terms + 1):
        before = low, high
        factor = (-1) ** (j + 1) * comb(markers, j)
        term = [factor * bound for bound in _all_scarce(table[j], j, mass, m, count)]
        low += min(term)
        high += max(term)
    if terms < markers:
        low = min(low, before[0])
        high = max(high, before[1])
    return max(low, Fraction()), min(high, Fraction(1))


def heavy_marker(eta: Fraction, m: int, count: int) -> Fraction:
    """A.1: a bound on the chance that some point of mass above η comes up at most `count` times."""
    heavy_points = ceil(1 / eta) - 1
    if m <= EXACT_UP_TO:
        return heavy_points * scarce(1, eta, m, count + 1)[1]
    mean = m * eta
    shortfall = max(mean - count, Fraction())
    return heavy_points * exp_minus(shortfall**2 / (2 * mean))  # Chernoff's bound


def _missing_sets(core: int, k: int, size: int) -> list[int]:
    """Entry r: the k-sets T that hold r given points of a set B of this size, with |T∖B| ≥ k/5."""
    outside = core - size
    enough = ceil_div(k, 5)
    one_short = comb(outside, enough - 1)
    counts = [0]  # by the number k − r of unseen points
    for unseen in range(k):
        pool = core - k + unseen
        inside = unseen - (enough - 1)
        nearly = one_short * comb(pool - outside, inside) if inside >= 0 else 0
        counts.append((counts[-1] * (pool + 1) + nearly * (outside - enough + 1)) // (unseen + 1))
    return counts[::-1]


def _missed(core: int, k: int, size: int, m: int, within: Callable[[int], int]) -> Fraction:
    """The weight of |T∖B| ≥ k/5, for a uniform k-set T and any B of this size that holds all seen.

    `within(s)` weighs the samples of m draws whose core points all lie in a given s-subset of T.
    """
    sets = _missing_sets(core, k, size)
    # The weight of seeing exactly a given r-set is the r-th difference of `within`. Expanding
    # Σ c_r·(x − 1)^r first keeps the long numbers out of the quadratic part.
    factors: list[int] = []  # by Horner's rule, with the lowest power first
    for r in range(min(k, m), -1, -1):
        times_x_plus_c = [comb(core, r) * sets[r], *factors]
        factors = list(map(sub, times_x_plus_c, [*factors, 0]))
    return Fraction(sum(a * within(s) for s, a in enumerate(factors)), comb(core, k))


def hoeffding_exponent(core: int, k: int, size: int, m: int) -> Fraction:
    """An x such that |T∖B| < k/5 has chance at most e^−x, whichever m points of T were seen."""
    unseen = max(k - m, 0)
    mean = Fraction(unseen * (core - size), core - k + unseen)
    gap = mean - Fraction(k, 5)
    return 2 * gap**2 / unseen if gap > 0 else Fraction()


def hidden_halfset(k: int, n: int, m: int) -> Enclosure:
    """A.2: the least chance of |T∖B| ≥ k/5, over all procedures that see m draws from T."""
    if max(k, m) > EXACT_UP_TO:
        return 1 - exp_minus(hoeffding_exponent(2 * k + n, k, k + n, m)), Fraction(1)
    chance = _missed(2 * k + n, k, k + n, m, lambda s: s**m) / k**m
    return chance, chance


def interpolation_fails(n: int, k: int, m: int) -> Enclosure:
    """3.6: the chance that every marker is seen, and an interpolating learner has |T∖B| ≥ k/5."""
    if max(k, m) > EXACT_UP_TO:
        low, high = scarce(n, Fraction(1, 4 * n), m, 1)
        covered = exp_minus(hoeffding_exponent(2 * k + n, k, k, m))
        low, high = outward(low, high + covered)
        return max(1 - high, Fraction()), 1 - low
    # In units of 1/(4nk), a marker has mass k and a point of T has mass 3n.
    samples_within = cache(lambda units: units**m)

    def within(s: int) -> int:
        """Inclusion and exclusion over the markers, so that all of them are seen."""
        return sum(
            (-1) ** (n - i) * comb(n, i) * samples_within(i * k + 3 * n * s) for i in range(n + 1)
        )

    chance = _missed(2 * k + n, k, k, m, within) / (4 * n * k) ** m
    return chance, chance
