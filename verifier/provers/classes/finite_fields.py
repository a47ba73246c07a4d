"""Finite fields of up to 65,536 elements, for arithmetic on whole arrays."""

import numpy as np
from numpy.typing import NDArray

from verifier.classes.planes import prime_power

Logs = NDArray[np.int64]


def prime_factors(n: int) -> list[int]:
    factors, p = [], 2
    while p * p <= n:
        if n % p:
            p += 1
        else:
            factors.append(p)
            while n % p == 0:
                n //= p
    return factors + [n] * (n > 1)


def _primitive_polynomial(p: int, k: int) -> list[int]:
    """The coefficients below the leading one, lowest first."""
    if k == 1:
        tests = [(p - 1) // r for r in prime_factors(p - 1)]
        return [-next(g for g in range(1, p) if all(pow(g, e, p) != 1 for e in tests))]
    # The table itself is read. `galois.conway_poly` would build GF(p), which the whole process
    # shares: that compiles for half a second, unless we change the caller's own field.
    from galois._databases import ConwayPolyDatabase

    by_degree = dict(zip(*ConwayPolyDatabase().fetch(p, k), strict=True))
    return [by_degree.get(degree, 0) for degree in range(k)]


class Field:
    """GF(q). An element is its logarithm, from 0 to q − 2, and `zero` is q − 1."""

    def __init__(self, q: int) -> None:
        p, k = prime_power(q) or (0, 0)
        self.q = q
        self.zero = q - 1
        self.one = 0
        step = np.eye(k, k, 1, dtype=np.int64)
        step[-1] = -np.array(_primitive_polynomial(p, k)) % p
        powers = np.eye(1, k, dtype=np.int64)
        while len(powers) < q - 1:
            powers = np.vstack([powers, powers @ step % p])
            step = step @ step % p
        powers, places = powers[: q - 1], p ** np.arange(k)
        logs = np.full(q, self.zero)
        logs[powers @ places] = np.arange(q - 1)
        powers[:, 0] += 1
        self._zech = np.append(logs[powers % p @ places], self.one)  # the logarithm of 1 + x
        self._wrap = np.arange(2 * q) % (q - 1)

    def times(self, a: Logs, b: Logs) -> Logs:
        return np.where((a == self.zero) | (b == self.zero), self.zero, self._wrap[a + b])

    def over(self, a: Logs, b: Logs) -> Logs:
        """a / b, wherever b is not zero."""
        return np.where(a == self.zero, self.zero, self._wrap[a - b + self.zero])

    def plus(self, a: Logs, b: Logs) -> Logs:
        return np.where(a == self.zero, b, self.times(a, self._zech[self.over(b, a)]))

    def product(self, left: Logs, right: Logs) -> Logs:
        """The product of matrices on the first two axes, for each index of the other axes."""
        total = self.times(left[:, 0, None], right[0])
        for i in range(1, len(right)):
            total = self.plus(total, self.times(left[:, i, None], right[i]))
        return total
