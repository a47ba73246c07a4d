"""Reading a condition, such as `ds == graph or not 2 * ds < points`, into the forms of `logic`.

Python's parser reads the text, and nothing runs it: only the forms listed here have a meaning.
"""

import ast
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise

from verifier.classes import logic
from verifier.classes.logic import (
    All,
    Argument,
    Arithmetic,
    Condition,
    Expression,
    Less,
    Not,
    Term,
    Truth,
    Varying,
)
from verifier.kernel.errors import BadInput
from verifier.kernel.exact import bits, parse, simplest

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

    An argument of a term may use `points`, `hypotheses` and the `parameters`.

    >>> halves = Conjecture("graph // 2 <= d_od <= graph", ["graph", "d_od", "vc"])
    >>> halves.truth({Term("graph"): 3, Term("d_od"): 1})
    <Truth.TRUE: 'true'>
    """

    def __init__(
        self,
        text: str,
        known: Collection[str],
        flags: Collection[str] = (),
        parameters: Sequence[str] = (),
    ) -> None:
        reader = _Reader("the condition", text, known, flags, parameters)
        with reader.parsed("ds == graph or not 2 * ds < points") as node:
            self.condition = reader.condition(node)
        self.terms = reader.terms

    def truth(self, values: logic.Values) -> Truth:
        return logic.truth(self.condition, values)


def term_of(text: str, known: Collection[str], parameters: Sequence[str] = ()) -> Term:
    """One term by itself, such as `any(n=side)`."""
    if text in known:
        return Term(text)
    reader = _Reader(f"the term {text[:60]}", text, known, (), parameters)
    with reader.parsed("any(n=3)") as node:
        term = reader.number(node)
    if not isinstance(term, Term):
        raise BadInput(f"{text[:60]} is more than one term: write each like ds or any(n=3)")
    return term


class _Reader:
    """Reads one text, which messages call `what`. `terms` gathers the terms that it meets."""

    def __init__(
        self,
        what: str,
        text: str,
        known: Collection[str],
        flags: Collection[str],
        parameters: Sequence[str],
    ) -> None:
        if len(text) > MAX_LENGTH:
            raise BadInput(f"{what} is longer than {MAX_LENGTH} characters")
        spaced = " ".join(text.translate(_AS_PRINTED).split())
        self._what, self._text = what, _IMPLIES.sub(_ARROW, spaced)
        self._known, self._flags = known, flags
        self._variables = list(dict.fromkeys(["points", "hypotheses", *parameters]))
        self.terms: list[Term] = []

    @contextmanager
    def parsed(self, example: str) -> Iterator[ast.expr]:
        try:
            if "#" in self._text:  # Python would drop the rest as a comment
                raise SyntaxError("# has no meaning")
            yield ast.parse(self._text, mode="eval").body
        except BadInput:
            raise
        except (SyntaxError, ValueError, RecursionError) as error:
            cause = getattr(error, "msg", error)
            raise BadInput(
                f"{self._what} cannot be read ({cause}): write it like {example!r}"
            ) from None

    def _source(self, node: ast.expr) -> str:
        return (ast.get_source_segment(self._text, node) or "").replace(_ARROW, " implies")

    def condition(self, node: ast.expr) -> Condition:
        match node:
            case ast.BoolOp(ast.And(), operands):
                return All(tuple(map(self.condition, operands)))
            case ast.BoolOp(ast.Or(), operands):
                return logic.some(map(self.condition, operands))
            case ast.UnaryOp(ast.Not(), operand):
                return Not(self.condition(operand))
            case ast.IfExp(ast.Name("_"), given, then) | ast.Call(
                ast.Name("implies"), [given, then], []
            ):
                return logic.some([Not(self.condition(given)), self.condition(then)])
            case ast.Compare(first, signs, rest) if all(type(s) in _COMPARISONS for s in signs):
                sides = pairwise(map(self.number, [first, *rest]))
                links = zip(signs, sides, strict=True)
                return All(tuple(_COMPARISONS[type(sign)](*pair) for sign, pair in links))
            case ast.Name(name) if name in self._flags or name not in self._known:
                return _COMPARISONS[ast.NotEq](self._term(name, []), 0)
        raise BadInput(f"in {self._what}, {self._source(node)!r} is not a comparison")

    def number(self, node: ast.expr) -> Expression:
        match node:
            case ast.Name(name):
                return self._term(name, [])
            case ast.Constant():
                constant = parse(self._source(node))
                logic.require_short(bits(constant))
                return constant
            case ast.UnaryOp(ast.USub(), operand):
                return Arithmetic("-", (0, self.number(operand)))
            case ast.BinOp(left, sign, right) if type(sign) in _SIGNS:
                return Arithmetic(_SIGNS[type(sign)], (self.number(left), self.number(right)))
            case ast.Call(ast.Name(name), operands, []) if len(operands) in FUNCTIONS.get(name, ()):
                return Arithmetic(name, tuple(map(self.number, operands)))
            case ast.Call(ast.Name(name), [], keywords) if name not in FUNCTIONS:
                return self._term(name, keywords)
        raise BadInput(
            f"in {self._what}, {self._source(node)!r} is not arithmetic: use numbers, quantities "
            f"such as ds or any(n=3), + - * / // % **, and {', '.join(FUNCTIONS)}"
        )

    def _term(self, name: str, keywords: list[ast.keyword]) -> Term:
        if name not in self._known:
            raise BadInput(f"there is no quantity {name}: use {', '.join(self._known)}")
        arguments = {keyword.arg or "": self._argument(keyword.value) for keyword in keywords}
        if len(arguments) < len(keywords):
            raise BadInput(f"in {self._what}, {name} is given one argument twice")
        term = Term(name, tuple(sorted(arguments.items())))
        if term not in self.terms:
            self.terms.append(term)
        return term

    def _argument(self, node: ast.expr) -> Argument:
        source = self._source(node)
        if source.lower() in ("true", "false"):
            return source.lower() == "true"
        inner = _Reader(self._what, source, self._variables, (), ())
        for name in (one.id for one in ast.walk(node) if isinstance(one, ast.Name)):
            if name not in (*self._variables, *FUNCTIONS):
                raise BadInput(
                    f"in {self._what}, an argument cannot use {name}: "
                    f"it may use numbers, {', '.join(self._variables)}"
                )
        with inner.parsed("any(n=points - 1)") as alone:
            expression = inner.number(alone)
        if any(term.arguments for term in inner.terms):
            raise BadInput(f"in {self._what}, {inner.terms[-1].name} takes no argument")
        if inner.terms:
            return Varying(expression, source)
        bounds = logic.bounds(expression, {})
        if bounds is None or bounds.lower is None or not bounds.exact:
            raise BadInput(f"in {self._what}, {source} is not an exact number")
        return simplest(bounds.lower)
