"""Definition 5.13 and the proof of Theorem 5.14, on learners and for all real weights.

docs/trust/section5.md proves that these checks cover what they say.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement, permutations
from typing import NamedTuple, TypeVar

import numpy as np

from verifier.classes.version_spaces import of_examples
from verifier.kernel.fields import Ints
from verifier.paper.polynomials import Polynomial, known, unknowns

Real = TypeVar("Real", Fraction, Polynomial)
Arc = tuple[int, int]  # u → v
Cycle = tuple[Arc, ...]


class Sample(NamedTuple):
    """All that weighted SRM sees of a sample: L̂ of each hypothesis, and λ."""

    losses: tuple[Fraction, ...]
    lambda_: Fraction


class Edge(NamedTuple):
    weight: Fraction
    sample: Sample


Graph = dict[Arc, Edge]  # of parallel edges only the lightest matters, so it alone is kept


def objective(loss: Real, psi: Real, lambda_: Real) -> Real:
    """2.2: what weighted SRM minimises."""
    return loss + lambda_ * psi


def weight(competitor_loss: Real, output_loss: Real, lambda_: Real) -> Real:
    """5.13: the weight of the edge from a competitor to the output."""
    return (competitor_loss - output_loss) / lambda_


def sample_of(cells: Ints, examples: Sequence[tuple[int, int]], lambda_: Fraction) -> Sample:
    points, labels = np.array(examples).T
    mistakes = (cells[:, points] != labels).sum(axis=1).tolist()
    return Sample(tuple(Fraction(count, len(examples)) for count in mistakes), lambda_)


def with_choice(graph: Graph, sample: Sample, output: int) -> Graph:
    """5.13: the graph, with an edge from each competitor to the output on one more sample."""
    extended = dict(graph)
    for g, loss in enumerate(sample.losses):
        edge = Edge(weight(loss, sample.losses[output], sample.lambda_), sample)
        if g != output:
            extended[g, output] = min(edge, graph.get((g, output), edge))
    return extended


def arcs(vertices: int) -> list[Arc]:
    return [(u, v) for u, v in permutations(range(vertices), 2)]


@cache
def simple_cycles(vertices: int) -> list[Cycle]:
    """Each simple cycle of the complete directed graph once, begun at its least vertex."""
    return [
        tuple(zip(path, (*path[1:], path[0]), strict=True))
        for length in range(2, vertices + 1)
        for path in permutations(range(vertices), length)
        if path[0] == min(path)
    ]


def mean_weights(vertices: int, graph: Graph) -> dict[Cycle, Fraction]:
    """The mean weight of each simple cycle of the graph."""
    return {
        cycle: Fraction(sum(graph[arc].weight for arc in cycle), len(cycle))
        for cycle in simple_cycles(vertices)
        if all(arc in graph for arc in cycle)
    }


def potential(vertices: int, graph: Graph) -> list[Fraction]:
    """The ψ of the paper's proof, for a graph whose cycles are all positive.

    Half the least mean weight of a cycle is taken off each edge, and Bellman-Ford does the rest.
    """
    eta = min(mean_weights(vertices, graph).values(), default=Fraction(1)) / 2
    psi = [Fraction(0)] * vertices
    for _ in range(vertices):
        for (u, v), edge in graph.items():
            psi[v] = min(psi[v], psi[u] + edge.weight - eta)
    return [value - min(psi) for value in psi]


def represents(psi: Sequence[Fraction], samples: Sequence[Sample], outputs: Sequence[int]) -> bool:
    """Whether ψ is non-negative, and makes each output the only minimiser on its sample."""
    for (losses, lambda_), output in zip(samples, outputs, strict=True):
        values = [objective(*pair, lambda_) for pair in zip(losses, psi, strict=True)]
        if [h for h, value in enumerate(values) if value == min(values)] != [output]:
            return False
    return min(psi) >= 0


def rules_out_every_psi(cycle: Cycle, graph: Graph) -> bool:
    """Whether the outputs' leads over their competitors on a cycle cannot all be positive.

    Each lead is divided by its λ. They must add up to a number at most 0, whatever ψ is.
    """
    total = known(0)
    for competitor, output in cycle:
        losses, lambda_ = graph[competitor, output].sample
        behind, ahead = (
            objective(known(losses[h]), unknowns(f"ψ({h})")[0], known(lambda_))
            for h in (competitor, output)
        )
        total += (behind - ahead) / known(lambda_)
    return total.constant is not None and total.constant <= 0


def short_samples(cells: Ints, m: int) -> list[Sample]:
    """Every multiset of 1 to m examples of the table, realizable or not. λ(S) is 1/(|S| + 1)."""
    examples = list(of_examples(cells))
    return [
        sample_of(cells, drawn, Fraction(1, size + 1))
        for size in range(1, m + 1)
        for drawn in combinations_with_replacement(examples, size)
    ]


class Learners(NamedTuple):
    """Of all learners on some samples, those that were shown to have a ψ, and to have none."""

    total: int
    represented: int
    ruled_out: int


def every_learner(cells: Ints, m: int) -> Learners:
    """Follow the proof of 5.14 for every map from `short_samples` to hypotheses."""
    samples, vertices = short_samples(cells, m), len(cells)
    positive: dict[tuple[int, ...], Graph] = {(): {}}
    ruled_out = 0
    # `positive` holds each list of outputs on the samples so far whose cycles are all positive.
    # Any other list has a cycle that is not, and so has every learner that begins with it.
    for done, sample in enumerate(samples, start=1):
        extended = {
            (*outputs, output): with_choice(graph, sample, output)
            for outputs, graph in positive.items()
            for output in range(vertices)
        }
        positive = {}
        for outputs, graph in extended.items():
            bad = [cycle for cycle, mean in mean_weights(vertices, graph).items() if mean <= 0]
            if not bad:
                positive[outputs] = graph
            elif rules_out_every_psi(bad[0], graph):
                ruled_out += vertices ** (len(samples) - done)
    represented = sum(
        represents(potential(vertices, graph), samples, outputs)
        for outputs, graph in positive.items()
    )
    return Learners(vertices ** len(samples), represented, ruled_out)


def edges_say_who_wins() -> bool:
    """Whether the output's lead over a competitor is λ times the slack of their edge, always."""
    loss_g, loss_a, psi_g, psi_a, lambda_ = unknowns("L(g)", "L(A)", "ψ(g)", "ψ(A)", "λ")
    lead = objective(loss_g, psi_g, lambda_) - objective(loss_a, psi_a, lambda_)
    slack = weight(loss_g, loss_a, lambda_) - (psi_a - psi_g)
    return lead == lambda_ * slack


