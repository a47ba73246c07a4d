"""Worker processes that can be killed at any moment, and that never outlive their parent."""

import multiprocessing
import os
import signal
import sys
import threading
import traceback
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from multiprocessing.connection import Connection, wait
from typing import Any, Self

from verifier.kernel.errors import Fault

Send = Callable[[Any], None]
_POLL = 0.1


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


class WorkerDied(Fault):
    """A worker ended without a word, as when the system runs out of memory."""


class _Worker:
    def __init__(self) -> None:
        # A fork starts in milliseconds with every import in place, and needs no main guard.
        context: Any = multiprocessing.get_context("spawn" if sys.platform == "win32" else "fork")
        self.pipe, far = context.Pipe()
        self.process = context.Process(target=_serve, args=(far,), daemon=True)
        self.process.start()
        far.close()
        self.task: Any = None  # kept there, so that its data crosses the pipe once
        self.ticket: object = None  # what it is working on

    def start(self, ticket: object, task: Callable[[Any, Send], Any], item: Any) -> None:
        self.ticket = ticket
        try:
            self.pipe.send((None if task is self.task else task, item))
        except OSError:
            raise self._died() from None
        self.task = task

    def receive(self) -> tuple[str, Any]:
        try:
            kind, content = self.pipe.recv()
        except (EOFError, OSError):
            raise self._died() from None
        if kind != "message":
            self.ticket = None
        return kind, content

    def _died(self) -> WorkerDied:
        self.kill()
        return WorkerDied(f"a worker process died (status {self.process.exitcode})")

    def kill(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C means
    threading.Thread(target=_follow_parent, daemon=True).start()
    # Once glibc has freed a large block, it stops giving numpy's temporaries back to the system,
    # which would otherwise take a third of a census's time in page faults.
    bytes(1 << 24)
    task: Any = None
    while True:
        try:
            new, item = pipe.recv()
        except EOFError:
            return
        task = new or task
        try:
            pipe.send(("result", task(item, lambda message: pipe.send(("message", message)))))
        except Exception as error:
            error.add_note(traceback.format_exc())
            pipe.send(("error", error))


def _follow_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _silent(work: Callable[[Any], Any], item: Any, _: Send) -> Any:
    return work(item)


class Pool:
    """Up to `jobs` workers, started on demand. `tick` is called while waiting, and may raise."""

    def __init__(self, jobs: int | None = None, tick: Callable[[], None] = lambda: None) -> None:
        self.jobs, self._tick = jobs or cores(), tick
        self._workers: list[_Worker] = []
        self._caller: object = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        while self._workers:
            self._workers.pop().kill()

    def call(self, task: Callable[[Any, Send], Any], item: Any, receive: Send) -> None:
        """Run `task(item, send)` in a worker, and hand what it sends to `receive`."""
        list(self._run(task, [item], receive))

    def map(self, work: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
        """`work` on each item, in order, with a bounded number of results held back."""
        return self._run(partial(_silent, work), items, lambda _: None)

    def _run(
        self, task: Callable[[Any, Send], Any], items: Iterable[Any], receive: Send
    ) -> Iterator[Any]:
        pending, me = enumerate(items), object()
        window, unsent = deque[tuple[int, Any]](), deque[tuple[int, Any]]()
        finished: dict[object, tuple[str, Any]] = {}
        while True:
            if self._caller is not me:  # at the start, or another call came between two results
                self._take_over(me)
                unsent = deque(entry for entry in window if entry[0] not in finished)
            for entry in islice(pending, 16 * self.jobs - len(window)):
                window.append(entry)
                unsent.append(entry)
            if not window:
                return
            while unsent and (idle := self._idle()):
                ticket, item = unsent.popleft()
                idle.start(ticket, task, item)
            if window[0][0] in finished:
                kind, content = finished.pop(window.popleft()[0])
                if kind == "error":
                    raise content
                yield content
                continue
            self._tick()
            busy = {w.pipe: w for w in self._workers if w.ticket is not None}
            for pipe in wait(list(busy), _POLL):
                done = busy[pipe].ticket
                kind, content = busy[pipe].receive()
                if kind == "message":
                    receive(content)
                else:
                    finished[done] = kind, content

    def _take_over(self, caller: object) -> None:
        """Drop the work of an earlier caller, whose results must not pass for this one's."""
        self._caller = caller
        for worker in [w for w in self._workers if w.ticket is not None]:
            worker.kill()
            self._workers.remove(worker)

    def _idle(self) -> _Worker | None:
        idle = next((w for w in self._workers if w.ticket is None), None)
        if idle is None and len(self._workers) < self.jobs:
            self._workers.append(idle := _Worker())
        return idle
