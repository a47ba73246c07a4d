"""`verify search`: the least errors of learners on a user's own class."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from verifier.classes.symmetries import Symmetries
from verifier.classes.table import Table
from verifier.kernel.bounds import Bounds, Inequality
from verifier.kernel.claim import Param, claim, fraction
from verifier.kernel.errors import Stopped
from verifier.kernel.exact import Number
from verifier.kernel.hints import Hints
from verifier.kernel.question import Answer
from verifier.kernel.run import Run
from verifier.learners.asking import (
    LEARNERS,
    PERHAPS_PARTIAL,
    TOLERANCE,
    Findings,
    chosen,
    included,
    is_below,
    modelled,
    narrow,
    tolerating,
)
from verifier.learners.distributions import AllDistributions
from verifier.learners.models import MODEL, NEIGHBOURS, TASKS
from verifier.learners.questions import Aid, Finite, relaxations
from verifier.learners.unlisted import attained, listed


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
    names, width = [one.name for one in families], tolerating(run, model, tolerance, below)
    bounds = Bounds({}, included(families))
    trivial = Answer(0, model.n or 1)  # no learner errs on more than every query
    hints = Hints(below=below, tolerance=width, readable=True)
    run.report(**dict.fromkeys(names, trivial))
    try:
        listing = listed(run, class_, model, families, bounds, hints)
    except Stopped:
        run.report(**{name: bounds[name] & trivial for name in names})
        run.show(Findings({name: bounds[name] for name in names}))
        raise
    early, questions = {name: bounds[name] for name in names}, listing.questions
    aids, from_aids = _aids(questions)
    known = {name: attained(early[name]) if name in questions else early[name] for name in names}
    bounds = Bounds(known, [*included(families), *from_aids])
    # Votes and mixtures of regularizers are slow from the start, so there the aids go first.
    is_slow = model.randomized or model.votes
    together = {**aids, **questions} if is_slow else {**questions, **aids}
    narrow(run, together, bounds, replace(hints, aids={*aids, *listing.aids}), listing.unlisted)
    for excuse in listing.excuses(bounds, hints):
        run.note(f"Not all queries were looked at. To list them for {excuse}.")
    found = {name: bounds[name] & early[name] & trivial for name in names}
    run.report(**found)
    symmetries = run.ask(Symmetries(model.marked(class_)))
    run.show(Findings(found, questions, [(aids[key], bounds[key]) for key in aids], symmetries))
    if below is not None:
        statement = f"some learner of the family {names[0]} has an error below {below}"
        run.asserts(statement, is_below(found[names[0]], below), id="below")
