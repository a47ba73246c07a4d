"""A run whose evidence comes from provers."""

import pickle
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import count, pairwise
from math import inf
from pathlib import Path
from time import monotonic
from typing import Any
from zlib import crc32

from verifier import files, provers
from verifier.driver.limits import STOPS, Options, OutOfTime
from verifier.driver.pool import Pool, Send
from verifier.driver.progress import Progress
from verifier.driver.spool import Spool
from verifier.kernel.bounds import Bounds
from verifier.kernel.certificate import dumps
from verifier.kernel.claim import Claim
from verifier.kernel.errors import BadInput, Fault, Invalid
from verifier.kernel.packed import Packed, pack
from verifier.kernel.question import Entry, Question
from verifier.kernel.run import Cut, Part, Run, Shard, Span
from verifier.render.numbers import number

_WORTH_A_POOL = 0.25  # seconds of shards in this process before the other cores join in


class Proving(Run):
    """A run whose evidence comes from provers."""

    def __init__(
        self, claim: Claim, arguments: dict[str, Any], options: Options, began: float
    ) -> None:
        super().__init__(claim, arguments)
        self.options = options
        self.exported: list[Path] = []
        self.has_question = True  # unless time ran out while it was being read
        self._filed: dict[tuple[str, str], list[Entry]] = {}
        self._exporting: dict[str, dict[str, int]] = {}
        self._spool = Spool()
        self._deadline = inf if options.timeout is None else began + options.timeout
        self._in_workers = options.supervised or options.timeout is not None
        self._progress = Progress(options.supervised)
        self._pool = Pool(options.jobs, self._tick)

    def close(self) -> None:
        self.evidence = self.entries()
        self._pool.close()
        self._progress.clear()
        del self._pool, self._progress, self._spool  # what is left can be pickled

    def _tick(self) -> None:
        if self.stopped or monotonic() > self._deadline:
            raise OutOfTime
        self._progress.draw()

    @contextmanager
    def _stoppable(self) -> Iterator[None]:
        try:
            yield
        except tuple(STOPS) as cause:
            self._pool.close()
            reason = next(why for kind, why in STOPS.items() if isinstance(cause, kind))
            self.stopped = self.stopped or reason

    def entries(self) -> list[Entry]:
        return [entry for entries in self._filed.values() for entry in entries]

    def settle(self, questions: Mapping[str, Question], bounds: Bounds, **hints: Any) -> None:
        for key, question in questions.items():  # as the checker will, if it was asked before
            for entry in self._filed.get((question.name, question.about), []):
                bounds.learn(key, question.check(entry.evidence))
        waiting = list(questions)
        for round in count():
            waiting = [
                key
                for key in waiting
                if not bounds[key].exact and self._turn(key, questions[key], bounds, hints, round)
            ]
            if not waiting:
                return

    def _turn(
        self, key: str, question: Question, bounds: Bounds, hints: Mapping[str, Any], round: int
    ) -> bool:
        """Give a question's prover one round. Says whether it wants another."""
        again = False

        def receive(message: tuple[str, Any]) -> None:
            nonlocal again
            kind, content = message
            if kind == "again":
                again = True
            elif kind == "file":
                path = Path(self.options.export or "", f"{self._stem(question)}.{content[0]}")
                files.write(path, content[1])
                self.exported.append(path)
            else:
                if not self._in_workers and not (bounds[key] & content[1]).exact:
                    # The prover runs on in this process, and may write over what has been checked.
                    content = pickle.loads(pickle.dumps(content))
                evidence, proved = content
                # The evidence comes first, so that Ctrl-C cannot leave a bound without it.
                self._file(question.entry(proved, evidence))
                bounds.learn(key, proved)
                self._progress.step(f"{key}: {number(bounds[key].value)}")

        self._progress.step(key)
        job = provers.Job(self.options.method, bounds[key], hints=hints, round=round)
        task = question, job, self.options.export is not None
        with self._stoppable():
            self._tick()
            if self._in_workers:
                self._pool.call(_attempt, task, receive)
            else:
                _attempt(task, receive)
        return again and not self.stopped

    def _file(self, entry: Entry) -> None:
        """Keep a new entry, and those of its question's earlier ones that it does not imply."""
        file = entry.question, entry.about
        kept = [old for old in self._filed.get(file, []) if not entry.proves.within(old.proves)]
        self._filed[file] = [*kept, entry]

    def _stem(self, question: Question) -> str:
        """The start of the names of a question's exported files, which no other question has."""
        abouts = self._exporting.setdefault(question.name, {})
        place = abouts.setdefault(question.about, len(abouts) + 1)
        return question.name if place == 1 else f"{question.name}-{place}"

    def _parts(
        self, key: str, work: Callable[[Shard], Part], shards: Sequence[Shard]
    ) -> Iterator[Part]:
        self._progress.step(key, len(shards))
        with self._stoppable():
            self._tick()
            parts = (
                self._pool.map(work, shards)
                if self._in_workers
                else spread(self._pool, work, shards)
            )
            for part in parts:
                self._progress.done += 1
                yield part

    def _cases(
        self,
        name: str,
        work: Callable[[Run, Span], Part],
        whole: Span,
        cuts: Callable[[], Sequence[Cut]],
    ) -> Iterator[tuple[Span, Part]]:
        task = partial(_prove_span, self.claim, self.options, name, work)
        for span, (part, evidence, exported) in self._outcomes(name, task, whole, cuts):
            self.exported += map(Path, exported)
            kept = evidence and self._spool.keep(evidence)
            self.sweeps.setdefault(name, []).append({"stop": span.stop, "evidence": kept})
            yield span, part

    def _outcomes(
        self, name: str, task: Callable[[Span], Any], rest: Span, cuts: Callable[[], Sequence[Cut]]
    ) -> Iterator[tuple[Span, Any]]:
        """`task` on spans that make up the `rest` of a sweep. A run with a ledger steps in here."""
        if rest.start == rest.stop:
            return
        inner = [cut for cut in self.compute("planning", cuts) if rest.start < cut]
        spans = [Span(*ends) for ends in pairwise([rest.start, *inner, rest.stop])]
        yield from zip(spans, self._parts(name, task, spans), strict=False)


