"""Users' own quantities: the public functions of a Python file, or a dict of functions."""

import os
from collections.abc import Mapping, Sequence
from hashlib import sha256
from typing import Any

from verifier.kernel.errors import BadInput
from verifier.quantities.defined import Definitions, is_invariant
from verifier.readers import programs, text
from verifier.readers.programs import Function


def read(source: Any, context: Mapping[str, Any]) -> Definitions:
    if isinstance(source, Definitions):
        return source
    if isinstance(source, Mapping):
        return _of_functions(source)
    if not text.is_path(source):
        raise BadInput("define takes a Python file, or a dict from names to functions")
    with text.at(os.fspath(source)):
        code, path = text.read_bytes(os.fspath(source)), os.path.abspath(text.located(source))
        functions = [
            Function(name, value, path, code)
            for name, value in programs.run_afresh(path, code).items()
            if _is_public(name, value)
        ]
        if not functions:
            raise BadInput("the file defines no public function")
    return _definitions(functions, sha256(code).hexdigest(), from_file=True)


def _is_public(name: str, value: Any) -> bool:
    """Whether it is a function that the file itself defines, under a name with no leading _."""
    is_function = callable(value) and not isinstance(value, type)
    is_its_own = getattr(value, "__module__", None) == programs.NAME
    return is_function and is_its_own and not name.startswith("_")


def _of_functions(given: Mapping[Any, Any]) -> Definitions:
    from verifier.readers.packing import fingerprint

    digest = sha256()
    for name, function in given.items():
        if not (isinstance(name, str) and name.isidentifier() and callable(function)):
            raise BadInput(f"define maps names to functions, and {name!r:.40} is not such a pair")
        digest.update(name.encode() + fingerprint(function))
    functions = [Function(name, function) for name, function in given.items()]
    return _definitions(functions, digest.hexdigest(), from_file=False)


def _definitions(functions: Sequence[Function], digest: str, from_file: bool) -> Definitions:
    by_name = {one.name: one for one in functions}
    promised = frozenset(one.name for one in functions if is_invariant(one.function))
    return Definitions(tuple(by_name), digest, from_file, by_name, promised)
