"""Bellman-Ford on a list of edges, with four ideas that keep it near linear time.

1. Three passes go down, up and down a depth-first order of the whole graph. That settles chains
   and acyclic graphs, however they are listed.
2. Each later pass sorts only what violated edges reach over tight ones (Goldberg and Radzik).
3. Lowering a vertex takes its subtree out of the tree of parents (Tarjan). So a negative cycle is
   seen as soon as it forms.
4. A vertex that has had its quota of passes waits until no other has work, and then the quota
   doubles. So a hub that falls again and again is followed only a few times.
"""

from typing import Any, NamedTuple

import numpy as np

from verifier.kernel import jit
from verifier.kernel.fields import Ints
from verifier.learners.constraints import SAFE, Whole

_SOLVED, _UNFINISHED = -1, -2
_FIRST_QUOTA = 16
_STEPS = 4  # of the interpreter, for each vertex or edge that a pass looks at


class _Edges(NamedTuple):
    """Arrays or, for the interpreter, lists. The edges from u are from first[u] to first[u + 1]."""

    first: Any
    head: Any
    weight: Any


class _State(NamedTuple):
    """Each has an entry for every vertex, and one for n, which is the root of the tree."""

    x: Any
    via: Any  # the edge from its parent
    depth: Any  # 0 if it is out of the tree
    after: Any  # the tree is a ring in preorder, through `after` and `before`
    before: Any
    due: Any  # whether it has fallen since its edges were relaxed
    visits: Any  # the passes that it has been in
    seen: Any  # the last of them
    queued: Any  # the last pass that put it in the queue
    queue: Any
    order: Any  # the vertices of this pass, in postorder
    stack: Any
    resume: Any  # the next edge of each vertex on the stack


def solve(n: int, left: Ints, right: Ints, weights: Whole, small: bool) -> tuple[Whole, list[int]]:
    """As `potentials.bellman_ford`. With `small`, no sum of weights passes 64 bits."""
    edges = np.sort(right * len(right) + np.arange(len(right))) % max(1, len(right))  # stable
    first = np.concatenate([[0], np.bincount(right, minlength=n).cumsum()])
    outgoing = _Edges(first, left[edges], weights[edges])
    # If the interpreter has not finished in the time that numba takes to load, start again there.
    for expected, most in ((3 * _STEPS * (n + len(edges)), jit.WORTH_COMPILING), (SAFE, SAFE)):
        loop = jit.fastest(_passes, expected) if small else _passes
        if loop is _passes:  # lists are quicker to interpret, and hold integers of any size
            state = _State(*([0] * (n + 1) for _ in _State._fields))
            closing = loop(_Edges(*(a.tolist() for a in outgoing)), state, most if small else SAFE)
        else:
            state = _State(*np.zeros((len(_State._fields), n + 1), np.int64))
            closing = loop(outgoing, state, SAFE)
        if closing != _UNFINISHED:
            break
    cycle = []
    if closing != _SOLVED:
        cycle, tails = [closing], right[edges]
        while tails[cycle[-1]] != outgoing.head[closing]:
            cycle.append(state.via[tails[cycle[-1]]])
    return np.array(state.x[:n], np.int64 if small else object), edges[cycle].tolist()


@jit.lean
def _passes(outgoing: _Edges, s: _State, most: int) -> Any:
    """The edge that closes a negative cycle in the tree, or _SOLVED, or _UNFINISHED."""
    n = len(outgoing.first) - 1
    for v in range(n + 1):
        s.depth[v] = s.due[v] = 1
        s.queue[v] = v
        s.after[v] = (v + 1) % (n + 1)
        s.before[v] = (v + n) % (n + 1)
    s.depth[n] = 0
    waiting, number, quota, steps = n, 0, _FIRST_QUOTA, 0
    while waiting:
        if steps > most:
            return _UNFINISHED
        number += 1
        count = n  # the second and third passes keep the order of the first
        if number not in (2, 3):
            count, looked = _sort(outgoing, s, waiting, number, quota)
            steps += _STEPS * looked
        waiting, closing = _relax(outgoing, s, count, number)
        if closing >= 0:
            return closing
        if not waiting:
            quota *= 2
            for v in range(n):
                if s.due[v] and s.depth[v]:
                    s.queue[waiting] = v
                    waiting += 1
    return _SOLVED


@jit.inner
def _sort(outgoing: _Edges, s: _State, waiting: int, number: int, quota: int) -> tuple[int, int]:
    """Search depth first from the queue. Gives the length of `order`, and the edges looked at."""
    first, head, weight = outgoing
    x, seen, visits, stack, resume = s.x, s.seen, s.visits, s.stack, s.resume
    takes_all = number == 1
    count = looked = 0
    for i in range(waiting):
        root = s.queue[i]
        if seen[root] == number or visits[root] >= quota or not (s.due[root] and s.depth[root]):
            continue
        e = first[root]
        if not takes_all:
            while e < first[root + 1] and x[root] + weight[e] >= x[head[e]]:
                e += 1
            if e == first[root + 1]:  # no edge of it is violated
                s.due[root] = 0
                visits[root] += 1
                looked += 1 + e - first[root]
                continue
        top = 0
        stack[0], resume[0], seen[root] = root, e, number
        while top >= 0:
            u, e = stack[top], resume[top]
            while e < first[u + 1]:
                v = head[e]
                is_new = seen[v] != number
                if is_new and (takes_all or (x[u] + weight[e] <= x[v] and visits[v] < quota)):
                    break
                e += 1
            if e < first[u + 1]:
                resume[top], v = e + 1, head[e]
                top += 1
                stack[top] = v
                resume[top] = first[v]
                seen[v] = number
            else:
                s.order[count] = u
                visits[u] += 1
                looked += 1 + e - first[u]
                count += 1
                top -= 1
    return count, looked


@jit.inner
def _relax(outgoing: _Edges, s: _State, count: int, number: int) -> tuple[int, Any]:
    """One pass along `order`. Gives the length of the new queue, and a closing edge or −1."""
    first, head, weight = outgoing
    x, depth, due, after, before = s.x, s.depth, s.due, s.after, s.before
    waiting = 0
    for i in range(count):
        u = s.order[i if number == 2 else count - 1 - i]
        has_work = due[u] and depth[u]
        due[u] = 0
        if not has_work:
            continue
        for e in range(first[u], first[u + 1]):
            v = head[e]
            if x[u] + weight[e] >= x[v]:
                continue
            if v == u:
                return 0, e
            if depth[v]:  # take v and all below it out of the tree
                w = after[v]
                while depth[w] > depth[v]:
                    if w == u:
                        return 0, e
                    depth[w] = 0
                    w = after[w]
                after[before[v]], before[w] = w, before[v]
            x[v] = x[u] + weight[e]
            s.via[v] = e
            depth[v] = depth[u] + 1
            due[v] = 1
            after[v], before[v] = after[u], u
            before[after[u]] = v
            after[u] = v
            if s.queued[v] != number:
                s.queued[v], s.queue[waiting] = number, v
                waiting += 1
    return waiting, -1
