"""Certificate in, valid or not out: `python -m verifier.checker PATH...` needs only numpy.

The claim is run again on the certificate's parameters and inputs, with its evidence in place of
a prover. The certificate is valid when that gives the very verdict and values that it states.
"""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from verifier import registry
from verifier.kernel import certificate, fields
from verifier.kernel.errors import BadInput, Invalid, require
from verifier.kernel.fields import Json
from verifier.kernel.question import Answer, Question, rejecting
from verifier.kernel.run import Part, Run, Shard

Mapper = Callable[[Callable[[Any], Any], Sequence[Any]], Iterator[Any]]


class Replay(Run):
    """A run whose evidence comes from a certificate."""

    def __init__(self, stored: dict[str, Json], mapper: Mapper) -> None:
        claim = registry.get(stored["claim"])
        given, arguments = stored["params"] | stored["inputs"], {}
        for p in claim.params:
            with rejecting(p.key):
                require(p.key in given or not p.required, "it is missing")
                arguments[p.name] = p.kind.load(given[p.key]) if p.key in given else p.default
        super().__init__(claim, arguments)
        self._stored, self._mapper = stored["evidence"], mapper
        self._head = {name: stored[name] for name in ("claim", "params", "inputs")}

    def _answer(self, key: str, question: Question, known: Answer) -> Answer:
        if key in self._stored:
            self.evidence[key] = fields.items(self._stored[key])
            for piece in self.evidence[key]:
                known &= question.check(piece)
        return known

    def _parts(
        self, key: str, work: Callable[[Shard], Part], shards: Sequence[Shard]
    ) -> Iterator[Part]:
        done = self._stored[key]["shards"] if key in self._stored else 0
        return self._mapper(work, shards[: fields.integer(done, 0, len(shards))])

    def _cases(
        self, key: str, work: Callable[[Run, Shard], Part], shards: Sequence[Shard]
    ) -> Iterator[Part]:
        done = list(zip(shards, fields.items(self._stored.get(key, [])), strict=False))
        parts = self._mapper(partial(_replay_shard, self._head, work), done)
        for (_, packed), part in zip(done, parts, strict=True):
            self.evidence.setdefault(key, []).append(packed)
            yield part


def _replay_shard(
    head: dict[str, Json], work: Callable[[Run, Shard], Part], case: tuple[Shard, Json]
) -> Part:
    (shard, packed), text = case, bytearray()
    for chunk in fields.chunks(packed):
        text += chunk
        require(len(text) <= certificate.MAX_BYTES, "one shard's evidence is too long")
    evidence = certificate.loads(bytes(text))
    require(isinstance(evidence, dict), "a shard's evidence must be an object")
    return work(Replay(head | {"evidence": evidence}, map), shard)


def check(path: Path, mapper: Mapper = map) -> Run:
    """The run that a certificate proves. Raises Invalid, with the reason, if there is none."""
    try:
        stored = certificate.load(path)
        with rejecting(str(stored["claim"])[:60]):
            run = Replay(stored, mapper).evaluate()
            proved = certificate.contents(run)
            require(proved.pop("evidence") == stored["evidence"], "some evidence is not used")
            for name in proved:
                _compare(name, stored[name], proved[name])
    except OSError as error:
        raise Invalid(f"the file cannot be read: {error.strerror}") from None
    except MemoryError:
        raise Invalid("checking it needs more memory than there is") from None
    return run


def _compare(name: str, stated: Json, proved: Any) -> None:
    """Equal as JSON, where 1 is not true, in any order of keys."""
    if certificate.dumps(stated) == certificate.dumps(proved):
        return
    if isinstance(stated, dict) and isinstance(proved, dict) and name in certificate.FIELDS:
        require(stated.keys() == proved.keys(), f"{name} must hold just {list(proved)}")
        for key in stated:
            _compare(f"{name}.{key}", stated[key], proved[key])
        return
    a, b = (json.dumps(json.loads(certificate.dumps(x)), sort_keys=True) for x in (stated, proved))
    require(a == b, f"{name}: it states {a[:200]}, but checking gives {b[:200]}")


def certificates(paths: Iterable[str | Path]) -> list[Path]:
    """The files named, and the `.json` files under the folders named."""
    found = []
    for path in map(Path, paths):
        if not path.exists():
            raise BadInput(f"{path}: there is no such file or folder")
        found += sorted(path.rglob("*.json")) if path.is_dir() else [path]
    if not found:
        raise BadInput("there is nothing to check: name certificates, or folders that hold some")
    return found


def main(paths: Sequence[str]) -> int:
    try:
        found = certificates(paths)
    except BadInput as error:
        print(error, file=sys.stderr)
        return 2
    status = 0
    for path in found:
        try:
            run = check(path)
            print(f"{path}: valid: {run.claim.id} {run.verdict}")
        except Invalid as reason:
            print(f"{path}: INVALID: {reason!a}")
            status = 1
    return status


if __name__ == "__main__":
    raise SystemExit(main(sys.argv[1:]))
