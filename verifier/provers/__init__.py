"""Untrusted: searches for evidence. Its folders have the same subjects as the trusted part.

A prover is a generator. Each piece of evidence that it yields is checked at once, `job.answer`
is brought up to date, and the prover is dropped when the bounds meet. It counts effort in work,
never in seconds, and seeds its randomness, so that a command always writes the same certificate.
No call into compiled code should run for more than about a second: Ctrl-C waits for it when a
Python program proves without a time limit.

The provers of a question are in the module that mirrors the question's own, under the nearest
package called `provers`. Those for `verifier.quantities.stars` are in
`verifier.provers.quantities.stars`, and a package `a.b` can bring `a.b.provers.c` for `a.b.c`.
That module is imported when the question is first asked.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any, TypeVar

from verifier.kernel.errors import BadInput
from verifier.kernel.hints import NO_HINTS, Hints
from verifier.kernel.question import UNKNOWN, Answer, Evidence, Question
from verifier.provers.efforts import ROUNDS, Effort


@dataclass
class Job:
    """What a prover is told. `export` takes a file name and its content, if the user asked.

    Questions that are asked together take turns. A prover that keeps to its `effort` sets `again`,
    and is then called in the next `round`, if there is one.
    """

    method: str = "auto"
    answer: Answer = UNKNOWN
    export: Callable[[str, bytes], None] | None = None
    hints: Hints = NO_HINTS
    round: int = 0
    again: bool = False
    # Pure work on each of some items, in order and lazily, and perhaps in other processes.
    map: Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]] = map

    @property
    def effort(self) -> Effort:
        return Effort(self.round)

    @property
    def is_last(self) -> bool:
        return self.round == ROUNDS - 1


Asked = TypeVar("Asked", bound=Question)
Prover = Callable[[Asked, Job], Iterator[Evidence]]
PROVERS: dict[tuple[type[Question], str], Prover[Any]] = {}


def proves(kind: type[Asked], *methods: str) -> Callable[[Prover[Asked]], Prover[Asked]]:
    """Register a prover for some methods: `auto` if none is named, and `*` for all."""

    def register(prover: Prover[Asked]) -> Prover[Asked]:
        PROVERS.update({(kind, method): prover for method in methods or ["auto"]})
        return prover

    return register


@cache
def import_provers(module: str) -> None:
    """Import the provers for the questions of a module, if its packages hold any."""
    names = module.split(".")
    for depth in reversed(range(1, len(names))):
        folder = ".".join([*names[:depth], "provers"])
        if find_spec(folder):
            import_module(".".join([folder, *names[depth:]]))
            return


def attempts(question: Question, job: Job) -> Iterator[Evidence]:
    kind = type(question)
    import_provers(kind.__module__)
    prover = PROVERS.get((kind, job.method)) or PROVERS.get((kind, "*"))
    if prover is None:
        methods = ", ".join(method for other, method in PROVERS if other is kind)
        raise BadInput(f"{question.name} has no method {job.method}: it has {methods}")
    return prover(question, job)
