"""Pictures of a mistake tree and of a teaching order."""

from functools import partial
from typing import Any

from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from verifier.kernel.fields import Json
from verifier.kernel.run import Run
from verifier.quantities.engine import Found
from verifier.render.pictures import canvas
from verifier.render.pictures.canvas import GREY, INK, PALE_RED, Picture, label

_LEVELS = 5  # of a tree, which are drawn
_LESSONS, _POINTS = 32, 16  # of an order that is drawn in full
_LETTER, _LINE = 0.085, 0.27  # in inches
_PALE_BLUE = "#cfe5f5"
_CENTRED: dict[str, Any] = {"ha": "center", "va": "center", "size": 9}


def _worded(run: Run, name: str) -> Json:
    return next((one.worded() for one in run.shown(Found) if one.name == name), None)


def _box(colour: str, edge: str = GREY) -> dict[str, Any]:
    return {"boxstyle": "round,pad=0.25", "facecolor": colour, "edgecolor": edge}


def _tree(axes: Axes, paths: list[Json], levels: int) -> None:
    """The root is on the left, so that long names have room. Each leaf drawn takes one line."""
    each = len(paths) >> levels  # paths under a leaf that is drawn

    def branch(level: int, top: int) -> tuple[float, float]:
        """Draw the node whose first line is `top`, and give its place."""
        lines, path = 1 << (levels - level), paths[top * each]
        place = level, top + (lines - 1) / 2
        if level == levels:
            name = label(path["hypothesis"]) if each == 1 else "…"
            axes.text(*place, name, bbox=_box("white"), **_CENTRED)
            return place
        axes.text(*place, label(path["points"][level]), bbox=_box(_PALE_BLUE), **_CENTRED)
        for first in (top, top + lines // 2):
            x, y = branch(level + 1, first)
            axes.plot([level, level, x], [place[1], y, y], color=GREY, linewidth=1, zorder=0)
            said = label(paths[first * each]["labels"][level], 8)
            axes.text(level + 0.45, y, said, bbox=_box("white", "none"), **_CENTRED)
        return place

    branch(0, 0)
    axes.set(xlim=(-0.4, levels + 0.4), ylim=((1 << levels) - 0.5, -0.5))
    axes.set_axis_off()


def mistake_tree(run: Run) -> Picture | None:
    paths = _worded(run, "littlestone")
    if not paths:
        return None
    depth = len(paths[0]["points"])
    levels = min(depth, _LEVELS)
    caption = (
        f"A mistake tree of depth {depth}. The adversary asks the point in a shaded box, and "
        "follows a label that the learner did not predict. "
    )
    if levels < depth:
        caption += f"Only the first {levels} levels are drawn."
    else:
        caption += "The hypothesis at the end of a path has all its labels."
    names = max(
        len(label(name)) for path in paths for name in (path["hypothesis"], *path["points"])
    )
    labels = max(len(label(y, 8)) for path in paths for y in path["labels"])
    step = 0.5 + _LETTER * (1.25 * names + labels)
    inches = (levels + 0.8) * step, 1.5 * _LINE * (1 << levels) + 0.3
    return Picture(caption, partial(_tree, paths=paths, levels=levels), inches)


def _lessons(axes: Axes, lessons: list[Json], points: list[str], stuck: set[str]) -> None:
    for row, lesson in enumerate(lessons):
        if lesson["hypothesis"] in stuck:
            axes.axhspan(row - 0.5, row + 0.5, color=PALE_RED, linewidth=0)
        axes.axhline(row + 0.5, color="#d5dbe3", linewidth=0.5)
        for point, said in zip(lesson["points"], lesson["labels"], strict=True):
            x = points.index(point)
            axes.add_patch(Rectangle((x - 0.45, row - 0.4), 0.9, 0.8, fc=_PALE_BLUE, ec=GREY))
            axes.text(x, row, label(said, 8), **_CENTRED)
    names = list(map(label, points))
    axes.set_xticks(range(len(points)), names, size=9, rotation=90 * (max(map(len, names)) > 4))
    axes.set_yticks(range(len(lessons)), [label(one["hypothesis"]) for one in lessons], size=9)
    axes.set(xlim=(-0.5, len(points) - 0.5), ylim=(len(lessons) - 0.5, -0.5))
    axes.set(xlabel="point", ylabel="hypothesis")
    axes.xaxis.set(ticks_position="top", label_position="top")
    axes.spines[:].set(visible=True, color=INK, linewidth=0.8)
    axes.tick_params(length=0)


def teaching_order(run: Run) -> Picture | None:
    worded = _worded(run, "rtd") or {}
    lessons = worded.get("order", [])
    used = {point for lesson in lessons for point in lesson["points"]}
    if not used:
        return None
    sizes = [len(lesson["points"]) for lesson in lessons]
    caption = f"A teaching order with sets of size at most {max(sizes)}."
    if len(lessons) > _LESSONS or len(used) > _POINTS:
        summary = partial(canvas.tally, numbers=sizes, of="points in its set", counted="hypotheses")
        return Picture(f"{caption} Each set tells its hypothesis from all later ones.", summary)
    caption += " The labels in a row tell its hypothesis from all those below it."
    if stuck := set(worded.get("stuck", ())):
        caption += " The rows in red are a subclass that gives the lower bound."
    points = [point for point in run.shown(Found)[0].table.points if point in used]
    labels = max(len(label(y, 8)) for lesson in lessons for y in lesson["labels"])
    left = max(len(label(lesson["hypothesis"])) for lesson in lessons)
    top = max(map(len, map(label, points)))
    width = len(points) * max(0.42, 0.2 + _LETTER * labels) + 0.5 + _LETTER * left
    height = max(_LINE * len(lessons), 0.9) + 0.6 + _LETTER * top * (top > 4)
    draw = partial(_lessons, lessons=lessons, points=points, stuck=stuck)
    return Picture(caption, draw, (width, height))
