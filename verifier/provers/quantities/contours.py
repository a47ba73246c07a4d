"""The orders with the least d_OD and d_SOD."""

from collections.abc import Iterator
from functools import cache, partial
from itertools import islice
from math import comb

import numpy as np

from verifier.classes.table import Table
from verifier.kernel.bits import as_numbers
from verifier.kernel.cnf import Cnf
from verifier.kernel.fields import Ints
from verifier.kernel.question import Evidence
from verifier.provers import Job, proves
from verifier.provers.kernel import sat
from verifier.provers.kernel.splitting import Splitter
from verifier.provers.quantities import reordering
from verifier.provers.quantities.dimensions import decide, shattered_sets, within_limit
from verifier.quantities.contours import (
    LeastOrderedDimension,
    OrderedDimension,
    disagreements,
    is_past_graph,
    rivals,
    shattered,
    subsets,
    unavoidable,
)

MAX_HYPOTHESES = 2_000  # past this, there are too many pairs to visit
_EAGER = 3_000_000  # clauses
_SMALL = 26  # hypotheses that the solver orders sooner than numba would load
_PREFIX = 2  # hypotheses, after which cubes are split on variables
_OPTIONS = {"inprocessing": 0, "phase": 0, "stabilize": 0}  # about twice as fast on these orders


@proves(OrderedDimension)
def recompute(question: OrderedDimension, job: Job) -> Iterator[Evidence]:
    if len(question.codes) <= MAX_HYPOTHESES:
        yield {"by": "recomputation"}


def _peel(codes: Ints, selected: bool, size: int) -> Iterator[Evidence]:
    """Put last whichever hypothesis must cost least there. Costs only fall as others leave."""
    left, last_first = np.ones(len(codes), dtype=bool), list[int]()
    sure = cache(lambda h: unavoidable(codes, h, selected))
    while left.any() and not is_past_graph(codes, size):
        witnesses, before = dict[int, tuple[Ints, Ints]](), -1
        while before < len(last_first):
            before = len(last_first)
            for h in np.flatnonzero(left).tolist():
                if h in witnesses and left[witnesses[h][1]].all():
                    continue
                if found := shattered(codes, np.flatnonzero(left & sure(h)), h, size):
                    witnesses[h] = found
                else:
                    left[h] = False
                    last_first.append(h)
        if stuck := np.flatnonzero(left).tolist():
            yield {"by": "stuck", "members": stuck, "sets": [witnesses[h][0] for h in stuck]}
        size += 1
    yield {"by": "order", "order": [*np.flatnonzero(left).tolist(), *last_first[::-1]]}


def _central_first(codes: Ints) -> Ints:
    """The hypotheses, from the one that agrees most with the others."""
    agreement = sum(np.bincount(column)[column] for column in codes.T)
    return np.argsort(-agreement, kind="stable")


def _cube(codes: Ints) -> list[int]:
    """Hypotheses that come from one by making any of some disjoint changes, the smallest first.

    A change is a set of points that each gain or lose their commonest label.
    """
    common = codes == [np.bincount(column).argmax() for column in codes.T]
    masks = as_numbers(common)
    named = {mask: h for h, mask in enumerate(masks)}
    base = masks[_central_first(codes)[-1]]
    cube, used = [base], 0
    for change in sorted((mask ^ base for mask in named if mask != base), key=int.bit_count):
        if not change & used and all(mask ^ change in named for mask in cube):
            cube = cube + [mask ^ change for mask in cube]
            used = used | change
            if len(cube) > MAX_HYPOTHESES:
                break
    return [named[mask] for mask in cube]


def _stuck_in_cube(codes: Ints) -> Iterator[Evidence]:
    """For d_OD of a class that is too large to peel: what is stuck in a part is stuck in all."""
    cube = np.array(_cube(codes))
    for piece in islice(_peel(codes[cube], False, max(1, len(cube).bit_length() - 1)), 1):
        if piece["by"] == "stuck":
            yield piece | {"members": cube[piece["members"]]}


