"""Writing a certificate, with whatever is too long for one file in a second file beside it."""

import json
import re
import tempfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO, Any

from verifier import files, naming
from verifier.formats import follows, older
from verifier.kernel import certificate, fields
from verifier.kernel.errors import BadInput, Invalid
from verifier.kernel.packed import PIECE, InFile, InMemory, Packed, in_pieces
from verifier.kernel.question import rejecting
from verifier.kernel.run import Cut, Run

INLINE = 1 << 25  # bytes that the main file takes, before fields and evidence go beside it
_SHORT = 200  # a text of so many bytes is hardly longer than a reference to it
_OFFSET = re.compile(r'(\{"\$beside": \["\w+", \d+, )(\d+)')


class WouldLose(BadInput):
    """The file holds an earlier certificate of the same question, which says more."""


def require_free(path: files.PathLike) -> None:
    """Refuse a place for a certificate, if that would replace anything but a certificate."""
    files.require_replaceable(path, files.CERTIFICATE)
    files.require_replaceable(certificate.beside(Path(path)))


def save(run: Run, path: files.PathLike) -> None:
    """Write a run's certificate, one field to a line. A crash leaves the old one, or the new."""
    require_free(path)
    with files.locked(path) as target:
        if (run.stopped or run.verdict == "undecided") and _says_more(target, run):
            raise WouldLose(
                f"{path} was not replaced. It is an older certificate of the same question, "
                "and it states more than this unfinished run proved."
            )
        with tempfile.SpooledTemporaryFile(PIECE, dir=str(target.parent)) as spill:
            spill.write(files.EVIDENCE_HEAD)
            writer, stored = _Writer(spill), certificate.contents(run)
            lines = [f'"{name}": {writer.field(name, field)}' for name, field in stored.items()]
            _replace(target, "{" + ",\n ".join(lines) + "}\n", spill)


def _replace(target: Path, text: str, new: IO[bytes]) -> None:
    """Put a main file and its evidence in place. After each step the two on the disk agree."""
    beside, size = certificate.beside(target), new.tell()
    if size == len(files.EVIDENCE_HEAD):
        files.put(target, text)
        beside.unlink(missing_ok=True)  # that of an earlier certificate
    elif not files.is_ours(beside):
        files.put(beside, _pieces(new))
        files.put(target, text)
    else:
        # Two files cannot be replaced at once. So the new evidence first goes behind the old,
        # and takes the front while the main file points behind.
        behind = max(size, beside.stat().st_size)
        with beside.open("rb") as old:
            files.put(beside, chain(_pieces(old, behind), _pieces(new)))
        files.put(target, _OFFSET.sub(lambda found: f"{found[1]}{int(found[2]) + behind}", text))
        files.put(beside, chain(_pieces(new, behind), _pieces(new)))
        files.put(target, text)
        files.put(beside, _pieces(new))


def _pieces(file: IO[bytes], least: int = 0) -> Iterator[bytes]:
    """All of a file, and then zeros until there are at `least` so many bytes."""
    file.seek(0)
    yield from iter(partial(file.read, PIECE), b"")
    for at in range(file.tell(), least, PIECE):
        yield bytes(min(PIECE, least - at))


def _says_more(path: Path, run: Run) -> bool:
    """Whether the file is about the run's question, and states what does not follow from it."""
    try:
        with rejecting("the older certificate"):
            old = older.upgraded(certificate.load(path))
            if not _is_same_question(old, run):
                return False
            if old["verdict"] == "undecided" and run.verdict != "undecided":
                return False
            if old["stopped"] and _has_swept_further(run, old["sweeps"]):
                # Its counts of cases are out of date, and only its bounds could be better.
                values = old["values"].items()
                old["values"] = {name: value for name, value in values if fields.is_interval(value)}
            return any(follows.gaps(old, run))
    except (FileNotFoundError, Invalid):
        return False


def _is_same_question(old: dict[str, Any], run: Run) -> bool:
    if old["claim"] != run.claim.id:
        return False
    theirs = naming.parameters(naming.question(run.claim, old["params"], old["inputs"]))
    ours = naming.parameters(naming.question(run.claim, *certificate.question(run)))
    if run.stopped and not run.values:  # it may not have come to work out its defaults
        return ours.items() <= theirs.items()
    return ours == theirs


def _has_swept_further(run: Run, sweeps: Mapping[str, Any]) -> bool:
    """Whether the run has finished every shard of these sweeps, and some more."""
    ours, theirs = _reach(run.sweeps), _reach(sweeps)
    return ours != theirs and all(ours.get(name, ()) >= stop for name, stop in theirs.items())


def _reach(sweeps: Mapping[str, Any]) -> dict[str, Cut]:
    return {name: tuple(shards[-1]["stop"]) for name, shards in sweeps.items() if shards}


class _Writer:
    """Makes the text of the main file, and appends to `spill` what does not fit in it."""

    def __init__(self, spill: IO[bytes]) -> None:
        self._spill, self._room = spill, INLINE

    def field(self, name: str, field: Any) -> str:
        if name == "evidence":
            return "[" + ",\n  ".join(map(self._json, field)) + "]"
        return json.dumps(field, default=self._plain) if name == "sweeps" else self._json(field)

    def _json(self, value: Any) -> str:
        began, room = self._spill.tell(), self._room
        text = json.dumps(value, default=self._plain)
        points_beside = self._spill.tell() > began  # and that can be done only from the main file
        if len(text) <= max(room, _SHORT) or points_beside:
            self._room = room - len(text)
            return text
        self._room = room
        data = text.encode()
        return json.dumps({"$beside": ["json", len(data), *self._append(_compressed(data))]})

    def _plain(self, value: Any) -> Any:
        if isinstance(value, bytes):
            length, stream = len(value), _compressed(value)
        elif isinstance(value, Packed):
            _require_intact(value)
            length, stream = value.length, value.compressed()
        else:
            return certificate.plain(value)
        at, size = self._append(stream)
        if size > self._room:
            return {"$beside": ["bytes", length, at, size]}
        self._room -= size
        self._spill.seek(at)
        taken_back = InMemory(length, self._spill.read(size))
        self._spill.seek(at)
        self._spill.truncate()
        return certificate.plain(taken_back)

    def _append(self, stream: Iterable[bytes]) -> tuple[int, int]:
        at = self._spill.tell()
        self._spill.writelines(stream)
        return at, self._spill.tell() - at


def _require_intact(packed: Packed) -> None:
    """A checked result leaves long evidence in its file, which may have changed since."""
    try:
        for _ in packed.pieces() if isinstance(packed, InFile) else ():
            pass
    except Invalid:
        raise BadInput(
            "the file of evidence beside the checked certificate has changed or moved: "
            "check the certificate again, and save that result"
        ) from None


def _compressed(data: bytes) -> Iterator[bytes]:
    deflater = zlib.compressobj()
    yield from map(deflater.compress, in_pieces(data))
    yield deflater.flush()
