"""What hard SRM selects, for every class of a census and every regularizer at once.

A set of hypotheses is a bit mask, and a regularizer is a row of ranks.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import product
from typing import Any

import numpy as np

from verifier.classes.constructions import CLASS
from verifier.classes.regularizer import Regularizer, ranks
from verifier.classes.table import Table
from verifier.commands import census
from verifier.commands.dimensions import GLOBAL
from verifier.kernel.claim import Param, whole
from verifier.kernel.errors import BadInput
from verifier.kernel.exact import Interval
from verifier.kernel.fields import Ints
from verifier.kernel.run import Run
from verifier.paper.steps import Steps, limit

MAX_HYPOTHESES = 62  # bits of a mask
MAX_ORDERED = 7  # hypotheses whose weak orders are all tried
MAX_SPACES = 100_000
_SHARD = 100  # classes


def class_params(most: int) -> tuple[Param, ...]:
    """What `class_or_census` takes, for a census of up to `most` hypotheses."""
    return (
        Param("points", whole(1, 8), "the census: points; 3 if left out"),
        Param("hypotheses", whole(1, most), "the census: hypotheses; 5 unless labels is given"),
        census.LABELS,
        Param("class_", CLASS, "one class, in place of a census"),
    )


CLASSES = class_params(MAX_ORDERED)
PSI = Param(
    "regularizer",
    GLOBAL,
    "with a class: one ψ, in place of every ψ",
)


@cache
def weak_orders(hypotheses: int) -> Ints:
    """Every ranking with ties: the ranks that are used are 0, 1, 2, ... with no gap."""
    every = product(range(hypotheses), repeat=hypotheses)
    return np.array([psi for psi in every if len(set(psi)) == max(psi) + 1])


def members(space: int) -> list[int]:
    return [h for h in range(space.bit_length()) if space >> h & 1]


def as_masks(marks: Any) -> Ints:
    return np.array(marks @ (1 << np.arange(marks.shape[-1])))


def version_spaces(cells: Ints, m: int | None = None) -> list[int]:
    """The version spaces of the realizable samples of size m, or of all sizes from 0."""
    examples = {mask for x in cells.T for mask in as_masks(x[:, None] == x).tolist()}
    found = set(examples) if m else {(1 << len(cells)) - 1}
    newest, size = set(found), 1
    while newest and size != m:  # an example may be repeated, so shorter samples count too
        before, size = set(found), size + 1
        for space in newest:
            found |= {space & example for example in examples} - {0}
            limit(len(found), MAX_SPACES, "version spaces", "try a smaller class")
        newest = found - before
    return sorted(found)


def minimisers(psi: Ints, space: int) -> Ints:
    """2.1: under each regularizer, all that hard SRM may output from this version space."""
    inside = np.array(members(space))
    ranked = psi.T[inside]
    return np.array((1 << inside) @ (ranked == ranked.min(axis=0)))


def on_masks(function: Callable[[int], int], masks: Ints) -> Ints:
    """A function of a set of hypotheses, evaluated once for each set that occurs."""
    distinct, where = np.unique(masks, return_inverse=True)
    return np.array([function(mask) for mask in distinct.tolist()])[where]


class Tally(Steps):
    """Statements about classes and regularizers, with totals and maxima to report."""

    def __init__(self) -> None:
        super().__init__()
        self.totals, self.maxima = Counter[str](), Counter[str]()

    def check_each(self, statement: str, truths: Any, cells: Ints, psi: Ints) -> None:
        """One case for each regularizer."""
        self.cases[statement] += len(psi)
        if not truths.all():
            case = f"the class {cells.tolist()}", f"ψ = {psi[truths.argmin()].tolist()}"
            self.failures.setdefault(statement, case)

    def largest(self, **values: Any) -> None:
        for name, value in values.items():
            self.maxima[name] = max(self.maxima[name], int(np.max(value)))

    def add(self, other: "Tally") -> None:
        self.cases.update(other.cases)
        self.totals.update(other.totals)
        self.largest(**other.maxima)
        self.failures = other.failures | self.failures


def class_or_census(run: Run, most: int, class_: Table | None, **shape: Any) -> Sequence[Ints]:
    """The one class, or every class of the census. None may have over `most` hypotheses."""
    if class_ and any(shape.values()):
        raise BadInput("give a class or a census, not both")
    if not class_:
        shape["points"] = shape["points"] or 3
        shape["hypotheses"] = shape["hypotheses"] or (None if shape["labels"] else 5)
        run.resolve(**shape)
    size = (
        len(class_.cells) if class_ else shape["hypotheses"] or shape["labels"] ** shape["points"]
    )
    if size > most:
        raise BadInput(f"classes here may have up to {most:,} hypotheses, and one has {size:,}")
    tables = [class_.codes] if class_ else census.classes(run, **shape)
    if not tables:
        raise BadInput("no class has that many hypotheses on so few points and labels")
    return tables


def _shard(check: Callable[[Tally, Ints], None], tables: Sequence[Ints]) -> Tally:
    tally = Tally()
    for cells in tables:
        check(tally, cells)
    return tally


def for_all_classes(
    run: Run, check: Callable[[Tally, Ints], None], most: int, values: str, **classes: Any
) -> None:
    """Assert what `check` finds on each class of `class_or_census`. It tallies these `values`."""
    run.report(**dict.fromkeys(["classes", *values.split()], Interval()))
    tables = class_or_census(run, most, **classes)
    total, shards = Tally(), [tables[at : at + _SHARD] for at in range(0, len(tables), _SHARD)]
    for tally in run.map("cases", partial(_shard, check), shards):
        total.add(tally)
    if not total.cases:
        raise BadInput(
            "no class of this size has an ambiguous sample, so there is nothing to check"
        )
    total.record(run)
    run.report(classes=len(tables), **total.totals, **total.maxima)


def for_all_regularizers(
    run: Run,
    check: Callable[[Ints, Tally, Ints], None],
    values: str,
    regularizer: Regularizer | None,
    **classes: Any,
) -> None:
    """The same, where `check` also takes the ψ to try: every weak order, unless one is given."""
    table, psi = classes["class_"], None
    if regularizer is not None:
        if table is None:
            raise BadInput("a regularizer needs a class")
        psi = ranks(regularizer.psi(table))[None]
    elif table and len(table.cells) > MAX_ORDERED:
        run.note(
            f"Past {MAX_ORDERED} hypotheses the weak orders are too many. This covers three: the "
            "constant ψ, the order of the rows, and its reverse. Give --regularizer for another."
        )
        order = np.arange(len(table.cells))
        psi = np.array([0 * order, order, order[::-1]])
    most = MAX_HYPOTHESES if table else MAX_ORDERED
    for_all_classes(run, partial(_ordered, check, psi), most, values, **classes)


def _ordered(
    check: Callable[[Ints, Tally, Ints], None], psi: Ints | None, tally: Tally, cells: Ints
) -> None:
    psi = weak_orders(len(cells)) if psi is None else psi
    check(psi, tally, cells)
