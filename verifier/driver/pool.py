"""Local workers, started on demand. One that dies is replaced, and its work is done again."""

import os
import sys
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from time import monotonic
from typing import Any, Self

from verifier.driver import memory
from verifier.driver.executor import Executor, Work
from verifier.driver.worker import Line, Order, Worker, attempt, opened
from verifier.kernel.errors import Fault

Receive = Callable[[Any], Any]
_POLL = 0.05  # seconds between two ticks
_AHEAD = 16  # items for each worker
_DEATHS = 3  # of workers on one item


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


class WorkerDied(Fault):
    """Workers ended without a word."""


class WorkerKilled(WorkerDied):
    """They ended as they do when memory runs out, which is no fault of the product."""


@dataclass(eq=False)
class _Task:
    order: Order
    receive: Receive = lambda _: None
    deaths: int = 0
    asking: bool = False  # its worker waits for our reply
    outcome: tuple[str, Any] | None = None


class Pool(Executor):
    """Up to `jobs` workers for items, and one more for a call, which may wait for those items.

    `tick` is called while waiting, and may raise.
    """

    def __init__(self, jobs: int | None = None, tick: Callable[[], None] = lambda: None) -> None:
        self.jobs, self._tick = jobs or cores(), tick
        self._workers: dict[Worker, _Task | None] = {}
        self._waiting = deque[_Task]()
        self._compiling: dict[Worker, float] = {}  # since when
        self._compiled = Counter[Worker]()  # in milliseconds

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._waiting.clear()
        for worker in list(self._workers):
            self._kill(worker)

    @property
    def seconds_compiling(self) -> float:
        """The most that any one worker has spent compiling."""
        return max(self._compiled.values(), default=0) / 1000

    @property
    def is_compiling(self) -> bool:
        return bool(self._compiling)

    @property
    def ahead(self) -> int:
        return _AHEAD * self.jobs

    def spread(self, work: Work, items: Sequence[Any]) -> Iterator[Any]:
        return super().spread(work, items) if self.jobs > 1 else map(work, items)

    def call(self, work: Callable[[Any, Line], Any], item: Any, receive: Receive) -> Any:
        """`work(item, line)` in a worker. `receive` gets all that it tells or asks."""
        task = _Task(Order(work, item, talks=True), receive)
        self._waiting.append(task)
        try:
            return self.result(task)
        finally:
            self.cancel(task)

    def submit(self, work: Work, item: Any) -> _Task:
        task = _Task(Order(work, item, talks=False))
        self._waiting.append(task)
        self._hand_out()
        return task

    def result(self, ticket: _Task) -> Any:
        if ticket in self._waiting:  # it goes before those that nobody waits for yet
            self._waiting.remove(ticket)
            self._waiting.appendleft(ticket)
        self._hand_out()
        while ticket.outcome is None:
            self._tick()
            self._listen()
            self._hand_out()
        return opened(ticket.outcome)

    def cancel(self, ticket: _Task) -> None:
        if ticket in self._waiting:
            self._waiting.remove(ticket)
        for worker in [worker for worker, task in self._workers.items() if task is ticket]:
            self._kill(worker)

    def _hand_out(self) -> None:
        while self._waiting:
            at_items = sum(not task.order.talks for task in self._workers.values() if task)
            if at_items >= self.jobs and not self._waiting[0].order.talks:
                return
            task = self._waiting.popleft()
            idle = next((worker for worker, busy in self._workers.items() if not busy), None)
            self._workers[idle or Worker(task.order)] = task
            if idle:
                idle.start(task.order)

    def _listen(self) -> None:
        """Handle at most one message, since handling it may come back here for others."""
        from multiprocessing.connection import wait

        busy = {w.pipe: (w, task) for w, task in self._workers.items() if task and not task.asking}
        ready: list[Any] = wait(list(busy), _POLL)
        if not ready:
            return
        worker, task = busy[ready[-1]]
        match worker.receive():
            case "tell", message:
                task.receive(message)
            case "ask", message:
                task.asking = True
                worker.send(attempt(lambda: task.receive(message)))
                task.asking = False
            case "compiling", True:
                self._compiling[worker] = monotonic()
            case "compiling", False:
                self._stop_clock(worker)
            case "died", _:
                self._replace(worker, task)
            case outcome:
                task.outcome, self._workers[worker] = outcome, None

    def _replace(self, worker: Worker, task: _Task) -> None:
        status = self._kill(worker)
        task.deaths += 1
        if task.deaths < _DEATHS:
            self._waiting.appendleft(task)
        else:
            kind = WorkerKilled if memory.explains_death(status) else WorkerDied
            error = kind(f"{_DEATHS} workers died on the same work (status {status})")
            task.outcome = "error", (error, "")

    def _kill(self, worker: Worker) -> int | None:
        del self._workers[worker]
        self._stop_clock(worker)
        return worker.kill()

    def _stop_clock(self, worker: Worker) -> None:
        if since := self._compiling.pop(worker, None):
            self._compiled[worker] += round(1000 * (monotonic() - since))
