"""The best mixture of learners and the hardest prior.

Without a regularizer each decision mixes by itself, and that is one linear program. With one, the
columns of a matrix game are whole learners: the best reply to each prior joins them, until none is
better than their mixture.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property

import numpy as np

from verifier.kernel.exact import Number
from verifier.kernel.question import Evidence
from verifier.learners.least_error import LeastError
from verifier.learners.randomized import RandomizedError
from verifier.learners.tasks import Exact, totals
from verifier.provers import Job, proves
from verifier.provers.efforts import Effort
from verifier.provers.learners import nested
from verifier.provers.learners.minimax import Floats, Minimax, rounded, solve_matrix
from verifier.provers.learners.randomized import orientations
from verifier.provers.learners.randomized.lotteries import Lotteries
from verifier.provers.learners.randomized.orders import Orders

_COARSE = 720  # a prior that is only tried is rounded to multiples of this share of its mean
_BLENDS = (0.8, 0.4, 0, 0)
_STARTS = 12  # of one local search over orders
_SLACK = 1e-7
_FEW_CELLS = 400  # of a matrix game that is quicker in integers than with a solver


def _prior(weights: Exact, evidence: Evidence | None = None) -> Evidence:
    named = weights.nonzero()[0]
    found = {"by": "prior", "tasks": named, "weights": weights[named].tolist()}
    return found if evidence is None else found | {"evidence": evidence}


def _with_column(matrix: Exact, column: Exact) -> Exact:
    """One more column. The result is the left part of a wider array, so few calls copy it all."""
    room, width = matrix.base, matrix.shape[1]
    if room is None or room.shape[1] == width:
        room = np.zeros((len(matrix), 2 * width + 1), dtype=matrix.dtype)
        room[:, :width] = matrix
    room[:, width] = column
    return room[:, : width + 1]


class Learners:
    """The matrix game of the tasks against the learners that have been found."""

    def __init__(self, question: RandomizedError, job: Job) -> None:
        self.question, self.tasks, self.effort = question, question.tasks, job.effort
        self._job = job
        self.evidence: list[Evidence] = []
        self.costs = np.zeros((len(self.tasks.targets), 0), dtype=object)
        self._unit = int(self.tasks.costs(np.ones(len(self.tasks.task), dtype=bool)).max())
        self._floats = np.zeros(self.costs.shape)
        self._program: Minimax | None = None
        self._rows: list[int] = []  # the tasks that have been the worst for some mixture
        self._steady = np.full(len(self.costs), 1 / len(self.costs))
        self._random = np.random.default_rng(job.round)

    @cached_property
    def _lotteries(self) -> Lotteries | None:
        return None if self.question.family.regularized else Lotteries(self.question)

    @cached_property
    def _orders(self) -> Orders | None:
        family = self.question.family
        is_linear = isinstance(self.question.deterministic, LeastError)
        return Orders(self.tasks, family) if family.ordered and is_linear else None

    def reply(self, prior: Exact, rounds: int | None, below: Number | None) -> nested.Found:
        """A good learner under a prior and, if there was time, the proof that none is better."""
        if self._lotteries is not None:
            found = nested.Found(self.question.check(lower := _prior(prior)), lower)
            found.upper = {"by": "choices", "choices": self._lotteries.cheapest(prior)}
            return found
        if below is not None:  # the mean under a prior forgives nothing
            below += self.tasks.forgiven_under(prior)
        found = nested.ask(self.question.under(prior), rounds, below)
        found.lower = found.lower and _prior(prior, found.lower)
        if found.upper and "psi" not in found.upper:  # the orders that the checker has worked out
            found.upper = {"by": "regularizer", "psi": found.answer.upper_witness.layers[0].psi}
        if found.upper and found.upper.get("use") is not None:
            # On the samples that the prior never draws, the least λ makes the fewest mistakes.
            use = np.full(len(self.tasks.samples), len(found.upper["divisors"]))
            use[np.unique(self.tasks.sample[(prior > 0)[self.tasks.task]])] = found.upper["use"]
            tiny = (self.tasks.samples.shape[1] + 1) * (max(found.upper["psi"][0]) + 1)
            found.upper |= {"divisors": [*found.upper["divisors"], tiny], "use": use}
        return found

    def add(self, learner: Evidence | None, prior: Exact, below: Number | float) -> bool:
        """Take in a learner if its mean cost under the prior is below a number."""
        if learner is None:
            return False
        costs = self.question.deterministic.check(learner).upper_witness.costs.astype(object)
        if Fraction(prior @ costs, prior.sum()) >= below:
            return False
        self.evidence.append(learner)
        self.costs = _with_column(self.costs, costs)
        self._floats = _with_column(self._floats, (costs / self._unit).astype(float))
        if self._program is not None:
            self._program.add_column(0, enumerate(costs[self._rows].tolist()))
        return True

    def approximately(self) -> bool:
        """Find the `value` and the `hardest` prior in floating point, if the solver can."""
        if self._program is None:
            self._program = Minimax(1, self._unit)
            for _ in self.evidence:
                self._program.add_column(0)
        new = [] if self._rows else [int(self._floats[:, 0].argmax())]
        while True:
            for task in new:
                self._rows.append(task)
                self._program.add_row(0, enumerate(self.costs[task].tolist()))
            if (value := self._program.solve()) is None:
                return False
            excess = self._floats @ self._program.shares - value
            excess[self._rows] = 0
            new = [t for t in np.argsort(-excess, kind="stable")[:20] if excess[t] > _SLACK / 100]
            if not new:
                break
        prior = totals(np.array(self._rows), self._program.prior, len(self.costs))
        self.value, self.hardest = value * self._unit, prior
        return True

    def exactly(self) -> tuple[Exact, Exact]:
        """The best shares of the learners, and the hardest prior for them."""
        rows = list(range(len(self.costs)))
        if self.costs.size > _FEW_CELLS and self.approximately():
            assert self._program is not None
            shares, weights = self._program.exact()
            prior = totals(np.array(self._rows), weights, len(self.costs))
            worst, least = (self.costs @ shares).max(), (prior @ self.costs).min()
            if worst * prior.sum() == least * shares.sum():
                return shares, prior
            rows = self.hardest.nonzero()[0].tolist()
        while True:
            shares, weights = solve_matrix(self.costs[rows])
            costs = self.costs @ shares
            if costs.max() == costs[rows].max():
                return shares, totals(np.array(rows), weights, len(self.costs))
            rows.append(int(costs.argmax()))

    def mixture(self, shares: Exact) -> Evidence:
        used = shares.nonzero()[0]
        learners = [self.evidence[k] for k in used]
        return {"by": "mixture", "learners": learners, "shares": shares[used].tolist()}

    def _quick_reply(self) -> bool:
        """Whether a short search found a learner that improves on the mixture.

        It aims first at a blend with the hardest prior so far, which steadies the game (Wentges).
        """
        if self.costs.size <= _FEW_CELLS or not self.approximately():
            return False
        fine = rounded(self.hardest, 1 << 40)
        for blend in _BLENDS:
            prior = blend * self._steady + (1 - blend) * self.hardest
            replies = self._short_search(prior)
            added = [self.add(learner, fine, self.value * (1 - _SLACK)) for learner in replies]
            if (prior @ self._floats).min() > (self._steady @ self._floats).min():
                self._steady = prior
            if any(added):
                return True
        return False

    def _short_search(self, prior: Floats) -> list[Evidence | None]:
        if self._orders is None:
            coarse = np.rint(prior * _COARSE * len(prior)).astype(np.int64) + 1
            return [self.reply(coarse, 1, None).upper]
        best = np.argsort(prior @ self._floats, kind="stable")[: _STARTS // 2]
        known = np.array([self.evidence[k]["psi"] for k in best])
        fresh = self._random.random((_STARTS - len(known), *known.shape[1:]))
        ranks = np.concatenate([known, fresh]).argsort(kind="stable").argsort()
        found = np.unique(self._orders.improved(ranks, prior), axis=0)
        return [{"by": "regularizer", "psi": psi} for psi in found]

    def _with_no_coin(self) -> Iterator[Evidence]:
        """If the lower bound is a whole number of units, one regularizer may attain it."""
        lower, unit = self._job.answer.lower, self.tasks.unit
        if self.question.family.regularized and self.effort.replies and lower and not lower % unit:
            found = nested.ask(self.question.deterministic, self.effort.reply_rounds, lower + unit)
            if found.upper:
                yield {"by": "mixture", "learners": [found.upper], "shares": [1]}

    def improve(self) -> Iterator[Evidence]:
        prior = np.ones(len(self.costs), dtype=object)
        # The least mean chance of failure is dear, and any learner will do for a start.
        is_dear = not isinstance(self.question.deterministic, LeastError)
        found = self.reply(prior, self.effort.reply_rounds, 2 if is_dear else None)
        self.add(found.upper, prior, np.inf)
        if found.lower:
            yield found.lower
        yield from self._with_no_coin()
        while True:
            while len(self.evidence) <= self.effort.replies and self._quick_reply():
                pass
            shares, prior = self.exactly()
            yield self.mixture(shares)
            if len(self.evidence) > self.effort.replies:
                return
            value = Fraction((self.costs @ shares).max(), shares.sum())
            found = self.reply(prior, self.effort.reply_rounds, value * self.tasks.unit)
            if found.lower:
                yield found.lower
            if not self.add(found.upper, prior, value):
                return


@proves(RandomizedError)
def _auto(question: RandomizedError, job: Job) -> Iterator[Evidence]:
    """Round 0 gives quick bounds. Without a regularizer, one later round solves the program.

    The last round then does the same in integers, in case rounding has spoilt that solution.
    """
    job.again = True
    if question.family.regularized:
        if not job.round or job.effort.replies:
            yield from Learners(question, job).improve()
        return
    if question.family.unrestricted and question.tasks.points is not None and not job.round:
        yield from orientations.solution(question.tasks, question.family.members)
    tried = Effort(job.round - 1).lottery_queries if job.round else 0
    if tried < len(question.tasks.task) <= job.effort.lottery_queries:
        lotteries = Lotteries(question)
        for shares, prior in lotteries.solutions():
            yield _prior(prior)
            yield lotteries.evidence(shares)
    if not job.round or job.is_last:
        yield from Learners(question, job).improve()
