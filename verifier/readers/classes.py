"""A CLASS: a construction, a file, `FILE.py:function`, or rows in memory.

The reader of each rarer form is imported when it is needed.
"""

import ast
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from verifier.classes import constructions
from verifier.classes.components import COMMON, Component, component_of, join, product
from verifier.classes.table import MAX_SIDE, Table, refuse_if_huge
from verifier.kernel.errors import BadInput
from verifier.readers import foreign, suggestion, text, workbooks
from verifier.readers.labels import TextCells, encode, label, narrow, spelled, tabulate
from verifier.readers.sheets import Sheet
from verifier.readers.text import Meant, at, keyed, listed

_FUNCTION = re.compile(r"([^*]+\.py)(?::([^/\\:*]*)(?::([^*]*))?)?")
_FRACTION = re.compile(r"-?[0-9]{1,99}/[1-9][0-9]{0,99}")
_ONE_CLASS = "this takes one class: a range, written as n=3..8, is for `table` and `hunt`"
_WORDS = re.compile(r"\s*[\d*]+(?:\s+[\d*]+)+\s*")


def read(source: Any, context: Mapping[str, Any]) -> Table:
    """The label given as `undefined` is meant as a label, even if it is `NA`."""
    header = context.get("header")
    undefined = frozenset([context.get("undefined") or ""])
    convert: Callable[..., Table] = from_data
    if context.get("sets"):
        from verifier.readers.sets import from_data as convert
    if not text.is_path(source):
        with at("class"):
            return convert(source, Meant(undefined), header)
    name = os.fsdecode(source)
    if (call := _FUNCTION.fullmatch(name)) and not _is_union(name):
        with at(name):
            tabulated = partial(convert, meant=Meant(undefined))
            table = _from_function(call[1], call[2], call[3] or "", tabulated)
        return replace(table, source=os.path.basename(call[1]) + name[call.end(1) :])
    book = workbooks.NAME.fullmatch(name)
    if text.exists(book[1] if book else name):
        return replace(_from_file(name, context, undefined), source=os.path.basename(name))
    with at(name[:200] or "class"):
        return _from_text(name, context)


def _from_file(name: str, context: Mapping[str, Any], undefined: frozenset[str]) -> Table:
    header = context.get("header")
    if text.is_array(name) and not context.get("sets"):
        data, meant = text.load(name)
    else:
        content = text.read_text(name)
        foreign.refuse(name, content, all_labels=header is False)
        if context.get("sets"):
            from verifier.readers import sets

            return sets.read(name, content, header)
        data, meant = text.parsed(name, content, matrix=True)
    meant = replace(meant, labels=meant.labels | undefined)
    if isinstance(data, Sheet):
        from verifier.readers import grids

        return grids.read(data, header, meant)
    with at(name):
        return from_data(data, meant, header)


def _from_text(name: str, context: Mapping[str, Any]) -> Table:
    """Words, a construction, or a product or union that has a file in it."""
    factors = list(map(str.strip, re.split("[+*]", name)))
    if context.get("sets") and (_WORDS.fullmatch(name) or is_construction(name)):
        raise BadInput("--sets is for a file, with one set on each line")
    if _WORDS.fullmatch(name):
        return from_data(name.split(), Meant())
    if factors[1:] and any(map(_is_file, factors)):
        if "+" in name:
            return join(*constructions.components_of(name, partial(_file_in_union, context)))
        return product([read(factor, context if _is_file(factor) else {}) for factor in factors])
    head = re.split("[:+*]", name)[0].strip()
    if head in constructions.known():
        if ".." in name:
            raise BadInput(_ONE_CLASS)
        return constructions.build(name)
    known = list(constructions.known())
    hint = "" if "." in head else suggestion(head, known) or f" They are {', '.join(known)}."
    raise BadInput(f"there is no such file{' or construction.' if hint else ''}{hint}")


def _is_file(factor: str) -> bool:
    return text.exists(factor.partition(":")[0])


def _is_union(name: str) -> bool:
    """Whether a + joins classes. It may also be part of a path, or of an argument such as 1e+3."""
    terms = [term.strip() for term in name.split("+")]
    return len(terms) > 1 and all(_is_file(term) or is_construction(term) for term in terms)


def _file_in_union(context: Mapping[str, Any], factor: str) -> Component | None:
    """The component that a file holds, or None for a construction."""
    if is_construction(factor):
        return None
    table = read(factor, context)
    if "$" in table.labels:
        raise BadInput(f"{factor} has the label $, which a union keeps for itself: rename it")
    if (mark := context.get("undefined")) in table.labels and mark not in COMMON:
        raise BadInput(f"a union would rename the mark {mark} of {factor}: write * for undefined")
    return component_of(table)


def is_construction(name: str) -> bool:
    """Whether this text names only constructions, and no file."""
    heads = {term.partition(":")[0].strip() for term in re.split("[+*]", name)}
    return heads <= set(constructions.known()) and not text.exists(name)


def _from_function(
    path: str, name: str | None, settings: str, tabulated: Callable[[Any], Table]
) -> Table:
    from verifier.readers import programs

    if not name:
        raise BadInput(f"name the function that gives the rows, as {path}:function")
    arguments = _arguments(settings)
    code, path = text.read_bytes(path), text.located(path)
    function = programs.run(path, code).get(name)
    if not callable(function):
        raise BadInput(f"the file defines no function {name}")
    with programs.beside(path), programs.running(path):
        return tabulated(function(**arguments))


