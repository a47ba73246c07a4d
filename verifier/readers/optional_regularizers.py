"""A regularizer for a claim whose class may be left out."""

from collections.abc import Mapping
from typing import Any

from verifier.kernel.errors import BadInput
from verifier.kernel.regularizer import Regularizer
from verifier.readers import regularizers


def read(source: Any, context: Mapping[str, Any]) -> Regularizer:
    if context["class_"] is None:
        raise BadInput("a regularizer needs a class, and not a census")
    return regularizers.read(source, context)
