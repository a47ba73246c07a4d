"""Results as a report for a referee: theorem by theorem, and then certificate by certificate."""

from collections.abc import Iterator, Sequence
from shlex import join
from typing import NamedTuple

from verifier import registry
from verifier.claims import Paper
from verifier.kernel.exact import counted
from verifier.kernel.run import Run
from verifier.render import commands as records
from verifier.render import formal, origins, results, scope, steps, terminal
from verifier.render.document import (
    Block,
    Figure,
    Fold,
    Grid,
    Heading,
    Item,
    Items,
    Paragraph,
    Prose,
)
from verifier.render.origins import Entry
from verifier.render.steps import Line, Reading
from verifier.theorems import unchecked
from verifier.version import VERSION


class Failed(NamedTuple):
    file: str
    reason: str
    is_invalid: bool  # and else its check did not finish


def _has_steps(run: Run) -> bool:
    return records.of(run.claim).has_steps


def _anchor(reading: Reading) -> str:
    return f"theorem-{reading.theorem.number}"


def _step(place: int, line: Line) -> Item:
    claim = f" `{line.step.claim}`" if line.step.claim else ""
    return Item(line.mark, Prose(line.step.words + claim), list(map(Prose, line.below())), place)


def _statements(reading: Reading) -> Iterator[Block]:
    for place, line in enumerate(reading.lines, start=1):
        if line.checks:
            items = [
                Item("", Prose(one.text), [*map(Prose, one.statements)]) for one in line.checks
            ]
            yield from (Paragraph("", f"Step {place}"), Items(items))


def _arguments(reading: Reading) -> Iterator[Block]:
    """What each written argument that the steps name says."""
    cited = [check.argument for line in reading.lines for check in line.checks]
    items = [
        Item("", Prose(f"{name[0].upper()}{name[1:]}. {says}"))
        for name, says in reading.paper.arguments().items()
        if any(name in argument for argument in cited)
    ]
    if items:
        yield from (Heading("The written arguments", 3), Items(items))


def _command(reading: Reading) -> Prose:
    own = ["--claims", reading.paper.name] if reading.paper.digest else []
    return Prose(f"`{join(['verify', 'theorem', reading.theorem.number, *own])}`")


def _theorem(reading: Reading) -> Iterator[Block]:
    yield Heading(reading.name, anchor=_anchor(reading))
    yield Paragraph(Prose(reading.theorem.says), "The paper claims:")
    if in_lean := reading.in_lean():
        yield Paragraph(Prose(in_lean), "In Lean:")
    yield Items([_step(place, line) for place, line in enumerate(reading.lines, start=1)])
    yield from (Paragraph(Prose(finding), "Finding:") for finding in reading.theorem.findings)
    yield Paragraph(_command(reading), "To run these steps:")
    yield from _arguments(reading)
    if statements := list(_statements(reading)):
        yield Fold("The finite statements behind each step", statements, printed=True)
    yield Paragraph(Prose(reading.left_out), "Not checked:")


def _extent(reading: Reading) -> Prose:
    extent = f"Steps, at finite sizes: {reading.tally}. Left out: {reading.left_out}"
    if reading.has_lean_run:
        narrower = ", in a narrower statement" * bool(reading.formal[0].narrower)
        return Prose(f"Proved in Lean{narrower}. {extent}")
    return Prose(extent)


def _wholes(readings: Sequence[Reading]) -> str:
    """Which theorems are verified as a whole."""
    if any(reading.has_lean_run for reading in readings):
        return "The marks are about the paper's own proofs. Lean's may go another way."
    if any(reading.theorem.formal for reading in readings):
        return "Lean was not run, so no proof of a whole theorem was checked here."
    return "The marks are about those steps, and not about a whole theorem."


def _overview(readings: Sequence[Reading], papers: Sequence[Paper]) -> Iterator[Block]:
    if any(reading.has_lean_run for reading in readings):
        yield Heading("The paper's proofs, step by step")
    yield Paragraph(
        f"Theorems have their numbers in {' and '.join(one.name for one in papers)}. "
        "Each proof is listed step by step, and "
        "a step has the best mark of the sizes at which it was run, unless one of them refutes it. "
        + _wholes(readings)
    )
    used = {line.mark for reading in readings for line in reading.lines} | {"proved"}
    yield Items([Item(mark, meaning) for mark, meaning in steps.MARKS.items() if mark in used])
    if len(readings) > 1:
        rows = [[one.name, Prose(one.theorem.says), _extent(one)] for one in readings]
        head = ["Result", "The paper claims", "How far it was checked"]
        yield Grid(head, rows, (0.19, 0.4, 0.41), list(map(_anchor, readings)))


