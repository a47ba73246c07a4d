"""Running a check on every class of a census, or on one class, and under every regularizer."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import product
from typing import Any

import numpy as np

from verifier.claims import Param, whole
from verifier.classes.regularizer import Regularizer, ranks
from verifier.classes.table import Table
from verifier.commands import census
from verifier.kernel.errors import BadInput, refuse_above
from verifier.kernel.exact import Interval
from verifier.kernel.fields import Ints
from verifier.kernel.run import Run
from verifier.paper.constructions import CLASS
from verifier.paper.steps import Steps
from verifier.quantities.catalogue import GLOBAL

MAX_HYPOTHESES = 300  # of one class
MAX_ORDERED = 7  # hypotheses whose weak orders are all tried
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
PSI = Param("regularizer", GLOBAL, "with a class: one ψ, in place of every ψ")


@cache
def weak_orders(hypotheses: int) -> Ints:
    """Every ranking with ties: the ranks that are used are 0, 1, 2, ... with no gap."""
    every = product(range(hypotheses), repeat=hypotheses)
    return np.array([psi for psi in every if len(set(psi)) == max(psi) + 1])


class Tally(Steps):
    """Statements about classes and regularizers, with totals and maxima to report.

    `scope` begins each statement, and says which regularizers it covers. `behaviours` collects the
    learner's, for `failure.assert_bound`.
    """

    def __init__(self, scope: str = "") -> None:
        super().__init__()
        self.scope = scope
        self.totals, self.maxima = Counter[str](), Counter[str]()
        self.behaviours: set[Any] = set()

    def check_each(self, id: str, words: str, truths: Any, cells: Ints, psi: Ints) -> None:
        """One case for each regularizer."""
        statement = self.scope + words
        self.cases[statement] += len(psi)
        self.labels[statement] = (id, "")
        if not truths.all():
            case = f"the class {cells.tolist()}", f"ψ = {psi[truths.argmin()].tolist()}"
            self.failures.setdefault(statement, case)

    def largest(self, **values: Any) -> None:
        for name, value in values.items():
            self.maxima[name] = max(self.maxima[name], int(np.max(value)))

    def add(self, other: "Tally") -> None:
        self.cases.update(other.cases)
        self.labels |= other.labels
        self.failures = other.failures | self.failures
        self.totals.update(other.totals)
        self.largest(**other.maxima)
        self.behaviours |= other.behaviours


def class_or_census(run: Run, most: int, class_: Table | None, **shape: Any) -> Sequence[Ints]:
    """The one class, or every class of the census. None may have over `most` hypotheses."""
    if class_:
        if any(shape.values()):
            raise BadInput("give a class or a census, not both")
        refuse_above(most, len(class_.cells), "hypotheses in a class")
        return [class_.codes]
    shape["points"] = shape["points"] or 3
    if not shape["labels"]:
        shape["hypotheses"] = shape["hypotheses"] or 5
    run.resolve(**shape)
    largest = shape["hypotheses"] or shape["labels"] ** shape["points"]
    refuse_above(most, largest, "hypotheses in a class")
    tables = census.classes(run, **shape)
    if not tables:
        raise BadInput("no class has that many hypotheses on so few points and labels")
    return tables


def leave_open(run: Run, *values: str) -> None:
    """Report values as unknown, so that a run that is cut short still lists them."""
    run.report(**dict.fromkeys(values, Interval()))


def _shard(check: Callable[[Tally, Ints], None], scope: str, tables: Sequence[Ints]) -> Tally:
    tally = Tally(scope)
    for cells in tables:
        check(tally, cells)
    return tally


def for_all_classes(
    run: Run, check: Callable[[Tally, Ints], None], most: int, scope: str = "", **classes: Any
) -> Tally:
    """Assert and report what `check` finds on each class of `class_or_census`."""
    tables = class_or_census(run, most, **classes)
    shards = [tables[at : at + _SHARD] for at in range(0, len(tables), _SHARD)]
    total = Tally(scope)
    for tally in run.map("cases", partial(_shard, check, scope), shards):
        total.add(tally)
    if not total.cases:
        raise BadInput("no class here has an ambiguous sample, so there is nothing to check")
    total.record(run)
    run.report(classes=len(tables), **total.totals, **total.maxima)
    return total


def for_all_regularizers(
    run: Run,
    check: Callable[[Ints, Tally, Ints], None],
    regularizer: Regularizer | None,
    **classes: Any,
) -> Tally:
    """The same, where `check` also takes the ψ to try: every weak order, unless one is given."""
    table, psi, scope = classes["class_"], None, "under every ψ, "
    if regularizer is not None:
        if table is None:
            raise BadInput("a regularizer needs a class")
        psi, scope = ranks(regularizer.psi(table))[None], "under the given ψ, "
    elif table and len(table.cells) > MAX_ORDERED:
        order = np.arange(len(table.cells))
        psi, scope = np.array([0 * order, order, order[::-1]]), "under three choices of ψ, "
        run.qualify("for three regularizers only")
        run.unchecked.append(
            "Any ψ but the constant one, the order of the rows and its reverse: past "
            f"{MAX_ORDERED} hypotheses the weak orders are too many. Name another as `regularizer`."
        )
    most = MAX_HYPOTHESES if table else MAX_ORDERED
    return for_all_classes(run, partial(_ordered, check, psi), most, scope, **classes)


def _ordered(
    check: Callable[[Ints, Tally, Ints], None], psi: Ints | None, tally: Tally, cells: Ints
) -> None:
    check(weak_orders(len(cells)) if psi is None else psi, tally, cells)
