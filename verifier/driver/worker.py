"""One worker process, which can be killed at any moment and never outlives its parent.

`multiprocessing.Process` would not do. It refuses to start inside a worker of another pool, and
where it does not fork it runs the user's script again.
"""

import io
import os
import pickle
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn

import numpy as np

from verifier.driver import memory
from verifier.kernel import jit

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

_PARENT_POLL = 0.1  # seconds
_LARGE = 1 << 20  # bytes of an array that crosses a pipe as it is, with no copy in a pickle
_FRESH = (
    "import sys; pipe, parent, *sys.path[:] = sys.argv[1:]; "
    "from multiprocessing.connection import Connection; "
    "from verifier.driver.worker import serve; "
    "serve(Connection(int(pipe)), int(parent))"
)


Parts = tuple[bytes, list[memoryview]]  # a pickle, and its large arrays


class Line(NamedTuple):
    """How work speaks to the process that ordered it. Only `ask` waits for a reply."""

    tell: Callable[[Any], object]
    ask: Callable[[Any], Any]


class Order(NamedTuple):
    """Run `work(item)` or, if it `talks`, `work(item, line)`. No work means the last one again."""

    work: Any
    item: Any
    talks: bool


@dataclass(frozen=True, eq=False)
class Holding:
    """Work with some large objects. Once a worker has it, later messages only refer to those."""

    work: Callable[..., Any]
    held: Sequence[object]

    def __call__(self, *arguments: Any) -> Any:
        return self.work(*arguments)


class Elsewhere(Exception):
    """The traceback of an error in another process."""


def attempt(work: Callable[[], Any]) -> tuple[str, Any]:
    """The outcome of some work, in a form that `opened` reads in another process."""
    try:
        return "result", work()
    except Exception as error:
        cause = MemoryError(str(error)) if memory.explains_error(error) else error
        return "error", (cause, traceback.format_exc())


def opened(outcome: tuple[str, Any]) -> Any:
    kind, content = outcome
    if kind == "error":
        raise content[0] from Elsewhere(content[1])
    return content


def _held(work: Any) -> Sequence[object]:
    return work.held if isinstance(work, Holding) else ()


def _reference(place: int) -> NoReturn:
    """Stands in a pickle for a held object. `_Unpickler` puts that in its place."""
    raise NotImplementedError


class _Pickler(pickle.Pickler):
    places: dict[int, int]  # of the held objects, by their ids

    def reducer_override(self, one: Any) -> Any:
        place = self.places.get(id(one))
        return NotImplemented if place is None else (_reference, (place,))


class _Unpickler(pickle.Unpickler):
    held: Sequence[object]

    def find_class(self, module: str, name: str) -> Any:
        found = super().find_class(module, name)
        return self.held.__getitem__ if found is _reference else found


def _packed(message: Any, work: Any) -> Parts:
    """`work` is that which the other end has already."""
    arrays, head = [], io.BytesIO()

    def is_small(buffer: pickle.PickleBuffer) -> bool:
        if buffer.raw().nbytes < _LARGE:
            return True
        arrays.append(buffer.raw())
        return False

    pickler = _Pickler(head, 5, buffer_callback=is_small)
    pickler.places = {id(one): place for place, one in enumerate(_held(work))}
    pickler.dump(message)
    return head.getvalue(), arrays


def _unpacked(parts: Parts, work: Any) -> Any:
    unpickler = _Unpickler(io.BytesIO(parts[0]), buffers=parts[1])
    unpickler.held = _held(work)
    return unpickler.load()


def _send(pipe: "Connection", parts: Parts) -> None:
    head, arrays = parts
    pipe.send((head, list(map(len, arrays))))
    for rest in arrays:
        while rest:
            rest = rest[os.write(pipe.fileno(), rest) :]


def _received(pipe: "Connection") -> Parts:
    head, sizes = pipe.recv()
    arrays = [np.empty(size, dtype=np.uint8).data for size in sizes]
    for rest in arrays:
        while rest:
            if not (count := os.readv(pipe.fileno(), [rest])):
                raise EOFError
            rest = rest[count:]
    return head, arrays


def can_fork() -> bool:
    """A fork copies the locks that other threads hold, and macOS's libraries do not survive it."""
    return sys.platform == "linux" and threading.active_count() == 1


class Worker:
    """The parent's end of a worker, which begins with the `first` order."""

    def __init__(self, first: Order) -> None:
        from multiprocessing.connection import Pipe

        self.pipe, far = Pipe()
        self._work: Any = None  # kept there, so that its data crosses the pipe once
        self._fresh, parent = None, os.getpid()
        with far:
            if can_fork():  # it takes milliseconds, with every import and the order in place
                _flush()
                self._pid = os.fork()
                if not self._pid:
                    serve(far, parent, first)
                self._work = first.work
                return
            import subprocess

            words = [sys.executable, "-P", "-c", _FRESH, far.fileno(), parent, *sys.path]
            self._fresh = subprocess.Popen(
                [*map(str, words)], pass_fds=[far.fileno()], process_group=0
            )
        self.start(first)

    def start(self, order: Order) -> None:
        self.send(order._replace(work=None) if order.work is self._work else order)
        self._work = order.work

    def send(self, message: Any) -> None:
        with suppress(ConnectionError):  # `receive` will tell of its death
            _send(self.pipe, _packed(message, self._work))

    def receive(self) -> tuple[str, Any]:
        try:
            parts = _received(self.pipe)
        except (EOFError, OSError):
            return "died", None
        kind, content = _unpacked(parts, self._work)
        return kind, content

    def kill(self) -> int | None:
        """End it, and give its exit status if that is known."""
        self.pipe.close()
        if self._fresh:
            self._fresh.kill()
            return self._fresh.wait()
        with suppress(ProcessLookupError, ChildProcessError):  # the program may reap its children
            os.kill(self._pid, signal.SIGKILL)
            return os.waitstatus_to_exitcode(os.waitpid(self._pid, 0)[1])
        return None


def serve(pipe: "Connection", parent: int, first: Order | None = None) -> NoReturn:
    """The life of a worker. It runs none of its parent's handlers at exit."""
    try:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C means
        threading.Thread(target=_follow, args=[parent], daemon=True).start()
        # Once glibc has freed a large block, it stops giving numpy's temporaries back to the
        # system, which would otherwise take a third of a census's time in page faults.
        bytes(1 << 24)
        _obey(pipe, first)
    except MemoryError:  # there is not even enough to say so
        signal.raise_signal(signal.SIGKILL)
    finally:
        os._exit(1)


def _obey(pipe: "Connection", first: Order | None) -> NoReturn:
    work: Any = None

    def send(message: Any) -> None:
        _send(pipe, _packed(message, work))

    def ask(message: Any) -> Any:
        send(("ask", message))
        return opened(_unpacked(_received(pipe), work))

    def next_result() -> Parts:
        nonlocal work
        order = first or _unpacked(_received(pipe), work)
        work = order.work or work
        result = work(order.item, line) if order.talks else work(order.item)
        return _packed(("result", result), work)

    line = Line(lambda message: send(("tell", message)), ask)
    jit.watchers[:] = [lambda compiling: send(("compiling", compiling))]
    while True:
        kind, content = attempt(next_result)
        _flush()
        _send(pipe, content if kind == "result" else _packed((kind, content), None))
        first = None


def _follow(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(_PARENT_POLL)
    os._exit(1)


def _flush() -> None:
    """Write what has been printed, which a fork would repeat and a kill would lose."""
    for stream in (sys.stdout, sys.stderr):
        with suppress(AttributeError, ValueError, OSError):
            stream.flush()
