"""Polynomials in named unknowns, to check an identity for all real values at once."""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from itertools import product

from verifier.kernel.exact import Number

Monomial = frozenset[tuple[str, int]]  # each unknown with its exponent, which may be negative
_ONE = Monomial()


class Polynomial:
    """A sum of monomials with rational coefficients. `terms` holds no coefficient that is 0.

    >>> x, y = unknowns("x", "y")
    >>> (x + y) * (x - y) == x * x - y * y, x / y * y == x, x * y == x
    (True, True, False)
    """

    def __init__(self, terms: Iterable[tuple[Monomial, Number]] = ()) -> None:
        sums: dict[Monomial, Number] = {}
        for monomial, coefficient in terms:
            sums[monomial] = sums.get(monomial, 0) + coefficient
        self.terms = {monomial: total for monomial, total in sums.items() if total}

    @property
    def constant(self) -> Number | None:
        """Its value, if that depends on no unknown."""
        return self.terms.get(_ONE, 0) if self.terms.keys() <= {_ONE} else None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Polynomial) and self.terms == other.terms

    def __add__(self, other: "Polynomial") -> "Polynomial":
        return Polynomial([*self.terms.items(), *other.terms.items()])

    def __sub__(self, other: "Polynomial") -> "Polynomial":
        return self + known(-1) * other

    def __mul__(self, other: "Polynomial") -> "Polynomial":
        pairs = product(self.terms.items(), other.terms.items())
        return Polynomial((_times(left, right), a * b) for (left, a), (right, b) in pairs)

    def __truediv__(self, other: "Polynomial") -> "Polynomial":
        """The divisor must have a single term."""
        ((monomial, coefficient),) = other.terms.items()
        inverse = Monomial((name, -exponent) for name, exponent in monomial)
        return self * Polynomial([(inverse, 1 / Fraction(coefficient))])


def _times(left: Monomial, right: Monomial) -> Monomial:
    exponents = Counter(dict(left))
    exponents.update(dict(right))
    return Monomial((name, exponent) for name, exponent in exponents.items() if exponent)


def known(number: Number) -> Polynomial:
    return Polynomial([(_ONE, number)])


def unknowns(*names: str) -> list[Polynomial]:
    return [Polynomial([(Monomial([(name, 1)]), 1)]) for name in names]
