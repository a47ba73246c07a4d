"""`search` and `score` against the oracle, and every method against the others."""

import random
from fractions import Fraction

from oracle import search as oracle

import verifier

FAMILIES = ("any", "local", "proper", "consistent", "weighted", "weighted_fixed", "hard")
SHIFTED = ("weighted_fixed", "local_soft")


def draw(rng, hypotheses):
    """A small class, a model as keywords, and the oracle's tasks for it."""
    leave_one_out = rng.random() < 0.5
    width, labels = rng.randint(2, 3 + leave_one_out), rng.randint(2, 3)
    rows = [tuple(rng.randrange(labels) for _ in range(width)) for _ in range(hypotheses)]
    rows = list(dict.fromkeys(rows))
    if leave_one_out:
        model = {"n": rng.randint(1, 2 + (width == 3)), "distinct": rng.random() < 0.6}
        return rows, model, oracle.leave_one_out(rows, **model)
    pairs = []
    for _ in range(rng.randint(1, 3)):
        shares = [rng.randint(x == 0, 3) for x in range(width)]
        pairs.append((rng.randrange(len(rows)), [Fraction(s, sum(shares)) for s in shares]))
    model = {"m": rng.randint(0, 4 - width), "pairs": pairs, "average": rng.random() < 0.4}
    return rows, model, oracle.iid(rows, **model)


def trial(seed: int) -> None:
    rng = random.Random(seed)
    family = rng.choice([*FAMILIES, "local_soft"])
    rows, model, tasks = draw(rng, 3 if family in SHIFTED else 4)
    least = oracle.least_error(rows, tasks, family)
    for method in ("auto", "sat", "ilp"):
        result = verifier.search(rows, family, method=method, jobs=1, **model)
        assert result.values == {family: least}, (rows, model, family, method)
        learner = result.learners[family]
        costs = oracle.costs(tasks, lambda s, x, f=learner.predict: {int(f(s, x))})
        assert max(costs) == least, (rows, model, family, method)
    bound = least + rng.choice([0, Fraction(1, 10**6)])
    verdict = verifier.search(rows, family, below=bound, jobs=1, **model).verdict
    assert verdict == ("holds" if bound > least else "refuted")

    family, lambda_ = rng.choice(["hard", "local", *SHIFTED]), None
    psi = [[Fraction(rng.randint(-2, 2), 2) for _ in rows] for _ in rows[0]]
    psi = psi if family.startswith("local") else psi[0]
    if family in SHIFTED:
        lambda_ = Fraction(rng.randint(0, 3), 2)
    error = verifier.score(rows, psi, family, lambda_=lambda_, jobs=1, **model).values["error"]
    assert error == oracle.score(rows, tasks, family, psi, lambda_), (rows, model, psi, lambda_)
