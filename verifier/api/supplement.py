"""`verify report --out supplement.zip`: the page, the certificates, the classes and the checker.

The certificates are copied first, and the copies are checked. So the page says what the very
files in the zip prove.
"""

import os
import re
import shutil
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from time import monotonic
from typing import Any

from verifier import checker, files, own, supplement
from verifier.api.certificates import outcomes, refusal
from verifier.driver.checking import before
from verifier.kernel import certificate
from verifier.kernel.errors import BadInput
from verifier.kernel.run import Run
from verifier.readers.text import is_path
from verifier.render import origins, page, review
from verifier.render.origins import Entry
from verifier.result import Result
from verifier.supplement import archives, instructions, own_files, sheets

_MOST_CELLS = 1_000_000  # in the constructions of one result that are also given as CSV


def write(
    results: Sequence[Result],
    stored: Sequence[files.PathLike],
    out: files.PathLike,
    timeout: float | None,
    drawn_by: float,
    jobs: int | None,
    define: Any,
    claims: files.PathLike | None,
) -> list[Result]:
    """Write the supplement if a reader would find every certificate in it valid, and else raise.

    `timeout` is for the checks, and `drawn_by` is the deadline for the page.
    """
    deadline = None if timeout is None else monotonic() + timeout
    paths = checker.certificates(map(Path, stored)) if stored or not results else []
    sources: list[Result | Path] = [*results, *{path.resolve(): path for path in paths}.values()]
    define = define if is_path(define) else _file_of_quantities(results) or define
    paper = own.read(claims) or next(filter(None, (one.run.claim.own for one in results)), None)
    with tempfile.TemporaryDirectory() as folder:
        stage = Path(folder).resolve()
        with files.writing(out):
            names = _stage(stage, sources)
        copies = [stage / name for name in names]
        checked = [outcome for _, outcome in outcomes(copies, timeout, jobs, define, paper)]
        shown = [one.name if isinstance(one, Path) else one.claim for one in sources]
        failed = [(a, b) for a, b in zip(shown, checked, strict=True) if not isinstance(b, Result)]
        if failed:
            raise refusal(failed, f"{out} was not written: every certificate in it must be valid.")
        valid = [one for one in checked if isinstance(one, Result)]
        runs = dict(zip(names, (one.run for one in valid), strict=True))
        with files.writing(out):
            own_code = _add_code(stage, runs, define, paper, deadline)
            before(drawn_by, partial(_describe, stage, runs), own_code)
            archives.write_supplement(out, stage)
    for result, source in zip(valid, sources, strict=True):
        result.path = source if isinstance(source, Path) else source.path
    return valid


def _file_of_quantities(results: Sequence[Result]) -> str | None:
    """The file that these results took their functions from, if any."""
    defined = filter(None, (result.run.arguments.get("define") for result in results))
    functions = (function for one in defined for function in one.functions.values())
    return next((function.path for function in functions if function.path), None)


def _new_name(folder: str, stem: str, suffix: str, taken: set[str]) -> str:
    """A name that any system can unpack, and that a shell takes as it is."""
    stem = re.sub(r"[^\w.-]+", "-", stem)[:60].strip(".-") or "result"
    return f"{folder}/{files.unused_stem(stem, taken)}{suffix}"


def _stage(stage: Path, sources: Sequence[Result | Path]) -> list[str]:
    """Put each certificate under a name of its own, with its second file. Gives the names."""
    (stage / supplement.CERTIFICATES).mkdir()
    names, taken = [], set[str]()
    for source in sources:
        name = _new_name(supplement.CERTIFICATES, source.stem, ".json", taken)
        names.append(name)
        if isinstance(source, Result):
            Result(source.run).save(stage / name)  # the given one is not to remember this place
            continue
        _copy(source, stage / name)
        if (second := certificate.evidence_file(source)).is_file():
            _copy(second, certificate.beside(stage / name))
    return names


def _copy(source: Path, target: Path) -> None:
    with target.open("wb") as copy:
        try:
            original = source.open("rb")
        except OSError as error:
            raise BadInput(f"{source} cannot be read: {error.strerror}") from None
        with original:
            shutil.copyfileobj(original, copy)


def _needs(run: Run) -> list[str]:
    """The options that its check needs."""
    needed = {"--claims": run.claim.own, "--define": run.arguments.get("define")}
    return [option for option in needed if needed[option]]


def _add_code(
    stage: Path, runs: dict[str, Run], define: Any, paper: Any, deadline: float | None
) -> dict[str, str]:
    """Add the checker, and the author's files that a certificate needs. Gives those by option."""
    needed = {option for run in runs.values() for option in _needs(run)}
    archives.write_checker(stage / checker.PROGRAM, "--define" in needed, "--claims" in needed)
    options = {}
    if "--claims" in needed:
        options["--claims"] = Path(paper.path)
    if "--define" in needed:
        if not is_path(define):
            raise BadInput(
                "a supplement cannot hold functions that were given in Python: "
                "put them in a file, and give that as define"
            )
        options["--define"] = Path(os.path.abspath(define))
    needing = [name for name, run in runs.items() if _needs(run)]
    return own_files.copy(stage, options, needing, deadline) if options else {}


def _describe(stage: Path, runs: dict[str, Run], own_code: dict[str, str]) -> None:
    """Add what is for people to read: the classes, the page and the instructions."""
    entries, remarks, taken = [], {}, set[str]()
    for name, run in runs.items():
        options = [word for option in _needs(run) for word in (option, own_code[option])]
        written, remarks[name] = _add_classes(stage, run, Path(name).stem, taken)
        entries.append(Entry(run, name, ["python", "-P", checker.PROGRAM, name, *options], written))
    (stage / supplement.PAGE).write_bytes(page.page(review.report(entries)).encode())
    text = instructions.text(entries, remarks, own_code)
    (stage / supplement.INSTRUCTIONS).write_bytes(text.encode())


def _add_classes(
    stage: Path, run: Run, stem: str, taken: set[str]
) -> tuple[dict[str, str], list[str]]:
    """Gives the CSV file of each class by its key, and what else a reader should know of them."""
    written, remarks, built = {}, [], 0
    for key, table in origins.classes(run).items():
        built += table.cells.size if table.construction else 0
        if table.construction and built > _MOST_CELLS:
            remarks.append(f"{table.construction} has no CSV file, for its size.")
            continue
        ending = key.replace(" = ", "").removesuffix(".csv")
        name = _new_name(supplement.CLASSES, f"{stem[:40]}-{ending}", ".csv", taken)
        table, mark = sheets.marked(table, run.arguments.get("undefined"))
        if not sheets.write(stage / name, table):
            remarks.append("A class has no CSV file, since a sheet would not keep its names.")
            continue
        written[key] = name
        if mark:
            remarks.append(f"In {name}, {mark} means undefined: give that to --undefined.")
    return written, remarks
