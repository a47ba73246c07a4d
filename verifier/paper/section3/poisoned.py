"""Section 3.2: the poisoned Cantor class is properly learnable, but not by interpolation."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, product
from math import comb, prod

import numpy as np

from verifier.classes import constructions
from verifier.classes.constructions import DOLLAR, OWN, STAR
from verifier.classes.table import Table
from verifier.kernel.claim import Param, claim, whole
from verifier.kernel.errors import Stopped
from verifier.kernel.exact import Interval
from verifier.kernel.fields import Ints
from verifier.kernel.reals import below, between, exp, log
from verifier.kernel.run import Run
from verifier.paper import chances
from verifier.paper.steps import Sample, Steps, revealed

# The block that a sample size calls for has about 4^(n³) hypotheses, so the steps that speak of
# hypotheses are run on a block of the same form that can be tabulated.
SMALL_BLOCK = (
    Param("markers", whole(1, 3), "markers in the block that is tabulated", 2),
    Param("hidden", whole(1, 3), "hidden points in the block that is tabulated", 2),
)


@dataclass(frozen=True)
class Block:
    core: range
    markers: range
    cantor: range
    fallbacks: range

    @property
    def points(self) -> range:
        return range(self.core.start, self.markers.stop)


def tabulated(n: int, k: int) -> tuple[Table, Block, Block]:
    """The class of h_$, the paper's X_1, and a block with n markers and 2k + n core points."""
    parts, blocks, x, h = [], [], 0, 0
    for markers, hidden in ((1, 1), (n, k)):
        parts.append(constructions.poisoned_block(markers, hidden))
        points = range(x, x := x + len(parts[-1].points))
        rows = range(h, h := h + len(parts[-1].hypotheses))
        blocks.append(Block(points[:-markers], points[-markers:], rows[:-markers], rows[-markers:]))
    return constructions.join(parts, background=True), blocks[0], blocks[1]


def marker_learner(cells: Ints, small: Block, large: Block, sample: Sample) -> int:
    """The proper learner of Theorem 3.6, with its cutoff K_m between the two blocks."""
    active = [x for x, y in sample if y != DOLLAR]
    if not active:
        return len(cells) - 1
    if (target := revealed(sample)) is not None:
        return target
    if active[0] in small.points:
        return next(h for h, row in enumerate(cells) if all(row[x] == y for x, y in sample))
    counts = [active.count(p) for p in large.markers]
    return large.fallbacks[counts.index(min(counts))]


def _learn(n: int, k: int) -> Steps:
    (table, small, large), steps = tabulated(n, k), Steps()
    rows = table.cells.tolist()
    for t, (name, target) in enumerate(zip(table.hypotheses, rows, strict=True)):
        private = {x for x, y in enumerate(target) if y >= OWN}
        for points in combinations_with_replacement(range(len(target)), n + 1):
            h = marker_learner(table.cells, small, large, [(x, target[x]) for x in points])
            if not private.isdisjoint(points):
                steps.check("a private or poison label reveals the target", h == t, name, points)
                continue
            wrong = {x for x, y in enumerate(rows[h]) if y != target[x]}
            if all(target[x] == DOLLAR for x in points):
                statement = "on a sample of $ alone, the output errs only in the target's block"
                truth = all(target[x] != DOLLAR for x in wrong)
            elif t < small.fallbacks.stop:
                statement = "on a small block, the output is a consistent small-block hypothesis"
                truth = h < small.fallbacks.stop and wrong.isdisjoint(points)
            else:
                statement = (
                    "on a large block, it errs only on the missed private region and one "
                    "least-observed marker"
                )
                least = min(map(points.count, large.markers))
                rarest = [p for p in large.markers if points.count(p) == least]
                truth = any(wrong <= private | {p} for p in rarest)
            steps.check(statement, truth, name, points)
    return steps


