"""Asking for the least errors of several families at once, with the options that say which."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple

from verifier.classes.constructions import CLASS, PARTIAL_CLASS
from verifier.classes.table import Table
from verifier.kernel.bounds import Bounds, Inequality
from verifier.kernel.claim import FLAG, Param, fraction, some_of, whole
from verifier.kernel.errors import BadInput
from verifier.kernel.exact import Number
from verifier.kernel.hints import Hints
from verifier.kernel.question import UNKNOWN, Answer, Question, at_least
from verifier.kernel.run import Run
from verifier.learners.distributions import AllDistributions
from verifier.learners.families import (
    ANY,
    CONSISTENT,
    DEFAULT,
    FAMILIES,
    PROPER,
    Family,
    in_asking_order,
    inclusions,
)
from verifier.learners.models import ALL, Chosen, Model
from verifier.learners.multisets import refuse_if_many
from verifier.learners.questions import Aid, Finite, on_tasks
from verifier.learners.randomized import RandomizedError
from verifier.learners.tasks import MAX_SAMPLE

_EVERY = "all"  # stands for every family
DEFAULT_TOLERANCE = Fraction(1, 1000)

THE_CLASS = Param("class_", CLASS, "the class", required=True, positional=True)
PERHAPS_PARTIAL = replace(THE_CLASS, kind=PARTIAL_CLASS)
LEARNERS = (
    Param(
        "family", some_of(*FAMILIES, _EVERY), "the families (default: all but local_soft and erm)"
    ),
    Param("mistakes", whole(0, MAX_SAMPLE), "proper may make at most so many training mistakes"),
    Param("randomized", FLAG, "a learner may be drawn at random", default=False),
)
TOLERANCE = Param(
    "tolerance",
    fraction(lambda x: Fraction(1, 10**6) <= x <= 1, "from 1/1000000 to 1"),
    f"with all distributions: how wide an interval may be (default {DEFAULT_TOLERANCE})",
)


def modelled(run: Run, table: Table, tasks: Chosen | None, **given: Any) -> Model:
    """The model that the options name. The result says what it is."""
    model = Model.of(tasks, **given)
    run.note(f"Model: {model}.")
    if tasks:
        run.qualify(
            f"on the {len(tasks):,} given tasks alone" if tasks[1:] else "on one task alone"
        )
    if table.gaps is not None:
        run.note("The class is partial: a task uses only points where its target is defined.")
    if model.undefined not in (None, *table.labels):
        run.note(f"No cell has the label {model.undefined!r}.")
    return model


class Findings(NamedTuple):
    """What a command about learners shows: the bounds on each family, with their witnesses."""

    found: Mapping[str, Answer]
    questions: Mapping[str, Finite | AllDistributions] = {}
    aids: Sequence[tuple[Aid, Answer]] = ()  # easier questions, which may have given lower bounds
    symmetries: Answer = UNKNOWN  # their number, with the generators as its lower witness


def chosen(
    run: Run, model: Model, names: Sequence[str] | None, mistakes: int | None, below: Number | None
) -> list[Family]:
    """The families that the options name. By default, those that all the options are for."""
    capped = [name for name, family in FAMILIES.items() if family.takes_cap]
    if not names and model.list:
        names = [ANY.name]
    elif not names and mistakes is not None:
        names = capped
    elif not names:
        names = [PROPER.name, CONSISTENT.name] if model.votes else DEFAULT
    families = [FAMILIES[name] for name in (FAMILIES if _EVERY in names else names)]
    if below is not None and len(families) != 1:
        raise BadInput("--below needs exactly one family: name it with --family")
    if mistakes is not None:
        if not any(family.takes_cap for family in families):
            raise BadInput(
                f"--mistakes is a cap for the family {' or '.join(capped)}: "
                "the others make no training mistakes, or as many as their rule says"
            )
        families = [one.capped(mistakes) if one.takes_cap else one for one in families]
    run.resolve(family=tuple(family.name for family in families))
    return families


def tolerating(run: Run, model: Model, tolerance: Number | None, below: Number | None) -> Number:
    """How wide an interval counts as solved. Only a supremum may be irrational."""
    if model.pairs != ALL:
        if tolerance is not None:
            raise BadInput("tolerance belongs to pairs all: every other value is found exactly")
        return 0
    if below is not None and tolerance not in (None, DEFAULT_TOLERANCE):
        run.note("The tolerance is not used: the bounds are narrowed until `below` is decided.")
    run.tolerance = tolerance or DEFAULT_TOLERANCE
    run.resolve(tolerance=run.tolerance)
    return run.tolerance


def is_below(answer: Answer, bound: Number) -> bool | None:
    at_or_above = answer.at_least(bound)
    return None if at_or_above is None else not at_or_above


def between_families(known: Mapping[str, Answer]) -> Bounds:
    """Bounds on the families' least errors. A larger family errs no more than one within it."""
    return Bounds(known, inclusions())


def included(families: Iterable[Family]) -> list[Inequality]:
    """The inclusions between all families, with these in place of their namesakes."""
    return inclusions((FAMILIES | {family.name: family for family in families}).values())


def posed(
    run: Run, table: Table, model: Model, families: Iterable[Family]
) -> Mapping[str, Finite | AllDistributions]:
    """The question of each family's least error."""
    if model.pairs != ALL:
        return run.compute("tasks", on_tasks, table, model, list(map(model.learners, families)))
    assert model.m is not None
    refuse_if_many(table, model.m)
    return {one.name: AllDistributions(table, model, one) for one in in_asking_order(families)}


def narrow(
    run: Run,
    questions: Mapping[str, Aid | AllDistributions],
    bounds: Bounds,
    hints: Hints,
    unlisted: Mapping[str, Question] | None = None,
) -> None:
    """Ask for some least errors together, also for those whose queries are `unlisted`."""
    for key, question in questions.items():
        if not isinstance(question, RandomizedError | AllDistributions):
            bounds.counts_in(key, question.tasks.unit)  # a mixture's cost need not be whole
        bounds.learn(key, at_least(0))
    run.settle({**(unlisted or {}), **questions}, bounds, hints)


def least_errors(
    run: Run, table: Table, model: Model, families: Iterable[str], bounds: Bounds | None = None
) -> dict[str, Answer]:
    """Each family's least error, such as `least_errors(run, table, Model(n=2), ["hard"])`."""
    bounds = bounds or between_families({})
    questions = posed(run, table, model, [FAMILIES[name] for name in families])
    narrow(run, questions, bounds, Hints(tolerance=DEFAULT_TOLERANCE))
    return {name: bounds[name] for name in questions}
