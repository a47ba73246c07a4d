"""What a result leaves unchecked. Every format ends with it."""

from collections.abc import Mapping
from typing import Any

from verifier.kernel.exact import Interval
from verifier.kernel.run import Run
from verifier.render import commands

FINITE = (
    "Each finite check is about a statement at the size shown. None of them proves a theorem "
    "about infinite classes, or about every size."
)


def is_open(value: Any) -> bool:
    """Whether a value, or a cell of it, is only bounded."""
    if isinstance(value, list) and value and isinstance(value[0], Mapping):
        return any(is_open(cell) for row in value for cell in row.values())
    return isinstance(value, Interval)


def unchecked(run: Run) -> list[str]:
    """One or more sentences."""
    found, command = list(run.unchecked), commands.of(run.claim)
    is_command = not run.claim.paper and not command.has_steps
    if run.verdict == "undecided":
        found.append("Whatever is shown as open, or only with bounds.")
    elif is_command and any(map(is_open, run.values.values())):
        found.append("The exact value, wherever only bounds are shown.")
    if is_command:
        found += [f"Whatever the words “{words}” leave open." for words in run.qualifications]
        if command.beyond and run.verdict != command.settled_by:
            found.append(command.beyond)
    if not found and run.claim.paper:
        return ["Anything beyond the statements above."]
    return found or ["Nothing. The question is finite, and it is settled."]
