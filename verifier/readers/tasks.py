"""Chosen tasks for leave-one-out: `[{"target": "r0", "points": ["x0", "x1"]}]`."""

from collections.abc import Mapping
from typing import Any

from verifier.kernel.errors import BadInput
from verifier.learners.models import CHOSEN, Chosen, require_task
from verifier.readers.labels import Names, table_in
from verifier.readers.sheets import Sheet
from verifier.readers.text import at, is_path, keyed, listed, load


def read(source: Any, context: Mapping[str, Any]) -> Chosen:
    """A task may also be `[target, points]`."""
    table = table_in(context)
    assert table is not None
    data = load(source)[0] if is_path(source) else source
    if isinstance(data, Sheet):
        raise BadInput(f"{source}: tasks are {CHOSEN.allowed}")
    hypothesis, point = Names.of_hypotheses(table), Names.of_points(table)
    tasks: list[tuple[int, tuple[int, ...]]] = []
    with at(source if is_path(source) else "tasks"):
        entries = [data] if isinstance(data, Mapping) else listed(data, "tasks", any_order=True)
        if not entries:
            raise BadInput("there is no task")
        for i, entry in enumerate(entries):
            with at(f"task {i}"):
                if isinstance(entry, list | tuple) and len(entry) == 2:
                    entry = {"target": entry[0], "points": entry[1]}
                given = keyed(entry, ["target", "points"])
                points = listed(given["points"], "a list of points", any_order=True)
                tasks.append((hypothesis(given["target"]), tuple(sorted(map(point, points)))))
                require_task(*tasks[-1], table)
                if len(points) != len(tasks[0][1]):
                    raise BadInput(
                        f"it has {len(points)} points and task 0 has {len(tasks[0][1])}: "
                        "all tasks must have one size"
                    )
    return tuple(tasks)
