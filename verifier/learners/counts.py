"""Lower bounds for learners without a regularizer, which may use the order of a sample as a coin.

Such a learner is a whole number for each option of each decision: the orderings of the sample on
which it takes that option. Only lower bounds rest on this module.
"""

from collections.abc import Iterator, Sequence
from itertools import product
from math import lcm, prod

import numpy as np

from verifier.kernel import fields
from verifier.kernel.exact import Number
from verifier.kernel.fields import Json
from verifier.kernel.ilp import Box, Program
from verifier.learners.families import Family
from verifier.learners.game import Options
from verifier.learners.multisets import Multisets
from verifier.learners.randomized import amounts
from verifier.learners.tasks import Exact, TooLarge

MAX_OPTIONS = 200_000
SILENT = -1  # in an option's word, a point that another decision answers
Masses = tuple[int, tuple[int, ...]]  # a target, and whole masses in proportion to a distribution


class Words(Options):
    """The decisions at which a learner can pay anything, and a word for each of their options."""

    def __init__(self, multisets: Multisets, family: Family, epsilon: Number | None) -> None:
        self.multisets, self.epsilon = multisets, epsilon
        words: list[Sequence[int]] = []
        samples, sizes = [], []
        # With one hypothesis left in the version space, the learner outputs it and pays nothing.
        in_doubt = np.count_nonzero(multisets.mistakes == 0, axis=1) > 1
        for s in in_doubt.nonzero()[0].tolist():
            allowed = multisets.table.cells[family.allowed(multisets.mistakes[s])].tolist()
            for menu in self._menus(allowed) if family.unrestricted else [allowed]:
                words += menu
                samples += [s] * len(menu)
                sizes.append(len(menu))
            _limit(len(words))
        self.decision = np.arange(len(sizes)).repeat(sizes)
        self.sample = np.array(samples, dtype=np.int64)
        self.words = np.array(words, dtype=np.int64).reshape(-1, len(multisets.table.points))
        self.orderings: Exact = multisets.orderings[self.sample]

    def _menus(self, version_space: list[list[int]]) -> Iterator[list[Sequence[int]]]:
        """For `any`. An expected loss adds up over test points, and a failure does not."""
        labels = [sorted(set(column)) for column in zip(*version_space, strict=True)]
        if self.epsilon is not None:
            _limit(prod(map(len, labels)))
            yield list(product(*labels))
            return
        for x, own in enumerate(labels):
            if len(own) > 1:
                yield [[y if z == x else SILENT for z in range(len(labels))] for y in own]

    def charges(self, target: int, masses: Sequence[int]) -> Exact:
        """What each option costs a pair on one ordering, times sum(masses)^(m + 1)."""
        multisets, size = self.multisets, sum(masses)
        drawn = (multisets.mistakes[self.sample, target] == 0).nonzero()[0]
        words = self.words[drawn]
        wrong = (words != SILENT) & (words != multisets.table.cells[target])
        loss = wrong @ np.array(masses, dtype=object)
        if self.epsilon is not None:
            above = loss * self.epsilon.denominator > size * self.epsilon.numerator
            loss = above.astype(object) * size
        charges = np.zeros(len(self.words), dtype=object)
        charges[drawn] = loss * multisets.shapes.at(masses)[multisets.shape[self.sample[drawn]]]
        return charges


def _limit(options: int) -> None:
    if options > MAX_OPTIONS:
        raise TooLarge(f"there are over {MAX_OPTIONS:,} options")


class Counts(Program):
    """The least cost of the worst of some pairs, in units of 1/`scale`, over all counts.

    It has no rows. A leaf of its branch tree is a prior on the pairs, in place of multipliers.
    """

    def __init__(self, options: Words, pairs: Sequence[Masses], denominator: int = 1) -> None:
        super().__init__("counts")
        for option, orderings in enumerate(options.orderings):
            self.var(option, high=orderings)
        self._options, power = options, options.multisets.m + 1
        self.scale = lcm(*(sum(masses) for _, masses in pairs)) ** power * denominator
        self._charges = []
        for target, masses in pairs:
            charges = options.charges(target, masses) * (self.scale // sum(masses) ** power)
            self._charges.append((charges.nonzero()[0], charges[charges != 0]))

    def leaf_proves(self, bound: int, box: Box, leaf: Json) -> bool:
        pairs = fields.distinct(leaf["pairs"], len(self._charges)).tolist()
        weights = amounts(leaf["weights"], len(pairs)).tolist()
        return sum(weights) > 0 and self.least(box, pairs, weights) >= bound * sum(weights)

    def least(self, box: Box, pairs: Sequence[int], weights: Sequence[int]) -> int:
        """A lower bound on Σ weight × cost, for any counts in the box, whole or not."""
        prices = np.zeros(len(self.ranges), dtype=object)
        for pair, weight in zip(pairs, weights, strict=True):
            options, charges = self._charges[pair]
            prices[options] += weight * charges
        options = self._options
        if not len(prices):
            return 0
        # All orderings of a decision go to its cheapest option, unless the box forbids that.
        least = options.least(prices) * options.orderings[options.first]
        for d in set(options.decision[list(box)].tolist()):
            least[d] = self._least_in(box, prices, (options.decision == d).nonzero()[0].tolist())
        return int(least.sum())

    def _least_in(self, box: Box, prices: Exact, options: list[int]) -> int:
        """Each option has its least count, and the orderings to spare go to the cheapest."""
        ranges = {option: box.get(option, self.ranges[option]) for option in options}
        spare = self.ranges[options[0]][1] - sum(low for low, _ in ranges.values())
        total = 0
        for option in sorted(options, key=prices.__getitem__):
            low, high = ranges[option]
            extra = max(min(spare, high - low), 0)
            total += prices[option] * (low + extra)
            spare -= extra
        return total
