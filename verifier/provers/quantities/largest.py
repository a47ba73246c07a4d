"""Stars, hollow stars and list pseudocubes: the witnesses that the trusted searches come across."""

from collections.abc import Iterator

from verifier.kernel.question import Evidence
from verifier.provers import Job, proves
from verifier.provers.quantities.refuting import impossible
from verifier.quantities.list_ds import ListDimension
from verifier.quantities.stars import HollowStarNumber, StarNumber


def _next_size(job: Job) -> int:
    return int(job.answer.lower or 0) + 1


@proves(StarNumber, "*")
@proves(HollowStarNumber, "*")
def star(question: StarNumber | HollowStarNumber, job: Job) -> Iterator[Evidence]:
    yield from question.search(_next_size(job))
    literals = 2 * question.codes.size * question.codes.shape[1]
    yield impossible(job, question.formula, literals, size=_next_size(job))


@proves(ListDimension, "*")
def list_dimension(question: ListDimension, job: Job) -> Iterator[Evidence]:
    yield from question.search(_next_size(job))
    size = _next_size(job)
    if (question.neighbours + 1) ** size > len(question.codes):
        yield {"by": "counting", "size": size}
    yield impossible(job, question.formula, question.literals(size), size=size)