def _warnings(runs: Sequence[Run], failed: Sequence[Failed]) -> Iterator[Block]:
    """Whatever went otherwise than it should comes first, so that no fold can hide it."""
    for file, reason, is_invalid in failed:
        lead = (
            f"{file} is INVALID, and proves nothing:" if is_invalid else f"{file} was not checked:"
        )
        yield Paragraph(reason, lead, "warning")
    for run in runs:
        if (run.claim.paper or _has_steps(run)) and run.verdict != run.claim.expected:
            yield Paragraph(
                terminal.headline(run), f"Expected to be “{run.claim.expected}”:", "warning"
            )


def by_claim(entries: Sequence[Entry]) -> dict[str, list[Entry]]:
    """The runs of the paper's claims, in its order, and those of one claim by rising size."""
    ordered = sorted(entries, key=lambda entry: list(steps.size(entry.run).values()))
    ids = registry.ids(steps.own_paper([entry.run for entry in entries]))
    found = {id: [one for one in ordered if one.run.claim.id == id] for id in ids}
    return {id: some for id, some in found.items() if some}


def _claim(entries: Sequence[Entry], pictures: bool) -> Iterator[Block]:
    runs = [entry.run for entry in entries]
    for entry in entries:
        run, file = entry.run, entry.file
        title = Paragraph(Prose(run.claim.title), file and f"{file}:", "aside")
        headline = f"{terminal.question(run)}: {terminal.verdict(run)}"
        yield Fold(headline, [title, *results.body(entry, pictures)], printed=True)
    if pictures and len(runs) > 1:
        from verifier.render.pictures import charts

        if growth := charts.growth(runs):
            yield Figure(growth)


def _closing(
    readings: Sequence[Reading], papers: Sequence[Paper], commands: Sequence[Entry]
) -> Iterator[Block]:
    yield Heading("What was not checked")
    yield Paragraph(scope.FINITE)
    items = []
    for reading in readings:
        places = [str(at) for at, line in enumerate(reading.lines, start=1) if line.is_missing]
        missing = f" Steps that these results do not settle: {', '.join(places)}." * bool(places)
        items.append(Item("", Prose(unchecked(reading.theorem, reading.has_lean_run) + missing)))
    for run, file, *_ in commands:
        name = file or terminal.question(run)
        items.append(Item("", f"{name}: {' '.join(scope.unchecked(run))}"))
    read = {reading.theorem.number for reading in readings}
    if absent := [number for paper in papers for number in paper.theorems if number not in read]:
        items.append(Item("", f"The paper's other results: {', '.join(absent)}."))
    if items:
        yield Items(items)


def report(
    entries: Sequence[Entry], failed: Sequence[Failed] = (), pictures: bool = True
) -> list[Block]:
    runs = [entry.run for entry in entries]
    readings, claims = steps.readings(runs), by_claim(entries)
    own, read = steps.own_paper(runs), {reading.theorem.number for reading in readings}
    papers = [paper for paper in registry.papers(own) if paper.theorems.keys() & read]
    commands = [
        one for one in entries if one.run.claim.id not in claims and not _has_steps(one.run)
    ]
    count = counted(len(runs), "result")
    blocks: list[Block] = [
        Heading("Checked results", 1),
        Paragraph(f"From {count} that the checker of verify {VERSION} accepted.", style="aside"),
        *_warnings(runs, failed),
    ]
    if own:
        trust = f"Results that rest on {own.name} trust that file. Its SHA-256 is {own.digest}."
        blocks.append(Paragraph(trust))
    if readings:
        blocks += [*formal.proved(readings), *_overview(readings, papers)]
    for reading in readings:
        blocks += _theorem(reading)
    for entry in (one for one in entries if _has_steps(one.run)):
        blocks.append(Heading(f"The certificate of {terminal.question(entry.run)}"))
        blocks += [*origins.given_classes(entry), *origins.checking(entry)]
    if claims:
        blocks += [Heading("The finite checks"), Paragraph(scope.FINITE, style="aside")]
    for some in claims.values():
        blocks += _claim(some, pictures)
    for entry in commands:
        blocks += [Heading(terminal.headline(entry.run)), *results.body(entry, pictures)]
    return [*blocks, *_closing(readings, papers, commands)]


def alone(entry: Entry, pictures: bool = True) -> list[Block]:
    """One result with no page around it, for a notebook, or for a table in a paper."""
    run = entry.run
    headline = Paragraph("", terminal.headline(run))
    if not _has_steps(run):
        return [headline, *results.body(entry, pictures)]
    readings = steps.readings([run])
    read = [block for reading in readings for block in _theorem(reading)]
    beyond = "The theorems themselves."
    if any(reading.has_lean_run for reading in readings):
        beyond = "The theorems themselves, beyond what Lean proved above."
    closing = Paragraph(f"{beyond} {scope.FINITE}", "Not checked:")
    return [headline, *formal.proved(readings), *read, closing]
