"""Certificates, checked again, as a page, a document or pictures."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from verifier import checker, files
from verifier.api.certificates import flattened, outcomes, refusal
from verifier.driver.checking import Failure, NotChecked
from verifier.kernel.errors import BadInput, Invalid
from verifier.render import latex, markdown, review
from verifier.render.document import Block, Paragraph
from verifier.render.origins import Entry
from verifier.result import Result

PAGES = (".html", ".htm")
SUFFIXES = (*PAGES, ".tex", ".md")


def report(
    *paths: files.PathLike | Result | Iterable[files.PathLike | Result],
    out: files.PathLike,
    pictures: files.PathLike | None = None,
    timeout: float | None = None,
    jobs: int | None = None,
    define: Any = None,
    claims: files.PathLike | None = None,
    family: Any = None,
    points: Any = None,
    arrows: bool = True,
) -> list[Result]:
    """Check certificates and write them up, with any results given, as `.html`, `.tex` or `.md`.

    The folder `pictures` gets each picture as SVG and as PDF. If a certificate is invalid the
    report says so, and `Invalid` is raised once it has been written. The same goes for
    `NotChecked`, if `timeout` or the memory ran out while they were being checked.

    `family`, `points` and `arrows` are those of `Result.orientation`, for the folder's pictures.

    A `.zip` is a supplement: the page, the certificates, the classes and the checker. It is
    written only if every certificate is valid.
    """
    rule = "a report is .html, .tex, .md or .zip; --pictures DIR gives SVG and PDF"
    require_free(out, (*SUFFIXES, ".zip"), rule)
    view = {"family": family, "points": points, "arrows": arrows}
    if family is None and points is None and arrows:
        view = {}
    elif pictures is None:
        raise BadInput("--family, --points and --no-arrows choose a picture: give --pictures DIR")
    given = flattened(paths)
    results = [item for item in given if isinstance(item, Result)]
    stored = [item for item in given if not isinstance(item, Result)]
    if pictures is not None:
        _require_free_folder(Path(pictures), results, stored)
    if suffix(out) == ".zip":
        from verifier.api import supplement

        results = supplement.write(results, stored, out, timeout, jobs, define, claims)
        if pictures is not None:
            _save_pictures(results, Path(pictures), view)
        return results
    checked = list(outcomes(stored, timeout, jobs, define, claims)) if stored or not results else []
    results += [outcome for _, outcome in checked if isinstance(outcome, Result)]
    failed = [(path.name, why) for path, why in checked if not isinstance(why, Result)]
    is_cut_off = any(isinstance(why, NotChecked) for _, why in failed)
    is_kept = is_cut_off and files.is_finished(out)
    if not is_kept:
        write(results, out, failed, is_cut_off)
    if pictures is not None and not is_kept:
        _save_pictures(results, Path(pictures), view)
    if failed:
        kept = f"{out} was not replaced: it is a finished report."
        raise refusal(failed, kept if is_kept else f"Wrote {out}, which says so.")
    return results


def suffix(path: files.PathLike) -> str:
    return Path(path).suffix.lower()


def require_free(
    out: files.PathLike, suffixes: Sequence[str], rule: str, cert: files.PathLike | None = None
) -> None:
    """Refuse a place for output before the work begins. `rule` says which suffixes will do."""
    if suffix(out) not in suffixes:
        raise BadInput(f"{out}: {rule}")
    if cert is not None and Path(cert).resolve() == Path(out).resolve():
        raise BadInput(f"{out} is also the place for the certificate: give each its own")
    files.require_replaceable(out)


def write(
    results: Sequence[Result],
    out: files.PathLike,
    failed: Sequence[tuple[str, Failure]] = (),
    is_cut_off: bool = False,
) -> None:
    """Write up results that have been checked already."""
    reasons = [review.Failed(name, str(why), isinstance(why, Invalid)) for name, why in failed]
    write_blocks(review.report(_entries(results), reasons, suffix(out) in PAGES), out, is_cut_off)


def write_blocks(blocks: Sequence[Block], out: files.PathLike, is_cut_off: bool = False) -> None:
    if is_cut_off:
        blocks = [Paragraph(f"{files.UNFINISHED}.", style="warning"), *blocks]
    if suffix(out) in PAGES:
        from verifier.render.page import page

        files.write(out, page(blocks))
    else:
        files.write(out, (latex.latex if suffix(out) == ".tex" else markdown.markdown)(blocks))


def _entries(results: Sequence[Result]) -> list[Entry]:
    return [result.entry for result in results]


def _require_free_folder(folder: Path, results: Sequence[Result], stored: Sequence[Any]) -> None:
    """Refuse a folder with somebody's file that is named as one of the pictures might be."""
    from verifier.render.pictures import KINDS

    files.require_writable(folder, folder=True)
    stems = [path.stem for path in checker.certificates(stored)] if stored else []
    starts = tuple(f"{stem}-" for stem in (*stems, *(one.stem for one in results)))
    for path in [*folder.glob("*.svg"), *folder.glob("*.pdf")]:
        is_picture = path.stem.startswith(starts) and path.stem.rpartition("-")[2] in KINDS
        if is_picture or path.stem.endswith("-growth"):
            files.require_replaceable(path)


def _save_pictures(results: Sequence[Result], folder: Path, view: dict[str, Any]) -> None:
    """As CERTIFICATE-KIND, or for several certificates of one claim as CLAIM-growth."""
    from verifier.render import pictures

    named, taken = dict[str, pictures.Picture](), set[str]()
    for result in results:
        stem = files.unused_stem(result.stem, taken)
        drawn = result.pictures()
        if view and ("orientation" in drawn or len(results) == 1):
            drawn["orientation"] = result.orientation(**view)
        named |= {f"{stem}-{kind}": picture for kind, picture in drawn.items()}
    for id, entries in review.by_claim(_entries(results)).items():
        if growth := pictures.charts.growth([entry.run for entry in entries]):
            named[f"{id}-growth"] = growth
    for name, picture in named.items():
        for format in ("svg", "pdf"):
            picture.save(folder / f"{name}.{format}")
