"""Records with named columns, from CSV or from memory, and columns of names and of numbers."""

import re
from array import array
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from operator import itemgetter
from typing import Any

import numpy as np

from verifier.kernel.errors import BadInput
from verifier.kernel.fields import Ints
from verifier.learners.constraints import SAFE, Whole, magnitude, whole
from verifier.readers import number
from verifier.readers.labels import flawed, label, numbered
from verifier.readers.sheets import Sheet
from verifier.readers.text import Meant, at, columns_of, is_frame, listed

Place = Callable[[int], str]
_DECIMAL_COMMA = re.compile(r"\s*[-+−]?(?![1-9]\d{0,2},\d{3}\s*$)\d+,\d+(?:[eE][-+]?\d+)?\s*")
_PLAIN = re.compile(r" ?(-?[0-9]{1,40})(?:\.([0-9]{1,40})|/([1-9][0-9]{0,40}))?")
_THOUSANDS = re.compile(r"\s*[-+−]?[1-9]\d{0,2}\.\d{3}\s*")
_INFINITE = re.compile(r"\s*\+?(?:inf|infinity|∞|oo)\s*", re.IGNORECASE)
_SUBJECT = re.compile(
    r"(?:subj(?:ect)?|participant|respondent|person|individual|user|agent|learner|consumer|customer"
    r"|household)s?[ _.]?(?:id|no|number|name)?"
)
_NUMBERED = re.compile(r"(?:.*[ _])?(?:id|index|no|number|row|line|year|count|weight|priority)")


@dataclass
class Records:
    columns: list[Any]
    place: Place
    meant: Meant | None = None  # for a file, in which NA may be a missing name


def _require_one_subject(head: str, values: Iterable[Any], where: str = "") -> None:
    """Other columns are ignored, but not one which says that the rows are separate questions."""
    if _SUBJECT.fullmatch(head) or head == "id":
        subjects = list(map(label, values))
        count = len(set(subjects) - {""})
        if count > 1 and (head != "id" or count < len(subjects)):
            raise BadInput(
                f"{where}the column {head} names {count:,} subjects. Give the rows of one subject "
                "at a time, or remove the column to ask for one answer that fits them all"
            )


def from_sheet(sheet: Sheet, keys: Sequence[str], meant: Meant) -> Records:
    """The columns of these names, in any order and case, below any title. Others are ignored."""
    header: list[str] = []
    while sheet.rows and not set(keys) <= set(header):
        header = [cell.strip().lower() for cell in sheet.rows[0]]
        place = sheet.place(0)
        if sum(map(bool, header)) >= len(keys) and any(header.count(key) != 1 for key in keys):
            raise BadInput(f"{place}: the first row must name the columns {','.join(keys)}, once")
        sheet.skip(1)
        if sheet.lines[:1] > [100] and not set(keys) <= set(header):
            break
    if not set(keys) <= set(header):
        raise BadInput(f"{sheet.path}: no row names the columns {','.join(keys)}")
    if not sheet.rows:
        raise BadInput(f"{sheet.path}: there is no row below the names of the columns")
    width = max(i for i, key in enumerate(header) if key) + 1
    positions = map(header.index, keys)
    if set(map(len, sheet.rows)) - {width}:
        for r, row in enumerate(sheet.rows):
            if len(row) <= max(map(header.index, keys)):
                lacking = next(key for key in keys if header.index(key) >= len(row))
                raise BadInput(f"{sheet.place(r)} has too few cells: the row has no {lacking}")
            if "".join(row[width:]).strip():
                raise BadInput(
                    f"{sheet.place(r)} has too many cells for {','.join(keys)}: "
                    "put quotes around a cell that holds commas"
                )
    for i, head in enumerate(header):
        cells = (row[i] for row in sheet.rows if i < len(row))
        _require_one_subject(head, cells, f"{sheet.path}: ")
    found = [list(map(itemgetter(i), sheet.rows)) for i in positions]
    if keys[-1] in ("bound", "psi"):
        _require_uncut(sheet, header, keys[-1])
        found[-1] = with_points(found[-1], sheet)
    return Records(found, sheet.place, meant)


def _require_uncut(sheet: Sheet, header: list[str], key: str) -> None:
    """The delimiter cuts `0,5` or `1 / 2` in two, and an ignored column would hide the rest."""
    after = header.index(key) + 1
    if (
        sheet.delimiter not in (",", None)
        or after == len(header)
        or _NUMBERED.fullmatch(header[after])
    ):
        return
    for r, row in enumerate(sheet.rows):
        joined = (sheet.delimiter or " ").join(row[after - 1 : after + 1])
        if re.fullmatch(r"\s*[-+−]?\d+[, ](?:\d+(?:[.eE][-+]?\d+)?|/\d*)\s*", joined):
            raise BadInput(
                f"{sheet.place(r)}: {joined.strip():.40} could be one number, or two cells: "
                "write the number with a decimal point, as in 0.5 or 3.0"
            )


