"""What a claim tells the provers about its questions. No check depends on any of it."""

from collections.abc import Collection
from dataclasses import dataclass

from verifier.kernel.exact import Interval, Number


@dataclass(frozen=True, kw_only=True)
class Hints:
    """A claim whose prover needs something of its own passes a subclass."""

    below: Number | None = None  # it only matters whether the value is below this
    at_most: Number | None = None  # for a supremum: only whether it is at most this
    tolerance: Number = 0  # for a supremum: how far apart its bounds may stay
    effort: int = 1  # how many times as long as usual a local search may run
    readable: bool = False  # a person will read the obstruction
    is_repeat: bool = False  # an equal value has been searched for already
    aids: Collection[str] = ()  # questions asked only because their bounds pass to the others

    def is_enough(self, bounds: Interval) -> bool:
        """Whether these bounds leave nothing to search for."""
        return bounds.exact or (self.below is not None and bounds.at_least(self.below) is not None)


NO_HINTS = Hints()
