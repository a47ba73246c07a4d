"""Pictures of evidence that is a graph: pseudocubes and preferences."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import combinations, pairwise
from math import comb

import numpy as np
from matplotlib.axes import Axes

from verifier.kernel.run import Run
from verifier.learners.constraints import System
from verifier.learners.preferences import ChoiceRecord, Menus
from verifier.quantities.engine import Found
from verifier.render.pictures import canvas, drawing
from verifier.render.pictures.canvas import GREY, MOST_NODES, RED, Picture
from verifier.render.pictures.drawing import Edge

Word = tuple[str, ...]


def neighbours(words: Sequence[Word]) -> list[tuple[int, list[Word]]]:
    """The edges of the one-inclusion graph: a place, and words that differ only there."""
    groups = defaultdict(list)
    for word in words:
        for i in range(len(word)):
            groups[i, word[:i] + word[i + 1 :]].append(word)
    return [(i, group) for (i, _), group in groups.items() if len(group) > 1]


def order_of(points: Sequence[str]) -> str:
    return f"A word has the labels at {', '.join(points)}."


def pseudocube(run: Run) -> Picture | None:
    found = next((one.worded() for one in run.shown(Found) if one.name == "ds"), None)
    if not isinstance(found, dict) or not found.get("points"):
        return None
    points, words = found["points"], [tuple(map(str, word)) for word in found["words"]]
    caption = f"A pseudocube of dimension {len(points)}, with {len(words):,} words."
    groups = neighbours(words)
    sizes = [len(group) for _, group in groups]
    if len(words) > MOST_NODES or sum(comb(size, 2) for size in sizes) > drawing.MOST_EDGES:
        summary = partial(canvas.tally, numbers=sizes, of="words in the group", counted="groups")
        return Picture(f"{caption} Words that differ at one given point form a group.", summary)
    edges = [Edge(a, b, point=i) for i, group in groups for a, b in combinations(group, 2)]
    names, room = {word: canvas.word(word) for word in words}, drawing.room(len(words))

    def draw(axes: Axes) -> None:
        drawing.graph(axes, room, names, edges)
        canvas.legend(axes, drawing.keys(points))

    caption += f" {order_of(points)} An edge joins words that differ at just one point."
    return Picture(caption, draw, (max(room[0], 4.0), room[1] + 0.6))


def _arcs(
    source: ChoiceRecord | Menus | System, weighted: bool
) -> tuple[Sequence[str], set[tuple[str, str]]]:
    """The names in a small input, and its arcs, each from what must be lower."""
    names = source.table.hypotheses if isinstance(source, ChoiceRecord) else source.names
    if len(names) > 16:
        return names, set()
    if isinstance(source, ChoiceRecord):
        source = source.multigraph() if weighted else source.version_spaces()[0]
    if isinstance(source, Menus):
        tails, heads = source.chosen.repeat(source.sizes), source.items
    else:
        tails, heads = source.columns()[:2]
    pairs = (divmod(key, 16) for key in np.unique(tails * 16 + heads).tolist())
    return names, {(names[a], names[b]) for a, b in pairs if a != b}


def preferences(run: Run, caption: str) -> Picture | None:
    if run.verdict == "undecided":
        return None
    names, arcs = _arcs(run.arguments["file"], run.arguments.get("model") == "weighted")
    cycle = [step.get("chosen", step.get("left")) for step in run.values.get("cycle", [])]
    if cycle:
        caption += f" The cycle, of length {len(cycle):,}, is in red."
    elif not arcs:
        return None
    if len(names) > 16:
        caption += f" Of the {len(names):,} names only the cycle's are drawn, and at most 12."
        names = []
    elif psi := run.values.get("psi"):
        names = sorted(names, key=psi.__getitem__)
        caption += " ψ rises clockwise from the top."
    gap = "\0"
    if not names and len(cycle) > 12:
        cycle = [*cycle[:11], gap]
    ring = list(dict.fromkeys([*cycle, *names]))
    steps = [(a, b) for a, b in pairwise(cycle + cycle[:1]) if a != b]
    edges = [Edge(*arc, GREY) for arc in sorted(arcs - set(steps))]
    edges += [Edge(*arc, RED) for arc in steps]
    texts = {name: "…" if name == gap else canvas.label(name) for name in ring}
    room = drawing.room(len(ring))

    def draw(axes: Axes) -> None:
        drawing.graph(axes, room, texts, edges, arrows=True, in_a_ring=True)

    return Picture(caption, draw, (room[0] + 0.1, room[1] + 0.1))
