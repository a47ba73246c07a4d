"""The no-clash teaching dimension, nctd. See docs/trust/quantities.md.

Each hypothesis h has a set T(h) of points. Two of them *clash* if they agree on T(g) ∪ T(h).
"""

from functools import cached_property
from math import ceil, comb

import numpy as np

from verifier.exhaustive import small_graphs
from verifier.kernel import fields
from verifier.kernel.bits import Marks, as_numbers
from verifier.kernel.cnf import Cnf
from verifier.kernel.errors import require
from verifier.kernel.fields import Ints, Json
from verifier.kernel.question import Answer, at_least, at_most
from verifier.quantities.dimensions import refuse_if_long
from verifier.quantities.one_inclusion import Density
from verifier.quantities.questions import admit, least
from verifier.quantities.record import Methods
from verifier.quantities.single_points import Cases, check_splits
from verifier.quantities.teaching import Lessons, WithLessons, worded_lessons

MAX_REPLACEMENTS = 64  # points that are tried in place of another. It is part of an encoding


def sample_counts(codes: Ints, size: int) -> list[int]:
    """For k = 0 to `size`, the samples of k points whose labels the class has at those points."""
    counts = [1] + [0] * size
    for labels in (codes.max(axis=0) + 1).tolist():  # `counts` is right for the points so far
        for k in range(size, 0, -1):
            counts[k] += labels * counts[k - 1]
    return counts


