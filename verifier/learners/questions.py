"""Which question is that of a family's least error, in a model with finitely many tasks."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from verifier.classes.table import Table
from verifier.kernel.errors import PastLimit, refuse_above
from verifier.learners.failures import LeastFailure, Trials, with_all_words
from verifier.learners.families import ANY, Family, in_asking_order
from verifier.learners.game import Game
from verifier.learners.least_error import LeastError
from verifier.learners.lenient import LenientError
from verifier.learners.models import Model
from verifier.learners.randomized import Deterministic, RandomizedError
from verifier.learners.subsets import MAX_ORDERED
from verifier.learners.tasks import MAX_MISTAKES, Detail, Tasks, TooLarge

Finite = Deterministic | RandomizedError
Aid = Finite | LenientError
MAX_MIXED_QUERIES = 2_000_000
MAX_MIXED_OUTPUTS = 20_000_000  # samples × outputs


def _outputs(tasks: Tasks) -> int:
    return len(tasks.samples) * len(tasks.table.cells)


def _most_queries(model: Model) -> int | None:
    """The limit on queries, if it is lower than the usual one."""
    # In an average, no mixture is better than the best of its learners.
    return MAX_MIXED_QUERIES if model.randomized and not model.average else None


class Fitting(NamedTuple):
    """The question for each family that is within its limits, and the reason for each other one."""

    questions: dict[str, Finite]
    refusals: dict[str, str]

    @property
    def refusal(self) -> str:
        """Why they cannot all be listed."""
        name, reason = next(iter(self.refusals.items()))
        fit = f". It does fit {', '.join(self.questions)}: choose with family"
        return f"{name}: {reason}{fit if self.questions else ''}"


def fitting(table: Table, model: Model, families: Iterable[Family]) -> Fitting:
    """The questions are in the order in which to ask them."""
    most = _most_queries(model)
    mixes = most is not None
    built: dict[Detail, Tasks] = {}
    too_many: dict[Detail, PastLimit] = {}  # finding that out can take seconds

    def tasks(detail: Detail) -> Tasks:
        if detail in too_many:
            raise too_many[detail]
        try:
            built[detail] = built.get(detail) or model.tasks(table, detail, most=most)
        except PastLimit as error:
            too_many[detail] = error
            raise
        return built[detail]

    found = Fitting({}, {})
    for family in in_asking_order(families):
        try:
            if family.unrestricted and model.epsilon is not None:
                question = _any_word(table, model, most)
            else:
                question = deterministic(tasks(model.detail(family)), model, family)
            if mixes:
                size = _outputs(question.tasks)
                refuse_above(MAX_MIXED_OUTPUTS, size, "pairs of a sample and an output, to mix")
        except PastLimit as error:
            found.refusals[family.name] = str(error)
            continue
        # A mixture of one regularizer is that regularizer.
        is_mixed = mixes and not family.constant
        found.questions[family.name] = RandomizedError(question) if is_mixed else question
    return found


def on_tasks(table: Table, model: Model, families: Iterable[Family]) -> dict[str, Finite]:
    """The question for each family. Raises PastLimit unless they all fit."""
    found = fitting(table, model, families)
    if found.refusals:
        raise PastLimit(found.refusal)
    return found.questions


def deterministic(tasks: Tasks, model: Model, family: Family) -> Deterministic:
    """The question for a family that follows the rows of the tasks' table."""
    if not family.unrestricted:
        refuse_above(MAX_MISTAKES, _outputs(tasks), "pairs of a sample and a hypothesis")
    if family.members > 1:
        try:
            Game(tasks, family)
        except TooLarge as error:
            raise PastLimit(f"to list every output of {family.members} members, {error}") from None
    if model.epsilon is None:
        return LeastError(tasks, family)
    if family.per_point:
        return LeastFailure(tasks, family, model.epsilon)
    return LeastError(Trials(tasks, model.epsilon).of_outputs(), family)


def _any_word(table: Table, model: Model, most: int | None) -> Deterministic:
    """With ε, `any` outputs a whole word. It loses nothing by fitting the sample."""
    points = {x for _, chances in model.pairs_of(table) for x in chances}
    tasks = model.tasks(table, model.detail(ANY), with_all_words(model.marked(table), points), most)
    return deterministic(tasks, model, replace(ANY, per_point=False))


def relaxations(question: Finite) -> Iterator[Aid]:
    """Easier questions about the same tasks, whose values are no greater than this one's."""
    tasks, family = question.tasks, question.family
    if isinstance(question, RandomizedError):
        if family.regularized and isinstance(question.deterministic, LeastError):
            yield RandomizedError(LeastError(tasks, ANY))
        return
    if family.members > 1 and not family.unrestricted:
        yield LeastError(tasks, ANY)  # a vote is one way to predict, and listing votes is slow
    if tasks.points is not None or family.constant:
        return
    is_linear, mean = isinstance(question, LeastError), tasks
    if not tasks.average:
        mean = replace(tasks, average=True, unit=Fraction(tasks.unit) / len(tasks.targets))
        if family.ordered:
            yield replace(question, tasks=mean)
    weighs = family.regularized and not family.ordered
    if weighs and is_linear and len(tasks.table.cells) <= MAX_ORDERED:
        yield LenientError(mean, family)
    if tasks.average or len(tasks.task) > MAX_MIXED_QUERIES or _outputs(tasks) > MAX_MIXED_OUTPUTS:
        return
    if family.ordered:
        yield RandomizedError(question)
    if is_linear and not family.unrestricted:
        yield RandomizedError(LeastError(tasks, ANY))
