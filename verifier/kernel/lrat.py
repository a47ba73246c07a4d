"""The checker of LRAT refutations (Cruz-Filipe, Heule, Hunt, Kaufmann, Schneider-Kamp, 2017).

A step is `ID LITERALS 0 HINTS 0`, which adds a clause, or `ID d IDS 0`, which deletes some. The
formula's clauses have the ids 1, 2, 3, ... docs/trust/sat.md says why each rule is sound.

Between steps no literal is true, and the live clauses are satisfiable if the formula is.
"""

from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from verifier.kernel import clause_store as store
from verifier.kernel import jit
from verifier.kernel import lrat_syntax as syntax
from verifier.kernel.clause_store import (
    CULPRIT,
    KEY,
    LIMIT,
    LISTED,
    LITERALS,
    NOW,
    REFUTED,
    SIZE,
    STEPS,
    TOP,
    USES,
)
from verifier.kernel.errors import Invalid, require
from verifier.kernel.fields import Ints
from verifier.kernel.lrat_syntax import Cells

MAX_NUMBER = syntax.MAX_NUMBER
MAX_LINE_BYTES = 1 << 26

_LEAST_ROOM = 4096  # cells for new clauses
_WORK_PER_NUMBER = 3  # interpreted steps for a number of the formula
_WORK_PER_BINARY_BYTE = 4  # where a byte of text counts 1

# The statuses of `lrat_syntax` are 0 and below.
FINE, CONFLICT, FULL, SHAPE, TAKEN, MISSING, NO_UNIT, OPEN, STRAY, UNMET = range(10)
_REASONS = {
    **syntax.REASONS,
    SHAPE: "expected `ID LITERALS 0 HINTS 0` or `ID d IDS 0`, with positive ids",
    TAKEN: "the id {} belongs to a live clause",
    MISSING: "the hint {} names a clause that is missing or deleted",
    NO_UNIT: "the hint {} is neither a unit nor a conflict",
    OPEN: "the hints for clause {} end without a conflict",
    STRAY: "the RAT candidate {} is repeated, or does not hold the negated pivot",
    UNMET: "the hints reach no conflict, nor show the RAT property against clause {}",
}


def flatten(clauses: Sequence[Sequence[int]]) -> Ints:
    """The literals of all clauses in a row, with a 0 after each clause."""
    try:
        literals = np.fromiter(chain.from_iterable(clauses), np.int64)
    except OverflowError:
        raise Invalid(_REASONS[syntax.HUGE]) from None
    require(literals.all(), "0 is not a literal")
    ends = np.fromiter(map(len, clauses), np.int64).cumsum()
    return np.insert(literals, ends, 0)


def refute(clauses: Sequence[Sequence[int]], proof: Iterable[bytes]) -> None:
    """Raise Invalid unless `proof`, in pieces cut anywhere, is an LRAT refutation of `clauses`."""
    refute_flat(flatten(clauses), proof)


def refute_flat(formula: Ints, proof: Iterable[bytes]) -> None:
    """The same, for a formula as `flatten` gives it."""
    small = formula.min(initial=0) >= -MAX_NUMBER and formula.max(initial=0) <= MAX_NUMBER
    require(small, _REASONS[syntax.HUGE])
    work = _WORK_PER_NUMBER * len(formula)
    keys = np.arange(1, np.count_nonzero(formula == 0) + 1)
    db = _database(keys.data, formula.astype(np.int64).data, 0, work)

    pieces = filter(None, proof)
    first = next(pieces, b"")
    binary = syntax.is_binary(first)
    unit, ending = ("step", b"") if binary else ("line", b"\n")

    def fault(status: int) -> Invalid:
        reason = _REASONS[status].format(db[CULPRIT])
        return Invalid(f"{unit} {db[STEPS] + 1} of the proof: {reason}")

    rest = b""
    for piece in chain([first], pieces, [ending]):  # all that came before `rest` has been checked
        data = rest + piece
        end = len(data) if binary else data.rfind(b"\n") + 1
        work += len(piece) * (_WORK_PER_BINARY_BYTE if binary else 1)
        numbers = np.empty(len(data), np.int64).data
        check = jit.fastest(_check_steps, work)
        status, at = check(db, data, 0, end, binary, numbers)
        while status == FULL:
            db = _moved(db, work)
            status, at = check(db, data, at, end, binary, numbers)
        if status not in (FINE, syntax.CUT):
            raise fault(status)
        rest = data[at:]
        require(len(rest) <= MAX_LINE_BYTES, f"a {unit} is longer than {MAX_LINE_BYTES:,} bytes")
    if rest:
        raise fault(syntax.CUT)
    require(db[REFUTED], "the proof ends without the empty clause")


