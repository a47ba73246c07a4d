"""One line of progress on standard error, for terminals only, once work has taken a second."""

import shutil
import sys
from datetime import timedelta
from time import monotonic

from verifier.render.terminal import one_line


class Progress:
    def __init__(self, wanted: bool = True) -> None:
        self.shown = wanted and sys.stderr is not None and sys.stderr.isatty()
        self._began = monotonic()
        self._due, self._drawn = self._began + 1, False
        self.step("")

    def step(self, text: str, total: int = 0, unit: str = "parts") -> None:
        """Begin a step. If it has a `total`, counting `done` up shows what is left."""
        self.text = text
        self.count(total, unit)

    def count(self, total: int, unit: str = "parts") -> None:
        self.done = 0
        self._total = total
        self._unit = unit
        self._counting_since = monotonic()

    def draw(self) -> None:
        now = monotonic()
        if not self.shown or now < self._due:
            return
        line = f"{timedelta(seconds=int(now - self._began))}  {one_line(self.text)}"
        left = self._total - self.done
        if self._total > 1 and left > 0:
            line += f"; {left:,} of {self._total:,} {self._unit} left"
            if self.done:
                seconds = (now - self._counting_since) * left / self.done
                line += f", about {timedelta(seconds=int(seconds))}"
        print(f"\r{line[: shutil.get_terminal_size().columns - 1]}\x1b[K", end="", file=sys.stderr)
        sys.stderr.flush()
        self._due, self._drawn = now + 0.2, True

    def clear(self) -> None:
        if self._drawn:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
            self._drawn = False
