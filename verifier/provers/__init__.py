"""Untrusted: searches for evidence. Its folders have the same subjects as the trusted part.

A prover is a generator. Each piece of evidence that it yields is checked at once, `job.answer`
is brought up to date, and the prover is dropped when the bounds meet. It counts effort in work,
never in seconds, and seeds its randomness, so that a command always writes the same certificate.
No call into compiled code should run for more than about a second: Ctrl-C waits for it when a
Python program proves without a time limit.

Each folder has `HOMES`, which gives the module with the provers of each class of question.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any, TypeVar

from verifier.kernel.errors import BadInput
from verifier.kernel.question import UNKNOWN, Answer, Evidence, Question
from verifier.provers import classes, finding, kernel, learners, paper, quantities


@dataclass
class Job:
    """What a prover is told. `export` takes a file name and its content, if the user asked.

    Questions that are asked together take turns. A prover that sets `again` is called once more,
    with the next `round`, after the others have had theirs.
    """

    method: str = "auto"
    answer: Answer = UNKNOWN
    export: Callable[[str, bytes], None] | None = None
    hints: Mapping[str, Any] = field(default_factory=dict)  # whatever the claim passed to `ask`
    round: int = 0
    again: bool = False
    # Pure work on each of some items, in order and lazily, and perhaps in other processes.
    map: Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]] = map


Prover = TypeVar("Prover", bound=Callable[[Any, Job], Iterator[Evidence]])
PROVERS: dict[tuple[type[Question], str], Callable[[Any, Job], Iterator[Evidence]]] = {}


def proves(question: type[Question], *methods: str) -> Callable[[Prover], Prover]:
    """Register a prover for some methods: `auto` if none is named, and `*` for all."""

    def register(prover: Prover) -> Prover:
        PROVERS.update({(question, method): prover for method in methods or ["auto"]})
        return prover

    return register


def attempts(question: Question, job: Job) -> Iterator[Evidence]:
    kind = type(question)
    for subject in (classes, finding, kernel, learners, paper, quantities):
        if home := subject.HOMES.get(kind.__name__):
            import_module(f"{subject.__name__}.{home}")
    prover = PROVERS.get((kind, job.method)) or PROVERS.get((kind, "*"))
    if prover is None:
        methods = ", ".join(method for other, method in PROVERS if other is kind)
        raise BadInput(f"{question.name} has no method {job.method}: it has {methods}")
    return prover(question, job)
