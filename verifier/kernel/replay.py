"""A run whose evidence comes from a certificate."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, pairwise
from math import inf
from typing import Any

from verifier.kernel import certificate, fields
from verifier.kernel.bounds import Bounds
from verifier.kernel.claim import Claim
from verifier.kernel.errors import Invalid, require
from verifier.kernel.fields import Json
from verifier.kernel.hints import Hints
from verifier.kernel.question import Answer, Entry, Evidence, Question
from verifier.kernel.run import Cut, Part, Run, Shard, Span

Mapper = Callable[[Callable[[Any], Any], Sequence[Any]], Iterator[Any]]
# Format 1's shattered sets settle nothing alone, so each class of a shard would try them all.
# The search that settles such a class finds its set anyway.
_FOUND_AGAIN = "shattering"


class Replay(Run):
    """`evidence` is a list of entries or, in format 1, an object from keys to lists of pieces.

    It does the recomputations that were `finished`, so many of each name, and `allowed` more.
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
        is_shard: bool = False,
    ) -> None:
        super().__init__(claim, arguments)
        self._stored_sweeps, self._mapper, self._allowed = sweeps, mapper, allowed
        self._finished, self._is_shard = finished or {}, is_shard
        self._filed: dict[tuple[str, str], list[Entry]] = defaultdict(list)
        self._unfiled: list[tuple[str, Evidence]] = []
        if isinstance(evidence, dict):
            pieces = _in_order(evidence)
            self._unfiled = [one for one in pieces if not (is_shard and one[0] == _FOUND_AGAIN)]
        else:
            for entry in map(_entry, fields.items(evidence)):
                self._filed[entry.question, entry.about].append(entry)
        self._next = 0  # the unfiled piece after the last one that settled its questions
        self._asked: set[tuple[str, str]] = set()
        self._used: set[tuple[str, str, int]] = set()  # so that no entry is saved twice
        self._accepted: set[int] = set()  # of the unfiled pieces
        self._rejected: dict[int, str] = {}  # each with the first reason

    def settle(self, questions: Mapping[str, Question], bounds: Bounds, hints: Hints) -> None:
        for key, question in questions.items():
            file = question.name, question.about
            if self.stopped and file not in self._asked:  # a stopped run keeps what it has learnt
                continue
            for entry in self._filed.get(file, []):
                answer = self._checked(question, entry.evidence)
                proved = answer.within(entry.proves)
                require(proved, f"evidence for {question.name} proves less than its entry states")
                bounds.learn(key, answer)
            self._asked.add(file)
        if not self.stopped:
            self._offer_unfiled(questions, bounds)

    def _offer_unfiled(self, questions: Mapping[str, Question], bounds: Bounds) -> None:
        """Format 1 files a piece only by its question's name, so try it on each of that name.

        Whatever a rule accepts is a proof, whichever question it was made for. The order of the
        tries matters only to speed: a shard has its pieces in the order in which they were made.
        """
        for at in chain(range(self._next, len(self._unfiled)), range(self._next)):
            still_open = [key for key in questions if not bounds[key].exact]
            if self._is_shard and not still_open:
                return
            name, evidence = self._unfiled[at]
            for key, question in questions.items():
                if question.name == name and (key in still_open or at not in self._accepted):
                    try:
                        answer = self._checked(question, evidence)
                    except Invalid as reason:
                        self._rejected.setdefault(at, str(reason))
                        continue
                    self._accepted.add(at)
                    bounds.learn(key, answer)
            if still_open and all(bounds[key].exact for key in still_open):
                self._next = at + 1

    def _checked(self, question: Question, evidence: Evidence) -> Answer:
        answer = question.check(evidence)
        self.trusted_search |= evidence["by"] in question.searching
        if (use := (question.name, question.about, id(evidence))) not in self._used:
            self._used.add(use)
            self.evidence.append(question.entry(answer, evidence))
        return answer

    def rejections(self) -> list[str]:
        """Why each unfiled piece that was tried, and that no question accepted, is no proof."""
        return [reason for at, reason in self._rejected.items() if at not in self._accepted]

    def unused(self) -> list[str]:
        """The questions and sweeps whose evidence has not been checked."""
        return [
            *(name for name, about in self._filed if (name, about) not in self._asked),
            *(name for at, (name, _) in enumerate(self._unfiled) if at not in self._accepted),
            *(name for name in self._stored_sweeps if name not in self.sweeps),
        ]

    def _parts(
        self, name: str, work: Callable[[Shard], Part], shards: Sequence[Shard]
    ) -> Iterator[Part]:
        if self.recomputed[name] > self._finished.get(name, 0):  # the count includes this one
            self._allowed -= 1
        if self._allowed < 0:
            self.stopped = "the certificate goes no further"
        return self._mapper(work, [] if self.stopped else shards)

    def _cases(
        self,
        name: str,
        work: Callable[[Run, Span], Part],
        whole: Span,
        cuts: Callable[[], Sequence[Cut]],
    ) -> Iterator[tuple[Span, Part]]:
        if self.stopped or name not in self._stored_sweeps:
            return
        shards = list(map(_shard, fields.items(self._stored_sweeps[name])))
        spans = [Span(*ends) for ends in pairwise([whole.start, *(s["stop"] for s in shards)])]
        # `Run.cases` tests this too, but only after the work on a span has been done.
        in_order = all(span.start < span.stop <= whole.stop for span in spans)
        require(in_order, "the shards are out of order")
        self.sweeps[name] = []
        cases = [(span, shard["evidence"]) for span, shard in zip(spans, shards, strict=True)]
        outcomes = self._mapper(partial(_replay_span, self.claim, work), cases)
        for shard, span, (part, trusted_search) in zip(shards, spans, outcomes, strict=True):
            self.sweeps[name].append(shard)
            self.trusted_search |= trusted_search
            yield span, part


def _replay_span(
    claim: Claim, work: Callable[[Run, Span], Part], case: tuple[Span, Json]
) -> tuple[Part, bool]:
    span, packed = case
    evidence = [] if packed is None else certificate.unpacked(packed)
    run = Replay(claim, {}, evidence, {}, is_shard=True)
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


def _in_order(evidence: dict[str, Json]) -> list[tuple[str, Evidence]]:
    """Format 1's pieces, each with its question's name. Its recomputations need no entry now."""
    pieces = []
    for key, entry in evidence.items():
        if not isinstance(entry, dict):
            require(fields.items(entry), f"the entry {key} is empty")
            pieces += [(key.partition("#")[0], piece) for piece in entry]
    return pieces
