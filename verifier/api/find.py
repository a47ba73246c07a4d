"""Finding a class that meets a condition."""

from typing import Any

from verifier.api.claims import verify
from verifier.result import Result


def find(
    condition: str,
    points: int,
    labels: int | None = None,
    hypotheses: int | None = None,
    **options: Any,
) -> Result:
    """A class on exactly so many points that meets the condition, or a proof that there is none.

    The options are `symmetry`, `effort`, `define`, the model, and those of `verify`.

    >>> find("ds == 2 and natarajan == 1", points=2, labels=3).values["hypotheses"]
    6
    """
    options |= {"points": points, "labels": labels, "hypotheses": hypotheses}
    return verify("find", condition=condition, **options)
