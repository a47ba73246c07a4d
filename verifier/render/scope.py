"""What a result leaves unchecked. Every format ends with it."""

from collections.abc import Mapping
from typing import Any

from verifier.kernel.exact import Interval
from verifier.kernel.run import Run

FINITE = (
    "Each result is about a finite statement at the size shown. None of them proves a theorem "
    "about infinite classes, or about every size."
)
_OTHER_MODELS = "Other sample sizes, and other models of error."
# What lies beyond the question of each command.
_BEYOND = {
    "search": _OTHER_MODELS,
    "score": _OTHER_MODELS,
    "envelope": _OTHER_MODELS,
    "pac": "Other values of ε and δ.",
    "census": "Classes of other shapes.",
    "table": "Classes other than those in the table.",
}
# A counterexample to a hunt, or a class from `find`, settles the question at every size.
_BEYOND_UNLESS = {"hunt": "refuted", "find": "holds"}


def is_open(value: Any) -> bool:
    """Whether a value, or a cell of it, is only bounded."""
    if isinstance(value, list) and value and isinstance(value[0], Mapping):
        return any(is_open(cell) for row in value for cell in row.values())
    return isinstance(value, Interval)


def unchecked(run: Run) -> list[str]:
    """One or more sentences."""
    found, id = list(run.unchecked), run.claim.id
    is_command = not run.claim.paper and id != "theorem"
    if run.verdict == "undecided":
        found.append("Whatever is shown as open, or only with bounds.")
    elif is_command and any(map(is_open, run.values.values())):
        found.append("The exact value, wherever only bounds are shown.")
    if is_command:
        found += [f"Whatever the words “{words}” leave open." for words in run.qualifications]
        if id in _BEYOND:
            found.append(_BEYOND[id])
        if _BEYOND_UNLESS.get(id, run.verdict) != run.verdict:
            found.append("Classes other than those asked about.")
    if not found and run.claim.paper:
        return ["Anything beyond the statements above."]
    return found or ["Nothing. The question is finite, and it is settled."]
