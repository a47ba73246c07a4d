"""Pictures of the evidence. A large object is summarised, or left out."""

from typing import get_args

from verifier.kernel.run import Run
from verifier.render import commands
from verifier.render.pictures import charts
from verifier.render.pictures.canvas import Picture

__all__ = ["KINDS", "Picture", "charts", "of_run"]

KINDS = get_args(commands.PictureKind)


def of_run(run: Run) -> dict[str, Picture]:
    """Each kind of picture that a run has, by name."""
    drawn = commands.of(run.claim).pictures(run)
    return {kind: picture for kind, picture in drawn.items() if picture}
