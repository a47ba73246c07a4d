"""A user's function as bytes, for a worker that has the same libraries but not the user's files."""

import inspect
import io
import os
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import _lru_cache_wrapper, lru_cache
from typing import Any

import cloudpickle

from verifier.kernel.errors import BadInput
from verifier.readers.programs import own_modules

_REGISTERING = threading.Lock()  # cloudpickle has one list of the modules that it sends whole


def has_neighbours(path: str) -> bool:
    """Whether another module of the user's own has been imported from this file's folder."""
    folder = os.path.join(os.path.dirname(path), "")
    files = {str(module.__file__) for module in own_modules()} - {path}
    return any(file.startswith(folder) for file in files)


def _cached(function: Callable[..., Any], settings: dict[str, Any]) -> Any:
    return lru_cache(**settings)(function)


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: Any) -> Any:
        """cloudpickle would send a function under `@cache` by its name alone."""
        own = cloudpickle.list_registry_pickle_by_value() if callable(value) else ()
        if isinstance(value, _lru_cache_wrapper) and value.__module__ in own:
            return _cached, (value.__wrapped__, value.cache_parameters())
        return super().reducer_override(value)


def with_modules(function: Callable[..., Any]) -> bytes | None:
    """A function with all that it uses of the user's own modules, if that can be pickled."""
    with _REGISTERING, ExitStack() as stack, io.BytesIO() as packed:
        registered = cloudpickle.list_registry_pickle_by_value()
        for module in own_modules():
            if module.__name__ not in registered:
                cloudpickle.register_pickle_by_value(module)
                stack.callback(cloudpickle.unregister_pickle_by_value, module)
        try:
            _Pickler(packed).dump(function)
        except Exception:  # such as a module that holds a lock, or an open file
            return None
        return packed.getvalue()


def alone(function: Callable[..., Any]) -> bytes:
    """A function that names the modules which it uses, for the worker to import."""
    try:
        with _REGISTERING:
            return bytes(cloudpickle.dumps(function))
    except Exception as error:
        raise BadInput(f"a function cannot be sent to a worker ({error}): give a file") from None


def fingerprint(function: Callable[..., Any]) -> bytes:
    """Bytes that change with a function's source, and with the variables that it has captured."""
    source = ""
    with suppress(OSError, TypeError):  # one that was typed at a prompt has none
        source = inspect.getsource(function)
    return source.encode() + alone(function)
