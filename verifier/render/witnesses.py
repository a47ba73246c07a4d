"""The witnesses of quantities, in the user's names."""

from typing import Any

from verifier.kernel.run import Run


def of(run: Run) -> dict[str, Any]:
    """What a run shows, as plain data."""
    return run.witness
