"""A set system as a class: each set is the hypothesis that is 1 on it, and 0 elsewhere."""

import re
from collections.abc import Callable, Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np

from verifier.classes.table import MAX_SIDE, Table, refuse_if_huge
from verifier.kernel.errors import BadInput, refuse_above
from verifier.readers import printed
from verifier.readers.labels import TextCells, flawed, label, numbered, tabulate
from verifier.readers.text import Meant, at, bare, is_frame, listed, nested, repeated

_EMPTY_SET = re.compile(r'^[ \t,;]*"?(?:\{ ?\}|\[ ?\]|∅|set\(\))"?[ \t,;]*$', re.MULTILINE)
_BLANK = re.compile(r"^[ \t,;]*\n", re.MULTILINE)
_QUOTED = re.compile(r'"(?:[^"\n]|"")*+"')
_NAME = re.compile(rf"{_QUOTED.pattern}|[^\s,;]+")
# Between two names: a delimiter of CSV, or else spaces alone.
_DELIMITED = re.compile(r"[^\s,;] *+[,;\t][ ,;\t]*+[^\s,;]")
_SPACED = re.compile(r"[^\s,;] ++[^\s,;]")
# Signs of a comment, a set's own name or brackets, a table's rule, or an open quote.
_STRAY = re.compile(r'^[#{\[]|:$|\||^"|^[^"]*"$')


def read(path: str, content: str, header: bool | None) -> Table:
    """A file with a set on each line, or a printed list of sets."""
    meant, text = Meant.declared(content), bare(content)
    if printed.STARTS.match(_EMPTY_SET.sub("", text)):
        data = nested(path, text, matrix=False)
        if data is not None:
            with at(path):
                return from_data(data, meant, header)
    if (blank := _BLANK.search(content)) and not _EMPTY_SET.search(text):
        raise BadInput(
            f"{path}, line {_line_of(blank)}: a blank line could be the empty set or nothing: "
            "write {} for the empty set, or remove the line"
        )
    unquoted = _QUOTED.sub("q", _EMPTY_SET.sub("", text))
    if _DELIMITED.search(unquoted) and (spaced := _SPACED.search(unquoted)):
        raise BadInput(
            f"{path}, line {_line_of(spaced)}: a space could separate two points or be part of "
            "a name: use one separator throughout, and put quotes around a name with a space"
        )
    refuse_above(MAX_SIDE, text.count("\n"), f"lines of {path}")
    sets, lines = list[list[str]](), list[int]()
    for number, line in enumerate(text.split("\n"), 1):
        if names := _NAME.findall(line):
            sets.append([] if _EMPTY_SET.match(line) else list(map(_unquoted, names)))
            lines.append(number)
    if not any(sets):
        raise BadInput(f"{path}: there is no point")
    return _table(sets, None, meant, header, lambda row: f"{path}, line {lines[row]}: ")


def _line_of(found: re.Match[str]) -> int:
    return found.string.count("\n", 0, found.start()) + 1


def _unquoted(name: str) -> str:
    return name[1:-1].replace('""', '"') if name[0] == '"' == name[-1] else name


def from_data(data: Any, meant: Meant, header: bool | None = None) -> Table:
    """A list of sets, or a dict from the hypotheses' names to their sets."""
    if is_frame(data):
        raise BadInput("a data frame is a table: give a list of sets, or leave sets out")
    names = None
    if isinstance(data, Mapping):
        names, data = list(map(label, data)), list(data.values())
    given = listed(data, "a list of sets", MAX_SIDE, any_order=True)
    sets = [listed(one, "a set of points", MAX_SIDE, any_order=True) for one in given]
    return _table(sets, names, meant, header, lambda row: f"set {row}: ")


def _table(
    sets: Sequence[Sequence[Any]],
    hypotheses: Sequence[str] | None,
    meant: Meant,
    header: bool | None,
    place: Callable[[int], str],
) -> Table:
    """With `header`, the first set is no hypothesis: it lists all the points, in order."""
    members, texts = numbered(chain.from_iterable(sets))
    owners = np.repeat(np.arange(len(sets)), list(map(len, sets)))
    if header and sets:
        points = list(map(label, sets[0]))
    else:
        points = sorted(set(texts), key=lambda text: (len(text), text))
    column = {point: x for x, point in enumerate(points)}
    if flaw := _flawed(texts, column, meant):
        first_use = np.argmax(members == texts.index(flaw[0]))
        raise BadInput(place(int(owners[first_use])) + flaw[1])
    refuse_if_huge(len(sets), len(points))
    cells = np.zeros((len(sets), len(points)), np.uint8)
    cells[owners, np.array([column[text] for text in texts], np.int64)[members]] = 1
    for row, (one, size) in enumerate(zip(sets, cells.sum(axis=1).tolist(), strict=True)):
        if size < len(one):
            raise BadInput(
                f"{place(row)}the point {repeated(map(label, one))} is there twice: "
                "list each once, or leave --sets out if this is a row of labels"
            )
    top = int(bool(header))
    body = TextCells(cells[top:], ["0", "1"])  # type: ignore[arg-type]
    return tabulate(body, points, hypotheses and hypotheses[top:], meant)


def _flawed(texts: list[str], points: Mapping[str, int], meant: Meant) -> tuple[str, str] | None:
    """The first text that is no point's name, and the refusal of it."""
    for text in texts:
        if not text:
            return text, "a point has no name"
        if text not in points:
            return text, f"{text:.60} is not among the points that the first row lists"
        if text in meant.labels:
            continue
        if printed.RANGE.fullmatch(text):
            return text, f"{text:.60} {printed.NO_RANGE}"
        if _STRAY.search(text):
            return text, f"{text:.60} is out of place: a line has names of points, and nothing else"
    return flawed(texts, meant)
