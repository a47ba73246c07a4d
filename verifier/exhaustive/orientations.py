"""The best local regularizer for the edges of a small graph, over all its orientations.

At one orientation a local regularizer is an order of the edges. An edge with the tail a, placed
after k edges at a, is the first survivor with chance p(1 − p)^k, and then it is wrong for each
target that points into a and comes later. The cost of an order is the sum of these chances, in
integer weights. docs/trust/triangles.md derives this, and proves each short cut of the search.

A set of edges is a bit mask. Bit e of an orientation says which end of edge e is its head.
"""

from collections.abc import Iterable, Sequence
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from verifier.kernel import jit
from verifier.kernel.fields import Ints

Edges = Sequence[tuple[int, int]]

MAX_EDGES = 27
MAX_WEIGHT = 1 << 52  # an order costs under MAX_EDGES² weights, which then fits in 62 bits
_BLOCK = 9  # orientations are moved by three tables, one for each block of so many bits
_STATE, _COST, _NEXT = range(3)


def orbits(edges: Edges, renamings: Iterable[Sequence[int]]) -> Ints:
    """Rows (orientation, count). Each orientation is counted once, with one that it resembles.

    Only those renamings of the vertices that map the graph onto itself are used.
    """
    assert len(edges) <= MAX_EDGES
    arcs = {edge[::way]: (e, way < 0) for e, edge in enumerate(edges) for way in (1, -1)}
    bits = np.arange(1 << _BLOCK)[:, None] >> np.arange(_BLOCK) & 1
    tables = []
    for name in renamings:
        moved = [arcs[name[a], name[b]] for a, b in edges if (name[a], name[b]) in arcs]
        if len(set(name)) == len(name) and len(moved) == len(edges):
            places = np.zeros(MAX_EDGES, np.int64)
            places[: len(edges)] = [1 << e for e, _ in moved]
            tables.append(places.reshape(3, _BLOCK) @ bits.T)
            tables[-1][0] ^= sum(turned << e for e, turned in moved)
    images = np.stack(tables, axis=2).astype(np.int32)
    seen = np.zeros(-(-(1 << len(edges)) // 8), np.uint8)
    return np.array(jit.fastest(_mark, 10 << len(edges))(images, seen, 1 << len(edges)))


def _mark(images: NDArray[np.int32], seen: NDArray[np.uint8], total: int) -> list[tuple[int, int]]:
    found, low = [], (1 << _BLOCK) - 1
    for z in range(total):
        if not seen[z >> 3] >> (z & 7) & 1:
            seen[z >> 3] |= 1 << (z & 7)
            count = 1
            moved = images[0, z & low] ^ images[1, z >> _BLOCK & low] ^ images[2, z >> 2 * _BLOCK]
            for image in moved:
                count += int(not seen[image >> 3] >> (image & 7) & 1)
                seen[image >> 3] |= 1 << (int(image) & 7)
            found.append((z, count))
    return found


def excess(edges: Edges, weights: Sequence[int], counted: Ints) -> int:
    """The total, over counted orientations, of the least cost beyond the triangles' share.

    The weights are those of k = 0 to d − 2 in a d-regular graph, and decrease. Each cyclic
    triangle costs at least the last of them, which is its share.
    """
    assert len(edges) <= MAX_EDGES and max(weights) <= MAX_WEIGHT
    arcs = {edge[::way]: e for e, edge in enumerate(edges) for way in (1, -1)}
    vertices = 1 + max(map(max, edges))
    wedges = np.full((len(edges), vertices, 2), -1)  # the other two edges of each triangle
    for a, b, c in permutations(range(vertices), 3):
        if (a, b) in edges and (b, c) in arcs and (c, a) in arcs:
            wedges[arcs[a, b], c] = arcs[b, c], arcs[c, a]
    least = jit.fastest(_least, len(counted) << len(edges) // 2 + 3)
    ends, scale = np.array(edges), np.array(weights)
    return sum(count * int(least(ends, wedges, scale, z)) for z, count in counted.tolist())


def _least(ends: Ints, wedges: Ints, weights: Ints, z: int) -> int:
    edges, vertices, _ = wedges.shape
    heads = np.zeros(edges, np.int64)
    into, out_of = np.zeros(vertices, np.int64), np.zeros(vertices, np.int64)
    for e in range(edges):
        heads[e] = ends[e, z >> e & 1]
        into[heads[e]] |= 1 << e
        out_of[ends[e, ~z >> e & 1]] |= 1 << e
    # Row e lists the pairs of edges that close a cyclic triangle with e, and ends with 0.
    closers = np.zeros((edges, vertices), np.int64)
    for e in range(edges):
        found = 0
        for f, g in wedges[e]:
            if f >= 0 and heads[e] != heads[f] != heads[g] != heads[e]:
                closers[e, found] = 1 << f | 1 << g
                found += 1
    # Two narrow searches find good orders, so that the full one can drop most states.
    best = unlimited = MAX_EDGES**2 * weights[0]
    for slack in (0, weights[len(weights) // 4], unlimited):
        room, found = 1 << edges // 2, -1
        while found < 0:
            room *= 4
            found = _search(heads, into, out_of, closers, weights, best, slack, room)
        best = found
    return int(best)


@jit.inner
def _search(
    heads: Ints,
    into: Ints,
    out_of: Ints,
    closers: Ints,
    weights: Ints,
    best: int,
    slack: int,
    room: int,
) -> int:
    """The least excess of an order, if below `best`, or -1 if the states need more `room`.

    A state is the set of edges still to place. States are taken in layers by size, larger first,
    each only if it is within `slack` of the cheapest in its layer.
    """
    degree, share = len(weights) + 1, weights[-1]
    states, index = np.empty((room // 2, 3), np.int64), np.zeros(room, np.int32)
    first, cheapest = np.zeros(len(heads) + 1, np.int64), np.full(len(heads) + 1, best)
    start = _release((1 << len(heads)) - 1, into, out_of)
    if not start:
        return 0
    states[1], first[_size(start)], cheapest[_size(start)], used = (start, 0, 0), 1, 0, 2
    for layer in range(len(heads), 0, -1):
        at = first[layer]
        while at:
            left, paid, at = states[at, _STATE], states[at, _COST], states[at, _NEXT]
            if paid >= best or paid - cheapest[layer] > slack:
                continue
            for tail in range(len(into)):
                choices, targets = left & out_of[tail], _size(left & into[tail])
                if not choices:
                    continue
                price = paid + weights[degree - targets - _size(choices)] * targets
                if price - share * targets >= best:  # an edge closes one triangle per target
                    continue
                while choices:
                    bit = choices & -choices
                    choices, e = choices ^ bit, _size(bit - 1)
                    if not left & out_of[heads[e]]:  # an edge into a sink can wait
                        continue
                    cost, i = price, 0
                    while closers[e, i]:
                        cost, i = cost - share * (left & closers[e, i] == closers[e, i]), i + 1
                    if cost >= best:
                        continue
                    rest = left ^ bit
                    if not rest & into[heads[e]]:
                        rest = _release(rest, into, out_of)
                    if not rest:
                        best = cost
                        continue
                    slot, size = rest * 0x9E3779B1 >> 24 & room - 1, _size(rest)
                    while index[slot] and states[index[slot], _STATE] != rest:
                        slot = slot + 1 & room - 1
                    cheapest[size] = min(cheapest[size], cost)
                    if index[slot]:
                        states[index[slot], _COST] = min(states[index[slot], _COST], cost)
                    elif used == len(states):
                        return -1
                    else:
                        states[used] = rest, cost, first[size]
                        index[slot] = first[size] = used
                        used += 1
    return best


@jit.inner
def _release(left: int, into: Ints, out_of: Ints) -> int:
    """Place, at no cost, the edges whose tails wait for no edge, until none is left."""
    before = -1
    while left != before:
        before = left
        for v in range(len(into)):
            if not left & into[v]:
                left &= ~out_of[v]
    return left


@jit.inner
def _size(edges: int) -> int:
    edges -= edges >> 1 & 0x55555555
    edges = (edges & 0x33333333) + (edges >> 2 & 0x33333333)
    return (edges + (edges >> 4) & 0x0F0F0F0F) * 0x01010101 >> 24 & 63
