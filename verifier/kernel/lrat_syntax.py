"""Reading one step of an LRAT proof, in text or in binary.

Both readers put the step's numbers in `numbers`, in the order of the text form. They return a
status, where the next step begins, how many numbers there are, and whether the step deletes.
`numbers` has a cell for every byte of the proof, so it cannot overflow.
"""

from typing import Any

from verifier.kernel import jit

MAX_NUMBER = 10**17  # ten times this, and a digit, still fits in 64 bits

Cells = Any  # a memoryview of integers, which Python indexes much faster than a numpy array

READ, CUT, NO_INTEGER, NO_STEP, MINUS_ZERO, HUGE = range(0, -6, -1)
REASONS = {
    CUT: "the proof is cut off inside this step",
    NO_INTEGER: "expected integers between spaces",
    NO_STEP: "a binary step must begin with `a` or `d`",
    MINUS_ZERO: "a number is minus zero",
    HUGE: f"a number is above {MAX_NUMBER:,}",
}

NEWLINE, ADD, DELETE = b"\nad"
_SPACE, _TAB, _RETURN, _MINUS, _ZERO, _NINE, _COMMENT = b" \t\r-09c"
_LAST_SHIFT = 56  # nine groups of seven bits fit in a signed 64-bit integer


def is_binary(beginning: bytes) -> bool:
    """A binary proof begins with `a` or `d`, which no line of a text proof does."""
    return beginning.startswith((b"a", b"d"))


@jit.inner
def read_text(text: bytes, at: int, numbers: Cells) -> tuple[int, int, int, bool]:
    """Read a line. There must be a newline at `at` or after it, and no loop here passes one."""
    count = 0
    deletes = False
    while text[at] != NEWLINE:  # `at` is at a blank, or at the start of a word
        byte = text[at]
        if byte == _SPACE or byte == _TAB or byte == _RETURN:  # noqa: SIM109
            at += 1
            continue
        if byte == _COMMENT and count == 0:
            while text[at] != NEWLINE:
                at += 1
        elif byte == DELETE and count == 1 and not deletes:
            deletes = True
            at += 1
        else:
            if byte == _MINUS:
                at += 1
            first_digit = at
            number = 0
            while _ZERO <= text[at] <= _NINE:  # `number` is that of the digits before `at`
                number = 10 * number + (text[at] - _ZERO)
                at += 1
                if number > MAX_NUMBER:
                    return HUGE, at, count, deletes
            if at == first_digit:
                return NO_INTEGER, at, count, deletes
            numbers[count] = -number if byte == _MINUS else number
            count += 1
        if text[at] > _SPACE:
            return NO_INTEGER, at, count, deletes
    return READ, at + 1, count, deletes


@jit.inner
def read_binary(data: bytes, at: int, numbers: Cells) -> tuple[int, int, int, bool]:
    """Read `a ID LITERALS 0 HINTS 0` or `d IDS 0`. There must be a byte at `at`.

    The number n is written as 2n, and −n as 2n + 1, in groups of seven bits with the lowest first.
    Each group is a byte, whose top bit says that another follows.
    """
    deletes = data[at] == DELETE
    if deletes:
        numbers[0] = 0  # a deletion in text has an id of its own, which means nothing
        count = 1
        zeros_left = 1
    elif data[at] == ADD:
        count = 0
        zeros_left = 2
    else:
        return NO_STEP, at, 0, False
    proof = jit.address(data)
    code = 0  # the bits that have been read of the current number
    shift = 0  # how many those are
    # `numbers[:count]` are complete. No branch asks where a number ends, which is hard to predict.
    for position in range(at + 1, len(data)):
        byte = proof[position]
        more = byte >> 7
        code |= (byte & 127) << shift
        size = code >> 1
        if shift > _LAST_SHIFT or size > MAX_NUMBER:
            return HUGE, position, count, deletes
        numbers[count] = -size if code & 1 else size
        if (size | more) == 0:  # a complete zero
            if code != 0:
                return MINUS_ZERO, position, count, deletes
            zeros_left -= 1
            if zeros_left == 0:
                return READ, position + 1, count + 1, deletes
        # If the number is complete, `more` is 0 and this starts the next.
        count += 1 - more
        code *= more
        shift = (shift + 7) * more
    return CUT, len(data), count, deletes
