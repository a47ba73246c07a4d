"""Strict readers for the fields of evidence and inputs. Nothing is used before it passes one.

Each takes a field as a certificate holds it, or as a prover hands it over (an array for a list,
a Fraction for "p/q", bytes for a compressed proof).
"""

from base64 import b64decode
from collections.abc import Iterator
from fractions import Fraction
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from verifier.kernel.errors import require
from verifier.kernel.exact import Interval, Number, parse
from verifier.kernel.packed import InMemory, Packed, in_pieces

Json = Any
Ints = NDArray[np.int64]


def integer(field: Json, low: int | None = None, high: int | None = None) -> int:
    """An integer from `low` to `high`, inclusive."""
    require(type(field) is int or isinstance(field, np.integer), "expected an integer")
    require(low is None or field >= low, f"an integer is below {low}")
    require(high is None or field <= high, f"an integer is above {high}")
    return int(field)


def rational(field: Json) -> Number:
    if isinstance(field, Fraction):
        return field
    return parse(field) if isinstance(field, str) else integer(field)


def is_interval(field: Json) -> bool:
    return isinstance(field, dict) and field.keys() == {"lower", "upper"}


def interval(field: Json) -> Interval:
    require(is_interval(field), "expected a lower and an upper bound")
    sides = field["lower"], field["upper"]
    return Interval(*(None if side is None else rational(side) for side in sides))


def items(field: Json, length: int | None = None) -> list[Json]:
    require(isinstance(field, list | tuple | np.ndarray), "expected a list")
    require(length in (None, len(field)), f"expected {length} entries and found {len(field)}")
    return field.tolist() if isinstance(field, np.ndarray) else list(field)


def any_integers(field: Json, length: int) -> list[int]:
    """A list of integers of any size."""
    found = items(field, length)
    return found if set(map(type, found)) <= {int} else list(map(integer, found))


def texts(field: Json, length: int | None = None) -> tuple[str, ...]:
    found = items(field, length)
    require(set(map(type, found)) <= {str}, "expected a list of texts")
    return tuple(found)


def names(field: Json) -> tuple[str, ...]:
    found = texts(field)
    require(len(set(found)) == len(found), "names must be distinct")
    return found


def integers(field: Json, low: int, high: int, shape: tuple[int | None, ...] = (None,)) -> Ints:
    """An array of integers from `low` to `high`, inclusive. None in `shape` allows any length."""
    if not isinstance(field, np.ndarray):
        flat = items(field)
        for _ in shape[1:]:
            flat = list(chain.from_iterable(map(items, flat)))
        kinds = set(map(type, flat))
        require(all(k is int or issubclass(k, np.integer) for k in kinds), "expected integers")
        field = np.array(field, dtype=np.int64)
        if field.shape == (0,):
            field = field.reshape([0, *(n or 0 for n in shape[1:])])
    require(field.dtype.kind in "iu", "expected integers")
    require(
        field.ndim == len(shape)
        and all(n in (None, m) for n, m in zip(shape, field.shape, strict=True)),
        f"expected an array of shape {shape} and found {field.shape}",
    )
    if field.size:
        require(low <= field.min() and field.max() <= high, f"an entry is outside {low} to {high}")
    return np.asarray(field, dtype=np.int64)


def indices(field: Json, count: int, length: int | None = None) -> Ints:
    """Positions in a list of `count` things."""
    return integers(field, 0, count - 1, (length,))


def distinct(field: Json, count: int, length: int | None = None) -> Ints:
    """Distinct positions in a list of `count` things: a permutation if `length` is `count`."""
    found = indices(field, count, length)
    require(np.diff(np.sort(found)).all(), "an entry is repeated")
    return found


def packed(field: Json) -> Packed:
    if isinstance(field, Packed):
        return field
    require(isinstance(field, dict) and set(field) == {"zlib", "bytes"}, "expected a proof")
    return InMemory(integer(field["bytes"], 0), b64decode(field["zlib"], validate=True))


def chunks(field: Json) -> Iterator[bytes]:
    """A long proof, piece by piece, so that it is never in memory whole and uncompressed."""
    return in_pieces(field) if isinstance(field, bytes) else packed(field).pieces()
