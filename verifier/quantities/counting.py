"""Quantities that count: labels, maximum and ample. See docs/trust/quantities.md."""

from itertools import islice
from math import comb

from verifier.exhaustive.list_cubes import cores
from verifier.kernel.fields import Ints
from verifier.kernel.question import Answer, no, yes
from verifier.quantities.engine import Measurement, equals


def labels(of: Measurement, name: str) -> Answer:
    """Its witness is a point with the most labels."""
    tops = of.codes.max(axis=0)
    point = int(tops.argmax())
    count = int(tops[point]) + 1
    return Answer(count, count, point)


def sauer(points: int, hypotheses: int) -> tuple[int, int]:
    """The least d with Σ_{i ≤ d} C(points, i) ≥ `hypotheses`, and that sum."""
    total = 0
    for d in range(points + 1):
        total += comb(points, d)
        if total >= hypotheses:
            break
    return d, total


def maximum(of: Measurement, name: str) -> Answer:
    """The sums rise with d, so at most one d has a sum equal to the number of hypotheses."""
    hypotheses, points = of.codes.shape
    d, total = sauer(points, hypotheses)
    is_maximum = total == hypotheses and equals(of.measured("vc"), d)
    if is_maximum is None:
        return Answer(0, 1)
    return yes((d, total)) if is_maximum else no((d, total))


def ample(of: Measurement, name: str) -> Answer:
    """Its witness lists the shattered sets: all, or one more than there are hypotheses."""
    shattered = of.run.compute("shattered sets", _shattered_sets, of.codes)
    of.run.trusted_search = True
    return yes(shattered) if len(shattered) == len(of.codes) else no(shattered)


def _shattered_sets(codes: Ints) -> list[list[int]]:
    """With two labels, the only pseudocube is the cube."""
    non_empty = islice(cores(codes, neighbours=1, size=1), len(codes))
    return [[], *(points.tolist() for points, _ in non_empty)]
