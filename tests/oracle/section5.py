"""Section 5 and Theorem A.4 from the definitions. A class is a list of rows."""

from fractions import Fraction
from itertools import combinations_with_replacement, product
from math import prod

from oracle.preferences import feasible


def grid_distributions(points, grid):
    for atoms in combinations_with_replacement(range(points), grid):
        yield [Fraction(atoms.count(x), grid) for x in range(points)]


def random_distribution(random, points):
    weights = [random.randint(1, 50) ** 2 for _ in range(points)]
    return [Fraction(weight, sum(weights)) for weight in weights]


def sample_losses(rows, target, drawn):
    return [Fraction(sum(row[x] != target[x] for x in drawn), len(drawn)) for row in rows]


def hard_srm(psi):
    def outputs(losses):
        consistent = [g for g, loss in enumerate(losses) if loss == 0]
        return [g for g in consistent if psi[g] == min(psi[u] for u in consistent)]

    return outputs


def weighted_srm(psi, lambda_):
    def outputs(losses):
        values = [loss + lambda_ * value for loss, value in zip(losses, psi, strict=True)]
        return [g for g, value in enumerate(values) if value == min(values)]

    return outputs


def failure(rows, learner, masses, m, epsilon):
    """The chance of a loss above ε, for the worst target and the worst way to break ties."""
    worst = 0
    for target in rows:
        loss = [sum(p for x, p in enumerate(masses) if row[x] != target[x]) for row in rows]
        chance = sum(
            prod(masses[x] for x in drawn)
            for drawn in product(range(len(masses)), repeat=m)
            if any(loss[g] > epsilon for g in learner(sample_losses(rows, target, drawn)))
        )
        worst = max(worst, chance)
    return worst


def realizable_losses(rows, m):
    samples = list(product(range(len(rows[0])), repeat=m))
    return {tuple(sample_losses(rows, target, drawn)) for target in rows for drawn in samples}


def weighted_minimisers(rows, m, levels, lambda_, eta, r):
    """The largest loss, and the largest ψ, of a minimiser where a comparator exists."""
    found = [
        (losses[g], psi[g])
        for losses in realizable_losses(rows, m)
        for psi in product(levels, repeat=len(rows))
        if any(loss <= eta and value <= r for loss, value in zip(losses, psi, strict=True))
        for g in weighted_srm(psi, lambda_)(losses)
    ]
    return max(loss for loss, _ in found), max(value for _, value in found)


def representable_learners(rows, m):
    """How many learners on the samples of 1 to m examples have a ψ, if λ(S) = 1/(|S| + 1)."""
    examples = sorted({example for row in rows for example in enumerate(row)})
    samples = [s for k in range(1, m + 1) for s in combinations_with_replacement(examples, k)]
    scaled = [
        [Fraction(sum(row[x] != y for x, y in s), len(s)) * (len(s) + 1) for row in rows]
        for s in samples
    ]
    return sum(
        feasible(
            [
                (h, g, "<", losses[g] - losses[h])
                for losses, h in zip(scaled, outputs, strict=True)
                for g in range(len(rows))
                if g != h
            ]
        )
        for outputs in product(range(len(rows)), repeat=len(samples))
    )
