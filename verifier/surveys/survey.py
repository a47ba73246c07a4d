"""Measuring some quantities and least errors on many classes: a row of values for each."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from verifier.classes.logic import Condition, Term, needs
from verifier.classes.table import Table
from verifier.exhaustive import small_learners
from verifier.kernel.errors import BadInput, PastLimit, Stopped
from verifier.kernel.exact import Interval, Number, parse
from verifier.kernel.fields import Ints
from verifier.kernel.hints import NO_HINTS, Hints
from verifier.kernel.question import Answer
from verifier.kernel.run import Chore, Run
from verifier.learners.asking import between_families, least_errors, narrow, posed
from verifier.learners.families import FAMILIES
from verifier.learners.models import Model
from verifier.quantities import defined
from verifier.quantities.catalogue import QUANTITIES
from verifier.quantities.defined import Definitions
from verifier.quantities.engine import measure
from verifier.quantities.record import OPEN
from verifier.surveys import terms as meaning
from verifier.surveys.terms import ENVELOPE, Settings

Cell = int | str | None  # an integer, "p/q", "lower..upper", or undefined
Row = tuple[Cell, ...]

UNKNOWN = ".."
# A short exhaustion comes first, then evidence, and last an exhaustion with no limit. So how short
# the first one is cannot decide whether a certificate is valid.
_ENDLESS = 1 << 62
_GLANCE = 2  # seconds for a value that is shown, and that no verdict needs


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


@dataclass
class _Plan:
    """How to measure the terms on classes of one size, where no setting varies any more."""

    undefined: str | None
    known: dict[Term, Cell] = field(default_factory=dict)  # with no work
    quantities: dict[Term, Settings] = field(default_factory=dict)
    errors: dict[Model, dict[str, list[Term]]] = field(default_factory=dict)  # by family
    envelopes: dict[Term, Model] = field(default_factory=dict)

    def add(self, term: Term, settings: Settings | None) -> None:
        if settings is None:
            self.known[term] = None
        elif term.name in QUANTITIES:
            self.quantities[term] = settings
        elif term.name == ENVELOPE:
            self.envelopes[term] = meaning.model(settings)
        else:
            families = self.errors.setdefault(meaning.model(settings), {})
            families.setdefault(term.name, []).append(term)

    def exhausted(self, tables: Ints, endless: bool) -> dict[Term, list[Cell]]:
        columns = {
            term: _batch(tables, term.name, endless, arguments)
            for term, arguments in self.quantities.items()
            if QUANTITIES[term.name].methods.batch
        }
        for model, families in self.errors.items():
            for name, errors in _least_errors(tables, model, families, endless).items():
                columns |= dict.fromkeys(families[name], errors)
        return columns

    def parts(self) -> list[list[Term]]:
        """The terms that are measured together.

        Each quantity is by itself, so that no inequality is assumed between the two sides of a
        conjecture.
        """
        together = [list(chain(*families.values())) for families in self.errors.values()]
        return [*([term] for term in self.quantities), *together, *([t] for t in self.envelopes)]

    def complete(self, run: Run, table: Table, cells: dict[Term, Cell], exhaust: bool) -> None:
        """Fill in those of these cells that are UNKNOWN."""
        for term, arguments in self.quantities.items():
            if cells.get(term) == UNKNOWN:
                cells[term] = encoded(measure(run, table, term.name, self.undefined, **arguments))
            if exhaust and is_open((cells[term],)) and QUANTITIES[term.name].methods.batch:
                (cell,) = _batch(table.codes[None], term.name, True, arguments)
                cells[term] = cells[term] if cell == UNKNOWN else cell
        for model, families in self.errors.items():
            known = {name: cells.get(terms[0]) for name, terms in families.items()}
            if UNKNOWN in known.values():
                for name, cell in _errors(run, table, model, known, exhaust).items():
                    cells.update(dict.fromkeys(families[name], cell))
        for term, model in self.envelopes.items():
            if term in cells:
                cells[term] = _envelope(run, table, model)


class Filling:
    """The row of one class, which its `chores` fill in. What they do not reach stays open.

    `at` has the parameters of the range that the class belongs to. A limit that a chore meets is
    kept in `refusals`, since the row may turn out not to be needed. If it `takes_bounds`, a least
    error first gets those that need no list of all queries, as in `search`. With a `condition`,
    it leaves out the terms that can no longer change its truth.
    """

    def __init__(
        self,
        run: Run,
        survey: "Survey",
        table: Table,
        at: Mapping[str, int] | None = None,
        takes_bounds: bool = False,
        condition: Condition | None = None,
    ) -> None:
        self._takes_bounds, self._condition = takes_bounds, condition
        self.cells: dict[Term, Cell] = dict.fromkeys(survey.terms, UNKNOWN)
        self._refusals: list[tuple[Sequence[Term], BadInput]] = []  # each with its terms
        self.chores: list[Chore] = []
        self._run, self._own, self._table = run, survey.own, table
        self._parts: list[list[Term]] = []
        self._unfinished: list[list[Term]] = []
        parameters = {Term(name): value for name, value in (at or {}).items()}
        try:
            self._plan = survey.plan(parameters | meaning.sizes(*table.cells.shape))
            if survey.functions and (table.gaps is not None or survey.undefined is not None):
                raise BadInput(
                    f"your function {survey.functions[0]} cannot take a partial class: "
                    "--define is not supported with undefined labels"
                )
        except BadInput as refusal:
            self._refusals.append((survey.terms, refusal))
            return
        self.cells |= self._plan.known
        self._parts = [*([Term(name)] for name in survey.functions), *self._plan.parts()]
        self._unfinished = self._parts
        self.chores = [Chore(str(part[0]), partial(self._fill, part)) for part in self._parts]

    @property
    def is_finished(self) -> bool:
        return not self._unfinished

    @property
    def so_far(self) -> Row:
        return tuple(self.cells.values())

    @property
    def refusals(self) -> list[BadInput]:
        return [refusal for terms, refusal in self._refusals if self._needs(terms, {})]

    def _needs(self, terms: Sequence[Term], instead: Mapping[Term, Cell]) -> bool:
        """Whether some of these terms still matter, if some cells are taken `instead` of ours."""
        if self._condition is None:
            return True
        values = {term: decoded(cell) for term, cell in {**self.cells, **instead}.items()}
        return any(needs(self._condition, term, values) for term in terms)

    def row(self) -> Row:
        if self.refusals:
            raise self.refusals[0]
        return self.so_far

    def glance(self) -> list[BadInput]:
        """Give a moment to the terms that were left out. Says why some could not be measured."""
        left_out = {term for term in self.cells if not self._needs([term], {})}
        for part in self._parts:
            if is_open(tuple(self.cells[term] for term in left_out.intersection(part))):
                work = partial(self._measure, part, wholly=True)
                self._run.spare(Chore(str(part[0]), work), _GLANCE)
        return [refusal for _, refusal in self._refusals]

    def _fill(self, part: list[Term]) -> None:
        if self._needs(part, {}):
            self._measure(part)
        else:
            self._run.spare(Chore(str(part[0]), partial(self._measure, part)), 0)
        if not self._run.stopped:
            self._unfinished = [other for other in self._unfinished if other != part]

    def _measure(self, part: list[Term], wholly: bool = False) -> None:
        found: dict[Term, Cell] = dict.fromkeys(part, UNKNOWN)
        try:
            if (name := part[0].name) in self._own.names:
                rows = defined.rows_of(self._table)
                found[part[0]] = encoded(self._run.compute(name, self._own.value, name, rows))
            elif name in FAMILIES:
                self._bound_errors(part, found, wholly)
            else:
                self._plan.complete(self._run, self._table, found, exhaust=False)
        except BadInput as refusal:
            self._refusals.append((part, refusal))
        self.cells |= {term: _both(self.cells[term], cell) for term, cell in found.items()}

    def _bound_errors(self, part: list[Term], found: dict[Term, Cell], wholly: bool) -> None:
        """Fill in the families of one model, with whatever is proved before a limit."""
        from verifier.learners.unlisted import Listed, listed

        run, table, errors = self._run, self._table, self._plan.errors
        model = next(one for one in errors if part[0] in errors[one].get(part[0].name, ()))
        if not model.has_tasks(table):
            found.update(dict.fromkeys(part))
            return
        families, bounds = [FAMILIES[name] for name in errors[model]], between_families({})

        def is_wanted(name: str) -> bool:
            """Whether the condition is open without this family. Then it gets its exact value."""
            own = errors[model][name]
            others = {term: _both(self.cells[term], encoded(bounds[term.name])) for term in part}
            return self._needs(own, others | dict.fromkeys(own, UNKNOWN))

        if self._condition is not None and not wholly:
            bounds.wanted = is_wanted
        with suppress(Stopped):
            if self._takes_bounds:
                listing = listed(run, table, model, families, bounds, NO_HINTS)
            else:
                listing = Listed(posed(run, table, model, families))
            try:
                narrow(run, listing.questions, bounds, Hints(aids=listing.aids), listing.unlisted)
            except PastLimit:  # a method that the user has named needs the list
                if not listing.unlisted:
                    raise
                narrow(run, listing.questions, bounds, NO_HINTS)
            self._refusals += [(part, PastLimit(why)) for why in listing.excuses(bounds, NO_HINTS)]
        found.update({term: encoded(bounds[term.name]) for term in part})


def _both(earlier: Cell, later: Cell) -> Cell:
    """What two tries prove together. The later one may have been cut off sooner."""
    first, second = decoded(earlier), decoded(later)
    if not isinstance(first, Interval):
        return earlier
    if not isinstance(second, Interval):
        return later
    return encoded(Answer(first.lower, first.upper) & Answer(second.lower, second.upper))


@dataclass(frozen=True)
class Survey:
    """Each term is a size, a quantity, a family's least error, an envelope or a user's function."""

    terms: tuple[Term, ...]
    settings: Mapping[Term, Settings]  # of each quantity, family and envelope
    own: Definitions
    undefined: str | None  # the label that marks the gaps of a partial class
    _plans: dict[tuple[int, ...], _Plan] = field(default_factory=dict, init=False, compare=False)

    @classmethod
    def of(cls, terms: Sequence[Term], options: Mapping[str, Any]) -> "Survey":
        """The terms' own arguments go before the command's `options`."""
        withheld = meaning.contested(terms)
        settings = {term: meaning.settings(term, options, withheld) for term in terms}
        measured = {
            term: given
            for term, given in settings.items()
            if term.name in QUANTITIES or meaning.takes_model(term)
        }
        return cls(
            tuple(terms), measured, options["define"] or defined.NONE, options.get("undefined")
        )

    def only(self, terms: Iterable[Term]) -> "Survey":
        kept = tuple(terms)
        settings = {term: self.settings[term] for term in kept if term in self.settings}
        return replace(self, terms=kept, settings=settings)

    def joined(self, other: "Survey") -> "Survey":
        terms = tuple(dict.fromkeys([*self.terms, *other.terms]))
        return replace(self, terms=terms, settings={**other.settings, **self.settings})

    @property
    def functions(self) -> list[str]:
        """The user's functions among the terms."""
        return [term.name for term in self.terms if term.name in self.own.names]

    @property
    def sensitive(self) -> list[str]:
        """Those of them that may tell a class from a renamed copy."""
        return [name for name in self.functions if name not in self.own.promised]

    def declare(self, run: Run) -> None:
        """Have the result name its defaults and models, and the functions that it believes."""
        notes = []
        for term, given in self.settings.items():
            if term.name in QUANTITIES:
                for p in meaning.arguments_of(term).values():
                    if run.arguments[p.name] is None:
                        run.resolve(**{p.name: p.default})
            else:
                pairs = " Each hypothesis is paired with the uniform distribution."
                notes.append(f"Model: {meaning.model(given)}.{pairs * (given['m'] is not None)}")
        for p in (
            meaning.contested(self.terms) if any(term.name == "any" for term in self.terms) else ()
        ):
            notes.append(
                f"--{p.key} is not applied to the learners here: for that, write any({p.key}=2)."
            )
        for p in meaning.unused(self.terms, run.arguments):
            notes.append(f"--{p.key} has no effect here: no term takes it.")
        if self.undefined is not None and (classes := run.arguments["class_"]):
            labels = (table.labels for _, table in classes.members)
            if self.undefined not in chain.from_iterable(labels):
                notes.append(f"No cell has the label {self.undefined!r}.")
        run.notes += dict.fromkeys(notes)
        self.own.declare(run, self.functions)

    def values(self, row: Row) -> dict[Term, Number | Interval | None]:
        return dict(zip(self.terms, map(decoded, row), strict=True))

    def named(self, row: Row) -> dict[str, Number | Interval | None]:
        return {str(term): value for term, value in self.values(row).items()}

    def row(self, run: Run, table: Table, at: Mapping[str, int] | None = None) -> Row:
        """The values on one class, from evidence. Those that time does not reach stay open."""
        filling = Filling(run, self, table, at)
        run.share(filling.chores)
        return filling.row()

    def rows(self, run: Run, tables: Ints, proofs: bool) -> Iterator[Row]:
        """The values on each of many small tables of one shape. `proofs` forbids exhaustion.

        Each table stands for all its renamed copies. So a sensitive function is left undefined,
        for `on_copy` to fill in.
        """
        if not len(tables):
            return
        plan = self._plan_for(tables)
        columns: dict[Term, list[Cell]] = {
            term: [plan.known.get(term, UNKNOWN)] * len(tables) for term in self.terms
        }
        for name in self.functions:
            is_promised = name in self.own.promised
            values = self.own.column(name, tables) if is_promised else [None] * len(tables)
            columns[Term(name)] = list(map(encoded, values))
        if not proofs:
            exhausted = plan.exhausted(tables, endless=False)
            run.trusted_search |= bool(exhausted)
            columns |= exhausted
        for codes, *row in zip(tables, *(columns[term] for term in self.terms), strict=True):
            if UNKNOWN in row:
                cells = dict(zip(self.terms, row, strict=True))
                plan.complete(run, Table.of(codes), cells, exhaust=not proofs)
                row = [cells[term] for term in self.terms]
            yield tuple(row)

    def on_copy(self, row: Row, copy: Sequence[Sequence[int]]) -> Row:
        """One of those rows, with the sensitive functions' values on a copy of its class."""
        own = self.own
        return tuple(
            encoded(own.value(term.name, copy))
            if term.name in own.names and term.name not in own.promised
            else cell
            for term, cell in zip(self.terms, row, strict=True)
        )

    def exhausted(self, tables: Ints, endless: bool) -> dict[Term, list[Cell]]:
        """What the sizes and exhaustion settle on all the tables at once. UNKNOWN is the rest."""
        plan = self._plan_for(tables)
        known = {term: [cell] * len(tables) for term, cell in plan.known.items()}
        return known | plan.exhausted(tables, endless)

    def _plan_for(self, tables: Ints) -> _Plan:
        shape = tables.shape[1:]
        if shape not in self._plans:
            self._plans[shape] = self.plan(meaning.sizes(*shape))
        return self._plans[shape]

    def plan(self, variables: Mapping[Term, int]) -> _Plan:
        plan = _Plan(self.undefined)
        for term in self.terms:
            if term in self.settings:
                plan.add(term, meaning.resolved(term, self.settings[term], variables))
            elif term.name not in self.own.names:
                plan.known[term] = variables[term]
        return plan


