"""Both sides of a family's least error, by methods of rising cost.

The least effort needs no solver but a maximum flow. Later rounds add weights on tasks from a linear
program, longer local searches, and SAT or an integer program.
"""

from verifier.kernel.errors import BadInput
from verifier.learners.choices import TooLarge
from verifier.learners.least_error import LeastError
from verifier.provers import Job, proves
from verifier.provers.learners import quick
from verifier.provers.learners.state import Search, Step, Steps

_SMALL = 10_000  # pairs of a query and a hypothesis: the least effort is then one round
_COARSE = 100  # possible costs: with no more, counting them in SAT beats branching


def _opening(search: Search) -> list[Step]:
    """The steps of the least effort."""
    flows: list[Step] = [quick.flows] if search.family.unrestricted else []
    if len(search.tasks.task) * len(search.tasks.table.cells) < _SMALL:
        if search.job.round:
            return []
        return [quick.counting, quick.subsets, quick.descent, *flows, quick.first_learner]
    if search.question.splits:
        return [_point_by_point if search.job.round else quick.first_learner]
    if search.job.round:
        return [quick.subsets, quick.descent]
    return [quick.counting, *flows, quick.first_learner]


def _point_by_point(search: Search) -> Steps:
    from verifier.provers.learners import points

    return points.one_by_one(search)


def _race(search: Search) -> Steps:
    """Where the formula of predictions is too large, one on a few of the tasks may still fit."""
    from verifier.provers.learners import race, solving

    try:
        yield from race.race(search)
    except TooLarge:
        yield from search.run([quick.descent, solving.few_tasks, solving.satisfiability])


def _later(search: Search) -> list[Step]:
    from verifier.provers.learners import solving

    family = search.family
    early = [quick.flows] if search.level == 1 and search.readable else []
    exact = [solving.few_tasks, solving.satisfiability]
    if search.question.splits:
        return [_point_by_point]
    if search.tasks.points is None:
        # Branching suits fine costs, and free choices, whose relaxation is nearly tight.
        counts_well = family.regularized and (search.caps[1] < _COARSE or family.per_point)
        exact.insert(len(exact) if counts_well else 0, solving.integer_program)
    elif family.regularized and search.effort.literals:
        return [quick.weights, _race]
    elif family.regularized and search.count > solving.SHRINK_TASKS:
        exact = [solving.few_tasks]  # on all of so many tasks, the race is quicker
    return [*early, quick.subsets, quick.weights, quick.descent, *exact]


@proves(LeastError)
def _auto(question: LeastError, job: Job) -> Steps:
    search = Search(question, job)
    if not search.is_decided:
        yield from search.run(_later(search) if search.level else _opening(search))


@proves(LeastError, "sat", "ilp")
def _one_method(question: LeastError, job: Job) -> Steps:
    from verifier.provers.learners import solving

    search = Search(question, job)
    if search.is_decided:
        return
    yield from search.run([quick.first_learner])
    step = solving.satisfiability if job.method == "sat" else solving.integer_program
    try:
        yield from search.while_open(step) if search.level else ()
    except TooLarge as error:
        if search.is_last:
            raise BadInput(f"method {job.method} cannot take {question.name}: {error}") from None
