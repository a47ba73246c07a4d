"""Shattered sets, pseudocubes and completions of partial classes."""

from collections.abc import Callable, Iterator
from itertools import islice, product
from typing import Any

import numpy as np

from verifier.kernel.bits import as_numbers
from verifier.kernel.cnf import Cnf
from verifier.kernel.errors import BadInput, Stopped
from verifier.kernel.fields import Ints
from verifier.kernel.question import Evidence
from verifier.provers import Job, proves
from verifier.provers.kernel import sat
from verifier.provers.kernel.sat import true_names
from verifier.quantities.dimensions import AnyPseudocube, Dimension, Disambiguation

_QUICK = 30_000_000  # steps, after which the search that all cores share takes over
_WHOLE = 300_000  # conflicts. On easier formulas, cubes cost up to three times as much in all


def within_limit(question: Any, job: Job, size: int, sets: list[Any]) -> Cnf | None:
    """A question's formula. If it is too long, `sat` is refused and `auto` leaves bounds."""
    try:
        cnf: Cnf = question.formula(size, sets)
    except BadInput:
        if job.method == "sat":
            raise
        return None
    return cnf


def decide(
    cnf: Cnf, job: Job, split: Callable[[Cnf], Any] | None = None, **settings: Any
) -> sat.Outcome:
    """Solve a formula whole or, if that proves hard, in cubes that all cores share.

    `split` gives its Splitter. By default the cubes are on variables.
    """
    outcome = sat.solve(cnf, job, _WHOLE, **settings)
    if outcome.decided:
        return outcome
    from verifier.provers.kernel import conquer, splitting

    splitter = split(cnf) if split else splitting.Splitter(cnf)
    outcomes = conquer.search(splitter, job, whole_first=False, **settings)
    return next(outcome for outcome in outcomes if outcome.decided)


def shattered_sets(binary: Ints, size: int) -> Iterator[list[int]]:
    """Every set of `size` points that a table of 0 and 1 shatters."""
    columns = as_numbers(binary.T != 0)

    def extend(points: list[int], cells: list[int], later: list[int]) -> Iterator[list[int]]:
        need = 1 << size - len(points) - 1
        later = [
            x
            for x in later
            if all(need <= (c & columns[x]).bit_count() <= c.bit_count() - need for c in cells)
        ]
        for i, x in enumerate(later[: max(0, len(later) + len(points) + 1 - size)]):
            if need == 1:
                yield [*points, x]
            else:
                halves = [half for c in cells for half in (c & columns[x], c & ~columns[x])]
                yield from extend([*points, x], sorted(halves, key=int.bit_count), later[i + 1 :])

    everyone = (1 << len(binary)) - 1
    return extend([], [everyone], list(range(len(columns))))


def _sizes(question: Dimension, job: Job) -> range:
    low, high = int(job.answer.lower or 0), int(job.answer.upper or 0)
    return range(question.size or low + 1, min(question.size or high, high) + 1)


@proves(Dimension)
def climb(question: Dimension, job: Job) -> Iterator[Evidence]:
    for size in () if job.hints.is_repeat else _sizes(question, job):
        try:
            found = question.search(size).find(most=_QUICK)
        except Stopped:
            return
        if not found:
            yield {"by": "exhaustion", "size": size}
            return
        yield {"by": "words", **found._asdict()}


@proves(Dimension, "sat")
def climb_by_sat(question: Dimension, job: Job) -> Iterator[Evidence]:
    for wanted in _sizes(question, job):
        # The question has one copy of each column, so it may have fewer points than the class.
        size = min(wanted, question.codes.shape[1] + 1)
        cnf = question.formula(size)
        outcome = sat.solve(cnf, job)
        if outcome.model is None:
            yield {"by": "refutation", "size": size, "proof": outcome.proof}
            return
        if question.kind == "ds":
            present = true_names(cnf, outcome.model, "word")
            points = present[0][0]
            row = {tuple(word): h for h, word in enumerate(question.codes[:, points].tolist())}
            rows = sorted(row[word] for where, word in present if where == points)
        else:
            points = list(dict(true_names(cnf, outcome.model, "point")).values())
            rows = list(dict(true_names(cnf, outcome.model, "row")).values())
        yield {"by": "words", "points": points, "rows": rows}


@proves(AnyPseudocube, "auto", "sat")
def pseudocube(question: AnyPseudocube, job: Job) -> Iterator[Evidence]:
    if job.method == "auto" and question.cap >= question.size and question.labels > 1:
        yield {"by": "words", "words": list(product((0, 1), repeat=question.size))}
    cnf = question.formula()
    outcome = decide(cnf, job)
    if outcome.model is None:
        yield {"by": "refutation", "proof": outcome.proof}
    else:
        yield {"by": "words", "words": [word for (word,) in true_names(cnf, outcome.model, "word")]}


@proves(Disambiguation, "auto", "sat")
def disambiguate(question: Disambiguation, job: Job) -> Iterator[Evidence]:
    """Forbid only the sets that some completion has shattered, until one shatters none."""
    codes = question.codes
    commoner = (codes == 1).sum(axis=0) > (codes == 0).sum(axis=0)
    total = default = np.where(codes < 0, commoner, codes)
    while True:
        yield {"by": "completion", "table": total}
        size, sets = int(job.answer.upper or 0), list[list[int]]()
        while more := list(islice(shattered_sets(total, size), 64 + len(sets))):
            sets += more
            if not (cnf := within_limit(question, job, size, sets)):
                return
            cells: dict[int, Any] = {v: n[1:] for n, v in cnf.variables.items() if n[0] == "one"}
            outcome = decide(cnf, job, phases=[v if total[at] else -v for v, at in cells.items()])
            if outcome.model is None:
                yield {"by": "refutation", "size": size, "sets": sets, "proof": outcome.proof}
                return
            total = default.copy()
            for v, at in cells.items():
                total[at] = v in outcome.model
