"""The error of a learner that a user gives, as a regularizer or by its predictions."""

from dataclasses import replace

import numpy as np

from verifier.classes.table import Table
from verifier.kernel import fields
from verifier.kernel.claim import Kind
from verifier.kernel.errors import BadInput, refuse_above, require
from verifier.kernel.fields import Ints, Json
from verifier.learners.failures import LeastFailure, Trials
from verifier.learners.families import ANY, NOTHING, Family
from verifier.learners.learner import Layer, Learner, score_regularizer, scored, selected
from verifier.learners.models import ALL, UNIFORM, Model
from verifier.learners.multisets import MAX_ENTRIES, Multisets, refuse_if_many
from verifier.learners.questions import deterministic
from verifier.learners.tasks import Tasks, starts


def _load(field: Json) -> Ints:
    require(isinstance(field, dict) and set(field) == {"predictions"}, "no predictions")
    return fields.integers(field["predictions"], NOTHING, 1 << 62, (None, None))


# A row for each sample and test point of `asked_of`, in the order of `Tasks.asked`. It has the
# number of the predicted label or, for a list, so many numbers, of which some may be NOTHING.
PREDICTIONS = Kind("predictions", _load, lambda rows: {"predictions": rows}, "FILE.py:function")


def asked_of(table: Table, model: Model) -> Tasks:
    """Every query that the model can put to a learner, with no samples merged."""
    if model.pairs == ALL:
        assert model.m is not None
        refuse_if_many(table, model.m)
        model = replace(model, pairs=UNIFORM)
    return model.tasks(table, "sequence")


def on_tasks(table: Table, model: Model, family: Family, layer: Layer) -> Learner[Tasks]:
    """A given learner with its cost on each of finitely many tasks."""
    if layer.labels is not None:
        return _predictions_on_tasks(table, model, family, layer.labels)
    tasks = model.tasks(table, family.scoring_detail(model.average))
    question = deterministic(tasks, model, family)
    if not isinstance(question, LeastFailure):
        return score_regularizer(question.tasks, family, layer.psi, layer.lambdas)
    if model.average:
        best = (selected(family, tasks.mistakes, tasks.m, row, layer.lambdas) for row in layer.psi)
        if any(marks.sum(axis=1).max() > 1 for marks in best):
            raise BadInput(
                "this local ψ has ties, and with epsilon the worst way to break them on average "
                "is a search of its own: break them, or leave out average"
            )
    by_trial = score_regularizer(question.trials.as_tasks, family, layer.psi, layer.lambdas)
    return question.trials.judged(by_trial)


def on_multisets(table: Table, model: Model, family: Family, layer: Layer) -> Learner[Multisets]:
    """A given learner on every sample, whatever the distribution."""
    assert model.m is not None
    refuse_if_many(table, model.m)
    multisets = Multisets(table, model.m)
    if layer.labels is None:
        return Learner(family, multisets, [layer._replace(shares=multisets.orderings)])
    tasks = _predicted(table, model, ANY, layer.labels)
    words = layer.labels.reshape(len(tasks.samples), len(table.points))
    return Learner(family, multisets, _layers(tasks, multisets, words))


def _predicted(table: Table, model: Model, family: Family, labels: Ints) -> Tasks:
    """The model's tasks, provided that these are predictions for them."""
    tasks = asked_of(table, model)
    shape = tasks.asked.max() + 1, family.members
    require(labels.shape == shape, "the predictions are not those of this model")
    require(labels.max() < len(table.labels), "a prediction is no label")
    return tasks


def _predictions_on_tasks(
    table: Table, model: Model, family: Family, labels: Ints
) -> Learner[Tasks]:
    tasks = _predicted(table, model, family, labels)
    wrong = (labels[tasks.asked] != tasks.label[:, None]).all(axis=1)
    if model.epsilon is None:
        costs = tasks.costs(wrong)
    else:
        costs = Trials(tasks, model.epsilon).costs_of(wrong)
    return scored(tasks, family, [Layer(labels=labels)], costs)


def _layers(tasks: Tasks, multisets: Multisets, words: Ints) -> list[Layer]:
    """The layers of a learner that predicts words[i] after the i-th sequence of the tasks.

    Put the orderings of a multiset as in a dictionary. A run is some consecutive ones that get the
    same word, and the k-th layer has the k-th run of each multiset.
    """
    width, count = len(tasks.table.points), len(multisets.shape)
    points = tasks.samples // len(tasks.table.labels)
    copies = (points[:, :, None] == np.arange(width)).sum(axis=1)
    shape = [multisets.shapes.number[tuple(row)] for row in copies.tolist()]
    fitting = np.zeros(len(points), dtype=np.int64)
    fitting[tasks.sample] = tasks.givers
    multiset = multisets.sample[fitting, shape]
    order = np.lexsort((*points.T[::-1], multiset))
    multiset, words = multiset[order], words[order]

    begins = starts(multiset)
    begins[1:] |= (words[1:] != words[:-1]).any(axis=1)
    runs = begins.nonzero()[0]
    own = multiset[runs]
    place = np.arange(len(runs)) - starts(own).nonzero()[0][own]
    depth = place.max() + 1
    refuse_above(MAX_ENTRIES, depth * width * count, "entries, as the order of a sample matters")
    labels = np.full((depth, width, count), NOTHING)
    labels[place, :, own] = words[runs]
    shares = np.zeros((depth, count), dtype=object)
    shares[place, own] = np.diff(runs, append=len(order)).tolist()
    return [Layer(labels=y.reshape(-1, 1), shares=n) for y, n in zip(labels, shares, strict=True)]
