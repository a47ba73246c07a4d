"""Singer's difference set: the logarithms of the points on one line of PG(2, q).

Multiplication by a root of a suitable cubic permutes the N points in one cycle. The q + 1
logarithms are found together by baby steps and giant steps, about √(qN) of each.
"""

from collections.abc import Iterator
from math import isqrt
from random import Random

import numpy as np

from verifier.classes.planes import Residues, encodable
from verifier.kernel.question import Evidence
from verifier.provers import Job, proves
from verifier.provers.classes.finite_fields import Field, Logs, prime_factors

_BLOCK = 1 << 13  # points moved at once, so that the arithmetic stays in the cache
_STEP_BITS = 24


def _power(field: Field, matrix: Logs, exponent: int) -> Logs:
    result = matrix
    for bit in f"{exponent:b}"[1:]:
        result = field.product(result, result)
        if bit == "1":
            result = field.product(result, matrix)
    return result


def _cycle(field: Field, size: int) -> Logs:
    """A companion matrix whose order, up to scalars, is exactly N."""
    random = Random(0)

    def scalar(exponent: int) -> Logs:
        return np.asarray((_power(field, tried, exponent)[1:, 0] == field.zero).all(axis=0))

    while True:
        tried = np.full((3, 3, 32), field.zero)
        tried[1, 0] = tried[2, 1] = field.one
        tried[:, 2] = [random.choices(range(field.q - (row == 0)), k=32) for row in range(3)]
        good = scalar(size)
        for r in prime_factors(size):
            good &= ~scalar(size // r)
        if good.any():
            return np.asarray(tried[:, :, good.argmax()])


def _keys(field: Field, points: Logs) -> Logs:
    """A number for each point, the same for all its scalar multiples."""
    a, b, c = points
    lead = np.where(a != field.zero, a, np.where(b != field.zero, b, c))
    high = np.where(a == field.zero, field.q, 0) + field.over(b, lead)
    return high * field.q + field.over(c, lead)


def _baby_steps(field: Field, cycle: Logs, count: int) -> Logs:
    """The first `count` points of the cycle, sorted, each with its step in the low bits."""
    points, leap = np.array([[field.one], [field.zero], [field.zero]]), cycle
    while points.shape[1] < min(count, _BLOCK):
        points = np.hstack([points, field.product(leap, points)])
        leap = field.product(leap, leap)
    table, width = np.empty(count, dtype=np.int64), points.shape[1]
    for at in range(0, count, width):
        entries = (_keys(field, points) << _STEP_BITS) + np.arange(at, at + width)
        table[at : at + width] = entries[: count - at]
        points = field.product(leap, points)
    table.sort()
    return table


@proves(Residues, "*")
def singer(question: Residues, job: Job) -> Iterator[Evidence]:
    q, size = question.q, question.q**2 + question.q + 1
    if job.method != "auto":
        encodable(q)  # refuse now, and not after the plane has been built and checked
    field = Field(q)
    cycle = _cycle(field, size)
    stride = min(size, max(_BLOCK, isqrt(q * size // 5)))
    table = _baby_steps(field, cycle, stride)
    leap = _power(field, cycle, stride)
    residues = [np.array([0])]  # the point 1; the rest of its line with x is a + x
    line = np.where(np.eye(3, 2), field.one, field.zero)  # where the giant steps take 1 and x
    left, moved = np.arange(q), 0
    while left.size:
        keys = np.concatenate(
            [
                _keys(field, field.plus(field.times(line[:, :1], a), line[:, 1:]))
                for a in np.array_split(left, left.size // _BLOCK + 1)
            ]
        )
        order = np.argsort(keys)  # sorted look-ups walk the table once
        keys = keys[order]
        found = table[np.searchsorted(table, keys << _STEP_BITS) % stride]
        hit = found >> _STEP_BITS == keys
        residues.append((found[hit] % (1 << _STEP_BITS) - moved) % size)
        left = np.delete(left, order[hit])
        line = field.product(leap, line)
        moved += stride
    yield {"by": "residues", "residues": np.sort(np.concatenate(residues))}
