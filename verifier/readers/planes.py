"""Plane files: one line of the plane per row, as point numbers from 0 or from 1."""

import re
from math import isqrt
from typing import Any

import numpy as np

from verifier.classes.planes import MAX_LISTED_ORDER, ListedPlane
from verifier.kernel.errors import BadInput, PastLimit
from verifier.kernel.fields import Ints
from verifier.readers import text
from verifier.readers.headings import rising
from verifier.readers.labels import label

_SEPARATORS = str.maketrans(',;[](){}"', " " * 9)
_POINT = re.compile(r"[0-9]{1,9}")
_FORM = "write one line of the plane per row, as point numbers between spaces"


def read(source: Any, context: dict[str, Any]) -> ListedPlane:
    if isinstance(source, ListedPlane):
        return source
    name = str(source) if text.is_path(source) else "plane"
    numbered = _unindexed(name, _rows(name, source))
    size, q = len(numbered), isqrt(len(numbered))
    if q > MAX_LISTED_ORDER:
        raise PastLimit(f"{name}: {size:,} rows is past the limit of order {MAX_LISTED_ORDER}")
    lines = {place: _points(place, row) for place, row in numbered.items()}
    if q < 2 or size != q * q + q + 1:
        r = max(2, q - (size < q * q + q + 1))
        raise BadInput(
            f"{name} has {size:,} rows, but a plane of order q has q² + q + 1, such as "
            f"{r * r + r + 1:,} or {r * r + 3 * r + 3:,}: {_FORM}"
        )
    every = np.concatenate(list(lines.values()))
    first = int(every.min() > 0 and every.max() == size)
    for place, line in lines.items():
        if line.max() - first >= size:
            raise BadInput(
                f"{place}: there is no point {line.max()}: "
                f"with {size:,} rows, number the points 0 to {size - 1} or 1 to {size}"
            )
    return ListedPlane(q, tuple(line - first for line in lines.values()), first)


def _rows(name: str, source: Any) -> dict[str, list[str]]:
    """The entries of each row, under its place."""
    if text.is_path(source):
        content = text.bare(text.read_text(source))
        source = text.nested(source, content, matrix=True)
        if source is None:
            return _lines(name, content)
    found = {}
    for r, row in enumerate(text.listed(source, "lists of point numbers", any_order=True), 1):
        with text.at(place := f"{name}, row {r}"):
            entries = row.split() if isinstance(row, str) else row
            found[place] = list(map(str, text.listed(entries, "point numbers", any_order=True)))
    return found


def _lines(name: str, content: str) -> dict[str, list[str]]:
    """A line that starts with a space continues the one before, if that gives rows of q + 1."""
    plain, joined = dict[str, list[str]](), dict[str, list[str]]()
    for number, line in enumerate(content.split("\n"), 1):
        if words := line.partition("#")[0].translate(_SEPARATORS).split():
            plain[f"{name}, line {number}"] = words
            if not (joined and line[0].isspace()):
                joined[f"{name}, line {number}"] = row = []
            row += words
    full = sum(len(row) == isqrt(len(joined)) + 1 for row in joined.values())
    return joined if 2 * full > len(joined) else plain


def _unindexed(name: str, rows: dict[str, list[str]]) -> dict[str, list[str]]:
    """The rows without the heading and the index of a data frame. An index alone is in doubt."""
    cells = list(rows.values())
    q = isqrt(len(cells))
    if q < 2 or any(len(row) != q + 2 for row in cells[1:]):
        return rows
    if len(cells) == q * q + q + 2 and len(cells[0]) == q + 1 and rising([r[0] for r in cells[1:]]):
        return {place: row[1:] for place, row in list(rows.items())[1:]}
    if cells[0] and rising([row[0] for row in cells]):
        raise BadInput(
            f"{name}: each row has {q + 2} numbers, where a line has {q + 1} points. "
            "If the first column numbers the rows, remove it"
        )
    return rows


def _points(place: str, words: list[str]) -> Ints:
    if not words:
        raise BadInput(f"{place}: the line has no point")
    digits = "".join(words)
    if not (digits.isdecimal() and digits.isascii() and all(0 < len(word) < 10 for word in words)):
        words = list(map(label, words))  # numpy saves 3 as 3.000000000000000000e+00
        for bad in (word for word in words if not _POINT.fullmatch(word)):
            raise BadInput(f"{place}: {bad[:40]!r} is not a point number: {_FORM}")
    points = list(map(int, words))
    if len(set(points)) < len(points):
        raise BadInput(f"{place}: a point is listed twice: {_FORM}, not an incidence matrix")
    return np.array(points)
