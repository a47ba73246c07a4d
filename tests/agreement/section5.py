from fractions import Fraction
from random import Random

from oracle import section5 as oracle
from oracle.dimensions import random_class

from verifier import verify


def _rows(random, most, points):
    rows = []
    while len(rows) < 2:
        rows = random_class(random, most, points, 3)
    return [list(row) for row in rows]


def hard_srm(random):
    """The exact failure on the grid, and the union bound against distributions off it."""
    rows = [[*row, 0] for row in _rows(random, 5, 2)]  # the last point is ambiguous
    psi, m = [random.randrange(3) for _ in rows], random.randint(1, 3)
    epsilon, grid = Fraction(random.randint(1, 5), 6), random.randint(1, 3)
    given = {"class_": rows, "regularizer": psi, "m": m, "epsilon": epsilon, "grid": grid}
    result = verify("thm5-localization", **given)
    found = result.values["max_failure"]
    lower, upper = getattr(found, "lower", found), getattr(found, "upper", found)

    def failure(masses):
        return oracle.failure(rows, oracle.hard_srm(psi), masses, m, epsilon)

    assert result.verdict == "holds"
    assert 0 <= max(map(failure, oracle.grid_distributions(3, grid))) - lower < Fraction(1, 10**30)
    assert all(failure(oracle.random_distribution(random, 3)) <= upper for _ in range(3))


def weighted_on_grid(random):
    rows, m = _rows(random, random.randint(2, 4), 2), random.randint(1, 3)
    lambda_, eta, r = (Fraction(random.randint(1, 3), 4) for _ in range(3))
    levels = [0, r, r + eta / lambda_, 2 * (r + eta / lambda_)]
    found = verify("thmA-weighted", class_=rows, m=m, lambda_=lambda_, eta=eta, r=r, grid=1).values
    expected = oracle.weighted_minimisers(rows, m, levels, lambda_, eta, r)
    assert (found["max_loss"], found["max_psi"]) == expected


def weighted_learning(random):
    rows = [list(row) for row in random_class(random, 9, 3, 2)]
    psi, m = [0, *(random.choice([0, 0, 1]) for _ in rows[1:])], random.randint(2, 4)
    lambda_, epsilon = Fraction(random.randint(1, 4), 4), Fraction(random.randint(1, 3), 8)
    given = {"class_": rows, "regularizer": psi, "m": m, "lambda_": lambda_, "epsilon": epsilon}
    result = verify("thmA-learning", **given)
    assert result.verdict == "holds"
    assert result.values["eta"] == max(
        min(loss for loss, value in zip(losses, psi, strict=True) if value == 0)
        for losses in oracle.realizable_losses(rows, m)
    )
    found, learner = result.values["max_failure"], oracle.weighted_srm(psi, lambda_)
    masses = oracle.random_distribution(random, 3)
    failure = oracle.failure(rows, learner, masses, m, result.values["loss"])
    assert failure <= getattr(found, "upper", found)


def cycles(random):
    rows, m = random.choice([(_rows(random, 3, 2), 1), (_rows(random, 2, 1), 3)])
    result = verify("thm5-cycles", vertices=2, weights=0, class_=rows, m=m)
    assert result.verdict == "holds"
    assert result.values["representable"] == oracle.representable_learners(rows, m)


KINDS = [hard_srm, weighted_on_grid, weighted_learning, cycles]


def trial(seed):
    random = Random(seed)
    random.choice(KINDS)(random)
