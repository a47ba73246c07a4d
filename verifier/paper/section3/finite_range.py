"""The classes of Theorems 3.1 and 4.6, joined so that they have pointwise finite range.

Section 2.2 asks that of every counterexample, and the paper's own two unions do not have it.
"""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, product

import numpy as np

from verifier.claims import Param, claim, whole
from verifier.classes.components import Part
from verifier.classes.table import Table, first_occurrences
from verifier.kernel.errors import BadInput
from verifier.kernel.exact import Interval
from verifier.kernel.fields import Ints
from verifier.kernel.run import Run
from verifier.paper import constructions
from verifier.paper.constructions import DOLLAR, Component
from verifier.paper.section3 import envelope, tree
from verifier.paper.section4.hard_pairs import hard_pairs, independent_survival
from verifier.paper.section4.tripartite import count_graph, counts_of_tripartite
from verifier.paper.steps import Steps

_UNION = "That the union of all components is closed, which follows as in Theorem 3.6."


def join_with_dollars(components: Sequence[Component]) -> Table:
    """Each hypothesis gives $ outside its own component, and one more gives $ everywhere."""
    return constructions.join([replace(c, outside=DOLLAR) for c in components], background=True)


def _check_union(table: Table) -> Steps:
    steps = Steps()
    for number, part in enumerate(table.parts, 1):
        is_own = np.isin(np.arange(len(table.cells)), part.hypotheses)
        is_dollar = table.cells[:, part.points] == DOLLAR
        steps.check(
            "on each component, its own hypotheses never give $, and all others always do",
            (is_dollar != is_own[:, None]).all(),
            f"component {number}",
            id="finite-range",
        )
    has_background = (table.cells == DOLLAR).all(axis=1).any()
    steps.check("the class holds the all-$ hypothesis", has_background, "h$", id="background")
    return steps


def _trees(d: int, m: int) -> tuple[Steps, Steps, Fraction]:
    sizes = product(range(1, d + 1), range(1, 2 * m + 1))
    table = join_with_dollars([constructions.tree(*size) for size in sizes])
    union = _check_union(table)
    learner = Steps()
    tree.run_learner(table, learner)
    return union, learner, envelope.least_on_any_path(table, table.parts[-1], d, m, union)


@claim(
    "thm3-finite-range",
    Param("d", whole(1, 4), "points in each block of the widest trees", 2),
    Param("m", whole(1, 3), "the sample size; the deepest trees have depth 2m", 1),
    paper=("3.1", "2.4"),
    infinitary=f"{_UNION} That d and m are arbitrary.",
    example="--d 3 --m 1",
)
def trees(run: Run, d: int, m: int) -> None:
    """Theorem 3.1 also holds for a class that has pointwise finite range.

    This is not in the paper. Take a separate finite tree class for each width up to d and each
    depth up to 2m. Let each hypothesis give $ outside its own tree, and add the all-$ hypothesis.
    A point then has the labels of its own tree and $, however many trees there are.

    The learner of Lemma 3.2 is extended to predict $ outside its reference example's tree. It
    still fails with chance at most (1 − ε)^m for every distribution. `min_error` and `paper_bound`
    are those of `thm3-no-envelope`, found here on the last tree of the union.
    """
    if m > envelope.IN_FULL[d]:
        raise BadInput(f"m must be at most {envelope.IN_FULL[d]} when d is {d}")
    bound = envelope.paper_bound(d, m)
    run.report(min_error=Interval(), paper_bound=bound)
    union, learner, least = run.compute("trees", _trees, d, m)
    has_targets = union.record(run)
    tree.assert_learns(run, learner, m)
    envelope.assert_errs(run, least >= bound and (has_targets or None), d, m)
    run.report(min_error=least)


def edge_learner(table: Table, seen: set[int]) -> Ints:
    """The learner of Theorem 4.6, from the labels seen. One vertex is kept to its own component."""
    heads = seen - {DOLLAR}
    if len(heads) > 1:
        return np.asarray(next(row for row in table.cells if heads <= set(row.tolist())))
    output = np.full(len(table.points), DOLLAR)
    for head, part in product(heads, table.parts):
        if head in table.cells[np.ix_(part.hypotheses, part.points)]:
            output[part.points] = head
    return output


