"""Section B.2: a successful learner may get every example of a rare sample wrong."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, product
from math import comb, prod

from verifier.claims import Param, claim, whole
from verifier.kernel.exact import Interval
from verifier.kernel.reals import exp
from verifier.kernel.run import Run
from verifier.paper.steps import Steps, short

Hypothesis = Sequence[int]

_IN_FULL = 5  # the largest m at which every sample is run. Certificates state it: never lower it


def three_hypotheses(m: int) -> list[Hypothesis]:
    """h0, h1 and h2 of Proposition B.3, on the points 0 to m + 1. B.2 has h0 and h2."""
    return [[0] * (m + 2), [1] + [0] * (m + 1), [1] * (m + 2)]


def pathological(hypotheses: Sequence[Hypothesis], sample: Sequence[tuple[int, int]]) -> Hypothesis:
    """A consistent learner, but for the points 1, 2, ..., m in order, where it contradicts them."""
    if all(x == place for place, (x, _) in enumerate(sample, 1)):
        return hypotheses[-1] if sample[0][1] == 0 else hypotheses[0]
    return next(h for h in hypotheses if all(h[x] == y for x, y in sample))


def nearby(m: int, changes: int) -> Iterator[list[int]]:
    """The sequences of points 0 to m + 1 that differ from 1, ..., m in 1 to `changes` places."""
    for count in range(1, changes + 1):
        for places in combinations(range(m), count):
            others = [[x for x in range(m + 2) if x != place + 1] for place in places]
            for replacements in product(*others):
                points = list(range(1, m + 1))
                for place, x in zip(places, replacements, strict=True):
                    points[place] = x
                yield points


def _learn(m: int) -> Steps:
    three = three_hypotheses(m)
    two = [three[0], three[2]]
    others = list(nearby(m, m if m <= _IN_FULL else 1))
    scope = "every other sample" if m <= _IN_FULL else "every sample that differs in one place"
    scope += f" on the points 0 to {m + 1}"
    steps = Steps()
    for name, hypotheses in (("B.2", two), ("B.3", three)):
        for target in hypotheses:
            output = pathological(hypotheses, [(x, target[x]) for x in range(1, m + 1)])
            steps.check(
                f"{name}: on the sample 1, ..., m, the output is in the class and errs m times",
                output in hypotheses and all(output[x] != target[x] for x in range(1, m + 1)),
                target,
                id=f"{name}-exception",
            )
            for points in others:
                output = pathological(hypotheses, [(x, target[x]) for x in points])
                if hypotheses is two:
                    words = f"B.2: on {scope}, it is the target"
                    truth = output == target
                else:
                    words = f"B.3: on {scope}, it is in the class and consistent"
                    truth = output in hypotheses and all(output[x] == target[x] for x in points)
                steps.check(words, truth, points, id=f"{name}-otherwise")
    return steps


def peak(j: int) -> Fraction:
    """The greatest value of t^(j − 1)·(1 − t) on [0, 1], as `is_above_curve` confirms."""
    return Fraction((j - 1) ** (j - 1), j**j)


def is_above_curve(height: Fraction, j: int) -> bool:
    """Whether height − t^(j − 1)·(1 − t) is (t − (j − 1)/j)² times a polynomial with no minus."""
    root = Fraction(j - 1, j)
    coefficients = [Fraction(1), Fraction(-1)] + [Fraction()] * (j - 1)  # the highest power first
    coefficients[-1] += height
    for _ in range(2):  # Horner's rule divides by t − root, and leaves the remainder last
        for i in range(1, len(coefficients)):
            coefficients[i] += root * coefficients[i - 1]
        if coefficients.pop() != 0:
            return False
    return min(coefficients) >= 0


def _likeliest(m: int) -> Fraction | None:
    """A bound on D(1)···D(m) for every distribution D, if its certificate is right.

    If the first j − 1 points have a share t of the mass of the first j, then the bound for j − 1
    points is multiplied by t^(j − 1)·(1 − t).
    """
    if not all(is_above_curve(peak(j), j) for j in range(2, m + 1)):
        return None
    return prod((peak(j) for j in range(2, m + 1)), start=Fraction(1))


def _two_points(m: int, epsilon: Fraction) -> Fraction:
    """The least chance of a loss above ε, for a target that is h0 or h1 by a fair coin."""
    mass = [2 * epsilon, 1 - 2 * epsilon]
    h0, h1, _ = three_hypotheses(m)

    def fails(guess: Hypothesis, target: Hypothesis) -> bool:
        return sum(mass[x] for x in (0, 1) if guess[x] != target[x]) > epsilon

    failure = Fraction()
    for zeros in range(m + 1):
        chance = comb(m, zeros) * mass[0] ** zeros * mass[1] ** (m - zeros)
        seen = [0] * (zeros > 0) + [1] * (zeros < m)
        alike = defaultdict(list)  # the targets that give the sample the same labels
        for target in (h0, h1):
            alike[tuple(target[x] for x in seen)].append(target)
        for targets in alike.values():
            guesses = product((0, 1), repeat=2)
            failed = min(sum(fails(guess, target) for target in targets) for guess in guesses)
            failure += failed * chance / 2
    return failure


@claim(
    "propB-pathology",
    Param("m", whole(1, 100), "the sample size", 5),
    Param(
        "epsilon",
        short(lambda x: 0 < 2 * x < 1, "strictly between 0 and 1/2"),
        "the loss above which a learner fails",
        Fraction(2, 5),
    ),
    paper=("B.2", "B.3"),
    infinitary="Every m and every ε, which the sample complexity Θ(log(1/δ)/ε) takes, and mass on "
    "points past m + 1.",
    example="--m 30 --epsilon 1/8",
)
def pathology(run: Run, m: int, epsilon: Fraction) -> None:
    """A learner can get one sample of each size entirely wrong, and lose almost nothing.

    The class of B.2 is the constants h0 = 0 and h2 = 1. That of B.3 also has h1, which is 1 at the
    point 0 alone. The learners get every example of the sample 1, 2, ..., m wrong, and are
    otherwise consistent. They are run on every sample of the points 0 to m + 1, up to m = 5. Past
    that they are run on the samples next to the exception. Their bounds, for distributions on all
    the natural numbers, are argued.

    `probability` is the greatest chance of that sample over all distributions, and `paper_bound`
    is m^−m. So the learner of B.2 errs with chance at most m^−m. That of B.3 has a loss above ε
    with chance `max_failure`, which is at most 2(1 − ε)^m + m^−m and at most 3·exp(−εm).

    For the lower bound, the point 0 has mass 2ε and the point 1 the rest. The target is h0 or h1 by
    a fair coin. `min_failure` is the least chance of a loss above ε, over all learners, randomised
    or not. It is at least (1 − 2ε)^m/2.
    """
    bound = Fraction(1, m**m)
    run.report(probability=Interval(), paper_bound=bound)
    run.report(min_failure=Interval(), max_failure=Interval(0, 1))
    ran = run.compute("learner", _learn, m).record(run)
    argued = "the exceptional-sample argument"
    is_rare = run.asserts(
        "for every distribution, that sample has probability at most m^−m",
        run.compute("product", _likeliest, m) == bound or None,
        id="am-gm",
    )
    if is_rare:
        run.report(probability=bound)  # equal masses reach it
    premises = (ran and is_rare) or None
    words = "B.2: for every target and distribution, the learner errs with chance at most m^−m"
    run.asserts(words, premises, id="B.2-upper-bound", argued=argued)
    # Each of the two rivals, if its loss is above ε, is consistent with chance at most (1 − ε)^m.
    upper = min(2 * (1 - epsilon) ** m + bound, Fraction(1))
    stated = 3 * exp(-epsilon * m)[0]
    if run.asserts(
        "B.3: for every target and distribution, P[loss > ε] ≤ 3·exp(−εm)",
        premises and upper <= stated,
        id="B.3-upper-bound",
        argued=argued,
    ):
        run.report(max_failure=Interval(0, upper))
    if stated >= 1:
        run.qualify("at this m and ε the upper bound of B.3 says nothing")
    failure = run.compute("two points", _two_points, m, epsilon)
    run.asserts(
        "every learner, randomised or not, fails on h0 or on h1 with chance at least (1 − 2ε)^m/2",
        failure >= (1 - 2 * epsilon) ** m / 2,
        id="B.3-lower-bound",
    )
    run.report(min_failure=failure)
