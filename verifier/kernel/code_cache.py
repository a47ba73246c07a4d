"""Machine code kept between runs, one file for each compiled loop.

A file is named by a hash of all that its code was made from, and starts with a hash of its name
and content. So code that is stale, damaged or under the wrong name is never loaded. A file that
cannot be read or written costs only the time to compile again.
"""

import os
import pickle
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from types import CodeType, FunctionType, ModuleType

MAX_BYTES = 1 << 27  # past this, the files that were used longest ago are deleted
_SUFFIX = ".loop"
_SEAL_BYTES = sha256().digest_size
_PACKAGE = __name__.partition(".")[0]
_versions: dict[FunctionType, set[str]] = {}  # the fingerprints with which each was compiled


def fingerprint(*ingredients: object) -> str:
    """A hash of some values, where a function counts with all that it calls and reads.

    It is taken from the functions in memory, since their files may have changed since the import.
    """
    return sha256(repr(list(_describe(ingredients, set()))).encode()).hexdigest()


def never_changed(loop: object) -> bool:
    """Call this before compiling: whether all that `loop` calls is as at every earlier call.

    numba compiles an inner function once in a process. If a constant of it has been changed since,
    as by a test, the new machine code is not what its fingerprint says and must not be kept.
    """
    reached: set[FunctionType] = set()
    list(_describe(loop, reached))
    for function in reached:
        _versions.setdefault(function, set()).add(fingerprint(function))
    return all(len(_versions[function]) == 1 for function in reached)


def _describe(value: object, seen: set[FunctionType]) -> Iterator[object]:
    if isinstance(value, tuple):
        yield type(value).__name__, len(value)
        for entry in value:
            yield from _describe(entry, seen)
    elif isinstance(value, CodeType):
        yield value.co_code, value.co_exceptiontable, value.co_flags, value.co_argcount
        yield value.co_names, value.co_varnames
        yield from _describe(value.co_consts, seen)
    elif isinstance(value, FunctionType):
        yield value.__module__, value.__qualname__
        if value not in seen:
            seen.add(value)
            cells = tuple(cell.cell_contents for cell in value.__closure__ or ())
            used = tuple(_look_up(_names(value.__code__), value.__globals__))
            yield from _describe((value.__code__, value.__defaults__, cells, used), seen)
    elif isinstance(value, ModuleType):
        yield value.__name__
    elif isinstance(value, type):  # the fields of a named tuple, the members of an enumeration
        yield value, getattr(value, "_fields", None), getattr(value, "__members__", None)
    else:
        yield pickle.dumps(value)


def _names(code: CodeType) -> list[str]:
    """The global names and attributes that some code mentions."""
    nested = [constant for constant in code.co_consts if isinstance(constant, CodeType)]
    return [*code.co_names, *(name for part in nested for name in _names(part))]


def _look_up(names: list[str], scope: dict[str, object]) -> Iterator[tuple[str, object]]:
    """What these names may stand for: in a scope, or in a module of ours that it leads to."""
    for name in names:
        if name in scope:
            value = scope[name]
            yield name, value
            if isinstance(value, ModuleType) and value.__name__.startswith(_PACKAGE):
                yield from _look_up([other for other in names if other != name], vars(value))


def load(folder: Path, key: str) -> bytes | None:
    """What was stored under `key`, if it is there and whole."""
    path = folder / (key + _SUFFIX)
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    seal, content = stored[:_SEAL_BYTES], stored[_SEAL_BYTES:]
    if seal != _seal(key, content):
        return None
    with suppress(OSError):
        os.utime(path)
    return content


def store(folder: Path, key: str, content: bytes) -> None:
    """Keep `content` if the folder allows. Other processes see all of it or none."""
    with suppress(OSError):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        _make_room(folder, len(content))
        handle, draft = tempfile.mkstemp(_SUFFIX, dir=folder)
        try:
            with open(handle, "wb") as file:
                file.write(_seal(key, content) + content)
            os.replace(draft, folder / (key + _SUFFIX))
        finally:
            Path(draft).unlink(missing_ok=True)


def _seal(key: str, content: bytes) -> bytes:
    return sha256(key.encode() + content).digest()


def _make_room(folder: Path, needed: int) -> None:
    files = [(path.stat(), path) for path in folder.glob("*" + _SUFFIX)]
    for status, path in sorted(files, key=lambda file: -file[0].st_mtime):
        needed += status.st_size
        if needed > MAX_BYTES:
            path.unlink(missing_ok=True)
