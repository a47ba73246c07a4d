"""Certificates, checked again, as a page, a table or pictures."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from verifier import files
from verifier.api.certificates import flattened, outcomes
from verifier.kernel.errors import BadInput, Invalid
from verifier.render import overview, tables
from verifier.result import Result

_TABLES = {".tex": tables.latex, ".md": tables.markdown}


def report(
    *paths: files.PathLike | Result | Iterable[files.PathLike | Result],
    out: files.PathLike,
    pictures: files.PathLike | None = None,
) -> list[Result]:
    """Check certificates and write them up, with any results given, as `.html`, `.tex` or `.md`.

    The folder `pictures` gets each picture as SVG and as PDF. If a certificate is invalid the
    report says so, and `Invalid` is raised once it has been written.
    """
    if Path(out).suffix.lower() not in (".html", ".htm", *_TABLES):
        raise BadInput(f"{out}: a report is .html, .tex or .md; --pictures DIR gives SVG and PDF")
    files.require_writable(out)
    if pictures is not None:
        files.require_writable(pictures, folder=True)
    given = flattened(paths)
    results = [item for item in given if isinstance(item, Result)]
    stored = [item for item in given if not isinstance(item, Result)]
    checked = list(outcomes(stored)) if stored or not results else []
    results += [outcome for _, outcome in checked if isinstance(outcome, Result)]
    invalid = [(path.name, str(why)) for path, why in checked if isinstance(why, Invalid)]
    write(results, out, invalid)
    if pictures is not None:
        _save_pictures(results, Path(pictures))
    if invalid:
        raise Invalid("\n".join(f"{name}: INVALID: {reason}" for name, reason in invalid))
    return results


def write(
    results: Sequence[Result], out: files.PathLike, invalid: Sequence[tuple[str, str]] = ()
) -> None:
    """Write up results that have been checked already."""
    groups = _groups(results)
    if table := _TABLES.get(Path(out).suffix.lower()):
        rows = [[name, "", "INVALID", "", "", "", ""] for name, _ in invalid]
        rows += [overview.cells(run, group.name) for group in groups for run in group.runs]
        files.write(out, table(rows))
    else:
        from verifier.render import page

        files.write(out, page.page(groups, invalid))


def _groups(results: Sequence[Result]) -> list[overview.Group]:
    return overview.groups((r.run, r.path.name if r.path else "") for r in results)


def _save_pictures(results: Sequence[Result], folder: Path) -> None:
    from verifier.render import pictures

    seen: list[str] = []
    for group in _groups(results):
        seen.append(id := group.claim.id)
        stem = id if seen.count(id) == 1 else f"{id}-{seen.count(id)}"
        for name, picture in pictures.of_group(group.runs, group.foremost).items():
            for suffix in ("svg", "pdf"):
                picture.save(folder / f"{stem}-{name}.{suffix}")
