"""Teaching sets and teaching orders."""

from collections.abc import Generator, Iterator

import numpy as np

from verifier.kernel.fields import Ints
from verifier.kernel.question import Evidence
from verifier.provers import Job, proves
from verifier.provers.kernel import ilp
from verifier.provers.quantities.refuting import impossible
from verifier.quantities.teaching import BestTeaching, RecursiveTeaching, Teaching, WorstTeaching

_SAMPLED = 24  # hypotheses from which the first size for peeling is guessed
_NEARBY = 100  # hypotheses of a large class that are peeled first
_FEW_CELLS = 10_000  # of a class that is soon settled without a first bound from those
_WIDE = 2  # points for each bit of the number of hypotheses, past which greedy sets come first
_LONGEST = 4  # of those sets, for whose targets a quick lower bound is sought
_SEARCHED = 12  # points of a set, past which an integer program beats the search
_TERMS = 500_000  # the most in such a program
_PROGRAMS = (0.1, 1), (1, 300), (10, 10_000), (None, None)  # CP-SAT's effort, and a tree's nodes
_NEAREST = 4  # hypotheses that are tried first, after one near them has been taken off


def _hard(question: Teaching, job: Job, hard: Ints, size: int) -> Evidence:
    literals = (len(question.subclass(hard)) + 10 * len(hard)) * question.codes.shape[1]
    return impossible(job, question.formula, literals, hard=np.sort(hard), size=size)


def _ever_easier(
    question: Teaching, targets: Ints, size: int, floor: int = 0
) -> Iterator[tuple[int, Ints]]:
    """Targets with ever smaller teaching sets, from `size` down to the least or to `floor`."""
    while size >= floor and (found := question.teachable(targets, question.everyone, size)):
        yield found
        size = len(found[1]) - 1
        targets = np.roll(targets, -int(np.argmax(targets == found[0])))


@proves(BestTeaching, "*")
def best(question: BestTeaching, job: Job) -> Iterator[Evidence]:
    for target, points in _ever_easier(question, question.everyone, guessed_size(question)):
        yield {"by": "set", "target": target, "points": points}
    yield _hard(question, job, question.everyone, len(points) - 1)


def _greedy_sets(question: Teaching) -> list[Ints]:
    """For each target, take the point at which fewest of the rivals left agree, until none does."""
    labels = question.labels
    table = np.ascontiguousarray(labels.T)
    agreeing = np.array([np.bincount(column)[column] for column in labels], dtype=np.int32)
    sets = []
    for target, first in enumerate(agreeing.argmin(axis=0).tolist()):
        points = [first]
        rivals = np.flatnonzero(labels[first] == labels[first, target])
        agrees = table[rivals[rivals != target]] == table[target]
        counts = agrees.sum(axis=0, dtype=np.int32)
        left = np.arange(len(agrees))
        while len(left):
            points.append(int(counts.argmin()))
            stays = agrees[left, points[-1]]
            counts -= agrees[left[~stays]].sum(axis=0, dtype=np.int32)
            left = left[stays]
        sets.append(np.sort(points))
    return sets


def _apart(question: Teaching, target: int) -> list[int]:
    """Rivals of which no point hits two. Those whose points hit fewest others are taken first."""
    differs = question.codes != question.codes[target]
    crowding = np.einsum("hx,x->h", differs, differs.sum(axis=0))
    rivals, left = [], np.argsort(crowding, kind="stable")[1:]  # less the target itself
    while len(left):
        rivals.append(int(left[0]))
        left = left[~differs[np.ix_(left, differs[left[0]])].any(axis=1)]
    return rivals


