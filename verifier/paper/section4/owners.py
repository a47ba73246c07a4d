"""Section 4.1, (5) and (6): the proper learner for the incidence class."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple, Self

import numpy as np

from verifier.claims import Param, claim, whole
from verifier.classes.components import Part
from verifier.classes.planes import CyclicPlane, first_difference_set, require_prime_power
from verifier.classes.table import Table
from verifier.kernel.exact import Interval, Number
from verifier.kernel.fields import Ints
from verifier.kernel.reals import exp
from verifier.kernel.run import Run
from verifier.paper import constructions
from verifier.paper.constructions import DOLLAR, STAR
from verifier.paper.grid import GRID, above, limit_grid
from verifier.paper.section4.hard_pairs import hard_pairs
from verifier.paper.section4.regions import Outcomes, assert_bound, run_on_all_samples
from verifier.paper.steps import EPSILON, Steps

ORDER = Param("q", whole(2, 7), "the plane's order, a prime power", 2)


class Seen(NamedTuple):
    """All that the learner reads of an example: its label and, if that is *, its block."""

    label: int
    block: int | None = None


OUTSIDE = Seen(DOLLAR)


@dataclass(frozen=True)
class OwnerLearner:
    """The learner of Theorem 4.2 for one component of a table whose last row is h_$.

    It names a vertex by the row of its hypothesis.
    """

    cells: Ints
    supports: dict[int, set[int]]  # S(v)
    block_of: dict[int, int]  # v, for each point of Z_v
    revealed: dict[int, int]  # u, for each private label τ_u

    @property
    def background(self) -> int:
        return len(self.cells) - 1

    @classmethod
    def of(cls, table: Table, part: Part, q: int) -> Self:
        plane = CyclicPlane(q, first_difference_set(q))
        rows = part.hypotheses
        supports = {row: {rows[u] for u in plane.support(v)} for v, row in enumerate(rows)}
        block_of = {
            x: pair.target for pair in hard_pairs(table, part) for x in pair.points.tolist()
        }
        revealed = {y: u for u in rows for y in set(table.cells[u].tolist()) - {STAR, DOLLAR}}
        return cls(table.cells, supports, block_of, revealed)

    def choose(self, sample: frozenset[Seen]) -> int:
        for seen in sample:
            if seen.label in self.revealed:
                return self.revealed[seen.label]
        blocks = [seen.block for seen in sample if seen.block is not None]
        if not blocks:
            return self.background
        if len(blocks) == 1:
            return blocks[0]
        candidates = set.intersection(*(self.supports[v] for v in blocks))
        return min(candidates, default=self.background)

    def on_all_samples(self, target: Ints) -> Outcomes[Seen, int]:
        observed = [
            Seen(label, self.block_of.get(x) if label == STAR else None)
            for x, label in enumerate(target.tolist())
        ]
        return run_on_all_samples(target, observed, self.choose, lambda h: self.cells[h])


def _check_class(table: Table, learner: OwnerLearner, steps: Steps) -> None:
    """What (5) says of the table's first component."""
    part = table.parts[0]
    for pair in hard_pairs(table, part):
        v = pair.target
        expected = dict.fromkeys(learner.supports[v], Fraction(1, 2)) | {v: Fraction(0)}
        steps.check(
            "on a block, the owner gives * and has loss 0, its out-neighbours ½, and the rest 1",
            (table.cells[v, pair.points] == STAR).all()
            and all(pair.loss(h) == expected.get(h, 1) for h in range(len(table.cells))),
            f"the block of {table.hypotheses[v]}",
            id="block-losses",
        )
    for u in part.hypotheses:
        inside, outside = np.split(table.cells[u], [part.points.stop])
        private = set(inside.tolist()) - {STAR}
        steps.check(
            "g_u gives only * and one private label on its component, and $ outside",
            [learner.revealed.get(label) for label in private] == [u] and (outside == DOLLAR).all(),
            table.hypotheses[u],
            id="labels",
        )


