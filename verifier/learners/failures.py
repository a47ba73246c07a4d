"""Tasks that cost a learner the chance that its loss is above ε. See docs/trust/failures.md.

A trial is a pair of a target and a distribution, together with one sample. The learner fails the
trial if its output after that sample has a loss strictly above ε.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from math import gcd, prod

import numpy as np

from verifier.classes.table import Table, unique
from verifier.kernel import fields
from verifier.kernel.cnf import Cnf
from verifier.kernel.errors import refuse_above
from verifier.kernel.exact import Number
from verifier.kernel.fields import Ints, Json
from verifier.kernel.question import Answer, Question, at_least, at_most
from verifier.learners.encoding import Encoding
from verifier.learners.families import Family, Marks
from verifier.learners.game import Game
from verifier.learners.learner import Learner, scored
from verifier.learners.least_error import LeastError, Obstruction
from verifier.learners.sums import at_most as at_most_weight
from verifier.learners.tasks import Exact, Tasks, starts, totals

MAX_WORDS = 100_000
MAX_LOSSES = 20_000_000  # pairs × outputs


@dataclass(frozen=True, eq=False)
class Trials:
    """The trials of some i.i.d. tasks, whose queries are listed trial by trial."""

    tasks: Tasks
    epsilon: Number

    @cached_property
    def begins(self) -> Ints:
        """The first query of each trial."""
        tasks = self.tasks
        return starts(tasks.task * len(tasks.samples) + tasks.sample).nonzero()[0]

    @cached_property
    def pair(self) -> Ints:
        return self.tasks.task[self.begins]

    @cached_property
    def chance(self) -> Exact:
        """The weight of each trial, which is that of all its queries."""
        return np.add.reduceat(self.tasks.weight, self.begins)

    @cached_property
    def allowed(self) -> Exact:
        """The greatest weight of wrong answers with which each trial is still passed."""
        scaled: Exact = self.chance.astype(object) * self.epsilon.numerator
        return (scaled // self.epsilon.denominator).astype(self.chance.dtype)

    @cached_property
    def as_tasks(self) -> Tasks:
        """The same queries, with a task for each trial."""
        sizes = np.diff(self.begins, append=len(self.tasks.task))
        trial = np.arange(len(sizes)).repeat(sizes)
        return replace(self.tasks, task=trial, targets=self.tasks.targets[self.pair], average=False)

    def costs(self, wrong: Exact) -> Exact:
        """For each pair the weight of its failed trials, given what each trial gets wrong."""
        failed = wrong > self.allowed
        return totals(self.pair[failed], self.chance[failed], len(self.tasks.targets))

    def costs_of(self, wrong: Marks) -> Exact:
        """For each pair the weight of its failed trials, given which queries are wrong."""
        return self.costs(self.as_tasks.costs(wrong))

    def judged(self, learner: Learner[Tasks]) -> Learner[Tasks]:
        """A learner that has been scored on `as_tasks`, with its cost on each pair."""
        return scored(self.tasks, learner.family, learner.layers, self.costs(learner.costs))

    def limit(self, cnf: Cnf, charges: Mapping[int, dict[int, int]], cap: int) -> None:
        """The failed trials of a pair weigh at most `cap`, or in an average those of all pairs.

        `charges[trial]` maps each literal to the weight of the answers that it says are wrong.
        """
        failures: dict[int, dict[int, int]] = defaultdict(dict)
        for trial, weights in sorted(charges.items()):
            total, allowed = sum(weights.values()), int(self.allowed[trial])
            if total > allowed:
                fails = cnf.var("fails", trial)
                # If the trial fails this says nothing. If not, `allowed` is left for the others.
                at_most_weight(cnf, weights | {-fails: total - allowed}, total)
                payer = 0 if self.tasks.average else int(self.pair[trial])
                failures[payer][fails] = int(self.chance[trial])
        for weights in failures.values():
            at_most_weight(cnf, weights, cap)

    def of_outputs(self) -> Tasks:
        """Tasks with one query for each trial, for learners that output a row of the table.

        The query is at a point that is added for the pair. There a row has the label 1 if its loss
        is above ε, and the right label is 0.
        """
        tasks, table = self.tasks, self.tasks.table
        pairs = len(tasks.targets)
        refuse_above(MAX_LOSSES, pairs * len(table.cells), "losses (pairs × outputs)")
        ends = np.append(self.begins[1:], len(tasks.task))
        above = np.zeros((len(table.cells), pairs), dtype=np.int64)
        for trial in starts(self.pair).nonzero()[0]:  # all trials of a pair give the same losses
            own = slice(self.begins[trial], ends[trial])
            wrong = table.cells[:, tasks.point[own]] != tasks.label[own]
            above[:, self.pair[trial]] = wrong @ tasks.weight[own] > self.allowed[trial]
        points = (*table.points, *(f"loss on pair {pair}" for pair in range(pairs)))
        common = gcd(*set(self.chance.tolist()))
        return replace(
            tasks,
            table=Table(np.hstack([table.cells, above]), table.labels, points, table.hypotheses),
            task=self.pair,
            sample=tasks.sample[self.begins],
            point=len(table.points) + self.pair,
            label=np.zeros_like(self.pair),
            weight=self.chance // common,
            unit=tasks.unit * common,
        )


def with_all_words(table: Table, points: set[int]) -> Table:
    """The class, followed by every other way to label these points with labels that they have."""
    labels = [
        sorted(set(column)) if x in points else column[:1]
        for x, column in enumerate(table.cells.T.tolist())
    ]
    refuse_above(MAX_WORDS, prod(map(len, labels)), "ways to label the points")
    members = set(map(tuple, table.cells.tolist()))
    words = [word for word in product(*labels) if word not in members]
    names = (" ".join(table.labels[y] for y in word) for word in words)
    cells = np.array([*table.cells.tolist(), *words])
    return Table(cells, table.labels, table.points, (*table.hypotheses, *names))


@dataclass(frozen=True, eq=False)
class LeastFailure(Question):
    """The least chance of a loss above ε, for a regularizer that chooses at each test point."""

    tasks: Tasks
    family: Family
    epsilon: Number

    @property
    def name(self) -> str:  # type: ignore[override]
        return self.family.name

    @property
    def about(self) -> str:
        return f"{LeastError(self.tasks, self.family).about}, a loss above {self.epsilon}"

    @cached_property
    def trials(self) -> Trials:
        return Trials(self.tasks, self.epsilon)

    def by_regularizer(self, psi: Json, divisors: Json = ()) -> Answer:
        """A regularizer, written as for `LeastError`."""
        by_trial = LeastError(self.trials.as_tasks, self.family).by_regularizer(psi, divisors)
        learner = self.trials.judged(by_trial.upper_witness)
        return at_most(learner.error, learner)

    def by_refutation(self, bound: Json, proof: Json) -> Answer:
        self.formula(fields.integer(bound, 1) - 1).refute(proof)
        everything = unique(self.tasks.task)
        return at_least(self.tasks.error(bound), Obstruction(self.name, "refutation", everything))

    def formula(self, cap: int) -> Cnf:
        """Satisfiable if some learner of the family costs no task more than `cap`."""
        encoding = Encoding(Game(self.trials.as_tasks, self.family), self.family)
        cnf = encoding.cnf
        charges: dict[int, dict[int, int]] = defaultdict(dict)
        for d, menu in encoding.menus.items():
            cnf.add(*(cnf.var("choose", d, option.hypothesis) for option in menu))
            for option, comparisons in menu.items():
                chosen = cnf.var("choose", d, option.hypothesis)
                for literal in comparisons:
                    cnf.add(-chosen, literal)
                # A decision answers at most one query of a trial, so it has one amount for it.
                for trial, amount in sorted(option.charges):
                    errs = cnf.var("errs", d, trial)
                    cnf.add(-chosen, errs)
                    charges[trial][errs] = amount
        self.trials.limit(cnf, charges, cap)
        return cnf
