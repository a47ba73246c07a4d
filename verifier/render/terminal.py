"""A result as text: the answer first, then what was proved, then the witness."""

import re
import textwrap
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from verifier.classes.table import Table
from verifier.kernel.run import Run, Statement
from verifier.render import witnesses
from verifier.render.numbers import number

if TYPE_CHECKING:
    from verifier.classes.ranges import ClassRange

MARKS = {True: "proved", False: "false", None: "open"}
_MOST = 40  # entries of a list that are shown
# Controls, the ends of lines and paragraphs, marks of direction, and halves of surrogate pairs.
_UNSAFE = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u206f\ud800-\udfff\ufffe\uffff]"
)


def one_line(text: str) -> str:
    """Text that cannot start a line, steer a terminal, or fail to be encoded."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text)


def plain(text: str) -> str:
    """The same for each of several lines. It is not for names, which may hold a newline."""
    return "\n".join(map(one_line, text.split("\n")))


def _class(table: Table) -> str:
    if table.construction:
        return table.construction
    return f"{len(table.hypotheses):,} hypotheses × {len(table.points):,} points"


def _range(classes: "ClassRange") -> str:
    (first, table), (last, _) = classes.members[0], classes.members[-1]
    if classes.parameter is None:
        return _class(table)
    return classes.construction or f"classes for {classes.parameter} = {first} to {last}"


def settings(run: Run) -> str:
    """The parameters, such as `q = 7, m = 2`."""
    shown = []
    for p in run.claim.params:
        value = run.arguments[p.name]
        if isinstance(value, Table):
            shown.append(_class(value))
        elif p.kind.name == "class_ranges" and value is not None:
            shown.append(_range(value))
        elif value is True:
            shown.append(p.key)
        elif value is not None and value is not False:
            if p.kind.name in ("integer", "number", "text") or isinstance(value, str):
                shown.append(f"{p.key} = {number(value)}")
            elif p.kind.name != "texts" and not p.positional:
                shown.append(f"given {p.key}")
    return ", ".join(shown)


def headline(run: Run) -> str:
    asked = f"{run.claim.id} ({settings(run)})".removesuffix(" ()")
    return one_line(f"{asked}: {qualified(run)}")


def qualified(run: Run) -> str:
    """The verdict, with whatever must be said in the same breath."""
    return ", ".join([run.verdict, *run.qualifications])


def mark(statement: Statement) -> str:
    return "argued" if statement.truth and statement.argument else MARKS[statement.truth]


def sentence(statement: Statement) -> str:
    return statement.words + (f" (by {statement.argument})" if statement.argument else "")


def _width(text: str) -> int:
    """Columns on a terminal, where 猫 takes two and an accent none."""
    if text.isascii():
        return len(text)
    wide = sum(unicodedata.east_asian_width(c) in "WF" for c in text)
    return len(text) + wide - sum(unicodedata.combining(c) > 0 for c in text)


def _padded(text: str, width: int) -> str:
    return text + " " * (width - _width(text))


def table(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(_padded, row, widths)).rstrip() for row in rows]


def _listed(value: Any) -> str:
    """One entry among commas."""
    if _nested(value):
        return f"({inline(value)})"
    return f'"{value}"' if isinstance(value, str) and ", " in value else number(value)


def _nested(value: Any) -> bool:
    return isinstance(value, Mapping | list | tuple | np.ndarray)


def inline(value: Any) -> str:
    """Any value on one line, cut short if it is long."""
    if not _nested(value):
        return number(value)
    if isinstance(value, Mapping):
        parts = [f"{k}: {inline(v)}" for k, v in list(value.items())[:_MOST]]
    else:
        parts = [_listed(v) for v in value[:_MOST]]
    more = [f"… ({len(value):,} in all)"] * (len(value) > _MOST)
    return ", ".join(parts + more) or "none"


def lines(value: Any) -> Iterator[str]:
    """A mapping as aligned pairs, a list of records or rows as a table, and the rest inline."""
    if isinstance(value, Mapping) and value:
        entries = list(value.items())[:_MOST]
        width = max(_width(str(key)) for key, _ in entries)
        for key, entry in entries:
            below = list(lines(entry))
            if len(below) == 1:
                yield f"{_padded(str(key), width)}  {below[0]}"
            else:
                yield from [str(key), *(f"  {line}" for line in below)]
    elif _nested(value) and len(value) and all(map(_nested, value[:_MOST])):
        rows = list(value[:_MOST])
        if isinstance(rows[0], Mapping) and all(list(row) == list(rows[0]) for row in rows):
            yield from table([list(rows[0]), *([inline(v) for v in r.values()] for r in rows)])
        elif len({len(row) for row in rows}) == 1 and len(rows[0]) <= _MOST:
            yield from table([[inline(v) for v in row] for row in rows])
        else:
            yield from map(inline, rows)
    else:
        yield inline(value)
        return
    if len(value) > _MOST:
        yield f"… ({len(value):,} in all; --json has every one)"


def witness(run: Run) -> dict[str, Any]:
    """A run's witness as plain data. Learners and their obstructions have to be put into words."""
    if run.claim.id not in ("search", "score", "pac", "envelope"):
        return witnesses.of(run)
    from verifier.render import learners

    return learners.witness(run)


