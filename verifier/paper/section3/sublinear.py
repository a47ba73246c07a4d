"""Theorem 3.8: any proper learner can be made to err on few of its training examples."""

from fractions import Fraction

import numpy as np

from verifier.classes import constructions
from verifier.classes.constructions import CLASS
from verifier.classes.table import Table
from verifier.kernel.claim import Param, claim, whole
from verifier.kernel.errors import BadInput
from verifier.kernel.exact import Interval, ceil_div
from verifier.kernel.fields import Ints
from verifier.kernel.reals import below, between
from verifier.kernel.run import Run
from verifier.paper import chances
from verifier.paper.steps import limit

_DEFAULT = "poisoned:n=1"


def train_then_validate(cells: Ints, h: int, r: int, k: int, points: Ints, labels: Ints) -> int:
    """Keep h, the base learner's output on the first k examples, if it passes on the rest."""
    if r * np.count_nonzero(cells[h, points[k:]] != labels[k:]) <= len(points) - k:
        return h
    seen, first = np.unique(points, return_index=True)
    return int((cells[:, seen] == labels[first]).all(axis=1).argmax())


def _most_mistakes(cells: Ints, m: int, r: int, k: int) -> int:
    """The most training mistakes, over all realizable samples and outputs of the base learner.

    The prefix matters only through that output h, so at worst h errs on all of it, and the suffix
    only through the number of h's mistakes. A target that is right somewhere allows every number.
    """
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
    return most


@claim(
    "thm3-sublinear",
    Param("class_", CLASS, f"the class; {_DEFAULT} if left out"),
    Param("m", whole(2, 10_000), "the sample size", 60),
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
    in validation. `max_mistakes` is the most that it ever makes. An output of true error 1/r² is
    turned down with chance `rejection`, which is at most 1/r.
    """
    table, k = class_ or constructions.build(_DEFAULT), k or max(m // r, 1)
    if r * k > m:
        raise BadInput(f"r·k must be at most m = {m:,}, not {r * k:,}")
    count, points = table.cells.shape
    limit(count * (count * (points + m) + m * (m + 3_000)), 10**10, "steps", "lower m or the class")
    run.resolve(class_=table, k=k)
    bound = Fraction(2 * m, r)
    run.report(max_mistakes=Interval(), paper_bound=bound, rejection=Interval())
    most = run.compute("learner", _most_mistakes, table.cells, m, r, k)
    run.asserts("whatever the base learner outputs, at most 2m/r mistakes remain", most <= bound)
    run.report(max_mistakes=most)
    right, needed = 1 - Fraction(1, r * r), ceil_div((m - k) * (r - 1), r)
    rejection = run.compute("rejection", chances.scarce, 1, right, m - k, needed)
    run.asserts(
        "an output of error 1/r² fails validation with chance at most 1/r",
        below(rejection, (Fraction(1, r), Fraction(1, r))),
    )
    run.report(rejection=between(*rejection))
