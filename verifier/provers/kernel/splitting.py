"""Choosing cubes: first by the question's cases, one of each orbit, and then by variables."""

from collections.abc import Sequence
from functools import cached_property
from itertools import islice, pairwise, product
from random import Random

import numpy as np

from verifier.kernel import cubes, lrat
from verifier.kernel.cnf import Cnf
from verifier.kernel.cubes import NO_CASES, Cases, Cube, Path
from verifier.kernel.fields import Ints, Json

_VARIABLES_PER_SPLIT = 3
_STABILISER_SAMPLES = 12  # so many random elements nearly always have the whole group's orbits
_WORD_LENGTH = 30


class Splitter:
    """Splits the cubes of one formula. It keeps the symmetries that it has used, as evidence.

    `generators` are fields that `cases.symmetry` accepts. A path has at most `depth` cases. After
    that cubes are split on `variables`, in order: by default those with the most short clauses.
    """

    def __init__(
        self,
        cnf: Cnf,
        cases: Cases = NO_CASES,
        generators: Sequence[Json] = (),
        *,
        depth: int = cubes.MAX_DEPTH,
        variables: Sequence[int] | None = None,
    ) -> None:
        self.cnf = cnf
        self.cases = cases
        self.generators = list(generators)
        self.words: list[list[int]] = []
        self._depth = depth
        self._chosen = variables
        self._rows = [np.asarray(cases.symmetry(field)) for field in generators]
        self._random = Random(0)

    def split(self, left: Sequence[Cube]) -> list[Cube]:
        """The cubes of the next round, given those that are still open."""
        return [child for cube in left for child in self.children(cube)]

    def growth(self) -> int:
        """The next round's budget over the last one's. So every cube is decided in the end."""
        return 2

    def children(self, cube: Cube) -> list[Cube]:
        """Cubes that cover this one up to symmetry. It is its own child if it cannot be split."""
        if len(cube.path) < self._depth and (following := self.following(cube.path)):
            return [Cube((*cube.path, case)) for case in self._one_per_orbit(cube.path, following)]
        taken = {abs(literal) for literal in cubes.assumed(cube, self.cases)}
        count = min(_VARIABLES_PER_SPLIT, cubes.MAX_DEPTH - len(cube.literals))
        free = islice((v for v in self._variables if v not in taken), count)
        choices = product(*((v, -v) for v in free))
        return [Cube(cube.path, cube.literals + literals) for literals in choices]

    def groups(self, left: Sequence[Cube], width: int) -> list[Sequence[Cube]]:
        """The cubes of each solver: an even number of runs of about equal length, up to `width`.

        Neighbours share most of what is learned.
        """
        count = min(len(left), 2 * -(-len(left) // (2 * width)))
        ends = [len(left) * i // count for i in range(count + 1)]
        return [left[start:end] for start, end in pairwise(ends)]

    def following(self, path: Path) -> list[int]:
        """The next cases, in the order in which to try them. Override this to choose that order."""
        return list(self.cases.following(path))

    @cached_property
    def _variables(self) -> list[int]:
        if self._chosen is not None:
            return [int(v) for v in self._chosen]
        # The two-sided score of Jeroslow and Wang: a clause of k literals counts 2^−k for each.
        flat = lrat.flatten(self.cnf.clauses)
        lengths = np.diff(np.flatnonzero(flat == 0), prepend=-1)
        weights = np.repeat(0.5**lengths, lengths)
        positive = np.bincount(abs(flat), weights * (flat > 0))
        negative = np.bincount(abs(flat), weights * (flat < 0))
        score = positive * negative
        best: list[int] = np.argsort(-score, kind="stable")[: np.count_nonzero(score)].tolist()
        return best

    def _one_per_orbit(self, path: Path, following: list[int]) -> list[int]:
        if path:
            self._add_stabiliser(path)
        symmetries = cubes.fixing(path, self._table())
        kept, seen = [], set[int]()
        for case in following:
            if case not in seen:
                kept.append(case)
                seen |= cubes.orbit([case], symmetries)
        return kept

    def _table(self) -> Ints:
        return np.array(self._rows, np.int64).reshape(len(self._rows), self.cases.count)

    def _add_stabiliser(self, path: Path) -> None:
        """Add random symmetries that fix `path`, made of those that fix all but its last case."""
        *before, last = path
        usable = [i for i, row in enumerate(self._rows) if (row[before] == before).all()]
        if all(self._rows[i][last] == last for i in usable):
            return
        way_back: dict[int, list[int]] = {last: []}  # for each case of its orbit, a word to `last`
        reached = [last]
        for case in reached:
            for i in usable:
                if (image := int(self._rows[i][case])) not in way_back:
                    way_back[image] = [-1 - i, *way_back[case]]
                    reached.append(image)
        known = {row.tobytes() for row in [*self._rows, cubes.product([], [], self.cases.count)]}
        for _ in range(_STABILISER_SAMPLES):
            length = _WORD_LENGTH + len(usable) + self._random.randrange(2)
            word = self._random.choices(usable, k=length)
            word += way_back[cubes.product(word, self._rows, self.cases.count)[last]]
            row = cubes.product(word, self._rows, self.cases.count)
            fits = (len(self._rows) + 1) * self.cases.count <= cubes.MAX_SYMMETRY_CELLS
            if fits and row.tobytes() not in known:
                known.add(row.tobytes())
                self._rows.append(row)
                self.words.append(word)
