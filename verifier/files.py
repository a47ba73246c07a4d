"""Writing files so that a failure leaves the old one whole, and never over somebody else's."""

import mmap
import os
import re
import shutil
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from verifier.kernel.errors import BadInput

PathLike = str | os.PathLike[str]

# A file is ours if it starts as we start files of its kind. A certificate may have any suffix.
CERTIFICATE = rb'\{\s*"format": ?\d+,\s*"claim":'
EVIDENCE_HEAD = b"Evidence written by verify\n"
SIGNATURE = "Written by verify"  # in a comment or the metadata, within the first 500 bytes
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


def write(path: PathLike, content: str | bytes | Iterable[bytes], mark: bytes = b"") -> None:
    """Replace a file atomically, making its folder if need be. It keeps its mode."""
    require_replaceable(path, mark)
    target = Path(path).resolve()
    partial = target.with_name(f".{os.getpid()}-{threading.get_ident()}.part")
    with writing(path):
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("wb") as file:
                if target.exists():
                    shutil.copymode(target, partial)
                content = content.encode() if isinstance(content, str) else content
                file.writelines([content] if isinstance(content, bytes) else content)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)


@contextmanager
def writing(path: PathLike) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadInput(f"{path} cannot be written: {error.strerror}") from None


def is_ours(path: PathLike, mark: bytes = b"") -> bool:
    """Whether the product wrote this file. `mark` is its kind's, by default that of its suffix."""
    path = Path(path)
    if not mark and path.suffix == ".lrat":  # which has no comments, and goes with its formula
        return is_ours(path.with_suffix(".cnf"))
    if not mark and path.suffix == ".cnf":
        mark = b"c " + re.escape(os.fsencode(path.stem.partition(".")[2])) + b"\n"
    mark = mark or _MARKS.get(path.suffix.lower(), b"")
    if not (mark and path.is_file() and path.stat().st_size and os.access(path, os.R_OK)):
        return False
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        return re.match(mark, content, re.DOTALL) is not None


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
