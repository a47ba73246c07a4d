"""A file of claims, rewritten so that it shows its steps to a `Watch`.

What the file computes stays the same. What Python reads otherwise than a mathematician is refused.
"""

import ast
from collections.abc import Iterator
from typing import Any, NoReturn

from verifier.kernel.errors import BadInput
from verifier.own.watch import NAME, WATCHED_CALLS

# Errors that no step is meant to raise.
_BLANKETS = {"BaseException", "Exception", "AssertionError"}
# Their floats choose an instance or pace the work, and are no rounded values.
_COINS_AND_CLOCKS = {"random", "rand", "time", "monotonic", "perf_counter"}
_CHOICES = (ast.If, ast.IfExp, ast.Match, ast.BoolOp, ast.ExceptHandler)
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)


def rewritten(tree: ast.Module) -> ast.Module:
    for node in ast.walk(tree):
        _refuse_misreading(node)
    _Rewriter().visit(tree)
    return ast.fix_missing_locations(tree)


def _refuse_misreading(node: ast.AST) -> None:
    match node:
        case ast.Assert(ast.Tuple()):
            _refuse(node, "a tuple is always true: call run.asserts(words, truth)")
        case ast.BinOp(left, ast.BitXor(), right) if _is_above_one(left) or _is_above_one(right):
            _refuse(node, "^ is not a power in Python: write **, or else operator.xor")
        case ast.Compare(_, [ast.NotEq(), ast.NotEq(), *_]):
            _refuse(node, "a != b != c does not compare a with c: join comparisons by &")
        case ast.Compare(first, _, rest):
            if any(map(_is_join, rest[:-1])) or any(map(_is_lopsided, [first, *rest])):
                _refuse(node, "& and | bind before a comparison: write (a < b) & (c < d)")


def _refuse(node: ast.stmt | ast.expr, words: str) -> NoReturn:
    raise BadInput(f"line {node.lineno}: {words}")


def _is_above_one(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, int) and node.value > 1


def _is_join(node: ast.expr) -> bool:
    return isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitAnd | ast.BitOr)


def _is_lopsided(node: ast.expr) -> bool:
    """Whether it joins a comparison to something else, as `(a < b) & c` does."""
    compared = [isinstance(part, ast.Compare) for part in ast.iter_child_nodes(node)]
    return _is_join(node) and sum(compared) == 1


def _name(node: ast.AST) -> str:
    """That of a variable or an attribute. Any other node has none."""
    return getattr(node, "id", "") or getattr(node, "attr", "")


def _mentions(names: set[str], *nodes: ast.AST) -> bool:
    return any(_name(inner) in names for node in nodes for inner in ast.walk(node))


def _is_statement(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and _name(node.func) == "asserts"


def _owed(node: ast.AST) -> Iterator[int]:
    """The lines of the statements below this node that no condition guards.

    A plain `False` is not among them, as it marks a place that should not be reached.
    """
    for child in ast.iter_child_nodes(node):
        has_filter = any(loop.ifs for loop in getattr(child, "generators", ()))
        if isinstance(child, _CHOICES + _FUNCTIONS) or has_filter:
            continue
        match child:
            case ast.Call(args=[_, ast.Constant(False)]):
                pass
            case ast.Call() if _is_statement(child):
                yield child.lineno
        yield from _owed(child)


def _watched(method: str, node: ast.expr, *more: Any) -> ast.Call:
    """A call of the watch, which stands in the node's place."""
    function = ast.Attribute(ast.Name(NAME, ast.Load()), method, ast.Load())
    return ast.copy_location(ast.Call(function, [node, *map(ast.Constant, more)], []), node)


def _under_watch(body: list[ast.stmt], owed: tuple[int, ...] = ()) -> list[ast.stmt]:
    lines = ast.copy_location(ast.Constant(owed), body[0])  # type: ignore[arg-type]
    block = ast.With([ast.withitem(_watched("block", lines))], body)
    return [ast.copy_location(block, body[0])]


class _Rewriter(ast.NodeTransformer):
    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        owed = tuple(_owed(node))
        self.generic_visit(node)
        if _mentions({"asserts"}, *node.body):
            start = int(ast.get_docstring(node) is not None)
            node.body[start:] = _under_watch(node.body[start:], owed)
        return node

    def visit_Try(self, node: ast.Try) -> ast.AST:
        caught = [handler.type or ast.Name("BaseException") for handler in node.handlers]
        return self._catching(node, *caught)

    def visit_With(self, node: ast.With) -> ast.AST:
        return self._catching(node, *node.items)

    def _catching(self, node: ast.Try | ast.With, *caught: ast.AST) -> ast.AST:
        self.generic_visit(node)
        if _mentions(_BLANKETS, *caught) or _mentions({"asserts"}, *node.body):
            node.body = _under_watch(node.body)
        return node

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        self.generic_visit(node)
        if not isinstance(node.value, (ast.Constant, *_CHOICES)):  # a docstring, or a short `if`
            node.value = _watched("dropped", node.value, node.lineno)
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        calls = [inner.func for inner in ast.walk(node) if isinstance(inner, ast.Call)]
        if any(_name(function) in _COINS_AND_CLOCKS for function in calls):
            return node
        self.generic_visit(node)
        method = "settled" if isinstance(node.ops[0], ast.Is | ast.IsNot) else "exact"
        node.left = _watched(method, node.left)
        node.comparators = [_watched(method, side) for side in node.comparators]
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        return _watched("exact", node) if isinstance(node.op, ast.Div | ast.Pow) else node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if _name(node.func) in WATCHED_CALLS:
            node.func = _watched("careful", node.func)
        return _watched("made", node, node.lineno) if _is_statement(node) else node
