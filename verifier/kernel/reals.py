"""Rational bounds on irrational numbers, always rounded outwards."""

from collections.abc import Sequence
from fractions import Fraction
from math import ceil, floor

from verifier.kernel.errors import Stopped
from verifier.kernel.exact import Interval, Number, ceil_div

Enclosure = tuple[Fraction, Fraction]  # a lower and an upper bound on one real number

_BITS = 128
_EXACT_BITS = 100_000  # a longer power is bounded, not written out
_NEGLIGIBLE = 200  # e^−x is bounded by its value here for every larger x


def exp(x: Number) -> Enclosure:
    """A lower and an upper bound on e^x, close in ratio."""
    if x < 0:
        low, high = exp(-x)
        return 1 / high, 1 / low
    # Halve x until it is below 1/2, sum the series there, and square back.
    halvings = int(x).bit_length() + 1
    one = 1 << (_BITS + halvings)
    top, bottom = x.numerator, x.denominator << halvings
    least = most = small = large = one
    k = 0
    # In units of 1/one, the k-th term is from small to large, and the sum from least to most.
    while large > 1:
        k += 1
        small = small * top // (bottom * k)
        large = ceil_div(large * top, bottom * k)
        least += small
        most += large
    most += large  # each later term is under half of the one before
    for _ in range(halvings):
        least = least * least // one
        most = ceil_div(most * most, one)
    return Fraction(least, one), Fraction(most, one)


def exp_minus(x: Number) -> Fraction:
    """A short upper bound on the smaller of e^−x and 1. It is quick however large x is."""
    if x <= 0:
        return Fraction(1)
    return outward(*exp(-min(x, _NEGLIGIBLE)))[1]


def log(x: Number) -> Enclosure:
    """A lower and an upper bound on the natural logarithm of x ≥ 1."""
    doublings = int(x).bit_length() - 1
    two = _log_up_to_two(Fraction(2))
    rest = _log_up_to_two(Fraction(x, 1 << doublings))
    return outward(doublings * two[0] + rest[0], doublings * two[1] + rest[1])


def _log_up_to_two(x: Fraction) -> Enclosure:
    # log x = 2(z + z³/3 + ...) with z ≤ 1/3, so the tail is under twice its first term.
    z = (x - 1) / (x + 1)
    last = 85
    head = sum((2 * z**k / k for k in range(1, last, 2)), Fraction())
    return head, head + 4 * z**last / last


def power(x: Fraction, n: int) -> Enclosure:
    """Bounds on x^n for x from 0 to 1. They meet unless the fraction would be very long."""
    if n * x.denominator.bit_length() <= _EXACT_BITS:
        return x**n, x**n
    low = high = Fraction(1)
    for bit in f"{n:b}":  # the bounds are on x to the power that the digits so far spell
        low, high = outward(low * low * x ** int(bit), high * high * x ** int(bit))
    return low, high


def times(factor: Number, number: Enclosure) -> Enclosure:
    """Bounds on a multiple of a number, where the factor is at least 0."""
    return factor * number[0], factor * number[1]


def below(value: Enclosure, bound: Enclosure) -> bool | None:
    """Whether one number is at most another, or None if their bounds do not say."""
    if value[1] <= bound[0]:
        return True
    return False if value[0] > bound[1] else None


def settled(candidates: Sequence[int]) -> int:
    """The integer that both bounds on a real number round to. If they differ, the run stops."""
    if len(set(candidates)) > 1:
        raise Stopped
    return candidates[0]


def as_value(low: Fraction, high: Fraction) -> Interval:
    """Bounds as a value to report: exact if they meet, and otherwise shortened."""
    return Interval(low, high) if low == high else Interval(*outward(low, high))


def outward(low: Fraction, high: Fraction) -> Enclosure:
    """Slightly wider bounds that are short to write."""
    unit = Fraction(2) ** (high.numerator.bit_length() - high.denominator.bit_length() - _BITS)
    return floor(low / unit) * unit, ceil(high / unit) * unit
