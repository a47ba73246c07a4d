"""A table as the figure of a paper: each term against the sample size, or the range's parameter."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from verifier.classes.logic import Term
from verifier.commands.table import SampleSizes
from verifier.kernel.exact import Interval
from verifier.kernel.run import Run
from verifier.learners.families import FAMILIES
from verifier.render.pictures import canvas
from verifier.render.pictures.canvas import COLOURS, Picture, label, sides
from verifier.surveys.survey import Survey
from verifier.surveys.terms import SAMPLE_SIZE

Curves = Mapping[str, Sequence[Any]]  # each under its name, with a cell for each place

# Curves often coincide, and may be printed in grey. So each has its own hollow marker and dashes.
_MARKERS = (("o", 5), ("s", 8), ("^", 8), ("D", 9), ("v", 8), ("x", 6), ("+", 9))
_DASHES = ("-", "--", ":", "-.")
_MARKED = 40  # places up to which each has a marker of full size
_NAMED = 8  # curves of one panel that the legend names
_LARGEST = 10**300  # that a float can hold


def _ends(cell: Any) -> list[float]:
    return [float(side) for side in sides(cell) if side is not None and -_LARGEST < side < _LARGEST]


def _curve(axes: Axes, at: Sequence[int], cells: Sequence[Any], **style: Any) -> Line2D:
    """A line through the exact values, with a gap at any other. Bounds are pale bars."""
    exact = [np.nan if isinstance(c, Interval) or not _ends(c) else float(c) for c in cells]
    (line,) = axes.plot(at, exact, linewidth=1.2, fillstyle="none", clip_on=False, **style)
    for x, cell in zip(at, cells, strict=True):
        ends = _ends(cell) if isinstance(cell, Interval) else []
        if len(ends) == 2:
            axes.vlines(x, ends[0], ends[1], color=style["color"], linewidth=6, alpha=0.35)
        elif ends:
            arrow, foot = ("↑", "bottom") if cell.upper is None else ("↓", "top")
            axes.text(x, ends[0], arrow, color=style["color"], ha="center", va=foot, size=14)
            axes.plot(x, ends[0], "_", color=style["color"], markersize=9)
    return line


def _panel(axes: Axes, at: Sequence[int], curves: Curves, colours: Any) -> dict[str, Line2D]:
    """Draw some curves, and give the keys of their legend."""
    keys, scale = {}, 1 if len(at) <= _MARKED else 0.3
    styles = zip(cycle(colours), cycle(_MARKERS), cycle(_DASHES))
    for (name, cells), (colour, (marker, size), dashes) in zip(
        curves.items(), styles, strict=False
    ):
        style = {"color": colour, "marker": marker, "markersize": size * scale, "linestyle": dashes}
        keys[name] = _curve(axes, at, cells, **style)
    ends = [end for cells in curves.values() for cell in cells for end in _ends(cell)]
    if all(end.is_integer() for end in ends):
        canvas.whole_ticks(axes.yaxis)
    low, high = min([0.0, *ends]), max([0.0, *ends])
    axes.set(xlim=(at[0] - 0.4, at[-1] + 0.4), ylim=(1.1 * low, 1.1 * high or 1))
    axes.grid(axis="y", color="#e3e7ec", linewidth=0.6)
    axes.set_axisbelow(True)
    canvas.whole_ticks(axes.xaxis)
    if len(at) <= 12:
        axes.set_xticks(at)
    return keys


def _unit(survey: Survey, term: Term) -> str:
    """What a term measures, if it is a least error."""
    if term.name not in FAMILIES:
        return "value"
    model = survey.settings[term]
    if model["m"] is None:
        return "fewest mistakes"
    return "least expected error" if model["epsilon"] is None else "least chance of failure"


def _together(axes: Axes, at: Sequence[int], curves: Curves, across: str, unit: str) -> None:
    keys = _panel(axes, at, curves, COLOURS)
    axes.set(xlabel=across, ylabel=unit)
    if not across:
        axes.set_xticks([])
    canvas.legend(axes, keys)


def _apart(
    *each: Axes, at: Sequence[int], terms: Sequence[tuple[str, str, Curves]], across: str
) -> None:
    """A panel for each term, with a curve for each class. Later classes are lighter."""
    for axes, (name, unit, curves) in zip(each, terms, strict=True):
        colours = colormaps["viridis"](np.linspace(0, 0.8, len(curves)))
        keys = _panel(axes, at, curves, colours)
        axes.set(xlabel=across, ylabel=unit)
        axes.set_title(name, size=11)
    if len({unit for _, unit, _ in terms}) == 1:  # so that the panels can be compared by eye
        lows, highs = zip(*(axes.get_ylim() for axes in each), strict=True)
        for axes in each:
            axes.set_ylim(min(lows), max(highs))
    named = np.linspace(0, len(keys) - 1, min(len(keys), _NAMED)).round().astype(int)
    canvas.legend(each[0], dict([*keys.items()][i] for i in named))


def of_table(run: Run) -> Picture:
    (survey,), classes, rows = run.shown(Survey), run.arguments["class_"], run.values["rows"]
    typed = run.arguments["compute"]
    columns = {name: [row[name] for row in rows] for name in typed}
    units = [_unit(survey, term) for term in survey.terms]
    sampled = [name for name in "nm" if isinstance(run.arguments[name], SampleSizes)]
    if sampled:
        at = list(dict.fromkeys(row[SAMPLE_SIZE] for row in rows))
        across, against = f"sample size {sampled[0]}", "against the sample size"
    else:
        at = [value or 0 for value, _ in classes.members]
        across, against = label(classes.parameter or "", 24), "along the range"

    caption = f"{', '.join(typed)} {against}."
    cells = [cell for column in columns.values() for cell in column]
    if any(isinstance(cell, Interval) for cell in cells):
        caption += " A pale bar spans proved bounds, and an arrow starts at a bound on one side."
    if not all(map(_ends, cells)):
        caption += " Nothing is drawn where a value is undefined, unknown or too large."

    if len(at) == len(rows):
        curves = dict(zip(_names(typed), columns.values(), strict=True))
        unit = units[0] if len(set(units)) == 1 else "value"
        unit = label(typed[0], 24) if (unit, len(typed)) == ("value", 1) else unit
        draw = partial(_together, at=at, curves=curves, across=across, unit=unit)
        return Picture(caption, draw, (5.6, 3.4 + 0.2 * (len(typed) // 4)))
    members = [f"{label(classes.parameter)} = {value}" for value, _ in classes.members]
    terms = []
    for name, unit, column in zip(_names(typed), units, columns.values(), strict=True):
        parts = [column[start : start + len(at)] for start in range(0, len(rows), len(at))]
        terms.append((name, unit, dict(zip(members, parts, strict=True))))
    inches = max(5.6, 2.7 * len(terms)), 3.4
    return Picture(caption, partial(_apart, at=at, terms=terms, across=across), inches, len(terms))


def _names(typed: Sequence[str]) -> list[str]:
    """The terms, shortened if that keeps them apart."""
    short = [label(name, 36) for name in typed]
    return short if len(set(short)) == len(short) else list(typed)
