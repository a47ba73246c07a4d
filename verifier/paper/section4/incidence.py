"""Section 4.1 and Lemma A.3: the projective-plane incidence class defeats weighted SRM."""

from fractions import Fraction

import numpy as np

from verifier.classes import constructions
from verifier.classes.planes import (
    MAX_ORDER,
    PLANE,
    CyclicPlane,
    ListedPlane,
    Plane,
    Residues,
    require_prime_power,
)
from verifier.kernel.claim import Param, claim, whole
from verifier.kernel.errors import BadInput
from verifier.kernel.exact import Interval, ceil_div
from verifier.kernel.reals import exp
from verifier.kernel.run import Run
from verifier.paper.section4.plane_questions import MaxIntersection, MinEdges, MinMaxInversions

ORDER = Param("q", whole(2, MAX_ORDER), "the plane's order, a prime power; 7 if no plane is given")
LISTED = Param("plane", PLANE, "your own plane, in place of the cyclic one")
_DEFAULT_ORDER = 7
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
        run.asserts(statement, None)
        return None
    pair = next(filter(None, run.map("plane", plane.offending_pair, plane.shards())), None)
    if run.asserts(statement, pair is None):
        if isinstance(plane, CyclicPlane):
            run.show(difference_set=plane.differences)
        return plane
    if listed and pair:
        run.values.clear()  # they are those of a plane
        common = np.intersect1d(listed.line(pair[0]), listed.line(pair[1]))
        shared = (common + listed.first).tolist()
        run.show(offending_lines=[i + listed.first for i in pair], shared_points=shared)
        rows = f"Rows {pair[0] + 1} and {pair[1] + 1} share {len(shared)} points, not 1."
        alone = f"Row {pair[0] + 1} has {len(shared)} points, not {q + 1}."
        run.note(alone if pair[0] == pair[1] else rows)
    return None


@claim(
    "lemma4-mixing",
    ORDER,
    LISTED,
    Param("effort", whole(1, 10**6), "search this many times longer for sparse halves"),
    paper=("A.3",),
    methods=("ilp",),
    infinitary="That the statement holds for every order. The step from MMᵀ = qI + J to the "
    "mixing bound for all sets is linear algebra, and is a written argument.",
    example="--q 7",
)
def mixing(run: Run, q: int | None, plane: ListedPlane | None, effort: int | None) -> None:
    """Half of the points and half of the lines of a plane have many incidences.

    For a plane of order q, with N = q² + q + 1 and d = q + 1: MMᵀ = qI + J, which gives
    |e(A,B) − d|A||B|/N| ≤ √(q|A||B|) for all sets. And e(A,B) ≥ ⌈dN/8⌉ when |A| = |B| = ⌈N/2⌉,
    as (7) needs. `min_edges` is the minimum of e(A,B) over such sets.
    `paper_chain_suffices` says whether the mixing bound alone reaches dN/8 at this q.
    """
    order = plane.q if plane else q or _DEFAULT_ORDER
    n, d = order * order + order + 1, order + 1
    half, required = ceil_div(n, 2), ceil_div(d * n, 8)
    run.report(points=n, required_edges=required, min_edges=Interval())
    checked = checked_plane(run, q, plane)
    if checked is None:
        return
    least = run.ask(MinEdges(checked), effort=effort or 1)
    run.asserts(
        f"any {half:,} of the {n:,} points and any {half:,} lines have at least "
        f"⌈dN/8⌉ = {required:,} incidences",
        least.at_least(required),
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
        points, lines = ([int(i) % n + first for i in some] for some in least.upper_witness)
        run.show(sparsest_points=points, sparsest_lines=lines)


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
    The support of a vertex is the vertex itself with its out-neighbours.
    """
    run.report(max_intersection=Interval())
    if checked := checked_plane(run, q, plane):
        most = run.ask(MaxIntersection(checked))
        vertices = 3 * checked.size
        run.asserts(
            f"any two of the {vertices:,} supports share at most one vertex", most.at_most(1)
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
    out-neighbours w that one vertex v has with ψ(w) ≤ ψ(v).
    """
    run.report(min_max_inversions=Interval())
    if checked := checked_plane(run, q, plane):
        least, bound = run.ask(MinMaxInversions(checked)), Fraction(checked.degree, 8)
        run.asserts(
            f"under every ψ some vertex has at least d/8 = {bound} out-neighbours at or below it",
            least.at_least(bound),
        )
        run.report(min_max_inversions=least, paper_bound=bound)
        if least.at_least(checked.degree):
            run.note("The min-max is d itself, with no mixing: take a vertex with the largest ψ.")


@claim(
    "thm4-weighted-srm",
    Param("m", whole(1, 1024), "the sample size", 2),
    Param("q", ORDER.kind, "the plane's order, a prime power; by default the paper's 2^(m+10)"),
    LISTED,
    paper=("4.2", "(8)"),
    infinitary="That the failure recurs for every m, in the union of all the components, so that "
    "no weighted objective learns the class.",
    example="--m 2 --q 2",
)
def weighted_srm(run: Run, m: int, q: int | None, plane: ListedPlane | None) -> None:
    """Every weighted objective often has a wrong minimiser on the incidence class.

    Take the target g_v and m uniform draws from its block. The objective L̂ + λψ fails if it has a
    minimiser other than g_v. `min_failure` is how rare ψ and λ can make that at the worst v: at
    least 1 − (1 − 2^−m)^⌈d/8⌉, and from the paper's q = 2^(m+10) at least 1 − e^−128.
    """
    papers_q = 1 << (m + 10)
    order = plane.q if plane else q or papers_q
    if order > MAX_ORDER:
        raise BadInput(f"the paper's q = 2^(m+10) is over {MAX_ORDER:,}: take m up to 6, or give q")
    if m * (order + 1) > 600_000:
        raise BadInput("m(q + 1) must be at most 600,000, or the exact answer is too long")
    run.report(min_failure=Interval())
    checked = checked_plane(run, q or order, plane)
    if checked is None:
        return
    star = constructions.says_star
    run.asserts(
        "on a block the owner always gives *, and a hypothesis outside the support never does",
        all(star(True, False, bit) and not star(False, False, bit) for bit in (0, 1)),
    )
    # Each neighbour reads its own coordinate, so they interpolate independently.
    refuted = 1 - Fraction(sum(star(False, True, bit) for bit in (0, 1)), 2) ** m
    # An interpolating neighbour at or below the owner ties or beats it, whatever λ is. Under a
    # constant ψ nothing else does, so no more than the d neighbours count.
    rivals = run.ask(MinMaxInversions(checked)).lower or 0
    failure = Interval(1 - refuted ** int(rivals), 1 - refuted**checked.degree)
    eighth = ceil_div(checked.degree, 8)
    bound = 1 - (1 - Fraction(1, 2**m)) ** eighth
    run.asserts(
        f"under every ψ and λ some target fails with chance at least 1 − (1 − 2^−{m})^{eighth}",
        failure.at_least(bound),
    )
    if order >= papers_q:
        run.asserts("that chance is at least 1 − e^−128", failure.at_least(1 - exp(-128)[0]))
    run.report(min_failure=failure, paper_bound=bound)
