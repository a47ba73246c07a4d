"""The folder of a user's file of claims, and the data that its code reads.

The working folder belongs to the whole process. So the readers do not depend on it, and it is
changed only where no other thread of the caller's could notice.
"""

import os
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, chdir, contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any

from verifier.kernel.errors import BadInput
from verifier.readers import programs, text

Data = dict[str, str]  # the digest of each file or folder, by its path from the file's folder

_WATCHED = ContextVar[Data | None]("watched", default=None)
_READING = ("open", "os.listdir", "os.scandir")  # Python's audit events
_NO_DATA = (*programs.INSTALLED, "/dev/", "/proc/", "/sys/")
_UNSEEN = "(read by workers)"


@contextmanager
def at_home(path: str) -> Iterator[None]:
    """A file's paths start from its own folder. A worker of a cluster may not have that."""
    folder = os.path.dirname(path)
    with ExitStack() as stack:
        if os.path.isdir(folder):
            _listen()
            stack.callback(text.FOLDER.reset, text.FOLDER.set(folder))
            if _is_alone():
                stack.enter_context(chdir(folder))
        yield


def _is_alone() -> bool:
    """Whether this is the main thread, with none beside it but those that run in the background."""
    main = threading.main_thread()
    others = (thread for thread in threading.enumerate() if thread is not main)
    return threading.current_thread() is main and all(thread.daemon for thread in others)


@contextmanager
def watching(path: str) -> Iterator[Data]:
    """Collect what this file's code reads, and at the end the modules that it has imported."""
    data, folder = Data(), os.path.dirname(path)
    token = _WATCHED.set(data)
    try:
        yield data
    finally:
        _WATCHED.reset(token)
        for file, digest in programs.neighbours(folder).items():
            data[os.path.relpath(file, folder)] = digest


def lose_sight() -> None:
    """Say that the file's code will run in other processes, whose data is not seen here."""
    if (data := _WATCHED.get()) is not None:
        data[_UNSEEN] = _UNSEEN  # which no digest equals


def has_changed(path: str, data: Mapping[str, str]) -> bool:
    """Whether some of this file's data is no longer what was read."""
    folder = os.path.dirname(path)
    return any(programs.digest(os.path.join(folder, name)) != data[name] for name in data)


@cache  # a hook cannot be removed, so there is only one
def _listen() -> None:
    sys.addaudithook(_hear)


def _hear(event: str, arguments: tuple[Any, ...]) -> None:
    """Python calls this before it opens or lists anything, whichever library asks."""
    if event not in _READING or not (folder := text.FOLDER.get()):
        return
    mode = arguments[1] if event == "open" else "r"  # `os.open` has none
    is_import = sys._getframe(1).f_code.co_filename.startswith("<frozen importlib")
    if isinstance(arguments[0], int) or mode is None or is_import:
        return
    name = os.fsdecode(arguments[0] or ".")
    if not (os.path.isabs(name) or _is_alone() or os.path.samefile(".", folder)):
        raise BadInput(
            f"{name} would be looked for in the working folder, which other threads share: "
            f"write Path(__file__).parent / {name!r}"
        )
    data, file = _WATCHED.get(), os.path.abspath(name)
    if data is None or "r" not in mode or file.startswith(_NO_DATA):
        return
    if (key := os.path.relpath(file, folder)) not in data:
        data[key] = ""  # taking the digest opens the file too
        data[key] = programs.digest(file)
