"""Dimensions and pseudocubes. A class is a path, a construction, or rows in memory."""

from collections.abc import Sequence
from typing import Any

from verifier.api.claims import verify
from verifier.result import Result


def dim(
    class_: Any,
    kind: str | Sequence[str] | None = None,
    *,
    regularizer: Any = None,
    undefined: object = None,
    **options: Any,
) -> Result:
    """Dimensions of a class, with their witnesses.

    `options` are those of `verify`, and the arguments of the quantities.

    >>> dim("hexagon").values
    {'vc': None, 'natarajan': 1, 'ds': 2, 'graph': 2}
    >>> dim([[0, 0], [0, 1], [1, 0]], kind="d_od", regularizer=[0, 1, 1]).values
    {'d_od': 1}
    """
    given = {"class_": class_, "kind": kind, "regularizer": regularizer, "undefined": undefined}
    return verify("dim", **given, **options)


def pseudocube(
    class_: Any = None,
    *,
    dim: int,
    labels: int | None = None,
    natarajan: int | None = None,
    **options: Any,
) -> Result:
    """A pseudocube in a projection of a class, or over so many labels, or proof that there is none.

    >>> pseudocube(dim=2, labels=3, natarajan=1).values["size"]
    6
    """
    given = {"class_": class_, "dim": dim, "labels": labels, "natarajan": natarajan}
    return verify("pseudocube", **given, **options)
