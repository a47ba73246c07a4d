"""A class as CSV or plain text: which cells are titles, which are names, and which are labels."""

import re
from collections import Counter
from itertools import pairwise

from verifier.classes.table import MAX_CELLS, Table, refuse_if_huge
from verifier.files import PathLike
from verifier.kernel.errors import BadInput
from verifier.readers.labels import Grid, encode, label, spelled, tabulate
from verifier.readers.text import Sheet, at, parse_sheet, repeated

_CORNERS = ("", "hypothesis", "hypotheses", "name", "names")
_MARGINS = ("total", "totals", "note", "notes", "remark", "remarks", "comment", "comments")
_NUMBER = re.compile(r"[-+−]?\d+(?:[.,/]\d+)?(?:[eE][-+]?\d+)?")
_FLOAT = re.compile(r"-?\d+\.(?:0+|\d+[eE][-+]\d+)")
_TITLE_ROWS = 20


def is_corner(cell: str) -> bool:
    return cell.strip().lower() in _CORNERS


def read(path: PathLike, text: str, header: bool | None) -> Table:
    if max(map(text.count, ",;\t|")) > 2 * MAX_CELLS:
        raise BadInput(f"{path} is past the limit of {MAX_CELLS:,} cells")
    sheet = parse_sheet(path, text)
    _trim(sheet)
    if not sheet.rows:
        raise BadInput(f"{path}: there is no hypothesis")
    sheet.skip(_titles(sheet.rows))
    if sheet.delimiter is None and _are_words(sheet.rows[bool(header) :]):
        return _words(sheet, header)
    if header is not False:
        _names_first(sheet.rows)
    if header is not False and _lacks_corner(sheet.rows, header):
        sheet.rows[0].insert(0, "")
    corner = header is not False and is_corner(sheet.rows[0][0])
    widths = [len(row) - corner for row in sheet.rows]
    _require_width(sheet, widths, widths[0] if corner else _usual(widths))
    if corner:
        _require_only_labels(sheet)
    names = [label(row.pop(0)) for row in sheet.rows][1:] if corner else None
    with at(path):
        refuse_if_huge(len(widths) - 1, widths[0])
        grid = encode(sheet.rows)
    if header is None and not corner:
        header = _has_header(sheet, grid)
        _require_no_row_names(sheet, grid, header)
    top = int(corner or bool(header))

    def place(row: int) -> str:
        return f"{sheet.place(max(0, row + top))}: "

    return tabulate(grid[top:], grid.row(0) if top else None, names, place)


def _words(sheet: Sheet, header: bool | None) -> Table:
    sheet.skip(int(bool(header)))
    words = [row[0] for row in sheet.rows]
    if header is None and words[0].isalpha() and "".join(words[1:]).isdecimal():
        raise BadInput(
            f"{sheet.place(0)}: the first row could be a heading or a hypothesis: "
            "give --header or --no-header"
        )
    _require_width(sheet, lengths := list(map(len, words)), _usual(lengths))
    with at(sheet.path):
        return tabulate(spelled(words))


def _names_first(rows: list[list[str]]) -> None:
    """Bring a column headed `hypothesis` to the front."""
    heads = [cell.strip().lower() for cell in rows[0]]
    if "hypothesis" in heads[1:] and not is_corner(heads[0]):
        column = heads.index("hypothesis")
        for row in rows:
            row.insert(0, row.pop(column) if column < len(row) else "")


def _require_only_labels(sheet: Sheet) -> None:
    """Refuse what a spreadsheet gathers around a named table, as it would change the class."""
    if not sheet.rows[0][0].strip() and (twice := repeated(map(label, sheet.rows[0]))):
        raise BadInput(
            f"{sheet.place(0)}: a label is missing in the first cell, or else this row names "
            f"two points {twice}"
        )
    for r, cell in ((-1, sheet.rows[-1][0]), (0, sheet.rows[0][-1])):
        if cell.strip().lower() in _MARGINS:
            what = "row" if r else "column"
            raise BadInput(
                f"{sheet.place(r)}: the {what} {cell.strip()} does not look like part of the "
                "class: remove it, or rename it if it is"
            )


def _trim(sheet: Sheet) -> None:
    """Drop the empty columns that a spreadsheet leaves on either side of a table."""
    for row in sheet.rows:
        while not row[-1].strip():
            row.pop()
    margin = len(sheet.rows[0]) if sheet.rows else 0
    for row in sheet.rows:
        if not (margin := min(margin, next(i for i, cell in enumerate(row) if cell.strip()))):
            return
    sheet.rows[:] = [row[margin:] for row in sheet.rows]


