"""Lemma A.3, (4) and (7): what Section 4.1 needs of a projective plane."""

from fractions import Fraction
from itertools import product

import numpy as np

from verifier.claims import Param, claim, whole
from verifier.classes.components import bits
from verifier.classes.planes import (
    MAX_ORDER,
    PLANE,
    CyclicPlane,
    ListedPlane,
    Plane,
    Residues,
    require_prime_power,
)
from verifier.kernel.errors import BadInput
from verifier.kernel.exact import Interval, ceil_div
from verifier.kernel.hints import Hints
from verifier.kernel.run import Run
from verifier.paper.section4.plane_questions import (
    MaxIntersection,
    MinEdges,
    MinMaxInversions,
    argument_behind,
)

ORDER = Param("q", whole(2, MAX_ORDER), "the plane's order, a prime power; 7 if no plane is given")
LISTED = Param("plane", PLANE, "your own plane, in place of the cyclic one")
_DEFAULT_ORDER = 7
_ALL_SETS_UP_TO = 3  # the largest order whose 2^N sets of points can be listed
_MATRIX_UP_TO = 16  # the largest order whose matrix is multiplied out
_LISTED_UP_TO = 200  # members of an extremal set that are shown


def checked_plane(run: Run, q: int | None, listed: ListedPlane | None) -> Plane | None:
    """The plane that a claim is about, once MMᵀ = qI + J has been shown."""
    plane: Plane | None = listed
    if listed and q not in (None, listed.q):
        raise BadInput(f"the plane has order {listed.q}, not {q}: leave q out")
    q = listed.q if listed else q or _DEFAULT_ORDER
    run.resolve(q=q)
    if plane is None:
        require_prime_power(q)
        plane = run.ask(Residues(q)).lower_witness
    statement = f"MMᵀ = {q}I + J: each line has {q + 1:,} points, and any two lines share one"
    if plane is None:
        run.asserts(statement, None, id="plane")
        return None
    pair = next(filter(None, run.map("plane", plane.offending_pair, plane.shards())), None)
    if run.asserts(statement, pair is None, id="plane"):
        if isinstance(plane, CyclicPlane):
            run.show(difference_set=plane.differences)
        words = (
            "in each of the three layers, the first and the last vertex point at their own lines "
            "in the next"
        )
        return plane if run.asserts(words, _ends_have_their_arcs(plane), id="arcs") else None
    if listed and pair:
        run.values.clear()  # they are those of a plane
        _show_fault(run, listed, *pair)
    return None


def _ends_have_their_arcs(plane: Plane) -> bool:
    """A sample of the digraph. The arguments for a large plane speak of it, but never build it."""
    n = plane.size
    for (layer, following), i in product([(0, 1), (1, 2), (2, 0)], (0, n - 1)):
        if not np.array_equal(plane.out_neighbours(layer * n + i), following * n + plane.line(i)):
            return False
    return True


def _show_fault(run: Run, listed: ListedPlane, i: int, j: int) -> None:
    shared = (np.intersect1d(listed.line(i), listed.line(j)) + listed.first).tolist()
    run.show(offending_lines=[i + listed.first, j + listed.first], shared_points=shared)
    if i == j:
        run.note(f"Row {i + 1} has {len(shared)} points, not {listed.degree}.")
    else:
        run.note(f"Rows {i + 1} and {j + 1} share {len(shared)} points, not 1.")


def mixes(plane: Plane) -> bool:
    """Whether |e(A,B) − d|A||B|/N| ≤ √(q|A||B|) for every set A of points and B of lines.

    For each A and each size of B, the extremes are the lines that meet A least, and most.
    """
    n = plane.size
    point_sets = bits(np.arange(1 << n), n)
    meetings = np.stack([point_sets[:, plane.line(i)].sum(axis=1) for i in range(n)], axis=1)
    ascending = np.sort(meetings, axis=1)
    sizes = np.outer(point_sets.sum(axis=1), np.arange(1, n + 1))  # |A||B|
    for in_order in (ascending, ascending[:, ::-1]):
        deviation = n * in_order.cumsum(axis=1) - plane.degree * sizes  # N times the left side
        if (deviation**2 > n * n * plane.q * sizes).any():
            return False
    return True


def rules_out_fewer(question: MinEdges, required: int) -> bool:
    """The count of squares, on the matrix itself and for each smaller number of incidences."""
    plane = question.plane
    matrix = np.zeros((plane.size, plane.size), dtype=np.int64)
    for i in range(plane.size):
        matrix[i, plane.line(i)] = 1
    has_those_squares = (matrix.T @ matrix == plane.q * np.eye(plane.size, dtype=int) + 1).all()
    too_large = (question.least_squares(edges) > question.squares for edges in range(required))
    return bool(has_those_squares and all(too_large))