def _database(keys: Cells, flat: Cells, spare: int, work: int) -> Cells:
    """A store of these clauses, with room for twice as many and for `spare` literals."""
    room = 2 * (len(flat) + len(keys)) + spare + _LEAST_ROOM
    db = store.empty(len(flat), room)
    jit.fastest(store.add_all, work)(db, keys, flat)
    db[LIMIT] = db[TOP] + room
    return db


def _moved(old: Cells, work: int) -> Cells:
    """A new store of the live clauses, with room for the clause that did not fit."""
    keys = np.empty(old[TOP], np.int64).data
    flat = np.empty(old[TOP], np.int64).data
    count, length = jit.fastest(store.list_live, work)(old, keys, flat)
    db = _database(keys[:count], flat[:length], old[CULPRIT], work)
    db[STEPS] = old[STEPS]
    db[REFUTED] = old[REFUTED]
    return db


@jit.lean
def _check_steps(
    cells: Cells, data: bytes, at: int, end: int, binary: bool, scratch: Cells
) -> tuple[int, int]:
    """Check and apply the steps of `data[at:end]`. Says why it stopped, and before which byte."""
    db = jit.address(cells)
    numbers = jit.address(scratch)
    while at < end:  # a step begins at `at`, and all before it have been applied
        if binary:
            status, following, count, deletes = syntax.read_binary(data, at, numbers)
        else:
            status, following, count, deletes = syntax.read_text(data, at, numbers)
        if status != syntax.READ:
            return status, at
        if count > 0:  # or else the line is blank or a comment
            last = count - 1
            if last == 0 or numbers[last] != 0 or numbers[0] < 0:
                return SHAPE, at
            status = _deletion(db, numbers, last) if deletes else _addition(db, numbers, last)
            if status != FINE:
                return status, at
        at = following
        db[STEPS] += 1
    return FINE, at


@jit.inner
def _deletion(db: Cells, numbers: Cells, end: int) -> int:
    for i in range(1, end):
        if numbers[i] <= 0:
            return SHAPE
        store.delete(db, numbers[i])
    return FINE


@jit.inner
def _addition(db: Cells, numbers: Cells, end: int) -> int:
    """Check and apply `ID LITERALS 0 HINTS 0`, whose last 0 is at `end`."""
    key = numbers[0]
    middle = 1
    while numbers[middle] != 0:
        middle += 1
    if key == 0 or middle == end:
        return SHAPE
    if db[TOP] + LITERALS + middle > db[LIMIT]:  # below LIMIT there is room for the variables too
        db[CULPRIT] = middle
        return FULL
    if db[store.link_to(db, key)]:
        db[CULPRIT] = key
        return TAKEN

    # Put each hint's record, with the hint's sign, and each literal's cell in place of its number.
    for i in range(middle + 1, end):
        if numbers[i] == 0:
            return SHAPE
        clause = db[store.link_to(db, abs(numbers[i]))]
        if not clause:
            db[CULPRIT] = abs(numbers[i])
            return MISSING
        numbers[i] = clause if numbers[i] > 0 else -clause
    for i in range(1, middle):
        numbers[i] = store.literal_of(db, numbers[i])

    # Each RAT candidate takes one tick, and there are fewer than TOP of them.
    step_ends = db[NOW] + db[TOP]
    status = FINE
    for i in range(1, middle):  # the literals before this one are false
        if db[numbers[i]] >= db[NOW]:
            status = CONFLICT  # the clause is a tautology
        db[numbers[i] ^ 1] = step_ends
    status, at = _propagate(db, numbers, middle + 1, end, step_ends, status)
    if status == FINE and middle == 1:  # the empty clause has no pivot
        db[CULPRIT] = key
        return OPEN
    if status == FINE:
        status = _resolve(db, numbers, at, end, step_ends)
    if status != CONFLICT:
        return status
    db[NOW] = step_ends + 1
    store.add(db, key, numbers, 1, middle)
    return FINE


