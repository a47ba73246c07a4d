"""Questions about shattering, and their formulas. See docs/trust/dimensions.md."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from hashlib import sha256
from itertools import combinations, pairwise, product
from math import comb

import numpy as np

from verifier.kernel import fields
from verifier.kernel.cnf import Cnf
from verifier.kernel.errors import Stopped, refuse_above, require
from verifier.kernel.fields import Ints, Json
from verifier.kernel.hints import Hints
from verifier.kernel.question import Answer, Question, at_least, at_most, fingerprint, no, yes
from verifier.quantities.engine import Found, Measurement, codes_of
from verifier.quantities.record import Methods, is_binary
from verifier.quantities.reduction import narrowed
from verifier.quantities.shattering import (
    KINDS,
    Shattered,
    ShatteredSetSearch,
    batch,
    dimension,
)

MAX_LITERALS = 20_000_000
Word = tuple[int, ...]


def refuse_if_long(literals: int) -> None:
    refuse_above(MAX_LITERALS, literals, "literals in a formula")


def _neighbours(cnf: Cnf, present: dict[Word, int], size: int) -> None:
    """Each word that is present has, at each point, a neighbour that is present."""
    for i in range(size):
        lines = defaultdict(list)
        for word, variable in present.items():
            lines[word[:i] + word[i + 1 :]].append(variable)
        for line in lines.values():
            for variable in line:
                cnf.add(-variable, *(other for other in line if other != variable))


@dataclass(frozen=True, eq=False)
class Dimension(Question):
    """The most points that are shattered. With a `size`, a witness has just so many."""

    name = "shattering"
    codes: Ints
    kind: str
    size: int | None = None
    searching = ("exhaustion",)
    _latest: list[ShatteredSetSearch] = field(default_factory=list, init=False)

    @property
    def about(self) -> str:
        return f"{self.kind} of {self._fingerprint}"

    @cached_property
    def _fingerprint(self) -> str:
        """Of the narrow table, which `fingerprint` would copy at eight times its size."""
        columns = narrowed(self.codes).T
        digest = sha256(columns.astype(columns.dtype.newbyteorder("<"), copy=False).data).digest()
        return fingerprint(columns.shape, list(digest))

    def search(self, size: int) -> ShatteredSetSearch:
        """The latest is kept, so that a search which a prover has ended is not repeated."""
        if not self._latest or self._latest[0].size != size:
            self._latest[:] = [ShatteredSetSearch(self.codes, self.kind, size)]
        return self._latest[0]

    def by_words(self, points: Json, rows: Json) -> Answer:
        height, width = self.codes.shape
        found = Shattered(fields.distinct(points, width, self.size), fields.distinct(rows, height))
        return at_least(len(found.points), found.checked(self.codes, self.kind))

    def by_exhaustion(self, size: Json) -> Answer:
        require(self.search(fields.integer(size, 1)).find() is None, "some set is shattered")
        return at_most(size - 1)

    def by_refutation(self, size: Json, proof: Json) -> Answer:
        self.formula(fields.integer(size, 1, min(self.codes.shape) + 1)).refute(proof)
        return at_most(size - 1)

    def formula(self, size: int) -> Cnf:
        """Satisfiable if some `size` points are shattered."""
        cnf = Cnf(f"{self.kind}-{size}")
        if self.kind == "ds":
            _some_pseudocube(cnf, self.codes, size)
        else:
            _all_patterns(cnf, self.codes, size, self.kind == "graph")
        return cnf


def _some_pseudocube(cnf: Cnf, codes: Ints, size: int) -> None:
    height, width = codes.shape
    refuse_if_long(comb(width, size) * height * size * (int(codes.max()) + 1))
    for points in combinations(range(width), size):
        words = dict.fromkeys(map(tuple, codes[:, points].tolist()))
        present = {word: cnf.var("word", points, word) for word in words if min(word) >= 0}
        _neighbours(cnf, present, size)
    cnf.add(*cnf.variables.values())


def _all_patterns(cnf: Cnf, codes: Ints, size: int, graph: bool) -> None:
    """There are `size` increasing points, each with two sides, and a row for each pattern of sides.

    The first side has one label. So has the second, unless the kind is `graph`.
    """
    height, width = codes.shape
    refuse_if_long(height * size * (6 * width + (2 << size)) + (size - 1) * comb(width, 2))
    for i in range(size):  # some x is the i-th point
        cnf.add(*(cnf.var("point", i, x) for x in range(width)))
    for x, column in enumerate(codes.T.tolist()):
        labels = [y for y in sorted(set(column)) if y >= 0]
        sides = [{y: cnf.var("label", x, s, y) for y in labels} for s in (0, 1)]
        for y in labels:
            cnf.add(-sides[0][y], -sides[1][y])
        for side in sides[:1] if graph else sides:
            cnf.at_most(list(side.values()), 1)
        for i, s, h in product(range(size), (0, 1), range(height)):
            # If x is the i-th point and h is on side s of that, then h's label is on that side.
            fits = [sides[s][column[h]]] if column[h] >= 0 else []
            cnf.add(-cnf.var("point", i, x), -cnf.var("side", i, s, h), *fits)
        for i in range(1, size):  # the points increase
            cnf.add(-cnf.var("point", i, x), *(cnf.var("point", i - 1, z) for z in range(x)))
    for pattern in product((0, 1), repeat=size):
        cnf.add(*(cnf.var("row", pattern, h) for h in range(height)))
        for h, i in product(range(height), range(size)):
            cnf.add(-cnf.var("row", pattern, h), cnf.var("side", i, pattern[i], h))


def _is_repeat(of: Measurement, kind: str) -> bool:
    """On two labels the kinds are one, so only the first that is wanted need be searched for."""
    return of.prepared(is_binary) and kind in of.wanted[1:] and of.wanted[0] in KINDS


def _asked(of: Measurement, kind: str, size: int | None = None) -> Answer:
    """What evidence proves of a dimension, in the points of the whole class."""
    reduction = of.reduction
    points = reduction.unequal  # which the evidence of formats 1 and 2 is about
    if not of.run.has_stored(Dimension(reduction.narrow(points), kind, size)):
        points = reduction.points
    question = Dimension(reduction.narrow(points), kind, size)
    return of.ask(question, points, of.witnessed(kind), Hints(is_repeat=_is_repeat(of, kind)))


def _searched(of: Measurement, kind: str, size: int) -> Answer:
    """Whether `size` points are shattered, by a search that all cores share."""
    points = of.reduction.points
    search = ShatteredSetSearch(of.reduction.narrow(points), kind, size)
    for found in of.run.map(f"{kind} {size}", search.find, search.windows()):
        if found:
            witness = Shattered(points[found.points], found.rows)
            return at_least(size, witness.checked(of.codes, kind))
    of.run.trusted_search = True
    return at_most(size - 1)


def _climbed(of: Measurement, kind: str) -> Answer:
    """Search for larger and larger sets, until there is none."""
    answer = of[kind]
    if _is_repeat(of, kind):
        return answer
    with suppress(Stopped):
        if answer.lower and answer.lower_witness is None:
            answer = _searched(of, kind, int(answer.lower)) & answer
        while not answer.exact:
            answer &= _searched(of, kind, int(answer.lower or 0) + 1)
    return answer


def shatters(of: Measurement, kind: str, size: int) -> Answer:
    """Enough of a dimension to tell whether it reaches `size`. A witness has just that size."""
    answer = _asked(of, kind, size)
    with suppress(Stopped):
        if answer.at_least(size) is None:
            answer &= _searched(of, kind, size)
    return answer


def _worded_set(found: Found) -> Json:
    if found.answer.lower_witness is None:
        return None
    points, rows = found.answer.lower_witness
    shown = found.words(points, rows)
    if found.name == "graph":
        return {"points": shown["points"], "reference": found.table.word(rows[0], points)} | shown
    return shown


def methods(kind: str) -> Methods:
    """Those of one of KINDS."""
    return Methods(_climbed, _worded_set, opening=_asked, batch=partial(batch, kind=kind))


@dataclass(frozen=True)
class AnyPseudocube(Question):
    """Is there a pseudocube in {0, ..., labels − 1}^size of Natarajan dimension at most `cap`?"""

    name = "pseudocube"
    size: int
    labels: int
    cap: int
    searching = ("words",)

    def by_words(self, words: Json) -> Answer:
        table = fields.integers(words, 0, self.labels - 1, (None, self.size))
        Shattered(np.arange(self.size), np.arange(len(table))).checked(table, "ds")
        capped = self.cap >= self.size or (dimension(table, "natarajan") or 0) <= self.cap
        require(capped, "its Natarajan dimension is too large")
        return yes(table)

    def by_refutation(self, proof: Json) -> Answer:
        self.formula().refute(proof)
        return no()

    def formula(self) -> Cnf:
        size = self.size
        labels = self.labels
        box = self.cap + 1
        about_words = labels**size * (size * labels + 2 * comb(size, box))
        about_boxes = (comb(size, box) * comb(labels, 2) ** box) << box
        refuse_if_long(about_words + about_boxes)
        cnf = Cnf(f"pseudocube-{size}-{labels}")
        present = {w: cnf.var("word", w) for w in product(range(labels), repeat=size)}
        cnf.add(*present.values())
        _neighbours(cnf, present, size)
        for points in combinations(range(size), box):  # the words' shadow there holds no box
            for word, variable in present.items():
                cnf.add(-variable, cnf.var("shadow", points, tuple(word[x] for x in points)))
            for pairs in product(combinations(range(labels), 2), repeat=box):
                cnf.add(*(-cnf.var("shadow", points, corner) for corner in product(*pairs)))
        # Of all the ways to rename each point's labels, take the lexicographically largest.
        for x, (a, b) in product(range(size), pairwise(range(labels))):
            swapped = [
                (v, present[*w[:x], b, *w[x + 1 :]]) for w, v in present.items() if w[x] == a
            ]
            cnf.not_below(swapped)
        return cnf


@dataclass(frozen=True, eq=False)
class Disambiguation(Question):
    """The least VC dimension that filling in each −1 of `codes` with 0 or 1 can give."""

    name = "disambiguation"
    searching = ("completion",)
    codes: Ints

    @property
    def about(self) -> str:
        return fingerprint(self.codes)

    def by_completion(self, table: Json) -> Answer:
        total = fields.integers(table, 0, 1, self.codes.shape)
        require(((self.codes < 0) | (total == self.codes)).all(), "a defined label is changed")
        return at_most(dimension(total, "vc") or 0, total)

    def by_refutation(self, size: Json, sets: Json, proof: Json) -> Answer:
        self.formula(fields.integer(size, 1, 20), fields.items(sets)).refute(proof)
        return at_least(size)

    def formula(self, size: int, sets: list[Json]) -> Cnf:
        """Satisfiable if some completion shatters none of these sets of `size` points."""
        refuse_if_long((len(sets) * len(self.codes) * size) << size)
        cnf = Cnf(f"disambiguation-{size}")
        for number, listed in enumerate(sets):
            points = fields.distinct(listed, self.codes.shape[1], size).tolist()
            cnf.add(*(cnf.var("missed", number, p) for p in product((0, 1), repeat=size)))
            for h, word in enumerate(self.codes[:, points].tolist()):
                gaps = [(i, cnf.var("one", h, x)) for i, x in enumerate(points) if word[i] < 0]
                choices = [(0, 1) if label < 0 else (label,) for label in word]
                for pattern in product(*choices):  # if it is missed, h differs from it in some gap
                    differs = [-is_one if pattern[i] else is_one for i, is_one in gaps]
                    cnf.add(-cnf.var("missed", number, pattern), *differs)
        return cnf


def _bits(codes: Ints) -> Ints:
    return np.where(codes < 0, -1, codes == codes.max(axis=0))


def _least_completion(of: Measurement, name: str) -> Answer:
    lower = int(of.measured("vc").lower or 0)
    answer = of.least(lambda codes: Disambiguation(_bits(codes)), name, lower)
    if answer.upper_witness is None or answer.upper_witness.shape == of.codes.shape:
        return answer
    # A repeated point is filled in as the one that it repeats, perhaps with its labels swapped.
    bits, total = _bits(of.codes), answer.upper_witness[:, of.reduction.sources]
    is_swapped = ((bits >= 0) & (bits != total)).any(axis=0)
    return replace(answer, upper_witness=np.where(bits >= 0, bits, total ^ is_swapped))


def _worded_completion(found: Found) -> Json:
    """Each hypothesis with its gaps filled. At a point with one label, that label will do."""
    table, total = found.table, found.answer.upper_witness
    if total is None:
        return None
    defined = np.where(codes_of(table, found.undefined) < 0, -1, table.cells)
    one = defined.max(axis=0)
    zero = np.where(defined < 0, one, defined).min(axis=0)
    labels = np.array([*table.labels, "0"], dtype=object)[np.where(total, one, zero)]
    return dict(zip(table.hypotheses, labels.tolist(), strict=True))


DISAMBIGUATION = Methods(_least_completion, _worded_completion)
