"""Quantities along a range of classes."""

from collections.abc import Sequence
from typing import Any

from verifier import files
from verifier.api import outputs, report
from verifier.api.claims import verify
from verifier.render import results, review
from verifier.result import Result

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

    >>> table("cube:points=1..2", "vc").values["rows"]
    [{'points': 1, 'vc': 1}, {'points': 2, 'vc': 2}]
    """
    for path, (suffixes, rule) in ((out, _OUT), (plot, _PLOT)):
        if path is not None:
            outputs.require_no_input(path, [class_])
            report.require_free(path, suffixes, rule, options.get("cert"))
    result = verify("table", class_=class_, compute=compute, **options)
    if "rows" not in result.values:
        unwritten = [path for path in (out, plot) if path is not None]
        result.run.notes += [
            f"No row was reached, so {path} was not written." for path in unwritten
        ]
        return result
    if out is not None and report.suffix(out) == ".csv":
        files.write(out, results.csv(result.run))
    elif out is not None:
        report.write_blocks(review.alone(result.run, report.suffix(out) in report.PAGES), out)
    if plot is not None:
        result.pictures()["range"].save(plot)
    result.run.notes += [f"Wrote {path}." for path in (out, plot) if path is not None]
    return result
