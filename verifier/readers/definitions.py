"""Users' own quantities: the public functions of a Python file, or a dict of functions."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from typing import Any

from verifier.kernel.errors import BadInput
from verifier.quantities.defined import Definitions, Rows
from verifier.readers import programs, text


def read(source: Any, context: Mapping[str, Any]) -> Definitions:
    if isinstance(source, Definitions):
        return source
    if isinstance(source, Mapping):
        return _of_functions(source)
    if not text.is_path(source):
        raise BadInput("define takes a Python file, or a dict from names to functions")
    path = os.fspath(source)
    with text.at(path):
        code = text.read_bytes(path)
        names = tuple(_public(os.path.abspath(path), code))
        if not names:
            raise BadInput("the file defines no public function")
    functions = {name: _InFile(name, os.path.abspath(path), code) for name in names}
    return Definitions(names, sha256(code).hexdigest(), True, functions)


@cache
def _public(path: str, code: bytes) -> dict[str, Callable[[Rows], object]]:
    """The functions that the file itself defines, and whose names do not begin with _."""
    return {
        name: value
        for name, value in programs.run(path, code).items()
        if callable(value)
        and not isinstance(value, type)
        and not name.startswith("_")
        and getattr(value, "__module__", None) == programs.NAME
    }


@dataclass(frozen=True)
class _InFile:
    """A function that reaches a worker as the text of its file, which is run there once."""

    name: str
    path: str
    code: bytes

    def __call__(self, rows: Rows) -> object:
        return _call(self.name, _public(self.path, self.code)[self.name], rows, self.path)


def _of_functions(functions: Mapping[Any, Any]) -> Definitions:
    digest = sha256()
    for name, function in functions.items():
        if not (isinstance(name, str) and name.isidentifier() and callable(function)):
            raise BadInput(f"define maps names to functions, and {name!r:.40} is not such a pair")
        digest.update(name.encode() + programs.fingerprint(function))
    wrapped = {name: _InMemory(name, function) for name, function in functions.items()}
    return Definitions(tuple(functions), digest.hexdigest(), False, wrapped)


@dataclass(frozen=True)
class _InMemory:
    """A function that reaches a worker by value, so that it may be a lambda or a notebook's."""

    name: str
    function: Callable[[Rows], object]

    def __call__(self, rows: Rows) -> object:
        return _call(self.name, self.function, rows, "")

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (self.name, programs.pickled(self.function))


def _unpickled(name: str, pickled: bytes) -> _InMemory:
    import pickle

    return _InMemory(name, pickle.loads(pickled))


def _call(name: str, function: Callable[[Rows], object], rows: Rows, path: str) -> object:
    try:
        with programs.running(path):
            return function(rows)
    except BadInput as error:
        raise BadInput(f"{name}, on the class {rows!s:.200}: {error}") from error
