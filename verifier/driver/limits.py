"""What a run may use, and what stops it."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from time import monotonic, process_time

from verifier import files
from verifier.driver.pool import WorkerKilled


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


STOPS = {
    OutOfTime: "time limit",
    KeyboardInterrupt: "interrupted",
    MemoryError: "out of memory",
    WorkerKilled: "workers were killed or aborted, as when memory runs out",
}


# Even past the limit, a small input is read, so that its run has a certificate. The grace ends
# with the first of these, in seconds.
_GRACE_OF_WORK, _GRACE_OF_WAITING = 0.2, 1
_RING_EVERY = 0.02


@contextmanager
def alarm(
    options: Options, began: float, rung: Callable[[], None] = lambda: None
) -> Iterator[None]:
    """Hold what the command does in its own process to the time limit, by raising OutOfTime."""
    is_main = threading.current_thread() is threading.main_thread()
    if options.timeout is None or not (options.supervised and is_main):
        yield
        return
    left = min(max(began + options.timeout - monotonic(), _RING_EVERY), 10**8)
    last_work = process_time() + _GRACE_OF_WORK
    last_moment = monotonic() + left + _GRACE_OF_WAITING

    def disarm() -> None:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)

    def ring(*_: object) -> None:
        if process_time() > last_work or monotonic() > last_moment:
            disarm()
            rung()
            raise OutOfTime

    previous = signal.signal(signal.SIGALRM, ring)
    signal.setitimer(signal.ITIMER_REAL, left, _RING_EVERY)
    try:
        yield
    finally:
        disarm()
