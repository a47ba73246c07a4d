"""Measuring some quantities and least errors on many classes: a row of values for each."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from verifier.classes.conjecture import FUNCTIONS, Conjecture
from verifier.classes.logic import Term
from verifier.classes.table import Table
from verifier.exhaustive import small_learners
from verifier.kernel.claim import FLAG, Param
from verifier.kernel.errors import BadInput, Invalid, Stopped
from verifier.kernel.exact import Interval, Number, parse
from verifier.kernel.fields import Ints
from verifier.kernel.question import Answer
from verifier.kernel.run import Run
from verifier.learners import models
from verifier.learners.asking import LEARNERS, between_families, least_errors
from verifier.learners.families import FAMILIES
from verifier.learners.models import Model
from verifier.quantities import defined
from verifier.quantities.catalogue import QUANTITIES
from verifier.quantities.defined import DEFINE, Definitions
from verifier.quantities.engine import measure
from verifier.quantities.record import OPEN, load

Cell = int | str | None  # an integer, "p/q", "lower..upper", or undefined
Row = tuple[Cell, ...]

UNKNOWN = ".."
# A short exhaustion comes first, then evidence, and last an exhaustion with no limit. So how short
# the first one is cannot decide whether a certificate is valid.
_ENDLESS = 1 << 62
HYPOTHESES, POINTS = Term("hypotheses"), Term("points")
_ENVELOPE = "envelope"
NAMES = ("points", "hypotheses", *QUANTITIES, *FAMILIES, _ENVELOPE)
# A class's values are reported beside these, so no function of the user's may have such a name.
_REPORTED = ("classes", "table", "at", "parameter", "skipped", "undecided", "none_up_to")
_HELP = {
    "m": "i.i.d. with m uniform examples, for every target",
    "average": "the mean over targets",
}
_MODEL = {
    p.name: replace(p, help=_HELP.get(p.name, p.help))
    for p in (*models.MODEL, *LEARNERS)
    if p.name not in ("pairs", "family", "mistakes")
}
# The options of `dim` that hold for every class alike, such as --list.
_PLAIN = {
    p.name: p
    for record in QUANTITIES.values()
    for p in record.arguments.values()
    if p.kind.name == "integer"
}
OPTIONS = (*_MODEL.values(), *(replace(p, default=None) for p in _PLAIN.values()), DEFINE)
PROOFS = Param(
    "proofs", FLAG, "treat each class as dim and search do: slower, with evidence", False
)


def encoded(value: Number | Interval | None) -> Cell:
    value = value.value if isinstance(value, Interval) else value
    if isinstance(value, Interval):
        return "..".join("" if side is None else str(side) for side in (value.lower, value.upper))
    if value is None:
        return None
    return int(value) if value.denominator == 1 else str(value)


def decoded(cell: Cell) -> Number | Interval | None:
    if not isinstance(cell, str):
        return cell
    if ".." in cell:
        return Interval(*(parse(side) if side else None for side in cell.split("..")))
    return parse(cell)


def is_open(row: Row) -> bool:
    return any(isinstance(decoded(cell), Interval) for cell in row)


def known_names(define: Definitions | None, built_in: Collection[str] = NAMES) -> list[str]:
    own = define.names if define else ()
    if taken := [name for name in own if name in (*NAMES, *FUNCTIONS, "implies", *_REPORTED)]:
        raise BadInput(f"your function {taken[0]} has the name of a built-in one: rename it")
    return [*built_in, *own]


def condition(text: str, define: Definitions | None) -> Conjecture:
    """A condition on any of the quantities, the user's own among them."""
    flags = [name for name, record in QUANTITIES.items() if record.condition]
    return Conjecture(text, known_names(define), [*flags, *(define.names if define else ())])


