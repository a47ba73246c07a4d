"""The least failure of a weighted objective on random small classes, against all orders."""

from random import Random

import numpy as np
from oracle import section4 as oracle

from verifier import provers
from verifier.classes.version_spaces import members
from verifier.paper.section4.hard_pairs import HardPair
from verifier.paper.section4.least_failure import LeastWeightedFailure


def solve(question):
    job = provers.Job()
    for evidence in provers.attempts(question, job):
        job.answer &= question.check(evidence)
    return job.answer


def trial(seed):
    random = Random(seed)
    rows = [[random.randrange(2) for _ in range(4)] for _ in range(random.randint(2, 4))]
    pairs = [(t, random.sample(range(4), random.randint(1, 2))) for t in range(len(rows))]
    m = random.randint(1, 2)
    cells, laws = np.array(rows), {}
    for target, points in pairs:
        pair = HardPair(target, np.array(points), cells[:, points] == cells[target, points])
        laws[target] = pair.version_spaces(m)
        listed = {tuple(members(space)): chance for space, chance in laws[target].items()}
        assert listed == oracle.version_spaces(rows, target, points, m)
    assert solve(LeastWeightedFailure(len(rows), laws)).value == oracle.least_failure(
        rows, pairs, m
    )
