"""Definition 2.4: the fewest points on which all hypotheses differ."""

from math import prod

import numpy as np

from verifier.classes.table import MAX_CELLS, first_occurrences
from verifier.kernel import fields
from verifier.kernel.cnf import Cnf
from verifier.kernel.errors import require
from verifier.kernel.fields import Ints, Json
from verifier.kernel.question import Answer, at_least, at_most
from verifier.quantities.questions import OfClass


class LeastIdentifier(OfClass):
    name = "identifier"

    def by_points(self, points: Json) -> Answer:
        chosen = fields.distinct(points, self.codes.shape[1])
        words = len(first_occurrences(self.codes[:, chosen])) if len(chosen) else 1
        require(words == len(self.codes), "two hypotheses agree on these points")
        return at_most(len(chosen), chosen)

    def by_counting(self, size: Json) -> Answer:
        """Any `size` points carry fewer words than there are hypotheses."""
        size = fields.integer(size, 0, len(self.codes).bit_length())
        ranges = np.sort(self.codes.max(axis=0) + 1)[::-1]
        require(prod(ranges[:size].tolist()) < len(self.codes), "there are enough words")
        return at_least(size + 1)

    def by_pairs(self, size: Json, pairs: Json, proof: Json) -> Answer:
        """No `size` points separate even these pairs of hypotheses."""
        size = fields.integer(size, 0, min(self.codes.shape))
        pairs = self.pairs(pairs)
        require((len(pairs) + size) * self.codes.shape[1] <= MAX_CELLS, "the formula is too large")
        self.formula(size, pairs).refute(proof)
        return at_least(size + 1)

    def formula(self, size: int, pairs: Ints) -> Cnf:
        cnf = Cnf(f"identifier-{size}")
        chosen = [cnf.var("point", x) for x in range(self.codes.shape[1])]
        for g, h in pairs:
            cnf.add(*(chosen[x] for x in np.flatnonzero(self.codes[g] != self.codes[h])))
        cnf.at_most(chosen, size)
        return cnf
