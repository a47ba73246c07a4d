"""What all pictures share: the style, the export, and short names."""

import io
import threading
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, cast

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from verifier import files
from verifier.kernel.errors import BadInput
from verifier.kernel.exact import Interval, Number
from verifier.render.terminal import plain

# Okabe and Ito's colours, which stay apart for colour-blind readers.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#e69f00", "#cc79a7", "#56b4e9")
BLUE, RED = COLOURS[:2]
GREY, INK, PALE_RED = "#9aa5b1", "#1c2430", "#fbe3d1"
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
    draw: Callable[..., object] = field(repr=False)  # it takes the axes of each panel
    inches: tuple[float, float] = (5.6, 3.4)
    panels: int = 1  # side by side
    is_cut_off: bool = False  # whether it shows a run that was

    def figure(self) -> Figure:
        """A matplotlib figure, to adjust before saving."""
        with _styled():
            figure = Figure(self.inches, layout="constrained")
            self.draw(*figure.subplots(1, self.panels, squeeze=False)[0])
        return figure

    def image(self, format: str) -> bytes:
        creator = f"{files.SIGNATURE}. {files.UNFINISHED}" if self.is_cut_off else files.SIGNATURE
        # With no date in it, the same result gives the same bytes.
        undated: dict[str, dict[str, str | None]] = {
            "svg": {"Date": None, "Creator": creator},
            "pdf": {"CreationDate": None, "Creator": creator},
            "png": {"Software": creator},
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


def legend(axes: Axes, keys: Mapping[str, Any]) -> None:
    """A legend below the whole figure, where it can cover nothing."""
    figure = cast(Figure, axes.figure)
    widths = [0.68 + 0.07 * len(key) for key in keys]  # in inches
    is_one_row = sum(widths) <= figure.get_figwidth()
    columns = len(keys) if is_one_row else max(1, int(figure.get_figwidth() / max(widths)))
    style = {"ncols": columns, "fontsize": 10, "columnspacing": 1.2}
    figure.legend(keys.values(), keys, loc="outside lower center", **style)


def whole_ticks(*some: Axis) -> None:
    for axis in some:
        axis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1))


def sides(value: Any) -> tuple[Number | None, Number | None]:
    return (value.lower, value.upper) if isinstance(value, Interval) else (value, value)


def tally(axes: Axes, numbers: Iterable[int], of: str, counted: str) -> None:
    """How often each number occurs: the summary of an object that is too large to draw."""
    counts = Counter(numbers)
    axes.bar_label(axes.bar(list(counts), list(counts.values()), color=BLUE, width=0.6))
    axes.set(xlabel=of, ylabel=counted, xlim=(min(counts) - 1, max(counts) + 1))
    whole_ticks(axes.xaxis, axes.yaxis)
