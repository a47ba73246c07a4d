"""Failures, mixtures, all distributions and envelopes against the oracle."""

import random
from fractions import Fraction

from oracle import learners as oracle
from oracle.search import iid, leave_one_out

import verifier
from verifier.learners.asking import Findings

FAMILIES = [
    "any",
    "local_soft",
    "local",
    "proper",
    "consistent",
    "weighted",
    "weighted_fixed",
    "hard",
]
EPSILONS = (None, None, 0, Fraction(1, 4), Fraction(1, 3), Fraction(1, 2))


def rows_of(rng, hypotheses, width, labels=3):
    rows = [tuple(rng.randrange(labels) for _ in range(width)) for _ in range(hypotheses)]
    return list(dict.fromkeys(rows))


def pair_of(rng, rows, most=3):
    masses = [rng.randint(x == 0, most) for x in range(len(rows[0]))]
    rng.shuffle(masses)
    return rng.randrange(len(rows)), [Fraction(mass, sum(masses)) for mass in masses]


def sides(value):
    return (value.lower, value.upper) if isinstance(value, verifier.Interval) else (value, value)


def paid(learner, task, width, epsilon):
    """What a learner costs a task, going only by its predictions."""
    if epsilon is not None:
        words = {
            s: [int(learner.predict(s, x)) for x in range(width)] for s in oracle.samples_of([task])
        }
        return sum(oracle.cost(task, s, word, epsilon) for s, word in words.items())
    return sum(w * (1 - learner.chances(s, x).get(str(y), 0)) for (s, x, y), w in task.items())


def finite(rng):
    family, width = rng.choice(FAMILIES), rng.randint(2, 3)
    rows = rows_of(rng, 3 if family in ("local_soft", "weighted_fixed") else 4, width)
    given = {"randomized": rng.random() < 0.6}
    if family == "proper":
        given["mistakes"] = rng.choice([None, 0, 1])
    if rng.random() < 0.3:
        model = {"n": 2, "distinct": width == 3}
        tasks = leave_one_out(rows, **model)
    else:
        pairs = [pair_of(rng, rows) for _ in range(rng.randint(1, 4))]
        model = {"m": rng.randint(0, 4 - width), "pairs": pairs}
        tasks = iid(rows, **model, average=False)
        given |= {"epsilon": rng.choice(EPSILONS), "average": rng.random() < 0.2}
    least, asked = oracle.least(rows, tasks, family, **given), (rows, family, model, given)
    result = verifier.search(rows, family, jobs=1, **model, **given)
    assert result.values == {family: least} and str(result), asked
    together = verifier.search(rows, [family, *rng.sample(FAMILIES, 2)], jobs=1, **model, **given)
    assert together.values[family] == least, (asked, together.values)
    epsilon = given.get("epsilon")
    if epsilon is None or not given["randomized"]:
        costs = [paid(result.learners[family], task, width, epsilon) for task in tasks]
        assert (sum(costs) / len(costs) if given.get("average") else max(costs)) == least, asked
    bound = least + rng.choice([0, Fraction(1, 10**6)])
    verdict = verifier.search(rows, family, below=bound, jobs=1, **model, **given).verdict
    assert verdict == ("holds" if bound > least else "refuted"), asked


def everywhere(rng):
    """The learner is within its bound on random pairs, and the hard pairs force the other."""
    family, width = rng.choice(FAMILIES), rng.randint(2, 3)
    rows, m = rows_of(rng, 3 + (width == 2 and family != "local_soft"), width), 4 - width
    given = {"randomized": rng.random() < 0.3, "epsilon": rng.choice(EPSILONS)}
    result = verifier.search(rows, family, m=m, pairs="all", tolerance="1/200", jobs=1, **given)
    asked, (lower, upper) = (rows, family, m, given), sides(result.values[family])
    assert result.verdict == "solved" and upper - lower <= Fraction(1, 200) and str(result), asked
    if given["epsilon"] is None or not given["randomized"]:
        for task in iid(rows, [pair_of(rng, rows, 9) for _ in range(6)], m, False):
            assert paid(result.learners[family], task, width, given["epsilon"]) <= upper, asked
    hard = result.run.shown(Findings)[0].found[family].lower_witness
    if lower and len(hard.pairs) <= 8:
        pairs = [(h, [Fraction(n, sum(masses)) for n in masses]) for h, masses in hard.pairs]
        assert oracle.least(rows, iid(rows, pairs, m, False), family, **given) >= lower, asked


def scored(rng):
    family, width = rng.choice(["hard", "local", "weighted_fixed", "local_soft"]), rng.randint(2, 3)
    rows, m, epsilon = rows_of(rng, 5, width), rng.randint(0, 3), rng.choice(EPSILONS)
    psi = [[Fraction(rng.randint(0, 3), 2) for _ in rows] for _ in range(width)]
    psi = psi if family.startswith("local") else psi[0]
    lambda_ = None if family in ("hard", "local") else Fraction(rng.randint(0, 3), 3)
    given = {"lambda_": lambda_, "m": m, "epsilon": epsilon, "jobs": 1}
    asked = rows, psi, family, given

    def worst(pairs):
        tasks = iid(rows, pairs, m, False)
        return max(oracle.tied_cost(rows, task, family, psi, lambda_, epsilon) for task in tasks)

    pairs = [pair_of(rng, rows, 9) for _ in range(4)]
    error = verifier.score(rows, psi, family, pairs=pairs, **given).values["error"]
    assert error == worst(pairs), (asked, pairs)
    result = verifier.score(rows, psi, family, pairs="all", **given)
    lower, upper = sides(result.values["error"])
    assert result.verdict == "solved" and error <= upper and str(result), asked
    target, masses, _ = result.learners[family].checked.worst
    assert worst([(target, [Fraction(n, sum(masses)) for n in masses])]) <= lower, asked


def enveloped(rng):
    rows, epsilon = rows_of(rng, 4, rng.randint(2, 3)), None
    if rng.random() < 0.5:
        model = {"n": 2, "distinct": True}
        tasks = leave_one_out(rows, **model)
    else:
        model = {"m": 1, "pairs": [pair_of(rng, rows) for _ in range(3)]}
        tasks, epsilon = iid(rows, **model, average=False), rng.choice(EPSILONS)
    result = verifier.envelope(rows, epsilon=epsilon, jobs=1, **model)
    ds, error, table = result.values.values()
    assert error == oracle.least(rows, tasks, "any", epsilon) and str(result), (rows, model)
    assert ds == oracle.envelope(rows, tasks, error, epsilon), (rows, model, epsilon)
    assert ds == oracle.ds(list(map(tuple, table)))


def trial(seed: int) -> None:
    (finite, everywhere, finite, scored, enveloped)[seed % 5](random.Random(seed))
