"""Long bytes under zlib, which are read piece by piece and are never whole in memory."""

import zlib
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from verifier.kernel.errors import Invalid, require

PIECE = 1 << 22


@dataclass(frozen=True)
class Packed(ABC):
    length: int  # of the bytes before they were compressed

    @abstractmethod
    def compressed(self) -> Iterator[bytes]:
        """The zlib stream, in pieces."""

    def pieces(self) -> Iterator[bytes]:
        """The bytes themselves, in pieces."""
        left, inflater = self.length, zlib.decompressobj()
        for pending in self.compressed():
            try:
                while piece := inflater.decompress(pending, PIECE):
                    pending = inflater.unconsumed_tail
                    left -= len(piece)
                    require(left >= 0, "a compressed proof is longer than it states")
                    yield piece
            except zlib.error as error:
                raise Invalid(f"a compressed proof is damaged: {error}") from None
            require(not inflater.unused_data, "something follows a compressed proof")
        require(inflater.eof and not left, "a compressed proof is cut short")


@dataclass(frozen=True)
class InMemory(Packed):
    stream: bytes

    def compressed(self) -> Iterator[bytes]:
        return in_pieces(self.stream)


@dataclass(frozen=True)
class InFile(Packed):
    """`size` bytes from the offset `at` of the file of evidence beside a certificate."""

    path: Path
    at: int
    size: int

    def compressed(self) -> Iterator[bytes]:
        require(self.path.is_file(), f"its evidence, {self.path.name}, is not beside it")
        is_inside = self.at + self.size <= self.path.stat().st_size
        require(is_inside, "a compressed proof lies past the end of the file beside it")
        with self.path.open("rb") as file:
            file.seek(self.at)
            left = self.size
            while left and (piece := file.read(min(left, PIECE))):
                left -= len(piece)
                yield piece


def pack(data: bytes) -> InMemory:
    return InMemory(len(data), zlib.compress(data))


def in_pieces(data: bytes) -> Iterator[bytes]:
    return (data[at : at + PIECE] for at in range(0, len(data), PIECE))
