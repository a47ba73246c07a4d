"""Quantities along a range of classes."""

from collections.abc import Sequence
from typing import Any

from verifier.api.claims import verify
from verifier.result import Result


def table(class_: Any, compute: str | Sequence[str], **options: Any) -> Result:
    """A row of values for each class of a range. `options` are the model and those of `verify`.

    >>> table("cube:points=1..2", "vc").values["rows"]
    [{'points': 1, 'vc': 1}, {'points': 2, 'vc': 2}]
    """
    return verify("table", class_=class_, compute=compute, **options)
