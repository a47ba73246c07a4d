"""Version spaces: the hypotheses that are consistent with a sample.

A class is any table of integers with distinct rows. In a *mask*, bit h stands for hypothesis h.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from verifier.kernel.errors import refuse_above
from verifier.kernel.fields import Ints

MAX_SPACES = 100_000


def as_mask(inside: NDArray[np.bool_]) -> int:
    return int.from_bytes(np.packbits(inside, bitorder="little").tobytes(), "little")


def members(mask: int) -> list[int]:
    return [h for h in range(mask.bit_length()) if (mask >> h) & 1]


def of_sample(cells: Ints, points: Sequence[int] | Ints, labels: Sequence[int] | Ints) -> Ints:
    """The hypotheses that give these points these labels."""
    return np.flatnonzero((cells[:, points] == labels).all(axis=1))


def of_examples(cells: Ints) -> dict[tuple[int, int], int]:
    """The version space of each realizable example (point, label), as a mask."""
    return {
        (x, label): as_mask(column == label)
        for x, column in enumerate(cells.T)
        for label in sorted(set(column.tolist()))
    }


def of_all_samples(cells: Ints, m: int | None = None) -> list[int]:
    """The distinct version spaces of the realizable samples of size m, or of any size, as masks.

    >>> of_all_samples(np.array([[0, 0], [0, 1], [1, 1]]), 1)
    [1, 3, 4, 6]
    """
    everyone = (1 << len(cells)) - 1
    examples = set(of_examples(cells).values())
    # An example may be repeated, so every shorter sample counts too, except the empty one.
    found = set() if m else {everyone}
    newest, size = {everyone}, 0
    while newest and size != m:  # `newest` has the spaces that need `size` examples
        before = set(found)
        for space in newest:
            found |= {space & example for example in examples} - {0}
            refuse_above(MAX_SPACES, len(found), "version spaces or more", "try a smaller class")
        newest, size = found - before, size + 1
    return sorted(found)
