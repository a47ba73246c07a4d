"""A user's learner, `function(sample, point)`, as its predictions on every query of a model."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from verifier.kernel.errors import BadInput
from verifier.kernel.fields import Ints
from verifier.learners.families import NOTHING
from verifier.learners.models import MODEL, NEIGHBOURS, TASKS, Model
from verifier.learners.scoring import asked_of
from verifier.learners.tasks import numbered
from verifier.readers import programs
from verifier.readers.choices import own_labels
from verifier.readers.labels import label
from verifier.readers.text import at

_SHOWN = 12  # labels in a message


def read(source: Any, context: Mapping[str, Any]) -> Ints:
    """The function is called once for each sample and test point."""
    table = context["class_"]
    model = Model.of(**{p.name: context[p.name] for p in (*MODEL, TASKS, *NEIGHBOURS)})
    tasks, learn = asked_of(table, model), programs.function(source)
    own = own_labels(context["given"]["class_"], table)
    numbers = {name: y for y, name in enumerate(table.labels)}
    first = numbered(tasks.asked)[0]
    points, labels = np.divmod(tasks.samples, len(tasks.table.labels))
    rows = np.full((len(first), model.list or 1), NOTHING)
    with at(f"the learner {learn.name}"):
        for row, s, point in zip(
            rows, tasks.sample[first], tasks.point[first].tolist(), strict=True
        ):
            sample = tuple(zip(points[s].tolist(), (own[y] for y in labels[s]), strict=True))
            try:
                predicted = _numbers(learn(sample, point), numbers, model.list)
            except BadInput as error:
                raise BadInput(f"on the sample {sample!r:.200} at {point}: {error}") from None
            row[: len(predicted)] = predicted
    return rows


def _numbers(answer: Any, numbers: Mapping[str, int], length: int | None) -> list[int]:
    """The numbers of the labels in an answer, which may be a list of at most `length`."""
    is_list = isinstance(answer, list | set | np.ndarray)
    if is_list and not length:
        raise BadInput("it returned several labels, which needs --list")
    is_list |= bool(length) and isinstance(answer, tuple | frozenset)
    found = {_number(one, numbers) for one in (answer if is_list else [answer])}
    if len(found) > (length or 1):
        raise BadInput(f"it returned {len(found)} labels, and a list has at most {length}")
    return sorted(found)


def _number(value: Any, numbers: Mapping[str, int]) -> int:
    try:
        name = label(value)
        shown = f"{name:.40}" if name else f"{value!r:.40}"
    except Exception:  # such as a number too long to print
        name, shown = "", f"a value of the type {type(value).__name__}"
    if name not in numbers:
        known = ", ".join(list(numbers)[:_SHOWN]) + ", …" * (len(numbers) > _SHOWN)
        raise BadInput(f"it returned {shown}, which is no label of the class: {known}")
    return numbers[name]
