"""Bounds in leave-one-out that need no list of all tasks. See docs/trust/search.md.

A lower bound needs only some tasks. An upper bound needs only those with many queries at risk
or, for `any`, a dimension.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from verifier.classes.table import Table
from verifier.kernel import fields
from verifier.kernel.errors import BadInput, Invalid, require
from verifier.kernel.fields import Ints, Json
from verifier.kernel.question import Answer, Question, at_least, at_most
from verifier.learners.families import Family
from verifier.learners.least_error import LeastError
from verifier.learners.models import CHOSEN, Model
from verifier.learners.questions import Finite, on_tasks
from verifier.learners.tasks import chosen_tasks, keep_within

BY_FEW = "by a few tasks"  # ends the name of such a question
MAX_RISKY_STEPS = 1_000_000_000  # bytes that are written, to list the risky tasks
MAX_RISKY_QUERIES = 2_000_000
MAX_RISKY_OUTPUTS = 400_000_000  # those queries × hypotheses


class OnFew(NamedTuple):
    """No learner of `family` does better on the tasks of `question`, and `why` is the reason."""

    family: str
    question: Finite
    why: Any


@dataclass(frozen=True, eq=False)
class FewTasks(Question):
    """A family's least error on all leave-one-out tasks of a model, which are never listed."""

    table: Table
    model: Model
    family: Family
    refusal: str = ""  # why they cannot be listed, if that is known. Only the prover reads it
    searching = ("unshattered",)

    @property
    def name(self) -> str:  # type: ignore[override]
        return f"{self.family.name}, {BY_FEW}"

    @property
    def about(self) -> str:
        return self.model.about(self.table) + self.family.about

    @property
    def n(self) -> int:
        assert self.model.n is not None
        return self.model.n

    @property
    def is_ordered(self) -> bool:
        """Whether each learner is one ψ that keeps to the version space."""
        return self.family.ordered and not (self.model.randomized or self.model.agnostic)

    @property
    def orients(self) -> bool:
        """Whether the learners are all the orientations of the one-inclusion graph."""
        return self.family.unrestricted and not self.model.agnostic

    @cached_property
    def codes(self) -> Ints:
        """Each point's labels, numbered from 0. A gap is −1."""
        marked = self.model.marked(self.table)
        return marked.codes if marked.gaps is None else np.where(marked.gaps, -1, marked.codes)

    def on(self, tasks: Json) -> Finite:
        """The same question on these tasks alone. Raises Invalid unless the model has them."""
        try:
            model = replace(self.model, chosen=CHOSEN.load(tasks), agnostic=False)
            return on_tasks(self.table, model, [self.family])[self.family.name]
        except BadInput as reason:
            raise Invalid(str(reason)) from None

    def on_risky(self, bound: int, tasks: Json, steps: int = MAX_RISKY_STEPS) -> LeastError:
        """The same on these tasks and all that have more than `bound` queries at risk."""
        given = self.on(tasks).tasks
        assert given.points is not None
        targets, points = risky(given.table, self.n, self.model.distinct, bound, steps)
        keep_within(points.size, MAX_RISKY_QUERIES)
        keep_within(points.size * len(self.table.cells), MAX_RISKY_OUTPUTS)
        both = np.concatenate([targets, given.targets]), np.concatenate([points, given.points])
        return LeastError(chosen_tasks(given.table, *both), self.family)

    def by_tasks(self, tasks: Json, evidence: Json) -> Answer:
        """Evidence for a lower bound on the worst of some tasks."""
        question = self.on(tasks)
        proved = question.check(evidence)
        if proved.lower is None:
            raise Invalid("the evidence is no lower bound")
        return at_least(proved.lower, OnFew(self.family.name, question, proved.lower_witness))

    def by_risky(self, bound: Json, tasks: Json, psi: Json) -> Answer:
        """ψ is scored on the risky tasks, and on some others. The rest cost at most `bound`."""
        require(self.is_ordered, "only for one regularizer that keeps to the version space")
        most = fields.integer(bound, 0, self.n)
        learner = self.on_risky(most, tasks).by_regularizer(psi).upper_witness
        error = max(most, learner.error)
        return at_most(error, replace(learner, error=error))

    def by_halving(self) -> Answer:
        """Each mistake can be made to leave at most one in K + 1 hypotheses, with lists of K."""
        require(self.orients, "only for the family any, on realizable tasks")
        length, height = self.family.members, len(self.codes)
        most = int((self.codes.max(axis=0) >= length).sum())  # points with more labels than fit
        cuts = next(k for k in count() if (length + 1) ** (k + 1) > height)
        return Answer(0, min(cuts, most))

    def by_unshattered(self, size: Json) -> Answer:
        """On two labels, some orientation makes no more mistakes than the VC dimension."""
        from verifier.quantities.shattering import ShatteredSetSearch

        require(self.orients and self.codes.max() <= 1, "only for the family any, on two labels")
        search = ShatteredSetSearch(self.codes, "vc", fields.integer(size, 1))
        require(search.find() is None, "some set is shattered")
        return at_most(size - 1)


def risky(table: Table, n: int, distinct: bool, bound: int, steps: int) -> tuple[Ints, Ints]:
    """The targets and points of all tasks that have more than `bound` queries at risk.

    A query is at risk if it has a rival: a hypothesis that errs on it and fits the rest of the
    task. Tasks grow by one point at a time, in rising order. Sets of hypotheses are bit masks.
    """
    height, width = table.cells.shape
    keep_within(spent := height * table.cells.size, steps)
    found = []
    for target, word in enumerate(table.cells):
        agreeing = np.packbits((table.cells == word).T, axis=1)  # with the target, at each point
        fitting = np.packbits(np.ones((1, height), dtype=bool), axis=1)
        rivals = np.zeros((1, 0, fitting.shape[1]), dtype=np.uint8)
        points, onwards = np.zeros((1, 0), dtype=np.int64), np.zeros(1, dtype=np.int64)
        for to_come in reversed(range(n)):
            sizes = width - to_come * distinct - onwards
            spent += int(sizes.sum()) * (n - to_come) * (fitting.shape[1] + points.itemsize)
            keep_within(spent, steps)
            parent = np.arange(len(sizes)).repeat(sizes)
            x = np.arange(len(parent)) - (sizes.cumsum() - sizes - onwards)[parent]
            newest = fitting[parent] & ~agreeing[x]
            rivals = np.hstack([rivals[parent] & agreeing[x, None], newest[:, None]])
            kept = rivals.any(axis=2).sum(axis=1) + to_come > bound
            if table.gaps is not None:
                kept &= ~table.gaps[target, x]
            parent, x, rivals = parent[kept], x[kept], rivals[kept]
            fitting = fitting[parent] & agreeing[x]
            points, onwards = np.column_stack([points[parent], x]), x + distinct
        found.append(points)
    return np.arange(height).repeat(list(map(len, found))), np.concatenate(found)
