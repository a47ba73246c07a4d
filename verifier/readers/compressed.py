"""Files that may be compressed with gzip, xz or bzip2, whatever their names."""

import bz2
import gzip
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BufferedIOBase, BufferedReader
from typing import Any

from verifier.kernel.errors import BadInput

_OPENERS: dict[bytes, Callable[[Any], BufferedIOBase]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ": lzma.open,
    b"BZh": bz2.open,
}


def unpacked(file: "BufferedReader[Any]") -> BufferedIOBase:
    """The content of a file or pipe, as a stream."""
    beginning = file.peek()
    for magic, opener in _OPENERS.items():
        if beginning.startswith(magic):
            return opener(file)
    return file


@contextmanager
def reading(name: object) -> Iterator[None]:
    """Report a file that cannot be read, or unpacked, as bad input."""
    try:
        yield
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        cause = getattr(error, "strerror", None) or f"the archive is damaged ({error})"
        raise BadInput(f"{name} cannot be read: {cause}") from None
