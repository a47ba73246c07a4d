"""Learners as evidence, from what a local search or a solver has found."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from verifier.kernel.fields import Ints
from verifier.kernel.question import Evidence
from verifier.learners.encoding import Encoding
from verifier.learners.families import Family
from verifier.learners.game import Game
from verifier.learners.predictions import Predictions
from verifier.learners.tasks import Tasks


def learner(family: Family, game: Game, picks: Ints, psi: Any = None) -> Evidence:
    """From an option for each decision and, for a regularizer, ψ."""
    if not family.regularized:
        return {"by": "choices", "choices": game.hypothesis[picks]}
    return regularizer(game.tasks, family, psi, game.mistakes[picks])


def regularizer(tasks: Tasks, family: Family, psi: Any, levels: Any = None) -> Evidence:
    """From ψ in floats. With one λ, a mistake counts 1 on its scale.

    With a λ for each sample, it outputs the first hypothesis that makes at most `levels` mistakes.
    """
    psi = np.reshape(psi, (-1, len(tasks.table.cells)))
    m = max(tasks.samples.shape[1], 1)
    if family.shifted:
        whole = np.floor(psi).astype(np.int64)
        values = (whole - whole.min()) * psi.shape[1] + _ranks(psi - whole)
        return {"by": "regularizer", "psi": values, "divisors": [psi.shape[1] * m]}
    if family.ordered:
        return {"by": "regularizer", "psi": _ranks(psi)}
    # ψ grows so fast along the hypotheses that are ever output that each has a λ of its own.
    order = psi[0].argsort(kind="stable")
    chosen = (tasks.mistakes[:, order] <= levels[:, None]).argmax(axis=1)
    used, use = np.unique(chosen, return_inverse=True)
    powers = [(m + 2) ** k for k in range(len(used) + 1)]
    place = np.full(len(order), len(used))
    place[order[used]] = np.arange(len(used))
    divisors = [m * power for power in powers[:-1]]
    return {
        "by": "regularizer",
        "psi": [[powers[k] for k in place]],
        "divisors": divisors,
        "use": use,
    }


def _ranks(psi: Any) -> Ints:
    found: Ints = psi.argsort(kind="stable").argsort()
    return found


def decoded(family: Family, game: Game, encoding: Encoding, values: Mapping[Any, int]) -> Evidence:
    """From the values of an encoding's variables, by name.

    One count in an integer program serves all decisions of a kind.
    """
    hypotheses = len(game.tasks.table.cells)
    picks = game.cheapest(game.totals)
    waiting: dict[Any, list[int]] = {}
    for d, menu in encoding.menus.items():
        chosen = [
            i for i, h in enumerate(menu) for _ in range(values.get(("choose", d, h.hypothesis), 0))
        ]
        kind = encoding.kind(d)
        waiting[kind] = chosen or waiting[kind]
        option = list(menu)[waiting[kind].pop()]
        picks[d] = game.first[d] + game.menus[d].index(option)
    if not family.regularized:
        return learner(family, game, picks)
    comparisons = ((name[1:], values.get(name, 0)) for name in encoding.cnf.variables)
    psi = potential(comparisons, family.rows(game.tasks), hypotheses)
    return learner(family, game, picks, psi)


def predicted(predictions: Predictions, model: set[int]) -> Evidence:
    """From the true variables of a formula of predictions."""
    tasks, family = predictions.tasks, predictions.family
    levels = np.zeros(len(tasks.samples), dtype=np.int64)
    comparisons = []
    names: dict[Any, int] = predictions.cnf.variables
    for (kind, *about), variable in names.items():
        if kind == "before":
            comparisons.append((about, variable in model))
        elif kind == "level" and variable in model:
            sample, mistakes = about
            levels[sample] = mistakes
    psi = potential(comparisons, family.rows(tasks), len(tasks.table.cells))
    return regularizer(tasks, family, psi, levels)


def potential(comparisons: Iterable[tuple[Any, int]], rows: int, hypotheses: int) -> Any:
    """ψ with ψ(a, x) < ψ(b, x) + c wherever that is true, and the reverse elsewhere."""
    edges = [(x, a, b, c) if true else (x, b, a, -c) for (x, a, b, c), true in comparisons]
    x, a, b, c = np.array(edges, dtype=np.int64).reshape(-1, 4).T
    psi = np.zeros((rows, hypotheses), dtype=np.int64)
    scale = 1 << hypotheses.bit_length()
    for _ in range(hypotheses):  # Bellman and Ford
        before = psi.copy()
        np.minimum.at(psi, (x, a), psi[x, b] + c * scale - 1)
        if (before == psi).all():
            break
    return psi / scale