@dataclass(frozen=True)
class Survey:
    """Each term is a size, a quantity, a family's least error, an envelope or a user's function."""

    terms: tuple[Term, ...]
    arguments: Mapping[Term, Mapping[str, Any]]  # of each quantity
    errors: Mapping[Model, Mapping[str, Sequence[Term]]]  # the terms of each model and family
    own: Definitions
    envelopes: Mapping[Term, Model] = field(default_factory=dict)

    @classmethod
    def of(cls, terms: Sequence[Term], define: Definitions | None, **options: Any) -> "Survey":
        """The terms' own arguments go before the command's `options`."""
        arguments, envelopes, errors = {}, {}, dict[Model, dict[str, list[Term]]]()
        for term in terms:
            if term.name in QUANTITIES:
                arguments[term] = _arguments(term, options)
            elif term.name in FAMILIES:
                errors.setdefault(_model(term, options), {}).setdefault(term.name, []).append(term)
            elif term.name == _ENVELOPE:
                envelopes[term] = _model(term, options)
                if envelopes[term].randomized:
                    raise BadInput(
                        "an envelope is for deterministic learners: leave randomized out"
                    )
            elif term.arguments:
                raise BadInput(f"{term.name} takes no argument")
        return cls(tuple(terms), arguments, errors, define or defined.NONE, envelopes)

    def declare(self, run: Run) -> None:
        """Have the result name its defaults and models, and the functions that it believes."""
        for term in self.terms:
            for p in QUANTITIES[term.name].arguments.values() if term.name in QUANTITIES else ():
                if p.name in _PLAIN and run.arguments[p.name] is None:
                    run.resolve(**{p.name: p.default})
        for model in dict.fromkeys([*self.errors, *self.envelopes.values()]):
            pairs = " Each hypothesis is paired with the uniform distribution."
            run.note(f"Model: {model}.{'' if model.m is None else pairs}")
        self.own.declare(run, [term.name for term in self.terms if term.name in self.own.names])

    def values(self, row: Row) -> dict[Term, Number | Interval | None]:
        return dict(zip(self.terms, map(decoded, row), strict=True))

    def named(self, row: Row) -> dict[str, Number | Interval | None]:
        return {str(term): value for term, value in self.values(row).items()}

    def row(self, run: Run, table: Table) -> Row:
        """The values on one class, from evidence. Those that time does not reach stay open."""
        cells = dict.fromkeys(self.terms, UNKNOWN) | _sizes(*table.cells.shape)
        for term in self.terms:
            if term.name not in QUANTITIES and cells[term] == UNKNOWN:
                table.total(term.name)
        try:
            for term in self.terms:
                if term.name in self.own.names:
                    rows = defined.rows_of(table)
                    cells[term] = encoded(run.compute(term.name, self.own.value, term.name, rows))
            self._complete(run, table, cells, exhaust=False)
        except Stopped:
            pass
        return tuple(cells[term] for term in self.terms)

    def rows(self, run: Run, tables: Ints, proofs: bool) -> Iterator[Row]:
        """The values on each of many small tables of one shape. `proofs` forbids exhaustion."""
        if not len(tables):
            return
        columns: dict[Term, list[Cell]] = {term: [UNKNOWN] * len(tables) for term in self.terms}
        columns |= {term: [size] * len(tables) for term, size in _sizes(*tables.shape[1:]).items()}
        for term in self.terms:
            if term.name in self.own.names:
                columns[term] = list(map(encoded, self.own.column(term.name, tables)))
        if not proofs:
            exhausted = self.exhausted(tables, endless=False)
            run.trusted_search |= bool(exhausted)
            columns |= exhausted
        for codes, *row in zip(tables, *(columns[term] for term in self.terms), strict=True):
            if UNKNOWN in row:
                cells = dict(zip(self.terms, row, strict=True))
                self._complete(run, Table.of(codes), cells, exhaust=not proofs)
                row = [cells[term] for term in self.terms]
            yield tuple(row)

    def exhausted(self, tables: Ints, endless: bool) -> dict[Term, list[Cell]]:
        """What exhaustion settles on all the tables at once, with UNKNOWN for the rest."""
        columns = {
            term: _batch(tables, term.name, endless, arguments)
            for term, arguments in self.arguments.items()
            if QUANTITIES[term.name].batch
        }
        for model, families in self.errors.items():
            for name, errors in _least_errors(tables, model, families, endless).items():
                columns |= dict.fromkeys(families[name], errors)
        return columns

    def _complete(self, run: Run, table: Table, cells: dict[Term, Cell], exhaust: bool) -> None:
        """Fill in the cells that are UNKNOWN.

        Each quantity is measured by itself, so that no inequality is assumed between the two
        sides of a conjecture.
        """
        for term, arguments in self.arguments.items():
            if cells[term] == UNKNOWN:
                cells[term] = encoded(measure(run, table, term.name, **arguments))
            if exhaust and is_open((cells[term],)) and QUANTITIES[term.name].batch:
                (cell,) = _batch(table.codes[None], term.name, True, arguments)
                cells[term] = cells[term] if cell == UNKNOWN else cell
        for model, families in self.errors.items():
            known = {name: cells[terms[0]] for name, terms in families.items()}
            if UNKNOWN in known.values():
                for name, cell in _errors(run, table, model, known, exhaust).items():
                    cells.update(dict.fromkeys(families[name], cell))
        for term, model in self.envelopes.items():
            cells[term] = _envelope(run, table, model)


