"""Theorems 5.11 and 5.14 as tools: the regularizer behind a learner, or a cycle against it."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from verifier.kernel.claim import Param, claim, one_of
from verifier.kernel.errors import BadInput
from verifier.kernel.exact import Number, counted, simplest
from verifier.kernel.fields import Ints, Json
from verifier.kernel.run import Run
from verifier.learners.constraints import SYSTEM, System, Whole
from verifier.learners.preferences import CHOICES, ChoiceRecord, Menus


@claim(
    "represent",
    Param("model", one_of("hard", "weighted"), "Definition 2.1 or 2.2", "hard"),
    Param("file", CHOICES, "the choices to explain", required=True, positional=True),
    methods=("sat", "ilp", "bellman-ford"),
    example="instances/menus.csv",
)
def represent(run: Run, model: str, file: ChoiceRecord | Menus | System) -> None:
    """One regularizer that explains a learner's choices, or a cycle that forbids it.

    In the model hard, each choice must have the least ψ among the hypotheses that fit its sample,
    or among the items of its menu, and ψ may have no ties. In the model weighted, each choice must
    be the only minimiser of L̂ + λψ over the class. Here ψ ≥ 0, and L̂ is the mean loss on the
    sample.
    """
    if isinstance(file, Menus if model == "weighted" else System):
        raise BadInput(f"model {model} needs a learner file, with a table and samples")
    if isinstance(file, System):
        _solve(run, file, "Some ψ ≥ 0 satisfies every edge of the multigraph", "psi")
    elif isinstance(file, Menus):
        _hard(run, file, None)
    elif model == "weighted":
        _weighted(run, file)
    else:
        menus, realizable = run.compute("version-spaces", file.version_spaces)
        if skipped := len(file.sizes) - len(realizable):
            run.note(
                f"No hypothesis fits {skipped:,} of the samples. Hard SRM asks nothing of those, "
                "and the weighted model does."
            )
        _hard(run, menus, (file, realizable))


def _hard(run: Run, menus: Menus, source: tuple[ChoiceRecord, Ints] | None) -> None:
    answer, names, count = run.ask(menus), menus.names, len(menus.sizes)
    where = counted(count, "realizable sample" if source else "menu")
    run.asserts(
        f"One injective ψ has the choice as its minimiser on {where}",
        answer.truth,
        id="representable",
    )
    if answer.truth:
        run.report(psi=dict(zip(names, answer.lower_witness.tolist(), strict=True)))
    elif answer.truth is False:
        steps = answer.upper_witness
        chosen = [names[h] for h in menus.chosen[steps].tolist()]
        if source:
            places = _samples(source[0], source[1][steps])
        else:
            places = [{"menu": [names[h] for h in menus.menu(m).tolist()]} for m in steps]
        if len(steps) == 1:
            run.report(outside={"chosen": chosen[0], **places[0]})
            run.note("This choice is outside its version space, so no regularizer can select it.")
            return
        cycle = zip(chosen, chosen[1:] + chosen[:1], places, strict=True)
        run.report(cycle=[{"chosen": h, "over": g, **place} for h, g, place in cycle])
        run.note("Each step needs ψ(chosen) < ψ(over), and the steps return to where they began.")


def _weighted(run: Run, learner: ChoiceRecord) -> None:
    answer, names = run.ask(learner), learner.table.hypotheses
    where = counted(len(learner.sizes), "sample")
    run.asserts(
        f"One ψ ≥ 0 makes the choice the only minimiser of L̂ + λψ on {where}",
        answer.truth,
        id="representable",
    )
    if answer.truth:
        run.report(psi=_named(names, *answer.lower_witness))
    elif answer.truth is False:
        steps, weight = answer.upper_witness
        left, right, _, above, below = learner.multigraph().rows(steps)
        rows = zip(left, right, above, below, _samples(learner, steps // len(names)), strict=True)
        cycle = [
            {"chosen": names[h], "over": names[g], "weight": _ratio(a, b), **place}
            for h, g, a, b, place in rows
        ]
        run.report(cycle=cycle, weight=weight)
        run.note("Each step needs ψ(chosen) − ψ(over) < weight, and the left sides add up to 0.")


@claim(
    "constraints",
    Param("file", SYSTEM, "the system", required=True, positional=True),
    methods=("bellman-ford", "ilp"),
    example="instances/system-cyclic.csv",
)
def constraints(run: Run, file: System) -> None:
    """A solution of a system of difference constraints, or a cycle that forbids one.

    Each constraint is left − right < bound or left − right ≤ bound, over the real numbers.
    """
    size = counted(file.columns()[0].size, "constraint"), counted(len(file.names), "variable")
    _solve(run, file, "The system of {} on {} has a solution".format(*size), "solution")


def _solve(run: Run, system: System, statement: str, key: str) -> None:
    answer, names = run.ask(system), system.names
    run.asserts(statement, answer.truth, id="representable" if key == "psi" else "solvable")
    if answer.truth:
        run.report(**{key: _named(names, *answer.lower_witness)})
    elif answer.truth is False:
        steps, weight = answer.upper_witness
        cycle = [
            {"left": names[x], "right": names[y], "relation": "<" if strict else "<="}
            | {"bound": _ratio(above, below)}
            for x, y, strict, above, below in zip(*system.rows(steps), strict=True)
        ]
        run.report(cycle=cycle, weight=weight)
        run.note(
            "Around the cycle the left sides add up to 0, and the bounds to "
            + ("less." if weight else "0 with one of them strict.")
        )


def _ratio(above: int, below: int) -> Number:
    return above if below == 1 else simplest(Fraction(above, below))


def _named(names: Sequence[str], values: Whole, scale: int) -> dict[str, Number]:
    return {name: _ratio(value, scale) for name, value in zip(names, values.tolist(), strict=True)}


def _samples(learner: ChoiceRecord, which: Ints) -> list[dict[str, Json]]:
    table, ends = learner.table, np.cumsum(learner.sizes)
    spans = [range(ends[s] - learner.sizes[s], ends[s]) for s in which]
    return [
        {"sample": [[table.points[learner.points[i]], table.labels[learner.labels[i]]] for i in at]}
        for at in spans
    ]
