"""Certificates of earlier formats, put in today's terms for the one checker to judge.

Nothing here proves anything: each piece of evidence still goes through its question's rule.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any, Self

from verifier.formats import corrections
from verifier.kernel import certificate, fields
from verifier.kernel.bounds import Bounds
from verifier.kernel.claim import Claim
from verifier.kernel.errors import Invalid, require
from verifier.kernel.fields import Json
from verifier.kernel.hints import Hints
from verifier.kernel.question import Evidence, Question
from verifier.kernel.replay import Replay
from verifier.kernel.run import Cut, Run

_FIELDS_2 = {name: kind for name, kind in certificate.FIELDS.items() if name != "release"}
_FIELDS_1 = {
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
# Format 1's shattered sets settle nothing alone, so each class of a shard would try them all.
# The search that settles such a class finds its set anyway.
_FOUND_AGAIN = "shattering"
# The sizes of format 1's shards, which it counted and did not list.
_CLASSES, _SAMPLES, _GRAPHS, _ORBITS = 250, 4, 8192, 256
_ORIENTATIONS = {1: 2, 2: 112, 3: 121_816}  # the cases of thm4-local that it numbered, for each n


def upgraded(stored: dict[str, Json]) -> dict[str, Json]:
    """The fields of today's format, each of the right type, from those of any format."""
    format = certificate.dumps(stored.get("format"))
    require(format in ("1", "2", "3"), "this release reads only the formats 1, 2 and 3")
    if format == "1":
        return _from_format_1(stored) | {"release": "0.1.0"}
    always = {name: field for name, field in stored.items() if name != certificate.PROGRESS}
    certificate.require_fields(always, _FIELDS_2 if format == "2" else certificate.FIELDS)
    return stored if format == "3" else _from_format_2(stored)


def _from_format_2(stored: dict[str, Json]) -> dict[str, Json]:
    values, params = dict(stored["values"]), dict(stored["params"])
    asked = params | stored["inputs"]
    if corrections.ignored_list(params):
        del params["list"]
    # A user's function now sees a listed class with its rows sorted, and it is reported so.
    if "define" in asked and "class" not in asked and "table" in values:
        values["table"] = sorted(values["table"])
    # This said nothing, and it was stated even where there is no envelope.
    if stored["claim"] == "envelope" and values.get("ds") == {"lower": 0, "upper": None}:
        del values["ds"]
    return stored | {"release": "0.2.0", "params": params, "values": values}


def on_one_copy(claim: Claim, arguments: dict[str, Any]) -> dict[str, Any] | None:
    """The arguments with a user's functions taken to be invariant, if that changes the run.

    Release 0.2.0 gave such a function one copy of each listed class, however many copies there
    were. Where there are too many to try, its certificate is checked in that way, and the headline
    states the assumption.
    """
    define = arguments.get("define")
    lists_classes = claim.id in ("census", "hunt", "find") and not arguments.get("class_")
    if not (lists_classes and define and set(define.names) - define.promised):
        return None
    return arguments | {"define": replace(define, promised=frozenset(define.names))}


def fell_short(run: Run, stated: str) -> bool:
    """Whether a run on every copy left something out, and did not contradict the stated verdict."""
    if run.claim.id == "hunt" and run.verdict == stated == "refuted":
        return all(statement.id != "smallest" for statement in run.statements)
    return run.verdict == "undecided"


class AnyFormat(Replay):
    """A replay whose evidence may also be that of format 1: an object from keys to lists of pieces.

    A later certificate has shards of that kind if it was resumed from a ledger of format 1.
    """

    def __init__(self, claim: Claim, arguments: dict[str, Any], evidence: Json, *rest: Any) -> None:
        is_filed = not isinstance(evidence, dict)
        super().__init__(claim, arguments, evidence if is_filed else [], *rest)
        self._unfiled = [] if is_filed else _in_order(evidence)
        self._shared_names = set() if is_filed else _numbered(evidence)
        self._is_shard = False
        self._next = 0  # the piece after the last one that settled its questions
        self._accepted: set[int] = set()
        self._rejected: dict[int, str] = {}  # each with the first reason

    @classmethod
    def of_shard(cls, claim: Claim, evidence: Json) -> Self:
        run = super().of_shard(claim, evidence)
        run._unfiled = [piece for piece in run._unfiled if piece[0] != _FOUND_AGAIN]
        run._is_shard = True
        return run

    def settle(self, questions: Mapping[str, Question], bounds: Bounds, hints: Hints) -> None:
        super().settle(questions, bounds, hints)
        if not self.stopped:
            self._offer_unfiled(questions, bounds)

    def has_stored(self, question: Question) -> bool:
        is_unfiled = any(name == question.name for name, _ in self._unfiled)
        return is_unfiled or super().has_stored(question)

    def _offer_unfiled(self, questions: Mapping[str, Question], bounds: Bounds) -> None:
        """Format 1 files a piece only by its question's name, so try it on each of that name.

        Whatever a rule accepts is a proof, whichever question it was made for. The order of the
        tries matters only to speed: a shard has its pieces in the order in which they were made.
        """
        for at in chain(range(self._next, len(self._unfiled)), range(self._next)):
            still_open = [key for key in questions if not bounds[key].exact]
            if self._is_shard and not still_open:
                return
            name, evidence = self._unfiled[at]
            for key, question in questions.items():
                if question.name == name and (key in still_open or at not in self._accepted):
                    try:
                        answer = self._checked(question, evidence)
                    except Invalid as reason:
                        self._rejected.setdefault(at, str(reason))
                        continue
                    self._accepted.add(at)
                    bounds.learn(key, answer)
            if still_open and all(bounds[key].exact for key in still_open):
                self._next = at + 1

    def rejections(self) -> list[str]:
        """Why each piece of format 1 that its own question rejected is no proof.

        Where questions share a name, a piece may belong to one that is no longer asked.
        """
        return [
            reason
            for at, reason in self._rejected.items()
            if at not in self._accepted and self._unfiled[at][0] not in self._shared_names
        ]

    def unused(self) -> list[str]:
        left = [name for at, (name, _) in enumerate(self._unfiled) if at not in self._accepted]
        return super().unused() + left


def _numbered(evidence: dict[str, Json]) -> set[str]:
    """The names that several questions had. The later ones got keys such as `shattering#2`."""
    return {key.partition("#")[0] for key in evidence if "#" in key}


def _in_order(evidence: dict[str, Json]) -> list[tuple[str, Evidence]]:
    """Format 1's pieces, each with its question's name. Its recomputations need no entry now."""
    pieces = []
    for key, entry in evidence.items():
        if not isinstance(entry, dict):
            require(fields.items(entry), f"the entry {key} is empty")
            pieces += [(key.partition("#")[0], piece) for piece in entry]
    return pieces


def _from_format_1(stored: dict[str, Json]) -> dict[str, Json]:
    """The fields of format 2, except that `evidence` stays an object, which `AnyFormat` reads."""
    certificate.require_fields(stored, _FIELDS_1)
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
    return _stops(_ORBITS, _ORIENTATIONS[fields.integer(n, 1, 3)])


def _stops(step: int, count: int) -> list[Cut]:
    return [(min(at + step, count),) for at in range(0, count, step)]


_STOPS: dict[str, Callable[..., Sequence[Cut]]] = {
    "census": _census,
    "hunt": _hunt,
    "thm5-cycles": _cycles,
    "thm4-local": _orientations,
}
