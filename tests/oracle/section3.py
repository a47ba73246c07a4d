"""Section 3 and its appendices by brute force: every sample, sequence by sequence."""

from collections import Counter, defaultdict
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, product
from math import comb, prod


def worst_failure(targets, points, learner, m, grid, epsilon):
    """Over all targets and all distributions of `grid` equal atoms on the whole domain."""
    worst = 0
    for target in targets:
        for atoms in combinations_with_replacement(points, grid):
            failures = 0
            for drawn in product(atoms, repeat=m):
                output = learner([(x, target(x)) for x in drawn])
                failures += sum(output(x) != target(x) for x in atoms) > epsilon * grid
            worst = max(worst, failures)
    return Fraction(worst, grid**m)


def tree_hypothesis(b, u):
    def label(x):
        node, j = x
        i = len(node)
        return b[i][j] if i < len(b) and node == b[:i] and j == u[i] else (b, u)

    return label


def tree_failure(d, depth, m, grid, epsilon):
    cube = list(product((0, 1), repeat=d))
    points = [(v, j) for i in range(depth) for v in product(cube, repeat=i) for j in range(d)]
    targets = [
        tree_hypothesis(b, u)
        for length in range(1, depth + 1)
        for b in product(cube, repeat=length)
        for u in product(range(d), repeat=length)
    ]

    def learner(sample):
        for _, y in sample:
            if y not in (0, 1):
                return tree_hypothesis(*y)
        deepest, y = max(sample, key=lambda example: len(example[0][0]))
        v = deepest[0]
        known = {(v[:i], j): v[i][j] for i in range(len(v)) for j in range(d)} | {deepest: y}
        return lambda x: known.get(x, 0)

    return worst_failure(targets, points, learner, m, grid, epsilon)


def no_envelope(path, m):
    """The least expected loss of a learner none of whose outputs shows b_i on the i-th block."""
    d, length = len(path[0]), len(path)
    tests = defaultdict(Counter)
    for u in product(range(d), repeat=length):
        for depths in product(range(length), repeat=m):
            tests[tuple((i, u[i]) for i in depths)].update(enumerate(u))
    blocks = [[c for c in product((0, 1, 2), repeat=d) if c != b] for b in path]
    mistakes = sum(
        min(sum(weights[i, j] for j in range(d) if c[j] != path[i][j]) for c in blocks[i])
        for weights in tests.values()
        for i in range(length)
    )
    return Fraction(mistakes, d**length * length ** (m + 1))


def scarce(markers, mass, m, count):
    masses = [mass] * markers + [1 - markers * mass]
    return sum(
        prod(masses[x] for x in drawn)
        for drawn in product(range(markers + 1), repeat=m)
        if any(drawn.count(i) < count for i in range(markers))
    )


def interpolation_fails(n, k, m):
    """The learner fills B with the first core points that it has not seen."""
    core, total = range(2 * k + n), Fraction()
    for hidden in combinations(core, k):
        mass = {x: Fraction(3, 4 * k) for x in hidden}
        mass |= {("marker", i): Fraction(1, 4 * n) for i in range(n)}
        for drawn in product(mass, repeat=m):
            if all(("marker", i) in drawn for i in range(n)):
                guess = sorted(core, key=lambda x: x not in drawn)[:k]
                if 5 * len(set(hidden) - set(guess)) >= k:
                    total += prod(mass[x] for x in drawn)
    return total / comb(len(core), k)


def hidden_halfset(k, n, m):
    core, posterior = range(2 * k + n), defaultdict(list)
    for hidden in combinations(core, k):
        for drawn in product(hidden, repeat=m):
            posterior[drawn].append(set(hidden))
    outputs = [set(some) for size in range(k + n + 1) for some in combinations(core, size)]
    missed = sum(
        min(sum(5 * len(hidden - guess) >= k for hidden in candidates) for guess in outputs)
        for candidates in posterior.values()
    )
    return Fraction(missed, comb(len(core), k) * k**m)


def hidden_halfset_by_tails(k, n, m):
    """The same for larger sizes: step through the number of points seen, then sum each tail."""
    seen = {0: Fraction(1)}
    for _ in range(m):
        following = defaultdict(Fraction)
        for r, chance in seen.items():
            following[r] += chance * r / k
            following[min(r + 1, k)] += chance * (k - r) / k
        seen = following
    return sum(
        chance * comb(k, t) * comb(k + n - r, k - r - t) / comb(2 * k + n - r, k - r)
        for r, chance in seen.items()
        for t in range(k - r + 1)
        if 5 * t >= k
    )


def heavy_is_least(masses, m, eta):
    """Marker by marker, keeping the draws used and the least heavy and light counts."""
    states = {(0, m + 1, m + 1): Fraction(1)}
    for mass in masses:
        following = defaultdict(Fraction)
        for (used, heavy, light), chance in states.items():
            for c in range(m - used + 1):
                least = (min(heavy, c), light) if mass > eta else (heavy, min(light, c))
                following[used + c, *least] += chance * comb(m - used, c) * mass**c
        states = following
    return sum(p for (used, heavy, light), p in states.items() if used == m and heavy <= light)


def most_mistakes(rows, m, r, k):
    most = 0
    for target, base in product(rows, repeat=2):
        for drawn in product(range(len(target)), repeat=m):
            wrong = [base[x] != target[x] for x in drawn]
            if Fraction(sum(wrong[k:]), m - k) <= Fraction(1, r):
                most = max(most, sum(wrong))
    return most


def capped_failure(n, k, mass, m, cap, loss):
    """The least chance of such a loss on the hard pairs, for a proper learner with this cap."""
    core, markers = set(range(2 * k + n)), {f"p{i}" for i in range(n)}
    stars = [set(half) for half in combinations(core | markers, k + n)]
    stars += [core | markers - {p} for p in markers] + [set()]
    laws = [
        dict.fromkeys(hidden, (1 - n * mass) / k) | dict.fromkeys(markers, mass)
        for hidden in combinations(core, k)
    ]
    posterior = defaultdict(list)
    for law in laws:
        fails = [sum(p for x, p in law.items() if x not in star) >= loss for star in stars]
        for drawn in product(law, repeat=m):
            posterior[drawn].append((prod(law[x] for x in drawn), fails))
    total = 0
    for drawn, cases in posterior.items():
        allowed = [h for h, star in enumerate(stars) if sum(x not in star for x in drawn) <= cap]
        total += min(sum(chance for chance, fails in cases if fails[h]) for h in allowed)
    return total / len(laws)


def marker_learner_failure(first, second, private, m, epsilon):
    """With these masses on two markers and on the private points, and the rest on $ points."""
    rest, total = 1 - first - second - private, 0
    for a in range(m + 1):
        for b in range(m + 1 - a):
            chosen = max(p for p, count in ((first, a), (second, b)) if count == min(a, b))
            loss = private + chosen if a + b else 1 - rest
            if loss >= epsilon:
                total += comb(m, a) * comb(m - a, b) * first**a * second**b * rest ** (m - a - b)
    return total
