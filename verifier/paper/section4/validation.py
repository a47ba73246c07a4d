"""Theorem 4.4 (i): the union is properly learnable, by validating between two learners."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations_with_replacement, product

import numpy as np
from numpy.typing import NDArray

from verifier.claims import Param, claim, whole
from verifier.classes.planes import require_prime_power
from verifier.classes.table import Table
from verifier.kernel.fields import Ints
from verifier.kernel.run import Run
from verifier.paper import constructions
from verifier.paper.section3 import marker_learner
from verifier.paper.section3.blocks import Block
from verifier.paper.section4.owners import ORDER, OwnerLearner
from verifier.paper.steps import Steps

_MARKERS = 2  # of the large block

Mistakes = tuple[bool, bool]  # whether each of the two candidates errs on one example


def poisoned_outputs(table: Table, target: Ints) -> set[int]:
    """The outputs of the learner of Theorem 3.6, on the samples of `thm3-marker-learner`.

    It reads the examples in the table's first two components, a small block and a large one.
    """
    small, large = Block.of(table.parts[0], 1), Block.of(table.parts[1], _MARKERS)
    labels = target.tolist()
    outputs = set(marker_learner.marker_learner(table.cells, small, large, []))
    for own, other in ((small, large), (large, small)):
        for points in marker_learner.samples(own, marker_learner.every_subset(own.core), other):
            sample = [(x, labels[x]) for x in points]
            outputs.update(marker_learner.marker_learner(table.cells, small, large, sample))
    return outputs


def validate(examples: Sequence[Mistakes]) -> int:
    """The candidate, 0 or 1, with fewer mistakes on the fresh examples. A tie goes to 0."""
    first = sum(mistakes[0] for mistakes in examples)
    second = sum(mistakes[1] for mistakes in examples)
    return int(second < first)


def _kinds(first_errs: NDArray[np.bool_], second_errs: NDArray[np.bool_]) -> frozenset[Mistakes]:
    """The ways in which two candidates can fare on one example."""
    return frozenset(
        (first, second)
        for first, second in product((False, True), repeat=2)
        if ((first_errs == first) & (second_errs == second)).any()
    )


def _keeps_the_better(kinds: frozenset[Mistakes], own: int, r: int) -> bool:
    """Whether candidate `own` wins on every r examples of which one has only the other wrong."""
    for examples in combinations_with_replacement(sorted(kinds), r):
        decisive = any(mistakes[1 - own] and not mistakes[own] for mistakes in examples)
        if decisive and validate(examples) != own:
            return False
    return True


def _learn(q: int, r: int) -> tuple[Steps, int]:
    """The steps, and the number of targets."""
    blocks = [constructions.poisoned(1), constructions.poisoned_block(_MARKERS, 1)]
    table = constructions.join([*blocks, constructions.incidence(q)], background=True)
    learner = OwnerLearner.of(table, table.parts[-1], q)
    keeps_the_better = cache(_keeps_the_better)
    steps = Steps()
    for t, (name, target) in enumerate(zip(table.hypotheses, table.cells, strict=True)):
        outcomes = learner.on_all_samples(target)
        candidates = poisoned_outputs(table, target), set(outcomes.outputs.values())
        own = int(t in table.parts[-1].hypotheses)
        steps.check(
            "the learner of the other component outputs h_$",
            candidates[1 - own] == {learner.background},
            name,
            id="other-learner",
        )
        background_errs = table.cells[learner.background] != target
        for h in sorted(candidates[own]):
            errs = table.cells[h] != target
            case = name, table.hypotheses[h]
            steps.check(
                "the output of the target's own learner errs only where h_$ errs too",
                not (errs & ~background_errs).any(),
                *case,
                id="no-worse",
            )
            kinds = _kinds(background_errs, errs) if own else _kinds(errs, background_errs)
            steps.check(
                "validation keeps that output if it meets a point at which only h_$ errs",
                keeps_the_better(kinds, own, r),
                *case,
                id="validation",
            )
    return steps, len(table.cells)


@claim(
    "lemma4-validation",
    ORDER,
    Param("r", whole(1, 30), "the number of fresh examples", 4),
    paper=("4.4",),
    infinitary="The union of all the components. That each component's own learner learns it is "
    "the subject of thm3-marker-learner and lemma4-owner-learner.",
    example="--q 3 --r 8",
)
def validation(run: Run, q: int, r: int) -> None:
    """Validating between the two components' learners loses almost nothing.

    The poisoned block X_1, a large block of two markers and four core points, and an incidence
    component are joined with $ and the all-$ hypothesis h_$. The learners of Theorems 3.6 and 4.2
    each read the training examples on their own points. Of their two outputs, the one with fewer
    mistakes on r fresh examples is kept. For each of the `targets` hypotheses, the learners are run
    on the samples of `thm3-marker-learner` and `lemma4-owner-learner`, and their outputs are
    validated on every r examples.

    The other component's learner always outputs h_$. That is kept only if the fresh examples miss
    every point at which it is the worse of the two. So under every distribution, validation adds
    more than ε to the loss of the target's own learner with chance at most (1 − ε)^r. That
    last step is argued.
    """
    require_prime_power(q)
    steps, targets = run.compute("learners", _learn, q, r)
    premises = steps.record(run)
    run.asserts(
        "for every distribution and every ε, validation adds more than ε to the loss with chance "
        f"at most (1 − ε)^{r}",
        premises or None,
        id="failure",
        argued="the validation lemma",
    )
    run.report(targets=targets)
