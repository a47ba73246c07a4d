"""Running users' own Python, so that its output and its errors are told from ours."""

import inspect
import os
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from types import ModuleType
from typing import Any

from verifier.kernel.errors import BadInput

NAME = "_users_file"  # of the module that a user's file is run as


@contextmanager
def running(path: str) -> Iterator[None]:
    """Whatever the code of this file raises becomes a message with its line."""
    try:
        with redirect_stdout(sys.stderr):  # standard output is for the result alone
            yield
    except (BadInput, MemoryError):
        raise
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == path]
        place = f"line {lines[-1]} raised" if lines else "it raised"
        raise BadInput(f"{place} {type(error).__name__}: {error}") from error


@contextmanager
def beside(path: str) -> Iterator[None]:
    """Let a file import its neighbours."""
    sys.path.insert(0, folder := os.path.dirname(os.path.abspath(path)))
    try:
        yield
    finally:
        sys.path.remove(folder)


def run(path: str, code: bytes) -> dict[str, Any]:
    """What a file with this content defines."""
    module = sys.modules[NAME] = ModuleType(NAME)  # where dataclasses look for it
    module.__file__ = path
    with beside(path), running(path):
        exec(compile(code, path, "exec"), vars(module))
    return vars(module)


def pickled(function: Callable[..., Any]) -> bytes:
    import cloudpickle

    try:
        return bytes(cloudpickle.dumps(function))
    except Exception as error:
        raise BadInput(f"a function cannot be sent to a worker ({error}): give a file") from None


def fingerprint(function: Callable[..., Any]) -> bytes:
    """Bytes that change with a function's source, and with the variables that it has captured."""
    source = ""
    with suppress(OSError, TypeError):  # one that was typed at a prompt has none
        source = inspect.getsource(function)
    return source.encode() + pickled(function)
