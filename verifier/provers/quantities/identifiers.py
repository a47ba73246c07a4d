"""A least identifier: greedily from above, then SAT over the pairs that are hardest to separate."""

from collections.abc import Iterator
from itertools import accumulate
from math import isqrt
from operator import mul

import numpy as np

from verifier.classes.table import MAX_CELLS, first_occurrences
from verifier.kernel.fields import Ints
from verifier.kernel.question import Evidence
from verifier.provers import Job, proves
from verifier.provers.kernel import sat
from verifier.quantities.identifiers import LeastIdentifier

_COMPARISONS = 30_000_000  # cells compared in the search for close pairs
_COMPARED = 2_000  # hypotheses in that search
_LITERALS = 100_000  # in the first formula
_ROUNDS, _CONFLICTS = 30, 50_000


@proves(LeastIdentifier, "auto", "sat")
def least(question: LeastIdentifier, job: Job) -> Iterator[Evidence]:
    codes = question.codes
    best = _greedy(codes)
    yield {"by": "points", "points": best}
    ranges = sorted((codes.max(axis=0) + 1).tolist(), reverse=True)
    too_few = next(i for i, words in enumerate(accumulate(ranges, mul)) if words >= len(codes))
    yield {"by": "counting", "size": too_few}
    pairs = _close_pairs(codes)
    for _ in range(_ROUNDS):
        size = len(best) - 1
        if (len(pairs) + size) * codes.shape[1] > MAX_CELLS // 10:
            return
        outcome = sat.solve(question.formula(size, pairs), job, _CONFLICTS)
        if outcome.proof is not None:
            yield {"by": "pairs", "size": size, "pairs": pairs, "proof": outcome.proof}
        if outcome.model is None:
            return
        points = [x for x in range(codes.shape[1]) if x + 1 in outcome.model]
        missed = _collisions(codes[:, points])
        if len(missed):
            pairs = np.vstack([pairs, missed[:100]])
        else:
            best = points
            yield {"by": "points", "points": best}


def _greedy(codes: Ints) -> list[int]:
    """Take the point that splits the hypotheses into most groups, until each is alone."""
    points, groups = [], np.zeros(len(codes), dtype=np.int64)
    while len(codes) > 1:
        keys = groups[:, None] * (codes.max() + 1) + codes
        points.append(int((np.diff(np.sort(keys, axis=0), axis=0) > 0).sum(axis=0).argmax()))
        _, groups, sizes = np.unique(keys[:, points[-1]], return_inverse=True, return_counts=True)
        codes, groups = codes[sizes[groups] > 1], groups[sizes[groups] > 1]
    return sorted(points)


def _close_pairs(codes: Ints) -> Ints:
    """Pairs with small, distinct disagreement sets, among as many hypotheses as we can compare."""
    count = min(len(codes), _COMPARED, max(2, isqrt(2 * _COMPARISONS // codes.shape[1])))
    differ = np.vstack([codes[h + 1 : count] != codes[h] for h in range(count)])
    kept = first_occurrences(np.packbits(differ, axis=1))  # type: ignore[arg-type]
    sizes = differ[kept].sum(axis=1)
    order = np.argsort(sizes, kind="stable")
    enough = np.searchsorted(sizes[order].cumsum(), _LITERALS) + 1
    return np.column_stack(np.triu_indices(count, 1))[kept[order[:enough]]]


def _collisions(words: Ints) -> Ints:
    order = np.lexsort(words.T)
    same = (words[order[1:]] == words[order[:-1]]).all(axis=1)
    return np.compress(same, np.column_stack([order[:-1], order[1:]]), axis=0)
