"""Whatever runs pure work elsewhere: local workers, a cluster, or a worker's parent."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from time import monotonic
from typing import Any

Work = Callable[[Any], Any]
_WORTH_SPREADING = 0.25  # seconds of work in this process before the other cores join in


class Executor(ABC):
    """`submit` gives a ticket, which goes to `result` or to `cancel`."""

    @property
    @abstractmethod
    def ahead(self) -> int:
        """How many items of one map may be under way, or finished and held back."""

    @abstractmethod
    def submit(self, work: Any, item: Any) -> Any: ...

    @abstractmethod
    def result(self, ticket: Any) -> Any: ...

    @abstractmethod
    def cancel(self, ticket: Any) -> None: ...

    def map(self, work: Any, items: Iterable[Any]) -> Iterator[Any]:
        """`work` on each item, in order. Closing the iterator drops what is unfinished."""
        pending, window = iter(items), deque[Any]()
        try:
            while True:
                for item in islice(pending, max(0, self.ahead - len(window))):
                    window.append(self.submit(work, item))
                if not window:
                    return
                part = self.result(window[0])
                window.popleft()
                yield part
        finally:
            for ticket in window:
                self.cancel(ticket)

    def spread(self, work: Work, items: Sequence[Any]) -> Iterator[Any]:
        """Like `map`, but here at first, and elsewhere only once that has proved slow."""
        began = monotonic()
        for at, item in enumerate(items):
            if at + 1 < len(items) and monotonic() - began > _WORTH_SPREADING:
                yield from self.map(work, items[at:])
                return
            yield work(item)
