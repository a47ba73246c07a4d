"""A user's file as text, as nested data or as a sheet; and data in memory as plain lists."""

import io
import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping, MappingView, Sequence, Set
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice
from typing import Any

import numpy as np

from verifier.classes.table import MAX_CELLS
from verifier.files import PathLike
from verifier.kernel.errors import BadInput, PastLimit
from verifier.readers import printed, workbooks
from verifier.readers.sheets import MAX_ROWS, parse_sheet, without_asides

MAX_FILE_BYTES = 1 << 28
FOLDER = ContextVar("folder", default="")  # where paths start, while a user's claim runs

# What a program's session shows above a value.
_PREAMBLE = re.compile(
    r"""(?:\s*\n|\ *(?:
        (?:>>>?|sage:|gap>|julia>|octave:\d+>|In\ ?\[\d+\]:=?)\ .*\n   # a command
        |>\ [^\W\d][\w.()]*\n                                          # one in R
        |(?:Out\[\d+\](?://\w+)?[=:]|\w+\ *(?::?=|<-))(?=\ *(?:\n|[\[{(]|[\w.]+\())  # a name
        |\d+\ ?[x×]\ ?\d+\ .*(?i:array|matrix).*\n                     # a size
        |\(\*\ [^*]*\*\)|%\ [^\W\d]{2}.*\n                             # a comment
    ))*+""",
    re.VERBOSE,
)
_DECLARATION = re.compile(r"^[ \t]*# +(labels|points):(.*)", re.MULTILINE)


def is_path(source: Any) -> bool:
    return isinstance(source, str | os.PathLike)


def located(path: PathLike) -> str:
    """A path from FOLDER. It stays relative if it can, as a supplement copies such files."""
    folder, name = FOLDER.get(), os.fsdecode(path)
    return name if not folder or os.path.samefile(".", folder) else os.path.join(folder, name)


def exists(path: str) -> bool:
    return bool(path) and os.path.lexists(located(path))


def is_array(path: PathLike) -> bool:
    return os.fsdecode(path).lower().endswith(".npy")


def is_graph(source: Any) -> bool:
    return hasattr(source, "is_directed") and hasattr(source, "edges")


def is_frame(source: Any) -> bool:
    return hasattr(source, "columns") and hasattr(source, "to_numpy")


@contextmanager
def at(place: object) -> Iterator[None]:
    """Put the place in front of a refusal."""
    try:
        yield
    except BadInput as error:
        raise type(error)(f"{place}: {error}") from None


