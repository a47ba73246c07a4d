"""Stars and hollow stars: those that the trusted search comes across, and then a refutation."""

from collections.abc import Iterator

from verifier.kernel.question import Evidence
from verifier.provers import Job, proves
from verifier.provers.quantities.refuting import impossible, next_size
from verifier.quantities.stars import HollowStarNumber, StarNumber


def star(question: StarNumber | HollowStarNumber, job: Job) -> Iterator[Evidence]:
    yield from question.search(next_size(job))
    literals = 2 * question.codes.size * question.codes.shape[1]
    yield impossible(job, question.formula, literals, size=next_size(job))


proves(StarNumber, "*")(star)
proves(HollowStarNumber, "*")(star)
