"""Quantities that count: labels, maximum and ample. See docs/trust/quantities.md."""

from itertools import islice
from math import comb

import numpy as np

from verifier.classes.table import unique
from verifier.exhaustive.list_cubes import cores
from verifier.exhaustive.small_classes import Classes, batch_of
from verifier.kernel.bits import Marks
from verifier.kernel.fields import Ints, Json
from verifier.kernel.question import Answer, no, yes
from verifier.quantities.engine import Found, Measurement, equals
from verifier.quantities.questions import admit
from verifier.quantities.record import Methods


def _labels(of: Measurement, name: str) -> Answer:
    """Its witness is a point with the most labels."""
    tops = of.codes.max(axis=0)
    point = int(tops.argmax())
    count = int(tops[point]) + 1
    return Answer(count, count, point)


def _tiny_labels(of: Classes) -> Ints:
    counts: Ints = of.words()[:, 1 << np.arange(of.width)].sum(axis=2).max(axis=1)
    return counts


def _busiest_point(found: Found) -> Json:
    table, x = found.table, found.answer.lower_witness
    labels = [table.labels[y] for y in unique(table.cells[:, x])]
    return {"point": table.points[x], "labels": labels}


LABELS = Methods(_labels, _busiest_point, opening=_labels, batch=batch_of(_tiny_labels))


def sauer(points: int, hypotheses: int) -> tuple[int, int]:
    """The least d with Σ_{i ≤ d} C(points, i) ≥ `hypotheses`, and that sum."""
    total = 0
    for d in range(points + 1):
        total += comb(points, d)
        if total >= hypotheses:
            break
    return d, total


def _maximum(of: Measurement, name: str) -> Answer:
    """The sums rise with d, so at most one d has a sum equal to the number of hypotheses."""
    hypotheses, points = of.codes.shape
    d, total = sauer(points, hypotheses)
    is_maximum = total == hypotheses and equals(of.measured("vc"), d)
    if is_maximum is None:
        return Answer(0, 1)
    return yes((d, total)) if is_maximum else no((d, total))


def _tiny_maximum(of: Classes) -> Marks:
    vc = of.largest(of.shattered()[:, :, None])
    sums = np.cumsum([comb(of.width, i) for i in range(of.width + 1)])
    is_maximum: Marks = sums[vc] == len(of.own)
    return is_maximum


def _worded_sum(found: Found) -> Json:
    if found.answer.lower_witness is None:
        return None
    d, total = found.answer.lower_witness
    return {"hypotheses": len(found.table.hypotheses), "least vc": d, "sum": total}


MAXIMUM = Methods(_maximum, _worded_sum, batch=batch_of(_tiny_maximum))


def _ample(of: Measurement, name: str) -> Answer:
    """Its witness lists the shattered sets: all, or one more than there are hypotheses."""
    shattered = of.run.compute("shattered sets", _shattered_sets, of.codes)
    of.run.trusted_search = True
    return yes(shattered) if len(shattered) == len(of.codes) else no(shattered)


def _shattered_sets(codes: Ints) -> list[list[int]]:
    """With two labels, the only pseudocube is the cube."""
    non_empty = islice(cores(codes, neighbours=1, size=1), len(codes))
    return [[], *(points.tolist() for points, _ in non_empty)]


def _tiny_ample(of: Classes) -> Marks:
    is_ample: Marks = of.shattered().sum(axis=1) == len(of.own)
    return is_ample


def _worded_sets(found: Found) -> Json:
    sets = found.answer.lower_witness
    return sets and {"shattered": [found.points(s) for s in sorted(sets, key=len)]}


AMPLE = Methods(_ample, _worded_sets, opening=admit, batch=batch_of(_tiny_ample))
