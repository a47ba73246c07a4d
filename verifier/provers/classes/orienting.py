"""Orienting a hypergraph by a maximum flow: each edge shares itself out among its vertices."""

from collections import defaultdict
from itertools import pairwise

import numpy as np

from verifier.kernel.fields import Ints

# A flow is found in Python for as long as that takes less time than loading OR-Tools.
_SMALL = 25_000  # units that the ends can take in all
_STEPS = 50_000  # ends looked at while searching for paths


def share_out(
    edge: Ints, vertex: Ints, needs: Ints, whole: int = 1, seats: int = 1
) -> tuple[Ints, Ints]:
    """A share for each end of an edge, and the vertices of a part that needs more than it can get.

    End i is where `vertex[i]` lies on `edge[i]`, and it can take a share up to `whole`. An edge
    has `seats` wholes to give. If the part is empty, each vertex gets what it `needs`.
    """
    shares = np.zeros_like(edge)
    needy = (needs > 0).nonzero()[0]
    if not len(needy):
        return shares, needy
    wanted = (needs[vertex] > 0).nonzero()[0]
    network = edge[wanted], vertex[wanted], needs, whole, seats
    found = _Paths(*network).solve() if len(wanted) * whole <= _SMALL else None
    shares[wanted], part = found or _by_ortools(*network)
    return shares, part


class _Paths:
    """Each vertex in turn takes what it needs, along shortest paths to edges that have room."""

    def __init__(self, edge: Ints, vertex: Ints, needs: Ints, whole: int, seats: int) -> None:
        self.edge, self.vertex = edge.tolist(), vertex.tolist()
        self.needs, self.whole = needs.tolist(), whole
        by_vertex = np.argsort(vertex, kind="stable").tolist()
        stops = np.bincount(vertex, minlength=len(needs)).cumsum().tolist()
        self.ends = [by_vertex[start:stop] for start, stop in pairwise([0, *stops])]
        self.shares = [0] * len(edge)
        self.room = [whole * seats] * (int(edge.max(initial=0)) + 1)
        self.holders = defaultdict[int, list[int]](list)  # each edge's ends that have a share
        self.stuck: set[int] = set()  # the vertices from which no path leads to room
        self.steps = 0

    def solve(self) -> tuple[Ints, Ints] | None:
        """The shares and the stuck vertices, or None if the paths prove too long."""
        for start, need in enumerate(self.needs):
            while need > 0 and (path := self._path(start)):
                need -= self._push(*path, need)
                if self.steps > _STEPS:
                    return None
        return np.array(self.shares, np.int64), np.array(sorted(self.stuck), np.int64)

    def _path(self, start: int) -> tuple[list[int], list[int]] | None:
        """The ends that gain, of which the first has room on its edge, and the ends that lose."""
        # A vertex is reached when another could take over one of its shares.
        swaps: dict[int, tuple[int, int] | None] = {start: None}
        queue = [start]
        for at in queue:
            self.steps += len(self.ends[at])
            takers = [end for end in self.ends[at] if self.shares[end] < self.whole]
            for end in takers:
                if self.room[self.edge[end]]:
                    gaining, losing = [end], []
                    while swap := swaps[self.vertex[gaining[-1]]]:
                        gaining.append(swap[0])
                        losing.append(swap[1])
                    return gaining, losing
            for end in takers:
                for holder in self.holders[self.edge[end]]:
                    rival = self.vertex[holder]
                    if rival not in swaps and rival not in self.stuck:
                        swaps[rival] = end, holder
                        queue.append(rival)
        self.stuck.update(queue)
        return None

    def _push(self, gaining: list[int], losing: list[int], amount: int) -> int:
        """Move as much of this amount as the path allows, and say how much that was."""
        shares, roomy = self.shares, self.edge[gaining[0]]
        amount = min(amount, self.room[roomy])
        for end in gaining:
            amount = min(amount, self.whole - shares[end])
        for end in losing:
            amount = min(amount, shares[end])
        self.room[roomy] -= amount
        for end in gaining:
            if not shares[end]:
                self.holders[self.edge[end]].append(end)
            shares[end] += amount
        for end in losing:
            shares[end] -= amount
            if not shares[end]:
                self.holders[self.edge[end]].remove(end)
        return amount


def _by_ortools(edge: Ints, vertex: Ints, needs: Ints, whole: int, seats: int) -> tuple[Ints, Ints]:
    from ortools.graph.python.max_flow import SimpleMaxFlow

    flow = SimpleMaxFlow()

    def connect(tails: Ints | int, heads: Ints | int, capacities: Ints | int) -> Ints:
        columns = map(np.array, np.broadcast_arrays(tails, heads, capacities))
        return np.asarray(flow.add_arcs_with_capacity(*columns))

    # The nodes are the vertices, then the edges, then the source and the sink.
    vertices = len(needs)
    source = vertices + int(edge.max(initial=0)) + 1
    sink = source + 1
    needy = (needs > 0).nonzero()[0]
    ends = connect(vertex, vertices + edge, whole)
    connect(source, needy, needs[needy])
    connect(vertices + np.bincount(edge).nonzero()[0], sink, whole * seats)
    connect(np.array([source]), sink, 0)  # so that the sink exists even with no edge
    flow.solve(source, sink)
    reached = np.sort(flow.get_source_side_min_cut())
    return flow.flows(ends), reached[reached < vertices]
