"""Quantities along a range of classes."""

import csv
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from verifier import files
from verifier.api import outputs, report
from verifier.api.claims import verify
from verifier.formats.follows import follows
from verifier.kernel import certificate
from verifier.render import results, review
from verifier.result import Result
from verifier.surveys.survey import decoded

_OUT = (".csv", *report.SUFFIXES), "a table is .csv, .tex, .md or .html"
_PLOT = (".svg", ".pdf", ".png"), "a plot is .svg, .pdf or .png"


def table(
    class_: Any,
    compute: str | Sequence[str],
    *,
    out: files.PathLike | None = None,
    plot: files.PathLike | None = None,
    **options: Any,
) -> Result:
    """A row of values for each class of a range. `options` are the model and those of `verify`.

    `out` gets the table, as `.csv`, `.tex`, `.md` or `.html`, and `plot` a picture of it.
    `n` or `m` may be a range of sample sizes, as `"2..8"` or `range(2, 9)`.

    >>> table("cube:points=1..2", "vc").values["rows"]
    [{'points': 1, 'vc': 1}, {'points': 2, 'vc': 2}]
    """
    for path, (suffixes, rule) in ((out, _OUT), (plot, _PLOT)):
        if path is not None:
            outputs.require_no_input(path, [class_])
            report.require_free(path, suffixes, rule, options.get("cert"))
    for name, sizes in options.items():
        if isinstance(sizes, range) and sizes.step == 1:
            options[name] = f"{sizes.start}..{sizes.stop - 1}"
    if plot is not None or (out is not None and report.suffix(out) in report.PAGES):
        options["timeout"] = report.before_drawing(options.get("timeout"))
    result = verify("table", class_=class_, compute=compute, **options)
    if "rows" not in result.values:
        unwritten = [path for path in (out, plot) if path is not None]
        result.run.notes += [
            f"No row was reached, so {path} was not written." for path in unwritten
        ]
        return result
    is_cut_off = bool(result.run.stopped)
    if out is not None and report.suffix(out) == ".csv":
        text = results.csv(result.run)
        with_more = partial(_says_more, text)
        outputs.publish(result, out, partial(files.write, content=text), with_more)
    elif out is not None:
        blocks = review.alone(result.entry, report.suffix(out) in report.PAGES)
        outputs.publish(result, out, partial(report.write_blocks, blocks, is_cut_off=is_cut_off))
    if plot is not None:
        picture = replace(result.pictures()["range"], is_cut_off=is_cut_off)
        outputs.publish(result, plot, picture.save)
    return result


def _says_more(text: str, path: files.PathLike) -> bool:
    """Whether the CSV file there has a cell that does not follow from the same cell of `text`."""
    if not files.is_ours(path):
        return False
    old = list(csv.reader(Path(path).read_text("utf-8", "replace").splitlines()))
    new = list(csv.reader(text.splitlines()))
    if list(map(len, old)) != list(map(len, new)):
        return True
    return not all(map(_follows, chain(*old), chain(*new)))


def _follows(stated: str, derived: str) -> bool:
    try:
        return stated == derived or follows(certificate.plain(decoded(stated)), decoded(derived))
    except (TypeError, ValueError):  # a name or a word follows only from itself
        return False
