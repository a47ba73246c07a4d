"""A pool whose shards run on a Dask cluster. Single questions stay with local workers."""

import logging
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from itertools import islice
from typing import Any

from verifier.driver.pool import Pool, WorkerDied
from verifier.kernel.errors import BadInput

_PATIENCE = 10  # seconds for the scheduler to answer
_AHEAD = 8  # shards handed over for each thread of the cluster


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


class Cluster(Pool):
    def __init__(self, client: Any, jobs: int | None, tick: Callable[[], None]) -> None:
        super().__init__(jobs, tick)
        self._client = client

    def map(self, work: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
        """`work` on each item, in order. Dask hands a dead worker's shards to another."""
        from distributed import KilledWorker

        pending, running = iter(items), deque[Any]()
        delivered = threads = 0
        try:
            while True:
                if not delivered % 64 or not threads:  # workers come and go
                    threads = self._threads(warn=not delivered and not running)
                for item in islice(pending, max(0, _AHEAD * (threads or 1) - len(running))):
                    # In a closure, as Dask would look for keys and tasks inside the arguments.
                    running.append(self._client.submit(_bound(work, item), pure=False))
                if not running:
                    return
                self._tick()
                with suppress(TimeoutError):
                    part = running[0].result(timeout=None if running[0].done() else 0.2)
                    running.popleft().release()
                    delivered += 1
                    yield part
        except KilledWorker:
            raise WorkerDied("one shard has killed several workers of the cluster") from None
        except (CancelledError, OSError) as error:
            raise BadInput(f"the scheduler was lost: {error}") from None
        finally:
            for future in running:
                future.release()

    def _threads(self, warn: bool) -> int:
        if self._client.status != "running":
            raise OSError("it no longer answers")
        threads = int(sum(self._client.nthreads().values()))
        if warn and not threads:
            logging.getLogger("verifier").warning("verify: waiting for the cluster's first worker")
        return threads


def _bound(work: Callable[[Any], Any], item: Any) -> Callable[[], Any]:
    def shard() -> Any:
        return work(item)

    return shard
