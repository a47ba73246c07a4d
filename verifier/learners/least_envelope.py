"""Asking for the least DS dimension of an envelope, at the error that it is allowed."""

from verifier.classes.table import Table
from verifier.kernel.bounds import Bounds
from verifier.kernel.errors import BadInput
from verifier.kernel.exact import Number
from verifier.kernel.hints import Hints
from verifier.kernel.question import Answer, at_least
from verifier.kernel.run import Run
from verifier.learners.asking import narrow, posed
from verifier.learners.envelopes import LeastEnvelope
from verifier.learners.families import ANY, PROPER
from verifier.learners.models import ALL, NEIGHBOURS, Model

MAX_QUERIES = 200_000


def least_envelope(
    run: Run, table: Table, model: Model, error: Number | None = None, below: int | None = None
) -> tuple[Answer, Answer]:
    """The least error of `any`, and the least DS dimension of an envelope that errs no more.

    With `error` it may err so much, and there are no bounds until some learner is known to.
    """
    if model.pairs == ALL:
        raise BadInput(
            "an envelope needs finitely many tasks, as an error over all distributions is only "
            "ever bracketed: give pairs uniform, or a file"
        )
    neighbours = [p.name for p in NEIGHBOURS if getattr(model, p.name) != p.default]
    if neighbours:
        raise BadInput(f"--{neighbours[0]} is not supported with envelope")
    table = table.total("an envelope")
    tasks = run.compute("tasks", model.tasks, table, model.detail(PROPER), None, MAX_QUERIES)
    errors = Bounds({})
    just_above = None if error is None else (error // tasks.unit + 1) * tasks.unit
    narrow(run, posed(run, table, model, [ANY]), errors, Hints(below=just_above))
    least = errors[ANY.name]
    if error is None and least.exact:
        error = least.lower
    if error is None or not least.at_most(error):
        return least, Answer()
    question = LeastEnvelope(tasks, error, model.epsilon)
    return least, run.ask(question, at_least(0), Hints(below=below))
