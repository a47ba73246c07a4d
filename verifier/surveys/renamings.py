"""Every copy of a class, for a user's function that may tell one copy from another.

A census lists one of all the classes that differ by a renaming of the points and of each point's
labels. That is enough for the built-in quantities, and for a function promised to be invariant.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, partial
from math import comb

from verifier.kernel.errors import refuse_above
from verifier.kernel.fields import Ints

Word = tuple[int, ...]
Copy = tuple[Word, ...]  # its rows, in lexicographic order

MAX_COPIES = 2_000_000
_ADVICE = "if no renaming changes its value, put @verifier.invariant above your function"


def as_copy(table: Ints) -> Copy:
    return tuple(sorted(map(tuple, table.tolist())))


def refuse_if_many(copies: int) -> None:
    refuse_above(MAX_COPIES, copies, "renamed copies of classes", _ADVICE)


@dataclass(frozen=True)
class Renamings:
    """The renamings of classes whose labels are 0, 1, ..., `labels` − 1."""

    labels: int

    @classmethod
    def within(cls, labels: int | None, hypotheses: int | None) -> "Renamings":
        """With no cap on the labels, there are enough to give each hypothesis its own."""
        return cls(labels or max(2, hypotheses or 0))

    def count(self, shapes: Iterable[tuple[int, int]]) -> int:
        """The copies of all classes that have these numbers of hypotheses and points."""
        return sum(comb(self.labels**points, hypotheses) for hypotheses, points in shapes)

    def copies(self, table: Ints) -> list[Copy]:
        """Each copy of a class once, beginning with the class itself."""
        moves = [cache(partial(move, labels=self.labels)) for move in _GENERATORS]
        found = [as_copy(table)]
        seen = set(found)
        for copy in found:  # the list grows until no generator leads out of it
            for move in moves:
                image = tuple(sorted(map(move, copy)))
                if image not in seen:
                    seen.add(image)
                    found.append(image)
            refuse_if_many(len(found))
        return found


# A swap and a rotation generate all permutations. With the points permuted at will, it is enough
# to permute the labels of the first.
def _swap_points(word: Word, labels: int) -> Word:
    return word[:2][::-1] + word[2:]


def _rotate_points(word: Word, labels: int) -> Word:
    return word[1:] + word[:1]


def _swap_labels(word: Word, labels: int) -> Word:
    return (1 - word[0], *word[1:]) if word[0] < 2 <= labels else word


def _rotate_labels(word: Word, labels: int) -> Word:
    return ((word[0] + 1) % labels, *word[1:])


_GENERATORS: tuple[Callable[..., Word], ...] = (
    _swap_points,
    _rotate_points,
    _swap_labels,
    _rotate_labels,
)
