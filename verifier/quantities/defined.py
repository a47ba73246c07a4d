"""Users' own quantities: functions from a list of rows to a number, which are trusted as given.

A certificate holds their names and a digest, and no code. Whoever checks it passes the functions.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import wraps
from numbers import Integral, Rational
from random import Random
from typing import TypeVar

import numpy as np

from verifier.classes.table import Table
from verifier.kernel import fields
from verifier.kernel.claim import FLAG, Kind, Param
from verifier.kernel.errors import BadInput, Unchecked, require
from verifier.kernel.exact import MAX_DIGITS, Number, bits, simplest
from verifier.kernel.fields import Ints, Json
from verifier.kernel.run import Run

Rows = list[list[int]]
_TRIALS = 12  # renamed copies that are tried of the first classes of a shard; later ones get one
_MAX_BITS = 3 * MAX_DIGITS  # of a value, so that it can be written in a certificate
_Value = TypeVar("_Value")


def invariant(function: Callable[[Rows], _Value]) -> Callable[[Rows], _Value]:
    """Promise that renaming points and labels, and reordering rows, never changes the value.

    A census, a hunt or a find then calls the function on one copy of each class, not on them all.
    """

    @wraps(function)
    def promised(rows: Rows) -> _Value:
        return function(rows)

    vars(promised)["is_invariant"] = True
    return promised


def is_invariant(function: object) -> bool:
    return getattr(function, "is_invariant", False) is True


@dataclass(frozen=True)
class Definitions:
    """`digest` is the SHA-256 of their file or, for functions given in Python, of their code.

    Which are `promised` to be invariant is read off the functions, and never off a certificate.
    """

    names: tuple[str, ...]
    digest: str
    from_file: bool
    functions: Mapping[str, Callable[[Rows], object]] = field(default_factory=dict, compare=False)
    promised: frozenset[str] = frozenset()

    def dump(self) -> Json:
        return {"names": self.names, "sha256": self.digest, "file": self.from_file}

    @classmethod
    def load(cls, stored: Json) -> "Definitions":
        names, (digest,) = fields.names(stored["names"]), fields.texts([stored["sha256"]])
        require(all(name.isidentifier() for name in names), "a name is no function's")
        return cls(names, digest, FLAG.load(stored["file"]))

    def supplied(self, given: "Definitions | None") -> "Definitions":
        """These stated definitions, with the functions that the certificate's reader has given."""
        needs = f"it uses quantities of its author's own ({', '.join(self.names)})"
        if given is None:
            raise Unchecked(f"{needs}: pass their file with --define, if you trust it")
        if self.from_file and given.digest != self.digest:
            raise Unchecked(f"{needs}, from another file than this: its SHA-256 is {self.digest}")
        if not set(self.names) <= set(given.names):
            raise Unchecked(f"{needs}, and not all of those were given")
        return Definitions(self.names, self.digest, self.from_file, given.functions, given.promised)

    def declare(self, run: Run, used: list[str]) -> None:
        """Have the result say which functions it believes."""
        if used:
            run.qualify(f"trusting your function{'s' * (len(used) > 1)} {', '.join(used)}")

    def value(self, name: str, rows: Iterable[Sequence[int]]) -> Number | None:
        """What a function gives, where None means undefined."""
        try:
            return _number(self.functions[name](list(map(list, rows))))  # a copy, which may change
        except BadInput as error:
            shown = list(map(list, rows))
            raise BadInput(f"{name}, on the class {shown!s:.200}: {error}") from error

    def column(self, name: str, tables: Ints) -> Iterator[Number | None]:
        """An invariant function on each class. A few renamed copies test its author's promise."""
        for at, codes in enumerate(tables):
            rows = sorted(codes.tolist())
            value, random = self.value(name, rows), Random(str(rows))
            for _ in range(_TRIALS if at < _TRIALS else 1):
                copy = _renamed(rows, random)
                if (other := self.value(name, copy)) != value:
                    raise BadInput(
                        f"{name} is marked as invariant, but gives {value!s:.40} on {rows} and "
                        f"{other!s:.40} on {copy}, which is the same class with its points, labels "
                        "and rows in another order"
                    )
            yield value


def _number(value: object) -> Number | None:
    if value is None:
        return None
    if isinstance(value, Integral | np.bool_):
        found: Number = int(value)
    elif isinstance(value, Rational):
        found = simplest(Fraction(int(value.numerator), int(value.denominator)))
    else:
        raise BadInput(
            f"it gives a value of type {type(value).__name__}, "
            "and must give an integer, a Fraction, True, False or None"
        )
    if bits(found) > _MAX_BITS:
        raise BadInput(f"it gives a number of {bits(found):,} bits, and the limit is {_MAX_BITS:,}")
    return found


def _renamed(rows: Rows, random: Random) -> Rows:
    labels = max(2, 1 + max(map(max, rows)))
    points = random.sample(range(len(rows[0])), len(rows[0]))
    renaming = {x: random.sample(range(labels), labels) for x in points}
    return [[renaming[x][row[x]] for x in points] for row in random.sample(rows, len(rows))]


def rows_of(table: Table) -> Rows:
    """What a function sees of a class: its own labels if all are integers, and else 0, 1, 2, ..."""
    try:
        labels = [int(label) for label in table.labels]
    except ValueError:
        labels = []
    if len(set(labels)) < len(table.labels):
        return [list(row) for row in table.codes.tolist()]
    return [[labels[cell] for cell in row] for row in table.cells.tolist()]


NONE = Definitions((), "", False)
DEFINE = Param(
    "define",
    Kind("definitions", Definitions.load, Definitions.dump, "FILE.py"),
    "your own quantities: each public function of the file, from a list of rows to a number",
)
