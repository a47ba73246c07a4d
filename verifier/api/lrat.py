"""Checking any solver's LRAT refutation."""

import os
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from io import BufferedReader, BytesIO
from operator import index

from verifier.driver.progress import Progress
from verifier.files import PathLike
from verifier.kernel.errors import BadInput, Invalid
from verifier.kernel.lrat import flatten, refute_flat
from verifier.readers import compressed, dimacs

_PIECE = 1 << 20


@dataclass(frozen=True)
class Verification:
    """True if the proof is valid. If it is not, that says nothing about the formula."""

    reason: str | None = None

    def __bool__(self) -> bool:
        return self.reason is None

    @property
    def verdict(self) -> str:
        """The verdict on the statement "this proof refutes this formula"."""
        return "holds" if self else "refuted"

    @property
    def values(self) -> dict[str, int]:
        return {}

    def __str__(self) -> str:
        return "s VERIFIED" if self else f"c {self.reason}\ns NOT VERIFIED"


def lrat(formula: PathLike | Iterable[Iterable[int]], proof: PathLike | bytes) -> Verification:
    """Check a refutation (a file or bytes) of a formula (a DIMACS file or a list of clauses).

    The proof is LRAT in text or binary. Either may be compressed with gzip, xz or bzip2.

    >>> lrat([[1], [-1]], b"3 0 1 2 0").verdict
    'holds'
    >>> lrat([[1], [-1]], b"3 0 1 0").reason
    'line 1 of the proof: the hints for clause 3 end without a conflict'
    """
    progress = Progress()
    try:
        if isinstance(formula, str | os.PathLike):
            literals = dimacs.read(formula)
        else:
            literals = flatten(_clauses(formula))
        refute_flat(literals, _pieces(proof, progress))
    except Invalid as reason:
        return Verification(str(reason))
    finally:
        progress.clear()
    return Verification()


def _clauses(rows: Iterable[Iterable[int]]) -> list[list[int]]:
    try:
        clauses = [list(map(index, row)) for row in rows]
    except TypeError:
        raise BadInput("a formula is a DIMACS file, or a list of lists of integers") from None
    for number, clause in enumerate(clauses, 1):
        if 0 in clause:
            raise BadInput(f"clause {number} holds 0, which is not a literal")
    return clauses


def _pieces(proof: PathLike | bytes, progress: Progress) -> Iterator[bytes]:
    name = "the proof" if isinstance(proof, bytes) else proof
    with (
        compressed.reading(name),
        BufferedReader(BytesIO(proof)) if isinstance(proof, bytes) else open(proof, "rb") as file,
    ):
        size = 0  # of a pipe, which shows no time left
        if file.seekable():
            size = file.seek(0, os.SEEK_END)
            file.seek(0)
        progress.step(f"checking {name}, in MB", size // _PIECE)
        content = compressed.unpacked(file)
        piece = content.read(_PIECE).removeprefix(BOM_UTF8)
        while piece:
            yield piece
            progress.done = size and file.tell() // _PIECE
            progress.draw()
            piece = content.read(_PIECE)
