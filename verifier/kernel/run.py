"""One evaluation of a claim: the questions it asks, what it asserts, and the verdict.

Proving and checking run the same claim through the same `Run`. They differ only in where the
evidence comes from: a prover, or a certificate.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, Self, TypeVar

from verifier.kernel.claim import Claim
from verifier.kernel.errors import Stopped
from verifier.kernel.exact import Interval
from verifier.kernel.fields import Json
from verifier.kernel.question import UNKNOWN, Answer, Question

Shard = TypeVar("Shard")
Part = TypeVar("Part")


class Run(ABC):
    """A claim's own code runs under no time limit, so all long work goes through this class."""

    def __init__(self, claim: Claim, arguments: dict[str, Any]) -> None:
        self.claim = claim
        self.arguments = dict(arguments)
        self.values: dict[str, Any] = {}
        self.statements: list[tuple[str, bool | None]] = []
        self.notes: list[str] = []
        self.witness: dict[str, Json] = {}
        self.evidence: dict[str, Json] = {}
        self.has_all_evidence = True  # a long sweep checks its evidence and then lets it go
        self._keys: dict[str, int] = {}
        self._complete = False

    def evaluate(self) -> Self:
        try:
            self.claim.function(self, **self.arguments)
            self._complete = True
        except Stopped:
            pass
        return self

    @property
    def verdict(self) -> str:
        truths = [truth for _, truth in self.statements]
        if False in truths:
            return "refuted"
        if not self._complete or None in truths:
            return "undecided"
        if truths:
            return "holds"
        return (
            "undecided" if any(isinstance(v, Interval) for v in self.values.values()) else "solved"
        )

    def ask(self, question: Question, known: Answer = UNKNOWN) -> Answer:
        """The bounds that checked evidence proves, together with those already `known`.

        They need not meet: a prover may give up, and time may run out.
        """
        key = self._key(question.name)
        return known if known.exact else self._answer(key, question, known)

    def map(
        self, name: str, work: Callable[[Shard], Part], shards: Sequence[Shard]
    ) -> Iterator[Part]:
        """A recomputation: `work` on each shard, in order. A missing shard raises Stopped.

        `work` is pure and can be pickled, and a shard takes a moment. The caller may stop early.
        """
        key, done = self._key(name), 0
        for part in self._parts(key, work, shards):
            done += 1
            self.evidence[key] = {"by": "recomputation", "shards": done}
            yield part
        if done < len(shards):
            raise Stopped

    def cases(
        self, name: str, work: Callable[["Run", Shard], Part], shards: Sequence[Shard]
    ) -> Iterator[Part]:
        """Like `map`, where `work` asks its questions of a run of its own and gives plain JSON."""
        done = 0
        for part in self._cases(self._key(name), work, shards):
            done += 1
            yield part
        if done < len(shards):
            raise Stopped

    def compute(self, name: str, work: Callable[..., Part], *arguments: Any) -> Part:
        """A recomputation of one shard."""
        (part,) = self.map(name, partial(_apply, work), [arguments])
        return part

    def asserts(self, statement: str, truth: object) -> bool:
        """Record a finite statement as true, false, or (None) not settled. Says if it is true."""
        self.statements.append((statement, None if truth is None else bool(truth)))
        return bool(truth)

    def report(self, **values: Any) -> None:
        """Record values. An Answer stands for its number, or for its bounds."""
        for name, value in values.items():
            self.values[name] = value.value if isinstance(value, Interval) else value

    def note(self, text: str) -> None:
        """Say something that has been established, but that the verdict does not rest on."""
        self.notes.append(text)

    def show(self, **witness: Json) -> None:
        """Record checked objects for people to read. No verdict rests on them."""
        self.witness.update(witness)

    def resolve(self, **arguments: Any) -> None:
        """Record a parameter whose default depends on the others."""
        self.arguments.update(arguments)

    def _key(self, name: str) -> str:
        count = self._keys[name] = self._keys.get(name, 0) + 1
        return name if count == 1 else f"{name}#{count}"

    @abstractmethod
    def _answer(self, key: str, question: Question, known: Answer) -> Answer:
        """Check the evidence for a question, and keep it under `key`."""

    @abstractmethod
    def _parts(
        self, key: str, work: Callable[[Shard], Part], shards: Sequence[Shard]
    ) -> Iterator[Part]:
        """The results of the first so many shards."""

    @abstractmethod
    def _cases(
        self, key: str, work: Callable[["Run", Shard], Part], shards: Sequence[Shard]
    ) -> Iterator[Part]:
        """The same, keeping each shard's own evidence under `key`."""


def _apply(work: Callable[..., Part], arguments: tuple[Any, ...]) -> Part:
    return work(*arguments)
