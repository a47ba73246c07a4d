"""Randomised `any` in leave-one-out: the one-inclusion graph's best fractional orientation.

Its error is the greatest density of a part. Each maximum flow either attains the density that is
known, or shows a denser part (Dinkelbach).
"""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from verifier.kernel.fields import Ints
from verifier.kernel.question import Evidence
from verifier.learners.tasks import Tasks, numbered, starts, totals
from verifier.provers.classes.orienting import share_out
from verifier.provers.learners.least_error.densities import TaskGraph


def _densest(graph: TaskGraph, part: Ints) -> tuple[Fraction, Ints]:
    """The group within a part whose tasks have the most mistakes on average, and that mean."""
    inside = np.bincount(part, minlength=graph.count)[graph.task] > 0
    edge, task = graph.edge[inside], graph.task[inside]
    seated = np.arange(len(edge)) - edge.searchsorted(edge) < graph.seats
    mistakes = np.bincount(task[~seated], minlength=graph.count) - graph.forgiven
    group = numbered(graph.group[part])[1]
    sizes = np.bincount(group)
    sums = totals(group, mistakes[part], len(sizes))
    best = (sums / sizes).argmax()
    return Fraction(int(sums[best]), int(sizes[best])), part[group == best]


def _lotteries(graph: TaskGraph, shares: Ints, whole: int) -> Evidence:
    """Lay each edge's shares end to end, and pick those at one offset and every `whole` after it.

    The picks change only where the offset passes the start of a share.
    """
    tasks, used = graph.tasks, shares.nonzero()[0]
    edge, shares = graph.edge[used], shares[used]
    winner = tasks.givers[graph.query[used]]
    stop = shares.cumsum()
    first, last = edge.searchsorted(edge), edge.searchsorted(edge, "right") - 1
    begin = (stop - shares)[first]
    offset = (stop - shares - begin) % whole
    offset = offset[np.lexsort((offset, edge))]
    picked = stop.searchsorted((begin + offset)[:, None] + whole * np.arange(graph.seats), "right")
    layer = np.arange(len(edge)) - first

    shape = layer.max(initial=0) + 1, tasks.asked.max() + 1
    choices = np.empty((*shape, graph.seats), dtype=np.int64)
    choices[:] = graph.unopposed().reshape(-1, graph.seats)
    choices[layer, edge] = winner[np.minimum(picked, last[:, None])]
    table = np.zeros(shape, dtype=np.int64)
    table[0] = whole
    table[layer, edge] = np.where(np.roll(starts(edge), -1), whole, np.roll(offset, -1)) - offset
    choices = choices if graph.seats > 1 else choices[:, :, 0]
    learners = [{"by": "choices", "choices": row} for row in choices]
    return {"by": "lotteries", "learners": learners, "shares": table.tolist()}


def solution(tasks: Tasks, seats: int) -> Iterator[Evidence]:
    """The hardest prior, and then the best learner, with lists of `seats` labels."""
    graph = TaskGraph(tasks, seats)
    denser = np.arange(graph.count)
    while len(denser):
        density, part = _densest(graph, denser)
        whole = density.denominator
        needs = whole * (graph.degree - graph.forgiven) - density.numerator
        shares, denser = share_out(graph.edge, graph.task, needs, whole, seats)
    yield {"by": "prior", "tasks": part, "weights": [1] * len(part)}
    yield _lotteries(graph, shares, whole)
