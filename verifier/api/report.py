"""Certificates, checked again, as a page, a document or pictures."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from math import inf
from pathlib import Path
from time import monotonic
from typing import Any

from verifier import checker, files
from verifier.api.certificates import flattened, outcomes, refusal
from verifier.driver.checking import Failure, NotChecked, before
from verifier.kernel.errors import BadInput, Invalid
from verifier.render import latex, markdown, review
from verifier.render.document import Block, Paragraph
from verifier.render.origins import Entry
from verifier.result import Result

PAGES = (".html", ".htm")
SUFFIXES = (*PAGES, ".tex", ".md")
_DRAWING_SHARE, _MOST_DRAWING = 1 / 4, 2  # of a time limit, and in seconds
_GRACE = 0.5  # seconds past the limit, so that a short one leaves time to load matplotlib
_UNDRAWN = "The time limit came before all pictures were drawn."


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
    `NotChecked`, if `timeout` or the memory ran out while they were being checked or drawn.

    `family`, `points` and `arrows` are those of `Result.orientation`, for the folder's pictures.

    A `.zip` is a supplement: the page, the certificates, the classes and the checker. It is
    written only if every certificate is valid.
    """
    deadline = inf if timeout is None else monotonic() + timeout + _GRACE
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
    if pictures is not None or suffix(out) in (*PAGES, ".zip"):
        timeout = before_drawing(timeout)

    def saves_pictures() -> bool:
        if pictures is None:
            return True
        return _is_done(
            partial(_save_pictures, folder=Path(pictures), view=view), results, deadline
        )

    if suffix(out) == ".zip":
        from verifier.api import supplement

        results = supplement.write(results, stored, out, timeout, deadline, jobs, define, claims)
        if not saves_pictures():
            raise NotChecked(f"Wrote {out}. {_UNDRAWN}")
        return results
    checked = list(outcomes(stored, timeout, jobs, define, claims)) if stored or not results else []
    results += [outcome for _, outcome in checked if isinstance(outcome, Result)]
    failed = [(path.name, why) for path, why in checked if not isinstance(why, Result)]
    is_cut_off = any(isinstance(why, NotChecked) for _, why in failed)
    is_kept = is_cut_off and files.is_finished(out)
    writes = partial(write, out=out, failed=failed, is_cut_off=is_cut_off)
    is_drawn = is_kept or _is_done(writes, results, deadline if suffix(out) in PAGES else inf)
    if not is_drawn and not (is_kept := files.is_finished(out)):
        writes(results, is_cut_off=True, draws=False)
    is_drawn = is_drawn and (is_kept or saves_pictures())
    late = "" if is_drawn else f" {_UNDRAWN}"
    kept = f"{out} was not replaced: it is a finished report."
    if failed:
        raise refusal(failed, (kept if is_kept else f"Wrote {out}, which says so.") + late)
    if late:
        raise NotChecked((kept if is_kept else f"Wrote {out}.") + late)
    return results


def before_drawing(timeout: float | None) -> float | None:
    """What is left of a time limit, once some of it is set aside for pictures."""
    if timeout is None or timeout <= 0:  # the latter is refused, as it was typed
        return timeout
    return timeout - min(_DRAWING_SHARE * timeout, _MOST_DRAWING)


def _is_done(work: Callable[..., None], results: Sequence[Result], deadline: float) -> bool:
    try:
        before(deadline, work, results)
    except NotChecked:
        return False
    return True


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
    draws: bool = True,
) -> None:
    """Write up results that have been checked already."""
    reasons = [review.Failed(name, str(why), isinstance(why, Invalid)) for name, why in failed]
    blocks = review.report(_entries(results), reasons, draws and suffix(out) in PAGES)
    warnings = [] if draws else [Paragraph(_UNDRAWN, style="warning")]
    write_blocks([*warnings, *blocks], out, is_cut_off)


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
