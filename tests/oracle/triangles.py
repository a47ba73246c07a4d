"""The least average error of a local regularizer on a graph's edges, from the definitions."""

from fractions import Fraction
from functools import cache
from itertools import permutations, product


def error_at(edges, heads, m, order):
    """The chance of a mistake at one orientation, summed over the targets."""
    p, total = Fraction(1, 2**m), 0
    for target, a in enumerate(heads):
        others = [f for f, edge in enumerate(edges) if a in edge and f != target]
        for alive in product([False, True], repeat=len(others)):
            version_space = [target, *(f for f, kept in zip(others, alive, strict=True) if kept)]
            if heads[min(version_space, key=order.index)] != a:
                total += p ** sum(alive) * (1 - p) ** (len(alive) - sum(alive))
    return total


def least_over_orders(edges, heads, m):
    return min(error_at(edges, heads, m, order) for order in permutations(range(len(edges))))


def least_over_subsets(edges, heads, m):
    """The same minimum, by choosing the next edge in every possible way."""
    p = Fraction(1, 2**m)
    at = {v: sum(1 << f for f, edge in enumerate(edges) if v in edge) for e in edges for v in e}
    into = {v: sum(1 << f for f, head in enumerate(heads) if head == v) for v in at}
    scale = 2 ** (m * len(edges))
    first_survivor = [int(p * (1 - p) ** k * scale) for k in range(len(edges))]
    tails = [sum(edge) - head for edge, head in zip(edges, heads, strict=True)]

    @cache
    def rest(placed):
        costs = (
            first_survivor[(placed & at[a]).bit_count()] * (into[a] & ~placed).bit_count()
            + rest(placed | 1 << f)
            for f, a in enumerate(tails)
            if not placed >> f & 1
        )
        return min(costs, default=0)

    return Fraction(rest(0), scale)
