"""Difference constraints: CSV, rows, columns, a matrix of bounds, or a networkx graph."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from verifier.kernel.errors import BadInput, refuse_above
from verifier.learners.constraints import System
from verifier.readers import columns, text
from verifier.readers.columns import Records
from verifier.readers.labels import label, numbered
from verifier.readers.sheets import MAX_ROWS, Sheet

KEYS = "left", "right", "relation", "bound"
_STRICT = {"<": True, "<=": False, "≤": False}


def read(source: Any, context: Mapping[str, Any], relation: str | None = None) -> System:
    """`relation` is for the forms that may leave it out: a matrix, and a graph."""
    if relation not in (None, *_STRICT):
        raise BadInput(f"relation must be < or <=, not {relation!r:.40}")
    if isinstance(source, np.ndarray) and source.ndim == 2 and _holds_bounds(source):
        return _from_matrix(source, _STRICT[relation or "<="])
    if text.is_graph(source):
        return from_graph(source, relation or "<=")
    if relation is not None:
        raise BadInput("relation is for a matrix or a graph: rows name their own")
    if isinstance(source, System):
        return source
    if not text.is_path(source):
        return _finite(_from_records(columns.from_memory(source, KEYS, "constraint")))
    data, meant = text.load(source, matrix=True)
    if not isinstance(data, Sheet):
        with text.at(source):
            square = isinstance(data, list) and all(_is_row(row, len(data)) for row in data)
            return read(np.array(data, dtype=object) if square and data else data, context)
    if data.rows and len(data.rows[0]) == len(KEYS) and data.rows[0][2].strip() in _STRICT:
        data.rows.insert(0, list(KEYS))
        data.lines.insert(0, 0)
    return _finite(_from_records(columns.from_sheet(data, KEYS, meant)))


def _is_row(row: Any, length: int) -> bool:
    flat = type(row) in (list, tuple) and not any(isinstance(x, list | tuple) for x in row)
    return flat and len(row) == length


def _finite(system: System) -> System:
    """Without the constraints whose bound is ∞, which say nothing. Their variables stay."""
    if system.denominators.all():
        return system
    kept = system.columns()[-1] != 0
    return System(system.names, *(column[kept] for column in system.columns()))


def _from_records(records: Records) -> System:
    (left, right, relations, bounds), place = records.columns, records.place
    if isinstance(left, np.ndarray) and isinstance(right, np.ndarray):
        ends: Any = np.stack([left, right], axis=1, dtype=np.int64, casting="unsafe").ravel()
    else:
        ends = [None] * (2 * len(left))
        ends[::2], ends[1::2] = left, right
    codes, names = columns.names(ends, lambda i: place(i // 2), records.meant)
    which, signs = numbered(relations, len(relations))
    for i, sign in enumerate(signs):
        if sign not in _STRICT:
            raise BadInput(
                f"{place(int((which == i).argmax()))}: the relation is < or <=, not {sign!r:.40}"
                + ": swap the two names and negate the bound" * (sign in (">", ">=", "≥"))
            )
    strict = np.array([_STRICT[sign] for sign in signs], dtype=bool)[which]
    above, below = columns.numbers(bounds, place)
    return System(names, codes[::2].copy(), codes[1::2].copy(), strict, above, below)


def _holds_bounds(array: Any) -> bool:
    """An array of objects or texts may be rows of four instead."""
    rows = array.dtype.kind in "OU" and array.shape[1] == len(KEYS) and len(array)
    return not (rows and str(array[0, 2]).strip() in _STRICT)


def _from_matrix(matrix: Any, strict: bool) -> System:
    n = len(matrix)
    if matrix.shape != (n, n):
        raise BadInput(
            f"a matrix of bounds is square, not {n} × {matrix.shape[1]}: "
            f"give a list of constraints as a dict of the columns {', '.join(KEYS)}"
        )
    refuse_above(3 * MAX_ROWS, matrix.size, "entries in a matrix of bounds")
    names = tuple(map(str, range(n)))
    left = np.arange(n)[:, None]
    right = np.arange(n)
    bounds: Any = np.asarray(matrix)
    if bounds.dtype.kind not in "iu" or np.ma.is_masked(matrix) or not columns.is_integers(bounds):
        left, right = np.nonzero(~np.ma.getmaskarray(matrix) & (bounds != np.inf))
        bounds = text.listed(bounds[left, right], "bounds", bounds.size)
    above, below = columns.numbers(bounds, lambda i: f"entry [{left[i]}, {right[i]}]")
    signs = (left != right) | (above != 0) if strict else np.zeros(1, bool)
    return _finite(System(names, left, right, signs, above, below))


def nodes(graph: Any) -> tuple[dict[Any, int], tuple[str, ...]]:
    """The position and the name of each node."""
    if not graph.is_directed():
        raise BadInput("the graph must be directed")
    names = tuple(map(label, graph))
    if (twice := text.repeated(names)) is not None:
        raise BadInput(f"two nodes are both written {twice}")
    return {node: i for i, node in enumerate(graph)}, names


def from_graph(graph: Any, relation: str) -> System:
    """An edge u → v of weight w says x[v] − x[u] ≤ w, as in shortest paths."""
    (position, names), edges = nodes(graph), list(graph.edges(data=True))
    ends = np.array([(position[u], position[v]) for u, v, _ in edges], np.int64).reshape(-1, 2)
    signs = [
        data.get("relation", {True: "<", False: "<=", None: relation}.get(data.get("strict")))
        for *_, data in edges
    ]
    given = [ends[:, 1], ends[:, 0], signs, [data.get("weight") for *_, data in edges]]
    records = Records(given, lambda e: f"the weight of the edge {edges[e][0]} → {edges[e][1]}")
    system = replace(_from_records(records), names=names, left=ends[:, 1], right=ends[:, 0])
    return _finite(system)
