"""`verify pac`: the sample complexity of each family. See docs/trust/distributions.md."""

from dataclasses import replace
from fractions import Fraction
from math import ceil

from verifier.classes.table import Table
from verifier.kernel.bounds import Bounds
from verifier.kernel.claim import Param, claim, fraction, whole
from verifier.kernel.errors import PastLimit
from verifier.kernel.exact import Number
from verifier.kernel.hints import Hints
from verifier.kernel.question import Answer, at_least, at_most
from verifier.kernel.run import Run
from verifier.learners.asking import (
    LEARNERS,
    THE_CLASS,
    Findings,
    chosen,
    included,
    is_below,
    narrow,
    posed,
)
from verifier.learners.models import ALL, Model
from verifier.learners.multisets import refuse_if_many
from verifier.learners.tasks import MAX_SAMPLE

_OVER_LN_2 = Fraction(7, 10)
_INSIDE = fraction(lambda x: 0 < x < 1, "above 0 and below 1")


@claim(
    "pac",
    THE_CLASS,
    Param("epsilon", _INSIDE, "the loss that is allowed", required=True),
    Param("delta", _INSIDE, "the chance of a greater loss that is allowed", required=True),
    *LEARNERS,
    Param("below", whole(1, MAX_SAMPLE + 1), "with one family: do fewer examples suffice?"),
    expected="solved",
    example="hexagon --epsilon 1/4 --delta 3/5 --family any,hard",
)
def pac(
    run: Run,
    class_: Table,
    epsilon: Number,
    delta: Number,
    family: tuple[str, ...] | None,
    mistakes: int | None,
    randomized: bool,
    below: int | None,
) -> None:
    """The sample complexity of each family of learners.

    This is the least m at which some learner of the family has a loss above ε with a chance of at
    most δ, for every target and every distribution. A family need not improve with m, so each
    smaller m is refuted by itself.
    """
    model = Model(m=0, pairs=ALL, epsilon=epsilon, randomized=randomized)
    families = chosen(run, model, family, mistakes, below)
    refuse_if_many(class_, 0)
    # A family's lower bound is the first m that is not refuted, and its upper the first that works.
    sizes = {one.name: at_least(0) for one in families}
    for m in range(below or MAX_SAMPLE + 1):
        waiting = [one for one in families if sizes[one.name].upper is None]
        if not waiting or run.stopped:
            break
        try:
            questions = posed(run, class_, replace(model, m=m), waiting)
        except PastLimit as limit:
            run.note(f"No m from {m} on was tried: {limit}.")
            break
        chances = Bounds({}, included(families))
        narrow(run, questions, chances, Hints(at_most=delta))
        for name in questions:
            sizes[name] &= _after(m, sizes[name], chances[name], delta)
    enough = at_most(_enough_for_all(len(class_.cells), epsilon, delta))
    sizes = {name: size & enough for name, size in sizes.items()}
    run.report(**sizes)
    run.show(Findings(sizes))
    if below is not None:
        (name,) = sizes
        statement = f"the family {name} needs fewer than {below} examples"
        run.asserts(statement, is_below(sizes[name], below), id="below")


def _enough_for_all(hypotheses: int, epsilon: Number, delta: Number) -> int:
    """Examples after which no hypothesis with a loss above ε fits, but for a chance of δ."""
    halvings = max(ceil((hypotheses - 1) / delta) - 1, 0).bit_length()
    return ceil(halvings * _OVER_LN_2 / epsilon)


def _after(m: int, known: Answer, chance: Answer, delta: Number) -> Answer:
    """What bounds on the least chance of failure with m examples say of the sample complexity."""
    if chance.at_most(delta):
        return at_most(m, chance.upper_witness)
    if chance.at_most(delta) is False and known.lower == m:
        return at_least(m + 1, chance)
    return known
