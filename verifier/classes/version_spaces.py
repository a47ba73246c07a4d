"""Version spaces: the hypotheses that are consistent with a sample.

A class is any table of integers with distinct rows. In a *mask*, bit h stands for hypothesis h.
"""

from collections.abc import Sequence

import numpy as np

from verifier.kernel.bits import Marks, Words, packed
from verifier.kernel.errors import refuse_above
from verifier.kernel.fields import Ints

MAX_SPACES = 100_000
_FIRST_PAIRS = 4096  # of sets, that are compared in the first round
_MOST_WORDS = 1 << 20  # that are compared in one round


def as_mask(inside: Marks) -> int:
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


# Two hypotheses stand for the sample of all the points where they agree. Every sample that is
# consistent with both is part of it. Its version space has each u with Δ(u, h) ⊆ Δ(g, h), where
# Δ(g, h) is the set of points at which g and h differ.


def of_pair(cells: Ints, g: int, h: int) -> Ints:
    """The hypotheses that agree with g and h wherever those two agree."""
    points = np.flatnonzero(cells[g] == cells[h])
    return of_sample(cells, points, cells[h, points])


def differences(cells: Ints, h: int) -> Words:
    """Row g is Δ(g, h), as bits."""
    return packed(cells != cells[h])


def unbeaten(sets: Words, keys: Ints) -> Marks:
    """For each set, whether none with a smaller key lies within it.

    For the `differences` from h, these are the g that are least in the version space of g and h.
    """
    kept = np.zeros(len(sets), dtype=bool)
    waiting = np.argsort(keys, kind="stable")
    step = 2 + _FIRST_PAIRS // len(sets)
    # Each set that is no longer waiting is kept, or is beaten by one that is. No kept set beats
    # one that is waiting. Whatever beats a set beats all that this one does, so only those matter.
    while len(waiting):
        first = waiting[:step]
        is_smaller = keys[first, None] < keys[waiting]
        beats = is_smaller & ((sets[first, :1] & ~sets[waiting, 0]) == 0)
        if sets.shape[1] > 1:  # look at the other words only where the first one allows it
            u, g = np.nonzero(beats)
            beats[u, g] = ~(sets[first[u]] & ~sets[waiting[g]]).any(axis=1)
        is_unbeaten = ~beats.any(axis=0)
        kept[first] = is_unbeaten[:step]
        waiting = waiting[step:][is_unbeaten[step:]]
        step = min(2 * step, 1 + _MOST_WORDS // sets.size)
    return kept


def nearest(sets: Words, h: int) -> Marks:
    """Of the `differences` from h, those that hold no smaller one but the empty set. h is one."""
    sizes = np.bitwise_count(sets).sum(axis=1, dtype=np.int64)
    sizes[h] = sizes.max() + 1  # so that it beats nothing
    return unbeaten(sets, sizes)


def least_ambiguous(cells: Ints, h: int) -> tuple[Ints, Ints]:
    """The minimal version spaces among those that have h and some other hypothesis.

    Each is h with all the g of one minimal Δ(g, h). Gives those g, and the space of each.
    """
    sets = differences(cells, h)
    others = np.flatnonzero(nearest(sets, h))
    others = others[others != h]
    whole_sets = sets[others].view(f"V{sets[0].nbytes}").ravel()
    return others, np.unique(whole_sets, return_inverse=True)[1]
