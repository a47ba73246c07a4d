"""One result as the parts of a report: its answer in tables, its pictures, and its limits."""

from collections.abc import Iterator, Mapping, Sequence
from csv import writer
from io import StringIO
from typing import Any

from verifier.kernel.run import Run
from verifier.render import commands, origins, scope, terminal
from verifier.render.document import (
    Block,
    Figure,
    Fold,
    Grid,
    Item,
    Items,
    Lines,
    Paragraph,
    Prose,
)
from verifier.render.origins import Entry
from verifier.surveys.survey import encoded

_MOST_ROWS = 1_000  # of a table in a report
_CELLS = (
    "A cell such as “2 to 3” or “at least 2” holds proved bounds, and “unknown” none. "
    "“undefined” means that the quantity has no value on that class."
)


def _are_records(value: Any) -> bool:
    is_list = isinstance(value, list) and bool(value)
    return is_list and all(isinstance(row, Mapping) for row in value)


def _records(rows: Sequence[Mapping[str, Any]]) -> Iterator[Block]:
    head = list(dict.fromkeys(key for row in rows for key in row))
    cells = [[terminal.inline(row.get(key, "")) for key in head] for row in rows[:_MOST_ROWS]]
    is_wide = sum(max(map(len, column)) + 2 for column in zip(head, *cells, strict=True)) > 90
    yield Grid(head, cells, [round(1 / len(head), 3)] * len(head) if is_wide else ())
    if len(rows) > _MOST_ROWS:
        yield Paragraph(f"These are the first of {len(rows):,} rows.", style="aside")
    if any(value is None or scope.is_open(value) for row in rows for value in row.values()):
        yield Paragraph(_CELLS, style="aside")


def _values(entry: Entry) -> Iterator[Block]:
    run = entry.run
    table, values = commands.of(run.claim).found_class(run), dict(run.values)
    if table:
        del values["table"]
    listed = [values.pop(name) for name in list(values) if _are_records(values[name])]
    if values:
        rows = [[name, terminal.inline(value)] for name, value in values.items()]
        is_wide = max(len(name) + len(text) for name, text in rows) > 70
        yield Grid(["name", "value"], rows, (0.3, 0.7) if is_wide else ())
    for records in listed:
        yield from _records(records)
    if table:
        yield from origins.one_class(entry, origins.FOUND, table)


def definition(run: Run) -> list[Block]:
    """What `verify explain` says of the claim, which defines its values."""
    parts = [" ".join(part.split()) for part in run.claim.statement.split("\n\n")]
    terms = [f"`{name}`: {meaning}." for name, meaning in commands.of(run.claim).values.items()]
    return [Paragraph(Prose(text)) for text in (*parts, *terms)]


def body(entry: Entry, pictures: bool = True) -> list[Block]:
    """All but the headline. It ends with what was not checked."""
    run = entry.run
    command, blocks = commands.of(run.claim), list[Block]()
    if run.statements:
        items = [Item(terminal.mark(one), terminal.sentence(one)) for one in run.statements]
        blocks.append(Items(items))
    blocks += _values(entry)
    blocks += map(Paragraph, command.notes(run))
    blocks += origins.given_classes(entry)
    if pictures:
        from verifier.render.pictures import of_run

        blocks += map(Figure, of_run(run).values())
    if shown := command.witness(run):
        blocks.append(Fold("Witness", [Lines(list(terminal.lines(shown)))]))
    blocks.append(Fold("Definitions", definition(run)))
    blocks += origins.checking(entry)
    return [*blocks, Paragraph(" ".join(scope.unchecked(run)), "Not checked:")]


def csv(run: Run) -> str:
    """The rows of a range. Bounds are `lower..upper`, and what has no value is `undefined`."""
    rows = run.values.get("rows", [])
    head = list(dict.fromkeys(key for row in rows for key in row))
    members = run.arguments["class_"].members if rows else ()
    text = StringIO()
    file = writer(text, lineterminator="\n")
    file.writerow(["checked_class", *head, *["qualifications"] * bool(run.qualifications)])
    for at, row in enumerate(rows):
        _, table = members[at * len(members) // len(rows)]  # each class has as many rows
        cells = ["undefined" if row[key] is None else encoded(row[key]) for key in head]
        said = ["; ".join(run.qualifications)] * bool(run.qualifications)
        file.writerow([terminal.class_name(table), *cells, *said])
    return text.getvalue()
