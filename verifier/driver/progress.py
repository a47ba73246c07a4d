"""One line of progress on standard error, for terminals only, once work has taken a second."""

import shutil
import sys
from datetime import timedelta
from time import monotonic


class Progress:
    def __init__(self, wanted: bool = True) -> None:
        self._wanted = wanted and sys.stderr is not None and sys.stderr.isatty()
        self._began = self._step_began = monotonic()
        self._due, self._drawn = self._began + 1, False
        self._text, self.done, self.total = "", 0, 0

    def step(self, text: str, total: int = 0) -> None:
        """Begin a step. If it has a `total`, counting `done` up shows the time left."""
        self._text, self.done, self.total, self._step_began = text, 0, total, monotonic()

    def draw(self) -> None:
        now = monotonic()
        if not self._wanted or now < self._due:
            return
        line = f"{timedelta(seconds=int(now - self._began))}  {self._text}"
        if self.total > 1 and self.done:
            left = (now - self._step_began) * (self.total - self.done) / self.done
            line += f"  shard {self.done:,} of {self.total:,}, {timedelta(seconds=int(left))} left"
        print(f"\r{line[: shutil.get_terminal_size().columns - 1]}\x1b[K", end="", file=sys.stderr)
        sys.stderr.flush()
        self._due, self._drawn = now + 0.2, True

    def clear(self) -> None:
        if self._drawn:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
            self._drawn = False
