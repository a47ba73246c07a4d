"""What a benchmark case is. Each module here has `cases(folder, seed)`, which yields them.

Every side of a case is a whole process, so that its peak memory is its own.
"""

import sys
from dataclasses import dataclass


@dataclass(frozen=True)
class Side:
    words: tuple[str, ...]
    timed_inside: bool = False  # its last line of output is the seconds that count


def command(*words: object) -> Side:
    """`verify` with these words, start-up included."""
    return Side((sys.executable, "-m", "verifier", *map(str, words)))


def script(code: str) -> Side:
    """A Python program, start-up included. It can import `baseline`."""
    return Side((sys.executable, "-c", code))


def call(setup: str, statement: str) -> Side:
    """One statement in a running Python program, after `setup`, which is not timed."""
    code = f"{setup}\nimport time\n_t = time.perf_counter()\n{statement}\n"
    return Side((sys.executable, "-c", code + "print(time.perf_counter() - _t)"), True)


@dataclass(frozen=True)
class Case:
    name: str
    ours: Side
    peer: Side | None = None
    peer_name: str = ""
    ratio: float | None = None  # the target: the peer's time over ours is at least this
    seconds: float | None = None  # the target: ours takes at most this long
    megabytes: float | None = None  # the target: ours needs at most this much memory
    slow: bool = False  # takes minutes, so it runs with --slow, and not without
