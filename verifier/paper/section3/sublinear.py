"""Theorem 3.8: any proper learner can be made to err on few of its training examples."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import count, product
from math import ceil, isqrt

import numpy as np

from verifier.claims import Param, claim, whole
from verifier.classes.table import Table
from verifier.classes.version_spaces import members
from verifier.kernel.errors import BadInput, refuse_above
from verifier.kernel.exact import Interval, Number, ceil_div
from verifier.kernel.fields import Ints
from verifier.kernel.reals import Enclosure, as_value, below, log, outward, power, settled
from verifier.kernel.run import Run
from verifier.paper import chances, constructions
from verifier.paper.constructions import CLASS
from verifier.paper.steps import Steps, from_smaller, proportion

_DEFAULT = "poisoned:n=1"
_CLASS = Param("class_", CLASS, f"the class; {_DEFAULT} if left out")
_MAX_SAMPLE = 10_000
# The most cases in which every sample is run. Certificates state where it was: never lower it.
_IN_FULL = 60_000
_SMALL = 4, 3, 1  # the m, r and k that are run on the default class in place of larger ones
_ARGUMENT = "training, then validating"

Case = tuple[int, int, Ints]  # the base learner's output, the target, and the sample's points


def first_consistent(cells: Ints, points: Ints, labels: Ints) -> int:
    """A consistent proper learner."""
    seen = np.zeros(cells.shape[1], dtype=bool)
    word = np.zeros(cells.shape[1], dtype=labels.dtype)
    seen[points], word[points] = True, labels
    is_consistent = (cells[:, seen] == word[seen]).all(axis=1)
    return int(is_consistent.argmax())


def train_then_validate(cells: Ints, h: int, r: int, k: int, points: Ints, labels: Ints) -> int:
    """Keep h, the base learner's output on the first k examples, if it passes on the rest."""
    mistakes = np.count_nonzero(cells[h, points[k:]] != labels[k:])
    if r * mistakes <= len(points) - k:
        return h
    return first_consistent(cells, points, labels)


def _try_rule(
    cells: Ints, r: int, k: int, samples: Iterable[Case], scope: str, prefix: str
) -> tuple[Steps, int]:
    """Run the rule in these cases. Also gives the most training mistakes that it makes."""
    steps = Steps()
    most = 0
    few = f"{scope}, at most 2m/r mistakes remain"
    fair = f"{scope}, an output is turned down only if it errs on over 1/r of the validation"
    for h, target, points in samples:
        m = len(points)
        labels = cells[target, points]
        chosen = train_then_validate(cells, h, r, k, points, labels)
        mistakes = int(np.count_nonzero(cells[chosen, points] != labels))
        most = max(most, mistakes)
        is_fair = chosen == h or r * np.count_nonzero(cells[h, points[k:]] != labels[k:]) > m - k
        case = f"output {h}", f"target {target}", points
        steps.check(few, r * mistakes <= 2 * m, *case, id=f"{prefix}mistakes")
        steps.check(fair, is_fair, *case, id=f"{prefix}validation")
    return steps, most


def _on_every_sample(cells: Ints, m: int, r: int, k: int, where: str = "") -> tuple[Steps, int]:
    hypotheses, points = map(range, cells.shape)
    sequences = [np.array(sequence) for sequence in product(points, repeat=m)]
    scope = f"for every output and every realizable sample of {m} examples{where}"
    prefix = "small-" if where else ""
    return _try_rule(cells, r, k, product(hypotheses, hypotheses, sequences), scope, prefix)


def _worst_cases(cells: Ints, m: int, k: int) -> Iterator[Case]:
    """For each output h, a sample with each number of mistakes in validation.

    The prefix matters only through h, so at worst h errs on all of it. A target that agrees with h
    somewhere, and differs somewhere, allows every number of mistakes on just two points.
    """
    for h, output in enumerate(cells):
        agree = cells == output
        rivals = np.flatnonzero(agree.any(axis=1) & ~agree.all(axis=1))
        target = rivals[0] if len(rivals) else h - 1
        right, wrong = agree[target].argmax(), agree[target].argmin()
        for mistakes in range(m - k + 1):
            yield h, target, np.repeat([wrong, right], [k + mistakes, m - k - mistakes])


