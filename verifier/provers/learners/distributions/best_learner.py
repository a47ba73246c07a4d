"""The best learner against all distributions.

The learner is chosen against finitely many pairs, which give the lower bound. An adversary then
either certifies it, or finds pairs that cost it more, and those join the others.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

import numpy as np

from verifier.kernel.errors import PastLimit
from verifier.kernel.fields import Json
from verifier.kernel.question import Evidence
from verifier.learners.distributions import AllDistributions
from verifier.learners.multisets import Multisets
from verifier.learners.tasks import Tasks, TooLarge
from verifier.provers import Job, proves
from verifier.provers.efforts import Effort
from verifier.provers.learners import nested
from verifier.provers.learners.distributions.adversary import short_below
from verifier.provers.learners.distributions.costly_pairs import Duel, Goal
from verifier.provers.learners.distributions.counts import Branching

_FINER = 20  # each round may narrow the bounds around a threshold by this factor
_COARSE_GAP = Fraction(1, 10_000)
_MOST_GAPS = 5  # and so many rounds do


def _by_regularizers(duel: Duel, effort: Effort) -> Iterator[Evidence]:
    question, (hypotheses, points) = duel.question, duel.question.table.cells.shape
    family, m = question.family, question.multisets.m
    row = [0] * hypotheses if family.constant else list(range(hypotheses))
    in_order = {"share": 1, "psi": [row] * (points if family.per_point else 1)}
    if not family.ordered:
        in_order["divisors"] = [hypotheses * m + 1]
    yield from duel.play([in_order], None)
    if question.model.detail(family) == "sequence" and points**m > effort.sequences:
        return
    tried = 0
    while not duel.is_over and tried < effort.regularizers:
        tried += 1
        aim = duel.aim(exactly=not question.model.randomized)
        pairs = list(duel.pairs)
        finite = question.on_pairs(pairs)
        found = nested.ask(finite, effort.regularizer_rounds, aim)
        if found.lower is not None:
            bound = short_below(found.answer.lower or 0, duel.gap / 8, aim)
            yield {"by": "pairs", "bound": bound, "pairs": pairs, "evidence": found.lower}
        if found.upper is None or found.answer.at_least(aim) is not False:
            return
        yield from duel.play(_everywhere(found.upper, finite.tasks, question.multisets), aim)


def _everywhere(evidence: Evidence, tasks: Tasks, multisets: Multisets) -> Json:
    """A regularizer or a mixture that was found for some tasks, as one for all samples."""
    learners = evidence.get("learners", [evidence])
    shares = evidence.get("shares", [1])
    parts = []
    for learner, share in zip(learners, shares, strict=True):
        part = {"share": share, "psi": learner["psi"], "divisors": learner.get("divisors", [])}
        if learner.get("use") is not None:
            tiny = (multisets.m + 1) * (max(learner["psi"][0]) + 1)
            part["divisors"] = [*learner["divisors"], tiny]
            part["uses"] = _uses(learner["use"], len(part["divisors"]), tasks, multisets)
        parts.append(part)
    return parts


def _uses(use: Json, lambdas: int, tasks: Tasks, multisets: Multisets) -> Json:
    """On how many orderings each λ is used. The last serves the samples that the tasks lack."""
    table, alike = multisets.table, tasks.stand_in
    used: dict[tuple[int, ...], Counter[int]] = {}
    for sample, k in zip(tasks.samples.tolist(), use, strict=True):
        used.setdefault(tuple(sorted(sample)), Counter())[int(k)] += 1
    uses = np.zeros((lambdas, len(multisets.shape)), dtype=object)
    for s, (shape, h) in enumerate(zip(multisets.shape, multisets.labeller, strict=True)):
        points = np.arange(len(table.points)).repeat(multisets.shapes.counts[shape])
        examples = (points * len(table.labels) + table.cells[h, points]).tolist()
        if alike is not None:
            examples = sorted(alike.get(e, -1) for e in examples)
        for k, sequences in used.get(tuple(examples), Counter()).items():
            uses[k, s] = sequences if alike is None else multisets.orderings[s]
    uses[-1] += multisets.orderings - uses.sum(axis=0)
    return uses.tolist()


@proves(AllDistributions)
def _auto(question: AllDistributions, job: Job) -> Iterator[Evidence]:
    goal = Goal(job)
    gaps = [goal.tolerance]
    if goal.threshold is not None:  # most thresholds are far from the value, but some are close
        count = min(job.round + 1, _MOST_GAPS)
        gaps = [abs(Fraction(goal.threshold)) / _FINER ** (k + 1) for k in range(count)]
        if gaps[0] < _COARSE_GAP:  # a tiny threshold is no reason to begin finely
            gaps.insert(0, _COARSE_GAP)
    if goal.is_met:
        return
    duel = Duel(question, goal)
    for duel.gap in gaps:
        with suppress(TooLarge, PastLimit):
            if question.family.regularized:
                steps = _by_regularizers(duel, job.effort)
            else:
                steps = Branching(duel).search(job.effort.count_nodes)
            for evidence in steps:
                yield evidence
                if goal.is_met:
                    return
        if not duel.is_over:
            break
    job.again = not duel.is_over or (goal.threshold is None or job.round + 1 < _MOST_GAPS)
