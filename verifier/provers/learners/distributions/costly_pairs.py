"""A search against all distributions: its goal, and the pairs that have beaten its learners."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial

from verifier.kernel.errors import PastLimit
from verifier.kernel.exact import Number
from verifier.kernel.fields import Json
from verifier.kernel.question import Evidence
from verifier.learners.counts import Masses
from verifier.learners.distributions import AllDistributions, WorstCase
from verifier.learners.tasks import TooLarge, keep_within
from verifier.provers import Job
from verifier.provers.learners import nested
from verifier.provers.learners.distributions.adversary import Adversary, short_above

_HAIR = Fraction(1, 10**9)  # of a threshold: what a bound must pass it by, to be strictly beyond
_FEW_POINTS = 4  # on so few, the distributions are soon subdivided
_SPLIT_OVERHEAD = 500  # the work of a split is this, plus the coefficients of a cell
_PAUSES = (100_000, 2), (1_000_000, 3)  # after so much work, so many rounds on the uniform pairs
_UNIFORM_QUERIES = 1_000_000


class Goal:
    """Bounds within a `tolerance`, or only whether the value is `below` or `at_most` a number."""

    def __init__(self, job: Job) -> None:
        self.job, self.tolerance = job, Fraction(job.hints.tolerance)
        self._at_most = job.hints.at_most
        self.threshold = job.hints.below
        if self._at_most is not None:
            self.threshold = self._at_most * (1 + _HAIR)

    @property
    def is_met(self) -> bool:
        answer = self.job.answer
        if self._at_most is not None:
            return answer.at_most(self._at_most) is not None
        if self.threshold is not None:
            return answer.at_least(self.threshold) is not None
        return answer.upper is not None and answer.upper - (answer.lower or 0) <= self.tolerance


class Duel:
    """Learners against an adversary, which keeps the `pairs` that have cost one of them too much.

    It goes on until the bounds are within `gap`.
    """

    def __init__(self, question: AllDistributions, goal: Goal) -> None:
        self.question, self.goal = question, goal
        self.gap = goal.tolerance
        self.pairs: list[Masses] = []
        self._attained: Number | None = None  # an upper bound that some pair costs its learner

    @property
    def is_over(self) -> bool:
        answer = self.goal.job.answer
        return answer.upper is not None and answer.upper - (answer.lower or 0) <= self.gap

    def aim(self, exactly: bool = False) -> Number:
        """A lower bound that would end the search. A learner is of use only if it is below that.

        With `exactly`, it aims to close the gap altogether where the best learner's value is known.
        """
        upper, threshold = self.goal.job.answer.upper, self.goal.threshold
        aim = 1 if upper is None else short_above(upper - self.gap, self.gap / 8)
        if exactly and upper is not None and upper == self._attained:
            aim = upper
        if threshold is not None and (upper is None or threshold <= upper):
            return min(aim, threshold)
        return aim

    def play(self, learner: Json, aim: Number | None) -> Iterator[Evidence]:
        """Attack a learner, and keep each pair that costs it `aim` or more.

        If it is the best so far, give the evidence for it.
        """
        worst_case = WorstCase(self.question.learner(learner), self.question.model.epsilon)
        adversary, upper = Adversary(worst_case), self.goal.job.answer.upper
        to_beat = 2 if upper is None else upper
        if adversary.worst.cost < to_beat:
            yield from self._narrow(adversary, learner, to_beat)
            self._keep(adversary, aim)
            if adversary.ceiling < to_beat:
                subdivision = adversary.subdivision(self._slack(adversary.ceiling))
                if adversary.ceiling == adversary.worst.cost:
                    self._attained = adversary.ceiling
                yield {"by": "learner", "learner": learner, "subdivision": subdivision}
                return
            self._attained = None
        self._keep(adversary, aim)

    def _narrow(self, adversary: Adversary, learner: Json, to_beat: Number) -> Iterator[Evidence]:
        """On many points that can take long. If it does, rough bounds come in between."""
        narrow = partial(adversary.narrow, self.gap / 2, self.goal.threshold, to_beat)
        is_first = not (self.pairs or self.goal.job.round)
        if is_first and len(self.question.table.points) > _FEW_POINTS:
            size = adversary.risks[0].forms.size + _SPLIT_OVERHEAD
            for work, rounds in _PAUSES:
                if narrow(work // size + 1):
                    return
                with suppress(TooLarge, PastLimit):
                    yield from self._uniform(rounds)
                if self.goal.job.answer.upper is None:
                    rough = adversary.subdivision(self._slack(adversary.ceiling))
                    yield {"by": "learner", "learner": learner, "subdivision": rough}
        narrow()

    def _uniform(self, rounds: int) -> Iterator[Evidence]:
        """The lower bound from every target with the uniform distribution."""
        question, (hypotheses, points) = self.question, self.question.table.cells.shape
        is_listed = question.model.detail(question.family) == "sequence"
        samples = points**question.multisets.m if is_listed else len(question.multisets.shape)
        keep_within(samples * hypotheses * points, _UNIFORM_QUERIES)
        pairs: list[Masses] = [(target, (1,) * points) for target in range(hypotheses)]
        found = nested.ask(question.on_pairs(pairs), rounds)
        if found.lower is not None:
            bound = found.answer.lower
            yield {"by": "pairs", "bound": bound, "pairs": pairs, "evidence": found.lower}

    def _slack(self, ceiling: Fraction) -> Number:
        """How far a ceiling may be rounded up without crossing the threshold."""
        threshold = self.goal.threshold
        if threshold is None or ceiling >= threshold:
            return self.gap / 8
        room = Fraction(threshold) / (1 + _HAIR) - ceiling
        return min(self.gap / 8, room / 2) if room > 0 else 0

    def _keep(self, adversary: Adversary, aim: Number | None) -> None:
        for target, masses, cost in adversary.attacks:
            if (aim is None or cost >= aim) and (target, masses) not in self.pairs:
                self.pairs.append((target, masses))