def _on_two_points(cells: Ints, m: int, r: int, k: int) -> tuple[Steps, int]:
    scope = f"for every output and number of mistakes, on {m:,} examples at two points"
    return _try_rule(cells, r, k, _worst_cases(cells, m, k), scope, "two-point-")


def _run_rule(run: Run, table: Table, m: int, r: int, k: int) -> bool:
    """Assert the bound on the mistakes. Says if every step holds."""
    hypotheses, points = table.cells.shape
    work = hypotheses * (hypotheses * (points + m) + m * (m + 3_000))
    refuse_above(10**10, work, "steps", "lower m or the class")
    run.report(max_mistakes=Interval(), paper_bound=Fraction(2 * m, r))
    if r == 2:
        run.qualify("with r = 2 the bound 2m/r says nothing")
    if hypotheses**2 * points**m <= _IN_FULL:
        steps, most = run.compute("learner", _on_every_sample, table.cells, m, r, k)
        run.report(max_mistakes=most)
        return steps.record(run)

    small = constructions.build(_DEFAULT).cells
    where = f" of {_DEFAULT}, with r = {_SMALL[1]}"
    in_full, _ = run.compute("every sample", _on_every_sample, small, *_SMALL, where)
    steps, most = run.compute("learner", _on_two_points, table.cells, m, r, k)
    premises = [in_full.record(run), steps.record(run)]
    run.report(max_mistakes=most)
    return run.asserts(
        f"for every output and every realizable sample of {m:,} examples, at most 2m/r mistakes "
        "remain",
        all(premises) or None,
        id="mistakes",
        argued=from_smaller(_ARGUMENT, f"on two points, and in full at m = {_SMALL[0]}"),
    )


def _rejection(run: Run, m: int, r: int, k: int) -> Enclosure:
    """Assert how seldom a good output is turned down, and give that chance."""
    accuracy = 1 - Fraction(1, r * r)
    needed = ceil_div((m - k) * (r - 1), r)  # right answers, to pass
    rejection = run.compute("rejection", chances.scarce, 1, accuracy, m - k, needed)
    run.asserts(
        "an output of error 1/r² fails validation with chance at most 1/r",
        below(rejection, (Fraction(1, r), Fraction(1, r))),
        id="rejection",
    )
    return rejection


