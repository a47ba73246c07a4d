"""Pictures of evidence that is a graph: pseudocubes, one-inclusion graphs and preferences."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import combinations, pairwise

import numpy as np
from matplotlib.axes import Axes

from verifier.kernel.run import Run
from verifier.learners.constraints import System
from verifier.learners.preferences import Learner, Menus
from verifier.render import learners, witnesses
from verifier.render.pictures import canvas
from verifier.render.pictures.canvas import BLUE, COLOURS, GREY, MOST_NODES, RED, Picture
from verifier.render.predictors import Learner as Predictor

Word = tuple[str, ...]
_SQUARE = (5.6, 4.6)


def _neighbours(words: Sequence[Word]) -> list[tuple[int, list[Word]]]:
    """The edges of the one-inclusion graph: a place, and words that differ only there."""
    groups = defaultdict(list)
    for word in words:
        for i in range(len(word)):
            groups[i, word[:i] + word[i + 1 :]].append(word)
    return [(i, group) for (i, _), group in groups.items() if len(group) > 1]


def pseudocube(run: Run) -> Picture | None:
    found = witnesses.of(run).get("pseudocube")
    if not isinstance(found, dict) or not found.get("points"):
        return None
    points, words = found["points"], [tuple(map(str, word)) for word in found["words"]]
    caption = f"A pseudocube of dimension {len(points)}, with {len(words):,} words."
    groups = _neighbours(words)
    if len(words) > MOST_NODES:
        sizes = [len(group) for _, group in groups]
        summary = partial(canvas.tally, numbers=sizes, of="words in the group", counted="groups")
        return Picture(f"{caption} Words that differ at one given point form a group.", summary)
    edges = [(a, b, COLOURS[i % 6]) for i, group in groups for a, b in combinations(group, 2)]

    def draw(axes: Axes) -> None:
        places = canvas.layout(words, [edge[:2] for edge in edges])
        canvas.graph(axes, places, {word: canvas.word(word) for word in words}, edges)
        keys = [axes.plot([], [], color=colour)[0] for colour in COLOURS[: len(points)]]
        names = [f"at {canvas.label(str(point))}" for point in points]
        axes.legend(keys, names, loc="upper center", bbox_to_anchor=(0.5, 0), ncols=3)

    return Picture(f"{caption} An edge joins words that differ at just one point.", draw, _SQUARE)


def orientation(run: Run) -> Picture | None:
    """The one-inclusion graph on the points of the best learner's worst task."""
    best = learners.of(run) if run.arguments.get("distinct") else {}
    found = {name: one for name, one in best.items() if isinstance(one, Predictor)}
    if not found:
        return None
    family, learner = min(found.items(), key=lambda entry: entry[1].error)
    tasks, costs, table = learner.tasks, learner.scored.costs, learner.tasks.table
    assert tasks.points is not None
    columns = tasks.points[costs.argmax()]
    here = (tasks.points == columns).all(axis=1)
    points = [table.points[x] for x in columns]
    caption = (
        f"The one-inclusion graph on {', '.join(points)}, oriented by the learner of “{family}”."
    )
    if here.sum() > MOST_NODES:
        summary = partial(
            canvas.tally, numbers=costs[here].tolist(), of="mistakes", counted="words"
        )
        return Picture(
            f"{caption} Its {here.sum():,} words are counted by their mistakes.", summary
        )
    words = [tuple(table.word(h, columns)) for h in tasks.targets[here]]
    edges = []
    for i, group in _neighbours(words):
        sample = [pair for j, pair in enumerate(zip(points, group[0], strict=True)) if j != i]
        said = learner.predict(sample, points[i])
        right = [word for word in group if word[i] == said]
        edges += [(word, head, BLUE) for head in right for word in group if word != head]
    names = {w: f"{canvas.word(w)} ({n})" for w, n in zip(words, costs[here], strict=True)}

    def draw(axes: Axes) -> None:
        places = canvas.layout(words, [edge[:2] for edge in edges])
        canvas.graph(axes, places, names, edges, arrows=True)

    legend = "Arrows lead from a word to the one predicted instead. Mistakes are in brackets."
    return Picture(f"{caption} {legend}", draw, _SQUARE)


def _arcs(
    source: Learner | Menus | System, weighted: bool
) -> tuple[Sequence[str], set[tuple[str, str]]]:
    """The names in a small input, and its arcs, each from what must be lower."""
    names = source.table.hypotheses if isinstance(source, Learner) else source.names
    if len(names) > 16:
        return names, set()
    if isinstance(source, Learner):
        source = source.multigraph() if weighted else source.version_spaces()[0]
    if isinstance(source, Menus):
        tails, heads = source.chosen.repeat(source.sizes), source.items
    else:
        tails, heads = source.columns()[:2]
    pairs = (divmod(key, 16) for key in np.unique(tails * 16 + heads).tolist())
    return names, {(names[a], names[b]) for a, b in pairs if a != b}


def preferences(run: Run) -> Picture | None:
    if run.claim.id not in ("represent", "constraints") or run.verdict == "undecided":
        return None
    names, arcs = _arcs(run.arguments["file"], run.arguments.get("model") == "weighted")
    cycle = [step.get("chosen", step.get("left")) for step in run.values.get("cycle", [])]
    if run.claim.id == "represent":
        caption = "The revealed preferences: an arrow leads from a choice to what it passed over."
    else:
        caption = "The constraints: an arrow leads from left to right."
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
    edges = [(*arc, GREY) for arc in sorted(arcs - set(steps))] + [(*arc, RED) for arc in steps]
    angles = 2 * np.pi * np.arange(len(ring)) / len(ring)
    places = dict(zip(ring, zip(np.sin(angles), np.cos(angles), strict=True), strict=True))
    texts = {name: "…" if name == gap else canvas.label(name) for name in ring}
    return Picture(
        caption, lambda axes: canvas.graph(axes, places, texts, edges, True, -0.12), _SQUARE
    )
