"""Writing files so that a failure leaves the old one whole, and never over somebody else's."""

import fcntl
import mmap
import os
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from typing import IO, BinaryIO

from verifier.kernel.errors import BadInput

PathLike = str | os.PathLike[str]
Content = str | bytes | Iterable[bytes]

# A file is ours if it starts as we start files of its kind. A certificate may have any suffix.
CERTIFICATE = rb'\{\s*"format": ?\d+,\s*"claim":'
EVIDENCE_HEAD = b"Evidence written by verify\n"
SIGNATURE = "Written by verify"  # in a comment or the metadata, within the first 500 bytes
# In a document or a picture, the mark of a run that was cut off. It needs no escaping anywhere.
UNFINISHED = "This comes from a run that was cut off"
SEAL_BYTES = len(SIGNATURE) + 66  # at the end of a zip, as its comment
_SIGNED = rb".{0,500}" + SIGNATURE.encode()
_PAGE = rb".{0,500}<title>verify: checked results</title>|" + _SIGNED
_MARKDOWN = (
    rb"<!-- verify: checked results -->\n.*<!-- end of the checked results -->\n\Z"
    rb"|\| Claim \| Paper \| Verdict [^\n]*\n(\|[^\n]*\n)*\Z"  # as release 0.1.0 wrote it
)
_MARKS = {
    ".json": CERTIFICATE + rb'|\{"claim": "nightly"',
    ".evidence": EVIDENCE_HEAD,
    ".csv": rb"hypotheses,points,table[,\n]|checked_class,",
    ".html": _PAGE,
    ".htm": _PAGE,
    ".tex": rb"% Compile this file alone, or \\input it\..*\\verifyend\n\Z|" + _SIGNED,
    ".md": rb"# nightly: |" + _MARKDOWN + b"|" + _SIGNED,
    ".xml": rb'<\?xml[^>]*>\s*<testsuites>\s*<testsuite [^>]*name="nightly"',
    ".svg": rb".{0,1500}<dc:title>" + SIGNATURE.encode(),
    ".pdf": rb"%PDF.*/Creator \(" + SIGNATURE.encode(),
    ".png": _SIGNED,
    ".lp": rb"\\ x0 = |Minimize\n cost: ",
}


def write(path: PathLike, content: Content, mark: bytes = b"") -> None:
    """Replace a file atomically, making its folder if need be. It keeps its mode."""
    require_replaceable(path, mark)
    with locked(path) as target:
        put(target, content)


@contextmanager
def locked(path: PathLike) -> Iterator[Path]:
    """The file that a path leads to, while no other thread or process writes in its folder."""
    with writing(path):
        target = Path(path).resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        with _opened(target.parent) as folder:
            fcntl.flock(folder, fcntl.LOCK_EX)
            try:
                yield target
            finally:
                fcntl.flock(folder, fcntl.LOCK_UN)  # a forked worker shares the descriptor


@contextmanager
def _opened(folder: Path) -> Iterator[int]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def put(target: Path, content: Content) -> None:
    """Give a name in a `locked` folder to a new file. A hard link to the old file keeps that."""
    # One name for each target and machine, so a later run removes whatever a killed one left.
    owner = os.fsencode(f"{os.uname().nodename} {target.name}")
    draft = target.with_name(f".{zlib.crc32(owner):08x}.part")
    draft.unlink(missing_ok=True)
    content = content.encode() if isinstance(content, str) else content
    try:
        with _drafting(draft) as file:
            if target.exists():
                os.fchmod(file.fileno(), target.stat().st_mode)
            file.writelines([content] if isinstance(content, bytes) else content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def _drafting(draft: Path) -> Iterator[BinaryIO]:
    """A new file. Where the system allows, it has no name until it is whole."""
    try:
        unnamed = os.open(draft.parent, os.O_TMPFILE | os.O_WRONLY, 0o666)
    except (AttributeError, OSError):  # macOS and network file systems have no such files
        unnamed = None
    with open(draft if unnamed is None else unnamed, "wb") as file:
        yield file
        if unnamed is not None:
            with _opened(draft.parent) as folder:
                os.link(f"/proc/self/fd/{unnamed}", draft.name, dst_dir_fd=folder)


@contextmanager
def writing(path: PathLike) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadInput(f"{path} cannot be written: {error.strerror}") from None


def unused_stem(stem: str, taken: set[str]) -> str:
    """The first of `stem`, `stem-2`, ... that is not `taken`, which it then joins."""
    name, copy = stem, 1
    while name.casefold() in taken:  # some file systems ignore case
        copy += 1
        name = f"{stem}-{copy}"
    taken.add(name.casefold())
    return name


def seal(file: IO[bytes]) -> bytes:
    """What a zip of ours ends with: a digest of the rest. The file is left where that belongs.

    A plain mark would not do, since it stays when somebody adds files of their own.
    """
    digest, size = sha256(), file.seek(0, os.SEEK_END) - SEAL_BYTES
    file.seek(0)
    while file.tell() < size:
        digest.update(file.read(min(size - file.tell(), 1 << 20)))
    return f"{SIGNATURE}: {digest.hexdigest()}".encode()


def is_ours(path: PathLike, mark: bytes = b"") -> bool:
    """Whether the product wrote this file. `mark` is its kind's, by default that of its suffix."""
    path = Path(path)
    if not mark and path.suffix == ".lrat":  # which has no comments, and goes with its formula
        return is_ours(path.with_suffix(".cnf"))
    if not mark and path.suffix == ".cnf":
        mark = b"c " + re.escape(os.fsencode(path.stem.partition(".")[2])) + b"\n"
    if not (path.is_file() and path.stat().st_size and os.access(path, os.R_OK)):
        return False
    if not mark and path.suffix.lower() == ".zip":
        with path.open("rb") as file:
            return seal(file) == file.read()
    if not (mark := mark or _MARKS.get(path.suffix.lower(), b"")):
        return False
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        return re.match(mark, content, re.DOTALL) is not None


def is_finished(path: PathLike) -> bool:
    """Whether there is a document or a picture of ours here, from a run that was not cut off."""
    return is_ours(path) and not is_ours(path, rb".*" + UNFINISHED.encode())


def require_replaceable(path: PathLike, mark: bytes = b"") -> None:
    """Refuse a place for a file, unless it is free, or has an empty file or one of our own."""
    require_writable(path)
    if os.path.exists(path) and os.path.getsize(path) and not is_ours(path, mark):
        raise BadInput(
            f"{path} would be replaced, but it is not a file of this kind that verify wrote: "
            "choose another name, or remove it first"
        )


def require_writable(path: PathLike, folder: bool = False) -> None:
    """Refuse a place for output now, before the work whose result would be lost."""
    with writing(path):
        target = Path(path).resolve()
        if target.exists() and not (target.is_dir() if folder else target.is_file()):
            wanted = "folder" if folder else "regular file"
            raise BadInput(f"{path} cannot be written: it is not a {wanted}")
        home = next(p for p in [*[target] * folder, *target.parents] if p.exists())
    if not (home.is_dir() and os.access(home, os.W_OK)):
        raise BadInput(f"{path} cannot be written: {home} is not a folder that takes new files")
