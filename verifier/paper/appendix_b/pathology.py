"""Section B.2: a successful learner may get every example of a rare sample wrong."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import accumulate, combinations, product
from math import comb

from verifier.kernel.claim import Param, claim, whole
from verifier.kernel.exact import Interval
from verifier.kernel.run import Run
from verifier.paper.steps import Sample, Steps, short

Hypothesis = Sequence[int]

_LABELS = 300_000  # in all the samples that are run for one target


def three_hypotheses(m: int) -> list[Hypothesis]:
    """h0, h1 and h2 of Proposition B.3, on the points 0 to m. Proposition B.2 has h0 and h2."""
    return [[0] * (m + 1), [1] + [0] * m, [1] * (m + 1)]


def pathological(hypotheses: Sequence[Hypothesis], sample: Sample) -> Hypothesis:
    """A consistent learner, but for the points 1, 2, ..., m in order, where it contradicts them."""
    if all(x == place for place, (x, _) in enumerate(sample, 1)):
        return hypotheses[-1] if sample[0][1] == 0 else hypotheses[0]
    return next(h for h in hypotheses if all(h[x] == y for x, y in sample))


def _nearby(m: int, changes: int) -> Iterator[list[int]]:
    """The sequences of points 0 to m that differ from 1, 2, ..., m in 1 to `changes` places."""
    for count in range(1, changes + 1):
        for places in combinations(range(m), count):
            for points in product(*([x for x in range(m + 1) if x != i + 1] for i in places)):
                moved = dict(zip(places, points, strict=True))
                yield [moved.get(i, i + 1) for i in range(m)]


def _learn(m: int) -> Steps:
    three, steps = three_hypotheses(m), Steps()
    sizes = accumulate(comb(m, c) * m ** (c + 1) for c in range(1, m + 1))
    changes = max(1, sum(size <= _LABELS for size in sizes))
    others = "every other sample" + (f" within distance {changes} of it" if changes < m else "")
    for name, hypotheses in (("B.2", three[::2]), ("B.3", three)):
        for target in hypotheses:
            for number, points in enumerate([range(1, m + 1), *_nearby(m, changes)]):
                output = pathological(hypotheses, [(x, target[x]) for x in points])
                mistakes = sum(output[x] != target[x] for x in points)
                if number:
                    steps.check(f"{name}: {others} has loss 0", not mistakes, points)
                else:
                    steps.check(f"{name}: the sample 1, ..., m has loss 1", mistakes == m, target)
    return steps


def _likeliest(m: int, grid: int) -> Fraction:
    """The largest D(1)···D(m) with masses that are multiples of 1/grid."""
    best = [1] * (grid + 1)  # by the mass that the points so far may use
    for _ in range(m):
        best = [max(own * best[mass - own] for own in range(mass + 1)) for mass in range(grid + 1)]
    return Fraction(best[grid], grid**m)


def _two_points(m: int, epsilon: Fraction) -> Fraction:
    """The least chance of a loss above ε, for a target that is h0 or h1 by a fair coin."""
    mass, failure = [2 * epsilon, 1 - 2 * epsilon], Fraction()
    for zeros in range(m + 1):
        points, alike = [0] * zeros + [1] * (m - zeros), defaultdict(list)
        for target in three_hypotheses(m)[:2]:
            alike[tuple(target[x] for x in points)].append(target)
        for targets in alike.values():
            failed = min(
                sum(sum(mass[x] for x in (0, 1) if guess[x] != h[x]) > epsilon for h in targets)
                for guess in product((0, 1), repeat=2)
            )
            failure += failed * comb(m, zeros) * mass[0] ** zeros * mass[1] ** (m - zeros) / 2
    return failure


@claim(
    "propB-pathology",
    Param("m", whole(1, 100), "the sample size", 5),
    Param(
        "epsilon",
        short(lambda x: 0 < 2 * x < 1, "strictly between 0 and 1/2"),
        "the ε of the lower bound",
        Fraction(1, 10),
    ),
    paper=("B.2", "B.3"),
    infinitary="The sample complexity Θ(log(1/δ)/ε), and AM–GM for distributions off the grid.",
    example="--m 4 --epsilon 1/8",
)
def pathology(run: Run, m: int, epsilon: Fraction) -> None:
    """A learner can get one sample of each size entirely wrong, and lose almost nothing.

    The learners of B.2 and B.3 are run on the points 0 to m: on every sample up to m = 5, and
    beyond that on those near 1, 2, ..., m. That sample has loss 1, and the others loss 0. Its
    `probability` is at most m^−m for all masses that are multiples of 1/2m. With mass 2ε on the
    point 0, every learner has a loss above ε with chance at least (1 − 2ε)^m/2 for h0 or for h1.
    """
    bound = Fraction(1, m**m)
    run.report(probability=Interval(), paper_bound=bound, min_failure=Interval())
    run.compute("learner", _learn, m).record(run)
    likeliest = run.compute("grid", _likeliest, m, 2 * m)
    run.asserts("on the grid, that sample has probability at most m^−m", likeliest <= bound)
    failure = run.compute("two points", _two_points, m, epsilon)
    run.asserts(
        "every learner fails on h0 or on h1 with chance at least (1 − 2ε)^m/2",
        failure >= (1 - 2 * epsilon) ** m / 2,
    )
    run.report(probability=likeliest, min_failure=failure)
