"""The search for a regularizer raced against the search for a refutation.

They take turns, which are counted in work and not in time, so the winner is always the same.
"""

from collections.abc import Generator, Iterator, Sequence
from contextlib import ExitStack, closing
from functools import cache
from itertools import count

import numpy as np

from verifier.classes.table import unique
from verifier.kernel.cnf import Cnf
from verifier.kernel.cubes import Cube
from verifier.kernel.fields import Ints, Json
from verifier.kernel.question import Evidence
from verifier.learners.predictions import MAX_LITERALS, Beginnings, Predictions
from verifier.learners.symmetric import symmetry
from verifier.provers import Job
from verifier.provers.kernel import conquer, sat
from verifier.provers.kernel.sat import Outcome
from verifier.provers.kernel.splitting import Splitter
from verifier.provers.learners.least_error import evidence, symmetric
from verifier.provers.learners.least_error.state import ErrorSearch, Steps
from verifier.provers.learners.least_error.without_formulas import LocalSearch

Turn = tuple[Outcome, Evidence | None]

# Begin with the variables of the predictions, and stay in the mode that CaDiCaL has for models.
# That was quickest for refutations too.
_OPTIONS = {"reverse": 1, "stabilizeonly": 1, "inprocessing": 0}
_LAPS = 10  # times that a solver goes round its cubes on their first budget
_FEW_CUBES, _FEW_CHILDREN = 8, 80  # so few open cubes, with so few children, are split at once
_PATIENCE = 5  # others are tried so many times, each with twice the budget
_SLICE = 10_000  # conflicts in one turn of a solver that has the whole formula
_WORK_PER_CONFLICT = 6_000  # the local search's work that takes as long
_LARGEST_SHARE = 6  # the most turns' worth that it gets for one of the solver's
_SHIFTED_SHARE = 0.3  # what it always gets, with one λ
_GROUP = 64  # elements of the group of symmetries that are used in a local family
_LEADING = 60  # queries on which they are broken
_SUBGROUPS = 6  # under which a symmetric learner is looked for


class _Patient(Splitter):
    """Splits beginnings of the order only if that gives few cubes, or if they long stay open."""

    def __init__(self, predictions: Predictions, generators: list[Json]) -> None:
        super().__init__(predictions.cnf, Beginnings(predictions), generators)
        self._tries = 0  # of the open cubes
        self._children = cache(self.children)

    def split(self, left: Sequence[Cube]) -> list[Cube]:
        self._tries += 1
        if len(left) > _FEW_CUBES and self._tries < _PATIENCE:
            return list(left)
        children = [child for cube in left for child in self._children(cube)]
        if len(left) > 1 and len(children) > _FEW_CHILDREN and self._tries < _PATIENCE:
            return list(left)
        self._tries = 0
        return children


def race(search: ErrorSearch) -> Steps:
    """A local search takes turns with a solver for the least open cap, and one for the greatest."""
    solvers: dict[int, Generator[Turn, None, None]] = {}
    local = LocalSearch(search)
    allowance = search.effort.conflicts
    # The local search's share grows while the solvers get nowhere. With one λ it does not, as
    # there a long local search seldom finds what a short one has missed.
    least, most = (_SHIFTED_SHARE, _SHIFTED_SHARE) if search.family.shifted else (1, _LARGEST_SHARE)
    share: float = least
    with ExitStack() as stack:
        for turn in count():
            low, high = search.caps
            cap = low if turn % 2 else high
            for settled in [other for other in solvers if not low <= other <= high]:
                solvers.pop(settled).close()
            if cap not in solvers:
                solvers[cap] = stack.enter_context(closing(_solver(search, cap)))
            outcome, found = next(solvers[cap])
            if found is not None:
                yield found
                continue
            stuck = outcome.stuck and outcome.conflicts >= _SLICE
            share = min(2 * share, most) if stuck else least
            yield from local.improve(share * outcome.conflicts * _WORK_PER_CONFLICT)
            if allowance is not None:
                allowance -= outcome.conflicts
                if allowance <= 0:
                    return


def _solver(search: ErrorSearch, cap: int) -> Generator[Turn, None, None]:
    literals = min(search.effort.literals, MAX_LITERALS)
    predictions = Predictions(search.tasks, search.family, cap, literals)
    fields: Evidence = {"by": "predictions", "bound": cap + 1}
    with closing(_outcomes(search, predictions, fields)) as outcomes:
        for outcome in outcomes:
            if outcome.proof is not None:
                yield outcome, fields | {"proof": outcome.proof}
            elif outcome.model is not None:
                yield outcome, evidence.predicted(predictions, outcome.model)
            else:
                yield outcome, None


def _outcomes(
    search: ErrorSearch, predictions: Predictions, fields: Evidence
) -> Generator[Outcome, None, None]:
    """The solver's side of the race. It adds to `fields` what a refutation will need."""
    tasks, family, job, effort = search.tasks, search.family, search.job, search.effort
    generators = symmetric.of_search(search)
    if not family.per_point:
        splitter = _Patient(predictions, generators)
        budget = effort.shifted_cube_conflicts if family.shifted else effort.cube_conflicts
        yield from conquer.search(
            splitter, job, budget, whole_first=False, turn=-(-budget // _LAPS), options=_OPTIONS
        )
        return
    group = symmetric.products(generators, _GROUP)
    images = [symmetry(tasks, family, field).queries for field in group]
    yield from _symmetric_learners(predictions, images, effort.symmetric_conflicts)
    if group:
        leading = _leading(search)
        predictions.prefer_greatest(images, leading)
        fields |= {"symmetries": group, "leading": leading}
    if job.is_last:
        yield from conquer.search(
            Splitter(predictions.cnf), job, whole_first=False, options=_OPTIONS
        )
        return
    sat.export(predictions.cnf, job)
    for outcome in sat.stepwise(predictions.cnf, _SLICE, [], _OPTIONS):
        sat.export_proof(predictions.cnf, job, outcome.proof)
        yield outcome


def _leading(search: ErrorSearch) -> Ints:
    """The queries of the tasks that the local search has failed most often."""
    place = search.by_blame.argsort()[search.tasks.task % search.count]
    return place.argsort(kind="stable")[:_LEADING]


def _symmetric_learners(
    predictions: Predictions, images: list[Ints], conflicts: int
) -> Iterator[Outcome]:
    """Look among the learners whose predictions some symmetry keeps. A failure proves nothing.

    A symmetry with few cycles leaves few predictions to choose, so those come first.
    """
    right = predictions.right
    by_cycles = {len(unique(least := _least_in_cycle(image))): least for image in images}
    for cycles in sorted(by_cycles)[:_SUBGROUPS]:
        cnf = Cnf("symmetric")
        cnf.clauses = list(predictions.cnf.clauses)
        for own, other in set(zip(right.tolist(), right[by_cycles[cycles]].tolist(), strict=True)):
            if own != other:
                cnf.clauses += [-own, other], [own, -other]
        outcome = sat.solve(cnf, Job(), conflicts, options=_OPTIONS)
        if outcome.proof is None:
            yield outcome


def _least_in_cycle(image: Ints) -> Ints:
    least = np.arange(len(image))
    for _ in range(len(image).bit_length()):  # `image` is the permutation to the power 2^step
        least = np.minimum(least, least[image])
        image = image[image]
    return least
