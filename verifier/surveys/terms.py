"""What a term means: its name, and the settings that it has from its arguments and the command."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from verifier.classes import logic
from verifier.classes.conjecture import FUNCTIONS, Conjecture, term_of
from verifier.classes.logic import HYPOTHESES, POINTS, Term, Varying
from verifier.kernel.claim import FLAG, Param, require_among
from verifier.kernel.errors import BadInput, Invalid, PastLimit
from verifier.kernel.exact import simplest
from verifier.learners import models
from verifier.learners.asking import LEARNERS
from verifier.learners.families import FAMILIES
from verifier.learners.models import Model
from verifier.quantities.catalogue import QUANTITIES
from verifier.quantities.defined import DEFINE, Definitions

Settings = Mapping[str, Any]  # a quantity's keywords, or the fields of a model

ENVELOPE = "envelope"
NAMES = ("points", "hypotheses", *QUANTITIES, *FAMILIES, ENVELOPE)
SAMPLE_SIZE = "sample_size"
# A class's values are reported beside these, so nothing of the user's may have such a name.
_REPORTED = ("classes", "table", "at", "parameter", "skipped", "undecided", "none_up_to")
_RESERVED = (*NAMES, *FUNCTIONS, "implies", *_REPORTED)

_HELP = {
    "m": "i.i.d. with m uniform examples, for every target",
    "average": "the mean over targets",
    "list": "the k of list_ds (default 2) or, if that is not asked for, the list size of any",
}
_EVERY = {p.name: p for p in (*models.MODEL, *LEARNERS, *models.NEIGHBOURS)}
# A mark belongs to a class that is given, and not to a term. No renaming of labels would keep it.
UNDEFINED = _EVERY["undefined"]
# Each option of a model is also an argument of the terms that take a model.
_MODEL = {
    name: p
    for name, p in _EVERY.items()
    if name not in ("pairs", "family", "mistakes", "undefined")
}
# The options that belong to one kind of model alone, under the option that gives its sample size.
_OF_ONE_KIND = {"n": ("n", "distinct"), "m": ("m", "average", "epsilon")}
# The options of `dim` that hold for every class alike, such as --list.
_PLAIN = {
    p.name: p
    for record in QUANTITIES.values()
    for p in record.arguments.values()
    if p.kind.name == "integer"
}
_SHARED = _MODEL | {name: replace(p, default=None) for name, p in _PLAIN.items()}
OPTIONS = (*(replace(p, help=_HELP.get(p.name, p.help)) for p in _SHARED.values()), DEFINE)
PROOFS = Param(
    "proofs", FLAG, "treat each class as dim and search do: slower, with evidence", False
)


def known_names(define: Definitions | None, built_in: Collection[str] = NAMES) -> list[str]:
    own = define.names if define else ()
    if taken := [name for name in own if name in _RESERVED]:
        raise BadInput(f"your function {taken[0]} has the name of a built-in one: rename it")
    return [*built_in, *own]


def condition(text: str, define: Definitions | None, parameters: Sequence[str] = ()) -> Conjecture:
    """A condition on any of the quantities, the user's own among them, and on these parameters."""
    flags = [name for name, record in QUANTITIES.items() if record.condition]
    flags += define.names if define else ()
    known = known_names(define) + [name for name in parameters if name not in _RESERVED]
    return Conjecture(text, known, flags, parameters)


def listed(
    compute: Sequence[str], define: Definitions | None, parameters: Sequence[str] = ()
) -> list[Term]:
    """The terms of --compute."""
    known = known_names(define)
    require_among("compute", [text.partition("(")[0].strip() for text in compute], known)
    return [term_of(text, known, parameters) for text in compute]


def takes_model(term: Term) -> bool:
    return term.name in FAMILIES or term.name == ENVELOPE


def arguments_of(term: Term) -> Mapping[str, Param]:
    """The arguments that a term may have, each with the option that stands in for it."""
    if term.name in QUANTITIES:
        return {key: p for key, p in QUANTITIES[term.name].arguments.items() if p.name in _PLAIN}
    return _MODEL if takes_model(term) else {}


def contested(terms: Iterable[Term]) -> list[Param]:
    """The options that these quantities take and that a model has too. The quantities get them."""
    of_quantities = (
        p for term in terms if term.name in QUANTITIES for p in arguments_of(term).values()
    )
    return list({p.name: p for p in of_quantities if p.name in _MODEL}.values())


