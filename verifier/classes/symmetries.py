"""A class's symmetries: the test of one, and bounds on their number. The provers find them."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from verifier.classes.table import Table
from verifier.kernel import cubes, fields
from verifier.kernel.errors import require
from verifier.kernel.fields import Ints, Json
from verifier.kernel.question import Answer, Question


class Automorphism(NamedTuple):
    """The image of each hypothesis and of each point.

    Two hypotheses agree at a point exactly when their images agree at its image. So the labels of
    each point are renamed, one to one, as labels of its image.
    """

    hypotheses: Ints
    points: Ints


def automorphism(table: Table, field: Json) -> Automorphism:
    """Read `{"hypotheses": [...], "points": [...]}`. Raises Invalid unless it is a symmetry."""
    height, width = table.cells.shape
    hypotheses = fields.distinct(field["hypotheses"], height, height)
    points = fields.distinct(field["points"], width, width)
    moved = table.cells[np.ix_(hypotheses, points)]
    same = _first_alike(moved, len(table.labels)) == _first_alike(table.cells, len(table.labels))
    require(same.all(), "the permutations are not a symmetry of the class")
    return Automorphism(hypotheses, points)


def _first_alike(cells: Ints, labels: int) -> Ints:
    """For each cell, the position of the first cell that has its column and its label."""
    examples = cells + np.arange(cells.shape[1]) * labels
    _, first, number = np.unique(examples.ravel(), return_index=True, return_inverse=True)
    found: Ints = first[number]
    return found


@dataclass(frozen=True, eq=False)
class Symmetries(Question):
    """How many permutations of the hypotheses come from symmetries that keep the class's gaps."""

    table: Table
    name = "symmetries"

    def by_chain(self, generators: Json, base: Json) -> Answer:
        """Fix the hypotheses of `base` in turn, and multiply the numbers of images of the next.

        Its images include its orbit under the generators that fix the earlier ones. They all have
        its colour. If the colours end up distinct, only the identity fixes the whole base.
        """
        height = len(self.table.cells)
        found = [automorphism(self.table, field) for field in fields.items(generators)]
        require(all(map(self.keeps_gaps, found)), "a symmetry moves a gap to a label")
        moves = np.array([g.hypotheses for g in found], dtype=np.int64).reshape(-1, height)
        colours = _refined(self.table, np.zeros(height, dtype=np.int64))
        lower = upper = 1
        for h in fields.distinct(base, height).tolist():
            lower *= len(cubes.orbit([h], moves))
            upper *= int(np.count_nonzero(colours == colours[h]))
            moves = cubes.fixing((h,), moves)
            colours[h] ^= 1
            colours = _refined(self.table, colours)
        return Answer(lower, upper if len(set(colours.tolist())) == height else None, found)

    def keeps_gaps(self, symmetry: Automorphism) -> bool:
        gaps = self.table.gaps
        return gaps is None or np.array_equal(gaps[np.ix_(*symmetry)], gaps)


def mixed(values: Ints) -> Ints:
    """A hash of each value, after SplitMix64."""
    values = (values + 1) * -7046029254386353131
    values = (values ^ (values >> 30)) * -4658895280553007687
    return values ^ (values >> 27)


def _refined(table: Table, colours: Ints) -> Ints:
    """Finer colours for the hypotheses, which each symmetry keeps if it keeps the given ones.

    No name or number of a hypothesis, point or label enters a colour. So hashes that collide can
    only leave the colours coarser.
    """
    examples = table.codes + np.arange(len(table.points)) * (int(table.codes.max()) + 1)
    before = 0
    while (count := len(set(colours.tolist()))) > before:
        fitting = np.zeros(examples.max() + 1, dtype=np.int64)
        np.add.at(fitting, examples.ravel(), mixed(colours).repeat(len(table.points)))
        cells = mixed(fitting)[examples]
        colours = mixed(colours + mixed(cells + mixed(cells.sum(axis=0))).sum(axis=1))
        before = count
    return colours
