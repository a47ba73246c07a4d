"""Which results have a Lean form. An exporter fills a project from a checked run."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from verifier import builtin, registry
from verifier.formal.project import Project
from verifier.formats import older
from verifier.kernel import certificate, fields
from verifier.kernel.errors import BadInput, Invalid
from verifier.kernel.exact import Interval
from verifier.kernel.question import rejecting
from verifier.kernel.run import Run

Exporter = Callable[[Project, Run], None]

# For each command, the module of this package whose function `export` is its exporter.
# A function `screen` there refuses what it can from an `Unproved` result.
_HOMES = {
    "dim": "dimensions",
    "find": "found",
    "hunt": "found",
    "search": "least_errors",
    "score": "scores",
    "represent": "preferences",
    "constraints": "preferences",
}


class Unproved(NamedTuple):
    """What a certificate says, before it is checked. It can only be a reason to refuse."""

    arguments: dict[str, Any]
    bounds: dict[str, Interval]  # its values that are whole numbers, or bounds
    questions: list[str]  # the names of those on which it has evidence


def _home(id: str, is_own: bool) -> ModuleType:
    homes = {id: f"{__package__}.{home}" for id, home in _HOMES.items()}
    homes |= builtin.paper().exporters
    others = f"These have one: {', '.join(homes)}"
    if is_own:
        advice = "Run each of its calls as a command, and export that certificate."
        raise BadInput(f"a claim of your own has no Lean form. {advice} {others}")
    if id not in homes:
        raise BadInput(f"{id} has no Lean form. {others}")
    return import_module(homes[id])


def screen(path: Path) -> None:
    """Raises BadInput if a certificate's own words rule out an export, so that none need wait.

    A file that cannot be understood passes, and its check will say why.
    """
    try:
        with rejecting(path.name):
            stored = older.upgraded(certificate.load(path))
            is_own = certificate.PIN in stored["inputs"]
            stated = None if is_own else _unproved(stored)
    except (Invalid, OSError):
        return
    home = _home(stored["claim"], is_own)
    if stated and hasattr(home, "screen"):
        home.screen(Project(), stated)


def _unproved(stored: dict[str, Any]) -> Unproved:
    claim = registry.get(stored["claim"])
    values = stored["values"].items()
    bounds = {name: fields.interval(one) for name, one in values if fields.is_interval(one)}
    bounds |= {name: Interval(one, one) for name, one in values if type(one) is int}
    return Unproved(
        claim.arguments(stored["params"] | stored["inputs"], older=True),
        bounds,
        list(fields.texts([entry["question"] for entry in stored["evidence"]])),
    )


def project_of(run: Run) -> Project:
    """The run's result as a Lean project. Raises BadInput if no part of it has a Lean form."""
    export: Exporter = _home(run.claim.id, bool(run.claim.own)).export
    project = Project()
    export(project, run)
    if not project.stated:
        reasons = "; ".join(project.left_out) or "it proves no bound"
        raise BadInput(f"no part of this result of {run.claim.id} has a Lean form: {reasons}")
    return project
