"""Telling a lack of memory from a fault. Libraries report it in many ways, or just end."""

import errno
import mmap
import resource
import signal

from verifier.kernel.errors import Fault

_ROOM = 1 << 28  # bytes: enough to load any of the solvers, or to start a thread
_ERRNOS = (None, errno.ENOMEM)


def explains_error(error: Exception) -> bool:
    """Whether this is how a library or a thread fails to start, and little memory is left."""
    has_other_cause = isinstance(error, Fault) or getattr(error, "errno", None) not in _ERRNOS
    if has_other_cause or not isinstance(error, ImportError | OSError | RuntimeError):
        return False
    try:
        mmap.mmap(-1, _ROOM, mmap.MAP_PRIVATE).close()
    except OSError:
        return True
    return False


def explains_death(status: int | None) -> bool:
    """Whether a process ends so when memory runs out.

    The system kills one that takes too much, and C++ aborts when it is refused some. Under a limit
    such as `ulimit -v`, libraries also exit or crash.
    """
    limits = [resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA)]
    is_limited = any(limit != resource.RLIM_INFINITY for limit in limits)
    return is_limited or status in (-signal.SIGKILL, -signal.SIGABRT)
