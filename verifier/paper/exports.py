"""The Lean form of `lemma4-mixing`. It is not trusted: Lean checks what it writes."""

from pathlib import Path

from verifier.classes.planes import CyclicPlane, Plane
from verifier.formal.project import KERNEL, STEPS_AT_ONCE, Project, literal
from verifier.kernel.errors import BadInput
from verifier.kernel.exact import Interval
from verifier.kernel.run import Run
from verifier.paper.section4.plane_questions import MinEdges

MAX_LISTED_ORDER = 16  # beyond it the plane is not written out, so there is only the lower bound


def export(project: Project, run: Run) -> None:
    if not any(statement.id == "mixing" for statement in run.statements):
        raise BadInput("lemma4-mixing has a Lean form only once it has shown that it has a plane")
    q, listed = run.arguments["q"], run.arguments["plane"]
    plane = listed or CyclicPlane(q, run.witness["difference_set"])
    project.libraries.append(Path(__file__).with_name("lean"))
    project.imports(["Paper.Statements.Halves"], ["Paper.Proofs.Planes.Halves"])
    project.state(
        "mixing",
        "The mixing bound holds for all sets, in every plane.",
        "Paper.Statement.lemma_A_3",
        "lemma_A_3",
    )
    least = run.values["min_edges"]
    least = least if isinstance(least, Interval) else Interval(least, least)
    if least.lower:
        _lower_bounds(project, MinEdges(plane), int(least.lower), run.values["required_edges"])
    if least.upper is not None and q > MAX_LISTED_ORDER:
        project.leave_out(f"the upper bound on min_edges, as q is above {MAX_LISTED_ORDER}")
    elif least.upper is not None:
        first = listed.first if listed else 0
        halves = (run.witness[f"sparsest_{kind}"] for kind in ("points", "lines"))
        points, lines = (sum(1 << (x - first) for x in half) for half in halves)
        _upper_bound(project, plane, int(least.upper), points, lines)
        numbered = {x: str(x + first) for x in range(plane.size)}
        project.names |= {"point": numbered, "line": numbered}
    if "paper_chain_suffices" in run.values:
        project.leave_out("paper_chain_suffices, which is about the paper's own argument")


def _lower_bounds(project: Project, question: MinEdges, lower: int, required: int) -> None:
    """What the count of squares gives, in every plane of this order."""
    plane, half = question.plane, question.half
    bound = lower
    while bound and question.least_squares(bound - 1) <= question.squares:
        bound -= 1
    if bound < lower:
        project.leave_out(f"the lower bound {lower} on min_edges, which squares do not give")
    # With one incidence fewer, loads that are as even as can be lie on these two chords.
    within = (bound - 1) // half
    without = (half * plane.degree - bound + 1) // (plane.size - half)
    halves = f"In every plane of order {plane.q}, any {half} points and {half} lines have at least"
    proposition = f"IncidencesAtLeast {plane.q} {half}"
    chords = f"incidencesAtLeast_of_chords {within} {without - within} {KERNEL}"
    proof = project.lemma(f"{proposition} {bound}", chords)
    project.state(
        "min_edges_lower", f"{halves} {bound} incidences.", f"{proposition} {bound}", proof
    )
    if required <= bound:
        project.state(
            "halves",
            f"{halves} ⌈dN/8⌉ = {required} incidences.",
            f"{proposition} {required}",
            f"{proof}.mono (fewer := {required}) {KERNEL}",
        )


def _upper_bound(project: Project, plane: Plane, edges: int, points: int, lines: int) -> None:
    """The plane itself, and the masks of two halves that have so many incidences."""
    q, size, half = plane.q, plane.size, MinEdges(plane).half
    each = size * (plane.degree + 10)  # steps for one point
    project.spend(size * each, f"a plane of order {q}")
    project.define(
        "The points of each line.",
        "noncomputable def lines : List (List Nat)",
        literal([sorted(plane.line(i).tolist()) for i in range(size)]),
    )
    step = max(1, 4 * STEPS_AT_ONCE // each)
    pieces = [range(start, min(start + step, size)) for start in range(0, size, step)]
    axioms, *rest = (project.lemma(f"axiomsHold {q} lines {literal(xs)} = true") for xs in pieces)
    for lemma in rest:
        axioms = f"(axiomsHold_append {axioms} {lemma})"
    sets = f"{literal(points)} {literal(lines)}"
    project.state(
        "min_edges_upper",
        f"The lines are a plane, in which some {half} points and {half} lines have {edges} "
        "incidences.",
        f"IncidencesAttained {q} {half} {edges} lines",
        f"incidencesAttained_of_sets {axioms} {KERNEL} {sets} {KERNEL}",
    )
