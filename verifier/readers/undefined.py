"""The label that means "undefined", read as the cells of a class are."""

from collections.abc import Mapping
from typing import Any

from verifier.readers.labels import label


def read(source: Any, context: Mapping[str, Any]) -> str:
    return label(source)
