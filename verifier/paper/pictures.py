"""Not trusted: the picture that only a claim of this paper has."""

from fractions import Fraction

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap

from verifier.classes.planes import CyclicPlane
from verifier.kernel.run import Run
from verifier.render.pictures.canvas import GREY, PALE_RED, RED, Picture, sides
from verifier.render.pictures.charts import bar_chart

_MOST_POINTS = 100


def incidence(run: Run) -> Picture | None:
    if not (most := sides(run.values.get("min_edges"))[1]):
        return None
    q, size = run.arguments["q"], run.values["points"]
    half = (size + 1) // 2
    if size > _MOST_POINTS:
        counts = {
            "required": run.values["required_edges"],
            "sparsest halves": run.values["min_edges"],
            "average halves": Fraction((q + 1) * half * half, size),
        }
        caption = f"Incidences between halves of the plane of order {q}, too large to draw."
        return Picture(caption, lambda axes: bar_chart(axes, counts, "incidences"), (5.6, 2))
    plane = run.arguments["plane"] or CyclicPlane(q, run.witness["difference_set"])
    matrix = np.zeros((size, size), dtype=int)
    for i in range(size):
        matrix[i, plane.line(i)] = 1
    for side in ("sparsest_points", "sparsest_lines"):
        inside = np.isin(np.arange(size) + getattr(plane, "first", 0), run.witness[side])
        matrix = matrix[:, np.argsort(~inside, kind="stable")].T
    matrix[:half, :half] += 2

    def draw(axes: Axes) -> None:
        colours = ListedColormap(["white", GREY, PALE_RED, RED])
        axes.imshow(matrix, cmap=colours, vmin=0, vmax=3, interpolation="none")
        middles = [(half - 1) / 2, (half + size - 1) / 2]
        axes.set_xticks(middles, [f"{half} points", "the others"])
        axes.set_yticks(middles, [f"{half} lines", "the others"], rotation=90, va="center")
        axes.tick_params(length=0)
        axes.spines[:].set(visible=True, color=GREY)

    caption = (
        f"The incidence matrix of the plane of order {q}, with the sparsest halves found put "
        f"first. They have {most} incidences."
    )
    return Picture(caption, draw, (4.4, 4.4))
