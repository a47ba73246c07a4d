"""Results gathered by claim: the size reached, the value beside its bound, and what is open."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from verifier import registry
from verifier.kernel.claim import Claim
from verifier.kernel.exact import Interval, Number
from verifier.kernel.run import Run
from verifier.render import terminal
from verifier.render.numbers import number

COLUMNS = ("Claim", "Paper", "Verdict", "Size", "Values", "Paper's bound", "Open")
_BRIEF = 160  # characters of one value in a table


def compared(run: Run) -> tuple[str, str] | None:
    """The names of a claim's value and of the paper's bound on it."""
    if "min_edges" in run.values:
        return "min_edges", "required_edges"
    others = [name for name in run.values if name != "paper_bound"]
    return (others[0], "paper_bound") if others and "paper_bound" in run.values else None


def size(run: Run) -> dict[str, Number]:
    return {name: value for name, value in run.arguments.items() if type(value) in (int, Fraction)}


def _brief(value: Any) -> str:
    text = terminal.inline(value)
    if isinstance(value, list) and value and all(isinstance(row, Mapping) for row in value):
        rows = [list(row.values()) for row in value]  # records, whose keys are said once
        text = f"({', '.join(value[0])}) = {terminal.inline(rows)}"
    return text if len(text) <= _BRIEF else f"{text[:_BRIEF]}…"


def _is_open(value: Any) -> bool:
    """Whether bounds leave a real gap, and do not just enclose a known irrational number."""
    if not isinstance(value, Interval):
        return False
    low, high = value.lower, value.upper
    return low is None or high is None or (high - low) * 10**20 > max(high, -high)


def cells(run: Run, name: str = "") -> list[str]:
    """A run's row under COLUMNS."""
    shown, bound = dict(run.values), ""
    if names := compared(run):
        bound = number(shown.pop(names[1]))
    unsettled = [name for name, value in run.values.items() if _is_open(value)]
    unsettled += [statement.words for statement in run.statements if statement.truth is None]
    return [
        name or run.claim.id,
        ", ".join(run.claim.paper),
        terminal.verdict(run),
        terminal.settings(run),
        "; ".join(f"{name}: {_brief(value)}" for name, value in shown.items()),
        bound,
        "; ".join(unsettled),
    ]


@dataclass(frozen=True)
class Group:
    """One claim of the paper with its runs by size, or one run of a command."""

    claim: Claim
    runs: list[Run]
    name: str

    @property
    def foremost(self) -> Run:
        """A surprise if there is one, and else the largest size that was decided."""
        rank = {"undecided": 0, self.claim.expected: 1}
        return max(reversed(self.runs), key=lambda run: rank.get(run.verdict, 2))


def groups(runs: Iterable[tuple[Run, str]]) -> list[Group]:
    """The paper's claims in its order, and then the commands, each with the name of its file."""
    by_id: dict[str, list[Run]] = {id: [] for id in registry.CLAIMS}
    commands = []
    for run, file in runs:
        if run.claim.id in by_id:
            by_id[run.claim.id].append(run)
        else:
            commands.append(
                Group(run.claim, [run], f"{run.claim.id} ({file})" if file else run.claim.id)
            )
    ordered = (sorted(some, key=lambda run: list(size(run).values())) for some in by_id.values())
    return [Group(some[0].claim, some, some[0].claim.id) for some in ordered if some] + commands