@proves(LeastOrderedDimension, "auto", "sat")
def least_order(question: LeastOrderedDimension, job: Job) -> Iterator[Evidence]:
    """Peeling settles d_OD. For d_SOD it bounds, local search improves, and SAT closes the gap."""
    codes, auto = question.codes, job.method == "auto"
    if len(codes) > MAX_HYPOTHESES:
        yield from () if question.selected else _stuck_in_cube(codes)
        return
    if not auto or question.selected:
        yield {"by": "order", "order": _central_first(codes)}
    if auto:
        pieces = _peel(codes, question.selected, 2)
        # On a small class, checking the bounds on the way would be most of the work.
        yield from list(pieces)[-2:] if len(codes) < 200 else pieces
        while len(codes) > _SMALL and (better := _reordered(question, job)) is not None:
            yield {"by": "order", "order": better}
    yield from _by_sat(question, job)


def _reordered(question: LeastOrderedDimension, job: Job) -> Ints | None:
    """An order that beats the best so far, if local search finds one."""
    (height, width), size = question.codes.shape, int(job.answer.upper or 0)
    order, sets = job.answer.upper_witness.copy(), set[tuple[int, ...]]()
    patience = height * height // 4  # sweeps: the solver's prospects fall with the size
    while more := {tuple(points) for _, *points in _shattered(question, order, size, 4)}:
        sets |= more
        few = comb(width, size) <= max(500, 4 * len(sets))
        listed = subsets(width, size) if few else np.array(sorted(sets))
        fewest = height * len(listed)
        for sweep, left in enumerate(reordering.sweeps(question.codes, order, listed)):
            patience, fewest = patience - 1, min(fewest, left)
            if not left:
                break
            if patience < 0 or (sweep > 10 and fewest * sweep > 40 * height):  # or it is hopeless
                return None
        else:
            return None
    return np.array(order)


def _by_prefixes(question: LeastOrderedDimension, cnf: Cnf) -> Splitter:
    """Split on the first hypotheses of the order, with one case for each orbit."""
    from verifier.provers.classes import automorphisms

    symmetries = automorphisms.generators(Table.of(question.codes))
    return Splitter(cnf, question.cases(cnf), symmetries, depth=_PREFIX)


def _by_sat(question: LeastOrderedDimension, job: Job) -> Iterator[Evidence]:
    """Raise the lower bound until an order meets it."""
    (height, width), order = question.codes.shape, job.answer.upper_witness
    while True:
        size = int(job.answer.lower or 0) + 1
        sets = list[list[int]]()
        batch = 16
        eager = height * height * comb(width, size) <= _EAGER
        # Forbid every set if they are few, and otherwise those that some order has shattered.
        while more := (
            [[h, *points] for h in range(height) for points in subsets(width, size).tolist()]
            if eager
            else _shattered(question, order, size, batch)
        ):
            sets += more
            if not (cnf := within_limit(question, job, size, sets)):
                return
            outcome = decide(cnf, job, partial(_by_prefixes, question), options=_OPTIONS)
            if outcome.model is None:
                yield {"by": "refutation", "size": size, "sets": sets, "proof": outcome.proof}
                break
            order = np.argsort(sat.places(cnf, outcome.model, height))
            batch *= 2
            if eager:
                yield {"by": "order", "order": order}
        else:
            yield {"by": "order", "order": order}


def _shattered(
    question: LeastOrderedDimension, order: Ints, size: int, most: int
) -> list[list[int]]:
    """Each target, followed by points that its rivals shatter, for so many sets of points."""
    codes = question.codes
    ranks = np.argsort(order)
    found = []
    for h in range(len(codes)):
        members = rivals(codes, ranks, h, question.selected)
        sets = shattered_sets(disagreements(codes, members, h), size)
        found += [[h, *points] for points in islice(sets, most)]
    return found
