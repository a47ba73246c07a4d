"""The Littlestone dimension: the depth of the deepest mistake tree. See docs/trust/dimensions.md.

A set of hypotheses *reaches* 0 if it is not empty. It reaches k + 1 if, at some point, two labels
each leave a part of it that reaches k. So a set that reaches k has at least 2^k members.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from verifier.kernel import fields
from verifier.kernel.errors import require
from verifier.kernel.fields import Ints, Json
from verifier.kernel.question import Answer, at_least, at_most
from verifier.quantities.engine import Found
from verifier.quantities.questions import OfClass, greatest
from verifier.quantities.record import OPEN, Methods

_MASK_BITS = 62
_BATCH_EFFORT = 1_000_000  # paths in one table, past which the prover comes first
_PIECE = 1 << 20  # parts that a batch holds in memory at each depth


class MistakeTree(NamedTuple):
    """The point at each node, level by level and from left to right, and a row for each leaf."""

    points: Ints
    rows: Ints


class Part(NamedTuple):
    """The `size` members of a set that give one label to some point."""

    size: int
    label: int


class Littlestone(OfClass):
    """The most that the whole class reaches. A −1 puts a hypothesis in no part of its point."""

    name = "littlestone"

    def by_tree(self, points: Json, rows: Json) -> Answer:
        """At each node, the leaves on the left have one label, and those on the right another."""
        height, width = self.codes.shape
        leaves = fields.distinct(rows, height)
        depth = len(leaves).bit_length() - 1
        require(len(leaves) and len(leaves) == 1 << depth, "the tree is not complete")
        nodes = fields.indices(points, width, len(leaves) - 1)
        for level in range(depth):
            count = 1 << level
            asked = nodes[count - 1 : 2 * count - 1]
            labels = self.codes[leaves.reshape(count, 2, -1), asked[:, None, None]]
            require(labels.min() >= 0, "a leaf is undefined on its path")
            require((labels == labels[:, :, :1]).all(), "a branch has two labels")
            require((labels[:, 0, 0] != labels[:, 1, 0]).all(), "two branches have one label")
        return at_least(depth, MistakeTree(nodes, leaves))

    def by_samples(self, depth: Json, samples: Json) -> Answer:
        """No listed sample of j examples has a version space that reaches `depth` − j.

        That is, a learner which errs on those examples has fewer than so many mistakes left.
        """
        height, width = self.codes.shape
        depth = fields.integer(depth, 1, height.bit_length())
        listed: dict[tuple[int, bytes], Ints] = {}
        for sample in fields.items(samples):
            examples = fields.integers(sample, 0, max(height, width), (None, 2))
            members = np.arange(height)
            for x, label in examples.tolist():
                members = self.part(members, x, label)
            listed[depth - len(examples), members.tobytes()] = members
        require((depth, np.arange(height).tobytes()) in listed, "the empty sample is missing")
        # By induction on `goal`, no listed set reaches its goal.
        for (goal, _), members in listed.items():
            require(goal > 0, "a sample is too long")
            for x, parts in self.splits(members, goal).items():
                keys = [(goal - 1, self.part(members, x, p.label).tobytes()) for p in parts]
                require(sum(key not in listed for key in keys) < 2, "two parts may reach too far")
        return at_most(depth - 1)

    def part(self, members: Ints, x: int, label: int) -> Ints:
        found: Ints = members[self.codes[members, x] == label]
        return found

    def splits(self, members: Ints, goal: int) -> dict[int, list[Part]]:
        """The parts that are large enough to reach `goal` − 1, at each point that has two."""
        starts, points = self._numbering
        words = self.codes[members]
        numbers = words + starts
        sizes = np.bincount(numbers[words >= 0] if self.is_partial else numbers.ravel())
        large = np.flatnonzero(sizes >= 1 << (goal - 1))
        large = large[np.bincount(points[large])[points[large]] > 1]
        found: dict[int, list[Part]] = {}
        labels = large - starts[points[large]]
        for x, size, label in np.column_stack([points[large], sizes[large], labels]).tolist():
            found.setdefault(x, []).append(Part(size, label))
        return found

    @cached_property
    def _numbering(self) -> tuple[Ints, Ints]:
        """Label y of point x has the number starts[x] + y. Also the point of each number."""
        counts = self.codes.max(axis=0) + 1
        return counts.cumsum() - counts, np.repeat(np.arange(len(counts)), counts)


def batch(tables: Ints, endless: bool) -> Ints:
    """The definition itself, on all the tables at once. A set of hypotheses is a bit mask."""
    count, height, width = tables.shape
    labels = np.arange(tables.max() + 1)
    most = height.bit_length() - 1
    if height > _MASK_BITS or (not endless and (width * len(labels)) ** most > _BATCH_EFFORT):
        return np.full(count, OPEN)
    bits = 1 << np.arange(height)
    giving = np.stack([bits @ (tables == label) for label in labels], axis=2)  # [table, x, label]
    depths = np.zeros(count, dtype=np.int64)
    for goal in range(1, most + 1):
        going = np.flatnonzero(depths == goal - 1)
        depths[going] += _reach(giving, going, np.full(len(going), bits.sum()), goal)
    return depths


def _reach(giving: Ints, tables: Ints, sets: Ints, goal: int) -> NDArray[np.bool_]:
    """Whether each set, which is one of the table beside it, reaches the goal."""
    reaches: NDArray[np.bool_] = np.bitwise_count(sets) >= 1 << goal
    if goal == 1:  # two distinct rows differ somewhere
        return reaches
    large, each = np.flatnonzero(reaches), giving[0].size
    for some in np.array_split(large, 1 + len(large) * each // _PIECE):
        parts = giving[tables[some]] & sets[some, None, None]
        deep = _reach(giving, np.repeat(tables[some], each), parts.ravel(), goal - 1)
        reaches[some] = (deep.reshape(parts.shape).sum(axis=2) >= 2).any(axis=1)
    return reaches


def _worded(found: Found) -> Json:
    """For each leaf, its hypothesis and the examples on the way to it."""
    table, tree = found.table, found.answer.lower_witness
    if tree is None:
        return None
    paths, leaves = [], len(tree.rows)
    for leaf, h in enumerate(tree.rows):
        # With the root numbered 1, the parent of node n is n // 2.
        nodes = [(leaves + leaf) >> up for up in range(leaves.bit_length() - 1, 0, -1)]
        points = [tree.points[node - 1] for node in nodes]
        paths.append(
            {
                "hypothesis": table.hypotheses[h],
                "points": [table.points[x] for x in points],
                "labels": table.word(h, points),
            }
        )
    return paths


LITTLESTONE = Methods(greatest(Littlestone), _worded, batch=batch)