def _sizes(hypotheses: int, points: int) -> dict[Term, Any]:
    return {HYPOTHESES: hypotheses, POINTS: points}


def _loaded(term: Term, params: Mapping[str, Param]) -> dict[str, Any]:
    """A term's own arguments, each checked as the option of its name would be."""
    found = {}
    for key, value in term.arguments:
        if key not in params:
            raise BadInput(
                f"{term.name} has no argument {key}: it has {', '.join(params) or 'none'}"
            )
        try:
            found[key] = params[key].kind.load(value)
        except (BadInput, Invalid) as error:
            raise BadInput(f"in {term}, {key}: {error}") from None
    return found


def _arguments(term: Term, options: Mapping[str, Any]) -> dict[str, Any]:
    record = QUANTITIES[term.name]
    params = {key: p for key, p in record.arguments.items() if p.name in _PLAIN}
    shared = {key: options[p.name] for key, p in params.items()}
    return record.completed(shared | _loaded(term, params))


def _model(term: Term, options: Mapping[str, Any]) -> Model:
    own = _loaded(term, _MODEL)
    shared = {name: options[name] for name in _MODEL}
    # A term that names the other kind of model takes nothing from the command's.
    if ("n" in own and shared["m"] is not None) or ("m" in own and shared["n"] is not None):
        shared = {name: p.default for name, p in _MODEL.items()}
    given = shared | own
    if given["n"] is None and given["m"] is None:
        raise BadInput(f"{term} needs an error model: --n (leave-one-out) or --m (i.i.d.)")
    return Model(**given, pairs=None if given["m"] is None else models.UNIFORM)


def _batch(tables: Ints, name: str, endless: bool, arguments: Mapping[str, Any]) -> list[Cell]:
    """A quantity on each table, by exhaustion."""
    record = QUANTITIES[name]
    where_defined = np.arange(len(tables))
    if record.binary_only:
        changes = np.diff(np.sort(tables, axis=1), axis=1) != 0
        where_defined = np.flatnonzero(changes.sum(axis=1).max(axis=1) < 2)
    cells: list[Cell] = [None] * len(tables)
    if len(where_defined):
        values = load(record.batch)(tables[where_defined], name, endless, **arguments)
        for at, value in zip(where_defined.tolist(), values, strict=True):
            cells[at] = UNKNOWN if value == OPEN else encoded(value)
    return cells


def _lacks_points(model: Model, points: int) -> bool:
    return model.distinct and (model.n or 0) > points


def _least_errors(
    tables: Ints, model: Model, families: Collection[str], endless: bool
) -> dict[str, list[Cell]]:
    """The families' least errors on each table by exhaustion, for deterministic leave-one-out."""
    if _lacks_points(model, tables.shape[2]):
        return dict.fromkeys(families, [None] * len(tables))
    if model.n is None or model.randomized:
        return {}
    found = small_learners.settled(tables, model.n, model.distinct, families, _ENDLESS * endless)
    return {
        name: [UNKNOWN if error == OPEN else error for error in errors.tolist()]
        for name, errors in found.items()
    }


def _envelope(run: Run, table: Table, model: Model) -> Cell:
    from verifier.learners.least_envelope import least_envelope

    if _lacks_points(model, len(table.points)):
        return None
    return encoded(least_envelope(run, table, model)[1])


def _errors(
    run: Run, table: Table, model: Model, known: Mapping[str, Cell], exhaust: bool
) -> dict[str, Cell]:
    """The least errors on one class, of which those that are `known` bound the others."""
    if _lacks_points(model, len(table.points)):
        return dict.fromkeys(known)
    settled = {name: Answer(cell, cell) for name, cell in known.items() if isinstance(cell, int)}
    bounds = between_families(settled)
    least_errors(run, table, model, [name for name in known if name not in settled], bounds)
    if exhaust and not all(bounds[name].exact for name in known):
        for name, (error,) in _least_errors(table.codes[None], model, known, True).items():
            if isinstance(error, int):
                bounds.learn(name, Answer(error, error))
    return {name: encoded(bounds[name]) for name in known}
