"""The words in which a paper is written: claims, theorems, and ladders of sizes.

A user's file and the built-in paper both use them. See docs/own-claims.md.
"""

import re
import sys
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from importlib import import_module
from pathlib import Path
from types import FrameType
from typing import TYPE_CHECKING, Any

from verifier.kernel import claim as kernel
from verifier.kernel.claim import FLAG, Claim, Kind, Param, between, fraction, one_of, whole
from verifier.kernel.fields import Json

if TYPE_CHECKING:
    from verifier.classes.components import Construction
    from verifier.kernel.run import Run
    from verifier.render.commands import Pictures

__all__ = [
    "FLAG",
    "Item",
    "Kind",
    "Ladder",
    "Paper",
    "Param",
    "Step",
    "Theorem",
    "between",
    "claim",
    "fraction",
    "ladder",
    "one_of",
    "whole",
]

Size = Mapping[str, Json]  # a claim's parameters, as a certificate holds them
DECLARED = "__declared__"  # in a module: each of its declarations, with its line


def _declare(record: "Claim | Theorem | Ladder") -> None:
    """Add a record to the module that is being run, so that it counts without a variable."""
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_code.co_name != "<module>":
        frame = frame.f_back
    if frame:
        frame.f_globals.setdefault(DECLARED, []).append((record, frame.f_lineno))


def claim(id: str, /, *params: Param, **settings: Any) -> Callable[[Callable[..., None]], Claim]:
    """Declare a finite statement. The function's docstring says it, and its body asserts it.

    Each keyword is a parameter, such as `n=whole(1, 8, default=3)`, except for `paper`,
    `infinitary`, `methods`, `expected` and `example`.
    """
    if not isinstance(id, str):
        raise TypeError('a claim needs an id, as in @claim("my-lemma")')
    described = kernel.claim(id, *params, **settings)

    def declare(function: Callable[..., None]) -> Claim:
        _declare(declared := described(function))
        return declared

    return declare


@dataclass(frozen=True)
class Step:
    """One step of a proof, in a plain sentence. With no claim, it is not checked."""

    words: str
    claim: str | None = None
    statements: Sequence[str] = ()  # the ids of those that make this step; all if there is none
    # First a size that is checked in full, and then the paper's own if that is another.
    sizes: Sequence[Size] = ({},)
    value: str | None = None  # the one value of the claim that matters here
    bound: str | None = None  # the value that holds the paper's bound on it
    bound_words: str = "the paper's bound"  # other words, if its constants are not the paper's
    reads: Sequence[str] | None = None  # the claim's parameters that it depends on, if not all

    def __post_init__(self) -> None:
        given: object = self.claim
        if isinstance(given, Claim):
            object.__setattr__(self, "claim", given.id)
        # A loop may go on to change the same list or dict, and a generator is read only once.
        object.__setattr__(self, "sizes", tuple(map(copy, self.sizes or ())))


@dataclass(frozen=True)
class Theorem:
    """`says` is the theorem in plain words, and `unchecked` what no finite check covers."""

    kind: str  # such as "Theorem" or "Corollary"
    number: str
    says: str
    steps: Sequence[Step]
    unchecked: str
    findings: Sequence[str] = ()  # a sentence on each finding about the paper that touches it
    formal: Sequence[str] = ()  # the Lean declarations that state it, in its paper's sources

    def __post_init__(self) -> None:
        _declare(self)


@dataclass(frozen=True)
class Item:
    """Something that a paper numbers. Claims name their items; one without a claim has a reason."""

    kind: str
    number: str
    subject: str
    reason: str = ""
    runs: str = ""  # the claim that its number runs, if several check it
    caveat: str = ""  # for the headline of that claim, if it is about something else of this number

    @property
    def name(self) -> str:
        return f"{self.kind} {self.number}"

    def __str__(self) -> str:
        return f"{self.name} ({self.subject}) has no claim of its own. {self.reason}"


@dataclass(frozen=True, eq=False)
class Ladder:
    """`steps` maps each size, as it is written in a night's summary, to the claim's parameters."""

    name: str
    claim: str
    steps: dict[str, dict[str, Any]]
    expected: str | None  # if not the claim's own


def ladder(
    claim: Claim | str, /, name: str = "", expected: str | None = None, **params: Any
) -> Ladder:
    """Declare the sizes at which nightly runs try a claim, from the smallest up.

    The lists and ranges among the parameters go up together, and the others stay as they are.
    """
    claim = claim.id if isinstance(claim, Claim) else claim
    lists = {key: value for key, value in params.items() if isinstance(value, list | range)}
    if len({len(values) for values in lists.values()}) > 1 or not all(lists.values()):
        raise ValueError("the lists of a ladder must have the same length, and not be empty")
    steps = [params | dict(zip(lists, at, strict=True)) for at in zip(*lists.values(), strict=True)]
    sizes = {_written(step): step for step in steps or [params]}
    _declare(declared := Ladder(name or claim, claim, sizes, expected))
    return declared


def _written(params: dict[str, Any]) -> str:
    hidden = ("compute", "conjecture", "condition")
    shown = {k.rstrip("_"): v for k, v in params.items() if k not in hidden}
    return " ".join(key if v is True else f"{key}={v}" for key, v in shown.items() if v is not None)


@dataclass(frozen=True, eq=False)
class Paper:
    """All that the product knows of one paper, in the paper's order.

    A command should load only what it needs. So a claim may stand as the name of its module, and
    the other parts are given by functions.
    """

    name: str  # how a report cites it
    claims: Mapping[str, Claim | str]
    list_theorems: Callable[[], Sequence[Theorem]] = tuple
    items: Callable[[], Sequence[Item]] = tuple
    ladders: Callable[[], Sequence[Ladder]] = tuple
    constructions: Callable[[], Mapping[str, "Construction"]] = dict
    arguments: Callable[[], Mapping[str, str]] = dict  # what each written argument says, by name
    value_words: Callable[[], Mapping[str, str]] = dict  # each value that a step shows, in words
    pictures: Callable[["Run"], "Pictures"] = lambda _: {}  # those of one of its claims
    lean: Path | None = None  # the folder of its Lean sources
    # For each claim that has a Lean form, the module whose function `export` writes it.
    exporters: Mapping[str, str] = field(default_factory=dict)
    digest: str = ""  # the SHA-256 of its file, if it is a user's
    path: str = ""  # of that file
    data: Mapping[str, str] = field(default_factory=dict)  # digests of what its top level has read

    def claim(self, id: str) -> Claim:
        found = self.claims[id]
        return found if isinstance(found, Claim) else declared_in(found, id)

    @cached_property
    def theorems(self) -> dict[str, Theorem]:
        """Each theorem by its number."""
        return {theorem.number: theorem for theorem in self.list_theorems()}

    def item(self, name: str) -> Item | None:
        """The item that a reader means by `A.3`, `Lemma A.3`, `(7)`, `7` or `Open Problem 1`."""
        text = name.strip().lower()
        number = re.sub(r"^[a-z -]{2,}?\.? *(?=[(\d]|[a-z]\.\d)|[()]", "", text)
        wanted = (one for one in self.items() if ("Problem" in one.kind) == ("problem" in text))
        return next((one for one in wanted if one.number.strip("()").lower() == number), None)


def declared_in(module: str, id: str) -> Claim:
    declared = vars(import_module(module)).values()
    return next(one for one in declared if isinstance(one, Claim) and one.id == id)
