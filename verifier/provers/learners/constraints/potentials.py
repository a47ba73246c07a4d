"""Integers x with x[left] ≤ x[right] + weight on every edge, or a cycle of negative weight.

Each function gives the potential and no cycle, or an unfinished potential and a cycle. A cycle
lists edges so that the right end of each is the left end of the next.
"""

import numpy as np

from verifier.kernel.fields import Ints
from verifier.kernel.ilp import Program
from verifier.learners.constraints import SAFE, Whole, magnitude
from verifier.provers import Job
from verifier.provers.learners.constraints import sparse_potentials

_ROUNDS = 24  # of a dense matrix, before its paths count as long
_BLOCK = 1 << 15  # entries that stay in the cache


def bellman_ford(n: int, left: Ints, right: Ints, weights: Whole) -> tuple[Whole, list[int]]:
    """The three arrays are broadcast together, and an edge is a position in the flat result."""
    # A round lowers a value by at most n weights.
    small = weights.dtype != object and magnitude(weights) * (n + 2) * _ROUNDS < SAFE // 2
    is_matrix = (left.shape, right.shape, weights.shape) == ((n, 1), (n,), (n, n))
    in_order = is_matrix and (left[:, 0] == right).all() and (right == np.arange(n)).all()
    if small and in_order and (found := _rounds(weights)):
        return found[0], [v * n + u for v, u in found[1]]
    left, right, weights = (part.ravel() for part in np.broadcast_arrays(left, right, weights))
    if small and not in_order and n * n <= 4 * len(left) > 10_000:
        matrix, pairs = np.full(n * n, SAFE), left * n + right
        np.minimum.at(matrix, pairs, weights)
        if found := _rounds(matrix.reshape(n, n)):
            lightest = np.flatnonzero(weights == matrix[pairs]) if found[1] else pairs[:0]
            matrix[pairs[lightest]] = lightest
            return found[0], [int(matrix[v * n + u]) for v, u in found[1]]
    return sparse_potentials.solve(n, left, right, weights, small)


def _rounds(matrix: Ints) -> tuple[Whole, list[tuple[int, int]]] | None:
    """Relax a block of rows at a time, until nothing changes or the parents form a cycle."""
    n = len(matrix)
    x = np.zeros(n, np.int64)
    parent = np.full(n + 1, n)
    height = _BLOCK // (n + 1) + 1
    for _ in range(_ROUNDS):
        before = x.copy()
        for top in range(0, n, height):
            offers = matrix[top : top + height] + x
            best = offers.argmin(axis=1)
            least = offers[np.arange(len(best)), best]
            better = np.flatnonzero(least < x[top : top + height])
            x[top + better], parent[top + better] = least[better], best[better]
        if (x == before).all():
            return x, []
        ancestor = parent
        for _ in range(n.bit_length()):
            ancestor = ancestor[ancestor]
        if (v := int(ancestor.min())) < n:
            cycle = [(v, int(parent[v]))]
            while (u := cycle[-1][1]) != v:
                cycle.append((u, int(parent[u])))
            return x, cycle
    return None


def ilp_cycles(n: int, edges: list[tuple[int, int, int]], job: Job) -> list[list[int]]:
    """The negative cycles of a lightest circulation: one at least in each part that has any."""
    from verifier.provers.kernel import ilp

    program = Program("cycle")
    balance = [list[tuple[int, int]]() for _ in range(n)]
    for e, (left, right, weight) in enumerate(edges):
        balance[left].append((program.var("constraint", e, cost=weight), 1))
        balance[right].append((e, -1))
    for terms in filter(None, balance):
        program.equal(terms, 0)
    leaving: list[list[int]] = [[] for _ in range(n)]
    for e in np.flatnonzero(ilp.unimodular_optimum(program, job) or []).tolist():
        leaving[edges[e][0]].append(e)
    cycles = []
    for v in range(n):
        walk: dict[int, int] = {}  # the edge taken from each vertex, in order
        while leaving[v]:
            walk[v] = leaving[v].pop()
            if (v := edges[walk[v]][1]) in walk:
                cycle = []
                while v in walk:
                    cycle.append(walk.popitem()[1])
                cycles.append(cycle[::-1])
    return [cycle for cycle in cycles if sum(edges[e][2] for e in cycle) < 0]


def ilp_potential(
    n: int, edges: list[tuple[int, int, int]], high: int, job: Job
) -> list[int] | None:
    from verifier.provers.kernel import ilp

    program = Program("potential")
    for v in range(n):
        program.var("variable", v, high=high)
    for left, right, weight in edges:
        program.at_most([(left, 1), (right, -1)], weight)
    return ilp.unimodular_optimum(program, job)
