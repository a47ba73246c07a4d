"""The paper's hard pairs of a target and a uniform distribution, and the version spaces that
their samples leave. A set of hypotheses is a bit mask, with bit h for row h of the table.
"""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from verifier.classes.components import Part
from verifier.classes.table import Table
from verifier.classes.version_spaces import as_mask
from verifier.kernel.fields import Ints

Law = dict[int, Fraction]  # each version space that can occur, with its chance


@dataclass(frozen=True, eq=False)
class HardPair:
    """A target, and the uniform distribution on some points.

    `right[h, i]` says whether hypothesis h agrees with the target at the i-th of those points.
    """

    target: int
    points: Ints
    right: NDArray[np.bool_]

    def loss(self, hypothesis: int) -> Fraction:
        return 1 - Fraction(int(self.right[hypothesis].sum()), len(self.points))

    def _kept_by_one_draw(self) -> dict[int, int]:
        """Each set of hypotheses that is right at some point, with the number of such points."""
        columns = np.ascontiguousarray(self.right.T)
        as_bytes = columns.view(f"V{columns.shape[1]}").ravel().tolist()
        return {
            as_mask(np.frombuffer(column, dtype=bool)): count
            for column, count in Counter(as_bytes).items()
        }

    def version_spaces(self, m: int) -> Law:
        """The law of the version space of m independent draws, by counting all sequences."""
        one_draw = self._kept_by_one_draw()
        spaces = set[int]()  # the intersections of one or more of those
        for kept in one_draw:
            spaces |= {kept} | {space & kept for space in spaces}

        # A sequence keeps all of V if each draw does. It then leaves V or else a larger space,
        # and the larger spaces have been counted already.
        leaving: dict[int, int] = {}
        for space in sorted(spaces, reverse=True):
            keeping = sum(count for kept, count in one_draw.items() if kept & space == space)
            larger = sum(count for other, count in leaving.items() if other & space == space)
            leaving[space] = keeping**m - larger
        total = len(self.points) ** m
        return {space: Fraction(count, total) for space, count in leaving.items() if count}


def hard_pairs(table: Table, part: Part) -> list[HardPair]:
    """The pairs of one component, against all the hypotheses of the table."""
    pairs = []
    for row, columns in part.component.pairs:
        target = part.hypotheses[row]
        points = part.points.start + columns
        right = table.cells[:, points] == table.cells[target, points]
        pairs.append(HardPair(target, points, right))
    return pairs


def independent_survival(target: int, rivals: list[int], p: Fraction) -> Law:
    """The law in which the target always survives, and each rival independently with chance p."""
    law = {1 << target: Fraction(1)}
    for rival in rivals:
        eliminated = {space: chance * (1 - p) for space, chance in law.items()}
        surviving = {space | (1 << rival): chance * p for space, chance in law.items()}
        law = eliminated | surviving
    return law
