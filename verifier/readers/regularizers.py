"""A regularizer: one number per hypothesis or, for a local one, one such list per point."""

from collections.abc import Iterable, Mapping
from typing import Any

from verifier.kernel.errors import BadInput
from verifier.kernel.exact import Number
from verifier.kernel.regularizer import Regularizer
from verifier.kernel.table import Table
from verifier.readers import number
from verifier.readers.labels import Names
from verifier.readers.text import at, is_path, listed, read_json

_FORM = "a list with one number per hypothesis, or one such list per point"


def read(source: Any, context: Mapping[str, Any]) -> Regularizer:
    table = next((value for value in context.values() if isinstance(value, Table)), None)
    if table is None:
        raise BadInput("a regularizer needs a class")
    if isinstance(source, Regularizer):
        return source
    data = read_json(source) if is_path(source) else source
    with at(source if is_path(source) else "regularizer"):
        if hasattr(data, "to_dict") and str in map(type, getattr(data, "index", ())):
            data = data.to_dict()  # a pandas series or frame with names, in any order
        if isinstance(data, Mapping) and isinstance(data.get("values"), Mapping):
            data = data["values"].get("psi")  # the result or certificate of `represent`
        entries = data if isinstance(data, Mapping) else listed(data, _FORM)
        values = list(entries.values() if isinstance(entries, Mapping) else entries)
        if not any(isinstance(v, Iterable) and not isinstance(v, str) for v in values):
            return Regularizer((_psi(entries, table),))
        rows = []
        by_point = _in_order(entries, Names.of_points(table), "lists")
        for point, (row, *_) in zip(table.points, by_point, strict=True):
            with at(f"point {point}"):
                rows.append(_psi(row, table))
        return Regularizer(tuple(rows), local=True)


def _psi(entries: Any, table: Table) -> tuple[Number, ...]:
    psi = []
    given = _in_order(entries, Names.of_hypotheses(table), "numbers")
    for name, values in zip(table.hypotheses, given, strict=True):
        try:
            value, *others = set(map(number, values))
            if others:
                raise BadInput("its row is repeated in the class, with a different number")
        except BadInput as error:
            raise BadInput(f"hypothesis {name}: {error}") from None
        psi.append(value)
    return tuple(psi)


def _in_order(entries: Any, names: Names, noun: str) -> list[list[Any]]:
    """What is given for each point or hypothesis, by position or by name."""
    size = max(names.meanings) + 1
    found: list[list[Any]] = [[] for _ in range(size)]
    if isinstance(entries, Mapping):
        for key, value in entries.items():
            found[names(key)].append(value)
        if [] in found:
            name = names.names[list(names.meanings).index(found.index([]))]
            raise BadInput(f"{names.what} {name} is missing")
        return found
    values = listed(entries, _FORM)
    if len(values) not in (size, len(names.names)):
        raise BadInput(f"there are {len(values)} {noun}: give one per {names.what}, {size} in all")
    for i, value in zip(
        range(size) if len(values) == size else names.meanings, values, strict=True
    ):
        found[i].append(value)
    return found
