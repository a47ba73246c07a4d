"""What all pictures share: the style, the export, and the drawing of a small graph."""

import io
import threading
import warnings
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from verifier import files
from verifier.kernel.errors import BadInput
from verifier.render.terminal import plain

# Okabe and Ito's colours, which stay apart for colour-blind readers.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#e69f00", "#cc79a7", "#56b4e9")
BLUE, RED = COLOURS[:2]
GREY = "#9aa5b1"
MOST_NODES = 42

_STYLE = {
    "text.parse_math": False,  # a name such as $x$ stays text
    "svg.fonttype": "none",
    "svg.hashsalt": "verify",
    "pdf.fonttype": 42,
    "font.size": 11,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
}
_STYLING = threading.RLock()  # a style is set for the whole process


@contextmanager
def _styled() -> Iterator[None]:
    with _STYLING, matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # in SVG the viewer's fonts draw the text
        yield


@dataclass(frozen=True)
class Picture:
    caption: str
    draw: Callable[[Axes], object] = field(repr=False)
    inches: tuple[float, float] = (5.6, 3.4)

    def figure(self) -> Figure:
        """A matplotlib figure, to adjust before saving."""
        with _styled():
            figure = Figure(self.inches, layout="constrained")
            self.draw(figure.add_subplot())
        return figure

    def image(self, format: str) -> bytes:
        # With no date in it, the same result gives the same bytes.
        undated: dict[str, dict[str, str | None]] = {
            "svg": {"Date": None, "Creator": files.SIGNATURE},
            "pdf": {"CreationDate": None, "Creator": files.SIGNATURE},
            "png": {"Software": files.SIGNATURE},
        }
        if format not in undated:
            raise BadInput(f"a picture is .svg, .pdf or .png, not .{format}")
        with _styled(), io.BytesIO() as file:
            self.figure().savefig(file, format=format, metadata=undated[format], dpi=150)
            return file.getvalue()

    def save(self, path: files.PathLike) -> None:
        files.write(path, self.image(Path(path).suffix[1:].lower()))

    def _repr_svg_(self) -> str:
        return self.image("svg").decode()


def label(name: str, most: int = 14) -> str:
    name = plain(" ".join(name.split()))
    return name if len(name) <= most else f"{name[: most - 4]}…{name[-3:]}"  # ends often differ


def word(letters: Iterable[str]) -> str:
    letters = list(letters)
    if len(letters) <= 3 and max(map(len, letters), default=0) > 6:
        return "\n".join(map(label, letters))
    letters = [label(letter, 6) for letter in letters]
    return ("" if max(map(len, letters), default=0) == 1 else " ").join(letters)


def layout(nodes: Iterable[Hashable], edges: Iterable[tuple[Any, Any]]) -> dict[Any, Any]:
    import networkx as nx

    graph = nx.Graph()
    graph.add_nodes_from(nodes)
    graph.add_edges_from(edges)
    if len(graph) < 3 or not nx.is_connected(graph):
        return dict(
            nx.circular_layout([v for c in nx.connected_components(graph) for v in sorted(c)])
        )
    # A spectral start unfolds cycles, and a little noise parts the nodes that it puts together.
    noise = np.random.default_rng(0)
    start = {v: at + noise.normal(0, 0.05, 2) for v, at in nx.spectral_layout(graph).items()}
    return dict(nx.spring_layout(graph, pos=start, iterations=300, seed=0))


def graph(
    axes: Axes,
    places: Mapping[Any, Any],
    names: Mapping[Any, str],
    edges: Iterable[tuple[Any, Any, str]],
    arrows: bool = False,
    bend: float = 0,
) -> None:
    """Named boxes, joined by coloured edges."""
    box = {"boxstyle": "round,pad=0.25", "facecolor": "white", "edgecolor": "#1c2430"}
    size = 11 if len(places) <= 16 else 7
    boxes = {
        v: axes.text(x, y, names[v], ha="center", va="center", size=size, bbox=box, zorder=5)
        for v, (x, y) in places.items()
    }
    for tail, head, colour in edges:
        line = {
            "arrowstyle": "-|>" if arrows else "-",
            "color": colour,
            "linewidth": 0.8 if colour == GREY else 1.6,
            "connectionstyle": f"arc3,rad={bend}",
            "patchA": boxes[tail].get_bbox_patch(),
            "patchB": boxes[head].get_bbox_patch(),
        }
        axes.annotate(
            "", places[head], places[tail], arrowprops=line, zorder=6 - (colour == GREY) / 2
        )
    axes.set(xlim=(-1.3, 1.3), ylim=(-1.15, 1.15))
    axes.set_axis_off()


def tally(axes: Axes, numbers: Iterable[int], of: str, counted: str) -> None:
    """How often each number occurs: the summary of an object that is too large to draw."""
    counts = Counter(numbers)
    axes.bar_label(axes.bar(list(counts), list(counts.values()), color=BLUE, width=0.6))
    axes.set(xlabel=of, ylabel=counted, xlim=(min(counts) - 1, max(counts) + 1))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(integer=True))
