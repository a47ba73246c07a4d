"""Users' options, files and in-memory data, turned into the kernel's objects.

The name of a parameter's kind picks its reader. A reader that is not plain is also given a context:
the plain parameters, `undefined`, the others before it, the options `header` and `sets`, and all
that the user has `given`, as yet unread.
"""

from collections.abc import Callable, Mapping
from decimal import Decimal
from fractions import Fraction
from numbers import Integral, Real
from typing import Any, assert_never

import numpy as np

from verifier.commands import HOMES
from verifier.kernel import exact
from verifier.kernel.claim import Claim, Form, Param
from verifier.kernel.errors import BadInput, Invalid
from verifier.kernel.exact import Number

CLASSES = ("classes", "class_ranges")  # the kinds that `header` and `sets` apply to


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


def _refuse_range(claim: Claim, p: Param, value: Any) -> None:
    is_range = isinstance(value, range) or (isinstance(value, str) and ".." in value)
    if not is_range or p.kind.name != "integer":
        return
    advice = "A range is for `table`"
    if claim.id not in HOMES:
        climb = f"verify nightly{' --claims FILE.py' * bool(claim.own)} --only {claim.id} --out DIR"
        advice = f"To follow it as it grows, climb a ladder of sizes with `{climb}`"
    raise BadInput(f"{p.key} must be one whole number, not {value!s:.40}. {advice}")


def _at_commas(text: str) -> list[str]:
    """A text cut at each comma that is not within parentheses."""
    parts: list[str] = []
    for piece in text.split(","):
        if parts and parts[-1].count("(") > parts[-1].count(")"):
            parts[-1] += f",{piece}"
        else:
            parts.append(piece)
    return parts


def _texts(value: Any) -> list[str]:
    names = _at_commas(value) if isinstance(value, str) else value
    return list(dict.fromkeys(str(name).strip() for name in names if str(name).strip()))


_PLAIN: dict[Form, Callable[[Any], Any]] = {
    "integer": _integer,
    "number": number,
    "text": lambda value: str(value).strip(),
    "texts": _texts,
    "flag": lambda value: bool(value) if isinstance(value, np.bool_) else value,
}


def suggestion(word: str, known: list[str]) -> str:
    from difflib import get_close_matches

    close = [k for k in known if k.lower() == word.lower()] or get_close_matches(word, known, n=3)
    return f" Did you mean {' or '.join(close)}?" if close else ""


def arguments(
    claim: Claim, given: Mapping[str, Any], header: bool | None = None, sets: bool = False
) -> dict[str, Any]:
    """A claim's arguments, from what the user gave and the defaults."""
    names = [p.name for p in claim.params]
    for name in given:
        if name not in names:
            raise BadInput(
                f"{claim.id} has no parameter {name}: it takes {', '.join(names) or 'none'}"
            )
    classes = [p.name for p in claim.params if p.kind.name in CLASSES]
    if sets and all(given.get(name) is None for name in classes):
        raise BadInput("--sets says how to read a class, and no class is given")
    found: dict[str, Any] = {}
    for p in sorted(claim.params, key=lambda p: p.kind.name not in (*_PLAIN, "undefined")):
        if given.get(p.name) is not None:
            _refuse_range(claim, p, given[p.name])
            context = found | {"header": header, "sets": sets, "given": given}
            found[p.name] = _read(p, given[p.name], context)
        elif p.required:
            raise BadInput(f"{claim.id} needs {p.key}: {p.help}")
        else:
            found[p.name] = p.default
    return {name: found[name] for name in names}


def _read(p: Param, value: Any, context: dict[str, Any]) -> Any:
    """Each reader is imported when it is needed."""
    read: Callable[[Any, dict[str, Any]], Any]
    match form := p.kind.name:
        case "integer" | "number" | "text" | "texts" | "flag":
            return _plain(p, value)
        case "undefined":
            from verifier.readers import labels

            return labels.label(value)
        case "classes":
            from verifier.classes.constructions import PARTIAL_CLASS
            from verifier.readers import classes

            table = classes.read(value, context)
            return table if p.kind is PARTIAL_CLASS else table.total()
        case "class_ranges":
            from verifier.readers.class_ranges import read
        case "choices":
            from verifier.readers.choices import read
        case "definitions":
            from verifier.readers.definitions import read
        case "pairs":
            from verifier.readers.targets import read_pairs as read
        case "planes":
            from verifier.readers.planes import read
        case "predictions":
            from verifier.readers.predictions import read
        case "regularizers":
            from verifier.readers.regularizers import read
        case "systems":
            from verifier.readers.systems import read
        case "tasks":
            from verifier.readers.targets import read_tasks as read
        case _:
            assert_never(form)
    return read(value, context)


def _plain(p: Param, value: Any) -> Any:
    try:
        return p.kind.load(_PLAIN[p.kind.name](value))
    except (BadInput, Invalid, TypeError) as error:
        message = f"{p.key}{' ' if str(error).startswith('must') else ': '}{error}"
    if (known := list(p.kind.choices)) and isinstance(value, str):
        hints = (suggestion(word, known) for word in _texts(value) if word not in known)
        message += next((f".{hint}" for hint in hints if hint), "")
    raise BadInput(message)
