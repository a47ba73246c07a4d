"""The quantities that a sweep computes on each of its classes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np

from verifier.classes.table import Table
from verifier.commands.search import between_families, least_errors
from verifier.exhaustive import small_learners
from verifier.kernel.claim import FLAG, Param
from verifier.kernel.errors import BadInput
from verifier.kernel.exact import Interval, Number, parse
from verifier.kernel.fields import Ints
from verifier.kernel.question import Answer
from verifier.kernel.run import Run
from verifier.learners import models
from verifier.learners.families import FAMILIES
from verifier.learners.models import Model
from verifier.quantities.catalogue import QUANTITIES
from verifier.quantities.engine import measure
from verifier.quantities.record import OPEN, load

Cell = int | str | None  # an integer, "p/q", "lower..upper", or undefined
Row = tuple[Cell, ...]

# A short exhaustion comes first, then evidence, and last an exhaustion with no limit. So how short
# the first one is cannot decide whether a certificate is valid.
_ENDLESS = 1 << 62
NAMES = ("points", "hypotheses", *QUANTITIES, *FAMILIES)
_HELP = {
    "m": "i.i.d. with m uniform examples, for every target",
    "average": "the mean over targets",
}
OPTIONS = (
    *(replace(p, help=_HELP.get(p.name, p.help)) for p in models.MODEL if p.name != "pairs"),
    Param("proofs", FLAG, "treat each class as dim and search do: slower, with evidence", False),
)


def _cell(value: Number) -> Cell:
    return int(value) if value.denominator == 1 else str(value)


def _encoded(answer: Interval | None) -> Cell:
    value = answer and answer.value
    if isinstance(value, Interval):
        return "..".join("" if side is None else str(side) for side in (value.lower, value.upper))
    return None if value is None else _cell(value)


def decoded(cell: Cell) -> Number | Interval | None:
    if not isinstance(cell, str):
        return cell
    if ".." in cell:
        return Interval(*(parse(side) if side else None for side in cell.split("..")))
    return parse(cell)


@dataclass(frozen=True)
class Survey:
    names: tuple[str, ...]
    model: Model | None
    proofs: bool

    @classmethod
    def of(cls, run: Run, names: Sequence[str], proofs: bool, **given: Any) -> "Survey":
        families = [name for name in names if name in FAMILIES]
        if families and given["n"] is None and given["m"] is None:
            raise BadInput(
                f"{families[0]} needs an error model: --n (leave-one-out) or --m (i.i.d.)"
            )
        if not families:
            return cls(tuple(names), None, proofs)
        model = Model(**given)
        pairs = (
            "" if model.m is None else " Each hypothesis is paired with the uniform distribution."
        )
        run.note(f"Model: {model}.{pairs}")
        return cls(tuple(names), model, proofs)

    def rows(self, run: Run, tables: Ints) -> Iterator[Row]:
        """The values on each of some tables of one shape."""
        (count, hypotheses, points), model = tables.shape, self.model
        families = [name for name in self.names if name in FAMILIES]
        known: dict[str, list[Cell]] = {
            "points": [points] * count,
            "hypotheses": [hypotheses] * count,
        }
        if count and not self.proofs:
            known |= self._exhausted(run, tables, families)
        undefined = families if model and model.distinct and (model.n or 0) > points else []
        if model and model.m is not None:  # the only pairs that no isomorphism changes
            uniform = (Fraction(1, points),) * points
            model = replace(model, pairs=tuple((h, uniform) for h in range(hypotheses)))
        for at, codes in enumerate(tables):
            cells: dict[str, Cell] = {
                n: column[at] for n, column in known.items() if column[at] != OPEN
            }
            cells |= dict.fromkeys(undefined)
            if model and any(name not in cells for name in families):
                cells |= self._errors(run, codes, model, families, cells)
            yield tuple([cells[n] if n in cells else self._dim(run, codes, n) for n in self.names])

    def _errors(
        self, run: Run, codes: Ints, model: Model, families: list[str], cells: dict[str, Cell]
    ) -> dict[str, Cell]:
        """The least errors, of which `cells` has those that a short exhaustion has settled."""
        known = {name: cell for name in families if isinstance(cell := cells.get(name), int)}
        bounds = between_families({name: Answer(cell, cell) for name, cell in known.items()})
        least_errors(run, Table.of(codes), model, [f for f in families if f not in known], bounds)
        if not self.proofs and model.n and not all(bounds[name].exact for name in families):
            errors = small_learners.settled(
                codes[None], model.n, model.distinct, families, _ENDLESS
            )
            for name, (error,) in errors.items():
                if error >= 0:
                    bounds.learn(name, Answer(int(error), int(error)))
        return {name: _encoded(bounds[name]) for name in families}

    def _exhausted(self, run: Run, tables: Ints, families: list[str]) -> dict[str, list[Cell]]:
        """What a short exhaustion settles on all the tables at once, with OPEN for the rest."""
        batched = [name for name in self.names if name in QUANTITIES and QUANTITIES[name].batch]
        found = {name: _batch(tables, name, endless=False) for name in batched}
        model = self.model
        if model and model.n and not (model.distinct and model.n > tables.shape[2]):
            errors = small_learners.settled(tables, model.n, model.distinct, families)
            found |= {name: column.tolist() for name, column in errors.items()}
        run.trusted_search |= bool(found)
        return found

    def _dim(self, run: Run, codes: Ints, name: str) -> Cell:
        """One quantity by itself, so that no inequality is assumed that a conjecture may test."""
        answer = measure(run, Table.of(codes), name)
        if answer and not answer.exact and not self.proofs and QUANTITIES[name].batch:
            (cell,) = _batch(codes[None], name, endless=True)
            if cell != OPEN:
                return cell
        return _encoded(answer)


def _batch(tables: Ints, name: str, endless: bool) -> list[Cell]:
    """A quantity on each table by exhaustion: None where it is undefined, and OPEN if not known."""
    record = QUANTITIES[name]
    defined = np.arange(len(tables))
    if record.binary_only:
        changes = np.diff(np.sort(tables, axis=1), axis=1) != 0
        defined = np.flatnonzero(changes.sum(axis=1).max(axis=1) < 2)
    cells: list[Cell] = [None] * len(tables)
    if len(defined):
        values = load(record.batch)(tables[defined], name, endless, **record.completed({}))
        for at, value in zip(defined.tolist(), values, strict=True):
            cells[at] = _cell(value)
    return cells
