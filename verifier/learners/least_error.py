"""The least error of a family of learners, and the evidence for either side of it.

A `bound` in evidence is a cost: a whole number of the tasks' units.
"""

from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from verifier.kernel import fields, jit
from verifier.kernel.errors import require
from verifier.kernel.fields import Ints, Json
from verifier.kernel.question import Answer, Question, at_least, at_most, fingerprint
from verifier.learners.choices import Choices, Encoding
from verifier.learners.families import (
    Family,
    Lambdas,
    Scored,
    score_choices,
    score_regularizer,
)
from verifier.learners.tasks import Exact, Tasks, numbered, starts, totals

MAX_ORDERED = 21  # hypotheses in one part of the dynamic programme over subsets


class Obstruction(NamedTuple):
    """Why no learner of `family` does better: a rule, and the tasks that it needs."""

    family: str
    rule: str
    tasks: Ints | None = None
    weights: Ints | None = None


@dataclass(frozen=True, eq=False)
class LeastError(Question):
    """The least error, on some tasks, of any learner of a family."""

    tasks: Tasks
    family: Family

    @property
    def about(self) -> str:
        return f"{fingerprint(self.tasks.table.cells)}, {self.tasks.about}{self.family.about}"

    @property
    def name(self) -> str:  # type: ignore[override]
        return self.family.name

    def by_choices(self, choices: Json) -> Answer:
        """A hypothesis for each sample or, in `any`, for each sample and test point."""
        tasks, family = self.tasks, self.family
        require(not family.regularized, "this family needs a regularizer")
        count = family.decisions(tasks).max() + 1
        chosen = fields.indices(choices, len(tasks.table.cells), count)
        if family.max_mistakes is not None and not family.unrestricted:
            most = int(tasks.mistakes[np.arange(count), chosen].max())
            require(most <= family.max_mistakes, "a choice makes too many training mistakes")
        return self._above(score_choices(tasks, family, chosen))

    def by_regularizer(self, psi: Json, divisors: Json = (), use: Json = None) -> Answer:
        """Rows of ψ. λ is 1/divisor, and in `weighted` each sample says which it will `use`."""
        tasks, family = self.tasks, self.family
        require(family.regularized, "this family has no regularizer")
        hypotheses, points = tasks.table.cells.shape
        rows = fields.items(psi, points if family.per_point else 1)
        rows = [list(map(fields.integer, fields.items(row, hypotheses))) for row in rows]
        count = 0 if family.ordered else 1 if use is None else None
        lambdas = [Fraction(1, fields.integer(d, 1)) for d in fields.items(divisors, count)]
        if use is not None:
            require(family.lambdas is Lambdas.PER_SAMPLE, "λ may not depend on the sample")
            lambdas = [lambdas[i] for i in fields.indices(use, len(lambdas), len(tasks.samples))]
        return self._above(score_regularizer(tasks, family, rows, lambdas))

    def by_weights(self, bound: Json, tasks: Json, weights: Json) -> Answer:
        """Even the best option at every decision leaves a weighted mean cost above bound − 1.

        An option that alone costs some task that much is ruled out, even by a task of weight 0.
        """
        cap, among = fields.integer(bound, 1) - 1, self._some(tasks)
        given = fields.integers(weights, 0, 1 << 62, (len(among),))
        spread = totals(among, given, len(self.tasks.targets))
        total = Choices(self.tasks, self.family, among).least_total(spread, cap)
        require(total > cap * sum(given.tolist()), "the weights do not prove the bound")
        return self._below(cap + 1, "weights", among, given)

    def by_core(self, tasks: Json) -> Answer:
        """Whichever of these tasks is realised last errs wherever another of them disagrees."""
        whole, among = self.tasks, self._some(tasks)
        one_order = self.family.ordered and not self.family.per_point
        require(one_order and whole.points is not None, "only for hard, leave-one-out")
        inside = np.bincount(among, minlength=len(whole.targets))[whole.task] > 0
        asked, label = whole.asked[inside], whole.label[inside]
        labels = np.bincount(asked[numbered(asked * len(whole.table.labels) + label)[0]])
        inside[inside] = labels[asked] > 1
        return self._below(int(whole.costs(inside)[among].min()), "core", among)

    def by_refutation(self, bound: Json, tasks: Json, proof: Json) -> Answer:
        cap, among = fields.integer(bound, 1) - 1, self._some(tasks)
        Encoding(Choices(self.tasks, self.family, among), self.family).formula(cap).refute(proof)
        return self._below(cap + 1, "refutation", among)

    def by_branch_tree(self, bound: Json, tasks: Json, tree: Json) -> Answer:
        cap, among = fields.integer(bound, 1) - 1, self._some(tasks)
        program, kept = Encoding(Choices(self.tasks, self.family, among), self.family).program(cap)
        program.lower_bound(kept + 1, tree)
        return self._below(cap + 1, "branch-tree", among)

    def by_subsets(self, parts: Json) -> Answer:
        """Each part of the decisions costs at least what its own best order does.

        Part −1 is left out. The orders together make a regularizer, which is scored as any other.
        """
        tasks, family = self.tasks, self.family
        require(tasks.average and family.ordered, "only for an average of orders")
        choices, (hypotheses, points) = Choices(tasks, family), tasks.table.cells.shape
        count = len(choices.first)
        part = fields.integers(parts, -1, count, (count,))[choices.decision]
        cost = totals(choices.option, choices.amount, len(part))
        order = np.argsort(part, kind="stable")[np.count_nonzero(part < 0) :]
        psi, bound = np.zeros((points if family.per_point else 1, hypotheses), dtype=np.int64), 0
        for begin, end in pairwise([*starts(part[order]).nonzero()[0], len(order)]):
            options = order[begin:end]
            x, decision = choices.point[choices.decision[options]], choices.decision[options]
            require(x.min() == x.max(), "a part has two test points")
            members, member = np.unique(choices.hypothesis[options], return_inverse=True)
            require(len(members) <= MAX_ORDERED, "a part has too many hypotheses")
            begins = starts(decision)
            space = np.add.reduceat(1 << member, begins.nonzero()[0])[begins.cumsum() - 1]
            table = np.zeros((len(members), 1 << len(members)), dtype=cost.dtype)
            np.add.at(table, (member, space), cost[options])
            least, rank = np.zeros_like(table[0]), np.zeros_like(members)
            steps = table.size * len(members) * (part.max() + 1)
            loop = _best_order if cost.dtype == object else jit.fastest(_best_order, steps)
            loop(table, least, rank)
            psi[x[0], members], bound = rank, bound + int(least[-1])
        strict = psi.argsort(kind="stable").argsort()
        return self._below(bound, "subsets") & self.by_regularizer(strict)

    def _some(self, tasks: Json) -> Ints:
        among = fields.distinct(tasks, 1 if self.tasks.average else len(self.tasks.targets))
        require(len(among), "no task is named")
        return among

    def _above(self, learner: Scored) -> Answer:
        return at_most(learner.error(self.tasks), learner)

    def _below(self, bound: int, *reason: Any) -> Answer:
        return at_least(self.tasks.error(bound), Obstruction(self.name, *reason))


def _best_order(cost: Exact, least: Exact, rank: Ints) -> None:
    """cost[h, V] is what h costs on the version space V. least[U] becomes the least cost, over
    orders of U, of the version spaces within U: the first of U takes all that it is in.

    No sum exceeds the total weight, which fits the type of the arrays.
    """
    count, sets = cost.shape
    for h in range(count):
        row = cost[h]
        for g in range(count):
            bit = 1 << g
            for block in range(0, sets, 2 * bit):
                for u in range(block, block + bit):
                    row[u + bit] += row[u]
    for u in range(1, sets):
        least[u] = -1
        for h in range(count):
            if u >> h & 1 and not 0 <= least[u] <= cost[h, u] + least[u ^ 1 << h]:
                least[u] = cost[h, u] + least[u ^ 1 << h]
    u = sets - 1
    for place in range(count):
        for h in range(count):
            if u >> h & 1 and least[u] == cost[h, u] + least[u ^ 1 << h]:
                rank[h], u = place, u ^ 1 << h
                break
