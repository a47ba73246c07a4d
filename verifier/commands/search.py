"""`verify search` and `verify score`: the errors of learners on a user's own class."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from typing import Any, get_args

from verifier.classes.constructions import CLASS
from verifier.classes.regularizer import REGULARIZER, Regularizer
from verifier.classes.table import Table
from verifier.kernel.bounds import Bounds
from verifier.kernel.claim import Param, claim, fraction, one_of, some_of
from verifier.kernel.errors import BadInput
from verifier.kernel.exact import Number
from verifier.kernel.question import Answer, at_least, at_most
from verifier.kernel.run import Run
from verifier.learners.families import (
    DEFAULT,
    FAMILIES,
    REGULARIZED,
    Family,
    Scored,
    in_asking_order,
    inclusions,
    score_regularizer,
)
from verifier.learners.least_error import LeastError
from verifier.learners.models import MODEL, Model
from verifier.learners.tasks import MAX_MISTAKES, Detail, PastLimit, Tasks, refuse_above

_CLASS = Param("class_", CLASS, "the class", required=True, positional=True)
_ALL = "all"  # stands for every family


def _tasks(
    table: Table, model: Model, families: Iterable[str], scoring: bool = False
) -> dict[str, Tasks]:
    built, tasks = {}, dict[str, Tasks]()
    for name in families:
        family = FAMILIES[name]
        detail = family.scoring_detail(model.average) if scoring else model.detail(family)
        try:
            if detail not in built:
                built[detail] = model.tasks(table, detail)
            size = len(built[detail].samples) * len(table.cells) * (not family.unrestricted)
            refuse_above(MAX_MISTAKES, size, "pairs of a sample and a hypothesis")
            tasks[name] = built[detail]
        except PastLimit as error:
            fit = f". It does fit {', '.join(tasks)}: choose with family" if tasks else ""
            raise BadInput(f"{name}: {error}{fit}") from None
    return tasks


def between_families(known: Mapping[str, Answer]) -> Bounds:
    """Bounds on the families' least errors. A larger family errs no more than one within it."""
    return Bounds(known, inclusions())


def narrow(run: Run, tasks: dict[str, Tasks], bounds: Bounds, **hints: Any) -> None:
    """Ask for the least error of each family on its tasks."""
    for name, own in tasks.items():
        bounds.counts_in(name, own.unit)
        bounds.learn(name, at_least(0))
    families = in_asking_order(FAMILIES[name] for name in tasks)
    questions = {family.name: LeastError(tasks[family.name], family) for family in families}
    run.settle(questions, bounds, **hints)


def least_errors(
    run: Run, table: Table, model: Model, families: Iterable[str], bounds: Bounds | None = None
) -> dict[str, Answer]:
    """Each family's least error, such as `least_errors(run, table, Model(n=2), ["hard"])`."""
    bounds = bounds or between_families({})
    tasks = run.compute("tasks", _tasks, table, model, families)
    narrow(run, tasks, bounds)
    return {name: bounds[name] for name in tasks}


def _gaps(found: dict[str, Answer]) -> Iterator[str]:
    """The families from best to worst where all are exact, and else each proved gap."""
    if all(answer.exact for answer in found.values()):
        ranked = sorted(found, key=lambda name: found[name].lower or 0)
        levels = [" = ".join(tied) for _, tied in groupby(ranked, lambda name: found[name].lower)]
        if len(found) > 1:
            yield f"Gaps: {' < '.join(levels)}." if len(levels) > 1 else "No gap between families."
        return
    for name, answer in found.items():
        if answer.upper is not None:
            worse = [other for other in found if found[other].at_most(answer.upper) is False]
            if worse:
                yield f"Gap: {name} is better than {', '.join(worse)}."


@claim(
    "search",
    _CLASS,
    *MODEL,
    Param("family", some_of(*FAMILIES, _ALL), "the families (default: all but local_soft)"),
    Param("below", fraction(), "with one family: is some learner's error strictly below this?"),
    methods=("sat", "ilp"),
    expected="solved",
    example="hexagon --n 2 --distinct",
)
def search(
    run: Run, class_: Table, family: tuple[str, ...] | None, below: Number | None, **given: Any
) -> None:
    """The least error of each family of learners.

    In one error model, leave-one-out (n) or i.i.d. (m), a learner of the family has this error and
    none has less. Among tied minimisers, the worst one answers. With `below`: some
    learner of the family, a counter-regularizer, has an error strictly below that number.
    """
    model, names = Model(**given), family or DEFAULT
    if _ALL in names:
        names = tuple(FAMILIES)
    if below is not None and len(names) != 1:
        raise BadInput("--below needs exactly one family: name it with --family")
    run.resolve(family=names)
    run.report(**dict.fromkeys(names, at_least(0)))
    run.note(f"Model: {model}.")
    # The families with the fewest samples come first, so that a refusal can name those that fit.
    asked = in_asking_order(FAMILIES[name] for name in names)
    asked.sort(key=lambda one: -get_args(Detail).index(model.detail(one)))
    tasks = run.compute("tasks", _tasks, class_, model, [one.name for one in asked])
    bounds = between_families({})
    narrow(run, tasks, bounds, below=below, readable=True)
    found = {name: bounds[name] for name in names}
    run.report(**found)
    run.show(found=found, tasks=tasks)
    if below is not None:
        none = found[names[0]].at_least(below)
        statement = f"some learner of the family {names[0]} has an error below {below}"
        run.asserts(statement, None if none is None else not none, id="below")
    for gap in _gaps(found):
        run.note(gap)


def _score(
    table: Table, model: Model, family: Family, psi: Any, lambdas: Any
) -> tuple[Tasks, Scored]:
    tasks = _tasks(table, model, [family.name], scoring=True)[family.name]
    return tasks, score_regularizer(tasks, family, psi, lambdas)


@claim(
    "score",
    _CLASS,
    *MODEL,
    Param("regularizer", REGULARIZER, "ψ", required=True),
    Param("family", one_of(*REGULARIZED), "how ψ is used", "hard"),
    Param("lambda_", fraction(lambda x: x >= 0, "at least 0"), "λ, if weighted (default 1)"),
    expected="solved",
    example="hexagon --n 2 --distinct --regularizer instances/hexagon-psi.json",
)
def score(
    run: Run,
    class_: Table,
    regularizer: Regularizer,
    family: str,
    lambda_: Number | None,
    **given: Any,
) -> None:
    """The error of a given regularizer, and its worst task.

    The learner minimises ψ in the version space (hard), ψ(·, x) there (local), or the mean loss on
    the sample plus λψ (weighted, weighted_fixed) or λψ(·, x) (local_soft). Where minimisers tie,
    the error is that of the worst learner that outputs one of them.
    """
    model, kind = Model(**given), FAMILIES[family].with_one_lambda
    weighted = kind.shifted
    if lambda_ is not None and not weighted:
        raise BadInput(f"lambda belongs to weighted_fixed and local_soft, not to {family}")
    if regularizer.local and not kind.per_point:
        raise BadInput("a ψ with a list for each point needs the family local or local_soft")
    psi = regularizer.by_point(class_) if kind.per_point else [regularizer.psi(class_)]
    lambdas = [1 if lambda_ is None else lambda_] * weighted
    run.resolve(lambda_=lambdas[0] if weighted else None)
    run.report(error=at_least(0))
    run.note(f"Model: {model}.")
    tasks, scored = run.compute("error", _score, class_, model, kind, psi, lambdas)
    run.report(error=scored.error(tasks))
    run.show(found={family: at_most(scored.error(tasks), scored)}, tasks={scored.family: tasks})
