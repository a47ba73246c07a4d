"""Questions that ask for the most points that carry some pattern."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from verifier.kernel import fields
from verifier.kernel.errors import require
from verifier.kernel.fields import Json
from verifier.kernel.question import Answer, Evidence, at_most
from verifier.quantities.teaching import OfClass


@dataclass(frozen=True, eq=False)
class Largest(OfClass):
    """A witness proves the lower bound, and a search for a larger one proves the upper bound."""

    searching = ("search",)
    # The sizes that `search` has ruled out, so that `by_search` need not search again.
    _too_large: set[int] = field(default_factory=set, init=False)

    def witnesses(self, size: int) -> Iterator[Evidence]:
        """Evidence on ever more `points`, from `size` ≥ 1 on. None has more than the last."""
        raise NotImplementedError

    def search(self, size: int) -> Iterator[Evidence]:
        for witness in self.witnesses(size):
            size = len(witness["points"]) + 1
            yield witness
        self._too_large.add(size)

    def by_search(self, size: Json) -> Answer:
        """There is no witness with `size` points or more."""
        size = fields.integer(size, 1, self.codes.shape[1] + 1)
        require(size in self._too_large or not any(self.search(size)), "there is a larger witness")
        return at_most(size - 1)
