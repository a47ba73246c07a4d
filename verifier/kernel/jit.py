"""Hot loops: written once in Python, and compiled by numba when the work pays for its import.

This is the only trusted module that imports numba. numba checks neither overflow nor indices, so
a loop must bound its own integers, and any index that comes from evidence. A loop may call the
`inner` functions, and read the constants, of any module.
"""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

Loop = TypeVar("Loop", bound=Callable[..., Any])

WORTH_COMPILING = 1_000_000  # interpreted steps that take about as long as loading numba
_FIRST_SLICE = 20_000
_LONGEST_SLICE = 200_000_000  # compiled steps between two chances for Ctrl-C
_unregistered: list[Callable[..., Any]] = []
_loaded: set[Callable[..., Any]] = set()
_inlined: set[Callable[..., Any]] = set()
_lean: set[Callable[..., Any]] = set()

# Each is called with True when this process starts to compile a loop, and with False when it is
# done. That lets a worker that may be killed meanwhile tell its parent.
watchers: list[Callable[[bool], None]] = []


def inner(loop: Loop) -> Loop:
    """Mark a function that compiled loops call."""
    _unregistered.append(loop)
    return loop


def inlined(loop: Loop) -> Loop:
    """Mark an `inner` function that is copied into its callers, since it takes many arrays."""
    _inlined.add(loop)
    return inner(loop)


def lean(loop: Loop) -> Loop:
    """Mark a loop that makes no array, nor do those it calls, so that it counts no references."""
    _lean.add(loop)
    return loop


def address(cells: Any) -> Any:
    """A flat array or memoryview that the loop's caller keeps alive, for indices from 0 up only.

    Compiled, it is a bare pointer. That saves the test for a negative index at every access.
    """
    return cells


def _address(typing: Any, cells: Any) -> Any:
    """How numba compiles `address`."""
    from numba.types import CPointer

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return context.make_array(cells)(context, builder, arguments[0]).data

    return (CPointer(cells.dtype)(cells), generate) if cells.layout == "C" else None


def ones(word: int) -> int:
    """The bits that are set in a word which is not negative."""
    return int(word).bit_count()


def _ones(word: int) -> int:
    """How numba compiles `ones`. The loop becomes one instruction."""
    count = 0
    while word:
        word &= word - 1
        count += 1
    return count


def fastest(loop: Loop, steps: int) -> Loop:
    """`loop` itself or its compiled form, for a job of about so many interpreted steps.

    The variable VERIFY_COMPILE (`always` or `never`) overrides the choice.
    """
    setting = os.environ.get("VERIFY_COMPILE")
    worthwhile = steps >= WORTH_COMPILING or loop in _loaded
    if setting == "always" or (worthwhile and setting != "never"):
        return cast(Loop, _compile(loop))
    return loop


class Meter:
    """The steps that this process has given to some loops: many small jobs also pay for compiling.

    A module keeps one for the loops that it runs together.
    """

    def __init__(self) -> None:
        self.steps = 0

    def add(self, steps: int) -> None:
        self.steps += int(steps)

    def fastest(self, loop: Loop, steps: int = 0) -> Loop:
        """Count a job of so many steps, and give the form of `loop` that suits all jobs so far."""
        self.add(steps)
        return fastest(loop, self.steps)

    def slice(self) -> int:
        """The steps that a loop which can be resumed may take in one call.

        Slices grow with the work done, so an interpreted loop soon returns to be compiled.
        """
        return min(_FIRST_SLICE + self.steps, _LONGEST_SLICE)


def preload() -> None:
    """Load the compiler now, so that the processes which are forked later need not."""
    if os.environ.get("VERIFY_COMPILE") != "never":
        with suppress(ImportError):
            import numba.extending  # noqa: F401
            from numba.core.registry import cpu_target
            from numba.core.runtime import rtsys

            rtsys.initialize(cpu_target.target_context)


@cache
def _compile(loop: Callable[..., Any]) -> Any:
    try:
        import numba.extending
        from numba.core.compiler_lock import global_compiler_lock
    except ImportError:  # the checker runs with numpy alone
        return loop
    with global_compiler_lock:
        if not _loaded:  # this is the first loop
            pointer = numba.extending.intrinsic(_address)
            numba.extending.overload(address)(lambda cells: lambda cells: pointer(cells))
            numba.extending.overload(ones, strict=False)(lambda word: _ones)
        while _unregistered:
            callee = _unregistered.pop()
            numba.extending.register_jitable(forceinline=callee in _inlined)(callee)
        _loaded.add(loop)
    options = {"nogil": True, "_nrt": loop not in _lean}
    compiled = numba.njit(**options)(loop)
    compiled._cache = _Cache(loop, options)
    return compiled


def cache_folder() -> Path:
    """Where compiled code is kept between runs."""
    from numba.misc.appdirs import user_cache_dir

    return Path(os.environ.get("VERIFY_CACHE") or user_cache_dir("verify", False))


class _Cache:
    """Takes the place of numba's own cache, which after a failed write can run stale code.

    numba holds its lock while it asks for a loop, compiles it if it got none, and hands it back.
    """

    def __init__(self, loop: Callable[..., Any], options: dict[str, bool]) -> None:

        import numba
        import numpy

        self.cache_path = cache_folder()
        settings = sorted(item for item in os.environ.items() if item[0].startswith("NUMBA_"))
        tools = (sys.version, numba.__version__, numpy.__version__)
        self._loop = loop
        self._toolchain = (_address, _ones, repr((options, settings, tools)))
        self._key: str | None = None  # under which to keep what is being compiled

    def load_overload(self, signature: Any, context: Any) -> Any:
        import pickle

        import numba.cpython.hashing  # noqa: F401
        from numba.core.compiler import CompileResult
        from numba.core.runtime import rtsys

        from verifier.kernel import code_cache

        processor = context.codegen().magic_tuple()
        key = code_cache.fingerprint(self._loop, self._toolchain, repr((signature, processor)))
        if content := code_cache.load(self.cache_path, key):
            # Machine code links to the runtime and to `hashing`. The rest of numba is slow to load.
            rtsys.initialize(context)
            return CompileResult._rebuild(context, *pickle.loads(content))
        context.refresh()
        self._key = key if code_cache.never_changed(self._loop) else None
        for watcher in watchers:
            watcher(True)
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        from numba.core.serialize import dumps

        from verifier.kernel import code_cache

        # Dynamic globals are addresses that hold in this process only.
        if self._key and not result.library.has_dynamic_globals:
            code_cache.store(self.cache_path, self._key, dumps(result._reduce()))
        for watcher in watchers:
            watcher(False)
