"""One evaluation of a claim: the questions it asks, what it asserts, and the verdict.

Proving and checking run the same claim through the same `Run`. They differ only in where the
evidence comes from: a prover, or a certificate.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, NamedTuple, Self, TypeVar

from verifier.kernel.bounds import Bounds
from verifier.kernel.claim import Claim
from verifier.kernel.errors import Stopped, require
from verifier.kernel.exact import Interval, Number
from verifier.kernel.fields import Json
from verifier.kernel.hints import NO_HINTS, Hints
from verifier.kernel.question import UNKNOWN, Answer, Entry, Evidence, Question

Shard = TypeVar("Shard")
Part = TypeVar("Part")
Shown = TypeVar("Shown")
Cut = tuple[int, ...]  # a place in a sweep; places are compared as in a dictionary


class Span(NamedTuple):
    """The cases of a sweep from `start` up to, but not including, `stop`."""

    start: Cut
    stop: Cut


class Stocked(Span):
    """A span with the cases that its `Plan` has found in it. No certificate can make one."""

    cases: Sequence[Any]


# Maps pure work, which gives plain JSON, over some items. The first argument names that work.
Keeping = Callable[[str, Callable[[Any], Any], Sequence[Any]], Iterator[Any]]


def unkept(name: str, work: Callable[[Any], Any], items: Sequence[Any]) -> Iterator[Any]:
    """The `Keeping` that works in this process, and saves nothing."""
    return map(work, items)


class Plan(ABC):
    """Splits a sweep whose cases take long to find, and hands them to its spans."""

    @abstractmethod
    def stages(self, rest: Span, keeping: Keeping) -> Iterator[Sequence[Span]]:
        """Consecutive spans that make up the `rest` of the sweep, some at a time.

        All long work goes through `keeping`, so that it is spread, and is saved if the run is.
        """


Cuts = Callable[[], Sequence[Cut]] | Plan  # proposes where to split a sweep
OnSpan = Callable[["Run", Span], Part]  # the work of a sweep on one span
Spans = Iterator[tuple[Span, Part]]  # consecutive spans, each with what that work gave


class Statement(NamedTuple):
    """A finite statement. Its `id` names it in certificates, so that its `words` can improve."""

    id: str
    words: str
    truth: bool | None
    argument: str = ""  # the written argument that leads to it from checked premises, if any

    @property
    def basis(self) -> str:
        return "argued" if self.argument else "checked"


class Chore(NamedTuple):
    """Work that can be cut off and begun again, and keeps what it has learnt.

    It raises Stopped if it must wait for an earlier chore. Chores of one `kind` tend to be as hard.
    """

    kind: str
    work: Callable[[], object]


class Run(ABC):
    """A claim's own code runs under no time limit, so all long work goes through this class."""

    def __init__(self, claim: Claim, arguments: dict[str, Any]) -> None:
        self.claim = claim
        self.arguments = dict(arguments)
        self.values: dict[str, Any] = {}
        self.statements: list[Statement] = []
        self.notes: list[str] = []
        self.witness: dict[str, Json] = {}  # plain data, which is printed as it is
        self._shown: list[object] = []
        self.qualifications = [trusting(claim.own.name)] if claim.own else []
        self.unchecked = [claim.infinitary] if claim.infinitary else []
        self.tolerance: Number = 0  # the width up to which an interval counts as solved
        self.in_words: set[str] = set()  # values that only put statements into words
        self.trusted_search = False  # set by whatever believes a search of `verifier.exhaustive`
        self.stopped: str | None = None  # why it ended early
        self.evidence: list[Entry] = []
        self.sweeps: dict[str, list[Json]] = {}  # each finished shard's `stop` and `evidence`
        self.recomputed = Counter[str]()  # of each name, those that were begun and not cut off
        self.stated: tuple[str, ...] = ()  # when checking, the ids of the certificate's statements
        self.scope = ""  # starts the name of whatever evidence is filed now: see `filing`
        self.chore = ""  # starts the name of each recomputation now: see `share`
        self.was_shared = False  # some work was cut off, and yet the run went on
        self._sharings = 0
        self._called: Run | None = None
        self.is_cut_off = False  # the time limit came in the claim's own code
        self.is_complete = False

    @property
    def root(self) -> "Run":
        """The run that holds this one's evidence."""
        return self

    @property
    def working(self) -> "Run":
        """The run of the command that the claim has called and is waiting for, or else this one."""
        return self._called or self

    def evaluate(self) -> Self:
        try:
            self.claim.function(self, **self.arguments)
            self.is_complete = True
        except Stopped:
            pass
        return self

    @property
    def verdict(self) -> str:
        truths = [statement.truth for statement in self.statements]
        if False in truths:
            return "refuted"
        if not self.is_complete or None in truths:
            return "undecided"
        if truths:
            return "holds"
        intervals = [value for value in self.values.values() if isinstance(value, Interval)]
        is_solved = all(interval.is_as_narrow_as(self.tolerance) for interval in intervals)
        return "solved" if is_solved else "undecided"

    def ask(self, question: Question, known: Answer = UNKNOWN, hints: Hints = NO_HINTS) -> Answer:
        """The bounds that checked evidence proves, together with those already `known`.

        They need not meet: a prover may give up, and time may run out. Only provers read `hints`.
        """
        bounds = Bounds({question.name: known})
        self.settle({question.name: question}, bounds, hints)
        return bounds[question.name]

    @abstractmethod
    def settle(self, questions: Mapping[str, Question], bounds: Bounds, hints: Hints) -> None:
        """Ask several questions at once. `bounds` learns each answer under the question's key."""

    def has_stored(self, question: Question) -> bool:
        """Whether a certificate is being checked that has evidence for this question."""
        return False

    def share(self, chores: Sequence[Chore]) -> None:
        """Do the chores in order. Under a time limit, a hard one does not hold up an easy one."""
        if len(chores) < 2 or self.chore:
            Run._share(self, chores)
        else:
            self._sharings += 1
            self._share(chores)

    def spare(self, chore: Chore, seconds: float) -> None:
        """Work that no verdict needs. The run may give it up after so many seconds."""
        before = self.chore  # its recomputations are counted apart, since a later one may finish
        self.chore = before or f"{self.scope}spare {chore.kind}, "
        with suppress(Stopped):
            chore.work()
        self.chore = before

    def _share(self, chores: Sequence[Chore]) -> None:
        for chore in chores:
            with suppress(Stopped):
                chore.work()

    def _finishes(self, chores: Sequence[Chore], at: int) -> bool:
        """Begin a chore. Its recomputations are counted apart, in the try that gets furthest."""
        self.chore = f"chore {self._sharings}.{at}, "
        before, self.recomputed = self.recomputed, Counter()
        try:
            chores[at].work()
        except Stopped:
            return False
        finally:
            for name, count in self.recomputed.items():
                before[name] = max(before[name], count)
            self.chore, self.recomputed = "", before
        return not self.stopped

    def map(
        self, name: str, work: Callable[[Shard], Part], shards: Sequence[Shard]
    ) -> Iterator[Part]:
        """A recomputation: `work` on each shard, in order. A missing shard raises Stopped.

        `work` is pure and can be pickled, and a shard takes a moment. The caller may stop early.
        It may report nothing from an unfinished recomputation, which no certificate records.
        """
        name = self.chore + name
        self.recomputed[name] += 1
        done = 0
        for part in self._parts(name, work, shards):
            done += 1
            yield part
        if done < len(shards):
            self.recomputed[name] -= 1
            raise Stopped

    def compute(self, name: str, work: Callable[..., Part], *arguments: Any) -> Part:
        """A recomputation of one shard."""
        (part,) = self.map(name, partial(_apply, work), [arguments])
        return part

    def cases(self, name: str, work: OnSpan[Part], whole: Span, cuts: Cuts) -> Spans[Part]:
        """A sweep: `work` on consecutive spans that make up the `whole`. A gap raises Stopped.

        Each span asks its questions of a run of its own, and gives plain JSON. The certificate
        states the spans that were finished, so those count even if the rest is missing. `cuts`
        only proposes where to split, so `work` must be right on any span, or else reject it.
        """
        reached = whole.start
        for span, part in self._cases(self.scope + name, work, whole, cuts):
            require(reached == span.start < span.stop <= whole.stop, "the shards are out of order")
            reached = span.stop
            yield span, part
        if reached != whole.stop:
            raise Stopped

    @contextmanager
    def filing(self, call: int, digest: str, called: "Run") -> Iterator[None]:
        """Keep the evidence of one command that a claim calls apart from that of the others.

        A question's `about` tells it only from others of the same command. `call` counts the
        claim's calls, and `digest` names what this one asks.
        """
        before = self.scope, self._called
        self.scope, self._called = f"{self.scope}{call}.{digest}-", called
        try:
            yield
        finally:
            self.scope, self._called = before

    def place(self, question: Question) -> tuple[str, str]:
        """The two names under which a question's evidence is filed."""
        return question.name, self.scope + question.about

    def entry(self, question: Question, proved: Answer, evidence: Evidence) -> Entry:
        return Entry(*self.place(question), Interval(proved.lower, proved.upper), evidence)

    def resume(self) -> None:  # noqa: B027
        """Say that the claim's own code runs next, and may be stopped anywhere."""

    def asserts(self, words: str, truth: object, *, id: str, argued: str = "") -> bool:
        """Record a finite statement as true, false, or (None) not settled. Says if it is true.

        If only its premises were checked, `argued` names the written argument that does the rest.
        """
        settled = None if truth is None else bool(truth)
        self.statements.append(Statement(id, words, settled, argued))
        return bool(truth)

    def report(self, **values: Any) -> None:
        """Record values. An Answer stands for its number, or for its bounds."""
        for name, value in values.items():
            self.values[name] = value.value if isinstance(value, Interval) else value

    def qualify(self, text: str) -> None:
        """Record a few words without which the verdict would mislead. Every headline has them."""
        self.qualifications.append(text)

    def note(self, text: str) -> None:
        """Say something that has been established, but that the verdict does not rest on."""
        self.notes.append(text)

    def show(self, *objects: object, **witness: Json) -> None:
        """Record checked objects, or plain data, for people to read. No verdict rests on them."""
        self._shown += objects
        self.witness.update(witness)

    def shown(self, kind: type[Shown]) -> list[Shown]:
        """The objects of this type that were shown, in order."""
        return [one for one in self._shown if isinstance(one, kind)]

    def resolve(self, **arguments: Any) -> None:
        """Record a parameter whose default depends on the others."""
        self.arguments.update(arguments)

    @abstractmethod
    def _parts(
        self, name: str, work: Callable[[Shard], Part], shards: Sequence[Shard]
    ) -> Iterator[Part]:
        """The results of the first so many shards."""

    @abstractmethod
    def _cases(self, name: str, work: OnSpan[Part], whole: Span, cuts: Cuts) -> Spans[Part]:
        """The first so many spans with their results, each recorded in `sweeps`."""


def trusting(file: str) -> str:
    return f"trusting your file {file}"


def every(step: int, count: int) -> list[Cut]:
    """Cuts for a sweep over the numbers below `count`, at each multiple of `step`."""
    return [(at,) for at in range(step, count, step)]


def numbers(span: Span) -> range:
    """The numbers in a span of such a sweep."""
    (start,), (stop,) = span
    return range(start, stop)


def _apply(work: Callable[..., Part], arguments: tuple[Any, ...]) -> Part:
    return work(*arguments)
