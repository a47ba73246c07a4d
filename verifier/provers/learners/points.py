"""An average of a soft local rule, which is a problem of its own at each test point."""

from math import lcm

import numpy as np

from verifier.provers.learners import nested
from verifier.provers.learners.state import Search, Steps


def one_by_one(search: Search) -> Steps:
    """Give each test point the rounds that the whole question has had."""
    tasks = search.tasks
    rounds = None if search.is_last else search.job.round + 1
    found: dict[int, nested.Found] = search.shared("points", dict)
    for x in np.unique(tasks.point).tolist():
        if x not in found or not found[x].answer.exact:
            found[x] = nested.ask(search.question.at_point(x), rounds)

    hypotheses, points = tasks.table.cells.shape
    psi = [[0] * hypotheses] * points
    learners = {x: own.answer.upper_witness for x, own in found.items()}
    divisor = lcm(*(learner.lambdas[0].denominator for learner in learners.values()))
    for x, learner in learners.items():
        psi[x] = [int(value * learner.lambdas[0] * divisor) for value in learner.psi[0]]
    yield {"by": "regularizer", "psi": psi, "divisors": [divisor]}
    lower = {x: own.lower for x, own in found.items() if own.lower}
    yield {"by": "points", "points": list(lower), "evidence": list(lower.values())}