def _titles(rows: list[list[str]]) -> int:
    """How many rows stand above the table. A row that could be a short hypothesis is no title."""
    width = _usual([len(row) for row in rows[:200]])
    labels = {cell.strip() for row in rows[:200] if len(row) >= width for cell in row}
    for r, row in enumerate(rows[:_TITLE_ROWS]):
        if len(row) == width and row[0].strip() and is_corner(row[0]):
            return r if all(len(above) < width for above in rows[:r]) else 0
    for r, row in enumerate(rows[:_TITLE_ROWS]):
        cell = row[0].strip()
        if not len(row) == 1 < width or cell in labels or not re.search(r"[^\W\d]{3}", cell):
            return r
    return 0


def _are_words(rows: list[list[str]]) -> bool:
    """One cell to a line is a word, unless it is one column of numbers as `savetxt` writes them."""
    return all(len(row) == 1 for row in rows) and not all(_FLOAT.fullmatch(r[0]) for r in rows)


def _lacks_corner(rows: list[list[str]], header: bool | None) -> bool:
    """R's `write.table` and printed data frames name the rows, and leave the corner out."""
    if {len(row) for row in rows[1:]} != {len(rows[0]) + 1} or is_corner(rows[0][0]):
        return False
    body = {label(cell) for row in rows[1:200] for cell in row[1:]}
    first = set(map(label, rows[0]))
    return bool(header) or (_numbers(body) and not any(map(_NUMBER.fullmatch, first)))


def _usual(widths: list[int]) -> int:
    return max(Counter(widths).items(), key=lambda item: item[::-1])[0]


def _require_width(sheet: Sheet, widths: list[int], width: int) -> None:
    for r, found in enumerate(widths):
        if found != width:
            raise BadInput(
                f"{sheet.place(r)} has too {'few' if found < width else 'many'} labels: {found}, "
                f"where line {sheet.lines[widths.index(width)]} has {width}"
            )


def _numbers(texts: set[str]) -> bool:
    return all(map(_NUMBER.fullmatch, texts - {""}))


def _has_header(sheet: Sheet, grid: Grid) -> bool:
    """Whether the first row names the points, where there is no doubt of it."""
    first, body = grid.row(0), grid[1:].used()
    new, distinct = set(first) - body, len(set(first)) == len(first)
    if _numbers(set(first)):
        whole = [int(text) for text in first if text.isdecimal() and len(text) < 10]
        rising = len(whole) == len(first) > 1 and all(a < b for a, b in pairwise(whole))
        counts = rising and whole[0] <= 1 and whole[-1] - whole[0] == len(whole) - 1
        doubt = bool(body) and (counts or (rising and bool(new)) or len(new) == len(first) > 1)
    else:
        all_new = len(new) == len(set(first)) > 1
        if all_new and distinct and body and _numbers(body) and all(map(_is_word, first)):
            return True
        doubt = all_new or (distinct and bool(new))
    # A row that comes again below is a hypothesis whichever way it is read.
    if doubt and not (grid.cells[1:] == grid.cells[0]).all(axis=1).any():
        # Following that advice alone would turn a column of names into a point.
        names = ". If the first column holds names, write `hypothesis` at its top instead"
        raise BadInput(
            f"{sheet.place(0)}: the first row could be the points' names or a hypothesis: "
            f"give --header or --no-header{names * starts_with_names(grid[1:])}"
        )
    return False


def _is_word(text: str) -> bool:
    return not _NUMBER.fullmatch(text) and any(map(str.isalpha, text))


def starts_with_names(body: Grid, heading: str | None = None) -> bool:
    """Whether the first column, under this heading if it has one, looks like names of rows."""
    height, width = body.cells.shape
    if width < 2 or height < 2 or len(column := body[:, 0].used()) < height:
        return False
    rest = body[:, 1:].used()
    if all(map(_is_word, column)) and (_numbers(rest) or (height > 3 and not column & rest)):
        return True
    return heading is not None and (
        heading.lower() in ("id", "index", "h", "row", "no", "unnamed: 0")
        or (height > 3 and len(rest) < height / 2)
    )


def _require_no_row_names(sheet: Sheet, grid: Grid, header: bool) -> None:
    """Names read as the labels of a point would change the class in silence."""
    if starts_with_names(grid[int(header) :], grid.row(0)[0] if header else None):
        raise BadInput(
            f"{sheet.place(0)}: the first column could be the hypotheses' names or a point: for "
            "names, start with a row such as `hypothesis,x1,x2`; for a point, give "
            + ("--header" if header else "--no-header")
        )
