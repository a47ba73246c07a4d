"""The best local regularizer for the edges of a small graph, over all its orientations.

At one orientation a local regularizer is an order of the edges. An edge with the tail a, placed
after k edges at a, is the first survivor with chance p(1 − p)^k, and then it is wrong for each
target that points into a and comes later. The cost of an order is the sum of these chances, in
integer weights. docs/trust/triangles.md derives this, and proves the rules 1 to 5 named below.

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
_BLOCK = 9  # an orientation is three blocks of so many bits
_OUT_OF_ROOM = -1
# The columns of a state: the edges still to place, the least excess paid on the way there, and the
# number of the next state with as many edges. States are numbered from 1, and 0 stands for none.
_LEFT, _PAID, _NEXT = range(3)


def orbits(edges: Edges, renamings: Iterable[Sequence[int]]) -> Ints:
    """Rows (orientation, count). Each orientation is counted once, with one that it resembles.

    Only those renamings of the vertices that map the graph onto itself are used (rule 5).
    """
    assert len(edges) <= MAX_EDGES
    tables = [_block_images(edges, name) for name in renamings]
    images = np.stack([table for table in tables if table is not None], axis=2).astype(np.int32)
    total = 1 << len(edges)
    seen = np.zeros(total // 8 + 1, np.uint8)
    return np.array(jit.fastest(_count_orbits, 10 * total)(images, seen, total))


def _block_images(edges: Edges, name: Sequence[int]) -> Ints | None:
    """How renaming each vertex v to name[v] moves orientations, or None if it is no symmetry.

    Entry [i, bits] belongs to those bits in block i. The image is the XOR of the three entries.
    """
    if len(set(name)) < len(name):
        return None
    moved_to = np.zeros(MAX_EDGES, np.int64)  # for each edge, the bit of its image
    turned = 0  # the images that are listed with their ends the other way round
    for e, (a, b) in enumerate(edges):
        if (name[a], name[b]) in edges:
            moved_to[e] = 1 << edges.index((name[a], name[b]))
        elif (name[b], name[a]) in edges:
            moved_to[e] = 1 << edges.index((name[b], name[a]))
            turned |= moved_to[e]
        else:
            return None
    digits = (np.arange(1 << _BLOCK) >> np.arange(_BLOCK)[:, None]) & 1
    table: Ints = moved_to.reshape(3, _BLOCK) @ digits
    table[0] ^= turned
    return table


def _count_orbits(
    images: NDArray[np.int32], seen: NDArray[np.uint8], total: int
) -> list[tuple[int, int]]:
    """`seen` has a bit for each orientation. The counts so far sum to the number of bits set."""
    found = []
    block = (1 << _BLOCK) - 1
    for z in range(total):
        if (seen[z >> 3] >> (z & 7)) & 1:
            continue
        seen[z >> 3] |= 1 << (z & 7)
        count = 1
        low = images[0, z & block]
        middle = images[1, (z >> _BLOCK) & block]
        high = images[2, z >> (2 * _BLOCK)]
        for image in low ^ middle ^ high:
            byte = image >> 3
            bit = 1 << (int(image) & 7)
            count += int((seen[byte] & bit) == 0)
            seen[byte] |= bit
        found.append((z, count))
    return found


def excess(edges: Edges, weights: Sequence[int], counted: Ints) -> int:
    """The total, over counted orientations, of the least cost beyond the triangles' share.

    The weights are those of k = 0 to d − 2 in a d-regular graph, and decrease. Each cyclic
    triangle costs at least the last of them, which is its share.
    """
    assert len(edges) <= MAX_EDGES and max(weights) <= MAX_WEIGHT
    number = {}
    for e, (a, b) in enumerate(edges):
        number[a, b] = number[b, a] = e
    vertices = 1 + max(map(max, edges))
    # wedges[e, c] holds the two edges that join c to the ends of e, or −1 if one is missing.
    wedges = np.full((len(edges), vertices, 2), -1)
    for a, b, c in permutations(range(vertices), 3):
        if (a, b) in edges and (b, c) in number and (c, a) in number:
            wedges[number[a, b], c] = number[b, c], number[c, a]

    steps = 8 * len(counted) * 2 ** (len(edges) // 2)
    least = jit.fastest(_least_excess, steps)
    ends = np.array(edges)
    weight_array = np.array(weights)
    return sum(count * int(least(ends, wedges, weight_array, z)) for z, count in counted.tolist())


def _least_excess(ends: Ints, wedges: Ints, weights: Ints, z: int) -> int:
    """The least excess of any order at the orientation z."""
    edges, vertices, _ = wedges.shape
    heads = np.zeros(edges, np.int64)
    into = np.zeros(vertices, np.int64)  # the set of edges into each vertex
    out_of = np.zeros(vertices, np.int64)
    for e in range(edges):
        end = (z >> e) & 1
        heads[e] = ends[e, end]
        tail = ends[e, 1 - end]
        into[heads[e]] |= 1 << e
        out_of[tail] |= 1 << e

    # Row e lists the pairs of edges that close a cyclic triangle with e, and ends with 0.
    closers = np.zeros((edges, vertices), np.int64)
    for e in range(edges):
        triangles = 0
        for f, g in wedges[e]:
            if f < 0:
                continue
            if heads[e] != heads[f] and heads[f] != heads[g] and heads[g] != heads[e]:
                closers[e, triangles] = (1 << f) | (1 << g)
                triangles += 1

    # Rule 4: two narrow searches find good orders, so that the full one can drop most states.
    unlimited = MAX_EDGES**2 * weights[0]
    best = unlimited
    for slack in (0, weights[len(weights) // 4], unlimited):
        room = 1 << (edges // 2)
        found = _OUT_OF_ROOM
        while found == _OUT_OF_ROOM:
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
    """The least of `best` and the excess of the orders tried, or _OUT_OF_ROOM.

    A state is a set of edges still to place, and a layer holds the states of one size. Placing an
    edge leads to a smaller size. So when a layer's turn comes, what was paid to reach each of its
    states is final. A state is skipped if that is over `slack` above the cheapest in its layer.
    """
    degree = len(weights) + 1
    share = weights[-1]
    start = _place_free_edges((1 << len(heads)) - 1, into, out_of)
    if start == 0:
        return 0

    states = np.empty((room // 2, 3), np.int64)
    slots = np.zeros(room, np.int32)  # a hash table of state numbers, at most half full
    first_in_layer = np.zeros(len(heads) + 1, np.int64)
    cheapest_in_layer = np.full(len(heads) + 1, best)
    states[1] = start, 0, 0
    first_in_layer[_size(start)] = 1
    cheapest_in_layer[_size(start)] = 0
    unused = 2  # the number that the next new state gets

    for layer in range(len(heads), 0, -1):
        state = first_in_layer[layer]
        while state != 0:
            left = states[state, _LEFT]
            paid = states[state, _PAID]
            state = states[state, _NEXT]
            if paid >= best or paid - cheapest_in_layer[layer] > slack:
                continue

            for tail in range(len(into)):
                untried = left & out_of[tail]
                if untried == 0:
                    continue
                # Each edge out of this tail has the same price, before the triangles' shares.
                targets = _size(left & into[tail])
                placed_here = degree - targets - _size(untried)
                price = paid + weights[placed_here] * targets
                if price - share * targets >= best:  # it closes at most one triangle per target
                    continue

                while untried != 0:
                    bit = untried & -untried
                    untried ^= bit
                    e = _size(bit - 1)
                    if (left & out_of[heads[e]]) == 0:  # rule 2: an edge into a sink waits
                        continue
                    cost = price - share * _whole_triangles(closers, e, left)
                    if cost >= best:  # rule 3: no later step has a negative excess
                        continue
                    rest = left ^ bit
                    if (rest & into[heads[e]]) == 0:  # no other vertex has lost an entering edge
                        rest = _place_free_edges(rest, into, out_of)
                    if rest == 0:
                        best = cost
                        continue

                    size = _size(rest)
                    cheapest_in_layer[size] = min(cheapest_in_layer[size], cost)
                    slot = _slot_of(rest, slots, states)
                    known = slots[slot]
                    if known != 0:
                        states[known, _PAID] = min(states[known, _PAID], cost)
                    elif unused == len(states):
                        return _OUT_OF_ROOM
                    else:
                        states[unused] = rest, cost, first_in_layer[size]
                        first_in_layer[size] = unused
                        slots[slot] = unused
                        unused += 1
    return best


@jit.inner
def _place_free_edges(left: int, into: Ints, out_of: Ints) -> int:
    """Rule 1: place each edge whose tail has no entering edge left, until there is none."""
    before = -1
    while left != before:
        before = left
        for v in range(len(into)):
            if (left & into[v]) == 0:
                left &= ~out_of[v]
    return left


@jit.inner
def _whole_triangles(closers: Ints, e: int, left: int) -> int:
    """How many cyclic triangles through e have their other two edges left."""
    whole = 0
    i = 0
    while closers[e, i] != 0:
        whole += (left & closers[e, i]) == closers[e, i]
        i += 1
    return whole


@jit.inner
def _slot_of(left: int, slots: NDArray[np.int32], states: Ints) -> int:
    """The slot that holds this state, or else the empty one in which it belongs."""
    last = len(slots) - 1  # the length is a power of two
    slot = ((left * 0x9E3779B1) >> 24) & last  # the product has at most 27 + 32 bits
    while slots[slot] != 0 and states[slots[slot], _LEFT] != left:
        slot = (slot + 1) & last
    return slot


@jit.inner
def _size(edges: int) -> int:
    """The number of ones among 32 bits: in each 2, then 4, then 8, and then all four bytes."""
    twos = edges - ((edges >> 1) & 0x55555555)
    fours = (twos & 0x33333333) + ((twos >> 2) & 0x33333333)
    eights = (fours + (fours >> 4)) & 0x0F0F0F0F
    return ((eights * 0x01010101) >> 24) & 63
