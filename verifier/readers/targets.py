"""Targets, each with a distribution (a pair) or with the points of a leave-one-out task.

They are listed as `[{"target": 0, "distribution": ["1/2", "1/2"]}]`, or as
`[{"target": "r0", "points": ["x0", "x1"]}]`. An entry may also be a list of its two values.
"""

from collections.abc import Callable, Mapping
from typing import Any

from verifier.kernel.claim import Kind
from verifier.kernel.errors import BadInput
from verifier.kernel.exact import Number
from verifier.learners import models
from verifier.learners.models import ALL, CHOSEN, PAIRS, UNIFORM, Chosen, Pairs
from verifier.readers import number
from verifier.readers.labels import Names, table_in
from verifier.readers.sheets import Sheet
from verifier.readers.text import at, by_name, is_path, keyed, listed, load


def _take_each(
    source: Any, kind: Kind, key: str, take: Callable[[Any, Any], None], if_none: str
) -> None:
    """Call `take` on each entry's target and its value under `key`. A refusal names the entry."""
    data = load(source)[0] if is_path(source) else source
    if isinstance(data, Sheet):
        raise BadInput(f"{source}: {kind.name} are {kind.allowed}")
    with at(source if is_path(source) else kind.name):
        entries = [data] if isinstance(data, Mapping) else listed(data, kind.name, any_order=True)
        if not entries:
            raise BadInput(if_none)
        for i, entry in enumerate(entries):
            with at(f"{kind.name.removesuffix('s')} {i}"):
                if isinstance(entry, list | tuple) and len(entry) == 2:
                    entry = {"target": entry[0], key: entry[1]}
                given = keyed(entry, ["target", key])
                take(given["target"], given[key])


def read_pairs(source: Any, context: Mapping[str, Any]) -> Pairs | str:
    """A distribution may also be `{point: probability}`."""
    if isinstance(source, str) and source.strip() in (ALL, UNIFORM):
        return source.strip()
    table = table_in(context)
    if table is None:
        raise BadInput("pairs need one class, whose hypotheses and points they name")
    hypothesis, point = Names.of_hypotheses(table), Names.of_points(table)
    pairs = []

    def take(target: Any, distribution: Any) -> None:
        pairs.append((hypothesis(target), _distribution(distribution, point)))
        models.sparse(*pairs[-1], table)

    _take_each(
        source, PAIRS, "distribution", take, "there is no pair of a target and a distribution"
    )
    return tuple(pairs)


def _distribution(given: Any, point: Names) -> tuple[Number, ...]:
    if not isinstance(given := by_name(given), Mapping):
        return tuple(map(number, listed(given, "a probability for each point")))
    chances = {point(name): number(p) for name, p in given.items()}
    if len(chances) < len(given):
        raise BadInput("a point is given twice")
    return tuple(chances.get(x, 0) for x in point.meanings)


def read_tasks(source: Any, context: Mapping[str, Any]) -> Chosen:
    table = table_in(context)
    assert table is not None
    hypothesis, point = Names.of_hypotheses(table), Names.of_points(table)
    tasks: list[tuple[int, tuple[int, ...]]] = []

    def take(target: Any, given: Any) -> None:
        points = listed(given, "a list of points", any_order=True)
        tasks.append((hypothesis(target), tuple(sorted(map(point, points)))))
        models.require_task(*tasks[-1], table)
        if len(points) != len(tasks[0][1]):
            raise BadInput(
                f"it has {len(points)} points and task 0 has {len(tasks[0][1])}: "
                "all tasks must have one size"
            )

    _take_each(source, CHOSEN, "points", take, "there is no task")
    return tuple(tasks)
