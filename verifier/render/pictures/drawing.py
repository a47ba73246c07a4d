"""Drawing a small graph so that no box covers another, and no edge runs through a name.

All lengths are in inches. An array of places or sizes has a row for each node.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch
from matplotlib.text import Text
from numpy.typing import NDArray

from verifier.render.pictures.canvas import COLOURS, GREY, INK, PALE_RED, RED, label

Floats = NDArray[np.float64]
_MARGIN = 0.09  # around a name: its box, and some air
_BENDS = [0.0, *(sign * step / 20 for step in range(2, 15) for sign in (-1, 1))]
_DASHES = ("solid", "dashed", "dotted", "dashdot")  # so that a print in grey keeps points apart
_STARTS, _ROUNDS, _NUDGES = 12, 120, 40
MOST_EDGES = 100


class Edge(NamedTuple):
    """It has its own colour, or else the style of the point at which its ends differ."""

    tail: Any
    head: Any
    colour: str = ""
    point: int = 0


class _Line(FancyArrowPatch):
    """An edge that ends at two boxes, and is drawn before all boxes so as to cover none."""

    ends: tuple[Text, Text]

    def draw(self, renderer: Any) -> None:
        for text in self.ends:  # a box has no outline until this is done
            text.update_bbox_position_size(renderer)
        super().draw(renderer)


def _style(point: int) -> dict[str, Any]:
    return {"color": COLOURS[point % len(COLOURS)], "linestyle": _DASHES[point % len(_DASHES)]}


def keys(points: Sequence[str]) -> dict[str, Any]:
    """A legend's entry for the edges of each point."""
    names = [f"point {x}" if x.isdigit() else label(x) for x in points]
    return {f"differ at {name}": Line2D([], [], **_style(i)) for i, name in enumerate(names)}


def room(nodes: int) -> tuple[float, float]:
    """The width and height that so many nodes need."""
    return (3.0, 2.4) if nodes <= 6 else (4.4, 3.4) if nodes <= 14 else (6.2, 5.2)


def _ring(nodes: int) -> Floats:
    """Clockwise from the top."""
    angles = 2 * np.pi * np.arange(nodes) / nodes
    return np.column_stack([np.sin(angles), np.cos(angles)])


def _distances(nodes: int, pairs: NDArray[np.intp]) -> Floats:
    """The lengths of shortest paths. Separate components count as a little farther than any."""
    far = np.full((nodes, nodes), np.inf)
    far[pairs[:, 0], pairs[:, 1]] = far[pairs[:, 1], pairs[:, 0]] = 1
    np.fill_diagonal(far, 0)
    for via in range(nodes):
        far = np.minimum(far, far[:, [via]] + far[[via], :])
    return far.clip(max=float(far[np.isfinite(far)].max()) + 0.5)


def _relaxed(places: Floats, far: Floats) -> Floats:
    """Places whose distances are near `far`, by stress majorisation, with the long side level."""
    weights = np.divide(1, far**2, out=np.zeros_like(far), where=far > 0)
    inverse = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights)
    for _ in range(_ROUNDS):
        apart = np.linalg.norm(places[:, None] - places, axis=2)
        pull = weights * far / np.maximum(apart, 1e-9)
        places = inverse @ (np.diag(pull.sum(axis=1)) - pull) @ places
    _, spread, turn = np.linalg.svd(places, full_matrices=False)
    if spread[1] > 0.9 * spread[0]:  # it is round, so let the farthest node point sideways
        x, y = places[np.linalg.norm(places, axis=1).argmax()]
        turn = np.array([[x, y], [-y, x]])
    return np.asarray(places @ turn.T)


def _fitted(places: Floats, halves: Floats, size: tuple[float, float]) -> Floats:
    """Spread over the room, and then pushed apart wherever two boxes overlap."""
    reach = np.array(size) / 2 - halves.max(axis=0) - 0.1
    extent = np.ptp(places, axis=0)
    places = np.array(places)
    places -= (places.max(axis=0) + places.min(axis=0)) / 2
    places *= 2 * reach / np.maximum(extent, max(0.6 * extent.max(), 1e-9))
    for _ in range(_ROUNDS):
        offsets = places[:, None] - places
        crowded = np.all(np.abs(offsets) < halves[:, None] + halves + _MARGIN, 2, keepdims=True)
        away = offsets / np.maximum(np.linalg.norm(offsets, axis=2, keepdims=True), 1e-9)
        places += 0.02 * (away * crowded).sum(axis=1)
        places.clip(-reach, reach, out=places)
    return places


def _blocked(places: Floats, halves: Floats, pairs: NDArray[np.intp], bend: float) -> Any:
    """For each edge, how many boxes other than its ends it enters if it is bent so much."""
    tails, heads = places[pairs[:, 0]], places[pairs[:, 1]]
    controls = (tails + heads) / 2 + bend * (heads - tails)[:, ::-1] * [1, -1]  # as "arc3" has it
    t = np.linspace(0, 1, 40)[:, None, None]
    curves = (1 - t) ** 2 * tails + 2 * t * (1 - t) * controls + t**2 * heads
    entered = (np.abs(curves[:, :, None] - places) < halves).all(axis=3).any(axis=0)
    np.put_along_axis(np.asarray(entered), pairs, False, axis=1)
    return entered.sum(axis=1)


