"""What a learner has to decide, and what each option costs.

Only lower bounds rest on this module. So it may leave out an option, but only if some option that
it keeps is always as good.
"""

from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

import numpy as np

from verifier.kernel.errors import Invalid
from verifier.kernel.fields import Ints
from verifier.learners.families import CONSISTENT, Family, Marks, wrong
from verifier.learners.tasks import MAX_MISTAKES, Tasks, numbered, starts, totals

MAX_PAIRS = 30_000_000  # of an option and a query that it answers: about 2 GB


class TooLarge(Invalid):
    """An encoding is past its limit."""


def keep_within(size: int, limit: int) -> None:
    if size > limit:
        raise TooLarge(f"the encoding needs {size:,} entries, and the limit is {limit:,}")


class Option(NamedTuple):
    hypothesis: int
    mistakes: int
    charges: frozenset[tuple[int, int]]  # (task, amount)


class Choices:
    """Decisions, their options, and the options' charges, each sorted by the one before.

    A decision is a sample, or a sample with a test point. An option is a hypothesis, and a charge
    is what an option costs one task. An average is one task, the sum of all. With `among`, only
    those tasks count.
    """

    count: int  # of tasks
    # For each decision:
    owner: Ints  # its number in `Family.decisions`
    point: Ints  # its test point, or 0 if it has none
    first: Ints  # its first option
    # For each option:
    decision: Ints
    hypothesis: Ints
    mistakes: np.ndarray[tuple[int, ...], np.dtype[np.int8]]
    # For each charge:
    option: Ints
    task: Ints
    amount: Ints

    def __init__(
        self, tasks: Tasks, family: Family, among: Ints | None = None, limit: int = MAX_PAIRS
    ) -> None:
        self.tasks = tasks
        self.count = 1 if tasks.average else len(tasks.targets)
        payer = tasks.task % self.count
        owner = family.decisions(tasks)
        queries = np.arange(len(payer)) if among is None else np.isin(payer, among).nonzero()[0]
        queries = queries[(owner[queries] * self.count + payer[queries]).argsort(kind="stable")]
        begins = starts(owner[queries])
        decision_of = begins.cumsum() - 1  # for each of `queries`
        sizes = np.bincount(decision_of)
        self.owner = owner[queries[begins]]
        self.point = tasks.point[queries[begins]] * family.per_point

        if family.unrestricted:  # one option for each label that is ever right
            kept = numbered(decision_of * len(tasks.table.labels) + tasks.label[queries])[0]
            self.decision = decision_of[kept]
            self.hypothesis = tasks.targets[tasks.task[queries[kept]]]
            self.mistakes = np.zeros(len(kept), dtype=np.int8)
        else:
            keep_within(len(sizes) * len(tasks.table.cells), MAX_MISTAKES)
            mistakes = tasks.mistakes[tasks.sample[queries[begins]]]
            allowed = family.allowed(mistakes)
            if not family.consistent and not family.shifted:
                # These can always choose in the version space, and where that is free they do.
                free = ~Choices(tasks, CONSISTENT, among, limit).can_cost()
                allowed[free] = mistakes[free] == 0
            keep_within(allowed.sum(axis=1) @ sizes, limit)
            self.decision, self.hypothesis = np.divmod(np.flatnonzero(allowed), allowed.shape[1])
            self.mistakes = mistakes[self.decision, self.hypothesis]
        self.first = starts(self.decision).nonzero()[0]

        # Pair each option with each query of its decision, and add up the wrong ones by task.
        lengths = sizes[self.decision]
        keep_within(lengths.sum(), limit)
        option = np.arange(len(lengths)).repeat(lengths)
        first_pair = lengths.cumsum() - lengths
        first_query = begins.nonzero()[0][self.decision]
        query = queries[np.arange(len(option)) + (first_query - first_pair)[option]]
        errs = wrong(tasks, self.hypothesis[option], query)
        option, query = option[errs], query[errs]
        merged = starts(option * self.count + payer[query]).nonzero()[0]
        self.option = option[merged]
        self.task = payer[query[merged]]
        self.amount = np.add.reduceat(tasks.weight[query], merged)

    def can_cost(self) -> Marks:
        """For each decision, whether any of its options has a charge."""
        return np.bincount(self.decision[self.option], minlength=len(self.first)) > 0

    def least_total(self, weights: Ints, cap: int) -> int:
        """A lower bound on Σ weight × cost, for a learner that costs no task more than `cap`.

        Such a learner's sum is below `too_much`, the price of an option that it cannot take.
        """
        too_much = cap * sum(weights.tolist()) + 1
        largest = max(too_much, int(weights.max(initial=1)) * int(self.amount.max(initial=1)))
        terms = len(self.amount) + len(self.first)
        exact = np.int64 if largest * terms < (1 << 62) else object
        charges = self.amount.astype(exact) * weights.astype(exact)[self.task]
        cost = totals(self.option, charges, len(self.decision))
        cost[self.option[self.amount > cap]] = too_much
        return int(np.minimum.reduceat(cost, self.first).sum())

    @cached_property
    def menus(self) -> dict[int, list[Option]]:
        """The options of each decision that can cost anything."""
        charges = defaultdict(list)
        columns = self.option.tolist(), self.task.tolist(), self.amount.tolist()
        for option, task, amount in zip(*columns, strict=True):
            charges[option].append((task, amount))
        menus: dict[int, list[Option]] = {d: [] for d in self.can_cost().nonzero()[0].tolist()}
        columns = self.decision.tolist(), self.hypothesis.tolist(), self.mistakes.tolist()
        for option, (d, hypothesis, mistakes) in enumerate(zip(*columns, strict=True)):
            if d in menus:
                menus[d].append(Option(hypothesis, mistakes, frozenset(charges.get(option, ()))))
        return menus
