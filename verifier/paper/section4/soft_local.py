"""Beyond Theorem 4.6: a soft local rule with a fixed ψ fails on the same class."""

from fractions import Fraction
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from verifier.claims import Param, claim, whole
from verifier.classes.table import Table
from verifier.classes.version_spaces import members
from verifier.kernel.fields import Ints
from verifier.kernel.run import Run
from verifier.paper.section4.edge_learner import TABULATED, with_another_component
from verifier.paper.section4.hard_pairs import hard_pairs
from verifier.paper.section4.triangles import MAX_M, papers_bound, papers_size


def _agree_alone(cells: Ints, e: int, f: int) -> bool:
    """Whether at some point e and f give one label, which no third hypothesis gives there."""
    giving_it = (cells == cells[e]).sum(axis=0)
    return bool(((cells[e] == cells[f]) & (giving_it == 2)).any())


def connected_points(table: Table) -> NDArray[np.bool_]:
    """For each point z of the first component, whether links at z connect its hypotheses.

    Two hypotheses are linked at z if they disagree at z, and agree alone at some other point.
    """
    part = table.parts[0]
    labels = table.cells[:, part.points]
    links = [
        (e, f, labels[e] != labels[f])
        for e, f in combinations(part.hypotheses, 2)
        if _agree_alone(table.cells, e, f)
    ]
    # reached[h, z] says that links at z lead from hypothesis 0 to h. Each round adds a step.
    reached = np.zeros((len(part.hypotheses), len(part.points)), dtype=bool)
    reached[0] = True
    for _ in part.hypotheses:
        for e, f, linked in links:
            reached[e] |= reached[f] & linked
            reached[f] |= reached[e] & linked
    return np.asarray(reached.all(axis=0))


def _outsiders_are_wrong(table: Table) -> bool:
    """Whether, on the first component, no other hypothesis ever agrees with one of its own."""
    part = table.parts[0]
    own, others = np.split(table.cells[:, part.points], [part.hypotheses.stop])
    return not any((own == outsider).any() for outsider in others)


def tied_error(table: Table, m: int) -> Fraction:
    """The error of the first hypothesis in the version space, averaged over the hard pairs."""
    pairs = hard_pairs(table, table.parts[0])
    total = Fraction()
    for pair in pairs:
        for space, chance in pair.version_spaces(m).items():
            total += chance * pair.loss(members(space)[0])
    return total / len(pairs)


def _examine(n: int, m: int) -> tuple[bool, bool, Fraction]:
    table = with_another_component(n)
    return _outsiders_are_wrong(table), bool(connected_points(table).all()), tied_error(table, m)


@claim(
    "thm4-local-soft",
    Param("m", whole(1, MAX_M), "the sample size", 2),
    TABULATED,
    paper=("4.6",),
    infinitary="Graphs of every size, and the limit of large samples. A ψ or a weight that changes "
    "with the sample size is not covered.",
    example="--n 1 --m 3",
)
def soft_local(run: Run, m: int, n: int) -> None:
    """The soft local rule cannot learn the tripartite class either.

    The soft rule predicts at z with a minimiser of L̂ + ψ(·, z) over the whole class, for a fixed ψ.
    The paper recalls such a rule from earlier work, where ψ is learned. It states Open Problem 1
    and Theorem 4.6 for the hard rule, so this claim goes beyond the paper.

    Call two edges linked at z if they disagree at z, and at some point share a label that no third
    hypothesis gives there. If ψ(·, z) is least at one of them and larger at the other, a small mass
    on z makes the learner err there for all large samples. At every z, the links connect all edges
    of K(N,N,N). So a ψ that learns is constant on those edges at each z. It then induces a learner
    that is no better than the first edge of the version space. `tied_error` is that edge's average
    error on m draws from the pairs (h_e, D(a,e)). It is at least `paper_bound`, which is (10).
    """
    outsiders_are_wrong, connected, error = run.compute("class", _examine, n, m)
    bound = papers_bound(n, m)
    premises = [
        run.asserts(
            "on a component, every hypothesis of another is wrong at every point",
            outsiders_are_wrong,
            id="outsiders",
        ),
        run.asserts("at every point, links connect all the edges", connected, id="connected"),
        run.asserts(
            "the first edge of the version space has average error at least Np/12 · (1 − p)^2N",
            error >= bound,
            id="ties",
        ),
    ]
    run.asserts(
        "every soft local regularizer fails on some distribution for all large samples, or else "
        f"has at least that average error on {m} draws",
        all(premises) or None,
        id="soft-rule",
        argued="a small mass on the test point",
    )
    if not papers_size(n, m):
        run.qualify("not the paper's N for this m")
    run.report(tied_error=error, paper_bound=bound)
