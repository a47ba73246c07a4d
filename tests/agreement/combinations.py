"""Several families and options at once, and the bounds that pass between questions.

Supports are small and columns are repeated, so that merging samples changes the answer.
"""

import random
from fractions import Fraction

import numpy as np
from oracle import learners as oracle
from oracle.search import iid

import verifier
from agreement.learners import EPSILONS, FAMILIES, rows_of
from verifier.classes.table import Table
from verifier.commands.search import _aids
from verifier.kernel import cubes
from verifier.learners import families
from verifier.learners.models import Model
from verifier.learners.questions import on_tasks
from verifier.learners.symmetric import symmetry
from verifier.provers.learners import nested
from verifier.provers.learners.least_error import symmetric


def draw(rng, hypotheses=3):
    """Rows on three points, and pairs that each leave out one point."""
    columns = rng.choice([(0, 0, 1), (0, 1, 2)])
    rows = sorted({tuple(row[x] for x in columns) for row in rows_of(rng, hypotheses, 3, 2)})
    pairs = []
    for _ in range(rng.randint(2, 4)):
        masses = [0, 1, rng.choice([1, 1, 2])]
        rng.shuffle(masses)
        pairs.append((rng.randrange(len(rows)), tuple(Fraction(n, sum(masses)) for n in masses)))
    return rows, tuple(pairs)


def together(rng):
    (rows, pairs), m, names = draw(rng), rng.randint(1, 2), rng.sample(FAMILIES, 3)
    given = {
        "epsilon": rng.choice(EPSILONS),
        "average": rng.random() < 0.3,
        "randomized": rng.random() < 0.4,
        "mistakes": rng.choice([None, 0, 1]) if "proper" in names else None,
    }
    tasks = iid(rows, pairs, m, False)
    least = {name: oracle.least(rows, tasks, name, **given) for name in names}
    result = verifier.search(rows, names, m=m, pairs=list(pairs), jobs=1, **given)
    assert result.values == least, (rows, pairs, m, given)


def passed_on(rows, pairs, m, names, epsilon=None):
    """No easier question has a value above that of a family which it is taken to bound."""
    asked = [families.FAMILIES[name] for name in names]
    questions = on_tasks(Table.of(rows), Model(m=m, pairs=pairs, epsilon=epsilon), asked)
    aids, inequalities = _aids(questions)
    tasks = iid(rows, pairs, m, False)
    least = {name: oracle.least(rows, tasks, name, epsilon) for name in names}
    bounds = {key: nested.ask(aid, None).answer.lower for key, aid in aids.items()}
    for rule in inequalities:
        assert bounds[rule.lesser] <= least[rule.greater], (rows, pairs, m, names, epsilon, rule)


def aided(rng):
    passed_on(*draw(rng), rng.randint(1, 2), rng.sample(FAMILIES[1:], 3), rng.choice(EPSILONS))


def by_points(rng):
    """The bounds at one test point of each orbit add up to the least average of `local_soft`."""
    rows, m, family = rows_of(rng, 3, 3, 2), rng.randint(0, 2), families.LOCAL_SOFT
    model = Model(m=m, pairs="uniform", average=True)
    asked = on_tasks(Table.of(rows), model, [family])[family.name]
    group = symmetric.generators(asked.tasks, family)
    moves = np.array([symmetry(asked.tasks, family, g).points for g in group], int)
    firsts = {min(cubes.orbit([x], moves.reshape(-1, 3))) for x in range(3)}
    found = {x: nested.ask(asked.at_point(x), None).lower for x in firsts}
    pieces = {x: piece for x, piece in found.items() if piece is not None}
    evidence = {"points": list(pieces), "evidence": list(pieces.values()), "symmetries": group}
    pairs = [(h, [Fraction(1, 3)] * 3) for h in range(len(rows))]
    least = oracle.least(rows, iid(rows, pairs, m, False), family.name, average=True)
    assert asked.check({"by": "points", **evidence}).lower == least, (rows, m)


def enveloped(rng):
    """An envelope that may err more than `any` does, on the worst pair or on average."""
    (rows, pairs), average = draw(rng, 4), rng.random() < 0.5
    epsilon = None if average else rng.choice(EPSILONS)
    tasks = iid(rows, pairs, 1, average)
    error = oracle.least(rows, tasks, "any", epsilon) + rng.choice([0, Fraction(1, 9)])
    given = {"pairs": list(pairs), "average": average, "epsilon": epsilon, "error": error}
    result = verifier.envelope(rows, m=1, jobs=1, **given)
    assert result.values["ds"] == oracle.envelope(rows, tasks, error, epsilon), (rows, given)


def trial(seed: int) -> None:
    (together, aided, by_points, enveloped)[seed % 4](random.Random(seed))
