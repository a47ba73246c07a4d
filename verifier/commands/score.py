"""`verify score`: the error of a user's own regularizer or learner."""

from typing import Any

from verifier.classes.regularizer import REGULARIZER, Regularizer
from verifier.classes.table import Table
from verifier.kernel.claim import Param, claim, fraction, one_of
from verifier.kernel.errors import BadInput
from verifier.kernel.exact import Number
from verifier.kernel.fields import Ints
from verifier.kernel.hints import Hints
from verifier.kernel.question import Answer, at_least
from verifier.kernel.run import Run
from verifier.learners import scoring
from verifier.learners.asking import (
    PERHAPS_PARTIAL,
    TOLERANCE,
    Findings,
    is_below,
    modelled,
    tolerating,
)
from verifier.learners.distributions import WorstCase
from verifier.learners.families import ANY, ERM, FAMILIES, HARD, REGULARIZED, Family
from verifier.learners.learner import Layer
from verifier.learners.models import ALL, MODEL, NEIGHBOURS, TASKS


def _regularized(
    table: Table, family: Family, regularizer: Regularizer | None, lambda_: Number | None
) -> Layer:
    """The rows of ψ and the λ that the options give a family."""
    if lambda_ is not None and not family.shifted:
        raise BadInput(f"lambda belongs to weighted_fixed and local_soft, not to {family.name}")
    if family.constant:
        if regularizer is not None:
            raise BadInput("erm takes no regularizer: its ψ is constant")
        return Layer(psi=[[0] * len(table.cells)])
    if regularizer is None:
        raise BadInput("score needs regularizer (ψ), or learner (a function), or the family erm")
    if regularizer.local and not family.per_point:
        raise BadInput("a ψ with a list for each point needs the family local or local_soft")
    psi = regularizer.by_point(table) if family.per_point else [regularizer.psi(table)]
    return Layer(psi=psi, lambdas=[1 if lambda_ is None else lambda_] if family.shifted else [])


@claim(
    "score",
    PERHAPS_PARTIAL,
    *MODEL,
    TASKS,
    *NEIGHBOURS,
    Param("regularizer", REGULARIZER, "the regularizer ψ"),
    Param("family", one_of(*REGULARIZED, ERM.name), "how ψ is used (default hard)"),
    Param("lambda_", fraction(lambda x: x >= 0, "at least 0"), "λ, if weighted (default 1)"),
    Param("learner", scoring.PREDICTIONS, "in place of ψ: function(sample, point) gives a label"),
    Param("below", fraction(), "is the error strictly below this?"),
    TOLERANCE,
    expected="solved",
    example="hexagon --n 2 --distinct --regularizer instances/hexagon-psi.json",
)
def score(
    run: Run,
    class_: Table,
    regularizer: Regularizer | None,
    family: str | None,
    lambda_: Number | None,
    learner: Ints | None,
    below: Number | None,
    tolerance: Number | None,
    **given: Any,
) -> None:
    """The error of a given regularizer or learner, and its worst task.

    A regularizer ψ gives each hypothesis a number, and --family says how the learner uses it. A
    hard learner minimises ψ among the hypotheses that fit the sample. A weighted or weighted_fixed
    one minimises the mean loss on the sample plus λψ. The families local and local_soft do the
    same two things with a ψ(·, x) for each test point x. Where several hypotheses tie, the worst
    of them counts. The family erm needs no ψ, as all that fit the sample tie.

    With --learner, a function is called on every sample and test point of the model, and the
    error is that of the labels which it returned. The error models are those of `verify search`.
    """
    model = modelled(run, class_, **given)
    width = tolerating(run, model, tolerance, below)
    if learner is None:
        name = family or HARD.name
        kind = model.learners(FAMILIES[name].with_one_lambda)
        layer = _regularized(class_, kind, regularizer, lambda_)
        run.resolve(family=name, lambda_=layer.lambdas[0] if layer.lambdas else None)
    else:
        for option, value in ("regularizer", regularizer), ("family", family), ("lambda", lambda_):
            if value is not None:
                raise BadInput(f"--{option} is not supported with --learner, which has no ψ")
        name, layer = ANY.name, Layer(labels=learner)
        kind = ANY if model.votes else model.learners(ANY)  # a vote comes to one prediction
        if model.votes:
            run.qualify("whether or not members of the class cast those votes")
        run.note(f"The error is that of {len(learner):,} predictions, which a certificate holds.")
    run.report(error=at_least(0))
    if model.pairs == ALL:
        everywhere = run.compute("outputs", scoring.on_multisets, class_, model, kind, layer)
        hints = Hints(below=below, tolerance=width)
        error = run.ask(WorstCase(everywhere, model.epsilon), at_least(0), hints)
    else:
        scored = run.compute("error", scoring.on_tasks, class_, model, kind, layer)
        error = Answer(scored.error, scored.error, None, scored)
    run.show(Findings({name: error}))
    run.report(error=error)
    if below is not None:
        run.asserts(f"the error is below {below}", is_below(error, below), id="below")
