"""The checker of LRAT refutations (Cruz-Filipe, Heule, Hunt, Kaufmann, Schneider-Kamp, 2017).

A line is `ID LITERALS 0 HINTS 0`, which adds a clause, or `ID d IDS 0`, which deletes some. The
formula's clauses have the ids 1, 2, 3, ... docs/trust/sat.md says why each rule is sound.

The live clauses and their variables lie in one array of integers, `db`:

    counters | hash buckets | clauses, growing up -> ... <- variables, growing down

A number from the proof is only ever a key of the hash table, never an index, so ids and variables
may be as sparse as they like. When `db` is full, its live clauses move to a new one.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from verifier.kernel import jit
from verifier.kernel.errors import Invalid, require

MAX_NUMBER = 10**17  # ten times this, and a digit, still fits in 64 bits
MAX_LINE_BYTES = 1 << 26

Cells = Any  # a memoryview of integers, which Python indexes much faster than a numpy array

# The counters. A literal is true while its cell holds a time that is not before NOW.
BUCKETS, TOP, LIMIT, BOTTOM, NOW, LINE, CULPRIT, REFUTED, COUNTERS = range(9)
# A clause: its id (0 once deleted), the next record in its bucket, its size, the time when it was
# last a RAT candidate, and its literals.
KEY, NEXT, SIZE, LISTED, LITERALS = range(5)
# A variable: minus its number, the next record, a cell for each of its two literals, and USES
# cells further on, how many live clauses hold each. A literal is the index of its cell, and ^ 1
# negates it.
POSITIVE, USES, VARIABLE = 2, 2, 6

FINE, CONFLICT, FULL, SYNTAX, HUGE, SHAPE, TAKEN, MISSING, NO_UNIT, OPEN, STRAY, UNMET = range(12)
_REASONS = {
    SYNTAX: "expected integers between spaces",
    HUGE: f"a number is above {MAX_NUMBER:,}",
    SHAPE: "expected `ID LITERALS 0 HINTS 0` or `ID d IDS 0`, with positive ids",
    TAKEN: "the id {} belongs to a live clause",
    MISSING: "the hint {} names a clause that is missing or deleted",
    NO_UNIT: "the hint {} is neither a unit nor a conflict",
    OPEN: "the hints for clause {} end without a conflict",
    STRAY: "the RAT candidate {} is repeated, or does not hold the negated pivot",
    UNMET: "the hints reach no conflict, nor show the RAT property against clause {}",
}
_NEWLINE, _SPACE, _TAB, _RETURN, _MINUS, _ZERO, _NINE, _COMMENT, _DELETE = b"\n \t\r-09cd"


def refute(clauses: Sequence[Sequence[int]], proof: Iterable[bytes]) -> None:
    """Raise Invalid unless `proof`, in pieces cut anywhere, is an LRAT refutation of `clauses`."""
    flat: list[int] = []
    for key, clause in enumerate(clauses, 1):
        require(0 not in clause, "0 is not a literal")
        flat += (key, len(clause), *clause)
    require(max(map(abs, flat), default=0) <= MAX_NUMBER, _REASONS[HUGE])
    work = 3 * len(flat)
    db = _database(np.array(flat, np.int64).data, 0, work)
    del flat
    for text in _whole_lines(proof):
        work += len(text)
        numbers, at = np.empty(len(text) // 2 + 1, np.int64).data, 0
        while at < len(text):
            status, at = jit.fastest(_check_lines, work)(db, text, at, numbers)
            if status == FULL:
                live = np.empty(db[TOP], np.int64).data
                size, old = jit.fastest(_list_live, work)(db, live), db
                spare = (text.index(b"\n", at) - at) // 2  # a literal takes two bytes or more
                db = _database(live[:size], spare, work)
                db[LINE], db[REFUTED] = old[LINE], old[REFUTED]
                del old, live
            elif status != FINE:
                reason = _REASONS[status].format(db[CULPRIT])
                raise Invalid(f"line {db[LINE] + 1} of the proof: {reason}")
    require(db[REFUTED], "the proof ends without the empty clause")


def _whole_lines(pieces: Iterable[bytes]) -> Iterator[bytes]:
    """The same text, in pieces that each end with a newline. `_scan` relies on that."""
    rest = b""
    for piece in pieces:
        lines, newline, rest = (rest + piece).rpartition(b"\n")
        require(len(rest) <= MAX_LINE_BYTES, f"a line is longer than {MAX_LINE_BYTES:,} bytes")
        yield lines + newline
    yield rest + b"\n"


def _database(flat: Cells, spare: int, work: int) -> Cells:
    """The clauses `id, size, literals...`, with room for twice as many, and `spare` literals."""
    room = 2 * len(flat) + spare + 4096
    buckets = room // 4 * 2 + 1
    # Every literal might bring a new variable. Pages that are never written cost no memory.
    cells = COUNTERS + buckets + len(flat) + (1 + VARIABLE) * (len(flat) + room)
    db = np.zeros(cells + cells % 2, np.int64).data
    db[BUCKETS], db[TOP], db[BOTTOM], db[NOW] = buckets, COUNTERS + buckets, len(db), 1
    jit.fastest(_add_all, work)(db, flat)
    db[LIMIT] = db[TOP] + room
    return db


def _add_all(db: Cells, flat: Cells) -> None:
    at = 0
    while at < len(flat):
        end = at + 2 + flat[at + 1]
        for i in range(at + 2, end):
            flat[i] = _literal(db, flat[i])
        _add(db, flat[at], flat, at + 2, end)
        at = end


def _list_live(db: Cells, flat: Cells) -> int:
    clause, size = COUNTERS + db[BUCKETS], 0
    while clause < db[TOP]:
        end = clause + LITERALS + db[clause + SIZE]
        if db[clause + KEY]:
            flat[size], flat[size + 1] = db[clause + KEY], db[clause + SIZE]
            size += 2
            for i in range(clause + LITERALS, end):
                minus = db[(db[i] & ~1) - POSITIVE + KEY]
                flat[size] = minus if db[i] & 1 else -minus
                size += 1
        clause = end
    return size


@jit.inner
def _link(db: Cells, key: int) -> int:
    """The cell that points to the record with this key. It holds 0 if there is none."""
    link: int = COUNTERS + abs(key) % db[BUCKETS]
    while db[link] and db[db[link] + KEY] != key:
        link = db[link] + NEXT
    return link


@jit.inner
def _literal(db: Cells, number: int) -> int:
    link = _link(db, -abs(number))
    if not db[link]:
        db[BOTTOM] -= VARIABLE
        db[link], db[db[BOTTOM] + KEY] = db[BOTTOM], -abs(number)
    literal: int = db[link] + POSITIVE + (number < 0)
    return literal


@jit.inner
def _add(db: Cells, key: int, literals: Cells, start: int, end: int) -> None:
    """Store a clause under an id that is free, with each literal once."""
    clause, size = db[TOP], 0
    for i in range(start, end):
        literal = literals[i]
        if db[literal] != -clause:  # a mark that no other clause uses, and that is no time
            db[literal] = -clause
            db[literal + USES] += 1
            db[clause + LITERALS + size] = literal
            size += 1
    db[_link(db, key)] = clause
    db[clause + KEY], db[clause + SIZE], db[TOP] = key, size, clause + LITERALS + size
    if size == 0:
        db[REFUTED] = 1


@jit.inner
def _delete(db: Cells, key: int) -> None:
    link = _link(db, key)
    clause = db[link]
    if clause:
        db[link], db[clause + KEY] = db[clause + NEXT], 0
        for i in range(clause + LITERALS, clause + LITERALS + db[clause + SIZE]):
            db[db[i] + USES] -= 1


@jit.inner
def _scan(text: bytes, at: int, numbers: Cells) -> tuple[int, int, int, bool]:
    """Read a line: a status, where the next begins, how many numbers it has, and if it deletes."""
    count, deletes = 0, False
    while text[at] != _NEWLINE:
        byte = text[at]
        if byte == _SPACE or byte == _TAB or byte == _RETURN:  # noqa: SIM109
            at += 1
            continue
        if byte == _COMMENT and count == 0:
            while text[at] != _NEWLINE:
                at += 1
        elif byte == _DELETE and count == 1 and not deletes:
            deletes, at = True, at + 1
        else:
            at += byte == _MINUS
            number, first = 0, at
            while _ZERO <= text[at] <= _NINE:
                number, at = 10 * number + (text[at] - _ZERO), at + 1
                if number > MAX_NUMBER:
                    return HUGE, at, count, deletes
            if at == first:
                return SYNTAX, at, count, deletes
            numbers[count] = -number if byte == _MINUS else number
            count += 1
        if text[at] > _SPACE:
            return SYNTAX, at, count, deletes
    return FINE, at + 1, count, deletes


@jit.lean
def _check_lines(db: Cells, text: bytes, at: int, numbers: Cells) -> tuple[int, int]:
    """Check and apply lines, until one is wrong or does not fit. Says why and where it stopped."""
    while at < len(text):
        status, following, count, deletes = _scan(text, at, numbers)
        if status == FINE and count:
            status = _step(db, numbers, count - 1, deletes)
        if status != FINE:
            return status, at
        at = following
        db[LINE] += 1
    return FINE, at


@jit.inner
def _step(db: Cells, numbers: Cells, end: int, deletes: bool) -> int:
    if end == 0 or numbers[end] != 0 or numbers[0] < 0:
        return SHAPE
    if deletes:
        for i in range(1, end):
            if numbers[i] <= 0:
                return SHAPE
            _delete(db, numbers[i])
        return FINE
    key, middle = numbers[0], 1
    while numbers[middle] != 0:
        middle += 1
    if key == 0 or middle == end:
        return SHAPE
    if db[TOP] + LITERALS + middle > db[LIMIT]:
        return FULL  # below LIMIT, `_database` has left room for the variables too
    if db[_link(db, key)]:
        db[CULPRIT] = key
        return TAKEN
    for i in range(middle + 1, end):
        if numbers[i] == 0:
            return SHAPE
        db[CULPRIT] = abs(numbers[i])
        clause = db[_link(db, abs(numbers[i]))]
        if not clause:
            return MISSING
        numbers[i] = clause if numbers[i] > 0 else -clause
    for i in range(1, middle):
        numbers[i] = _literal(db, numbers[i])
    # What is assumed until `whole` outlasts the RAT candidates, which take one tick each.
    whole = db[NOW] + db[TOP]
    status = FINE
    for i in range(1, middle):
        if db[numbers[i]] >= db[NOW]:
            status = CONFLICT  # a tautology
        db[numbers[i] ^ 1] = whole
    status, at = _propagate(db, numbers, middle + 1, end, whole, status)
    if status == FINE and middle == 1:
        db[CULPRIT] = key
        return OPEN
    if status == FINE:
        status = _resolve(db, numbers, at, end, whole)
    if status != CONFLICT:
        return status
    db[NOW] = whole + 1
    _add(db, key, numbers, 1, middle)
    return FINE


@jit.inner
def _propagate(
    db: Cells, hints: Cells, at: int, end: int, until: int, status: int
) -> tuple[int, int]:
    """Follow hints up to the next RAT candidate. Each must be a unit, until one is a conflict."""
    now = db[NOW]
    while at < end and hints[at] > 0:
        clause, at = hints[at], at + 1
        if status == FINE:
            unit = free = 0
            for i in range(clause + LITERALS, clause + LITERALS + db[clause + SIZE]):
                if db[db[i] ^ 1] < now:
                    unit, free = db[i], free + 1
            if free > 1:
                db[CULPRIT] = db[clause + KEY]
                return NO_UNIT, at
            if free == 0:
                status = CONFLICT
            elif db[unit] < now:
                db[unit] = until
    return status, at


@jit.inner
def _resolve(db: Cells, numbers: Cells, at: int, end: int, whole: int) -> int:
    """CONFLICT if each resolvent on the first literal, the pivot, leads to one."""
    negated, listed = numbers[1] ^ 1, 0
    while at < end:
        clause = -numbers[at]
        db[CULPRIT] = db[clause + KEY]
        holds, status = _assume_rest(db, clause, negated)
        if not holds or db[clause + LISTED] == whole:
            return STRAY
        db[clause + LISTED], listed = whole, listed + 1
        status, at = _propagate(db, numbers, at + 1, end, db[NOW], status)
        if status != CONFLICT:
            return UNMET if status == FINE else status
        db[NOW] += 1
    # A candidate that needs no hints may be left out, at the price of this search.
    clause = COUNTERS + db[BUCKETS]
    while listed < db[negated + USES]:
        if db[clause + KEY] and db[clause + LISTED] != whole:
            holds, status = _assume_rest(db, clause, negated)
            db[CULPRIT], listed = db[clause + KEY], listed + holds
            if holds and status != CONFLICT:
                return UNMET
            db[NOW] += 1
        clause += LITERALS + db[clause + SIZE]
    return CONFLICT


@jit.inner
def _assume_rest(db: Cells, clause: int, negated: int) -> tuple[bool, int]:
    """Make a clause false but for one literal. Says if it holds that one, and if this conflicts."""
    holds, status = False, FINE
    for i in range(clause + LITERALS, clause + LITERALS + db[clause + SIZE]):
        if db[i] == negated:
            holds = True
        elif db[db[i]] >= db[NOW]:
            status = CONFLICT
        elif db[db[i] ^ 1] < db[NOW]:
            db[db[i] ^ 1] = db[NOW]
    return holds, status
