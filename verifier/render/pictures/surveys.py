"""Pictures of a class, and of a census."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array

from verifier.classes.ranges import ClassRange
from verifier.classes.table import Table
from verifier.kernel.run import Run
from verifier.render.numbers import number
from verifier.render.pictures import canvas
from verifier.render.pictures.canvas import BLUE, INK, Picture, label

_NAMED, _DRAWN = 32, 400  # rows or columns of a class that are drawn with names, and at all
_MOST_BARS = 40
_SHADES = ("#ffffff", "#9ecae9", "#f7c08a", "#9bd8c0", "#e8bfd6", "#f5ee9e", "#c9ced6", "#c3b5ea")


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


def one_class(table: Table | None, which: str = "The class") -> Picture | None:
    if table is None or max(table.cells.shape) > _DRAWN:
        return None
    rows, columns = table.cells.shape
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


def member(classes: ClassRange) -> Picture | None:
    """The last class of a range that is small enough to read."""
    small = [one for one in classes.members if max(one[1].cells.shape) <= _NAMED // 2]
    value, table = small[-1] if small else classes.members[0]
    at = f" at {classes.parameter} = {value}" if classes.parameter else ""
    return one_class(table, f"The class{at}")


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
    if not (rows := run.values.get("distribution")):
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
