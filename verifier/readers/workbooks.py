"""A sheet of an Excel workbook as tab-separated text, so that every reader of text takes it."""

import io
import re
import warnings
from collections.abc import Iterator
from itertools import count
from typing import TYPE_CHECKING, Any

from verifier.classes.table import MAX_CELLS
from verifier.kernel.errors import BadInput, PastLimit

if TYPE_CHECKING:
    from zipfile import ZipFile

NAME = re.compile(r"(.+\.xls[xm])(?::(.+))?", re.IGNORECASE)  # FILE.xlsx, or FILE.xlsx:Sheet
_NEEDS_NO_QUOTES = re.compile(r"[\w.+-]*|# .*")
_SIGNS = b"<f", b":f", b"mergeCell"  # of a formula or of merged cells, in the XML of a sheet
_VALUE = re.compile(rb"<(?:\w+:)?v>[^<]|(?<!v>)<(?:\w+:)?is>")  # once in each cell that has one
_SETTINGS = re.compile(r"(?:\w+/)?workbook\w*\.xml")  # the part about the whole workbook
_MAIN = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
_STRICT = "{http://purl.oclc.org/ooxml/"


def as_text(data: bytes, title: str | None) -> str:
    """The sheet of this title, or else the only one that is visible and holds anything."""
    import zipfile

    import openpyxl  # type: ignore[import-untyped]

    try:
        with warnings.catch_warnings(action="ignore"):  # they are about styles
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            archive = zipfile.ZipFile(io.BytesIO(data))
            settings = filter(_SETTINGS.fullmatch, archive.namelist())
            is_stale = any(_is_stale(archive.read(part)) for part in settings)
            sheets = {
                sheet.title: _read(sheet, archive, is_stale)
                for sheet in book.worksheets
                if (sheet.title == title if title else sheet.sheet_state == "visible")
            }
    except BadInput:
        raise
    except Exception as error:  # a damaged file raises whatever zipfile or the XML parser does
        raise BadInput(f"this is not an .xlsx workbook ({error!s:.80})") from None
    filled = [name for name, (text, flaw) in sheets.items() if text.strip() or flaw]
    if len(filled) > 1 or not sheets:
        names = ", ".join(filled or book.sheetnames)
        raise BadInput(f"name one of the sheets {names:.200}, as in FILE.xlsx:SHEET")
    text, flaw = sheets[filled[0]] if filled else ("", None)
    if flaw:
        raise BadInput(flaw)
    return text


def _is_stale(settings: bytes) -> bool:
    """Whether a workbook says that the values saved with its formulas are not their results.

    openpyxl cannot tell, as it takes `fullCalcOnLoad` to be set wherever a file leaves it out.
    """
    from xml.etree import ElementTree

    root = ElementTree.fromstring(settings)
    if root.tag.startswith(_STRICT):
        raise BadInput("this is Strict Open XML, which is not read: save it as Excel Workbook")
    calculation = root.find("{*}calcPr")
    flags = {} if calculation is None else calculation.attrib
    is_unfinished = any(flags.get(key) in ("0", "false") for key in ("calcCompleted", "calcOnSave"))
    return is_unfinished or flags.get("fullCalcOnLoad") in ("1", "true")


def _read(sheet: Any, archive: "ZipFile", is_stale: bool) -> tuple[str, str | None]:
    """A sheet as text, and the refusal of a cell that is not what a spreadsheet would show."""
    sheet.reset_dimensions()  # some programs state a wrong size, which would cut the table short
    rows, cells, values = list[list[str]](), 0, 0
    for row in sheet.values:
        cells += len(row) + 1
        if cells > 2 * MAX_CELLS:
            raise PastLimit(f"the sheet is past the limit of {MAX_CELLS:,} cells")
        rows.append(list(map(_cell, row, count())))
        values += len(row) - row.count(None)
    source = archive.read(sheet._worksheet_path)
    flaw = next(_flaws(source, rows, is_stale), None)
    if values < sum(1 for _ in _VALUE.finditer(source)):  # openpyxl passes over such cells
        flaw = "some cells share an address, or are out of order: export the sheet again"
    return "\n".join(map("\t".join, rows)).rstrip("\t\n"), flaw


def _flaws(source: bytes, rows: list[list[str]], is_stale: bool) -> Iterator[str]:
    """Refusals of formulas and merged cells. openpyxl shows neither along with the values."""
    from xml.etree import ElementTree

    if not any(sign in source for sign in _SIGNS):  # most sheets need not be parsed again
        return
    for _, element in ElementTree.iterparse(io.BytesIO(source)):
        if element.tag == f"{_MAIN}row":
            for cell in element.iterfind(f"*[{_MAIN}f]"):
                has_value = cell.findtext(f"{_MAIN}v") or cell.get("t") == "str"  # "" is a value
                if is_stale or not has_value:
                    yield (
                        f"the formula in cell {cell.get('r')} was saved without its result: "
                        "open the file in a spreadsheet, recalculate it, and save it again"
                    )
            element.clear()
        elif element.tag == f"{_MAIN}mergeCell" and _hides_a_value(element.attrib["ref"], rows):
            yield f"the merged cells {element.get('ref')} hide a value: unmerge them"


def _hides_a_value(merged: str, rows: list[list[str]]) -> bool:
    """Merged cells show only the first one's value."""
    from openpyxl.utils import range_boundaries  # type: ignore[import-untyped]

    left, top, right, bottom = range_boundaries(merged)
    texts = [text for row in rows[top - 1 : bottom] for text in row[left - 1 : right] or [""]]
    return bool(set(texts) - {"", *texts[:1]})


def _cell(value: object, column: int) -> str:
    """TRUE is 1, as in Python. A comment in the first column stays a comment."""
    if isinstance(value, int):
        return str(int(value))
    text = "" if value is None else str(value)
    if _NEEDS_NO_QUOTES.fullmatch(text) and not (column and text.startswith("#")):
        return text
    return '"' + text.replace('"', '""') + '"'
