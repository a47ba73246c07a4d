"""A learner's choices, and whether one regularizer explains them (Theorems 5.11 and 5.14)."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from verifier.classes.table import Table
from verifier.kernel import fields, orders
from verifier.kernel.claim import Kind
from verifier.kernel.cnf import Cnf
from verifier.kernel.errors import refuse_above, require
from verifier.kernel.fields import Ints, Json
from verifier.kernel.question import Answer, Question, no, yes
from verifier.learners.constraints import System, Whole, potential, times, whole

MAX_EDGES = 20_000_000  # samples × hypotheses
MAX_COMPARISONS = 400_000_000  # examples × hypotheses
MAX_SAT_ITEMS = 150


def _sizes(field: Json, least: int, total: int) -> Ints:
    sizes = fields.integers(field, least, total)
    require(sum(sizes.tolist()) == total, "the sizes do not add up")
    return sizes


@dataclass(frozen=True, eq=False)
class Menus(Question):
    """Does some injective ψ have each choice as the least item of its menu?

    `items` lists the menus one after another. None is empty.
    """

    name = "order"
    names: tuple[str, ...]
    items: Ints
    sizes: Ints
    chosen: Ints

    @cached_property
    def starts(self) -> Ints:
        return np.asarray(self.sizes.cumsum() - self.sizes)

    def menu(self, m: int) -> Ints:
        return self.items[self.starts[m] :][: self.sizes[m]]

    def by_order(self, psi: Json) -> Answer:
        rank = fields.distinct(psi, len(self.names), len(self.names))
        least = np.minimum.reduceat(rank[self.items], self.starts)
        require((least == rank[self.chosen]).all(), "a choice is not the least on its menu")
        return yes(rank)

    def by_outside(self, menu: Json) -> Answer:
        m = fields.integer(menu, 0, len(self.sizes) - 1)
        require(self.chosen[m] not in self.menu(m), "the choice is on its menu")
        return no(np.array([m]))

    def by_cycle(self, menus: Json) -> Answer:
        """Each menu offers the choice of the next, and passes it over."""
        cycle = fields.indices(menus, len(self.sizes))
        fields.distinct(self.chosen[cycle], len(self.names))
        require(len(cycle) > 1, "a cycle needs two steps")
        over = np.full(len(self.sizes), -1)
        over[cycle] = np.roll(self.chosen[cycle], -1)
        offered = np.logical_or.reduceat(self.items == over.repeat(self.sizes), self.starts)
        require(offered[cycle].all(), "a menu does not offer the next choice")
        return no(cycle)

    def by_refutation(self, proof: Json, menus: Json) -> Answer:
        self.formula().refute(proof)
        return self.by_cycle(menus)

    def formula(self) -> Cnf:
        """A tournament with no cyclic triangle, in which each choice beats its menu."""
        n = len(self.names)
        refuse_above(MAX_SAT_ITEMS, n, "hypotheses in a formula", "use another method than sat")
        cnf = Cnf("order")
        below = orders.comparisons(cnf, n, "below")
        for pair in np.unique(self.chosen.repeat(self.sizes) * n + self.items).tolist():
            choice, item = divmod(pair, n)
            if choice != item:
                cnf.add(below[choice, item])
        orders.make_transitive(cnf, below, n)
        return cnf

    def dump(self) -> Json:
        return {key: getattr(self, key) for key in ("names", "items", "sizes", "chosen")}

    @classmethod
    def load(cls, field: Json) -> "Menus":
        names = fields.names(field["names"])
        items = fields.indices(field["items"], len(names))
        sizes = _sizes(field["sizes"], 1, len(items))
        return cls(names, items, sizes, fields.indices(field["chosen"], len(names), len(sizes)))


def refuse_if_long(samples: int, examples: int, hypotheses: int) -> None:
    refuse_above(MAX_EDGES, samples * hypotheses, "samples × hypotheses")
    refuse_above(MAX_COMPARISONS, examples * hypotheses, "examples × hypotheses")


@dataclass(frozen=True, eq=False)
class ChoiceRecord(Question):
    """Does some ψ ≥ 0 make each output the unique minimiser of L̂ + λψ?

    `points` and `labels` list the samples one after another, and λ is numerator/denominator.
    """

    name = "weighted-regularizer"
    table: Table
    points: Ints
    labels: Ints
    sizes: Ints
    outputs: Ints
    numerators: Whole
    denominators: Whole

    @cached_property
    def mistakes(self) -> Ints:
        """A row for each sample, and a column for each hypothesis."""
        columns = self.table.cells.T.astype(np.min_scalar_type(len(self.table.labels)), order="C")
        counts = np.empty((len(self.sizes), len(self.table.hypotheses)), dtype=np.int64)
        starts = self.sizes.cumsum() - self.sizes
        for size in set(self.sizes.tolist()):
            at = starts[self.sizes == size, None] + np.arange(size)
            wrong = columns[self.points[at]] != self.labels[at, None]
            counts[self.sizes == size] = wrong.sum(axis=1)
        return counts

    def version_spaces(self) -> tuple[Menus, Ints]:
        """The menu of each realizable sample, and which samples those are."""
        consistent = self.mistakes == 0
        kept = np.flatnonzero(sizes := consistent.sum(axis=1))
        items = np.nonzero(consistent)[1]
        return Menus(self.table.hypotheses, items, sizes[kept], self.outputs[kept]), kept

    def multigraph(self) -> System:
        """Definition 5.13: ψ(A(S)) − ψ(g) < (L̂(g) − L̂(A(S)))/λ, and 0 ≤ 0 for g = A(S)."""
        names, output = self.table.hypotheses, self.outputs[:, None]
        rival = np.arange(len(names))
        excess = self.mistakes - np.take_along_axis(self.mistakes, output, axis=1)
        above = times(excess, self.denominators[:, None])
        below = times(self.numerators, np.maximum(self.sizes, 1))[:, None]
        return System(names, output, rival, output != rival, above, below)

    def by_solution(self, values: Json, scale: Json) -> Answer:
        """Definition 2.2, with each sample's objective multiplied through by its denominators."""
        psi, scale = potential(values, scale, len(self.table.hypotheses))
        loss = times(self.mistakes, times(self.denominators, scale)[:, None])
        objective = loss + times(times(self.numerators, np.maximum(self.sizes, 1))[:, None], psi)
        own = np.take_along_axis(objective, self.outputs[:, None], axis=1)
        require(((objective <= own).sum(axis=1) == 1).all(), "an output is not the one minimiser")
        return yes((psi, scale))

    def by_cycle(self, steps: Json) -> Answer:
        return self.multigraph().by_cycle(steps)

    def dump(self) -> Json:
        keys = "points", "labels", "sizes", "outputs", "numerators", "denominators"
        return {"table": self.table.dump()} | {key: getattr(self, key) for key in keys}

    @classmethod
    def load(cls, field: Json) -> "ChoiceRecord":
        table = Table.load(field["table"]).total()
        points = fields.indices(field["points"], len(table.points))
        labels = fields.indices(field["labels"], len(table.labels), len(points))
        sizes = _sizes(field["sizes"], 0, len(points))
        refuse_if_long(len(sizes), len(points), len(table.hypotheses))
        outputs = fields.indices(field["outputs"], len(table.hypotheses), len(sizes))
        above, below = (whole(field[key], len(sizes)) for key in ("numerators", "denominators"))
        require((above > 0).all() and (below > 0).all(), "λ is not positive")
        return cls(table, points, labels, sizes, outputs, above, below)


def _load(field: Json) -> Any:
    return (ChoiceRecord if "table" in field else Menus if "items" in field else System).load(field)


CHOICES = Kind("choices", _load, lambda given: given.dump(), "a learner (JSON) or menus (CSV)")
