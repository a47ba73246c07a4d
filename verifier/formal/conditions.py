"""A condition of `find` or `hunt`, as a Lean proposition on rational numbers.

It is written from the parsed condition, and never from the user's text. Lean's x / 0 is 0, where
ours is undefined. That changes no truth: a condition that is settled is so whatever such a part is.
"""

from collections.abc import Mapping
from fractions import Fraction

from verifier.classes.logic import All, Arithmetic, Condition, Expression, Less, Not, Term
from verifier.kernel.errors import BadInput

_OPERATIONS = {
    "+": "({0} + {1})",
    "-": "({0} - {1})",
    "*": "({0} * {1})",
    "/": "({0} / {1})",
    "//": "(Rat.floor ({0} / {1}) : Rat)",
    "%": "({0} - {1} * (Rat.floor ({0} / {1}) : Rat))",
    "**": "({0} ^ Rat.floor {1})",  # the exponent is a whole number
    "floor": "(Rat.floor {0} : Rat)",
    "ceil": "(Rat.ceil {0} : Rat)",
}
MAX_LENGTH = 5_000  # `%` repeats its operands


def proposition(condition: Condition, names: Mapping[Term, str]) -> str:
    """`names` has a rational for each term. Raises BadInput for an operation that Lean lacks."""
    match condition:
        case Less(left, right):
            return f"{_number(left, names)} < {_number(right, names)}"
        case Not(Less(left, right)):
            return f"{_number(right, names)} ≤ {_number(left, names)}"
        case All((Not(Less(left, right)), Not(other))) if other == Less(right, left):
            return f"{_number(left, names)} = {_number(right, names)}"
        case All(parts):
            return _joined(" ∧ ", parts, names)
        case Not(Not(part)):
            return proposition(part, names)
        case Not(All(parts)) if len(parts) > 1 and all(isinstance(one, Not) for one in parts):
            return _joined(" ∨ ", tuple(map(Not, parts)), names)
        case _:
            return f"¬ ({proposition(condition.part, names)})"


def _joined(sign: str, parts: tuple[Condition, ...], names: Mapping[Term, str]) -> str:
    written = [proposition(part, names) for part in parts]
    return written[0] if len(parts) == 1 else sign.join(f"({part})" for part in written)


def _number(expression: Expression, names: Mapping[Term, str]) -> str:
    if isinstance(expression, Term):
        return names[expression]
    if not isinstance(expression, Arithmetic):
        return rational(Fraction(expression))
    operation = expression.operation
    first, *rest = (_number(operand, names) for operand in expression.operands)
    if operation in ("min", "max"):
        for operand in rest:
            first = f"({operation} {first} {operand})"
        return first
    if operation not in _OPERATIONS:
        raise BadInput(f"it uses {operation}, which core Lean lacks")
    written = _OPERATIONS[operation].format(first, *rest)
    if len(written) > MAX_LENGTH:
        raise BadInput("it would be too long to read")
    return written


def rational(number: Fraction | int) -> str:
    return f"({str(number).replace('/', ' / ')} : Rat)"
