"""Targets with their distributions: `[{"target": 0, "distribution": ["1/2", "1/2"]}]`."""

from collections.abc import Mapping
from typing import Any

from verifier.kernel.errors import BadInput
from verifier.kernel.exact import Number
from verifier.learners.models import ALL, PAIRS, UNIFORM, Pairs, sparse
from verifier.readers import number
from verifier.readers.labels import Names, table_in
from verifier.readers.sheets import Sheet
from verifier.readers.text import at, by_name, is_path, keyed, listed, load


def read(source: Any, context: Mapping[str, Any]) -> Pairs | str:
    """A pair may also be `[target, distribution]`, and a distribution `{point: probability}`."""
    if isinstance(source, str) and source.strip() in (ALL, UNIFORM):
        return source.strip()
    table = table_in(context)
    if table is None:
        raise BadInput("pairs need one class, whose hypotheses and points they name")
    data = load(source)[0] if is_path(source) else source
    if isinstance(data, Sheet):
        raise BadInput(f"{source}: pairs are {PAIRS.allowed}")
    hypothesis = Names.of_hypotheses(table)
    point = Names.of_points(table)
    pairs = []
    with at(source if is_path(source) else "pairs"):
        entries = [data] if isinstance(data, Mapping) else listed(data, "pairs", any_order=True)
        if not entries:
            raise BadInput("there is no pair of a target and a distribution")
        for i, entry in enumerate(entries):
            with at(f"pair {i}"):
                if isinstance(entry, list | tuple) and len(entry) == 2:
                    entry = {"target": entry[0], "distribution": entry[1]}
                given = keyed(entry, ["target", "distribution"])
                pair = hypothesis(given["target"]), _distribution(given["distribution"], point)
                sparse(*pair, table)
                pairs.append(pair)
    return tuple(pairs)


def _distribution(given: Any, point: Names) -> tuple[Number, ...]:
    if not isinstance(given := by_name(given), Mapping):
        return tuple(map(number, listed(given, "a probability for each point")))
    chances = {point(name): number(p) for name, p in given.items()}
    if len(chances) < len(given):
        raise BadInput("a point is given twice")
    return tuple(chances.get(x, 0) for x in point.meanings)
