"""`verify search`: the least errors of learners on a user's own class."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from verifier.classes.symmetries import Symmetries
from verifier.classes.table import Table
from verifier.kernel.bounds import Bounds, Inequality
from verifier.kernel.claim import Param, claim, fraction
from verifier.kernel.errors import PastLimit, Stopped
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
    posed,
    tolerating,
)
from verifier.learners.distributions import AllDistributions
from verifier.learners.families import Family, in_asking_order
from verifier.learners.few_tasks import FewTasks
from verifier.learners.models import ALL, MODEL, NEIGHBOURS, TASKS, Model
from verifier.learners.near_targets import NearTargets
from verifier.learners.questions import Aid, Finite, relaxations
from verifier.learners.tasks import all_queries

_MANY_QUERIES = 1_000_000  # with fewer, listing them all is as quick as a look at a few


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


def _unlisted(
    table: Table, model: Model, families: Sequence[Family], refusal: str = ""
) -> Mapping[str, FewTasks | NearTargets]:
    """The questions that bound each family with no list of all queries, if the model has any."""
    if model.chosen or model.pairs == ALL or not model.has_tasks(table):
        return {}
    kind = NearTargets if model.n is None else FewTasks
    asked = in_asking_order(families)
    return {one.name: kind(table, model, model.learners(one), refusal) for one in asked}


def _is_large(table: Table, model: Model) -> bool:
    if model.n is not None:
        return all_queries(table, model.n, model.distinct) > _MANY_QUERIES
    assert model.m is not None
    return bool(table.cells.size * len(table.points) ** model.m > _MANY_QUERIES)


def _listed(
    run: Run, table: Table, model: Model, families: Sequence[Family], bounds: Bounds, hints: Hints
) -> Mapping[str, Finite | AllDistributions]:
    """Each family's question on all queries, unless they are not needed or are too many.

    Where they are many, `bounds` first learns what can be proved without them.
    """
    few = _unlisted(table, model, families)
    if few and (_is_large(table, model) or any(map(run.has_stored, few.values()))):
        run.settle(few, bounds, hints)
        if all(hints.is_enough(_attained(bounds[name])) for name in few):
            return {}
    try:
        return posed(run, table, model, families)
    except PastLimit as refusal:
        if not few:
            raise
        run.settle(_unlisted(table, model, families, str(refusal)), bounds, hints)
        if not all(hints.is_enough(bounds[name]) for name in few):
            run.note(f"Not all queries were looked at. To list them for {refusal}.")
        return {}


def _attained(known: Answer) -> Answer:
    """The bounds, less an upper bound that no learner goes with. A search should find one."""
    return known if known.upper_witness is not None else replace(known, upper=None)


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
    aids: dict[str, Aid] = {}
    try:
        questions = _listed(run, class_, model, families, bounds, hints)
    except Stopped:
        run.report(**{name: bounds[name] & trivial for name in names})
        run.show(Findings({name: bounds[name] for name in names}))
        raise
    early = {name: bounds[name] for name in names}
    if questions:
        aids, from_aids = _aids(questions)
        known = {name: _attained(early[name]) for name in names}
        bounds = Bounds(known, [*included(families), *from_aids])
        # Votes and mixtures of regularizers are slow from the start, so there the aids go first.
        is_slow = model.randomized or model.votes
        together = {**aids, **questions} if is_slow else {**questions, **aids}
        narrow(run, together, bounds, replace(hints, aids=set(aids)))
    found = {name: bounds[name] & early[name] & trivial for name in names}
    run.report(**found)
    symmetries = run.ask(Symmetries(model.marked(class_)))
    run.show(Findings(found, questions, [(aids[key], bounds[key]) for key in aids], symmetries))
    if below is not None:
        statement = f"some learner of the family {names[0]} has an error below {below}"
        run.asserts(statement, is_below(found[names[0]], below), id="below")
