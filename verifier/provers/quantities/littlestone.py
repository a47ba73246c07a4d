"""Mistake trees, by a search that remembers the version spaces in which it has failed."""

from collections.abc import Iterator

import numpy as np

from verifier.kernel.fields import Ints
from verifier.kernel.question import Evidence
from verifier.provers import Job, proves
from verifier.quantities.littlestone import Littlestone

Tree = list[list[int]]  # the points of each level, and last the rows at the leaves
Sample = list[tuple[int, int]]


class MistakeTrees:
    def __init__(self, question: Littlestone) -> None:
        self._question = question
        self._trees: dict[tuple[int, bytes], Tree | None] = {}
        self.failures: list[Sample] = []

    def tree(self, members: Ints, depth: int, sample: Sample) -> Tree | None:
        """A tree of this depth in the sample's version space, which has 2^depth members or more."""
        codes = self._question.codes
        if depth == 0:
            return [[int(members[0])]]
        if depth == 1 and not self._question.is_partial:  # any two rows differ
            g, h = members[:2].tolist()
            return [[int(np.argmax(codes[g] != codes[h]))], [g, h]]
        key = depth, members.tobytes()
        if key not in self._trees:
            self._trees[key] = self._branch(members, depth, sample)
            if self._trees[key] is None:
                self.failures.append(sample)
        return self._trees[key]

    def _branch(self, members: Ints, depth: int, sample: Sample) -> Tree | None:
        """Try the most even splits first, and the smaller parts, which fail soonest."""
        splits = {x: sorted(parts) for x, parts in self._question.splits(members, depth).items()}
        for x in sorted(splits, key=lambda x: -splits[x][-2].size):
            subtrees: list[Tree] = []
            for part in splits[x]:
                if part is splits[x][-1] and not subtrees:
                    break
                within = self._question.part(members, x, part.label)
                if subtree := self.tree(within, depth - 1, [*sample, (x, part.label)]):
                    subtrees.append(subtree)
                if len(subtrees) == 2:
                    return [[x], *(left + right for left, right in zip(*subtrees, strict=True))]
        return None


@proves(Littlestone, "*")
def deepen(question: Littlestone, job: Job) -> Iterator[Evidence]:
    everyone = np.arange(len(question.codes))
    for depth in range(int(job.answer.lower or 0) + 1, len(everyone).bit_length()):
        search = MistakeTrees(question)
        tree = search.tree(everyone, depth, [])
        if tree is None:
            yield {"by": "samples", "depth": depth, "samples": search.failures}
            return
        yield {"by": "tree", "points": [x for level in tree[:-1] for x in level], "rows": tree[-1]}
