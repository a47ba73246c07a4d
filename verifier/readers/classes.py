"""A CLASS: a construction, a file, `FILE.py:function`, or rows in memory."""

import ast
import io
import os
import re
import runpy
import sys
import traceback
from collections.abc import Mapping
from contextlib import redirect_stdout
from fractions import Fraction
from typing import Any

import numpy as np

from verifier.classes import constructions
from verifier.classes.table import MAX_SIDE, Table, refuse_if_huge
from verifier.files import PathLike
from verifier.kernel.errors import BadInput
from verifier.readers import grids, suggestion, text
from verifier.readers.labels import Grid, encode, label, spelled, tabulate
from verifier.readers.text import at, keyed, listed

_FUNCTION = re.compile(r"(.+\.py)(?::([^/\\:]*)(?::(.*))?)?")
_FRACTION = re.compile(r"-?[0-9]{1,99}/[1-9][0-9]{0,99}")
_ONE_CLASS = "this takes one class: a range, written as n=3..8, is for `table` and `hunt`"
_WORDS = re.compile(r"\s*[\d*]+(?:\s+[\d*]+)+\s*")


def read(source: Any, context: Mapping[str, Any]) -> Table:
    if not text.is_path(source):
        with at("class"):
            table = from_data(source)
            if hasattr(source, "columns") and context.get("header") is None:
                _require_no_row_names(source, table)
            return table
    name = os.fspath(source)
    if call := _FUNCTION.fullmatch(name):
        with at(name):
            return _from_function(call[1], call[2], call[3] or "")
    if os.path.lexists(name):
        return _from_file(name, context.get("header"))
    with at(name[:200] or "class"):
        if _WORDS.fullmatch(name):
            return from_data(name.split())
        head = re.split("[:+*]", name)[0].strip()
        if head in constructions.CONSTRUCTIONS:
            if ".." in name:
                raise BadInput(_ONE_CLASS)
            return constructions.build(name)
        known = list(constructions.CONSTRUCTIONS)
        hint = "" if "." in head else suggestion(head, known) or f" They are {', '.join(known)}."
        raise BadInput(f"there is no such file{' or construction.' if hint else ''}{hint}")


def is_construction(name: str) -> bool:
    """Whether this text names only constructions, and no file."""
    heads = {term.partition(":")[0].strip() for term in re.split("[+*]", name)}
    return heads <= set(constructions.CONSTRUCTIONS) and not os.path.lexists(name)


def _require_no_row_names(frame: Any, table: Table) -> None:
    """A data frame read without `index_col` has its names where a point would be."""
    first = next(iter(frame.columns))
    unnamed = table.hypotheses == tuple(map(str, range(len(frame))))
    if (
        unnamed
        and isinstance(first, str)
        and len(table.points) == len(frame.columns)
        and grids.starts_with_names(Grid(table.cells, list(table.labels)), first)
    ):
        raise BadInput(
            f"the column {first} could be the hypotheses' names or a point: "
            f"for names, use set_index({first!r}); for a point, give header=True"
        )


def _from_file(path: PathLike, header: bool | None) -> Table:
    if str(path).lower().endswith(".npy"):
        data = text.read_bytes(path)
        with at(path):
            return from_data(_array(data))
    content = text.read_text(path)
    if not text.is_json(path, content):
        return grids.read(path, content, header)
    parsed = text.parse_json(path, content)
    with at(path):
        return from_data(parsed)


def _array(data: bytes) -> Any:
    try:
        return np.lib.format.read_array(io.BytesIO(data), allow_pickle=False)
    except Exception as error:  # a damaged header raises whatever Python's own parser does
        raise BadInput(f"this is not a .npy array of numbers or text ({error!s:.80})") from None


def _from_function(path: str, name: str | None, settings: str) -> Table:
    if not name:
        raise BadInput(f"name the function that gives the rows, as {path}:function")
    arguments = _arguments(settings)
    text.read_bytes(path)
    sys.path.insert(0, folder := os.path.dirname(os.path.abspath(path)))
    try:
        with redirect_stdout(sys.stderr):  # standard output is for the result alone
            function = runpy.run_path(path).get(name)
            if not callable(function):
                raise BadInput(f"the file defines no function {name}")
            return from_data(function(**arguments))
    except BadInput:
        raise
    except (Exception, SystemExit) as error:
        lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == path]
        place = f"line {lines[-1]} raised" if lines else "it raised"
        raise BadInput(f"{place} {type(error).__name__}: {error}") from error
    finally:
        sys.path.remove(folder)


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


def from_data(data: Any) -> Table:
    """Rows or words, an array, a data frame, or an object with `table` and names."""
    points, hypotheses = (getattr(data, key, None) for key in ("points", "hypotheses"))
    if not isinstance(data, list):  # the list that `class_table` gives has names
        points = hypotheses = None
    if isinstance(data, Mapping):
        given = keyed(data, ["table"], ["points", "hypotheses"])
        data, points, hypotheses = given["table"], given.get("points"), given.get("hypotheses")
    if isinstance(data, Table) and points is None and hypotheses is None:
        return data
    if hasattr(data, "columns") and hasattr(data, "to_numpy"):
        columns, index = list(data.columns), getattr(data, "index", None)
        if columns and grids.is_corner(re.sub("^Unnamed: 0$", "", str(columns[0]))):
            index, data = data[columns[0]], data[columns[1:]]
        points = data.columns if points is None else points
        hypotheses = index if hypotheses is None else hypotheses
        data = data.to_numpy()
    points, hypotheses = (
        None if names is None else [label(name) for name in listed(names, "a list of names")]
        for names in (points, hypotheses)
    )
    return tabulate(_grid(data), points, hypotheses)


def _grid(data: Any) -> Grid:
    if isinstance(data, np.ndarray) and data.ndim == 2:
        refuse_if_huge(*data.shape)
        if data.dtype.kind in "biuf" and data.size and not np.ma.is_masked(data):
            values = np.unique(array := np.asarray(data))
            return Grid(np.searchsorted(values, array), [label(value) for value in values])
    rows = listed(data, "a list of rows", MAX_SIDE)
    if rows and all(isinstance(row, str) for row in rows):
        rows = [row.strip() for row in rows]
        if not any(re.search(r"[\s,]", row) for row in rows):
            _require_even(rows)
            return spelled(rows)
        rows = [re.split(r"\s*,\s*|\s+", row) for row in rows]
    if not set(map(type, rows)) <= {list, tuple}:
        rows = [listed(row, "a row of labels", MAX_SIDE) for row in rows]
    _require_even(rows)
    return encode(rows)


def _require_even(rows: Any) -> None:
    if len(set(map(len, rows))) > 1:
        h = next(h for h, row in enumerate(rows) if len(row) != len(rows[0]))
        raise BadInput(f"row {h} has {len(rows[h])} labels, and row 0 has {len(rows[0])}")
