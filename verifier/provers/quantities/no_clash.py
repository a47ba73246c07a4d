"""Sets that do not clash: by local search, by splitting, and by SAT over the pairs that matter."""

from collections.abc import Iterator
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from verifier.kernel.bits import Marks
from verifier.kernel.fields import Ints
from verifier.kernel.jit import inner
from verifier.kernel.question import Evidence
from verifier.provers import Job, proves
from verifier.provers.kernel import conquer, sat
from verifier.provers.kernel.splitting import Splitter
from verifier.provers.quantities.one_inclusion import densest
from verifier.provers.quantities.single_points import SinglePoints
from verifier.quantities.dimensions import MAX_LITERALS
from verifier.quantities.no_clash import NoClashTeaching
from verifier.quantities.one_inclusion import Density
from verifier.quantities.single_points import MAX_WORDS, METER, words_needed
from verifier.quantities.teaching import Lessons

_ALL_PAIRS = 50_000  # pairs that a first formula may have
_SMALL = 10_000_000  # hypotheses² × points, up to which a try with nothing compiled comes first
_TINY = 600_000  # the same, up to which that try has a formula
_SWEEPS = 4  # over the hypotheses, in that try
_FIRST_STEPS = 800_000
_FIRST_CONFLICTS = 3_000
_TELLERS = 400_000  # literals, up to which the stronger formula for size 1 is used
_MOVES = 10, 300, 10_000  # of the local search, for each hypothesis, in each round
_STEPS = 2 * 10**8, 3 * 10**9, 3 * 10**10  # of splitting
_CONFLICTS = 0, 20_000, 100_000
_WORK = 3_000_000_000  # the most cells that one local search compares
_LITERALS = MAX_LITERALS // 4
_WEIGHTS = 1 << 22


@proves(NoClashTeaching, "*")
def least(question: NoClashTeaching, job: Job) -> Iterator[Evidence]:
    """After the counts, local search, splitting and SAT take turns with ever more effort."""
    codes = question.codes
    yield {"by": "part", "members": densest(Density(codes))[0]}
    yield from _counts(question)
    if question.has_weak_examples():
        yield {"by": "scores"}
    formulas = _Formulas(question, job)
    single = cache(lambda: SinglePoints(question))

    def splitting(steps: int) -> Iterator[Evidence]:
        if job.method == "auto" and not job.answer.at_least(2) and words_needed(codes) <= MAX_WORDS:
            yield from single().go_on(steps)

    if len(codes) * codes.size <= _SMALL:
        size = int(job.answer.lower or 0)
        while not (sets := _greedy(question, size)):
            size += 1
        yield {"by": "sets", "sets": sets}
        yield from splitting(_FIRST_STEPS)
        if job.answer.at_least(2) and len(codes) * codes.size <= _TINY:
            yield from formulas.from_below(_FIRST_CONFLICTS)
    for moves, steps, conflicts in zip(_MOVES, _STEPS, _CONFLICTS, strict=True):
        size = int(job.answer.lower or 0)
        while not job.answer.at_most(size):
            if sets := _local_search(codes, size, moves):
                yield {"by": "sets", "sets": sets}
            size += 1
        yield from splitting(steps)
        if conflicts:
            yield from formulas.from_below(conflicts)
    yield from formulas.from_below(None)


def _counts(question: NoClashTeaching) -> Iterator[Evidence]:
    """With two labels, widening pays most at twice the size."""
    points = question.codes.shape[1]
    for size in range(min(points, 20) + 1):
        widths = range(size, min(points, 2 * size) + 1)
        width = next((width for width in widths if question.lacks_samples(size, width)), None)
        if width is None:
            return
        if width == size:
            yield {"by": "counting", "size": size}
        else:
            yield {"by": "widening", "size": size, "width": width}


class _Formulas:
    """A pair joins the formula once some sets that it proposes clash there."""

    def __init__(self, question: NoClashTeaching, job: Job) -> None:
        self._question, self._job = question, job

    @cached_property
    def _pairs(self) -> Ints:
        return _close_pairs(self._question.codes)

    def from_below(self, conflicts: int | None) -> Iterator[Evidence]:
        question, job = self._question, self._job
        while question.literals(size := int(job.answer.lower or 0), 0) <= _LITERALS:
            pairs = self._pairs
            if question.literals(size, len(pairs)) > _LITERALS:
                return
            claim: Evidence = {"by": "undominated", "size": size, "pairs": pairs}
            if size == 1 and question.teller_literals(pairs) <= _TELLERS:
                claim, cnf = {"by": "tellers", "pairs": pairs}, question.tellers(pairs)
            else:
                cnf = question.formula(size, pairs, question.undominated)
            if conflicts is None:
                outcome = conquer.solve(Splitter(cnf), job)
            else:
                outcome = sat.solve(cnf, job, conflicts)
            if outcome.proof is not None:
                yield claim | {"proof": outcome.proof}
                continue
            if outcome.model is None:
                return
            chosen = np.zeros(question.codes.shape, bool)
            for h, x in sat.true_names(cnf, outcome.model, "in"):
                chosen[h, x] = True
            sets = [np.flatnonzero(row)[:size] for row in chosen]
            clashes = question.clashes(Lessons(question.everyone, sets))
            if not len(clashes):
                yield {"by": "sets", "sets": sets}
            self._pairs = np.vstack([pairs, clashes])


