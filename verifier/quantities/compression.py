"""Sample compression schemes, with labels, without, and by an order. See docs/trust/quantities.md.

A set of points is a mask, with bit x for the point x. The pair (h, mask) stands for the sample that
h labels on that set, if it is defined there. Every realizable sample is one of those.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import combinations, product
from math import comb, prod
from typing import NamedTuple

import numpy as np

from verifier.classes.table import first_occurrences
from verifier.kernel import fields, orders
from verifier.kernel.bits import Marks
from verifier.kernel.cnf import Cnf
from verifier.kernel.errors import refuse_above, require
from verifier.kernel.fields import Ints, Json
from verifier.kernel.question import UNKNOWN, Answer, at_least, at_most
from verifier.quantities.dimensions import refuse_if_long
from verifier.quantities.engine import Found, Measurement
from verifier.quantities.no_clash import sample_counts
from verifier.quantities.questions import OfClass
from verifier.quantities.record import Measure, Methods
from verifier.quantities.reduction import Reduction
from verifier.quantities.teaching import RecursiveTeaching

MAX_SAMPLES = 1 << 22  # hypotheses × sets of points
MAX_ORDERED = 128  # hypotheses, for order_compression
MAX_SHOWN = 20_000  # entries, up to which a decoder is shown on every copy of a point


class Decoding(NamedTuple):
    """A compressed sample, and its total function. With no `labels`, the decoder sees none."""

    points: Ints
    labels: Ints | None
    output: Ints


class _Scheme(OfClass):
    @cached_property
    def masks(self) -> Ints:
        _refuse_if_wide(self.codes, self.name)
        return np.arange(1 << self.codes.shape[1])

    @cached_property
    def bits(self) -> Ints:
        return 1 << np.arange(self.codes.shape[1])

    @cached_property
    def realizable(self) -> Marks:
        """For each hypothesis and mask, whether it is defined on all those points."""
        marks: Marks = (self.masks & ((self.codes < 0) @ self.bits)[:, None]) == 0
        return marks

    def points_of(self, mask: int) -> list[int]:
        return [x for x in range(self.codes.shape[1]) if (mask >> x) & 1]

    def by_refutation(self, size: Json, samples: Json, proof: Json) -> Answer:
        """No scheme of that size serves even these samples."""
        size = fields.integer(size, 0, self.codes.shape[1])
        samples = fields.integers(samples, 0, MAX_SAMPLES, (None, 2))
        require((samples < [len(self.codes), len(self.masks)]).all(), "a sample is out of range")
        require(self.realizable[tuple(samples.T)].all(), "a sample is not realizable")
        self.formula(size, samples).refute(proof)
        return at_least(size + 1)

    def formula(self, size: int, samples: Ints) -> Cnf:
        """Satisfiable if there is a scheme of that size."""
        raise NotImplementedError


class Compression(_Scheme):
    name = "compression"
    sees_labels = True

    def by_decoder(self, entries: Json) -> Answer:
        """Each entry is [points, labels, output]. A decoder that sees no labels has null there."""
        decoder = [self._decoding(*fields.items(entry, 3)) for entry in fields.items(entries)]
        seen = {(*points, *(() if labels is None else labels)) for points, labels, _ in decoder}
        require(len(seen) == len(decoder), "a compressed sample is decoded twice")
        require(not self.failures(decoder).any(), "a sample has no compression")
        return at_most(max(len(entry.points) for entry in decoder), decoder)

    def _decoding(self, points: Json, labels: Json, output: Json) -> Decoding:
        height, width = self.codes.shape
        points = fields.indices(points, width)
        require((np.diff(points) > 0).all(), "the points are not in rising order")
        output = fields.indices(output, height, width)
        require(
            (output <= self.codes.max(axis=0, initial=0)).all(), "the class lacks an output's label"
        )
        if self.sees_labels:
            return Decoding(points, fields.indices(labels, height, len(points)), output)
        require(labels is None, "this decoder sees no labels")
        return Decoding(points, None, output)

    def failures(self, decoder: list[Decoding]) -> Marks:
        """For each hypothesis and mask, whether no subsample is decoded into an extension."""
        failed = self.realizable.copy()
        for points, labels, output in decoder:
            rows = self.everyone
            if labels is not None:
                rows = np.flatnonzero((self.codes[:, points] == labels).all(axis=1))
            kept = self.bits[points].sum()
            supersets = np.flatnonzero((self.masks & kept) == kept)
            mistakes = (self.codes[rows] != output) @ self.bits
            failed[np.ix_(rows, supersets)] &= (supersets & mistakes[:, None]) != 0
        return failed

    def by_counting(self, size: Json, points: Json) -> Answer:
        """These points carry more words than they have compressed samples of that size."""
        size = fields.integer(size, 0, self.codes.shape[1])
        points = fields.distinct(points, self.codes.shape[1])
        require(len(points), "no point is named")
        words = self.codes[:, points]
        count = np.count_nonzero(words[first_occurrences(words)].min(axis=1) >= 0)
        require(self.compressed_samples(size, points) < count, "there are enough samples")
        return at_least(size + 1)

    def compressed_samples(self, size: int, points: Ints) -> int:
        """The decoder has at most so many inputs within these points."""
        if self.sees_labels:
            return sum(sample_counts(self.codes[:, points], size))
        return sum(comb(len(points), k) for k in range(size + 1))

    def literals(self, size: int, samples: Ints) -> int:
        """About the length of the formula."""
        total = 0
        for length, count in enumerate(np.bincount(np.bitwise_count(samples[:, 1])).tolist()):
            subsamples = sum(comb(length, k) for k in range(size + 1))
            total += count * subsamples * (2 * length + 1)
        return total

    def formula(self, size: int, samples: Ints) -> Cnf:
        refuse_if_long(self.literals(size, samples))
        cnf = Cnf(f"{self.name}-{size}")
        outputs: dict[tuple[object, int], dict[int, int]] = {}
        for number, (h, mask) in enumerate(samples.tolist()):
            word, points = self.codes[h].tolist(), self.points_of(mask)
            options = []
            for kept in _up_to(size, points):
                seen = kept, (tuple(word[x] for x in kept) if self.sees_labels else None)
                options.append(cnf.var("compressed", number, kept))
                for x in points:
                    says = cnf.var("output", seen, x, word[x])
                    outputs.setdefault((seen, x), {})[word[x]] = says
                    cnf.add(-options[-1], says)
            cnf.add(*options)
        for labels in outputs.values():
            cnf.at_most(list(labels.values()), 1)
        return cnf


def _up_to(size: int, points: list[int]) -> Iterator[tuple[int, ...]]:
    for k in range(size + 1):
        yield from combinations(points, k)


class UnlabeledCompression(Compression):
    name = "unlabeled-compression"
    sees_labels = False


class OrderCompression(_Scheme):
    name = "order-compression"

    def by_order(self, order: Json) -> Answer:
        order = fields.distinct(order, len(self.codes), len(self.codes))
        _, masks = np.nonzero(self.incompressible(order))
        return at_most(int(np.bitwise_count(masks).max()), order)

    def by_stuck(self, hard: Json, size: Json, proof: Json) -> Answer:
        """Whichever of these comes last, `size` points do not tell it from the others."""
        require(not self.is_partial, "teaching is for total classes")
        return RecursiveTeaching(self.codes).by_refutation(hard, size, proof)

    def incompressible(self, order: Ints) -> Marks:
        """For each hypothesis h and mask: h is first on that sample, and on no smaller one."""
        is_beaten = np.zeros((len(self.codes), len(self.masks)), bool)
        for position, h in enumerate(order):
            is_beaten[h, (self.codes[order[:position]] == self.codes[h]) @ self.bits] = True
        for bit in self.bits:  # who agrees with h on a set agrees on its subsets
            is_beaten |= is_beaten[:, self.masks | bit]
        minimal = self.realizable & ~is_beaten
        for bit in self.bits:
            minimal &= is_beaten[:, self.masks & ~bit] | ((self.masks & bit) == 0)
        return minimal

    def literals(self, size: int, samples: Ints) -> int:
        """About the length of the formula."""
        return len(self.codes) ** 3 + len(samples) * (len(self.codes) + 10 * len(self.bits))

    def formula(self, size: int, samples: Ints) -> Cnf:
        refuse_if_long(self.literals(size, samples))
        cnf = Cnf(f"{self.name}-{size}")
        before = orders.comparisons(cnf, len(self.codes))
        orders.make_transitive(cnf, before, len(self.codes))
        for h, mask in samples.tolist():
            require(mask.bit_count() > size, "a sample is small enough already")
            mistakes = (self.codes != self.codes[h]) @ self.bits & mask
            # Either a consistent rival is before h, or some point can be left out.
            clause = [before[g, h] for g in np.flatnonzero(mistakes == 0).tolist() if g != h]
            for x in self.points_of(mask):
                newcomers = tuple(np.flatnonzero(mistakes == self.bits[x]).tolist())
                if ("ahead of", h, newcomers) not in cnf.variables:
                    ahead = cnf.var("ahead of", h, newcomers)
                    for g in newcomers:
                        cnf.add(-ahead, before[h, g])
                clause.append(cnf.var("ahead of", h, newcomers))
            cnf.add(*clause)
        return cnf


def _refuse_if_wide(codes: Ints, name: str) -> None:
    """Refuse a class whose realizable samples cannot all be visited."""
    height, width = codes.shape
    refuse_above(MAX_SAMPLES, height << width, f"samples (hypotheses × 2^points) for {name}")


def _admit(of: Measurement, name: str) -> Answer:
    _refuse_if_wide(of.reduction.codes, name)
    return UNKNOWN


def _admit_order(of: Measurement, name: str) -> Answer:
    _admit(of, name)
    refuse_above(MAX_ORDERED, len(of.codes), f"hypotheses in an order for {name}")
    return UNKNOWN


def _measure(question: type[OfClass]) -> Measure:
    """The search starts from the lower bound that other quantities give."""

    def measure(of: Measurement, name: str) -> Answer:
        answer = of.least(question, name, int(of[name].lower or 0))
        decoder = answer.upper_witness
        if isinstance(decoder, list) and len(decoder[0].output) < of.codes.shape[1]:
            return replace(answer, upper_witness=list(_on_all_points(decoder, of.reduction)))
        return answer

    return measure


def _on_all_points(decoder: list[Decoding], reduction: Reduction) -> Iterator[Decoding]:
    """A decoder of the reduced class, for the whole one. A copy stands for what it repeats."""
    whole, sources = reduction.labelled, reduction.sources

    def translated(kept: Ints, labels: Ints, points: Ints) -> Ints:
        """What these labels of kept points are called at their copies `points`."""
        rows = (reduction.codes[:, kept] == labels).argmax(axis=0)
        named: Ints = whole[rows, points]
        return named

    choices = [[reduction.copies[x] for x in entry.points] for entry in decoder]
    most = None if sum(prod(map(len, each)) for each in choices) <= MAX_SHOWN else 1
    for (kept, labels, output), each in zip(decoder, choices, strict=True):
        output = translated(sources, output[sources], np.arange(len(sources)))
        for chosen in product(*(copies[:most] for copies in each)):
            points = np.array(sorted(chosen), np.int64)
            order = np.argsort(chosen)
            seen = None if labels is None else translated(kept[order], labels[order], points)
            yield Decoding(points, seen, output)


def _decoder(found: Found) -> Json:
    names = found.labels()
    entries = []
    for points, labels, output in found.answer.upper_witness or ():
        entry = {"points": found.points(points)}
        if labels is not None:
            entry["labels"] = [names[x][y] for x, y in zip(points, labels, strict=True)]
        entries.append(entry | {"output": [names[x][y] for x, y in enumerate(output)]})
    return entries


COMPRESSION = Methods(_measure(Compression), _decoder, opening=_admit)
UNLABELED_COMPRESSION = Methods(_measure(UnlabeledCompression), _decoder, opening=_admit)
ORDER_COMPRESSION = Methods(_measure(OrderCompression), Found.order_and_stuck, opening=_admit_order)
