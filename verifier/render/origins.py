"""What a result is about and where it came from: its classes, and the command that checks it."""

from collections.abc import Iterator, Mapping, Sequence
from shlex import join
from typing import NamedTuple

from verifier.classes.ranges import ClassRange
from verifier.classes.table import Table
from verifier.kernel.run import Run
from verifier.learners.preferences import ChoiceRecord
from verifier.render import commands
from verifier.render.document import Block, Code, Grid, Paragraph
from verifier.render.terminal import class_size

_MOST_HYPOTHESES, _MOST_POINTS = 64, 16  # of a class that a report shows whole
_CORNER = 16  # hypotheses that it shows of a larger one
_MOST_CLASSES = 6  # of one result
_LINE = 84  # letters in a row of a table, so that it fits on paper
FOUND = "found"  # the key of the class that a run found


class Entry(NamedTuple):
    """A result in a report. Only in a supplement does it have a `command` and `sheets`."""

    run: Run
    file: str = ""  # the name of its certificate, if it has one
    command: Sequence[str] = ()  # the words that check it
    sheets: Mapping[str, str] = {}  # the CSV file of each class, by its key in `classes`


def given(run: Run) -> dict[str, Table]:
    """The classes that a run was asked about. The key tells a class from the others, if any."""
    tables = {}
    for value in run.arguments.values():
        if isinstance(value, Table):
            tables[""] = value
        elif isinstance(value, ChoiceRecord):
            tables[""] = value.table
        elif isinstance(value, ClassRange):
            for at, table in value.members:
                tables["" if at is None else f"{value.parameter} = {at}"] = table
    if run.claim.own:
        tables |= {table.source: table for table in run.shown(Table)}
    return tables


def classes(run: Run) -> dict[str, Table]:
    """The classes that it was given, and the one that it found."""
    found = commands.of(run.claim).found_class(run)
    return given(run) | ({FOUND: found} if found else {})


def _is_large(table: Table) -> bool:
    return len(table.hypotheses) > _MOST_HYPOTHESES or len(table.points) > _MOST_POINTS


def _grids(table: Table) -> Iterator[Grid]:
    """The class, in as many blocks of columns as its names need. A corner has one block."""
    is_corner = _is_large(table)
    names = table.hypotheses[:_CORNER] if is_corner else table.hypotheses
    first = ["hypothesis", *names]
    blocks: list[list[list[str]]] = []
    for x, point in enumerate(table.points[:_MOST_POINTS]):
        column = [point, *(table.labels[y] for y in table.cells[: len(names), x])]
        if not blocks or sum(max(map(len, one)) + 3 for one in [*blocks[-1], column]) > _LINE:
            blocks.append([first])
        blocks[-1].append(column)
    for columns in blocks[:1] if is_corner else blocks:
        head, *rows = zip(*columns, strict=True)
        yield Grid(head, rows)


def _origin(entry: Entry, key: str, table: Table) -> str:
    if key == FOUND:
        return "It was found by this run."
    if table.construction:
        return f"It is the construction {table.construction}."
    if entry.run.claim.own:
        return f"The claim reads it from {table.source}."
    read = f"It was read from {table.source}" if table.source else "It was given by the author"
    return f"{read}, and is stored in {entry.file}." if entry.file else f"{read}."


def _whole(entry: Entry, key: str, table: Table) -> str:
    """Where all of a class is to be had."""
    if key in entry.sheets:
        return f"All of it is in {entry.sheets[key]}."
    if not _is_large(table) or entry.run.claim.own:
        return ""
    if table.construction:
        return "In Python, verifier.class_table gives all of it."
    return f"All of it is under “{'values' if key == FOUND else 'inputs'}” in the certificate."


def one_class(entry: Entry, key: str, table: Table) -> Iterator[Block]:
    """A construction is defined by its name, so it is set as a table only if it is small."""
    is_named = bool(table.construction and (_is_large(table) or entry.run.claim.paper))
    is_cut = _is_large(table) and not is_named
    size = class_size(table, "on") + (", of which this is a corner." if is_cut else ".")
    words = filter(None, [size, _origin(entry, key, table), _whole(entry, key, table)])
    is_member = key not in ("", FOUND) and not entry.run.claim.own
    yield Paragraph(" ".join(words), f"The class at {key}:" if is_member else "The class:")
    if not is_named:
        yield from _grids(table)


def given_classes(entry: Entry) -> Iterator[Block]:
    """Each class that a result is about. A range of constructions is only named."""
    tables, asked = given(entry.run), entry.run.arguments.get("class_")
    if isinstance(asked, ClassRange) and asked.parameter and asked.construction:
        yield Paragraph(f"They are the constructions {asked.construction}.", "The classes:")
        return
    for key in list(tables)[:_MOST_CLASSES]:
        yield from one_class(entry, key, tables[key])
    if len(tables) > _MOST_CLASSES:
        place = "the claim's own files" if entry.run.claim.own else "the certificate"
        more = f"These are the first of {len(tables):,} classes. All are in {place}."
        yield Paragraph(more, style="aside")


def checking(entry: Entry) -> Iterator[Block]:
    """The command that checks a result. It names no folder, since the files will move."""
    run, file = entry.run, entry.file or "FILE.json"
    words = ["verify", "check", f"./{file}" if file.startswith("-") else file]
    if run.claim.own:
        words += ["--claims", run.claim.own.name]
    if run.arguments.get("define"):
        words += ["--define", "FILE.py"]
    yield Paragraph(Code(join(entry.command or words)), "To check it:")
    if not entry.file:
        unsaved = "No certificate was saved. The option --cert FILE.json saves one."
        yield Paragraph(unsaved, style="aside")
    if run.arguments.get("define") and not entry.command:
        yield Paragraph("FILE.py is the author's file of quantities.", style="aside")
