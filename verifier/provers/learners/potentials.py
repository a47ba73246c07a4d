"""Integers x with x[left] ≤ x[right] + weight on every edge, or a cycle of negative weight.

Each function gives the potential and no cycle, or an unfinished potential and a cycle. A cycle
lists edges so that the right end of each is the left end of the next.
"""

from typing import Any

import numpy as np

from verifier.kernel import jit
from verifier.kernel.fields import Ints
from verifier.kernel.ilp import Program
from verifier.learners.constraints import SAFE, Whole, magnitude
from verifier.provers import Job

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
    return _sparse(n, left, right, weights, small)


def _rounds(matrix: Ints) -> tuple[Whole, list[tuple[int, int]]] | None:
    """Relax a block of rows at a time, until nothing changes or the parents form a cycle."""
    n = len(matrix)
    x, parent, height = np.zeros(n, np.int64), np.full(n + 1, n), _BLOCK // (n + 1) + 1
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


def _sparse(
    n: int, left: Ints, right: Ints, weights: Whole, small: bool
) -> tuple[Whole, list[int]]:
    edges = np.sort(right * len(right) + np.arange(len(right))) % max(1, len(right))  # stable
    first = np.concatenate([[0], np.bincount(right, minlength=n).cumsum()])
    graph = first, left[edges], weights[edges]
    loop = jit.fastest(_scan, 12 * (n + len(edges))) if small else _scan
    if loop is _scan:  # lists are quicker to interpret, and hold integers of any size
        state: Any = [[0] * (n + 1) for _ in range(12)]
        closing = loop(*(part.tolist() for part in graph), *state)
    else:
        state = np.zeros((12, n + 1), np.int64)
        closing = loop(*graph, *state)
    x, via = np.array(state[0][:n], np.int64 if small else object), state[1]
    cycle = [closing] if closing >= 0 else []
    tails = right[edges] if cycle else right
    while cycle and tails[cycle[-1]] != graph[1][closing]:
        cycle.append(via[tails[cycle[-1]]])
    return x, edges[cycle].tolist()


def _scan(
    first: Any, head: Any, weight: Any, x: Any, via: Any, depth: Any, after: Any, before: Any,
    due: Any, queue: Any, order: Any, seen: Any, stack: Any, at: Any, put: Any,
) -> Any:  # fmt: skip
    """Gives the edge that closes a negative cycle in the tree `via`, or −1.

    Three passes go down, up and down a depth-first order of the whole graph, which settles chains
    and acyclic graphs however they are listed. Each later pass sorts only what violated edges
    reach over tight ones (Goldberg and Radzik). Tarjan's subtree disassembly sees a cycle as soon
    as it forms: the tree is a ring in preorder through `after` and `before`, with n as its root,
    and a depth of 0 is out of the tree.
    """
    n = len(first) - 1
    for v in range(n + 1):
        depth[v], due[v], queue[v] = 1, 1, v
        after[v], before[v] = (v + 1) % (n + 1), (v + n) % (n + 1)
    depth[n] = 0
    waiting, passes = n, 0
    while waiting:
        passes += 1
        every, sweep = passes == 1, passes in (2, 3)
        count = n if sweep else 0
        for i in range(0 if sweep else waiting):
            root = queue[i]
            if seen[root] == passes or not (due[root] and depth[root]):
                continue
            e = first[root]
            while not every and e < first[root + 1] and x[root] + weight[e] >= x[head[e]]:
                e += 1
            if not every and e == first[root + 1]:
                due[root] = 0
                continue
            top, stack[0], at[0], seen[root] = 0, root, e, passes
            while top >= 0:
                u, e = stack[top], at[top]
                while e < first[u + 1] and (
                    seen[head[e]] == passes or not (every or x[u] + weight[e] <= x[head[e]])
                ):
                    e += 1
                if e < first[u + 1]:
                    at[top], v = e + 1, head[e]
                    top += 1
                    stack[top], at[top], seen[v] = v, first[v], passes
                else:
                    order[count] = u
                    count, top = count + 1, top - 1
        waiting = 0
        for i in range(count):
            u = order[i if passes == 2 else count - 1 - i]
            scan, due[u] = due[u] and depth[u], 0
            for e in range(first[u], first[u + 1] if scan else 0):
                v = head[e]
                if x[u] + weight[e] >= x[v]:
                    continue
                if v == u:
                    return e
                if depth[v]:
                    w = after[v]
                    while depth[w] > depth[v]:
                        if w == u:
                            return e
                        depth[w], w = 0, after[w]
                    after[before[v]], before[w] = w, before[v]
                x[v], via[v], depth[v], due[v] = x[u] + weight[e], e, depth[u] + 1, 1
                after[v], before[v] = after[u], u
                before[after[u]] = v
                after[u] = v
                if put[v] != passes:
                    put[v], queue[waiting] = passes, v
                    waiting += 1
    return -1


def ilp_cycles(n: int, edges: list[tuple[int, int, int]], job: Job) -> list[list[int]]:
    """The negative cycles of a lightest circulation: one at least in each part that has any."""
    from verifier.provers.kernel import ilp

    program, balance = Program("cycle"), [list[tuple[int, int]]() for _ in range(n)]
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
