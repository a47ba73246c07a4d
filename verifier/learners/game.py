"""The game that every question about learners is.

A task weights some queries, and may forgive some cost. At each decision a learner takes one
option, which charges the tasks whose queries it gets wrong. An error model supplies the tasks, and
a family the options.

Only lower bounds rest on this module. So it may leave out an option, but only if some option that
it keeps is always as good.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from verifier.kernel.fields import Ints
from verifier.learners import panels
from verifier.learners.families import Family
from verifier.learners.learner import wrong
from verifier.learners.tasks import (
    MAX_MISTAKES,
    Exact,
    Tasks,
    keep_within,
    numbered,
    starts,
    totals,
)

MAX_PAIRS = 30_000_000  # of an option and a query that it answers: about 2 GB
UNLISTED = 1 << 62  # the limit of a game whose charges will not be listed
UNWANTED = -1  # in place of an answer that is right for no query


class Option(NamedTuple):
    hypothesis: Any  # or a tuple of members
    mistakes: int
    charges: frozenset[tuple[int, int]]  # (task, amount)


class Options:
    """Options, sorted by the decision at which they can be taken. Each decision has one."""

    decision: Ints  # for each option

    @cached_property
    def first(self) -> Ints:
        """The first option of each decision."""
        return starts(self.decision).nonzero()[0]

    def least(self, prices: Exact) -> Exact:
        """For each decision, the least price of its options."""
        return np.minimum.reduceat(prices, self.first)

    def cheapest(self, prices: Exact) -> Ints:
        """For each decision, the first of its options that has the least price."""
        best = (prices == self.least(prices)[self.decision]).nonzero()[0]
        first: Ints = best[starts(self.decision[best])]
        return first


class Game(Options):
    """A family's options on some tasks. With `among`, only those tasks count.

    A decision is a sample, or a sample with a test point. An option follows a hypothesis, or
    several as a list or a vote. An average is one task, the sum of all. Charges are found from the
    pairs of an option and a query, of which there may be at most `limit`.
    """

    count: int  # of tasks
    forgiven: Ints  # for each task
    # For each query that counts, sorted by decision and then by task:
    queries: Ints  # its number in `tasks`
    payer: Ints  # its task
    asks: Ints  # its decision
    # For each decision:
    owner: Ints  # its number in `Family.decisions`
    point: Ints  # its test point, or 0 if it has none
    # For each option:
    hypothesis: Ints  # or a row of members
    mistakes: NDArray[np.int8]

    def __init__(
        self, tasks: Tasks, family: Family, among: Ints | None = None, limit: int = MAX_PAIRS
    ) -> None:
        if tasks.average and tasks.pairs:  # a query of many pairs counts once, with all its weight
            tasks = tasks.pooled
        self.tasks = tasks
        self.family = family
        self._is_listed = limit != UNLISTED
        self.count = 1 if tasks.average else len(tasks.targets)
        self.forgiven = np.full(self.count, tasks.forgiven)
        payer = tasks.task % self.count
        owner = family.decisions(tasks)
        queries = np.arange(len(payer)) if among is None else np.isin(payer, among).nonzero()[0]
        order = (owner[queries] * self.count + payer[queries]).argsort(kind="stable")
        self.queries = queries[order]
        self.payer = payer[self.queries]
        begins = starts(owner[self.queries])
        self.asks = begins.cumsum() - 1
        self._begins = begins.nonzero()[0]
        self._sizes = np.bincount(self.asks)
        self.owner = owner[self.queries[begins]]
        self.point = tasks.point[self.queries[begins]] * family.per_point
        if family.unrestricted:
            self._offer_labels(limit)
        else:
            self._offer_hypotheses(among, limit)

    def _offer_labels(self, limit: int) -> None:
        """The options of `any`: the labels that are ever right, alone or in lists."""
        first, _ = self.answers
        length = self.family.members
        self.decision, self._on_list = panels.lists(self.asks[first], length, self._sizes, limit)
        self.hypothesis = self.tasks.givers[self.queries[first]][self._on_list]
        self.mistakes = np.zeros(len(self.decision), dtype=np.int8)

    def _offer_hypotheses(self, among: Ints | None, limit: int) -> None:
        """The options of the other families: the allowed hypotheses, alone or in votes."""
        tasks, family = self.tasks, self.family
        keep_within(len(self.owner) * len(tasks.table.cells), MAX_MISTAKES)
        mistakes = tasks.mistakes[tasks.sample[self.queries[self._begins]]]
        allowed = family.allowed(mistakes)
        if not family.consistent and not family.shifted:
            # These can always choose in the version space, and where that is free they do.
            fitting = Game(tasks, family.in_version_space, among, limit)
            free = np.maximum.reduceat(fitting.totals, fitting.first) == 0
            allowed[free] = mistakes[free] == 0
        if family.members == 1:
            keep_within(allowed.sum(axis=1) @ self._sizes, limit)
            self.decision, self.hypothesis = np.divmod(np.flatnonzero(allowed), allowed.shape[1])
            self.mistakes = mistakes[self.decision, self.hypothesis]
        else:
            points = np.split(tasks.point[self.queries], self._begins[1:])
            votes = panels.votes(tasks.table, family, allowed, points, limit)
            self.decision, self.hypothesis = votes
            self.mistakes = mistakes[self.decision[:, None], self.hypothesis].max(axis=1)

    def queries_at(self, decision: int) -> Ints:
        begin = self._begins[decision]
        return self.queries[begin : begin + self._sizes[decision]]

    @cached_property
    def answers(self) -> tuple[Ints, Ints]:
        """An answer is a decision, a test point and a label that some query wants there.

        This is the first query of each answer, and the answer of each query.
        """
        tasks, queries = self.tasks, self.queries
        return numbered(tasks.asked[queries] * len(tasks.table.labels) + tasks.label[queries])

    def given(self) -> Iterator[Ints]:
        """For k = 0, 1, ...: the answer of each option at the k-th test point of its decision.

        A list has one test point, and this is the k-th answer on the list.
        """
        tasks, codes = self.tasks, self.tasks.table.codes
        first, _ = self.answers
        if self.family.unrestricted:
            columns = self._on_list.reshape(len(self.decision), -1).T
            yield columns[0]
            yield from (np.where(column == columns[0], UNWANTED, column) for column in columns[1:])
            return
        query, decision = self.queries[first], self.asks[first]
        place = starts(tasks.asked[query]).cumsum()
        place -= place[starts(decision)][decision]
        wanted = codes[tasks.givers[query], tasks.point[query]]
        # The answer that each label is at each decision. The last column is for NOTHING.
        answer = np.full((len(self.owner), codes.max() + 2), UNWANTED, dtype=np.int32)
        for here in np.split(place.argsort(kind="stable"), np.bincount(place).cumsum()[:-1]):
            point = np.zeros_like(self.owner)
            point[decision[here]] = tasks.point[query[here]]
            answer[decision[here], wanted[here]] = here
            labels = codes[self.hypothesis.T, point[self.decision]]
            if self.family.members > 1:
                labels = self.family.predictions(labels.T)[:, 0]
            yield answer[self.decision, labels]
            answer[decision[here], wanted[here]] = UNWANTED

    def prices(self, weights: Exact) -> Exact:
        """For each option, the weight that it gets wrong. `weights` has one for each query."""
        first, answer = self.answers
        worth = totals(answer, weights, len(first) + 1)  # the last entry is for UNWANTED
        prices: Exact = np.add.reduceat(weights, self._begins)[self.decision]
        for given in self.given():
            prices -= worth[given]
        return prices

    def under(self, prior: Exact) -> Exact:
        """The price of each option, if each task counts a whole number of times."""
        weights = self.tasks.weight[self.queries]
        fits = max(int(prior.max()), 1) * int(weights.sum()) < 1 << 62
        prior = prior.astype(np.int64 if fits else object)
        if self._is_listed:  # adding up the charges is quicker
            charges = self.amount.astype(prior.dtype) * prior[self.task]
            return totals(self.option, charges, len(self.decision))
        return self.prices(weights.astype(prior.dtype) * prior[self.payer])

    @cached_property
    def totals(self) -> Exact:
        """The price of each option, if each task counts once."""
        return self.under(np.ones(self.count, dtype=np.int64))

    def least_total(self, prior: Exact, cap: int | None = None) -> int:
        """A lower bound on Σ prior × cost, for a learner that costs no task more than `cap`.

        Such a learner's charges add up to less than `too_much`, which is therefore the price of an
        option that it cannot take.
        """
        prices = self.under(prior)
        forgiven = int(prior.astype(object) @ self.forgiven) if self.forgiven.any() else 0
        if cap is not None:
            too_much = cap * sum(prior.tolist()) + forgiven + 1
            prices = prices.astype(object) if too_much * len(self.first) >= 1 << 62 else prices
            prices[self.option[self.excess > cap]] = too_much
        return int(self.least(prices).sum()) - forgiven

    @cached_property
    def _charges(self) -> tuple[Ints, Ints, Exact]:
        """Pair each option with each query of its decision, and add up the wrong ones by task."""
        lengths = self._sizes[self.decision]
        option = np.arange(len(lengths)).repeat(lengths)
        first_pair = lengths.cumsum() - lengths
        shift = self._begins[self.decision] - first_pair
        query = self.queries[np.arange(len(option)) + shift[option]]
        errs = wrong(self.tasks, self.family, self.hypothesis[option], query)
        option, query = option[errs], query[errs]
        payer = np.zeros_like(query) if self.tasks.average else self.tasks.task[query]
        merged = starts(option * self.count + payer).nonzero()[0]
        return option[merged], payer[merged], np.add.reduceat(self.tasks.weight[query], merged)

    @property
    def option(self) -> Ints:
        """The option of each charge. A charge is what one option costs one task."""
        return self._charges[0]

    @property
    def task(self) -> Ints:
        return self._charges[1]

    @property
    def amount(self) -> Exact:
        return self._charges[2]

    @cached_property
    def excess(self) -> Exact:
        """What each charge would cost its task if it were the only one."""
        return self.amount - self.forgiven[self.task] if self.forgiven.any() else self.amount

    @cached_property
    def menus(self) -> dict[int, list[Option]]:
        """The options of each decision that can cost anything."""
        charges = defaultdict(list)
        columns = self.option.tolist(), self.task.tolist(), self.amount.tolist()
        for option, task, amount in zip(*columns, strict=True):
            charges[option].append((task, amount))
        menus: dict[int, list[Option]] = {d: [] for d in self.decision[self.option].tolist()}
        outputs = self.hypothesis.tolist()
        outputs = outputs if self.family.members == 1 else list(map(tuple, outputs))
        columns = self.decision.tolist(), outputs, self.mistakes.tolist()
        for option, (d, hypothesis, mistakes) in enumerate(zip(*columns, strict=True)):
            if d in menus:
                menus[d].append(Option(hypothesis, mistakes, frozenset(charges.get(option, ()))))
        return menus
