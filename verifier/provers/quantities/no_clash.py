"""Sets that do not clash: by local search, and then by SAT over the pairs that matter."""

from collections.abc import Iterator
from itertools import count

import numpy as np
from numpy.typing import NDArray

from verifier.kernel.fields import Ints
from verifier.kernel.jit import fastest
from verifier.kernel.question import Evidence
from verifier.provers import Job, proves
from verifier.provers.kernel import conquer
from verifier.provers.kernel.splitting import Splitter
from verifier.provers.quantities.one_inclusion import densest
from verifier.quantities.dimensions import MAX_LITERALS
from verifier.quantities.no_clash import NoClashTeaching, sample_counts
from verifier.quantities.one_inclusion import Density
from verifier.quantities.teaching import Lessons

_ALL_PAIRS = 50_000  # pairs that a first formula may have
_SMALL = 40  # hypotheses, up to which SAT is quicker than compiling the local search
_MOVES = 200  # of the local search, for each hypothesis
_WORK = 3_000_000_000  # the most cells that one local search compares


@proves(NoClashTeaching, "*")
def least(question: NoClashTeaching, job: Job) -> Iterator[Evidence]:
    codes = question.codes
    yield {"by": "part", "members": densest(Density(codes))[0]}
    for size, samples in enumerate(sample_counts(codes, min(codes.shape[1], 20))):
        if samples >= len(codes):
            break
        yield {"by": "counting", "size": size}
    if len(codes) > _SMALL:
        for size in count(int(job.answer.lower or 0)):
            if sets := _local_search(codes, size):
                yield {"by": "sets", "sets": sets}
                break
    pairs = _close_pairs(codes)
    while question.literals(size := int(job.answer.lower or 0), len(pairs)) <= MAX_LITERALS // 4:
        outcome = conquer.solve(Splitter(question.formula(size, pairs)), job)
        if outcome.model is None:
            yield {"by": "refutation", "size": size, "pairs": pairs, "proof": outcome.proof}
            continue
        chosen = np.isin(np.arange(1, codes.size + 1), list(outcome.model)).reshape(codes.shape)
        sets = [np.flatnonzero(row) for row in chosen]
        clashes = question.clashes(Lessons(question.everyone, sets))
        if not len(clashes):
            yield {"by": "sets", "sets": sets}
        pairs = np.vstack([pairs, clashes])


def _close_pairs(codes: Ints) -> Ints:
    """Each hypothesis with its nearest ones: with all, in a small class."""
    pairs = set()
    for h, word in enumerate(codes):
        nearest = np.argsort((codes != word).sum(axis=1), kind="stable")
        others = nearest[1 : 2 + _ALL_PAIRS // len(codes)].tolist()
        pairs |= {(min(g, h), max(g, h)) for g in others}
    return np.array(sorted(pairs), np.int64).reshape(-1, 2)


def _local_search(codes: Ints, size: int) -> list[Ints]:
    """A set of `size` points for each hypothesis such that none clash, or else nothing."""
    height, width = codes.shape
    random = np.random.default_rng(0)
    sets = np.array([random.choice(width, size, replace=False) for _ in range(height)])
    columns = np.ascontiguousarray(codes.T, np.int32)
    unsure = np.ones(height, bool)
    cost = height * (2 * size + width) + 1
    moves = max(min(_MOVES * height, _WORK // cost), 4 * height)
    piece = 200_000_000 // cost + 1  # short, so that Ctrl-C is seen
    for done in range(0, moves, piece):
        dice = random.integers(0, 1 << 30, (min(piece, moves - done), size + 2))
        if fastest(_move, moves * cost)(columns, sets, unsure, dice):
            return list(np.sort(sets, axis=1))
    return []


def _move(columns: NDArray[np.int32], sets: Ints, unsure: Ints, dice: Ints) -> bool:
    """For each row of `dice`, give a hypothesis that clashes a new set. Says if no clash is left.

    Each pair that clashes has an `unsure` member.
    """
    width, height = columns.shape
    size = sets.shape[1]
    rivals = np.zeros(height, np.int64)
    for roll in dice:
        candidates = np.flatnonzero(unsure)
        if not len(candidates):
            return True
        h = candidates[roll[size] % len(candidates)]
        unsure[h] = False
        left = 0
        clashing = False
        for g in range(height):  # the rivals are those whose own sets do not tell them from h
            differences = 0
            for x in sets[g]:
                differences += columns[x, g] != columns[x, h]
            if g != h and not differences:
                rivals[left] = g
                left += 1
                for x in sets[h]:
                    differences += columns[x, g] != columns[x, h]
                clashing |= not differences
        if not clashing:
            continue
        for i in range(size):  # greedily, but now and then from a random first point
            best, most = roll[i] % width, -1
            for step in range(width if i or roll[size + 1] % 4 else 1):
                x = (roll[i] + step) % width
                hit = 0
                for g in rivals[:left]:
                    hit += columns[x, g] != columns[x, h]
                if hit > most and x not in sets[h, :i]:
                    best, most = x, hit
            sets[h, i] = best
            kept = 0
            for g in rivals[:left]:
                rivals[kept] = g
                kept += columns[best, g] == columns[best, h]
            left = kept
        for g in rivals[:left]:
            unsure[g] = True
    return not unsure.any()
