"""Errors of learners by brute force, from the definitions. Rows are tuples of labels."""

from collections import defaultdict
from fractions import Fraction
from functools import cache
from itertools import combinations, combinations_with_replacement, product
from math import prod


def leave_one_out(rows, n, distinct):
    """Each task maps (sample, test point, true label) to its weight."""
    choose = combinations if distinct else combinations_with_replacement
    tasks = []
    for points in choose(range(len(rows[0])), n):
        for full in sorted({tuple((x, row[x]) for x in points) for row in rows}):
            tasks.append(defaultdict(int))
            for i, (x, y) in enumerate(full):
                tasks[-1][full[:i] + full[i + 1 :], x, y] += 1
    return tasks


def iid(rows, pairs, m, average):
    """Samples are sequences. An average is a single task."""
    tasks = []
    for target, chances in pairs:
        if not (average and tasks):
            tasks.append(defaultdict(int))
        for *draws, x in product(range(len(chances)), repeat=m + 1):
            if weight := prod(Fraction(chances[z]) for z in (*draws, x)):
                sample = tuple((z, rows[target][z]) for z in draws)
                tasks[-1][sample, x, rows[target][x]] += weight / (len(pairs) if average else 1)
    return tasks


def loss(row, sample):
    return Fraction(sum(row[x] != y for x, y in sample), len(sample) or 1)


def argmin(rows, values):
    least = min(values.values())
    return frozenset(rows[h] for h, value in values.items() if value == least)


def hard(rows, psi, sample):
    return argmin(rows, {h: psi[h] for h, row in enumerate(rows) if not loss(row, sample)})


def weighted(rows, psi, lambda_, sample):
    return argmin(rows, {h: loss(row, sample) + lambda_ * psi[h] for h, row in enumerate(rows)})


def costs(tasks, labels):
    """`labels(sample, x)` gives every label that the learner might predict."""
    return [sum(w for (s, x, y), w in task.items() if labels(s, x) != {y}) for task in tasks]


def score(rows, tasks, family, psi, lambda_=1):
    """The worst task under the worst learner that outputs one minimiser at each decision."""
    local = family.startswith("local")

    def minimisers(sample, x):
        values = psi[x] if local else psi
        if family in ("hard", "local"):
            return hard(rows, values, sample)
        return weighted(rows, values, lambda_, sample)

    def worst(task):
        decisions = defaultdict(list)
        for (sample, x, y), weight in task.items():
            decisions[sample, x if local else None].append((x, y, weight))
        return sum(
            max(sum(w for x, y, w in queries if row[x] != y) for row in minimisers(*decision))
            for decision, queries in decisions.items()
        )

    return max(map(worst, tasks))


@cache
def weak_orders(count):
    return [r for r in product(range(count), repeat=count) if len(set(r)) == max(r) + 1]


def _least_worst(stages, count, best):
    """Add up one vector of costs from each stage, so that the largest entry is least."""
    stages = [s for s in stages if (0,) * count not in s]
    stages.sort(key=lambda stage: -max(map(max, stage)))
    reached = {(0,) * count}
    for stage in stages:
        sums = (tuple(map(sum, zip(a, b, strict=True))) for a in reached for b in stage)
        reached = {total for total in sums if max(total) < best}
    return min(map(max, reached), default=best)


def least_error(rows, tasks, family, mistakes=None):
    queries = defaultdict(list)
    for t, task in enumerate(tasks):
        for (sample, x, y), weight in task.items():
            queries[sample].append((t, x, y, weight))
    m, orders, points = len(next(iter(queries))), weak_orders(len(rows)), range(len(rows[0]))

    @cache
    def cost(sample, outputs, point=None):
        vector = [0] * len(tasks)
        for t, x, y, weight in queries[sample]:
            vector[t] += weight * (point in (None, x) and any(row[x] != y for row in outputs))
        return tuple(vector)

    def total(outputs, point=None):
        return tuple(map(sum, zip(*(cost(s, outputs(s), point) for s in queries), strict=True)))

    def under(psi, point=None):
        return total(lambda sample: hard(rows, psi, sample), point)

    best = min(max(under(psi)) for psi in orders)  # `hard` belongs to every family
    if family == "hard":
        return best

    def shifted():  # ψ is whole mistakes and a weak order of the fractional parts
        counts = {s: [int(loss(row, s) * m) for row in rows] for s in queries}
        for whole, rest in product(product(range(m + 1), repeat=len(rows)), orders):
            if min(whole) == 0:
                value = [a + Fraction(b, len(rows)) for a, b in zip(whole, rest, strict=True)]
                yield {
                    s: argmin(rows, {h: k + value[h] for h, k in enumerate(ks)})
                    for s, ks in counts.items()
                }

    if family == "weighted_fixed":
        return min(max(total(outputs.get)) for outputs in shifted())
    if family == "weighted":  # ψ grows so fast that every λ worth trying is 0 or some 1/ψ
        for order in orders:
            psi = [(m + 2) ** rank for rank in order]
            lambdas = [0, *(Fraction(1, max(m, 1) * value) for value in set(psi))]
            stages = [{cost(s, weighted(rows, psi, lam, s)) for lam in lambdas} for s in queries]
            best = _least_worst(stages, len(tasks), best)
        return best
    if family == "local":
        stages = [{under(psi, x) for psi in orders} for x in points]
    elif family == "local_soft":
        learners = list(shifted())
        stages = [{total(outputs.get, x) for outputs in learners} for x in points]
    elif family == "any":
        stages = [{cost(s, (row,), x) for row in rows} for s in queries for x in points]
    else:
        most = 0 if family == "consistent" else m if mistakes is None else mistakes
        stages = [{cost(s, (row,)) for row in rows if loss(row, s) * m <= most} for s in queries]
    return _least_worst(stages, len(tasks), best)
