"""Every realizable sample of a class, and what a learner does on each, whatever the distribution.

Under a distribution p, each ordering of the multiset with `counts[x]` copies of each point x has
the chance Π p[x]^counts[x]. So it matters only on how many orderings a learner gives each output.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

from verifier.classes.table import Table
from verifier.kernel.errors import refuse_above
from verifier.kernel.exact import Number
from verifier.kernel.fields import Ints
from verifier.learners.families import Family, Marks
from verifier.learners.learner import Layer, selected
from verifier.learners.simplex import Monomials, Outcome, Risk, monomials
from verifier.learners.tasks import Exact, numbered_rows

MAX_POINTS = 8
MAX_MULTISETS = 6_000  # of points
MAX_ENTRIES = 20_000_000  # multisets × hypotheses² × points


def refuse_if_many(table: Table, m: int) -> None:
    hypotheses, points = table.total("--pairs all").cells.shape
    refuse_above(MAX_POINTS, points, "points, for all distributions")
    count = comb(points + m - 1, m)
    refuse_above(MAX_MULTISETS, count, f"multisets of {m} points, for all distributions")
    size = count * hypotheses**2 * points
    refuse_above(MAX_ENTRIES, size, "entries (multisets × hypotheses² × points)")


@dataclass(frozen=True, eq=False)
class Multisets:
    """The samples of m examples, in no order. A `shape` is a sample without its labels."""

    table: Table
    m: int

    @cached_property
    def shapes(self) -> Monomials:
        return monomials(len(self.table.points), self.m)

    @cached_property
    def _numbered(self) -> tuple[Ints, Ints]:
        cells, counts = self.table.cells, self.shapes.counts
        seen = np.where(counts[:, None] > 0, cells, 0).reshape(-1, cells.shape[1])
        shape = np.arange(len(counts)).repeat(len(cells))
        base = max(len(counts), len(self.table.labels))
        return numbered_rows(np.column_stack([shape, seen]), base)

    @cached_property
    def sample(self) -> Ints:
        """sample[h, shape] is the number of the sample in which h labels that shape."""
        return self._numbered[1].reshape(-1, len(self.table.cells)).T

    @cached_property
    def shape(self) -> Ints:
        """The shape of each sample."""
        return self._numbered[0] // len(self.table.cells)

    @cached_property
    def labeller(self) -> Ints:
        """For each sample, a hypothesis that gives its labels."""
        return self._numbered[0] % len(self.table.cells)

    @cached_property
    def orderings(self) -> Exact:
        return self.shapes.orderings[self.shape]

    @cached_property
    def mistakes(self) -> NDArray[np.int8]:
        """For each sample, the mistakes of each hypothesis."""
        cells = self.table.cells
        differs = cells[self.labeller][:, None] != cells
        counts = self.shapes.counts[self.shape].astype(np.int8)
        found: NDArray[np.int8] = (differs * counts[:, None]).sum(axis=2, dtype=np.int8)
        return found

    def outputs(self, family: Family, layer: Layer) -> NDArray[Any]:
        """outputs[row, s] marks the hypotheses that a layer may follow: several, if they tie.

        There is one row for all test points, or a row for each. A layer that has labels follows no
        hypothesis, and outputs[x, s] is then its label at x.
        """
        if layer.labels is not None:
            return layer.labels.reshape(len(self.table.points), -1)
        if layer.choices is None:
            rows = (
                selected(family, self.mistakes, self.m, row, layer.lambdas) for row in layer.psi
            )
            return np.array(list(rows))
        found: Marks = layer.choices[..., None] == np.arange(len(self.table.cells))
        return found

    def risk(
        self, layers: Iterable[tuple[Exact, NDArray[Any]]], target: int, epsilon: Number | None
    ) -> Risk:
        """A learner's cost on one target, as a function of the distribution.

        Each layer is its `outputs`, with the orderings of each sample on which it is followed.
        """
        cells, own = self.table.cells, self.sample[target]
        differs = cells != cells[target]
        bits = 1 << np.arange(cells.shape[1])
        forms: dict[Outcome, Exact] = defaultdict(lambda: np.zeros(len(own), dtype=object))
        for shares, outputs in layers:
            if outputs.dtype != bool:
                wrong = (bits @ (outputs[:, own] != cells[target, :, None]))[:, None]
            elif len(outputs) == 1:
                wrong = np.where(outputs[0, own], differs @ bits, 0)
            else:  # at each point, the worst of the hypotheses that tie there
                errs = (outputs[:, own] & differs.T[:, None]).any(axis=2)
                wrong = (bits @ errs)[:, None]
            for shape, (sets, share) in enumerate(zip(wrong.tolist(), shares[own], strict=True)):
                if share:
                    forms[frozenset(sets) - {0}][shape] += share
        return Risk(self.shapes, tuple(forms), np.array(list(forms.values())), epsilon)
