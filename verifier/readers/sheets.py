"""Rows of cells: CSV with any usual delimiter, or a table printed with spaces."""

import csv
import gc
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice, pairwise

from verifier.files import PathLike
from verifier.kernel.errors import BadInput, refuse_above

MAX_ROWS = 10_000_000

_DELIMITERS = "\t;,|"
_ENDINGS = {",": ";", None: ",;"}  # for a delimiter, the marks that may end a row
_ENCLOSED = re.compile(r'"[^"]*"|\([^()]*\)|\[[^][]*\]')
# A quoted cell is matched as well, so that what it holds is never taken for a comment.
_QUOTED_OR_ASIDE = re.compile(
    r"""^[ \t]*(?:\#+\ .*|\#|"?sep=.[^\w\n]*|```\w*         # a comment, Excel's hint, a code fence
        |\|?[ :]*+---[-: ]*+\|[-:| ]*+                      # the rule of a Markdown table
        |\[\d+\ rows\ x\ \d+\ columns\]|(?:Name:.*)?dtype:\ \w+)$  # the last line from pandas
    |^[ \t]*(?P<doubt>\#.*)
    |(?<![^\s,;|])(?P<quoted>"(?:[^"]++|"")*+")""",
    re.MULTILINE | re.VERBOSE,
)
_SIGNS_OF_ASIDES = "#", "---", "sep=", "```", "rows x ", "dtype: "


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

    def trim(self) -> None:
        """Drop the empty columns that a spreadsheet leaves on either side of a table."""
        for row in self.rows:
            while not row[-1].strip():
                row.pop()
        margin = len(self.rows[0]) if self.rows else 0
        for row in self.rows:
            if not (margin := min(margin, next(i for i, cell in enumerate(row) if cell.strip()))):
                return
        self.rows = [row[margin:] for row in self.rows]


def without_asides(text: str) -> str:
    """The text with an empty line for each comment and each line that only frames a table."""
    if not any(sign[0] in text and sign in text for sign in _SIGNS_OF_ASIDES):  # a letter is quick
        return text
    return _QUOTED_OR_ASIDE.sub(lambda m: m[0] if m["quoted"] or m["doubt"] else "", text)


def parse_sheet(path: PathLike, text: str) -> Sheet:
    """CSV with commas, semicolons, tabs or bars, or cells between spaces."""
    refuse_above(MAX_ROWS, text.count("\n"), f"lines of {path}")
    sheet = Sheet(path, _delimiter(text), [], [])
    for found in _QUOTED_OR_ASIDE.finditer(text if "#" in text else ""):
        if found["doubt"] and len(found["doubt"].split(sheet.delimiter)) > 1:
            line = text.count("\n", 0, found.start()) + 1
            raise BadInput(
                f"{path}, line {line}: this could be a comment or a row: "
                "put a space after # for a comment, or quotes around the cell for a row"
            )
    for ending in _ENDINGS.get(sheet.delimiter, ""):
        if ending in text:  # rows copied from a program end with the mark that stood between them
            text = re.sub(rf'("[^"]*")|(?<!{ending}){ending}+ *$', r"\1", text, flags=re.MULTILINE)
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
    if sheet.delimiter is None and len(sheet.rows) > 1:
        _join_blocks(sheet, text)
    return sheet


def _delimiter(text: str) -> str | None:
    """The delimiter that most of the first lines hold outside quotes and brackets, if half do.

    A mark that only ever ends a line separates nothing.
    """
    lines = [_ENCLOSED.sub("q", line[0]) for line in islice(re.finditer(r".+", text), 200)]
    lines = [line.strip() for line in lines if line.strip()]
    used = [d for d in _DELIMITERS if any(d in line.rstrip(",;") for line in lines)]
    held = {d: sum(d in line for line in lines) for d in used}
    best = max(held, key=held.__getitem__, default=None)
    return best if best and 2 * held[best] >= len(lines) else None


def _rows(sheet: Sheet, text: str) -> Iterator[tuple[int, list[str]]]:
    if '"' not in text:
        yield from enumerate((line.split(sheet.delimiter) for line in text.split("\n")), 1)
        return
    delimiter, line = sheet.delimiter or " ", 1
    # The strict reader notices an open quote, but takes no space after a closing one.
    if not sheet.delimiter:
        text = re.sub(r"(?m)(?<! ) +$", "", re.sub(r"[^\S\n]", " ", text))
    elif '" ' in text:
        text = re.sub(rf'" +(?=[{delimiter}\n]|\Z)', '"', text)
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))  # a menu may be long
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for row in reader:
            yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        raise BadInput(f"{sheet.path}, line {line}: a quote is out of place ({error})") from None


def _join_blocks(sheet: Sheet, text: str) -> None:
    """Put a printed table together again: a wide one comes in blocks of columns.

    MATLAB heads each block with `Columns 1 through 13`. R and pandas head it with the names of its
    columns, indented past a blank corner, and give the names of the rows again.
    """
    rows, top = sheet.rows, sheet.lines[0]
    if re.fullmatch(r"Columns 1 (?:through|and) \d+:?", " ".join(rows[0])):
        starts = [r for r, row in enumerate(rows) if row[0] in ("Column", "Columns")]
        blocks = [rows[start + 1 : end] for start, end in pairwise([*starts, len(rows)])]
        if len(set(map(len, blocks))) == 1:
            sheet.rows = [list(chain(*parts)) for parts in zip(*blocks, strict=True)]
            sheet.lines = sheet.lines[1 : len(sheet.rows) + 1]
    elif text.split("\n", top)[top - 1].startswith("  "):
        rows = [row[:-1] if row[1:] and row[-1] == "\\" else row for row in rows]
        height = next((r for r in range(2, len(rows)) if rows[r][0] == rows[1][0]), len(rows) + 1)
        blocks = [rows[start : start + height - 1] for start in range(0, len(rows), height - 1)]
        first = 1 + (len(rows[1]) == 1)  # pandas gives the name of the index a line of its own
        names = [row[0] for row in blocks[0][first:]]
        if names and all(
            [row[0] for row in block[first:]] == names
            and {len(row) for row in block[first:]} == {len(block[0]) + 1}
            for block in blocks
        ):
            sheet.rows = [["", *(cell for block in blocks for cell in block[0])]]
            for r, name in enumerate(names, first):
                sheet.rows.append([name, *(cell for block in blocks for cell in block[r][1:])])
            sheet.lines = [top, *sheet.lines[first : first + len(names)]]
