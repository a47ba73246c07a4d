"""The linear program of a randomised learner with no regularizer.

A column is an output at one decision, and a row is a task. The row's base is the weight of all its
queries, and a column takes off the weight of those that it gets right.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from verifier.kernel.fields import Ints
from verifier.kernel.question import Evidence
from verifier.learners.randomized import RandomizedError
from verifier.learners.tasks import Exact, numbered, starts, totals
from verifier.provers.learners.games import Floats, Game, rounded

_AT_ONCE = 40_000  # columns: a program with more begins with the outputs that make fewest mistakes
_SLACK = 1e-9
_FINE = 1 << 40


class Lotteries:
    """The options are sorted by decision, and each has a `hypothesis` that it follows."""

    def __init__(self, question: RandomizedError) -> None:
        self.tasks = tasks = question.tasks
        self.owner = question.family.decisions(tasks)
        # An answer is a label at a test point, given at one decision.
        labels = len(tasks.table.labels)
        asked, self.answer = numbered(tasks.asked * labels + tasks.label)
        self._asked = asked
        self.per_point = question.family.per_point
        if self.per_point:  # one option for each label that is ever right
            self.decision, self.hypothesis = self.owner[asked], tasks.targets[tasks.task[asked]]
            self.mistakes = np.zeros(len(asked), dtype=np.int8)
        else:
            self.decision, self.hypothesis = question.allowed(tasks).nonzero()
            self.mistakes = tasks.mistakes[self.decision, self.hypothesis]
        self.first = starts(self.decision).nonzero()[0]

    def _gains(self, prior: Floats | Exact, weight: Floats | Exact) -> Exact:
        """For each option, the weight under a prior of the queries that it gets right."""
        tasks, asked = self.tasks, self._asked
        worth = totals(self.answer, prior[tasks.task] * weight, len(asked))
        if self.per_point:
            return worth
        gains = np.zeros((len(self.first), len(tasks.table.cells)), dtype=worth.dtype)
        asked, worth = asked[worth != 0], worth[worth != 0]
        for x in np.unique(tasks.point[asked]):
            here = tasks.point[asked] == x
            by_label = np.zeros((len(gains), len(tasks.table.labels)), dtype=worth.dtype)
            by_label[self.owner[asked[here]], tasks.label[asked[here]]] = worth[here]
            gains += by_label[:, tasks.table.cells[:, x]]
        return gains[self.decision, self.hypothesis]

    def _best(self, gains: Exact) -> Ints:
        """The first option of each decision among those that gain most."""
        best = (gains == np.maximum.reduceat(gains, self.first)[self.decision]).nonzero()[0]
        first: Ints = best[starts(self.decision[best])]
        return first

    def cheapest(self, prior: Exact) -> Ints:
        """The choices of the best deterministic learner under a prior."""
        fits = prior.sum() * int(self.tasks.weight.sum()) < 1 << 62
        gains = self._gains(prior.astype(np.int64) if fits else prior, self.tasks.weight)
        return self.hypothesis[self._best(gains)]

    @cached_property
    def _queries(self) -> list[Ints]:
        """Those of each decision."""
        order = self.owner.argsort(kind="stable")
        return np.split(order, starts(self.owner[order]).nonzero()[0][1:])

    def _entries(self, option: int) -> dict[int, int]:
        tasks, queries = self.tasks, self._queries[self.decision[option]]
        word = tasks.table.cells[self.hypothesis[option]]
        right = queries[word[tasks.point[queries]] == tasks.label[queries]]
        entries: dict[int, int] = {}
        for task, weight in zip(
            tasks.task[right].tolist(), tasks.weight[right].tolist(), strict=True
        ):
            entries[task] = entries.get(task, 0) - weight
        return entries

    def solutions(self) -> Iterator[tuple[Exact, Exact]]:
        """A share for each option, and a prior. They are optimal unless rounding spoils them."""
        tasks = self.tasks
        bases = tasks.costs(np.ones(len(tasks.task), dtype=bool)).tolist()
        game = Game(len(self.first), max(bases))
        for base in bases:
            game.add_row(base)
        weight = (tasks.weight / max(bases)).astype(float)
        columns: list[int] = []
        new = np.arange(len(self.decision))
        if len(new) > _AT_ONCE:
            fewest = np.minimum.reduceat(self.mistakes, self.first)
            new = (self.mistakes == fewest[self.decision]).nonzero()[0]
        while len(new):
            for option in new.tolist():
                game.add_column(int(self.decision[option]), self._entries(option).items())
            columns += new.tolist()
            if game.solve() is None:
                return
            gains = self._gains(game.prior, weight)
            held = np.zeros(len(self.first))
            np.maximum.at(held, self.decision[columns], gains[columns])
            best = self._best(gains)
            new = best[gains[best] > held + _SLACK]
        shares, prior = game.exact()
        if shares is None:
            shares = rounded(game.shares, _FINE)
        if prior is None:
            prior = rounded(game.prior, _FINE)
        yield totals(np.array(columns), shares, len(self.decision)), prior

    def evidence(self, shares: Exact) -> Evidence:
        """Learner k follows the k-th option that has a share, at each decision that has so many."""
        used = shares.nonzero()[0]
        decision = self.decision[used]
        begins = starts(decision).nonzero()[0]
        place = np.arange(len(used)) - begins[decision]
        choices = np.tile(self.hypothesis[used[begins]], (place.max() + 1, 1))
        choices[place, decision] = self.hypothesis[used]
        table = np.zeros(choices.shape, dtype=object)
        table[place, decision] = shares[used]
        sums = table.sum(axis=0)
        table[0] += sums.max() - sums  # rounded shares need not have had a common sum
        learners = [{"by": "choices", "choices": row} for row in choices]
        return {"by": "lotteries", "learners": learners, "shares": table.tolist()}
