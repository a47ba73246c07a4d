"""The steps towards a least error that need no formula."""

import numpy as np

from verifier.classes.table import unique
from verifier.learners.families import Family
from verifier.learners.game import MAX_PAIRS, Game
from verifier.learners.tasks import TooLarge, numbered
from verifier.provers.efforts import Effort
from verifier.provers.learners.least_error import densities, evidence, subset_parts
from verifier.provers.learners.least_error.descent import Descent
from verifier.provers.learners.least_error.reinsertion import Reinsertion
from verifier.provers.learners.least_error.state import ErrorSearch, Steps
from verifier.provers.learners.least_error.task_weights import best_weights

TINY = 600  # charges: so few that SAT is quicker than anything that could spare it
_TINY_SHARE = 20  # a tiny problem gets this much less local search before SAT
_LONG = 2  # from this level on, a search is long enough to pay for a loop of its own kind


def first_learner(search: ErrorSearch) -> Steps:
    """The class in its given order: no good learner, but one for any size."""
    tasks, family = search.tasks, search.family
    if search.job.answer.upper is not None:
        return
    if family.regularized:
        hypotheses = len(tasks.table.cells)
        psi = np.tile(np.arange(hypotheses), (family.rows(tasks), 1))
        divisors = [] if family.ordered else [hypotheses * tasks.samples.shape[1] + 1]
        yield {"by": "regularizer", "psi": psi, "divisors": divisors}
        return
    if family.unrestricted:
        choices = tasks.givers[numbered(tasks.asked)[0]]
    else:
        choices = tasks.mistakes.argmin(axis=1)
    members = choices if family.members == 1 else np.column_stack([choices] * family.members)
    yield {"by": "choices", "choices": members}


def constant(search: ErrorSearch) -> Steps:
    """The one regularizer of `erm`, which settles both sides."""
    yield {"by": "regularizer", "psi": [[0] * len(search.tasks.table.cells)]}


def _graph(search: ErrorSearch) -> densities.TaskGraph:
    seats = search.family.members if search.family.unrestricted else 1
    return search.shared(("graph", seats), lambda: densities.TaskGraph(search.tasks, seats))