def _check_hard_pairs(table: Table, graph: Part, n: int, steps: Steps) -> None:
    """What the lower bound of Theorem 4.6 needs of K(n,n,n), read from the table of the union."""
    case = f"K({n},{n},{n})"
    heads = table.cells[np.ix_(graph.hypotheses, graph.points)]
    ends = [tuple(np.unique(row).tolist()) for row in heads - heads.min()]
    steps.check(
        "on each graph, a hypothesis gives the ends of its edge, and the points are all the "
        "orientations",
        sorted(ends) == sorted(constructions.tripartite_edges(n))
        and len(first_occurrences(heads.T)) == len(graph.points) == 2 ** len(ends),
        case,
        id="orientations",
    )
    steps.check(
        "each graph has 3N² edges and N³ triangles, and each of its vertices has degree 2N",
        count_graph(n) == counts_of_tripartite(n),
        case,
        id="triangles",
    )
    for pair in hard_pairs(table, graph):
        a = table.cells[pair.target, pair.points[0]]
        rivals = [f for f in graph.hypotheses if f != pair.target and a in table.cells[f]]
        steps.check(
            "one draw from D(a,e) keeps each other edge at a independently with chance ½, and no "
            "other hypothesis of the union but the target",
            pair.version_spaces(1) == independent_survival(pair.target, rivals, Fraction(1, 2)),
            case,
            table.hypotheses[pair.target],
            id="version-space",
        )


def _graphs(n: int) -> tuple[Steps, Steps]:
    table = join_with_dollars([constructions.tripartite(1), constructions.tripartite(n)])
    steps = Steps()
    for name, target in zip(table.hypotheses, table.cells, strict=True):
        labels = set(target.tolist())
        steps.check(
            "a target gives at most two vertices", len(labels - {DOLLAR}) <= 2, name, id="two"
        )
        for seen in (set(some) for size in (1, 2, 3) for some in combinations(labels, size)):
            erring = set(target[edge_learner(table, seen) != target].tolist())
            if len(seen - {DOLLAR}) > 1:
                steps.check("two vertices reveal the target", not erring, name, id="reveal")
            else:
                words = "otherwise the output is right wherever the target gives $ or a label seen"
                steps.check(words, erring.isdisjoint({DOLLAR, *seen}), name, id="one-vertex")
    union = _check_union(table)
    if not union.failures:
        for graph, size in zip(table.parts, (1, n), strict=True):
            _check_hard_pairs(table, graph, size, union)
    return union, steps


@claim(
    "thm4-finite-range",
    Param("n", whole(1, 2), "vertices in each part of the second graph; the first has 1", 2),
    paper=("4.6", "2.4"),
    infinitary=f"{_UNION} That n is arbitrary.",
    example="--n 1",
)
def graphs(run: Run, n: int) -> None:
    """Theorem 4.6 also holds for a class that has pointwise finite range.

    This is not in the paper. Let each edge of the tripartite class give $ outside its own graph,
    in place of an endpoint, and add the all-$ hypothesis. A point then has the vertices of its own
    graph and $ as labels, however many graphs there are. Two graphs are tabulated.

    The learner reads only the set of labels in its sample, and is run on every such set for every
    target. Two vertices reveal the target. With one vertex, it predicts that vertex on the
    vertex's graph and $ elsewhere. It fails with chance at most 2(1 − ε)^m for every distribution.

    A hard distribution of Theorem 4.6 lies within one graph. The law of its version space is
    counted in the union, and is the paper's. From that it is argued that the lower bound of
    `thm4-local` is unchanged.
    """
    union, learner = run.compute("graphs", _graphs, n)
    is_as_hard = union.record(run)
    run.asserts(
        "for every target, every distribution, every m and every ε, P[loss > ε] ≤ 2(1 − ε)^m",
        learner.record(run) or None,
        id="all-distributions",
        argued="the finite-range argument",
    )
    run.asserts(
        "on the hard pairs, every local regularizer errs as it does on the paper's class",
        is_as_hard or None,
        id="lower-bound",
        argued="the finite-range argument",
    )
