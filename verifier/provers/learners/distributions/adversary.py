"""The worst distribution for one learner: by a grid first, and then by subdividing the simplex."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from heapq import heappop, heappush
from itertools import combinations, count
from math import ceil, comb, gcd, lcm
from typing import Any

import numpy as np

from verifier.kernel.exact import Number
from verifier.kernel.fields import Ints, Json
from verifier.kernel.question import Evidence
from verifier.learners.distributions import WorstCase
from verifier.learners.learner import Attack
from verifier.learners.simplex import Cell, Monomials, Risk, monomials
from verifier.learners.tasks import Exact
from verifier.provers import Job, proves
from verifier.provers.learners.minimax import Floats, apportion

_GRID_WORK = 100_000  # distributions in the grid, times multisets
_DENOMINATORS = (60, 30, 20, 12, 6, 4, 2, 1)
_FINEST = Fraction(1, 10**9)  # the narrowest gap that is tried, against a threshold
_SPLITS = 200_000
_PEAKS = 8
_LUCK = 6  # further splits for each target, in the hope of an exact value


def grid(shapes: Monomials, denominators: Sequence[int], most: int) -> tuple[Ints, Floats]:
    """Distributions as whole masses, and the value of each monomial at each.

    They have the first of these denominators that gives at `most` so many, or else 1.
    """
    points = shapes.variables
    total = next(d for d in denominators if comb(d + points - 1, d) <= max(most, points))
    masses = monomials(points, total).counts
    return masses, np.prod((masses[:, None] / total) ** shapes.counts, axis=2)


@lru_cache(maxsize=2)
def _grid(points: int, m: int) -> tuple[Ints, Floats]:
    shapes = monomials(points, m)
    return grid(shapes, _DENOMINATORS, _GRID_WORK // len(shapes.counts))


def lowest(masses: Sequence[int]) -> tuple[int, ...]:
    common = gcd(*masses)
    return tuple(mass // common for mass in masses)


def _attack(target: int, risk: Risk, masses: Sequence[int]) -> Attack:
    masses = lowest(masses)
    return Attack(target, masses, risk.at(masses))


def _on_grid(risk: Risk) -> list[list[int]]:
    """The worst distributions of the grid: one, or a few that tie."""
    masses, values = _grid(risk.shapes.variables, risk.shapes.degree)
    chances = values @ (risk.forms / risk.forms[:, 0].sum()).astype(float).T
    total = int(masses[0].sum())
    losses = (risk.wrong.astype(np.int64) @ masses.T).max(axis=1).T
    if risk.epsilon is not None:
        losses = losses > int(risk.epsilon * total)
    costs = (chances * losses).sum(axis=1)
    return list(masses[costs >= costs.max() * (1 - 1e-12)][:_PEAKS].tolist())


@dataclass
class _Node:
    """A cell with its greatest coefficient, which is that of the monomial `powers`."""

    target: int
    cell: Cell
    ceiling: Fraction
    powers: Ints
    split: list[int] | None = None
    halves: Sequence["_Node"] = ()
    peaks: list[list[int]] = field(default_factory=list)  # to become corners, in terms of these

    def tree(self) -> Iterator[Json]:
        nodes = [self]
        while nodes:
            node = nodes.pop()
            yield node.split or 0
            nodes += reversed(node.halves)


class Adversary:
    """Branch and bound on the cells of all targets, the one with the highest ceiling first.

    The worst case lies between `worst.cost` and `ceiling`.
    """

    def __init__(self, worst_case: WorstCase) -> None:
        targets = range(len(worst_case.learner.on.table.cells))
        self.risks = [worst_case.risk(target) for target in targets]
        self._peaks = list(map(_on_grid, self.risks))
        self.attacks = [_attack(h, self.risks[h], self._peaks[h][0]) for h in targets]
        self._heap: list[tuple[float, Fraction, int, _Node]] = []
        self._count = count()
        self._roots: list[_Node] = []
        self._reached = 0.0  # the highest value at or beside a corner
        self._corner: tuple[_Node, int] | None = None

    @property
    def worst(self) -> Attack:
        return max(self.attacks, key=lambda attack: attack.cost)

    @property
    def ceiling(self) -> Fraction:
        return self._heap[0][-1].ceiling

    def narrow(
        self,
        gap: Number,
        enough: Number | None = None,
        hopeless: Any = np.inf,
        splits: int = _SPLITS,
    ) -> bool:
        """Go on until the bounds are within `gap`, or the ceiling is below `enough`.

        Once the worst case is above `hopeless`, finding it roughly will do. Says whether so many
        `splits` were enough.
        """
        if not self._roots:
            self._reached = float(self.worst.cost)
            for target, risk in enumerate(self.risks):
                self._roots.append(self._node(target, risk.whole))
                if risk.epsilon is None and self.attacks[target].cost == self.worst.cost:
                    self._roots[target].peaks = self._peaks[target]
        luck = _LUCK * len(self.risks) * (self.risks[0].epsilon is None)
        left = splits
        while left := left - 1:
            width = max(float(gap), (self._reached - float(hopeless)) / 2)
            if self.ceiling <= self._reached + width / 2:
                # If the worst of the grid is the worst of all, a few more splits may prove that.
                luck -= 1
                if luck < 0 or not self._reached <= float(self.worst.cost) < self.ceiling - 1e-15:
                    break
            if enough and self.ceiling < enough:
                break
            self._split(heappop(self._heap)[-1])
        wanted = self._reached - width / 4
        if self._corner is not None and self.worst.cost < wanted:
            self._visit(*self._corner, wanted)
        return left > 0

    def _node(self, target: int, cell: Cell) -> _Node:
        risk = self.risks[target]
        top, bottom = risk.coefficients(cell)
        ratios = (top / bottom).astype(float)
        near = (ratios >= ratios.max() * (1 - 1e-12)).nonzero()[0] if ratios.any() else [0]
        ceiling, place = max((Fraction(top[k], bottom[k]), k) for k in near)
        higher = monomials(risk.shapes.variables, risk.shapes.degree + 1)
        node = _Node(target, cell, ceiling, higher.counts[place])
        heappush(self._heap, (-float(ceiling), -ceiling, next(self._count), node))
        corners = ratios[higher.counts.argmax(axis=0)]
        if corners.max() > self._reached and self._crossing(node) is None:
            self._reached = corners.max()
            self._corner = (node, int(corners.argmax()))
        return node

    def _crossing(self, node: _Node) -> list[int] | None:
        """A split at a place where some loss passes ε, if the cell has one."""
        risk, (corners, forms) = self.risks[node.target], node.cell
        if risk.epsilon is None:
            return None
        sizes = corners.sum(axis=1)
        over = risk.losses(corners) * risk.epsilon.denominator - sizes * risk.epsilon.numerator
        above, below = (over > 0).any(axis=2), (over < 0).any(axis=2)
        settled = (above & ~below).any(axis=1, keepdims=True)  # the outcome fails throughout
        crossed = np.argwhere(above & below & ~settled)
        if not len(crossed):
            return None
        # The outcome that weighs most at the greatest coefficient is settled first.
        lower = node.powers.copy()
        lower[lower.argmax()] -= 1
        weights = forms[:, risk.shapes.number[tuple(lower)]]
        excess = over[tuple(max(crossed, key=lambda place: weights[place[0]]))]
        beyond = excess / (sizes * risk.epsilon.denominator)  # each corner's loss, less ε
        beyond += np.sign(excess)  # so that one too small for a float keeps its side
        i, j = int(beyond.argmax()), int(beyond.argmin())
        return [i, j, *lowest([-excess[j], excess[i]])]

    def _split(self, node: _Node) -> None:
        peak = next((peak for peak in node.peaks if np.count_nonzero(peak) > 1), None)
        if peak is not None:
            i, j = [k for k, part in enumerate(peak) if part][:2]
            node.split = [i, j, *lowest([peak[i], peak[j]])]
        else:
            node.split = self._crossing(node) or _at_coefficient(node.cell.corners, node.powers)
        i, j, a, b = node.split
        halves = self.risks[node.target].split(node.cell, i, j, a, b)
        node.halves = [self._node(node.target, cell) for cell in halves]
        node.halves[0].peaks = list(_inside(node.peaks, i, j, a, b))
        node.halves[1].peaks = list(_inside(node.peaks, j, i, b, a))

    def _visit(self, node: _Node, corner: int, wanted: float) -> None:
        """Find a simple distribution near a corner that costs nearly what the corner promises.

        With ε, the corner may lie where a loss is just ε, so that only points inside will do.
        """
        risk, corners = self.risks[node.target], node.cell.corners
        points = corners * np.array([Fraction(1, size) for size in corners.sum(axis=1)])[:, None]
        inwards = points.sum(axis=0) / len(points) - points[corner]
        base = 60 if risk.epsilon is None else lcm(60, risk.epsilon.denominator)
        for total in (base * 10**k for k in range(16)):
            for steps in (0,) if risk.epsilon is None else (0, 1, 2, 4, 16, 64):
                shift = min(Fraction(steps, total) / max(abs(inwards).max(), _FINEST), 1)
                masses = apportion(points[corner] + shift * inwards, total)
                attack = _attack(node.target, risk, masses)
                if attack.cost > self.attacks[node.target].cost:
                    self.attacks[node.target] = attack
            if self.attacks[node.target].cost >= wanted:
                return

    def subdivision(self, slack: Number) -> Json:
        """The evidence for the ceiling, raised by up to `slack` to make it short."""
        bound, worst = self.ceiling, self.worst
        if bound != worst.cost and slack:
            bound = min(short_above(bound, slack), 1)  # type: ignore[assignment]
        trees = [list(root.tree()) for root in self._roots]
        return {"bound": bound, "trees": trees, "worst": [worst.target, list(worst.masses)]}


def _inside(peaks: list[list[int]], i: int, j: int, a: int, b: int) -> Iterator[list[int]]:
    """The points that lie in the half of a split that keeps the corner i, in its own terms."""
    for peak in peaks:
        moved = [part * b for part in peak]
        moved[i], moved[j] = peak[i] * b - peak[j] * a, peak[j]
        if moved[i] >= 0:
            yield moved


def _at_coefficient(corners: Exact, powers: Ints) -> list[int]:
    """Split the edge that is longest for the greatest coefficient, where that coefficient sits."""
    sizes = corners.sum(axis=1)
    points = (corners / sizes[:, None]).astype(float)

    def length(edge: tuple[int, int]) -> tuple[float, float]:
        i, j = edge
        squared = float(((points[i] - points[j]) ** 2).sum())
        return int(powers[i] * powers[j]) * squared, squared

    i, j = max(combinations(range(len(corners)), 2), key=length)
    near_i, near_j = max(int(powers[i]), 1), max(int(powers[j]), 1)
    return [i, j, *lowest([near_i * sizes[j], near_j * sizes[i]])]


def short_above(number: Number, slack: Number) -> Fraction:
    """A number at most `slack` above this one, with few digits: itself, or a short decimal."""
    if number.denominator * slack <= 1:
        return Fraction(number)
    scale = next(10**k for k in count() if 10**k * slack >= 1)
    return Fraction(ceil(number * scale), scale)


def short_below(number: Number, slack: Number, aim: Number) -> Number:
    """The same from below. It stays at or above `aim`, if the number is."""
    short = -short_above(-number, slack)
    return max(short, aim) if number >= aim else short


@proves(WorstCase)
def _auto(question: WorstCase, job: Job) -> Iterator[Evidence]:
    adversary, below = Adversary(question), job.hints.below
    gap = Fraction(job.hints.tolerance) / 2
    for width in (max(gap, Fraction(1, 20)), gap):
        adversary.narrow(width)
        yield {"by": "subdivision", **adversary.subdivision(width / 2)}
    while below is not None and gap > _FINEST:
        gap /= 16
        adversary.narrow(gap, below)
        yield {"by": "subdivision", **adversary.subdivision(gap / 2)}
