"""Ending the command's process without freeing each object first, a tenth of a short command."""

import atexit
import os
import sys
from contextlib import suppress


def leave(status: int) -> None:
    """A handler for `atexit`, which runs the other handlers and then ends the process at once.

    A user's own code may have left a file open, so after such code Python ends as it usually does.
    """
    programs = sys.modules.get("verifier.readers.programs")
    if programs and programs.NAME in sys.modules:
        return
    atexit.unregister(leave)
    atexit._run_exitfuncs()
    for stream in filter(None, (sys.stdout, sys.stderr)):
        with suppress(OSError):
            stream.flush()
    os._exit(status)