def settings(term: Term, options: Mapping[str, Any], withheld: Sequence[Param]) -> Settings:
    """A term's own arguments, and the command's `options` for the rest. Some may be `Varying`.

    A model does not take the `withheld` options.
    """
    params = arguments_of(term)
    own = {key: _checked(term, key, value) for key, value in term.arguments}
    shared = {key: options[p.name] for key, p in params.items()}
    if term.name in QUANTITIES:
        return QUANTITIES[term.name].completed(shared | own)
    if not takes_model(term):
        return {}
    shared |= {key: params[key].default for key in _dropped(term, options, withheld)}
    if shared["list"] is not None:  # the option allows more, as list_ds does
        shared["list"] = _checked(term, "list", shared["list"])
    given = shared | own | {"undefined": options.get("undefined")}
    if given["n"] is None and given["m"] is None:
        raise BadInput(f"{term} needs an error model: --n (leave-one-out) or --m (i.i.d.)")
    if term.name in FAMILIES:
        model(given).learners(FAMILIES[term.name])  # which refuses what the family cannot have
    elif model(given).randomized:
        raise BadInput("an envelope is for deterministic learners: leave randomized out")
    return given


def _dropped(term: Term, options: Mapping[str, Any], withheld: Sequence[Param]) -> list[str]:
    """The command's options that do not apply to the model of a term."""
    dropped = [p.name for p in withheld]
    for named, other in (("n", "m"), ("m", "n")):
        if named in dict(term.arguments) and options[other] is not None:
            dropped += _OF_ONE_KIND[other]
    return dropped


def unused(terms: Sequence[Term], options: Mapping[str, Any]) -> list[Param]:
    """The options that are given, and that none of the terms takes."""
    taken = set()
    for term in terms:
        dropped = _dropped(term, options, contested(terms)) if takes_model(term) else []
        for key, p in arguments_of(term).items():
            is_overridden = key in dropped or key in dict(term.arguments)
            if not is_overridden or options[p.name] == p.default:  # a result fills in defaults
                taken.add(p.name)
        if options["define"] and term.name in options["define"].names:
            taken.add(DEFINE.name)
    return [p for p in OPTIONS if p.name not in taken and options[p.name] is not p.default]


def _checked(term: Term, key: str, value: Any) -> Any:
    """An argument, checked as the option of its name would be."""
    params = arguments_of(term)
    if not params:
        raise BadInput(f"{term.name} takes no argument")
    if key not in params:
        raise BadInput(f"{term.name} has no argument {key}: it has {', '.join(params)}")
    if isinstance(value, Varying) and params[key].kind.name in ("integer", "number"):
        return value
    try:
        return params[key].kind.load(value)
    except (BadInput, Invalid) as error:
        raise BadInput(f"in {term}, {key}: {error}") from None


def varies(given: Settings) -> bool:
    return any(isinstance(value, Varying) for value in given.values())


def resolved(term: Term, given: Settings, variables: logic.Values) -> Settings | None:
    """The settings at these values of the variables, or None if the term has no meaning there.

    That is so with n = 0 or n = 3/2. A value that is only too large raises PastLimit.
    """
    found = dict(given)
    for key, setting in given.items():
        if not isinstance(setting, Varying):
            continue
        bounds = logic.bounds(setting.expression, variables)
        if bounds is None:
            return None
        if bounds.lower is None or not bounds.exact:
            raise BadInput(f"in {term}, {setting} is irrational: round it with floor or ceil")
        value, kind = simplest(bounds.lower), arguments_of(term)[key].kind
        try:
            found[key] = kind.load(value)
        except (BadInput, Invalid) as error:
            if kind.name == "integer" and isinstance(value, int) and value > 1:
                raise PastLimit(f"in {term}, {key} {error}") from None
            return None
    return found


class _Unresolved(int):
    """Stands for a varying setting in a model that is only validated and described."""

    words = ""

    def __format__(self, _: str) -> str:
        return self.words


def _placeholder(setting: Varying) -> int:
    found = _Unresolved(2)
    found.words = f"({setting})"
    return found


def model(given: Settings) -> Model:
    """The model with these settings. One that still has a varying setting is only to be read."""
    fields = {key: _placeholder(v) if isinstance(v, Varying) else v for key, v in given.items()}
    pairs = None if given["m"] is None else models.UNIFORM
    return Model(**fields, pairs=pairs)  # type: ignore[arg-type]


def sizes(hypotheses: int, points: int) -> dict[Term, int]:
    return {HYPOTHESES: hypotheses, POINTS: points}