def _close_pairs(codes: Ints) -> Ints:
    """Each hypothesis with its nearest ones: with all, in a small class."""
    pairs = set()
    for h, word in enumerate(codes):
        nearest = np.argsort((codes != word).sum(axis=1), kind="stable")
        others = nearest[1 : 2 + _ALL_PAIRS // len(codes)].tolist()
        pairs |= {(min(g, h), max(g, h)) for g in others}
    return np.array(sorted(pairs), np.int64).reshape(-1, 2)


def _greedy(question: NoClashTeaching, size: int) -> list[Ints]:
    """Each in turn takes the points that hit most of those whose own sets do not tell it apart."""
    codes, random = question.codes, np.random.default_rng(0)
    chosen = np.zeros(codes.shape, bool)
    for _ in range(_SWEEPS):
        for h in random.permutation(len(codes)):
            differs = codes != codes[h]
            left = differs[~(differs & chosen).any(axis=1)]
            chosen[h] = False
            for _ in range(size):
                x = np.argmax(left.sum(axis=0) + random.random(codes.shape[1]))
                chosen[h, x] = True
                left = left[~left[:, x]]
        sets = [np.flatnonzero(row) for row in chosen]
        if not len(question.clashes(Lessons(question.everyone, sets))):
            return sets
    return []


class _Walk(NamedTuple):
    """The state of a local search. Each pair that clashes has an `unsure` member."""

    sets: Ints
    unsure: Marks
    weights: NDArray[np.int32]  # of each pair, which may share it with others: see `_weight_at`


def _local_search(codes: Ints, size: int, moves: int) -> list[Ints]:
    """A set of `size` points for each hypothesis such that none clash, or else nothing."""
    height, width = codes.shape
    random = np.random.default_rng(0)
    sets = np.array([random.choice(width, size, replace=False) for _ in range(height)])
    words = np.ascontiguousarray(codes, np.int32)
    walk = _Walk(sets, np.ones(height, bool), np.ones(min(height**2, _WEIGHTS), np.int32))
    cost = height * (2 * size + 1 + (size * width >> size)) + size * width
    moves = max(min(moves * height, _WORK // cost), 4 * height * size, height)
    done = 0
    while done < moves:
        piece = min(METER.slice() // cost + 1, moves - done)
        done += piece
        dice = random.integers(0, 1 << 30, (piece, 2))
        if METER.fastest(_move, piece * cost)(words, walk, dice):
            return list(np.sort(sets, axis=1))
    return []


@inner
def _weight_at(walk: _Walk, g: int, h: int) -> int:
    return (min(g, h) * len(walk.sets) + max(g, h)) % len(walk.weights)


def _move(words: NDArray[np.int32], walk: _Walk, dice: Ints) -> bool:
    """For each row of `dice`, let a hypothesis that clashes swap a point. Says if no clash is left.

    It makes the swap that leaves the least weight of clashes, and those then grow heavier.
    """
    sets, unsure, weights = walk
    height, width = words.shape
    size = sets.shape[1]
    exposed = np.zeros(height, np.int64)  # the rivals that at most one point of its set hits
    hit_by = np.zeros(height, np.int64)  # the place of that point in the set, or `size`
    loss = np.zeros((size + 1, width), np.int64)  # [i, x]: of the rivals hit by i, those x misses
    for roll in dice:
        candidates = np.flatnonzero(unsure)
        if not len(candidates):
            return True
        h = candidates[roll[0] % len(candidates)]
        count = clashes = 0
        for g in range(height):
            differences = int(g == h)
            for i in range(size):
                differences += words[g, sets[g, i]] != words[h, sets[g, i]]
            if differences:  # its own set tells it from h
                continue
            hit_by[count] = size
            for i in range(size):
                if words[g, sets[h, i]] != words[h, sets[h, i]]:
                    differences += 1
                    hit_by[count] = i
            if differences <= 1:
                exposed[count] = g
                count += 1
                clashes += differences == 0
        unsure[h] = clashes > 0
        if not clashes or not size:
            continue
        loss[:] = 0
        for j in range(count):
            g, i = exposed[j], hit_by[j]
            weight = weights[_weight_at(walk, g, h)]
            for x in range(width):
                loss[i, x] += weight * (words[g, x] == words[h, x])
        place, point, least = 0, sets[h, 0], 1 << 62
        for step in range(size * width):
            i, x = divmod((roll[1] + step) % (size * width), width)
            if loss[i, x] + loss[size, x] < least and (x == sets[h, i] or x not in sets[h]):
                place, point, least = i, x, loss[i, x] + loss[size, x]
        is_stuck = least == loss[place, sets[h, place]] + loss[size, sets[h, place]]
        sets[h, place] = point
        for j in range(count):
            g = exposed[j]
            if hit_by[j] in (place, size) and words[g, point] == words[h, point]:
                unsure[g] = True
                weights[_weight_at(walk, g, h)] += is_stuck
    return not unsure.any()
