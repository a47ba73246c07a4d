"""One claim as a part of another."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from verifier.kernel.bounds import Bounds
from verifier.kernel.claim import Claim
from verifier.kernel.hints import Hints
from verifier.kernel.question import Question
from verifier.kernel.run import Chore, Cuts, OnSpan, Part, Run, Shard, Span, Spans


class Within(Run):
    """It has statements and values of its own. Its work and its evidence are the outer run's."""

    def __init__(self, outer: Run, claim: Claim, arguments: dict[str, Any]) -> None:
        super().__init__(claim, arguments)
        self._outer = outer

    @property
    def root(self) -> Run:
        return self._outer.root

    def outer_runs(self) -> Iterator[Run]:
        """Every run that this one is a part of."""
        yield self._outer
        if isinstance(self._outer, Within):
            yield from self._outer.outer_runs()

    def settle(self, questions: Mapping[str, Question], bounds: Bounds, hints: Hints) -> None:
        self._outer.settle(questions, bounds, hints)
        self.stopped = self._outer.stopped

    def has_stored(self, question: Question) -> bool:
        return self._outer.has_stored(question)

    def spare(self, chore: Chore, seconds: float) -> None:
        self._outer.spare(chore, seconds)
        self.stopped = self._outer.stopped

    def _share(self, chores: Sequence[Chore]) -> None:
        def begin(chore: Chore) -> None:
            self.stopped = self._outer.stopped
            chore.work()

        self._outer.share([Chore(chore.kind, partial(begin, chore)) for chore in chores])
        self.stopped = self._outer.stopped

    def _parts(
        self, name: str, work: Callable[[Shard], Part], shards: Sequence[Shard]
    ) -> Iterator[Part]:
        try:
            yield from self._outer.map(name, work, shards)
        finally:
            self.stopped = self._outer.stopped

    def _cases(self, name: str, work: OnSpan[Part], whole: Span, cuts: Cuts) -> Spans[Part]:
        try:
            yield from self._outer.cases(name, work, whole, cuts)
        finally:
            self.stopped = self._outer.stopped
