"""Formulas in DIMACS CNF."""

import re
from itertools import islice, pairwise
from pathlib import Path

from verifier.files import PathLike
from verifier.kernel.errors import BadInput
from verifier.kernel.lrat import MAX_NUMBER

_COMMENT = re.compile(r"^[ \t]*c.*", re.MULTILINE)
_SATLIB_END = re.compile(r"\n%\s*0?\s*\Z")
_HEADER = re.compile(r"\s*(p[ \t]+cnf[ \t]+(\d{1,99})[ \t]+(\d{1,99})[ \t]*$)?", re.M | re.ASCII)
_LITERALS = re.compile(r"(?:\s++(?:-?[1-9]\d{0,17}+|0)(?!\S))*+\s*+", re.ASCII)
_WORD = re.compile(r"\S+", re.ASCII)


def read(path: PathLike) -> list[list[int]]:
    """The clauses, which must agree with the header: a proof names them by their positions."""
    try:
        text = Path(path).read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise BadInput(f"{path} cannot be read: {error.strerror}") from None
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
    numbers = list(map(int, text[header.end() :].split()))
    if max(map(abs, numbers), default=0) > variables:
        first = next(i for i, number in enumerate(numbers) if abs(number) > variables)
        word = next(islice(_WORD.finditer(text, header.end()), first, None))
        raise refusal(word.start(), f"the literal {word[0]} is past the header's {variables}")
    if numbers and numbers[-1]:
        raise refusal(len(text.rstrip()), "the last clause does not end with 0")
    ends = [at for at, number in enumerate(numbers) if not number]
    if len(ends) != stated:
        raise refusal(header.end(), f"the header says {stated} clauses, and there are {len(ends)}")
    return [numbers[start + 1 : end] for start, end in pairwise([-1, *ends])]