class NoClashTeaching(WithLessons):
    name = "no-clash-teaching"

    def by_sets(self, sets: Json) -> Answer:
        lessons = self.lessons(self.everyone, sets)
        require(not len(self.clashes(lessons)), "two hypotheses clash")
        return at_most(lessons.size, lessons)

    def clashes(self, lessons: Lessons) -> Ints:
        """For each hypothesis that clashes with an earlier one, one such pair."""
        chosen = np.zeros(self.codes.shape, bool)
        for h, points in zip(*lessons, strict=True):
            chosen[h, points] = True
        pairs = []
        for h, points in zip(*lessons, strict=True):
            rivals = self.agreeing(h, points)
            rivals = rivals[rivals < h]
            told_apart = (chosen[rivals] & (self.codes[rivals] != self.codes[h])).any(axis=1)
            pairs += [(g, h) for g in rivals[~told_apart][:1]]
        return np.array(pairs, np.int64).reshape(-1, 2)

    def by_part(self, members: Json) -> Answer:
        """On each line, all members but one need the line's point. This part has too many lines."""
        dense = Density(self.codes).by_part(members)
        return at_least(ceil(dense.lower or 0), dense.lower_witness)

    def by_counting(self, size: Json) -> Answer:
        """There are fewer samples of `size` points than hypotheses."""
        return self.by_widening(size, size)

    def by_widening(self, size: Json, width: Json) -> Answer:
        size = fields.integer(size, 0, min(self.codes.shape[1], 64))
        width = fields.integer(width, size, min(self.codes.shape[1], 64))
        require(self.lacks_samples(size, width), "there are enough samples")
        return at_least(size + 1)

    def lacks_samples(self, size: int, width: int) -> bool:
        """Widen each set of `size` points to `width` in every way. No two give the same sample."""
        needed = len(self.codes) * comb(self.codes.shape[1] - size, width - size)
        return sample_counts(self.codes, width)[width] < needed

    def by_splits(self, hypotheses: Json) -> Answer:
        """With one point each, two clash in every case that these splits lead to."""
        splits = fields.indices(hypotheses, len(self.codes))
        check_splits(Cases.start(self.codes, self.undominated), splits)
        return at_least(2)

    def by_scores(self) -> Answer:
        require(self.has_weak_examples(), "single examples hit enough hypotheses")
        return at_least(2)

    def has_weak_examples(self) -> bool:
        """Whether the examples that hit most cannot tell all pairs apart, with one each.

        No two hypotheses have the same example, and any m of those hit C(m, 2) times or more.
        """
        height = len(self.codes)
        sizes = np.concatenate([np.bincount(column) for column in self.labels])
        scores = np.sort(height - sizes)[-height:]
        return bool((scores.cumsum() < np.arange(len(scores)).cumsum()).any())

    def by_refutation(self, size: Json, pairs: Json, proof: Json) -> Answer:
        """With sets of `size` points, even one of these pairs clashes."""
        return self._refuted(size, pairs, proof, None)

    def by_undominated(self, size: Json, pairs: Json, proof: Json) -> Answer:
        """The same, where each hypothesis has only points that no other point can replace."""
        return self._refuted(size, pairs, proof, self.undominated)

    def _refuted(self, size: Json, pairs: Json, proof: Json, allowed: Marks | None) -> Answer:
        size = fields.integer(size, 0, self.codes.shape[1])
        self.formula(size, self.pairs(pairs), allowed).refute(proof)
        return at_least(size + 1)

    def by_tellers(self, pairs: Json, proof: Json) -> Answer:
        """With one point each, even one of these pairs clashes."""
        self.tellers(self.pairs(pairs)).refute(proof)
        return at_least(2)

    def teller_literals(self, pairs: Ints) -> int:
        return 2 * int(self.undominated.sum(axis=1)[pairs].sum())

    def tellers(self, pairs: Ints) -> Cnf:
        """As `formula` for size 1, with a variable for which one of a pair tells the two apart."""
        refuse_if_long(self.teller_literals(pairs))
        cnf = Cnf(f"{self.name}-tellers")
        allowed = [np.flatnonzero(row).tolist() for row in self.undominated]
        chosen = [{x: cnf.var("in", h, x) for x in points} for h, points in enumerate(allowed)]
        for variables in chosen:
            cnf.add(*variables.values())
        for g, h in pairs.tolist():
            first, differs = cnf.var("tells", g, h), (self.codes[g] != self.codes[h]).tolist()
            for tells, variables in ((first, chosen[g]), (-first, chosen[h])):
                cnf.add(-tells, *(v for x, v in variables.items() if differs[x]))
                cnf.clauses += [[-tells, -v] for x, v in variables.items() if not differs[x]]
        return cnf

    @cached_property
    def undominated(self) -> Marks:
        """For each h and x: no point that is kept before x hits all the rivals that x does."""
        allowed = np.zeros(self.codes.shape, bool)
        for h, word in enumerate(self.codes):
            differs = self.labels != word[:, None]
            hits, kept = as_numbers(differs), list[int]()
            for x in np.argsort(-differs.sum(axis=1), kind="stable").tolist():
                if all(hits[x] & ~other for other in kept[:MAX_REPLACEMENTS]):
                    kept.append(hits[x])
                    allowed[h, x] = True
        return allowed

    def literals(self, size: int, pairs: int) -> int:
        """About the length of the formula."""
        return 5 * self.codes.size * (size + 1) + pairs * int(self.codes.shape[1])

    def formula(self, size: int, pairs: Ints, allowed: Marks | None = None) -> Cnf:
        """Satisfiable if, with sets of `size` allowed points, none of these pairs clashes."""
        refuse_if_long(self.literals(size, len(pairs)))
        cnf = Cnf(f"{self.name}-{size}")
        chosen = np.zeros(self.codes.shape, np.int64)  # 0 where a point is not allowed
        for h, x in np.argwhere(chosen == 0 if allowed is None else allowed).tolist():
            chosen[h, x] = cnf.var("in", h, x)
        for variables in chosen:
            cnf.at_most(variables[variables > 0].tolist(), size)
        for pair in pairs:
            telling = chosen[pair][:, self.codes[pair[0]] != self.codes[pair[1]]]
            cnf.add(*telling[telling > 0].tolist())
        return cnf


NCTD = Methods(
    least(NoClashTeaching),
    lambda found: worded_lessons(found, "dense", "sets"),
    opening=admit,
    batch=small_graphs.nctd,
)
