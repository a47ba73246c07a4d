"""A run whose evidence comes from provers."""

import pickle
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import pairwise
from math import inf
from pathlib import Path
from time import monotonic
from typing import Any, Self, TypeVar
from zlib import crc32

from verifier import provers
from verifier.driver.executor import Executor, Work
from verifier.driver.exporting import Exporter
from verifier.driver.limits import STOPS, Options, OutOfTime, alarm
from verifier.driver.pool import Pool
from verifier.driver.progress import Progress
from verifier.driver.relay import Broker, Relay
from verifier.driver.spool import Spool
from verifier.driver.worker import Holding, Line, can_fork
from verifier.kernel import jit
from verifier.kernel.bounds import Bounds
from verifier.kernel.certificate import dumps
from verifier.kernel.claim import Claim
from verifier.kernel.errors import BadInput, Fault, Invalid
from verifier.kernel.hints import Hints
from verifier.kernel.packed import Packed, pack
from verifier.kernel.question import Answer, Entry, Evidence, Question
from verifier.kernel.run import Chore, Cuts, OnSpan, Part, Plan, Run, Shard, Span, Spans
from verifier.provers.rounds import improvements, share_time, take_timed_turns, take_turns
from verifier.render.numbers import number

_WORTH_PRELOADING = 0.5  # seconds that are left
_SPARE_SHARE = 1 / 4  # of the time left, for work that no verdict needs


