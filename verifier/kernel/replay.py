"""A run whose evidence comes from a certificate."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from functools import partial
from itertools import pairwise
from math import inf
from typing import Any, Self

from verifier.kernel import certificate, fields
from verifier.kernel.bounds import Bounds
from verifier.kernel.claim import Claim
from verifier.kernel.errors import Unchecked, require
from verifier.kernel.fields import Json
from verifier.kernel.hints import Hints
from verifier.kernel.question import Answer, Entry, Evidence, Question
from verifier.kernel.run import Chore, Cuts, OnSpan, Part, Run, Shard, Span, Spans

Mapper = Callable[[Callable[[Any], Any], Sequence[Any]], Iterator[Any]]


class Replay(Run):
    """It does the recomputations that were `finished`, so many of each name, and `allowed` more.

    Then it stops, as the run that was cut off did.
    """

    def __init__(
        self,
        claim: Claim,
        arguments: dict[str, Any],
        evidence: Json,
        sweeps: Mapping[str, Json],
        mapper: Mapper = map,
        allowed: float = inf,
        finished: Mapping[str, int] | None = None,
    ) -> None:
        super().__init__(claim, arguments)
        self._stored_sweeps, self._mapper, self._allowed = sweeps, mapper, allowed
        self._finished = finished or {}
        self.was_shared = finished is not None
        self._filed: dict[tuple[str, str], list[Entry]] = defaultdict(list)
        for entry in map(_entry, fields.items(evidence)):
            self._filed[entry.question, entry.about].append(entry)
        self._asked: set[tuple[str, str]] = set()
        self._used: set[tuple[str, str, int]] = set()  # so that no entry is saved twice

    @classmethod
    def of_shard(cls, claim: Claim, evidence: Json) -> Self:
        """The run for one shard of a sweep."""
        return cls(claim, {}, evidence, {})

    def settle(self, questions: Mapping[str, Question], bounds: Bounds, hints: Hints) -> None:
        for key, question in questions.items():
            file = self.place(question)
            if self.stopped and file not in self._asked:  # a stopped run keeps what it has learnt
                continue
            for entry in self._filed.get(file, []):
                answer = self._checked(question, entry.evidence)
                proved = answer.within(entry.proves)
                require(proved, f"evidence for {question.name} proves less than its entry states")
                bounds.learn(key, answer)
            self._asked.add(file)

    def has_stored(self, question: Question) -> bool:
        return self.place(question) in self._filed

    def spare(self, chore: Chore, seconds: float) -> None:
        """Where the certificate lists what it has finished, nothing else is recomputed."""
        if not self.was_shared:
            super().spare(chore, seconds)
            return
        before, self._allowed = (self._allowed, self.stopped), 0
        super().spare(chore, seconds)
        self._allowed, self.stopped = before

    def _share(self, chores: Sequence[Chore]) -> None:
        """Evidence and finished recomputations come first, since they may spare all others.

        One chore can help an earlier one, so those that are left go again while any gets further.
        """
        if self.stopped:
            super()._share(chores)
            return
        allowed = self._allowed

        def finishes_freely(at: int) -> bool:
            self._allowed, self.stopped = 0, None
            return self._finishes(chores, at)

        waiting, progress = list(range(len(chores))), None
        while progress != (progress := (len(waiting), self.recomputed.total(), len(self._asked))):
            waiting = [at for at in waiting if not finishes_freely(at)]
        self._allowed, self.stopped = allowed, None
        for at in waiting:
            self._finishes(chores, at)

    def _checked(self, question: Question, evidence: Evidence) -> Answer:
        answer = question.check(evidence)
        self.trusted_search |= evidence["by"] in question.searching
        if (use := (*self.place(question), id(evidence))) not in self._used:
            self._used.add(use)
            self.evidence.append(self.entry(question, answer, evidence))
        return answer

    def filing(self, call: int, digest: str, called: Run) -> AbstractContextManager[None]:  # type: ignore[override]
        of_call = f"{self.scope}{call}."
        for name in [*(about for _, about in self._filed), *self._stored_sweeps]:
            if name.startswith(of_call) and not name.startswith(of_call + digest):
                raise Unchecked("the certificate's evidence is about other data than is read here")
        return super().filing(call, digest, called)

    def unused(self) -> list[str]:
        """The questions and sweeps whose evidence has not been checked."""
        questions = [name for name, about in self._filed if (name, about) not in self._asked]
        return questions + [name for name in self._stored_sweeps if name not in self.sweeps]

    def _parts(
        self, name: str, work: Callable[[Shard], Part], shards: Sequence[Shard]
    ) -> Iterator[Part]:
        if self.recomputed[name] > self._finished.get(name, 0):  # the count includes this one
            self._allowed -= 1
        if self._allowed < 0:
            self.stopped = "the certificate goes no further"
        return self._mapper(work, [] if self.stopped else shards)

    def _cases(self, name: str, work: OnSpan[Part], whole: Span, cuts: Cuts) -> Spans[Part]:
        if self.stopped or name not in self._stored_sweeps:
            return
        shards = list(map(_shard, fields.items(self._stored_sweeps[name])))
        spans = [Span(*ends) for ends in pairwise([whole.start, *(s["stop"] for s in shards)])]
        # `Run.cases` tests this too, but only after the work on a span has been done.
        in_order = all(span.start < span.stop <= whole.stop for span in spans)
        require(in_order, "the shards are out of order")
        self.sweeps[name] = []
        cases = [(span, shard["evidence"]) for span, shard in zip(spans, shards, strict=True)]
        outcomes = self._mapper(partial(_replay_span, type(self), self.working.claim, work), cases)
        for shard, span, (part, trusted_search) in zip(shards, spans, outcomes, strict=True):
            self.sweeps[name].append(shard)
            self.trusted_search |= trusted_search
            yield span, part


def _replay_span(
    kind: type[Replay], claim: Claim, work: OnSpan[Part], case: tuple[Span, Json]
) -> tuple[Part, bool]:
    span, packed = case
    evidence = [] if packed is None else certificate.unpacked(packed)
    run = kind.of_shard(claim, evidence)
    return work(run, span), run.trusted_search


def _shard(field: Json) -> dict[str, Any]:
    require(isinstance(field, dict) and set(field) == {"stop", "evidence"}, "a shard is malformed")
    stop = tuple(map(fields.integer, fields.items(field["stop"])))
    evidence = None if field["evidence"] is None else fields.packed(field["evidence"])
    return {"stop": stop, "evidence": evidence}


def _entry(field: Json) -> Entry:
    require(isinstance(field, dict) and set(field) == set(Entry._fields), "an entry is malformed")
    question, about = fields.texts([field["question"], field["about"]])
    return Entry(question, about, fields.interval(field["proves"]), field["evidence"])
