"""Cutting a solver's binary LRAT proof down to the steps that the empty clause needs."""

import numpy as np

from verifier.kernel import jit
from verifier.kernel.fields import Ints
from verifier.kernel.lrat_syntax import ADD, DELETE, READ, Cells, is_binary, read_binary

_WORK_PER_BYTE = 5  # interpreted steps, here and in the check that follows
_SHORTEST_ADDITION = 4  # bytes
_LONGEST_NUMBER = 5  # bytes
_DELETIONS_AT_ONCE = 64  # fewer would make the proof longer, and more the checker's memory larger


def trim(raw: Cells, ids: Ints, variables: Ints) -> bytes | None:
    """The needed steps, numbered without gaps, with each derived clause deleted after its last use.

    Gives None if `raw` is damaged, or has no empty clause. The solver numbers clauses as they come,
    given or derived, so the k-th given clause has the k-th id that no step takes. It gets `ids[k]`.
    Any later given clause gets the last of `ids`, which must be the greatest. The variable v
    becomes `variables[v]`, if that has such an entry.
    """
    work = _WORK_PER_BYTE * len(raw)
    # Of these arrays and of `out`, the pages that are never written cost no memory.
    starts = np.empty(len(raw) // _SHORTEST_ADDITION + 1, np.int64)
    keys = np.empty_like(starts)
    count, longest = jit.fastest(_index, work)(raw, starts.data, keys.data)
    if not count:
        return None
    starts, keys = starts[:count], keys[:count]
    numbers = np.empty(longest, np.int64).data

    last_use = np.zeros(max(keys.max(), len(ids) + count) + 1, np.int64)
    last_use[keys[-1]] = count
    size = jit.fastest(_mark, work)(raw, starts.data, keys.data, last_use.data, numbers)
    if not size:
        return None
    needed = last_use[keys] > 0

    renamed = np.full(len(last_use), ids[-1])
    given = np.ones(len(last_use), bool)
    given[0] = given[keys] = False
    renamed[np.flatnonzero(given)[: len(ids)]] = ids
    renamed[keys] = ids[-1] + needed.cumsum()
    last_use[given] = 0  # the formula's own clauses are not worth deleting

    steps = np.flatnonzero(needed)
    dead = np.empty(count, np.int64)
    out = np.empty(_LONGEST_NUMBER * (size + 2 * len(steps)), np.uint8)  # deletions included
    arrays = (steps, starts, renamed, variables, last_use, dead, out)
    length = jit.fastest(_write, work)(raw, numbers, *(array.data for array in arrays))
    return out[:length].tobytes()


def as_text(proof: bytes) -> bytes:
    """A proof in text LRAT, which every checker reads."""
    if not is_binary(proof):
        return proof
    numbers = np.empty(len(proof), np.int64).data
    read = jit.fastest(read_binary, len(proof))
    text = bytearray()
    at = key = 0
    while at < len(proof):
        _, at, count, deletes = read(proof, at, numbers)
        key = key if deletes else numbers[0]
        line = b"%d d" if deletes else b"%d"
        text += (line + b" %d" * (count - 1) + b"\n") % (key, *numbers[1:count])
    return bytes(text)


@jit.lean
def _index(raw: Cells, starts: Cells, keys: Cells) -> tuple[int, int]:
    """List the additions up to the empty clause. Gives their count, and the bytes of the longest.

    The count is 0 if the empty clause is not reached. CaDiCaL writes a zero byte only for a 0.
    """
    at = count = longest = 0
    while at < len(raw):  # a step begins at `at`
        end = _past_zero(raw, at)
        if raw[at] == ADD:
            end = _past_zero(raw, end)
            if end > len(raw) or end - at < _SHORTEST_ADDITION:
                break
            starts[count] = at
            longest = max(longest, end - at)
            code = 0
            for group in range(_LONGEST_NUMBER):
                at += 1
                code |= (raw[at] & 127) << (7 * group)
                if raw[at] <= 127:
                    break
            keys[count] = code >> 1
            count += 1
            if raw[at + 1] == 0:
                return count, longest
        elif raw[at] != DELETE:
            break
        at = end
    return 0, 0


@jit.inner
def _past_zero(raw: Cells, at: int) -> int:
    """The place after the next zero byte, which is past the end if there is none."""
    length = len(raw)
    while at < length and raw[at]:
        at += 1
    return at + 1


@jit.lean
def _mark(raw: Cells, starts: Cells, keys: Cells, last_use: Cells, numbers: Cells) -> int:
    """For each needed id, set `last_use` to 1 + the last needed step that cites it.

    Gives how many numbers the needed steps have, or 0 if one is damaged.
    """
    size = 0
    for step in range(len(keys) - 1, -1, -1):  # the needed steps after this one have been read
        if last_use[keys[step]]:
            status, _, count, _ = read_binary(raw, starts[step], numbers)
            if status != READ or numbers[0] != keys[step]:
                return 0
            size += count
            i = count - 2
            while numbers[i]:
                hint = abs(numbers[i])
                if hint >= len(last_use):
                    return 0
                last_use[hint] = max(last_use[hint], step + 1)
                i -= 1
    return size


@jit.lean
def _write(
    raw: Cells,
    numbers: Cells,
    steps: Cells,
    starts: Cells,
    renamed: Cells,
    variables: Cells,
    last_use: Cells,
    dead: Cells,
    out: Cells,
) -> int:
    """Write these steps to `out` under their new ids. Gives the length."""
    at = waiting = 0
    for step in steps:  # `dead[:waiting]` are the clauses that are not needed and not yet deleted
        _, _, count, _ = read_binary(raw, starts[step], numbers)
        middle = 1
        while numbers[middle]:
            literal = numbers[middle]
            if abs(literal) < len(variables):
                numbers[middle] = variables[literal] if literal > 0 else -variables[-literal]
            middle += 1
        # A RAT step has candidates or no hints at all, and a dead clause may spoil it.
        is_rat = middle == count - 2
        for i in range(middle + 1, count - 1):
            is_rat |= numbers[i] < 0
        if waiting >= (1 if is_rat else _DELETIONS_AT_ONCE):
            out[at] = DELETE
            at += 1
            for i in range(waiting):
                at = _put(out, at, dead[i])
            at = _put(out, at, 0)
            waiting = 0

        numbers[0] = renamed[numbers[0]]
        for i in range(middle + 1, count - 1):
            hint = abs(numbers[i])
            numbers[i] = renamed[hint] if numbers[i] > 0 else -renamed[hint]
            if last_use[hint] == step + 1:
                last_use[hint] = 0
                dead[waiting] = renamed[hint]
                waiting += 1
        out[at] = ADD
        at += 1
        for i in range(count):
            at = _put(out, at, numbers[i])
    return at


@jit.inner
def _put(out: Cells, at: int, number: int) -> int:
    """Write a number as `read_binary` reads it. Gives the place after it."""
    code = 2 * abs(number) + (number < 0)
    while code > 127:
        out[at] = (code & 127) | 128
        at += 1
        code >>= 7
    out[at] = code
    return at + 1
