"""Bounds that rest on other people's theorems."""

from collections.abc import Mapping

from verifier.kernel.bounds import Bounds
from verifier.kernel.question import Answer
from verifier.kernel.run import Run
from verifier.quantities.catalogue import CITED, QUANTITIES


def narrowed(run: Run, answers: Mapping[str, Answer | None]) -> dict[str, Answer | None]:
    """The answers, with what cited theorems add to open ones. Each theorem that helps is named.

    If the checked bounds contradict a theorem, they stand as they are.
    """
    result = dict(answers)
    for rule, citation in CITED.items():
        lesser, greater = result.get(rule.lesser), result.get(rule.greater)
        if lesser is None or greater is None:
            continue
        if greater.at_least(rule.upwards(lesser.lower or 0)) is False:
            run.note(f"These values contradict the published theorem {citation}.")
            continue
        known = {rule.lesser: lesser, rule.greater: greater}
        units = {name: 1 for name in known if QUANTITIES[name].whole}
        bounds = Bounds(known, [rule], units)
        better = {name: known[name] & bounds[name] for name in known}
        if any(any(better[name].improves(known[name])) for name in known):
            run.qualify(f"given the cited theorem {citation}")
            result |= better
    return result
