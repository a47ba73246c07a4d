"""The certificate format: one JSON object, with exact numbers only."""

import json
import zlib
from base64 import b64encode
from fractions import Fraction
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

from verifier.kernel.errors import Invalid, require
from verifier.kernel.exact import Interval
from verifier.kernel.fields import Json
from verifier.kernel.question import rejecting
from verifier.kernel.run import Run

FORMAT = 1
MAX_BYTES = 1 << 28
FIELDS = ("format", "claim", "params", "verdict", "values", "inputs", "evidence")


def contents(run: Run) -> dict[str, Any]:
    """The fields of a run's certificate, for `dumps` to write."""
    given = [(p, run.arguments[p.name]) for p in run.claim.params]
    dumped = {p.key: p.kind.dump(value) for p, value in given if value is not None}
    return {
        "format": FORMAT,
        "claim": run.claim.id,
        "params": {key: v for key, v in dumped.items() if not isinstance(v, dict)},
        "verdict": run.verdict,
        "values": run.values,
        "inputs": {key: v for key, v in dumped.items() if isinstance(v, dict)},
        "evidence": run.evidence,
    }


def dumps(data: Any) -> str:
    return json.dumps(data, default=_plain)


def _plain(value: Any) -> Json:
    if isinstance(value, Fraction):
        return value.numerator if value.denominator == 1 else str(value)
    if isinstance(value, Interval):
        return {"lower": value.lower, "upper": value.upper}
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, bytes):
        return {"bytes": len(value), "zlib": b64encode(zlib.compress(value)).decode()}
    raise TypeError(f"a {type(value).__name__} has no place in a certificate")


def load(path: Path) -> dict[str, Json]:
    """A certificate's fields, as yet unchecked."""
    with path.open("rb") as file:
        require(path.stat().st_size <= MAX_BYTES, f"the file is over {MAX_BYTES >> 20} MiB")
        text = file.read(MAX_BYTES)
    require(text.strip(), "the file is empty")
    with rejecting("the file is damaged, cut short or not JSON"):
        data = loads(text)
    require(isinstance(data, dict) and "format" in data, "the file is not a certificate")
    require(dumps(data["format"]) == str(FORMAT), f"this version reads only format {FORMAT}")
    require(set(data) == set(FIELDS), f"a certificate has exactly the fields {', '.join(FIELDS)}")
    for name in ("params", "values", "inputs", "evidence"):
        require(isinstance(data[name], dict), f"{name} must be an object")
    return dict(data)


def loads(text: bytes) -> Json:
    return json.loads(
        text, parse_float=_no_float, parse_constant=_no_float, object_pairs_hook=_object
    )


def _no_float(text: str) -> NoReturn:
    raise Invalid(f"{text[:40]} is a float")


def _object(pairs: list[tuple[str, Json]]) -> dict[str, Json]:
    found = dict(pairs)
    require(len(found) == len(pairs), "a key is repeated")  # readers disagree on which one counts
    return found
