"""Conjectures: comparisons of arithmetic on named quantities, joined by `and`, `or` and `not`.

Python's parser reads the text, and nothing runs it: only the forms listed here have a meaning.
"""

import ast
import operator
from collections.abc import Callable, Collection, Mapping
from fractions import Fraction
from typing import Any

from verifier.kernel.errors import BadInput
from verifier.kernel.exact import Number, parse

MAX_LENGTH = 500
MAX_BITS = 10_000  # of a constant or a power

Term = Callable[[Mapping[str, Number]], Any]


def _power(base: Number, exponent: Number) -> Number:
    if exponent.denominator != 1:
        raise BadInput("the conjecture needs an exponent that is not a whole number")
    bits = max(abs(base.numerator), base.denominator).bit_length()
    if abs(exponent.numerator) * bits > MAX_BITS:
        raise BadInput(f"the conjecture needs a number of over {MAX_BITS:,} bits")
    return Fraction(base) ** int(exponent)


_ARITHMETIC: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: Fraction,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: _power,
}
_COMPARISONS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_AS_PRINTED = str.maketrans({"≤": "<=", "≥": ">=", "≠": "!=", "−": "-", "×": "*", "^": "**"})


class Conjecture:
    """
    >>> halves = Conjecture("graph // 2 <= d_od <= graph", ["graph", "d_od", "vc"])
    >>> halves.names, halves.holds({"graph": 3, "d_od": 1})
    (['graph', 'd_od'], True)
    """

    def __init__(self, text: str, known: Collection[str]) -> None:
        if len(text) > MAX_LENGTH:
            raise BadInput(f"the conjecture is longer than {MAX_LENGTH} characters")
        self._text, self._known = " ".join(text.translate(_AS_PRINTED).split()), known
        self.names: list[str] = []
        try:
            if "#" in text:  # Python would drop the rest as a comment
                raise SyntaxError("# has no meaning")
            self._statement = self._truth(ast.parse(self._text, mode="eval").body)
        except (SyntaxError, ValueError, RecursionError) as error:
            if isinstance(error, BadInput):
                raise
            raise BadInput(
                f"the conjecture cannot be read ({getattr(error, 'msg', error)}): "
                "write it like 'ds == graph or not 2 * ds < points'"
            ) from None

    def holds(self, values: Mapping[str, Number]) -> bool | None:
        """Its truth, or None where it divides by zero."""
        try:
            return bool(self._statement(values))
        except ZeroDivisionError:
            return None

    def _source(self, node: ast.expr) -> str:
        return ast.get_source_segment(self._text, node) or ""

    def _truth(self, node: ast.expr) -> Term:
        match node:
            case ast.BoolOp(op, operands):
                join, parts = all if isinstance(op, ast.And) else any, [*map(self._truth, operands)]
                return lambda values: join(part(values) for part in parts)
            case ast.UnaryOp(ast.Not(), operand):
                denied = self._truth(operand)
                return lambda values: not denied(values)
            case ast.Compare(first, ops, rest) if all(type(op) in _COMPARISONS for op in ops):
                terms = [*map(self._number, [first, *rest])]
                tests = [_COMPARISONS[type(op)] for op in ops]
                chain = list(zip(tests, terms, terms[1:], strict=False))
                return lambda values: all(test(a(values), b(values)) for test, a, b in chain)
        raise BadInput(f"in the conjecture, {self._source(node)!r} is not a comparison")

    def _number(self, node: ast.expr) -> Term:
        match node:
            case ast.Name(name):
                if name not in self._known:
                    raise BadInput(f"there is no quantity {name}: use {', '.join(self._known)}")
                self.names += [name] * (name not in self.names)
                return operator.itemgetter(name)
            case ast.Constant():
                constant = _power(parse(self._source(node)), 1)  # which refuses a huge one
                return lambda _: constant
            case ast.UnaryOp(ast.USub(), operand):
                negated = self._number(operand)
                return lambda values: -negated(values)
            case ast.BinOp(left, op, right) if type(op) in _ARITHMETIC:
                apply, a, b = _ARITHMETIC[type(op)], self._number(left), self._number(right)
                return lambda values: apply(a(values), b(values))
            case ast.Call(ast.Name("min" | "max" as name), [_, _, *_] as operands, []):
                pick, terms = min if name == "min" else max, [*map(self._number, operands)]
                return lambda values: pick(term(values) for term in terms)
        raise BadInput(
            f"in the conjecture, {self._source(node)!r} is not arithmetic: "
            "use numbers, quantities, + - * / // % **, min and max"
        )
