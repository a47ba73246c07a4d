"""A class as a CSV file that the product reads back as that class, and a spreadsheet as text."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from verifier.classes.table import Table
from verifier.kernel.errors import BadInput
from verifier.readers import classes, headings
from verifier.readers.labels import TRUTH_VALUES, TextCells, flawed
from verifier.readers.text import Meant

_PLAIN = re.compile(r"-?[0-9]+|[\w*$][\w*$./-]*")
_FORMULA = re.compile(r'(?:^|[,;\t])"?[-+=@]')


def _cell(text: str) -> str:
    """A space keeps a spreadsheet from taking a text for a formula, and the reader drops it."""
    if _PLAIN.fullmatch(text):
        return text
    return '"' + " " * bool(_FORMULA.match(text)) + text.replace('"', '""') + '"'


def marked(table: Table, undefined: str | None) -> tuple[Table, str]:
    """The class with one label in all its undefined cells, and that label if there is one."""
    if table.gaps is None or not table.gaps.any():
        return table, undefined or ""
    defined = {table.labels[y] for y in np.unique(table.cells[~table.gaps])}
    mark = undefined or "*"
    while not undefined and mark in defined:
        mark += "*"
    cells = np.where(table.gaps, len(table.labels), table.cells)
    return replace(table, cells=cells, labels=(*table.labels, mark), gaps=None), mark


def _declarations(table: Table) -> Iterator[tuple[str, str]]:
    """The labels and the points that the reader would doubt, unless it is told of them."""
    meant = Meant(frozenset(TRUTH_VALUES.intersection(table.labels)))
    while flaw := flawed(table.labels, meant):
        meant = replace(meant, labels=meant.labels | {flaw[0]})
    body, by_content = TextCells(table.cells, list(table.labels)), headings.rising(table.hypotheses)
    while doubt := headings.doubtful_column(body, table.points, meant, by_content):
        meant = replace(meant, points=meant.points | {doubt[0]})
    yield from (("labels", text) for text in sorted(meant.labels))
    yield from (("points", text) for text in sorted(meant.points))


def _lines(table: Table) -> Iterator[str]:
    for key, text in _declarations(table):
        if not _FORMULA.search(f" {text}") and text.isprintable():  # a comment has no quotes
            yield f"# {key}: {text}"
    yield ",".join(["hypothesis", *map(_cell, table.points)])
    labels = np.array(list(map(_cell, table.labels)), dtype=object)
    for name, row in zip(table.hypotheses, table.cells, strict=True):
        yield ",".join([_cell(name), *labels[row]])


def _reads_back(path: Path, table: Table) -> bool:
    try:
        read = classes.read(path, {})
    except BadInput:
        return False
    if (read.points, read.hypotheses) != (table.points, table.hypotheses):
        return False
    number = {text: y for y, text in enumerate(read.labels)}
    renumbered = np.array([number.get(text, -1) for text in table.labels])
    return np.array_equal(renumbered[table.cells], read.cells)


def write(path: Path, table: Table) -> bool:
    """Says whether it was written. Some names, such as a last row `Total`, fit in no sheet."""
    path.parent.mkdir(exist_ok=True)
    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
        file.writelines(f"{line}\n" for line in _lines(table))
    if not (is_same := _reads_back(path, table)):
        path.unlink()
    return is_same
