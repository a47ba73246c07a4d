"""The paper's classes, each as one finite component."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations, product
from math import comb

import numpy as np
from numpy.typing import NDArray

from verifier.classes.components import (
    DOLLAR,
    OWN,
    STAR,
    ZERO,
    Component,
    Construction,
    bits,
    join,
    named,
)
from verifier.classes.constructions import CLASS, build, components_of
from verifier.classes.planes import CyclicPlane, Plane, first_difference_set
from verifier.classes.table import NoSuchSize, first_occurrences, refuse_if_huge

# The claims build their classes with these too.
__all__ = ["CLASS", "DOLLAR", "OWN", "STAR", "ZERO", "Component", "build", "components_of", "join"]


def _private(where: NDArray[np.bool_], points: Sequence[str], names: Sequence[str]) -> Component:
    """Each hypothesis gives its private label where marked, and * elsewhere."""
    cells = np.where(where, OWN + np.arange(len(names))[:, None], STAR)
    return Component(cells, [f"λ({name})" for name in names], points, names)


def _subsets(points: int, sizes: Sequence[int]) -> tuple[NDArray[np.bool_], list[str]]:
    """All subsets of these sizes, as rows of marks and as words such as 0110."""
    sets = [np.arange(1 << points)[np.bitwise_count(np.arange(1 << points)) == k] for k in sizes]
    numbers = np.concatenate(sets)
    return bits(numbers, points) == 1, [f"{n:0{points}b}" for n in numbers.tolist()]


def public_bits(b: tuple[str, ...], u: Sequence[int]) -> dict[tuple[tuple[str, ...], int], int]:
    """The public points of h_{b,u}, from the root down, as (node, coordinate), with their bits."""
    return {(b[:i], coordinate): int(b[i][coordinate]) for i, coordinate in enumerate(u)}


def tree(d: int, depth: int) -> Component:
    """3.1: a path b and a coordinate u at each step; the bit b_i(u_i) there, private elsewhere.

    Point `x[01.11]0` is coordinate 0 of the node (01, 11), and `h[01.11]0.1` has u = (0, 1).
    """
    refuse_if_huge(
        sum((d << d) ** length for length in range(1, depth + 1)),
        d * sum(1 << d * level for level in range(depth)),
    )
    words = ["".join(word) for word in product("01", repeat=d)]
    nodes = [v for level in range(depth) for v in product(words, repeat=level)]
    column = {point: x for x, point in enumerate(product(nodes, range(d)))}
    targets = [
        (b, u)
        for length in range(1, depth + 1)
        for b in product(words, repeat=length)
        for u in product(range(d), repeat=length)
    ]
    private = OWN + np.arange(len(targets))
    cells = np.repeat(private[:, None], len(column), axis=1)
    for h, (b, u) in enumerate(targets):
        for point, bit in public_bits(b, u).items():
            cells[h, column[point]] = ZERO + bit
    names = [f"h[{'.'.join(b)}]{'.'.join(map(str, u))}" for b, u in targets]
    points = [f"x[{'.'.join(v)}]{j}" for v, j in column]
    labels = [f"α({name})" for name in names]
    return Component(cells, labels, points, names, private, places=list(column))


def partial_tree(d: int, depth: int) -> Component:
    """3.4: the tree class with * (undefined) for every private label."""
    total = tree(d, depth)
    cells = np.where(total.cells >= OWN, STAR, total.cells)
    kept = first_occurrences(cells)
    names = [total.hypotheses[h] for h in kept]
    cells = cells[kept]
    return Component(cells, [], total.points, names, STAR, places=total.places, gaps=cells == STAR)


def cantor(points: int) -> Component:
    """The first Cantor class: a private label on one half of the points, and * on the other."""
    if points % 2:
        raise NoSuchSize("points must be even")
    refuse_if_huge(comb(points, points // 2), points)
    halves, words = _subsets(points, [points // 2])
    return _private(halves, named("x", points), [f"c{word}" for word in words])


def poisoned(n: int) -> Component:
    """3.5: the Cantor class on 2n³ + n core points and n markers, and a fallback per marker."""
    return poisoned_block(n, n**3)


def poisoned_block(n: int, k: int) -> Component:
    """3.5 and B.1: a block of 2k + n core points, followed by n markers."""
    core = 2 * k + n
    refuse_if_huge(comb(core + n, k + n) + n, core + n)
    halves, words = _subsets(core + n, [k + n])
    where = np.vstack([halves, np.eye(n, core + n, core, dtype=bool)])
    names = [f"c{word}" for word in words] + named("s", n)
    return _private(where, named("x", core) + named("p", n), names)


def says_star(owner: bool, neighbour: bool, bit: int) -> bool:
    """(5): whether g_u gives * at (v, z), from u = v, u ∈ Γ+(v) and the coordinate z_u."""
    return owner or (neighbour and bit == 0)


def incidence(q: int, plane: Plane | None = None) -> Component:
    """4.1: a hypothesis g_u and a block Z_u = {0,1}^Γ+(u) for each vertex u of three layers."""
    vertices, block = 3 * (q * q + q + 1), 1 << (q + 1)
    refuse_if_huge(vertices, vertices * block)
    plane = plane or CyclicPlane(q, first_difference_set(q))
    star = np.empty((vertices, vertices, block), dtype=bool)
    cube = bits(np.arange(block), q + 1)
    for v in range(vertices):
        star[:, v] = says_star(False, False, 0)
        star[v, v] = says_star(True, False, 0)
        for u, coordinate in zip(plane.out_neighbours(v), cube.T.tolist(), strict=True):
            star[u, v] = [says_star(False, True, bit) for bit in coordinate]
    points = [f"Z{v}:{z:0{q + 1}b}" for v in range(vertices) for z in range(block)]
    component = _private(~star.reshape(vertices, -1), points, named("g", vertices))
    own_blocks = np.arange(vertices * block).reshape(vertices, block)
    return replace(component, pairs=list(enumerate(own_blocks)))


def orientations(vertices: Sequence[str], edges: Sequence[tuple[int, int]]) -> Component:
    """A point orients every edge, and the hypothesis of an edge gives its head."""
    refuse_if_huge(len(edges), 1 << len(edges))
    ends = OWN + np.array(edges)
    cells = np.take_along_axis(ends, bits(np.arange(1 << len(edges)), len(edges)).T, axis=1)
    points = [f"z{z:0{len(edges)}b}" for z in range(1 << len(edges))]
    names = [f"{vertices[a]}-{vertices[b]}" for a, b in edges]
    return Component(cells, vertices, points, names, ends[:, 0])


def _with_pairs(oriented: Component) -> Component:
    """4.6: for each edge e and each end a, the target h_e on the orientations with head a."""
    rows = enumerate(oriented.cells)
    pairs = [(e, np.flatnonzero(row == a)) for e, row in rows for a in (row.min(), row.max())]
    return replace(oriented, pairs=pairs)


def tripartite_edges(n: int) -> list[tuple[int, int]]:
    """The edges of K(n,n,n). Vertex v lies in part v // n."""
    return [(a, b) for a, b in combinations(range(3 * n), 2) if a // n != b // n]


def tripartite(n: int) -> Component:
    """4.5: the orientations of K(n,n,n)."""
    vertices = [v for part in "abc" for v in named(part, n)]
    return _with_pairs(orientations(vertices, tripartite_edges(n)))


def tournament(vertices: int) -> Component:
    """1.3: the orientations of a complete graph."""
    if vertices < 2:
        raise NoSuchSize("vertices must be at least 2")
    return _with_pairs(orientations(named("v", vertices), list(combinations(range(vertices), 2))))


def reveal(n: int) -> Component:
    """5.8: on 2n points, the fallback f, and a private label on each set of 1 to n points."""
    refuse_if_huge(sum(comb(2 * n, k) for k in range(n + 1)), 2 * n)
    sets, words = _subsets(2 * n, range(n + 1))
    return _private(sets, named("x", 2 * n), ["f", *(f"c{word}" for word in words[1:])])


def blockers(n: int) -> Component:
    """A private label on each of n² markers, then on each subset of n core points, larger first."""
    refuse_if_huge(n * n + (1 << n), n + n * n)
    sets, words = _subsets(n, range(n, -1, -1))
    where = np.vstack([np.eye(n * n, n + n * n, n, dtype=bool), np.pad(sets, [(0, 0), (0, n * n)])])
    names = named("s", n * n) + [f"c{word}" for word in words]
    return _private(where, named("x", n) + named("p", n * n), names)


def subsets(points: int) -> Component:
    """A private label on each set of points: it is graph-shattered, and nothing more."""
    sets, words = _subsets(points, range(points + 1))
    return _private(sets, named("x", points), [f"c{word}" for word in words])


CONSTRUCTIONS = {
    "tree": Construction(tree, ("d", "depth"), most=100),
    "partial-tree": Construction(partial_tree, ("d", "depth"), most=100),
    "cantor": Construction(cantor, ("points",)),
    "poisoned": Construction(poisoned, ("n",), most=30),
    "incidence": Construction(incidence, ("q",), most=1 << 16),
    "tripartite": Construction(tripartite, ("n",), most=100),
    "tournament": Construction(tournament, ("vertices",), most=100),
    "reveal": Construction(reveal, ("n",), most=100),
    "blockers": Construction(blockers, ("n",)),
}
