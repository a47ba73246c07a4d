"""Users' labels and names: as text, as a table, and as references to a table."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import chain, count
from numbers import Integral, Real
from typing import Any
from unicodedata import normalize

import numpy as np

from verifier.classes.ranges import ClassRange
from verifier.classes.table import Table, refuse_if_huge
from verifier.kernel.errors import BadInput
from verifier.kernel.fields import Ints
from verifier.readers import suggestion
from verifier.readers.printed import ELIDED, LEFT_OUT
from verifier.readers.text import Meant, repeated

_DECIMAL = re.compile(r"[-+]?(?:0|[1-9][0-9]{0,99})\.[0-9]{0,99}(?:[eE][-+]?[0-9]{1,2})?")
# As R, numpy, pandas, SQL, Weka, Mathematica and any spreadsheet write a missing value.
_MISSING = re.compile(
    r"NA|N/A|n/a|<NA>|[-+]?(?:nan|NaN|NAN)|NaT|None|null|NULL|Null|Indeterminate|Missing\[.*\]"
    r"|#[^\s#]+[!?]|#N/?[ABDV]|#{3,}|Err:\d+|\?"
)
_TRUTHS = {"true": "1", "false": "0"}
TRUTH_VALUES = {"TRUE", "FALSE", "True", "False", "true", "false"}
_SIGNS = re.compile(r"[][(){}#]")


def label(value: Any) -> str:
    """A label or a name as text: trimmed, with 1.0 as 1. It is empty if the value is missing.

    >>> label(" a "), label("1.0e+00"), label(2.0), label("01"), label(None)
    ('a', '1', '2', '01', '')
    """
    if not isinstance(value, str):
        if isinstance(value, Integral | np.bool_):
            return str(int(value))
        if value is None or type(value).__name__ in ("NAType", "NaTType"):
            return ""
        if isinstance(value, Real | Decimal):
            value = "" if value != value else re.sub(r"^(-?\d)(?=[eE]\+)", r"\1.0", str(value))
        elif isinstance(value, bytes):
            value = value.decode(errors="backslashreplace")
        elif isinstance(value, tuple | frozenset):
            parts = list(map(label, value))
            value = f"({','.join(parts if isinstance(value, tuple) else sorted(parts))})"
        elif isinstance(value, Iterable) or " at 0x" in str(value):
            raise BadInput(f"{value!r:.40} cannot be a label or a name: use text or a number")
    text = str(value).strip()
    if "." in text and _DECIMAL.fullmatch(text) and Decimal(text) == int(Decimal(text)):
        return str(int(Decimal(text)))
    if text.isascii():
        return text
    # An accent may be a character of its own, as macOS saves it: the name is the same.
    return normalize("NFC", text.encode(errors="backslashreplace").decode().strip("\ufeff\u200b "))


def is_missing(text: str) -> bool:
    return bool(_MISSING.fullmatch(text))


def _has_remark(text: str, labels: set[str]) -> bool:
    """Whether this is a number or another label, with a comment after it."""
    before, sign, _ = map(str.strip, text.partition(" # "))
    return bool(sign) and (before.isdecimal() or before in labels)


def flawed(texts: Sequence[str], meant: Meant) -> tuple[str, str] | None:
    """The first text that is more likely a slip than a label, and the refusal of it."""
    known = set(texts)
    for text in texts:
        if text in meant.labels or (text[-1:].isdecimal() and text.isalnum()):
            continue
        if is_missing(text):
            cause = "is a missing value: fill it in"
        elif ELIDED.fullmatch(text):
            cause = LEFT_OUT
        elif text.endswith("\\\\"):
            cause = "ends a row in LaTeX: remove those, and write commas for &"
        elif not _SIGNS.search(text):
            continue
        elif _has_remark(text, known):
            cause = "looks like a comment: give a comment a line of its own"
        elif len(text) > 1 and sum(map(text.count, "[({")) != sum(map(text.count, "])}")):
            cause = "looks like a piece of a printed list: keep only the list in the file"
        else:
            continue
        return text, f"{text:.60} {cause}. If it is meant as a label, {meant.how('labels', text)}"
    return None


@dataclass
class TextCells:
    """Row r holds `texts[cells[r, c]]` in column c. A text may be listed twice, or be unused."""

    cells: Ints
    texts: list[str]

    def row(self, r: int) -> list[str]:
        return [self.texts[i] for i in self.cells[r].tolist()]

    def column(self, c: int) -> list[str]:
        return [self.texts[i] for i in self.cells[:, c].tolist()]

    def like_first(self) -> list[int]:
        """The later rows that equal the first."""
        rows = np.flatnonzero(self.cells[:, 0] == self.cells[0, 0])[1:]
        return rows[(self.cells[rows] == self.cells[0]).all(axis=1)].tolist()  # type: ignore[no-any-return]

    def others(self) -> set[str]:
        """The texts of the rows that differ from the first."""
        again = self.like_first()
        return TextCells(np.delete(self.cells, again, 0) if again else self.cells, self.texts)[
            1:
        ].used()

    def __getitem__(self, part: Any) -> "TextCells":
        return TextCells(self.cells[part], self.texts)

    def used(self) -> set[str]:
        seen = np.zeros(len(self.texts), dtype=bool)
        seen[self.cells] = True
        return {self.texts[i] for i in np.flatnonzero(seen).tolist()}


def narrow(positions: Ints | Sequence[int], length: int) -> Ints:
    """Positions in a list of this length, in as few bytes as they need."""
    return np.asarray(positions, np.min_scalar_type(length))


def numbered(values: Iterable[Any], length: int = -1) -> tuple[Ints, list[str]]:
    """Each value as a position in a list of texts. Only the distinct values are made into text."""
    position = defaultdict[Any, int](count().__next__)
    try:
        codes = np.fromiter(map(position.__getitem__, values), np.int64, length)
    except TypeError:
        raise BadInput("a list or an object cannot be a label or a name") from None
    return codes, list(map(label, position))


def encode(rows: Sequence[Sequence[Any]]) -> TextCells:
    """Rows of labels, which must have one length."""
    _require_even(rows)
    shape = len(rows), len(rows[0]) if rows else 0
    refuse_if_huge(*shape)
    codes, texts = numbered(chain.from_iterable(rows), shape[0] * shape[1])
    return TextCells(narrow(codes, len(texts)).reshape(shape), texts)


def _require_even(rows: Sequence[Sequence[Any]]) -> None:
    if len(set(map(len, rows))) > 1:
        h = next(h for h, row in enumerate(rows) if len(row) != len(rows[0]))
        raise BadInput(f"row {h} has {len(rows[h])} labels, and row 0 has {len(rows[0])}")


def spelled(words: Sequence[str], meant: Meant) -> TextCells:
    """Words with a label for each letter, or with spaces or commas between their labels."""
    whole = "".join(words)
    if not whole.isdecimal():
        words = [normalize("NFC", word) for word in words]
        whole = "".join(words)
        if re.search(r"[\s,]", whole):
            return encode([re.split(r"\s*,\s*|\s+", unbracketed(word)) for word in words])
        gaps = [word for word in words if is_missing(word) or ELIDED.fullmatch(word)]
        if flaw := flawed(gaps, meant):
            raise BadInput(f"row {words.index(flaw[0])}: {flaw[1]}")
    _require_even(words)
    refuse_if_huge(len(words), len(words[0]))
    letters = np.frombuffer(whole.encode("utf-32-le", "surrogatepass"), "<u4")
    present = np.bincount(letters) > 0
    cells = (present.cumsum() - 1)[letters].reshape(len(words), len(words[0]))
    return TextCells(cells, [label(chr(code)) for code in np.flatnonzero(present)])


def unbracketed(text: str) -> str:
    """A list in one cell, such as `['a', 'b']` or `{a,b}`, as its entries between commas."""
    if found := re.fullmatch(r"\s*[\[({]([^][(){}]*?),?[\])}]\s*", text):
        return re.sub(r"(?<![^\s,])'([^',]*)'", r"\1", found[1]).strip()
    return text


@dataclass(frozen=True, eq=False)
class GivenTable(Table):
    """A table with its rows as given: row r, named `rows[r]`, is hypothesis `of_row[r]`."""

    rows: Sequence[str] = ()
    of_row: Sequence[int] = ()


def tabulate(
    grid: TextCells,
    points: Sequence[str] | None,
    rows: Sequence[str] | None,
    meant: Meant,
    place: Callable[[int], str] = lambda row: "",
) -> Table:
    """The class of a grid. `place(-1)` starts a refusal of the points' names."""
    height, width = grid.cells.shape
    if not height * width:
        raise BadInput(f"{place(-1)}there is no {'point' if height else 'hypothesis'}")
    points = _names(points, width, "point", lambda _: place(-1))
    if len(set(points)) < width:
        raise BadInput(f"{place(-1)}two points are named {repeated(points)}")
    rows = _names(rows, height, "hypothesis", place)
    labels = sorted(grid.used(), key=lambda text: (len(text), text))
    position = {text: i for i, text in enumerate(labels)}
    cells = narrow([position.get(text, 0) for text in grid.texts], len(labels))[grid.cells]
    if flaw := flawed(labels, meant) if labels[0] else ("", ""):
        h, x = divmod(int((cells == position[flaw[0]]).argmax()), width)
        where = f"{place(h)}hypothesis {rows[h]} has no label at point {points[x]}"
        raise BadInput(f"{where}: {flaw[1]}" if flaw[1] else where)
    if clash := _truth_beside_digit(cells, position, meant):
        h, x, text = clash
        raise BadInput(
            f"{place(h)}point {points[x]} has both {text} and {_TRUTHS[text.lower()]}: write one "
            f"of them throughout. If they are different labels, {meant.how('labels', text)}"
        )
    words = np.ascontiguousarray(cells).view(f"V{cells.itemsize * width}").ravel().tolist()
    of_row = list(map(defaultdict[bytes, int](count().__next__).__getitem__, words))
    kept = np.unique(of_row, return_index=True)[1]
    hypotheses = tuple(map(rows.__getitem__, kept.tolist()))
    if len(set(rows)) < height:
        meaning: dict[str, int] = {}
        for r, (name, h) in enumerate(zip(rows, of_row, strict=True)):
            if meaning.setdefault(name, h) != h:
                raise BadInput(f"{place(r)}two different hypotheses are named {name}")
    distinct = cells[kept].astype(np.int64)
    return GivenTable(distinct, tuple(labels), tuple(points), hypotheses, None, rows, of_row)


