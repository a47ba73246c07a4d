"""`verify dim` and `verify pseudocube`."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from inspect import getdoc
from textwrap import fill
from typing import Any

from verifier.classes.constructions import PARTIAL_CLASS
from verifier.classes.table import Table
from verifier.kernel.claim import TEXT, Kind, Param, claim, names_like, require_among, whole
from verifier.kernel.errors import BadInput, refuse_above
from verifier.kernel.exact import Interval
from verifier.kernel.run import Chore, Run
from verifier.quantities import cited
from verifier.quantities.catalogue import QUANTITIES
from verifier.quantities.defined import DEFINE, Definitions, rows_of
from verifier.quantities.engine import Found, Measurement

DEFAULT_KINDS = ("vc", "natarajan", "ds", "graph")
MAX_WORDS = 100_000
_LABEL = Kind("undefined", TEXT.load)
# Each argument of a quantity, under its keyword. It has a default only where it is used.
_ARGUMENTS = {key: option for q in QUANTITIES.values() for key, option in q.arguments.items()}


def _takers(keyword: str) -> tuple[str, ...]:
    return tuple(name for name, record in QUANTITIES.items() if keyword in record.arguments)


def _kinds(
    given: tuple[str, ...] | None, has_regularizer: bool, define: Definitions | None
) -> tuple[str, ...]:
    """The default kinds are joined by those that a regularizer or the user's functions are for."""
    known = list(QUANTITIES)
    if define is not None:
        from verifier.surveys.terms import known_names

        known = known_names(define, known)
    if given is not None:
        require_among("kind", given, known)
        return given
    ordered = _takers("regularizer") if has_regularizer else ()
    return (*DEFAULT_KINDS, *ordered, *(define.names if define else ()))


def _arguments(run: Run, kinds: Sequence[str], options: dict[str, Any]) -> dict[str, Any]:
    """The quantities' arguments by keyword, from the options that set them."""
    arguments = {}
    for keyword, option in _ARGUMENTS.items():
        given = options[option.name]
        if set(kinds) & set(_takers(keyword)):
            arguments[keyword] = option.default if given is None else given
            run.resolve(**{option.name: arguments[keyword]})
        elif given is not None:
            takers = " and ".join(_takers(keyword))
            raise BadInput(f"--{option.key} matters only to the kinds {takers}")
    return arguments


@claim(
    "dim",
    Param("class_", PARTIAL_CLASS, "the class", required=True, positional=True),
    Param("kind", names_like(*QUANTITIES), "which values; by default " + ",".join(DEFAULT_KINDS)),
    *(replace(option, default=None) for option in _ARGUMENTS.values()),
    Param("undefined", _LABEL, "the label that means 'undefined' in a partial class"),
    DEFINE,
    methods=("sat", "ilp"),
    expected="solved",
    example="hexagon",
)
def dim(
    run: Run,
    class_: Table,
    kind: tuple[str, ...] | None,
    undefined: str | None,
    define: Definitions | None,
    **options: Any,
) -> None:
    """Dimensions of a class, each with a witness and a proof that it is exact."""
    regularizer = options["regularizer"]
    kinds = _kinds(kind, regularizer is not None, define)
    run.resolve(kind=kinds)
    own = [name for name in kinds if name not in QUANTITIES]
    if own and (undefined is not None or class_.gaps is not None):
        raise BadInput(f"your function {own[0]} cannot take a partial class")
    arguments = _arguments(run, kinds, options)
    if regularizer is not None:
        arguments["regularizer"] = regularizer.psi(class_)
    measurement = Measurement(run, class_, undefined, **arguments)
    if undefined is not None and measurement.codes.min() >= 0:
        run.note(f"No cell has the label {undefined!r}, so the class is total.")
    run.report(**dict.fromkeys(kinds, Interval()))

    def call(function: str) -> None:
        if define is not None:
            value = run.compute(function, define.value, function, rows_of(class_))
            run.report(**{function: value})

    calls = [Chore(name, partial(call, name)) for name in own]
    answers = measurement.take([name for name in kinds if name in QUANTITIES], calls)
    for name, answer in cited.narrowed(run, answers).items():
        run.report(**{name: answer})
        if answer is None:
            run.note(f"{name} is defined only where no point has more than two labels.")
            continue
        if not answer.exact and not run.stopped:
            run.note(f"{name} is only bounded. docs/limits.md says where its search gives up.")
        run.show(Found(class_, name, answer, undefined))
    if define is not None:
        define.declare(run, own)


_DEFINITIONS = (
    fill(f"{name}: {record.definition}", 96, subsequent_indent="    ")
    for name, record in QUANTITIES.items()
)
dim.function.__doc__ = "\n".join([getdoc(dim.function) or "", "", *_DEFINITIONS])


@claim(
    "pseudocube",
    Param(
        "class_", PARTIAL_CLASS, "the class to look in; without one, give --labels", positional=True
    ),
    Param("dim", whole(1, 64), "the dimension of the pseudocube", required=True),
    Param("labels", whole(1, 1000), "look in every class with this many labels"),
    Param("natarajan", whole(0, 64), "with --labels: the largest Natarajan dimension allowed"),
    methods=("sat",),
    example="hexagon --dim 2",
)
def pseudocube(
    run: Run, class_: Table | None, dim: int, labels: int | None, natarajan: int | None
) -> None:
    """Find a pseudocube, or prove that there is none.

    A word is the tuple of labels that a hypothesis gives to some points. A pseudocube is a
    non-empty set of words in which the label of any word at any point can be changed so as to give
    another word of the set.

    Given a class, the question is whether its words on some --dim points contain a pseudocube.
    Given --labels, it is whether any pseudocube has at most so many labels at each point.
    """
    from verifier.quantities.dimensions import AnyPseudocube, shatters

    if (class_ is None) == (labels is None):
        raise BadInput("give either a class or --labels, and not both")
    run.report(size=None)
    if class_ is not None:
        if natarajan is not None:
            raise BadInput("--natarajan goes with --labels, and not with a class")
        answer = shatters(Measurement(run, class_), "ds", dim)
        statement = f"some projection of the class contains a pseudocube of dimension {dim}"
        if run.asserts(statement, answer.at_least(dim), id="exists"):
            run.report(size=len(answer.lower_witness.rows))
            run.show(Found(class_, "ds", answer))
    elif labels is not None:
        refuse_above(MAX_WORDS, 1 << dim, "words")
        run.report(table=None)
        answer = run.ask(AnyPseudocube(dim, labels, dim if natarajan is None else natarajan))
        statement = f"some pseudocube of dimension {dim} has at most {labels} labels at each point"
        cap = "" if natarajan is None else f" and Natarajan dimension at most {natarajan}"
        if run.asserts(statement + cap, answer.truth, id="exists"):
            words = answer.lower_witness.tolist()
            run.report(size=len(words), table=words)
    if run.statements[0].truth is None:
        run.report(size=Interval())
