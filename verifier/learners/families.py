"""The seven families of learners, and the error of a learner by the paper's definitions."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import lcm
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from verifier.classes.regularizer import ranks
from verifier.kernel.exact import Number
from verifier.kernel.fields import Ints
from verifier.learners.tasks import Exact, Tasks

_CHUNK = 1 << 20  # pairs of a query and a hypothesis that are in memory at once


class Family(NamedTuple):
    name: str
    per_point: bool  # it chooses after it has seen the test point
    consistent: bool  # it chooses within the version space, or loses nothing by that
    regularized: bool
    includes: tuple[str, ...]  # the families whose learners all belong to this one


_GLOBAL = ("consistent", "weighted", "weighted_fixed", "hard")
FAMILIES = {
    "any": Family("any", True, True, False, ("local", "proper", *_GLOBAL)),
    "local": Family("local", True, True, True, ("hard",)),
    "proper": Family("proper", False, False, False, _GLOBAL),
    "consistent": Family("consistent", False, True, False, ("hard",)),
    "weighted": Family("weighted", False, False, True, ("weighted_fixed", "hard")),
    "weighted_fixed": Family("weighted_fixed", False, False, True, ("hard",)),
    "hard": Family("hard", False, True, True, ()),
}


@dataclass(frozen=True, eq=False)
class Scored:
    """A learner with its cost on each task. It has `choices`, or `psi` and perhaps `lambdas`."""

    family: str
    costs: Exact
    choices: Ints | None = None  # a hypothesis for each sample, or each of `Tasks.asked`
    psi: Sequence[Sequence[Number]] = ()  # one row, or one for each point
    lambdas: Sequence[Number] = ()  # one, or one for each sample

    def error(self, tasks: Tasks) -> Number:
        return tasks.error(int(self.costs.sum() if tasks.average else self.costs.max()))


def score_choices(tasks: Tasks, family: Family, choices: Ints) -> Scored:
    chosen = choices[tasks.asked if family.per_point else tasks.sample]
    wrong = tasks.table.cells[chosen, tasks.point] != tasks.label
    return Scored(family.name, tasks.costs(wrong), choices)


def score_regularizer(
    tasks: Tasks, family: Family, psi: Sequence[Sequence[Number]], lambdas: Sequence[Number] = ()
) -> Scored:
    """Definitions 2.1 to 2.3. A query is wrong if any of the tied minimisers gets it wrong."""
    rank = np.array([ranks(row) for row in psi], dtype=np.int32)
    columns = np.ascontiguousarray(tasks.table.cells.T, dtype=np.int32)
    if family.consistent:
        eligible = tasks.mistakes == 0
    else:
        eligible = minimisers(tasks.mistakes, tasks.samples.shape[1], psi[0], lambdas)
        rank[:] = 0
    wrong, step = np.empty(len(tasks.task), dtype=bool), _CHUNK // len(psi[0]) + 1
    for at in range(0, len(wrong), step):
        some = slice(at, at + step)
        x, y = tasks.point[some], tasks.label[some, None]
        value = np.where(eligible[tasks.sample[some]], rank[x % len(rank)], len(psi[0]))
        wrong[some] = ((value == value.min(axis=1, keepdims=True)) & (columns[x] != y)).any(axis=1)
    return Scored(family.name, tasks.costs(wrong), None, psi, lambdas)


def minimisers(
    mistakes: NDArray[np.int8], m: int, psi: Sequence[Number], lambdas: Sequence[Number]
) -> NDArray[np.bool_]:
    """On each sample, the hypotheses that minimise mistakes/m + λψ, for λ ≥ 0.

    Among those with k mistakes only the ones of least ψ can, unless λ = 0.
    """
    scale = lcm(*(value.denominator for value in psi))
    values = np.array([int(value * scale) for value in sorted(set(psi))] + [0], dtype=object)
    rank, absent = ranks(psi).astype(np.int32), len(values) - 1
    least = np.stack([np.where(mistakes == k, rank, absent).min(axis=1) for k in range(m + 1)], 1)
    top = np.array([[value.numerator] for value in lambdas], dtype=object)
    bottom = np.array([[value.denominator] for value in lambdas], dtype=object)
    objective = np.arange(m + 1, dtype=object) * scale * bottom + max(m, 1) * top * values[least]
    objective[least == absent] = objective.max() + 1
    best = objective == objective.min(axis=1, keepdims=True)
    rows = np.arange(len(mistakes))[:, None]
    found: NDArray[np.bool_] = best[rows, mistakes] & ((least[rows, mistakes] == rank) | (top == 0))
    return found
