"""What a claim is made of: parameters, and a function that asks questions and asserts."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal

from verifier.kernel import fields
from verifier.kernel.errors import BadInput, require
from verifier.kernel.exact import Number, parse
from verifier.kernel.fields import Json
from verifier.kernel.question import rejecting

if TYPE_CHECKING:
    from verifier.claims import Paper

Form = Literal[
    "integer",
    "number",
    "text",
    "texts",
    "flag",
    "undefined",
    "classes",
    "class_ranges",
    "choices",
    "definitions",
    "pairs",
    "planes",
    "predictions",
    "regularizers",
    "systems",
    "tasks",
]


@dataclass(frozen=True)
class Kind:
    """A type of parameter. `load` validates the form that a certificate holds; `dump` makes it.

    A dump that is a dict is stored under `inputs`, and any other under `params`. `name` picks
    the reader that takes users' own forms.
    """

    name: Form
    load: Callable[[Json], Any]
    dump: Callable[[Any], Json] = lambda value: value
    allowed: str = ""
    choices: tuple[str, ...] = ()  # the names that it chooses among, if it is such a choice
    default: Any = None  # these two are for a parameter that is declared by its kind alone
    help: str = ""


def _limited(
    name: Form, load: Callable[[Json], Any], test: Callable[[Any], bool], say: str
) -> Kind:
    def checked(field: Json) -> Any:
        value = load(field)
        if not test(value):
            shown = ",".join(value) if isinstance(value, tuple) else str(value)
            raise BadInput(f"must be {say}, not {shown[:60]}")
        return value

    return Kind(name, checked, allowed=say)


def whole(low: int, high: int, *, default: int | None = None, help: str = "") -> Kind:
    say = f"from {low:,} to {high:,}"
    kind = _limited("integer", fields.integer, lambda n: low <= n <= high, say)
    return replace(kind, default=default, help=help or "a whole number")


def between(low: Number | str, high: Number | str, *, default: Any = None, help: str = "") -> Kind:
    least, most = parse(str(low)), parse(str(high))
    kind = fraction(lambda x: least <= x <= most, f"from {least} to {most}")
    return replace(kind, default=default, help=help or "a number")


def fraction(test: Callable[[Number], bool] = lambda _: True, say: str = "a number") -> Kind:
    return _limited("number", fields.rational, test, say)


def one_of(*names: str, default: str | None = None, help: str = "") -> Kind:
    kind = _limited("text", TEXT.load, names.__contains__, "one of " + ", ".join(names))
    return replace(kind, choices=names, default=default, help=help or "a choice")


def some_of(*names: str) -> Kind:
    def test(chosen: tuple[str, ...]) -> bool:
        return 0 < len(chosen) == len(set(chosen) & set(names))

    kind = _limited("texts", fields.texts, test, "one or more of " + ", ".join(names))
    return replace(kind, choices=names)


def names_like(*names: str) -> Kind:
    """As `some_of`, where the user may define further names. The claim calls `require_among`."""
    return replace(some_of(*names), load=fields.names)


def require_among(key: str, chosen: Sequence[str], known: Sequence[str]) -> None:
    unknown = [name for name in chosen if name not in known]
    if unknown or not chosen:
        from difflib import get_close_matches

        close = get_close_matches(unknown[0].lower(), known, n=3) if unknown else []
        hint = f". Did you mean {' or '.join(close)}?" if close else ""
        given = ",".join(chosen)[:60]
        raise BadInput(f"{key} must be one or more of {', '.join(known)}, not {given}{hint}")


def _flag(field: Json) -> bool:
    require(isinstance(field, bool), "expected true or false")
    return bool(field)


FLAG = Kind("flag", _flag, default=False, help="a switch")
TEXT = Kind("text", lambda field: fields.texts([field])[0])


@dataclass(frozen=True)
class Param:
    """`name` is the keyword in Python: `class_` there is `class` in a certificate and an option."""

    name: str
    kind: Kind
    help: str
    default: Any = None
    required: bool = False
    positional: bool = False
    before: Any = None  # its value in certificates older than it, if that is not the default

    @property
    def key(self) -> str:
        return self.name.rstrip("_")


@dataclass(frozen=True)
class Claim:
    """A finite statement. Its function takes a `Run` and the parameters by keyword."""

    id: str
    function: Callable[..., None]
    params: tuple[Param, ...]
    paper: tuple[str, ...]
    infinitary: str
    methods: tuple[str, ...]
    expected: str
    example: str
    own: "Paper | None" = None  # the user's file that it comes from, which a verdict then trusts

    @property
    def statement(self) -> str:
        """The function's docstring: a title line, then the finite statement in full."""
        return inspect.getdoc(self.function) or ""

    @property
    def title(self) -> str:
        return self.statement.partition("\n")[0]

    def arguments(self, given: Mapping[str, Json], older: bool) -> dict[str, Any]:
        """The arguments, from their form in a certificate, which may be `older` than some."""
        found = {}
        for p in self.params:
            with rejecting(p.key):
                require(p.key in given or not p.required, "it is missing")
                absent = p.before if older and p.before is not None else p.default
                found[p.name] = p.kind.load(given[p.key]) if p.key in given else absent
        return found

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle by name, as a function is."""
        from pkgutil import resolve_name

        if self.own:
            return type(self.own).claim, (self.own, self.id)
        return resolve_name, (f"{self.function.__module__}:{self.function.__name__}",)


def claim(
    id: str,
    /,
    *params: Param,
    paper: tuple[str, ...] = (),
    infinitary: str = "",
    methods: tuple[str, ...] = (),
    expected: str = "holds",
    example: str = "",
    **kinds: Kind,
) -> Callable[[Callable[..., None]], Claim]:
    """Declare a claim. `methods` are those beside `auto`; `example` is a line of options."""
    for name, kind in kinds.items():
        if not isinstance(kind, Kind):
            raise TypeError(f"give the kind of {name}, as in {name}=whole(1, 8, default=3)")
        params += (Param(name, kind, kind.help, kind.default, required=kind.default is None),)
    return lambda function: Claim(
        id, function, params, paper, infinitary, ("auto", *methods), expected, example
    )
