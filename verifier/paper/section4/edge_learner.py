"""Theorem 4.6, first half: the improper learner for the tripartite class."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from verifier.claims import Param, claim, whole
from verifier.classes.table import Table
from verifier.kernel.exact import Number
from verifier.kernel.fields import Ints
from verifier.kernel.run import Run
from verifier.paper import constructions
from verifier.paper.section4.regions import assert_bound, run_on_all_samples
from verifier.paper.steps import EPSILON, Steps

_GRID = 20
TABULATED = Param("n", whole(1, 2), "the size N of each part of the graph", 2)


def with_another_component(n: int) -> Table:
    """The class of K(N,N,N), joined as in Definition 4.5 to that of one more triangle."""
    return constructions.build(f"tripartite:n={n}+tripartite:n=1")


class Constant(NamedTuple):
    """The classifier that gives one label everywhere. It is not in the class."""

    label: int


@dataclass(frozen=True)
class EdgeLearner:
    """`edges` gives the hypothesis that uses each pair of labels."""

    cells: Ints
    edges: dict[frozenset[int], int]

    def choose(self, labels: frozenset[int]) -> int | Constant:
        if len(labels) == 1:
            return Constant(*labels)
        return self.edges[labels]

    def predictions(self, output: int | Constant) -> Ints:
        if isinstance(output, Constant):
            return np.full(self.cells.shape[1], output.label)
        return np.asarray(self.cells[output])


def _learn(n: int) -> tuple[Steps, int, list[tuple[int, ...]]]:
    """The steps, the number of targets, and each kind of target's wrong regions."""
    table = with_another_component(n)
    used = [frozenset(row) for row in table.cells.tolist()]
    learner = EdgeLearner(table.cells, {labels: h for h, labels in enumerate(used)})
    steps = Steps()
    for name, labels in zip(table.hypotheses, used, strict=True):
        steps.check(
            "each hypothesis uses two labels, and no other uses the same two",
            len(labels) == 2 and used.count(labels) == 1,
            name,
            id="two-labels",
        )
    if steps.failures:  # the learner is not defined
        return steps, len(used), []

    wrong_regions = set()
    for name, target in zip(table.hypotheses, table.cells, strict=True):
        outcomes = run_on_all_samples(target, target.tolist(), learner.choose, learner.predictions)
        steps.check(
            "on two labels the output is the target, and on one it is right wherever the target "
            "gives that label",
            outcomes.errs_only_outside_one_region(),
            name,
            id="one-region",
        )
        wrong_regions.add(outcomes.wrong)
    return steps, len(used), sorted(wrong_regions)


@claim(
    "lemma4-edge-learner",
    TABULATED,
    Param("k", whole(1, 1_000), "the sample size", 12),
    EPSILON,
    paper=("4.5", "4.6"),
    infinitary="Graphs of every size, and the union of infinitely many components.",
    example="--n 1 --k 4",
)
def edge_learner(run: Run, n: int, k: int, epsilon: Number) -> None:
    """An improper learner learns the tripartite class.

    The class is that of the edges of K(N,N,N), joined to that of one more triangle. If a sample
    shows two labels, the learner outputs the hypothesis of the edge between them. If it shows one,
    the learner predicts that label everywhere. It is run for each of the `targets` hypotheses, on
    every set of labels that a sample can show.

    It errs only after a sample of one label, and only where the target gives the other. So under
    every distribution, k draws give a loss above ε with chance at most `bound`, which is
    (1 − ε)^(k − 1) whatever N is. The paper states no bound for this learner. That bound is argued,
    and is compared with an exact count where the two labels have masses in steps of 1/20.
    """
    steps, targets, wrong_regions = run.compute("learner", _learn, n)
    premises = steps.record(run)
    if wrong_regions:
        assert_bound(run, "for every distribution", premises, wrong_regions, _GRID, k)
        run.report(targets=targets, bound=(1 - epsilon) ** (k - 1))
