"""The meaning of a condition on a class, whose quantities may be undefined or only bounded.

The logic is Kleene's: `and` is false as soon as one side is, whatever the other may be.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from math import ceil, comb, floor

from verifier.kernel import reals
from verifier.kernel.errors import BadInput
from verifier.kernel.exact import Interval, Number, bits

MAX_BITS = 10_000  # of a constant, a power or a binomial coefficient


class Truth(Enum):
    TRUE = "true"
    FALSE = "false"
    UNDEFINED = "undefined"  # it needs a value that the class does not have
    OPEN = "open"  # the bounds at hand do not decide it


@dataclass(frozen=True)
class Varying:
    """An argument that depends on the class, such as `points - 1`, with its text."""

    expression: "Expression"
    text: str

    def __str__(self) -> str:
        return self.text


Argument = Number | bool | str | Varying


@dataclass(frozen=True)
class Term:
    """A quantity with its arguments, such as `any(n=3)`."""

    name: str
    arguments: tuple[tuple[str, Argument], ...] = ()

    def __str__(self) -> str:
        listed = ", ".join(f"{key}={value}" for key, value in self.arguments)
        return f"{self.name}({listed})" if listed else self.name


HYPOTHESES, POINTS = Term("hypotheses"), Term("points")


@dataclass(frozen=True)
class Arithmetic:
    operation: str  # a key of OPERATIONS
    operands: tuple["Expression", ...]


@dataclass(frozen=True)
class Less:
    """`left < right`. Every comparison is made of these, by `Not` and `All`."""

    left: "Expression"
    right: "Expression"


@dataclass(frozen=True)
class Not:
    part: "Condition"


@dataclass(frozen=True)
class All:
    parts: tuple["Condition", ...]


Expression = Number | Term | Arithmetic
Condition = Less | Not | All
Values = Mapping[Term, Number | Interval | None]


def some(parts: Iterable[Condition]) -> Condition:
    return Not(All(tuple(map(Not, parts))))


def truth(condition: Condition, values: Values) -> Truth:
    if isinstance(condition, Less):
        return _less(bounds(condition.left, values), bounds(condition.right, values))
    if isinstance(condition, Not):
        denied = truth(condition.part, values)
        return {Truth.TRUE: Truth.FALSE, Truth.FALSE: Truth.TRUE}.get(denied, denied)
    seen = set()
    for part in condition.parts:
        seen.add(truth(part, values))
        if Truth.FALSE in seen:
            return Truth.FALSE
    if Truth.OPEN in seen:  # that part may yet turn out false
        return Truth.OPEN
    return Truth.UNDEFINED if Truth.UNDEFINED in seen else Truth.TRUE


def needs(part: Condition | Expression, term: Term, values: Values) -> bool:
    """Whether the term occurs in a part of a condition that these values leave open."""
    if isinstance(part, Arithmetic):
        return any(needs(operand, term, values) for operand in part.operands)
    if not isinstance(part, Condition):
        return part == term
    if truth(part, values) is not Truth.OPEN:
        return False
    if isinstance(part, Less):
        return needs(part.left, term, values) or needs(part.right, term, values)
    inner = part.parts if isinstance(part, All) else (part.part,)
    return any(needs(one, term, values) for one in inner)


def _less(left: Interval | None, right: Interval | None) -> Truth:
    if left is None or right is None:
        return Truth.UNDEFINED
    if left.upper is not None and right.at_most(left.upper) is False:
        return Truth.TRUE
    if left.lower is not None and right.at_most(left.lower):
        return Truth.FALSE
    return Truth.OPEN


def bounds(expression: Expression, values: Values) -> Interval | None:
    """Bounds on an expression's value, or None where it is undefined.

    An expression that may or may not be defined has no bounds at all.
    """
    if isinstance(expression, Arithmetic):
        ends = []
        for operand in [bounds(operand, values) for operand in expression.operands]:
            if operand is None:
                return None
            ends.append((operand.lower, operand.upper))
        known = [(low, high) for low, high in ends if low is not None and high is not None]
        if len(known) < len(ends):
            return Interval()
        try:
            return OPERATIONS[expression.operation](*known)
        except ZeroDivisionError:
            return None
    value = values[expression] if isinstance(expression, Term) else expression
    return value if value is None or isinstance(value, Interval) else Interval(value, value)


Ends = tuple[Number, Number]
Operation = Callable[..., Interval | None]


def _at_corners(function: Callable[[Number, Number], Number]) -> Operation:
    """For a function that, with either operand fixed, only rises or only falls with the other."""

    def operation(left: Ends, right: Ends) -> Interval:
        corners = [function(a, b) for a in left for b in right]
        return Interval(min(corners), max(corners))

    return operation


def _rising(function: Callable[..., Number]) -> Operation:
    """For a function that rises with each of its operands."""

    def operation(*operands: Ends) -> Interval:
        lows, highs = zip(*operands, strict=True)
        return Interval(function(*lows), function(*highs))

    return operation


def _exactly(function: Callable[[Number, Number], Number | None]) -> Operation:
    """For any other function: it has bounds only where both operands are known exactly."""

    def operation(left: Ends, right: Ends) -> Interval | None:
        if left[0] != left[1] or right[0] != right[1]:
            return Interval()
        value = function(left[0], right[0])
        return None if value is None else Interval(value, value)

    return operation


def _dividing(function: Callable[[Number, Number], Number]) -> Operation:
    def operation(left: Ends, right: Ends) -> Interval | None:
        may_be_zero = right[0] <= 0 <= right[1] and right[0] != right[1]
        return Interval() if may_be_zero else _at_corners(function)(left, right)

    return operation


def require_short(bits: int) -> None:
    if bits > MAX_BITS:
        raise BadInput(f"the condition needs a number of over {MAX_BITS:,} bits")


def _power(base: Number, exponent: Number) -> Number:
    if exponent.denominator != 1:
        raise BadInput("the condition needs an exponent that is not a whole number")
    require_short(abs(exponent.numerator) * bits(base))
    return Fraction(base) ** int(exponent)


def _binomial(n: Number, k: Number) -> Number | None:
    """The number of subsets of size k, which is 0 if k is below 0 or above n."""
    if n.denominator != 1 or k.denominator != 1 or n < 0:
        return None
    if not 0 <= k <= n:
        return 0
    require_short(int(min(n, min(k, n - k) * bits(n))))
    return comb(int(n), int(k))


def _log2(operand: Ends) -> Interval | None:
    low, high = operand
    if high <= 0:
        return None
    return Interval() if low <= 0 else Interval(_log2_of(low)[0], _log2_of(high)[1])


def _log2_of(x: Number) -> Ends:
    """Rational bounds, which meet if x is a power of 2."""
    if x < 1:
        low, high = _log2_of(1 / Fraction(x))
        return -high, -low
    doublings = int(x).bit_length() - 1
    if x == 1 << doublings:
        return doublings, doublings
    (low, high), (low_two, high_two) = reals.log(x), reals.log(2)
    return low / high_two, high / low_two


OPERATIONS: dict[str, Operation] = {
    "+": _at_corners(lambda a, b: a + b),
    "-": _at_corners(lambda a, b: a - b),
    "*": _at_corners(lambda a, b: a * b),
    "/": _dividing(Fraction),
    "//": _dividing(lambda a, b: a // b),
    "%": _exactly(lambda a, b: a % b),
    "**": _exactly(_power),
    "binomial": _exactly(_binomial),
    "min": _rising(min),
    "max": _rising(max),
    "floor": _rising(floor),
    "ceil": _rising(ceil),
    "log2": _log2,
}
