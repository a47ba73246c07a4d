"""Formulas in conjunctive normal form, with named variables."""

from collections.abc import Hashable, Sequence

from verifier.kernel import fields, lrat
from verifier.kernel.fields import Json


class Cnf:
    """Clauses over variables 1, 2, 3, ... A saved proof depends on the order of both."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.clauses: list[list[int]] = []
        self.variables: dict[tuple[Hashable, ...], int] = {}

    def var(self, *name: Hashable) -> int:
        """The variable of this name, made on first use."""
        return self.variables.setdefault(name, len(self.variables) + 1)

    def add(self, *literals: int) -> None:
        self.clauses.append(list(literals))

    def at_most(
        self, literals: Sequence[int], bound: int, weights: Sequence[int] | None = None
    ) -> None:
        """The true literals weigh at most `bound`. Weights are non-negative, and 1 by default.

        A sequential counter: one variable for each partial sum that can still pass the bound.
        """
        weights = [1] * len(literals) if weights is None else weights
        if bound < 0:
            self.add()
        left = sum(weights)
        unless: dict[int, list[int]] = {0: []}  # partial sum -> "it has not been reached"
        for literal, weight in zip(literals, weights, strict=True):
            left -= weight
            following: dict[int, list[int]] = {0: []}
            for total, guard in unless.items():
                for reached, clause in ((total, guard), (total + weight, [*guard, -literal])):
                    if reached > bound:
                        self.add(*clause)
                    elif reached > 0 and reached + left > bound:
                        if reached not in following:
                            following[reached] = [-self.var("sum", len(self.variables))]
                        self.add(*clause, -following[reached][0])
            unless = following

    def at_least(self, literals: Sequence[int], bound: int) -> None:
        self.at_most([-literal for literal in literals], len(literals) - bound)

    def refute(self, proof: Json) -> None:
        """Raise Invalid unless `proof` is an LRAT refutation of this formula."""
        lrat.refute(self.clauses, fields.chunks(proof))
