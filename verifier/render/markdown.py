"""A report as Markdown. Users' text stays text."""

import html
import re
from collections.abc import Sequence

from verifier.render.document import (
    Block,
    Grid,
    Heading,
    Item,
    Items,
    Paragraph,
    Printed,
    Source,
    on_paper,
    runs_of,
)

_SPECIAL = re.compile(r"[\\`*\[\]|~$#]|(?<!\w)_+|_+(?![^\W_])|(?<=www)\.|:(?=//)|@")
_STARTS_A_LIST = re.compile(r"^(\d*)([-+=.)])(?=[\s=-]|$)")
_FORMS = {"text": "{}", "sup": "<sup>{}</sup>", "sub": "<sub>{}</sub>"}


def _escaped(text: str) -> str:
    return _SPECIAL.sub(lambda found: "\\" + "\\".join(found[0]), html.escape(text, quote=False))


def _code(text: str) -> str:
    """Between more backticks than it has in a row."""
    inner = max(re.findall("`+", text), default="")
    return f"`{inner} {text} {inner}`" if inner else f"`{text}`"


def _text(text: str) -> str:
    pieces = [
        _code(piece) if kind == "code" else _FORMS[kind].format(_escaped(piece))
        for kind, piece in runs_of(text)
    ]
    return _STARTS_A_LIST.sub(r"\1\\\2", "".join(pieces).strip())


def _item(item: Item) -> str:
    bullet = f"{item.number}. " if item.number else "- "
    below = (f"{' ' * len(bullet)}- {_text(line)}" for line in item.below)
    mark = f"**{_text(item.mark)}**: " if item.mark else ""
    return "\n".join([f"{bullet}{mark}{_text(item.text)}", *below])


def _block(block: Printed) -> str:
    match block:
        case Heading(text, level):
            return f"{'#' * level} {_text(text)}"
        case Paragraph(text, lead):
            return " ".join(filter(None, [lead and f"**{_text(lead)}**", _text(text)]))
        case Items(items):
            return "\n".join(map(_item, items))
        case Source(lines):
            return "\n".join(["```lean", *lines, "```"])
        case Grid(head, rows):
            first, *rest = (f"| {' | '.join(map(_text, row))} |" for row in [head, *rows])
            return "\n".join([first, "|---" * len(head) + "|", *rest])


def markdown(blocks: Sequence[Block]) -> str:
    body = "\n\n".join(map(_block, on_paper(blocks)))
    return f"<!-- verify: checked results -->\n\n{body}\n\n<!-- end of the checked results -->\n"
