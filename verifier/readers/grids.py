"""A class in a sheet: which rows are titles, which one is the heading, and which are hypotheses."""

import re
from collections import Counter

from verifier.classes.table import Table
from verifier.kernel.errors import BadInput
from verifier.readers import headings
from verifier.readers.headings import NUMBER, are_numbers, counting, is_corner, is_word, rising
from verifier.readers.labels import (
    TRUTH_VALUES,
    TextCells,
    encode,
    is_missing,
    label,
    spelled,
    tabulate,
)
from verifier.readers.printed import ELIDED, LEFT_OUT
from verifier.readers.sheets import Sheet
from verifier.readers.text import Meant, at, repeated

_FLOAT = re.compile(r"-?\d+\.(?:0+|\d+[eE][-+]\d+)")
_TITLE_ROWS = 20
_EITHER = "give --header or --no-header"


def read(sheet: Sheet, header: bool | None, meant: Meant) -> Table:
    sheet.trim()
    if not sheet.rows:
        raise BadInput(f"{sheet.path}: there is no hypothesis")
    sheet.skip(_titles(sheet.rows))
    rows = sheet.rows
    if _are_words(rows[bool(header) :], sheet.delimiter):
        return _words(sheet, header, meant)
    if header is not False and _lacks_corner(rows, header):
        rows[0].insert(0, "")
    heads = list(map(label, rows[0]))
    taken = [] if header is False else headings.name_columns(heads)
    widths = [len(row) - len(taken) for row in rows]
    _require_width(sheet, widths, widths[0] if taken else _usual(widths))
    if taken and not heads[0] and (twice := repeated(heads)):
        raise BadInput(
            f"{sheet.place(0)}: a label is missing in the first cell, or else this row names "
            f"two points {twice}"
        )
    if widths[0] == 0:
        raise BadInput(f"{sheet.place(0)}: there is no point")
    names = [label(row[taken[-1]]) for row in rows[1:]] if taken else None
    for x in reversed(taken):
        for row in rows:
            del row[x]
    with at(sheet.path):
        grid = encode(rows)
    if sheet.delimiter is None and "#" in grid.texts and "#" not in meant.labels:
        r = next(r for r, row in enumerate(rows) if "#" in row)
        raise BadInput(
            f"{sheet.place(r)}: give a comment a line of its own. "
            f"If # is meant as a label, {meant.how('labels', '#')}"
        )
    # The option says that a column of names is a point only where it has nothing else to settle.
    by_content = header is None
    if header is not False and not taken:
        sure = _has_header(grid)
        if sure is None and header is None:
            raise BadInput(f"{sheet.place(0)}: {_doubt(grid, meant)}")
        header, by_content = header or sure, by_content or sure is None
    top = int(bool(taken or header))

    def place(row: int) -> str:
        return f"{sheet.place(max(0, row + top))}: "

    if top:
        _require_one_heading(sheet, grid)
        return headings.table(grid[1:], grid.row(0), names, meant, by_content, place)
    if by_content and (doubt := headings.doubtful_column(grid, None, meant, by_content)):
        raise BadInput(place(0) + _unheaded(*doubt, meant))
    return tabulate(grid, None, None, meant, place)


def _words(sheet: Sheet, header: bool | None, meant: Meant) -> Table:
    sheet.skip(int(bool(header)))
    words = [row[0] for row in sheet.rows]
    if not "".join(words).isascii():
        words = list(map(label, words))
    if all(len(word) > 2 and word[0] == word[-1] == "'" for word in words):
        words = [word[1:-1] for word in words]
    if header is None and is_word(words[0]) and "".join(words[1:]).isdecimal():
        raise BadInput(
            f"{sheet.place(0)}: the first row could be a heading or a hypothesis: {_EITHER}"
        )
    if len(set(lengths := list(map(len, words)))) > 1:
        _require_width(sheet, lengths, _usual(lengths))
    with at(sheet.path):
        return tabulate(spelled(words, meant), None, None, meant)


