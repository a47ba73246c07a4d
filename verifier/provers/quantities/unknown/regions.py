"""Cutting the values of the quantities into regions, until each rules a condition out."""

from collections.abc import Sequence

from verifier.kernel.fields import Json
from verifier.kernel.question import Evidence
from verifier.quantities.unknown.existence import Existence
from verifier.quantities.unknown.needs import terms_of
from verifier.quantities.unknown.regions import MOST_CUT, WHOLE, Region

_MOST_REGIONS = 1_500  # about a second of work


class _Open(Exception):
    """The inequalities allow the condition, or the work has run out."""


def by_inequalities(question: Existence) -> Evidence | None:
    terms = dict.fromkeys(terms_of(question.condition))
    names = [term.name for term in terms if term.name in WHOLE and not term.arguments]
    left = _MOST_REGIONS

    def tree(region: Region) -> Json:
        nonlocal left
        left -= 1
        if not region.may_have(question.condition):
            return []
        cuts = _cuts(region, names)
        if not cuts or left < 0:
            raise _Open
        _, name, cut = min(cuts)
        return [name, cut, *map(tree, region.halves(name, cut))]

    try:
        return {"by": "inequalities", "trees": list(map(tree, question.regions()))}
    except _Open:
        return None


def _cuts(region: Region, names: Sequence[str]) -> list[tuple[int, str, int]]:
    """For each value that is still open: how open, its name, and where to cut it.

    A short range is cut first, and to its end, since one exact value bounds all the others.
    """
    values, cuts = region.values or {}, []
    for name in filter(values.__contains__, names):
        low, high = values[name].lower, values[name].upper
        assert low is not None
        if low != high and low <= MOST_CUT:
            high = max(2 * low, MOST_CUT) if high is None else high
            cuts.append((int(high - low), name, int(min((low + high) // 2, MOST_CUT))))
    return cuts