def _ignores_dollars(outcomes: Outcomes[Seen, int], outside: int, background: int) -> bool:
    """Whether $ alone gives h_$, more $ changes no output, and no output errs outside."""
    return (
        outcomes.outputs[outside] == background
        and all(outcomes.outputs[met | outside] == h for met, h in outcomes.outputs.items())
        and not any(wrong & outside for wrong in outcomes.wrong)
    )


def _learn(q: int) -> tuple[Steps, Sequence[tuple[int, ...]]]:
    """The steps, and each kind of target's wrong regions for the samples within the component."""
    # The Cantor block stands for the other components, of which the learner sees only $.
    table = constructions.build(f"incidence:q={q}+cantor:points=2,background=true")
    learner = OwnerLearner.of(table, table.parts[0], q)
    steps = Steps()
    _check_class(table, learner, steps)
    if steps.failures:  # the regions are not the paper's, and there may be too many to run
        return steps, []

    wrong_regions = set()
    for u in [*table.parts[0].hypotheses, learner.background]:
        outcomes = learner.on_all_samples(table.cells[u])
        outside = 1 << outcomes.observations.index(OUTSIDE)  # the last region, like its points
        steps.check(
            "within the component, a wrong output comes only from a sample in one region A_{u,v}, "
            "and is right there",
            outcomes.errs_only_outside_one_region(within=~outside),
            table.hypotheses[u],
            id="one-region",
        )
        steps.check(
            "on $ alone the output is h_$; otherwise $ is ignored, and no output errs outside",
            _ignores_dollars(outcomes, outside, learner.background),
            table.hypotheses[u],
            id="dollars",
        )
        if u != learner.background:
            wrong_regions.add(outcomes.wrong[:outside])
    return steps, sorted(wrong_regions)


@claim(
    "lemma4-owner-learner",
    ORDER,
    Param("k", whole(1, 1_000), "the sample size", 12),
    replace(GRID, default=6),
    EPSILON,
    paper=("(5)", "(6)"),
    infinitary="Planes of every order, and the union of infinitely many components.",
    example="--q 3 --k 4",
)
def owners(run: Run, q: int, k: int, grid: int, epsilon: Number) -> None:
    """The proper learner for the incidence class fails with chance at most (1 − ε)^(k − 1).

    The learner outputs g_u if it sees the private label of g_u. If it sees * in just one block, it
    outputs that block's owner. If it sees * in several, it outputs the vertex that their supports
    share. It is run for every target g_u, on every set of labels and blocks that a sample can show.

    A wrong output comes only from a sample within one set A_{u,v}, the points of the block Z_v at
    which g_u gives *. These sets are disjoint, and the output is right on its own. So under every
    distribution on the component, k draws give a loss above ε with chance at most `paper_bound`,
    which is (1 − ε)^(k − 1). That step is argued, and so is the bound 3·exp(−kε/2) for a
    distribution with mass outside the component.

    `failure` is the greatest exact chance on a grid only: among the distributions on the component
    that give each A_{u,v}, and the set of all other points, a multiple of 1/grid.
    """
    require_prime_power(q)
    limit_grid(q + 4, grid)
    run.report(failure=Interval(), paper_bound=(1 - epsilon) ** (k - 1))
    steps, wrong_regions = run.compute("learner", _learn, q)
    premises = steps.record(run)
    if not wrong_regions:
        return

    scope = "(6): for every distribution on the component"
    holds, tail = assert_bound(run, scope, premises, wrong_regions, grid, k)
    run.asserts(
        f"for every distribution at all and every ε, P[loss > ε] ≤ 3·exp(−{k}ε/2)",
        holds or None,
        id="failure-in-union",
        argued="conditioning on the number of draws in the component",
    )
    if k > 1 and 3 * exp(-k * Fraction(epsilon) / 2)[1] >= 1:
        run.qualify("at this k and ε the bound for the union says nothing")
    run.report(failure=above(tail, epsilon))
    run.note(f"The value failure is the worst on a grid of step 1/{grid}. The bound needs no grid.")
