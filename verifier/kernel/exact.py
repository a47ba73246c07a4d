"""Exact numbers, intervals of them, and their written form."""

import re
import sys
from collections.abc import Collection
from dataclasses import dataclass
from fractions import Fraction

from verifier.kernel.errors import BadInput

Number = int | Fraction

MAX_DIGITS = 200_000
# Exact probabilities are longer than the 4,300 digits that Python prints by default.
if 0 < sys.get_int_max_str_digits() < MAX_DIGITS:
    sys.set_int_max_str_digits(MAX_DIGITS)

_NUMBER = re.compile(r"[-+]?(?:\d+/0*[1-9]\d*|(?:\d+(?:\.\d*)?|\.\d+)(?:[eE]([-+]?\d+))?)")


@dataclass(frozen=True)
class Interval:
    """Proved bounds on a value, both inclusive. None stands for a side with no bound."""

    lower: Number | None = None
    upper: Number | None = None

    @property
    def exact(self) -> bool:
        return self.lower is not None and self.lower == self.upper

    @property
    def value(self) -> "Number | Interval":
        """The number itself where the bounds meet, and else the bare bounds."""
        if self.lower is not None and self.exact:
            return simplest(self.lower)
        return Interval(self.lower, self.upper)

    def is_as_narrow_as(self, width: Number) -> bool:
        if self.lower is None or self.upper is None:
            return False
        return self.upper - self.lower <= width

    def within(self, other: "Interval") -> bool:
        """Whether these bounds imply the other's."""
        above = other.lower is None or self.at_least(other.lower)
        below = other.upper is None or self.at_most(other.upper)
        return bool(above and below)

    def at_least(self, bound: Number) -> bool | None:
        """Whether the value is at least `bound`, or None if the bounds do not say."""
        if self.lower is not None and self.lower >= bound:
            return True
        return False if self.upper is not None and self.upper < bound else None

    def at_most(self, bound: Number) -> bool | None:
        """Whether the value is at most `bound`, or None if the bounds do not say."""
        if self.upper is not None and self.upper <= bound:
            return True
        return False if self.lower is not None and self.lower > bound else None


def all_true(truths: Collection[bool | None]) -> bool | None:
    """Whether all are true, where None stands for one that is not settled."""
    if False in truths:
        return False
    return None if None in truths else True


def simplest(number: Number) -> Number:
    """A whole fraction as an integer."""
    return number.numerator if number.denominator == 1 else number


def bits(number: Number) -> int:
    return max(abs(number.numerator), number.denominator).bit_length()


def parse(text: str) -> Number:
    """Read a number exactly.

    >>> parse("0.1"), parse("-2/6"), parse("1e3")
    (Fraction(1, 10), Fraction(-1, 3), 1000)
    """
    if max(map(len, text.split("/"))) > MAX_DIGITS:
        raise BadInput(f"a number has more than {MAX_DIGITS:,} digits")
    match = _NUMBER.fullmatch(text)
    if not match:
        raise BadInput(f"{text[:40]!r} is not a number: write it as 3, -1/3, 0.1 or 1e-3")
    if match[1] and abs(int(match[1])) + len(text) > MAX_DIGITS:
        raise BadInput(f"{text[:40]} has more than {MAX_DIGITS:,} digits")
    return simplest(Fraction(text))


def counted(count: int, noun: str, plural: str = "") -> str:
    """Such as `1 point`, or `2,000 points`."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def ceil_div(a: int, b: int) -> int:
    return -(-a // b)
