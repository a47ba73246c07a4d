"""Conditions as nested tuples, evaluated on exact values. None stands for undefined."""

import operator
from fractions import Fraction
from functools import cache

from oracle import census, dimensions

NAMES = ("hypotheses", "points", "vc", "natarajan", "ds", "graph", "fallback_core")
ARITHMETIC = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": Fraction,
    "//": operator.floordiv,
    "%": operator.mod,
    "min": min,
    "max": max,
}
COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}


def value(tree, values):
    if not isinstance(tree, tuple):
        return values.get(tree, tree)
    sign, *parts = tree
    if sign == "implies":
        return value(("or", ("not", parts[0]), parts[1]), values)
    found = [value(part, values) for part in parts]
    if sign in ("and", "or"):
        decisive = sign == "or"
        return decisive if decisive in found else None if None in found else not decisive
    if None in found:
        return None
    try:
        return {**ARITHMETIC, **COMPARISONS, "not": operator.not_}[sign](*found)
    except ZeroDivisionError:
        return None


def measured(table):
    rows = [tuple(row) for row in table]
    values = {kind: dimensions.dimension(rows, kind) for kind in ("natarajan", "ds", "graph")}
    return values | {
        "hypotheses": len(rows),
        "points": len(rows[0]),
        "vc": dimensions.dimension(rows, "vc") if dimensions.is_binary(rows) else None,
        "fallback_core": dimensions.fallback_core(rows),
    }


@cache
def classes(hypotheses, points, labels):
    """The values on each class of a shape."""
    tables = {census.form(table): table for table in census.labelled(hypotheses, points, labels)}
    return [measured(table) for table in tables.values()]
