"""How a leave-one-out model is written in Lean."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from verifier.formal import packing
from verifier.formal.project import literal
from verifier.formal.tables import LeanTable
from verifier.kernel.errors import BadInput
from verifier.kernel.exact import Number
from verifier.learners.models import MODEL, NEIGHBOURS, Model
from verifier.learners.tasks import Tasks, all_sets

_QUERY_STEPS = 20  # the least that Lean spends on a query
_WITHOUT_FORM = ("m", "randomized", "agnostic", "list", "votes")


def model_of(given: Mapping[str, Any]) -> Model:
    """The model that `search` or `score` was given. Raises BadInput if it has no Lean form."""
    if given.get("mistakes") is not None:
        raise BadInput("a result with --mistakes has no Lean form")
    options = {param.name: given[param.name] for param in (*MODEL, *NEIGHBOURS)}
    model = Model.of(given["tasks"], randomized=given.get("randomized", False), **options)
    if option := option_without_form(model):
        raise BadInput(f"a result with --{option} has no Lean form: only plain leave-one-out has")
    return model


def option_without_form(model: Model) -> str:
    """An option of the model that takes it beyond plain leave-one-out, or "" if it has none."""
    given = {option: getattr(model, option) for option in _WITHOUT_FORM}
    beyond = (name for name, value in given.items() if value is not None and value is not False)
    return next(beyond, "")


class LeanModel:
    """A model, whose tasks are listed only when they are needed.

    The query t·n + i leaves out the i-th example of the task t.
    """

    def __init__(self, table: LeanTable, model: Model, below: Number | None = None) -> None:
        assert model.n is not None
        self.table, self.project, self._model, self.below = table, table.project, model, below
        self.n, self.distinct, self.is_chosen = model.n, model.distinct, bool(model.chosen)
        self.learner = f"Learner ({table.points}) Nat"
        self.project.imports(["Learning.Tasks"])
        if self.is_chosen:
            packing.require_listable((self.n + 1) * len(self.targets), "the list of tasks")
            self.project.define(
                "The tasks. Each has the row of its target, and its points in rising order.",
                f"noncomputable def tasks : List (Nat × List ({table.points}))",
                literal(list(zip(self.targets, self.points, strict=True))),
            )

    @cached_property
    def tasks(self) -> Tasks:
        """They are counted first by their sets of points, each of which has a task."""
        table, queries = self.table.table, 0
        if not self.is_chosen:
            queries = all_sets(table, self.n, self.distinct) * self.n
            self.project.spend(_QUERY_STEPS * queries, self._sized(f"{queries // self.n:,} sets"))
        tasks = self._model.tasks(table, "multiset")
        size = self._sized(f"{len(tasks.targets):,} tasks")
        self.project.spend(_QUERY_STEPS * (len(tasks.task) - queries), size)
        return tasks

    def numbering(self, some: Tasks) -> "LeanModel":
        """The same model, in which only some of its tasks have a number."""
        model = LeanModel(self.table, self._model, self.below)
        model.tasks = some
        return model

    @cached_property
    def points(self) -> list[list[int]]:
        assert self.tasks.points is not None
        return list(self.tasks.points.tolist())

    @cached_property
    def targets(self) -> list[int]:
        return list(self.tasks.targets.tolist())

    @property
    def size(self) -> str:
        """Its name in a refusal."""
        return self._sized(f"{len(self.targets):,} tasks")

    def _sized(self, count: str) -> str:
        return f"leave-one-out on {self.table.height:,} × {self.table.width:,}, with {count},"

    @property
    def where(self) -> str:
        """Which tasks count, for a sentence."""
        if self.is_chosen:
            return "the given tasks"
        return f"the tasks of {self.n} {'distinct ' * self.distinct}point{'s' * (self.n > 1)}"

    def sentence(self, subject: str, side: str, error: int) -> str:
        """A "lower" or an "upper" bound in words, with what it means for `below`."""
        amount, which = ("least", "one") if side == "lower" else ("most", "each")
        mistakes = f"{error} leave-one-out mistake{'s' * (error != 1)}"
        words = f"{subject} makes at {amount} {mistakes} on {which} of {self.where}."
        if self.below is None or (error < self.below) != (side == "upper"):
            return words
        return f"{words} So the error is {'not ' * (side == 'lower')}below {self.below}."

    def at_most(self, bound: int | str) -> str:
        """That the learner `A` makes at most so many mistakes on every task."""
        if self.is_chosen:
            return f"LeaveOneOutOn (rowAt {self.table.width} rows) A tasks (k := {bound})"
        model = f"(n := {self.n}) (distinct := {literal(self.distinct)})"
        return f"LeaveOneOutAtMost H A {model} (k := {bound})"

    def examples(self, task: int) -> list[tuple[int, int]]:
        """A task's points, each with its label in Lean."""
        row = self.table.rows[self.targets[task]]
        return [(x, int(row[x])) for x in self.points[task]]

    def query(self, query: int) -> tuple[list[tuple[int, int]], int]:
        """The sample of a query, and its test point."""
        examples = self.examples(query // self.n)
        point, _ = examples.pop(query % self.n)
        return examples, point