def from_memory(source: Any, keys: Sequence[str], what: str) -> Records:
    """A data frame, a mapping of columns, or a list of rows. One text stands for a whole column."""

    def place(row: int) -> str:
        return f"{what} {row}"

    if isinstance(source, Mapping) or is_frame(source):
        given = dict(source) if isinstance(source, Mapping) else _by_heading(source)
        heads = {str(head).strip().lower(): head for head in given}
        heads |= {key: key for key in keys if key in given}
        if missing := [key for key in keys if key not in heads]:
            raise BadInput(f"the column {missing[0]} is missing: give {', '.join(keys)}")
        for head, key in heads.items():
            if isinstance(given[key], list | tuple) or getattr(given[key], "ndim", 0) > 0:
                _require_one_subject(head, given[key])
        columns = [_column(given[heads[key]]) for key in keys]
        lengths = {len(column) for column in columns if not isinstance(column, str)}
        if len(lengths) != 1:
            raise BadInput(f"{' and '.join(keys)} must be lists of one length")
        return Records([[c] * min(lengths) if isinstance(c, str) else c for c in columns], place)
    rows = listed(source, f"a file, or a list of ({', '.join(keys)})", any_order=True)
    for key in rows[0] if rows and isinstance(rows[0], Mapping) else ():
        cells = (row.get(key) for row in rows if isinstance(row, Mapping))
        _require_one_subject(str(key).strip().lower(), cells)
    if not (set(map(type, rows)) <= {list, tuple} and set(map(len, rows)) <= {len(keys)}):
        rows = list(rows)
        for r, row in enumerate(rows):
            with at(place(r)):
                entries = map(row.get, keys) if isinstance(row, Mapping) else row
                rows[r] = listed(entries, f"({', '.join(keys)})")
                if len(rows[r]) != len(keys):
                    raise BadInput(f"expected ({', '.join(keys)}), and found {row!r:.60}")
    return Records([list(map(itemgetter(i), rows)) for i in range(len(keys))], place)


def _by_heading(frame: Any) -> dict[Any, Any]:
    """The columns of a data frame, and each level of its index that has a name."""
    levels = [name for name in getattr(getattr(frame, "index", None), "names", ()) if name]
    if len(set(frame.columns)) < len(frame.columns):
        raise BadInput("two columns have the same name")
    found = {name: frame.index.get_level_values(name) for name in levels}
    return found | dict(zip(frame.columns, columns_of(frame), strict=True))


def _column(values: Any) -> Any:
    values = values.to_numpy() if hasattr(values, "to_numpy") else values
    return values if isinstance(values, str) or is_integers(values) else listed(values, "a column")


def is_integers(values: Any) -> bool:
    """Whether this is an array that int64 holds, with room to spare."""
    plain = type(values) is np.ndarray and values.dtype.kind in "iu" and values.ndim > 0
    return plain and magnitude(values) < SAFE


def names(values: Any, place: Place, meant: Meant | None) -> tuple[Ints, tuple[str, ...]]:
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
    if flaw := ("", "a name is missing") if "" in texts else meant and flawed(texts, meant):
        first = int(np.array([text == flaw[0] for text in texts])[codes].argmax())
        raise BadInput(f"{place(first)}: {flaw[1]}")
    if len(set(texts)) < len(texts):
        merged, texts = numbered(texts)
        codes = merged[codes]
    return codes, tuple(texts)


def with_points(cells: list[str], sheet: Sheet) -> list[str]:
    """A column of numbers. Where commas do not separate the cells, 0,5 is 0.5."""
    if sheet.delimiter == "," or not any(map(_DECIMAL_COMMA.fullmatch, cells)):
        return cells
    for r in (r for r, text in enumerate(cells) if _THOUSANDS.fullmatch(text)):
        raise BadInput(f"{sheet.place(r)}: {cells[r]} is ambiguous in a file with decimal commas")
    return [cell.replace(",", ".") if _DECIMAL_COMMA.fullmatch(cell) else cell for cell in cells]


def numbers(values: Any, place: Place) -> tuple[Whole, Whole]:
    """Exact numerators and denominators. One denominator may stand for all. ∞ is 1/0."""
    if is_integers(values):
        return values.astype(np.int64), whole([1])
    kinds = set(map(type, values))
    if kinds <= {int, str}:
        with suppress(ValueError):
            return whole(list(map(int, values))), whole([1])
    above, below = list[int](), list[int]()
    try:
        for value in values:
            # Most numbers are short decimals or fractions, which need no Fraction to be read.
            plain = isinstance(value, str | float) and _PLAIN.fullmatch(str(value))
            if plain:
                digits, decimals, denominator = plain.groups("")
                above.append(int(digits + decimals))
                below.append(int(denominator) if denominator else 10 ** len(decimals))
            elif _INFINITE.fullmatch(str(value)):
                above.append(1)
                below.append(0)
            else:
                found = number(value)
                above.append(found.numerator)
                below.append(found.denominator)
    except BadInput as error:
        raise BadInput(f"{place(len(above))}: {error}") from None
    return whole(above), whole(below)