def _truth_beside_digit(
    cells: Ints, position: Mapping[str, int], meant: Meant
) -> tuple[int, int, str] | None:
    """A cell such as TRUE at a point that also has the label 1, with its text."""
    for text in sorted(TRUTH_VALUES & position.keys() - meant.labels):
        digit = position.get(_TRUTHS[text.lower()], -1)
        for h, x in np.argwhere((cells == position[text]) & (cells == digit).any(axis=0)):
            return h, x, text
    return None


def _names(
    names: Sequence[str] | None, size: int, what: str, place: Callable[[int], str]
) -> Sequence[str]:
    if names is None:
        return list(map(str, range(size)))
    if len(names) != size:
        raise BadInput(f"{len(names)} {what} names are given, and the table needs {size}")
    if "" in names:
        raise BadInput(f"{place(names.index(''))}{what} {names.index('')} has no name")
    return names


def table_in(context: Mapping[str, Any]) -> Table | None:
    """The class among the arguments read so far, if there is just one."""
    for value in context.values():
        if isinstance(value, ClassRange) and len(value.members) == 1:
            return value.members[0][1]
        if isinstance(value, Table):
            return value
    return None


@dataclass
class Names:
    """Finds a point or a hypothesis by its name, or by its 0-based index in the user's table."""

    what: str
    names: Sequence[str]
    meanings: Sequence[int]

    @classmethod
    def of_points(cls, table: Table) -> "Names":
        return cls("point", table.points, range(len(table.points)))

    @classmethod
    def of_hypotheses(cls, table: Table) -> "Names":
        if isinstance(table, GivenTable):
            return cls("hypothesis", table.rows, table.of_row)
        return cls("hypothesis", table.hypotheses, range(len(table.hypotheses)))

    @cached_property
    def _by_name(self) -> dict[str, int]:
        return dict(zip(self.names, self.meanings, strict=True))

    def __call__(self, reference: Any) -> int:
        name = "" if isinstance(reference, bool) else label(reference)
        size = len(self.names)
        named = self._by_name.get(name)
        if named is not None and isinstance(reference, str):
            return named
        if name.isdecimal() and len(name) < 10 and int(name) < size:
            if named not in (None, self.meanings[int(name)]):
                raise BadInput(
                    f"{name} is the name of one {self.what} and the index of another: "
                    f'write "{name}" or "{self.names[int(name)]}"'
                )
            return self.meanings[int(name)]
        if named is not None:
            return named
        raise BadInput(
            f"there is no {self.what} {name or reference!s:.40}: give a name, or an index "
            f"from 0 to {size - 1}.{suggestion(name[:40], list(self.names[:1000]))}"
        )
