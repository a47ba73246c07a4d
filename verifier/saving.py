"""Writing a certificate, with whatever is too long for one file in a second file beside it."""

import json
import os
import re
import shutil
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import IO, Any

from verifier import files, naming
from verifier.kernel import certificate, fields
from verifier.kernel.errors import BadInput, Invalid
from verifier.kernel.exact import Interval
from verifier.kernel.packed import PIECE, InFile, InMemory, Packed, in_pieces
from verifier.kernel.question import rejecting
from verifier.kernel.run import Run

INLINE = 1 << 25  # bytes that the main file takes, before fields and evidence go beside it
_SHORT = 200  # a text of so many bytes is hardly longer than a reference to it
_OFFSET = re.compile(r'(\{"\$beside": \["\w+", \d+, )(\d+)')


class WouldLose(BadInput):
    """The file holds an earlier certificate of the same question, which says more."""


def require_free(path: files.PathLike) -> None:
    """Refuse a place for a certificate, if that would replace anything but a certificate."""
    files.require_replaceable(path, files.CERTIFICATE)
    files.require_replaceable(_beside(path))


def save(run: Run, path: files.PathLike) -> None:
    """Write a run's certificate, one field to a line. A crash leaves the old one, or the new."""
    require_free(path)
    if (run.stopped or run.verdict == "undecided") and _says_more(Path(path), run):
        raise WouldLose(
            f"{path} was not replaced. It is an older certificate of the same question, "
            "and it states more than this unfinished run proved."
        )
    folder = Path(path).resolve().parent
    with files.writing(path):
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.SpooledTemporaryFile(PIECE, dir=str(folder)) as spill:
            spill.write(files.EVIDENCE_HEAD)
            writer, stored = _Writer(spill), certificate.contents(run)
            lines = [f'"{name}": {writer.field(name, field)}' for name, field in stored.items()]
            _replace(path, "{" + ",\n ".join(lines) + "}\n", spill)


def _beside(path: files.PathLike) -> Path:
    return Path(f"{path}{certificate.BESIDE}")


def _replace(path: files.PathLike, text: str, spill: IO[bytes]) -> None:
    """Put a main file and its evidence in place. After each step the two on the disk agree."""
    beside, size = _beside(path), spill.tell()
    write_main = partial(files.write, path, mark=files.CERTIFICATE)
    if size == len(files.EVIDENCE_HEAD):
        write_main(text)
        beside.unlink(missing_ok=True)  # that of an earlier certificate
    elif not files.is_ours(beside):
        spill.seek(0)
        files.write(beside, iter(partial(spill.read, PIECE), b""))
        write_main(text)
    else:
        # Two files cannot be replaced at once. So the new evidence first goes behind the old,
        # and moves to the front while the main file points behind.
        behind = max(size, beside.stat().st_size)
        with beside.open("r+b") as file:
            _copy(spill, file, behind)
            write_main(_OFFSET.sub(lambda found: f"{found[1]}{int(found[2]) + behind}", text))
            _copy(spill, file, 0)
            write_main(text)
            file.truncate(size)


def _copy(source: IO[bytes], target: IO[bytes], at: int) -> None:
    source.seek(0)
    target.seek(at)
    shutil.copyfileobj(source, target)
    target.flush()
    os.fsync(target.fileno())


def _says_more(path: Path, run: Run) -> bool:
    """Whether the file states a verdict or a bound on the run's question that the run lacks."""
    try:
        with rejecting("the older certificate"):
            old = certificate.load(path)
            asked = naming.question(run.claim, old["params"], old["inputs"])
            same = asked == naming.question(run.claim, *certificate.question(run))
            if old["claim"] != run.claim.id or not same:
                return False
            if old["verdict"] != "undecided" and run.verdict == "undecided":
                return True
            if old["verdict"] == "undecided" and run.verdict != "undecided":
                return False
            return any(
                _is_lost(old["values"][name], run.values.get(name)) for name in old["values"]
            )
    except (FileNotFoundError, Invalid):
        return False


def _is_lost(stated: Any, derived: Any) -> bool:
    if derived is None:
        return stated is not None and not (
            fields.is_interval(stated) and fields.interval(stated) == Interval()
        )
    if not isinstance(derived, Interval):
        return False
    return not (fields.is_interval(stated) and derived.within(fields.interval(stated)))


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
