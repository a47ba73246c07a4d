"""Lower bounds that a person can read: dense parts and cores of the one-inclusion graph.

In leave-one-out the tasks are the vertices of that graph, and an edge joins the tasks that give
different labels to one sample and test point. A learner gets all but one of each edge wrong,
or with lists of K labels all but K.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from verifier.classes.table import unique
from verifier.kernel.fields import Ints
from verifier.kernel.question import Evidence
from verifier.learners.tasks import Tasks, numbered, starts, totals
from verifier.provers.classes.orienting import share_out

Marks = NDArray[np.bool_]
_READABLE = 300  # tasks in an obstruction that is still worth making smaller


def weights(bound: int, tasks: Ints, given: Ints | None = None) -> Evidence:
    given = np.ones_like(tasks) if given is None else given
    return {"by": "weights", "bound": bound, "tasks": tasks, "weights": given}


def components(left: Ints, right: Ints, count: int) -> Ints:
    """For each of `count` things on the right, the least one that links join it to."""
    least = np.arange(count)
    while True:
        across = np.full(left.max(initial=0) + 1, count)
        np.minimum.at(across, left, least[right])
        if (across[left] == least[right]).all():
            return least
        np.minimum.at(least, least[right], across[left])
        while (least[least] != least).any():
            least = least[least]


class TaskGraph:
    """Vertex `task[i]` lies on `edge[i]`. No edge leaves a `group`, which shares its points.

    Each edge has `seats` for so many winners. A task that asks one query twice counts once on it.
    """

    def __init__(self, tasks: Tasks, seats: int = 1) -> None:
        assert tasks.points is not None
        self.tasks = tasks
        self.count = len(tasks.targets)
        self.seats = seats
        self.forgiven = np.full(self.count, tasks.forgiven)
        self._ends = ends = numbered(tasks.asked * self.count + tasks.task)[0]
        self._contested = np.bincount(tasks.asked[ends])[tasks.asked[ends]] > seats
        self.query = ends[self._contested]
        self.edge, self.task = tasks.asked[self.query], tasks.task[self.query]
        self.group = np.zeros(self.count, dtype=np.int64)
        self.group[1:] = (tasks.points[1:] != tasks.points[:-1]).any(axis=1).cumsum()
        self.degree = np.bincount(self.task, minlength=self.count)

    def _within(self, inside: Marks) -> tuple[Ints, Ints]:
        kept = inside[self.task]
        edge, task = self.edge[kept], self.task[kept]
        shared = np.bincount(edge)[edge] > self.seats
        return edge[shared], task[shared]

    def dense_part(self, inside: Marks, known: int, readable: bool) -> Iterator[Evidence]:
        """The densest group within these tasks, if it proves more than is known."""
        edge, task = self._within(inside)
        if not len(edge):
            return
        group = self.group[task]
        members = np.bincount(task).nonzero()[0]
        size = np.bincount(self.group[members])
        mistakes = np.bincount(group) - self.seats * np.bincount(group[starts(edge)])
        mistakes -= totals(self.group[members], self.forgiven[members], len(size))
        density = -(-mistakes // np.maximum(size, 1))
        bound = int(density.max())
        if bound > known:
            mine = group == np.where(density == bound, size, self.count + 1).argmin()
            edge, task = edge[mine], task[mine]
            if bound == 1 and self.tasks.realizable:  # one edge is enough
                yield weights(bound, task[: self.seats + 1])
            else:
                yield weights(bound, self._thinned(edge, task, bound, readable))

    def _thinned(self, edge: Ints, task: Ints, bound: int, readable: bool) -> Ints:
        """Drop the tasks that cost least, for as long as the rest cost over bound − 1 each."""
        part = rest = names = unique(task)
        edge, task = numbered(edge)[1], numbered(task)[1]
        while readable and len(rest) <= _READABLE and len(task):
            degree = np.bincount(task)
            rest = degree.nonzero()[0]
            dearest = degree[rest] - self.forgiven[names[rest]]
            wins = self.seats * np.count_nonzero(starts(edge))
            if dearest.sum() - wins > (bound - 1) * len(rest):
                part = names[rest]
            kept = task != rest[dearest.argmin()]
            edge, task = _peeled(edge[kept], task[kept], 1, self.seats)
        return part

    def core(self, known: int, readable: bool) -> Iterator[Evidence]:
        """The tasks of a group in which each lies on as many edges as can be."""
        edge, task, bound = self.edge, self.task, known
        while len((smaller := _peeled(edge, task, bound + 1))[0]):
            (edge, task), bound = smaller, bound + 1
        if bound == known:
            return
        group = self.group[task]
        mine = group == group[np.bincount(group)[group].argmin()]
        edge, task = edge[mine], task[mine]
        if readable and len(task) <= 4 * _READABLE:
            for vertex in unique(task):
                rest = _peeled(edge[task != vertex], task[task != vertex], bound)
                edge, task = rest if len(rest[0]) else (edge, task)
        yield {"by": "core", "tasks": np.bincount(task).nonzero()[0]}

    def orient(self, cap: int) -> tuple[Ints | None, Marks]:
        """A learner with at most `cap` mistakes on each task, or else tasks that are too dense.

        Each task must win all but `cap` of its edges, and an edge has few seats: a maximum flow.
        """
        needs = self.degree - self.forgiven - cap
        won, dense = share_out(self.edge, self.task, needs, seats=self.seats)
        is_dense = np.bincount(dense, minlength=self.count) > 0
        if len(dense):
            return None, is_dense
        seated = ~self._contested
        seated[self._contested] = won > 0
        return self._choices(self._ends[seated]), is_dense

    def unopposed(self) -> Ints:
        """A learner that is right wherever an edge has a seat for each of its tasks."""
        return self._choices(self._ends[~self._contested])

    def _choices(self, winners: Ints) -> Ints:
        """A learner that gets these queries right. They are sorted by their edges."""
        tasks = self.tasks
        choices = np.zeros((tasks.asked.max() + 1, self.seats), dtype=np.int64)
        choices[tasks.asked] = tasks.givers[:, None]
        edge, place = tasks.asked[winners], np.arange(len(winners))
        seat = place - np.maximum.accumulate(place * starts(edge))
        choices[edge, seat] = tasks.givers[winners]
        return choices if self.seats > 1 else choices[:, 0]


def most_contested(tasks: Tasks) -> Ints:
    """Tasks that each have as many queries as can be on which another of them disagrees."""
    answer = numbered(tasks.asked * len(tasks.table.labels) + tasks.label)[1]
    queries = np.stack([tasks.task, tasks.asked, answer])
    best, degree = tasks.task[:0], 1
    while queries.size:
        task, asked, answer = queries
        contested = np.bincount(asked)[asked] > np.bincount(answer)[answer]
        kept = contested & (np.bincount(task, contested)[task] >= degree)
        if kept.all():
            best, degree = task, degree + 1
        queries = queries[:, kept]
    return unique(best)


def _peeled(edge: Ints, task: Ints, degree: int, seats: int = 1) -> tuple[Ints, Ints]:
    """What is left once every task on fewer edges has gone."""
    while not (
        kept := (np.bincount(edge)[edge] > seats) & (np.bincount(task)[task] >= degree)
    ).all():
        edge, task = edge[kept], task[kept]
    return edge, task