def _arguments(settings: str) -> dict[str, Any]:
    """Keywords from `n=5,kind=odd`. A value is a Python literal if it can be, and else text."""
    arguments: dict[str, Any] = {}
    for setting in re.split(r",(?=\s*\w+\s*=)", settings) if settings.strip() else ():
        key, _, value = map(str.strip, setting.partition("="))
        if not key.isidentifier() or not value or key in arguments:
            raise BadInput("give each argument once, by name, as in FILE.py:function:n=5,k=2")
        if re.fullmatch(r"-?\d+\s*\.\..*", value):
            raise BadInput(_ONE_CLASS)
        try:
            arguments[key] = ast.literal_eval({"true": "True", "false": "False"}.get(value, value))
        except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
            arguments[key] = Fraction(value) if _FRACTION.fullmatch(value) else value
    return arguments


def from_data(data: Any, meant: Meant, header: bool | None = None) -> Table:
    """Rows or words, an array, a data frame, or an object with `table` and names."""
    given: Mapping[str, Any] = {"table": data}
    if isinstance(data, Mapping):
        given = keyed(data, ["table"], ["points", "hypotheses", "labels"])
    elif isinstance(data, list) and hasattr(data, "hypotheses"):  # what `class_table` gave
        return _from_class_table(data, meant)
    elif header and not (text.is_frame(data) or isinstance(data, Table)):
        raise BadInput(
            "--header is for a sheet, and in a list or an array every row is a hypothesis: "
            'leave it out, or give {"points": [...], "table": [...]}'
        )
    data = given["table"]
    points, hypotheses = (_names(given.get(key)) for key in ("points", "hypotheses"))
    meant = replace(meant, labels=meant.labels.union(_names(given.get("labels"), True) or ()))
    if isinstance(data, Table) and points is None and hypotheses is None:
        return data
    if text.is_graph(data):
        raise BadInput(
            "a graph is not a class. For its neighbourhoods, "
            "give networkx.to_pandas_adjacency(graph, weight=None)"
        )
    if not text.is_frame(data):
        return tabulate(_grid(data, meant), points, hypotheses, meant)
    return _from_frame(data, points, hypotheses, meant, header)


def _from_frame(
    data: Any,
    points: list[str] | None,
    hypotheses: list[str] | None,
    meant: Meant,
    header: bool | None,
) -> Table:
    from verifier.readers import headings

    heads, columns = _names(data.columns) or [], text.columns_of(data)
    index = getattr(data, "index", None)
    if heads and (taken := headings.name_columns(heads)):
        index = columns[taken[-1]]
        for x in reversed(taken):
            del heads[x], columns[x]
    refuse_if_huge(len(data), len(columns))
    arrays = list(map(np.asarray, columns))
    if len({array.dtype for array in arrays}) == 1:
        grid = _grid(np.array(arrays).T, meant)
    else:
        grid = encode(list(zip(*(listed(array, "a column") for array in arrays), strict=True)))
    names = _names(index) if hypotheses is None else hypotheses
    if points is not None:
        return tabulate(grid, points, names, meant)
    headed = str in map(type, data.columns)  # a frame made from bare rows is taken as those are
    return headings.table(grid, heads, names, meant, by_content=headed and header is None)


def _from_class_table(rows: Any, meant: Meant) -> Table:
    names = {"points": rows.points, "hypotheses": rows.hypotheses}
    table = from_data({"table": list(rows), "labels": set().union(*rows)} | names, meant)
    if (gaps := getattr(rows, "gaps", None)) is None:
        return table
    is_star = np.array(table.labels)[table.cells] == "*"
    if gaps.shape != is_star.shape or (gaps & ~is_star).any():
        raise BadInput("this partial class was changed: give list(table), with undefined='*'")
    return replace(table, gaps=gaps)


def _names(names: Any, any_order: bool = False) -> list[str] | None:
    if names is None:
        return None
    return list(map(label, listed(names, "a list of names", any_order=any_order)))


def _grid(data: Any, meant: Meant) -> TextCells:
    if isinstance(data, np.ndarray) and data.ndim == 2:
        refuse_if_huge(*data.shape)
        if data.dtype.kind in "biuf" and data.size and not np.ma.is_masked(data):
            values = np.unique(array := np.asarray(data))
            cells = narrow(np.searchsorted(values, array), len(values))
            return TextCells(cells, [label(value) for value in values])
    rows = listed(data, "a list of rows", MAX_SIDE, any_order=True)
    fields = getattr(rows[0], "_fields", ()) if rows else ()
    fields = data.dtype.names if isinstance(data, np.ndarray) else fields
    if fields and fields[0].lower() == "index":
        raise BadInput("each row starts with the index of a data frame: give the frame itself")
    if rows and all(isinstance(row, str) for row in rows):
        return spelled([row.strip() for row in rows], meant)
    if not set(map(type, rows)) <= {list, tuple}:
        rows = [listed(row, "a row of labels", MAX_SIDE) for row in rows]
    grid = encode(rows)
    if grid.cells.size and grid.row(0)[0] == "hypothesis" and "hypothesis" not in meant.labels:
        raise BadInput(
            'the first row looks like a heading: give names as "points" and "hypotheses"'
        )
    return grid
