"""Section 4.1: the proper learner for the incidence class, and the union of Theorem 4.4."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from math import comb

import numpy as np

from verifier.classes import constructions
from verifier.classes.constructions import DOLLAR, OWN, STAR, Component
from verifier.classes.planes import CyclicPlane, first_difference_set, require_prime_power
from verifier.kernel.claim import Param, claim, whole
from verifier.kernel.exact import Interval, Number
from verifier.kernel.fields import Ints
from verifier.kernel.reals import below, exp
from verifier.kernel.run import Run
from verifier.paper.steps import (
    EPSILON,
    GRID,
    Sample,
    Steps,
    above,
    errors_by_region,
    limit,
    limit_grid,
    revealed,
    worst_tail,
)

ORDER = Param("q", whole(2, 7), "the plane's order, a prime power", 2)
_BACKGROUND = -1  # the row of h_$
_SLICE = 2_000_000  # cells of the union that are in memory at once


def owner_learner(supports: Sequence[set[int]], block: int, sample: Sample) -> int:
    """The hypothesis that the learner of Theorem 4.2 outputs. Each block has `block` points."""
    active = [(x, y) for x, y in sample if y != DOLLAR]
    if not active:
        return _BACKGROUND
    if (target := revealed(active)) is not None:
        return target
    seen = {x // block for x, _ in active}
    if len(seen) == 1:
        return min(seen)
    return min(set.intersection(*(supports[v] for v in seen)), default=_BACKGROUND)


def _check_blocks(cells: Ints, supports: Sequence[set[int]], block: int) -> Steps:
    """What (5) says of the table, whose first points are the blocks Z_v in order."""
    vertices, steps = range(len(supports)), Steps()
    inside, outside = np.hsplit(cells[vertices], [len(vertices) * block])
    blocks = inside.reshape(len(vertices), -1, block)
    for v in vertices:
        halves = np.array([2 - (u in supports[v]) - (u == v) for u in vertices])
        steps.check(
            "on a block, the owner gives * and has loss 0, its out-neighbours ½, and the rest 1",
            (2 * (blocks[:, v] != STAR).sum(axis=1) == block * halves).all(),
            f"Z{v}",
        )
        steps.check(
            "g_u gives only * and its private label on its component, and $ outside",
            np.isin(inside[v], [STAR, OWN + v]).all() and (outside[v] == DOLLAR).all(),
            f"g{v}",
        )
    return steps


def _learn(q: int, k: int, grid: int) -> tuple[Steps, list[Fraction], list[Fraction]]:
    """The steps, and the worst tails on the component alone and with mass outside it."""
    plane, block = CyclicPlane(q, first_difference_set(q)), 2 << q
    supports = [plane.support(v) for v in range(3 * plane.size)]
    cells = constructions.build(f"incidence:q={q}+cantor:points=2,background=true").cells
    steps = _check_blocks(cells, supports, block)
    if steps.failures:  # the regions are not the paper's, and there may be too many to run
        return steps, [], []
    learner, inside, overall = partial(owner_learner, supports, block), set(), set()
    for u, target in enumerate(cells[: len(supports)]):
        stars = np.flatnonzero(target == STAR)
        regions = [stars[stars // block == v] for v in np.unique(stars // block)]  # the A_{u,v}
        alone = {1 << i: ~(1 << i) for i in range(len(regions))}
        regions += [np.flatnonzero(target >= OWN), np.flatnonzero(target == DOLLAR)]
        wrong = errors_by_region(target, regions, learner, lambda h: cells[h])
        within = wrong[: len(wrong) // 2]
        steps.check(
            "a wrong owner g_v is output only if the sample lies in A_{u,v}, where it is right",
            not any(errs & ~alone.get(seen, 0) for seen, errs in enumerate(within)),
            f"g{u}",
        )
        inside.add(within)
        overall.add(wrong)
    return steps, worst_tail(inside, grid, k), worst_tail(overall, grid, k)


@claim(
    "lemma4-owner-learner",
    ORDER,
    Param("k", whole(1, 1_000), "the sample size", 12),
    replace(GRID, default=6),
    EPSILON,
    paper=("(5)", "(6)"),
    infinitary="Planes of every order, the countable union, and distributions off the grid.",
    example="--q 3 --k 4",
)
def owners(run: Run, q: int, k: int, grid: int, epsilon: Number) -> None:
    """The proper learner for the incidence class fails with chance at most (1 − ε)^(k − 1).

    On a block, the losses against its owner are 0, ½ and 1. For every target g_u, the learner is
    run on every set of its regions: each A_{u,v}, the private points, and the points outside the
    component. It outputs a wrong owner only from one A_{u,v}, and these are disjoint. For every
    distribution whose masses on the regions are multiples of 1/grid, and every ε, the exact
    chance of a loss above ε is at most (1 − ε)^(k − 1) on the component, and at most
    3·exp(−kε/2) with mass outside. `failure` is the largest chance on the component at this ε.
    """
    require_prime_power(q)
    limit_grid(q + 4, grid)
    run.report(failure=Interval(), paper_bound=(1 - epsilon) ** (k - 1))
    steps, inside, overall = run.compute("learner", _learn, q, k, grid)
    steps.record(run)
    if not inside:
        return
    run.asserts(
        f"on the grid, P[loss > ε] ≤ (1 − ε)^{k - 1} for every ε",
        all(chance <= (1 - Fraction(j, grid)) ** (k - 1) for j, chance in enumerate(inside)),
    )
    tails = [below((p / 3, p / 3), exp(Fraction(-k * j, 2 * grid))) for j, p in enumerate(overall)]
    run.asserts(
        f"with mass outside the component, P[loss > ε] ≤ 3·exp(−{k}ε/2) for every ε",
        min(tails, key=(False, None, True).index),
    )
    run.report(failure=above(inside, epsilon))


def _rows(part: Component, rows: slice) -> Component:
    """Some hypotheses of a component in which each has one private label."""
    cells = part.cells[rows] - rows.start * (part.cells[rows] >= OWN)
    return replace(
        part, cells=cells, own_labels=part.own_labels[rows], hypotheses=part.hypotheses[rows]
    )


def _unite(n: int, q: int) -> tuple[Steps, Fraction, int]:
    """The steps, the least loss of an outsider on a hard distribution, and how many those are."""
    poisoned, incidence, steps = constructions.poisoned(n), constructions.incidence(q), Steps()
    k, width, (vertices, points) = n**3, len(poisoned.points), incidence.cells.shape
    masses = np.array([3 * n] * (width - n) + [k] * n)  # in units of 1/4nk
    right, hard, step = Fraction(), vertices, _SLICE // (width + points)
    for start in range(0, len(poisoned.cells), step):
        part = _rows(poisoned, slice(start, start + step))
        cells = constructions.join([part, incidence], background=True).cells
        first, second = np.hsplit(cells, [width])
        count = len(part.cells)
        both = (first != DOLLAR).any(axis=1) & (second != DOLLAR).any(axis=1)
        steps.check("no hypothesis is active on both components", not both.any(), f"n = {n}")
        targets: Ints = first[:count][(part.cells[:, -n:] == STAR).all(axis=1)]
        hard += len(targets)
        for outsider in first[count:]:
            agree = ((targets == outsider) & (targets == STAR)) @ masses
            right = max(right, Fraction(int(agree.max(initial=0)), 4 * n * k))
        blocks = second.reshape(len(cells), vertices, -1)
        owned = blocks[count + np.arange(vertices), np.arange(vertices)]
        agree = (blocks[[*range(count), _BACKGROUND]] == owned).sum(axis=2)
        right = max(right, Fraction(int(agree.max()), blocks.shape[2]))
    return steps, 1 - right, hard


@claim(
    "thm4-union",
    Param("n", whole(1, 2), "the poisoned block X_n", 1),
    replace(ORDER, default=3),
    paper=("4.4",),
    infinitary="Proper learnability by validation, closedness, and the limits in 3.6 and 4.2.",
    example="--n 2 --q 2",
)
def union(run: Run, n: int, q: int) -> None:
    """In the union, the other component's hypotheses have loss 1 on each hard distribution.

    A poisoned block and an incidence component are joined with $ and the all-$ hypothesis. On
    every hard pair of Theorem 3.6 (each hidden set T) and of Theorem 4.2 (each block Z_v), every
    hypothesis from outside the target's component has loss 1, so none can rescue a learner.
    """
    require_prime_power(q)
    cells = comb(2 * (n**3 + n), n**3 + n) * (6 * (q * q + q + 1) << q)
    limit(cells, 400_000_000, "cells", "with n = 2, keep q to 4")
    run.report(min_loss=Interval())
    steps, least, hard = run.compute("union", _unite, n, q)
    steps.record(run)
    run.asserts(f"on all {hard:,} hard distributions, every outsider has loss 1", least == 1)
    run.report(min_loss=least, distributions=hard)
