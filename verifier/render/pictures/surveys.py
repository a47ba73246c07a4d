"""Pictures of a class, of quantities along a range of classes, and of a census."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.lines import Line2D

from verifier.classes.table import Table
from verifier.kernel.exact import Interval
from verifier.kernel.run import Run
from verifier.render.class_table import found_class
from verifier.render.numbers import number
from verifier.render.pictures import canvas
from verifier.render.pictures.canvas import BLUE, COLOURS, INK, Picture, label, sides

_NAMED, _DRAWN = 32, 400  # rows or columns of a class that are drawn with names, and at all
_MOST_BARS = 40
_SHADES = ("#ffffff", "#9ecae9", "#f7c08a", "#9bd8c0", "#e8bfd6", "#f5ee9e", "#c9ced6", "#c3b5ea")
_MARKERS = "osD^vP*X"


def _cells(axes: Axes, table: Table, is_named: bool) -> None:
    codes = np.unique(table.cells, return_inverse=True)[1].reshape(table.cells.shape)
    colours = to_rgba_array(_SHADES)[codes % len(_SHADES)]
    rows, columns = (np.arange(len(names) + 1) - 0.5 for names in (table.hypotheses, table.points))
    axes.set(xlabel="point", ylabel="hypothesis")
    axes.xaxis.set(ticks_position="top", label_position="top")
    axes.spines[:].set(visible=True, color=INK, linewidth=0.8)
    if not is_named:
        axes.imshow(colours, aspect="auto", interpolation="none")
        canvas.whole_ticks(axes.xaxis, axes.yaxis)
        return
    axes.pcolormesh(columns, rows, colours, edgecolors="#d5dbe3", linewidth=0.5)
    axes.invert_yaxis()
    for (h, x), y in np.ndenumerate(table.cells):
        axes.text(x, h, label(table.labels[y], 9), ha="center", va="center", size=9)
    points = list(map(label, table.points))
    axes.set_xticks(columns[1:] - 0.5, points, size=9, rotation=90 * (max(map(len, points)) > 4))
    axes.set_yticks(rows[1:] - 0.5, list(map(label, table.hypotheses)), size=9)
    axes.tick_params(length=0)


def _picture_of(table: Table, which: str) -> Picture | None:
    rows, columns = table.cells.shape
    if max(rows, columns) > _DRAWN:
        return None
    caption = (
        f"{which}: a row for each of {rows} hypotheses, and a column for each of {columns} points."
    )
    letters = max(len(label(table.labels[y], 9)) for y in np.unique(table.cells))
    width = columns * max(0.36, 0.12 + 0.075 * letters)
    if rows > _NAMED or width > 6:
        caption += f" Colours stand for labels, and repeat after {len(_SHADES)}."
        return Picture(caption, partial(_cells, table=table, is_named=False), (5.6, 4.4))
    left, top = (
        max(len(label(name)) for name in names) for names in (table.hypotheses, table.points)
    )
    inches = width + 0.5 + 0.08 * left, max(0.26 * rows, 0.8) + 0.6 + 0.08 * top * (top > 4)
    return Picture(caption, partial(_cells, table=table, is_named=True), inches)


def one_class(run: Run) -> Picture | None:
    """The class that was found or, of a range, the last that is small enough to read."""
    if table := found_class(run):
        is_counterexample = run.claim.id == "hunt" and run.verdict == "refuted"
        return _picture_of(table, "The counterexample" if is_counterexample else "The class")
    if run.claim.id != "table" or not run.values:
        return None
    classes = run.arguments["class_"]
    small = [one for one in classes.members if max(one[1].cells.shape) <= _NAMED // 2]
    value, table = small[-1] if small else classes.members[0]
    return _picture_of(
        table, "The class" + f" at {classes.parameter} = {value}" * (value is not None)
    )


def _series(axes: Axes, at: Sequence[float], cells: Sequence[Any], **style: Any) -> Line2D:
    """A line through the exact values, with a gap at any other. Bounds are pale bars."""
    exact = [
        np.nan if cell is None or isinstance(cell, Interval) else float(cell) for cell in cells
    ]
    (line,) = axes.plot(at, exact, markersize=5 if len(at) <= 40 else 1.5, linewidth=1.2, **style)
    for x, cell in zip(at, cells, strict=True):
        ends = [float(side) for side in sides(cell) if side is not None]
        if isinstance(cell, Interval) and len(ends) == 2:
            axes.vlines(x, ends[0], ends[1], color=style["color"], linewidth=6, alpha=0.35)
        elif isinstance(cell, Interval) and ends:
            arrow, foot = ("↑", "bottom") if cell.upper is None else ("↓", "top")
            axes.text(x, ends[0], arrow, color=style["color"], ha="center", va=foot, size=14)
            axes.plot(x, ends[0], "_", color=style["color"], markersize=9)
    return line


def along_range(run: Run) -> Picture | None:
    if run.claim.id != "table" or not (rows := run.values.get("rows")):
        return None
    classes, names = run.arguments["class_"], run.arguments["compute"]
    at = np.array([value or 0 for value, _ in classes.members[: len(rows)]], dtype=float)
    columns = {name: [row[name] for row in rows] for name in names}
    cells = [cell for column in columns.values() for cell in column]

    def draw(axes: Axes) -> None:
        keys, styles = {}, zip(cycle(COLOURS), cycle(_MARKERS))
        # Equal values would hide each other, so each quantity is moved a little to one side.
        aside = (np.arange(len(names)) - (len(names) - 1) / 2) * min(0.06, 0.5 / len(names))
        for (name, column), shift, (colour, marker) in zip(
            columns.items(), aside, styles, strict=False
        ):
            keys[label(name, 24)] = _series(
                axes, [*at + shift], column, color=colour, marker=marker
            )
        canvas.whole_ticks(axes.xaxis)
        if len(at) <= 12:
            axes.set_xticks(at if classes.parameter else [])
        if all(type(side) is int for cell in cells for side in sides(cell) if side is not None):
            canvas.whole_ticks(axes.yaxis)
        axes.set(xlabel=label(classes.parameter or "", 24), xlim=(at[0] - 0.5, at[-1] + 0.5))
        axes.set_ylabel(label(names[0], 24) if len(names) == 1 else "value")
        axes.margins(y=0.12)
        canvas.legend(axes, keys)

    caption = f"{', '.join(names)} along the range."
    if any(isinstance(cell, Interval) for cell in cells):
        caption += " A pale bar spans proved bounds, and an arrow starts at a bound on one side."
    if any(sides(cell) == (None, None) for cell in cells):
        caption += " Nothing is drawn where a value is undefined or unknown."
    return Picture(caption, draw, (5.6, 3.4 + 0.2 * (len(names) // 4)))


def _counts(axes: Axes, names: Sequence[str], counts: Mapping[tuple[str, ...], int]) -> None:
    texts = [
        ", ".join(f"{label(n)} = {v}" for n, v in zip(names, row, strict=True)) for row in counts
    ]
    bars = axes.barh(range(len(counts)), list(counts.values()), 0.7, color=BLUE)
    axes.bar_label(bars, [f"{count:,}" for count in counts.values()], padding=3, size=9)
    axes.set_yticks(range(len(counts)), texts, size=9)
    axes.set(xlabel="classes", xlim=(0, 1.2 * max(counts.values())), ylim=(len(counts) - 0.4, -0.6))
    axes.locator_params("x", integer=True, nbins=4)


def distribution(run: Run) -> Picture | None:
    """The classes of a census by their values: of as many quantities as leave it legible."""
    if run.claim.id != "census" or not (rows := run.values.get("distribution")):
        return None
    names = list(run.arguments["compute"][:4])
    while names:
        counts = Counter[tuple[str, ...]]()
        for row in rows:
            counts[tuple(number(row[name]) for name in names)] += row["classes"]
        if len(counts) <= _MOST_BARS:
            caption = f"The {counts.total():,} classes that were counted, by {', '.join(names)}."
            inches = 4.6 + 0.45 * len(names), 0.8 + 0.22 * len(counts)
            return Picture(caption, partial(_counts, names=names, counts=counts), inches)
        names.pop()
    return None
