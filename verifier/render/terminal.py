"""A result as text: the answer first, then the reason, a short witness, and what is unchecked."""

import re
import textwrap
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from verifier.classes.table import Table
from verifier.kernel.exact import counted
from verifier.kernel.run import Run, Statement
from verifier.render import commands, scope
from verifier.render.numbers import number

if TYPE_CHECKING:
    from verifier.classes.ranges import ClassRange
    from verifier.render.steps import Reading

MARKS = {True: "proved", False: "false", None: "open"}
_MOST = 40  # rows of a value that are shown
_FEW = 8  # rows of a witness that are shown
_IN_A_LINE = 12  # entries of a list
_BINDING = re.compile(r" (?=[=−])|(?<=[=−≈]) ")  # a space at which no line breaks, as in `q = 3`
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


def class_size(table: Table, between: str = "×") -> str:
    hypotheses = counted(len(table.hypotheses), "hypothesis", "hypotheses")
    return f"{hypotheses} {between} {counted(len(table.points), 'point')}"


def class_name(table: Table) -> str:
    return table.construction or class_size(table)


def _range(classes: "ClassRange") -> str:
    (first, table), (last, _) = classes.members[0], classes.members[-1]
    if classes.parameter is None:
        return class_name(table)
    return classes.construction or f"classes for {classes.parameter} = {first} to {last}"


def settings(run: Run) -> str:
    """The parameters, such as `q = 7, m = 2`."""
    shown = []
    for p in run.claim.params:
        value = run.arguments[p.name]
        if isinstance(value, Table):
            shown.append(class_name(value))
        elif p.kind.name == "class_ranges" and value is not None:
            shown.append(_range(value))
        elif p.positional and p.kind.name in ("text", "texts"):
            continue  # the headline has it
        elif p.key == "define":
            continue  # the verdict names the functions that were used
        elif value is True:
            shown.append(p.key)
        elif value is not None and value is not False:
            if p.kind.name in ("integer", "number", "text") or isinstance(value, str):
                shown.append(f"{p.key} = {number(value)}")
            elif p.kind.name != "texts" and not p.positional:
                shown.append(f"given {p.key}")
    return ", ".join(shown)


def question(run: Run) -> str:
    """What was asked, much as it was typed, such as `hunt "ds == graph" (points = 2)`."""
    words = [run.claim.id]
    for p in run.claim.params:
        value = run.arguments[p.name]
        if p.positional and value and p.kind.name == "text":
            words.append(f'"{value}"')
        elif p.positional and value and p.kind.name == "texts":
            is_every_choice = set(value) == set(p.kind.choices)
            words += [f"(all {len(value)})"] if is_every_choice else value
    return f"{' '.join(words)} ({settings(run)})".removesuffix(" ()")


def headline(run: Run) -> str:
    return one_line(f"{question(run)}: {qualified(run)}")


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
        parts = [f"{k}: {inline(v)}" for k, v in list(value.items())[:_IN_A_LINE]]
    else:
        parts = [_listed(v) for v in value[:_IN_A_LINE]]
    more = [f"… ({len(value):,} in all)"] * (len(value) > _IN_A_LINE)
    return ", ".join(parts + more) or "none"


def lines(value: Any, most: int = _MOST) -> Iterator[str]:
    """A mapping as aligned pairs, a list of records or rows as a table, and the rest inline."""
    if isinstance(value, Mapping) and value:
        yield from _pairs(dict(list(value.items())[:most]), most)
    elif _nested(value) and len(value) and all(map(_nested, value[:most])):
        rows = list(value[:most])
        if isinstance(rows[0], Mapping) and all(list(row) == list(rows[0]) for row in rows):
            yield from table([list(rows[0]), *([inline(v) for v in r.values()] for r in rows)])
        elif len({len(row) for row in rows}) == 1 and len(rows[0]) <= _MOST:
            yield from table([[inline(v) for v in row] for row in rows])
        else:
            yield from map(inline, rows)
    else:
        yield inline(value)
        return
    if len(value) > most:
        yield f"… ({len(value):,} in all; --json has every one)"


def _pairs(entries: Mapping[str, Any], most: int) -> Iterator[str]:
    width = max((_width(str(key)) for key in entries), default=0)
    for key, entry in entries.items():
        below = list(lines(entry, most))
        if len(below) == 1:
            yield f"{_padded(str(key), width)}  {below[0]}"
        else:
            yield from [str(key), *(f"  {line}" for line in below)]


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


