"""From a claim to its verdict. The only place that knows of time limits, processes and export."""

import json
import pickle
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from math import inf
from pathlib import Path
from time import monotonic
from typing import Any
from zlib import crc32

from verifier import files, provers, registry
from verifier.driver.pool import Pool, Send
from verifier.driver.progress import Progress
from verifier.kernel.certificate import dumps
from verifier.kernel.claim import Claim
from verifier.kernel.errors import BadInput, Fault, Invalid
from verifier.kernel.question import Answer, Evidence, Question
from verifier.kernel.run import Part, Run, Shard
from verifier.render.numbers import number

_WORTH_A_POOL = 0.25  # seconds of shards in this process before the other cores join in
MAX_KEPT = 1 << 24  # bytes of compressed evidence that a sweep holds for its certificate


@dataclass(frozen=True)
class Options:
    """With `supervised` or a time limit, all long work runs in workers, which can be killed.

    Otherwise provers run in this process, and with one job nothing else is ever started.
    """

    method: str = "auto"
    timeout: float | None = None
    export: files.PathLike | None = None
    jobs: int | None = None
    supervised: bool = False


class OutOfTime(BaseException):
    """Like Ctrl-C, it passes the handlers of whatever code it interrupts."""


_STOPS = {OutOfTime: "time limit", KeyboardInterrupt: "interrupted", MemoryError: "out of memory"}


@contextmanager
def alarm(options: Options) -> Iterator[None]:
    """Hold the command's own reading to the time limit, with a second's grace."""
    main = threading.current_thread() is threading.main_thread()
    if options.timeout is None or not (options.supervised and main and hasattr(signal, "SIGALRM")):
        yield
        return

    def ring(*_: object) -> None:
        raise OutOfTime

    previous = signal.signal(signal.SIGALRM, ring)
    signal.setitimer(signal.ITIMER_REAL, min(options.timeout + 1, 10**8))
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)


class Proving(Run):
    """A run whose evidence comes from provers."""

    def __init__(
        self, claim: Claim, arguments: dict[str, Any], options: Options, began: float
    ) -> None:
        super().__init__(claim, arguments)
        self.options = options
        self.stopped: str | None = None  # why it ended early
        self.exported: list[Path] = []
        self._kept = 0
        self._deadline = inf if options.timeout is None else began + options.timeout
        self._in_workers = options.supervised or options.timeout is not None
        self._progress = Progress(options.supervised)
        self._pool = Pool(options.jobs, self._tick)

    def close(self) -> None:
        self._pool.close()
        self._progress.clear()
        del self._pool, self._progress  # what is left can be pickled

    def _tick(self) -> None:
        if self.stopped or monotonic() > self._deadline:
            raise OutOfTime
        self._progress.draw()

    @contextmanager
    def _stoppable(self) -> Iterator[None]:
        try:
            yield
        except tuple(_STOPS) as cause:
            self._pool.close()
            reason = next(why for kind, why in _STOPS.items() if isinstance(cause, kind))
            self.stopped = self.stopped or reason

    def _answer(self, key: str, question: Question, known: Answer) -> Answer:
        pieces: list[Evidence] = []
        best = [-1, -1]  # the pieces behind the lower and the upper bound

        def receive(message: tuple[Any, Any]) -> None:
            nonlocal known, best
            first, second = message
            if isinstance(first, str):
                path = Path(self.options.export or "", f"{key.replace('#', '-')}.{first}")
                files.write(path, second)
                self.exported.append(path)
                return
            if not self._in_workers and not (known & second).exact:
                # The prover runs on in this process, and may write over what has been checked.
                first, second = pickle.loads(pickle.dumps(message))
            pieces.append(first)
            better = zip(second.improves(known), best, strict=True)
            # In one step, so that Ctrl-C cannot part the bounds from their evidence.
            known, best = known & second, [len(pieces) - 1 if b else old for b, old in better]
            self._progress.step(f"{key}: {number(known.value)}")

        self._progress.step(key)
        job = question, known, self.options.method, self.options.export is not None
        with self._stoppable():
            self._tick()
            if self._in_workers:
                self._pool.call(_settle, job, receive)
            else:
                _settle(job, receive)
        if pieces:
            self.evidence[key] = [piece for i, piece in enumerate(pieces) if i in best]
        return known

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
        self, key: str, work: Callable[[Run, Shard], Part], shards: Sequence[Shard]
    ) -> Iterator[Part]:
        task = partial(_prove_shard, self.claim.id, self.options, key, work)
        for part, evidence, exported in self._outcomes(key, task, shards):
            self.exported += map(Path, exported)
            self._kept += len(evidence["zlib"]) if evidence else MAX_KEPT + 1
            if self._kept > MAX_KEPT:
                self.has_all_evidence = False
                self.evidence.clear()
            else:
                self.evidence.setdefault(key, []).append(evidence)
            yield part

    def _outcomes(
        self, key: str, task: Callable[[Shard], Any], shards: Sequence[Shard]
    ) -> Iterator[Any]:
        """Where a run with a ledger steps in."""
        return self._parts(key, task, shards)


def _prove_shard(
    claim: str, options: Options, key: str, work: Callable[[Run, Shard], Part], shard: Shard
) -> tuple[Part, Any, list[str]]:
    """A shard's result, its evidence as a certificate holds it, and the files that it exported."""
    folder = options.export and Path(options.export, f"{key}-{crc32(repr(shard).encode()):08x}")
    run = Proving(registry.get(claim), {}, Options(options.method, export=folder, jobs=1), 0)
    try:
        part = work(run, shard)
    finally:
        if run.stopped:  # this stops the sweep, and must not pass for an undecided case
            raise next(kind for kind, why in _STOPS.items() if why == run.stopped)
    packed = json.loads(dumps(dumps(run.evidence).encode()))
    return part, packed, list(map(str, run.exported))


def spread(pool: Pool, work: Callable[[Shard], Part], shards: Sequence[Shard]) -> Iterator[Part]:
    """`work` on each shard: here at first, and on all cores once that has proved slow."""
    began = monotonic()
    for at, shard in enumerate(shards):
        if pool.jobs > 1 and at + 1 < len(shards) and monotonic() - began > _WORTH_A_POOL:
            yield from pool.map(work, shards[at:])
            return
        yield work(shard)


def _settle(task: tuple[Question, Answer, str, bool], send: Send) -> None:
    """Prove and check side by side, and send on each piece that improves a bound."""
    question, known, method, exporting = task
    job = provers.Job(method, known, (lambda *file: send(file)) if exporting else None)
    for evidence in provers.attempts(question, job):
        proved = question.check(evidence)
        if any(proved.improves(job.answer)):
            job.answer &= proved
            send((evidence, proved))
        if job.answer.exact:
            return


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
