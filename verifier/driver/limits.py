"""What a run may use, and what stops it."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from verifier import files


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


STOPS = {OutOfTime: "time limit", KeyboardInterrupt: "interrupted", MemoryError: "out of memory"}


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
