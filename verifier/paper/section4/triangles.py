"""Section 4.2: directed triangles defeat every local regularizer."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import permutations, product
from typing import NamedTuple

import numpy as np

from verifier.claims import Param, claim, whole
from verifier.classes.components import bits
from verifier.exhaustive import orientations
from verifier.kernel.errors import Stopped
from verifier.kernel.exact import Interval
from verifier.kernel.fields import Ints
from verifier.kernel.run import Run, Span, every, numbers
from verifier.paper import constructions
from verifier.paper.section4 import tripartite
from verifier.paper.section4.local_learners import least_local_error
from verifier.paper.section4.tripartite import MAX_TABULATED, GraphCounts
from verifier.paper.steps import from_smaller

MAX_M = 14  # at the paper's N, the bound (10) then has 69,000 digits
MAX_N = 1 << (MAX_M - 1)
MAX_STEPS = 8  # the largest N whose 2^2N orientations at each vertex are listed
MAX_GRAPH = 256  # the largest N whose graph is built
_ORBITS_PER_SHARD = 256


def papers_size(n: int, m: int) -> bool:
    return m >= 2 and n == 2 ** (m - 1)


def papers_bound(n: int, m: int) -> Fraction:
    """The right side of (10)."""
    p = Fraction(1, 2**m)
    return n * p / 12 * (1 - p) ** (2 * n)


def _past_the_table(n: int) -> str:
    """The written argument on which a statement about the class rests, if it has no table."""
    return "" if n <= MAX_TABULATED else _argued("each hypothesis reading only its own edge", n)


def _argued(argument: str, n: int) -> str:
    return argument if n <= MAX_STEPS else from_smaller(argument, "at n = 1")


class Premises(NamedTuple):
    graph: GraphCounts
    expected_cyclic: Fraction
    witness_chance: Fraction  # the least chance of the event in (9)


def _graph(run: Run, n: int) -> GraphCounts:
    expected = tripartite.counts_of_tripartite(n)
    is_built = n <= MAX_GRAPH
    graph = run.compute("graph", tripartite.count_graph, n) if is_built else expected
    run.asserts(
        f"there are 3N² = {3 * n**2:,} edges, and each vertex has degree 2N = {2 * n:,}",
        graph.edges == expected.edges and graph.degrees == expected.degrees,
        id="graph",
        argued="" if is_built else "counting in a complete tripartite graph",
    )
    return graph


def _counting(run: Run, n: int, m: int) -> Premises:
    """Assert the steps of the proof up to (9)."""
    graph = _graph(run, n)
    p = Fraction(1, 2**m)
    argued = _past_the_table(n)
    listed = n if n <= MAX_STEPS else 1  # past that, one triangle stands for them all
    if not argued:
        run.asserts(
            f"the points are the 2^{graph.edges} orientations, each once",
            run.compute("points", tripartite.points_are_orientations, n),
            id="orientations",
        )
    run.asserts(
        "each hypothesis uses the two ends of its edge as labels, and they identify it",
        run.compute("labels", tripartite.labels_identify_edges, listed),
        id="labels",
        argued=argued,
    )
    run.asserts(
        f"under D(a,e) the other edges at a survive independently, with p = {p}",
        run.compute("version-space", tripartite.edges_survive_independently, listed),
        id="version-space",
        argued=argued,
    )
    sound, cyclic = run.compute("witnesses", tripartite.witnesses, listed)
    if listed != n:
        cyclic *= graph.triangles
    run.asserts(
        "each cyclic triangle gives its own error witness (a, e, f), in any order",
        sound,
        id="witnesses",
        argued=argued,
    )
    run.asserts("E[C] = N³/4", cyclic == Fraction(n**3, 4), id="cyclic", argued=argued)

    if argued:  # of the edges at a, neither f nor the target e precedes f
        chance = p * (1 - p) ** max(max(graph.degrees) - 2, 0)
    else:
        chance = run.compute("first-survivor", tripartite.least_witness_chance, n, m)
    run.asserts(
        "(9): a witness is the first survivor with chance at least p(1 − p)^2N",
        chance >= p * (1 - p) ** (2 * n),
        id="first-survivor",
        argued=argued,
    )
    return Premises(graph, cyclic, chance)


@claim(
    "lemma4-triangles",
    Param("n", whole(1, MAX_STEPS), "the size N of each part of the graph", default=2),
    Param("m", whole(1, MAX_M), "the sample size", default=2),
    paper=("4.5", "(9)"),
    infinitary="Graphs of every size, and their union.",
    example="--n 4 --m 3",
)
def triangles(run: Run, n: int, m: int) -> None:
    """Every directed triangle creates an error witness.

    A point orients each of the `edges` of K(N,N,N), and the hypothesis h_e gives the head of e.
    D(a,e) is uniform on the points at which that head is a. With the target h_e, the version space
    of m draws holds e, and each other edge at a independently with chance p = 2^−m.

    Order the edges in any way, and take a cyclic triangle. Its earliest edge f, the tail a of f and
    its edge e into a are a witness that no other triangle has. The learner errs on e if f is the
    first edge to survive. `witness_probability` is the least chance of that, and (9) says that it
    is at least p(1 − p)^2N. The number C of the `triangles` that are cyclic in a random orientation
    has the mean N³/4, which is `expected_cyclic`.

    Up to N = 2 all this is counted on the whole class. Beyond, it is counted on the orientations of
    the edges at each vertex and of each triangle, and argued from there.
    """
    counts = _counting(run, n, m)
    run.report(
        edges=counts.graph.edges,
        triangles=counts.graph.triangles,
        expected_cyclic=counts.expected_cyclic,
        witness_probability=counts.witness_chance,
    )


def _renamings(n: int) -> list[list[int]]:
    """Every way to permute the three parts, and the vertices within each."""
    return [
        [part * n + v for part, within in zip(parts, withins, strict=True) for v in within]
        for parts in permutations(range(3))
        for withins in product(permutations(range(n)), repeat=3)
    ]


def orbits(n: int) -> Ints:
    """One orientation of K(N,N,N) from each orbit, with the size of the orbit.

    Certificates state how far they got in this list, so its order may never change.
    """
    return orientations.orbits(constructions.tripartite_edges(n), _renamings(n))


def _excess(
    edges: orientations.Edges, weights: list[int], counted: Ints, run: Run, span: Span
) -> int:
    run.trusted_search = True
    return orientations.excess(edges, weights, counted[numbers(span)])


def _optimum(run: Run, n: int, m: int, known: Interval) -> Iterator[Interval]:
    """Ever better bounds on the least error. `known.lower` is the share of the triangles."""
    edges = constructions.tripartite_edges(n)
    most_before = 2 * n - 2
    # The chance p(1 − p)^k of being the first survivor after k edges, in units of p^(2N−1).
    weights = [(2**m - 1) ** k * 2 ** (m * (most_before - k)) for k in range(most_before + 1)]
    unit = Fraction(1, 2**m) ** (most_before + 1) / (len(edges) * 2 ** len(edges))

    counted = run.compute("orbits", orbits, n)
    all_orbits = Span((0,), (len(counted),))
    cuts = partial(every, _ORBITS_PER_SHARD, len(counted))
    work = partial(_excess, edges, weights, counted)
    lower = known.lower or 0
    for _, excess in run.cases("orders", work, all_orbits, cuts):
        lower += excess * unit
        yield Interval(lower, known.upper)
    run.note(f"Exact over all 2^{len(edges)} orientations, in {len(counted):,} orbits.")
    yield Interval(lower, lower)


def _least_error(run: Run, n: int, m: int, counts: Premises) -> Interval:
    """Bounds on the least average error of a local regularizer, once the steps are proved."""
    p = Fraction(1, 2**m)
    by_triangles = counts.expected_cyclic * counts.witness_chance / counts.graph.edges
    # One fixed order: the target is j-th at its vertex, and an earlier survivor errs half the time.
    none_earlier = (1 - (1 - p) ** (2 * n)) / (2 * n * p)
    least = Interval(by_triangles, (1 - none_earlier) / 2)

    largest_weight = 2 ** (m * (2 * n - 2))
    if counts.graph.edges > orientations.MAX_EDGES or largest_weight > orientations.MAX_WEIGHT:
        run.note("The lower bound counts cyclic triangles. The upper bound is one fixed order's.")
        return least
    with suppress(Stopped):  # the statements stand without the exact value
        for better in _optimum(run, n, m, least):
            least = better
            run.report(min_error=least)
    return least


def _on_the_table(n: int, m: int) -> Fraction:
    """The least error of the local learners on the table, from one point of each orbit."""
    table = constructions.build(f"tripartite:n={n}")
    chosen, counts = orbits(n).T
    # The table numbers a point with its first edge as the highest bit, and `orbits` as the lowest.
    edges = len(table.cells)
    points = bits(chosen, edges) @ (1 << np.arange(edges))
    return least_local_error(table, m, points, counts.tolist())


@claim(
    "thm4-local",
    Param("m", whole(1, MAX_M), "the sample size", default=2),
    Param("n", whole(1, MAX_N), "the size N of each part; by default the paper's 2^(m−1)"),
    paper=("4.6", "(10)"),
    infinitary="That the bound holds for every m at once, so that no local regularizer learns the "
    "union of the components.",
    example="--n 2 --m 3",
)
def local(run: Run, m: int, n: int | None) -> None:
    """No local regularizer learns the tripartite class.

    The class and its pairs (h_e, D(a,e)) are those of lemma4-triangles. `min_error` is the least
    error of a local regularizer on m draws, averaged over those pairs. It is at least
    `paper_bound`, which is (10): Np/12 · (1 − p)^2N, with p = 2^−m. For the paper's N = 2^(m−1) and
    m ≥ 2, that is at least 1/100.

    Up to N = 2 the steps are counted on the whole class. There (10) does not lean on them: the
    local learner is run on the table, under all orders of the edges at one point of each orbit.
    Beyond, the steps and (10) are argued. `min_error` is still exact for N = 3, which takes
    minutes, and is an interval for larger N.
    """
    n = 2 ** (m - 1) if n is None else n
    run.resolve(n=n)
    bound = papers_bound(n, m)
    run.report(min_error=Interval(0, 1), paper_bound=bound)
    counts = _counting(run, n, m)
    if not all(step.truth for step in run.statements):
        return

    least = _least_error(run, n, m, counts)
    run.report(min_error=least)
    argued = _argued("summing the witnesses' chances", n)
    if n <= MAX_TABULATED and least.exact:
        searched = least.lower
        on_table = run.compute("local learners", _on_the_table, n, m)
        least, argued = Interval(on_table, on_table), ""
        run.report(min_error=least)
        run.asserts(
            "the best local learner on the table errs as much as the search by triangles says",
            on_table == searched,
            id="search",
        )
    run.asserts(
        "(10): every local regularizer has average error at least Np/12 · (1 − p)^2N",
        least.at_least(bound),
        id="average-error",
        argued=argued,
    )
    if papers_size(n, m):
        run.asserts(
            "at the paper's N, the bound (10) is at least 1/100",
            bound >= Fraction(1, 100),
            id="one-hundredth",
        )
    else:
        run.qualify("not the paper's N for this m, so 1/100 is not claimed")