def notes(run: Run) -> list[str]:
    """A run's notes. Those of `search` end with the gaps between the families."""
    if run.claim.id != "search":
        return run.notes
    from verifier.render import learners

    return [*run.notes[:1], *learners.gaps(run.witness.get("found", {})), *run.notes[1:]]


def _folded(line: str, columns: int | None) -> str:
    """A long line broken between words, and continued under its last column."""
    if columns is None or _width(line) <= columns:
        return line
    indent = " " * min(_width(line[: line.rfind("  ") + 2]) if "  " in line else 2, columns // 2)
    rows = [""]
    for word in re.findall(r" *[^ ]+", line):
        if rows[-1].strip() and _width(rows[-1] + word) > columns:
            rows.append(indent + word.lstrip(" "))
        else:
            rows[-1] += word
    return "\n".join(rows)


def _unchecked(run: Run) -> str:
    return f"Not checked: {' '.join(run.unchecked)}" if run.unchecked else ""


def answer(run: Run, columns: int) -> str:
    """The verdict, the plain values and what was not checked, to repeat below a tall result."""
    values = {name: value for name, value in run.values.items() if not _nested(value)}
    below = [inline(values) if values else "", _unchecked(run)]
    rows = [headline(run), *(f"  {row}" for row in below if row)]
    return "\n".join(_folded(one_line(row), columns) for row in rows)


def describe(run: Run, columns: int | None = None, rows: int | None = None) -> str:
    """If it does not fit in so many `rows`, it ends with its answer again."""
    prose = 96 if columns is None else max(20, min(96, columns - 2))
    sections = [
        table([[mark(statement), sentence(statement)] for statement in run.statements]),
        list(lines(run.values)) if run.values else [],
        [line for note in notes(run) for line in textwrap.wrap(note, prose)],
        list(lines(shown)) if (shown := witness(run)) else [],
    ]

    def joined(sections: list[list[str]]) -> str:
        blocks = [[f"  {line}" for line in section] for section in sections if section]
        return "\n\n".join(
            "\n".join(_folded(one_line(line), columns) for line in block)
            for block in [[headline(run)], *blocks]
        )

    text = joined([*sections, textwrap.wrap(_unchecked(run), prose)])
    if rows is None or columns is None or text.count("\n") + 2 < rows:
        return text
    return f"{joined(sections)}\n\n{answer(run, columns)}"


def verdict(run: Run) -> str:
    """The verdict, with a word where it is not simply that one of the paper's claims holds."""
    if not run.claim.paper or run.verdict == run.claim.expected == "holds":
        return qualified(run)
    expected = run.claim.expected
    return qualified(run) + (
        ", as expected" if run.verdict == expected else f", expected {expected}"
    )


def summary(runs: Sequence[Run]) -> str:
    """One row for each claim of the paper."""
    rows = [[r.claim.id, ", ".join(r.claim.paper), verdict(r), settings(r)] for r in runs]
    good = sum(run.verdict == run.claim.expected for run in runs)
    last = f"{good} of {len(runs)} claims have their expected verdict."
    return "\n".join([*table([["claim", "paper", "verdict", "size"], *rows]), "", last])