def _batch(tables: Ints, name: str, endless: bool, arguments: Settings) -> list[Cell]:
    """A quantity on each table, by exhaustion."""
    record = QUANTITIES[name]
    where_defined = np.arange(len(tables))
    if record.binary_only:
        changes = np.diff(np.sort(tables, axis=1), axis=1) != 0
        where_defined = np.flatnonzero(changes.sum(axis=1).max(axis=1) < 2)
    cells: list[Cell] = [None] * len(tables)
    if len(where_defined) and record.methods.batch:
        values = record.methods.batch(tables[where_defined], endless, **arguments)
        for at, value in zip(where_defined.tolist(), values, strict=True):
            cells[at] = UNKNOWN if value == OPEN else encoded(value)
    return cells


def _least_errors(
    tables: Ints, model: Model, families: Collection[str], endless: bool
) -> dict[str, list[Cell]]:
    """The families' least errors on each table by exhaustion.

    That search knows only the best learner of a family, in leave-one-out with no other option.
    """
    if model.distinct and (model.n or 0) > tables.shape[2]:
        return dict.fromkeys(families, [None] * len(tables))
    known = [name for name in families if not FAMILIES[name].constant]
    if model.n is None or model != Model(model.n, model.distinct) or not known:
        return {}
    found = small_learners.settled(tables, model.n, model.distinct, known, _ENDLESS * endless)
    return {
        name: [UNKNOWN if error == OPEN else error for error in errors.tolist()]
        for name, errors in found.items()
    }


def _envelope(run: Run, table: Table, model: Model) -> Cell:
    from verifier.learners.least_envelope import least_envelope

    if not model.has_tasks(table):
        return None
    return encoded(least_envelope(run, table, model)[1])


def _errors(
    run: Run, table: Table, model: Model, known: Mapping[str, Cell], exhaust: bool
) -> dict[str, Cell]:
    """The least errors on one class, of which those that are `known` bound the others."""
    if not model.has_tasks(table):
        return dict.fromkeys(known)
    settled = {name: Answer(cell, cell) for name, cell in known.items() if isinstance(cell, int)}
    bounds = between_families(settled)
    least_errors(run, table, model, [name for name in known if name not in settled], bounds)
    if exhaust and not all(bounds[name].exact for name in known):
        for name, (error,) in _least_errors(table.codes[None], model, known, True).items():
            if isinstance(error, int):
                bounds.learn(name, Answer(error, error))
    return {name: encoded(bounds[name]) for name in known}
