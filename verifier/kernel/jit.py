"""Hot loops: written once in Python, and compiled by numba when the work pays for its import.

This is the only trusted module that imports numba. numba checks neither overflow nor indices, so
a loop must bound its own integers, and any index that comes from evidence. numba notices edits file
by file: keep a loop and the loops that it calls in one module.
"""

import os
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

Loop = TypeVar("Loop", bound=Callable[..., Any])

WORTH_COMPILING = 1_000_000  # interpreted steps that take about as long as loading numba
_unregistered: list[Callable[..., Any]] = []
_loaded: set[Callable[..., Any]] = set()
_lean: set[Callable[..., Any]] = set()


def inner(loop: Loop) -> Loop:
    """Mark a function that compiled loops call."""
    _unregistered.append(loop)
    return loop


def lean(loop: Loop) -> Loop:
    """Mark a loop that makes no array, nor do those it calls, so that it counts no references."""
    _lean.add(loop)
    return loop


def fastest(loop: Loop, steps: int) -> Loop:
    """`loop` itself or its compiled form, for a job of about so many interpreted steps.

    The variable VERIFY_COMPILE (`always` or `never`) overrides the choice.
    """
    setting = os.environ.get("VERIFY_COMPILE")
    worthwhile = steps >= WORTH_COMPILING or loop in _loaded
    if setting == "always" or (worthwhile and setting != "never"):
        return cast(Loop, _compile(loop))
    return loop


@cache
def _compile(loop: Callable[..., Any]) -> Any:
    try:
        import numba
        import numba.extending
    except ImportError:  # the checker runs with numpy alone
        return loop
    while _unregistered:
        numba.extending.register_jitable(_unregistered.pop())
    _loaded.add(loop)
    return numba.njit(cache=True, nogil=True, _nrt=loop not in _lean)(loop)