def counting(search: ErrorSearch) -> Steps:
    """Equal weights: a dense part of the one-inclusion graph, or the mean over the tasks."""
    tasks, family, count = search.tasks, search.family, search.count
    if tasks.points is not None:
        graph = _graph(search)
        yield from graph.dense_part(graph.degree > 0, search.lower, search.readable)
        if family.ranks_tasks and tasks.realizable:
            yield from graph.core(search.lower, search.readable)
        return
    game = search.game()
    total = game.least_total(np.ones(count, dtype=np.int64), int(tasks.weight.sum()))
    if total > search.lower * count:
        yield densities.weights(-(-total // count), np.arange(count))
    if not family.regularized:
        yield evidence.learner(family, game, game.cheapest(game.totals))


def merged_counting(search: ErrorSearch) -> Steps:
    """Weights or a core, where the samples that a regularizer cannot tell apart are one decision.

    A proof's own tasks are often made for such a count, with equal weights.
    """
    family, count = search.family, search.count
    if not search.tasks.chosen or not (family.ordered or family.shifted):
        return
    merged = search.shared(("merged", family.ordered), search.question.merged).tasks
    game = Game(merged, family, limit=min(search.effort.pairs, MAX_PAIRS))
    bound = -(-game.least_total(np.ones(count, dtype=np.int64)) // count)
    if bound > search.lower:
        yield densities.weights(bound, np.arange(count)) | {"by": "count"}
    if family.ranks_tasks:
        graph = densities.TaskGraph(merged)
        graph.group[:] = 0  # an edge may now join tasks on different points
        for core in graph.core(search.lower, search.readable):
            yield core | {"by": "merged-core"}
    found = search.level and best_weights(game, search.caps[1], range(search.effort.lp_entries))
    if found:
        yield found | {"by": "count"}


def first_hypothesis(search: ErrorSearch) -> Steps:
    """On a proof's own tasks no count may show that a rule with a λ errs at all."""
    family = search.family
    if search.tasks.chosen and family.regularized and not (family.per_point or search.lower):
        yield {"by": "first"}


def contested_count(search: ErrorSearch) -> Steps:
    """The same count for a local rule on all tasks: it weighs those that are most contested."""
    tasks, family = search.tasks, search.family
    if tasks.points is None or not (family.per_point and family.regularized and search.readable):
        return
    merged = search.shared(("merged", family.ordered), search.question.merged).tasks
    among = densities.most_contested(merged)
    if len(among):
        game = Game(merged, family, among, min(search.effort.pairs, MAX_PAIRS))
        bound = -(-game.least_total(np.bincount(among, minlength=search.count)) // len(among))
        if bound > search.lower:
            yield densities.weights(bound, among) | {"by": "count"}


def flows(search: ErrorSearch) -> Steps:
    """The one-inclusion graph's best orientation, which bounds every family from below."""
    while search.tasks.points is not None:
        choices, dense = _graph(search).orient(search.caps[0])
        if choices is not None:
            if search.family.unrestricted:
                yield {"by": "choices", "choices": choices}
            return
        yield from _graph(search).dense_part(dense, search.lower, search.readable)


def subsets(search: ErrorSearch) -> Steps:
    if search.tasks.average and search.family.ordered:
        found = subset_parts.split(
            search.game(), search.effort.subset_steps, cutting=search.level > 0
        )
        if found is not None:
            yield {"by": "subsets", "parts": found}


class LocalSearch:
    """Descents that can be taken up again.

    One keeps to the version space if the family's options are too many. A local family with a λ
    has both kinds, as it has many options and its best learners seldom need them.
    """

    def __init__(self, search: ErrorSearch) -> None:
        self._search = search
        self._descents: list[tuple[Family, Game, Descent | Reinsertion]] = []
        family = search.family
        if family.per_point and family.shifted:
            self._add(family.in_version_space)
        try:
            self._add(family)
        except TooLarge:
            if not self._descents:
                self._add(family.in_version_space)
        _, _, widest = self._descents[-1]
        self.size = widest.size
        search.blame = widest.blame

    def _add(self, family: Family) -> None:
        game = self._search.game(family)
        level = self._search.level
        if level >= _LONG and Reinsertion.suits(game.tasks, family):
            self._descents.append((family, game, Reinsertion(game, level)))
        else:
            self._descents.append((family, game, Descent(game, family, level)))

    def improve(self, work: float) -> Steps:
        search = self._search
        for family, game, descent in self._descents:
            low, high = search.caps
            if search.job.answer.upper is None:
                high = int(search.tasks.weight.sum())
            for _ in descent.improve(high, low, int(work) // len(self._descents)):
                psi = descent.psi
                if family != search.family:  # so small that any mistake outweighs it
                    psi = psi.argsort().argsort() / len(psi)
                yield evidence.learner(search.family, game, descent.picks, psi)


def descent(search: ErrorSearch) -> Steps:
    local = LocalSearch(search)
    work = min(local.size * search.effort.sweeps, search.effort.most_work)
    if search.level == 1 and local.size < TINY:
        work //= _TINY_SHARE
    return local.improve(work)


def weights(search: ErrorSearch) -> Steps:
    """Weights on tasks, from a linear program."""
    if search.tasks.average:
        return
    game = search.game()
    if len(game.amount) < TINY and not search.readable and search.tasks.unit == 1:
        return
    tried = Effort(search.job.round - 1).lp_entries
    sizes = range(tried, search.effort.lp_entries)
    cap = search.caps[1]
    while sizes:
        found = best_weights(game, cap, sizes)
        if found and found["bound"] > search.lower:
            yield found
        # A lower cap deletes more options, and so may prove more.
        amounts = game.excess
        dearer = unique(amounts[(amounts > search.caps[0]) & (amounts <= cap)])
        if not len(dearer):
            return
        cap = int(dearer[len(dearer) // 2]) - 1
