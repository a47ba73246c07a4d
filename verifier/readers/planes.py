"""Plane files: one line of the plane per row, as point numbers from 0 or from 1."""

import os
import re
from math import isqrt
from typing import Any

import numpy as np

from verifier.classes.planes import MAX_LISTED_ORDER, ListedPlane
from verifier.kernel.errors import BadInput
from verifier.kernel.fields import Ints
from verifier.readers.labels import label
from verifier.readers.text import read_text

_SEPARATORS = str.maketrans(',;[](){}"', " " * 9)
_POINT = re.compile(r"[0-9]{1,9}")
_FORM = "write one line of the plane per row, as point numbers between spaces"


def read(source: Any, context: dict[str, Any]) -> ListedPlane:
    if isinstance(source, ListedPlane):
        return source
    if isinstance(source, str | os.PathLike):
        name, rows = str(source), read_text(source).splitlines()
    else:
        try:
            name, rows = "plane", [" ".join(map(str, row)) for row in source]
        except TypeError:
            raise BadInput("plane: give a file, or a list of lists of point numbers") from None
    cleaned = (row.partition("#")[0].translate(_SEPARATORS).strip() for row in rows)
    numbered = {f"{name}, line {at}": row for at, row in enumerate(cleaned, 1) if row}
    size, q = len(numbered), isqrt(len(numbered))
    if q > MAX_LISTED_ORDER:
        raise BadInput(f"{name}: {size:,} rows is past the limit of order {MAX_LISTED_ORDER}")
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


def _points(place: str, row: str) -> Ints:
    words = row.split()
    if not ("".join(words).isdecimal() and row.isascii() and max(map(len, words)) < 10):
        words = list(map(label, words))  # numpy saves 3 as 3.000000000000000000e+00
        if bad := next((word for word in words if not _POINT.fullmatch(word)), None):
            raise BadInput(f"{place}: {bad[:40]!r} is not a point number: {_FORM}")
    points = list(map(int, words))
    if len(set(points)) < len(points):
        raise BadInput(f"{place}: a point is listed twice: {_FORM}, not an incidence matrix")
    return np.array(points)
