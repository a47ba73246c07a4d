"""Revealed preferences and difference constraints, by brute force from the definitions."""

from fractions import Fraction
from itertools import combinations, permutations, product

from oracle.search import loss


def explains(psi, choices):
    return all(c in menu and all(psi[c] < psi[g] for g in menu if g != c) for menu, c in choices)


def has_order(items, choices):
    orders = permutations(range(len(items)))
    return any(explains(dict(zip(items, p, strict=True)), choices) for p in orders)


def shortest_cycle(items, choices):
    over = {(c, g) for menu, c in choices for g in menu}
    for length in range(2, len(items) + 1):
        for cycle in permutations(items, length):
            if all((cycle[i - 1], cycle[i]) in over for i in range(length)):
                return length
    return None


def satisfies(x, rows):
    return all(x[a] - x[b] < w if sign == "<" else x[a] - x[b] <= w for a, b, sign, w in rows)


def feasible(rows):
    """Fourier-Motzkin elimination. A bound is (number, whether equality is allowed)."""
    bounds = [(a, b, (Fraction(w), sign == "<=")) for a, b, sign, w in rows]
    for v in {row[0] for row in rows}:
        tightest = {}
        for a, b, bound in bounds:
            tightest[a, b] = min(bound, tightest.get((a, b), bound))
        into = [(a, t) for (a, b), t in tightest.items() if b == v != a]
        out = [(b, t) for (a, b), t in tightest.items() if a == v != b]
        bounds = [(a, b, t) for (a, b), t in tightest.items() if a == b or v not in (a, b)]
        bounds += [(a, b, (s[0] + t[0], s[1] and t[1])) for a, s in into for b, t in out]
    return all(bound >= (0, True) for a, b, bound in bounds if a == b)


def version_space(table, sample):
    return [h for h, row in enumerate(table) if not loss(row, sample)]


def weighted_rows(table, choices):
    """The output's objective is below each rival's, as difference constraints on ψ."""
    return [
        (c["output"], g, "<", (loss(row, S) - loss(table[c["output"]], S)) / Fraction(c["lambda"]))
        for c in choices
        for S in [c["sample"]]
        for g, row in enumerate(table)
        if g != c["output"]
    ]


def count_learners(table):
    """The consistent learners on sets of examples, and how many an injective ψ induces."""
    points = range(len(table[0]))
    sets = (T for size in range(len(points) + 1) for T in combinations(points, size))
    samples = {tuple((x, row[x]) for x in T) for T in sets for row in table}
    spaces = [version_space(table, sample) for sample in samples]
    learners = [list(zip(spaces, outputs, strict=True)) for outputs in product(*spaces)]
    return len(learners), sum(has_order(range(len(table)), learner) for learner in learners)
