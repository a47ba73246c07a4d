"""Work on a Dask cluster, which hands a dead worker's items to another."""

import logging
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from time import monotonic
from typing import Any

from verifier.driver.executor import Executor, Work
from verifier.driver.pool import WorkerKilled
from verifier.driver.worker import attempt, opened
from verifier.kernel.errors import BadInput

_PATIENCE = 10  # seconds for the scheduler to answer
_AHEAD = 8  # items handed over for each thread of the cluster
_RECOUNT = 1  # seconds between two counts of the threads, as workers come and go


@contextmanager
def connected(address: str) -> Iterator[Any]:
    """A client of the scheduler at `address`. It opens no port of its own."""
    try:
        import distributed
    except ImportError:
        raise BadInput(
            "a scheduler needs Dask: pip install 'multiclass-verifier[cluster]'"
        ) from None
    if not address.strip():  # Dask would start a cluster of its own
        raise BadInput("the scheduler's address is empty")
    try:
        client = distributed.Client(address, timeout=_PATIENCE, set_as_default=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise BadInput(f"the scheduler {address} cannot be reached: {error}") from None
    log = logging.getLogger("distributed.client")  # its tracebacks say what our message does
    was, log.disabled = log.disabled, True
    try:
        with client:
            yield client
    finally:
        log.disabled = was


@contextmanager
def _explained() -> Iterator[None]:
    from distributed import KilledWorker

    try:
        yield
    except KilledWorker:
        raise WorkerKilled("one shard has killed several workers of the cluster") from None
    except (CancelledError, OSError) as error:
        raise BadInput(f"the scheduler was lost: {error}") from None


class Cluster(Executor):
    """An item that has begun cannot be stopped there, and is left to finish."""

    def __init__(self, client: Any, tick: Callable[[], None]) -> None:
        self._client, self._tick = client, tick
        self._threads, self._counted = 0, 0.0

    @property
    def ahead(self) -> int:
        if monotonic() > self._counted + _RECOUNT:
            with _explained():
                self._require_scheduler()
                self._threads = int(sum(self._client.nthreads().values()))
            if not self._threads and not self._counted:
                log = logging.getLogger("verifier")
                log.warning("verify: waiting for the cluster's first worker")
            self._counted = monotonic()
        return _AHEAD * (self._threads or 1)

    def submit(self, work: Work, item: Any) -> Any:
        def shard() -> Any:  # a closure, as Dask would look for keys and tasks in arguments
            return attempt(lambda: work(item))

        with _explained():
            self._require_scheduler()
            return self._client.submit(shard, pure=False)

    def result(self, ticket: Any) -> Any:
        while True:
            self._tick()
            with _explained(), suppress(TimeoutError):
                self._require_scheduler()
                outcome = ticket.result(timeout=None if ticket.done() else 0.2)
                break
        ticket.release()
        return opened(outcome)

    def cancel(self, ticket: Any) -> None:
        ticket.release()

    def _require_scheduler(self) -> None:
        if self._client.status != "running":
            raise OSError("it no longer answers")
