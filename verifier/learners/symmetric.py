"""The test that a proposed symmetry takes each learner to one with the same costs."""

from typing import NamedTuple

import numpy as np

from verifier.classes.symmetries import automorphism
from verifier.kernel import fields
from verifier.kernel.errors import require
from verifier.kernel.fields import Ints, Json
from verifier.learners.families import Family
from verifier.learners.learner import wrong
from verifier.learners.tasks import Tasks


class Symmetry(NamedTuple):
    """The image of each hypothesis, of each point and of each query."""

    hypotheses: Ints
    points: Ints
    queries: Ints


def symmetry(tasks: Tasks, family: Family, field: Json) -> Symmetry:
    """Read an automorphism of the class, with a permutation of the `samples` and of the `tasks`.

    Raises Invalid unless they keep all that the family sees of a sample, and permute the queries.
    """
    hypotheses, points = automorphism(tasks.table, field)
    samples = fields.distinct(field["samples"], len(tasks.samples), len(tasks.samples))
    moved = fields.distinct(field["tasks"], len(tasks.targets), len(tasks.targets))

    seen = tasks.mistakes == 0 if family.consistent else tasks.mistakes
    same = seen[np.ix_(samples, hypotheses)] == seen
    require(same.all(), "the symmetry does not keep the mistakes on the samples")

    forgiven = np.full(len(moved), tasks.forgiven)
    require((forgiven[moved] == forgiven).all(), "the symmetry does not keep what is forgiven")

    # A label is renamed along with any hypothesis that gives it.
    target = tasks.givers
    errs = wrong(tasks, family, target, np.arange(len(target)))
    require(not errs.any(), "a target errs on its task")
    point = points[tasks.point]
    label = tasks.table.cells[hypotheses[target], point]
    images = np.stack([label, point, samples[tasks.sample], moved[tasks.task]])
    originals = np.stack([tasks.label, tasks.point, tasks.sample, tasks.task])
    queries = np.empty_like(target)
    queries[np.lexsort(images)] = np.lexsort(originals)
    kept = (originals[:, queries] == images).all() and (tasks.weight[queries] == tasks.weight).all()
    require(kept, "the symmetry does not keep the tasks")
    return Symmetry(hypotheses, points, queries)
