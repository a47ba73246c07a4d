"""Rational bounds on irrational numbers, always rounded outwards."""

from fractions import Fraction

from verifier.kernel.exact import Number, ceil_div

_BITS = 128


def exp(x: Number) -> tuple[Fraction, Fraction]:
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
    while large > 1:
        k += 1
        small, large = small * top // (bottom * k), ceil_div(large * top, bottom * k)
        least, most = least + small, most + large
    most += large  # each later term is under half of the one before
    for _ in range(halvings):
        least, most = least * least // one, ceil_div(most * most, one)
    return Fraction(least, one), Fraction(most, one)
