"""Sets as bits: a row of marks becomes a row of machine words."""

import numpy as np
from numpy.typing import NDArray

from verifier.kernel.jit import inner, ones

Marks = NDArray[np.bool_]
Words = NDArray[np.uint64]

BITS = 62  # in a word of `as_sets`, so that none is negative, and none overflows


def words_for(count: int, per_word: int = 64) -> int:
    """The words that a set of so many things takes. Even an empty one takes a word."""
    return max(1, -(-count // per_word))


def packed(marks: Marks, per_word: int = 64) -> Words:
    """Each row as words. Entry i is bit i % `per_word` of word i // `per_word`; the rest are 0.

    >>> packed(np.array([[True, False, True]]), per_word=2).tolist()
    [[1, 1]]
    """
    rows, count = marks.shape
    words = words_for(count, per_word)
    if per_word < 64:
        word, bit = np.divmod(np.arange(count), per_word)
        spread = np.zeros((rows, 64 * words), dtype=bool)
        spread[:, 64 * word + bit] = marks
        marks = spread
    used = np.packbits(marks, axis=1, bitorder="little")
    octets = np.zeros((rows, 8 * words), np.uint8)
    octets[:, : used.shape[1]] = used
    return octets.view("<u8")


def as_sets(marks: Marks) -> NDArray[np.int64]:
    """Each row as signed words of BITS entries, which a compiled loop can shift and subtract."""
    return packed(marks, BITS).view(np.int64)


@inner
def first_of(words: NDArray[np.int64]) -> int:
    """The least entry of one such set, or −1 if it is empty."""
    for w in range(len(words)):
        if words[w]:
            lowest = words[w] & -words[w]
            return w * BITS + ones(lowest - 1)
    return -1


def as_numbers(marks: Marks) -> list[int]:
    """Each row as one of Python's integers, in which entry i is bit i."""
    return [int.from_bytes(row, "little") for row in np.packbits(marks, axis=1, bitorder="little")]


def as_marks(numbers: list[int], count: int) -> Marks:
    """The reverse of `as_numbers`, for rows of `count` entries.

    >>> as_marks([1, 2], 2).tolist()
    [[True, False], [False, True]]
    """
    size = -(-count // 8)
    octets = np.frombuffer(
        b"".join(number.to_bytes(size, "little") for number in numbers), np.uint8
    )
    rows = octets.reshape(len(numbers), size)
    return np.unpackbits(rows, axis=1, count=count, bitorder="little").view(bool)
