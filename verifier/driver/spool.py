"""A long sweep's evidence, kept in a temporary file until its certificate is written."""

import tempfile
import weakref
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from verifier.kernel.packed import InMemory, Packed

_IN_MEMORY = 1 << 24  # bytes, before the spool moves to a file


class Spool:
    """The file has no name, so it goes away with the last result that refers to it."""

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, self._file.close)

    def keep(self, packed: Packed) -> Packed:
        at = self._file.seek(0, 2)
        self._file.writelines(packed.compressed())
        return _Spooled(packed.length, self, at, self._file.tell() - at)

    def read(self, at: int, size: int) -> bytes:
        self._file.seek(at)
        return self._file.read(size)


@dataclass(frozen=True)
class _Spooled(Packed):
    spool: Spool
    at: int
    size: int

    def compressed(self) -> Iterator[bytes]:
        yield self.spool.read(self.at, self.size)

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process cannot see the file, so it gets the bytes."""
        return InMemory, (self.length, self.spool.read(self.at, self.size))
