"""The game of `Learning/Finite/Errors/Game.lean`, on some of a model's tasks."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from functools import cached_property, reduce
from operator import and_
from typing import NamedTuple

from verifier.formal import packing
from verifier.formal.leave_one_out import LeanModel
from verifier.formal.project import KERNEL, literal


class Rules(NamedTuple):
    """What is known of the outputs of a family's learners."""

    commits: bool  # the test point makes no difference
    fits: bool  # an output makes no training mistake
    ranks: bool  # it comes first among the hypotheses that make no more mistakes


class Game:
    """Can a learner with these rules err at most `cap` times on each of the tasks `among`?

    Tasks are numbered afresh, in their order, and sets of hypotheses are bit masks.
    """

    def __init__(self, model: LeanModel, rules: Rules, cap: int, among: Iterable[int]) -> None:
        self.model, self.project, self.rules, self.cap = model, model.project, rules, cap
        self.n, self.among = model.n, sorted(among)
        self.everyone = (1 << model.table.height) - 1
        self.tasks = [model.examples(task) for task in self.among]
        self.queries = range(self.n * len(self.tasks))

    def of_task(self, task: int) -> range:
        return range(task * self.n, (task + 1) * self.n)

    def point(self, query: int) -> int:
        return self.tasks[query // self.n][query % self.n][0]

    @cached_property
    def answers(self) -> list[int]:
        """For each query, the hypotheses that are right."""
        return [self.model.table.columns[x][y] for task in self.tasks for x, y in task]

    def others(self, query: int) -> list[int]:
        """For each example of a query's sample, the hypotheses that fit it."""
        return [self.answers[q] for q in self.of_task(query // self.n) if q != query]

    def space(self, query: int) -> int:
        fitting: int = reduce(and_, self.others(query), self.everyone)
        return fitting

    def options(self, query: int) -> int:
        return self.space(query) if self.rules.fits else self.everyone

    def order(self, query: int) -> int:
        """Queries that share this have one order of the hypotheses."""
        return 0 if self.rules.commits else self.point(query)

    def _seen(self, query: int) -> Hashable:
        """All that a learner can tell of a query's sample."""
        if self.rules.fits and self.rules.ranks:
            return self.space(query)
        task, place = self.tasks[query // self.n], query % self.n
        return (*task[:place], *task[place + 1 :])

    @cached_property
    def decisions(self) -> list[list[int]]:
        """The queries, in groups that get one output."""
        groups = defaultdict(list)
        for query in self.queries:
            groups[self.order(query), self._seen(query)].append(query)
        return list(groups.values())

    @cached_property
    def name(self) -> str:
        """The game in Lean."""
        project, table = self.project, self.model.table
        project.imports(checkers=["Learning.Finite.Errors.Lower"])
        steps = len(self.queries) * (40 + self.n + table.width)
        project.spend(steps, f"an obstruction of {len(self.tasks):,} tasks", at_once=steps // 2)
        sample = f"Sample ({table.points}) Nat"
        tasks = packing.tree(project, "tasks", sample, map(literal, self.tasks))
        rules = f"⟨{', '.join(map(literal, self.rules))}⟩"
        fields = f"⟨{rules}, {self.n}, {self.cap}, {tasks}⟩"
        return project.datum("game", f"Game {table.masks}", fields)

    @cached_property
    def within(self) -> str:
        """A proof that a learner which keeps to the cap in the model does so on these tasks."""
        model, game = self.model, self.name
        if model.is_chosen:
            proof = f"Game.within_leaveOneOutOn (g := {game}) tasks {KERNEL}"
        else:
            distinct = f"(distinct := {literal(model.distinct)})"
            proof = f"Game.within_leaveOneOutAtMost (g := {game}) {distinct} {KERNEL}"
        return self.project.lemma(f"{game}.Within fun A => {model.at_most(self.cap)}", proof)
