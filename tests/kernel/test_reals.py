from decimal import Context, Decimal
from fractions import Fraction

import pytest

from verifier.kernel import reals

PRECISE = Context(prec=120)


def decimal(x):
    return PRECISE.divide(Decimal(x.numerator), Decimal(x.denominator))


def assert_tight(bounds, value):
    low, high = bounds
    assert low <= Fraction(value) <= high <= low * (1 + Fraction(1, 10**25))


@pytest.mark.parametrize("x", [1, 2, 3, 8, 90, 10**9, Fraction(1999, 1000), Fraction(10**30, 7)])
def test_logarithms(x):
    assert_tight(reals.log(x), PRECISE.ln(decimal(x)))


@pytest.mark.parametrize("n", [0, 1, 7, 10**4, 10**6 + 1])
def test_powers(n):
    x = Fraction(99_999, 100_003)
    low, high = reals.power(x, n)
    if n < 10:
        assert low == high == x**n
    else:
        assert_tight((low, high), PRECISE.power(decimal(x), n))


def test_bounds_to_report_are_exact_or_shortened():
    third, tiny = Fraction(1, 3), Fraction(1, 3**999)
    assert reals.as_value(third, third).value == third
    short = reals.as_value(third, third + tiny)
    assert short.lower < third < third + tiny < short.upper
    assert short.upper.denominator < 2**140


def test_overlapping_bounds_settle_nothing():
    assert reals.below((1, 2), (2, 3)) is True
    assert reals.below((2, 3), (1, 2)) is None
    assert reals.below((3, 4), (1, 2)) is False
