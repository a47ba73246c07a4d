"""The parts of a written report. HTML, LaTeX and Markdown each print the same parts.

All text is plain text, whoever wrote it. Only `Prose`, which is ours, is read for markup.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from verifier.render.terminal import one_line

if TYPE_CHECKING:
    from verifier.render.pictures import Picture

_MARKUP = re.compile(
    r"`(?P<code>[^`]+)`"
    r"|\^(?P<sup>\([^()]*\)|−?⌈[^⌉]*⌉|−?[^\W_]+)"
    r"|(?<=\b[^\W\d_])_(?P<sub>[^\W_]{1,4})\b"
)


class Prose(str):
    """Our own words, in which `code`, 2^m and d_m are typeset."""


class Code(str):
    """A command. All of it is typeset as code, whatever names it holds."""


def runs_of(text: str) -> Iterator[tuple[str, str]]:
    """The pieces of a text, each with its kind: "text", "code", "sup" or "sub"."""
    if isinstance(text, Code):
        yield "code", one_line(text)
        return
    is_ours, text, at = isinstance(text, Prose), one_line(text), 0
    for found in _MARKUP.finditer(text) if is_ours else ():
        kind = found.lastgroup or ""
        yield "text", text[at : found.start()]
        yield kind, found[kind].strip("()") if kind == "sup" else found[kind]
        at = found.end()
    yield "text", text[at:]


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 2
    anchor: str = ""


@dataclass(frozen=True)
class Paragraph:
    text: str
    lead: str = ""  # in bold, before the text
    style: str = ""  # "aside" or "warning", for the page


@dataclass(frozen=True)
class Item:
    """A sentence after its mark, such as `proved`, with lines in small print below it."""

    mark: str
    text: str
    below: Sequence[str] = ()
    number: int | None = None


@dataclass(frozen=True)
class Items:
    items: Sequence[Item]


@dataclass(frozen=True)
class Grid:
    """A table. If its cells are sentences, `widths` has each column's share of the line."""

    head: Sequence[str]
    rows: Sequence[Sequence[str]]
    widths: Sequence[float] = ()
    anchors: Sequence[str] = ()  # where the first cell of each row leads


@dataclass(frozen=True)
class Lines:
    """Aligned text. It is for the page alone."""

    lines: Sequence[str]


@dataclass(frozen=True)
class Source:
    """Lines of our own Lean sources. Every format prints them."""

    lines: Sequence[str]


@dataclass(frozen=True)
class Figure:
    """It is for the page alone: a paper takes its pictures as files."""

    picture: "Picture"


@dataclass(frozen=True)
class Fold:
    """Details that the page folds away. Paper has them in full if they are `printed`, or not."""

    summary: str
    blocks: Sequence["Block"]
    printed: bool = False


Printed = Heading | Paragraph | Items | Grid | Source
Block = Printed | Lines | Figure | Fold


def on_paper(blocks: Sequence[Block]) -> Iterator[Printed]:
    """What LaTeX and Markdown print, where nothing folds."""
    for block in blocks:
        if isinstance(block, Fold):
            yield from on_paper([Heading(block.summary, 3), *block.blocks] if block.printed else [])
        elif not isinstance(block, Lines | Figure):
            yield block
