"""The linear program of a randomised learner with no regularizer.

A column is an output at one decision, and a row is a task. The row's base is the weight of all its
queries, and a column takes off the weight of those that it gets right.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from verifier.kernel.fields import Ints
from verifier.kernel.question import Evidence
from verifier.learners.game import UNLISTED, Game
from verifier.learners.learner import wrong
from verifier.learners.randomized import RandomizedError
from verifier.learners.tasks import Exact, starts, totals
from verifier.provers.learners import minimax
from verifier.provers.learners.minimax import (
    FIRST_ORDER,
    PRIMAL_SIMPLEX,
    Floats,
    apportion_each,
    rounded,
)

_AT_ONCE = 3_000  # options: with more, a first-order method goes before the simplex method
_AT_FIRST = 20  # options of each decision that it begins with
_BATCH = 256  # options whose entries are worked out together
_KEPT = (255, 15)  # how many times the correction the rounded shares weigh, in each attempt
_GRAIN = 256  # steps of a rounded share in the weight of the correction
_SLACK, _ROUGH = 1e-9, 1e-5


class Lotteries:
    """Shares of the options of a game."""

    def __init__(self, question: RandomizedError) -> None:
        self.tasks = tasks = question.tasks
        self.game = game = Game(tasks, question.family, limit=UNLISTED)
        self.decision, self.first = game.decision, game.first
        self.bases = tasks.costs(np.ones(len(tasks.task), dtype=bool)).tolist()
        self.unit = max(self.bases)
        self.weight = (tasks.weight[game.queries] / self.unit).astype(float)

    def _prices(self, prior: Floats) -> Floats:
        return self.game.prices(prior[self.game.payer] * self.weight)

    def cheapest(self, prior: Exact) -> Ints:
        """The choices of the best deterministic learner under a prior."""
        return self.game.hypothesis[self.game.cheapest(self.game.under(prior))]

    def entries(self, options: Ints) -> Iterator[dict[int, int]]:
        """For each option, what it takes off the cost of each task by being right."""
        tasks = self.tasks
        for begin in range(0, len(options), _BATCH):
            batch = options[begin : begin + _BATCH]
            asked = [self.game.queries_at(decision) for decision in self.decision[batch].tolist()]
            place = np.arange(len(batch)).repeat(list(map(len, asked)))
            queries = np.concatenate(asked)
            right = ~wrong(tasks, self.game.family, self.game.hypothesis[batch[place]], queries)
            columns = place[right], tasks.task[queries[right]], tasks.weight[queries[right]]
            found: list[dict[int, int]] = [defaultdict(int) for _ in asked]
            for at, task, weight in zip(*(column.tolist() for column in columns), strict=True):
                found[at][task] -= weight
            yield from found

    def costs(self, options: Ints, shares: Exact | Floats, weight: Exact | Floats) -> Exact:
        """What some shares of some options charge each task. Each decision's add up to the same."""
        first, answer = self.game.answers
        right = np.zeros(len(first) + 1, dtype=shares.dtype)
        for given in self.game.given():
            np.add.at(right, given[options], shares)
        whole = shares[self.decision[options] == 0].sum()
        return totals(self.game.payer, (whole - right[answer]) * weight, self.game.count)

    def improving(self, prior: Floats, options: Ints, slack: float) -> Ints:
        """The cheapest option of each decision at which it is cheaper than all of these."""
        prices = self._prices(prior)
        held = np.full(len(self.first), np.inf)
        np.minimum.at(held, self.decision[options], prices[options])
        best = self.game.cheapest(prices)
        better: Ints = best[prices[best] < held - slack]
        return better

    def solutions(self) -> Iterator[tuple[Exact, Exact]]:
        """Shares of the options with a prior, until they are optimal or rounding spoils them."""
        everything = np.arange(len(self.decision)), np.arange(len(self.bases))
        if not self.game.family.per_point and len(self.decision) > _AT_ONCE:
            yield from self._refined()
        program = _Program(self, *everything)
        if program.solve() is not None:
            yield program.exact()

    def _roughly(self) -> "_Program | None":
        """A solution by a first-order method, which leaves slack wherever there can be some."""
        order = np.lexsort((self.game.mistakes, self.decision))
        place = np.arange(len(order)) - self.first[self.decision]
        options = np.sort(order[(place < _AT_FIRST) | (self.game.mistakes[order] == 0)])
        program = _Program(self, options, np.arange(len(self.bases)), method=FIRST_ORDER)
        return None if program.solve(slack=_ROUGH) is None else program

    def _refined(self) -> Iterator[tuple[Exact, Exact]]:
        """The simplex method on the few tasks that a rough solution shows to matter.

        They give the prior. The rough shares are rounded, and keep nearly all of each decision.
        What is left goes to a correction, which is too small to hurt a task that has slack.
        """
        if (rough := self._roughly()) is None:
            return
        # Making it exact can take long, so its own close bounds come first.
        sums = np.full(len(self.first), _KEPT[0] * _GRAIN, dtype=object)
        yield apportion_each(rough.shares, self.decision, sums), rounded(rough.prior, 1 << 24)
        hard, shares = (rough.prior > _ROUGH).nonzero()[0], rough.shares
        matters = np.isin(self.decision, self.game.asks[np.isin(self.game.payer, hard)])
        start = np.union1d(self.game.cheapest(-shares), (matters & (shares > _ROUGH)).nonzero()[0])
        program = _Program(self, start, hard)
        if (value := program.solve()) is None:
            return
        prior = program.exact()[1]
        prices = self._prices(program.prior)
        shares[prices > self.game.least(prices)[self.decision] + _SLACK] = 0
        shares[self.game.cheapest(prices)] += _SLACK
        for times in _KEPT:
            sums = np.full(len(self.first), times * _GRAIN, dtype=object)
            options = shares.nonzero()[0]
            kept = apportion_each(shares[options], self.decision[options], sums)
            costs = self.costs(options, kept, self.tasks.weight[self.game.queries].astype(object))
            costs -= self.game.forgiven * times * _GRAIN
            program = _Program(self, start, hard, costs - costs.max(), _GRAIN)
            enough = value * (times + 1) - costs.max() / (self.unit * _GRAIN)
            if program.solve(enough, all_tasks=True) is not None:
                correction = program.exact()[0]
                scale = correction[self.decision == 0].sum()
                yield totals(options, kept * scale, len(shares)) + correction * _GRAIN, prior

    def evidence(self, shares: Exact) -> Evidence:
        """Learner k follows the k-th option that has a share, at each decision that has so many."""
        used = shares.nonzero()[0]
        decision = self.decision[used]
        begins = starts(decision).nonzero()[0]
        place = np.arange(len(used)) - begins[decision]
        choices = self.game.hypothesis[used[begins]][None].repeat(place.max() + 1, axis=0)
        choices[place, decision] = self.game.hypothesis[used]
        table = np.zeros(choices.shape[:2], dtype=object)
        table[place, decision] = shares[used]
        sums = table.sum(axis=0)
        table[0] += sums.max() - sums  # rounded shares need not have had a common sum
        learners = [{"by": "choices", "choices": row} for row in choices]
        return {"by": "lotteries", "learners": learners, "shares": table.tolist()}


