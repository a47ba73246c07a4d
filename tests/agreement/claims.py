from fractions import Fraction
from random import Random

from oracle import claims as oracle

from verifier import verify
from verifier.paper import chances


def _rows(random, most, points):
    drawn = [tuple(random.randrange(3) for _ in range(points)) for _ in range(most)]
    return [list(row) for row in dict.fromkeys(drawn)]


def identifier(random):
    rows = _rows(random, random.randint(1, 14), random.randint(1, 7))
    for method in ("auto", "sat"):
        result = verify("lemma2-range", class_=rows, method=method)
        assert result.verdict == "holds"
        assert result.values["identifier"] == oracle.least_identifier(rows)
        assert result.values["labels_per_point"] == [len(set(c)) for c in zip(*rows, strict=True)]


def tree(random):
    d, depth = random.choice([(1, 1), (1, 2), (1, 3), (2, 1), (3, 1)])
    sizes = {"m": random.randint(1, 3), "grid": random.randint(1, 3 if depth < 3 else 2)}
    sizes |= {"d": d, "depth": depth, "epsilon": Fraction(random.randint(1, 5), 6)}
    assert verify("lemma3-tree-learner", **sizes).values["failure"] == oracle.tree_failure(**sizes)


def envelope(random):
    d, m = random.choice([(1, 1), (1, 2), (2, 1), (2, 2), (3, 1)])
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
    assert verify("lemmaA-marker", m=m, eta=eta, grid=2).values["failure"] == max(chances)


def weighted(random):
    rows, m = _rows(random, random.randint(1, 5), 2), random.randint(1, 3)
    lambda_, eta, r = (Fraction(random.randint(1, 3), 4) for _ in range(3))
    levels = [0, r, r + eta / lambda_, 2 * (r + eta / lambda_)]
    found = verify("thmA-weighted", class_=rows, m=m, lambda_=lambda_, eta=eta, r=r, grid=1).values
    expected = oracle.weighted_minimisers(rows, m, levels, lambda_, eta, r)
    assert (found["max_loss"], found["max_psi"]) == expected


KINDS = [identifier, tree, envelope, counting, sublinear, marker, weighted]


def trial(seed):
    random = Random(seed)
    random.choice(KINDS)(random)
