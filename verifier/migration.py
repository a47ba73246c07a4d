"""Trusted: a certificate of format 1, rewritten as one of format 2 for the one checker to judge.

Nothing here proves anything. It only says in today's terms what an old file states.
"""

from collections.abc import Callable, Sequence
from typing import Any

from verifier.kernel import certificate, fields
from verifier.kernel.errors import require
from verifier.kernel.fields import Json
from verifier.kernel.run import Cut

_FIELDS = {
    "format": int,
    "claim": str,
    "params": dict,
    "verdict": str,
    "values": dict,
    "inputs": dict,
    "evidence": dict,
}
# Values that count what release 0.1.0 could not decide. Fewer may be left today.
_AT_MOST = {"hunt": ("skipped", "undecided")}
# Why a certificate that release 0.1.0 wrote and accepted can state something false.
CORRECTIONS = {
    "score": "Release 0.1.0 broke a tie afresh at each test point, which no learner can, so the "
    "errors that it gave for ties could be too large.",
    "hunt": "Release 0.1.0 passed over a class on which a quantity was undefined, even where the "
    "rest of the conjecture was false, so it could miss a counterexample.",
    "lemma2-range": "Release 0.1.0 altered a union before it checked it, so it could accept a "
    "statement that is false of the class as given.",
}
# The sizes of format 1's shards, which it counted and did not list.
_CLASSES, _SAMPLES, _GRAPHS, _ORBITS = 250, 4, 8192, 256


def from_format_1(stored: dict[str, Json]) -> dict[str, Json]:
    """The fields of format 2, except that `evidence` stays an object, which `Replay` reads."""
    certificate.require_fields(stored, _FIELDS)
    values, evidence, sweeps = dict(stored["values"]), dict(stored["evidence"]), {}
    is_open = any(map(fields.is_interval, values.values()))
    for name in values.keys() & _AT_MOST.get(stored["claim"], ()):
        values[name] = {"lower": 0, "upper": values[name]}
    for name, entry in stored["evidence"].items():
        if (shards := _shards(stored["claim"], name, entry)) is not None:
            stops = _STOPS[stored["claim"]](name, **stored["params"])
            require(len(shards) <= len(stops), f"the sweep {name} has too many shards")
            sweeps[name] = [
                {"stop": list(stop), "evidence": packed}
                for stop, packed in zip(stops, shards, strict=False)
            ]
            del evidence[name]
    return stored | {
        "stopped": is_open or stored["verdict"] == "undecided",
        "values": values,
        "statements": [],
        "evidence": evidence,
        "sweeps": sweeps,
    }


def _shards(claim: str, name: str, entry: Json) -> list[Json] | None:
    """The evidence of each finished shard, if the entry is that of a sweep."""
    if (claim, name) == ("thm4-local", "orders"):
        return [None] * fields.integer(entry["shards"], 0, 1000)
    if claim in _STOPS and isinstance(entry, list) and all("by" not in piece for piece in entry):
        return entry
    return None


def _census(_: str, points: int, **params: Any) -> Sequence[Cut]:
    from verifier.classes import census

    points = fields.integer(points, 1, census.MAX_POINTS)
    labels, hypotheses = (params.get(key) for key in ("labels", "hypotheses"))
    labels = labels and fields.integer(labels, 1, census.MAX_LABELS)
    shapes = census.shapes(points, labels, hypotheses)
    return [*census.cuts(shapes, _CLASSES, _SAMPLES), census.extent(shapes).stop]


def _hunt(name: str, labels: int | None = None, **_: Any) -> Sequence[Cut]:
    hypotheses, points = map(int, name.split("x"))
    return _census(name, points, labels=labels, hypotheses=hypotheses)


def _cycles(_: str, vertices: int, weights: int) -> Sequence[Cut]:
    arcs = fields.integer(vertices, 2, 5) * (vertices - 1)
    graphs = (2 * fields.integer(weights, 0, 100) + 2) ** arcs
    return _stops(_GRAPHS, fields.integer(graphs, 1, 1 << 32))


def _orientations(_: str, m: int, n: int) -> Sequence[Cut]:
    from verifier.paper.section4.triangles import orbits

    return _stops(_ORBITS, len(orbits(fields.integer(n, 1, 3))))


def _stops(step: int, count: int) -> list[Cut]:
    return [(min(at + step, count),) for at in range(0, count, step)]


_STOPS: dict[str, Callable[..., Sequence[Cut]]] = {
    "census": _census,
    "hunt": _hunt,
    "thm5-cycles": _cycles,
    "thm4-local": _orientations,
}
