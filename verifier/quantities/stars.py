"""The star number and the hollow star number. See docs/trust/quantities.md.

A *ray* of a sample, at one of its points, is a hypothesis that contradicts the sample there and
nowhere else. A star is a realizable sample with a ray at each point. A hollow star is the same, but
not realizable. Each of its labels is one that the class has at that point.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import permutations
from typing import NamedTuple

import numpy as np

from verifier.classes.table import unique
from verifier.exhaustive.examples import Examples
from verifier.exhaustive.small_classes import Classes, batch_of
from verifier.kernel import fields
from verifier.kernel.cnf import Cnf
from verifier.kernel.errors import require
from verifier.kernel.fields import Ints, Json
from verifier.kernel.question import UNKNOWN, Answer, Evidence, at_least
from verifier.quantities.dimensions import refuse_if_long
from verifier.quantities.engine import Found, Measurement
from verifier.quantities.questions import Largest, admit, greatest
from verifier.quantities.record import Methods

_WORTH_RESTARTING = 0.75  # the share of the examples' hits that is left


class Star(NamedTuple):
    """A sample, with a ray at each point. `centres` are the hypotheses that extend it."""

    points: Ints
    labels: Ints
    rays: Ints
    centres: Ints


class _Stars(Largest):
    is_hollow: bool

    def by_sample(self, points: Json, labels: Json) -> Answer:
        points = fields.distinct(points, self.codes.shape[1])
        require(len(points), "the sample is empty")
        labels = fields.indices(labels, len(self.codes), len(points))
        differs = self.codes[:, points] != labels
        require(not differs.all(axis=0).any(), "the class lacks one of these labels")
        distances = differs.sum(axis=1)
        is_ray = differs & (distances == 1)[:, None]
        require(is_ray.any(axis=0).all(), "a point has no ray")
        centres = np.flatnonzero(distances == 0)
        if self.is_hollow:
            require(not len(centres), "the sample is realizable")
        else:
            require(len(centres), "the sample is not realizable")
        return at_least(len(points), Star(points, labels, is_ray.argmax(axis=0), centres))

    def witnesses(self, size: int) -> Iterator[Evidence]:
        """A larger star has fewer examples to choose from, and then another search may suit."""
        size = max(size, 1 + self.is_hollow)
        examples = Examples(self.codes, size - self.is_hollow)
        stars = examples.stars(size, self.is_hollow)
        while size <= examples.chains() and (star := next(stars, None)) is not None:
            star = np.sort(star)
            yield {"by": "sample", "points": examples.points[star], "labels": examples.labels[star]}
            size = len(star) + 1
            fewer = Examples(self.codes, size - self.is_hollow)
            if fewer.pairs < examples.pairs * (1 if fewer.is_sparse else _WORTH_RESTARTING):
                examples = fewer
                stars = examples.stars(size, self.is_hollow)

    def formula(self, size: int) -> Cnf:
        """Satisfiable if there is such a sample with at least `size` points."""
        height, width = self.codes.shape
        refuse_if_long(2 * height * width * (width + 2))
        cnf = Cnf(f"{self.name}-{size}")
        chosen = [cnf.var("point", x) for x in range(width)]
        cnf.at_least(chosen, size)
        for x, top in enumerate(self.codes.max(axis=0).tolist()):
            labels = [cnf.var("label", x, y) for y in range(top + 1)]
            cnf.add(-chosen[x], *labels)
            cnf.at_most(labels, 1)
            cnf.add(-chosen[x], *(cnf.var("ray", x, h) for h in range(height)))
            for y, label in enumerate(labels):  # x is chosen, with a label other than y
                other = cnf.var("other", x, y)
                cnf.add(-other, chosen[x])
                cnf.add(-other, -label)
                cnf.add(other, -chosen[x], label)
        for h, word in enumerate(self.codes.tolist()):
            differs = [cnf.var("other", x, y) for x, y in enumerate(word)]
            for x in range(width):
                cnf.add(-cnf.var("ray", x, h), differs[x])
            for x, z in permutations(range(width), 2):
                cnf.add(-cnf.var("ray", x, h), -differs[z])
            if self.is_hollow:
                cnf.add(*differs)
            else:
                for variable in differs:
                    cnf.add(-cnf.var("centre", h), -variable)
        if not self.is_hollow:
            cnf.add(*(cnf.var("centre", h) for h in range(height)))
        return cnf


class StarNumber(_Stars):
    name = "star"
    is_hollow = False


class HollowStarNumber(_Stars):
    name = "hollow-star"
    is_hollow = True

    def _has_witness(self, size: int) -> bool:
        """Two copies of a point make a hollow star, which is not on the `kept` points."""
        has_copies = np.count_nonzero(self.codes.max(axis=0)) > len(self.kept)
        return bool(size <= 2 and has_copies) or super()._has_witness(size)


def _two_copies(of: Measurement, name: str) -> Answer:
    """The one kind of hollow star that reducing loses: two copies of a point that disagree."""
    admit(of, name)
    copies = next((points[:2] for points in of.reduction.copies if len(points) > 1), None)
    if copies is None or len(of.codes) == 1:
        return UNKNOWN
    x, z = copies
    other = np.argmax(of.codes[:, x] != of.codes[0, x])
    return HollowStarNumber(of.codes).by_sample(copies, [of.codes[0, x], of.codes[other, z]])


def _hollow(of: Measurement, name: str) -> Answer:
    """The larger of the reduced class's value, and that of two copies."""
    found = of.ask(*of.posed(HollowStarNumber, name), Answer(0, of[name].upper))
    # `_two_copies` has come first. Any hollow star that is known by then has at least two points.
    return replace(found, upper=2) if of[name].lower and found.at_most(2) else found


def _tiny_star(of: Classes) -> Ints:
    is_centre = np.ones(of.agreeing.shape, bool)
    for line, lacks in of.directions():
        is_centre &= lacks | (line != of.agreeing)
    return of.largest(is_centre)


def _tiny_hollow_star(of: Classes) -> Ints:
    """Such a sample is a word of some h on a set, with one more example (z, y)."""
    largest = np.zeros_like(of.everyone)
    directions = list(of.directions())
    for z in range(of.width):
        for y in unique(of.tables[:, :, z]):
            with_y = of.as_set(of.tables[:, :, z] == y)[:, None, None]
            is_hollow = (with_y != 0) & ((of.agreeing & with_y) == 0) & directions[z][1]
            for line, lacks in directions:
                is_hollow &= lacks | ((line & with_y) != 0)
            largest = np.maximum(largest, of.largest(is_hollow) + is_hollow.any(axis=(1, 2)))
    return largest


def _worded(found: Found) -> Json:
    """The sample, a hypothesis that extends it if there is one, and a ray at each point."""
    if found.answer.lower_witness is None:
        return None
    table = found.table
    points, labels, rays, centres = found.answer.lower_witness
    names = found.labels()
    shown = {"centre": table.hypotheses[centres[0]]} if len(centres) else {}
    sample = [
        {"point": table.points[x], "label": names[x][y], "ray": table.hypotheses[ray]}
        for x, y, ray in zip(points, labels, rays, strict=True)
    ]
    return shown | {"sample": sample}


STAR = Methods(greatest(StarNumber), _worded, opening=admit, batch=batch_of(_tiny_star))
HOLLOW_STAR = Methods(_hollow, _worded, opening=_two_copies, batch=batch_of(_tiny_hollow_star))
