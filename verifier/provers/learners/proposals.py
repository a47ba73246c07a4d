"""Leave-one-out tasks that are likely to be hard together, found without listing the others.

A task is a row: its target, and then its points in rising order. A *rival* of one of its queries
errs there and fits the rest of the task. A consistent learner can err only where there is a rival.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, islice
from math import comb

import numpy as np

from verifier.classes.symmetries import mixed
from verifier.classes.table import Table, first_occurrences
from verifier.kernel.bits import Marks
from verifier.kernel.fields import Ints
from verifier.learners.tasks import numbered

_STEP = 300_000  # what one pass over some tasks costs besides its products, in such products
_NEAR = 2  # mistakes on a task, of a labelling that is near it
_SHAPES = 4  # parts of one target's points that are looked at: those nearest to n in size


class Proposals:
    """Pools of about `most` tasks each. Finding one takes about `work` products of two numbers."""

    def __init__(self, table: Table, n: int, distinct: bool, most: int, work: float) -> None:
        self._table, self._n, self._distinct = table, n, distinct
        self._most, self._work = most, work
        self._random = np.random.default_rng(0)
        self._growing = n * n * table.cells.size  # the work of one task
        count = min(len(table.cells), most, max(1, int(work // (self._growing + n * _STEP))))
        self._targets = self._random.permutation(len(table.cells))[:count].tolist()

    def pools(self) -> Iterator[Ints]:
        yield self._valid(self._parts())
        yield (stars := self._valid(self._stars()))
        yield self._valid(self._on_few_points())
        yield self._valid(islice(self._around(stars), self._most))

    def _valid(self, rows: Iterable[list[int]]) -> Ints:
        tasks = np.array(list(rows), dtype=np.int64).reshape(-1, 1 + self._n)
        tasks[:, 1:].sort()
        if self._table.gaps is not None:
            tasks = tasks[~self._table.gaps[tasks[:, :1], tasks[:, 1:]].any(axis=1)]
        return np.unique(tasks, axis=0)

    def _parts(self) -> Iterator[list[int]]:
        """Points that look alike to a target: by its label, or by who agrees with it there.

        Each symmetry that fixes the target keeps the latter, so these are its smallest orbits.
        """
        cells = self._table.cells
        is_cheap = len(cells) <= self._most and len(cells) * cells.size <= self._work
        targets = range(len(cells)) if is_cheap else self._targets
        each = self._most // len(targets)
        for target in targets:
            agrees = cells == cells[target]
            colours = mixed(agrees.sum(axis=1)) @ agrees
            for names in colours, cells[target]:
                kinds, sizes = np.unique(names, return_counts=True)
                nearest = np.argsort(abs(sizes - self._n), kind="stable")[:_SHAPES]
                for kind in kinds[nearest[2 * sizes[nearest] > self._n]]:
                    part = (names == kind).nonzero()[0]
                    rows = self._resized(target, agrees, part, each)
                    yield from ([target, *row] for row in rows)

    def _resized(
        self, target: int, agrees: Marks, part: Ints, most: int
    ) -> Iterable[Sequence[int]]:
        """The ways to make n points of a part, unless there are more than `most`."""
        points, n = part.tolist(), self._n
        if len(points) >= n:
            return combinations(points, n) if comb(len(points), n) <= most else ()
        if not self._distinct:
            return ([*points, *[x] * (n - len(points))] for x in points[:most])
        return list(self._grown(target, agrees, part[None]).tolist())

    def _stars(self) -> Iterator[list[int]]:
        """For each target, the tasks with the most rivalled queries that a greedy choice finds."""
        cells = self._table.cells
        if self._growing > self._work:
            return
        starts = max(1, int(self._work // (self._growing * len(self._targets))))
        for target in self._targets:
            agrees = cells == cells[target]
            first = self._random.permutation(cells.shape[1])[:starts]
            points = self._grown(target, agrees, first[:, None])
            degree = _rivals(agrees, points)[0].any(axis=2).sum(axis=1)
            best = np.unique(np.sort(points[degree == degree.max()]), axis=0)
            yield from ([target, *row] for row in best[: self._most // len(self._targets)].tolist())

    def _grown(self, target: int, agrees: Marks, points: Ints) -> Ints:
        while points.shape[1] < self._n:
            points = np.column_stack([points, self._next(target, agrees, points)])
        return points

    def _next(self, target: int, agrees: Marks, points: Ints) -> Ints:
        """For each row, a point that leaves most queries a rival, and then most hypotheses fit."""
        rivals, fitting = _rivals(agrees, points)
        ones = agrees.astype(np.float32)
        left = fitting @ ones
        degree = (rivals @ ones > 0).sum(axis=1) + (left < fitting.sum(axis=1, keepdims=True))
        score = degree * (len(agrees) + 1) + left + self._random.random(left.shape)
        if self._table.gaps is not None:
            score[:, self._table.gaps[target]] = -1
        if self._distinct:
            np.put_along_axis(score, points, -2, axis=1)
        best: Ints = score.argmax(axis=1)
        return best

    def _around(self, tasks: Ints) -> Iterator[list[int]]:
        """The labellings that are nearest to these tasks, for those with the most rivals."""
        cells = self._table.cells
        mistakes = [(cells[:, row[1:]] != cells[row[0], row[1:]]).sum(axis=1) for row in tasks]
        rivals = [np.count_nonzero(own == 1) for own in mistakes]
        for t in np.argsort(rivals, kind="stable")[::-1]:
            nearest = mistakes[t].argsort(kind="stable")[: np.count_nonzero(mistakes[t] <= _NEAR)]
            words = cells[nearest[:, None], tasks[t, 1:]]
            yield from ([h, *tasks[t, 1:]] for h in nearest[first_occurrences(words)])

    def _on_few_points(self) -> Iterator[list[int]]:
        """Every labelling of every n of a few points, which are chosen to have many labellings."""
        table, n = self._table, self._n
        height, width = table.cells.shape
        tries = max(1, int(self._work // ((n + 1) * _STEP + 1000 * n * height)))
        unused = self._random.permutation(width).tolist()
        points: list[int] = []
        word = np.zeros(height, dtype=np.int64)  # the number of each hypothesis's labelling
        while unused and comb(len(points) + 1, n) * (word.max() + 1) <= self._most:
            words = (word * len(table.labels) + table.cells[:, x] for x in unused[:tries])
            at = int(np.argmax([len(np.unique(longer)) for longer in words]))
            points.append(unused.pop(at))
            word = numbered(word * len(table.labels) + table.cells[:, points[-1]])[1]
        points += points[:1] * (n - len(points))  # there are too few only if they may repeat
        targets = numbered(word)[0].tolist()
        tasks = ([h, *some] for some in combinations(points, n) for h in targets)
        yield from islice(tasks, self._most)


def _rivals(agrees: Marks, points: Ints) -> tuple[Marks, Marks]:
    """For each row of points: the rivals at each of them, and the hypotheses that fit them all."""
    errs = ~agrees.T[points]
    mistakes = errs.sum(axis=1)
    return errs & (mistakes == 1)[:, None], mistakes == 0
