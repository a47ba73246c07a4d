"""The symmetries that the checker has accepted, and what they do to an obstruction's tasks."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from verifier.classes.symmetries import Automorphism
from verifier.classes.table import Table, unique
from verifier.kernel.exact import Interval
from verifier.kernel.fields import Ints, Json
from verifier.kernel.question import Answer
from verifier.learners.tasks import Tasks, givers
from verifier.render.numbers import number
from verifier.render.tasks import labelled, task

_MOST_IMAGES = 50_000  # of tasks under generators, which take about 50 ms


def described(table: Table, found: Answer) -> Json:
    order = f"{number(found.lower)}, the whole group"
    if not found.exact:
        order = f"{number(Interval(found.lower, found.upper))}: there may be further generators"
    cycles = [_cycles(table.hypotheses, g.hypotheses) for g in found.lower_witness]
    return {"order": order, "generators": cycles}


def _cycles(names: Sequence[str], image: Ints) -> list[str]:
    """The cycles of a permutation, such as `(a b)` and `(c d e)`."""
    left = {i: j for i, j in enumerate(image.tolist()) if i != j}
    cycles = []
    while left:
        cycle = [next(iter(left))]
        while (following := left.pop(cycle[-1])) != cycle[0]:
            cycle.append(following)
        cycles.append(f"({' '.join(names[i] for i in cycle)})")
    return cycles


def _on_examples(table: Table, symmetries: Sequence[Automorphism]) -> list[dict[int, int]]:
    """A label is renamed along with any hypothesis that gives it."""
    labels = len(table.labels)
    examples = unique(table.cells + np.arange(len(table.points)) * labels)
    h, x = givers(table, examples), examples // labels
    images = (g.points[x] * labels + table.cells[g.hypotheses[h], g.points[x]] for g in symmetries)
    return [dict(zip(examples.tolist(), image.tolist(), strict=True)) for image in images]


def orbits(tasks: Tasks, among: Ints, symmetries: Sequence[Automorphism]) -> list[Json]:
    """A row for each orbit that some leave-one-out tasks meet.

    There are none if that would group no tasks together, or if the orbits are too large to list.
    """
    if tasks.points is None or not symmetries or not 2 < len(among) < _MOST_IMAGES:
        return []
    moves = _on_examples(tasks.table, symmetries)
    first: dict[tuple[int, ...], int] = {}  # of `among`, in the orbit of each row of examples
    here = Counter[int]()
    for t in among.tolist():
        start = tuple(sorted(labelled(tasks, t).tolist()))
        newest = set() if start in first else {start}
        while newest:
            first |= dict.fromkeys(newest, t)
            if len(first) * len(moves) > _MOST_IMAGES:
                return []
            images = (sorted(map(move.__getitem__, row)) for row in newest for move in moves)
            newest = {row for row in map(tuple, images) if row not in first}
        here[first[start]] += 1
    sizes = Counter(first.values())
    rows = [
        {"tasks_here": n, "in_the_orbit": sizes[t], "such_as": task(tasks, t)["task"]}
        for t, n in here.items()
    ]
    return rows if len(rows) < len(among) else []
