"""Choosing between a refutation and a trusted search, for a bound that a search has found."""

from collections.abc import Callable

from verifier.kernel.cnf import Cnf
from verifier.kernel.fields import Json
from verifier.kernel.question import Evidence
from verifier.provers import Job
from verifier.provers.kernel import conquer, sat
from verifier.provers.kernel.splitting import Splitter

_LITERALS = 20_000  # in a formula that is worth a try
_CONFLICTS = 2_000


def impossible(job: Job, formula: Callable[..., Cnf], literals: int, **claim: Json) -> Evidence:
    """A refutation of `formula(**claim)` if it is cheap or was asked for, and else the search."""
    proof = None
    if job.method == "sat":
        proof = conquer.solve(Splitter(formula(**claim)), job).proof
    elif literals <= _LITERALS:
        proof = sat.solve(formula(**claim), job, _CONFLICTS).proof
    if proof is None:
        return {"by": "search", **claim}
    return {"by": "refutation", **claim, "proof": proof}


def next_size(job: Job) -> int:
    """The least size at which no witness is known."""
    return int(job.answer.lower or 0) + 1
