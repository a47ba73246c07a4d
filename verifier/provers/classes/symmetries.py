"""A class's symmetries, as far as a glance finds them. No verdict waits for these."""

from collections.abc import Iterator

from verifier.classes.symmetries import Automorphism, Symmetries
from verifier.kernel.question import Evidence
from verifier.provers import Job, proves
from verifier.provers.classes import automorphisms

_WORK = automorphisms.WORK // 10


@proves(Symmetries, "*")
def _chain(question: Symmetries, job: Job) -> Iterator[Evidence]:
    found, base = automorphisms.with_base(question.table, None, _WORK)
    if kept := [field for field in found if question.keeps_gaps(Automorphism(**field))]:
        yield {"by": "chain", "generators": kept, "base": base}