class _Program:
    """The game on some options and tasks, which takes in more of them as they are needed.

    A task costs its `offset`, plus `factor` times what the shares cost it.
    """

    def __init__(
        self,
        lotteries: Lotteries,
        options: Ints,
        tasks: Ints,
        offset: Exact | None = None,
        factor: int = 1,
        method: tuple[str, str] = PRIMAL_SIMPLEX,
    ) -> None:
        self._of, self._factor = lotteries, factor
        self._offset = np.zeros(len(lotteries.bases), dtype=object) if offset is None else offset
        self._game = minimax.Minimax(len(lotteries.first), lotteries.unit * factor, method)
        self._options: list[int] = []
        self._row: dict[int, int] = {}
        self._waiting = defaultdict[int, list[tuple[int, int]]](list)  # entries of other tasks
        self._add_tasks(tasks)
        self._add_options(options)

    def _add_tasks(self, tasks: Ints) -> None:
        for task in tasks.tolist():
            self._row[task] = len(self._row)
            base = self._offset[task] + self._factor * self._of.bases[task]
            self._game.add_row(base, self._waiting.pop(task, ()))

    def _add_options(self, options: Ints) -> None:
        for option, savings in zip(options.tolist(), self._of.entries(options), strict=True):
            entries = []
            for task, value in savings.items():
                if task in self._row:
                    entries.append((self._row[task], value * self._factor))
                else:
                    self._waiting[task].append((len(self._options), value * self._factor))
            self._game.add_column(int(self._of.decision[option]), entries)
            self._options.append(option)

    def _spread(self, shares: Any, prior: Any) -> tuple[Any, Any]:
        """The game's shares and prior, for all options and all tasks."""
        return (
            totals(np.array(self._options), shares, len(self._of.decision)),
            totals(np.array(list(self._row)), prior, len(self._offset)),
        )

    def solve(
        self, enough: float = -np.inf, slack: float = _SLACK, all_tasks: bool = False
    ) -> float | None:
        """The value over all options, or any that is low `enough`."""
        of, game = self._of, self._game
        while (value := game.solve()) is not None:
            self.shares, self.prior = self._spread(game.shares, game.prior)
            options = np.array(self._options)
            if value > enough + slack and len(new := of.improving(self.prior, options, slack)):
                self._add_options(new)
                continue
            if not all_tasks:
                break
            forgiven = of.game.forgiven * self._factor
            offset = ((self._offset - forgiven) / (of.unit * self._factor)).astype(float)
            excess = offset + of.costs(options, game.shares, of.weight) - value
            excess[list(self._row)] = 0
            if excess.max() <= slack:
                break
            self._add_tasks((excess > slack).nonzero()[0])
        return value

    def exact(self) -> tuple[Exact, Exact]:
        return self._spread(*self._game.exact())
