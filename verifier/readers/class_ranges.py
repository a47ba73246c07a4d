"""A range of classes: `cube:points=1..4`, `FILE.py:function:n=3..8`, a dict, or a single class."""

import os
from collections.abc import Mapping
from numbers import Integral
from typing import Any

from verifier.classes.constructions import build
from verifier.classes.ranges import ClassRange, collect, expand
from verifier.readers import classes
from verifier.readers.text import at, exists, is_path


def read(source: Any, context: Mapping[str, Any]) -> ClassRange:
    """In Python, a dict from whole numbers to classes is a range of the parameter `n`."""
    if isinstance(source, ClassRange):
        return source
    if isinstance(source, Mapping) and source and all(isinstance(n, Integral) for n in source):
        return collect("n", sorted(map(int, source)), lambda n: classes.read(source[n], context))
    if not is_path(source) or exists(name := os.fspath(source)):
        return ClassRange.single(classes.read(source, context))
    if classes.is_construction(name) and not context.get("sets"):
        with at(name[:200]):
            return expand(name, build)
    return expand(name, lambda one: classes.read(one, context))
