"""Writing a certificate, with whatever is too long for one file in a second file beside it."""

import json
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import IO, Any

from verifier import files
from verifier.kernel import certificate
from verifier.kernel.packed import PIECE, InMemory, Packed, in_pieces
from verifier.kernel.run import Run

INLINE = 1 << 25  # bytes of compressed evidence, and of any one field, that the main file takes


def save(run: Run, path: files.PathLike) -> None:
    """Write a run's certificate, one field to a line."""
    stored, beside = certificate.contents(run), Path(f"{path}{certificate.BESIDE}")
    with tempfile.TemporaryFile() as spill:
        writer = _Writer(spill)
        lines = [f'"{name}": {writer.field(name, field)}' for name, field in stored.items()]
        if spilled := spill.tell():
            spill.seek(0)
            files.write(beside, iter(partial(spill.read, PIECE), b""))
    files.write(path, "{" + ",\n ".join(lines) + "}\n")
    if not spilled:
        beside.unlink(missing_ok=True)  # that of an earlier certificate


class _Writer:
    """Makes the text of the main file, and appends to `spill` what does not fit in it."""

    def __init__(self, spill: IO[bytes]) -> None:
        self._spill, self._room = spill, INLINE

    def field(self, name: str, field: Any) -> str:
        if name == "evidence":
            return "[" + ",\n  ".join(map(self._json, field)) + "]"
        return json.dumps(field, default=self._plain) if name == "sweeps" else self._json(field)

    def _json(self, value: Any) -> str:
        began = self._spill.tell()
        text = json.dumps(value, default=self._plain)
        points_beside = self._spill.tell() > began  # and that can be done only from the main file
        if len(text) <= INLINE or points_beside:
            return text
        data = text.encode()
        return json.dumps({"$beside": ["json", len(data), *self._append(_compressed(data))]})

    def _plain(self, value: Any) -> Any:
        if isinstance(value, bytes):
            length, stream = len(value), _compressed(value)
        elif isinstance(value, Packed):
            length, stream = value.length, value.compressed()
        else:
            return certificate.plain(value)
        at, size = self._append(stream)
        if size > self._room:
            return {"$beside": ["bytes", length, at, size]}
        self._room -= size
        self._spill.seek(at)
        taken_back = InMemory(length, self._spill.read(size))
        self._spill.seek(at)
        self._spill.truncate()
        return certificate.plain(taken_back)

    def _append(self, stream: Iterable[bytes]) -> tuple[int, int]:
        at = self._spill.tell()
        self._spill.writelines(stream)
        return at, self._spill.tell() - at


def _compressed(data: bytes) -> Iterator[bytes]:
    deflater = zlib.compressobj()
    yield from map(deflater.compress, in_pieces(data))
    yield deflater.flush()
