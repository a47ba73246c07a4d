"""An average of a soft local rule, which is a problem of its own at each test point."""

from functools import partial
from math import lcm
from typing import NamedTuple

import numpy as np

from verifier.classes.table import unique
from verifier.kernel.exact import Number
from verifier.kernel.fields import Json
from verifier.kernel.question import Evidence
from verifier.learners.least_error import LeastError
from verifier.provers.learners import nested
from verifier.provers.learners.least_error import symmetric
from verifier.provers.learners.least_error.state import ErrorSearch, Steps


class Best(NamedTuple):
    """What is known at one test point."""

    row: list[Number]  # λψ
    lower: Evidence | None
    exact: bool


def one_by_one(search: ErrorSearch) -> Steps:
    """Give one test point of each orbit the rounds that the whole question has had."""
    tasks = search.tasks
    generators = symmetric.of_search(search)
    orbits = _orbits(unique(tasks.point).tolist(), generators, len(tasks.table.cells))
    found: dict[int, Best] = search.shared("points", dict)
    waiting = [x for x in orbits if x not in found or not found[x].exact]
    work = partial(_best, search.job.round + 1)
    questions = map(search.question.at_point, waiting)
    found.update(zip(waiting, search.job.map(work, questions), strict=True))

    divisor = lcm(*(value.denominator for best in found.values() for value in best.row))
    psi = np.zeros(tasks.table.cells.T.shape, dtype=object)
    for x, orbit in orbits.items():
        row = [int(value * divisor) for value in found[x].row]
        for image, hypotheses in orbit.items():
            psi[image, hypotheses] = row
    yield {"by": "regularizer", "psi": psi.tolist(), "divisors": [divisor]}
    lower = {x: best.lower for x, best in found.items() if best.lower}
    yield {
        "by": "points",
        "points": list(lower),
        "evidence": list(lower.values()),
        "symmetries": generators,
    }


def _best(rounds: int, question: LeastError) -> Best:
    found = nested.ask(question, rounds)
    learner = found.answer.upper_witness.layers[0]
    row = [value * learner.lambdas[0] for value in learner.psi[0]]
    return Best(row, found.lower, found.answer.exact)


def _orbits(points: list[int], generators: list[Json], hypotheses: int) -> dict[int, Json]:
    """For the first point of each orbit: each image, and where the hypotheses go on the way."""
    orbits, seen = {}, set[int]()
    for x in points:
        if x not in seen:
            orbit, reached = {x: np.arange(hypotheses)}, [x]
            for point in reached:
                for field in generators:
                    if (image := int(field["points"][point])) not in orbit:
                        orbit[image] = field["hypotheses"][orbit[point]]
                        reached.append(image)
            orbits[x] = orbit
            seen.update(orbit)
    return orbits
