"""The witnesses of quantities, in the user's names."""

from typing import Any

from verifier.kernel.run import Run
from verifier.quantities.engine import Found


def of(run: Run) -> dict[str, Any]:
    """What a run shows, as plain data. A quantity with nothing to show is left out."""
    shown = {}
    for key, value in run.witness.items():
        if not isinstance(value, Found):
            shown[key] = value
        elif worded := value.worded():
            shown[key] = worded
    return shown
