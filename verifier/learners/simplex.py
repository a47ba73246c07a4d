"""A learner's cost as a function of the distribution, and upper bounds on it by subdivision.

A distribution is written as whole `masses`, which are divided by their sum. All polynomials are
homogeneous, so that division cancels. docs/trust/distributions.md has the proofs.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import combinations_with_replacement
from math import comb, factorial, prod
from typing import NamedTuple

import numpy as np

from verifier.kernel import fields
from verifier.kernel.errors import require
from verifier.kernel.exact import Number, simplest
from verifier.kernel.fields import Ints, Json
from verifier.learners.tasks import Exact

# For each output that a learner may give, the points where it is wrong, as the bits of a number.
Outcome = frozenset[int]


class Monomials:
    """The monomials of one degree. Each is a row of `counts`, with a power for each variable."""

    def __init__(self, variables: int, degree: int) -> None:
        multisets = combinations_with_replacement(range(variables), degree)
        rows = [tuple(map(multiset.count, range(variables))) for multiset in multisets]
        self.variables, self.degree = variables, degree
        self.counts = np.array(rows, dtype=np.int64)
        self.number = {row: place for place, row in enumerate(rows)}
        orderings = [factorial(degree) // prod(map(factorial, row)) for row in rows]
        self.orderings: Exact = np.array(orderings, dtype=object)
        self._expansions: dict[tuple[int, int], tuple[Ints, Ints, Ints, Exact]] = {}

    def at(self, masses: Sequence[int]) -> Exact:
        """The value of each monomial."""
        powers = np.array(masses, dtype=object) ** self.counts.astype(object)
        values: Exact = powers.prod(axis=1)
        return values

    @cached_property
    def raised(self) -> Ints:
        """raised[i, α] is the number, one degree up, of the monomial α times the variable i."""
        higher = monomials(self.variables, self.degree + 1).number
        products = self.counts + np.eye(self.variables, dtype=np.int64)[:, None]
        return np.array([[higher[tuple(row)] for row in rows] for rows in products.tolist()])

    def substituted(self, forms: Exact, i: int, j: int, a: int, b: int) -> Exact:
        """The coefficients of each form, once t_i is replaced by t_i + a·t_j and t_j by b·t_j."""
        source, image, moved, ways = self._expansion(i, j)
        powers = np.arange(self.degree + 1).astype(object)
        factor = ways * (a**powers)[moved] * (b**powers)[self.counts[source, j]]
        result = np.zeros_like(forms)
        np.add.at(result.T, image, (forms[:, source] * factor).T)
        return result

    def _expansion(self, i: int, j: int) -> tuple[Ints, Ints, Ints, Exact]:
        """The binomial theorem: each way in which a monomial moves some powers from t_i to t_j."""
        if (i, j) not in self._expansions:
            terms = []
            for counts, source in self.number.items():
                for moved in range(counts[i] + 1):
                    after = list(counts)
                    after[i] -= moved
                    after[j] += moved
                    terms.append((source, self.number[tuple(after)], moved, comb(counts[i], moved)))
            columns = np.array(terms, dtype=object).T
            sources, images, moves = columns[:3].astype(np.int64)
            self._expansions[i, j] = sources, images, moves, columns[3]
        return self._expansions[i, j]


@lru_cache(maxsize=8)
def monomials(variables: int, degree: int) -> Monomials:
    return Monomials(variables, degree)


class Cell(NamedTuple):
    """The distributions Σ t_i·corners[i] for t ≥ 0, and each outcome's chance as a form in t."""

    corners: Exact
    forms: Exact


