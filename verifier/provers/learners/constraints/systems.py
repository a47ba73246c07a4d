"""Difference constraints, rounded down to a grid and solved there in integers.

A solution on a grid solves the system. A cycle on a grid may be an effect of rounding, and then
the grid is refined. On the grid of 1/(n·D), with D the common denominator, no cycle is.
"""

from collections.abc import Iterator
from fractions import Fraction
from math import lcm

import numpy as np

from verifier.kernel.errors import BadInput, refuse_above
from verifier.kernel.exact import MAX_DIGITS, Number
from verifier.kernel.question import Evidence
from verifier.learners.constraints import Batch, System, Whole, magnitude, times
from verifier.provers import Job, proves
from verifier.provers.learners.constraints import potentials

MAX_ILP_VALUE = 10**12
MAX_ILP_CONSTRAINTS = 50_000
MAX_BITS = 3 * MAX_DIGITS  # of a number in the answer: a certificate can hold no longer one
MAX_GRID_BITS = 1 << 32  # of all the bounds together


def _common(denominators: Whole, most: int) -> int | None:
    """The least common denominator, if it has at most so many bits."""
    common = 1
    if magnitude(denominators) > 1:
        for denominator in set(denominators.ravel().tolist()):
            if (common := lcm(common, denominator)).bit_length() > most:
                return None
    return common


def _scales(system: System) -> Iterator[int]:
    """Coarse grids first: they keep to 64 bits, and give answers that people can read."""
    if (common := _common(system.denominators, 24)) is None:
        yield from (10**6, 10**30)
        room = MAX_BITS - magnitude(system.numerators).bit_length()
        common = _common(system.denominators, min(room, MAX_GRID_BITS // system.columns()[0].size))
    if common:
        yield from (common * 10**k for k in range(len(str(len(system.names))) + 1))


def _weights(system: System, scale: int) -> Whole:
    """The largest integer that scale·(x[left] − x[right]) may be."""
    weights = times(system.numerators, scale)
    weights = weights - system.strict.astype(np.int8) if system.strict.any() else weights
    return weights if magnitude(system.denominators) == 1 else weights // system.denominators


def _solution(x: Whole, scale: int) -> Evidence:
    return {"by": "solution", "values": x - x.min() if len(x) else x, "scale": scale}


def _cycle(steps: list[int]) -> Evidence:
    start = steps.index(min(steps))
    return {"by": "cycle", "steps": steps[start:] + steps[:start]}


@proves(System, "auto", "bellman-ford")
def bellman_ford(system: System, job: Job) -> Iterator[Evidence]:
    needed: Number = 0
    for scale in _scales(system):
        if scale < needed and scale < len(system.names):
            continue
        weights = _weights(system, scale)
        if weights.dtype == object and magnitude(weights) < 1 << 62:
            weights = weights.astype(np.int64)
        x, cycle = potentials.bellman_ford(len(system.names), system.left, system.right, weights)
        if not cycle:
            if magnitude(x).bit_length() <= MAX_BITS:
                yield _solution(x, scale)
            return
        weight, absurd = system.total(np.array(cycle))
        if absurd:
            if max(weight.numerator.bit_length(), weight.denominator.bit_length()) <= MAX_BITS:
                yield _cycle(cycle)
            return
        needed = Fraction(len(cycle), weight) if weight and system.strict.all() else 0


@proves(System, "ilp")
def by_ilp(system: System, job: Job) -> Iterator[Evidence]:
    yield from _together([system], job)


def _together(systems: list[System], job: Job) -> list[Evidence]:
    """Two programs for any number of systems: one finds cycles, and one solves the rest."""
    edges = []
    owner = list[tuple[int, int]]()  # of each edge: its system, and its number there
    bases = []  # each system's first variable
    scales = []
    n = 0  # variables so far
    high = 0  # no variable need be greater
    for s, system in enumerate(systems):
        size = len(system.names)
        left, right, *_ = system.columns()
        refuse_above(MAX_ILP_CONSTRAINTS, left.size, "constraints", "use another method than ilp")
        common = _common(system.denominators, 64) or MAX_ILP_VALUE + 1
        scale = common * max(1, size * bool(system.strict.any()))
        weights = np.broadcast_to(_weights(system, scale), left.shape).ravel()
        high = max(high, size * magnitude(weights))
        if max(high, scale) > MAX_ILP_VALUE:
            raise BadInput(
                f"as integers these bounds are past the range of method ilp, {MAX_ILP_VALUE:,}: "
                "method bellman-ford takes numbers of any size"
            )
        ends = ((n + end).ravel().tolist() for end in (left, right))
        edges += list(zip(*ends, weights.tolist(), strict=True))
        owner += [(s, e) for e in range(left.size)]
        bases.append(n)
        scales.append(scale)
        n += size
    found = {
        owner[cycle[0]][0]: _cycle([owner[e][1] for e in cycle])
        for cycle in sorted(potentials.ilp_cycles(n, edges, job), key=len, reverse=True)
    }
    if len(found) < len(systems):
        rest = [edge for edge, (s, _) in zip(edges, owner, strict=True) if s not in found]
        if (x := potentials.ilp_potential(n, rest, high, job)) is None:
            return []
        for s, (base, scale) in enumerate(zip(bases, scales, strict=True)):
            values = np.array(x[base : base + len(systems[s].names)], dtype=np.int64)
            found.setdefault(s, _solution(values, scale))
    return [found[s] for s in range(len(systems))]


def decide(system: System, job: Job) -> Iterator[Evidence]:
    return (by_ilp if job.method == "ilp" else bellman_ford)(system, job)


@proves(Batch, "*")
def each(batch: Batch, job: Job) -> Iterator[Evidence]:
    if batch.route == "ilp":
        pieces = _together(batch.systems, job)
    else:
        pieces = [piece for system in batch.systems for piece in bellman_ford(system, job)]
    if len(pieces) == len(batch.systems):
        yield {"by": "each", "pieces": pieces}
