"""The lenient bound is a recomputation, so all there is to choose is when it is worth its time."""

from collections.abc import Iterator

from verifier.kernel.question import Evidence
from verifier.learners.lenient import LenientError
from verifier.provers import Job, proves

_LARGE_NUMBERS = 300  # how much slower it is where costs do not fit in 64 bits


@proves(LenientError)
def _auto(question: LenientError, job: Job) -> Iterator[Evidence]:
    tasks, hypotheses = question.tasks, len(question.tasks.table.cells)
    steps = question.family.rows(tasks) * hypotheses**2 * 2**hypotheses
    if tasks.weight.dtype == object:
        steps *= _LARGE_NUMBERS
    if steps <= job.effort.lenient_steps:
        yield {"by": "subsets"}
    else:
        job.again = True
