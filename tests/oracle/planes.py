from fractions import Fraction
from itertools import combinations, product


def desarguesian(p):
    """PG(2, p) for a prime p, from coordinates."""
    points = [v for v in product(range(p), repeat=3) if any(v) and next(filter(None, v)) == 1]
    return [
        [i for i, x in enumerate(points) if sum(a * b for a, b in zip(x, y, strict=True)) % p == 0]
        for y in points
    ]


def is_plane(lines, q):
    return all(len(set(line)) == q + 1 for line in lines) and all(
        len(set(a) & set(b)) == 1 for a, b in combinations(lines, 2)
    )


def min_edges(lines):
    half = (len(lines) + 1) // 2
    return min(
        sum(sorted(len(set(line) & set(points)) for line in lines)[:half])
        for points in combinations(range(len(lines)), half)
    )


def worst_failure(rows, psi, weight, m):
    """The worst owner's chance that another hypothesis minimises, on the tabulated class."""
    block, worst = len(rows[0]) // len(rows), 0
    for v, target in enumerate(rows):
        failures = 0
        for sample in product(range(v * block, (v + 1) * block), repeat=m):
            scores = [
                Fraction(sum(row[x] != target[x] for x in sample), m) + weight * rank
                for row, rank in zip(rows, psi, strict=True)
            ]
            failures += min(scores[:v] + scores[v + 1 :]) <= scores[v]
        worst = max(worst, Fraction(failures, block**m))
    return worst
