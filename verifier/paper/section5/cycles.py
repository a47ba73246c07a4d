"""Theorem 5.14: weighted SRM represents a learner exactly when all its cycles are positive.

In the sweep a graph is a number, with a digit for each arc u → v. The digit is the arc's weight
plus `weights`, or is the top digit if there is no such edge. Certificates rely on this numbering.
"""

from collections import Counter
from fractions import Fraction
from functools import cache, partial
from itertools import permutations
from math import comb, factorial

import numpy as np
from numpy.typing import NDArray

from verifier.claims import Param, claim, whole
from verifier.classes.table import Table
from verifier.kernel.bits import Marks
from verifier.kernel.errors import refuse_above
from verifier.kernel.fields import Ints
from verifier.kernel.run import Run, Span, every, numbers
from verifier.learners.constraints import Batch, System
from verifier.paper.constructions import CLASS
from verifier.paper.section5 import weighted_graph
from verifier.paper.section5.weighted_graph import Graph, arcs, simple_cycles

MAX_VERTICES = 5  # on six, elimination leaves over three million conditions
MAX_GRAPHS = 1 << 25
MAX_HYPOTHESES, MAX_SUMS = 6, 5_000_000  # of the class whose learners are tried
_SHARD = 1 << 13
_ROUTES = {"bellman-ford": "Bellman-Ford", "ilp": "ILP"}


