"""Pictures of the evidence. A large object is summarised, or left out."""

from collections.abc import Sequence

from verifier.kernel.run import Run
from verifier.render.pictures import charts, graphs
from verifier.render.pictures.canvas import Picture

__all__ = ["Picture", "of_group"]

_OF_ONE_RUN = (
    charts.incidence,
    charts.families,
    graphs.pseudocube,
    graphs.orientation,
    graphs.preferences,
)


def of_group(runs: Sequence[Run], shown: Run) -> dict[str, Picture]:
    """Each kind of picture, by name: of the run `shown`, or else of the last run that has it."""
    found = {"growth": charts.growth(runs)}
    for make in _OF_ONE_RUN:
        found[make.__name__] = next(filter(None, map(make, [shown, *reversed(runs)])), None)
    return {name: picture for name, picture in found.items() if picture}
