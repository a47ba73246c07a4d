"""Generators of a class's automorphisms, by individualisation and refinement (McKay, 1981).

A class is a graph: each hypothesis is joined to its examples, and each example to its point.
Colours are hashes, so a result is only likely to be right. The checker tests whatever is used.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from verifier.classes.symmetries import mixed
from verifier.classes.table import Table
from verifier.kernel import cubes
from verifier.kernel.fields import Ints, Json

WORK = 100_000_000  # visits to an edge, about a second
_OVERHEAD = 3_000  # what one pass over a graph costs besides its edges, in such visits
_FEWEST_PASSES = 100  # with room for fewer, nothing would be found


class Weighted(NamedTuple):
    """Things that a symmetry must permute. Each puts a weight on some examples of the class."""

    owner: Ints
    example: Ints  # x·|labels| + y
    weight: Ints


def generators(table: Table, kept: Weighted | None = None, work: int = WORK) -> list[Json]:
    """Fields for `symmetries.automorphism`. If the work runs out, they generate a subgroup.

    Symmetries that move no hypothesis, such as an exchange of two equal points, are left out.
    """
    return with_base(table, kept, work)[0]


def with_base(table: Table, kept: Weighted | None, work: int) -> tuple[list[Json], list[int]]:
    """The generators, and the hypotheses that were singled out to find them."""
    height, width = table.cells.shape
    if 2 * table.cells.size * _FEWEST_PASSES > work:
        return [], []
    cells = (table.cells + np.arange(width) * len(table.labels)).ravel()
    examples, example = np.unique(cells, return_inverse=True)
    first_example = height + width  # the vertices: hypotheses, points, examples, and then `kept`
    sizes = [height, width, len(examples)]
    tails = [np.arange(height).repeat(width), height + examples // len(table.labels)]
    heads = [first_example + example, first_example + np.arange(len(examples))]
    marks = [np.zeros(len(cells) + len(examples), dtype=np.int64)]
    if kept is not None:
        owners, owner = np.unique(kept.owner, return_inverse=True)
        tails.append(sum(sizes) + owner)
        heads.append(first_example + examples.searchsorted(kept.example))
        marks.append(kept.weight)
        sizes.append(len(owners))
    graph = _MarkedGraph(np.concatenate(tails), np.concatenate(heads), np.concatenate(marks), work)
    kinds = mixed(np.arange(len(sizes))).repeat(sizes)
    tree = _Tree(graph, kinds, height)
    found = [
        {"hypotheses": image[:height], "points": image[height:first_example] - height}
        for image in tree.generators()
    ]
    return found, tree.base


def matching(keys: Ints, targets: Ints) -> Ints:
    """A permutation p with targets[p] = keys, if there is one. It moves as little as it can."""
    differs = keys != targets
    image = np.empty_like(keys)
    image[np.lexsort((differs, keys))] = np.lexsort((differs, targets))
    return image


class _MarkedGraph:
    """Undirected, with a mark on each edge and no isolated vertex. It counts down its `work`."""

    def __init__(self, tails: Ints, heads: Ints, marks: Ints, work: int) -> None:
        order = np.concatenate([tails, heads]).argsort(kind="stable")
        self._neighbour = np.concatenate([heads, tails])[order]
        self._mark = mixed(np.concatenate([marks, marks])[order]) | 1
        degrees = np.bincount(self._neighbour)
        self._first = degrees.cumsum() - degrees
        self.work = work
        self._names = mixed(np.arange(len(degrees)))
        self._edges = self._names @ self._around(self._names)

    def _around(self, colours: Ints) -> Ints:
        """For each vertex, a hash of the colours of its neighbours, with the edges' marks."""
        self.work -= len(self._neighbour) + _OVERHEAD
        return np.add.reduceat(mixed(colours)[self._neighbour] * self._mark, self._first)

    def refined(self, colours: Ints) -> Ints:
        """Split colours until vertices of one colour have alike neighbours."""
        count, before = _distinct(colours), 0
        while count > before:
            colours = mixed(colours + mixed(self._around(colours)))
            count, before = _distinct(colours), count
        return colours

    def singled_out(self, colours: Ints, vertex: int) -> Ints:
        colours = colours.copy()
        colours[vertex] ^= 1
        return self.refined(colours)

    def is_kept_by(self, image: Ints) -> bool:
        names = self._names[image]
        return bool(names @ self._around(names) == self._edges)


class _Tree:
    """The colourings that come from singling out hypotheses, the first `height` vertices, in turn.

    One branch, the stem, goes on until each hypothesis has its own colour. Each automorphism takes
    the stem to another branch with the same colours.
    """

    def __init__(self, graph: _MarkedGraph, kinds: Ints, height: int) -> None:
        self._graph = graph
        self._height = height
        self._stem = [graph.refined(kinds)]
        self._split: list[int] = []  # the colour of the hypothesis that each step singles out
        self.base: list[int] = []  # and that hypothesis
        while graph.work > 0:
            colours, sizes = np.unique(self._stem[-1][:height], return_counts=True)
            if sizes.max() == 1:
                break
            self._split.append(colours[sizes.argmax()])
            first = self._cell(self._stem[-1], len(self._split) - 1)[0]
            self.base.append(first)
            self._stem.append(graph.singled_out(self._stem[-1], first))

    def generators(self) -> list[Ints]:
        """From the tip of the stem back to its root, one for each orbit that has to be joined."""
        found: list[Ints] = []
        for level in reversed(range(len(self._split))):
            first, *others = self._cell(self._stem[level], level)
            tried = {first}
            for vertex in others:
                if vertex not in tried and self._graph.work > 0:
                    image = next(self._images(self._stem[level], level, vertex), None)
                    found += [] if image is None else [image]
                    rows = np.array([g[: self._height] for g in found], dtype=np.int64)
                    tried = cubes.orbit({*tried, vertex}, rows.reshape(-1, self._height))
        return found

    def _cell(self, colours: Ints, level: int) -> list[int]:
        cell: list[int] = np.flatnonzero(colours[: self._height] == self._split[level]).tolist()
        return cell

    def _images(self, colours: Ints, level: int, vertex: int) -> Iterator[Ints]:
        """Automorphisms that take the stem to a branch through this vertex."""
        # A stack, as the stem can be longer than Python's recursion allows.
        waiting = [(colours, level, vertex)]
        while waiting and self._graph.work > 0:
            colours, level, vertex = waiting.pop()
            colours = self._graph.singled_out(colours, vertex)
            stem = self._stem[level + 1]
            if colours.sum() != stem.sum():
                continue
            guess = matching(stem, colours)
            if self._graph.is_kept_by(guess):
                yield guess
            elif level + 1 < len(self._split):
                waiting += [(colours, level + 1, v) for v in self._cell(colours, level + 1)[::-1]]


def _distinct(values: Ints) -> int:
    return int(np.count_nonzero(np.diff(np.sort(values)))) + 1