def _wrapped(text: str, columns: int, lead: str = "", hang: int = 0) -> list[str]:
    """A paragraph after a `lead`. Its further lines start where it does, or `hang` further in."""
    indent = " " * (len(lead) + hang)
    folded = textwrap.wrap(
        _BINDING.sub("\0", one_line(text)),
        max(columns, len(indent) + 20),
        initial_indent=lead,
        subsequent_indent=indent,
        break_on_hyphens=False,
        break_long_words=False,
    )
    return [line.replace("\0", " ") for line in folded]


def _unchecked(run: Run, columns: int) -> list[str]:
    parts = scope.unchecked(run)
    if not commands.of(run.claim).has_steps or len(parts) == 1:
        return _wrapped(f"Not checked: {' '.join(parts)}", columns)
    return ["Not checked:", *(line for part in parts for line in _wrapped(part, columns, "  ", 2))]


def _prose(columns: int | None) -> int:
    """The width of a paragraph."""
    return 96 if columns is None else max(20, min(96, columns - 2))


def _formal(reading: "Reading", columns: int) -> Iterator[list[str]]:
    """Each statement that Lean has checked, or else that there is a proof for it to check."""
    if not reading.has_lean_run:
        yield _wrapped(reading.in_lean(), columns, "In Lean: ")
        return
    for one in reading.formal:
        first, *others = one.paragraphs
        yield [
            *_wrapped(f"In Lean: {one.title} {first}", columns, hang=2),
            *(line for words in others for line in _wrapped(words, columns, "  ")),
            *(f"    {line}" for line in one.source.splitlines()),
            *_wrapped(reading.accepted(one), columns, "  "),
        ]


def _theorem(reading: "Reading", columns: int) -> list[list[str]]:
    """What it says, what Lean proves, its steps, and its findings."""
    steps, width = [], max(len(line.mark) for line in reading.lines)
    for place, line in enumerate(reading.lines, start=1):
        lead = f"{place:2}  {line.mark:{width}}  "
        claim = f" [{line.step.claim}]" if line.step.claim else ""
        steps += _wrapped(line.step.words + claim, columns, lead)
        for text in line.below():
            steps += _wrapped(text, columns, " " * (len(lead) + 2), hang=2)
    findings = [_wrapped(text, columns, "Finding: ") for text in reading.theorem.findings]
    return [
        _wrapped(f"{reading.name} claims: {reading.theorem.says}", columns),
        *_formal(reading, columns),
        steps,
        [f"Steps: {reading.tally}.", *(line for finding in findings for line in finding)],
    ]


def _sections(run: Run, columns: int) -> list[list[str]]:
    """All that stands between the headline and what was not checked."""
    command = commands.of(run.claim)
    said = command.notes(run)
    if command.has_steps:
        from verifier.render import steps

        read = [part for one in steps.readings([run]) for part in _theorem(one, columns)]
        false = [["false", s.words] for s in run.statements if s.truth is False]
        return [*read, table(false), [line for note in said for line in _wrapped(note, columns)]]
    most = len(run.values.get("rows", ())) if command.shows_every_row else _MOST
    return [
        table([[mark(statement), sentence(statement)] for statement in run.statements]),
        list(_pairs(run.values, most)),
        [line for note in said for line in _wrapped(note, columns)],
        list(_pairs(command.witness(run), _FEW)),
    ]


def answer(run: Run, columns: int) -> str:
    """The verdict, the plain values and what was not checked, to repeat below a tall result."""
    values = [f"{name}: {number(one)}" for name, one in run.values.items() if not _nested(one)]
    below = [", ".join(values), *_unchecked(run, _prose(columns))]
    rows = [headline(run), *(f"  {row}" for row in below if row)]
    return "\n".join(_folded(one_line(row), columns) for row in rows)


def describe(run: Run, columns: int | None = None, rows: int | None = None) -> str:
    """If it does not fit in so many `rows`, it ends with its answer again."""
    prose = _prose(columns)
    sections = _sections(run, prose)

    def joined(sections: list[list[str]]) -> str:
        blocks = [[f"  {line}" for line in section] for section in sections if section]
        return "\n\n".join(
            "\n".join(_folded(one_line(line), columns) for line in block)
            for block in [[headline(run)], *blocks]
        )

    text = joined([*sections, _unchecked(run, prose)])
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
    beyond = _wrapped(f"Not checked: the theorems themselves. {scope.FINITE}", 96)
    listed = table([["claim", "paper", "verdict", "size"], *rows])
    further = "`verify theorem` lists each step of each proof. With --lean, Lean checks whole ones."
    return "\n".join([*listed, "", last, further, *beyond])
