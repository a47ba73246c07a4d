"""Maps that begin in a worker. Its parent runs them, as it has the pool, cluster and ledger.

Work, items and results pass through the parent as pickles, so it need not load a solver.
"""

import pickle
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from itertools import count
from operator import length_hint
from typing import Any, Self

from verifier.driver.executor import Executor, Work
from verifier.driver.progress import Progress
from verifier.driver.worker import Line

_numbers = count()  # never used twice, so that a late message cannot cancel another's work


@dataclass(eq=False)
class Sealed:
    """Pickled work, from a pickled item to a pickled result."""

    pickled: bytes

    @cached_property
    def digest(self) -> bytes:
        return sha256(self.pickled).digest()

    @cached_property
    def _work(self) -> Any:
        return pickle.loads(self.pickled)

    def __call__(self, item: bytes) -> bytes:
        return pickle.dumps(self._work(pickle.loads(item)))


class Relay(Executor):
    """The worker's end. Each message names a method of the parent's `Broker`."""

    def __init__(self, line: Line) -> None:
        self._line = line

    def map(self, work: Work, items: Iterable[Any]) -> Iterator[Any]:
        number = self._line.ask(("open", pickle.dumps(work), length_hint(items)))
        try:
            yield from super().map(number, items)
        finally:
            self._line.tell(("close", number))

    @property
    def ahead(self) -> int:
        return int(self._line.ask(("ahead",)))

    def submit(self, work: int, item: Any) -> Any:
        return self._line.ask(("submit", work, pickle.dumps(item)))

    def result(self, ticket: int) -> Any:
        return pickle.loads(self._line.ask(("result", ticket)))

    def cancel(self, ticket: int) -> None:
        """Closing the map cancels all its items at once."""


class Broker:
    """The parent's end. Leaving it cancels whatever is unfinished."""

    def __init__(self, executor: Executor, progress: Progress) -> None:
        self._executor, self._progress = executor, progress
        self._works: dict[int, Sealed] = {}
        self._tickets: dict[int, tuple[int, Any]] = {}  # its map, and the executor's own ticket

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for work in list(self._works):
            self.close(work)

    def __call__(self, message: tuple[Any, ...]) -> Any:
        method, *arguments = message
        return getattr(self, method)(*arguments)

    def open(self, work: bytes, items: int) -> int:
        self._progress.count(items)
        self._works[number := next(_numbers)] = Sealed(work)
        return number

    def ahead(self) -> int:
        return self._executor.ahead

    def submit(self, work: int, item: bytes) -> int:
        ticket = self._executor.submit(self._works[work], item)
        self._tickets[number := next(_numbers)] = work, ticket
        return number

    def result(self, number: int) -> Any:
        result = self._executor.result(self._tickets[number][1])
        del self._tickets[number]
        self._progress.done += 1
        return result

    def close(self, work: int) -> None:
        self._works.pop(work, None)
        for number in [number for number, (of, _) in self._tickets.items() if of == work]:
            self._executor.cancel(self._tickets.pop(number)[1])
