"""The least error of a family of learners, and the evidence for either side of it.

A `bound` in evidence is a cost: a whole number of the tasks' units.
"""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from verifier.classes.table import unique
from verifier.kernel import cubes, fields
from verifier.kernel.errors import require
from verifier.kernel.exact import Number, simplest
from verifier.kernel.fields import Ints, Json
from verifier.kernel.question import Answer, Question, at_least, at_most, fingerprint
from verifier.learners.encoding import Encoding
from verifier.learners.families import WEIGHTED_FIXED, Family, Lambdas
from verifier.learners.game import Game
from verifier.learners.learner import Learner, score_choices, score_regularizer
from verifier.learners.predictions import Beginnings, Predictions
from verifier.learners.subsets import best_orders
from verifier.learners.symmetric import symmetry
from verifier.learners.tasks import Tasks, numbered, totals

_OF_A_QUERY = "task", "sample", "point", "label", "weight"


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
        """A hypothesis for each sample or, in `any`, for each sample and test point.

        For a list or a vote, a row of members takes the place of the hypothesis.
        """
        tasks, family = self.tasks, self.family
        require(not family.regularized, "this family needs a regularizer")
        count = family.decisions(tasks).max() + 1
        shape = (count,) if family.members == 1 else (count, family.members)
        chosen = fields.integers(choices, 0, len(tasks.table.cells) - 1, shape)
        if family.max_mistakes is not None and not family.unrestricted:
            most = int(tasks.mistakes[np.arange(count), chosen.T].max())
            require(most <= family.max_mistakes, "a choice makes too many training mistakes")
        return _above(score_choices(tasks, family, chosen))

    def by_regularizer(self, psi: Json, divisors: Json = (), use: Json = None) -> Answer:
        """Rows of ψ. λ is 1/divisor, and in `weighted` each sample says which it will `use`."""
        tasks, family = self.tasks, self.family
        require(family.regularized, "this family has no regularizer")
        height = len(tasks.table.cells)
        rows = [fields.any_integers(row, height) for row in fields.items(psi, family.rows(tasks))]
        lambdas = [Fraction(1, fields.integer(d, 1)) for d in fields.items(divisors)]
        if use is None:
            require(len(lambdas) == (0 if family.ordered else 1), "the number of divisors is wrong")
        else:
            require(family.lambdas is Lambdas.PER_SAMPLE, "λ may not depend on the sample")
            lambdas = [lambdas[i] for i in fields.indices(use, len(lambdas), len(tasks.samples))]
        learner = score_regularizer(tasks, family, rows, lambdas)
        if not family.constant:
            return _above(learner)
        require(len(set(rows[0])) == 1, "ψ is not constant")
        worst = Obstruction(self.name, "ties", learner.costs.argmax(axis=0, keepdims=True))
        return Answer(learner.error, learner.error, worst, learner)

    def by_weights(self, bound: Json, tasks: Json, weights: Json) -> Answer:
        """Even the best option at every decision leaves a weighted mean cost above bound − 1.

        An option that alone costs some task that much is ruled out, even by a task of weight 0.
        """
        cap = _cap(bound)
        among = self._some(tasks)
        given = fields.integers(weights, 0, 1 << 62, (len(among),))
        spread = totals(among, given, len(self.tasks.targets))
        total = Game(self.tasks, self.family, among).least_total(spread, cap)
        require(total > cap * sum(given.tolist()), "the weights do not prove the bound")
        return self._below(cap + 1, "weights", among, given)

    def by_count(self, bound: Json, tasks: Json, weights: Json) -> Answer:
        """`weights`, where samples that no regularizer tells apart must get the same output."""
        proved = self.merged().by_weights(bound, tasks, weights)
        return replace(proved, lower_witness=proved.lower_witness._replace(rule="count"))

    def merged(self) -> "LeastError":
        """With one sample for each version space or, with one λ, for each list of mistakes."""
        require(self.family.ordered or self.family.shifted, "this family tells all samples apart")
        mistakes = self.tasks.mistakes
        seen = np.packbits(mistakes == 0, axis=1) if self.family.ordered else mistakes
        return replace(self, tasks=self.tasks.merged(seen))

    def by_core(self, tasks: Json) -> Answer:
        """Whichever of these tasks ψ ranks last is wrong wherever another of them disagrees."""
        whole = self.tasks
        among = self._some(tasks)
        require(self.family.ranks_tasks, "this family need not rank the tasks")
        require(whole.points is not None, "only for leave-one-out")
        require(whole.realizable, "only for tasks that a hypothesis fits")
        inside = np.bincount(among, minlength=len(whole.targets))[whole.task] > 0
        asked = whole.asked[inside]
        answers = numbered(asked * len(whole.table.labels) + whole.label[inside])[0]
        labels = np.bincount(asked[answers])  # that these tasks give after a sample, at a point
        contested = np.zeros_like(inside)
        contested[inside] = labels[asked] > 1
        return self._below(int(whole.costs(contested)[among].min()), "core", among)

    def by_merged_core(self, tasks: Json) -> Answer:
        """`core`, where tasks also disagree after samples that no regularizer tells apart."""
        return self.merged().by_core(tasks)

    def by_first(self) -> Answer:
        """The hypothesis that ψ ranks first is the output wherever none fits the sample better."""
        tasks, family = self.tasks, self.family
        require(family.regularized and not family.per_point, "this family has no first hypothesis")
        require(not tasks.average, "only for the worst task")
        worst = []
        for word, mistakes in zip(tasks.table.cells, tasks.mistakes.T, strict=True):
            costs = tasks.costs((mistakes == 0)[tasks.sample] & (word[tasks.point] != tasks.label))
            worst.append((int(costs.max()), int(costs.argmax())))
        bounds, among = zip(*worst, strict=True)
        return self._below(min(bounds), "first", unique(np.array(among)))

    def by_refutation(self, bound: Json, tasks: Json, proof: Json) -> Answer:
        cap = _cap(bound)
        among = self._some(tasks)
        Encoding(Game(self.tasks, self.family, among), self.family).formula(cap).refute(proof)
        return self._below(cap + 1, "refutation", among)

    def by_predictions(
        self, bound: Json, proof: Json, symmetries: Json = (), leading: Json = ()
    ) -> Answer:
        """A refutation of what a regularizer would have to predict.

        With one row of ψ, its cubes may be beginnings of the order. With a row for each point,
        `symmetries` may be broken on some `leading` queries. The two are never combined.
        """
        tasks, family = self.tasks, self.family
        require(family.regularized, "this family has no regularizer")
        cap = _cap(bound)
        images = [symmetry(tasks, family, field).queries for field in fields.items(symmetries)]
        predictions = Predictions(tasks, family, cap)
        if family.per_point:
            predictions.prefer_greatest(images, fields.indices(leading, len(tasks.task)))
            predictions.cnf.refute(proof)
        else:
            require(not images and not len(leading), "only a local family breaks symmetries")
            predictions.cnf.refute(proof, Beginnings(predictions))
        return self._below(cap + 1, "refutation", unique(tasks.task))

    def by_branch_tree(self, bound: Json, tasks: Json, tree: Json) -> Answer:
        cap = _cap(bound)
        among = self._some(tasks)
        program, kept = Encoding(Game(self.tasks, self.family, among), self.family).program(cap)
        program.lower_bound(kept + 1, tree)
        return self._below(cap + 1, "branch-tree", among)

    def by_subsets(self, parts: Json) -> Answer:
        """Each part of the decisions costs at least what its own best order does.

        Part −1 is left out. The orders together make a regularizer, which is scored as any other.
        """
        tasks, family = self.tasks, self.family
        require(tasks.average and family.ordered, "only for an average of orders")
        game = Game(tasks, family)
        count = len(game.first)
        part = fields.integers(parts, -1, count, (count,))
        bound, psi = best_orders(game, part, family.rows(tasks))
        return self._below(bound, "subsets") & self.by_regularizer(psi)

    def by_points(self, points: Json, evidence: Json, symmetries: Json = ()) -> Answer:
        """Evidence for `weighted_fixed` on the queries of each listed test point.

        Its bound holds at every point of that point's orbit, and the bounds add up.
        """
        require(self.splits, "only for an average of a soft local rule")
        width = len(self.tasks.table.points)
        listed = fields.indices(points, width).tolist()
        moves = [symmetry(self.tasks, self.family, g).points for g in fields.items(symmetries)]
        table = np.array(moves, dtype=np.int64).reshape(len(moves), width)
        counted: set[int] = set()
        total: Number = 0  # every learner errs at least so much on the points that are counted
        for x, piece in zip(listed, fields.items(evidence, len(listed)), strict=True):
            require(x not in counted, "a test point is counted twice")
            orbit = cubes.orbit([x], table)
            counted |= orbit
            total += len(orbit) * (self.at_point(x).check(piece).lower or 0)
        return at_least(simplest(total), Obstruction(self.name, "points"))

    @property
    def splits(self) -> bool:
        """Whether it is an average of a soft local rule, and so a sum over test points."""
        return self.tasks.average and self.family.per_point and self.family.shifted

    def at_point(self, x: int) -> "LeastError":
        """What a soft local rule has to decide at one test point."""
        tasks = self.tasks
        own = tasks.point == x
        require(own.any(), "no query has this test point")
        queries = {name: getattr(tasks, name)[own] for name in _OF_A_QUERY}
        return LeastError(replace(tasks, **queries), WEIGHTED_FIXED)

    def _some(self, tasks: Json) -> Ints:
        among = fields.distinct(tasks, 1 if self.tasks.average else len(self.tasks.targets))
        require(len(among), "no task is named")
        return among

    def _below(self, bound: int, *reason: Any) -> Answer:
        return at_least(self.tasks.error(bound), Obstruction(self.name, *reason))


def _above(learner: Learner[Tasks]) -> Answer:
    return at_most(learner.error, learner)


def _cap(bound: Json) -> int:
    """The greatest cost that a lower bound rules out."""
    return fields.integer(bound, 1) - 1
