"""Formulas in DIMACS CNF."""

import re
from io import TextIOWrapper
from itertools import islice
from typing import Any

import numpy as np

from verifier.files import PathLike
from verifier.kernel.errors import BadInput
from verifier.kernel.fields import Ints
from verifier.kernel.lrat import MAX_NUMBER
from verifier.readers import compressed

_COMMENT = re.compile(r"^[ \t]*c.*", re.MULTILINE)
_SATLIB_END = re.compile(r"\n%\s*0?\s*\Z")
_HEADER = re.compile(r"\s*(p[ \t]+cnf[ \t]+(\d{1,99})[ \t]+(\d{1,99})[ \t]*$)?", re.M | re.ASCII)
_LITERALS = re.compile(r"(?:\s++(?:-?[1-9]\d{0,17}+|0)(?!\S))*+\s*+", re.ASCII)
_WORD = re.compile(r"\S+", re.ASCII)


def read(path: PathLike) -> Ints:
    """The literals, with a 0 after each clause.

    The clauses must agree with the header, since a proof names them by their positions.
    """
    with compressed.reading(path), open(path, "rb") as file:
        content: Any = compressed.unpacked(file)
        with TextIOWrapper(content, encoding="utf-8-sig", errors="replace") as decoded:
            text = decoded.read()
    text = _SATLIB_END.sub("", _COMMENT.sub("", text))

    def refusal(at: int, cause: str) -> BadInput:
        line = text.count("\n", 0, at) + 1
        return BadInput(f"{path}, line {line}: {cause}")

    header = _HEADER.match(text)
    assert header  # the pattern matches the empty text
    if not header[1]:
        raise refusal(header.end(), "expected the header `p cnf VARIABLES CLAUSES`")
    variables, stated = int(header[2]), int(header[3])
    if variables > MAX_NUMBER:
        raise refusal(header.end(), f"the limit is {MAX_NUMBER:,} variables")
    body = _LITERALS.match(text, header.end())
    if body and (word := _WORD.match(text, body.end())):
        raise refusal(word.start(), f"{word[0][:40]!r} is not a literal")
    numbers = np.fromstring(text[header.end() :].strip(), np.int64, sep=" ")
    past = np.flatnonzero(abs(numbers) > variables)
    if len(past):
        word = next(islice(_WORD.finditer(text, header.end()), int(past[0]), None))
        raise refusal(word.start(), f"the literal {word[0]} is past the header's {variables}")
    if len(numbers) and numbers[-1]:
        raise refusal(len(text.rstrip()), "the last clause does not end with 0")
    found = np.count_nonzero(numbers == 0)
    if found != stated:
        raise refusal(header.end(), f"the header says {stated} clauses, and there are {found}")
    return numbers
