"""Records with named columns, from CSV or from memory, and columns of names and of numbers."""

import re
from array import array
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from operator import itemgetter
from typing import Any

import numpy as np

from verifier.kernel.errors import BadInput
from verifier.kernel.fields import Ints
from verifier.learners.constraints import SAFE, Whole, magnitude, whole
from verifier.readers import number
from verifier.readers.labels import numbered
from verifier.readers.text import Sheet, at, listed

Place = Callable[[int], str]
_DECIMAL_COMMA = re.compile(r"\s*[-+−]?(?![1-9]\d{0,2},\d{3}\s*$)\d+,\d+(?:[eE][-+]?\d+)?\s*")
_PLAIN = re.compile(r" ?(-?[0-9]{1,40})(?:\.([0-9]{1,40})|/([1-9][0-9]{0,40}))?")
_THOUSANDS = re.compile(r"\s*[-+−]?[1-9]\d{0,2}\.\d{3}\s*")


@dataclass
class Records:
    columns: list[Any]
    place: Place


def from_sheet(sheet: Sheet, keys: Sequence[str]) -> Records:
    """The columns of these names, in any order and case, below any title. Others are ignored."""
    header: list[str] = []
    while sheet.rows and not set(keys) <= set(header):
        header, place = [cell.strip().lower() for cell in sheet.rows[0]], sheet.place(0)
        if sum(map(bool, header)) >= len(keys) and any(header.count(key) != 1 for key in keys):
            raise BadInput(f"{place}: the first row must name the columns {','.join(keys)}, once")
        sheet.skip(1)
        if sheet.lines[:1] > [100] and not set(keys) <= set(header):
            break
    if not set(keys) <= set(header):
        raise BadInput(f"{sheet.path}: no row names the columns {','.join(keys)}")
    if not sheet.rows:
        raise BadInput(f"{sheet.path}: there is no row below the names of the columns")
    width, positions = max(i for i, key in enumerate(header) if key) + 1, map(header.index, keys)
    if set(map(len, sheet.rows)) - {width}:
        for r, row in enumerate(sheet.rows):
            if len(row) <= max(map(header.index, keys)):
                raise BadInput(f"{sheet.place(r)} has too few cells for {','.join(keys)}")
            if "".join(row[width:]).strip():
                raise BadInput(
                    f"{sheet.place(r)} has too many cells for {','.join(keys)}: "
                    "put quotes around a cell that holds commas"
                )
    return Records([list(map(itemgetter(i), sheet.rows)) for i in positions], sheet.place)


def from_memory(source: Any, keys: Sequence[str], what: str) -> Records:
    """A data frame, a mapping of columns, or a list of rows. One text stands for a whole column."""

    def place(row: int) -> str:
        return f"{what} {row}"

    if isinstance(source, Mapping) or hasattr(source, "columns"):
        given = list(getattr(source, "columns", source))
        heads = {str(head).strip().lower(): head for head in given}
        heads |= {key: key for key in keys if key in given}
        if missing := [key for key in keys if key not in heads]:
            raise BadInput(f"the column {missing[0]} is missing: give {', '.join(keys)}")
        columns = [_column(source[heads[key]]) for key in keys]
        lengths = {len(column) for column in columns if not isinstance(column, str)}
        if len(lengths) != 1:
            raise BadInput(f"{' and '.join(keys)} must be lists of one length")
        return Records([[c] * min(lengths) if isinstance(c, str) else c for c in columns], place)
    rows = listed(source, f"a file, or a list of ({', '.join(keys)})")
    if not (set(map(type, rows)) <= {list, tuple} and set(map(len, rows)) <= {len(keys)}):
        rows = list(rows)
        for r, row in enumerate(rows):
            with at(place(r)):
                cells = map(row.get, keys) if isinstance(row, Mapping) else row
                rows[r] = listed(cells, f"({', '.join(keys)})")
                if len(rows[r]) != len(keys):
                    raise BadInput(f"expected ({', '.join(keys)}), and found {row!r:.60}")
    return Records([list(map(itemgetter(i), rows)) for i in range(len(keys))], place)


def _column(values: Any) -> Any:
    values = values.to_numpy() if hasattr(values, "to_numpy") else values
    return values if isinstance(values, str) or is_integers(values) else listed(values, "a column")


def is_integers(values: Any) -> bool:
    """Whether this is an array that int64 holds, with room to spare."""
    plain = type(values) is np.ndarray and values.dtype.kind in "iu" and values.ndim > 0
    return plain and magnitude(values) < SAFE


def names(values: Any, place: Place) -> tuple[Ints, tuple[str, ...]]:
    """A list or an array of names, as positions in a list of distinct texts."""
    if isinstance(values, list):
        with suppress(TypeError, OverflowError):
            packed = array("I")  # the quickest way out of a list, and it takes only integers
            packed.fromlist(values)
            values = np.asarray(packed)
    if isinstance(values, np.ndarray):
        values = values.astype(np.int64, copy=False)
        if len(values) and values.min() >= 0 and values.max() < 4 * len(values):
            present = np.bincount(values) > 0
            used = np.flatnonzero(present)
            codes = values if present.all() else (present.cumsum() - 1)[values]
        else:
            used, codes = np.unique(values, return_inverse=True)
        return codes, tuple(map(str, used.tolist()))
    codes, texts = numbered(values, len(values))
    if "" in texts:
        first = int(np.array([not text for text in texts])[codes].argmax())
        raise BadInput(f"{place(first)}: a name is missing")
    if len(set(texts)) < len(texts):
        merged, texts = numbered(texts)
        codes = merged[codes]
    return codes, tuple(texts)


def numbers(values: Any, place: Place, decimal_comma: bool = False) -> tuple[Whole, Whole]:
    """Exact numerators and denominators. One denominator may stand for all."""
    if is_integers(values):
        return values.astype(np.int64), whole([1])
    kinds = set(map(type, values))
    if kinds <= {int, str}:
        with suppress(ValueError):
            return whole(list(map(int, values))), whole([1])
    if decimal_comma and any(map(_DECIMAL_COMMA.fullmatch, values)):
        for r in (r for r, text in enumerate(values) if _THOUSANDS.fullmatch(text)):
            raise BadInput(f"{place(r)}: {values[r]} is ambiguous in a file with decimal commas")
        values = [v.replace(",", ".") if _DECIMAL_COMMA.fullmatch(v) else v for v in values]
    above, below = list[int](), list[int]()
    try:
        for value in values:
            # Most numbers are short decimals or fractions, which need no Fraction to be read.
            plain = isinstance(value, str | float) and _PLAIN.fullmatch(str(value))
            if plain:
                digits, decimals, denominator = plain.groups("")
                above.append(int(digits + decimals))
                below.append(int(denominator) if denominator else 10 ** len(decimals))
            else:
                found = number(value)
                above.append(found.numerator)
                below.append(found.denominator)
    except BadInput as error:
        raise BadInput(f"{place(len(above))}: {error}") from None
    return whole(above), whole(below)