def read_bytes(path: PathLike) -> bytes:
    try:
        with open(located(path), "rb") as file:
            too_long = os.fstat(file.fileno()).st_size > MAX_FILE_BYTES
            data = b"" if too_long else file.read(MAX_FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        raise BadInput(f"{path} cannot be read: {getattr(error, 'strerror', error)}") from None
    if too_long or len(data) > MAX_FILE_BYTES:
        raise PastLimit(f"{path} is past the limit of {MAX_FILE_BYTES >> 20} MiB")
    return data


def read_text(path: PathLike) -> str:
    """A UTF-8 file, with `\\n` for every line ending, or the sheet of a workbook."""
    if book := workbooks.NAME.fullmatch(os.fsdecode(path)):
        data = read_bytes(book[1])
        with at(path):
            return workbooks.as_text(data, book[2])
    try:
        text = io.TextIOWrapper(io.BytesIO(read_bytes(path)), encoding="utf-8-sig").read()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
    else:
        if "\0" not in text:
            return text
        line = text.count("\n", 0, text.index("\0")) + 1
    raise BadInput(
        f"{path}, line {line}: this is not UTF-8 text: save it as UTF-8 (CSV UTF-8), or as .xlsx"
    )


@dataclass(frozen=True)
class Meant:
    """The labels and the points that the user says are meant as such, whatever they look like."""

    labels: frozenset[str] = frozenset()
    points: frozenset[str] = frozenset()
    in_file: bool = False

    @classmethod
    def declared(cls, text: str) -> "Meant":
        """From the comments `# labels: NA, nan` and `# points: id`."""
        said = {"labels": set[str](), "points": set[str]()}
        for key, rest in _DECLARATION.findall(text if "#" in text else ""):
            said[key] |= set(map(str.strip, [rest, *re.split("[,;\t]", rest)]))
        return cls(frozenset(said["labels"]), frozenset(said["points"]), in_file=True)

    def how(self, key: str, name: str) -> str:
        """How to say that a label or a point is meant."""
        if self.in_file:
            return f"add the line `# {key}: {name:.60}`"
        names = repr(name[:60]) if key == "labels" else "every point's name"
        return f'give {{"table": ..., "{key}": [{names}]}}'


def load(path: PathLike, matrix: bool = False) -> tuple[Any, Meant]:
    """A file's content: lists and dicts if it has brackets, and otherwise a `Sheet`."""
    if is_array(path):
        return _array(path), Meant()
    return parsed(path, read_text(path), matrix)


def parsed(path: PathLike, text: str, matrix: bool = False) -> tuple[Any, Meant]:
    """As `load`, for a file that has been read."""
    if matrix and len(text) > 2 * MAX_CELLS and max(map(text.count, ",;\t|")) > 2 * MAX_CELLS:
        raise PastLimit(f"{path} is past the limit of {MAX_CELLS:,} cells")
    meant, text = Meant.declared(text), bare(text)
    data = nested(path, text, matrix)
    return parse_sheet(path, text) if data is None else data, meant


def bare(text: str) -> str:
    """The text without what surrounds the data. Every line keeps its number."""
    text = without_asides(re.sub("[⎡⎢⎣⎤⎥⎦]", " ", text) if "⎡" in text else text)  # SymPy's frame
    above = _PREAMBLE.match(text)
    return "\n" * above[0].count("\n") + text[above.end() :] if above and above[0] else text


def nested(path: PathLike, text: str, matrix: bool) -> Any:
    """JSON or printed lists, or None if the text is neither. A number in it stays exact."""
    suffix = os.path.splitext(os.fsdecode(path))[1].lower()
    if not printed.STARTS.match(text):
        if suffix == ".json":
            raise BadInput(f"{path}: this is not valid JSON: it starts with neither [ nor {{")
        return None
    with at(path):
        try:
            return json.loads(text, parse_float=Decimal, object_pairs_hook=_object)
        except BadInput:
            raise
        except (ValueError, ArithmeticError, RecursionError):
            pass
    try:
        return printed.parse(text, matrix)
    except BadInput as error:
        # The first cell of a sheet may be a label such as (0,1).
        if suffix in (".csv", ".tsv") or re.match(r"\s*\([^()\s]*\)", text):
            return None
        raise BadInput(f"{path}, {error}") from None


def _array(path: PathLike) -> Any:
    data = read_bytes(path)
    try:
        return np.lib.format.read_array(io.BytesIO(data), allow_pickle=False)
    except Exception as error:  # a damaged header raises whatever Python's own parser does
        cause = f"this is not a .npy array of numbers or text ({error!s:.80})"
        raise BadInput(f"{path}: {cause}") from None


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


def listed(value: Any, what: str, limit: int = MAX_ROWS, any_order: bool = False) -> Sequence[Any]:
    """A list, tuple, iterator or array as a sequence, or a data frame as its rows.

    A set is taken only where `any_order` will do, and it is sorted so that runs agree.
    """
    if type(value) not in (list, tuple):
        if is_graph(value):
            raise BadInput(f"expected {what}, and found a graph")
        if isinstance(value, Set | printed.Unordered) and not isinstance(value, MappingView):
            if not any_order:
                raise BadInput(f"expected {what}, and found a set, which has no order")
            value = sorted(value, key=repr) if isinstance(value, Set) else value
        elif is_frame(value):
            value = zip(*(listed(column, what, limit) for column in columns_of(value)), strict=True)
        elif hasattr(value, "__array__"):
            value = _entries(np.asanyarray(value))
        if isinstance(value, str | bytes | Mapping) or not isinstance(value, Iterable):
            raise BadInput(f"expected {what}, and found {value!r:.40}")
        value = value if isinstance(value, list) else list(islice(value, limit + 1))
    if len(value) > limit:
        raise PastLimit(f"the limit is {limit:,} entries in {what}")
    return value  # type: ignore[no-any-return]


def _entries(array: Any) -> Any:
    """As `tolist`, except that a float32 keeps the decimal that it prints as."""
    if array.dtype.names and array.ndim == 1:
        return zip(*(_entries(array[name]) for name in array.dtype.names), strict=True)
    if array.dtype.kind == "f" and array.itemsize < 8:
        array = array.astype(str).astype(float)
    return array.tolist()


def columns_of(frame: Any) -> list[Any]:
    """Each column with its own type. One array for all would round large integers to floats."""
    if hasattr(frame, "items"):
        return [column for _, column in frame.items()]
    return [frame[name] for name in frame.columns]


def by_name(value: Any) -> Any:
    """A pandas series as a dict, since its index says what each entry is for. Else the value."""
    if not (hasattr(value, "index") and hasattr(value, "to_numpy")) or is_frame(value):
        return value
    found = dict(zip(value.index, listed(value, "a series"), strict=True))
    if len(found) < len(value):
        raise BadInput(f"{repeated(map(str, value.index))} has two rows")
    return found


def keyed(value: Any, needed: Sequence[str], optional: Sequence[str] = ()) -> Mapping[str, Any]:
    """An object with these keys and no other, as a misspelt key would be ignored in silence."""
    if not isinstance(value, Mapping):
        form = " and ".join(map(json.dumps, needed))
        raise BadInput(f"expected an object with {form}, and found {value!r:.40}")
    for key in value:
        if key not in needed and key not in optional:
            raise BadInput(f"the key {key!r:.40} is none of {', '.join([*needed, *optional])}")
    for key in needed:
        if key not in value:
            raise BadInput(f'"{key}" is missing')
    return value
