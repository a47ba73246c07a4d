"""`verify search` and `verify score`: the errors of learners on a user's own class."""

from collections.abc import Mapping, Sequence
from typing import Any

from verifier.classes.regularizer import REGULARIZER, Regularizer
from verifier.classes.table import Table
from verifier.kernel.bounds import Bounds, Inequality
from verifier.kernel.claim import Param, claim, fraction, one_of
from verifier.kernel.errors import BadInput
from verifier.kernel.exact import Number
from verifier.kernel.hints import Hints
from verifier.kernel.question import Answer, at_least
from verifier.kernel.run import Run
from verifier.learners.asking import (
    LEARNERS,
    PERHAPS_PARTIAL,
    TOLERANCE,
    chosen,
    included,
    is_below,
    modelled,
    narrow,
    posed,
    tolerating,
)
from verifier.learners.distributions import AllDistributions, WorstCase
from verifier.learners.failures import LeastFailure
from verifier.learners.families import FAMILIES, REGULARIZED, Family
from verifier.learners.learner import Layer, Learner, Rows, score_regularizer, selected
from verifier.learners.models import ALL, MODEL, NEIGHBOURS, TASKS, Model
from verifier.learners.multisets import Multisets, refuse_if_many
from verifier.learners.questions import Aid, Finite, deterministic, relaxations
from verifier.learners.tasks import Tasks


def _aids(
    questions: Mapping[str, Finite | AllDistributions],
) -> tuple[dict[str, Aid], list[Inequality]]:
    """Easier questions that are asked only for their lower bounds, and what each one bounds."""
    aids: dict[str, Aid] = {}
    inequalities = []
    for name, question in questions.items():
        for aid in () if isinstance(question, AllDistributions) else relaxations(question):
            if not (aid.family.unrestricted and aid.family.name in questions):
                key = f"{aid.name}, {aid.tasks.about}"
                # `about` only files evidence: it does not say which queries share a sample.
                if aids.setdefault(key, aid).tasks.has_queries_of(aid.tasks):
                    inequalities.append(Inequality(key, name))
    return aids, inequalities


@claim(
    "search",
    PERHAPS_PARTIAL,
    *MODEL,
    TASKS,
    *NEIGHBOURS,
    *LEARNERS,
    Param("below", fraction(), "with one family: is some learner's error strictly below this?"),
    TOLERANCE,
    methods=("sat", "ilp"),
    expected="solved",
    example="hexagon --n 2 --distinct",
)
def search(
    run: Run,
    class_: Table,
    family: tuple[str, ...] | None,
    mistakes: int | None,
    below: Number | None,
    tolerance: Number | None,
    **given: Any,
) -> None:
    """The least error of each family of learners.

    Choose one error model. With --n N it is leave-one-out: the error is the number of mistakes on
    the worst N labelled points. With --m M and --pairs it is i.i.d.: the error is the expected loss
    after M examples, for the worst pair of a target and a distribution.

    For each family, some learner has the error that is shown, and none has less. Where several
    hypotheses tie under a regularizer ψ, the worst of them counts. With --below, the question is
    whether some learner of one family has an error strictly below that number.
    """
    model = modelled(run, class_, **given)
    families = chosen(run, model, family, mistakes, below)
    names, width = [one.name for one in families], tolerating(run, model, tolerance)
    run.report(**dict.fromkeys(names, at_least(0)))
    questions = posed(run, class_, model, families)
    aids, from_aids = _aids(questions)
    bounds = Bounds({}, [*included(families), *from_aids])
    hints = Hints(below=below, tolerance=width, readable=True, aids=set(aids))
    narrow(run, {**questions, **aids}, bounds, hints)
    found = {name: bounds[name] for name in names}
    run.report(**found)
    run.show(found=found, questions=questions, aids=[(aids[key], bounds[key]) for key in aids])
    if below is not None:
        statement = f"some learner of the family {names[0]} has an error below {below}"
        run.asserts(statement, is_below(found[names[0]], below), id="below")


