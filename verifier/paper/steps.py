"""A proof's steps on every case of a finite construction, and exact chances on a grid."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import accumulate, combinations_with_replacement
from math import comb

from verifier.claims import Kind, Param, fraction, whole
from verifier.kernel.errors import refuse_above
from verifier.kernel.exact import Number
from verifier.kernel.run import Run

BySet = dict[int, int]  # a number for each set of regions, as a bit mask


def short(test: Callable[[Number], bool], say: str) -> Kind:
    """A fraction whose powers stay small enough to write out."""
    return fraction(
        lambda x: test(x) and max(x.numerator, x.denominator) <= 10**6,
        f"{say}, with numerator and denominator up to 1,000,000",
    )


def proportion(name: str, help: str, default: Fraction) -> Param:
    return Param(name, short(lambda x: 0 < x < 1, "strictly between 0 and 1"), help, default)


GRID = Param("grid", whole(1, 100), "masses are multiples of 1/grid", 8)
EPSILON = proportion("epsilon", "the ε at which values are reported", Fraction(1, 4))


class Steps:
    """Statements about many cases, each with the first case on which it is false, if any.

    A statement that no case reaches is never asserted, so none holds vacuously.
    """

    def __init__(self) -> None:
        self.cases: Counter[str] = Counter()
        self.failures: dict[str, tuple[object, ...]] = {}
        self.labels: dict[str, tuple[str, str]] = {}  # each statement's `id` and `argued`

    def check(
        self, statement: str, truth: object, *case: object, id: str, argued: str = ""
    ) -> None:
        """Count one case of a statement. `id` and `argued` are as in `Run.asserts`."""
        self.cases[statement] += 1
        self.labels[statement] = (id, argued)
        if not truth:
            self.failures.setdefault(statement, case)

    def record(self, run: Run) -> bool:
        """Assert each statement. Says if there are some, and all are true."""
        for statement, count in self.cases.items():
            id, argued = self.labels[statement]
            counted = f"{statement} ({count:,} cases)" if count > 1 else statement
            if not run.asserts(counted, statement not in self.failures, id=id, argued=argued):
                run.note(f"False at {', '.join(map(str, self.failures[statement]))}: {statement}.")
        return bool(self.cases) and not self.failures


def limit_grid(regions: int, grid: int) -> None:
    work = comb(grid + regions - 1, grid) << min(grid, regions)
    refuse_above(10**8, work, "pairs of a distribution and a sample", "use a coarser grid")


def _ways_to_meet(masses: Counter[int], powers: Sequence[int]) -> tuple[BySet, BySet]:
    """For each set of the regions that have mass: its mass, and the samples that meet just it."""
    mass = {0: 0}
    for region, weight in masses.items():
        mass |= {seen | region: total + weight for seen, total in mass.items()}
    ways = {seen: powers[total] for seen, total in mass.items()}
    # ways[s] counts the samples that stay within s, and meet each of its regions so far.
    for region in masses:
        ways |= {s: ways[s] - ways[s ^ region] for s in ways if s & region}
    return mass, ways


def worst_tail(errors: Iterable[Sequence[int]], grid: int, m: int) -> list[Fraction]:
    """Entry j is the largest chance, over targets and the grid, of a loss of j/grid or more.

    The sample is m independent draws. A target is given by a list, which has for each set of
    regions that a sample meets the regions on which the output errs. Sets are bit masks.
    """
    worst = [0] * (grid + 1)  # entry j: the most samples with an output right on j/grid or less
    powers = [mass**m for mass in range(grid + 1)]
    for wrong in errors:
        regions = [1 << i for i in range(len(wrong).bit_length() - 1)]
        for atoms in combinations_with_replacement(regions, grid):
            masses = Counter(atoms)
            support = sum(masses)
            mass, ways = _ways_to_meet(masses, powers)
            by_right_mass = [0] * (grid + 1)
            for seen, count in ways.items():
                by_right_mass[grid - mass[wrong[seen] & support]] += count
            worst = list(map(max, worst, accumulate(by_right_mass)))
    return [Fraction(count, powers[grid]) for count in reversed(worst)]


def above(tail: Sequence[Fraction], epsilon: Number) -> Fraction:
    """From a `worst_tail`, the chance of a loss strictly above ε < 1."""
    return tail[int(epsilon * (len(tail) - 1)) + 1]
