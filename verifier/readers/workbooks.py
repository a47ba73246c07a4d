"""A sheet of an Excel workbook as tab-separated text, so that every reader of text takes it."""

import io
import re
import warnings
from typing import Any

from verifier.classes.table import MAX_CELLS
from verifier.kernel.errors import BadInput, PastLimit

NAME = re.compile(r"(.+\.xls[xm])(?::(.+))?", re.IGNORECASE)  # FILE.xlsx, or FILE.xlsx:Sheet
_NEEDS_NO_QUOTES = re.compile(r"[\w.+-]*|# .*")


def as_text(data: bytes, title: str | None) -> str:
    """The sheet of this title, or else the only one that is visible and holds anything."""
    import openpyxl  # type: ignore[import-untyped]

    try:
        with warnings.catch_warnings(action="ignore"):  # they are about styles
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            texts = {
                sheet.title: _text(sheet)
                for sheet in book.worksheets
                if (sheet.title == title if title else sheet.sheet_state == "visible")
            }
    except BadInput:
        raise
    except Exception as error:  # a damaged file raises whatever zipfile or the XML parser does
        raise BadInput(f"this is not an .xlsx workbook ({error!s:.80})") from None
    filled = [name for name, text in texts.items() if text.strip()]
    if len(filled) > 1 or not texts:
        sheets = ", ".join(filled or book.sheetnames)
        raise BadInput(f"name one of the sheets {sheets:.200}, as in FILE.xlsx:SHEET")
    return texts[filled[0]] if filled else ""


def _text(sheet: Any) -> str:
    sheet.reset_dimensions()  # some programs state a wrong size, which would cut the table short
    lines, cells = [], 0
    for row in sheet.values:
        cells += len(row) + 1
        if cells > 2 * MAX_CELLS:
            raise PastLimit(f"the sheet is past the limit of {MAX_CELLS:,} cells")
        texts = ["" if value is None else str(value) for value in row]
        lines.append("\t".join(_cell(text, column) for column, text in enumerate(texts)))
    return "\n".join(lines)


def _cell(text: str, column: int) -> str:
    """A comment in the first column stays a comment."""
    if _NEEDS_NO_QUOTES.fullmatch(text) and not (column and text.startswith("#")):
        return text
    return '"' + text.replace('"', '""') + '"'