class Proving(Run):
    """Single questions go to local workers. Shards and provers' maps go to the executor."""

    def __init__(
        self, claim: Claim, arguments: dict[str, Any], options: Options, began: float
    ) -> None:
        super().__init__(claim, arguments)
        self.options = options
        self.exported: list[Path] = []
        self.has_question = True  # unless time ran out while it was being read
        self.seconds_compiling = 0.0  # in workers
        self._filed: dict[tuple[str, str], list[Entry]] = {}
        # What each chore has checked, by the entry's id. The entry is kept so that its id is too.
        self._checked: dict[tuple[str, int], tuple[Entry, Answer]] = {}
        self._exporter = Exporter(options.export or "")
        self._spool = Spool()
        self._began, self._preparing = began, ExitStack()
        self._deadline = inf if options.timeout is None else began + options.timeout
        self._turn_ends = inf  # for the chore that is being done
        self._in_workers = options.supervised or options.timeout is not None
        self._progress = Progress(options.supervised)
        self._pool = Pool(options.jobs, self._tick)
        self._executor: Executor = self._pool

    def evaluate(self) -> Self:
        """Until it first asks for something, a claim can be stopped anywhere at no loss."""
        try:
            with self._preparing:
                self.resume()
                super().evaluate()
        except OutOfTime:
            self.stopped = STOPS[OutOfTime]
        return self

    def resume(self) -> None:
        self._preparing.close()
        self._preparing.enter_context(alarm(self.options, self._began, self._cut_off))

    def _cut_off(self) -> None:
        """It is on record before OutOfTime is raised, which a user's claim might catch."""
        self.stopped, self.is_cut_off = STOPS[OutOfTime], True

    def close(self) -> None:
        self.evidence = self.entries()
        self._pool.close()
        self.seconds_compiling = self._pool.seconds_compiling
        self._progress.clear()
        self._checked.clear()
        del self._pool, self._executor, self._progress, self._spool  # the rest can be pickled

    def _tick(self) -> None:
        # A chore that is compiling goes on, or else it would have to compile again.
        is_turn_over = monotonic() > self._turn_ends and not self._pool.is_compiling
        if self.stopped or is_turn_over or monotonic() > self._deadline:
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

    def _left(self) -> float:
        return 0 if self.stopped else self._deadline - monotonic()

    def _within(self, seconds: float, work: Callable[[], bool]) -> bool | None:
        """What some work says, or None if it is cut off after so many seconds."""
        self._turn_ends = monotonic() + seconds
        said = work()
        self._turn_ends = inf
        if self.stopped == STOPS[OutOfTime] and monotonic() < self._deadline:
            self.stopped = None
            # Each new worker could spend the whole of a short turn on loading the compiler.
            if self._left() > _WORTH_PRELOADING and can_fork():
                with self._stoppable():
                    jit.preload()
            return None
        return said

    def spare(self, chore: Chore, seconds: float) -> None:
        if self.stopped or not seconds:
            self.was_shared = True
            return
        before = self._deadline, self._in_workers
        if self._in_workers or self.options.jobs != 1:  # only a worker can be cut off
            self._deadline = monotonic() + min(seconds, _SPARE_SHARE * self._left())
            self._in_workers = True
        super().spare(chore, seconds)
        self._deadline, self._in_workers = before
        if self.stopped == STOPS[OutOfTime] and monotonic() < self._deadline:
            self.stopped, self.was_shared = None, True

    def _share(self, chores: Sequence[Chore]) -> None:
        def finishes(at: int, seconds: float) -> bool:
            is_finished = self._within(seconds, partial(self._finishes, chores, at))
            self.was_shared |= is_finished is None
            return bool(is_finished)

        waiting = list(range(len(chores)))
        if self.options.timeout is not None:
            self._preparing.close()
            waiting = share_time([chore.kind for chore in chores], self._left, finishes)
        for at in waiting:  # with no time left, each still takes the bounds that cost nothing
            self._finishes(chores, at)

    def settle(self, questions: Mapping[str, Question], bounds: Bounds, hints: Hints) -> None:
        self._preparing.close()
        for key, question in questions.items():  # as the checker will, if it was asked before
            for entry in self._filed.get(self.place(question), []):
                known = self._checked.get((self.chore, id(entry)))
                bounds.learn(key, known[1] if known else question.check(entry.evidence))
        if self.options.method != "auto":  # the user wants that method, and no short cut
            questions = {key: one for key, one in questions.items() if key not in hints.aids}
        # A worker keeps the tasks from turn to turn, with all that provers derive from them.
        tasks = [getattr(question, "tasks", question) for question in questions.values()]
        attempt = Holding(partial(_attempt, questions), tasks)
        turn = partial(self._turn, attempt, questions, bounds, hints)

        def timed(key: str, round: int, seconds: float) -> bool | None:
            return self._within(seconds, partial(turn, key, round))

        if self.options.timeout is None or self.chore or self.stopped or len(questions) < 2:
            take_turns(questions, bounds, hints, turn)
        else:
            take_timed_turns(questions, bounds, hints, self._left, timed)

    def _turn(
        self,
        attempt: Holding,
        questions: Mapping[str, Question],
        bounds: Bounds,
        hints: Hints,
        key: str,
        round: int,
    ) -> bool:
        """Give a question's prover one round. Says whether it wants another."""
        question = questions[key]

        def receive(message: tuple[Any, ...]) -> Any:
            match message:
                case "file", name, content:
                    self.exported.append(self._exporter.write(*self.place(question), name, content))
                case "evidence", evidence, proved:
                    self._accept(key, question, bounds, evidence, proved)
                case _:
                    return broker(message)
            return None

        self._progress.step(self._doing(key, bounds))
        job = provers.Job(self.options.method, bounds[key], hints=hints, round=round)
        executor = self._for_provers()
        task = key, job, self.options.export is not None, executor is not None
        with self._stoppable(), Broker(executor or self._pool, self._progress) as broker:
            self._tick()
            if self._in_workers:
                return bool(self._pool.call(attempt, task, receive))
            return bool(attempt(task, Line(receive, receive)))
        return False

    def _for_provers(self) -> Executor | None:
        """Where the items of `job.map` go, if not to the prover's own process."""
        return None if self._executor is self._pool and self._pool.jobs == 1 else self._executor

    def _doing(self, key: str, bounds: Bounds) -> str:
        """A question's progress, in words."""
        subject = key.replace("-", " ").replace("_", " ")
        return f"{self.claim.id}, {subject}: {number(bounds[key].value)}"

    def _accept(
        self, key: str, question: Question, bounds: Bounds, evidence: Evidence, proved: Answer
    ) -> None:
        if not any(proved.improves(bounds[key])):  # a dead worker's successor repeats its work
            return
        if not self._in_workers and not (bounds[key] & proved).exact:
            # The prover runs on in this process, and may write over what has been checked.
            evidence, proved = pickle.loads(pickle.dumps((evidence, proved)))
        # The evidence comes first, so that Ctrl-C cannot leave a bound without it.
        self._file(entry := self.entry(question, proved, evidence))
        if self.chore and self.options.timeout is not None:
            self._checked[self.chore, id(entry)] = entry, proved
        bounds.learn(key, proved)
        self._progress.text = self._doing(key, bounds)

    def _file(self, entry: Entry) -> None:
        """Keep a new entry, and those of its question's earlier ones that it does not imply."""
        file = entry.question, entry.about
        kept = [old for old in self._filed.get(file, []) if not entry.proves.within(old.proves)]
        self._filed[file] = [*kept, entry]

    def _parts(
        self, name: str, work: Callable[[Shard], Part], shards: Sequence[Shard]
    ) -> Iterator[Part]:
        self._preparing.close()
        self._progress.step(self.claim.id, len(shards))
        with self._stoppable():
            self._tick()
            spread = self._executor.map if self._in_workers else self._executor.spread
            for part in spread(work, shards):
                self._progress.done += 1
                yield part

    def _cases(self, name: str, work: OnSpan[Part], whole: Span, cuts: Cuts) -> Spans[Part]:
        self._preparing.close()
        task = partial(_prove_span, self.working.claim, self.options, name, work)
        for span, (part, evidence, exported) in self._outcomes(name, task, whole, cuts):
            self.exported += map(Path, exported)
            kept = evidence and self._spool.keep(evidence)
            self.sweeps.setdefault(name, []).append({"stop": span.stop, "evidence": kept})
            yield span, part

    def _outcomes(self, name: str, task: Work, rest: Span, cuts: Cuts) -> Spans[Any]:
        """`task` on spans that make up the `rest` of a sweep. A run with a ledger steps in here."""
        if rest.start == rest.stop:
            return
        for spans in self._stages(rest, cuts):
            yield from zip(spans, self._parts(name, task, spans), strict=False)
            if self.stopped:
                return

    def _stages(self, rest: Span, cuts: Cuts) -> Iterable[Sequence[Span]]:
        if isinstance(cuts, Plan):
            return cuts.stages(rest, self._keeping)
        inner = [cut for cut in self.compute("planning", cuts) if rest.start < cut]
        return [[Span(*ends) for ends in pairwise([rest.start, *inner, rest.stop])]]

    def _keeping(self, name: str, work: Work, items: Sequence[Any]) -> Iterator[Any]:
        """The long work of a `Plan`. A run with a ledger steps in here."""
        return self.map("planning", work, items)


def _prove_span(
    claim: Claim, options: Options, name: str, work: OnSpan[Part], span: Span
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


def _attempt(
    questions: Mapping[str, Question], task: tuple[str, provers.Job, bool, bool], line: Line
) -> bool:
    """Prove and check side by side, and send on each piece that improves a bound.

    Says whether the prover wants another round.
    """
    key, job, exporting, spreading = task
    if exporting:
        job.export = partial(_export, line)
    if spreading:
        job.map = Relay(line).map
    for evidence, proved in improvements(questions[key], job):
        line.tell(("evidence", evidence, proved))
    return job.again


def _export(line: Line, name: str, content: bytes) -> None:
    line.tell(("file", name, content))


AnyRun = TypeVar("AnyRun", bound=Proving)


def prove(
    claim: Claim,
    arguments: dict[str, Any],
    options: Options,
    began: float | None = None,
    kind: Callable[[Claim, dict[str, Any], Options, float], AnyRun] = Proving,  # type: ignore[assignment]
) -> AnyRun:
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