@claim(
    "lemma4-mixing",
    ORDER,
    LISTED,
    Param("effort", whole(1, 10**6), "search this many times longer for sparse halves"),
    paper=("A.3",),
    methods=("ilp",),
    infinitary="That the statement holds for every order.",
    example="--q 7",
)
def mixing(run: Run, q: int | None, plane: ListedPlane | None, effort: int | None) -> None:
    """Half of the points and half of the lines of a plane have many incidences.

    A plane of order q has N = q² + q + 1 points and as many lines, with d = q + 1 points on each.
    Its incidence matrix M has MMᵀ = qI + J. So the number e(A,B) of incidences between any points
    A and any lines B is within √(q|A||B|) of d|A||B|/N. That mixing bound is checked on all sets
    up to q = 3, and argued beyond. For |A| = |B| = ⌈N/2⌉, (7) needs e(A,B) ≥ dN/8.

    `points` is N, and `required_edges` is ⌈dN/8⌉. `min_edges` is the least e(A,B) over such halves.
    `paper_chain_suffices` says whether the mixing bound alone reaches dN/8 at this q.
    Up to q = 16 each number below dN/8 is ruled out on the matrix. Beyond, that is argued.
    """
    order = plane.q if plane else q or _DEFAULT_ORDER
    n = order * order + order + 1
    d = order + 1
    half = ceil_div(n, 2)
    required = ceil_div(d * n, 8)
    run.report(points=n, required_edges=required, min_edges=Interval())
    checked = checked_plane(run, q, plane)
    if checked is None:
        return
    statement = "|e(A,B) − d|A||B|/N| ≤ √(q|A||B|) for all sets A of points and B of lines"
    if order <= _ALL_SETS_UP_TO:
        run.asserts(statement, run.compute("mixing", mixes, checked), id="mixing")
    else:
        run.asserts(statement, True, id="mixing", argued="the singular values of M")
    question = MinEdges(checked)
    on_matrix = order <= _MATRIX_UP_TO and run.compute(
        "halves", rules_out_fewer, question, required
    )
    # It is asked last, so that a time limit keeps its bounds.
    least = run.ask(question, hints=Hints(effort=effort or 1))
    run.asserts(
        f"any {half:,} of the {n:,} points and any {half:,} lines have at least "
        f"⌈dN/8⌉ = {required:,} incidences",
        least.at_least(required),
        id="halves",
        argued="" if on_matrix else argument_behind(least.lower_witness),
    )
    # The paper's chain is d·half²/N − half·√q ≥ dN/8. Move the root to one side and square.
    room = Fraction(d * half * half, n) - Fraction(d * n, 8)
    chain = room >= 0 and room * room >= order * half * half
    run.report(min_edges=least, paper_chain_suffices=chain)
    if least.at_least(required) and not chain:
        run.note(
            f"The lemma holds at q = {order}, but the paper's own chain of inequalities does not "
            "show it there: its mixing bound falls short of dN/8."
        )
    if least.upper_witness and half <= _LISTED_UP_TO:
        first = plane.first if plane else 0
        points, lines = least.upper_witness
        run.show(
            sparsest_points=[int(x) + first for x in points],
            sparsest_lines=[int(i) % n + first for i in lines],  # an arc may run past N
        )


@claim(
    "lemma4-support",
    ORDER,
    LISTED,
    paper=("(4)",),
    methods=("sat", "ilp"),
    infinitary="That the statement holds for every order.",
    example="--q 4 --method sat",
)
def support(run: Run, q: int | None, plane: ListedPlane | None) -> None:
    """Distinct supports overlap in one vertex or none.

    Three layers of N vertices form a ring, and vertex i of each points at line i in the next.
    The support of a vertex is the vertex itself with its out-neighbours. `max_intersection` is the
    most vertices that two supports share. By default all pairs are intersected up to q = 32, and
    the bound is argued beyond.
    """
    run.report(max_intersection=Interval())
    if checked := checked_plane(run, q, plane):
        most = run.ask(MaxIntersection(checked))
        vertices = 3 * checked.size
        run.asserts(
            f"any two of the {vertices:,} supports share at most one vertex",
            most.at_most(1),
            id="supports",
            argued=argument_behind(most.upper_witness),
        )
        run.report(max_intersection=most)
        if most.lower_witness:
            run.show(vertices=most.lower_witness[:2], shared=most.lower_witness[2])


@claim(
    "lemma4-inversion",
    ORDER,
    LISTED,
    paper=("(7)",),
    methods=("sat", "ilp"),
    infinitary="That the statement holds for every order.",
    example="--q 3 --method ilp",
)
def inversion(run: Run, q: int | None, plane: ListedPlane | None) -> None:
    """Under every regularizer some vertex has d/8 out-neighbours at or below it.

    `min_max_inversions` is the least, over all ψ on the three layers, of the largest number of
    out-neighbours w that one vertex v has with ψ(w) ≤ ψ(v). Each vertex has d = q + 1
    out-neighbours, and `paper_bound` is d/8. By default a SAT solver refutes every ψ up to q = 5.
    Up to q = 32 the evidence is a set of vertices that holds all their out-neighbours, and beyond
    that the bound is argued.
    """
    run.report(min_max_inversions=Interval())
    if checked := checked_plane(run, q, plane):
        least = run.ask(MinMaxInversions(checked))
        bound = Fraction(checked.degree, 8)
        run.asserts(
            f"under every ψ some vertex has at least d/8 = {bound} out-neighbours at or below it",
            least.at_least(bound),
            id="inversion",
            argued=argument_behind(least.lower_witness),
        )
        run.report(min_max_inversions=least, paper_bound=bound)
        if least.at_least(checked.degree):
            run.note("The min-max is d itself, with no mixing: take a vertex with the largest ψ.")
