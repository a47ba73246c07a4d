"""Questions, and the answers that their evidence proves."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from hashlib import sha256
from typing import Any, ClassVar, NamedTuple

import numpy as np

from verifier.kernel.errors import Invalid, Unchecked, require
from verifier.kernel.exact import Interval, Number
from verifier.kernel.fields import Json

Evidence = dict[str, Json]


@dataclass(frozen=True, eq=False)
class Answer(Interval):
    """Bounds on a question's value, each with the checked object that proves it, if any.

    A question of existence has the value 1 for yes and 0 for no.
    """

    lower_witness: Any = None
    upper_witness: Any = None

    @property
    def truth(self) -> bool | None:
        """Yes, no or not known, for a question of existence."""
        return self.at_least(1)

    def improves(self, other: Interval) -> tuple[bool, bool]:
        """Whether the lower, and whether the upper bound is strictly better than `other`'s."""
        return (
            self.lower is not None and not other.at_least(self.lower),
            self.upper is not None and not other.at_most(self.upper),
        )

    def __and__(self, other: "Answer") -> "Answer":
        """What both prove together. On a tie the first keeps its witness."""
        low, high = (other if better else self for better in other.improves(self))
        consistent = low.lower is None or high.upper is None or low.lower <= high.upper
        require(consistent, "the lower bound is above the upper bound")
        return Answer(low.lower, high.upper, low.lower_witness, high.upper_witness)


UNKNOWN = Answer()


def at_least(bound: Number, witness: Any = None) -> Answer:
    return Answer(lower=bound, lower_witness=witness)


def at_most(bound: Number, witness: Any = None) -> Answer:
    return Answer(upper=bound, upper_witness=witness)


def yes(witness: Any = None) -> Answer:
    return Answer(1, 1, witness, witness)


def no(obstruction: Any = None) -> Answer:
    return Answer(0, 0, obstruction, obstruction)


@contextmanager
def rejecting(place: str) -> Iterator[None]:
    """Turn whatever malformed data raises into a rejection that names the place."""
    try:
        yield
    except Unchecked:
        raise
    except (Invalid, ValueError, TypeError, LookupError, ArithmeticError, RecursionError) as error:
        raise Invalid(f"{place}: {error}") from error


class Entry(NamedTuple):
    """A piece of evidence, filed under the question that it answers."""

    question: str
    about: str
    proves: Interval
    evidence: Evidence


def fingerprint(*arrays: Any) -> str:
    """A short name for some arrays of integers. It only files evidence, and proves nothing."""
    digest = sha256()
    for array in arrays:
        entries = np.ascontiguousarray(array, dtype="<i8")
        digest.update(repr(entries.shape).encode())
        digest.update(entries.data)
    return digest.hexdigest()[:16]


class Question:
    """Frozen data with one number as its answer, and the rules by which evidence bounds it.

    The evidence `{"by": "top-vertex", "vertex": 3}` goes to the method `by_top_vertex(vertex=3)`.
    A rule is one encoding or one argument. Once released, its name never changes its meaning; a
    rule found unsound is deleted, which makes the certificates that use it invalid.
    """

    name: ClassVar[str]
    searching: ClassVar[tuple[str, ...]] = ()  # the rules that believe a search with no proof

    @property
    def about(self) -> str:
        """What tells this question from any other of its name that one claim may ask."""
        return ""

    def check(self, evidence: Evidence) -> Answer:
        """The bounds that `evidence` proves. Raises Invalid if it proves nothing."""
        with rejecting(f"evidence for {self.name}"):
            require(isinstance(evidence, dict), "expected an object")
            fields = dict(evidence)
            by = fields.pop("by", None)
            rule = getattr(self, f"by_{by}".replace("-", "_"), None)
            if rule is None or "_" in by:
                raise Invalid(f"the rule {by!r} is unknown or revoked")
            answer: Answer = rule(**fields)
            return answer