def _prove_span(
    claim: Claim, options: Options, name: str, work: Callable[[Run, Span], Part], span: Span
) -> tuple[Part, Packed | None, list[str]]:
    """A span's result, its evidence if it has any, and the files that it exported."""
    folder = options.export and Path(options.export, f"{name}-{crc32(repr(span).encode()):08x}")
    run = Proving(claim, {}, Options(options.method, export=folder, jobs=1), 0)
    try:
        part = work(run, span)
    finally:
        if run.stopped:  # this stops the sweep, and must not pass for an undecided case
            raise next(kind for kind, why in STOPS.items() if why == run.stopped)
    entries = [entry._asdict() for entry in run.entries()]
    evidence = pack(dumps(entries).encode()) if entries else None
    return part, evidence, list(map(str, run.exported))


def spread(pool: Pool, work: Callable[[Shard], Part], shards: Sequence[Shard]) -> Iterator[Part]:
    """`work` on each shard: here at first, and on all cores once that has proved slow."""
    began = monotonic()
    for at, shard in enumerate(shards):
        if pool.jobs > 1 and at + 1 < len(shards) and monotonic() - began > _WORTH_A_POOL:
            yield from pool.map(work, shards[at:])
            return
        yield work(shard)


def _attempt(task: tuple[Question, provers.Job, bool], send: Send) -> None:
    """Prove and check side by side, and send on each piece that improves a bound."""
    question, job, exporting = task
    if exporting:
        job.export = lambda *file: send(("file", file))
    for evidence in provers.attempts(question, job):
        proved = question.check(evidence)
        if any(proved.improves(job.answer)):
            job.answer &= proved
            send(("evidence", (evidence, proved)))
        if job.answer.exact:
            return
    if job.again:
        send(("again", None))


def prove(
    claim: Claim,
    arguments: dict[str, Any],
    options: Options,
    began: float | None = None,
    kind: Callable[[Claim, dict[str, Any], Options, float], Proving] = Proving,
) -> Proving:
    """Evaluate a claim on arguments that have been read. The time limit counts from `began`."""
    if options.method not in claim.methods:
        raise BadInput(
            f"{claim.id} has no method {options.method}: it has {', '.join(claim.methods)}"
        )
    run = kind(claim, arguments, options, monotonic() if began is None else began)
    try:
        return run.evaluate()
    except Invalid as reason:
        raise Fault(f"the checker rejected a prover's work: {reason}") from reason
    finally:
        run.close()
