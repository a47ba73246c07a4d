"""A user's learner, `function(sample, point)`, as its predictions on every query of a model."""

from collections.abc import Mapping
from numbers import Number
from os import PathLike
from typing import Any

import numpy as np

from verifier.classes.table import Table
from verifier.kernel.errors import BadInput
from verifier.kernel.fields import Ints
from verifier.learners.families import NOTHING, PROPER
from verifier.learners.models import MODEL, NEIGHBOURS, TASKS, Model
from verifier.learners.scoring import asked_of
from verifier.learners.tasks import numbered
from verifier.readers import programs
from verifier.readers.choices import own_labels
from verifier.readers.labels import label
from verifier.readers.text import at

_SHOWN = 12  # labels in a message


class _Numeral(str):
    """A label such as "1" from a file. As plain text, `y == 1` would be false with no warning."""

    __slots__ = ()
    __hash__ = str.__hash__

    def __eq__(self, other: object) -> bool:
        is_number = not isinstance(other, str) and isinstance(other, Number | np.bool_)
        return str.__eq__(self, label(other) if is_number else other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __bool__(self) -> bool:
        if self == 0:
            raise ValueError("the label '0' is text, which Python takes for true: use == instead")
        return True


def read(source: Any, context: Mapping[str, Any]) -> Ints:
    """The function is called once for each sample and test point."""
    table = context["class_"]
    model = Model.of(**{p.name: context[p.name] for p in (*MODEL, TASKS, *NEIGHBOURS)})
    tasks, learn = asked_of(table, model), programs.function(source)
    own = _given_labels(context["given"]["class_"], table)
    answers = _Answers(table, model)
    first = numbered(tasks.asked)[0]
    points, labels = np.divmod(tasks.samples, len(tasks.table.labels))
    rows = np.full((len(first), model.list or 1), NOTHING)
    with at(f"the learner {learn.name}"):
        for row, s, point in zip(
            rows, tasks.sample[first], tasks.point[first].tolist(), strict=True
        ):
            sample = tuple(zip(points[s].tolist(), (own[y] for y in labels[s]), strict=True))
            try:
                predicted = answers.predicted(learn(sample, point))
            except BadInput as error:
                raise BadInput(f"on the sample {sample!r:.200} at {point}: {error}") from None
            row[: len(predicted)] = predicted
    return rows


def _given_labels(class_: Any, table: Table) -> list[Any]:
    """The labels as the function gets them. Rows in Python keep theirs as they are."""
    own = own_labels(class_, table)
    if not isinstance(class_, str | PathLike):
        return own
    return [_Numeral(y) if y.removeprefix("-").isdecimal() else y for y in own]


class _Answers:
    """What a function may return in a model."""

    def __init__(self, table: Table, model: Model) -> None:
        self._table, self._model = table, model
        self._numbers = {name: y for y, name in enumerate(table.labels)}

    def predicted(self, answer: Any) -> list[int]:
        """The numbers of the labels that an answer predicts."""
        length, votes = self._model.list, self._model.votes
        is_list = isinstance(answer, list | set | np.ndarray)
        if is_list and not (length or votes):
            raise BadInput("it returned several labels, which needs --list or --votes")
        is_list |= bool(length or votes) and isinstance(answer, tuple | frozenset)
        if not is_list:
            return [self._number(answer)]
        found = [self._number(one) for one in answer]
        if votes:
            if len(found) != votes:
                raise BadInput(f"it returned a list of {len(found)}, and {votes} members vote")
            return [int(PROPER.predictions(np.array(found))[0])]
        if len(set(found)) > (length or 1):
            raise BadInput(f"it returned {len(set(found))} labels, and a list has at most {length}")
        return sorted(set(found))

    def _number(self, value: Any) -> int:
        try:
            name = label(value)
            shown = f"{name:.40}" if name else f"{value!r:.40}"
        except Exception:  # such as a number too long to print
            name, shown = "", f"a value of the type {type(value).__name__}"
        if name not in self._numbers:
            used = [self._table.labels[y] for y in np.unique(self._table.cells)]
            known = ", ".join(used[:_SHOWN]) + ", …" * (len(used) > _SHOWN)
            raise BadInput(f"it returned {shown}, which is no label of the class: {known}")
        return self._numbers[name]
