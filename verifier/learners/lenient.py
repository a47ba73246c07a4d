"""A lower bound on the mean error of a rule that weighs ψ against the training loss.

Whatever λ is, a hypothesis that fits the sample beats every one that comes after it in ψ. So a
query is answered wrongly unless the first of the hypotheses that fit the sample or are right is a
right one. That is the hard rule, on version spaces that have been widened by the right hypotheses.
"""

from dataclasses import dataclass, replace

import numpy as np

from verifier.classes.table import Table
from verifier.kernel.errors import require
from verifier.kernel.question import Answer, Question, at_least
from verifier.learners.families import HARD, LOCAL, Family
from verifier.learners.game import Game
from verifier.learners.least_error import LeastError, Obstruction
from verifier.learners.subsets import MAX_ORDERED, best_orders
from verifier.learners.tasks import Tasks, numbered, totals


@dataclass(frozen=True, eq=False)
class LenientError(Question):
    """The least mean error of an order that is excused whenever a right hypothesis comes first."""

    tasks: Tasks
    family: Family

    @property
    def name(self) -> str:  # type: ignore[override]
        return f"lenient {self.family.name}"

    @property
    def about(self) -> str:
        return LeastError(self.tasks, self.family).about

    def by_subsets(self) -> Answer:
        """The dynamic programme over subsets, for each row of ψ."""
        assert self.tasks.average and self.family.regularized
        require(len(self.tasks.table.cells) <= MAX_ORDERED, "there are too many hypotheses")
        game = Game(self._widened(), LOCAL if self.family.per_point else HARD)
        least, _ = best_orders(game, game.point, self.family.rows(self.tasks))
        return at_least(self.tasks.error(least), Obstruction(self.family.name, "subsets"))

    def _widened(self) -> Tasks:
        """The queries, each after one example that just its widened version space fits.

        That example is at a point that is added for the space, and has the label 0.
        """
        tasks, table = self.tasks, self.tasks.table
        (hypotheses, points), labels = table.cells.shape, len(table.labels)
        bits = 1 << np.arange(hypotheses)
        right = np.zeros((points, labels), dtype=np.int64)
        np.add.at(right, (np.arange(points), table.cells), bits[:, None])
        masks = ((tasks.mistakes == 0) @ bits)[tasks.sample] | right[tasks.point, tasks.label]
        spaces, space = np.unique(masks, return_inverse=True)
        first, merged = numbered((space * points + tasks.point) * labels + tasks.label)
        outside = ((spaces & bits[:, None]) == 0).astype(np.int64)
        names = (*table.points, *(f"space {mask}" for mask in spaces.tolist()))
        return replace(
            tasks,
            table=Table(np.hstack([table.cells, outside]), table.labels, names, table.hypotheses),
            samples=(points + np.arange(len(spaces)))[:, None] * labels,
            task=tasks.task[first],
            sample=space[first],
            point=tasks.point[first],
            label=tasks.label[first],
            weight=totals(merged, tasks.weight, len(first)),
        )