def _titles(rows: list[list[str]]) -> int:
    """How many rows stand above the table. A row that could be a short hypothesis is no title."""
    width = _usual([len(row) for row in rows[:200]])
    labels = set(map(str.strip, set().union(*(row for row in rows[:200] if len(row) >= width))))
    for r, row in enumerate(rows[:_TITLE_ROWS]):
        if len(row) == width and row[0].strip() and is_corner(row[0]):
            return r if all(len(above) < width for above in rows[:r]) else 0
    for r, row in enumerate(rows[:_TITLE_ROWS]):
        cell = row[0].strip()
        if not len(row) == 1 < width or cell in labels or not re.search(r"[^\W\d]{3}", cell):
            return r
    return 0


def _are_words(rows: list[list[str]], delimiter: str | None) -> bool:
    """One cell to a line is a word, unless it is one column of numbers as `savetxt` writes them."""
    single = delimiter is None and all(len(row) == 1 for row in rows)
    return single and not all(_FLOAT.fullmatch(row[0]) for row in rows)


def _lacks_corner(rows: list[list[str]], header: bool | None) -> bool:
    """R's `write.table` names the rows, and leaves the corner out."""
    if {len(row) for row in rows[1:]} != {len(rows[0]) + 1} or is_corner(rows[0][0]):
        return False
    body = {label(cell) for row in rows[1:200] for cell in row[1:]}
    first = set(map(label, rows[0]))
    return bool(header) or (are_numbers(body) and not any(map(NUMBER.fullmatch, first)))


def _usual(widths: list[int]) -> int:
    return max(Counter(widths).items(), key=lambda item: item[::-1])[0]


def _require_width(sheet: Sheet, widths: list[int], width: int) -> None:
    for r, found in enumerate(widths):
        if found != width:
            for mark in filter(ELIDED.fullmatch, map(str.strip, sheet.rows[r])):
                raise BadInput(f"{sheet.place(r)}: {mark} {LEFT_OUT}")
            raise BadInput(
                f"{sheet.place(r)} has too {'few' if found < width else 'many'} labels: {found}, "
                f"where line {sheet.lines[widths.index(width)]} has {width}"
            )


def _require_one_heading(sheet: Sheet, grid: TextCells) -> None:
    """Files that were put end to end have their heading again in the middle."""
    again = grid.like_first()
    if again and any(map(is_word, grid.row(0))) and grid.others().isdisjoint(grid.row(0)):
        raise BadInput(f"{sheet.place(again[0])}: this row repeats the heading: remove it")


def _has_header(grid: TextCells) -> bool | None:
    """Whether the first row names the points, or None if there is doubt."""
    first, body = grid.row(0), grid.others()
    new, distinct = set(first) - body, len(set(first)) == len(first)
    if len(grid.cells) == 1:  # a list of words on one line, a heading alone, or a sentence
        return None if min(map(len, first)) > 1 or max(map(len, first)) > 4 else False
    if set(first) <= TRUTH_VALUES:
        return False
    if are_numbers(set(first)):
        numbering = counting(first) or (rising(first) and bool(new))
        doubt = len(first) > 1 and (numbering or len(new) == len(first))
    else:
        all_new = len(new) == len(set(first)) > 1
        numeric = are_numbers({text for text in body if not is_missing(text)})
        if all_new and distinct and body and numeric and all(map(is_word, first)):
            return True
        doubt = all_new or (distinct and bool(new))
    # A row that comes again below is a hypothesis whichever way it is read.
    return None if doubt and not grid.like_first() else False


def _doubt(grid: TextCells, meant: Meant) -> str:
    """The refusal of a doubtful first row. It advises an option only if that settles everything."""
    if len(grid.cells) == 1:
        return (
            "the only row could be a list of words or one hypothesis: "
            "write one word to a line, or give --no-header for one hypothesis"
        )
    if doubt := headings.doubtful_column(grid, None, meant, True):
        return _unheaded(*doubt, meant)
    if doubt := headings.doubtful_column(grid[1:], grid.row(0), meant, True):
        return headings.advice(*doubt, meant)
    return f"the first row could be the points' names or a hypothesis: {_EITHER}"


def _unheaded(position: str, what: str, meant: Meant) -> str:
    column = "the first column" if position == "0" else f"column {int(position) + 1}"
    fix = "write one word to a line"
    if what == "names":
        fix = "write `hypothesis` at its top, in a row that names the points: `hypothesis,x1,x2`"
    return (
        f"{column} could be the hypotheses' {what} or a point. For {what}, {fix}. "
        f"For a point, {meant.how('points', position)}"
    )
