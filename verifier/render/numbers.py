"""Exact numbers for people to read. Rounding happens here, and only for display."""

from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context, Decimal
from fractions import Fraction
from typing import Any

from verifier.kernel.exact import Interval, Number

_LONG = 10**9


def number(value: Any) -> str:
    """A value in a few characters: a long fraction as a decimal, and bounds rounded outwards."""
    if isinstance(value, Interval):
        if value.lower is None:
            return (
                "unknown"
                if value.upper is None
                else f"at most {_short(value.upper, ROUND_CEILING)}"
            )
        if value.upper is None:
            return f"at least {_short(value.lower, ROUND_FLOOR)}"
        return f"{_short(value.lower, ROUND_FLOOR)} to {_short(value.upper, ROUND_CEILING)}"
    if isinstance(value, bool) or value is None:
        return {True: "yes", False: "no", None: "undefined"}[value]
    if isinstance(value, int | Fraction):
        return ("≈ " if _is_long(value) else "") + _short(value, ROUND_HALF_EVEN)
    return str(value)


def with_decimal(value: Any) -> str:
    """The same, and after a fraction that is hard to compare at a glance, also its decimal."""
    if not isinstance(value, Fraction) or value.denominator <= 10 or _is_long(value):
        return number(value)
    return f"{value} ≈ {Context(4).divide(value.numerator, value.denominator):g}"


def _is_long(value: Number) -> bool:
    return value.denominator >= _LONG or abs(value.numerator) >= _LONG**3


def _short(value: Number, rounding: str) -> str:
    if not _is_long(value):
        return str(value)
    if 0 < 1 - value < Fraction(1, 10**5):
        opposite = {ROUND_FLOOR: ROUND_CEILING, ROUND_CEILING: ROUND_FLOOR}.get(rounding, rounding)
        return f"1 − {_short(1 - value, opposite)}"
    # Divide in integers first: turning a long integer into a Decimal takes quadratic time.
    shift = 30 + (value.denominator.bit_length() - value.numerator.bit_length()) * 30103 // 100000
    top, bottom = value.numerator * 10 ** max(shift, 0), value.denominator * 10 ** max(-shift, 0)
    digits, rest = divmod(top, bottom)
    return f"{Context(6, rounding).scaleb(Decimal(10 * digits + bool(rest)), -shift - 1):g}"
