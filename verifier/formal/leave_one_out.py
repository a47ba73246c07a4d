"""How a leave-one-out model is written in Lean."""

import numpy as np

from verifier.formal import packing
from verifier.formal.project import literal
from verifier.formal.tables import LeanTable
from verifier.kernel.errors import BadInput
from verifier.kernel.exact import Number
from verifier.kernel.fields import Ints
from verifier.kernel.run import Run
from verifier.learners.models import MODEL, NEIGHBOURS, Model
from verifier.learners.tasks import Tasks

_QUERY_STEPS = 20  # the least that Lean spends on a query
_WITHOUT_FORM = ("m", "randomized", "agnostic", "list", "votes")


def model_of(run: Run) -> Model:
    """The model of a run of `search` or `score`. Raises BadInput if it has no Lean form."""
    given = run.arguments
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
    """The tasks of a model. The query t·n + i leaves out the i-th example of the task t."""

    def __init__(self, table: LeanTable, model: Model, below: Number | None = None) -> None:
        self.below = below
        tasks = model.tasks(table.table, "multiset")
        assert model.n is not None and tasks.points is not None
        self.table, self.project, self.tasks = table, table.project, tasks
        self.n, self.distinct, self.is_chosen = model.n, model.distinct, bool(model.chosen)
        class_ = f"{table.height:,} × {table.width:,}"
        self.size = f"leave-one-out on {class_}, with {len(tasks.targets):,} tasks,"  # in a refusal
        self.project.spend(_QUERY_STEPS * len(tasks.task), self.size)
        self.points: list[list[int]] = tasks.points.tolist()
        self.targets: list[int] = tasks.targets.tolist()
        self.learner = f"Learner ({table.points}) Nat"
        self.project.imports(["Learning.Tasks"])
        if self.is_chosen:
            packing.require_listable(tasks.points.size + len(self.targets), "the list of tasks")
            self.project.define(
                "The tasks. Each has the row of its target, and its points in rising order.",
                f"noncomputable def tasks : List (Nat × List ({table.points}))",
                literal(list(zip(self.targets, self.points, strict=True))),
            )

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

    def numbers(self, some: Tasks) -> Ints:
        """For each of some tasks of this model, its number among them all."""

        def labelled(tasks: Tasks) -> list[tuple[int, ...]]:
            assert tasks.points is not None
            labels = self.table.rows[tasks.targets[:, None], tasks.points]
            return list(map(tuple, np.hstack([tasks.points, labels]).tolist()))

        number = {task: at for at, task in enumerate(labelled(self.tasks))}
        return np.array([number[task] for task in labelled(some)])

    def query(self, query: int) -> tuple[list[tuple[int, int]], int]:
        """The sample of a query, and its test point."""
        examples = self.examples(query // self.n)
        point, _ = examples.pop(query % self.n)
        return examples, point
