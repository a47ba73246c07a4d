"""What the command says, and its exit code, when it ends without a result."""

import errno
import os
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, TextIO

from verifier.kernel.errors import BadInput

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class Output:
    """Standard output, whose failures are told from those of other files."""

    def __init__(self, stream: TextIO | None) -> None:
        if stream is None:
            raise BadInput("standard output is closed. To ignore it, send it to /dev/null")
        self._stream = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        with self._explained():
            return self._stream.write(text)

    def flush(self) -> None:
        with self._explained():
            self._stream.flush()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            # Python would try the rest of the buffer again as it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())
            if isinstance(error, BrokenPipeError):
                raise
            raise BadInput(f"standard output cannot be written: {error.strerror}") from None


def reported(error: BaseException) -> int:
    """Say on standard error what went wrong, and give the exit code."""
    from verifier.render.terminal import plain

    if isinstance(error, BrokenPipeError):  # the reader has seen enough, as `head` does
        return 141
    status, lines = _diagnosis(error)
    with suppress(OSError):
        if status == 70 and os.environ.get("VERIFY_DEBUG"):
            traceback.print_exception(error)
        text = "\n".join(map(plain, [*lines, *getattr(error, "__notes__", [])]))
        print(f"verify: {text}", file=sys.stderr)
    return status


def _diagnosis(error: BaseException) -> tuple[int, list[str]]:
    if isinstance(error, BadInput):
        return 2, [str(error)]
    if isinstance(error, KeyboardInterrupt):
        return 130, ["interrupted"]
    if isinstance(error, MemoryError):
        return 3, ["out of memory, so there is no verdict"]
    # Every other file is written by code that names it in a BadInput.
    if isinstance(error, OSError) and (error.errno in _NO_ROOM or "temporary dir" in str(error)):
        folder = error.filename or os.environ.get("TMPDIR", "/tmp")
        problem = f"the temporary folder {folder} takes no more: {error.strerror}"
        return 2, [problem, "Make room there, or set TMPDIR to another folder."]
    fault = f"a fault of the product, and no verdict: {type(error).__name__}: {error}"
    return 70, [fault, "Set VERIFY_DEBUG=1 to see where."]