def _on_tasks(
    table: Table, model: Model, family: Family, psi: Rows, lambdas: Sequence[Number]
) -> Learner[Tasks]:
    tasks = model.tasks(table, family.scoring_detail(model.average))
    question = deterministic(tasks, model, family)
    if not isinstance(question, LeastFailure):
        return score_regularizer(question.tasks, family, psi, lambdas)
    if model.average:
        size = tasks.m
        minimisers = (selected(family, tasks.mistakes, size, row, lambdas) for row in psi)
        if any(marks.sum(axis=1).max() > 1 for marks in minimisers):
            raise BadInput(
                "this local ψ has ties, and with epsilon the worst way to break them on average "
                "is a search of its own: break them, or leave out average"
            )
    by_trial = score_regularizer(question.trials.as_tasks, family, psi, lambdas)
    return question.trials.judged(by_trial)


def _on_all_distributions(
    table: Table, model: Model, family: Family, psi: Rows, lambdas: Sequence[Number]
) -> WorstCase:
    assert model.m is not None
    refuse_if_many(table, model.m)
    multisets = Multisets(table, model.m)
    layer = Layer(psi=psi, lambdas=lambdas, shares=multisets.orderings)
    return WorstCase(Learner(family, multisets, [layer]), model.epsilon)


@claim(
    "score",
    PERHAPS_PARTIAL,
    *MODEL,
    TASKS,
    *NEIGHBOURS,
    Param("regularizer", REGULARIZER, "the regularizer ψ", required=True),
    Param("family", one_of(*REGULARIZED), "how ψ is used", "hard"),
    Param("lambda_", fraction(lambda x: x >= 0, "at least 0"), "λ, if weighted (default 1)"),
    Param("below", fraction(), "is the error strictly below this?"),
    TOLERANCE,
    expected="solved",
    example="hexagon --n 2 --distinct --regularizer instances/hexagon-psi.json",
)
def score(
    run: Run,
    class_: Table,
    regularizer: Regularizer,
    family: str,
    lambda_: Number | None,
    below: Number | None,
    tolerance: Number | None,
    **given: Any,
) -> None:
    """The error of a given regularizer, and its worst task.

    A regularizer ψ gives each hypothesis a number, and --family says how the learner uses it. A
    hard learner minimises ψ among the hypotheses that fit the sample. A weighted or weighted_fixed
    one minimises the mean loss on the sample plus λψ. The families local and local_soft do the
    same two things with a ψ(·, x) for each test point x. Where several hypotheses tie, the worst
    of them counts. The error models are those of `verify search`.
    """
    model, kind = modelled(run, class_, **given), FAMILIES[family].with_one_lambda
    model.learners(kind)
    width = tolerating(run, model, tolerance)
    if lambda_ is not None and not kind.shifted:
        raise BadInput(f"lambda belongs to weighted_fixed and local_soft, not to {family}")
    if regularizer.local and not kind.per_point:
        raise BadInput("a ψ with a list for each point needs the family local or local_soft")
    psi = regularizer.by_point(class_) if kind.per_point else [regularizer.psi(class_)]
    lambdas = [1 if lambda_ is None else lambda_] if kind.shifted else []
    run.resolve(lambda_=lambdas[0] if lambdas else None)
    run.report(error=at_least(0))
    learner = class_, model, kind, psi, lambdas
    if model.pairs == ALL:
        worst_case = run.compute("outputs", _on_all_distributions, *learner)
        error = run.ask(worst_case, at_least(0), Hints(below=below, tolerance=width))
    else:
        scored = run.compute("error", _on_tasks, *learner)
        error = Answer(scored.error, scored.error, None, scored)
    run.show(found={family: error})
    run.report(error=error)
    if below is not None:
        run.asserts(f"the error is below {below}", is_below(error, below), id="below")
