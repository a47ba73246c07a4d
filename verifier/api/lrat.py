"""Checking any solver's LRAT refutation."""

import os
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from operator import index

from verifier.driver.progress import Progress
from verifier.files import PathLike
from verifier.kernel.errors import BadInput, Invalid, require
from verifier.kernel.lrat import refute
from verifier.readers import dimacs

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

    >>> lrat([[1], [-1]], b"3 0 1 2 0").verdict
    'holds'
    >>> lrat([[1], [-1]], b"3 0 1 0").reason
    'line 1 of the proof: the hints for clause 3 end without a conflict'
    """
    on_disk = isinstance(formula, str | os.PathLike)
    clauses = dimacs.read(formula) if on_disk else _clauses(formula)  # type: ignore[arg-type]
    progress = Progress()
    try:
        refute(clauses, [proof] if isinstance(proof, bytes) else _pieces(proof, progress))
    except Invalid as reason:
        return Verification(str(reason))
    except OSError as error:
        raise BadInput(f"{proof!s} cannot be read: {error.strerror}") from None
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


def _pieces(path: PathLike, progress: Progress) -> Iterator[bytes]:
    with open(path, "rb") as file:
        progress.step(f"checking {path}, in MB", os.fstat(file.fileno()).st_size // _PIECE)
        piece = file.read(_PIECE).removeprefix(BOM_UTF8)
        require(
            b"\0" not in piece,
            "the proof is binary or compressed, and must be text: CaDiCaL takes --lrat --no-binary",
        )
        while piece:
            yield piece
            progress.done += 1
            progress.draw()
            piece = file.read(_PIECE)
