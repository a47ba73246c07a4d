"""The standard classes of learning theory. A set is the hypothesis that is 1 on it, and else 0."""

from collections.abc import Sequence
from itertools import combinations, product

import numpy as np

from verifier.classes.components import OWN, ZERO, Component, named
from verifier.classes.table import NoSuchSize, refuse_if_huge
from verifier.kernel.bits import Marks


def _sets(marks: Marks, names: Sequence[str], points: Sequence[str] = ()) -> Component:
    cells = np.add(marks, ZERO, dtype=np.int64)
    return Component(cells, [], points or named("x", marks.shape[1]), names)


def cube(points: int, *, labels: int = 2) -> Component:
    """Every function from the points to the labels."""
    refuse_if_huge(labels**points, points)
    words = np.arange(labels**points)
    cells = np.empty((len(words), points), dtype=np.int64)
    for x in range(points):
        cells[:, x] = ZERO + words // labels ** (points - 1 - x) % labels
    letters, between = named("", labels), "." if labels > 10 else ""
    names = ["h" + between.join(word) for word in product(letters, repeat=points)]
    return Component(cells, letters[OWN - ZERO :], named("x", points), names)


def ball(points: int, radius: int) -> Component:
    """The Hamming ball around the empty set: every set of at most `radius` points."""
    counts = [1]  # counts[k] is the number of sets of k points
    for k in range(min(radius, points)):
        counts.append(counts[k] * (points - k) // (k + 1))
    refuse_if_huge(sum(counts), points)
    marks, names = np.zeros((sum(counts), points), dtype=bool), ["empty"]
    numerals = named("", points)
    for k in range(1, len(counts)):
        members = np.fromiter(combinations(range(points), k), (np.int64, (k,)), counts[k])
        marks[len(names) + np.arange(counts[k])[:, None], members] = True
        names += ["h" + ".".join(chosen) for chosen in combinations(numerals, k)]
    return _sets(marks, names)


def singletons(points: int) -> Component:
    """Every set of one point."""
    refuse_if_huge(points, points)
    return _sets(np.eye(points, dtype=bool), named("h", points))


def thresholds(points: int) -> Component:
    """The points from t on, for each t from 0 to `points`. The last set is empty."""
    refuse_if_huge(points + 1, points)
    return _sets(np.arange(points) >= np.arange(points + 1)[:, None], named("h", points + 1))


def intervals(points: int) -> Component:
    """The empty set, and every run of consecutive points."""
    return boxes(1, points)


def boxes(d: int, side: int) -> Component:
    """The empty set, and every product of d non-empty intervals, on a grid of side^d points."""
    refuse_if_huge((side * (side + 1) // 2) ** d + 1, side**d)
    first, last = np.triu_indices(side)
    on_axis = (first[:, None] <= np.arange(side)) & (np.arange(side) <= last[:, None])
    marks = np.ones((1, 1), dtype=bool)
    for _ in range(d):
        marks = np.kron(marks, on_axis).astype(bool, copy=False)
    runs = [f"{a}-{b}" for a, b in zip(first.tolist(), last.tolist(), strict=True)]
    names = ["h" + ".".join(box) for box in product(runs, repeat=d)]
    points = ["x" + ".".join(place) for place in product(named("", side), repeat=d)]
    return _sets(np.pad(marks, [(1, 0), (0, 0)]), ["empty", *names], points)


def grid(side: int) -> Component:
    """The cells of a square: r_e is 0 on row e alone, and c_f is 1 on column f alone."""
    refuse_if_huge(2 * side, side * side)
    row, column = np.divmod(np.arange(side * side), side)
    lines = np.arange(side)[:, None]
    marks = np.vstack([row != lines, column == lines])
    points = ["x" + ".".join(place) for place in product(named("", side), repeat=2)]
    return _sets(marks, [*named("r", side), *named("c", side)], points)


def paley(q: int) -> Component:
    """The out-neighbourhoods in the Paley tournament: v beats x if x − v is a square modulo q."""
    from verifier.classes.planes import prime_power

    if q % 4 != 3 or prime_power(q) != (q, 1):
        raise NoSuchSize("q must be a prime that is 3 modulo 4, such as 3, 7, 11 or 19")
    refuse_if_huge(q, q)
    is_square = np.zeros(q, dtype=bool)
    is_square[np.arange(1, q) ** 2 % q] = True
    return _sets(np.array([np.roll(is_square, v) for v in range(q)]), named("h", q))


def warmuth() -> Component:
    """Warmuth's class: the rotations of 00011 and 01011."""
    words = [word[i:] + word[:i] for word in ("00011", "01011") for i in range(5)]
    return _sets(np.array([list(word) for word in words]) == "1", [f"h{word}" for word in words])


def hexagon() -> Component:
    """The smallest pseudocube of dimension 2 that holds no square."""
    words = ["00", "01", "11", "12", "22", "20"]
    cells = np.array([[ZERO + int(letter) for letter in word] for word in words])
    return Component(cells, [], named("x", 2), [f"h{word}" for word in words])
