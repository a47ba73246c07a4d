from fractions import Fraction
from random import Random

from oracle import section3 as oracle

from verifier import verify
from verifier.paper import chances
from verifier.paper.section3 import blocks, marker_learner
from verifier.paper.steps import Steps


def _rows(random, most, points):
    drawn = [tuple(random.randrange(3) for _ in range(points)) for _ in range(most)]
    return [list(row) for row in dict.fromkeys(drawn)]


def tree(random):
    d, depth = random.choice([(1, 1), (1, 2), (1, 3), (2, 1), (3, 1)])
    sizes = {"m": random.randint(1, 3), "grid": random.randint(1, 3 if depth < 3 else 2)}
    sizes |= {"d": d, "depth": depth, "epsilon": Fraction(random.randint(1, 5), 6)}
    assert verify("lemma3-tree-learner", **sizes).values["failure"] == oracle.tree_failure(**sizes)


def envelope(random):
    d, m = random.choice([(1, 1), (1, 2), (2, 1), (2, 2), (3, 1), (5, 1)])
    path = [tuple(random.randrange(2) for _ in range(d)) for _ in range(2 * m)]
    assert verify("thm3-no-envelope", d=d, m=m).values["min_error"] == oracle.no_envelope(path, m)


def counting(random):
    n, k, m = random.randint(1, 2), random.randint(1, 2), random.randint(1, 4)
    assert chances.interpolation_fails(n, k, m) == (oracle.interpolation_fails(n, k, m),) * 2
    mass, count = Fraction(1, random.randint(n + 1, 7)), random.randint(1, 3)
    assert chances.scarce(n + 1, mass, m, count) == (oracle.scarce(n + 1, mass, m, count),) * 2
    k, n, m = random.randint(1, 40), random.randint(0, 9), random.randint(0, 30)
    assert chances.hidden_halfset(k, n, m) == (oracle.hidden_halfset_by_tails(k, n, m),) * 2


def sublinear(random):
    rows, r = _rows(random, 3, random.randint(1, 3)), random.randint(2, 3)
    m = random.randint(r, 5)
    k = random.randint(1, m // r)
    result = verify("thm3-sublinear", class_=rows, m=m, r=r, k=k)
    assert result.values["max_mistakes"] == oracle.most_mistakes(rows, m, r, k)


def marker(random):
    eta = random.choice([Fraction(9, 10), Fraction(2, 3), Fraction(2, 5)])
    n, m = -(-8 // eta), random.randint(1, 14)
    chances = [
        oracle.heavy_is_least([p] * h + [(1 - h * p) / (n - h)] * (n - h), m, eta)
        for h in (1, 2)
        if h * eta < 1
        for p in ((eta + Fraction(1, h)) / 2, Fraction(1, h))
    ]
    found = verify("lemmaA-marker", m=m, eta=eta, grid=2).values
    assert found["failure"] == max(chances)
    # Any distribution at all stays within the bound.
    weights = [random.choice([0, 1, 1, 30]) for _ in range(n)]
    masses = [Fraction(weight, sum(weights) or 1) for weight in weights]
    assert oracle.heavy_is_least(masses, m, eta) <= found["worst_failure"].upper


def capped(random):
    n, k = random.choice([(1, 1), (1, 2), (1, 3), (2, 1), (2, 2)])
    m = random.randint(1, 3)
    sizes = Fraction(1, random.randint(3, 9)), m, random.randint(0, m)
    loss = Fraction(random.randint(1, 6), 10)
    table, _, block = blocks.tabulated(n, k)
    shapes = blocks.check_hard_pairs(table, block, Steps())
    found = blocks.least_failure(shapes, block, *sizes, loss)
    assert found == oracle.capped_failure(n, k, *sizes, loss)


def large_block(random):
    m, epsilon = random.randint(20, 30), Fraction(random.randint(7, 9), 10)
    cuts = sorted(Fraction(random.choice([0, 1, 2, 10, 15, 17, 19, 20]), 20) for _ in range(3))
    masses = [cuts[0], cuts[1] - cuts[0], cuts[2] - cuts[1]]
    bound = marker_learner.large_block_failure(2, m, epsilon)
    assert oracle.marker_learner_failure(*masses, m, epsilon) <= bound < 1


KINDS = [tree, envelope, counting, sublinear, marker, capped, large_block]


def trial(seed):
    random = Random(seed)
    random.choice(KINDS)(random)