def hard_targets(table: Table, block: Block, k: int, steps: Steps) -> dict[tuple[int, ...], int]:
    """The target for each hidden set T, once the errors of all hypotheses on P ∪ T are checked."""
    star, targets = table.cells == STAR, {}
    for hidden in combinations(block.core, k):
        support = [*hidden, *block.markers]
        (fitting,) = star[:, support].all(axis=1).nonzero()
        name = f"T = {hidden}"
        steps.check("one hypothesis is * on all of P ∪ T", len(fitting) == 1, name)
        if len(fitting):
            targets[hidden] = int(fitting[0])
        for h, wrong in enumerate(~star[:, support]):
            if h in block.fallbacks:
                truth = wrong.nonzero()[0].tolist() == [k + block.fallbacks.index(h)]
                steps.check("on P ∪ T, a fallback errs at its own marker alone", truth, name, h)
            elif h in block.cantor:
                truth = star[h].sum() == k + len(block.markers)
                steps.check("a Cantor hypothesis is * on a set B of k + n points", truth, name, h)
            else:
                steps.check("every other hypothesis errs on all of P ∪ T", wrong.all(), name, h)
    return targets


def _interpolate(n: int, k: int) -> Steps:
    """Run an interpolating learner on the hard pairs, and hold the counting formula against it."""
    (table, _, block), steps, m = tabulated(n, k), Steps(), n + 2
    targets, failure = hard_targets(table, block, k, steps), Fraction()
    for hidden, t in targets.items():
        mass = dict.fromkeys(hidden, 3 * n) | dict.fromkeys(block.markers, k)  # over 4nk
        seen_sets: Counter[tuple[int, ...]] = Counter()
        for sample in product(mass, repeat=m):
            if set(sample) >= set(block.markers):
                seen_sets[tuple(sorted(set(sample)))] += prod(mass[x] for x in sample)
        for seen, weight in seen_sets.items():
            version_space = np.flatnonzero((table.cells == table.cells[t])[:, seen].all(axis=1))
            steps.check(
                "once every marker is seen, only Cantor hypotheses interpolate: one for each T ⊇ R",
                set(version_space) == {h for T, h in targets.items() if set(seen[:-n]) <= set(T)},
                f"T = {hidden}",
                seen,
            )
            wrong = table.cells[version_space[0]] != table.cells[t]
            loss = Fraction(sum(mass[x] for x in mass if wrong[x]), 4 * n * k)
            failure += Fraction(weight * (20 * loss >= 3), (4 * n * k) ** m * comb(2 * k + n, k))
    steps.check(
        f"on that block with {m} draws, the formula for `failure` matches a count of all samples",
        chances.interpolation_fails(n, k, m) == (failure, failure),
        failure,
    )
    return steps


def settled(candidates: Sequence[int]) -> int:
    """The integer that both bounds on a real number round to."""
    if len(set(candidates)) > 1:
        raise Stopped
    return candidates[0]


@claim(
    "thm3-poisoned",
    Param("m", whole(90, 10**9), "the sample size; below 90 the hard block has no marker", 1290),
    *SMALL_BLOCK,
    paper=("3.5", "3.6", "3.7"),
    infinitary="That `failure` tends to 1, the learner's PAC guarantee over all blocks, and "
    "closedness. The block for m is too large to tabulate, and enters through counting alone.",
    example="--m 1290",
)
def poisoned(run: Run, m: int, markers: int, hidden: int) -> None:
    """Once every marker is seen, an interpolating proper learner has to guess the hidden set.

    On a tabulated class (h_$, X_1 and one more block), the proper learner is run for every
    target and every sample of markers + 1 points, and errs only where the proof says. On every
    hard pair, a sample with all the markers fits Cantor hypotheses alone. For the block with
    n = ⌊m/(20 log m)⌋ and k = n³, a marker is missed with chance at most n·exp(−m/4n).
    `failure` is the chance there that every marker is seen and |T∖B| ≥ k/5, which costs a loss
    of 3/20. It is the same for every interpolating learner, hard SRM included; it is exact for
    n up to 15, and a tight interval beyond.
    """
    n = settled([m // (20 * bound) for bound in log(m)])
    run.report(failure=Interval(), marker_missed=Interval(), n=n, k=n**3)
    run.compute("learner", _learn, markers, hidden).record(run)
    run.compute("interpolation", _interpolate, markers, hidden).record(run)
    missed = run.compute("markers", chances.scarce, n, Fraction(1, 4 * n), m, 1)
    low, high = exp(Fraction(-m, 4 * n))
    run.asserts(
        f"with n = {n:,}, some marker is missed with chance at most n·exp(−m/4n)",
        below(missed, (n * low, n * high)),
    )
    run.report(marker_missed=between(*missed))
    run.report(failure=Interval(*run.compute("failure", chances.interpolation_fails, n, n**3, m)))
