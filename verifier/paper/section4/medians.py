"""The paper's own route to (7): from the medians of ψ on three layers, to one vertex."""

from fractions import Fraction
from itertools import product

import numpy as np

from verifier.claims import Param, claim, whole
from verifier.classes.components import bits
from verifier.classes.planes import CyclicPlane, Plane, first_difference_set
from verifier.kernel.exact import Interval, ceil_div
from verifier.kernel.fields import Ints
from verifier.kernel.run import Run


def falling_layer(medians: tuple[int, ...]) -> int | None:
    """A layer whose median is at least that of the next."""
    return next((r for r in range(3) if medians[(r + 1) % 3] <= medians[r]), None)


def median(ascending: Ints) -> Ints:
    """A median of each row, as a column."""
    return ascending[:, [ascending.shape[1] // 2]]


def _halves_are_large(vertices: int) -> bool:
    """Whether, under every ψ on a layer, half is at or above the median, and half at or below."""
    # In rising order, a ψ is given by the places at which it rises.
    rises = bits(np.arange(1 << (vertices - 1)), vertices)
    psi = rises.cumsum(axis=1, dtype=np.int8)
    smaller_side = np.minimum((psi >= median(psi)).sum(axis=1), (psi <= median(psi)).sum(axis=1))
    return bool(2 * smaller_side.min() >= vertices)


def least_best_vertex(plane: Plane, layer: int) -> int:
    """The least, over halves U of this layer and W of the next, of the most arcs from v ∈ U to W.

    Larger sets have no fewer. For each W, the worst U holds the vertices with the fewest arcs.
    """
    n, half = plane.size, ceil_div(plane.size, 2)
    first, following = layer * n, (layer + 1) % 3 * n
    sets = np.arange(1 << n)
    halves = sets[np.bitwise_count(sets) == half]
    arcs = []
    for v in range(first, first + n):
        heads = set(plane.out_neighbours(v))
        mask = sum(1 << i for i in range(n) if following + i in heads)
        arcs.append(np.bitwise_count(halves & mask))
    return int(np.sort(arcs, axis=0)[half - 1].min())


def _on_every_layer(plane: Plane) -> int:
    return min(least_best_vertex(plane, layer) for layer in range(3))


@claim(
    "lemma4-medians",
    Param("q", whole(2, 4), "the plane's order", 3),
    paper=("(7)",),
    infinitary="Larger planes, for which lemma4-mixing gives the arcs between two halves.",
    example="--q 4",
)
def medians(run: Run, q: int) -> None:
    """The paper's route to (7), by the medians of ψ, finds a vertex with d/8 inversions.

    In some layer, the median of ψ is at least that of the next layer. Let U be the vertices of that
    layer at or above its median, and W those of the next layer at or below theirs. So no vertex of
    W is above one of U. Each of the two sets has at least half of its layer's N vertices. Every
    order of the three medians is tried, and every ψ on a layer up to the order of its vertices.

    For any such halves, some vertex of U has `min_out_neighbours` out-neighbours in W or more. That
    is at least `paper_bound`, which is d/8 for d = q + 1. Every pair of halves is covered.
    """
    plane = CyclicPlane(q, first_difference_set(q))
    bound = Fraction(plane.degree, 8)
    run.report(min_out_neighbours=Interval(), paper_bound=bound)
    run.asserts(
        "whatever the three medians are, some layer's is at least that of the next",
        all(falling_layer(three) is not None for three in product(range(3), repeat=3)),
        id="falls",
    )
    run.asserts(
        f"under every ψ, at least half of a layer's {plane.size} vertices lie on each side of its "
        "median, ties included",
        run.compute("halves", _halves_are_large, plane.size),
        id="halves",
    )
    least = run.compute("vertex", _on_every_layer, plane)
    run.report(min_out_neighbours=least)
    run.asserts(
        f"in any half of a layer, some vertex has at least d/8 = {bound} out-neighbours in any "
        "given half of the next",
        least >= bound,
        id="vertex",
    )
