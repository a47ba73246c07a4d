"""Components of a class, and the two ways to put classes together: unions and products."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import product as tuples
from math import prod
from typing import NamedTuple

import numpy as np

from verifier.classes.table import Table, refuse_if_huge
from verifier.kernel.bits import Marks
from verifier.kernel.fields import Ints

STAR, DOLLAR = 0, 1
COMMON = ("*", "$", "0", "1", "2")  # every component's first labels; the rest are its own
ZERO, OWN = COMMON.index("0"), len(COMMON)


@dataclass(frozen=True)
class Component:
    """One construction by itself. Its cells are positions in `COMMON`, and then in `own_labels`."""

    cells: Ints
    own_labels: Sequence[str]
    points: Sequence[str]
    hypotheses: Sequence[str]
    outside: Ints | int = DOLLAR  # each hypothesis's label on the other components
    places: Sequence[tuple[tuple[str, ...], int]] = ()  # in a tree: each point's node, coordinate
    pairs: Sequence[tuple[int, Ints]] = ()  # its hard targets, each with a uniform's support
    gaps: Marks | None = None  # as in a Table. With gaps, * outside is undefined too


@dataclass(frozen=True)
class Part:
    """A component of a union, and its rows and columns there. The background is in no part."""

    component: Component
    hypotheses: range
    points: range


class Construction(NamedTuple):
    """A component for each value of the parameters in `keys`."""

    make: Callable[..., Component]
    keys: tuple[str, ...]
    most: int = 10_000  # past this value of a parameter, even counting the cells is slow


def hard_pairs(table: Table) -> Sequence[tuple[int, Ints]]:
    """The `pairs` of the one component that a class was built from. A union has none."""
    return table.parts[0].component.pairs if len(table.parts) == 1 else ()


def bits(numbers: Ints, width: int) -> Ints:
    """A row of binary digits for each number, the highest first."""
    return (numbers[:, None] >> np.arange(width)[::-1]) & 1


def named(prefix: str, count: int) -> list[str]:
    return [f"{prefix}{i}" for i in range(count)]


def _within(number: int, names: Sequence[str]) -> list[str]:
    return [f"{number}/{name}" for name in names]


def join(components: Sequence[Component], background: bool = False) -> Table:
    """The disjoint union, with the all-$ hypothesis if asked. Names get their part's number."""
    height = sum(len(c.hypotheses) for c in components) + background
    width = sum(len(c.points) for c in components)
    refuse_if_huge(height, width)
    cells = np.full((height, width), DOLLAR)
    gaps = np.zeros((height, width), dtype=bool)
    labels, points, hypotheses, parts = list(COMMON), list[str](), list[str](), []
    for number, component in enumerate(components, 1):
        rows = range(len(hypotheses), len(hypotheses) + len(component.hypotheses))
        columns = range(len(points), len(points) + len(component.points))
        parts.append(Part(component, rows, columns))
        block = cells[rows.start : rows.stop]
        if len(columns) < width:
            block[:] = np.reshape(component.outside, (-1, 1))
        block[:, columns.start : columns.stop] = component.cells
        if component.gaps is not None:
            gaps[rows.start : rows.stop] = block == STAR
            gaps[rows.start : rows.stop, columns.start : columns.stop] = component.gaps
        if len(labels) > OWN:  # its own labels come after those of the earlier components
            block[block >= OWN] += len(labels) - OWN
        for every, own in (
            (labels, component.own_labels),
            (points, component.points),
            (hypotheses, component.hypotheses),
        ):
            every += _within(number, own) if len(components) > 1 else own
    if background:
        hypotheses.append("h$")
    elif len(parts) == 1:  # one array serves both, in memory and in a pickle
        parts = [replace(parts[0], component=replace(components[0], cells=cells))]
    names = tuple(labels), tuple(points), tuple(hypotheses)
    return Table(cells, *names, parts=tuple(parts), gaps=gaps if gaps.any() else None)


def product(factors: Sequence[Table]) -> Table:
    """The points of all factors side by side, and a hypothesis for each choice of one from each.

    Labels with the same text are one label, and they keep the order in which they first come.
    """
    heights = [len(factor.hypotheses) for factor in factors]
    width = sum(len(factor.points) for factor in factors)
    refuse_if_huge(prod(heights), width)
    labels = tuple(dict.fromkeys(label for factor in factors for label in factor.labels))
    position = {label: i for i, label in enumerate(labels)}
    blocks, points = [], list[str]()
    gaps = np.zeros((prod(heights), width), dtype=bool)
    for i, factor in enumerate(factors):
        renumbered = np.array([position[label] for label in factor.labels])[factor.cells]
        chosen = np.arange(prod(heights)) // prod(heights[i + 1 :]) % heights[i]
        blocks.append(renumbered[chosen])
        if factor.gaps is not None:
            gaps[:, len(points) : len(points) + len(factor.points)] = factor.gaps[chosen]
        points += _within(i + 1, factor.points)
    hypotheses = tuple(map("*".join, tuples(*(factor.hypotheses for factor in factors))))
    cells = np.hstack(blocks)
    return Table(cells, labels, tuple(points), hypotheses, gaps=gaps if gaps.any() else None)


def product_of_components(factors: Sequence[Component]) -> Component:
    """The product as one component, which is $ on any other."""
    return component_of(product([join([factor]) for factor in factors]))


def component_of(table: Table) -> Component:
    """Any class as a component. Its labels are its own, except for those of `COMMON`."""
    own = tuple(label for label in table.labels if label not in COMMON)
    position = {label: i for i, label in enumerate(COMMON + own)}
    cells = np.array([position[label] for label in table.labels])[table.cells]
    return Component(cells, own, table.points, table.hypotheses, gaps=table.gaps)
