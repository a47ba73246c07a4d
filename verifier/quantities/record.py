"""What the product knows of a quantity. catalogue.py has the list, and engine.py reads it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Concatenate, Literal, NamedTuple, TypeAlias, TypedDict

import numpy as np

from verifier.kernel.claim import Param
from verifier.kernel.exact import Number
from verifier.kernel.fields import Ints, Json
from verifier.kernel.question import Answer

if TYPE_CHECKING:
    from verifier.quantities.engine import Found, Measurement

OPEN = -1  # in the result of a batch: this table is not settled

# (of, name, **arguments): bounds on the quantity `name` from checked evidence, with witnesses.
Measure: TypeAlias = Callable[Concatenate["Measurement", str, ...], Answer]
# (tables, endless, **arguments): a number or OPEN for each of many tiny tables of one shape, by
# exhaustion. Limits on effort must yield to `endless`.
Batch: TypeAlias = Callable[Concatenate[Ints, bool, ...], Iterable[Number]]
Removed = Literal["members", "points"]


class Methods(NamedTuple):
    """How a quantity is found and shown. Its own module has these."""

    measure: Measure
    witness: Callable[["Found"], Json]  # the witnesses, in the user's names
    opening: Measure | None = None  # quick: all openings come before any long search
    batch: Batch | None = None


@dataclass(frozen=True, eq=False)
class Quantity:
    """A number of a class, which is never negative."""

    name: str
    definition: str  # for the help and the manual
    imported: Callable[[], Methods]  # imports its module, so call it only when that is needed
    # Each keyword of its methods, with the option of `dim` that sets it.
    arguments: Mapping[str, Param] = field(default_factory=dict)
    binary_only: bool = False  # it is undefined if some point has more than two labels
    partial: bool = False  # it is defined for partial classes too
    reduced: bool = False  # it is measured without constant and repeated points: see reduction.py
    whole: bool = True  # or else it may be a fraction
    condition: bool = False  # it is 1 or 0, and may stand alone in a condition
    # Removing one of these never makes it larger. docs/trust/quantities.md proves it.
    monotone: tuple[Removed, ...] = ()
    second_method: str | None = None  # the --method that it has beside `auto`

    @cached_property
    def methods(self) -> Methods:
        return self.imported()

    def completed(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """Its own arguments: those that are given, and the defaults of the rest."""
        return {
            keyword: option.default if given.get(keyword) is None else given[keyword]
            for keyword, option in self.arguments.items()
        }


class Traits(TypedDict, total=False):
    """The fields of a Quantity that have defaults."""

    arguments: Mapping[str, Param]
    binary_only: bool
    partial: bool
    reduced: bool
    whole: bool
    condition: bool
    monotone: tuple[Removed, ...]
    second_method: str


def is_binary(codes: Ints) -> bool:
    """Whether no point has more than two labels. −1 stands for "undefined", and is no label."""
    top = codes.max(axis=0)
    if top.max() <= 1:
        return True
    rest = np.where(codes == top, -1, codes)
    return bool(((rest < 0) | (rest == rest.max(axis=0))).all())
