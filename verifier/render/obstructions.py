"""Why no learner of a family does better, in the user's own names."""

from collections.abc import Sequence

import numpy as np

from verifier.classes.symmetries import Automorphism
from verifier.classes.table import Table
from verifier.kernel.exact import Number, counted
from verifier.kernel.fields import Json
from verifier.learners.distributions import HardPairs
from verifier.learners.families import FAMILIES, Family
from verifier.learners.game import UNLISTED, Game
from verifier.learners.least_error import LeastError, Obstruction
from verifier.learners.questions import Finite
from verifier.learners.randomized import Prior
from verifier.learners.tasks import Tasks, totals
from verifier.render.symmetries import orbits
from verifier.render.tasks import chances_of, pair, share, task

_SHOWN = 40  # the tasks that are worth reading


def _reason(tasks: Tasks, why: Obstruction, count: int, bound: Number) -> str:
    some = counted(count, "pair" if tasks.points is None else "task")
    if why.rule == "subsets":
        return "every order, by a dynamic programme over subsets"
    if why.rule == "points":
        return "the sum of a lower bound for each test point"
    if why.rule == "ties":
        return f"some consistent learner has the error {bound}" + " on this task" * bool(count)
    if why.rule == "count":
        alike = "ψ chooses the same on samples that it cannot tell apart"
        return f"a count: {alike}, so the mean error on {some} forces {bound}"
    if why.rule == "first":
        return f"whichever hypothesis ψ ranks first costs one of {some} at least {bound}"
    if why.rule == "core":
        shape = "a cycle" if bound == 2 else "a core"
        return f"{shape} of {some}: whichever ψ reaches last loses {bound} of its edges"
    if why.rule != "weights":
        proof = "an LRAT refutation" if why.rule == "refutation" else "a branch tree"
        return proof if tasks.average else f"no such learner stays below {bound} on {some}: {proof}"
    if tasks.average:
        return f"the best choice after each sample still leaves {bound}"
    assert why.weights is not None
    if not why.weights.any():
        return f"after one sample, every choice costs one of {some} at least {bound}"
    if why.weights.min() < why.weights.max():
        return f"the weighted mean error on {some} forces {bound}"
    if not tasks.realizable:
        return f"the mean error on {some}, less that of the best hypothesis on each, forces {bound}"
    if tasks.points is not None and bound == 1 and count == 2:
        return "2 tasks that no learner gets both right"
    if tasks.points is not None and FAMILIES[why.family].unrestricted:
        return f"a dense part of the one-inclusion graph: {some}, with a mean above {bound - 1}"
    return f"the mean error on {some} forces {bound}"


def _count(tasks: Tasks, family: Family, why: Obstruction, bound: Number) -> list[list[str]]:
    """The sum behind a bound in leave-one-out, if it needs no option to be ruled out first."""
    if why.weights is None or why.tasks is None or tasks.points is None or not tasks.realizable:
        return []
    if len(why.tasks) <= 2 or not why.weights.any():
        return []
    prior = totals(why.tasks, why.weights, len(tasks.targets))
    question = LeastError(tasks.weighed(prior), family)
    alike = "sample"
    if why.rule == "count":
        question = question.merged()
        alike = "version space" if family.ordered else "list of training mistakes"
    game = Game(question.tasks, family, limit=UNLISTED)
    total, weight = game.least_total(np.ones(1, dtype=np.int64)), sum(why.weights.tolist())
    if total <= (bound - 1) * weight:
        return []
    groups = f"{len(game.queries):,} queries fall into {len(game.first):,} groups"
    alike += " and test point" * family.per_point
    weighted = " by weight" if why.weights.max() > 1 else ""
    mean = f"{total:,} / {weight:,} > {bound - 1}"
    return [
        [f"{groups}, each with one {alike}, and so one output."],
        [f"The best outputs make {total:,} mistakes{weighted}. As {mean}, some task has {bound}."],
    ]


def explained(
    question: Finite, why: Obstruction | Prior, bound: Number, symmetries: Sequence[Automorphism]
) -> Json:
    """`on_tasks`, with any count that proves the bound, and the orbits of the tasks."""
    shown = on_tasks(question.tasks, why, bound)
    if not isinstance(question, LeastError) or isinstance(why, Prior) or why.tasks is None:
        return shown
    more = {
        "count": _count(question.tasks, question.family, why, bound),
        "orbits": orbits(question.tasks, why.tasks, symmetries),
    }
    more = {name: rows for name, rows in more.items() if rows}
    if isinstance(shown, str):
        return {"reason": shown, **more} if more else shown
    return {"reason": shown["reason"], **more, **shown}


def on_tasks(tasks: Tasks, why: Obstruction | Prior, bound: Number) -> Json:
    if isinstance(why, Prior):
        total = why.weights.sum()
        named = why.weights.nonzero()[0].tolist()
        prior = [task(tasks, t) | {"chance": share(why.weights[t], total)} for t in named]
        return _under_prior(prior, bound)
    some = [] if why.tasks is None or tasks.average else why.tasks.tolist()
    reason = _reason(tasks, why, len(some), bound)
    if not 0 < len(some) <= _SHOWN:
        return reason
    rows: list[Json] = [task(tasks, t) for t in some]
    if why.weights is not None and why.weights.min() < why.weights.max():
        rows = [row | {"weight": w} for row, w in zip(rows, why.weights.tolist(), strict=True)]
    elif tasks.points is not None:
        rows = [[row["task"]] for row in rows]
    return {"reason": reason, "tasks": rows}


def on_distributions(table: Table, why: HardPairs, bound: Number) -> Json:
    rows = [pair(table, target, chances_of(masses)) for target, masses in why.pairs]
    if not why.weights:
        return {"reason": f"one of these pairs costs any such learner {bound}", "pairs": rows}
    chances = (share(weight, sum(why.weights)) for weight in why.weights)
    prior = [row | {"chance": chance} for row, chance in zip(rows, chances, strict=True)]
    return _under_prior(prior, bound)


def _under_prior(prior: Json, bound: Number) -> Json:
    return {"reason": f"under this prior, the mean error is at least {bound}", "prior": prior}
