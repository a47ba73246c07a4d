"""A learner's exact chance of failing, where each region's mass is a multiple of 1/grid.

A region is a set of points that the learner does not tell apart, and a set of regions is a bit
mask. Think of a distribution as `grid` equal atoms, and of a sample as a sequence of m atoms.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import accumulate, combinations_with_replacement
from math import comb

import numpy as np

from verifier.claims import Param, whole
from verifier.classes.table import first_occurrences
from verifier.kernel.errors import refuse_above
from verifier.kernel.exact import Number

BySet = dict[int, int]  # a number for each set of the regions that have mass

GRID = Param("grid", whole(1, 100), "masses are multiples of 1/grid", 8)


def limit_grid(regions: int, grid: int) -> None:
    work = comb(grid + regions - 1, grid) << min(grid, regions)
    refuse_above(10**8, work, "pairs of a distribution and a sample", "use a coarser grid")


def _distributions(sets: int, grid: int, m: int) -> Iterator[tuple[int, BySet, BySet]]:
    """Each distribution's support, the atoms in each set, and the samples that meet just that set.

    `sets` is 2 to the number of regions.
    """
    regions = [1 << i for i in range(sets.bit_length() - 1)]
    powers = [atoms**m for atoms in range(grid + 1)]
    for masses in map(Counter, combinations_with_replacement(regions, grid)):
        mass = {0: 0}
        for region, weight in masses.items():
            mass |= {seen | region: total + weight for seen, total in mass.items()}
        ways = {seen: powers[total] for seen, total in mass.items()}
        # ways[s] counts the samples that stay within s, and meet each of its regions so far.
        for region in masses:
            ways |= {s: ways[s] - ways[s ^ region] for s in ways if s & region}
        yield sum(masses), mass, ways


def worst_tail(errors: Iterable[Sequence[int]], grid: int, m: int) -> list[Fraction]:
    """Entry j is the largest chance, over targets and the grid, of a loss of j/grid or more.

    A target is given by a list, which has for each set of regions that a sample meets the regions
    on which the output errs.
    """
    worst = [0] * (grid + 1)  # entry j: the most samples with an output right on j/grid or less
    for wrong in errors:
        for support, mass, ways in _distributions(len(wrong), grid, m):
            by_right_mass = [0] * (grid + 1)
            for seen, count in ways.items():
                by_right_mass[grid - mass[wrong[seen] & support]] += count
            worst = list(map(max, worst, accumulate(by_right_mass)))
    return [Fraction(count, grid**m) for count in reversed(worst)]


def is_within_power(tail: Sequence[Fraction], exponent: int) -> bool:
    """Whether a `worst_tail` has P[loss > ε] ≤ (1 − ε)^exponent for every ε."""
    grid = len(tail) - 1
    # tail[j] is the chance of a loss above ε, for ε just below j/grid.
    return all(chance <= (1 - Fraction(j, grid)) ** exponent for j, chance in enumerate(tail))


def above(tail: Sequence[Fraction], epsilon: Number) -> Fraction:
    """From a `worst_tail`, the chance of a loss strictly above ε < 1."""
    return tail[int(epsilon * (len(tail) - 1)) + 1]


def worst_with_ties(
    errors: Collection[tuple[int, ...]], epsilon: Number, grid: int, m: int
) -> Fraction:
    """The largest chance that some output has a loss above ε, for many targets at once.

    Bit E of a target's entry T says that, on a sample that meets just T, some output errs on E.
    """
    by_sample = np.array(sorted(errors))
    sets = by_sample.shape[1]
    allowed = int(epsilon * grid)
    worst = 0
    for support, mass, ways in _distributions(sets, grid, m):
        heavy = sum(1 << error for error in range(sets) if mass[error & support] > allowed)
        fails = (by_sample[:, list(ways)] & heavy) > 0
        counts = np.array(list(ways.values()), dtype=object)
        worst = max(worst, (fails[first_occurrences(fails)] @ counts).max())
    return Fraction(worst, grid**m)
