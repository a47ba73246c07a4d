"""Whether nctd is at most 1, by splitting cases."""

from collections.abc import Iterator

import numpy as np

from verifier.kernel.bits import first_of
from verifier.kernel.fields import Ints
from verifier.kernel.jit import lean, ones
from verifier.kernel.question import Evidence
from verifier.quantities.no_clash import NoClashTeaching
from verifier.quantities.single_points import ALIVE, METER, Cases, narrow, split

_SPLITS = 20_000_000  # the most that a certificate gets


class SinglePoints:
    """A search that can be taken up again."""

    def __init__(self, question: NoClashTeaching) -> None:
        self._cases = Cases.start(question.codes, question.undominated)
        self._failures = np.ones(len(question.codes), np.int64)
        self._splits = np.zeros(_SPLITS, np.int64)
        self._depth = self._done = 0

    def go_on(self, steps: int) -> Iterator[Evidence]:
        """The points, or the splits that rule them out, if so many more steps find either."""
        while steps > 0 and self._done < _SPLITS:
            state = self._cases, self._failures, self._splits, self._depth, self._done
            allowed = min(steps, METER.slice())
            self._depth, self._done, used, is_found = METER.fastest(_search)(*state, allowed)
            METER.add(used)
            steps -= used
            if is_found:
                left = self._cases.left[self._depth]
                yield {"by": "sets", "sets": [[first_of(points)] for points in left]}
                return
            if self._depth < 0:
                yield {"by": "splits", "hypotheses": self._splits[: self._done].copy()}
                return


@lean
def _search(
    cases: Cases, failures: Ints, splits: Ints, depth: int, done: int, allowed: int
) -> tuple[int, int, int, bool]:
    """Go on. Gives the depth, the splits done, the steps, and whether each has one point left.

    It splits on whoever has fewest points for each dead end that it had a part in.
    """
    height, words = cases.left.shape[1:]
    steps = 0
    while depth >= 0 and steps < allowed and done < len(splits):
        work, emptied, cause = narrow(cases, depth)
        steps += work
        if emptied != ALIVE:
            failures[emptied] += 1
            failures[cause] += 1
            depth -= 1
            continue
        h, fewest = -1, 0
        for g in range(height):
            count = 0
            for w in range(words):
                count += ones(cases.left[depth, g, w])
            if count > 1 and (h < 0 or count * failures[h] < fewest * failures[g]):
                h, fewest = g, count
        if h < 0:
            return depth, done, steps, True
        split(cases, depth, h)
        splits[done] = h
        depth += 1
        done += 1
    return depth, done, steps, False
