"""The k-DS dimension, which governs list learning. See docs/trust/quantities.md."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from math import comb

import numpy as np

from verifier.classes.table import first_occurrences
from verifier.exhaustive.list_cubes import cores
from verifier.exhaustive.small_classes import Classes, batch_of
from verifier.kernel import fields
from verifier.kernel.cnf import Cnf
from verifier.kernel.errors import require
from verifier.kernel.fields import Ints, Json
from verifier.kernel.question import Answer, Evidence, at_least, at_most, fingerprint
from verifier.quantities.dimensions import refuse_if_long
from verifier.quantities.engine import Found, Measurement
from verifier.quantities.one_inclusion import lines_of
from verifier.quantities.questions import Largest
from verifier.quantities.record import Methods
from verifier.quantities.shattering import Shattered


@dataclass(frozen=True, eq=False)
class ListDimension(Largest):
    """The most points that carry words with so many `neighbours` each, in each direction."""

    name = "list-ds"
    neighbours: int

    @property
    def about(self) -> str:
        return f"{self.neighbours} in {fingerprint(self.codes)}"

    def by_words(self, points: Json, rows: Json) -> Answer:
        points = fields.distinct(points, self.codes.shape[1])
        rows = fields.distinct(rows, len(self.codes))
        words = self.codes[np.ix_(rows, points)]
        require(words.size, "the words are missing")
        require(len(first_occurrences(words)) == len(words), "a word is repeated")
        line = lines_of(words).line
        on_long_lines = np.count_nonzero(np.bincount(line)[line] > self.neighbours)
        require(on_long_lines == words.size, "a word lacks a neighbour")
        return at_least(len(points), Shattered(points, rows))

    def by_counting(self, size: Json) -> Answer:
        """On `size` points it would take more words than there are hypotheses."""
        size = fields.integer(size, 1, 64)
        require((self.neighbours + 1) ** size > len(self.codes), "there are enough hypotheses")
        return at_most(size - 1)

    def witnesses(self, size: int) -> Iterator[Evidence]:
        if self.codes.max() < self.neighbours:  # no point has enough labels
            return
        while (self.neighbours + 1) ** size <= len(self.codes):
            found = next(cores(self.codes, self.neighbours, size), None)
            if found is None:
                return
            yield {"by": "words", "points": found[0], "rows": found[1]}
            size += 1

    def literals(self, size: int) -> int:
        """About the length of the formula."""
        lines = comb(self.codes.shape[1], size) * len(self.codes) * size
        return 6 * lines * min(self.neighbours + 1, int(self.codes.max()) + 1)

    def formula(self, size: int) -> Cnf:
        """Satisfiable if some `size` points carry such words."""
        refuse_if_long(self.literals(size))
        cnf = Cnf(f"{self.name}-{size}")
        somewhere = []
        for points in combinations(range(self.codes.shape[1]), size):
            lines = defaultdict(list)
            for word in dict.fromkeys(map(tuple, self.codes[:, points].tolist())):
                somewhere.append(cnf.var("word", points, word))
                for i in range(size):
                    lines[i, word[:i] + word[i + 1 :]].append(somewhere[-1])
            for line, present in lines.items():
                # A line is unused, and then all its words are absent, or it has enough of them.
                unused = cnf.var("unused", points, line)
                for variable in present:
                    cnf.add(-unused, -variable)
                enough = self.neighbours + 1
                weights = [enough, *[1] * len(present)]
                cnf.at_most([-unused, *(-v for v in present)], len(present), weights)
        cnf.add(*somewhere)
        return cnf


def _measure(of: Measurement, name: str, k: int) -> Answer:
    return of.greatest(partial(ListDimension, neighbours=k), name)


def _tiny(of: Classes, k: int) -> Ints:
    left = of.words()
    while True:  # no word of a k-pseudocube is ever dropped
        before = left.copy()
        for line, lacks in of.directions():
            left &= lacks | (np.bitwise_count(line & of.as_set(left)[:, :, None]) > min(k, 64))
        if (left == before).all():
            return of.largest(left)


def _worded(found: Found) -> Json:
    cube = found.answer.lower_witness
    return cube and found.words(*cube)


LIST_DS = Methods(_measure, _worded, batch=batch_of(_tiny))
