"""The live clauses of an LRAT proof and their variables, in one array of integers, `db`:

    counters | hash buckets | clauses, growing up -> ... <- variables, growing down

Clauses and variables are records, and each bucket is a linked list of records. A number from the
proof is only ever a key of this hash table, never an index. So ids and variables may be as sparse
as they like. No cell is used twice: when `db` is full, its live clauses move to a new one.
"""

import numpy as np

from verifier.kernel import jit
from verifier.kernel.lrat_syntax import Cells

# The counters:
BITS = 0  # there are 2^BITS buckets
TOP = 1  # the first cell above the clauses
LIMIT = 2  # how far TOP may go
BOTTOM = 3  # the first cell of the newest variable
NOW = 4  # a literal is true while its cell holds a time that is not before this one
STEPS = 5  # how many steps of the proof have been checked
CULPRIT = 6  # the number that a message about the last step names
REFUTED = 7  # 1 once the empty clause has been added
COUNTERS = 8

# Every record begins with these:
KEY = 0  # a clause's id, or 0 once it is deleted; or minus a variable's number
NEXT = 1  # the next record in the same bucket, or 0
# A clause goes on:
SIZE = 2
LISTED = 3  # the time when it was last named as a RAT candidate
LITERALS = 4
# A variable goes on with a cell for each of its two literals. In a clause, a literal is the index
# of that cell. A variable's record starts at an even index, so `literal ^ 1` is the negation.
POSITIVE = 2
USES = 2  # so many cells after a literal's: how many live clauses hold it
VARIABLE = 6  # the size of the record

_CELLS_PER_BUCKET = 8


def empty(numbers: int, room: int) -> Cells:
    """A store for clauses of so many `numbers`, literals and closing zeros, and `room` cells more.

    Every literal might bring a new variable. Pages that are never written cost no memory.
    """
    bits = (room // _CELLS_PER_BUCKET).bit_length()
    cells = COUNTERS + (1 << bits) + (1 + VARIABLE) * (numbers + room)
    db = np.zeros(cells + cells % 2, np.int64).data
    db[BITS] = bits
    db[TOP] = first_clause(db)
    db[BOTTOM] = len(db)
    db[NOW] = 1
    return db


@jit.inner
def first_clause(db: Cells) -> int:
    start: int = COUNTERS + (1 << db[BITS])
    return start


@jit.inner
def link_to(db: Cells, key: int) -> int:
    """The cell that points to the record with this key. It holds 0 if there is none."""
    # Any hash would be sound. This one keeps close ids close, and spreads those of any stride.
    bits = db[BITS]
    folded = key + (key >> 29)
    folded += (folded >> bits) + (folded >> bits >> bits)
    link: int = COUNTERS + (folded & ((1 << bits) - 1))
    while db[link] and db[db[link] + KEY] != key:  # no earlier record of the bucket has the key
        link = db[link] + NEXT
    return link


@jit.inner
def literal_of(db: Cells, number: int) -> int:
    """The cell of the literal with this number, which is not 0. A new variable gets a record."""
    link = link_to(db, -abs(number))
    if not db[link]:
        db[BOTTOM] -= VARIABLE
        db[link] = db[BOTTOM]
        db[db[BOTTOM] + KEY] = -abs(number)
    positive: int = db[link] + POSITIVE
    return positive if number > 0 else positive ^ 1


@jit.inner
def add(db: Cells, key: int, literals: Cells, start: int, end: int) -> None:
    """Store `literals[start:end]`, each once, under an id that is free. No literal may be true."""
    clause = db[TOP]
    mark = -clause  # no other clause uses it, and it is before every time
    size = 0
    for i in range(start, end):  # the marked literals are the `size` that have been stored
        literal = literals[i]
        if db[literal] != mark:
            db[literal] = mark
            db[literal + USES] += 1
            db[clause + LITERALS + size] = literal
            size += 1
    db[link_to(db, key)] = clause
    db[clause + KEY] = key
    db[clause + SIZE] = size
    db[TOP] = clause + LITERALS + size
    if size == 0:
        db[REFUTED] = 1


@jit.inner
def delete(db: Cells, key: int) -> None:
    """Delete the clause with this positive id, if there is one."""
    link = link_to(db, key)
    clause = db[link]
    if clause:
        db[link] = db[clause + NEXT]
        db[clause + KEY] = 0
        for i in range(clause + LITERALS, clause + LITERALS + db[clause + SIZE]):
            db[db[i] + USES] -= 1


@jit.lean
def add_all(db: Cells, keys: Cells, flat: Cells) -> None:
    """Store the clauses of `flat`, each closed by a 0, under these ids. It overwrites `flat`."""
    start = 0
    for key in keys:  # its clause begins at `start`
        end = start
        while flat[end]:
            flat[end] = literal_of(db, flat[end])
            end += 1
        add(db, key, flat, start, end)
        start = end + 1


@jit.lean
def list_live(db: Cells, keys: Cells, flat: Cells) -> tuple[int, int]:
    """Write the live clauses as `add_all` takes them. Says how much of each array they fill."""
    count = 0
    length = 0
    clause = first_clause(db)
    while clause < db[TOP]:  # the `count` live clauses below this one are in `flat[:length]`
        end = clause + LITERALS + db[clause + SIZE]
        if db[clause + KEY]:
            keys[count] = db[clause + KEY]
            count += 1
            for i in range(clause + LITERALS, end):
                positive = db[i] & ~1
                variable = -db[positive - POSITIVE + KEY]
                flat[length] = variable if db[i] == positive else -variable
                length += 1
            flat[length] = 0
            length += 1
        clause = end
    return count, length
