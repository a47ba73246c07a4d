"""The least failure of a weighted objective: a regularizer, and a refutation of any better."""

from collections.abc import Iterator
from fractions import Fraction

from verifier.kernel.question import Evidence
from verifier.paper.section4.least_failure import LeastWeightedFailure
from verifier.provers import Job, proves
from verifier.provers.kernel import sat


@proves(LeastWeightedFailure)
def least_failure(question: LeastWeightedFailure, job: Job) -> Iterator[Evidence]:
    hypotheses = range(question.hypotheses)
    yield {"by": "regularizer", "psi": [0] * len(hypotheses)}
    while True:
        bound = Fraction(job.answer.upper or 0)
        cnf = question.formula(bound)
        outcome = sat.solve(cnf, job)
        if outcome.model is None:
            yield {"by": "refutation", "bound": bound, "proof": outcome.proof}
            return
        # The highest rank that a hypothesis is said to reach respects every "above" of the model.
        psi = [
            max(t for t in hypotheses if cnf.variables.get(("ψ ≥", h, t)) in outcome.model)
            for h in hypotheses
        ]
        yield {"by": "regularizer", "psi": psi}
