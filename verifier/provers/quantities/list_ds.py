"""List pseudocubes: the witnesses that the trusted search comes across, and then a refutation."""

from collections.abc import Iterator

from verifier.kernel.question import Evidence
from verifier.provers import Job, proves
from verifier.provers.quantities.refuting import impossible, next_size
from verifier.quantities.list_ds import ListDimension


@proves(ListDimension, "*")
def list_dimension(question: ListDimension, job: Job) -> Iterator[Evidence]:
    yield from question.search(next_size(job))
    size = next_size(job)
    if (question.neighbours + 1) ** size > len(question.codes):
        yield {"by": "counting", "size": size}
    yield impossible(job, question.formula, question.literals(size), size=size)