def _overlaps(places: Floats, halves: Floats) -> int:
    return int((np.abs(places[:, None] - places) < halves[:, None] + halves).all(axis=2).sum())


def _unblocked(places: Floats, halves: Floats, pairs: NDArray[np.intp]) -> Floats:
    """Nudge the ends of any edge that no bend keeps clear, as long as that helps."""

    def stuck(places: Floats) -> NDArray[np.intp]:
        left = pairs
        for bend in _BENDS:
            left = left[_blocked(places, halves, left, bend) > 0]
        return left

    noise, reach, left = np.random.default_rng(0), np.abs(places).max(axis=0), stuck(places)
    for _ in range(_NUDGES):
        if not len(left):
            break
        moved = places.copy()
        moved[noise.choice(left.ravel())] += noise.normal(0, 0.25, 2)
        moved.clip(-reach, reach, out=moved)
        is_apart = _overlaps(moved, halves) <= _overlaps(places, halves)
        if is_apart and len(still := stuck(moved)) < len(left):
            places, left = moved, still
    return places


def _crossings(places: Floats, pairs: NDArray[np.intp]) -> int:
    tails, heads = places[pairs[:, 0]], places[pairs[:, 1]]
    normals = (heads - tails)[:, ::-1] * [1, -1]
    levels = (normals * tails).sum(axis=1, keepdims=True)
    parts = (normals @ tails.T - levels) * (normals @ heads.T - levels) < -1e-9
    return int((parts & parts.T).sum()) // 2


def _placed(halves: Floats, pairs: NDArray[np.intp], size: tuple[float, float]) -> Floats:
    """The clearest of several layouts."""

    def faults(places: Floats) -> int:
        blocked = _blocked(places, halves, pairs, 0).sum()
        return int(100 * _overlaps(places, halves) + 4 * blocked + _crossings(places, pairs))

    nodes, noise = len(halves), np.random.default_rng(0)
    far, starts = _distances(nodes, pairs), noise.normal(size=(_STARTS * (nodes > 1), nodes, 2))
    layouts = [*(_relaxed(start, far) for start in starts), _ring(nodes)]
    best = min((_fitted(places, halves, size) for places in layouts), key=faults)
    return _unblocked(best, halves, pairs)


def _bends(places: Floats, halves: Floats, pairs: NDArray[np.intp]) -> list[float]:
    """The least bend that keeps each edge clear. Opposite edges both bend, to stay apart."""
    blocked = np.array([_blocked(places, halves, pairs, bend) for bend in _BENDS], dtype=float)
    arcs = set(map(tuple, pairs.tolist()))
    has_twin = np.array([(head, tail) in arcs for tail, head in pairs.tolist()], dtype=bool)
    blocked[np.ix_(np.array(_BENDS) >= 0, has_twin)] += 0.5
    return [_BENDS[best] for best in blocked.argmin(axis=0)]


def graph(
    axes: Axes,
    size: tuple[float, float],
    names: Mapping[Any, str],
    edges: Sequence[Edge],
    arrows: bool = False,
    in_a_ring: bool = False,
    places: Floats | None = None,
    shaded: Collection[Any] = (),
    framed: Collection[Any] = (),
) -> Floats:
    """Named boxes joined by edges. It gives the places, so that another panel can use them."""
    texts = []
    for node, name in names.items():
        box = {
            "boxstyle": "round,pad=0.25",
            "facecolor": PALE_RED if node in shaded else "white",
            "edgecolor": RED if node in framed else INK,
            "linewidth": 2.2 if node in framed else 0.8,
        }
        points = 10 if len(names) <= 14 else 8
        texts.append(axes.text(0, 0, name, ha="center", va="center", size=points, bbox=box))
    halves = np.array([text.get_window_extent().size for text in texts]) / axes.figure.dpi / 2
    halves += _MARGIN
    number = {node: at for at, node in enumerate(names)}
    pairs = np.array([(number[e.tail], number[e.head]) for e in edges], np.intp).reshape(-1, 2)
    if places is None:
        places = (
            _fitted(_ring(len(names)), halves, size) if in_a_ring else _placed(halves, pairs, size)
        )
    for text, place in zip(texts, places, strict=True):
        text.set_position(place)
    for edge, (tail, head), bend in zip(edges, pairs, _bends(places, halves, pairs), strict=True):
        line = _Line(
            places[tail],
            places[head],
            arrowstyle="-|>" if arrows else "-",
            connectionstyle=f"arc3,rad={bend}",
            patchA=texts[tail].get_bbox_patch(),
            patchB=texts[head].get_bbox_patch(),
            mutation_scale=12,
            linewidth=0.8 if edge.colour == GREY else 1.4,
            clip_on=False,
            **({"color": edge.colour} if edge.colour else _style(edge.point)),
        )
        line.ends = texts[tail], texts[head]
        axes.add_artist(line).set_in_layout(False)
    axes.set(xlim=(-size[0] / 2, size[0] / 2), ylim=(-size[1] / 2, size[1] / 2), aspect="equal")
    axes.set_axis_off()
    return places
