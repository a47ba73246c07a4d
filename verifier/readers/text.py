"""Text files as people save them: as text, as rows of cells, or as JSON with exact numbers."""

import csv
import gc
import io
import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice
from typing import Any

import numpy as np

from verifier.files import PathLike
from verifier.kernel.errors import BadInput

MAX_FILE_BYTES = 1 << 28
MAX_ROWS = 10_000_000

_DELIMITERS = "\t;,|"
_COMMENT = re.compile(r'^[ \t]*(?:#+ .*|#|"?sep=.\W*|\|?[ :]*---[-:| ]*\|[-:| ]*)$', re.MULTILINE)
_FENCE = re.compile(r"^```\w*$", re.MULTILINE)
_HASH = re.compile(r"^[ \t]*#.*", re.MULTILINE)
_QUOTED = re.compile(r'"[^"]*"|\([^()]*\)')


def is_path(source: Any) -> bool:
    return isinstance(source, str | os.PathLike)


@contextmanager
def at(place: object) -> Iterator[None]:
    """Put the place in front of a refusal."""
    try:
        yield
    except BadInput as error:
        raise BadInput(f"{place}: {error}") from None


def read_bytes(path: PathLike) -> bytes:
    try:
        with open(path, "rb") as file:
            too_long = os.fstat(file.fileno()).st_size > MAX_FILE_BYTES
            data = b"" if too_long else file.read(MAX_FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        raise BadInput(f"{path} cannot be read: {getattr(error, 'strerror', error)}") from None
    if too_long or len(data) > MAX_FILE_BYTES:
        raise BadInput(f"{path} is past the limit of {MAX_FILE_BYTES >> 20} MiB")
    return data


def read_text(path: PathLike) -> str:
    """A UTF-8 file, with `\\n` for every line ending, and without Markdown's code fences."""
    try:
        text = io.TextIOWrapper(io.BytesIO(read_bytes(path)), encoding="utf-8-sig").read()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
    else:
        if "\0" not in text:
            return _FENCE.sub("", text) if "```" in text else text
        line = text.count("\n", 0, text.index("\0")) + 1
    raise BadInput(f"{path}, line {line}: this is not UTF-8 text: save it as UTF-8 (CSV UTF-8)")


def is_json(path: PathLike, text: str) -> bool:
    suffix = os.path.splitext(path)[1].lower()
    return suffix == ".json" or (
        suffix not in (".csv", ".tsv") and bool(re.match(r"\s*[\[{]", text))
    )


def parse_json(path: PathLike, text: str) -> Any:
    """JSON in which 0.1 is a Decimal, so that `readers.number` reads it exactly."""
    with at(path):
        try:
            return json.loads(text, parse_float=Decimal, object_pairs_hook=_object)
        except json.JSONDecodeError as error:
            place, cause = f"line {error.lineno}, column {error.colno}", error.msg.lower()
        except RecursionError:
            raise BadInput("the JSON is nested too deeply") from None
        except BadInput:
            raise
        except (ValueError, ArithmeticError):
            raise BadInput("a number has too many digits") from None
    raise BadInput(f"{path}, {place}: this is not valid JSON: {cause.removesuffix(' at')}")


def read_json(path: PathLike) -> Any:
    return parse_json(path, read_text(path))


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        raise BadInput(f"the key {repeated(key for key, _ in pairs)!r:.40} is repeated")
    return found


def repeated(names: Iterable[str]) -> str | None:
    """The first name that has come before."""
    seen = set()
    for name in names:
        if name in seen:
            return name
        seen.add(name)
    return None


def listed(value: Any, what: str, limit: int = MAX_ROWS) -> Sequence[Any]:
    """A list, tuple, array or iterator as a sequence. A set is sorted, so that runs agree."""
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, str | bytes | Mapping) or not isinstance(value, Iterable):
        raise BadInput(f"expected {what}, and found {value!r:.40}")
    found = value if isinstance(value, list | tuple) else list(islice(value, limit + 1))
    if len(found) > limit:
        raise BadInput(f"the limit is {limit:,} entries in {what}")
    return sorted(found, key=repr) if isinstance(value, Set) else found


def keyed(value: Any, needed: Sequence[str], optional: Sequence[str] = ()) -> Mapping[str, Any]:
    """An object with these keys and no other, as a misspelt key would be ignored in silence."""
    form = " and ".join(map(json.dumps, needed))
    if not isinstance(value, Mapping):
        raise BadInput(f"expected an object with {form}, and found {value!r:.40}")
    for key in value:
        if key not in needed and key not in optional:
            raise BadInput(f"the key {key!r:.40} is none of {', '.join([*needed, *optional])}")
    for key in needed:
        if key not in value:
            raise BadInput(f'"{key}" is missing')
    return value


@dataclass
class Sheet:
    """The rows that hold anything, each with its line. Cells are not trimmed."""

    path: PathLike
    delimiter: str | None  # None stands for spaces
    rows: list[list[str]]
    lines: list[int]

    def place(self, row: int) -> str:
        return f"{self.path}, line {self.lines[row]}"

    def skip(self, count: int) -> None:
        del self.rows[:count], self.lines[:count]


def parse_sheet(path: PathLike, text: str) -> Sheet:
    """CSV with commas, semicolons, tabs or bars, or cells between spaces. `# ` starts a comment."""
    if text.count("\n") > MAX_ROWS:
        raise BadInput(f"{path} is past the limit of {MAX_ROWS:,} lines")
    if "#" in text or "---" in text or "sep=" in text[:9]:
        text = _COMMENT.sub("", text)
    sheet = Sheet(path, _delimiter(text), [], [])
    for doubt in _HASH.finditer(text if "#" in text else ""):
        if len(doubt[0].split(sheet.delimiter)) > 1:
            line = text.count("\n", 0, doubt.start()) + 1
            raise BadInput(
                f"{path}, line {line}: this could be a comment or a row: "
                "put a space after # for a comment, or quotes around the cell for a row"
            )
    collecting = gc.isenabled()
    gc.disable()  # it would walk the rows again and again, for most of the time taken
    try:
        for line, row in _rows(sheet, text):
            if row and (row[0].strip() or "".join(row).strip()):
                sheet.rows.append(row)
                sheet.lines.append(line)
    finally:
        if collecting:
            gc.enable()
    return sheet


def _delimiter(text: str) -> str | None:
    """The delimiter that most of the first lines hold outside quotes and brackets, if half do."""
    lines = [_QUOTED.sub("q", line[0]) for line in islice(re.finditer(r".+", text), 200)]
    lines = [line for line in lines if line.strip()]
    held = {d: sum(d in (x.strip() if d == "\t" else x) for x in lines) for d in _DELIMITERS}
    best = max(held, key=held.__getitem__)
    return best if held[best] and 2 * held[best] >= len(lines) else None


def _rows(sheet: Sheet, text: str) -> Iterator[tuple[int, list[str]]]:
    if '"' not in text:
        yield from enumerate((line.split(sheet.delimiter) for line in text.split("\n")), 1)
        return
    delimiter, line = sheet.delimiter or " ", 1
    text = text if sheet.delimiter else re.sub(r"[^\S\n]", " ", text)
    # The strict reader notices an open quote, but takes no space after a closing one.
    if '" ' in text and sheet.delimiter:
        text = re.sub(rf'" +(?=[{delimiter}\n]|\Z)', '"', text)
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for row in reader:
            yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        raise BadInput(f"{sheet.path}, line {line}: a quote is out of place ({error})") from None
