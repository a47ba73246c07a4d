"""Which columns of a file or a data frame are points, and which hold names or whole words."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from verifier.classes.table import Table
from verifier.kernel.errors import BadInput
from verifier.readers.labels import TextCells, spelled, tabulate
from verifier.readers.text import Meant, at

NUMBER = re.compile(r"[-+−]?\d+(?:[.,/]\d+)?(?:[eE][-+]?\d+)?")
_BLANK = re.compile(r"|Unnamed: 0")
_CORNER = re.compile(r"|hypothes[ie]s|names?", re.IGNORECASE)
_WORDS = re.compile(r"words?", re.IGNORECASE)
_MARGIN = re.compile(r"(?:total|note|remark|comment)s?", re.IGNORECASE)
_INDEX = re.compile(r"unnamed: .*|index|level_\d|\.\.\.\d|subject|hypothes[ie]s", re.IGNORECASE)
# A point may well have one of these names, so they count only above mostly distinct entries.
_PERHAPS_INDEX = re.compile(r"(?:.*[ _])?(?:id|name)s?|h|row|no\.?|nr\.?|#|concept", re.IGNORECASE)
_SPELLED_OUT = re.compile(r"[\[({]?[\d*](?:[\s,;]*[\d*])+[\])}]?")


def is_corner(cell: str) -> bool:
    return bool(_CORNER.fullmatch(cell.strip()))


def is_word(text: str) -> bool:
    return not NUMBER.fullmatch(text) and any(map(str.isalpha, text))


def are_numbers(texts: set[str]) -> bool:
    return all(map(NUMBER.fullmatch, texts - {""}))


def rising(texts: Sequence[str]) -> bool:
    """Whether these are whole numbers in rising order, as those of an index are."""
    whole = all(text.isdecimal() and len(text) < 10 for text in texts)
    return whole and all(a < b for a, b in pairwise(map(int, texts)))


def counting(texts: Sequence[str]) -> bool:
    """Whether these are 0, 1, 2 and so on, or 1, 2, 3 and so on."""
    return rising(texts) and int(texts[0]) <= 1 and int(texts[-1]) - int(texts[0]) == len(texts) - 1


def name_columns(heads: Sequence[str]) -> list[int]:
    """The columns that are no points, by their headings. The last one names the hypotheses.

    A column headed `hypothesis` may stand anywhere, even after the index that pandas adds.
    """
    lowered = [head.lower() for head in heads]
    unnamed = bool(_BLANK.fullmatch(heads[0]))
    if "hypothesis" in lowered[1:] and (unnamed or not is_corner(heads[0])):
        return [0] * unnamed + [lowered.index("hypothesis")]
    return [0] * (unnamed or is_corner(heads[0]))


def doubtful_column(
    body: TextCells, heads: Sequence[str] | None, meant: Meant, by_content: bool
) -> tuple[str, str] | None:
    """A column that may be no point: its name, and what else it could be."""
    height, width = body.cells.shape
    positions = meant.points.difference(heads or ())
    for x, head in enumerate(heads or map(str, range(width))):
        if head in meant.points or str(x) in positions:
            continue
        if _MARGIN.fullmatch(head):
            return head, "remarks"
        if _WORDS.fullmatch(head):
            return head, "words"
        if _INDEX.fullmatch(head):
            return head, "names"
        suspect = bool(_PERHAPS_INDEX.fullmatch(head)) and (x == 0 or height > 2)
        # The tests below are of mostly distinct entries, at the sides or under a suspect heading.
        if not (suspect or x in (0, 1, width - 1)) or not 1 < height < 2 * len(body.texts):
            continue
        column = body.column(x)
        entries = list(dict.fromkeys(column))
        rest = body[:, :x].used() | body[:, x + 1 :].used()
        repeats = len(entries) < height
        distinct = not repeats or len(entries) > max(2, height // 2)
        if distinct and suspect:
            return head, "names"
        if height <= len(body.texts) and _holds_words(column, rest):
            return head, "words"
        small = height == 3 and width == 2 and counting(column)  # too small to tell by numbers
        if not (distinct and by_content and rest) or small:
            continue
        if _holds_names(entries, rest, x == 0, bool(heads), repeats):
            return head, "names"
    return None


def _holds_words(column: list[str], rest: set[str]) -> bool:
    """Whether each entry could be the labels of several points."""
    letters, lengths = "".join(column), set(map(len, column))
    if max(lengths) < 2 or rest.intersection(column):
        return False
    if not rest and set(letters) <= {"0", "1"}:  # a spreadsheet drops their leading zeros
        return True
    if len(lengths) > 1:
        return False
    if not rest:
        few_letters = len(set(letters)) <= max(3, len(letters) // 2)
        return few_letters or all(map(_SPELLED_OUT.fullmatch, column))
    # Beside other points, 10 and 11 are numbers, and (0,1) may be one of their labels too.
    if any(text.startswith("(") for text in rest) or not all(map(_SPELLED_OUT.fullmatch, column)):
        return False
    return any(text[0] == "0" or not text.isdecimal() for text in column)


def _holds_names(
    column: list[str], rest: set[str], first: bool, headed: bool, repeats: bool
) -> bool:
    """Whether distinct entries stand apart from the labels of the other columns."""
    height = len(column)
    if all(map(is_word, column)) and rest.isdisjoint(column):
        return (first or height > 3) if are_numbers(rest) else first and height > 3
    if first and counting(column) and not repeats:  # 0, 1, 2, 2 may well be labels
        return height > 2 and len(rest) < height
    if rising(column):
        return height > 3 and 2 * len(rest) <= height
    return first and headed and height > 3 and 2 * len(rest) < height


def table(
    body: TextCells,
    heads: Sequence[str] | None,
    names: Sequence[str] | None,
    meant: Meant,
    by_content: bool,
    place: Callable[[int], str] = lambda row: "",
) -> Table:
    """The class, unless a row or a column may be no part of it. `place(-1)` is the heading's.

    `by_content` says to look at the entries for names too, and not only at the headings.
    """
    if not body.cells.size:
        return tabulate(body, heads, names, meant, place)
    last = names[-1] if names else body.row(-1)[0]
    if _MARGIN.fullmatch(last) and (names or body.column(0).count(last) == 1):
        raise BadInput(
            f"{place(len(body.cells) - 1)}the row {last} does not look like part of the class: "
            "remove it, or rename it if it is"
        )
    if heads and len(heads) == 1 and _WORDS.fullmatch(heads[0]) and heads[0] not in meant.points:
        with at(f"{place(-1)}the column {heads[0]}"):
            words = spelled(body.column(0), meant)
        return tabulate(words, None, names, meant, place)
    by_content = by_content and (names is None or rising(names))
    if doubt := doubtful_column(body, heads, meant, by_content):
        raise BadInput(place(-1) + advice(*doubt, meant))
    return tabulate(body, heads, names, meant, place)


def advice(head: str, what: str, meant: Meant) -> str:
    if what == "names" and meant.in_file:
        fix = "write `hypothesis` at its top, in a row that names the points, or remove it"
    elif what == "names":
        fix = f"use set_index({head!r}), or drop it"
    elif what == "words":
        fix = "head it `word`, and keep beside it only a column headed `hypothesis`"
    else:
        fix = "remove it"
    return (
        f"the column {head} could be {'whole ' * (what == 'words')}{what} or a point. "
        f"For {what}, {fix}. For a point, {meant.how('points', head)}"
    )
