"""Theorem 4.4: the union of the poisoned and the incidence class keeps both obstructions."""

from dataclasses import replace
from fractions import Fraction
from math import comb

import numpy as np

from verifier.claims import Param, claim, whole
from verifier.classes.planes import require_prime_power
from verifier.classes.table import Table
from verifier.kernel.errors import refuse_above
from verifier.kernel.exact import Interval, ceil_div
from verifier.kernel.fields import Ints
from verifier.kernel.run import Run
from verifier.learners.asking import least_errors
from verifier.learners.models import Model
from verifier.paper import chances, constructions
from verifier.paper.constructions import DOLLAR, OWN, STAR, Component
from verifier.paper.section3 import blocks
from verifier.paper.section4.hard_pairs import hard_pairs
from verifier.paper.section4.least_failure import LeastWeightedFailure
from verifier.paper.section4.owners import ORDER
from verifier.paper.section4.weighted_srm import MAX_TABULATED, some_interpolates
from verifier.paper.steps import Steps

_SLICE = 2_000_000  # cells of the union that are in memory at once
_MAX_CELLS = 400_000_000
_MARKERS, _HIDDEN, _DRAWS = 2, 3, 5  # a block on which interpolation hurts, as it does not on X_1


def _rows(part: Component, rows: slice) -> Component:
    """Some hypotheses of a component in which each has one private label."""
    cells = part.cells[rows] - rows.start * (part.cells[rows] >= OWN)
    return replace(
        part, cells=cells, own_labels=part.own_labels[rows], hypotheses=part.hypotheses[rows]
    )


def _masses(n: int) -> Ints:
    """In units of 1/(4n⁴), the mass of each core point and marker that a hard pair of 3.6 uses."""
    return np.array([3 * n] * (2 * n**3 + n) + [n**3] * n)


def _hard_targets(poisoned: Ints, n: int) -> Ints:
    """The rows that give * at every marker. Each is hard on the points at which it gives *."""
    return np.flatnonzero((poisoned[:, -n:] == STAR).all(axis=1))


def _outsiders(n: int, q: int) -> tuple[Steps, Fraction, int]:
    """The steps, the least loss of an outsider on a hard pair, and how many hard pairs there are.

    The union is built a few poisoned hypotheses at a time.
    """
    poisoned = constructions.poisoned(n)
    incidence = constructions.incidence(q)
    steps = Steps()
    least_loss = Fraction(1)
    pairs = len(incidence.pairs)
    height = _SLICE // (len(poisoned.points) + len(incidence.points))
    for start in range(0, len(poisoned.cells), height):
        some = _rows(poisoned, slice(start, start + height))
        table = constructions.join([some, incidence], background=True)
        count = len(some.cells)
        first, second = np.hsplit(table.cells, [len(poisoned.points)])
        on_both = (first != DOLLAR).any(axis=1) & (second != DOLLAR).any(axis=1)
        steps.check(
            "no hypothesis is active on both components",
            not on_both.any(),
            table.hypotheses[on_both.argmax()],
            id="one-component",
        )

        targets = first[_hard_targets(first[:count], n)]
        pairs += len(targets)
        for outsider in first[count:]:
            right = ((targets == outsider) & (targets == STAR)) @ _masses(n)
            least_loss = min(least_loss, 1 - Fraction(int(right.max(initial=0)), 4 * n**4))

        outsiders = [*range(count), len(table.cells) - 1]
        for pair in hard_pairs(table, table.parts[1]):
            best = outsiders[pair.right[outsiders].sum(axis=1).argmax()]
            least_loss = min(least_loss, pair.loss(best))
    return steps, least_loss, pairs


def _least_consistent_error(run: Run, table: Table, m: int) -> Interval:
    """Averaged over the hard pairs of X_1, which is the table's first component."""
    part = table.parts[0]
    pairs = []
    for target in _hard_targets(part.component.cells, 1).tolist():
        masses = _masses(1) * (part.component.cells[target] == STAR)
        on_block = [Fraction(mass, 4) for mass in masses.tolist()]
        elsewhere = [Fraction()] * (len(table.points) - len(on_block))
        pairs.append((target, (*on_block, *elsewhere)))
    model = Model(m=m, pairs=tuple(pairs), average=True)
    return least_errors(run, table, model, ["consistent"])["consistent"]


def _failure_question(table: Table, m: int) -> LeastWeightedFailure:
    """On the blocks of the incidence class, which is the table's last component."""
    laws = {pair.target: pair.version_spaces(m) for pair in hard_pairs(table, table.parts[-1])}
    return LeastWeightedFailure(len(table.cells), laws)


