"""A range of classes: one class for each value of a parameter, as in `cube:points=1..4`."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from verifier.classes.constructions import PARTIAL_CLASS, build
from verifier.classes.table import MAX_CELLS, NoSuchSize, Table
from verifier.kernel import fields
from verifier.kernel.claim import TEXT, Kind
from verifier.kernel.errors import BadInput, refuse_above, require
from verifier.kernel.fields import Json

MAX_MEMBERS = 1_000
_RANGE = re.compile(r"(?<=[:,])\s*(\w+)\s*=\s*(-?[0-9]{1,18})\s*\.\.\s*(-?[0-9]{1,18})(?![\w.])")


@dataclass(frozen=True, eq=False)
class ClassRange:
    """Each member is a value of the parameter with its class, by rising value.

    A single class is the one member (None, table), with no parameter. `construction` is the text
    of a range of constructions, from which the checker builds it again.
    """

    parameter: str | None
    members: tuple[tuple[int | None, Table], ...]
    construction: str | None = None

    @classmethod
    def single(cls, table: Table) -> "ClassRange":
        return cls(None, ((None, table),), table.construction)

    def at(self, value: int | None) -> dict[str, int]:
        """The parameter by name, with a member's value. It is empty for a single class."""
        return {} if self.parameter is None or value is None else {self.parameter: value}

    def dump(self) -> Json:
        if self.parameter is None:
            return PARTIAL_CLASS.dump(self.members[0][1])
        return self.construction or {
            "parameter": self.parameter,
            "values": [value for value, _ in self.members],
            "classes": [PARTIAL_CLASS.dump(table) for _, table in self.members],
        }

    @classmethod
    def load(cls, field: Json) -> "ClassRange":
        if isinstance(field, str):
            return expand(field, build)
        if "parameter" not in field:
            return cls.single(PARTIAL_CLASS.load(field))
        values = [fields.integer(value) for value in fields.items(field["values"])]
        require(values and values == sorted(set(values)), "the values of a range must rise")
        stored = dict(zip(values, fields.items(field["classes"], len(values)), strict=True))
        return collect(
            TEXT.load(field["parameter"]), values, lambda n: PARTIAL_CLASS.load(stored[n])
        )


def expand(text: str, make: Callable[[str], Table]) -> ClassRange:
    """The classes that `make` gives for a text, with each number of its range put in turn.

    The same range may be written several times, and then it has one value in all those places.
    """
    ranges = _RANGE.findall(text)
    if not ranges:
        return ClassRange.single(make(text))
    parameter, low, high = ranges[0]
    if any(other[1:] != (low, high) for other in ranges):
        raise BadInput("give one range: the other parameters take one number each")
    if int(low) > int(high):
        raise BadInput(f"{low}..{high} is empty: write the smaller number first")
    values = range(int(low), int(high) + 1)
    found = collect(parameter, values, lambda n: make(_RANGE.sub(rf"\1={n}", text)))

    return ClassRange(parameter, found.members, text if make is build else None)


def collect(parameter: str, values: range | list[int], make: Callable[[int], Table]) -> ClassRange:
    """The range, without the values at which a construction has no class, such as odd sizes."""
    refuse_above(MAX_MEMBERS, len(values), "values in a range")
    members, cells, absent = [], 0, ""
    for value in values:
        try:
            table = make(value)
        except NoSuchSize as error:
            absent = f": {error}"
            continue
        except BadInput as error:
            raise BadInput(f"at {parameter} = {value}: {error}") from error.__cause__
        members.append((value, table))
        cells += table.cells.size
        refuse_above(2 * MAX_CELLS, cells, f"cells up to {parameter} = {value}")
    if not members:
        raise BadInput(f"the range holds no class{absent}")
    return ClassRange(parameter, tuple(members))


CLASS_RANGE = Kind(
    "class_ranges",
    ClassRange.load,
    ClassRange.dump,
    allowed="a class, or a range such as cube:points=1..4 or FILE.py:function:n=3..8",
)
