"""Both sides of a family's least error, by methods of rising cost.

The least effort needs no solver but a maximum flow. Later rounds add weights on tasks from a linear
program, longer local searches, and SAT or an integer program.
"""

from verifier.kernel.errors import BadInput
from verifier.learners.least_error import LeastError
from verifier.learners.tasks import TooLarge
from verifier.provers import Job, proves
from verifier.provers.learners.least_error import without_formulas
from verifier.provers.learners.least_error.state import ErrorSearch, Step, Steps

_SMALL = 10_000  # pairs of a query and a hypothesis: the least effort is then one round
_COARSE = 100  # possible costs: with no more, counting them in SAT beats branching


def _opening(search: ErrorSearch) -> list[Step]:
    """The steps of the least effort."""
    if search.family.constant:
        return [without_formulas.constant]
    flows: list[Step] = [without_formulas.flows] if search.family.unrestricted else []
    if len(search.tasks.task) * len(search.tasks.table.cells) < _SMALL:
        if search.job.round:
            return []
        return [
            without_formulas.counting,
            without_formulas.merged_counting,
            without_formulas.subsets,
            without_formulas.descent,
            without_formulas.contested_count,
            *flows,
            without_formulas.first_learner,
        ]
    if search.question.splits:
        return [_point_by_point if search.job.round else without_formulas.first_learner]
    if search.job.round:
        return [
            without_formulas.subsets,
            without_formulas.descent,
            without_formulas.contested_count,
        ]
    counts = [without_formulas.counting, without_formulas.merged_counting]
    return [*counts, without_formulas.first_hypothesis, *flows, without_formulas.first_learner]


def _point_by_point(search: ErrorSearch) -> Steps:
    from verifier.provers.learners.least_error import point_by_point

    return point_by_point.one_by_one(search)


def _race(search: ErrorSearch) -> Steps:
    """Where the formula of predictions is too large, one on a few of the tasks may still fit."""
    from verifier.provers.learners.least_error import model_or_refutation, option_formulas

    try:
        yield from model_or_refutation.race(search)
    except TooLarge:
        yield from search.run(
            [without_formulas.descent, option_formulas.few_tasks, option_formulas.satisfiability]
        )


def _later(search: ErrorSearch) -> list[Step]:
    from verifier.provers.learners.least_error import option_formulas

    family = search.family
    early = [without_formulas.flows] if search.level == 1 and search.readable else []
    exact = [option_formulas.few_tasks, option_formulas.satisfiability]
    if search.question.splits:
        return [_point_by_point]
    if search.tasks.points is None:
        # Branching suits fine costs, and free choices, whose relaxation is nearly tight.
        counts_well = family.regularized and (search.caps[1] < _COARSE or family.per_point)
        exact.insert(len(exact) if counts_well else 0, option_formulas.integer_program)
    elif family.regularized and search.effort.literals:
        return [without_formulas.weights, without_formulas.merged_counting, _race]
    elif family.regularized and search.count > option_formulas.SHRINK_TASKS:
        exact = [option_formulas.few_tasks]  # on all of so many tasks, the race is quicker
    return [
        *early,
        without_formulas.subsets,
        without_formulas.weights,
        without_formulas.merged_counting,
        without_formulas.descent,
        *exact,
    ]


@proves(LeastError)
def _auto(question: LeastError, job: Job) -> Steps:
    search = ErrorSearch(question, job)
    job.again = True
    yield from search.run(_later(search) if search.level else _opening(search))


@proves(LeastError, "sat", "ilp")
def _one_method(question: LeastError, job: Job) -> Steps:
    from verifier.provers.learners.least_error import option_formulas

    search = ErrorSearch(question, job)
    job.again = True
    first = (
        without_formulas.constant if question.family.constant else without_formulas.first_learner
    )
    yield from search.run([first])
    step = (
        option_formulas.satisfiability if job.method == "sat" else option_formulas.integer_program
    )
    try:
        yield from search.while_open(step) if search.level else ()
    except TooLarge as error:
        if job.is_last:
            raise BadInput(f"method {job.method} cannot take {question.name}: {error}") from None
