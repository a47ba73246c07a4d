"""A theorem of the paper as the steps of its proof, each tied to the claim that checks it.

Each section lists its `THEOREMS` in `steps_of_theorems.py`, and `verify theorem` runs them.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from verifier.kernel.fields import Json

Size = Mapping[str, Json]  # a claim's parameters, as a certificate holds them


@dataclass(frozen=True)
class Step:
    """One step of a proof, in a plain sentence. With no claim, it is not checked."""

    words: str
    claim: str | None = None
    statements: tuple[str, ...] = ()  # the ids of those that make this step; all if there is none
    # First a size that is checked in full, and then the paper's own if that is another.
    sizes: tuple[Size, ...] = ({},)
    value: str | None = None  # the one value of the claim that matters here
    bound: str | None = None  # the value that holds the paper's bound on it


@dataclass(frozen=True)
class Theorem:
    """`says` is the theorem in our own words, and `unchecked` what no finite check covers."""

    kind: str  # such as "Theorem" or "Corollary"
    number: str
    says: str
    steps: tuple[Step, ...]
    unchecked: str
    findings: tuple[str, ...] = ()  # a sentence on each finding about the paper that touches it
