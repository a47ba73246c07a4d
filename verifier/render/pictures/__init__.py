"""Pictures of the evidence. A large object is summarised, or left out."""

from verifier.kernel.run import Run
from verifier.render.pictures import charts, graphs, orientations, surveys
from verifier.render.pictures.canvas import Picture

__all__ = ["KINDS", "Picture", "charts", "of_run"]

KINDS = {
    "incidence": charts.incidence,
    "families": charts.families,
    "range": surveys.along_range,
    "distribution": surveys.distribution,
    "class": surveys.one_class,
    "pseudocube": graphs.pseudocube,
    "orientation": orientations.orientation,
    "preferences": graphs.preferences,
}


def of_run(run: Run) -> dict[str, Picture]:
    """Each kind of picture that a run has, by name."""
    return {kind: picture for kind, make in KINDS.items() if (picture := make(run))}
