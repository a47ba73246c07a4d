"""Evidence about a plane: sparse halves by noisy descent, and the small encodings."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import product

import numpy as np

from verifier.classes.planes import CyclicPlane, encodable
from verifier.kernel.fields import Ints
from verifier.kernel.question import Evidence
from verifier.paper.section4.plane_questions import (
    MaxIntersection,
    MinEdges,
    MinMaxInversions,
)
from verifier.provers import Job, proves
from verifier.provers.kernel import ilp

_WORK = 40_000_000  # incidences that the descent visits at effort 1
_SWEEPS = 200  # before a fresh start
_DESCEND_UP_TO = 128  # larger cyclic planes are too large to list
_BUILD_UP_TO = 32  # past this order the digraph is slow to build, and a written argument serves
_SAT_UP_TO = 5  # past this order a refutation is long, and a dense set serves


@proves(MinEdges, "auto", "ilp")
def min_edges(question: MinEdges, job: Job) -> Iterator[Evidence]:
    plane = question.plane
    if job.method == "ilp":
        program = question.program()
        solution = ilp.optimum(program, job)
        bound = int(np.dot(solution, program.costs)) if solution else 0
        if tree := ilp.branch_tree(program, bound):
            yield {"by": "profile", "bound": bound, "tree": tree}
    else:
        counts = range(question.half**2 * plane.degree // plane.size + 1)
        bound = bisect_left(
            counts, True, key=lambda e: question.least_squares(e) <= question.squares
        )
        yield {"by": "squares", "bound": bound}
    if isinstance(plane, CyclicPlane):
        # An arc is close to the lowest wave, which the plane turns by this angle.
        angle = np.angle(-np.exp(-2j * np.pi * plane.differences / plane.size).sum())
        yield {"by": "arcs", "shift": round(angle / (2 * np.pi) * plane.size) % plane.size}
        if plane.q > _DESCEND_UP_TO:
            return
    yield from _descend(question, job.hints.effort)


def _descend(question: MinEdges, effort: int) -> Iterator[Evidence]:
    """Take the sparsest lines for the points, then the points for those lines, with some noise."""
    plane, half, random = question.plane, question.half, np.random.default_rng(0)
    lines = np.array([plane.line(i) for i in range(plane.size)])
    through = np.argsort(lines.ravel(), kind="stable").reshape(lines.shape) // plane.degree
    replicas = max(1, min(32, _WORK // (_SWEEPS * lines.size)))
    sweeps = max(4, _WORK // (2 * replicas * lines.size)) * effort

    def sparsest(counts: Ints) -> Ints:
        noisy = counts + 0.045 * plane.q**0.5 * random.logistic(size=counts.shape)
        return np.argpartition(noisy, half - 1, axis=0)[:half]

    def meetings(blocks: Ints, chosen: Ints) -> Ints:
        inside = np.zeros((plane.size, replicas), dtype=np.int16)
        np.put_along_axis(inside, chosen, 1, axis=0)
        return np.asarray(inside[blocks.T].sum(axis=0, dtype=np.int16))

    best = lines.size
    for sweep in range(sweeps):
        if sweep % _SWEEPS == 0:
            counts = np.zeros((plane.size, replicas), dtype=np.int64)
        points = sparsest(counts)
        counts = meetings(lines, points)
        edges = np.partition(counts, half - 1, axis=0)[:half].sum(axis=0)
        if edges.min() < best:
            best, at = edges.min(), edges.argmin()
            fewest = np.argsort(counts[:, at], kind="stable")[:half]
            yield {"by": "sets", "points": np.sort(points[:, at]), "lines": np.sort(fewest)}
        counts = meetings(through, sparsest(counts))


@proves(MaxIntersection)
def sharing(question: MaxIntersection, job: Job) -> Iterator[Evidence]:
    yield {"by": "pair", "vertices": [0, 1]}
    yield {"by": "all-pairs" if question.plane.q <= _BUILD_UP_TO else "axioms"}


@proves(MaxIntersection, "sat")
def sharing_by_sat(question: MaxIntersection, job: Job) -> Iterator[Evidence]:
    from verifier.provers.kernel import sat

    vertices = range(3 * question.plane.size)
    while True:
        bound = int(job.answer.lower or 0)
        cnf = question.formula(bound)
        outcome = sat.solve(cnf, job)
        if outcome.model is None:
            yield {"by": "refutation", "bound": bound, "proof": outcome.proof}
            return
        pair = [v for side, v in product("vw", vertices) if cnf.var(side, v) in outcome.model]
        yield {"by": "pair", "vertices": pair}


@proves(MaxIntersection, "ilp")
def sharing_by_ilp(question: MaxIntersection, job: Job) -> Iterator[Evidence]:
    program, vertices = question.program(), range(3 * question.plane.size)
    if solution := ilp.optimum(program, job):
        pair = np.flatnonzero(solution[: 2 * len(vertices)]) % len(vertices)
        yield {"by": "pair", "vertices": pair}
    bound = int(job.answer.lower or 0)
    if tree := ilp.branch_tree(program, -bound, vertices):
        yield {"by": "branching", "bound": bound, "tree": tree}


@proves(MinMaxInversions)
def inversions(question: MinMaxInversions, job: Job) -> Iterator[Evidence]:
    plane = question.plane
    if plane.q <= _SAT_UP_TO:
        yield from inversions_by_sat(question, job)
    elif plane.q <= _BUILD_UP_TO:
        vertices = np.arange(3 * plane.size)
        yield {"by": "regularizer", "psi": vertices}
        yield {"by": "dense-set", "vertices": vertices}
    else:
        yield {"by": "degree"}


@proves(MinMaxInversions, "sat")
def inversions_by_sat(question: MinMaxInversions, job: Job) -> Iterator[Evidence]:
    from verifier.provers.kernel import sat

    vertices = encodable(question.plane.q)
    yield {"by": "regularizer", "psi": list(vertices[::-1])}
    while bound := int(job.answer.upper or 0):
        cnf = question.formula(bound)
        outcome = sat.solve(cnf, job)
        if outcome.model is None:
            yield {"by": "refutation", "bound": bound, "proof": outcome.proof}
            return
        psi = [sum(cnf.var("ψ ≥", v, t) in outcome.model for t in vertices[1:]) for v in vertices]
        yield {"by": "regularizer", "psi": psi}


@proves(MinMaxInversions, "ilp")
def inversions_by_ilp(question: MinMaxInversions, job: Job) -> Iterator[Evidence]:
    program, n = question.program(), 3 * question.plane.size
    if solution := ilp.optimum(program, job):
        yield {"by": "regularizer", "psi": solution[:n]}
    bound = int(job.answer.upper or 0)
    if tree := ilp.branch_tree(program, bound, range(n, 2 * n)):
        yield {"by": "branching", "bound": bound, "tree": tree}
