"""Orienting a hypergraph by a maximum flow: each edge shares itself out among its vertices."""

import numpy as np

from verifier.kernel.fields import Ints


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
    from ortools.graph.python.max_flow import SimpleMaxFlow

    flow = SimpleMaxFlow()

    def connect(tails: Ints | int, heads: Ints | int, capacities: Ints | int) -> Ints:
        columns = map(np.array, np.broadcast_arrays(tails, heads, capacities))
        return np.asarray(flow.add_arcs_with_capacity(*columns))

    # The nodes are the vertices, then the edges, then the source and the sink.
    vertices = len(needs)
    source = vertices + int(edge.max(initial=0)) + 1
    sink = source + 1
    wanted = needs[vertex] > 0
    ends = connect(vertex[wanted], vertices + edge[wanted], whole)
    connect(source, needy, needs[needy])
    connect(vertices + np.bincount(edge[wanted]).nonzero()[0], sink, whole * seats)
    connect(np.array([source]), sink, 0)  # so that the sink exists even with no edge
    flow.solve(source, sink)
    shares[wanted] = flow.flows(ends)
    reached = np.sort(flow.get_source_side_min_cut())
    return shares, reached[reached < vertices]
