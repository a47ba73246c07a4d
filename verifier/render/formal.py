"""What a report says of a theorem's proof in Lean, whether or not Lean has checked it."""

from collections.abc import Iterator, Sequence

from verifier.formal import toolchain
from verifier.render.document import Block, Fold, Heading, Lines, Paragraph, Prose, Source
from verifier.render.steps import Reading

_INTRODUCTION = (
    "Lean checked these statements in this run. They rest on no axiom beyond Lean's three "
    "standard ones. Lean cannot check that a statement says what the paper says: that is for the "
    "reader. Where one is narrower, the words above it say how."
)


def _pages(readings: Sequence[Reading]) -> Iterator[Block]:
    """The files that define the terms of the statements. The page has them in full."""
    pages = [one.page for reading in readings for one in reading.formal]
    libraries = [reading.paper.lean for reading in readings if reading.paper.lean]
    files = toolchain.sources(pages, [toolchain.LIBRARY, *libraries])
    names = ", ".join(f"`{toolchain.file_of(module)}`" for module in files)
    yield Heading("The definitions", 3)
    yield Paragraph(Prose(f"The terms are defined in {names}, which come with verify."))
    for module, file in files.items():
        lines = file.read_text(encoding="utf-8").splitlines()
        yield Fold(str(toolchain.file_of(module)), [Lines(lines)])


def _statements(reading: Reading) -> Iterator[Block]:
    for one in reading.formal:
        first, *others = one.paragraphs
        yield Paragraph(Prose(first), Prose(one.title))
        yield from (Paragraph(Prose(words)) for words in others)
        yield Source(one.source.splitlines())
        yield Paragraph(Prose(reading.accepted(one)), style="aside")


def proved(readings: Sequence[Reading]) -> Iterator[Block]:
    """The statements that Lean has checked, if any."""
    checked = [reading for reading in readings if reading.has_lean_run]
    if not checked:
        return
    yield from (Heading("Proved in Lean"), Paragraph(_INTRODUCTION))
    for reading in checked:
        if len(checked) > 1:
            yield Heading(reading.name, 3)
        yield from _statements(reading)
    yield from _pages(checked)
