"""The one-inclusion graph as learners orient it, or else an obstruction that does not lie in it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations, permutations
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from verifier.kernel.errors import BadInput
from verifier.kernel.fields import Ints
from verifier.kernel.run import Run
from verifier.learners.families import FAMILIES, Family
from verifier.learners.least_error import Obstruction
from verifier.render import learners, obstructions
from verifier.render.pictures import canvas, drawing
from verifier.render.pictures.canvas import BLUE, INK, MOST_NODES, PALE_RED, RED, Picture
from verifier.render.pictures.drawing import Edge
from verifier.render.pictures.graphs import Word, neighbours, order_of
from verifier.render.predictors import Predictor
from verifier.render.tasks import find

_NOT_DRAWN = "randomized", "agnostic", "list", "votes"  # their learners orient no such graph
NEEDS = (
    "That needs a learner on --distinct points or --tasks, with all its tasks listed, "
    f"and no --{', --'.join(_NOT_DRAWN)}"
)


def _words(learner: Predictor, columns: Ints) -> dict[int, Word]:
    """Each task on these points, with its word."""
    tasks = learner.checked.on
    here = np.flatnonzero(np.all(tasks.points == columns, axis=1)).tolist()
    return {task: tuple(tasks.table.word(tasks.targets[task], columns)) for task in here}


def _mistakes(learner: Predictor, columns: Ints) -> dict[Word, int]:
    return {word: int(learner.checked.costs[t]) for t, word in _words(learner, columns).items()}


def _edges(learner: Predictor, words: list[Word], points: list[str], arrows: bool) -> list[Edge]:
    """An arrow leads from each word to the one that the learner predicts in its place."""
    edges = []
    for i, group in neighbours(words):
        sample = [pair for j, pair in enumerate(zip(points, group[0], strict=True)) if j != i]
        said = learner.predict(sample, points[i])
        for tail, head in permutations(group, 2) if arrows else combinations(group, 2):
            if head[i] == said or not arrows:
                edges.append(Edge(tail, head, point=i))
    return edges


def _obstruction(run: Run, family: str, learner: Predictor) -> tuple[list[int], str]:
    """The tasks on which no learner of a family does better, and the reason."""
    answer = learners.findings(run).found[family]
    why = answer.lower_witness
    if not isinstance(why, Obstruction) or why.tasks is None or answer.lower is None:
        return [], ""
    shown = obstructions.on_tasks(learner.checked.on, why, answer.lower)
    reason = shown if isinstance(shown, str) else shown["reason"]
    return why.tasks.tolist(), f" The obstruction to “{family}” is this: {reason}."


def _compared(run: Run, families: Sequence[str]) -> dict[str, Predictor]:
    """By default the best learner, and then the worst if its family is proved to do no better."""
    found = learners.of(run)
    if missing := [name for name in families if name not in found]:
        raise BadInput(f"there is no learner of {missing[0]!s:.40}: there is {', '.join(found)}")
    first = min(found, key=lambda name: found[name].error)
    known = [name for name in reversed(found) if learners.findings(run).found[name].exact]
    last = max([first, *known], key=lambda name: found[name].error)
    return {name: found[name] for name in families or (first, last)}


def _columns(learner: Predictor, blamed: list[int], points: Sequence[Any]) -> Ints:
    """The given points, or those that hold most `blamed` tasks, or those of a worst task."""
    tasks, costs = learner.checked.on, learner.checked.costs
    if not points:
        worst_first = sorted(blamed, key=lambda t: -costs[t]) or [int(costs.argmax())]
        rows = tasks.points[worst_first].tolist()
        return np.array(Counter(map(tuple, rows)).most_common(1)[0][0])
    columns = np.sort([find(tasks.table.points, x, "point") for x in points])
    if len(columns) != tasks.m + 1 or not _words(learner, columns):
        raise BadInput(f"no task has just those points: each has {tasks.m + 1}")
    return columns


def _title(family: str, learner: Predictor) -> str:
    return f"{family}: {learner.error} mistake{'s' * (learner.error != 1)} at worst"


def _panels(
    *each: Axes,
    compared: dict[str, Predictor],
    columns: Ints,
    points: list[str],
    shaded: set[Word],
    arrows: bool,
) -> None:
    places, least = None, min(learner.error for learner in compared.values())
    keys = drawing.keys(points)
    if shaded:
        keys["obstruction"] = Patch(facecolor=PALE_RED, edgecolor=INK, linewidth=0.8)
    for axes, (family, learner) in zip(each, compared.items(), strict=True):
        mistakes = _mistakes(learner, columns)
        framed = [word for word, count in mistakes.items() if count > least]
        places = drawing.graph(
            axes,
            drawing.room(len(mistakes)),
            {word: canvas.word(word) + f" ({count})" * arrows for word, count in mistakes.items()},
            _edges(learner, list(mistakes), points, arrows),
            arrows=arrows,
            places=places,
            shaded=shaded if axes is each[-1] else (),
            framed=framed,
        )
        if arrows:
            axes.set_title(_title(family, learner), size=11)
        if framed:
            keys["more mistakes"] = Patch(facecolor="white", edgecolor=RED, linewidth=2.2)
    canvas.legend(each[0], keys)
    title = f"Labels at {', '.join(map(canvas.label, points))}"
    each[0].figure.suptitle(title + ", with mistakes in brackets" * arrows, size=9, color=INK)


def _conflicts(learner: Predictor, blamed: list[int], kind: Family, arrows: bool) -> set[Edge]:
    """Tasks that no one output serves, after samples that ψ cannot tell apart."""
    tasks, groups = learner.checked.on, defaultdict(list)
    names, labels = tasks.table.points, tasks.table.labels
    for q in np.flatnonzero(np.isin(tasks.task, blamed)):
        s, x, wanted = tasks.sample[q], tasks.point[q], tasks.label[q]
        examples = (divmod(example, len(labels)) for example in tasks.samples[s])
        said = learner.predict([(names[at], labels[y]) for at, y in examples], names[x])
        allowed = kind.allowed(tasks.mistakes[s])
        serving = allowed & (tasks.table.cells[:, x] == wanted)
        seen = allowed if kind.ordered else tasks.mistakes[s]
        query = int(tasks.task[q]), serving, said == labels[wanted]
        groups[seen.tobytes(), x * kind.per_point].append(query)
    return {
        Edge(tail, head, BLUE)
        for group in groups.values()
        for (tail, one, _), (head, other, is_right) in permutations(group, 2)
        if not (one & other).any() and (is_right if arrows else tail < head)
    }


def _across(family: str, learner: Predictor, blamed: list[int], arrows: bool) -> Picture | None:
    """A regularizer's obstruction, if it is small and its tasks lie on different points."""
    tasks, kind = learner.checked.on, FAMILIES[family]
    if not (kind.ordered or kind.shifted) or len(blamed) > MOST_NODES:
        return None
    if len(np.unique(tasks.points[blamed], axis=0)) < 2:
        return None
    edges = sorted(_conflicts(learner, blamed, kind, arrows))
    if not 0 < len(edges) <= drawing.MOST_EDGES:
        return None
    names = {}
    for t in blamed:
        target = canvas.label(tasks.table.hypotheses[tasks.targets[t]])
        names[t] = target + f" ({learner.checked.costs[t]})" * arrows
        if np.count_nonzero(tasks.targets[blamed] == tasks.targets[t]) > 1:
            points = (canvas.label(tasks.table.points[x], 6) for x in tasks.points[t])
            names[t] += f"\non {' '.join(points)}"
    room = drawing.room(len(names))

    def draw(axes: Axes) -> None:
        drawing.graph(axes, room, names, edges, arrows=arrows, shaded=blamed)
        if arrows:
            axes.set_title(_title(family, learner), size=11)
        title = "Tasks by their targets" + ", with mistakes in brackets" * arrows
        axes.figure.suptitle(title, size=9, color=INK)

    alike = "version space" if kind.ordered else "training mistakes"
    caption = (
        "The tasks of the obstruction. Two are joined if no one output serves both, after samples "
        f"with the same {alike}{' and at one test point' * kind.per_point}."
    )
    caption += " An arrow is a mistake: it leads to the task that is served." * arrows
    return Picture(caption, draw, (room[0] + 0.3, room[1] + 0.7))


