"""The certificate format: one JSON object, with exact numbers only. See docs/trust/format.md."""

import json
from base64 import b64encode
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

from verifier.kernel import fields
from verifier.kernel.errors import Invalid, require
from verifier.kernel.exact import Interval
from verifier.kernel.fields import Json
from verifier.kernel.packed import InFile, Packed, pack
from verifier.kernel.question import rejecting
from verifier.kernel.run import Run
from verifier.version import VERSION

FORMAT = 3
MAX_BYTES = 1 << 28
MAX_UNPACKED = 1 << 31  # bytes of JSON in one compressed field
FIELDS = {
    "format": int,
    "claim": str,
    "release": str,
    "params": dict,
    "verdict": str,
    "stopped": bool,
    "values": dict,
    "statements": list,
    "inputs": dict,
    "evidence": list,
    "sweeps": dict,
}
PIN = "claims"  # the input that holds the digest of a user's file of claims
PROGRESS = "recomputed"  # a further field, which a run that was cut off may have
BESIDE = ".evidence"  # added to a certificate's name, for the file that holds its long evidence


def question(run: Run) -> tuple[dict[str, Any], dict[str, Any]]:
    """What a run was asked: its plain parameters, and its inputs."""
    given = [(p, run.arguments[p.name]) for p in run.claim.params]
    dumped = {p.key: p.kind.dump(value) for p, value in given if value is not None}
    params = {key: value for key, value in dumped.items() if not isinstance(value, dict)}
    inputs = {key: value for key, value in dumped.items() if isinstance(value, dict)}
    if run.claim.own:
        inputs[PIN] = {"sha256": run.claim.own.digest}
    return params, inputs


def contents(run: Run) -> dict[str, Any]:
    """The fields of a run's certificate, for `dumps` to write."""
    params, inputs = question(run)
    progress = {PROGRESS: dict(+run.recomputed)} if run.stopped or run.was_shared else {}
    return {
        "format": FORMAT,
        "claim": run.claim.id,
        "release": VERSION,
        "params": params,
        "verdict": run.verdict,
        "stopped": run.stopped is not None,
        **progress,
        "values": {name: run.values[name] for name in run.values if name not in run.in_words},
        "statements": [{"id": s.id, "true": s.truth, "basis": s.basis} for s in run.statements],
        "inputs": inputs,
        "evidence": [entry._asdict() for entry in run.evidence],
        "sweeps": run.sweeps,
    }


def dumps(data: Any) -> str:
    return json.dumps(data, default=plain)


def plain(value: Any) -> Json:
    """What stands in JSON for a value that JSON lacks."""
    if isinstance(value, Fraction):
        return value.numerator if value.denominator == 1 else str(value)
    if isinstance(value, Interval):
        return {"lower": value.lower, "upper": value.upper}
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, bytes):
        return plain(pack(value))
    if isinstance(value, Packed):
        return {"bytes": value.length, "zlib": b64encode(b"".join(value.compressed())).decode()}
    raise TypeError(f"a {type(value).__name__} has no place in a certificate")


def load(path: Path) -> dict[str, Json]:
    """The fields of a certificate of any format, as yet unchecked."""
    with path.open("rb") as file:
        size = path.stat().st_size  # which is 0 for a pipe
        require(size <= MAX_BYTES, f"the file is over {MAX_BYTES >> 20} MiB")
        text = file.read(size or MAX_BYTES)
    require(text.strip(), "the file is empty")
    with rejecting("the file is damaged, cut short or not JSON"):
        data = loads(text, partial(_fetched, evidence_file(path)))
    require(isinstance(data, dict) and "format" in data, "the file is not a certificate")
    return dict(data)


def beside(path: Path) -> Path:
    """The place for a certificate's long evidence: beside the file itself, and not a link to it."""
    return Path(f"{path.resolve()}{BESIDE}")


def evidence_file(path: Path) -> Path:
    """Where the long evidence is read. A store of large files may link each of the two apart."""
    return beside(path) if beside(path).exists() else Path(f"{path}{BESIDE}")


def require_fields(stored: dict[str, Json], types: dict[str, type]) -> None:
    require(set(stored) == set(types), f"a certificate has exactly the fields {', '.join(types)}")
    for name, kind in types.items():
        require(type(stored[name]) is kind, f"its field {name} has the wrong type")


def loads(text: bytes, convert: Callable[[dict[str, Json]], Json] = dict) -> Json:
    """Strict JSON. Each object goes through `convert`."""

    def checked(pairs: list[tuple[str, Json]]) -> Json:
        found = dict(pairs)
        require(len(found) == len(pairs), "a key is repeated")  # readers disagree on which counts
        return convert(found)

    return json.loads(
        text, parse_float=_no_float, parse_constant=_no_float, object_pairs_hook=checked
    )


def unpacked(field: Json) -> Json:
    """The JSON that a compressed field holds."""
    packed = fields.packed(field)
    require(packed.length <= MAX_UNPACKED, "a compressed field is too long")
    return loads(b"".join(packed.pieces()))


def _no_float(text: str) -> NoReturn:
    raise Invalid(f"{text[:40]} is a float")


def points_beside(found: dict[str, Json]) -> bool:
    """A user's variable or hypothesis may have the same name, but its value is never a list."""
    return found.keys() == {"$beside"} and isinstance(found["$beside"], list)


def _fetched(file: Path, found: dict[str, Json]) -> Json:
    """An object of the main file, or what it stands for if it points into the `file` beside it."""
    if not points_beside(found):
        return found
    kind, *extent = fields.items(found["$beside"], 4)
    length, at, size = (fields.integer(number, 0, 1 << 62) for number in extent)
    require(kind in ("bytes", "json"), "the evidence beside it is of no known kind")
    packed = InFile(length, file, at, size)
    return unpacked(packed) if kind == "json" else packed