@claim(
    "thm3-sublinear",
    _CLASS,
    Param("m", whole(2, _MAX_SAMPLE), "the sample size; r·k + 2 if left out, or r + 2 if k is too"),
    Param("r", whole(2, 5_000), "accept a share 1/r of mistakes in validation", 3),
    Param("k", whole(1, 5_000), "examples for training; ⌊m/r⌋ if left out"),
    paper=("3.8",),
    infinitary="That r tends to infinity with m, and the base learner's PAC guarantee.",
    example="--class cantor:points=6 --m 40 --r 4 --k 10",
)
def sublinear(run: Run, class_: Table | None, m: int | None, r: int, k: int | None) -> None:
    """Validating after training leaves at most 2m/r mistakes, however unlucky the sample.

    With rk ≤ m, a base learner sees the first k of m realizable examples. Its output is kept if it
    errs on at most a share 1/r of the rest, and is otherwise replaced by a consistent hypothesis.
    The rule is run for every output that the base learner could give, every target and every
    sequence of m points. Past 60,000 such cases, that is done for m = 4 on the default class. The
    rule is then run at the given m on two points, with every number of mistakes in validation, and
    the bound for the other samples is argued.

    `max_mistakes` is the most training mistakes that the rule makes, and `paper_bound` is 2m/r. An
    output of true error 1/r² is turned down with chance `rejection`, which is at most 1/r.
    """
    table = class_ or constructions.build(_DEFAULT)
    m = m or r * (k or 1) + 2
    refuse_above(_MAX_SAMPLE, m, "examples", "lower r or k")
    k = k or max(m // r, 1)
    if r * k > m:
        raise BadInput(f"r·k must be at most m = {m:,}, not {r * k:,}")
    run.resolve(class_=table, m=m, k=k)
    run.report(max_mistakes=Interval(), paper_bound=Interval(), rejection=Interval())
    _run_rule(run, table, m, r, k)
    run.report(rejection=as_value(*_rejection(run, m, r, k)))


def base_complexity(hypotheses: int, r: int) -> int:
    """n_A(1/r², 1/r) of a consistent learner, by the finite-class bound ⌈log(|H|/δ)/ε⌉."""
    return settled([ceil(r * r * bound) for bound in log(hypotheses * r)])


def _run_base_learner(cells: Ints) -> tuple[Steps, int]:
    """The step, and the most wrong outputs that the samples of one target lead to."""
    sets = [np.array(members(mask)) for mask in range(1, 1 << cells.shape[1])]
    steps = Steps()
    most = 0
    for t, target in enumerate(cells):
        outputs = set()
        for points in sets:
            h = first_consistent(cells, points, target[points])
            outputs.add(h)
            steps.check(
                "for every target and every set of points, the base learner is consistent",
                (cells[h, points] == target[points]).all(),
                f"target {t}",
                points,
                id="base-learner",
            )
        most = max(most, len(outputs - {t}))
    return steps, most


@claim(
    "thm3-sample-complexity",
    _CLASS,
    proportion("epsilon", "the loss to stay within", Fraction(1, 4)),
    proportion("delta", "the chance of failure to stay within", Fraction(1, 2)),
    Param("m", whole(1, _MAX_SAMPLE), "the sample size; the theorem's bound if left out"),
    paper=("3.8",),
    infinitary="Infinite classes, and base learners with any other sample complexity.",
    example="--class hexagon --epsilon 1/20 --delta 2/5",
)
def sample_complexity(
    run: Run, class_: Table | None, epsilon: Number, delta: Number, m: int | None
) -> None:
    """Validating after training needs at most R·n_A(1/R², 1/R) examples.

    R is ⌈max(2, 1/√ε, 2/δ)⌉. The base learner outputs the first consistent hypothesis, so it has
    the sample complexity n_A(ε, δ) = ⌈log(|H|/δ)/ε⌉. `samples` is R·n_A(1/R², 1/R). As in the
    proof, `r` is the largest number with r·n_A(1/r², 1/r) ≤ m, and `k` is n_A(1/r², 1/r).

    The base learner is run for every target, on every set of points. The rule of `thm3-sublinear`
    is run with that r and k, which gives `max_mistakes` and its `paper_bound` of 2m/r. The loss is
    above 1/r² only if the base learner's is, or if a good output fails validation. `failure` bounds
    the sum of those two chances for every target and distribution, and is at most 2/r ≤ δ.
    """
    table = class_ or constructions.build(_DEFAULT)
    hypotheses, points = table.cells.shape
    refuse_above(200_000, hypotheses << min(points, 64), "samples", "take a smaller class")
    root = isqrt(ceil(1 / Fraction(epsilon)) - 1) + 1  # ⌈1/√ε⌉
    least_r = max(2, root, ceil(2 / Fraction(delta)))
    samples = least_r * base_complexity(hypotheses, least_r)
    refuse_above(_MAX_SAMPLE, samples, "examples", "raise epsilon or delta")
    m = m or samples
    if m < samples:
        raise BadInput(f"m must be at least the theorem's bound of {samples:,}, not {m:,}")
    r = next(r for r in count(2) if (r + 1) * base_complexity(hypotheses, r + 1) > m)
    k = base_complexity(hypotheses, r)
    run.resolve(class_=table, m=m)
    run.report(samples=samples, r=r, k=k, failure=Interval(0, 1))
    steps, wrong_outputs = run.compute("base learner", _run_base_learner, table.cells)
    premises = [steps.record(run), _run_rule(run, table, m, r, k)]
    base_failure = wrong_outputs * power(1 - Fraction(1, r * r), k)[1]
    premises += [
        run.asserts(
            f"the base learner has {wrong_outputs} wrong outputs at most for a target, and "
            f"{wrong_outputs}·(1 − 1/r²)^k ≤ 1/r",
            r * base_failure <= 1,
            id="base-guarantee",
        ),
        run.asserts(
            f"with {m:,} examples, the proof's r has 1/r² ≤ ε and 2/r ≤ δ",
            Fraction(1, r * r) <= epsilon and Fraction(2, r) <= delta,
            id="parameters",
        ),
    ]
    failure = base_failure + _rejection(run, m, r, k)[1]
    if run.asserts(
        f"for every target and distribution, P[loss > {epsilon}] ≤ {delta}",
        (all(premises) and r * failure <= 2) or None,
        id="all-distributions",
        argued="the validation argument",
    ):
        run.report(failure=Interval(0, outward(failure, failure)[1]))
