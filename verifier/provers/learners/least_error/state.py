"""What one round of the search for a least error knows."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from math import ceil
from typing import Any, TypeVar

import numpy as np

from verifier.kernel.exact import Number
from verifier.kernel.fields import Ints
from verifier.kernel.question import Evidence
from verifier.learners.families import Family
from verifier.learners.game import MAX_PAIRS, Game
from verifier.learners.least_error import LeastError
from verifier.learners.tasks import TooLarge
from verifier.provers import Job

Steps = Iterator[Evidence]
Step = Callable[["ErrorSearch"], Steps]
Built = TypeVar("Built")


class ErrorSearch:
    """Costs are whole numbers here. A `cap` is a cost that some learner may or may not keep to.

    The job's first two rounds share the least effort, so that on a large class every family has
    bounds before anything is compiled.
    """

    def __init__(self, question: LeastError, job: Job) -> None:
        self.question = question
        self.job = job
        self.tasks = question.tasks
        self.family = question.family
        self.level = max(job.round - 1, 0)
        self.effort = job.effort
        self.below = job.hints.below
        self.readable = job.hints.readable
        self.count = 1 if self.tasks.average else len(self.tasks.targets)
        self.blame: Any = None  # how often the local search failed each task

    def _cost(self, error: Number) -> int:
        return ceil(error if self.tasks.unit == 1 else Fraction(error) / self.tasks.unit)

    @property
    def lower(self) -> int:
        return self._cost(self.job.answer.lower or 0)

    @property
    def caps(self) -> tuple[int, int]:
        """The least and the greatest cap that it is worth deciding."""
        upper = self.job.answer.upper
        high = int(self.tasks.weight.sum()) if upper is None else self._cost(upper) - 1
        if self.below is None:
            return self.lower, high
        cap = self._cost(self.below) - 1
        return max(self.lower, min(cap, high) if upper is None else cap), min(high, cap)

    @property
    def open(self) -> bool:
        low, high = self.caps
        return low <= high

    @property
    def by_blame(self) -> Ints:
        """The tasks, with those that the local search failed most often first."""
        if self.blame is None:
            return np.arange(self.count)
        return np.argsort(-self.blame, kind="stable")

    def run(self, steps: Iterable[Step]) -> Steps:
        """Take each step that fits its limits, until nothing is left to decide."""
        for step in steps:
            with suppress(TooLarge):
                yield from self.while_open(step)

    def while_open(self, step: Step) -> Steps:
        for evidence in step(self) if self.open else ():
            yield evidence
            if not self.open:
                return

    def shared(self, key: Any, make: Callable[[], Built]) -> Built:
        """Something that is built once for all rounds and families on these tasks."""
        built = self.tasks.derived
        if key not in built:
            built[key] = make()
        found: Built = built[key]
        return found

    def game(self, family: Family | None = None) -> Game:
        kind = family or self.family
        key = kind.per_point, kind.unrestricted, kind.shifted, kind.max_mistakes, kind.members
        limit = MAX_PAIRS
        if not (kind.consistent or self.tasks.average):
            limit = min(limit, self.effort.pairs)
        return self.shared(key, lambda: Game(self.tasks, kind, None, limit))
