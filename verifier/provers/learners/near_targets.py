"""Couples of pairs whose samples are most often the same. This is one glance."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from verifier.kernel.errors import PastLimit
from verifier.kernel.question import Evidence
from verifier.learners.near_targets import MAX_COMPARED, NearTargets
from verifier.learners.tasks import TooLarge
from verifier.provers import Job, proves

_COUPLES = 10_000
_GLANCE = 50_000_000  # cells that are compared, if a list of all queries may follow


def _couples(question: NearTargets) -> Iterator[Evidence]:
    """The best couple alone, and then the nearest few to each pair."""
    targets, mass, scale = question.masses
    words, (count, width) = question.cells[targets], mass.shape
    looked_at = min(count, _COUPLES, _GLANCE // mass.size + 1)
    each = min(width, _COUPLES // looked_at, _GLANCE // (width * looked_at * 20) + 1)
    found = []
    for t in range(looked_at):
        shared = np.minimum(mass, mass[t])
        alike = np.einsum("ij,ij->i", shared, words == words[t])
        apart = shared.sum(axis=1) - alike
        others = apart.nonzero()[0]
        for u in others[np.argsort(-alike[others], kind="stable")[:each]].tolist():
            found.append((alike[u] / scale, apart[u] / scale, min(t, u), max(t, u)))
    if found:
        best = max(found, key=lambda couple: couple[0] ** question.m * couple[1])
        yield {"by": "couples", "couples": [list(best[2:])]}
        nearest = sorted(set(found), reverse=True)
        yield {"by": "couples", "couples": [[t, u] for _, _, t, u in nearest]}


@proves(NearTargets, "*")
def _auto(question: NearTargets, job: Job) -> Iterator[Evidence]:
    """The bounds are the same for all families, so one that has been passed on is not sought."""
    if job.method != "auto":
        if question.refusal:
            raise PastLimit(question.refusal)
        return
    work = MAX_COMPARED if question.refusal else _GLANCE
    with suppress(TooLarge):
        compared = len(question.cells) * np.count_nonzero(question.masses.mass)
        if job.answer.lower is None and (question.model.list or 1) == 1:
            yield from _couples(question)
        if job.answer.upper is None and compared <= work:
            yield {"by": "survivors"}
