"""What hard SRM selects from one class, under many regularizers at once.

A set of hypotheses is a bit mask. `psi` has a row of ranks for each regularizer, and a result has
an entry for each of those rows.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache
from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

from verifier.classes.version_spaces import members, of_all_samples
from verifier.kernel.bits import Marks
from verifier.kernel.fields import Ints
from verifier.quantities.shattering import dimension

Masks = NDArray[Any]  # int64 while the hypotheses fit, and past that Python's own integers

_BITS_OF_INT64 = 62


@lru_cache(maxsize=8)
def _singletons(hypotheses: int) -> Masks:
    fits = hypotheses <= _BITS_OF_INT64
    return np.array([1 << h for h in range(hypotheses)], dtype=np.int64 if fits else object)


def as_masks(marks: Marks) -> Masks:
    """The set that each row marks."""
    return np.array(marks @ _singletons(marks.shape[-1]))


def union(masks: Iterable[Masks]) -> Masks:
    return np.array(np.bitwise_or.reduce(list(masks)))


def on_masks(function: Callable[[int], int], masks: Masks) -> Ints:
    """A function of a set of hypotheses, evaluated once for each set that occurs."""
    distinct, where = np.unique(masks, return_inverse=True)
    return np.array([function(mask) for mask in distinct.tolist()])[where]


def minimisers(psi: Ints, space: int) -> Masks:
    """2.1: all that hard SRM may output from this version space."""
    inside = members(space)
    ranks = psi.T[inside]
    return np.array(_singletons(psi.shape[1])[inside] @ (ranks == ranks.min(axis=0)))


class HardSrm:
    """Hard SRM with every way to break its ties, on the samples of size m or of all sizes."""

    def __init__(self, cells: Ints, psi: Ints, m: int | None = None) -> None:
        self.cells = cells
        self.psi = psi
        self.outputs = {space: minimisers(psi, space) for space in of_all_samples(cells, m)}

    @cached_property
    def ambiguous(self) -> dict[int, Masks]:
        """The outputs from each version space that has more than one member."""
        return {space: out for space, out in self.outputs.items() if space.bit_count() > 1}

    @cached_property
    def selected(self) -> list[Masks]:
        """5.9: for each target, all the outputs on the samples that it labels."""
        of_target = defaultdict(list)
        for space, out in self.outputs.items():
            for h in members(space):
                of_target[h].append(out)
        return [union(of_target[h]) for h in range(len(self.cells))]

    @cached_property
    def is_consistent(self) -> Marks:
        """Whether every output is in its version space, so that the sample misses its errors."""
        strays = union(out & ~space for space, out in self.outputs.items())
        return np.array(strays == 0)

    @cached_property
    def error_sets(self) -> Ints:
        """The most non-empty sets Δ(g, h) that the outputs g for one target h have."""
        counts = [
            on_masks(Disagreements(self.cells, target).non_empty, selected)
            for target, selected in zip(self.cells, self.selected, strict=True)
        ]
        return np.array(np.max(counts, axis=0))


class Disagreements:
    """The family of the sets Δ(g, target), where g ranges over a given set of hypotheses."""

    def __init__(self, cells: Ints, target: Ints) -> None:
        self._differs = cells != target

    def family(self, mask: int) -> frozenset[bytes]:
        """Each set has a byte for each point: 1 if it holds that point, and else 0."""
        return frozenset(self._differs[g].tobytes() for g in members(mask))

    def non_empty(self, mask: int) -> int:
        return sum(map(any, self.family(mask)))

    def vc(self, mask: int) -> int:
        return _vc(self.family(mask))


@lru_cache(maxsize=1 << 16)
def _vc(family: frozenset[bytes]) -> int:
    return dimension(np.array([list(one) for one in sorted(family)]), "vc") or 0


def sauer(d: int, points: int) -> int:
    """Φ_d(points): the most sets that a family of VC dimension d has on so many points."""
    return sum(comb(points, size) for size in range(d + 1))


def within_sauer(sets: Ints, d: Ints, points: int) -> Marks:
    """Whether each number of sets is at most Φ_d(points), for its own d."""
    bounds = np.array([sauer(size, points) for size in range(d.max() + 1)])
    return np.array(sets <= bounds[d])
