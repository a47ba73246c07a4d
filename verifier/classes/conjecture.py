"""Reading a condition, such as `ds == graph or not 2 * ds < points`, into the forms of `logic`.

Python's parser reads the text, and nothing runs it: only the forms listed here have a meaning.
"""

import ast
import re
from collections.abc import Callable, Collection
from itertools import pairwise

from verifier.classes import logic
from verifier.classes.logic import All, Arithmetic, Condition, Expression, Less, Not, Term, Truth
from verifier.kernel.errors import BadInput
from verifier.kernel.exact import Number, parse, simplest

MAX_LENGTH = 500

_SIGNS: dict[type, str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.Pow: "**",
}
# Each function, with the numbers of operands that it takes.
FUNCTIONS = {
    "min": range(2, MAX_LENGTH),
    "max": range(2, MAX_LENGTH),
    "binomial": range(2, 3),
    "floor": range(1, 2),
    "ceil": range(1, 2),
    "log2": range(1, 2),
}
_COMPARISONS: dict[type, Callable[[Expression, Expression], Condition]] = {
    ast.Lt: Less,
    ast.Gt: lambda a, b: Less(b, a),
    ast.LtE: lambda a, b: Not(Less(b, a)),
    ast.GtE: lambda a, b: Not(Less(a, b)),
    ast.Eq: lambda a, b: All((Not(Less(a, b)), Not(Less(b, a)))),
    ast.NotEq: lambda a, b: logic.some([Less(a, b), Less(b, a)]),
}
_AS_PRINTED = str.maketrans({"≤": "<=", "≥": ">=", "≠": "!=", "−": "-", "×": "*", "^": "**"})
# Python has no `A implies B`. Its `A if _ else B` binds as that should: last, and to the right.
_IMPLIES = re.compile(r"(?<=[\w)])(?<!\band)(?<!\bor)(?<!\bnot)(?<!\bimplies) ?\bimplies\b")
_ARROW = " if _ else "


class Conjecture:
    """`terms` lists the quantities that it needs. One among the `flags` is a condition by itself.

    >>> halves = Conjecture("graph // 2 <= d_od <= graph", ["graph", "d_od", "vc"])
    >>> halves.truth({Term("graph"): 3, Term("d_od"): 1})
    <Truth.TRUE: 'true'>
    """

    def __init__(self, text: str, known: Collection[str], flags: Collection[str] = ()) -> None:
        if len(text) > MAX_LENGTH:
            raise BadInput(f"the condition is longer than {MAX_LENGTH} characters")
        spaced = " ".join(text.translate(_AS_PRINTED).split())
        self._text, self._known, self._flags = _IMPLIES.sub(_ARROW, spaced), known, flags
        self.terms: list[Term] = []
        try:
            if "#" in text:  # Python would drop the rest as a comment
                raise SyntaxError("# has no meaning")
            self.condition = self._condition(ast.parse(self._text, mode="eval").body)
        except BadInput:
            raise
        except (SyntaxError, ValueError, RecursionError) as error:
            raise BadInput(
                f"the condition cannot be read ({getattr(error, 'msg', error)}): "
                "write it like 'ds == graph or not 2 * ds < points'"
            ) from None

    def truth(self, values: logic.Values) -> Truth:
        return logic.truth(self.condition, values)

    def _source(self, node: ast.expr) -> str:
        return (ast.get_source_segment(self._text, node) or "").replace(_ARROW, " implies")

    def _condition(self, node: ast.expr) -> Condition:
        match node:
            case ast.BoolOp(ast.And(), operands):
                return All(tuple(map(self._condition, operands)))
            case ast.BoolOp(ast.Or(), operands):
                return logic.some(map(self._condition, operands))
            case ast.UnaryOp(ast.Not(), operand):
                return Not(self._condition(operand))
            case ast.IfExp(ast.Name("_"), given, then) | ast.Call(
                ast.Name("implies"), [given, then], []
            ):
                return logic.some([Not(self._condition(given)), self._condition(then)])
            case ast.Compare(first, signs, rest) if all(type(s) in _COMPARISONS for s in signs):
                sides = pairwise(map(self._number, [first, *rest]))
                links = zip(signs, sides, strict=True)
                return All(tuple(_COMPARISONS[type(sign)](*pair) for sign, pair in links))
            case ast.Name(name) if name in self._flags or name not in self._known:
                return _COMPARISONS[ast.NotEq](self._term(name, []), 0)
        raise BadInput(f"in the condition, {self._source(node)!r} is not a comparison")

    def _number(self, node: ast.expr) -> Expression:
        match node:
            case ast.Name(name):
                return self._term(name, [])
            case ast.Constant():
                constant = parse(self._source(node))
                logic.require_short(logic.bits(constant))
                return constant
            case ast.UnaryOp(ast.USub(), operand):
                return Arithmetic("-", (0, self._number(operand)))
            case ast.BinOp(left, sign, right) if type(sign) in _SIGNS:
                return Arithmetic(_SIGNS[type(sign)], (self._number(left), self._number(right)))
            case ast.Call(ast.Name(name), operands, []) if len(operands) in FUNCTIONS.get(name, ()):
                return Arithmetic(name, tuple(map(self._number, operands)))
            case ast.Call(ast.Name(name), [], keywords) if name not in FUNCTIONS:
                return self._term(name, keywords)
        raise BadInput(
            f"in the condition, {self._source(node)!r} is not arithmetic: use numbers, quantities "
            f"such as ds or any(n=3), + - * / // % **, and {', '.join(FUNCTIONS)}"
        )

    def _term(self, name: str, keywords: list[ast.keyword]) -> Term:
        if name not in self._known:
            raise BadInput(f"there is no quantity {name}: use {', '.join(self._known)}")
        arguments = {keyword.arg or "": self._argument(keyword.value) for keyword in keywords}
        if len(arguments) < len(keywords):
            raise BadInput(f"in the condition, {name} is given one argument twice")
        term = Term(name, tuple(sorted(arguments.items())))
        if term not in self.terms:
            self.terms.append(term)
        return term

    def _argument(self, node: ast.expr) -> Number | bool:
        source = self._source(node)
        if source.lower() in ("true", "false"):
            return source.lower() == "true"
        return simplest(parse(source.replace(" ", "")))
