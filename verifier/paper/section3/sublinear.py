"""Theorem 3.8: any proper learner can be made to err on few of its training examples."""

from fractions import Fraction
from itertools import count
from math import ceil, isqrt

import numpy as np

from verifier.classes import constructions
from verifier.classes.constructions import CLASS
from verifier.classes.table import Table
from verifier.kernel.claim import Param, claim, whole
from verifier.kernel.errors import BadInput, refuse_above
from verifier.kernel.exact import Interval, Number, ceil_div
from verifier.kernel.fields import Ints
from verifier.kernel.reals import below, between, log, settled
from verifier.kernel.run import Run
from verifier.paper import chances
from verifier.paper.steps import Steps, proportion

_DEFAULT = "poisoned:n=1"
_CLASS = Param("class_", CLASS, f"the class; {_DEFAULT} if left out")
_MAX_SAMPLE = 10_000


def train_then_validate(cells: Ints, h: int, r: int, k: int, points: Ints, labels: Ints) -> int:
    """Keep h, the base learner's output on the first k examples, if it passes on the rest."""
    mistakes = np.count_nonzero(cells[h, points[k:]] != labels[k:])
    if r * mistakes <= len(points) - k:
        return h
    seen, first = np.unique(points, return_index=True)
    is_consistent = (cells[:, seen] == labels[first]).all(axis=1)
    return int(is_consistent.argmax())


def _validate(cells: Ints, m: int, r: int, k: int) -> tuple[Steps, int]:
    """The most training mistakes, over all realizable samples and outputs of the base learner.

    The prefix matters only through that output h, so at worst h errs on all of it. The suffix
    matters only through the number of h's mistakes. A target that agrees with h somewhere, and
    differs somewhere, allows every number.
    """
    steps = Steps()
    most = 0
    for h, output in enumerate(cells):
        agree = cells == output
        rivals = np.flatnonzero(agree.any(axis=1) & ~agree.all(axis=1))
        t = rivals[0] if len(rivals) else h - 1
        right, wrong = agree[t].argmax(), agree[t].argmin()
        for mistakes in range(m - k + 1):
            points = np.repeat([wrong, right], [k + mistakes, m - k - mistakes])
            labels = cells[t, points]
            chosen = train_then_validate(cells, h, r, k, points, labels)
            most = max(most, int(np.count_nonzero(cells[chosen, points] != labels)))
            steps.check(
                "an output is turned down only if it errs on over a share 1/r of the validation",
                chosen == h or r * np.count_nonzero(output[points[k:]] != labels[k:]) > m - k,
                f"hypothesis {h}",
                f"{mistakes} mistakes",
                id="validation",
            )
    return steps, most


def _run_rule(run: Run, table: Table, m: int, r: int, k: int) -> bool:
    """Assert the bound on the mistakes. Says if only a failed validation turns an output down."""
    hypotheses, points = table.cells.shape
    work = hypotheses * (hypotheses * (points + m) + m * (m + 3_000))
    refuse_above(10**10, work, "steps", "lower m or the class")
    bound = Fraction(2 * m, r)
    run.report(max_mistakes=Interval(), paper_bound=bound)
    steps, most = run.compute("learner", _validate, table.cells, m, r, k)
    words = "whatever the base learner outputs, at most 2m/r mistakes remain"
    run.asserts(words, most <= bound, id="mistakes")
    run.report(max_mistakes=most)
    return steps.record(run)


@claim(
    "thm3-sublinear",
    _CLASS,
    Param("m", whole(2, _MAX_SAMPLE), "the sample size", 60),
    Param("r", whole(2, 5_000), "accept a share 1/r of mistakes in validation", 3),
    Param("k", whole(1, 5_000), "examples for training; ⌊m/r⌋ if left out"),
    paper=("3.8",),
    infinitary="That r tends to infinity with m, and the base learner's PAC guarantee.",
    example="--class cantor:points=6 --m 40 --r 4 --k 10",
)
def sublinear(run: Run, class_: Table | None, m: int, r: int, k: int | None) -> None:
    """Validating after training leaves at most 2m/r mistakes, however unlucky the sample.

    With rk ≤ m, a base learner sees the first k of m realizable examples. Its output is kept if it
    errs on at most a share 1/r of the rest, and is otherwise replaced by a consistent hypothesis.
    The rule is run for every output that the base learner could give, and every number of mistakes
    in validation. `max_mistakes` is the most training mistakes that it ever makes, and
    `paper_bound` is 2m/r. An output of true error 1/r² is turned down with chance `rejection`,
    which is at most 1/r.
    """
    table = class_ or constructions.build(_DEFAULT)
    k = k or max(m // r, 1)
    if r * k > m:
        raise BadInput(f"r·k must be at most m = {m:,}, not {r * k:,}")
    run.resolve(class_=table, k=k)
    run.report(max_mistakes=Interval(), paper_bound=Interval(), rejection=Interval())
    _run_rule(run, table, m, r, k)
    accuracy = 1 - Fraction(1, r * r)
    needed = ceil_div((m - k) * (r - 1), r)  # right answers, to pass
    rejection = run.compute("rejection", chances.scarce, 1, accuracy, m - k, needed)
    run.asserts(
        "an output of error 1/r² fails validation with chance at most 1/r",
        below(rejection, (Fraction(1, r), Fraction(1, r))),
        id="rejection",
    )
    run.report(rejection=between(*rejection))


def base_complexity(hypotheses: int, r: int) -> int:
    """n_A(1/r², 1/r) of a consistent learner, by the finite-class bound ⌈log(|H|/δ)/ε⌉."""
    return settled([ceil(r * r * bound) for bound in log(hypotheses * r)])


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

    R is ⌈max(2, 1/√ε, 2/δ)⌉. The base learner is any proper learner with the sample complexity
    n_A(ε, δ) = ⌈log(|H|/δ)/ε⌉, which every consistent learner has. `samples` is R·n_A(1/R², 1/R).
    As in the proof, `r` is the largest number with r·n_A(1/r², 1/r) ≤ m, and `k` is n_A(1/r², 1/r).

    The rule of `thm3-sublinear` is run with that r and k, which gives `max_mistakes` and its
    `paper_bound` of 2m/r. The rule turns an output down only if it fails validation. By Markov's
    inequality, the loss is then above ε with chance at most δ for every distribution.
    """
    table = class_ or constructions.build(_DEFAULT)
    hypotheses = len(table.cells)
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
    run.report(samples=samples, r=r, k=k)
    validates = _run_rule(run, table, m, r, k)
    is_accurate = run.asserts(
        f"with {m:,} examples, the proof's r has 1/r² ≤ ε and 2/r ≤ δ",
        Fraction(1, r * r) <= epsilon and Fraction(2, r) <= delta,
        id="parameters",
    )
    run.asserts(
        f"for every such base learner, target and distribution, P[loss > {epsilon}] ≤ {delta}",
        (validates and is_accurate) or None,
        id="all-distributions",
        argued="the validation argument",
    )
