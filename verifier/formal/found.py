"""The Lean form of a class that `find` or `hunt` gives: its values, and the condition on them."""

from collections.abc import Mapping
from typing import Any

from verifier.classes import logic
from verifier.classes.logic import HYPOTHESES, POINTS, Condition, Term, Truth
from verifier.formal import conditions
from verifier.formal.dimensions import DIMENSIONS, why_left_out
from verifier.formal.least_errors import FORMS, found_again
from verifier.formal.leave_one_out import option_without_form
from verifier.formal.project import Project
from verifier.formal.tables import LeanTable
from verifier.kernel.errors import BadInput
from verifier.kernel.exact import Interval, counted
from verifier.kernel.question import Answer
from verifier.kernel.run import Run
from verifier.render import commands
from verifier.surveys import terms


def export(project: Project, run: Run) -> None:
    given, class_ = run.arguments, commands.of(run.claim).found_class(run)
    if class_ is None:
        raise BadInput(f"{run.claim.id} has a Lean form only where it gives a class")
    classes = given.get("class_")
    parameters = [classes.parameter] if classes and classes.parameter else []
    text = given["condition" if run.claim.id == "find" else "conjecture"]
    parsed = terms.condition(text, given["define"], parameters)
    table = LeanTable(project, class_, given.get("undefined"))
    variables = {Term(name): value for name, value in run.values.get("at", {}).items()}
    variables |= terms.sizes(table.height, table.width)
    values = {term: run.values[str(term)] for term in parsed.terms}
    measured = terms.known_names(given["define"])  # these go before a parameter of the same name
    names = _sizes(table, parsed.terms)
    for term in [term for term in parsed.terms if term not in names]:
        name: str | None
        if term.name not in measured:
            name = conditions.rational(variables[term])
        elif term.name in FORMS:
            settings = terms.settings(term, given, terms.contested(parsed.terms))
            name = _least_error(
                table, term, values[term], terms.resolved(term, settings, variables)
            )
        else:
            name = _exported(table, term, values[term])
        if name:
            names[term] = name
    if all(term in names for term in parsed.terms):
        _condition(project, parsed.condition, values, names)
    else:
        project.leave_out("the condition, as not all its values are exact in Lean")
    if given.get("where"):
        project.leave_out("that the class meets the condition of --where")
    if run.claim.id == "hunt" and classes is None:
        project.leave_out("that no counterexample is smaller")
    if parameters:
        project.leave_out("all that is said of the other classes of the range")
    limits = [f"--{name}" for name in ("labels", "hypotheses", "symmetry") if given.get(name)]
    if limits:
        project.leave_out(f"that the table keeps to {' and '.join(limits)}")


def _sizes(table: LeanTable, needed: list[Term]) -> dict[Term, str]:
    """The class's two sizes, if the condition needs them."""
    project, names = table.project, {}
    if POINTS in needed:
        project.define("The number of points.", "abbrev points : Nat", str(table.width))
        proposition = "∀ row ∈ rows, row.length = points"
        words = f"The class has {counted(table.width, 'point')}."
        project.state("points_eq", words, proposition, _decided("points_eq"))
        names[POINTS] = "(points : Rat)"
    if HYPOTHESES in needed:
        pairs = table.height**2
        project.spend(pairs, f"a comparison of {table.height:,} rows", at_once=pairs)
        project.define("The number of hypotheses.", "abbrev hypotheses : Nat", str(table.height))
        project.state(
            "hypotheses_eq",
            f"The class has {counted(table.height, 'hypothesis', 'hypotheses')}.",
            f"rows.length = hypotheses ∧ rows.Nodup ∧ ∀ row ∈ rows, row.length = {table.width}",
            _decided("hypotheses_eq"),
        )
        names[HYPOTHESES] = "(hypotheses : Rat)"
    return names


def _least_error(
    table: LeanTable, term: Term, value: Any, settings: terms.Settings | None
) -> str | None:
    """`_exported`, for a family's least error in the model with these settings."""
    if settings is None or value is None:
        reason = "which is not defined for this class"
    elif option := option_without_form(model := terms.model(settings)):
        reason = f"as its option {option} has no Lean form"
    elif isinstance(value, Interval) and not value.exact:
        reason = "as its value is not exact"
    else:
        exact = value.lower if isinstance(value, Interval) else value
        return f"({found_again(table, term.name, model, int(exact or 0))} : Rat)"
    table.project.leave_out(f"{term.name}, {reason}")
    return None


def _exported(table: LeanTable, term: Term, value: Any) -> str | None:
    """State a term's bounds, or say why not. Gives its value as a Lean rational, if it is exact."""
    project = table.project
    bounds = value if isinstance(value, Interval) else Interval(value, value)
    if reason := why_left_out(term.name, value):
        project.leave_out(reason)
        return None
    dimension = DIMENSIONS[term.name](table, Answer(bounds.lower, bounds.upper))
    if not bounds.exact:
        dimension.state()
        return None
    project.define(f"The {dimension.words}.", f"abbrev {term.name} : Nat", str(bounds.lower))
    dimension.state(exact=term.name)
    return f"({term.name} : Rat)"


def _condition(
    project: Project, condition: Condition, values: logic.Values, names: Mapping[Term, str]
) -> None:
    truth = logic.truth(condition, values)
    if truth not in (Truth.TRUE, Truth.FALSE):
        project.leave_out("the condition, which these values do not settle")
        return
    try:
        proposition = conditions.proposition(condition, names)
    except BadInput as reason:
        project.leave_out(f"the condition, as {reason}")
        return
    project.state(
        "condition",
        f"At these values the condition is {truth.value}.",
        proposition if truth is Truth.TRUE else f"¬ ({proposition})",
        _decided("condition"),
    )


def _decided(name: str) -> str:
    return f"by unfold Statement.{name}; decide +kernel"
