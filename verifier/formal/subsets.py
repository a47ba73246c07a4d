"""A test that Lean makes on every set of so many points: its cost, and its division into lemmas.

The cost comes from running the same loops here on a few of the sets. It decides only whether the
job is taken, and how it is divided.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from math import comb
from random import Random

from verifier.formal.project import KERNEL, MAX_STEPS, MAX_STEPS_AT_ONCE, STEPS_AT_ONCE, literal
from verifier.formal.tables import LeanTable

_SAMPLED = 12  # sets of points

Cut = tuple[int, int]
Columns = Sequence[Sequence[int]]  # for some points, the mask of each label
Steps = Iterator[int]  # the steps of a loop, a few at a time


def no_box(cuts: Sequence[Sequence[Cut]], cells: list[int]) -> Steps:
    """The steps of `noBox`, given the cuts of each point."""
    for first, second in cuts[0] if cuts else ():
        halves = []
        for cell in cells:
            yield 4
            halves += [cell & first, cell & second]
            if not (halves[-2] and halves[-1]):
                break
        else:
            yield from no_box(cuts[1:], halves)


def peeling(columns: Columns, left: int) -> Steps:
    """The steps of `noPseudocube`."""
    before = None
    while left and left != before:
        before = left
        for at in reversed(range(len(columns))):
            cells = [left]
            for column in [*columns[:at], *columns[at + 1 :]]:
                cells = [cell for cell in cells if not _is_flat(columns[at], cell)]
                yield len(cells) * len(column) * (len(columns[at]) + 2) + 1
                cells = [cell & part for cell in cells for part in column]
            left = sum(cell for cell in cells if not _is_flat(columns[at], cell))


def _is_flat(column: Sequence[int], cell: int) -> bool:
    return any(cell & part == cell for part in column)


def crowding(columns: Columns, every: Columns, members: int) -> Steps:
    """The steps of `crowded`, where `every` has the columns of all the points."""
    cells = [members]
    for column in columns:
        yield 3 * len(cells) * len(column)
        cells = [cell & part for cell in cells for part in column if cell & part]
    for cell in cells:
        for column in every:
            yield len(column) + 1
            if not _is_flat(column, cell):
                break


def _mean_steps(width: int, size: int, steps: Callable[[list[int]], Steps]) -> tuple[int, int]:
    """The mean and the most over a sample of the sets. It ends once the job is surely too large."""
    random, count = Random(0), comb(width, size)
    if count <= _SAMPLED:
        sample = [list(points) for points in combinations(range(width), size)]
    else:
        sample = [random.sample(range(width), size) for _ in range(_SAMPLED)]
    totals = []
    for points in sample:
        totals.append(size)
        for some in steps(sorted(points, reverse=True)):  # the order in which Lean has them
            totals[-1] += some
            if totals[-1] > MAX_STEPS_AT_ONCE:
                return totals[-1], totals[-1]
        if sum(totals) * count > MAX_STEPS * _SAMPLED:
            break
    return sum(totals) // max(len(totals), 1) + 1, max(totals, default=0)


def every_subset(
    table: LeanTable, test: str, size: int, steps: Callable[[list[int]], Steps], what: str
) -> str:
    """A proof that Lean's `test` holds of every set of `size` points. `steps` counts one set's."""
    project, width = table.project, table.width
    each, most = _mean_steps(width, size, steps)
    count = comb(width, size)
    listing = 3 * sum(comb(width, fewer) for fewer in range(size + 1))
    job = f"{what} of {table.height:,} × {width:,}, with {count:,} sets of {size} points,"
    project.spend(count * each + listing, job, at_once=most)
    project.imports(checkers=["Learning.Finite.Subsets"])

    def holds(pool: str, more: int, chosen: list[int]) -> str:
        return f"everySubset {test} {pool} {more} {literal(chosen)} = true"

    def proved(start: int, more: int, chosen: list[int]) -> str:
        """A lemma on the sets that add `more` of the points from `start` on to the `chosen`."""
        stop = start  # the sets whose first new point is before this get lemmas of their own
        while more and comb(width - stop, more) > max(1, STEPS_AT_ONCE // each):
            stop += 1
        proof = project.lemma(holds(literal(range(stop, width)), more, chosen))
        for x in reversed(range(start, stop)):
            split = f"everySubset_split {proved(x + 1, more - 1, [x, *chosen])} {proof}"
            proof = project.lemma(holds(literal(range(x, width)), more, chosen), split)
        return proof

    everything = f"(List.finRange {width})"
    if count * each <= STEPS_AT_ONCE:
        return project.lemma(holds(everything, size, []), KERNEL)
    listed = project.lemma(f"{everything} = {literal(range(width))}")
    return project.lemma(
        holds(everything, size, []), f"by rw [{listed}]; exact {proved(0, size, [])}"
    )
