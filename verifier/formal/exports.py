"""Which results have a Lean form. An exporter fills a project from a checked run."""

from collections.abc import Callable
from importlib import import_module

from verifier import builtin
from verifier.formal.project import Project
from verifier.kernel.errors import BadInput
from verifier.kernel.run import Run

Exporter = Callable[[Project, Run], None]

# For each command, the module of this package whose function `export` is its exporter.
_HOMES = {
    "dim": "dimensions",
    "find": "found",
    "hunt": "found",
    "search": "least_errors",
    "score": "scores",
    "represent": "preferences",
    "constraints": "preferences",
}


def project_of(run: Run) -> Project:
    """The run's result as a Lean project. Raises BadInput if no part of it has a Lean form."""
    homes = {id: f"{__package__}.{home}" for id, home in _HOMES.items()}
    homes |= builtin.paper().exporters
    if run.claim.own or run.claim.id not in homes:
        which = "a claim of your own" if run.claim.own else run.claim.id
        raise BadInput(f"{which} has no Lean form. These have one: {', '.join(homes)}")
    export: Exporter = import_module(homes[run.claim.id]).export
    project = Project()
    export(project, run)
    if not project.stated:
        reasons = "; ".join(project.left_out) or "it proves no bound"
        raise BadInput(f"no part of this result of {run.claim.id} has a Lean form: {reasons}")
    return project
