"""A model or a refutation of a claim's own formula."""

from collections.abc import Iterator

from verifier.kernel.formulas import Satisfiable
from verifier.kernel.question import Evidence
from verifier.provers import Job, proves
from verifier.provers.kernel import sat


@proves(Satisfiable, "auto", "sat")
def decide(question: Satisfiable, job: Job) -> Iterator[Evidence]:
    outcome = sat.solve(question.cnf, job)
    if outcome.model is not None:
        yield {"by": "model", "true": sorted(outcome.model)}
    else:
        yield {"by": "refutation", "proof": outcome.proof}
