"""Bounds from a few leave-one-out tasks.

Where all tasks can be listed, this is at most one glance.
"""

from collections.abc import Iterator
from contextlib import suppress
from math import ceil

import numpy as np

from verifier.classes.table import first_occurrences
from verifier.kernel.errors import Invalid, PastLimit, Stopped
from verifier.kernel.fields import Ints, Json
from verifier.kernel.question import Evidence
from verifier.learners.few_tasks import FewTasks, OnFew
from verifier.learners.least_error import Obstruction
from verifier.learners.questions import Finite
from verifier.learners.tasks import TooLarge, all_sets, keep_within
from verifier.provers import Job, proves
from verifier.provers.learners import nested
from verifier.provers.learners.proposals import Proposals

_POOL_ROUNDS = 3  # in which tasks are proposed
_SLOW_QUERIES, _PROBES = 1_000_000, 8  # their number is estimated from so many sets of points
_VC_STEPS = 1_000_000_000  # for each size, which is about a second
_HYPOTHESES = 200  # with more, a pool has fewer queries


def _field(targets: Ints, points: Ints | None) -> Json:
    assert points is not None
    return {"targets": targets.tolist(), "points": points.tolist()}


def _lower(question: FewTasks, job: Job, finite: Finite, found: nested.Found) -> Iterator[Evidence]:
    """A lower bound that was found on some tasks, with only those that it needs."""
    bound = found.answer.lower or 0
    if bound <= (job.answer.lower or 0):
        return
    tasks, why = finite.tasks, found.answer.lower_witness
    assert tasks.points is not None
    used = why.tasks if isinstance(why, Obstruction) else why.weights.nonzero()[0]
    if used is not None and len(used) < len(tasks.targets):
        fewer = _field(tasks.targets[used], tasks.points[used])
        again = nested.ask(question.on(fewer), job.effort.few_rounds, bound, readable=True)
        if again.answer.at_least(bound):
            yield {"by": "tasks", "tasks": fewer, "evidence": again.lower}
            return
    yield {"by": "tasks", "tasks": _field(tasks.targets, tasks.points), "evidence": found.lower}


def _proposed(question: FewTasks, job: Job) -> Iterator[Evidence]:
    effort, table = job.effort, question.model.marked(question.table)
    queries = effort.few_queries * _HYPOTHESES // max(len(table.cells), _HYPOTHESES)
    most = max(queries // question.n, 2)
    for pool in Proposals(
        table, question.n, question.model.distinct, most, effort.few_work
    ).pools():
        try:
            finite = question.on(_field(pool[:, 0], pool[:, 1:]))
        except Invalid:  # it is empty, or its outputs are past a limit
            continue
        found = nested.ask(finite, effort.few_rounds, job.hints.below, readable=True)
        yield from _lower(question, job, finite, found)


def _risky(question: FewTasks, job: Job) -> Iterator[Evidence]:
    """Search on the tasks that can cost more than a bound, for the least bound with few of them."""
    effort, answer, below = job.effort, job.answer, job.hints.below
    if not isinstance(answer.lower_witness, OnFew):
        return
    hard = answer.lower_witness.question.tasks  # one of these is a worst task of a best learner
    some = _field(hard.targets, hard.points)
    needed = ceil(answer.lower or 0) if below is None else ceil(below) - 1
    bound, finite = question.n if answer.upper is None else ceil(answer.upper), None
    with suppress(TooLarge):
        while bound > needed:
            wider = question.on_risky(bound - 1, some, effort.risky_steps)
            keep_within(len(wider.tasks.task), effort.risky_queries)
            bound, finite = bound - 1, wider
    is_decisive = bound == needed
    if finite is None or not (is_decisive or question.refusal):
        return
    job.again |= is_decisive and bool(question.refusal)
    rounds = effort.risky_rounds if is_decisive else effort.few_rounds
    found = nested.ask(finite, rounds, below, readable=True)
    if (learner := found.answer.upper_witness) is not None:
        yield {"by": "risky", "bound": bound, "tasks": some, "psi": learner.layers[0].psi}
    yield from _lower(question, job, finite, found)


def _is_worth_a_glance(question: FewTasks) -> bool:
    """Only a local rule is slow enough on all tasks, and only if they are many once merged."""
    table, n = question.table, question.n
    if not (question.family.per_point and question.family.regularized):
        return False
    sets = np.random.default_rng(0).integers(len(table.points), size=(_PROBES, n))
    words = np.mean([len(first_occurrences(table.cells[:, points])) for points in sets])
    return all_sets(table, n, question.model.distinct) * int(words) * n >= _SLOW_QUERIES


def _dimensions(question: FewTasks, job: Job) -> Iterator[Evidence]:
    """Upper bounds on `any`: by the number of hypotheses, and by a quick search for `vc`."""
    yield {"by": "halving"}
    if question.codes.max() > 1:
        return
    from verifier.quantities.shattering import ShatteredSetSearch

    with suppress(Stopped, PastLimit):
        for size in range(1, min(question.n, int(job.answer.upper or 0)) + 1):
            if ShatteredSetSearch(question.codes, "vc", size).find(most=_VC_STEPS) is None:
                yield {"by": "unshattered", "size": size}
                return


@proves(FewTasks, "*")
def _auto(question: FewTasks, job: Job) -> Iterator[Evidence]:
    if job.method != "auto" and question.refusal:
        raise PastLimit(question.refusal)
    if job.method != "auto" or not (question.refusal or _is_worth_a_glance(question)):
        return
    job.again = bool(question.refusal) and job.round + 1 < _POOL_ROUNDS
    if question.orients and not job.round:
        yield from _dimensions(question, job)
    if job.round < _POOL_ROUNDS:
        yield from _proposed(question, job)
    if question.is_ordered:
        yield from _risky(question, job)
