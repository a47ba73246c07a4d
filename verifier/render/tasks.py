"""Samples, tasks and distributions, in the user's own names."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from verifier.classes.table import Table
from verifier.kernel.errors import BadInput
from verifier.kernel.exact import Number, simplest
from verifier.kernel.fields import Ints, Json
from verifier.learners.tasks import Tasks

Examples = Iterable[tuple[Any, Any]]  # (point, label), by name
_POINTS = 6  # of a uniform distribution that are worth reading


def words(table: Table, examples: Ints) -> str:
    pairs = (divmod(e, len(table.labels)) for e in examples.tolist())
    return " ".join(f"({table.points[x]},{table.labels[y]})" for x, y in pairs) or "(empty)"


def share(part: int, whole: int) -> Number:
    return simplest(Fraction(int(part), int(whole)))


def pair(table: Table, target: int, chances: Mapping[int, Number]) -> dict[str, Json]:
    """A target and its distribution."""
    names = [table.points[x] for x in chances]
    if len(names) == 1 or len(set(chances.values())) > 1:
        text = ", ".join(f"{table.points[x]}: {p}" for x, p in chances.items())
    elif len(names) > _POINTS:
        text = f"uniform on {len(names):,} points: {' '.join(names[:_POINTS])} …"
    else:
        text = f"uniform on {' '.join(names)}"
    return {"target": table.hypotheses[target], "distribution": text}


def chances_of(masses: Sequence[int]) -> dict[int, Number]:
    return {x: share(mass, sum(masses)) for x, mass in enumerate(masses) if mass}


def task(tasks: Tasks, number: int) -> dict[str, Json]:
    """The labelled points of a leave-one-out task, or the target and distribution of a pair."""
    table = tasks.table
    if tasks.points is None:
        return pair(table, *tasks.pairs[number])
    return {"task": words(table, labelled(tasks, number))}


def labelled(tasks: Tasks, number: int) -> Ints:
    """The examples of a leave-one-out task."""
    assert tasks.points is not None
    labels: Ints = tasks.label.reshape(tasks.points.shape)[number]
    examples: Ints = tasks.points[number] * len(tasks.table.labels) + labels
    return examples


def find(names: tuple[str, ...], name: Any, what: str) -> int:
    if str(name) not in names:
        raise BadInput(f"there is no {what} {name!s:.40}")
    return names.index(str(name))


def examples_of(table: Table, sample: Examples, size: int, realizable: bool) -> list[int]:
    """A user's sample as numbers. It must have the model's size, and may have to be realizable."""
    found = [(find(table.points, x, "point"), find(table.labels, y, "label")) for x, y in sample]
    if len(found) != size:
        raise BadInput(f"the size of a sample is {size} in this model")
    fits = table.cells[:, [x for x, _ in found]] == [y for _, y in found]
    if realizable and not fits.all(axis=1).any():
        raise BadInput("no hypothesis is consistent with the sample")
    return [x * len(table.labels) + y for x, y in found]