def _by_programs(
    question: WorstTeaching, job: Job, sets: list[Ints], size: int
) -> Generator[Evidence, None, int]:
    """Shorten the long `sets`, and raise the lower bound `size` to meet them. Gives that bound."""
    for effort, nodes in _PROGRAMS:
        for h in sorted(range(len(sets)), key=lambda h: -len(sets[h])):
            if len(sets[h]) <= max(size, _SEARCHED):
                break
            if np.count_nonzero(question.codes != question.codes[h]) > _TERMS:
                continue
            program = question.program(h)
            solution = ilp.optimum(program, job, effort)
            if solution and sum(solution) < len(sets[h]):
                sets[h] = np.flatnonzero(solution)
                if max(map(len, sets)) < (job.answer.upper or 0):
                    yield {"by": "sets", "sets": list(sets)}
            # By bisection at one node. After that each bound costs far more than the one before.
            unproved = len(sets[h]) + 1
            while size + 1 < unproved:
                bound = (size + unproved) // 2 if nodes == 1 else size + 1
                if tree := ilp.branch_tree(program, bound, nodes=nodes):
                    size = bound
                    yield {"by": "branch-tree", "target": h, "bound": bound, "tree": tree}
                else:
                    unproved = bound
    return size


@proves(WorstTeaching, "*")
def worst(question: WorstTeaching, job: Job) -> Iterator[Evidence]:
    count, width = question.codes.shape
    sets, size = [np.arange(width)] * count, 0
    if count > 1 and width > _WIDE * count.bit_length():
        sets = _greedy_sets(question)
        yield {"by": "sets", "sets": list(sets)}
        if job.method == "auto":
            longest = sorted(range(count), key=lambda h: -len(sets[h]))[:_LONGEST]
            h, rivals = max(((h, _apart(question, h)) for h in longest), key=lambda x: len(x[1]))
            size = len(rivals)
            yield {"by": "apart", "target": h, "rivals": rivals}
            size = yield from _by_programs(question, job, sets, size)
    for h, target in enumerate(question.everyone[:, None]):
        if len(sets[h]) <= size:
            continue
        found = question.teachable(target, question.everyone, size)
        if found is None:
            *_, found = (h, sets[h]), *_ever_easier(question, target, len(sets[h]) - 1, size + 1)
            size = len(found[1])
            yield _hard(question, job, target, size - 1)
        sets[h] = found[1]
    yield {"by": "sets", "sets": sets}


@proves(RecursiveTeaching, "*")
def recursive(question: RecursiveTeaching, job: Job) -> Iterator[Evidence]:
    """Peel with a guessed size. Raise it while that is stuck, or else lower it until it is."""
    is_large = len(question.codes) > 4 * _NEARBY and question.codes.size > _FEW_CELLS
    if is_large:  # what is stuck in a part is a quick lower bound
        distances = (question.codes != question.codes[0]).sum(axis=1)
        hard, size = hardest(question, np.argsort(distances, kind="stable")[:_NEARBY])
        yield _hard(question, job, hard, size - 1)
    size = guessed_size(question)
    while True:
        plan: dict[int, Ints] = {}
        stuck = peel(question, question.everyone, size, plan)
        while len(stuck):
            yield _hard(question, job, stuck, size)
            size += 1
            stuck = peel(question, stuck, size, plan)
        yield {"by": "order", "order": list(plan), "sets": list(plan.values())}
        size = max(map(len, plan.values())) - 1


def hardest(question: RecursiveTeaching, members: Ints) -> tuple[Ints, int]:
    """The subclass of these members that is hardest to teach, and its td_min."""
    size = 0
    while len(harder := peel(question, members, size, {})):
        members, size = harder, size + 1
    return members, size


def guessed_size(question: Teaching) -> int:
    """The fewest points that teach one of a few hypotheses, but at most log₂ of the class."""
    count = len(question.codes)
    sampled = question.everyone[:: count // _SAMPLED + 1]
    most = count.bit_length() - 1
    enough = (size for size in range(most) if question.teachable(sampled, question.everyone, size))
    return next(enough, most)


def peel(question: RecursiveTeaching, left: Ints, size: int, plan: dict[int, Ints]) -> Ints:
    """Move hypotheses that `size` points teach from `left` to `plan`. Gives the stuck ones."""
    labels = question.labels
    while found := question.teachable(left, left, size):
        target, plan[target] = found
        # Those that have just failed go last, and the nearest ones, which gain most, go first.
        left = np.roll(left, -int(np.argmax(left == target)))[1:]
        if not len(left):
            break
        distances = (labels != labels[:, target, None]).sum(axis=0, dtype=np.uint32)[left]
        nearest = np.flatnonzero(distances == distances.min())[:_NEAREST]
        left = np.concatenate([left[nearest], np.delete(left, nearest)])
    return left