@dataclass(frozen=True, eq=False)
class Risk:
    """The expected loss or, with `epsilon`, the chance of a loss strictly above that.

    forms[j] is the chance of outcomes[j], up to a common factor, as a form in the masses. The loss
    of an outcome is that of its worst output.
    """

    shapes: Monomials
    outcomes: tuple[Outcome, ...]
    forms: Exact
    epsilon: Number | None

    @cached_property
    def wrong(self) -> Exact:
        """wrong[j, o, x] is 1 if the o-th output of the outcome j errs at x."""
        width = max(1, *map(len, self.outcomes))
        sets = [[*sorted(outcome), *[0] * (width - len(outcome))] for outcome in self.outcomes]
        bits = np.array(sets)[..., None] >> np.arange(self.shapes.variables)
        found: Exact = (bits & 1).astype(object)
        return found

    def losses(self, corners: Exact) -> Exact:
        """losses[j, o, i] is the mass, at the i-th corner, of the errors of that output."""
        found: Exact = self.wrong @ corners.T
        return found

    def penalties(self, corners: Exact) -> Exact:
        """At Σ t_i·corners[i], the outcome j costs at most Σ t_i·penalties[j, i] over the mass."""
        losses, sizes = self.losses(corners).max(axis=1), corners.sum(axis=1)
        if self.epsilon is not None:
            above = losses * self.epsilon.denominator > sizes * self.epsilon.numerator
            losses = np.where(above.any(axis=1, keepdims=True), sizes, 0)
        found: Exact = losses
        return found

    def at(self, masses: Sequence[int]) -> Number:
        """The cost under one distribution."""
        chances = self.forms @ self.shapes.at(masses)
        penalties = self.penalties(np.array([masses], dtype=object))[:, 0]
        return simplest(Fraction(chances @ penalties, chances.sum() * sum(masses)))

    @property
    def whole(self) -> Cell:
        """The cell of all distributions."""
        return Cell(np.eye(self.shapes.variables, dtype=np.int64).astype(object), self.forms)

    def split(self, cell: Cell, i: int, j: int, a: int, b: int) -> tuple[Cell, Cell]:
        """The two cells in which a·corners[i] + b·corners[j] replaces the corner j, and then i."""
        middle = a * cell.corners[i] + b * cell.corners[j]
        near_i, near_j = cell.corners.copy(), cell.corners.copy()
        near_i[j] = middle
        near_j[i] = middle
        return (
            Cell(near_i, self.shapes.substituted(cell.forms, i, j, a, b)),
            Cell(near_j, self.shapes.substituted(cell.forms, j, i, b, a)),
        )

    def coefficients(self, cell: Cell) -> tuple[Exact, Exact]:
        """Two forms in t, with no negative coefficient, whose ratio bounds the cost on the cell.

        So the cost is at most the greatest ratio of their coefficients, which are Bernstein's.
        """
        raised = self.shapes.raised
        costs = self.penalties(cell.corners).T @ cell.forms
        masses = np.outer(cell.corners.sum(axis=1), cell.forms.sum(axis=0))
        top, bottom = np.zeros((2, raised.max() + 1), dtype=object)
        np.add.at(top, raised, costs)
        np.add.at(bottom, raised, masses)
        return top, bottom

    def require_at_most(self, bound: Number, tree: Json) -> None:
        """Raise Invalid unless `tree` shows that no distribution costs more than `bound`.

        The tree is listed depth first. A split [i, j, a, b] is followed by the subtrees of its two
        cells, and a leaf is 0.
        """
        open_cells = [self.whole]
        for node in fields.items(tree):  # each distribution that costs more is in an open cell
            require(open_cells, "the subdivision has a node too many")
            cell = open_cells.pop()
            if isinstance(node, int):
                top, bottom = self.coefficients(cell)
                within = top * bound.denominator <= bottom * bound.numerator
                require(node == 0 and within.all(), f"a cell does not prove {bound!s:.40}")
            else:
                *edge, a, b = fields.items(node, 4)
                i, j = fields.distinct(edge, self.shapes.variables).tolist()
                halves = self.split(cell, i, j, fields.integer(a, 1), fields.integer(b, 1))
                open_cells += reversed(halves)
        require(not open_cells, "the subdivision leaves a cell open")
