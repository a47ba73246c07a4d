"""Theorem A.4 on one class: weighted SRM on every sample, and its chance of failing."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from itertools import combinations
from math import comb
from typing import NamedTuple

import numpy as np

from verifier.claims import Param, claim, whole
from verifier.classes.regularizer import Regularizer
from verifier.classes.table import Table
from verifier.classes.version_spaces import members
from verifier.commands import census
from verifier.kernel.errors import BadInput, refuse_above
from verifier.kernel.exact import Interval, Number
from verifier.kernel.fields import Ints
from verifier.kernel.reals import Enclosure, as_value, below, exp, times
from verifier.kernel.run import Run
from verifier.paper import constructions
from verifier.paper.appendix_a import weighted
from verifier.paper.constructions import CLASS
from verifier.paper.section5 import failure
from verifier.paper.section5.cases import leave_open
from verifier.paper.section5.selection import Disagreements, sauer
from verifier.paper.steps import Steps
from verifier.quantities.catalogue import GLOBAL
from verifier.quantities.shattering import dimension

MAX_COUNTS = 20_000_000  # samples × hypotheses and points, for one target
MAX_STEPS = 2_000_000_000  # the same, for all targets
_POINTS, _HYPOTHESES = 3, 5  # of the census on which every sublevel is tried


class ForTarget(NamedTuple):
    """What weighted SRM does on all the samples of one target."""

    comparator_mistakes: int  # the most that the best hypothesis with ψ ≤ r makes
    output_mistakes: int  # the most that a minimiser makes
    highest_psi: Number  # of a minimiser
    error_sets: int  # the different non-empty sets on which minimisers err
    error_dimension: int  # the VC dimension of the sets on which they err


def parity(cells: Ints) -> list[int]:
    """ψ is 1 where a hypothesis differs from the first at an odd number of points, and else 0."""
    return list(map(int, (cells != cells[0]).sum(axis=1) % 2))


def _multisets(points: int, m: int) -> Ints:
    """A row for each sample of size m, with the number of times that it holds each point."""
    bars = np.array(list(combinations(range(m + points - 1), points - 1)), dtype=np.int64)
    return np.diff(bars, axis=1, prepend=-1, append=m + points - 1) - 1


def _for_target(
    cells: Ints, psi: Sequence[Number], m: int, lambda_: Number, r: Number, samples: Ints, h: int
) -> ForTarget:
    differs = cells != cells[h]
    mistakes = samples @ differs.T
    values = weighted.objective_ranks(m, psi, lambda_)[mistakes, np.arange(len(cells))]
    is_minimiser = values == values.min(axis=1, keepdims=True)
    outputs = np.flatnonzero(is_minimiser.any(axis=0)).tolist()
    comparators = [g for g, value in enumerate(psi) if value <= r]
    return ForTarget(
        comparator_mistakes=int(mistakes[:, comparators].min(axis=1).max()),
        output_mistakes=int(mistakes[is_minimiser].max()),
        highest_psi=max(psi[g] for g in outputs),
        error_sets=len({differs[g].tobytes() for g in outputs if g != h}),
        error_dimension=Disagreements(cells, cells[h]).vc(sum(1 << g for g in outputs)),
    )


def at_most_so_many(hits: int, m: int, mass: Fraction) -> Fraction:
    """The chance that at most `hits` of m draws land in a set of this mass."""
    inside, outside = mass.numerator, mass.denominator - mass.numerator
    ways = sum(comb(m, k) * inside**k * outside ** (m - k) for k in range(hits + 1))
    return Fraction(ways, mass.denominator**m)


def failure_bound(d: int, points: int, m: int, epsilon: Number) -> Enclosure:
    """Φ_d(points)·exp(−2mε²)."""
    return times(sauer(d, points), exp(-2 * m * epsilon**2))


def _every_sublevel(tables: Sequence[Ints]) -> Steps:
    """Any set of hypotheses is a sublevel of some ψ, so all of them are tried."""
    steps = Steps()
    words = (
        f"in every class of {_HYPOTHESES} hypotheses on {_POINTS} points, each sublevel of every ψ "
        "errs against a target on at most Φ_d(points) sets"
    )
    for cells in tables:
        for sublevel in range(1, 1 << len(cells)):
            d = dimension(cells[members(sublevel)], "graph") or 0
            most = max(len(Disagreements(cells, target).family(sublevel)) for target in cells)
            case = f"the class {cells.tolist()}", f"the sublevel {members(sublevel)}"
            steps.check(words, most <= sauer(d, _POINTS), *case, id="every-sublevel")
    return steps


def _under_every_regularizer(run: Run) -> None:
    is_confined = weighted.assert_for_all_reals(run)
    tables = census.classes(run, points=_POINTS, hypotheses=_HYPOTHESES)
    has_few_sets = run.compute("sublevels", _every_sublevel, tables).record(run)
    run.asserts(
        "on those classes, under every ψ, λ and distribution, the true loss is above η + λr + ε "
        "with chance at most Φ_d(points)·exp(−2mε²)",
        (is_confined and has_few_sets) or None,
        id="every-regularizer",
        argued="the union bound and Hoeffding's inequality",
    )


def _regularizer(table: Table, regularizer: Regularizer | None, r: Number) -> Sequence[Number]:
    psi = regularizer.psi(table) if regularizer else parity(table.codes)
    if min(psi) < 0:
        raise BadInput("the regularizer has a negative value, and Theorem A.4 needs ψ ≥ 0")
    if min(psi) > r:
        raise BadInput(f"no hypothesis has ψ at most r = {r}, so there is no comparator")
    return psi


@claim(
    "thmA-learning",
    Param("class_", CLASS, "the class; cube:points=4 if left out"),
    Param("regularizer", GLOBAL, "ψ; if left out, the parity of the distance from the first row"),
    Param("m", whole(1, 2_000), "the sample size", 60),
    Param("lambda_", weighted.POSITIVE, "λ", Fraction(1, 2)),
    Param("r", weighted.NON_NEGATIVE, "the most that a comparator's ψ may be", 0),
    Param("epsilon", failure.EPSILON.kind, "the excess loss ε that is allowed", Fraction(1, 4)),
    paper=("A.4",),
    infinitary="Uniform convergence on infinite sublevels, and the limits in m.",
    example="--class cube:points=3 --m 200 --epsilon 1/8",
)
def learning(
    run: Run,
    class_: Table | None,
    regularizer: Regularizer | None,
    m: int,
    lambda_: Number,
    r: Number,
    epsilon: Number,
) -> None:
    """Weighted SRM generalises as well as the sublevel that confines it.

    Weighted SRM outputs a minimiser of loss + λψ. It is run on every realizable sample of size m.
    `eta` is the least η such that each sample has a hypothesis with loss at most η and ψ at most r.
    Then every minimiser has loss at most η + λr on the sample, and ψ at most R = r + η/λ
    (`sublevel`). Let d (`graph`) be the graph dimension of the hypotheses with ψ at most R.

    The true loss is above η + λr + ε (`loss`) with chance at most Φ_d(points)·exp(−2mε²)
    (`bound`), where Φ_d(n) counts the sets of at most d out of n points. That holds for every
    target, distribution and way to break ties, and `max_failure` bounds the largest such chance.
    That bound is ours: the paper says only that this chance tends to 0.

    All that is for one class and one ψ. For every ψ, the premises of the same bound are checked on
    each class of five hypotheses on three points. The minimisers are confined as `thmA-weighted`
    shows, and every set of hypotheses is tried as the sublevel.
    """
    table = class_ or constructions.build("cube:points=4")
    run.resolve(class_=table)
    cells, psi = table.codes, _regularizer(table, regularizer, r)
    hypotheses, points = cells.shape
    counts = comb(m + points - 1, m) * (hypotheses + points)
    refuse_above(MAX_COUNTS, counts, "counts in memory", "lower m")
    refuse_above(MAX_STEPS, counts * hypotheses, "steps", "lower m")
    leave_open(run, "eta", "sublevel", "graph", "loss", "max_failure", "bound")
    samples = run.compute("samples", _multisets, points, m)
    work = partial(_for_target, cells, psi, m, lambda_, r, samples)
    by_target = list(run.map("targets", work, range(hypotheses)))
    worst = ForTarget(*map(max, zip(*by_target, strict=True)))

    eta = Fraction(worst.comparator_mistakes, m)
    bound = weighted.loss_bound(Fraction(lambda_), eta, Fraction(r))
    sublevel = weighted.sublevel_bound(Fraction(lambda_), eta, Fraction(r))
    inside = [h for h, value in enumerate(psi) if value <= sublevel]
    d = run.compute("graph", dimension, cells[inside], "graph") or 0
    run.trusted_search = True
    run.report(eta=eta, sublevel=sublevel, graph=d, loss=bound + epsilon)
    run.asserts(
        "under this ψ, on every sample, every minimiser has loss at most η + λr and ψ at most R",
        worst.output_mistakes <= bound * m and worst.highest_psi <= sublevel,
        id="confined",
    )
    run.asserts(
        "for each target, a wrong output errs on one of Φ_d(points) sets",
        worst.error_sets <= sauer(d, points),
        id="error-sets",
    )
    run.asserts(
        "for each target, the sets on which outputs err have VC dimension at most d",
        worst.error_dimension <= d,
        id="error-dimension",
    )

    # To fail, the sample must have at most so many points in an error set of mass above `loss`.
    chance = Fraction(0)
    if bound + epsilon < 1:
        one_set = at_most_so_many(worst.output_mistakes, m, bound + epsilon)
        chance = min(Fraction(1), worst.error_sets * one_set)
    low, high = failure_bound(d, points, m, epsilon)
    run.asserts(
        "the next bound allows exp(−2mε²) for each set on which a target's outputs err",
        worst.error_sets * exp(-2 * m * epsilon**2)[0] <= high,
        id="failure-patterns",
    )
    run.report(max_failure=Interval(0, as_value(chance, chance).upper))
    run.report(bound=as_value(low, high))
    run.asserts(
        "under this ψ and every distribution, the true loss is above η + λr + ε with chance at "
        "most Φ_d(points)·exp(−2mε²)",
        below((chance, chance), (low, high)) or None,
        id="failure",
        argued="the union bound",
    )
    if bound + epsilon >= 1 or low >= 1:
        run.qualify("but here the bound on the loss, or on its chance, reaches 1")
    _under_every_regularizer(run)
