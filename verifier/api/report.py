"""Certificates, checked again, as a page, a table or pictures."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from verifier import files, registry
from verifier.api.certificates import failure, flattened, gravity, outcomes
from verifier.driver.checking import Failure
from verifier.kernel.errors import BadInput, Invalid
from verifier.render import overview, tables
from verifier.render.terminal import one_line
from verifier.result import Result

_TABLES = {".tex": tables.latex, ".md": tables.markdown}


def report(
    *paths: files.PathLike | Result | Iterable[files.PathLike | Result],
    out: files.PathLike,
    pictures: files.PathLike | None = None,
    timeout: float | None = None,
    jobs: int | None = None,
    define: Any = None,
) -> list[Result]:
    """Check certificates and write them up, with any results given, as `.html`, `.tex` or `.md`.

    The folder `pictures` gets each picture as SVG and as PDF. If a certificate is invalid the
    report says so, and `Invalid` is raised once it has been written. The same goes for
    `NotChecked`, if `timeout` or the memory ran out while they were being checked.
    """
    if Path(out).suffix.lower() not in (".html", ".htm", *_TABLES):
        raise BadInput(f"{out}: a report is .html, .tex or .md; --pictures DIR gives SVG and PDF")
    files.require_replaceable(out)
    if pictures is not None:
        _require_free(Path(pictures))
    given = flattened(paths)
    results = [item for item in given if isinstance(item, Result)]
    stored = [item for item in given if not isinstance(item, Result)]
    checked = list(outcomes(stored, timeout, jobs, define)) if stored or not results else []
    results += [outcome for _, outcome in checked if isinstance(outcome, Result)]
    failed = [(path.name, why) for path, why in checked if not isinstance(why, Result)]
    write(results, out, failed)
    if pictures is not None:
        _save_pictures(results, Path(pictures))
    if failed:
        kind = type(min((why for _, why in failed), key=gravity))
        raise kind("\n".join(f"{one_line(name)}: {failure(why)}" for name, why in failed))
    return results


def write(
    results: Sequence[Result],
    out: files.PathLike,
    failed: Sequence[tuple[str, Failure]] = (),
) -> None:
    """Write up results that have been checked already."""
    groups = _groups(results)
    invalid = [(name, str(why)) for name, why in failed if isinstance(why, Invalid)]
    unfinished = [(name, str(why)) for name, why in failed if not isinstance(why, Invalid)]
    if table := _TABLES.get(Path(out).suffix.lower()):
        rows = [[name, "", "INVALID", "", "", "", ""] for name, _ in invalid]
        rows += [[name, "", "not checked", "", "", "", why] for name, why in unfinished]
        rows += [overview.cells(run, group.name) for group in groups for run in group.runs]
        files.write(out, table(rows))
    else:
        from verifier.render import page

        files.write(out, page.page(groups, invalid, unfinished))


def _groups(results: Sequence[Result]) -> list[overview.Group]:
    return overview.groups((r.run, r.path.name if r.path else "") for r in results)


def _require_free(folder: Path) -> None:
    """Refuse a folder with somebody's file that is named as our pictures are, CLAIM-NAME."""
    files.require_writable(folder, folder=True)
    starts = tuple(f"{id}-" for id in (*registry.CLAIMS, *registry.COMMANDS))
    for path in [*folder.glob("*.svg"), *folder.glob("*.pdf")]:
        if path.name.startswith(starts):
            files.require_replaceable(path)


def _save_pictures(results: Sequence[Result], folder: Path) -> None:
    from verifier.render import pictures

    seen: list[str] = []
    for group in _groups(results):
        seen.append(id := group.claim.id)
        stem = id if seen.count(id) == 1 else f"{id}-{seen.count(id)}"
        for name, picture in pictures.of_group(group.runs, group.foremost).items():
            for suffix in ("svg", "pdf"):
                picture.save(folder / f"{stem}-{name}.{suffix}")