def _interpolation_gap(q: int) -> blocks.Gap:
    """In the union, the least failure of the learners that interpolate, and of all proper ones."""
    components = [constructions.poisoned_block(_MARKERS, _HIDDEN), constructions.incidence(q)]
    table = constructions.join(components, background=True)
    block = blocks.Block.of(table.parts[0], _MARKERS)
    return blocks.gap(table, block, Fraction(1, 4 * _MARKERS), _DRAWS, cap=0, loss=Fraction(3, 20))


def _assert_gap(run: Run, q: int) -> None:
    steps, interpolating, proper = run.compute("gap", _interpolation_gap, q)
    has_its_form = steps.record(run)
    bound, _ = chances.interpolation_fails(_MARKERS, _HIDDEN, _DRAWS)
    run.asserts(
        f"in the union with the block ({_MARKERS}, {_HIDDEN}), on {_DRAWS} draws from its hard "
        "distributions, every interpolating proper learner has a loss of 3/20 with chance at least "
        f"{bound}, and another proper learner never does",
        interpolating >= bound > proper == 0 and (has_its_form or None),
        id="gap",
    )


def _assert_failure(run: Run, failure: Interval, q: int, m: int) -> None:
    bound = some_interpolates(ceil_div(q + 1, 8), m)
    if failure.exact:
        words = f"(8): in the union, under every ψ and λ some target fails with chance ≥ {bound}"
        run.asserts(words, failure.at_least(bound), id="weighted-fails")


def _survives(run: Run, words: str, id: str, values: list[Interval], premise: bool) -> None:
    """Assert that two least errors are equal: on their values if both are known, or by argument."""
    if values and all(value.exact for value in values):
        alone, joined = values
        run.asserts(words, alone.lower == joined.lower, id=id)
    else:
        run.asserts(words, premise or None, id=id, argued="outsiders never interpolate")


@claim(
    "thm4-union",
    Param("n", whole(1, 2), "the poisoned block X_n", 1),
    replace(ORDER, default=3),
    Param("m", whole(1, 8), "the sample size", 2),
    paper=("4.4",),
    infinitary="The union of all the components, and the limits in Theorems 3.6 and 4.2.",
    example="--n 2 --q 2",
)
def union(run: Run, n: int, q: int, m: int) -> None:
    """The union helps neither an interpolating proper learner nor a weighted objective.

    A poisoned block and an incidence component are joined with $ and the all-$ hypothesis. The hard
    pairs of a target and a distribution are those of Theorem 3.6, one for each hidden set, and of
    Theorem 4.2, one for each block. `distributions` counts them. An outsider is a hypothesis from
    outside the target's component, and `min_loss`, the least loss of any outsider, is 1.

    Two least errors on m draws are the same in the union as in the one component. `consistent` is
    the least average error of an interpolating proper learner on the pairs of Theorem 3.6.
    `min_failure` is that of thm4-weighted-srm. For n = 1 and q up to 4, each is found on both
    tables. Beyond, their equality is argued. lemma4-validation checks that the union is learnable.

    Both obstructions are then found in a union. `min_failure`, where it is exact, meets the bound
    (8). On X_1 even a fallback fails, so the gap of Theorem 3.6 is found on a block of two markers
    and eight core points, as `thm3-poisoned` finds it.
    """
    require_prime_power(q)
    poisoned_hypotheses = comb(2 * (n**3 + n), n**3 + n)
    incidence_points = 3 * (q * q + q + 1) * 2 ** (q + 1)
    cells = poisoned_hypotheses * incidence_points
    refuse_above(_MAX_CELLS, cells, "cells", "with n = 2, keep q to 4")
    run.report(min_loss=Interval())
    steps, least_loss, pairs = run.compute("union", _outsiders, n, q)
    steps.record(run)
    useless = run.asserts(
        f"on all {pairs:,} hard distributions, every outsider has loss 1",
        least_loss == 1,
        id="outsiders",
    )
    run.report(min_loss=least_loss, distributions=pairs)

    _assert_gap(run, q)

    errors, failures = list[Interval](), list[Interval]()
    if n == 1 and q <= MAX_TABULATED:
        poisoned = constructions.build("poisoned:n=1")
        incidence = constructions.build(f"incidence:q={q}")
        joined = constructions.build(f"poisoned:n=1+incidence:q={q},background=true")
        for table in (poisoned, joined):
            errors.append(_least_consistent_error(run, table, m))
        for table in (incidence, joined):
            failures.append(run.ask(run.compute("blocks", _failure_question, table, m)))
        run.report(consistent=errors[-1], min_failure=failures[-1])
        _assert_failure(run, failures[-1], q, m)
    words = "the least error of an interpolating proper learner is the same in the union"
    _survives(run, words, "consistent", errors, useless)
    words = "the least failure of a weighted objective is the same in the union"
    _survives(run, words, "weighted", failures, useless)
