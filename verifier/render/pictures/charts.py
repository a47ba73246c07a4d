"""Pictures of numbers: the families' errors, and a value beside its bound."""

from collections.abc import Sequence
from fractions import Fraction
from math import log10
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from verifier.kernel.exact import Interval
from verifier.kernel.run import Run
from verifier.render import steps
from verifier.render.numbers import number, with_decimal
from verifier.render.pictures.canvas import BLUE, RED, Picture, legend, sides


def bar_chart(axes: Axes, values: dict[str, Any], unit: str) -> None:
    """A solid bar up to each lower bound, and a pale one from there to the upper bound."""
    ends = [sides(value) for value in values.values()]
    end = max(float(high or low or 0) for low, high in ends) or 1
    axes.barh(list(values), [float(low or 0) for low, _ in ends], 0.6, color=BLUE)
    highs = [end if high is None else float(high) for _, high in ends]
    bars = axes.barh(list(values), highs, 0.6, color=BLUE, alpha=0.25)
    axes.bar_label(bars, list(map(with_decimal, values.values())), padding=4, size=9)
    axes.set(xlabel=unit, xlim=(0, end * 1.6))
    axes.xaxis.set_major_locator(
        MaxNLocator(4, integer=unit in ("mistakes", "examples", "incidences"))
    )
    axes.invert_yaxis()


def sample_complexities(run: Run) -> Picture | None:
    at = f"ε = {run.arguments['epsilon']}, δ = {run.arguments['delta']}"
    return _families(run, f"Each family's sample complexity at {at}.", "examples")


def least_errors(run: Run) -> Picture | None:
    unit = "expected error" if run.arguments["epsilon"] is None else "chance of failure"
    caption = " ".join(["The least error of each family.", *run.notes[:1]])
    return _families(run, caption, "mistakes" if run.arguments["m"] is None else unit)


def _families(run: Run, caption: str, unit: str) -> Picture | None:
    if not run.values:
        return None
    if any(isinstance(value, Interval) for value in run.values.values()):
        caption += " A pale bar marks what is not settled."
    inches = (5.6, 1 + 0.32 * len(run.values))
    return Picture(caption, lambda axes: bar_chart(axes, run.values, unit), inches)


def _places(sizes: list[list[Any]]) -> list[float]:
    """To scale where one parameter varies, so that a slope means something; else evenly."""
    alone = [float(size[0]) for size in sizes if len(size) == 1 and size[0] is not None]
    if len(alone) < len(sizes):
        return list(map(float, range(len(sizes))))
    return [log10(x) for x in alone] if max(alone) > 20 * min(alone) > 0 else alone


def _tick(size: dict[str, Any], varying: Sequence[str]) -> str:
    """The one parameter's value, or else a line for each parameter with its name."""
    if len(varying) == 1:
        return number(size.get(varying[0]))
    return "\n".join(f"{key} = {number(size.get(key))}" for key in varying)


def growth(runs: Sequence[Run]) -> Picture | None:
    """One claim at several sizes."""
    if not (names := next(filter(None, map(steps.compared, runs)), None)):
        return None
    # The lower and the upper side of the value, and the bound.
    rows: dict[tuple[Any, ...], list[Any]] = {
        tuple(steps.size(run).items()): [
            *sides(run.values[names[0]]),
            sides(run.values[names[1]])[0],
        ]
        for run in runs
        if steps.compared(run)
    }
    rows = {size: row for size, row in rows.items() if None not in row}
    if len(rows) < 2:
        return None
    varying = [
        key for key, _ in next(iter(rows)) if len({dict(size).get(key) for size in rows}) > 1
    ]
    ticks = [_tick(dict(size), varying) for size in rows]
    series = np.array(list(rows.values()), dtype=object).T
    title = name = steps.in_words(runs[0].claim.id, names[0])
    if (series < 1).all() and (series > Fraction(99, 100)).any() and "fail" in title:
        series, title = 1 - series, f"1 − {title[0].lower()}{title[1:]}"
    logarithmic = series.min() > 0 and series.max() > 100 * series.min()
    low, high, bound = (
        [log10(x.numerator) - log10(x.denominator) if logarithmic else float(x) for x in some]
        for some in series
    )

    def draw(axes: Axes) -> None:
        at = _places([[dict(size).get(key) for key in varying] for size in rows])
        axes.fill_between(at, low, high, color=BLUE, alpha=0.2, linewidth=0)
        axes.plot(at, low, "o-", color=BLUE, markersize=4)
        axes.plot(at, high, "o-", color=BLUE, markersize=4)
        axes.plot(at, bound, "s--", color=RED, markersize=4)
        room, named = (max(at) - min(at)) / 48, [len(at) - 1]  # the width of a character
        widths = [max(map(len, tick.split("\n"))) for tick in ticks]
        for i in reversed(range(len(at) - 1)):
            j = named[-1]
            if abs(at[j] - at[i]) >= room * ((widths[i] + widths[j]) / 2 + 1):
                named.append(i)
        named.reverse()
        axes.set_xticks([at[i] for i in named], [ticks[i] for i in named])
        axes.set_xlabel(varying[0] if len(varying) == 1 else "")
        axes.set_ylabel(f"{title},\nas a power of 10" if logarithmic else title)
        legend(axes, {"value": axes.lines[0], names[2]: axes.lines[2]})

    caption = f"{name} in {runs[0].claim.id}, against {names[2]}, at {len(rows)} sizes."
    return Picture(caption + " A band is a proved interval." * (low != high), draw)