def left_sides(vertices: int) -> Ints:
    """For each arc u → v, the coefficients of ψ in ψ(v) − ψ(u) < w(u, v)."""
    unit = np.eye(vertices, dtype=np.int64)
    return np.array([unit[v] - unit[u] for u, v in arcs(vertices)])


def _cycles_as_rows(vertices: int) -> Ints:
    rows = [[arc in cycle for arc in arcs(vertices)] for cycle in simple_cycles(vertices)]
    return np.array(rows, dtype=np.int64)


def cycles_are_necessary(vertices: int) -> bool:
    """Whether ψ cancels when the inequalities of any cycle are added up, to leave 0 < weight."""
    return not (_cycles_as_rows(vertices) @ left_sides(vertices)).any()


def conditions(vertices: int) -> Ints:
    """Fourier-Motzkin: there is a ψ exactly when y·w > 0 for each of these rows y."""
    left = left_sides(vertices)
    rows = np.eye(len(left), dtype=np.int64)
    # A row holds non-negative multipliers of the edges' inequalities, and stands for their sum.
    # These sums are free of the ψ(v) so far, and are solvable exactly when the edges' are.
    for v in range(vertices):
        coefficients = rows @ left[:, v]
        pairs = [
            -coefficients[lower] * rows[upper] + coefficients[upper] * rows[lower]
            for upper in np.flatnonzero(coefficients > 0)
            for lower in np.flatnonzero(coefficients < 0)
        ]
        rows = np.vstack([rows[coefficients == 0], *pairs])
    return rows


def cycles_are_sufficient(vertices: int) -> bool:
    """Whether each of the `conditions` is a sum of cycles, and so holds if those are positive."""
    remainders = conditions(vertices)
    for cycle in _cycles_as_rows(vertices):
        copies = remainders[:, cycle > 0].min(axis=1)
        remainders -= np.outer(copies, cycle)
    return not remainders.any()