def is_drawn(run: Run) -> bool:
    has_points = run.arguments.get("distinct") or run.arguments.get("tasks")
    if not has_points or any(map(run.arguments.get, _NOT_DRAWN)):
        return False
    # A learner that was scored on the risky tasks alone has no mistakes to show on the others.
    on_some = {learner.checked.on.chosen for learner in learners.of(run).values()}
    return on_some == {bool(run.arguments.get("tasks"))}


def orientation(
    run: Run, families: Sequence[str] = (), points: Sequence[Any] = (), arrows: bool = True
) -> Picture | None:
    """A panel for each family. The last one has its obstruction shaded."""
    if not is_drawn(run):
        return None
    compared = _compared(run, families)
    family, learner = [*compared.items()][-1]
    blamed, reason = _obstruction(run, family, learner)
    if not points and len(families) < 2 and (across := _across(family, learner, blamed, arrows)):
        return replace(across, caption=across.caption + reason)
    columns = _columns(learner, blamed, points)
    points, words = [learner.checked.on.table.points[x] for x in columns], _words(learner, columns)
    caption = f"The one-inclusion graph on {', '.join(points)}"
    caption += ", with the given tasks alone" * learner.checked.on.chosen
    if len(words) > MOST_NODES:
        caption += f" has {len(words):,} words. They are counted by the mistakes of “{family}”."
        counts = _mistakes(learner, columns).values()
        summary = partial(canvas.tally, numbers=counts, of="mistakes", counted="words")
        return Picture(caption, summary)
    shaded = {words[task] for task in blamed if task in words}
    if arrows:
        caption += (
            f", as each learner orients it. {order_of(points)} An arrow is a mistake: it leads "
            "from a word to the one that is predicted in its place."
        )
    else:
        caption += f". {order_of(points)} An edge joins words that differ at just one point."
        compared = {family: learner}
    caption += reason
    if elsewhere := len(blamed) - len(shaded):
        caption += f" Of its tasks, {elsewhere:,} lie on other points and are not drawn."
    width, height = drawing.room(len(words))
    inches = max(len(compared) * (width + 0.3), 4.0), height + 1.0 + 0.2 * (len(points) // 3)
    draw = partial(
        _panels, compared=compared, columns=columns, points=points, shaded=shaded, arrows=arrows
    )
    return Picture(caption, draw, inches, len(compared))