@jit.inner
def _propagate(
    db: Cells, hints: Cells, at: int, end: int, until: int, status: int
) -> tuple[int, int]:
    """Follow hints up to the next RAT candidate. Each must be a unit, until one is a conflict.

    The units stay true to the time `until`. Gives the status, and the place of that candidate.
    """
    now = db[NOW]
    # Each true literal follows from the live clauses and what was assumed. If the status is
    # CONFLICT, so does a contradiction.
    while at < end and hints[at] > 0:
        clause = hints[at]
        at += 1
        if status == CONFLICT:
            continue
        not_false = 0
        unit = 0
        for i in range(clause + LITERALS, clause + LITERALS + db[clause + SIZE]):
            if db[db[i] ^ 1] < now:
                not_false += 1
                unit = db[i]
        if not_false > 1:
            db[CULPRIT] = db[clause + KEY]
            return NO_UNIT, at
        if not_false == 0:
            status = CONFLICT
        elif db[unit] < now:
            db[unit] = until
    return status, at


@jit.inner
def _resolve(db: Cells, numbers: Cells, at: int, end: int, step_ends: int) -> int:
    """CONFLICT if each resolvent on the first literal, the pivot, leads to one.

    A candidate is a live clause with the negated pivot. What is assumed for one lasts one tick.
    """
    negated = numbers[1] ^ 1
    settled = 0  # how many distinct candidates have led to a conflict
    while at < end:  # `numbers[at]` is minus a record, and the settled candidates are LISTED
        clause = -numbers[at]
        db[CULPRIT] = db[clause + KEY]
        is_candidate, status = _assume_rest(db, clause, negated)
        if not is_candidate or db[clause + LISTED] == step_ends:
            return STRAY
        status, at = _propagate(db, numbers, at + 1, end, db[NOW], status)
        if status != CONFLICT:
            return UNMET if status == FINE else status
        db[clause + LISTED] = step_ends
        settled += 1
        db[NOW] += 1

    # A candidate that needs no hints may be left out, at the price of this search.
    clause = store.first_clause(db)
    while settled < db[negated + USES]:  # those that are not settled lie at `clause` or above
        if db[clause + KEY] and db[clause + LISTED] != step_ends:
            is_candidate, status = _assume_rest(db, clause, negated)
            if is_candidate:
                if status != CONFLICT:
                    db[CULPRIT] = db[clause + KEY]
                    return UNMET
                settled += 1
            db[NOW] += 1
        clause += LITERALS + db[clause + SIZE]
    return CONFLICT


@jit.inner
def _assume_rest(db: Cells, clause: int, negated: int) -> tuple[bool, int]:
    """Make a clause false but for one literal. Says if it holds that one, and if this conflicts."""
    holds = False
    status = FINE
    for i in range(clause + LITERALS, clause + LITERALS + db[clause + SIZE]):
        literal = db[i]
        if literal == negated:
            holds = True
        elif db[literal] >= db[NOW]:
            status = CONFLICT
        elif db[literal ^ 1] < db[NOW]:
            db[literal ^ 1] = db[NOW]
    return holds, status
