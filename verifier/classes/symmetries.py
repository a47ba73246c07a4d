"""The test that a proposed symmetry of a class is one. Finding them is left to the provers."""

from typing import NamedTuple

import numpy as np

from verifier.classes.table import Table
from verifier.kernel import fields
from verifier.kernel.errors import require
from verifier.kernel.fields import Ints, Json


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
