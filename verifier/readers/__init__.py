"""Users' options, files and in-memory data, turned into the kernel's objects.

A parameter whose kind is named `x`, other than the plain ones here, is read by `read(source,
context)` in `readers/x.py`. The context holds the plain parameters, `undefined`, the others
before it, and `header`.
"""

from collections.abc import Callable, Mapping
from decimal import Decimal
from difflib import get_close_matches
from fractions import Fraction
from importlib import import_module
from numbers import Integral, Real
from typing import Any

import numpy as np

from verifier.kernel import exact
from verifier.kernel.claim import Claim, Param
from verifier.kernel.errors import BadInput, Invalid
from verifier.kernel.exact import Number


def number(value: Any) -> Number:
    """A number as typed. A float stands for the decimal that it prints as: 0.1 is one tenth."""
    if isinstance(value, bool) or not isinstance(value, str | Real | Decimal):
        raise BadInput(f"{value!r:.40} is not a number")
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, Fraction):
        return exact.simplest(value)
    return exact.parse("/".join(map(str.strip, str(value).replace("−", "-").split("/"))))


def _integer(value: Any) -> int:
    found = number(value)
    if not isinstance(found, int):
        raise BadInput(f"must be a whole number, not {value!s:.40}")
    return found


def _texts(value: Any) -> list[str]:
    names = value.split(",") if isinstance(value, str) else value
    return list(dict.fromkeys(str(name).strip() for name in names if str(name).strip()))


_PLAIN: dict[str, Callable[[Any], Any]] = {
    "integer": _integer,
    "number": number,
    "text": lambda value: str(value).strip(),
    "texts": _texts,
    "flag": lambda value: bool(value) if isinstance(value, np.bool_) else value,
}


def suggestion(word: str, known: list[str]) -> str:
    close = get_close_matches(word, known, n=3) or [k for k in known if k == word.lower()]
    return f" Did you mean {' or '.join(close)}?" if close else ""


def options(p: Param) -> list[str]:
    """The names that a parameter chooses among, if it is such a choice."""
    return list(p.kind.choices)


def arguments(claim: Claim, given: Mapping[str, Any], header: bool | None = None) -> dict[str, Any]:
    """A claim's arguments, from what the user gave and the defaults."""
    names = [p.name for p in claim.params]
    for name in given:
        if name not in names:
            raise BadInput(
                f"{claim.id} has no parameter {name}: it takes {', '.join(names) or 'none'}"
            )
    found: dict[str, Any] = {}
    for p in sorted(claim.params, key=lambda p: p.kind.name not in (*_PLAIN, "undefined")):
        if given.get(p.name) is not None:
            found[p.name] = _read(p, given[p.name], found | {"header": header})
        elif p.required:
            raise BadInput(f"{claim.id} needs {p.key}: {p.help}")
        else:
            found[p.name] = p.default
    return {name: found[name] for name in names}


def _read(p: Param, value: Any, context: dict[str, Any]) -> Any:
    if p.kind.name not in _PLAIN:
        return import_module(f"verifier.readers.{p.kind.name}").read(value, context)
    try:
        return p.kind.load(_PLAIN[p.kind.name](value))
    except (BadInput, Invalid, TypeError) as error:
        message = f"{p.key}{' ' if str(error).startswith('must') else ': '}{error}"
    if (known := options(p)) and isinstance(value, str):
        hints = (suggestion(word, known) for word in _texts(value) if word not in known)
        message += next((f".{hint}" for hint in hints if hint), "")
    raise BadInput(message)
