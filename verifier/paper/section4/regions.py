"""Running a learner on every sample, of every size, that one target can label.

The learners of Section 4 read only which *observations* a sample holds, such as which labels. The
points at which the target gives one observation form a *region*. So the learner has one output for
each non-empty set of regions, and these sets stand for all samples. They are bit masks.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Generic, TypeVar

import numpy as np

from verifier.kernel.fields import Ints
from verifier.kernel.run import Run
from verifier.paper.grid import is_within_power, worst_tail

Observation = TypeVar("Observation", bound=Hashable)
Output = TypeVar("Output", bound=Hashable)


@dataclass(frozen=True)
class Outcomes(Generic[Observation, Output]):
    """Region i has `observations[i]`. The other two are indexed by the set of regions met."""

    observations: list[Observation]
    outputs: dict[int, Output]
    wrong: tuple[int, ...]  # the regions in which the output errs somewhere; none at index 0

    def errs_only_outside_one_region(self, within: int = -1) -> bool:
        """Whether each sample `within` these regions gives an output that is right on them all,
        or else lies in one region, on which the output is right.

        Then k draws give a loss above ε with chance at most (1 − ε)^(k − 1), for every distribution
        on these regions and every ε. For a sample that fails lies in a region of mass a < 1 − ε,
        the regions are disjoint, and so Σ a^k ≤ (1 − ε)^(k − 1) · Σ a ≤ (1 − ε)^(k − 1).
        """
        for met in self.outputs:
            wrong = self.wrong[met] & within
            if met & within == met and wrong and (met.bit_count() > 1 or wrong & met):
                return False
        return True


def run_on_all_samples(
    target: Ints,
    observed: Sequence[Observation],
    learner: Callable[[frozenset[Observation]], Output],
    predictions: Callable[[Output], Ints],
) -> Outcomes[Observation, Output]:
    """`observed[x]` is what the learner reads of the example (x, target[x])."""
    observations = list(dict.fromkeys(observed))
    bit = {observation: 1 << i for i, observation in enumerate(observations)}
    region_at = np.array([bit[observation] for observation in observed])

    @cache
    def errors(output: Output) -> int:
        return int(np.bitwise_or.reduce(region_at[predictions(output) != target]))

    samples = [frozenset[Observation]()]  # at each step, samples[J] holds the observations of J
    for observation in observations:
        samples += [sample | {observation} for sample in samples]
    outputs = {met: learner(samples[met]) for met in range(1, len(samples))}
    return Outcomes(observations, outputs, (0, *map(errors, outputs.values())))


def assert_bound(
    run: Run, scope: str, premises: bool, wrong: Sequence[Sequence[int]], grid: int, k: int
) -> tuple[bool, list[Fraction]]:
    """Assert the bound of `errs_only_outside_one_region`: counted on a grid, and argued beyond.

    `wrong` has the `Outcomes.wrong` of each target. Gives the bound's truth and the `worst_tail`.
    """
    tail = run.compute("grid", worst_tail, wrong, grid, k)
    bound = f"P[loss > ε] ≤ (1 − ε)^{k - 1}"
    on_grid = run.asserts(
        f"where the regions' masses are multiples of 1/{grid}, an exact count gives {bound}",
        is_within_power(tail, k - 1),
        id="grid",
    )
    holds = run.asserts(
        f"{scope} and every ε, {bound}",
        (premises and on_grid) or None,
        id="failure",
        argued="the one-region lemma",
    )
    if k == 1:
        run.qualify("with one example the bound says nothing")
    return holds, tail
