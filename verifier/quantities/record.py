"""What the product knows of a quantity. catalogue.py has the list, and engine.py reads it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pkgutil import resolve_name
from typing import Any

import numpy as np

from verifier.kernel.claim import Param
from verifier.kernel.fields import Ints

OPEN = -1  # in the result of a batch: this table is not settled


@dataclass(frozen=True)
class Quantity:
    """A number of a class, which is never negative.

    Each function is named as `module:function` within `verifier`, and imported when it is needed.
    `of` is an `engine.Measurement`. `name` is the quantity's, so one function can serve several.
    """

    name: str
    definition: str  # one sentence, for the help and the manual
    # (of, name, **arguments) -> Answer: bounds from checked evidence, with their witnesses.
    measure: str
    # (found: engine.Found) -> Json: the witnesses in the user's names. It is outside the wall.
    witness: str
    # As `measure`, but quick. The openings of all that is asked for come before any long search.
    opening: str = ""
    # (tables, name, endless, **arguments) -> a number or OPEN for each of many tiny tables of one
    # shape, by exhaustion. Limits on effort must yield to `endless`.
    batch: str = ""
    # An `unknown.encodings.Encoding`: bounds on it as clauses about an unknown class, for `find`.
    encoding: str = ""
    # Each keyword of those functions, with the option of `dim` that sets it.
    arguments: Mapping[str, Param] = field(default_factory=dict)
    binary_only: bool = False  # it is undefined if some point has more than two labels
    partial: bool = False  # it is defined for partial classes too
    whole: bool = True  # or else it may be a fraction
    condition: bool = False  # it is 1 or 0, and may stand alone in a condition
    # "members", "points": removing one never makes it larger. docs/trust/quantities.md proves it.
    monotone: tuple[str, ...] = ()

    def completed(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """Its own arguments: those that are given, and the defaults of the rest."""
        return {
            keyword: option.default if given.get(keyword) is None else given[keyword]
            for keyword, option in self.arguments.items()
        }


def load(function: str) -> Any:
    """A function that a record names."""
    return resolve_name(f"verifier.{function}")


def is_binary(codes: Ints) -> bool:
    """Whether no point has more than two labels. −1 stands for "undefined", and is no label."""
    top = codes.max(axis=0)
    if top.max() <= 1:
        return True
    rest = np.where(codes == top, -1, codes)
    return bool(((rest < 0) | (rest == rest.max(axis=0))).all())
