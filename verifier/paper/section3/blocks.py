"""The poisoned blocks of Definition 3.5 and Section B.1, and the hard pairs on one of them.

The block that a sample size calls for has about 4^(n³) hypotheses. So the steps that speak of
hypotheses are checked on a block that can be tabulated, and argued on the larger one.
"""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import product
from math import comb, factorial, prod
from typing import NamedTuple

import numpy as np

from verifier.claims import Param, whole
from verifier.classes.components import Part
from verifier.classes.table import Table
from verifier.paper import chances, constructions
from verifier.paper.constructions import STAR
from verifier.paper.steps import Steps

Gap = tuple[Steps, Fraction, Fraction]


def block_params(markers: int, hidden: int, most_hidden: int = 8) -> tuple[Param, Param]:
    return (
        Param("markers", whole(1, 3), "markers in the block that is tabulated", markers),
        Param("hidden", whole(1, most_hidden), "hidden points in that block", hidden),
    )


def in_words(markers: int, hidden: int) -> str:
    return f"on the block with markers = {markers}, hidden = {hidden}"


def draws_param(default: int) -> Param:
    return Param("draws", whole(1, 32), "the sample size on that block", default)


@dataclass(frozen=True)
class Block:
    """A block's columns and rows in a table."""

    core: range
    markers: range
    cantor: range
    fallbacks: range

    @classmethod
    def of(cls, part: Part, markers: int) -> "Block":
        points, rows = part.points, part.hypotheses
        return cls(points[:-markers], points[-markers:], rows[:-markers], rows[-markers:])

    @property
    def points(self) -> range:
        return range(self.core.start, self.markers.stop)

    @property
    def hypotheses(self) -> range:
        return range(self.cantor.start, self.fallbacks.stop)

    @property
    def hidden(self) -> int:
        """k, the size of a hidden set T."""
        return (len(self.core) - len(self.markers)) // 2


def tabulated(n: int, k: int) -> tuple[Table, Block, Block]:
    """The class of h_$, the paper's X_1, and a block with n markers and 2k + n core points."""
    blocks = [constructions.poisoned_block(1, 1), constructions.poisoned_block(n, k)]
    table = constructions.join(blocks, background=True)
    return table, Block.of(table.parts[0], 1), Block.of(table.parts[1], n)


class Shape(NamedTuple):
    """Where a hypothesis gives * in the block, up to the order of the core points."""

    size: int  # the number of core points
    markers: tuple[bool, ...]


def check_hard_pairs(table: Table, block: Block, steps: Steps) -> list[Shape]:
    """Check where each hypothesis errs on P ∪ T, on which the target is *. Gives all shapes."""
    n, k, core = len(block.markers), block.hidden, len(block.core)
    star = table.cells[:, block.points.start : block.points.stop] == STAR
    case = f"the block of {n} markers and {core} core points"
    steps.check(
        "in its block, a fallback is * everywhere but at its own marker",
        (star[block.fallbacks] != np.eye(n, core + n, core)).all(),
        case,
        id="fallbacks",
    )
    stars = star.sum(axis=1)
    own = block.hypotheses
    steps.check(
        "a Cantor hypothesis is * on half of its block, and those of other blocks nowhere in it",
        (stars[own.start : block.cantor.stop] == k + n).all()
        and not stars[: own.start].any()
        and not stars[own.stop :].any(),
        case,
        id="halves",
    )
    patterns = np.array(sorted(set((star @ (1 << np.arange(core + n))).tolist())))
    sizes = np.bitwise_count(patterns % (1 << core))
    counted = Counter(zip(sizes.tolist(), (patterns >> core).tolist(), strict=True))
    steps.check(
        "the core points are interchangeable, and each hidden set T has a target with * on P ∪ T",
        (k, (1 << n) - 1) in counted
        and all(number == comb(core, size) for (size, _), number in counted.items()),
        case,
        id="targets",
    )
    return [Shape(size, tuple(bool((marks >> i) & 1) for i in range(n))) for size, marks in counted]


def least_failure(
    shapes: list[Shape], block: Block, mass: Fraction, m: int, cap: int, loss: Fraction
) -> Fraction:
    """The least chance of at least this loss, over proper learners with at most `cap` mistakes.

    T is uniformly random. Each marker has this mass, and T shares the rest equally. Up to the
    order of the core, a sample is its count of each marker and the number of core points seen.
    The best learner takes, for each sample, the output that is least likely to fail given it.
    """
    n, k, core = len(block.markers), block.hidden, len(block.core)
    core_mass = (1 - n * mass) / k

    @cache
    def fails(shape: Shape, seen: int, kept: int) -> Fraction:
        """The chance for an output that is * on `kept` of the `seen` core points."""
        guessed = shape.size - kept
        sets = 0
        for hit in range(k - seen + 1):  # the unseen points of T on which it is *
            if mass * shape.markers.count(False) + core_mass * (k - kept - hit) >= loss:
                sets += comb(guessed, hit) * comb(core - seen - guessed, k - seen - hit)
        return Fraction(sets, comb(core - seen, k - seen))

    onto = chances.words(k, m, 1)  # [r][s]: the ways for s draws to meet all of r given points
    total = Fraction()
    for counts in product(range(m + 1), repeat=n):
        in_core = m - sum(counts)
        if in_core < 0:
            continue
        orders = factorial(m) // prod(map(factorial, (*counts, in_core)))
        chance = orders * mass ** sum(counts) * core_mass**in_core
        for seen in range(min(k, in_core) + 1):
            best = Fraction(1)
            for shape in shapes:
                poisoned = sum(c for c, star in zip(counts, shape.markers, strict=True) if not star)
                fewest = max(0, shape.size - (core - seen), seen + poisoned - cap)
                for kept in range(fewest, min(shape.size, seen) + 1):
                    best = min(best, fails(shape, seen, kept))
            total += chance * comb(k, seen) * onto[seen][in_core] * best
    return total


def gap(table: Table, block: Block, mass: Fraction, m: int, cap: int, loss: Fraction) -> Gap:
    """The steps on the block's form, and `least_failure` with the cap and with none."""
    steps = Steps()
    shapes = check_hard_pairs(table, block, steps)
    capped = least_failure(shapes, block, mass, m, cap, loss)
    return steps, capped, least_failure(shapes, block, mass, m, m, loss)


def tabulated_gap(n: int, k: int, mass: Fraction, m: int, cap: int, loss: Fraction) -> Gap:
    table, _, block = tabulated(n, k)
    return gap(table, block, mass, m, cap, loss)
