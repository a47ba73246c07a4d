"""Section 4 by brute force, from the paper's definitions: every sample, sequence by sequence."""

from fractions import Fraction
from itertools import combinations, combinations_with_replacement, permutations, product

FANO = list(product(range(3), range(7)))


def out(v):
    return [((v[0] + 1) % 3, (v[1] + t) % 7) for t in (0, 1, 3)]


def g(u):
    """Equation (5) on the Fano plane."""

    def label(x):
        v, z = x
        return "*" if u == v or (u in out(v) and z[out(v).index(u)] == 0) else u

    return label


def owner_learner(sample):
    for _, y in sample:
        if y != "*":
            return g(y)
    blocks = {v for (v, _), _ in sample}
    if len(blocks) == 1:
        return g(*blocks)
    return g(*set.intersection(*({v, *out(v)} for v in blocks)))


def edge_learner(sample):
    """A point is the tuple of the heads of a triangle's edges."""
    labels = tuple(sorted({y for _, y in sample}))
    if len(labels) == 1:
        return lambda _: labels[0]
    return lambda x: x[list(combinations(range(3), 2)).index(labels)]


def failure(target, masses, learner, k, epsilon):
    """The chance of a loss above epsilon, where `masses` lists (point, probability)."""
    total = 0
    for drawn in product(masses, repeat=k):
        output = learner([(x, target(x)) for x, _ in drawn])
        if sum(p for x, p in masses if output(x) != target(x)) > epsilon:
            chance = 1
            for _, p in drawn:
                chance *= p
            total += chance
    return total


def points_near(u):
    """The blocks on which g_u can give *."""
    blocks = [v for v in FANO if u == v or u in out(v)]
    return list(product(blocks, product((0, 1), repeat=3)))


def owner_failure_on_grid(k, grid, epsilon):
    u = (1, 0)
    return max(
        failure(g(u), [(x, Fraction(1, grid)) for x in atoms], owner_learner, k, epsilon)
        for atoms in combinations_with_replacement(points_near(u), grid)
    )


def version_spaces(rows, target, points, m):
    """Each version space, as a sorted tuple, with its chance under m uniform draws."""
    law = {}
    for sample in product(points, repeat=m):
        space = tuple(
            h for h, row in enumerate(rows) if all(row[x] == rows[target][x] for x in sample)
        )
        law[space] = law.get(space, 0) + Fraction(1, len(points) ** m)
    return law


def least_failure(rows, pairs, m):
    """Over all strict ψ and, for each sample, the best λ of a list that has both extremes."""
    lambdas = [0, Fraction(1, 100), Fraction(1, 5), 1, 100]

    def wins(psi, target, sample):
        losses = [Fraction(sum(row[x] != rows[target][x] for x in sample), m) for row in rows]
        for weight in lambdas:
            scores = [loss + weight * rank for loss, rank in zip(losses, psi, strict=True)]
            if all(score > scores[target] for h, score in enumerate(scores) if h != target):
                return True
        return False

    def chance(psi, target, points):
        failures = sum(not wins(psi, target, sample) for sample in product(points, repeat=m))
        return Fraction(failures, len(points) ** m)

    orders = permutations(range(len(rows)))
    return min(max(chance(psi, *pair) for pair in pairs) for psi in orders)


def soft_minimisers(rows, psi, target, masses):
    """The minimisers of the loss plus psi, on a sample with just these frequencies."""
    scores = [
        sum(p for x, p in masses if row[x] != rows[target][x]) + value
        for row, value in zip(rows, psi, strict=True)
    ]
    return [h for h, score in enumerate(scores) if score == min(scores)]
