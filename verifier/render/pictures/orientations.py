"""The one-inclusion graph as the best family orients it, beside a family that does worse."""

from collections import Counter
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from verifier.kernel.fields import Ints
from verifier.kernel.run import Run
from verifier.learners.least_error import Obstruction
from verifier.render import learners, obstructions
from verifier.render.pictures import canvas, drawing
from verifier.render.pictures.canvas import INK, MOST_NODES, PALE_RED, RED, Picture
from verifier.render.pictures.drawing import Edge
from verifier.render.pictures.graphs import Word, neighbours, order_of
from verifier.render.predictors import Predictor

_NOT_DRAWN = "randomized", "agnostic", "list", "votes"  # their learners orient no such graph


def _words(learner: Predictor, columns: Ints) -> dict[int, Word]:
    """Each task on these points, with its word."""
    tasks = learner.checked.on
    here = np.flatnonzero(np.all(tasks.points == columns, axis=1)).tolist()
    return {task: tuple(tasks.table.word(tasks.targets[task], columns)) for task in here}


def _mistakes(learner: Predictor, columns: Ints) -> dict[Word, int]:
    return {word: int(learner.checked.costs[t]) for t, word in _words(learner, columns).items()}


def _arrows(learner: Predictor, words: list[Word], points: list[str]) -> list[Edge]:
    """From each word to the one that the learner predicts in its place."""
    edges = []
    for i, group in neighbours(words):
        sample = [pair for j, pair in enumerate(zip(points, group[0], strict=True)) if j != i]
        said = learner.predict(sample, points[i])
        for head in (word for word in group if word[i] == said):
            edges += [Edge(word, head, point=i) for word in group if word != head]
    return edges


def _obstruction(run: Run, family: str, learner: Predictor) -> tuple[list[int], str]:
    """The tasks on which no learner of a family does better, and the reason."""
    answer = learners.findings(run).found[family]
    why = answer.lower_witness
    if not isinstance(why, Obstruction) or why.tasks is None or answer.lower is None:
        return [], ""
    shown = obstructions.on_tasks(learner.checked.on, why, answer.lower)
    return why.tasks.tolist(), shown if isinstance(shown, str) else shown["reason"]


def _compared(run: Run) -> dict[str, Predictor]:
    """The best learner, and then the worst if its family is proved to do no better."""
    found = learners.of(run)
    if not found or not run.arguments["distinct"] or any(map(run.arguments.get, _NOT_DRAWN)):
        return {}
    first = min(found, key=lambda name: found[name].error)
    known = [name for name in reversed(found) if learners.findings(run).found[name].exact]
    last = max([first, *known], key=lambda name: found[name].error)
    return {name: found[name] for name in (first, last)}


def _columns(learner: Predictor, blamed: list[int]) -> Ints:
    """The points of a worst task, and of these the ones that hold most of the `blamed` tasks."""
    points, costs = learner.checked.on.points, learner.checked.costs
    assert points is not None
    held = Counter(map(tuple, points[blamed].tolist()))
    worst = points[costs == costs.max()].tolist()
    return np.array(max(worst, key=lambda columns: held[tuple(columns)]))


def _panels(
    *each: Axes, compared: dict[str, Predictor], columns: Ints, points: list[str], shaded: set[Word]
) -> None:
    places, least = None, next(iter(compared.values())).error
    for axes, (family, learner) in zip(each, compared.items(), strict=True):
        mistakes = _mistakes(learner, columns)
        places = drawing.graph(
            axes,
            drawing.room(len(mistakes)),
            {word: f"{canvas.word(word)} ({count})" for word, count in mistakes.items()},
            _arrows(learner, list(mistakes), points),
            arrows=True,
            places=places,
            shaded=shaded if learner.error > least else (),
            framed=[word for word, count in mistakes.items() if count > least],
        )
        error = f"{learner.error} mistake{'s' * (learner.error != 1)}"
        axes.set_title(f"{family}: {error} at worst", size=11)
    keys = drawing.keys(points)
    if shaded:
        keys["obstruction"] = Patch(facecolor=PALE_RED, edgecolor=INK, linewidth=0.8)
    if len(compared) > 1:
        keys["more mistakes"] = Patch(facecolor="white", edgecolor=RED, linewidth=2.2)
    canvas.legend(each[0], keys)
    named = ", ".join(map(canvas.label, points))
    each[0].figure.suptitle(f"Labels at {named}, with mistakes in brackets", size=9, color=INK)


def orientation(run: Run) -> Picture | None:
    if not (compared := _compared(run)):
        return None
    family, learner = [*compared.items()][-1]
    blamed, reason = _obstruction(run, family, learner) if len(compared) > 1 else ([], "")
    columns = _columns(learner, blamed)
    points, words = [learner.checked.on.table.points[x] for x in columns], _words(learner, columns)
    caption = f"The one-inclusion graph on {', '.join(points)}"
    if len(words) > MOST_NODES:
        caption += f" has {len(words):,} words. They are counted by the mistakes of “{family}”."
        counts = _mistakes(learner, columns).values()
        summary = partial(canvas.tally, numbers=counts, of="mistakes", counted="words")
        return Picture(caption, summary)
    shaded = {words[task] for task in blamed if task in words}
    caption += (
        f", as each learner orients it. {order_of(points)} An arrow is a mistake: it leads from a "
        "word to the one that is predicted in its place."
    )
    if reason:
        caption += f" The obstruction to “{family}” is this: {reason}."
    if elsewhere := len(blamed) - len(shaded):
        caption += f" Of its tasks, {elsewhere:,} lie on other points and are not drawn."
    width, height = drawing.room(len(words))
    inches = max(len(compared) * (width + 0.3), 4.0), height + 1.0 + 0.2 * (len(points) // 3)
    draw = partial(_panels, compared=compared, columns=columns, points=points, shaded=shaded)
    return Picture(caption, draw, inches, len(compared))