def _graphs(vertices: int, base: int, span: range) -> tuple[Ints, int]:
    """The graphs that no relabelling makes smaller, and the size of their orbits together."""
    pairs = arcs(vertices)
    place = base ** np.arange(len(pairs))
    codes = np.arange(span.start, span.stop)
    digits = (codes[:, None] // place) % base
    symmetries = np.zeros(len(codes), np.int64)
    for p in permutations(range(vertices)):
        image = digits @ place[[pairs.index((p[u], p[v])) for u, v in pairs]]
        symmetries += image == codes
        kept = image >= codes
        digits, codes, symmetries = digits[kept], codes[kept], symmetries[kept]
    return digits, int((factorial(vertices) // symmetries).sum())


def cycles_positive(vertices: int, weights: int, graphs: Ints) -> Marks:
    """Add up every simple cycle."""
    pairs, positive = arcs(vertices), np.ones(len(graphs), dtype=bool)
    for cycle in simple_cycles(vertices):
        along = graphs[:, [pairs.index(arc) for arc in cycle]] - weights
        lacks_an_edge = (along > weights).any(axis=1)
        positive &= lacks_an_edge | (along.sum(axis=1) > 0)
    return positive


@cache
def _satisfying(vertices: int, weights: int) -> NDArray[np.uint8]:
    """For each arc and digit, as bits, the potentials of a grid that satisfy that edge.

    Against integer weights only ⌊ψ(v) − ψ(u)⌋ matters, so steps of 1/vertices are fine enough, and
    a gap between neighbouring values need not pass weights + 1.
    """
    widest = vertices * (weights + 1)
    gaps = np.indices([1] + [widest + 1] * (vertices - 1)).reshape(vertices, -1)
    rising = gaps.cumsum(axis=0).T
    tails, heads = np.array(arcs(vertices)).T
    distinct = set()
    for p in permutations(range(vertices)):
        psi = rising[:, p]
        floors = (psi[:, heads] - psi[:, tails]) // vertices
        distinct |= set(map(tuple, floors.clip(-weights - 1, weights).tolist()))
    by_arc = np.array(sorted(distinct)).T
    weight_of_digit = np.arange(-weights, weights + 2)
    return np.packbits(by_arc[:, None, :] < weight_of_digit[:, None], axis=2)


def has_potential(vertices: int, weights: int, graphs: Ints) -> Marks:
    """Try every potential: ψ(v) − ψ(u) < w on each edge u → v."""
    bits = _satisfying(vertices, weights)
    surviving = (np.bitwise_and.reduce(bits[np.arange(len(bits)), graph]) for graph in graphs)
    return np.array([potentials.any() for potentials in surviving], dtype=bool)


def _systems(vertices: int, weights: int, graphs: Ints) -> list[System]:
    tails, heads = np.array(arcs(vertices)).T
    names = tuple(map(str, range(vertices)))
    strict, denominator = np.array([True]), np.array([1])
    return [
        System(names, heads[is_edge], tails[is_edge], strict, graph[is_edge] - weights, denominator)
        for graph, is_edge in zip(graphs, graphs <= 2 * weights, strict=True)
    ]


def _decide(vertices: int, weights: int, run: Run, span: Span) -> dict[str, int]:
    graphs, covered = _graphs(vertices, 2 * weights + 2, numbers(span))
    positive = cycles_positive(vertices, weights, graphs)
    potential = has_potential(vertices, weights, graphs)
    counts = {
        "covered": covered,
        "graphs": len(graphs),
        "differ": (positive != potential).sum(),
        "all_cycles_positive": positive.sum(),
        "with_potential": potential.sum(),
    }
    if systems := _systems(vertices, weights, graphs):
        for route in _ROUTES:
            truths = run.ask(Batch(systems, route)).lower_witness
            counts[f"{route} open"] = truths is None
            counts[f"{route} wrong"] = truths not in (None, potential.tolist())
    return {key: int(count) for key, count in counts.items()}


def _integer_weights(run: Run, vertices: int, weights: int, total: int) -> None:
    everything, cuts = Span((0,), (total,)), partial(every, _SHARD, total)
    counts = Counter[str]()
    for _, part in run.cases("graphs", partial(_decide, vertices, weights), everything, cuts):
        counts.update(part)
    run.report(labelled_graphs=total)
    run.report(**{key: counts[key] for key in ("graphs", "with_potential", "all_cycles_positive")})
    run.asserts(
        f"up to relabelling, the {total:,} graphs with integer weights are {counts['graphs']:,}",
        counts["covered"] == total,
        id="orbits",
    )
    run.asserts(
        "each of those has a strict potential or a cycle of weight ≤ 0, and never both",
        not counts["differ"],
        id="integer-weights",
    )
    for route, name in _ROUTES.items():
        truth: bool | None = not counts[f"{route} wrong"]
        if truth and counts[f"{route} open"]:
            truth = None
        run.asserts(f"{name} gives the same answer on each", truth, id=route)


def _real_weights(run: Run) -> None:
    run.asserts(
        "for all losses, ψ and λ > 0, A(S) beats g exactly when ψ(A(S)) − ψ(g) < w(S, g)",
        weighted_graph.edges_say_who_wins(),
        id="edges",
    )
    scope = f"for all real weights on up to {MAX_VERTICES} vertices"
    run.asserts(
        f"{scope}, a strict potential makes every cycle positive",
        weighted_graph.cycles_are_necessary(MAX_VERTICES),
        id="necessary",
    )
    run.asserts(
        f"{scope}, there is a strict potential if every cycle is positive",
        run.compute("elimination", weighted_graph.cycles_are_sufficient, MAX_VERTICES),
        id="sufficient",
    )


def _refuse_many_learners(cells: Ints, m: int) -> None:
    """With s samples, at most C(s + h − 1, h − 1) learners on h hypotheses have a ψ."""
    hypotheses = len(cells)
    refuse_above(MAX_HYPOTHESES, hypotheses, "hypotheses")
    examples = int((cells.max(axis=0) + 1).sum())
    samples = comb(examples + m, m) - 1
    graphs = hypotheses * comb(samples + hypotheses, hypotheses)
    sums = graphs * (samples + len(simple_cycles(hypotheses)))
    refuse_above(MAX_SUMS, sums, "sums", "lower m, or take a smaller class")


@claim(
    "thm5-cycles",
    Param("vertices", whole(2, MAX_VERTICES), "vertices of the graphs with integer weights", 3),
    Param("weights", whole(0, 100), "their edges weigh from minus this to this", 1),
    Param("class_", CLASS, "the class whose learners are tried; 0 1 2 if left out"),
    Param("m", whole(1, 20), "the learners' samples have 1 to m examples", 2),
    paper=("5.13", "5.14"),
    infinitary=f"Real weights on more than {MAX_VERTICES} hypotheses.",
    example="--vertices 4 --weights 0",
)
def cycles(run: Run, vertices: int, weights: int, class_: Table | None, m: int) -> None:
    """Weighted SRM represents a learner exactly when every cycle of its graph is positive.

    A strict potential is a ψ with ψ(v) − ψ(u) < w on each edge u → v of weight w. It exists exactly
    when every cycle weighs more than 0. This is checked in three ways.

    For all real weights on up to five vertices: ψ is eliminated from the inequalities, and each
    condition that remains is a sum of cycles.

    For all the `learners` of the class on its samples of 1 to m examples, with λ(S) = 1/(|S| + 1):
    the graph of Definition 5.13 is built. If its cycles are positive, the ψ of the paper's proof
    makes each output the only minimiser of L̂ + λψ, and the learner counts as `representable`.
    Otherwise a cycle rules out every ψ.

    For all the `labelled_graphs` on the vertices with integer weights from −weights to weights,
    which are `graphs` up to relabelling: a search finds those `with_potential`, and adding up finds
    those with `all_cycles_positive`. Bellman-Ford and ILP each give a potential or a cycle too.
    """
    total = (2 * weights + 2) ** len(arcs(vertices))
    refuse_above(MAX_GRAPHS, total, "graphs", "lower vertices or weights")
    table = class_ or Table.of([[0], [1], [2]])
    _refuse_many_learners(table.codes, m)
    _real_weights(run)
    learners = run.compute("learners", weighted_graph.every_learner, table.codes, m)
    run.report(learners=learners.total, representable=learners.represented)
    run.asserts(
        f"some ψ represents a learner of {'the class' if class_ else '0 1 2'} exactly when "
        "every cycle of its graph is positive",
        learners.represented + learners.ruled_out == learners.total,
        id="learners",
    )
    _integer_weights(run, vertices, weights, total)


U, V = 0, 1
TWO_HYPOTHESES = np.array([[0, 0], [0, 1]])  # u and v, on the points z and x


def prefers_u(sample: weighted_graph.Sample) -> int:
    """The learner that minimises L̂, and breaks a tie for u."""
    return U if sample.losses[U] <= sample.losses[V] else V


def _growing_family(n: int) -> tuple[bool, bool]:
    """Whether S_0 to S_k have the stated edges, and whether they have a ψ, for each k up to n."""
    at_z, at_x = enumerate(TWO_HYPOTHESES[V].tolist())
    drawn = [[at_z]] + [[at_x] + [at_z] * (k - 1) for k in range(1, n + 1)]
    samples = [weighted_graph.sample_of(TWO_HYPOTHESES, some, Fraction(1)) for some in drawn]
    outputs = [prefers_u(sample) for sample in samples]
    graph: Graph = weighted_graph.with_choice({}, samples[0], outputs[0])
    as_stated = represented = True
    for k in range(1, n + 1):
        graph = weighted_graph.with_choice(graph, samples[k], outputs[k])
        lightest = {arc: edge.weight for arc, edge in graph.items()}
        as_stated &= lightest == {(V, U): 0, (U, V): Fraction(1, k)}
        psi = weighted_graph.potential(2, graph)
        represented &= weighted_graph.represents(psi, samples[: k + 1], outputs[: k + 1])
    return as_stated, represented


@claim(
    "thm5-cycles-infinite",
    Param("n", whole(1, 500), "the samples S_0 to S_n are checked", 50),
    paper=("5.14",),
    infinitary="The samples past S_n.",
    example="--n 200",
)
def infinitely_many_samples(run: Run, n: int) -> None:
    """On infinitely many samples, the cycle criterion needs a further assumption.

    Theorem 5.14 is stated for finitely many samples, and the paper expects an extension to need
    some compactness. This example shows that it does, even on two hypotheses.

    The hypotheses u and v agree at the point z and differ at x. The learner minimises L̂, and
    breaks a tie for u. Every λ(S) is 1, and v labels every sample. The sample S_0 is z alone, and
    S_k is x with k − 1 copies of z. Then S_0 gives an edge v → u of weight 0, and S_k gives an edge
    u → v of weight 1/k. So every cycle is positive, and each finite family has a ψ. But a ψ for all
    the samples would have 0 < ψ(v) − ψ(u) < 1/k for every k.
    """
    as_stated, represented = run.compute("samples", _growing_family, n)
    run.asserts(
        f"S_0 gives v → u of weight 0, and S_k gives u → v of weight 1/k, for k up to {n}",
        as_stated,
        id="edges",
    )
    run.asserts(f"some ψ represents the learner on S_0 to S_{n}", represented, id="finite")
    run.asserts(
        "on all the S_k together every cycle is positive, yet no ψ represents the learner",
        as_stated or None,
        id="infinite",
        argued="the limit of 1/k",
    )
