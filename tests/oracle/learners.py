"""Failures, mixtures and envelopes by brute force, from the definitions.

A task is that of `oracle.search`, one for each pair. A learner gives a word for each sample.
"""

from fractions import Fraction
from itertools import combinations, permutations, product

from oracle import search


def cost(task, sample, word, epsilon):
    """What one output, after one sample, costs a task."""
    queries = [(x, y, weight) for (s, x, y), weight in task.items() if s == sample]
    wrong = sum(weight for x, y, weight in queries if word[x] != y)
    chance = sum(weight for _, _, weight in queries)
    return wrong if epsilon is None else chance * (wrong > epsilon * chance)


def samples_of(tasks):
    return sorted({sample for task in tasks for sample, _, _ in task})


def learners(rows, samples, family, mistakes=None):
    """Lists of menus. A learner of the family takes any word from each menu of one list."""
    m, count = len(samples[0]), len(rows)
    errs = [[search.loss(row, sample) * m for row in rows] for sample in samples]
    if family == "any":
        yield [list(product(*map(set, zip(*rows, strict=True))))] * len(samples)
    elif family in ("proper", "consistent"):
        most = 0 if family == "consistent" else m if mistakes is None else mistakes
        yield [[row for row, k in zip(rows, ks, strict=True) if k <= most] for ks in errs]
    elif family == "weighted":
        for order in permutations(range(count)):
            psi = [(m + 2) ** rank for rank in order]
            lambdas = [Fraction(1, max(m, 1) * value) for value in psi]
            found = ([search.weighted(rows, psi, lam, s) for lam in lambdas] for s in samples)
            yield [[min(tied) for tied in menu if len(tied) == 1] for menu in found]
    else:
        soft = family in ("weighted_fixed", "local_soft")
        rules = set()
        for whole in product(range(m + 1) if soft else [0], repeat=count):
            for order in permutations(range(count)):
                psi = [a + Fraction(b, count) for a, b in zip(whole, order, strict=True)]
                values = ([k + v for k, v in zip(ks, psi, strict=True)] for ks in errs)
                rules.add(tuple(rows[value.index(min(value))] for value in values))
        if not family.startswith("local"):
            yield from ([[word] for word in rule] for rule in rules)
            return
        by_point = [{tuple(w[x] for w in rule) for rule in rules} for x in range(len(rows[0]))]
        for columns in product(*by_point):
            yield [[word] for word in zip(*columns, strict=True)]


def undominated(vectors):
    kept = []
    for v in sorted(vectors):
        if not any(all(a <= b for a, b in zip(u, v, strict=True)) for u in kept):
            kept.append(v)
    return kept


def cost_vectors(rows, tasks, family, epsilon=None, mistakes=None):
    """What the family's learners cost the tasks, but for those that another beats everywhere."""
    samples, found, known = samples_of(tasks), set(), {}
    for menus in learners(rows, samples, family, mistakes):
        reached = [(0,) * len(tasks)]
        for sample, menu in zip(samples, menus, strict=True):
            for word in menu:
                if (sample, word) not in known:
                    known[sample, word] = tuple(cost(t, sample, word, epsilon) for t in tasks)
            steps = undominated({known[sample, word] for word in menu})
            sums = {tuple(map(sum, zip(a, b, strict=True))) for a in reached for b in steps}
            reached = undominated(sums)
        found.update(reached)
    return undominated(found)


def game_value(vectors):
    """The least greatest entry of a convex combination, by the textbook simplex method."""
    rows, columns = len(vectors[0]), len(vectors)
    tableau = [
        [Fraction(v[i] + 1) for v in vectors] + [Fraction(i == j) for j in range(rows)] + [1]
        for i in range(rows)
    ]
    tableau.append([-1] * columns + [0] * (rows + 1))
    basis = list(range(columns, columns + rows))
    while (j := next((j for j, c in enumerate(tableau[-1][:-1]) if c < 0), None)) is not None:
        limits = [(r[-1] / r[j], basis[i], i) for i, r in enumerate(tableau[:-1]) if r[j] > 0]
        i = min(limits)[2]
        pivot, basis[i] = [entry / tableau[i][j] for entry in tableau[i]], j
        tableau = [[a - r[j] * b for a, b in zip(r, pivot, strict=True)] for r in tableau]
        tableau[i] = pivot
    return 1 / tableau[-1][-1] - 1


def least(rows, tasks, family, epsilon=None, mistakes=None, average=False, randomized=False):
    vectors = cost_vectors(rows, tasks, family, epsilon, mistakes)
    if average:
        return min(map(sum, vectors)) / Fraction(len(tasks))
    return game_value(vectors) if randomized else min(map(max, vectors))


def tied_cost(rows, task, family, psi, lambda_, epsilon):
    """What the worst learner that a regularizer induces costs one task."""

    def minimisers(sample, values):
        if family in ("hard", "local"):
            return search.hard(rows, values, sample)
        return search.weighted(rows, values, lambda_, sample)

    def words(sample):
        if not family.startswith("local"):
            return minimisers(sample, psi)
        return product(*({row[x] for row in minimisers(sample, own)} for x, own in enumerate(psi)))

    return sum(max(cost(task, s, word, epsilon) for word in words(s)) for s in samples_of([task]))


def ds(words):
    """The DS dimension, by peeling."""

    def shattered(points):
        left, size = {tuple(word[x] for x in points) for word in words}, None
        while size != len(left):
            size = len(left)
            for i in range(len(points)):
                rests = [word[:i] + word[i + 1 :] for word in left]
                left = {word for word in left if rests.count(word[:i] + word[i + 1 :]) > 1}
        return bool(left)

    width = len(next(iter(words)))
    sets = (points for d in range(1, width + 1) for points in combinations(range(width), d))
    return max((len(points) for points in sets if shattered(points)), default=0)


def envelope(rows, tasks, error, epsilon=None):
    """The least DS dimension of the class with the outputs of a learner that errs at most so."""
    samples, menus = samples_of(tasks), []
    for s, sample in enumerate(samples):
        # A label that no task wants is no better than one of the output's own.
        wanted = {(x, y) for task in tasks for seen, x, y in task if seen == sample}
        labels = ([y for z, y in wanted if z == x] + [f"own {s}"] for x in range(len(rows[0])))
        words = [*rows, *product(*labels)]  # the class's own members add nothing to it
        menus.append([(w, [cost(task, sample, w, epsilon) for task in tasks]) for w in words])
    # What the samples from each on must still cost each task.
    owed = [[0] * len(tasks)]
    for menu in reversed(menus):
        cheapest = map(min, zip(*(costs for _, costs in menu), strict=True))
        owed.insert(0, [a + b for a, b in zip(owed[0], cheapest, strict=True)])

    def extends(members, spent, s, most):
        if s == len(samples):
            return True
        for word, costs in menus[s]:
            total = [a + b for a, b in zip(spent, costs, strict=True)]
            within = all(a + b <= error for a, b in zip(total, owed[s + 1], strict=True))
            simple = within and (word in members or ds(members | {word}) <= most)
            if simple and extends(members | {word}, total, s + 1, most):
                return True
        return False

    dimensions = range(ds(rows), len(rows[0]) + 1)
    return next((d for d in dimensions if extends(set(rows), [0] * len(tasks), 0, d)), None)
