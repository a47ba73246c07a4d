"""The least chance of failure of a local regularizer, by SAT, halving the range of costs."""

from collections.abc import Iterator
from fractions import Fraction
from math import ceil
from typing import Any

from verifier.kernel.exact import Number
from verifier.kernel.question import Evidence
from verifier.learners.failures import LeastFailure
from verifier.learners.tasks import TooLarge
from verifier.provers import Job, proves
from verifier.provers.kernel import sat
from verifier.provers.learners.least_error import evidence


def _regularizer(question: LeastFailure, comparisons: list[tuple[Any, int]]) -> Evidence:
    hypotheses, points = question.tasks.table.cells.shape
    psi = evidence.potential(comparisons, points, hypotheses)
    return evidence.regularizer(question.tasks, question.family, psi)


@proves(LeastFailure, "auto", "sat")
def _auto(question: LeastFailure, job: Job) -> Iterator[Evidence]:
    tasks, below = question.tasks, job.hints.below

    def cost(error: Number | None) -> int:
        return ceil(Fraction(error or 0) / tasks.unit)

    if job.answer.upper is None:
        yield _regularizer(question, [])
    just_below_the_best = True
    while not job.hints.is_enough(job.answer):
        low, high = cost(job.answer.lower), cost(job.answer.upper) - 1
        cap = high if just_below_the_best else (low + high) // 2
        cap = cap if below is None else cost(below) - 1
        just_below_the_best = not just_below_the_best
        try:
            cnf = question.formula(cap)
        except TooLarge:
            return
        outcome = sat.solve(cnf, job, job.effort.failure_conflicts)
        if outcome.proof is not None:
            yield {"by": "refutation", "bound": cap + 1, "proof": outcome.proof}
        elif outcome.model is not None:
            before = [(name[1:], v) for name, v in cnf.variables.items() if name[0] == "before"]
            yield _regularizer(question, [(name, v in outcome.model) for name, v in before])
        else:
            job.again = True
            return
