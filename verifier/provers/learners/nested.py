"""A prover's own use of another question, whose evidence it will pass on inside its own."""

from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from verifier.kernel.exact import Number
from verifier.kernel.question import Answer, Evidence, Question, at_least
from verifier.provers import Job, attempts


@dataclass
class Found:
    """Bounds on a value that is not negative, each with the evidence for it, if it needs any."""

    answer: Answer
    lower: Evidence | None = None
    upper: Evidence | None = None


def ask(question: Question, rounds: int | None, below: Number | None = None, **hints: Any) -> Found:
    """Run a question's prover for some rounds, or until it is known how `below` compares."""
    found, done = Found(at_least(0)), 0
    job = Job(answer=found.answer, hints={"below": below, **hints}, again=True)
    while job.again and done != rounds:
        job.round, job.again = done, False
        done += 1
        for evidence in attempts(question, job):
            proved = question.check(evidence)
            raises_lower, drops_upper = proved.improves(found.answer)
            if raises_lower:
                found.lower = deepcopy(evidence)
            if drops_upper:
                found.upper = deepcopy(evidence)
            job.answer = found.answer = found.answer & proved
            if job.answer.exact or (below is not None and job.answer.at_least(below) is not None):
                return found
    return found
