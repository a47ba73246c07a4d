"""Formulas in conjunctive normal form, with named variables."""

from collections.abc import Hashable, Iterable, Sequence

from verifier.kernel import cubes, fields, lrat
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
        # For each sum t > 0 that the literals so far can have, and from which the bound can still
        # be passed, `unless[t]` holds the negation of a variable that is true if they have it.
        unless: dict[int, list[int]] = {0: []}
        for literal, weight in zip(literals, weights, strict=True):
            left -= weight
            following: dict[int, list[int]] = {0: []}
            for total, guard in unless.items():
                left_out = (total, guard)
                taken = (total + weight, [*guard, -literal])
                for reached, clause in (left_out, taken):
                    if reached > bound:
                        self.add(*clause)
                    elif reached > 0 and reached + left > bound:
                        if reached not in following:
                            following[reached] = [-self.var("sum", len(self.variables))]
                        self.add(*clause, -following[reached][0])
            unless = following

    def at_least(self, literals: Sequence[int], bound: int) -> None:
        self.at_most([-literal for literal in literals], len(literals) - bound)

    def not_below(self, pairs: Iterable[tuple[int, int]]) -> None:
        """The first literals of the pairs are, lexicographically, not below the second ones.

        That is: in the first pair whose literals differ, the first one is true.
        """
        unless: list[int] = []  # the negation of a variable that is true if all pairs so far tie
        for first, second in pairs:
            # The name has the variable's own number, so that no two comparisons share it.
            tied = self.var("tied", first, second, len(self.variables))
            self.add(*unless, first, -second)
            self.add(*unless, first, tied)
            self.add(*unless, -second, tied)
            unless = [-tied]

    def refute(self, proof: Json, cases: cubes.Cases = cubes.NO_CASES) -> None:
        """Raise Invalid unless `proof` is an LRAT refutation, or a refutation in cubes.

        With `cases`, cubes show only that there is no solution in the sense of those cases.
        """
        formula = lrat.flatten(self.clauses)
        if isinstance(proof, dict) and "parts" in proof:
            cubes.refute(formula, self.last_variable(formula), cases, proof)
        else:
            lrat.refute_flat(formula, fields.chunks(proof))

    def last_variable(self, flat: fields.Ints) -> int:
        """The greatest variable that has a name, or is in `flat`, the flattened clauses."""
        return max(len(self.variables), int(abs(flat).max(initial=0)))
